//! Remembers the ways that walks have taken through the tables.
//!
//! A walk asks questions, and which comes next depends only on the answers so far. So each walk leaves a *route*, and
//! a later one that gets the same answers follows it. A route asks nothing twice, never goes back, and skips all that
//! the CPU and the root's [`Profile`] settle, which is most of what there is to ask.

use std::hint::select_unpredictable;

use tinsel_ir::Machine;
use tinsel_ir::mir::{Function, Inst, Opcode, Ty};
use tinsel_tables::bytecode::{Check, Op, Reader, Source};
use tinsel_tables::{InstInfo, Leaf, MemField, OperandKind, Place, Query, RuleId, RuleSet, Stage};

use super::questions::{Answer, Question};

const SLOTS: usize = 1 << 13;
/// With more slots taken, probing would be slow, so the routes are forgotten.
const MAX_TAKEN: usize = SLOTS / 4 * 3;

const FREE: (Way, Turn) = (Way(0), Turn::End(None));
/// The generic opcodes are among these.
const FIRST_OPCODES: usize = 256;

/// Some of the first opcodes.
type Opcodes = [u64; FIRST_OPCODES / 64];

/// Which set of [`Routes::named`] holds for a match.
#[derive(Clone, Copy)]
pub(super) struct Telling(Stage, u8);

/// What a route does next.
#[derive(Clone, Copy)]
pub(super) enum Turn {
    Ask(Question),
    End(Option<RuleId>),
}

/// The way to a turn: a profile, or the turn before and its answer. It is never zero.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Way(u64);

/// A turn's slot.
#[derive(Clone, Copy)]
pub(super) struct TurnId(u32);

impl TurnId {
    #[inline(always)]
    pub fn then(self, answer: Answer) -> Way {
        Way(u64::from(self.0 + 1) << 32 | u64::from(answer.0))
    }
}

/// The stage, and what is quick to see of a root: its opcode, the shapes of two of its types, and its first access.
pub(super) struct Profile {
    typed: [u8; 2],
    types: [Option<Ty>; 2],
    size: u8,
    pub way: Way,
}

impl Profile {
    /// Whether all roots with this profile give a leaf the same value.
    pub fn settles(&self, leaf: Leaf) -> bool {
        match leaf {
            Leaf::Feature(_) => true,
            Leaf::Mem { inst: 0, index: 0, field } => field != MemField::Size || self.size != u8::MAX,
            Leaf::Width(place) | Leaf::Query(Query::Lanes, place) => {
                self.ty(place).is_some_and(|ty| ty.is_pointer() || ty.shape().exact().is_some())
            }
            _ => false,
        }
    }

    /// The type at a place, if its shape is part of the profile.
    pub fn ty(&self, place: Place) -> Option<Ty> {
        self.types[self.typed.iter().position(|&operand| Place::root(operand) == place)?]
    }
}

/// The routes for one machine, as a hash table with linear probing.
pub(super) struct Routes {
    machine: Option<Machine>,
    /// For each opcode, the first operand of each of its first two type variables.
    typed: Vec<[u8; 2]>,
    /// For each stage that has a route, and each of the first opcodes as a root, those of them that its patterns name.
    named: Box<[[Opcodes; FIRST_OPCODES]; Stage::ALL.len()]>,
    has_names: [bool; Stage::ALL.len()],
    slots: Box<[(Way, Turn); SLOTS]>,
    taken: usize,
}

impl Default for Routes {
    fn default() -> Routes {
        let (named, slots) = (filled([Opcodes::default(); _]), filled(FREE));
        Routes { machine: None, typed: Vec::new(), named, has_names: [false; _], slots, taken: 0 }
    }
}

fn filled<T: Clone, const N: usize>(item: T) -> Box<[T; N]> {
    vec![item; N].try_into().unwrap_or_else(|_| unreachable!("the lengths agree"))
}

impl std::ops::Index<TurnId> for Routes {
    type Output = Turn;
    #[inline(always)]
    fn index(&self, turn: TurnId) -> &Turn {
        &self.slots[turn.0 as usize % SLOTS].1
    }
}

impl Routes {
    #[inline]
    pub fn turn_to(&mut self, machine: &Machine) {
        if self.machine.as_ref() != Some(machine) {
            self.machine = Some(*machine);
            self.typed = machine.rules.insts.iter().map(first_typed).collect();
            self.named.iter_mut().zip(&mut self.has_names).filter(|stage| *stage.1).for_each(|(named, has_names)| {
                (*named, *has_names) = ([Opcodes::default(); _], false);
            });
            self.forget();
        }
    }

    fn forget(&mut self) {
        if std::mem::take(&mut self.taken) > 0 {
            self.slots.fill(FREE);
        }
    }

