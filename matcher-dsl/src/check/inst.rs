//! `op` and `inst` declarations.

use std::mem::discriminant;

use tinsel_tables::{
    ClassId, Encoding, Features, ImmForm, ImmKindId, InstInfo, Lanes, Leaf, Mixing, OperandInfo, OperandKind, Place,
    Props,
};

use super::Scope;
use super::asm::line_breaks;
use super::compound::Group;
use super::does::Operands;
use super::expr::{Binding, Env, Typed};
use crate::diagnostic::Checked;
use crate::syntax::ast::{Inst, Item, Name, Operand, TypeUnion};
use crate::{Diagnostic, leak, leak_str};

const MAX_OPERANDS: usize = 16;

impl<'a> Scope<'a> {
    /// The third round.
    pub(super) fn declare_inst(&mut self, item: &Item) -> Checked<()> {
        let Item::Inst(inst) = item else { return Ok(()) };
        let (flat, groups) = match self.flatten(inst) {
            Ok(flat) => flat,
            Err(error) => return self.insts.declare(&inst.name, Err(error)).map(drop),
        };
        let info = self.inst_info(&flat, &groups);
        self.insts.declare(&inst.name, info)?;
        self.groups.push(groups);
        Ok(())
    }

    pub(super) fn inst_info(&mut self, inst: &Inst, groups: &[Group]) -> Checked<InstInfo> {
        let operands = leak(self.operands(&inst.operands, &inst.type_variables, inst.generic)?);
        let results = inst.operands.iter().take_while(|operand| operand.out).count();
        let type_variables: Vec<_> =
            inst.type_variables.iter().map(|each| self.type_union(&each.1)).collect::<Checked<_>>()?;
        let missing = |clause: &str| Diagnostic::new(inst.name.span, format!("`{}` has no `{clause}`", inst.name.text));

        let statement = inst.does.as_ref().ok_or_else(|| missing("does"))?;
        let mut env = self.contents_env(operands, results, groups);
        env.mem = inst.generic.then_some((0, 0));
        let does = self.effects(statement, Operands { all: operands, results }, &mut env)?;
        self.check_results_are_set(&does, Operands { all: operands, results }, &inst.operands)?;

        let props = self.props_of(&does);
        let mut info = InstInfo {
            name: leak_str(&inst.name.text),
            operands,
            results: results as u8,
            props,
            type_variables: leak(type_variables),
            requires: None,
            commutes: None,
            accesses: 0,
            align: 1,
            orders: None,
            reaches: None,
            needs: Features::EMPTY,
            cost: 1,
            latency: 1,
            timing: None,
            lanes: lanes_of(inst)?,
            does: leak(does),
            asm: &[],
            lines: 1,
            encoding: Encoding::EMPTY,
            relaxed: None,
            pooled: None,
            shorter: &[],
        };
        let is_pooled = names_after(inst, "pooled").is_some();
        if !inst.generic && !is_pooled {
            if inst.asm.is_empty() {
                return Err(missing("asm"));
            }
            info.asm = self.asm(&inst.asm, operands, groups)?;
            info.lines = (1 + line_breaks(info.asm)).try_into().unwrap_or(u8::MAX);
            // With no text either, it only tells the passes something.
            if inst.bits.is_some() || !info.asm.is_empty() {
                let (fields, span) = inst.bits.as_ref().ok_or_else(|| missing("bits"))?;
                info.encoding = self.encoding(fields, *span, operands, groups)?;
            }
            info.cost = info.encoding.shortest() as u16;
        } else if let Some(span) = inst.asm.first().map(|asm| asm.text.span).or(inst.bits.as_ref().map(|bits| bits.1)) {
            return Err(match inst.generic {
                true => {
                    Diagnostic::new(span, "an `op` is never emitted").help("declare a machine instruction with `inst`")
                }
                false => Diagnostic::new(span, "a pooled instruction is emitted as its load and its data"),
            });
        } else if inst.generic {
            info.props |= Props::GENERIC;
        }
        self.apply_clauses(inst, groups, &mut info)?;
        if is_pooled {
            // The passes weigh an instruction by the length of its encoding.
            info.encoding.bytes = leak(vec![0; info.cost.into()]);
        }
        super::predication::note_conditions(inst, &mut info)?;
        Ok(info)
    }

