//! One back end for all the machines.

use object::{Object, ObjectSection};
use tinsel::codegen::frame::{FrameShape, build};
use tinsel::codegen::{Pass, Step, Target, steps};
use tinsel::golden::check_behaviour;
use tinsel::mir::{Cursor, Inst, Opcode};
use tinsel::selector::tables::{RuleSet, StaticRules, UnitSet};
use tinsel::selector::verify::Phase;
use tinsel::{Compiler, Function, Language, Level, Result};

const PASSES: &[Step] = &[
    steps::PREPARE,
    steps::LEGALIZE,
    steps::SELECT,
    steps::BEFORE_ALLOCATION,
    steps::ALLOCATE,
    steps::MOVES,
    Step::required("frame", frame).reaching(Phase::Framed),
    steps::LAYOUT,
    steps::BRANCHES,
    steps::SHORTEN,
];

#[derive(Clone, Copy)]
pub struct Small(pub &'static StaticRules);

impl Small {
    pub fn compiler(self) -> Compiler {
        Compiler::new().backend(self).level(Level::Speed).verify(true)
    }

    /// Checks that each pass keeps what the functions do, with both allocators, and gives their assembly, which
    /// must assemble to their code.
    pub fn run(self, mir: &str) -> String {
        let golden = format!(";! options: -O2\n;! also: -O0\n;! show: nothing\n{mir}");
        check_behaviour(&self.compiler(), Language::Mir, &golden).unwrap_or_else(|error| panic!("{error}"));
        let program = self.compiler().read(Language::Mir, mir.as_bytes()).unwrap();
        let (assembly, object) = (program.assembly().unwrap(), program.object().unwrap());
        let again = self.compiler().read(Language::Assembly, assembly.as_bytes()).unwrap().object();
        assert_eq!(again.map(|again| text_section(&again)), Ok(text_section(&object)), "{assembly}");
        assembly.replace('\t', "")
    }

    pub fn object(self, mir: &str) -> Vec<u8> {
        self.compiler().read(Language::Mir, mir.as_bytes()).unwrap().object().unwrap()
    }

    pub fn code(self, mir: &str) -> Vec<u8> {
        text_section(&self.object(mir))
    }
}

pub fn text_section(object: &[u8]) -> Vec<u8> {
    object::File::parse(object).unwrap().section_by_name(".text").unwrap().data().unwrap().to_vec()
}

fn frame(pass: &mut Pass) -> Result<()> {
    build(pass, |function, objects, context| {
        let (adjust, bytes) =
            (context.machine.rules.opcode_named("ADJUST").unwrap(), objects.bytes.next_multiple_of(8));
        objects.resolve_near(function, bytes)?;
        assert!(objects.uses.is_empty(), "each offset fits");
        objects.add_code(function, &context.machine, &Frame { adjust, bytes });
        Ok(bytes)
    })
}

struct Frame {
    adjust: Opcode,
    bytes: u32,
}

impl FrameShape for Frame {
    fn prologue(&self, cursor: &mut Cursor) {
        self.grow(cursor, self.bytes);
    }

    fn epilogue(&self, function: &mut Function, exit: Inst, _: UnitSet) {
        if self.bytes > 0 {
            Cursor::before(function, exit).emit(self.adjust, 0, &[i64::from(self.bytes).into()]);
        }
    }

    fn grow(&self, cursor: &mut Cursor, bytes: u32) {
        if bytes > 0 {
            cursor.emit(self.adjust, 0, &[(-i64::from(bytes)).into()]);
        }
    }
}

/// Fails unless each line of `wanted` is one of `assembly`.
#[track_caller]
pub fn assert_lines(assembly: &str, wanted: &[&str]) {
    for line in wanted {
        assert!(assembly.lines().any(|found| found == *line), "no `{line}` in:\n{assembly}");
    }
}

impl Target for Small {
    fn rules(&self) -> &'static RuleSet {
        self.0
    }

    fn passes(&self) -> &'static [Step] {
        PASSES
    }
}
