//! Remembers the forms that have been proved, by a hash of all that their proof reads.

use std::fmt::Debug;
use std::fs::{File, OpenOptions};
use std::io::Write;
use std::path::Path;
use std::time::Duration;

use rustc_hash::FxHashMap;
use tinsel_tables::{Encoding, InstInfo, Opcode, Rule, RuleSet, Shortening, Stage};
use xxhash_rust::xxh3::Xxh3;

use super::Prover;
use super::builtins::reduction_step;
use super::declarations::Declaration;
use super::legality::Legality;
use super::pattern::Pattern;

/// Changes with the source of the prover and of the tables' arithmetic, so that no version believes another's proofs.
const PROVER: &str = env!("TINSEL_PROVER_HASH");

/// Hashes of the parts of a rule set, which do not depend on where in it those are.
#[derive(Default)]
pub struct Fingerprints {
    /// The `legalize` clauses of each opcode.
    clauses: Vec<u128>,
    /// What all proofs rest on: the prover, the solver and the registers.
    machine: u128,
    timeout: Duration,
    exprs: Vec<u128>,
    kinds: Vec<u128>,
    insts: Vec<u128>,
}

impl Fingerprints {
    pub fn new(rules: &RuleSet, legality: &Legality, prover: &Prover) -> Fingerprints {
        let mut prints = Fingerprints { timeout: prover.solver.timeout, ..Fingerprints::default() };
        for expr in rules.exprs {
            prints.exprs.push(prints.of(expr));
        }
        prints.kinds = rules.imm_kinds.iter().map(|kind| prints.of(kind)).collect();
        let encoding = Encoding::EMPTY;
        let meaning = |inst: &InstInfo| InstInfo { asm: &[], encoding, relaxed: None, shorter: &[], cost: 0, ..*inst };
        prints.insts = rules.insts.iter().map(|inst| prints.of(&meaning(inst))).collect();
        // A new field must be put here or passed over on purpose.
        let RuleSet {
            features,
            cpus,
            registers,
            classes,
            banks,
            roles,
            abi,
            disjoint_spaces,
            // Each proof's own hash has what it uses of these.
            imm_kinds: _,
            insts: _,
            guards: _,
            exprs: _,
            rules: _,
            naive_tables: _,
            // No proof reads these, or they follow from the rest.
            files: _,
            settings: _,
            relocations: _,
            inline_asm: _,
            syntax: _,
            units: _,
            intrinsics: _,
            guard_texts: _,
            tables: _,
            always_legal: _,
        } = *rules;
        let steps: Vec<_> = rules.insts.iter().filter_map(|info| reduction_step(rules, info)).collect();
        let settings = (PROVER, prover.solver.identity(), prover.every_width);
        prints.machine = prints.of(&(
            settings,
            features,
            cpus,
            registers,
            classes,
            banks,
            roles.registers,
            abi,
            disjoint_spaces,
            steps,
        ));
        for opcode in (0..rules.insts.len() as u16).map(Opcode) {
            let clauses =
                legality.clauses(opcode).iter().map(|clause| (&clause.checks, clause.rule.action, clause.rule.file));
            prints.clauses.push(prints.of(&(clauses.collect::<Vec<_>>(), legality.is_selected_as_atomic(opcode))));
        }
        prints
    }

    /// Hashes the `Debug` text, which misses no field, with the hash of what each index stands for in its place.
    fn of(&self, part: &dyn Debug) -> u128 {
        let (text, mut hasher) = (format!("{part:?}"), Xxh3::new());
        let tables = [("ExprId", &self.exprs), ("ImmKindId", &self.kinds), ("Opcode", &self.insts)];
        let mut table: Option<&Vec<u128>> = None;
        for piece in text.split_inclusive(['(', ')']) {
            let word = &piece[..piece.len() - usize::from(piece.ends_with(['(', ')']))];
            match table.and_then(|table| table.get(word.parse::<usize>().ok()?)) {
                Some(hash) => hasher.update(&hash.to_le_bytes()),
                None => hasher.update(piece.as_bytes()),
            }
            table = tables.iter().find(|table| word.ends_with(table.0)).map(|table| table.1);
        }
        hasher.digest128()
    }

    /// A rule that is marked `unproved` has a `mark`, with the width after `above`.
    pub fn rewrite(&self, pattern: &Pattern, mark: Option<Option<u32>>) -> u128 {
        let nodes = pattern.nodes.iter().filter(|_| pattern.rule.stage != Stage::Combine);
        let clauses: Vec<_> = nodes.map(|node| self.clauses[usize::from(node.opcode.0)]).collect();
        let rule = Rule { name: "", file: 0, line: 0, checks: 0, ..*pattern.rule };
        // Such a rule is tested wherever the solver runs out of time.
        let patience = mark.map(|width| (width, self.timeout));
        self.of(&(self.machine, patience, rule, &pattern.checks, clauses))
    }

    pub fn declaration(&self, rules: &RuleSet, declaration: &Declaration) -> Option<u128> {
        Some(match *declaration {
            // It rests on the clause's place among the others, and seldom needs the solver.
            Declaration::Libcall(..) => return None,
            // These two read more of an instruction than its meaning.
            Declaration::Encoding(opcode) => self.of(&(self.machine, declaration, rules.inst(opcode).encoding)),
            Declaration::Sequence(opcode, _) => self.of(&(self.machine, declaration, rules.inst(opcode).asm)),
            _ => self.of(&(self.machine, declaration)),
        })
    }

    pub fn shortening(&self, long: usize, rule: &Shortening) -> u128 {
        self.of(&(self.machine, self.insts[long], Shortening { file: 0, line: 0, ..*rule }))
    }
}

/// A file with a line for each form that holds. Lines are only added, so several runs can share it.
#[derive(Default)]
pub struct Cache {
    /// Whether anything matches the form.
    known: FxHashMap<u128, bool>,
    file: Option<File>,
}

impl Cache {
    /// A cache that cannot be read is empty, and one that cannot be written forgets.
    pub fn open(directory: &Path) -> Cache {
        let path = directory.join(format!("proofs-{PROVER}"));
        let entry = |line: &str| match line.split_once(' ')? {
            (hash, applies) if hash.len() == 32 => Some((u128::from_str_radix(hash, 16).ok()?, applies.parse().ok()?)),
            _ => None,
        };
        let known =
            String::from_utf8_lossy(&std::fs::read(&path).unwrap_or_default()).lines().filter_map(entry).collect();
        let _ = std::fs::create_dir_all(directory);
        Cache { known, file: OpenOptions::new().create(true).append(true).open(path).ok() }
    }

    pub fn get(&self, fingerprint: u128) -> Option<bool> {
        self.known.get(&fingerprint).copied()
    }

    pub fn put(&self, fingerprint: u128, applies: bool) {
        if let Some(mut file) = self.file.as_ref() {
            let _ = file.write_all(format!("{fingerprint:032x} {applies}\n").as_bytes());
        }
    }
}
