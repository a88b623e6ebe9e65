//! What it means for one side of a rule to stand in for the other.

use tinsel_tables::InstInfo;

use super::case::{Case, Datum, Style};
use super::logic::{FALSE, TRUE, Term, Terms};
use super::nans::{is_any_nan, is_computed};
use super::run::{Access, Event, Run};

/// Something that must hold.
pub struct Claim {
    pub holds: Term,
    /// What is wrong if it does not.
    pub fault: String,
    /// The values that differ then: the pattern's and the result's.
    pub sides: Option<(Datum, Datum, Style)>,
}

/// The claims that are not plainly true, the most basic first.
#[derive(Default)]
pub struct Claims(pub Vec<Claim>);

impl Claims {
    pub fn add(&mut self, holds: Term, fault: impl FnOnce() -> String) {
        if holds != TRUE {
            self.0.push(Claim { holds, fault: fault(), sides: None });
        }
    }

    /// A claim that no input has a bearing on.
    pub fn require(&mut self, holds: bool, fault: impl FnOnce() -> String) {
        self.add(if holds { TRUE } else { FALSE }, fault);
    }

    /// No access is dropped, resized or split, for where it is not known whether one is volatile.
    pub fn keeps_accesses(&mut self, case: &mut Case, old: &Run, new: &Run) {
        for is_write in [false, true] {
            let [old, new] = [old, new]
                .map(|run| run.accesses.iter().copied().filter(|each| each.is_write == is_write).collect::<Vec<_>>());
            let both_ways = [covers(case, &new, &old), covers(case, &old, &new)];
            let is_kept = case.terms.all(both_ways);
            self.add(is_kept, || "the accesses differ, and may be volatile".to_owned());
        }
    }

    /// `new` is `old`, unless that is poison or `is_ignored`.
    pub fn refines(&mut self, case: &mut Case, name: &str, old: &Datum, new: &Datum, style: Style, is_ignored: Term) {
        let terms = &mut case.terms;
        let width = terms.width(old.bits) / old.poison.len() as u32;
        for (lane, (&was_poison, &is_poison)) in (0..).zip(old.poison.iter().zip(&new.poison)) {
            let [a, b] = [old, new].map(|side| terms.extract(side.bits, lane * width, width));
            let mut is_same = terms.eq(a, b);
            if matches!(style, Style::Typed(ty) if ty.element().is_float()) && is_same != TRUE {
                let nans = [is_computed(terms, a), terms.is_nan(a), terms.is_nan(b)];
                let (both_nan, is_any_nan) = (terms.all(nans), is_any_nan(terms, b));
                is_same = terms.and_not(is_same, is_any_nan);
                is_same = terms.or(is_same, both_nan);
            }
            let is_free = terms.or(was_poison, is_ignored);
            let is_value = terms.not(is_poison);
            for (holds, fault) in [(is_same, "differs"), (is_value, "is poison")] {
                let holds = terms.or(is_free, holds);
                if holds != TRUE {
                    let sides = Some((old.clone(), new.clone(), style));
                    self.0.push(Claim { holds, fault: format!("{name} {fault}"), sides });
                }
            }
        }
    }

    /// An instruction's accesses are the bytes of its memory operand, and aligned as it needs.
    pub fn described(&mut self, case: &mut Case, info: &InstInfo, described: Access, accesses: &[Access]) {
        let always: Vec<_> = accesses.iter().map(|&access| Access { when: TRUE, ..access }).collect();
        let both_ways = [covers(case, &[described], accesses), covers(case, &always, &[described])];
        let is_exact = case.terms.all(both_ways);
        self.add(is_exact, || format!("`{}` does not access the bytes that its memory operand describes", info.name));
        self.aligned(case, info, accesses);
    }

    pub fn aligned(&mut self, case: &mut Case, info: &InstInfo, accesses: &[Access]) {
        if let Some(first) = accesses.first().filter(|_| info.align > 1) {
            let misalignment = case.terms.zext(first.address, info.align.ilog2());
            let is_aligned = case.terms.is(misalignment, 0);
            let holds = case.terms.implies(first.when, is_aligned);
            self.add(holds, || format!("`{}` needs an address that is a multiple of {}", info.name, info.align));
        }
    }

