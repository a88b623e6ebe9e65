//! Every template of a rule set, by its mnemonic. It is built when something is first assembled.

use std::sync::{Mutex, PoisonError};

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use tinsel_ir::tables::platform::Syntax;
use tinsel_ir::tables::{ImmForm, Opcode, OperandKind, Props, RuleSet};

use super::choice::{domain, name_of};
use super::template::{Atom, Encodable, Meaning, Test, Token, spellings, tokens};

/// Stands for a condition in a key. No mnemonic has it.
const CONDITION: u8 = b'?';
/// The most mnemonics that one template may stand for.
const MAX_MNEMONICS: usize = 4096;

/// The operands that a mnemonic gives.
type Preset = SmallVec<[(u8, i64); 1]>;

pub(super) struct Template {
    /// Of what follows the mnemonic.
    pub tokens: &'static [Token],
    pub tests: &'static [Test],
    pub preset: Preset,
    pub meaning: Meaning,
}

pub(in crate::assembler) struct Index {
    pub rules: &'static RuleSet,
    pub syntax: Syntax,
    comment: &'static str,
    /// With no width. What can be encoded comes before aliases.
    by_mnemonic: FxHashMap<Vec<u8>, Vec<Template>>,
    /// The aliases whose mnemonic is their first hole.
    pub(super) for_any: Vec<Template>,
    synonyms: FxHashMap<&'static [u8], &'static [u8]>,
    registers: FxHashSet<Vec<u8>>,
    /// Each spelling of a guard's condition, with its name in the rules.
    conditions: Vec<(Vec<u8>, &'static str)>,
}

impl Index {
    pub fn of(rules: &'static RuleSet, comment: &'static str) -> &'static Index {
        static BUILT: Mutex<Vec<&'static Index>> = Mutex::new(Vec::new());
        let mut built = BUILT.lock().unwrap_or_else(PoisonError::into_inner);
        let known = built.iter().copied().find(|index| std::ptr::eq(index.rules, rules) && index.comment == comment);
        known.unwrap_or_else(|| {
            let index = &*Box::leak(Box::new(Index::build(rules, comment)));
            built.push(index);
            index
        })
    }

    fn build(rules: &'static RuleSet, comment: &'static str) -> Index {
        let syntax = rules.unpack_syntax();
        let parts = rules.classes.iter().flat_map(|class| class.parts).map(|part| part.name);
        let registers = rules.registers.iter().map(|register| register.name).chain(parts);
        let mut index = Index {
            rules,
            syntax,
            comment,
            by_mnemonic: FxHashMap::default(),
            for_any: Vec::new(),
            synonyms: syntax.synonyms.iter().map(|pair| (pair.0.as_bytes(), pair.1.as_bytes())).collect(),
            registers: registers.map(|name| name.as_bytes().to_ascii_lowercase()).collect(),
            conditions: Vec::new(),
        };
        for guard in rules.guards {
            let ImmForm::Enum(names) = rules.imm_kind(guard.kind).form else { continue };
            let spelled = names.iter().flat_map(|&name| index.ways_to_write(name).map(move |way| (way, name)));
            index.conditions.extend(spelled.collect::<Vec<_>>());
        }
        // In a block, the plain instruction stands for its predicated form.
        let lanes = rules.insts.iter().filter_map(|info| info.lanes);
        let predicated: FxHashSet<_> = lanes.flat_map(|lanes| [lanes.predicated, lanes.merging]).flatten().collect();
        for (opcode, info) in (0..).map(Opcode).zip(rules.insts) {
            if !info.props.intersects(Props::GENERIC | Props::DATA) && !predicated.contains(&opcode) {
                let guard = rules.guards.iter().find(|guard| guard.opcode == opcode);
                let when = syntax.only.iter().find(|only| only.0 == opcode).map_or(&[][..], |only| only.1);
                index.add(Meaning::Encoded(Encodable { info, form: None, guard, when }));
            }
        }
        for form in syntax.forms {
            index.add(Meaning::Encoded(Encodable { info: &form.info, form: Some(form), guard: None, when: &[] }));
        }
        syntax.aliases.iter().for_each(|alias| index.add(Meaning::Alias(alias)));
        index
    }

    fn ways_to_write(&self, name: &str) -> impl Iterator<Item = Vec<u8>> + use<> {
        let own = name.to_ascii_lowercase();
        let others = self.syntax.synonyms.iter().filter(|pair| pair.1 == own).map(|pair| pair.0.into());
        Vec::from_iter(others).into_iter().chain([own.into_bytes()])
    }

