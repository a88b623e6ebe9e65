//! Uses of every instruction of a rule set: each register of each operand's class, and edge and random immediates.

use std::collections::BTreeSet;

use anyhow::{Result, ensure};
use fastrand::Rng;
use tinsel_ir::mir::{Block, Function, Module, Operand, Origin, Position, Signature, SymbolKind, sign_extend};
use tinsel_ir::tables::platform::Key;
use tinsel_ir::tables::{
    AsmPiece, Bits, Encoding, ImmForm, ImmKind, InstInfo, Leaf, Opcode, OperandKind, PhysReg, Props, RuleSet, UnitSet,
};

/// A kind with no more values than this is tried with each.
const EXHAUSTIVE: i64 = 64;
const RANDOM_VALUES: usize = 24;
/// How often operands are picked in search of some that go together.
const ATTEMPTS: usize = 100;
/// There is a filler for each power of two below this one, which bounds the distance to a label.
const FILLER_BITS: u32 = 25;
const SHORT_REACH: i64 = 128;
const BEHIND: i64 = 4;

/// An instruction with a value for each operand: the index of a register, an immediate, or the distance to a label.
pub struct Sample {
    pub opcode: Opcode,
    pub operands: Vec<i64>,
}

/// Where the labels of samples lie.
#[derive(Clone, Copy)]
pub enum Reach {
    /// All over their range.
    Any,
    /// This many bytes past the instruction and its table, or [`BEHIND`] before it if it only goes back.
    Past(i64),
}

/// The rule set with more instructions at its end, which only take up room.
pub fn with_fillers(rules: &RuleSet) -> &'static RuleSet {
    let zeros: &'static [u8] = vec![0; 1 << FILLER_BITS].leak();
    let filler = |bit: u32| InstInfo {
        name: "filler",
        operands: &[],
        results: 0,
        // It may lie between a guard and its label.
        props: Props::PREDICABLE,
        asm: vec![AsmPiece::Text(format!(".space {}", 1 << bit).leak())].leak(),
        encoding: Encoding { bytes: &zeros[..1 << bit], ..Encoding::EMPTY },
        ..rules.insts[0]
    };
    let insts = rules.insts.iter().copied().chain((0..FILLER_BITS).map(filler));
    // A sample's text is its label and its instruction.
    let settings = Vec::from_iter(rules.settings.iter().copied().filter(|line| line.key != Key::BeforeFunction)).leak();
    Box::leak(Box::new(RuleSet { insts: Vec::from_iter(insts).leak(), settings, ..*rules }))
}

/// The machine instructions that emit something, in a rule set [`with_fillers`]. Data comes with its table.
pub fn instructions(rules: &RuleSet) -> impl Iterator<Item = Opcode> {
    (0..first_filler(rules)).map(Opcode).filter(|&opcode| {
        let info = rules.inst(opcode);
        !info.props.intersects(Props::GENERIC | Props::DATA) && !info.encoding.bytes.is_empty() && info.pooled.is_none()
    })
}

/// Takes each operand through its values, while the others are random.
pub fn of(opcode: Opcode, rules: &RuleSet, reach: Reach) -> Result<Vec<Sample>> {
    let info = rules.inst(opcode);
    let rng = &mut Rng::with_seed(info.name.bytes().fold(0, |seed, byte| seed << 5 ^ seed >> 59 ^ u64::from(byte)));
    let choices: Vec<_> = info.operands.iter().map(|operand| choices(operand.kind, info, rules, reach, rng)).collect();
    let swept = (0..choices.len()).flat_map(|index| choices[index].iter().map(move |&value| Some((index, value))));
    let with =
        |fixed| (0..ATTEMPTS).find_map(|_| pick(info, &choices, fixed, rng).filter(|it| is_allowed(info, it, rules)));
    let uses: BTreeSet<_> = swept.chain([None]).filter_map(with).collect();
    ensure!(!uses.is_empty(), "no operands suit {}", info.name);
    Ok(uses.into_iter().map(|operands| Sample { opcode, operands }).collect())
}

fn first_filler(rules: &RuleSet) -> u16 {
    (rules.insts.len() - FILLER_BITS as usize) as u16
}

