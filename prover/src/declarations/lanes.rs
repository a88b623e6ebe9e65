//! `lanes`, `variant predicated` and `variant merging`, on which predication rests.

use tinsel_tables::{InstInfo, Mixing, Props, RuleSet};

use super::forms::{are_alike, needs_no_more};
use super::{Claimed, Done, wrong};
use crate::allocated::{Allocated, class_of, type_of};
use crate::case::{Case, Going, Stop, Style};
use crate::claim::Claims;
use crate::logic::{FALSE, Term};

/// Whether the clause says anything of the results. What comes from memory is taken to depend on everything.
pub fn are_promised(info: &InstInfo) -> bool {
    let promises = |mixing| matches!(mixing, Mixing::Apart | Mixing::Multiplied | Mixing::Summed);
    info.lanes.is_some_and(|lanes| promises(lanes.mixing)) && !info.props.intersects(Props::LOADS | Props::STORES)
}

/// How the operands of one instruction fall into lanes.
struct Layout<'a> {
    rules: &'a RuleSet,
    info: &'static InstInfo,
    lane_bits: u32,
    vector_bits: u32,
}

impl<'a> Layout<'a> {
    fn of(rules: &'a RuleSet, info: &'static InstInfo) -> Going<Layout<'a>> {
        let own = (0..info.operands.len()).map(|index| type_of(rules, info, index));
        let widest = |types: &mut dyn Iterator<Item = tinsel_tables::Ty>| {
            types.filter(|ty| ty.is_vector()).map(|ty| ty.bits()).max()
        };
        let vector_bits = widest(&mut { own }).or_else(|| widest(&mut rules.classes.iter().map(|class| class.ty)));
        let (lanes, vector_bits) = info.lanes.zip(vector_bits).ok_or(Stop::Excluded)?;
        Ok(Layout { rules, info, lane_bits: u32::from(lanes.bits).min(vector_bits), vector_bits })
    }

    fn count(&self) -> u32 {
        self.vector_bits / self.lane_bits
    }

    fn is_vector(&self, index: usize) -> bool {
        type_of(self.rules, self.info, index).is_vector()
    }

    /// A predicate is a register of its own with a bit for each byte.
    fn is_predicate(&self, index: usize) -> bool {
        let class = class_of(self.info, index).map(|class| self.rules.class(class));
        class.is_some_and(|class| class.order.len() == 1 && 8 * class.ty.bits() == self.vector_bits)
    }

    fn has_lanes(&self, index: usize) -> bool {
        self.is_vector(index) || self.is_predicate(index)
    }

    fn lane(&self, case: &mut Case, whole: Term, lane: u32) -> Term {
        let width = case.terms.width(whole) / self.count();
        case.terms.extract(whole, lane * width, width)
    }

    /// The inputs, with `change` giving each lane of those that `is_changed` accepts.
    fn with(
        &self,
        case: &mut Case,
        inputs: &[Term],
        is_changed: impl Fn(usize) -> bool,
        mut change: impl FnMut(&mut Case, u32, Term) -> Term,
    ) -> Vec<Term> {
        let input = |(&input, index): (&Term, usize)| {
            if !is_changed(index) {
                return input;
            }
            let lane = |lane| {
                let old = self.lane(case, input, lane);
                change(case, lane, old)
            };
            let lanes: Vec<_> = (0..self.count()).map(lane).collect();
            case.terms.join(&lanes)
        };
        inputs.iter().zip(usize::from(self.info.results)..).map(input).collect()
    }

    /// The results, with the chosen lanes of the chosen inputs zero.
    fn with_zeros(
        &self,
        case: &mut Case,
        inputs: &[Term],
        is_changed: impl Fn(usize) -> bool,
        is_zero: impl Fn(u32) -> bool,
    ) -> Going<Vec<Term>> {
        let zero = |case: &mut Case, lane, old| if is_zero(lane) { case.terms.like(old, 0) } else { old };
        let inputs = self.with(case, inputs, is_changed, zero);
        Ok(Done::by(case, self.info, &inputs)?.results)
    }

    fn vector_inputs(&self) -> impl Iterator<Item = usize> {
        (self.info.results.into()..self.info.operands.len()).filter(|&index| self.is_vector(index))
    }
}

