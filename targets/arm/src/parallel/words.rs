//! Joins the accesses of neighbouring lanes into one of a word, where nothing between them forbids it.

use tinsel_ir::mir::{Align, Cursor, Inst, MemOperand, Ty, Value};
use tinsel_ir::op;
use tinsel_ir::tables::Props;
use tinsel_patterns::arm::feature;
use tinsel_selector::alias::{may_alias, must_stay_ordered, pointer_distance};

use super::Pairing;
use super::lanes::{Lane, PerLane, Source, accessed};

/// The most instructions that an access moves past.
const MAX_DISTANCE: usize = 512;
/// How many of the latest words are used again. Older ones are loaded anew, which frees their registers.
const RECENT_WORDS: usize = 16;
/// Likewise for words from other blocks, such as a filter's coefficients, which would only hold another register.
const RECENT_OUTER_WORDS: usize = 256;

/// A load that stands for those of several lanes.
pub(super) struct Word {
    lanes: PerLane<Inst>,
    value: Value,
    /// If it comes after all its lanes' loads, the place in their block of the instruction that it is before.
    place: Option<u32>,
}

/// Why neighbouring accesses stay apart.
#[derive(Clone, Copy)]
pub(super) enum Obstacle {
    Ordered,
    Misaligned,
    Far,
    Call,
    Aliases,
}

impl Obstacle {
    fn advice(self) -> &'static str {
        match self {
            Obstacle::Ordered => "they are volatile or atomic, or such an access lies between them",
            Obstacle::Misaligned => "they are not known to be word-aligned, which this CPU needs; align the data to 4",
            Obstacle::Far => "they are too far apart, or in different blocks",
            Obstacle::Call => "a call between them may touch the same memory",
            Obstacle::Aliases => "an access between them may touch the same memory; `restrict` would rule that out",
        }
    }
}

impl Pairing<'_, '_> {
    /// The word with these lanes, lowest first, for use before `user`.
    pub fn word(&mut self, lanes: &[Lane], user: Inst) -> Option<Value> {
        let mut loads = PerLane::new();
        for lane in lanes {
            match lane.source {
                Source::Load(load) => loads.push(load),
                Source::Word(word) => return Some(word),
            }
        }
        let is_local = self.function().block_of(loads[0]) == Some(self.block);
        let is_usable = |word: &&Word| {
            let is_ready = !is_local || word.place.is_none_or(|place| place <= self.order(user));
            word.lanes == loads && is_ready && self.function().def(word.value).is_some()
        };
        let recent = if is_local { RECENT_WORDS } else { RECENT_OUTER_WORDS };
        if let Some(word) = self.state.words.iter().rev().take(recent).find(is_usable) {
            return Some(word.value);
        }
        let loaded = self.load_word(&loads, is_local.then_some(user));
        self.or_remark(loaded, loads[0], "loads")
    }

    pub fn or_remark<T>(&mut self, outcome: Result<T, Obstacle>, first: Inst, accesses: &str) -> Option<T> {
        let text = |obstacle: Obstacle| format!("neighbouring {accesses} stay apart: {}", obstacle.advice());
        outcome.map_err(|obstacle| self.remark(first, || text(obstacle))).ok()
    }

    /// A load just before its user holds a register for the shortest time. Failing that, any lane's place will do.
    fn load_word(&mut self, loads: &[Inst], user: Option<Inst>) -> Result<Value, Obstacle> {
        let mem = self.word_access(loads)?;
        let at_user = user.filter(|&user| loads.iter().all(|&load| self.check_move(load, user, &[]).is_ok()));
        let (at, lane) = match at_user {
            Some(user) => (user, loads[0]),
            None => {
                let check = |&to: &Inst| {
                    let reaches = |&load: &Inst| self.check_move(load, to, &[]).map(|()| (to, to));
                    loads.iter().map(reaches).reduce(Result::and).expect("a word has lanes")
                };
                loads.iter().map(check).reduce(Result::or).expect("a word has lanes")?
            }
        };
        // Only this lane's pointer is sure to be defined there.
        let [pointer, start] = [lane, loads[0]].map(|load| accessed(self.function(), load).1);
        let distance = pointer_distance(self.function(), pointer, start).ok_or(Obstacle::Far)?;
        let mut cursor = Cursor::before(self.pass.function, at);
        let address = cursor.offset(pointer, distance);
        let value = cursor.load(op::G_LOAD, Ty::S32, address, mem);
        self.state.words.push(Word { lanes: loads.into(), value, place: at_user.map(|user| self.order(user)) });
        Ok(value)
    }

    /// The memory operand that covers those of neighbouring accesses, lowest first.
    pub fn word_access(&mut self, accesses: &[Inst]) -> Result<MemOperand, Obstacle> {
        let (function, context) = (&*self.pass.function, self.pass.context);
        if !accesses.iter().all(|&access| function.has_only_plain_accesses(access)) {
            return Err(Obstacle::Ordered);
        }
        let mut mem = function.mems(accesses[0])[0].piece(0, 4);
        // The lanes' type still holds of the word, if it is the same for all.
        let tag = function.mems(accesses[0])[0].tbaa;
        mem.tbaa = tag.filter(|_| accesses.iter().all(|&access| function.mems(access)[0].tbaa == tag));
        let zeros = self.state.known.bits(function, context.module, accessed(function, accesses[0]).1).zero;
        mem.align = mem.align.max(Align::of(!zeros as u64));
        let is_possible = mem.align.bytes() >= 4 || context.machine.has(feature::UNALIGNED_ACCESS);
        if is_possible { Ok(mem) } else { Err(Obstacle::Misaligned) }
    }

    /// Whether an access can move, up or down, to just before `to`. It need not pass those `together` with it.
    pub fn check_move(&self, access: Inst, to: Inst, together: &[Inst]) -> Result<(), Obstacle> {
        let (function, context) = (self.function(), self.pass.context);
        let rules = context.machine.rules;
        let from = |start| std::iter::successors(Some(start), |&inst| function.next(inst)).take(MAX_DISTANCE);
        let span = |start, end| Some(from(start).take(from(start).position(|inst| inst == end)?));
        let passed = span(access, to).or_else(|| span(to, access)).ok_or(Obstacle::Far)?;
        for other in passed.filter(|other| *other != access && !together.contains(other)) {
            if rules.props(function.opcode(other)).contains(Props::CALL) {
                return Err(Obstacle::Call);
            } else if must_stay_ordered(function, rules, access, other) {
                return Err(Obstacle::Ordered);
            } else if may_alias(function, context.module, rules, access, other) {
                return Err(Obstacle::Aliases);
            }
        }
        Ok(())
    }
}