    fn apply_clauses(&mut self, inst: &Inst, groups: &[Group], info: &mut InstInfo) -> Checked<()> {
        for (word, names) in &inst.name_clauses {
            match word.text.as_str() {
                "is" => {
                    for name in names {
                        info.props |= Props::named(&name.text).ok_or_else(|| {
                            Diagnostic::new(name.span, format!("unknown property `{}`", name.text))
                                .suggest(&name.text, Props::NAMED.iter().map(|prop| prop.1))
                        })?;
                    }
                }
                "needs" => info.needs |= self.feature_set(names)?,
                "commutes" => {
                    let input = |name: &Name| {
                        let index = info.operands.iter().position(|operand| operand.name == name.text);
                        index.filter(|&index| index >= info.results.into()).map(|index| index as u8)
                    };
                    let pair = if let [a, b] = &names[..] { input(a).zip(input(b)) } else { None };
                    info.commutes =
                        Some(pair.ok_or_else(|| Diagnostic::new(word.span, "`commutes` names two inputs"))?);
                }
                _ => {}
            }
        }
        info.accesses = info.props.intersects(Props::LOADS | Props::STORES).into();
        for (word, term) in &inst.term_clauses {
            match word.text.as_str() {
                "requires" => {
                    // A machine instruction's registers stand for their numbers here, and so its results have a value.
                    let mut env = match inst.generic {
                        true => self.operand_env(info.operands, info.results.into()),
                        false => self.numbers_env(info.operands, groups),
                    };
                    info.requires = Some(self.expr(term, &mut env)?);
                }
                "accesses" => info.accesses = self.number(term)?,
                "aligned" => info.align = self.number(term)?,
                "reaches" => info.reaches = Some(self.number(term)?),
                "orders" => {
                    let mut env = self.operand_env(info.operands, info.results.into());
                    env.mem = (inst.generic && info.accesses > 0).then_some((0, 0));
                    let orderings = self.kinds.find(&Name { text: "Ordering".to_owned(), span: word.span })?.0;
                    info.orders = Some(self.typed(term, &mut env, Some(ImmKindId(orderings as u8)))?.id);
                }
                "latency" => match self.timing(term) {
                    Some((timing, cycles)) => (info.timing, info.latency) = (Some(timing), cycles),
                    None => info.latency = self.number(term)?,
                },
                _ => info.cost = self.number(term)?,
            }
        }
        Ok(())
    }

    pub(super) fn operands(
        &self,
        written: &[Operand],
        type_variables: &[(Name, TypeUnion)],
        generic: bool,
    ) -> Checked<Vec<OperandInfo>> {
        let mut operands: Vec<OperandInfo> = Vec::new();
        for (index, operand) in written.iter().enumerate() {
            let (name, kind) = (&operand.name, &operand.kind);
            let error = |message: &str| Err(Diagnostic::new(name.span, message));
            if operands.iter().any(|earlier| earlier.name == name.text) {
                return error("two operands have this name");
            } else if operand.out && written[..index].iter().any(|earlier| !earlier.out) {
                return error("results come before inputs");
            } else if index == MAX_OPERANDS {
                return error(&format!("an instruction has at most {MAX_OPERANDS} operands"));
            }
            let tied_to = written[..index].iter().position(|result| result.out && result.name.text == kind.text);
            let variable = type_variables.iter().position(|variable| variable.0.text == kind.text);
            let kind = match (tied_to, variable) {
                (Some(result), _) if !operand.out => operands[result].kind,
                (_, Some(variable)) if generic => OperandKind::Typed(variable as u8),
                _ if self.classes.has(&kind.text) && !generic => {
                    OperandKind::Register(ClassId(self.classes.find(kind)?.0 as u8))
                }
                _ if self.kinds.has(&kind.text) && !operand.out => {
                    OperandKind::Immediate(ImmKindId(self.kinds.find(kind)?.0 as u8))
                }
                _ => {
                    let wanted = if generic { "a type variable" } else { "a register class" };
                    let or_kind = if operand.out { "" } else { " or an operand kind" };
                    return Err(Diagnostic::new(kind.span, format!("`{}` is not {wanted}{or_kind}", kind.text))
                        .suggest(
                            &kind.text,
                            self.classes.names().chain(self.kinds.names()).chain(self.compounds.names()),
                        ));
                }
            };
            let tied_to = tied_to.filter(|_| !operand.out).map(|result| result as u8);
            operands.push(OperandInfo { name: leak_str(&name.text), kind, tied_to, early: operand.early });
        }
        let is_used =
            |variable: usize| operands.iter().any(|operand| operand.kind == OperandKind::Typed(variable as u8));
        match type_variables.iter().enumerate().find(|variable| !is_used(variable.0)) {
            Some((_, (name, _))) => Err(Diagnostic::new(name.span, "no operand has this type")),
            None => Ok(operands),
        }
    }

    /// Binds each operand's name. The first `results` can be asked about but not read.
    pub(super) fn operand_env(&mut self, operands: &[OperandInfo], results: usize) -> Env {
        let mut env = Env::default();
        for (index, operand) in operands.iter().enumerate() {
            let place = Place::root(index as u8);
            let id = self.leaf(Leaf::Operand(place));
            let binding = match operand.kind {
                OperandKind::Immediate(kind) => Binding::Computed(Typed { id, member_of: self.as_enum(kind) }),
                _ => Binding::Value { place, contents: (index >= results).then_some(id) },
            };
            env.bind(operand.name, binding);
        }
        env
    }

    /// What `does` sees.
    pub(super) fn contents_env(&mut self, operands: &[OperandInfo], results: usize, groups: &[Group]) -> Env {
        let mut env = self.operand_env(operands, results);
        for (index, variable) in env.variables.iter_mut().enumerate() {
            if let Some(window) = self.window(operands, index, results) {
                variable.1 = Binding::Window(window);
            }
        }
        groups.iter().for_each(|group| group.bind(&mut env));
        env.in_does = true;
        env
    }