fn same(case: &mut Case, claims: &mut Claims, name: String, old: Term, new: Term) {
    claims.refines(case, &name, &old.into(), &new.into(), Style::Bits, FALSE);
}

pub fn claims(case: &mut Case, info: &'static InstInfo) -> Claimed {
    let layout = Layout::of(case.rules, info)?;
    let inputs = Allocated::valid(case, info)?.any_inputs(case);
    let (done, mut claims) = (Done::by(case, info, &inputs)?, Claims::default());
    let mixing = info.lanes.map(|lanes| lanes.mixing);
    if mixing == Some(Mixing::Summed) {
        summed(case, &layout, &inputs, &done.results, &mut claims)?;
        return Ok((claims, done.run.choices));
    }
    let mut choices = Vec::new();
    for lane in 0..layout.count() {
        // Whatever the other lanes hold, the outcome is as if they were zero.
        let zero = |case: &mut Case, other, old| if other == lane { old } else { case.terms.like(old, 0) };
        let alone = layout.with(case, &inputs, |index| layout.has_lanes(index), zero);
        let alone = Done::by(case, info, &alone)?;
        for (index, (&old, &new)) in alone.results.iter().zip(&done.results).enumerate() {
            let [old, new] =
                [old, new].map(|all| if layout.has_lanes(index) { layout.lane(case, all, lane) } else { all });
            let name = format!("with only lane {lane} of the inputs, that of `{}`", info.operands[index].name);
            same(case, &mut claims, name, old, new);
        }
        choices.extend(alone.run.choices);
    }
    for input in layout.vector_inputs().filter(|_| mixing == Some(Mixing::Multiplied)) {
        for &result in layout.with_zeros(case, &inputs, |index| index == input, |_| true)?.iter().take(1) {
            let (zero, name) = (case.terms.like(result, 0), info.operands[input].name);
            same(case, &mut claims, format!("where `{name}` is zero, the result"), zero, result);
        }
    }
    Ok((claims, choices))
}

/// The results, of which the first is the lowest, are what they start from and a term for each lane.
fn summed(case: &mut Case, layout: &Layout, inputs: &[Term], results: &[Term], claims: &mut Claims) -> Going<()> {
    let (info, is_vector) = (layout.info, |index| layout.is_vector(index));
    let width: u32 = results.iter().map(|&result| case.terms.width(result)).sum();
    if !(1..=crate::logic::WORD).contains(&width) || (0..results.len()).any(is_vector) {
        claims.require(false, || "its result is no number".to_owned());
        return Ok(());
    }
    let start = layout.with_zeros(case, inputs, is_vector, |_| true)?;
    for (&start, result) in start.iter().zip(info.operands) {
        let (width, zero) = (case.terms.width(start), case.terms.like(start, 0));
        let sources: Vec<_> =
            inputs.iter().copied().filter(|&input| case.terms.width(input) == width).chain([zero]).collect();
        let is_one: Vec<_> = sources.into_iter().map(|source| case.terms.eq(start, source)).collect();
        claims.add(case.terms.any(is_one), || format!("lanes that are zero change `{}`", result.name));
    }
    let start = case.terms.join(&start);
    for input in layout.vector_inputs() {
        let (total, name) =
            (layout.with_zeros(case, inputs, |index| index == input, |_| true)?, info.operands[input].name);
        let total = case.terms.join(&total);
        same(case, claims, format!("where `{name}` is zero, the sum"), start, total);
    }
    let mut total = start;
    for lane in 0..layout.count() {
        let alone = layout.with_zeros(case, inputs, is_vector, |other| other != lane)?;
        let alone = case.terms.join(&alone);
        let term = case.terms.sub(alone, start);
        total = case.terms.add(total, term);
    }
    let whole = case.terms.join(results);
    same(case, claims, "the sum of what each lane adds".to_owned(), total, whole);
    Ok(())
}

