//! Every instruction does on an emulator what its `does` says, to all registers, the flags and memory.
//!
//! What leaves the sample or needs a linker cannot be run like this: calls, returns, traps, computed jumps, literals
//! and addresses of symbols. Whole programs run those.

use std::fmt::Write;
use std::fs;

use anyhow::{Context, Result, ensure};
use fastrand::Rng;
use tinsel_ir::Machine;
use tinsel_ir::mir::Module;
use tinsel_ir::tables::{
    AsmPiece, Bits, Effect, Expr, ExprId, Features, Function, ImmForm, InstInfo, Leaf, OperandKind, PhysReg, Props,
    RuleSet,
};
use tinsel_mc::{Emitter, Output};

use super::meaning::{Execution, Layout, WINDOW, WINDOW_BYTES, number};
use super::samples::{self, Reach, Sample, with_fillers};
use super::{Faults, Subject};
use crate::case::Case;

const SAMPLES_PER_INSTRUCTION: usize = 48;
const TRIALS_PER_INSTRUCTION: usize = 192;
/// The samples of so many fit in a board's flash.
const TRIALS_PER_PROGRAM: usize = 40_000;
/// How many random states are tried for one that an instruction can run on.
const ATTEMPTS: usize = 200;

const EDGES: [u32; 22] = [
    0,
    1,
    2,
    31,
    32,
    33,
    0x7f,
    0x80,
    0xff,
    0x100,
    0x7fff,
    0x8000,
    0xffff,
    0x7fff_ffff,
    0x8000_0000,
    0x8000_8000,
    0x7fff_7fff,
    0x8080_8080,
    0x7f7f_7f7f,
    0xffff_8000,
    0xffff_fffe,
    0xffff_ffff,
];
const FLOAT_EDGES: [f64; 14] =
    [0.0, 0.5, 1.0, 1.5, 2.5, 65520.0, 2147483648.0, 4294967296.0, 1e-40, 1e-310, 3e38, 1e308, f64::INFINITY, f64::NAN];

/// A sample on one state.
struct Trial<'a> {
    sample: &'a Sample,
    before: Vec<u8>,
    /// With undefined values all zeros, and all ones.
    expected: [Vec<u8>; 2],
}

pub fn check(case: &Case, subject: &Subject) -> Result<()> {
    let rules = with_fillers(subject.rules);
    let named = |name: &String| rules.register_named(name).with_context(|| format!("no register is named {name}"));
    let layout = Layout::new(rules, (subject.state)().iter().map(named).collect::<Result<_>>()?);

    let (mut samples, rng) = (Vec::new(), &mut Rng::with_seed(1));
    for opcode in samples::instructions(rules) {
        let info = rules.inst(opcode);
        if (subject.runs)(info) && !subject.dependent.contains(&info.name) && is_self_contained(info, &layout) {
            let mut all = samples::of(opcode, rules, Reach::Past(subject.exit_bytes))?;
            rng.shuffle(&mut all);
            samples.extend(all.into_iter().take(SAMPLES_PER_INSTRUCTION));
        }
    }
    ensure!(!samples.is_empty(), "no instruction can run on this CPU");
    let (mut trials, mut number) = (Vec::new(), 0u32);
    for alike in samples.chunk_by(|a, b| a.opcode == b.opcode) {
        for sample in alike {
            for _ in 0..TRIALS_PER_INSTRUCTION.div_ceil(alike.len()) {
                trials.extend((0..ATTEMPTS).find_map(|_| trial(subject, sample, number, &layout, rng)));
            }
            number += 1;
        }
        let (opcode, name) = (alike[0].opcode, rules.inst(alike[0].opcode).name);
        let count = trials.iter().rev().take_while(|trial| trial.sample.opcode == opcode).count();
        ensure!(count >= TRIALS_PER_INSTRUCTION / 2, "only {count} states were found that {name} can run on");
    }

    let mut outcomes = Vec::new();
    for batch in trials.chunks(TRIALS_PER_PROGRAM) {
        let more = run(case, subject, &samples, batch, &layout)?;
        outcomes.extend_from_slice(&more);
        if more.len() < batch.len() * layout.memory.end {
            break;
        }
    }
    let outcomes: Vec<_> = outcomes.chunks_exact(layout.memory.end).collect();
    let mut faults = Faults::default();
    for (trial, outcome) in trials.iter().zip(&outcomes) {
        if let Some(difference) = difference(trial, outcome, &layout) {
            faults.add(rules.inst(trial.sample.opcode).name, format!("{}: {difference}", describe(trial, &layout)));
        }
    }
    if let Some(trial) = trials.get(outcomes.len()) {
        faults.add(rules.inst(trial.sample.opcode).name, format!("{}: it faults", describe(trial, &layout)));
    }
    faults.verdict("the emulator")
}

