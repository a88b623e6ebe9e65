//! The optimised match tables pick the rule that trying each in turn picks.
//!
//! The goldens fire every rule. Their constants, accesses and features are scrambled here, so that rules fail at every
//! depth too, and the tables have to backtrack.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use fastrand::Rng;
use tinsel::codegen::emit::Output;
use tinsel::mir::{Align, Function, Inst, sign_extend};
use tinsel::selector::tables::{Features, Stage};
use tinsel::selector::verify::Phase;
use tinsel::selector::{Context, Machine, Matcher};
use tinsel::{Compiler, Language, Level, op};

const SEED: u64 = 1;
/// The instructions that are tried in each function. The naive table is slow, which is why there is another.
const ROOTS: usize = 4;
const NUMBERS: [i64; 14] = [0, 1, -1, 2, 4, 8, 16, 31, 32, 255, 256, 4095, 0xffff, i32::MIN as i64];

fn files(folder: &Path) -> Vec<PathBuf> {
    let entries: BTreeSet<_> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    entries.into_iter().flat_map(|path| if path.is_dir() { files(&path) } else { vec![path] }).collect()
}

/// A compiler for the machine that a golden names first, unless it is about an error or has rules of its own.
fn compiler_for(text: &str) -> Option<Compiler> {
    let mut directives = text.lines().filter_map(|line| line.trim_start_matches([';', '/', '#']).strip_prefix("! "));
    let options = directives.clone().find_map(|line| line.strip_prefix("options:")).unwrap_or_default();
    if directives.any(|line| line == "error") || options.contains("--rules") {
        return None;
    }
    let words = Vec::from_iter(options.split([' ', '=']));
    Some(words.windows(2).fold(Compiler::new().snapshots(true).stop_after("banks"), |compiler, pair| match pair[0] {
        "--target" => compiler.target(pair[1]),
        "--cpu" => compiler.cpu(pair[1]),
        "--features" => compiler.features(pair[1]),
        _ => compiler,
    }))
}

fn scramble(function: &mut Function, insts: &[Inst], rng: &mut Rng) {
    for &inst in insts {
        if rng.u8(..4) > 0 {
            continue;
        }
        if function.opcode(inst) == op::G_CONSTANT {
            let bits = function.ty(function.result(inst)).bits();
            function.set(inst, op::view::G_CONSTANT.value, sign_extend(rng.choice(NUMBERS).unwrap(), bits));
        }
        for mem in function.mems_mut(inst) {
            (mem.align, mem.volatile) = (Align::of(1 << rng.u8(..4)), rng.u8(..4) == 0);
        }
    }
}

#[test]
fn the_optimised_and_the_naive_table_agree() {
    let (mut rng, mut matcher, mut chosen) = (Rng::with_seed(SEED), Matcher::default(), BTreeSet::new());
    for path in files(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/golden")) {
        let Some(language) = Language::of_path(&path) else { continue };
        let text = std::fs::read_to_string(&path).unwrap();
        let Some(compiler) = compiler_for(&text) else { continue };
        let program =
            compiler.read(language, text.as_bytes()).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
        for outcome in program.outcomes(Output::Assembly).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
        {
            let (machine, mut snapshots) = (outcome.compiled.machine, outcome.compiled.report.snapshots);
            snapshots.retain(|snapshot| matches!(snapshot.pass, "input" | "banks") && snapshot.phase < Phase::Selected);
            for mut function in snapshots.into_iter().map(|snapshot| snapshot.function) {
                let mut insts: Vec<_> = function.blocks().flat_map(|block| function.insts(block)).collect();
                scramble(&mut function, &insts, &mut rng);
                let features = (0..Features::CAPACITY)
                    .filter(|&index| machine.features.has(index) != (rng.u8(..8) == 0))
                    .collect();
                let context = Context::new(program.module(), Machine::new(machine.rules, features), Level::Speed);
                matcher.reset(&machine);
                insts.retain(|&inst| !matches!(function.opcode(inst), op::COPY | op::G_PARAMS | op::G_RETURN));
                rng.shuffle(&mut insts);
                for (&inst, stage) in insts.iter().take(ROOTS).flat_map(|inst| Stage::ALL.map(|stage| (inst, stage))) {
                    let [fast, slow] = [Matcher::find, Matcher::find_slowly]
                        .map(|find| find(&mut matcher, stage, &function, &context, inst));
                    let name = |rule: Option<_>| rule.map(|rule| machine.rules.describe(rule));
                    assert_eq!(fast, slow, "{}: {:?} is not {:?}", path.display(), name(fast), name(slow));
                    chosen.extend(name(fast));
                }
            }
        }
    }
    assert!(chosen.len() > 100, "only {} rules were chosen", chosen.len());
}
