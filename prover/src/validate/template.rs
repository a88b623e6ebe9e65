//! An instruction's `does`, worked out once for its immediates and types, as a short program that builds terms.

use std::sync::Arc;
use std::time::Duration;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use tinsel_ir::Machine;
use tinsel_ir::mir::{Function, Inst, Operand};
use tinsel_tables::{
    Effect, Expr, ExprId, Flags, ImmForm, InstInfo, Leaf, MemField, Opcode, OperandKind, PhysReg, Props, RegisterRole,
};

use super::flags;
use crate::case::{Case, Forks, Going, Stop};
use crate::expr::{Inputs, Locals, Value};
use crate::logic::{Decider, FALSE, Lemmas, Node, Shared, Solver, TRUE, Term};

/// The index of a step, and so of the term that it makes.
pub type Made = usize;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Place {
    Operand(usize),
    Register(PhysReg),
}

#[derive(Clone, Copy)]
pub enum Step {
    Read(Place, u32),
    /// Any value of this width.
    Choice(u32),
    Load {
        address: Made,
        bytes: u32,
    },
    Build(Node, [Made; 3]),
}

/// What happens after the values are computed and stored. Each number is an operand's index.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Control<T> {
    #[default]
    Continue,
    Jump {
        when: T,
        target: usize,
    },
    Table {
        index: T,
        table: usize,
    },
    Call(usize),
    /// To an address that the instruction works out.
    CallComputed(T),
    TailCall(usize),
    Return,
    Trap,
}

pub struct Template {
    /// It tells this template's choices from those of others.
    pub number: u32,
    pub steps: Vec<Step>,
    pub sets: Vec<(Place, Made)>,
    /// Addresses and values.
    pub stores: Vec<[Made; 2]>,
    pub poison: Option<Made>,
    pub undefined: Option<Made>,
    pub control: Control<Made>,
}

#[derive(PartialEq, Eq, Hash)]
struct Key {
    opcode: Opcode,
    flags: Flags,
    size: u32,
    /// Each declared operand's number, or the width of its type.
    operands: SmallVec<[i64; 4]>,
}

#[derive(Default)]
pub struct Templates {
    machine: Option<Machine>,
    lemmas: Lemmas,
    known: FxHashMap<Key, Option<Arc<Template>>>,
}

impl Templates {
    /// `None` if the instruction does more than to compute, to access memory and to transfer control.
    pub fn of(&mut self, function: &Function, inst: Inst, machine: &Machine) -> Option<Arc<Template>> {
        if self.machine.replace(*machine) != Some(*machine) {
            self.known.clear();
        }
        let (opcode, info) = (function.opcode(inst), machine.rules.inst(function.opcode(inst)));
        let is_generic = info.props.contains(Props::GENERIC);
        let operands = function.operands(inst).get(..info.operands.len())?.iter().map(|operand| match *operand {
            Operand::Imm(number) => number,
            Operand::Value(value) if is_generic => function.ty(value).bits().into(),
            _ => 0,
        });
        let (flags, size) = match is_generic {
            true => {
                (Flags(function[inst].flags.0 & !Flags::HINTS.0), function.mems(inst).first().map_or(0, |mem| mem.size))
            }
            false => (Flags::NONE, 0),
        };
        let number = self.known.len() as u32;
        let entry = self.known.entry(Key { opcode, flags, size, operands: operands.collect() });
        entry.or_insert_with_key(|key| make(key, machine, &mut self.lemmas, number).ok().map(Arc::new)).clone()
    }
}