fn is_self_contained(info: &InstInfo, layout: &Layout) -> bool {
    let rules = layout.rules;
    let has_form = |test: fn(ImmForm) -> bool| {
        let is_it = |kind| matches!(kind, OperandKind::Immediate(kind) if test(rules.imm_kind(kind).form));
        info.operands.iter().any(|operand| is_it(operand.kind))
    };
    let has_label = has_form(|form| matches!(form, ImmForm::Label | ImmForm::Table { entry: Some(_) }));
    let is_foreign = |node| matches!(node, Expr::Leaf(Leaf::Register(reg)) if layout.place(reg).is_none());
    !info.props.intersects(Props::CALL | Props::RETURN)
        && has_label == info.props.contains(Props::TERMINATOR)
        && !has_form(|form| matches!(form, ImmForm::Symbol { .. }))
        && !info.does.iter().any(|effect| matches!(effect, Effect::Trap | Effect::Builtin))
        && !info.does.iter().any(|effect| matches!(*effect, Effect::SetRegister(reg, _) if layout.place(reg).is_none()))
        && !computes(info, rules, is_foreign)
}

/// Whether a node that passes `test` goes into a result.
fn computes(info: &InstInfo, rules: &RuleSet, test: impl Fn(Expr) -> bool + Copy) -> bool {
    fn has(id: ExprId, rules: &RuleSet, test: impl Fn(Expr) -> bool + Copy) -> bool {
        test(rules.expr(id)) || rules.expr(id).children().any(|child| has(child, rules, test))
    }
    info.does.iter().any(|effect| matches!(*effect, Effect::Let(_, id) | Effect::Set(_, id) if has(id, rules, test)))
}

/// A random state, with a register moved to point into memory if the sample needs that.
fn trial<'a>(subject: &Subject, sample: &'a Sample, number: u32, layout: &Layout, rng: &mut Rng) -> Option<Trial<'a>> {
    let (rules, info) = (layout.rules, layout.rules.inst(sample.opcode));
    let mut before = vec![0; layout.memory.end];
    before[..Layout::REGISTERS_START].copy_from_slice(&number.to_le_bytes());
    rng.fill(&mut before[Layout::REGISTERS_START..]);
    for &reg in layout.listed.iter().filter(|&&reg| rules.register(reg).bits % 32 != 0) {
        layout.write(&mut before, reg, Bits::number(rng.u8(..).into()))?;
    }
    for name in subject.all_ones {
        layout.write(&mut before, rules.register_named(name)?, Bits::number(-1))?;
    }
    let mut previous = Bits::number(0);
    for (operand, &value) in info.operands.iter().zip(&sample.operands) {
        if let OperandKind::Register(class) = operand.kind {
            let ty = rules.class(class).ty;
            previous = if rng.u8(0..8) == 0 { previous } else { interesting(ty.bits(), ty.is_float(), rng) };
            layout.write(&mut before, PhysReg(value as u8), previous)?;
        }
    }
    let execute = |state: &[u8], undefined| {
        let done = Execution::of(layout, info, &sample.operands, state, undefined);
        (done.finished.then_some(done.after), done.first_address, done.registers_read)
    };
    if let (None, Some(address), read) = execute(&before, 0) {
        let wanted = WINDOW + (rng.u64(0..WINDOW_BYTES as u64 / 2) & !((1 << rng.u32(0..4)) - 1));
        let base = *rng.choice(&read)?;
        let (old, step) = (layout.read(&before, base)?.unsigned(), wanted.wrapping_sub(address));
        // Each word of a vector may be an address.
        let word = |at: u32| u128::from(((old >> at) as u32).wrapping_add(step as u32)) << at;
        let moved = match rules.register(base).bits {
            128 => Bits::new([0, 32, 64, 96].map(word).into_iter().sum(), 128),
            _ => Bits::new(old.wrapping_add(step.into()), 64),
        };
        layout.write(&mut before, base, moved)?;
    }
    let expected = [execute(&before, 0).0?, execute(&before, u128::MAX).0?];
    (!splits_nan(sample, &before, layout)?).then_some(Trial { sample, before, expected })
}