    /// Roots that share a set only make it larger.
    #[inline(always)]
    pub fn telling(&self, stage: Stage, root: Opcode) -> Telling {
        Telling(stage, root.0 as u8)
    }

    /// What a route keeps of a defining opcode. Those that no pattern names are alike, which spares most routes.
    #[inline(always)]
    pub fn class_of(&self, Telling(stage, root): Telling, opcode: Answer) -> Answer {
        let (named, bit) = (&self.named[stage as usize][usize::from(root)], usize::from(opcode.0 as u8));
        select_unpredictable(named[bit / 64] >> (bit % 64) & 1 != 0, opcode, Answer::NONE)
    }

    #[cold]
    fn read_names(&mut self, stage: Stage, rules: &RuleSet) {
        for rule in rules.rules.iter().filter(|rule| rule.stage == stage) {
            let (mut reader, mut root) = (Reader::new(rules.naive_tables[stage as usize], rule.checks as usize), 0);
            while let Op::Check(check) = reader.read() {
                match check {
                    Check::Opcode(Source::Root, opcode) => root = usize::from(opcode.0 as u8),
                    Check::Opcode(_, opcode) => {
                        let bit = usize::from(opcode.0 as u8);
                        self.named[stage as usize][root][bit / 64] |= 1 << (bit % 64);
                    }
                    _ => {}
                }
            }
        }
    }

    #[inline(always)]
    pub fn profile(&self, stage: Stage, function: &Function, root: Inst) -> Profile {
        let (opcode, operands) = (function.opcode(root), function.place_of_operands(root));
        let typed = self.typed[usize::from(opcode.0)];
        // A value that is replaced before its user is matched keeps its type.
        let ty = |index: u8| {
            Some(function.ty((index != u8::MAX).then(|| function.stored_at(operands, index.into()))?.value()?))
        };
        let types = [ty(typed[0]), ty(typed[1])];
        let shape = |ty: Option<Ty>| ty.map_or(63, |ty| ty.shape().index() as u64);
        let mut packed = 1 << 63 | (stage as u64) << 60 | u64::from(function.attributes.changes_float_mode) << 59;
        packed |= u64::from(opcode.0) << 40 | shape(types[0]) << 34 | shape(types[1]) << 28;
        let mut size = 0;
        if let [mem, ..] = function.mems(root) {
            size = mem.size.try_into().unwrap_or(u8::MAX);
            packed |= 1 << 27 | u64::from(mem.volatile) << 26 | (mem.ordering as u64) << 22;
            packed |= u64::from(mem.align.log2()) << 16 | u64::from(mem.space) << 8 | u64::from(size);
        }
        Profile { typed, types, size, way: Way(packed) }
    }

    /// The slot that has a way, or else the free one that it would take.
    #[inline(always)]
    fn probe(&self, way: Way) -> Result<TurnId, usize> {
        const MIXER: u64 = 0x9e37_79b9_7f4a_7c15;
        let slots = &*self.slots;
        let mut index = (way.0.wrapping_mul(MIXER) >> (u64::BITS - SLOTS.ilog2())) as usize;
        while slots[index].0 != way {
            if slots[index].0 == Way(0) {
                return Err(index);
            }
            index = (index + 1) % SLOTS;
        }
        Ok(TurnId(index as u32))
    }

    #[inline(always)]
    pub fn follow(&self, way: Way) -> Option<TurnId> {
        self.probe(way).ok()
    }

    /// Keeps the route of a walk that has asked these questions.
    pub fn learn(
        &mut self,
        stage: Stage,
        root: Opcode,
        start: Way,
        trail: &[(Question, Answer)],
        found: Option<RuleId>,
    ) {
        if trail.len() >= SLOTS - MAX_TAKEN {
            return;
        }
        if self.taken >= MAX_TAKEN {
            self.forget();
        }
        if let Some(machine) = self.machine.filter(|_| !std::mem::replace(&mut self.has_names[stage as usize], true)) {
            self.read_names(stage, machine.rules);
        }
        let end = trail.iter().fold(start, |way, &(question, answer)| {
            let is_opcode = matches!(question, Question::Def { .. });
            let answer = if is_opcode { self.class_of(self.telling(stage, root), answer) } else { answer };
            self.add(way, Turn::Ask(question)).then(answer)
        });
        self.add(end, Turn::End(found));
    }

    fn add(&mut self, way: Way, turn: Turn) -> TurnId {
        self.probe(way).unwrap_or_else(|free| {
            self.slots[free] = (way, turn);
            self.taken += 1;
            TurnId(free as u32)
        })
    }
}

fn first_typed(info: &InstInfo) -> [u8; 2] {
    let first = |variable| info.operands.iter().position(|operand| operand.kind == OperandKind::Typed(variable));
    [0, 1].map(|variable| first(variable).map_or(u8::MAX, |index| index as u8))
}
