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

/// With more turns than this, the routes are forgotten.
const MAX_TURNS: usize = 1 << 13;
/// Enough that some are always free, and few enough to stay in a cache.
const SLOTS: usize = MAX_TURNS;

const UNUSED: (Way, Turn) = (Way(0), Turn::End(None));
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

/// A turn's place among all. No turn has the first.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct TurnId(u16);

impl TurnId {
    const NONE: TurnId = TurnId(0);

    #[inline(always)]
    fn then(self, answer: Answer) -> Way {
        Way(u64::from(self.0) << 32 | u64::from(answer.0))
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

/// The routes for one machine.
pub(super) struct Routes {
    machine: Option<Machine>,
    /// For each opcode, the first operand of each of its first two type variables.
    typed: Vec<[u8; 2]>,
    /// For each stage that has a route, and each of the first opcodes as a root, those of them that its patterns name.
    named: Box<[[Opcodes; FIRST_OPCODES]; Stage::ALL.len()]>,
    has_names: [bool; Stage::ALL.len()],
    /// In the order in which they were learnt, so the first answer that a question got leads to the next.
    turns: Box<[(Way, Turn); MAX_TURNS]>,
    count: usize,
    /// The other ways, as a hash table with linear probing.
    slots: Box<[TurnId; SLOTS]>,
}

impl Default for Routes {
    fn default() -> Routes {
        let (named, turns, slots) = (filled([Opcodes::default(); _]), filled(UNUSED), filled(TurnId::NONE));
        Routes { machine: None, typed: Vec::new(), named, has_names: [false; _], turns, count: 0, slots }
    }
}

fn filled<T: Clone, const N: usize>(item: T) -> Box<[T; N]> {
    vec![item; N].try_into().unwrap_or_else(|_| unreachable!("the lengths agree"))
}

impl std::ops::Index<TurnId> for Routes {
    type Output = Turn;
    #[inline(always)]
    fn index(&self, turn: TurnId) -> &Turn {
        &self.turns[usize::from(turn.0) % MAX_TURNS].1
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
        self.turns[..=std::mem::take(&mut self.count)].fill(UNUSED);
        self.slots.fill(TurnId::NONE);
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

    #[inline(always)]
    fn leads_to(&self, way: Way, turn: TurnId) -> bool {
        self.turns[usize::from(turn.0) % MAX_TURNS].0 == way
    }

    /// The turn of a way that has a slot, or else the free slot that it would take.
    #[inline(always)]
    fn probe(&self, way: Way) -> Result<TurnId, usize> {
        const MIXER: u64 = 0x9e37_79b9_7f4a_7c15;
        let mut index = (way.0.wrapping_mul(MIXER) >> (u64::BITS - SLOTS.ilog2())) as usize;
        while !self.leads_to(way, self.slots[index]) {
            if self.slots[index] == TurnId::NONE {
                return Err(index);
            }
            index = (index + 1) % SLOTS;
        }
        Ok(self.slots[index])
    }

    #[inline(always)]
    pub fn start(&self, profile: Way) -> Option<TurnId> {
        self.probe(profile).ok()
    }

    #[inline(always)]
    pub fn follow(&self, turn: TurnId, answer: Answer) -> Option<TurnId> {
        let (way, next) = (turn.then(answer), TurnId(turn.0 + 1));
        if self.leads_to(way, next) { Some(next) } else { self.probe(way).ok() }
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
        if trail.len() >= MAX_TURNS / 2 {
            return;
        }
        if self.count + trail.len() + 2 >= MAX_TURNS {
            self.forget();
        }
        if let Some(machine) = self.machine.filter(|_| !std::mem::replace(&mut self.has_names[stage as usize], true)) {
            self.read_names(stage, machine.rules);
        }
        let (mut way, mut last) = (start, TurnId::NONE);
        for &(question, answer) in trail {
            let is_opcode = matches!(question, Question::Def { .. });
            last = self.add(last, way, Turn::Ask(question));
            way = last.then(if is_opcode { self.class_of(self.telling(stage, root), answer) } else { answer });
        }
        self.add(last, way, Turn::End(found));
    }

    /// The turn that a way from another leads to, which is `turn` if the way is new.
    fn add(&mut self, from: TurnId, way: Way, turn: Turn) -> TurnId {
        let (next, new) = (TurnId(from.0 + 1), TurnId(self.count as u16 + 1));
        match self.probe(way) {
            Ok(known) => return known,
            Err(_) if self.leads_to(way, next) => return next,
            Err(free) if from == TurnId::NONE || new != next => self.slots[free] = new,
            Err(_) => {}
        }
        self.count += 1;
        self.turns[self.count] = (way, turn);
        new
    }
}

fn first_typed(info: &InstInfo) -> [u8; 2] {
    let first = |variable| info.operands.iter().position(|operand| operand.kind == OperandKind::Typed(variable));
    [0, 1].map(|variable| first(variable).map_or(u8::MAX, |index| index as u8))
}