/// Whether a predicate lets only some bytes of a NaN through, of which nothing is known.
fn splits_nan(sample: &Sample, before: &[u8], layout: &Layout) -> Option<bool> {
    let (rules, info) = (layout.rules, layout.rules.inst(sample.opcode));
    let merges = || rules.insts.iter().any(|plain| plain.lanes.is_some_and(|it| it.merging == Some(sample.opcode)));
    if !computes(info, rules, |node| matches!(node, Expr::Apply(function, _) if is_float_arithmetic(function)))
        || !merges()
    {
        return Some(false);
    }
    let [result, predicate] = [0, sample.operands.len() - 1].map(|index| PhysReg(sample.operands[index] as u8));
    let (on, mut all_on) = (layout.read(before, predicate)?.unsigned(), before.to_vec());
    layout.write(&mut all_on, predicate, Bits::number(-1))?;
    let after = Execution::of(layout, info, &sample.operands, &all_on, 0).after;
    let bytes = if gives_halves(info) { 2 } else { 4 };
    let is_split =
        |lane: usize| (1..bytes).contains(&((on >> (lane * bytes) & ((1 << bytes) - 1)).count_ones() as usize));
    Some(after[layout.place(result)?].chunks(bytes).enumerate().any(|(index, lane)| is_split(index) && is_nan(lane)))
}

fn interesting(width: u32, is_float: bool, rng: &mut Rng) -> Bits {
    let float = match rng.u8(0..3) {
        0 => FLOAT_EDGES[rng.usize(..FLOAT_EDGES.len())],
        _ => rng.f64() * 2f64.powi(rng.i32(-8..36)),
    } * if rng.bool() { 1.0 } else { -1.0 };
    let value = match (rng.u8(0..4), is_float, width) {
        // Offsets that stay near their base, in lanes of any size.
        (0, _, 128) if rng.bool() => {
            let lane_bits = 8 << rng.u32(0..3);
            (0..128 / lane_bits).fold(0, |lanes, _| lanes << lane_bits | (4 * rng.u128(0..10)))
        }
        (0, ..) => rng.u128(..),
        (1, false, _) => (rng.i32(..) >> rng.u32(0..32)) as u128,
        (_, true, 32) => (float as f32).to_bits().into(),
        (_, true, 64) => float.to_bits().into(),
        (_, true, 128) if rng.bool() => (float as f32).to_bits().into(),
        (_, true, 128) => float.to_bits().into(),
        (2, _, 128) => (0..4).fold(0, |lanes, _| lanes << 32 | interesting(32, true, rng).unsigned()),
        _ if width < 32 => rng.u128(..),
        _ => (0..4).fold(0, |lanes, _| lanes << 32 | u128::from(EDGES[rng.usize(..EDGES.len())])),
    };
    Bits::new(value, width)
}

fn run(case: &Case, subject: &Subject, samples: &[Sample], trials: &[Trial], layout: &Layout) -> Result<Vec<u8>> {
    let machine = Machine::new(layout.rules, Features::ALL);
    let (mut module, mut emitter, mut text) = (Module::default(), Emitter::default(), subject.harness.to_owned());
    let [first, last] = [0, trials.len() - 1].map(|at| number(&trials[at].before[..Layout::REGISTERS_START]) as usize);
    for (number, sample) in (first..).zip(&samples[first..=last]) {
        let (mut function, [before, after]) =
            sample.function(&format!("sample_{number}"), layout.rules, &mut module)?;
        let code = emitter.function(&mut function, &module, &machine, Output::Object)?;
        let bytes: Vec<_> = code.bytes()[before..code.bytes().len() - after].iter().map(u8::to_string).collect();
        let lead_in = (subject.lead_in)(layout.rules.inst(sample.opcode)).unwrap_or_default();
        let behind = if before > 0 { "behind" } else { "" };
        writeln!(text, ".Lsample_{number}: start\n{lead_in}\n{behind}\n.byte {}\nfall\ntake", bytes.join(","))?;
    }
    text += ".data\n.balign 8\n.global samples\nsamples:\n";
    (0..=last).try_for_each(|number| writeln!(text, ".dc.a .Lsample_{}", number.max(first)))?;
    let files = ["samples.s", "runner.c", "trials", "outcomes"].map(|name| case.file(name));
    fs::write(&files[0], text)?;
    fs::write(&files[1], include_str!("runner.c"))?;
    fs::write(&files[2], trials.iter().map(|trial| &trial.before[..]).collect::<Vec<_>>().concat())?;

    let platform = (subject.platform)();
    let state_bytes = layout.memory.start - Layout::REGISTERS_START;
    let sizes = format!("-DSTATE_BYTES={state_bytes} -DWINDOW={WINDOW} -DWINDOW_BYTES={WINDOW_BYTES}");
    let paths = [format!("-DTRIALS={:?}", files[2]), format!("-DOUTCOMES={:?}", files[3])];
    let runner = case.make("runner", platform.linker(&files[..2]).flags(&sizes).args(paths))?;
    let finished = platform.emulator(&runner).attempt()?;
    fs::read(&files[3]).with_context(|| format!("the runner did not start:\n{}", finished.stderr))
}