    /// Each register that either side sets by name ends the same.
    pub fn same_registers(&mut self, case: &mut Case, old: &Run, new: &Run) {
        for &reg in old.set_by_name.iter().chain(&new.set_by_name) {
            let [was, is] = [old, new].map(|run| Datum::from(run.register(case, reg)));
            let name = format!("the register `{}`", case.rules.register(reg).name);
            self.refines(case, &name, &was, &is, Style::Bits, FALSE);
        }
    }

    /// All but the values of results.
    pub fn same_effects(&mut self, case: &mut Case, old: &Run, new: &Run) {
        let is_defined = case.terms.not(new.is_undefined);
        let mut basic = Claims::default();
        basic.add(new.has_meaning, || "an instruction's `does` has no value".to_owned());
        basic.add(is_defined, || "the result's behaviour is undefined, and the pattern's is not".to_owned());
        let inside = covers(case, &old.accesses, &new.accesses);
        basic.add(inside, || "the result accesses a byte that the pattern does not".to_owned());
        let [old_stores, new_stores] =
            [old, new].map(|run| run.accesses.iter().copied().filter(|access| access.is_write).collect::<Vec<_>>());
        let inside = covers(case, &old_stores, &new_stores);
        basic.add(inside, || "the result writes a byte that the pattern does not".to_owned());
        self.0.splice(..0, basic.0);

        let mut addresses = Vec::new();
        for write in &old.writes {
            if !addresses.contains(&write.address) {
                addresses.push(write.address);
            }
        }
        for (index, address) in addresses.into_iter().enumerate() {
            let [was, is] = [old, new].map(|run| run.byte(case, address));
            self.refines(case, &format!("stored byte {index}"), &was, &is, Style::Bits, FALSE);
        }

        let terms = &mut case.terms;
        let kept = terms.implies(old.has_barrier, new.has_barrier);
        self.add(kept, || "the result has no barrier".to_owned());
        let pairs: Vec<_> = old.events.iter().zip(&new.events).map(|(a, b)| same_event(terms, a, b)).collect();
        let same = if old.events.len() == new.events.len() { terms.all(pairs) } else { FALSE };
        self.add(same, || "the calls or the transfers of register lists differ".to_owned());
        let same = terms.eq(old.continues, new.continues);
        self.add(same, || "one side branches and the other does not".to_owned());
        for exit in &old.exits {
            let matches: Vec<_> =
                new.exits.iter().map(|other| same_event(terms, &Event { when: TRUE, ..exit.clone() }, other)).collect();
            let matches = terms.any(matches);
            let holds = terms.implies(exit.when, matches);
            self.add(holds, || "control goes elsewhere".to_owned());
        }
    }
}

fn same_event(terms: &mut Terms, a: &Event, b: &Event) -> Term {
    if a.what != b.what {
        return FALSE;
    }
    let mut same = TRUE;
    for (&x, &y) in a.operands.iter().zip(&b.operands) {
        let [x, y] = [x, y].map(|operand| terms.zext(operand, 128));
        let is_equal = terms.eq(x, y);
        same = terms.and(same, is_equal);
    }
    let (agree, same) = (terms.eq(a.when, b.when), terms.implies(a.when, same));
    terms.and(agree, same)
}

/// Whether each byte of `inner` is one of `outer`.
pub fn covers(case: &mut Case, outer: &[Access], inner: &[Access]) -> Term {
    if inner.iter().all(|access| outer.contains(access)) {
        return TRUE;
    }
    let bytes = |case: &mut Case, accesses: &[Access]| -> Vec<(Term, Term)> {
        accesses.iter().flat_map(|access| access.addresses(case).into_iter().map(|at| (access.when, at))).collect()
    };
    let (outer, inner) = (bytes(case, outer), bytes(case, inner));
    let terms = &mut case.terms;
    inner.into_iter().fold(TRUE, |all, (when, address)| {
        let found = outer.iter().fold(FALSE, |found, &(also, other)| {
            let is_same = terms.eq(address, other);
            let is_same = terms.and(also, is_same);
            terms.or(found, is_same)
        });
        let is_covered = terms.implies(when, found);
        terms.and(all, is_covered)
    })
}