/// The values to try in an operand.
fn choices(kind: OperandKind, info: &InstInfo, rules: &RuleSet, reach: Reach, rng: &mut Rng) -> Vec<i64> {
    let kind = match kind {
        OperandKind::Register(class) => {
            return rules.class(class).members.indices().map(|index| index as i64).collect();
        }
        OperandKind::Immediate(kind) => rules.imm_kind(kind),
        OperandKind::Typed(_) => return Vec::new(),
    };
    let size = info.encoding.bytes.len() as i64;
    match kind.form {
        ImmForm::Enum(names) => fitting(kind, rules, 0..names.len() as i64),
        ImmForm::RegisterList(class) => {
            let members = rules.class(class).members.indices();
            let bits: Vec<i64> = members.map(|index| 1 << rules.registers[index].number).collect();
            let runs = (0..bits.len()).flat_map(|end| (0..=end).map(move |start| start..=end));
            let all: i64 = bits.iter().sum();
            let random: Vec<_> = (0..RANDOM_VALUES).map(|_| rng.i64(..) & all).filter(|&mask| mask != 0).collect();
            fitting(kind, rules, runs.map(|run| bits[run].iter().sum()).chain(random))
        }
        ImmForm::Label => {
            // An assembler takes the short form of a branch where that reaches, unless the long one is written apart.
            let is_short = |short: &InstInfo| short.relaxed.is_some_and(|long| rules.inst(long).name == info.name);
            let short = rules
                .insts
                .iter()
                .find(|short| is_short(short) && format!("{:?}", short.asm) == format!("{:?}", info.asm));
            let least = short.filter(|_| matches!(reach, Reach::Any)).map_or(0, |_| 2 * SHORT_REACH);
            Vec::from_iter(distances(kind, size, rules, reach, rng).into_iter().filter(|it| it.abs() >= least))
        }
        ImmForm::Table { entry: Some(entry) } => {
            let entry = rules.inst(entry);
            let OperandKind::Immediate(label) = entry.operands[0].kind else { return Vec::new() };
            let mut ahead = distances(rules.imm_kind(label), table_size(entry), rules, reach, rng);
            ahead.retain(|&distance| distance > 0);
            ahead
        }
        ImmForm::Number | ImmForm::Symbol { .. } => numbers(kind, rules, rng),
        _ => vec![0],
    }
}

/// Tables have two entries, and so need no padding.
fn table_size(entry: &InstInfo) -> i64 {
    2 * entry.encoding.bytes.len() as i64
}

/// No label lies within the first `size` bytes.
fn distances(kind: &ImmKind, size: i64, rules: &RuleSet, reach: Reach, rng: &mut Rng) -> Vec<i64> {
    if let Reach::Past(gap) = reach {
        return vec![if kind.max < size { -BEHIND } else { size + gap }];
    }
    let is_possible = |distance: i64| distance <= 0 || distance >= size;
    let can_be_filled = |distance: i64| distance.unsigned_abs() >> FILLER_BITS == 0 && distance % 2 == 0;
    let powers = (0..FILLER_BITS).flat_map(|bit| [(1 << bit) + 4, -1 << bit]);
    let random: Vec<_> = (0..RANDOM_VALUES).map(|_| (rng.i64(..) >> rng.u32(48..64)) * i64::from(kind.step)).collect();
    let candidates = powers.chain(random).chain([kind.min, kind.max & -i64::from(kind.step), 0]);
    fitting(kind, rules, candidates.filter(|&distance| can_be_filled(distance) && is_possible(distance)))
}

fn numbers(kind: &ImmKind, rules: &RuleSet, rng: &mut Rng) -> Vec<i64> {
    let step = i64::from(kind.step);
    if kind.max.saturating_sub(kind.min) / step < EXHAUSTIVE {
        return fitting(kind, rules, kind.min..=kind.max);
    }
    let powers = (0..kind.width.min(63)).flat_map(|bit| [1 << bit, (1 << bit) - 1, -1 << bit]);
    let mut values =
        fitting(kind, rules, powers.chain([kind.min, kind.min + step, (kind.max - step) & -step, kind.max & -step]));
    // Kinds with a test accept few numbers: mostly a byte that is moved, repeated or inverted.
    let mut candidate = || {
        let (byte, shift) = (i64::from(rng.u8(..)), rng.u32(0..kind.width.into()));
        let repeated = [0x0001_0001, 0x0100_0100, 0x0101_0101, 0x0101_0101_0101_0101][rng.usize(0..4)];
        let float = rng.i64(..) << kind.width.saturating_sub(if kind.width == 64 { 16 } else { 13 });
        let run = ((1u128 << rng.u32(0..kind.width.into())) - 1) as i64;
        let shapes =
            [rng.i64(kind.min..=kind.max) & -step, byte << shift, byte.wrapping_mul(repeated), float, run << shift];
        shapes[rng.usize(0..shapes.len())] ^ -i64::from(rng.u8(0..4) == 0)
    };
    let evaluator = &mut rules.evaluator();
    let random = (0..1000 * RANDOM_VALUES).map(|_| sign_extend(candidate(), kind.width.into()));
    values.extend(random.filter(|&value| kind.fits(value, evaluator)).take(RANDOM_VALUES));
    values
}

fn fitting(kind: &ImmKind, rules: &RuleSet, candidates: impl Iterator<Item = i64>) -> Vec<i64> {
    let evaluator = &mut rules.evaluator();
    let held = candidates.map(|value| sign_extend(value, kind.width.into()));
    held.filter(|&value| kind.fits(value, evaluator)).collect::<BTreeSet<_>>().into_iter().collect()
}