    /// What `asm`, `bits` and `requires` see.
    pub(super) fn numbers_env(&mut self, operands: &[OperandInfo], groups: &[Group]) -> Env {
        let mut env = self.operand_env(operands, 0);
        for (index, variable) in env.variables.iter_mut().enumerate() {
            if let Binding::Value { contents, .. } = &mut variable.1 {
                *contents = Some(self.as_number(index, operands[index].kind));
            }
        }
        groups.iter().for_each(|group| group.bind(&mut env));
        env.sees_numbers = true;
        env
    }

    /// The relaxed form may be declared after the instruction.
    pub(super) fn link_relaxed_form(&mut self, inst: &Inst) -> Checked<()> {
        let Some([name, ..]) = names_after(inst, "relax") else { return Ok(()) };
        let ((own, info), (relaxed, longer)) = (self.opcode(&inst.name)?, self.opcode(name)?);
        let leads_back = std::iter::successors(Some(relaxed), |&next| self.inst(next).relaxed).any(|next| next == own);
        if longer.operands.len() != info.operands.len() || longer.results != info.results || leads_back {
            return Err(Diagnostic::new(name.span, "a relaxed form has the same operands, and does not relax back"));
        }
        self.insts.entries[usize::from(own.0)].1.relaxed = Some(relaxed);
        Ok(())
    }

    /// So may the instructions that a pooled one becomes.
    pub(super) fn link_pool(&mut self, inst: &Inst) -> Checked<()> {
        let Some(names) = names_after(inst, "pooled") else { return Ok(()) };
        let error = |message| Err(Diagnostic::new(names[0].span, message));
        let [load, data] = names else { return error("`pooled` names a load and a data instruction") };
        let ((own, info), (load, loads), (data, holds)) =
            (self.opcode(&inst.name)?, self.opcode(load)?, self.opcode(data)?);
        let split = |info: &InstInfo| info.operands.split_at(info.results.into());
        let form = |inputs: &[OperandInfo]| match *inputs {
            [OperandInfo { kind: OperandKind::Immediate(kind), .. }] => {
                Some(discriminant(&self.kinds[kind.0.into()].form))
            }
            _ => None,
        };
        let kinds = |results: &[OperandInfo]| Vec::from_iter(results.iter().map(|result| result.kind));
        if inst.generic
            || kinds(split(&info).0) != kinds(split(&loads).0)
            || form(split(&loads).1) != Some(discriminant(&ImmForm::Label))
        {
            return error("the load has the results of the pooled instruction, and takes a label");
        } else if !holds.props.contains(Props::DATA)
            || form(split(&info).1).is_none_or(|own| form(holds.operands) != Some(own))
        {
            return error("a pooled instruction takes one number or symbol, and so does its `data` instruction");
        }
        self.insts.entries[usize::from(own.0)].1.pooled = Some((load, data));
        Ok(())
    }

    pub(super) fn add_variant(&mut self, kind: &'a Name, base: &Name, variant: &Name) -> Checked<()> {
        let (from, to) = (self.opcode(base)?.0, self.opcode(variant)?.0);
        let operands = self.inst(from).operands.len();
        let takes_one_more = self.inst(to).operands.len() == operands + 1;
        if let ("predicated", Some(lanes)) = (kind.text.as_str(), &mut self.insts.entries[usize::from(from.0)].1.lanes)
        {
            if !takes_one_more {
                return Err(Diagnostic::new(variant.span, "a predicated form has one more operand, its predicate"));
            }
            lanes.predicated = Some(to);
        }
        if let ("merging", Some(lanes)) = (kind.text.as_str(), &mut self.insts.entries[usize::from(from.0)].1.lanes) {
            lanes.merging = Some(to);
        }
        match self.variants.entry(&kind.text).or_default().insert(from, (to, variant.span)) {
            None => Ok(()),
            Some((_, first)) => {
                let message = format!("`{}` has two `{}` variants", base.text, kind.text);
                Err(Diagnostic::new(variant.span, message).label(first, "the other is declared here"))
            }
        }
    }
}

fn names_after<'i>(inst: &'i Inst, word: &str) -> Option<&'i [Name]> {
    inst.name_clauses.iter().find(|clause| clause.0.text == word).map(|clause| &clause.1[..])
}

fn lanes_of(inst: &Inst) -> Checked<Option<Lanes>> {
    let Some((bits, word)) = &inst.lanes else { return Ok(None) };
    if inst.generic {
        return Err(Diagnostic::new(word.span, "an `op` has the lanes of its types").help("it may be `lanewise`"));
    } else if *bits < 8 || !bits.is_power_of_two() {
        return Err(Diagnostic::new(word.span, "lanes have 8, 16, 32, 64 or 128 bits"));
    }
    let &(mixing, _) = Mixing::NAMED.iter().find(|named| named.1 == word.text).ok_or_else(|| {
        let words = Mixing::NAMED.map(|named| format!("`{}`", named.1)).join(", ");
        Diagnostic::new(word.span, format!("lanes are one of {words}"))
    })?;
    Ok(Some(Lanes { bits: *bits, mixing, predicated: None, merging: None }))
}