    fn add(&mut self, meaning: Meaning) {
        let pieces = match meaning {
            Meaning::Encoded(encodable) => encodable.info.asm,
            Meaning::Alias(alias) => alias.written,
        };
        for spelling in spellings(pieces, self.rules, &self.syntax) {
            let Some((mnemonic, rest)) = spelling.split(self.comment) else { continue };
            let tokens = &*tokens(rest, meaning, self.rules, &self.syntax).leak();
            let tests = &*spelling.tests.clone().leak();
            if let (Meaning::Alias(_), [Atom::Operand(_)]) = (meaning, mnemonic) {
                self.for_any.push(Template { tokens, tests, preset: Preset::new(), meaning });
                continue;
            }
            for (mut key, preset) in self.mnemonics(mnemonic, meaning) {
                key.truncate(self.without_width(&key).0.len());
                self.by_mnemonic.entry(key).or_default().push(Template { tokens, tests, preset, meaning });
            }
        }
    }

    fn mnemonics(&self, atoms: &[Atom], meaning: Meaning) -> Vec<(Vec<u8>, Preset)> {
        let mut all = vec![(Vec::new(), Preset::new())];
        for &atom in atoms {
            let ends: Vec<(Vec<u8>, _)> = match (atom, meaning) {
                (Atom::Byte(byte), _) => {
                    all.iter_mut().for_each(|each| each.0.push(byte));
                    continue;
                }
                (Atom::Condition(otherwise), _) => vec![(otherwise.into(), None), (vec![CONDITION], None)],
                (Atom::Operand(operand) | Atom::Number(operand, _), Meaning::Encoded(Encodable { info, .. })) => {
                    let kind: OperandKind = info.operands[usize::from(operand)].kind;
                    let ways = |value| {
                        let name = name_of(kind, value, self.rules).filter(|_| atom == Atom::Operand(operand));
                        let name = name.map_or_else(|| value.to_string(), str::to_owned);
                        self.ways_to_write(&name).map(move |way| (way, Some((operand, value))))
                    };
                    domain(kind, self.rules).into_iter().flat_map(ways).collect()
                }
                _ => Vec::new(),
            };
            let joined = |start: &(Vec<u8>, Preset), end: &(Vec<u8>, Option<(u8, i64)>)| {
                ([&start.0[..], &end.0].concat(), start.1.iter().copied().chain(end.1).collect())
            };
            all = all
                .iter()
                .flat_map(|start| ends.iter().map(move |end| joined(start, end)))
                .take(MAX_MNEMONICS)
                .collect();
        }
        all
    }

    /// A mnemonic without any ending that asks for a size, and that size.
    pub fn without_width<'m>(&self, mnemonic: &'m [u8]) -> (&'m [u8], Option<u8>) {
        let mut widths = self.syntax.widths.iter();
        widths
            .find_map(|width| Some((mnemonic.strip_suffix(width.0.as_bytes())?, Some(width.1))))
            .unwrap_or((mnemonic, None))
    }

    /// The templates for a mnemonic with no width, in groups, each with the condition that it takes the mnemonic to hold.
    pub(super) fn find(&'static self, mnemonic: &[u8]) -> SmallVec<[(&'static [Template], Option<&'static str>); 2]> {
        let mut found: SmallVec<_> = self.by_mnemonic.get(mnemonic).map(|all| (&all[..], None)).into_iter().collect();
        for at in 1..mnemonic.len().min(usize::from(u8::MAX)) {
            for (spelled, name) in self.conditions.iter().filter(|condition| condition.0.first() == Some(&mnemonic[at]))
            {
                let Some(rest) = mnemonic[at..].strip_prefix(&spelled[..]) else { continue };
                let key = [&mnemonic[..at], &[CONDITION], rest].concat();
                found.extend(self.by_mnemonic.get(&key).map(|all| (&all[..], Some(*name))));
            }
        }
        found
    }

    pub fn knows(&self, mnemonic: &[u8]) -> bool {
        self.by_mnemonic.contains_key(mnemonic)
    }

    pub fn has_encoding(&self, mnemonic: &[u8]) -> bool {
        self.by_mnemonic.get(mnemonic).is_some_and(|all| matches!(all[0].meaning, Meaning::Encoded(_)))
    }

    /// What a word in lower case may stand for.
    pub fn synonym(&self, word: &[u8]) -> Option<&'static [u8]> {
        self.synonyms.get(word).copied()
    }

    pub(super) fn is_register(&self, word: &[u8]) -> bool {
        self.registers.contains(word)
    }
}
