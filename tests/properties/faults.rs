//! Shows that the validator can fail: faults go into what a pass has made of a generated function, and the simulator
//! says which of them change its behaviour.

use std::collections::BTreeMap;

use fastrand::Rng;
use tinsel::codegen::Snapshot;
use tinsel::codegen::emit::Output;
use tinsel::mir::{Function, Inst, Operand, Position};
use tinsel::selector::tables::{Props, RuleSet};
use tinsel::selector::text::Printer;
use tinsel::selector::verify::{Phase, verify};
use tinsel::simulator::{Image, Oracle, Program};
use tinsel::{Compiler, Language, Level, op};
use tinsel_prover::validate::{Validator, Verdict, Version};

use crate::families::FAMILIES;

const AIMED_AT: [&str; 11] = [
    "integers",
    "expressions",
    "accesses",
    "blocks",
    "calls",
    "switches",
    "branches",
    "early_exits",
    "lifetimes",
    "counted",
    "runs",
];
const FUNCTIONS_EACH: u64 = 8;
const TRIES_EACH: usize = 24;

/// Changes an instruction, if it is of the right kind.
type Fault = fn(&mut Function, Inst, &RuleSet, &mut Rng) -> Option<()>;

const FAULTS: [(&str, Fault); 8] = [
    ("swapped operands", swap_operands),
    ("another register", take_another_register),
    ("another number", change_number),
    ("dropped extension", drop_extension),
    ("stale flags", drop_compare),
    ("dropped instruction", drop_instruction),
    ("reordered store", move_store),
    ("reordered instructions", move_up),
];

fn inputs_where(function: &Function, inst: Inst, test: impl Fn(Operand) -> bool) -> Vec<usize> {
    (function.result_count(inst)..function.operands(inst).len())
        .filter(|&index| test(function.operand(inst, index)))
        .collect()
}

fn is_register(operand: Operand) -> bool {
    matches!(operand, Operand::Value(_) | Operand::Reg(_))
}

fn swap_operands(function: &mut Function, inst: Inst, _: &RuleSet, _: &mut Rng) -> Option<()> {
    let [first, second] = *inputs_where(function, inst, is_register).first_chunk()?;
    let [a, b] = [first, second].map(|index| function.operand(inst, index));
    function.set_operand(inst, first, b);
    function.set_operand(inst, second, a);
    Some(())
}

fn take_another_register(function: &mut Function, inst: Inst, _: &RuleSet, rng: &mut Rng) -> Option<()> {
    let earlier = std::iter::successors(function.prev(inst), |&inst| function.prev(inst)).nth(rng.usize(..4))?;
    let other = *function.results(earlier).first()?;
    function.set_operand(inst, rng.choice(inputs_where(function, inst, is_register))?, other);
    Some(())
}

fn change_number(function: &mut Function, inst: Inst, _: &RuleSet, rng: &mut Rng) -> Option<()> {
    let index = rng.choice(inputs_where(function, inst, |operand| operand.imm().is_some()))?;
    function.set_operand(inst, index, Operand::Imm(function.imm(inst, index) ^ 1 << rng.u32(..4)));
    Some(())
}

fn drop_extension(function: &mut Function, inst: Inst, rules: &RuleSet, _: &mut Rng) -> Option<()> {
    let (opcode, &[result, source, ..]) = (function.opcode(inst), function.operands(inst)) else { return None };
    if matches!(opcode, op::G_SEXT | op::G_ZEXT) {
        function.rewrite(inst, op::G_ANYEXT, 1, &[result, source]);
    } else if ["SXT", "UXT", "G_SEXT_INREG", "SBF", "UBF"].iter().any(|name| rules.inst(opcode).name.starts_with(name))
    {
        function.rewrite(inst, op::COPY, 1, &[result, source]);
    } else {
        return None;
    }
    Some(())
}

fn drop_compare(function: &mut Function, inst: Inst, rules: &RuleSet, _: &mut Rng) -> Option<()> {
    let sets_flags =
        matches!(*function.results(inst), [Operand::Reg(reg)] if rules.roles.status.includes(rules.units(reg)));
    sets_flags.then(|| function.remove(inst))
}

fn drop_instruction(function: &mut Function, inst: Inst, _: &RuleSet, _: &mut Rng) -> Option<()> {
    function.results(inst).iter().all(|result| result.value().is_none()).then(|| function.remove(inst))
}

fn move_store(function: &mut Function, inst: Inst, rules: &RuleSet, _: &mut Rng) -> Option<()> {
    let has = |inst, props| rules.props(function.opcode(inst)).intersects(props);
    let mut later = std::iter::successors(function.next(inst), |&inst| function.next(inst));
    let access = later.find(|&later| has(later, Props::MEMORY)).filter(|_| has(inst, Props::STORES))?;
    function.move_inst(inst, Position::after(function, access));
    Some(())
}

fn move_up(function: &mut Function, inst: Inst, _: &RuleSet, _: &mut Rng) -> Option<()> {
    function.move_inst(inst, Position::Before(function.prev(inst)?));
    Some(())
}

