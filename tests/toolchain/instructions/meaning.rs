//! What an instruction's `does` makes of a machine's state.

use std::ops::Range;

use tinsel_ir::tables::{Bits, Effect, Env, Evaluator, ExprId, ImmForm, InstInfo, Leaf, OperandKind, PhysReg, RuleSet};

/// The only memory that there is.
pub const WINDOW: u64 = 0x2000_0000;
pub const WINDOW_BYTES: usize = 320;
/// What a label operand stands for.
const LABEL: Bits = Bits::number(-1);

/// Where registers lie in a state: a word for whether the instruction branched, the registers, and then the memory.
pub struct Layout {
    pub rules: &'static RuleSet,
    /// For each register of the rule set that the state holds.
    places: Vec<Option<Range<usize>>>,
    pub listed: Vec<PhysReg>,
    pub memory: Range<usize>,
}

impl Layout {
    pub const REGISTERS_START: usize = 4;

    pub fn new(rules: &'static RuleSet, listed: Vec<PhysReg>) -> Layout {
        let (mut places, mut end) = (vec![None; rules.registers.len()], Self::REGISTERS_START);
        for &reg in &listed {
            let start = end;
            end += usize::from(rules.register(reg).bits).div_ceil(32) * 4;
            places[usize::from(reg.0)] = Some(start..end);
        }
        for (index, whole) in rules.registers.iter().enumerate() {
            let parts = listed.iter().filter(|&&part| whole.units.overlaps(rules.units(part)));
            let parts = parts.filter_map(|part| places[usize::from(part.0)].clone());
            places[index] = places[index].clone().or(parts.reduce(|low, high| low.start..high.end));
        }
        Layout { rules, places, listed, memory: end..end + WINDOW_BYTES }
    }

    pub fn place(&self, reg: PhysReg) -> Option<Range<usize>> {
        self.places[usize::from(reg.0)].clone()
    }

    pub fn read(&self, state: &[u8], reg: PhysReg) -> Option<Bits> {
        Some(Bits::new(number(&state[self.place(reg)?]), self.rules.register(reg).bits.into()))
    }

    pub fn write(&self, state: &mut [u8], reg: PhysReg, value: Bits) -> Option<()> {
        let (bits, place) = (self.rules.register(reg).bits, self.place(reg)?);
        // The low byte or half of a general register is written alone.
        let bytes = if bits < 32 && place.len() == 8 { usize::from(bits / 8) } else { place.len() };
        put(&mut state[place][..bytes], value.resize(bits.into()));
        Some(())
    }
}

pub fn number(bytes: &[u8]) -> u128 {
    bytes.iter().rev().fold(0, |number, &byte| number << 8 | u128::from(byte))
}

fn put(bytes: &mut [u8], value: Bits) {
    bytes.copy_from_slice(&value.unsigned().to_le_bytes()[..bytes.len()]);
}

/// One execution.
pub struct Execution<'a> {
    layout: &'a Layout,
    info: &'a InstInfo,
    /// As a sample has them.
    operands: &'a [i64],
    before: &'a [u8],
    /// What every undefined value is.
    undefined: u128,
    pub after: Vec<u8>,
    pub registers_read: Vec<PhysReg>,
    pub first_address: Option<u64>,
    /// The state is one on which the instruction can be compared: it has the registers and the memory.
    pub finished: bool,
}

impl<'a> Execution<'a> {
    pub fn of(layout: &'a Layout, info: &'a InstInfo, operands: &'a [i64], before: &'a [u8], undefined: u128) -> Self {
        let mut after = before.to_vec();
        after[..Layout::REGISTERS_START].fill(0);
        let (registers_read, first_address) = Default::default();
        let mut this = Execution {
            layout,
            info,
            operands,
            before,
            undefined,
            after,
            registers_read,
            first_address,
            finished: false,
        };
        this.finished = this.effects(info.does, &mut layout.rules.evaluator()).is_some();
        this
    }

    fn effects(&mut self, effects: &[Effect], evaluator: &mut Evaluator) -> Option<()> {
        effects.iter().try_for_each(|&effect| self.effect(effect, evaluator))
    }