fn difference(trial: &Trial, outcome: &[u8], layout: &Layout) -> Option<String> {
    if outcome == trial.expected[0] {
        return None;
    }
    let (rules, info) = (layout.rules, layout.rules.inst(trial.sample.opcode));
    let [mut zeros, mut ones] = trial.expected.clone();
    // Which NaN arithmetic gives is left open.
    if computes(info, rules, |node| matches!(node, Expr::Apply(function, _) if is_float_arithmetic(function))) {
        for &result in &trial.sample.operands[..info.results.into()] {
            let place = layout.place(PhysReg(result as u8))?;
            let defined = place.start..place.start + place.clone().take_while(|&at| zeros[at] == ones[at]).count();
            let usual = if defined.len() > 8 { 4 } else { defined.len().max(1) };
            let lane_bytes = if gives_halves(info) { 2 } else { usual };
            for lane in defined.step_by(lane_bytes).map(|start| start..start + lane_bytes) {
                if is_nan(&zeros[lane.clone()]) && is_nan(&outcome[lane.clone()]) {
                    zeros[lane.clone()].fill(0);
                    ones[lane].fill(0xff);
                }
            }
        }
    }
    let at = (0..outcome.len()).find(|&at| (outcome[at] ^ zeros[at]) & !(zeros[at] ^ ones[at]) != 0)?;
    let register =
        layout.listed.iter().find_map(|&reg| Some((reg, layout.place(reg).filter(|place| place.contains(&at))?)));
    let (what, place) = match register {
        Some((reg, place)) => (rules.register(reg).name.to_owned(), place),
        None if at < Layout::REGISTERS_START => ("whether it branches".to_owned(), at..at + 1),
        None => (format!("the byte at {:#x}", WINDOW as usize + at - layout.memory.start), at..at + 1),
    };
    Some(format!("{what} should be {:#x}, but is {:#x}", number(&zeros[place.clone()]), number(&outcome[place])))
}

/// Whether the first type that an instruction's text names is half precision.
fn gives_halves(info: &InstInfo) -> bool {
    let text = |piece: &AsmPiece| if let AsmPiece::Text(text) = *piece { text } else { "" };
    let text: String = info.asm.iter().map(text).collect();
    text.rsplit("@ ").next().and_then(|line| line.split(['.', ' ']).nth(1)) == Some("f16")
}

fn is_float_arithmetic(function: Function) -> bool {
    use Function::{FAdd, FConvert, FDiv, FMul, FRound, FSqrt, FSub, Fma};
    matches!(function, FAdd | FSub | FMul | FDiv | Fma | FSqrt | FRound | FConvert)
}

fn is_nan(bytes: &[u8]) -> bool {
    match (bytes.len(), number(bytes)) {
        (2, bits) => bits & 0x7fff > 0x7c00,
        (4, bits) => f32::from_bits(bits as u32).is_nan(),
        (8, bits) => f64::from_bits(bits as u64).is_nan(),
        // A narrower float, in a register whose other bits are zero.
        (16, bits) => {
            [2, 4, 8].into_iter().find(|size| bits >> (8 * size) == 0).is_some_and(|size| is_nan(&bytes[..size]))
        }
        _ => false,
    }
}

fn describe(trial: &Trial, layout: &Layout) -> String {
    let operands = layout.rules.inst(trial.sample.opcode).operands.iter().zip(&trial.sample.operands);
    let operands = operands.map(|(operand, &value)| match operand.kind {
        OperandKind::Register(_) => {
            let reg = PhysReg(value as u8);
            let contents = layout.read(&trial.before, reg).map_or(0, Bits::unsigned);
            format!("{} = {} ({contents:#x})", operand.name, layout.rules.register(reg).name)
        }
        _ => format!("{} = {value}", operand.name),
    });
    operands.collect::<Vec<_>>().join(", ")
}