fn make(key: &Key, machine: &Machine, lemmas: &mut Lemmas, number: u32) -> Going<Template> {
    // Every width and size is a constant here, so no solver is ever started.
    let (solver, shared) = (Solver { command: String::new(), timeout: Duration::ZERO }, Shared::default());
    let (mut decider, mut forks) = (Decider::new(&solver, &shared), Forks::default());
    let case = &mut Case::new(machine.rules, &mut decider, &mut forks);
    let info = machine.rules.inst(key.opcode);
    let (inputs, sets, stores, control) = Default::default();
    let mut maker =
        Maker { key, machine, info, inputs, sets, stores, control, poison: FALSE, undefined: FALSE, is_plain: true };
    maker.effects(case, info.does, &mut Locals::default(), TRUE)?;
    let names_stack = maker.inputs.iter().any(|input| matches!(input.1, Input::Read(Place::Register(_))));
    let sets_register = maker.sets.iter().any(|set| matches!(set.0, Place::Register(_)));
    let has_hidden_effects = info.props.contains(Props::SIDE_EFFECTS) && !names_stack && !sets_register;
    let loads = maker.inputs.iter().any(|input| matches!(input.1, Input::Load(_)));
    let is_atomic = info.props.contains(Props::GENERIC) || info.orders.is_some();
    if !maker.is_plain || has_hidden_effects || is_atomic && loads && !maker.stores.is_empty() {
        return Err(Stop::Excluded);
    }
    for (place, value) in &mut maker.sets {
        if matches!(*place, Place::Register(reg) if machine.rules.roles.status.includes(machine.rules.units(reg)))
            || case.terms.width(*value) == 4
        {
            lemmas.budget = usize::MAX;
            *value = flags::restated(&mut case.terms, lemmas, *value);
        }
    }
    Ok(maker.finish(case, number))
}

#[derive(Clone, Copy, PartialEq)]
enum Input {
    Read(Place),
    Choice,
    Load(Term),
}

struct Maker<'a> {
    key: &'a Key,
    machine: &'a Machine,
    info: &'static InstInfo,
    /// What each variable stands for.
    inputs: Vec<(Term, Input)>,
    sets: Vec<(Place, Term)>,
    stores: Vec<[Term; 2]>,
    control: Control<Term>,
    poison: Term,
    undefined: Term,
    is_plain: bool,
}

impl Inputs for Maker<'_> {
    fn leaf(&mut self, case: &mut Case, leaf: Leaf) -> Going<Value> {
        Ok(Value::vector(match leaf {
            Leaf::Operand(place) => self.operand(case, place.operand.into()),
            Leaf::Width(place) => return Ok(Value::number(&mut case.terms, self.width(place.operand.into()))),
            Leaf::Mem { field: MemField::Size, .. } => return Ok(Value::number(&mut case.terms, self.key.size)),
            Leaf::HasFlags(_, flags) => case.terms.constant(self.key.flags.contains(flags).into(), 1),
            Leaf::Feature(index) => case.terms.constant(self.machine.features.has(index.into()).into(), 1),
            Leaf::Register(reg) => self.register(case, reg),
            Leaf::Undefined(width) => self.variable(case, Input::Choice, width.into()),
            _ => return Err(Stop::Excluded),
        }))
    }

    fn load(&mut self, case: &mut Case, address: Term, bytes: u32, when: Term) -> Value {
        // A template makes its loads first.
        self.is_plain &= when == TRUE && self.stores.is_empty();
        Value::vector(self.variable(case, Input::Load(address), 8 * bytes))
    }
}

