//! Groups the terms of a sum into dot products of words, and into sums of the distances between bytes.

use tinsel_ir::mir::{Cursor, Inst, Opcode, Ty, Value, sign_extend};
use tinsel_ir::op;
use tinsel_patterns::arm::op as arm;

use super::Pairing;
use super::lanes::{Lane, PerLane, Place, are_neighbours};
use super::sums::{Addend, Step, Term};

/// How many terms with the same lane are tried as partners.
const MAX_RIVALS: usize = 4;

/// What a lane is combined with.
#[derive(Clone, Copy)]
enum Other {
    Constant(i64),
    Value(Value, Option<Lane>),
    /// The term is the distance from this byte, and no product.
    Distance(Lane),
}

/// A term that has a lane in it.
#[derive(Clone, Copy)]
struct Candidate {
    /// Its index among the terms.
    term: usize,
    lane: Lane,
    other: Other,
    is_negated: bool,
}

impl Candidate {
    fn other_lane(&self) -> Option<Lane> {
        match self.other {
            Other::Value(_, lane) => lane,
            Other::Distance(lane) => Some(lane),
            Other::Constant(_) => None,
        }
    }
}

/// Two halfwords in a word. If they are crossed, the high one belongs to the first term.
#[derive(Clone, Copy)]
struct Halves {
    word: Value,
    is_crossed: bool,
}

impl Pairing<'_, '_> {
    /// The steps that make a sum of type `ty`, if any of its terms combine.
    pub fn pair_terms(&mut self, terms: &[Term], ty: Ty) -> Option<Vec<Step>> {
        let mut candidates: Vec<_> = (0..terms.len()).filter_map(|index| self.candidate(terms, index, ty)).collect();
        candidates.sort_by_key(|candidate| candidate.lane.place);
        let (mut steps, mut is_taken) = (Vec::new(), vec![false; terms.len()]);
        for first in &candidates {
            let Some(group) = group_from(first, &candidates, &is_taken) else { continue };
            let users = group.iter().map(|member| terms[member.term].user);
            let before = users.max_by_key(|&user| self.order(user)).expect("a group has members");
            if let Some(addends) = self.combine(&group, before, ty) {
                self.remark(before, || format!("{} terms of a sum are computed together", group.len()));
                group.iter().for_each(|member| is_taken[member.term] = true);
                steps.extend(addends.into_iter().map(|addend| Step { before, addend }));
            }
        }
        if steps.is_empty() {
            return None;
        }
        let single = terms.iter().zip(is_taken).filter(|(_, is_taken)| !is_taken);
        steps.extend(single.map(|(&term, _)| Step { before: term.user, addend: Addend::Term(term) }));
        Some(steps)
    }

    fn candidate(&mut self, terms: &[Term], term: usize, ty: Ty) -> Option<Candidate> {
        let (value, scale) = (self.function().resolve(terms[term].value), terms[term].scale);
        let def = self.private_def(value);
        let times = def.and_then(|def| self.constant_factor(def));
        let (lane, other, is_negated) = match def.map(|def| (def, self.function().opcode(def))) {
            Some((def, op::G_MUL)) if times.is_none() && matches!(scale, 1 | -1) => {
                let (lane, other, other_lane) = self.operands(def)?;
                (lane, Other::Value(other, other_lane), scale < 0)
            }
            Some((def, op::G_ABS)) if scale == 1 => {
                let difference = self.private_def(self.function().unary(def).x);
                let (lane, _, other) =
                    self.operands(difference.filter(|&it| self.function().opcode(it) == op::G_SUB)?)?;
                (lane, Other::Distance(other?), false)
            }
            _ => {
                let scaled = def.filter(|_| times.is_some()).map_or(value, |def| self.function().binary(def).a);
                let times = sign_extend(scale.wrapping_mul(times.unwrap_or(1)), ty.bits());
                (self.extended_lane(scaled)?, Other::Constant(i16::try_from(times).ok()?.into()), false)
            }
        };
        Some(Candidate { term, lane, other, is_negated })
    }

    /// The operand that is the lower lane, and the other operand with its lane.
    fn operands(&mut self, inst: Inst) -> Option<(Lane, Value, Option<Lane>)> {
        let values = [self.function().binary(inst).a, self.function().binary(inst).b];
        let lanes = values.map(|value| self.extended_lane(value));
        // A coefficient from outside the loop can be packed whatever it is, so the other lane leads.
        let rank = |&index: &usize| lanes[index].map(|lane| (self.local_def(values[index]).is_none(), lane.place));
        let first = (0..2).filter(|&index| lanes[index].is_some()).min_by_key(rank)?;
        Some((lanes[first]?, values[1 - first], lanes[1 - first]))
    }

