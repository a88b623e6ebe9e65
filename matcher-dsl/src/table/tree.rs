//! Writes the optimised table: rules share their checks, and switch where they differ in one thing.
//!
//! What defines each operand of the root is looked at once: rules that do not care go into every case of its switch.
//! Deeper down, that would make the table too large. There a rule joins a group only past rules that cannot match with
//! it. Either way the first match is the naive table's.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use tinsel_tables::bytecode::{Check, Hole, Key, Source, Writer};
use tinsel_tables::{RuleId, RuleSet};

use super::overlap::{as_equality, exclusive};

/// Larger values are tested one by one, which keeps switches small.
const MAX_SWITCHED_VALUE: u128 = 64;
/// The most copies of rules that do not care about an operand that one switch makes.
const MAX_COPIES: usize = 400;

/// A rule, and the checks that it has still to pass.
type Candidate = (RuleId, Vec<Check>);

pub fn write(rules: &RuleSet, candidates: impl Iterator<Item = Candidate>) -> Vec<u8> {
    let mut tree = Tree { rules, table: Writer::default(), written: FxHashMap::default() };
    tree.alternatives(candidates.collect());
    tree.table.finish()
}

struct Tree<'a> {
    rules: &'a RuleSet,
    table: Writer,
    /// Where each list of candidates was written. Failure goes by the interpreter's stack, so one copy serves every switch.
    written: FxHashMap<Vec<Candidate>, usize>,
}

impl Tree<'_> {
    fn alternatives(&mut self, mut candidates: Vec<Candidate>) {
        if candidates.is_empty() {
            self.table.fail();
        }
        while let Some(first) = candidates.first() {
            if let Some(source) = first.1.iter().find_map(near_source)
                && self.decide(&candidates, source)
            {
                return;
            }
            let lead = first.1.first().copied();
            let (group, rest) = match lead {
                Some(lead) => self.gather(candidates, lead),
                None => (vec![candidates.remove(0)], candidates),
            };
            let resume = (!rest.is_empty()).then(|| self.table.try_());
            match lead {
                Some(lead) => self.group(group, lead),
                None => self.table.accept(group[0].0),
            }
            if resume.is_some_and(|resume| self.point_at(resume, &rest)) {
                return;
            }
            candidates = rest;
        }
    }

    /// Points a jump at the table for some candidates, and says whether that is written. If not, it must come next.
    fn point_at(&mut self, hole: Hole, candidates: &[Candidate]) -> bool {
        let start = self.written.get(candidates).copied();
        self.table.fill(hole, start.unwrap_or(self.table.offset()));
        if start.is_none() {
            self.written.insert(candidates.to_vec(), self.table.offset());
        }
        start.is_some()
    }

    /// Writes all the candidates under one switch on an opcode, unless that would copy too many.
    fn decide(&mut self, candidates: &[Candidate], source: Source) -> bool {
        let wanted = |(_, checks): &Candidate| {
            checks.iter().enumerate().find_map(|(index, check)| match *check {
                Check::Opcode(from, opcode) if from == source => Some((index, opcode.0)),
                _ => None,
            })
        };
        let wanted: Vec<_> = candidates.iter().map(wanted).collect();
        let mut cases: BTreeMap<u16, Vec<Candidate>> =
            wanted.iter().flatten().map(|each| (each.1, Vec::new())).collect();
        let indifferent = wanted.iter().filter(|wanted| wanted.is_none()).count();
        if cases.len() * indifferent > MAX_COPIES {
            return false;
        }
        let mut default = Vec::new();
        for (mut candidate, wanted) in candidates.iter().cloned().zip(wanted) {
            match wanted {
                Some((index, opcode)) => {
                    candidate.1.remove(index);
                    cases.entry(opcode).or_default().push(candidate);
                }
                None => cases.values_mut().chain([&mut default]).for_each(|case| case.push(candidate.clone())),
            }
        }
        self.switch(Key::Opcode(source), cases, default);
        true
    }

    /// What a check could be switched on.
    fn key(&self, check: Check) -> Option<Key> {
        match check {
            Check::Opcode(source, _) => Some(Key::Opcode(source)),
            Check::Type(place, _) => Some(Key::Type(place)),
            Check::Guard(guard) => as_equality(self.rules, guard)
                .filter(|equality| equality.1 <= MAX_SWITCHED_VALUE)
                .map(|equality| Key::Value(equality.0)),
            Check::Same(..) | Check::SameType(..) => None,
        }
    }

    /// The values of its key that pass a check.
    fn values(&self, check: Check) -> Vec<u16> {
        match check {
            Check::Opcode(_, opcode) => vec![opcode.0],
            Check::Type(_, types) => types.shapes().map(|shape| shape.index() as u16).collect(),
            Check::Guard(guard) => Vec::from_iter(as_equality(self.rules, guard).map(|equality| equality.1 as u16)),
            Check::Same(..) | Check::SameType(..) => Vec::new(),
        }
    }

    /// Which of `checks` looks at the same thing as `lead`.
    fn position_like(&self, checks: &[Check], lead: Check) -> Option<usize> {
        let lead_key = self.key(lead);
        checks.iter().position(|&check| check == lead || lead_key.is_some() && self.key(check) == lead_key)
    }

    /// Splits off the candidates that can be tried together on what `lead` looks at.
    fn gather(&self, candidates: Vec<Candidate>, lead: Check) -> (Vec<Candidate>, Vec<Candidate>) {
        let (mut group, mut rest) = (Vec::new(), Vec::<Candidate>::new());
        for candidate in candidates {
            let joins = self.position_like(&candidate.1, lead).is_some()
                && rest.iter().all(|passed| exclusive(self.rules, &passed.1, &candidate.1));
            if joins { &mut group } else { &mut rest }.push(candidate);
        }
        (group, rest)
    }

    fn group(&mut self, group: Vec<Candidate>, lead: Check) {
        let mut decided: Vec<(Check, Candidate)> = Vec::new();
        for (rule, mut checks) in group {
            let index = self.position_like(&checks, lead).expect("it joined the group by this check");
            decided.push((checks.remove(index), (rule, checks)));
        }
        let Some(key) = self.key(lead).filter(|_| decided.iter().any(|each| each.0 != lead)) else {
            self.table.check(lead);
            return self.alternatives(decided.into_iter().map(|each| each.1).collect());
        };
        let mut cases: BTreeMap<u16, Vec<Candidate>> = BTreeMap::new();
        for (check, candidate) in decided {
            for value in self.values(check) {
                cases.entry(value).or_default().push(candidate.clone());
            }
        }
        self.switch(key, cases, Vec::new());
    }

    fn switch(&mut self, key: Key, cases: BTreeMap<u16, Vec<Candidate>>, default: Vec<Candidate>) {
        let (first, last) =
            (cases.keys().next().map_or(0, |&first| first), cases.keys().last().map_or(0, |&last| last));
        let (otherwise, holes) = self.table.switch(key, first, last - first + 1);
        let cases = cases.into_iter().map(|(value, candidates)| (holes[usize::from(value - first)], candidates));
        for (hole, candidates) in [(otherwise, default)].into_iter().chain(cases) {
            if !candidates.is_empty() && !self.point_at(hole, &candidates) {
                self.alternatives(candidates);
            }
        }
    }
}

/// The instruction whose opcode a check tests, if that is the root or is reached straight from it.
fn near_source(check: &Check) -> Option<Source> {
    match *check {
        Check::Opcode(Source::Def { of, .. }, _) if of.inst != 0 => None,
        Check::Opcode(source, _) => Some(source),
        _ => None,
    }
}
