//! What the instructions that compute a pointer say about where it points.

use smallvec::SmallVec;
use tinsel_ir::mir::{Flags, Function, Inst, Operand, Slot, Symbol, Value, address_operand, sign_extend};
use tinsel_ir::op::{self, view};

/// How many definitions are looked at for one pointer.
const MAX_STEPS: u32 = 24;

/// What a pointer is computed from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Root {
    Slot(Slot),
    Symbol(Symbol),
    /// The parameter with this index.
    Param(u32),
}

/// The pointer operand that an instruction's memory operand with this index is about.
pub(super) fn address_of(function: &Function, inst: Inst, index: usize) -> Option<Value> {
    let is_generic = usize::from(function.opcode(inst).0) < tinsel_ir::GENERIC.insts.len();
    let address = is_generic.then(|| function.operand(inst, address_operand(function.opcode(inst), index)))?.value()?;
    function.ty(address).is_pointer().then_some(address)
}

/// The root that an instruction defines `value` as, and the distance from its start.
fn as_root(function: &Function, def: Inst, value: Value) -> Option<(Root, i64)> {
    match function.addressed_object(def) {
        Some(Operand::Slot(slot)) => Some((Root::Slot(slot), 0)),
        Some(Operand::Symbol(symbol, offset)) => Some((Root::Symbol(symbol), offset.into())),
        _ if function.opcode(def) == op::G_PARAMS => {
            Some((Root::Param(function.results(def).iter().position(|&param| param == value.into())? as u32), 0))
        }
        _ => None,
    }
}

/// The one root that a pointer is based on along every path, and its distance from that if it is constant.
#[inline]
pub(super) fn root_of(function: &Function, pointer: Value) -> Option<(Root, Option<i32>)> {
    // Most pointers come straight from memory or from a call, with at most one offset.
    let base = function.def_as(pointer, view::G_PTR_ADD).map_or(pointer, |sum| sum.base);
    let is_opaque = matches!(function.opcode(function.def(base)?), op::G_LOAD | op::G_CALL);
    if is_opaque { None } else { search_for_root(function, pointer) }
}

fn search_for_root(function: &Function, pointer: Value) -> Option<(Root, Option<i32>)> {
    let (mut found, mut offset) = (None, Some(0i64));
    let mut seen = SmallVec::<[Value; MAX_STEPS as usize]>::from_slice(&[pointer]);
    let mut next = 0;
    while let Some(&value) = seen.get(next) {
        next += 1;
        let def = function.def(value)?;
        let mut follow = |source| {
            (seen.len() < MAX_STEPS as usize).then_some(())?;
            if !seen.contains(&source) {
                seen.push(source);
            }
            Some(())
        };
        match function.opcode(def) {
            op::G_ASSERT_ALIGN => follow(function.view(def, view::G_ASSERT_ALIGN).x)?,
            op::COPY => follow(function.view(def, view::COPY).x.value()?)?,
            op::G_PTR_ADD => {
                let sum = function.view(def, view::G_PTR_ADD);
                let step = function.constant(sum.offset);
                // A variable step with no promise may be integer arithmetic that lands in another object.
                if step.is_none() && !function[def].flags.contains(Flags::INBOUNDS) {
                    return None;
                }
                offset = offset.zip(step).map(|(offset, step)| offset.wrapping_add(step));
                follow(sum.base)?;
            }
            // A pass has yet to give it its inputs.
            op::G_PHI if function.inputs(def).is_empty() => return None,
            op::G_PHI => {
                offset = None;
                function.phi_inputs(def).try_for_each(|(source, _)| follow(source))?;
            }
            op::G_SELECT => {
                let select = function.view(def, view::G_SELECT);
                offset = None;
                [select.a, select.b].into_iter().try_for_each(follow)?;
            }
            _ => {
                let (root, start) = as_root(function, def, value)?;
                if found.replace(root).is_some_and(|other| other != root) {
                    return None;
                }
                offset = offset.map(|offset| offset.wrapping_add(start));
            }
        }
    }
    let bits = function.ty(pointer).bits();
    Some((found?, offset.and_then(|offset| i32::try_from(sign_extend(offset, bits)).ok())))
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Term {
    Root(Root),
    Value(Value),
}

/// A constant plus multiples of unknowns, wrapping round at the width of a pointer.
struct Sum<'a> {
    function: &'a Function,
    bits: u32,
    constant: i64,
    terms: SmallVec<[(Term, i64); 6]>,
    steps_left: u32,
}