    fn effect(&mut self, effect: Effect, evaluator: &mut Evaluator) -> Option<()> {
        let mut eval = |this: &mut Self, id: ExprId| evaluator.eval(id, this);
        match effect {
            Effect::Let(local, value) => {
                let value = eval(self, value)?;
                evaluator.set_local(local, value);
            }
            Effect::Set(result, value) => {
                let value = eval(self, value)?;
                self.layout.write(&mut self.after, PhysReg(self.operands[usize::from(result)] as u8), value)?;
            }
            Effect::SetRegister(reg, value) => {
                let value = eval(self, value)?;
                self.layout.write(&mut self.after, reg, value)?;
            }
            Effect::Store { address, value } => {
                let (address, value) = (eval(self, address)?, eval(self, value)?);
                self.store(address.unsigned() as u64, value)?;
            }
            Effect::LoadList { address, list } | Effect::StoreList { address, list } => {
                let mut address = eval(self, address)?.unsigned() as u64;
                for reg in self.listed(list) {
                    let old = self.layout.read(self.before, reg)?;
                    if matches!(effect, Effect::StoreList { .. }) {
                        self.store(address, old)?;
                    } else {
                        let value = self.load(Bits::number(address.into()), old.width() / 8)?;
                        self.layout.write(&mut self.after, reg, value)?;
                    }
                    address += u64::from(old.width() / 8);
                }
            }
            Effect::If(condition, then) if eval(self, condition)?.is_true() => self.effects(then, evaluator)?,
            Effect::If(..) | Effect::Barrier => {}
            Effect::Jump(target) if eval(self, target)? == LABEL => self.after[0] = 1,
            // A sample's table leads to the instruction after it, and then to its label.
            Effect::JumpTable { index, .. } => {
                self.after[0] = u8::try_from(eval(self, index)?.unsigned()).ok().filter(|&index| index < 2)?;
            }
            _ => return None,
        }
        Some(())
    }

    fn listed(&self, operand: u8) -> Vec<PhysReg> {
        let (rules, operand) = (self.layout.rules, usize::from(operand));
        let OperandKind::Immediate(kind) = self.info.operands[operand].kind else { return Vec::new() };
        let ImmForm::RegisterList(class) = rules.imm_kind(kind).form else { return Vec::new() };
        let mut members = rules.class(class).order.to_vec();
        members.retain(|&reg| self.operands[operand] >> rules.register(reg).number & 1 != 0);
        members.sort_by_key(|&reg| rules.register(reg).number);
        members
    }

    fn access(&mut self, address: u64, bytes: u32) -> Option<Range<usize>> {
        let first = *self.first_address.get_or_insert(address);
        let offset = usize::try_from(address.checked_sub(WINDOW)?).ok()?;
        let start = self.layout.memory.start + offset;
        (offset + bytes as usize <= WINDOW_BYTES && first.is_multiple_of(self.info.align.into()))
            .then_some(start..start + bytes as usize)
    }

    fn store(&mut self, address: u64, value: Bits) -> Option<()> {
        let place = self.access(address, value.width() / 8)?;
        put(&mut self.after[place], value);
        Some(())
    }

    fn register(&mut self, reg: PhysReg) -> Option<Bits> {
        let info = self.layout.rules.register(reg);
        if info.is_zero && self.layout.place(reg).is_none() {
            return Some(Bits::new(0, info.bits.into()));
        }
        self.registers_read.push(reg);
        self.layout.read(self.before, reg)
    }
}

impl Env for Execution<'_> {
    fn leaf(&mut self, leaf: Leaf) -> Option<Bits> {
        match leaf {
            Leaf::Operand(place) | Leaf::Width(place) => {
                let index = usize::from(place.operand);
                let value = match self.info.operands[index].kind {
                    OperandKind::Immediate(kind) => match self.layout.rules.imm_kind(kind) {
                        kind if kind.form == ImmForm::Label => LABEL,
                        kind if matches!(kind.form, ImmForm::Symbol { .. }) => return None,
                        kind => kind.bits(self.operands[index]),
                    },
                    _ => self.register(PhysReg(self.operands[index] as u8))?,
                };
                Some(if matches!(leaf, Leaf::Width(_)) { Bits::number(value.width().into()) } else { value })
            }
            Leaf::Register(reg) => self.register(reg),
            Leaf::Undefined(width) => Some(Bits::new(self.undefined, width.into())),
            _ => None,
        }
    }

    fn load(&mut self, address: Bits, bytes: u32) -> Option<Bits> {
        let place = self.access(address.unsigned() as u64, bytes)?;
        Some(Bits::new(number(&self.after[place]), 8 * bytes))
    }
}
