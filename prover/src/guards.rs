//! What guards learn of matched instructions. An answer is a variable, of which only its truth is assumed.

use tinsel_tables::{ImmForm, Leaf, MemField, Place, Query};

use super::case::{Case, Going, Stop, Style};
use super::execute::feature;
use super::expr::{Inputs, Value, in_range};
use super::logic::{FALSE, Op, TRUE, Term};
use super::matched::Matched;
use super::ordering::{ORDERING_BITS, ORDERINGS, impossible};
use super::value::Symbolic;

/// A memory operand's alignment is two to a power of this many bits.
const ALIGN_LOG_BITS: u32 = 5;

impl Matched<'_> {
    pub fn mem_field(&mut self, case: &mut Case, inst: u8, field: MemField) -> Going<Term> {
        let node = self.pattern.node(inst);
        let leaf = Leaf::Mem { inst, index: 0, field };
        if let Some(known) = self.answer(leaf) {
            return Ok(known);
        }
        let position = self.pattern.nodes.iter().position(|other| other.number == inst).unwrap_or(0);
        let name = format!("{field:?} of instruction {position}");
        // The interpreter sees to this.
        let is_plain = self.pattern.rule.reshapes_memory && self.pattern.replaced().any(|other| other.number == inst)
            || node.is_earlier_store();
        let term = match field {
            MemField::Size => {
                let size = self.size(case, node)?;
                case.terms.constant(size.into(), 32)
            }
            MemField::Align => {
                let (one, log) = (case.terms.constant(1, 1 << ALIGN_LOG_BITS), case.terms.var(&name, ALIGN_LOG_BITS));
                let align = case.terms.shift(Op::Shl, one, log);
                case.terms.zext(align, 32)
            }
            MemField::Space => case.terms.var(&name, 8),
            MemField::Volatile if is_plain => FALSE,
            MemField::Volatile => case.terms.var(&name, 1),
            MemField::Ordering => {
                let ordering =
                    if is_plain { case.terms.constant(0, ORDERING_BITS) } else { case.terms.var(&name, ORDERING_BITS) };
                let is_update = node.info.name.starts_with("G_ATOMIC");
                let is_member = in_range(&mut case.terms, ordering, is_update.into(), ORDERINGS.len() as i128);
                case.assume(is_member)?;
                let is_impossible = impossible(&mut case.terms, node.info, ordering);
                let is_possible = case.terms.not(is_impossible);
                case.assume(is_possible)?;
                ordering
            }
        };
        self.answers.push((leaf, term));
        Ok(term)
    }

    pub fn answer(&self, leaf: Leaf) -> Option<Term> {
        self.answers.iter().find(|answer| answer.0 == leaf).map(|answer| answer.1)
    }

    /// An analysis may know any true fact, or none.
    fn query(&mut self, case: &mut Case, query: Query, place: Place) -> Going<Term> {
        let place = self.pattern.same.of(place)[0];
        if let Some(known) = self.answer(Leaf::Query(query, place)) {
            return Ok(known);
        }
        let (value, name) = (self.value(case, place)?, self.name(place));
        let width = case.terms.width(value.bits) / value.poison.len() as u32;
        let (word, bits) = match query {
            Query::KnownZero => ("known_zero", width),
            Query::KnownOne => ("known_one", width),
            Query::SignBits => ("sign_bits", width.ilog2() + 2),
            Query::OneUse => ("one_use", 1),
            Query::Unused => ("unused", 1),
            Query::IsPhi => ("is_phi", 1),
            Query::IsConstant => ("is_constant", 1),
            Query::Lanes if self.typing.is_one_lane => return Ok(case.terms.var("lanes", 16)),
            Query::Lanes => return Ok(case.terms.constant(value.poison.len() as u128, 32)),
        };
        let name = format!("{word}({name})");
        let answer = case.terms.var(&name, bits);
        self.answers.push((Leaf::Query(query, place), answer));
        for (&poison, lane) in value.poison.iter().zip(0..) {
            let terms = &mut case.terms;
            let lane = terms.extract(value.bits, lane * width, width);
            let contrary = match query {
                Query::KnownZero => terms.and(lane, answer),
                Query::KnownOne => terms.and_not(answer, lane),
                Query::SignBits => {
                    let copies = terms.offset(answer, u128::MAX);
                    let raised = terms.shift(Op::Shl, lane, copies);
                    let restored = terms.shift(Op::AShr, raised, copies);
                    let is_same = terms.eq(lane, restored);
                    terms.not(is_same)
                }
                _ => return Ok(answer),
            };
            let is_true = terms.is(contrary, 0);
            let is_true = terms.or(poison, is_true);
            case.assume(is_true)?;
        }
        if query == Query::SignBits {
            let is_count = in_range(&mut case.terms, answer, 1, i128::from(width) + 1);
            case.assume(is_count)?;
        }
        case.name(name, answer, if query == Query::SignBits { Style::Number } else { Style::Bits });
        Ok(answer)
    }

    fn distance(&mut self, case: &mut Case, from: Place, to: Place) -> Going<Value> {
        if self.typing.of(from).is_none_or(|ty| !ty.is_pointer() || Some(ty) != self.typing.of(to)) {
            return Ok(Value::default());
        }
        let (start, end) = (self.value(case, from)?.bits, self.value(case, to)?.bits);
        let distance = case.terms.sub(end, start);
        // It is known only where both come from one pointer.
        if let (Some(first), Some(second)) = (self.origin(case, from), self.origin(case, to)) {
            let is_same = first.stands_in_for(&mut case.terms, second);
            self.related.push(is_same);
        }
        self.answers.push((Leaf::Distance(from, to), distance));
        Ok(Symbolic::signed(&mut case.terms, distance).into())
    }
}