/// The compiler that the first line of a generated file asks for.
fn compiler_for(text: &str) -> Compiler {
    let words: Vec<_> = text.lines().next().unwrap().split_whitespace().collect();
    let level = [("-O0", Level::None), ("-Os", Level::Size)].into_iter().find(|level| words.contains(&level.0));
    let compiler = Compiler::new().snapshots(true).level(level.map_or(Level::Speed, |level| level.1));
    words.windows(2).fold(compiler, |compiler, pair| match pair[0] {
        "--target" => compiler.target(pair[1]),
        "--cpu" => compiler.cpu(pair[1]),
        "--features" => compiler.features(pair[1]),
        "--disable" => compiler.disable(pair[1]),
        "--relocation-model" => compiler.position_independent(true),
        _ => compiler,
    })
}

#[derive(Default)]
struct Tally {
    validator: Validator,
    /// By the kind of fault.
    refuted: BTreeMap<&'static str, usize>,
    unknown: usize,
}

impl Tally {
    fn seed_faults(&mut self, text: &str, rng: &mut Rng) -> Result<(), String> {
        let program = compiler_for(text).read(Language::Mir, text.as_bytes()).unwrap();
        let (outcomes, module, rules) =
            (program.outcomes(Output::Assembly).unwrap(), program.module(), program.rules());
        let (compiled, printer) =
            (&outcomes.last().unwrap().compiled, Printer::new(module, rules).with_lasting_numbers());
        let version = |snapshot| {
            let &Snapshot { pass, phase, ref function, .. } = snapshot;
            Version { pass, phase, function }
        };
        let versions: Vec<_> = compiled.report.snapshots.iter().map(version).collect();
        let inlined = Vec::from_iter(compiled.report.inlined.iter().map(|body| &**body));
        if self.validator.validate_with(module, &compiled.machine, &versions, &inlined) != Verdict::Validated {
            return Ok(());
        }
        let inputs: Vec<_> =
            outcomes.iter().map(|outcome| outcome.compiled.report.snapshots[0].function.clone()).collect();
        let image = Image::new(module, &inputs, compiled.machine).unwrap().with_target(program.target());
        let mut running = Program::new(inputs.clone(), Phase::Generic);
        let oracle = Oracle::new(&image, &running, versions[0].function.symbol, 16, 0).unwrap();
        let texts: Vec<_> = versions.iter().map(|version| printer.function(version.function)).collect();
        let changes: Vec<_> = (1..versions.len()).filter(|&index| texts[index] != texts[index - 1]).collect();
        for (kind, fault) in FAULTS.into_iter().cycle().take(TRIES_EACH) {
            let index = *rng.choice(&changes).unwrap();
            let Version { pass, phase, function } = versions[index];
            let mut insts: Vec<_> = function.blocks().flat_map(|block| function.insts(block)).collect();
            insts.retain(|&inst| {
                !rules.props(function.opcode(inst)).contains(Props::TERMINATOR) || kind == "another number"
            });
            rng.shuffle(&mut insts);
            let seeded = |inst| {
                let mut faulty = function.clone();
                fault(&mut faulty, inst, rules, rng).map(|()| faulty)
            };
            let is_well_formed = |faulty: &Function| verify(faulty, module, &compiled.machine, phase).is_ok();
            let Some(faulty) = insts.into_iter().filter_map(seeded).take(4).find(is_well_formed) else { continue };
            running.insert(faulty.clone(), phase);
            let Err(difference) = oracle.check(&running) else { continue };
            let versions = [&versions[..index], &[Version { pass, phase, function: &faulty }]].concat();
            let diff =
                || similar::TextDiff::from_lines(&texts[index], &printer.function(&faulty)).unified_diff().to_string();
            match self.validator.validate_with(module, &compiled.machine, &versions, &inlined) {
                Verdict::Refuted(objection) if objection.pass == pass => *self.refuted.entry(kind).or_default() += 1,
                Verdict::Unknown(objection) => {
                    println!("{kind} after `{pass}`: {}\n{difference}\n{}", objection.cause, diff());
                    self.unknown += 1
                }
                verdict => {
                    return Err(format!("{verdict:?}, with {kind} after `{pass}`:\n{}\n{difference}\n{text}", diff()));
                }
            }
        }
        Ok(())
    }
}

pub fn check() -> Result<(), String> {
    let (mut tally, mut rng) = (Tally::default(), Rng::with_seed(0));
    for name in AIMED_AT {
        let family = FAMILIES.iter().find(|family| family.name == name).unwrap();
        (0..FUNCTIONS_EACH).try_for_each(|seed| tally.seed_faults(&crate::generate(family, seed), &mut rng))?;
    }
    let (refuted, unknown) = (tally.refuted.values().sum::<usize>(), tally.unknown);
    let summary = format!("{refuted} faults refuted and {unknown} unknown: {:?}", tally.refuted);
    println!("{summary}");
    if refuted < 200 || tally.refuted.len() < FAULTS.len() || 19 * unknown > refuted {
        return Err(summary);
    }
    Ok(())
}