/// With every lane on it is the plain instruction. One that is off touches no memory, and loads or compares as zero.
pub fn predicated(case: &mut Case, plain: &'static InstInfo, form: &'static InstInfo) -> Claimed {
    let (rules, count) = (case.rules, plain.operands.len());
    let layout = Layout { info: form, ..Layout::of(rules, plain)? };
    let has_shape =
        form.results == plain.results && (0..count).all(|index| are_alike(rules, (plain, index), (form, index)));
    if !has_shape || !layout.is_predicate(count) {
        return wrong(format!("`{}` must have the same operands, and then a predicate", form.name));
    }
    let mut inputs = Allocated::valid(case, plain)?.any_inputs(case);
    let old = Done::by(case, plain, &inputs)?;
    let off = case.choose(|_| Ok((0..=u128::from(layout.count()) + 1).collect()))? as u32;
    // Tail predication leaves the first lanes on, and the last case has only the first off.
    let is_on = |lane: u32| if off > layout.count() { lane > 0 } else { lane < layout.count() - off };
    let lanes: Vec<_> = (0..layout.count())
        .map(|lane| case.terms.constant(if is_on(lane) { u128::MAX } else { 0 }, layout.lane_bits / 8))
        .collect();
    inputs.push(case.terms.join(&lanes));
    case.name(form.operands[count].name, inputs[inputs.len() - 1], Style::Bits);
    let new = Done::by(case, form, &inputs)?;
    if off == 0 {
        let (mut claims, choices) = old.matched_by(case, plain, &new)?;
        needs_no_more(form, plain, &mut claims);
        claims.require(plain.align <= form.align, || format!("`{}` needs more alignment", plain.name));
        return Ok((claims, choices));
    }

    let mut claims = Claims::default();
    let bytes = |done: &Done| {
        done.run.accesses.iter().filter(|access| access.when != FALSE).map(|access| access.bytes).sum::<u32>()
    };
    let on = (0..layout.count()).filter(|&lane| is_on(lane)).count() as u32;
    claims.require(bytes(&new) * layout.count() <= bytes(&old) * on, || "a lane that is off touches memory".to_owned());
    let gives_zeros = plain.props.contains(Props::LOADS) || plain.results > 0 && layout.is_predicate(0);
    for lane in (0..layout.count()).filter(|_| gives_zeros && plain.results > 0 && layout.has_lanes(0)) {
        let [old, new] = [&old, &new].map(|done| layout.lane(case, done.results[0], lane));
        let expected = if is_on(lane) { old } else { case.terms.like(old, 0) };
        same(case, &mut claims, format!("lane {lane} of the result"), expected, new);
    }
    Ok((claims, old.run.choices))
}

/// Each byte is the plain instruction's where its bit of the predicate is set, and otherwise that of the first input.
pub fn merging(case: &mut Case, plain: &'static InstInfo, form: &'static InstInfo) -> Claimed {
    let (rules, count) = (case.rules, plain.operands.len());
    let layout = Layout { info: form, lane_bits: 8, ..Layout::of(rules, plain)? };
    let keeps_first = |info: &InstInfo| info.operands.get(1).is_some_and(|input| input.tied_to == Some(0));
    let added = usize::from(!keeps_first(plain));
    let has_shape = [plain, form].iter().all(|info| info.results == 1 && !info.props.intersects(Props::MEMORY))
        && keeps_first(form)
        && form.operands.len() == count + added + 1
        && are_alike(rules, (plain, 0), (form, 0))
        && (1..count).all(|index| are_alike(rules, (plain, index), (form, index + added)));
    if !has_shape || !layout.is_vector(0) || !layout.is_predicate(count + added) {
        return wrong(format!("`{}` must keep a vector, have the same inputs, and then a predicate", form.name));
    }
    let inputs = Allocated::valid(case, form)?.any_inputs(case);
    let (kept, predicate) = (inputs[0], inputs[inputs.len() - 1]);
    let (old, new) = (Done::by(case, plain, &inputs[added..inputs.len() - 1])?, Done::by(case, form, &inputs)?);
    let byte = |index| {
        let [on, made, kept] = [predicate, old.results[0], kept].map(|whole| layout.lane(case, whole, index));
        let one = case.terms.like(on, 1);
        let is_on = case.terms.eq(on, one);
        case.terms.ite(is_on, made, kept)
    };
    let bytes: Vec<_> = (0..layout.count()).map(byte).collect();
    let (expected, mut claims) = (case.terms.join(&bytes), Claims::default());
    same(case, &mut claims, "the result".to_owned(), expected, new.results[0]);
    needs_no_more(form, plain, &mut claims);
    Ok((claims, old.run.choices))
}