/// A value for each operand, of which one may be fixed. Registers often repeat, or follow each other.
fn pick(info: &InstInfo, choices: &[Vec<i64>], fixed: Option<(usize, i64)>, rng: &mut Rng) -> Option<Vec<i64>> {
    let root = |index: usize| info.operands[index].tied_to.map_or(index, usize::from);
    let mut values: Vec<i64> = Vec::new();
    let is_in_a_row = info.requires.is_some() && rng.bool();
    for (index, all) in choices.iter().enumerate() {
        let kind = info.operands[index].kind;
        let alike = values.iter().zip(info.operands).find(|(_, earlier)| earlier.kind == kind).map(|found| *found.0);
        let value = match (fixed, alike) {
            _ if root(index) != index => values[root(index)],
            (Some((at, value)), _) if root(at) == index => value,
            (_, Some(_)) if is_in_a_row && info.operands[index - 1].kind == kind => values[index - 1] + 1,
            (_, Some(value)) if rng.u8(0..4) == 0 => value,
            // Far labels cost memory, so each is used just once.
            _ if info.props.contains(Props::TERMINATOR) => {
                *rng.choice(all.iter().filter(|value| value.unsigned_abs() < 4096).collect::<Vec<_>>())?
            }
            _ => *rng.choice(all)?,
        };
        values.push(all.contains(&value).then_some(value)?);
    }
    Some(values)
}

/// Whether the declaration lets a register allocator choose these operands.
fn is_allowed(info: &InstInfo, values: &[i64], rules: &RuleSet) -> bool {
    let register = |index: usize| {
        matches!(info.operands[index].kind, OperandKind::Register(_)).then_some(PhysReg(values[index] as u8))
    };
    let clash = |result: usize, other: usize| {
        let must_differ = other < info.results.into()
            || info.operands[result].early && info.operands[other].tied_to != Some(result as u8);
        let overlap = |(a, b)| a == b || rules.units(a).overlaps(rules.units(b));
        must_differ && register(result).zip(register(other)).is_some_and(overlap)
    };
    let mut leaves = |leaf| {
        let Leaf::Operand(place) = leaf else { return None };
        let index = usize::from(place.operand);
        Some(match info.operands[index].kind {
            OperandKind::Immediate(kind) => rules.imm_kind(kind).bits(values[index]),
            _ => Bits::number(rules.register(register(index)?).number.into()),
        })
    };
    (0..info.results.into()).all(|result| (result + 1..values.len()).all(|other| !clash(result, other)))
        && info.requires.is_none_or(|requires| rules.evaluator().holds(requires, &mut leaves))
}

impl Sample {
    /// A function that holds the instruction, and fillers that put its labels in place. Also the sizes of those before and after it.
    pub fn function(&self, name: &str, rules: &RuleSet, module: &mut Module) -> Result<(Function, [usize; 2])> {
        let (opcode, values, info) = (self.opcode, &self.operands, rules.inst(self.opcode));
        let symbol = module.declare(name);
        module[symbol].kind = SymbolKind::Function;
        let mut function = Function::new(symbol, Signature::default());
        let [behind, own, gap, ahead]: [Block; 4] = std::array::from_fn(|_| function.new_block());
        [behind, own, gap, ahead].into_iter().for_each(|block| function.append_block(block));
        let (mut before, mut after) = (0, 0);
        let mut operands = Vec::new();
        for (declared, &value) in info.operands.iter().zip(values) {
            let OperandKind::Immediate(kind) = declared.kind else {
                operands.push(Operand::Reg(PhysReg(value as u8)));
                continue;
            };
            operands.push(match rules.imm_kind(kind).form {
                ImmForm::Label if value <= 0 => {
                    before = -value;
                    behind.into()
                }
                ImmForm::Label => {
                    after = value - info.encoding.bytes.len() as i64;
                    ahead.into()
                }
                ImmForm::Table { entry } => {
                    after = entry.map_or(0, |entry| value - table_size(rules.inst(entry)));
                    function.jump_tables.push(vec![gap, ahead]).into()
                }
                ImmForm::Symbol { .. } => Operand::Symbol(module.declare("elsewhere"), value.try_into()?),
                ImmForm::CallSite => Operand::Site(function.call_sites.push(Signature::default().into())),
                _ => Operand::Imm(value),
            });
        }
        // The extra operand keeps the emitter from dropping a jump to the next block.
        operands.push(Operand::reads(UnitSet::EMPTY));
        function.insert(Position::End(own), opcode, info.results.into(), &operands, Origin::UNKNOWN);
        for (block, bytes) in [(behind, before), (gap, after)] {
            for bit in (0..FILLER_BITS as u16).filter(|bit| bytes >> bit & 1 != 0) {
                function.insert(Position::End(block), Opcode(first_filler(rules) + bit), 0, &[], Origin::UNKNOWN);
            }
        }
        Ok((function, [before as usize, after as usize]))
    }
}