impl Maker<'_> {
    fn width(&self, operand: usize) -> u32 {
        match self.info.operands[operand].kind {
            OperandKind::Register(class) => self.machine.rules.class(class).ty.bits(),
            OperandKind::Immediate(kind) => self.machine.rules.imm_kind(kind).width.into(),
            OperandKind::Typed(_) => self.key.operands[operand] as u32,
        }
    }

    fn form(&self, operand: usize) -> Option<ImmForm> {
        let OperandKind::Immediate(kind) = self.info.operands[operand].kind else { return None };
        Some(self.machine.rules.imm_kind(kind).form)
    }

    fn variable(&mut self, case: &mut Case, input: Input, width: u32) -> Term {
        self.is_plain &= (1..=128).contains(&width);
        let width = width.clamp(1, 128);
        let is_same =
            |known: &&(Term, Input)| known.1 == input && input != Input::Choice && case.terms.width(known.0) == width;
        self.inputs.iter().find(is_same).map(|known| known.0).unwrap_or_else(|| {
            self.inputs.push((case.terms.fresh(width), input));
            self.inputs[self.inputs.len() - 1].0
        })
    }

    fn operand(&mut self, case: &mut Case, index: usize) -> Term {
        match self.form(index) {
            Some(ImmForm::Number | ImmForm::Enum(_) | ImmForm::RegisterList(_)) => {
                case.terms.constant(self.key.operands[index] as u128, self.width(index))
            }
            _ => self.variable(case, Input::Read(Place::Operand(index)), self.width(index)),
        }
    }

    /// The only `fixed` register that is followed is the stack pointer.
    fn follow(&mut self, reg: PhysReg) {
        let is_stack_pointer = self.machine.register(RegisterRole::StackPointer) == Some(reg);
        self.is_plain &= is_stack_pointer || !self.machine.rules.units(reg).is_empty();
    }

    fn register(&mut self, case: &mut Case, reg: PhysReg) -> Term {
        self.follow(reg);
        self.variable(case, Input::Read(Place::Register(reg)), self.machine.rules.register(reg).bits.into())
    }

    fn eval(&mut self, case: &mut Case, id: ExprId, locals: &mut Locals, when: Term) -> Going<Value> {
        let value = locals.eval(case, id, self, when)?;
        if value.exists(&mut case.terms) == TRUE { Ok(value) } else { Err(Stop::Excluded) }
    }

    fn vector(&mut self, case: &mut Case, id: ExprId, locals: &mut Locals) -> Going<Term> {
        match *self.eval(case, id, locals, TRUE)?.alternatives() {
            [(_, only)] if !only.is_plain => Ok(only.term),
            _ => Err(Stop::Excluded),
        }
    }

    fn operand_in(&self, id: ExprId) -> Going<usize> {
        let Expr::Leaf(Leaf::Operand(place)) = self.machine.rules.expr(id) else { return Err(Stop::Excluded) };
        Ok(place.operand.into())
    }

    fn listed(&self, list: u8) -> Going<Vec<PhysReg>> {
        let (rules, mask) = (self.machine.rules, self.key.operands[usize::from(list)]);
        let Some(ImmForm::RegisterList(class)) = self.form(list.into()) else { return Err(Stop::Excluded) };
        let mut listed = rules.class(class).order.to_vec();
        listed.retain(|&reg| mask >> rules.register(reg).number & 1 != 0);
        listed.sort_by_key(|&reg| rules.register(reg).number);
        Ok(listed)
    }

    fn effects(&mut self, case: &mut Case, effects: &[Effect], locals: &mut Locals, when: Term) -> Going<()> {
        effects.iter().try_for_each(|&effect| self.effect(case, effect, locals, when))
    }

    fn effect(&mut self, case: &mut Case, effect: Effect, locals: &mut Locals, when: Term) -> Going<()> {
        match (effect, self.control) {
            (Effect::Return, Control::Call(callee)) if when == TRUE => self.control = Control::TailCall(callee),
            (_, control) if control != Control::Continue => return Err(Stop::Excluded),
            (Effect::Let(local, value), _) => {
                let value = self.eval(case, value, locals, when)?;
                locals.set(local, value);
            }
            (Effect::If(condition, then), _) => {
                let holds = self.eval(case, condition, locals, when)?.holds(&mut case.terms);
                match case.terms.and(when, holds) {
                    FALSE => {}
                    when => self.effects(case, then, locals, when)?,
                }
            }
            (Effect::Poison, _) => self.poison = case.terms.or(self.poison, when),
            (Effect::Undefined, _) => self.undefined = case.terms.or(self.undefined, when),
            (Effect::Jump(target), _) => self.control = Control::Jump { when, target: self.operand_in(target)? },
            _ if when != TRUE => return Err(Stop::Excluded),
            (Effect::Set(result, value), _) => {
                let width = Some(self.width(result.into())).filter(|&width| width <= 128).ok_or(Stop::TooWide)?;
                let value = self.eval(case, value, locals, when)?.signed(&mut case.terms, width);
                self.sets.push((Place::Operand(result.into()), value));
            }
            (Effect::SetRegister(reg, value), _) => {
                self.follow(reg);
                let width = self.machine.rules.register(reg).bits.into();
                let value = self.eval(case, value, locals, when)?.signed(&mut case.terms, width);
                self.sets.push((Place::Register(reg), value));
            }
            (Effect::Store { address, value }, _) => {
                let store = [self.vector(case, address, locals)?, self.vector(case, value, locals)?];
                self.is_plain &= case.terms.width(store[1]).is_multiple_of(8);
                self.stores.push(store);
            }
            (Effect::LoadList { address, list } | Effect::StoreList { address, list }, _) => {
                let mut address = self.vector(case, address, locals)?;
                for reg in self.listed(list)? {
                    let bits = u32::from(self.machine.rules.register(reg).bits);
                    if matches!(effect, Effect::LoadList { .. }) {
                        let loaded = self.variable(case, Input::Load(address), bits);
                        self.sets.push((Place::Register(reg), loaded));
                    } else {
                        let stored = self.register(case, reg);
                        self.stores.push([address, stored]);
                    }
                    address = case.terms.offset(address, (bits / 8).into());
                }
            }
            (Effect::JumpTable { table, index }, _) => {
                self.control = Control::Table { index: self.vector(case, index, locals)?, table: table.into() };
            }
            (Effect::Call(callee), _) if let Ok(operand) = self.operand_in(callee) => {
                self.control = Control::Call(operand)
            }
            (Effect::Call(callee), _) => self.control = Control::CallComputed(self.vector(case, callee, locals)?),
            (Effect::Return, _) => self.control = Control::Return,
            (Effect::Trap, _) => self.control = Control::Trap,
            _ => return Err(Stop::Excluded),
        }
        Ok(())
    }

    fn finish(&self, case: &Case, number: u32) -> Template {
        let (mut steps, mut made) = (Vec::new(), FxHashMap::<Term, Made>::default());
        let mut add = |root: Term| {
            // A load's address comes before it, since the loads are added first and in order.
            for term in case.terms.reachable(&[root]) {
                if made.contains_key(&term) {
                    continue;
                }
                let node = case.terms.node(term);
                steps.push(match self.inputs.iter().find(|input| input.0 == term).map(|input| input.1) {
                    Some(Input::Read(place)) => Step::Read(place, node.width),
                    Some(Input::Choice) => Step::Choice(node.width),
                    Some(Input::Load(address)) => Step::Load { address: made[&address], bytes: node.width / 8 },
                    None => Step::Build(node, node.args.map(|arg| made.get(&arg).copied().unwrap_or(0))),
                });
                made.insert(term, steps.len() - 1);
            }
            made[&root]
        };
        for &(loaded, input) in &self.inputs {
            if let Input::Load(address) = input {
                _ = (add(address), add(loaded));
            }
        }
        let sets = self.sets.iter().map(|&(place, value)| (place, add(value))).collect();
        let stores = self.stores.iter().map(|store| store.map(&mut add)).collect();
        let [poison, undefined] = [self.poison, self.undefined].map(|when| (when != FALSE).then(|| add(when)));
        let control = match self.control {
            Control::Jump { when, target } => Control::Jump { when: add(when), target },
            Control::Table { index, table } => Control::Table { index: add(index), table },
            Control::Continue => Control::Continue,
            Control::Call(callee) => Control::Call(callee),
            Control::CallComputed(callee) => Control::CallComputed(add(callee)),
            Control::TailCall(callee) => Control::TailCall(callee),
            Control::Return => Control::Return,
            Control::Trap => Control::Trap,
        };
        Template { number, steps, sets, stores, poison, undefined, control }
    }
}