impl Sum<'_> {
    fn add(&mut self, value: Value, times: i64) {
        if self.expand(value, times).is_none() {
            self.add_term(Term::Value(value), times);
        }
    }

    fn add_term(&mut self, term: Term, times: i64) {
        match self.terms.iter_mut().find(|known| known.0 == term) {
            Some(known) => known.1 = known.1.wrapping_add(times),
            None => self.terms.push((term, times)),
        }
    }

    /// Adds a value as the parts that it is made of, or returns `None` and adds nothing.
    fn expand(&mut self, value: Value, times: i64) -> Option<()> {
        let function = self.function;
        let def = function.def(value).filter(|_| function.ty(value).bits() == self.bits)?;
        self.steps_left = self.steps_left.checked_sub(1)?;
        let mut add_constant = |number: i64| self.constant = self.constant.wrapping_add(number.wrapping_mul(times));
        match function.opcode(def) {
            op::G_CONSTANT => add_constant(function.view(def, view::G_CONSTANT).value),
            op::G_FRAME_INDEX | op::G_GLOBAL_VALUE => {
                let (root, offset) = as_root(function, def, value)?;
                add_constant(offset);
                self.add_term(Term::Root(root), times);
            }
            op::G_ASSERT_ALIGN => self.add(function.view(def, view::G_ASSERT_ALIGN).x, times),
            op::G_INTTOPTR | op::G_PTRTOINT => self.add(function.unary(def).x, times),
            op::COPY => self.add(function.view(def, view::COPY).x.value()?, times),
            op::G_OR if !function[def].flags.contains(Flags::DISJOINT) => return None,
            opcode @ (op::G_PTR_ADD | op::G_ADD | op::G_OR | op::G_SUB) => {
                let [a, b] = function.input_pair(def);
                self.add(b, if opcode == op::G_SUB { times.wrapping_neg() } else { times });
                self.add(a, times);
            }
            op::G_MUL => {
                let product = function.view(def, view::G_MUL);
                self.add(product.a, times.wrapping_mul(function.constant(product.b)?));
            }
            op::G_SHL => {
                let shift = function.view(def, view::G_SHL);
                let by = function.constant(shift.n).filter(|by| (0..self.bits.into()).contains(by))?;
                self.add(shift.a, times << by);
            }
            _ => return None,
        }
        Some(())
    }
}

/// `to` minus `from` in bytes, sign-extended from the width of the pointers, where that is the same in every run.
pub fn pointer_distance(function: &Function, from: Value, to: Value) -> Option<i64> {
    let (from, to) = (function.resolve(from), function.resolve(to));
    let ty = Some(function.ty(from)).filter(|&ty| ty.is_pointer() && ty == function.ty(to))?;
    let ((from, start), (to, end)) = (function.base_and_offset(from), function.base_and_offset(to));
    let constant = end.wrapping_sub(start);
    let mut sum = Sum { function, bits: ty.bits(), constant, terms: SmallVec::new(), steps_left: 0 };
    if from != to {
        for (pointer, times) in [(to, 1), (from, -1)] {
            sum.steps_left = MAX_STEPS;
            sum.add(pointer, times);
        }
    }
    let cancels = sum.terms.iter().all(|term| sign_extend(term.1, ty.bits()) == 0);
    cancels.then(|| sign_extend(sum.constant, ty.bits()))
}