impl Inputs for Matched<'_> {
    fn leaf(&mut self, case: &mut Case, leaf: Leaf) -> Going<Value> {
        let term = match leaf {
            Leaf::Operand(place) => match self.kind(case, place) {
                Some(kind) if matches!(kind.form, ImmForm::Number | ImmForm::Enum(_) | ImmForm::Symbol { .. }) => {
                    self.immediate(case, place, kind)
                }
                _ => return Ok(Value::default()),
            },
            Leaf::Constant(inst) => {
                let place = Place { inst, operand: 0 };
                let (constant, ty) = (self.value(case, place)?, self.typing.of(place).ok_or(Stop::Excluded)?);
                case.lane(constant.bits, ty, 0)
            }
            Leaf::Width(place) => {
                let width = self.typing.of(place).map(|ty| Value::number(&mut case.terms, ty.element_bits()));
                return Ok(width.unwrap_or_default());
            }
            Leaf::Wide => return Ok(Value::number(&mut case.terms, self.wide)),
            Leaf::Query(query @ (Query::SignBits | Query::Lanes), place) => {
                let count = self.query(case, query, place)?;
                return Ok(Symbolic::unsigned(&mut case.terms, count).into());
            }
            Leaf::Query(query, place) => self.query(case, query, place)?,
            Leaf::Distance(from, to) => return self.distance(case, from, to),
            Leaf::Mem { inst, field, .. } => {
                let field = self.mem_field(case, inst, field)?;
                return Ok(Symbolic::unsigned(&mut case.terms, field).into());
            }
            Leaf::HasFlags(inst, flags) if self.pattern.node(inst).flags.contains(flags) => TRUE,
            Leaf::HasFlags(..) => FALSE,
            Leaf::Feature(index) => {
                let has = feature(case, index);
                self.answers.push((leaf, has.holds(&mut case.terms)));
                return Ok(has);
            }
            Leaf::Word(..) | Leaf::Register(_) | Leaf::Undefined(_) => return Ok(Value::default()),
        };
        Ok(Value::vector(term))
    }
}