    fn combine(&mut self, group: &[Candidate], before: Inst, ty: Ty) -> Option<PerLane<Addend>> {
        let lanes: PerLane<_> = group.iter().map(|member| member.lane).collect();
        let others: Option<PerLane<_>> = group.iter().map(Candidate::other_lane).collect();
        let all = |test: fn(&Other) -> bool| group.iter().all(|member| test(&member.other));
        let is_plain_sum = all(|other| matches!(other, Other::Constant(1)));
        if !are_neighbours(&lanes, 1) {
            return None;
        }
        if !lanes[0].is_signed && lanes.len() == 4 && ty != Ty::S64 {
            let from = others.as_ref().filter(|from| !from[0].is_signed && are_neighbours(from, 1));
            if is_plain_sum || from.is_some() && all(|other| matches!(other, Other::Distance(_))) {
                let a = self.word(&lanes, before)?;
                let b = match from {
                    Some(from) => self.word(from, before)?,
                    None => Cursor::before(self.pass.function, before).constant(Ty::S32, 0),
                };
                return Some(
                    [Addend::Words { opcode: arm::G_ARM_USADA8, a, b, is_negated: false }].into_iter().collect(),
                );
            }
        }
        // Without a loop to share it, a word of coefficients costs more than additions and shifts do.
        let is_cheap = all(|other| matches!(other, Other::Constant(times) if times.unsigned_abs().is_power_of_two()));
        if is_cheap && !self.is_loop || !all(|other| !matches!(other, Other::Distance(_))) {
            return None;
        }

        let b = match others {
            Some(others) if others[0].place.bytes == lanes[0].place.bytes && are_neighbours(&others, 1) => {
                self.halves(&others, before, false)
            }
            Some(mut others) if others[0].place.bytes == lanes[0].place.bytes && are_neighbours(&others, -1) => {
                others.reverse();
                self.halves(&others, before, true)
            }
            _ => None,
        };
        let b = b.or_else(|| self.packed_coefficients(group, before))?;
        let a = self.halves(&lanes, before, false)?;
        let signs = |index: usize| [group[index].is_negated, group[index + a.len()].is_negated];
        Some((0..a.len()).map(|index| dot_product(a[index].word, b[index], signs(index), ty)).collect())
    }

    /// A word's lanes as signed halfwords: its two halves, or its even bytes and then its odd ones.
    fn halves(&mut self, lanes: &[Lane], before: Inst, is_crossed: bool) -> Option<PerLane<Halves>> {
        if lanes.len() == 2 && !lanes[0].is_signed {
            self.remark(before, || "products stay apart: their halfwords are unsigned, and SMLAD's are signed".into());
            return None;
        }
        let word = self.word(lanes, before)?;
        if lanes.len() == 2 {
            return Some([Halves { word, is_crossed }].into_iter().collect());
        }
        let mut cursor = Cursor::before(self.pass.function, before);
        let opcode = if lanes[0].is_signed { arm::G_ARM_SXTB16 } else { arm::G_ARM_UXTB16 };
        let odd = cursor.binary_imm(op::G_LSHR, word, 8);
        let words = if is_crossed { [odd, word] } else { [word, odd] };
        let words = words.map(|bytes| cursor.compute(opcode, Ty::S32, &[bytes.into()]));
        Some(words.map(|word| Halves { word, is_crossed }).into_iter().collect())
    }

    /// Constants and what the loop does not change, packed in the order of [`Pairing::halves`].
    fn packed_coefficients(&mut self, group: &[Candidate], before: Inst) -> Option<PerLane<Halves>> {
        let mut halves = PerLane::new();
        for member in group {
            let half = match member.other {
                Other::Constant(times) => Cursor::before(self.pass.function, before).constant(Ty::S32, times),
                Other::Value(value, _)
                    if self.is_loop && self.local_def(value).is_none() && self.fits(value, 16, true) =>
                {
                    Cursor::before(self.pass.function, before).resize(op::G_ANYEXT, Ty::S32, value)
                }
                _ => return None,
            };
            halves.push(half);
        }
        let (lows, highs) = halves.split_at(halves.len() / 2);
        let mut cursor = Cursor::before(self.pass.function, before);
        let pack = |(&low, &high)| {
            let (low, high) = (cursor.binary_imm(op::G_AND, low, 0xffff), cursor.binary_imm(op::G_SHL, high, 16));
            Halves { word: cursor.binary(op::G_OR, low, high), is_crossed: false }
        };
        Some(lows.iter().zip(highs).map(pack).collect())
    }
}

/// The free candidates that fill a word from `first` up. Among rivals, one whose other operand is like `first`'s wins.
fn group_from(first: &Candidate, sorted: &[Candidate], is_taken: &[bool]) -> Option<PerLane<Candidate>> {
    let stream = |candidate: &Candidate| candidate.other_lane().map(|lane| lane.place.stream);
    let at = |place: Place| {
        let rivals = sorted[sorted.partition_point(|candidate| candidate.lane.place < place)..].iter().take(MAX_RIVALS);
        let free = rivals.filter(|rival| rival.lane.place == place && !is_taken[rival.term]);
        free.min_by_key(|rival| stream(rival) != stream(first)).copied()
    };
    let rest = (1..first.lane.place.lanes_per_word() as i64).map(|lanes| at(first.lane.place.plus(lanes)));
    [(!is_taken[first.term]).then_some(*first)].into_iter().chain(rest).collect()
}

/// The products of the two halves of `a` with those of `b`, each added or subtracted.
fn dot_product(a: Value, b: Halves, [negates_low, negates_high]: [bool; 2], ty: Ty) -> Addend {
    const FORMS: [[[Opcode; 2]; 2]; 2] = [
        [[arm::G_ARM_SMLAD, arm::G_ARM_SMLADX], [arm::G_ARM_SMLSD, arm::G_ARM_SMLSDX]],
        [[arm::G_ARM_SMLALD, arm::G_ARM_SMLALDX], [arm::G_ARM_SMLSLD, arm::G_ARM_SMLSLDX]],
    ];
    let subtracts = negates_low != negates_high;
    let opcode = FORMS[usize::from(ty == Ty::S64)][usize::from(subtracts)][usize::from(b.is_crossed)];
    // Exchanging crossed operands exchanges their products.
    if subtracts && negates_low && b.is_crossed {
        return Addend::Words { opcode, a: b.word, b: a, is_negated: false };
    }
    Addend::Words { opcode, a, b: b.word, is_negated: negates_low }
}
