//! Writes the optimised table: rules share their checks, and switch where they differ in one thing.
//!
//! A rule joins a group only past rules that cannot match with it, so the first match is the naive table's.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use tinsel_tables::bytecode::{Check, Key, Writer};
use tinsel_tables::{RuleId, RuleSet};

use super::overlap::{as_equality, exclusive};

/// Larger values are tested one by one, which keeps switches small.
const MAX_SWITCHED_VALUE: u128 = 64;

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
    /// Where each case was written. Failure goes by the interpreter's stack, so one copy serves every switch.
    written: FxHashMap<Vec<Candidate>, usize>,
}

impl Tree<'_> {
    fn alternatives(&mut self, mut candidates: Vec<Candidate>) {
        if candidates.is_empty() {
            self.table.fail();
        }
        while let Some(first) = candidates.first() {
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
            resume.into_iter().for_each(|resume| self.table.fill(resume, self.table.offset()));
            candidates = rest;
        }
    }

    /// What a check could be switched on, and the values that pass it.
    fn cases(&self, check: Check) -> Option<(Key, Vec<u16>)> {
        match check {
            Check::Opcode(source, opcode) => Some((Key::Opcode(source), vec![opcode.0])),
            Check::Type(place, types) => {
                Some((Key::Type(place), types.shapes().map(|shape| shape.index() as u16).collect()))
            }
            Check::Guard(guard) => {
                let (value, number) =
                    as_equality(self.rules, guard).filter(|equality| equality.1 <= MAX_SWITCHED_VALUE)?;
                Some((Key::Value(value), vec![number as u16]))
            }
            Check::Same(..) | Check::SameType(..) => None,
        }
    }

    /// Which of `checks` looks at the same thing as `lead`.
    fn position_like(&self, checks: &[Check], lead: Check) -> Option<usize> {
        let key = |check| self.cases(check).map(|cases| cases.0);
        let lead_key = key(lead);
        checks.iter().position(|&check| check == lead || lead_key.is_some() && key(check) == lead_key)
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
        let Some((key, _)) = self.cases(lead).filter(|_| decided.iter().any(|each| each.0 != lead)) else {
            self.table.check(lead);
            return self.alternatives(decided.into_iter().map(|each| each.1).collect());
        };
        let mut cases: BTreeMap<u16, Vec<Candidate>> = BTreeMap::new();
        for (check, candidate) in decided {
            for value in self.cases(check).into_iter().flat_map(|cases| cases.1) {
                cases.entry(value).or_default().push(candidate.clone());
            }
        }
        let (first, last) =
            (cases.keys().next().map_or(0, |&first| first), cases.keys().last().map_or(0, |&last| last));
        let holes = self.table.switch(key, first, last - first + 1);
        for (value, candidates) in cases {
            let here = self.table.offset();
            let start = *self.written.entry(candidates.clone()).or_insert(here);
            self.table.fill(holes[usize::from(value - first)], start);
            if start == here {
                self.alternatives(candidates);
            }
        }
    }
}
