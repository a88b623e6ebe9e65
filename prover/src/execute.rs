//! Runs one instruction on terms, by its `does`.

use tinsel_tables::{Effect, ExprId, Flags, InstInfo, Leaf, MemField, PhysReg, Props, Ty};

use super::case::{Case, Datum, Going, Stop};
use super::expr::{Inputs, Locals, Value};
use super::logic::{FALSE, TRUE, Term, WORD};
use super::run::{Event, Run};
use super::vectors::is_lanewise;

/// An instruction with its operands.
pub struct Instruction<'a> {
    pub info: &'static InstInfo,
    /// For each operand its type, or an integer as wide as it.
    pub types: &'a [Ty],
    pub inputs: &'a [Datum],
    pub flags: Flags,
    /// Whether it may have more flags than those.
    pub has_unknown_flags: bool,
    /// The size of its memory operand.
    pub size: u32,
}

impl Instruction<'_> {
    pub fn execute(&self, case: &mut Case, run: &mut Run) -> Going<Vec<Datum>> {
        let results = usize::from(self.info.results);
        let lanes = self.types.first().map_or(1, |ty| ty.lanes());
        if let Some(values) = super::builtins::execute(self, case, run)? {
            return Ok(values);
        }
        if lanes == 1 || !is_lanewise(self.info) {
            let mut values = self.execute_whole(case, run)?;
            for (value, ty) in values.iter_mut().zip(self.types) {
                value.poison = value.poison.repeat(ty.lanes() as usize);
            }
            super::poison::keep_apart(case, run, self, &mut values);
            return Ok(values);
        }
        let types: Vec<_> = self.types.iter().map(|ty| ty.element()).collect();
        let mut by_lane = Vec::new();
        for lane in 0..lanes {
            let of_lane = |(input, ty): (&Datum, &Ty)| match ty.is_vector() {
                true => Datum { bits: case.lane(input.bits, *ty, lane), poison: vec![input.poison[lane as usize]] },
                false => input.clone(),
            };
            let inputs: Vec<_> = self.inputs.iter().zip(&self.types[results..]).map(of_lane).collect();
            by_lane.push(Instruction { types: &types, inputs: &inputs, ..*self }.execute_whole(case, run)?);
        }
        let gather = |result: usize| Datum {
            bits: case.terms.join(&by_lane.iter().map(|lane| lane[result].bits).collect::<Vec<_>>()),
            poison: by_lane.iter().map(|lane| lane[result].poison[0]).collect(),
        };
        Ok((0..results).map(gather).collect())
    }

    fn execute_whole(&self, case: &mut Case, run: &mut Run) -> Going<Vec<Datum>> {
        let poisoned: Vec<_> = self.inputs.iter().map(|input| case.terms.any(input.poison.iter().copied())).collect();
        let mut poison = case.terms.any(poisoned.iter().copied());
        // How poison spreads is not part of a `does`. These three are the exceptions to "from any input".
        match (self.info.name, self.inputs) {
            ("G_IMPLICIT_DEF", _) => {
                let poison = vec![if case.undefined_is_poison { TRUE } else { FALSE }];
                return Ok(vec![Datum { bits: run.choice(case, self.types[0].bits()), poison }]);
            }
            ("G_FREEZE", [x]) => {
                let any = run.choice(case, self.types[0].bits());
                return Ok(vec![case.terms.ite(poison, any, x.bits).into()]);
            }
            ("G_SELECT", [condition, _, _]) => {
                let chosen = case.terms.ite(condition.bits, poisoned[1], poisoned[2]);
                poison = case.terms.or(poisoned[0], chosen);
            }
            _ => {}
        }
        if self.info.props.contains(Props::GENERIC) && self.types.iter().any(|ty| ty.bits() > WORD) {
            return self.move_wide(case, run, poison);
        }
        let results = usize::from(self.info.results);
        let mut frame = Frame { inst: self, run, poisoned, poison, results: vec![None; results], written: Vec::new() };
        frame.effects(case, self.info.does, &mut Locals::default(), TRUE)?;
        let mut values: Vec<_> = (0..results).map(|index| frame.result(case, index)).collect();
        if let Some(first) = values.first_mut() {
            *first = match self.has_unknown_flags {
                true => super::flags::loosened_by_any(case, frame.run, self.info, self.types[0], *first),
                false => super::flags::loosened(case, frame.run, self.flags, self.types[0], *first),
            };
        }
        frame.run.set_by_name.extend(frame.written.iter().map(|written| written.0));
        frame.run.registers.append(&mut frame.written);
        Ok(values.into_iter().map(|bits| Datum { bits, poison: vec![frame.poison] }).collect())
    }

    /// No `does` can take more than a word whole, but these only move it.
    fn move_wide(&self, case: &mut Case, run: &mut Run, poison: Term) -> Going<Vec<Datum>> {
        let is_whole = 8 * self.size == self.types[0].bits();
        match (self.info.name, self.inputs) {
            ("COPY" | "G_BITCAST", [x]) if self.types[0].bits() == self.types[1].bits() => {
                Ok(vec![Datum { bits: x.bits, poison: vec![poison] }])
            }
            ("G_LOAD", [address]) if is_whole => {
                run.undefined_if(case, run.continues, poison);
                Ok(vec![run.load(case, address.bits, self.size, run.continues)])
            }
            ("G_STORE", [value, address]) if is_whole => {
                run.undefined_if(case, run.continues, address.poison[0]);
                run.store(case, address.bits, value.bits, poison, run.continues);
                Ok(Vec::new())
            }
            _ => Err(Stop::TooWide),
        }
    }
}

struct Frame<'a> {
    inst: &'a Instruction<'a>,
    run: &'a mut Run,
    /// Whether each input is poison.
    poisoned: Vec<Term>,
    /// Whether the results are.
    poison: Term,
    results: Vec<Option<Term>>,
    written: Vec<(PhysReg, Term)>,
}

impl Inputs for Frame<'_> {
    fn leaf(&mut self, case: &mut Case, leaf: Leaf) -> Going<Value> {
        let inst = self.inst;
        Ok(match leaf {
            Leaf::Operand(place) => match usize::from(place.operand).checked_sub(inst.info.results.into()) {
                Some(input) => Value::vector(inst.inputs[input].bits),
                None => Value::default(),
            },
            Leaf::Word(operand, index) => {
                Value::vector(case.terms.extract(self.input(operand), u32::from(index) * WORD, WORD))
            }
            Leaf::Width(place) => Value::number(&mut case.terms, inst.types[usize::from(place.operand)].element_bits()),
            Leaf::Mem { field: MemField::Size, .. } => Value::number(&mut case.terms, inst.size),
            Leaf::HasFlags(_, flags) if inst.flags.contains(flags) => Value::vector(TRUE),
            Leaf::HasFlags(..) => Value::vector(if inst.has_unknown_flags { case.terms.fresh(1) } else { FALSE }),
            Leaf::Feature(index) => feature(case, index),
            Leaf::Register(reg) => Value::vector(self.run.register(case, reg)),
            Leaf::Undefined(width) => Value::vector(self.run.choice(case, width.into())),
            _ => {
                return Err(Stop::Unknown(format!(
                    "the meaning of `{}` reads what the prover does not model",
                    inst.info.name
                )));
            }
        })
    }

    fn load(&mut self, case: &mut Case, address: Term, bytes: u32, when: Term) -> Value {
        self.needs_address(case, when);
        let loaded = self.run.load(case, address, bytes, when);
        self.poison = case.terms.or(self.poison, loaded.poison[0]);
        Value::vector(loaded.bits)
    }
}

/// Whether the CPU has a feature.
pub fn feature(case: &mut Case, index: u8) -> Value {
    Value::vector(case.terms.var(&format!("has({})", case.rules.features[usize::from(index)]), 1))
}

impl Frame<'_> {
    /// A result that has not been set keeps the input that is tied to it, if there is one.
    fn result(&mut self, case: &mut Case, index: usize) -> Term {
        let Instruction { info, types, inputs, .. } = self.inst;
        let tied = info.operands[info.results.into()..].iter().position(|input| input.tied_to == Some(index as u8));
        let known = self.results[index].or(tied.map(|input| inputs[input].bits));
        known.unwrap_or_else(|| self.run.choice(case, types[index].bits()))
    }

    /// An access through poison is undefined.
    fn needs_address(&mut self, case: &mut Case, when: Term) {
        if let Some(address) = super::pattern::address_operand(self.inst.info) {
            self.run.undefined_if(case, when, self.poisoned[address - usize::from(self.inst.info.results)]);
        }
    }

    fn eval(&mut self, case: &mut Case, id: ExprId, locals: &mut Locals, when: Term) -> Going<Value> {
        let value = locals.eval(case, id, self, when)?;
        let exists = value.exists(&mut case.terms);
        if exists == FALSE && self.inst.info.props.contains(Props::GENERIC) {
            return Err(Stop::TooWide);
        }
        let is_fine = case.terms.implies(when, exists);
        self.run.has_meaning = case.terms.and(self.run.has_meaning, is_fine);
        Ok(value)
    }

    fn address(&mut self, case: &mut Case, id: ExprId, locals: &mut Locals, when: Term) -> Going<Term> {
        let value = self.eval(case, id, locals, when)?;
        let width = value.alternatives().iter().map(|each| case.terms.width(each.1.term)).min().unwrap_or(1);
        Ok(value.unsigned(&mut case.terms, width))
    }

    fn input(&self, operand: u8) -> Term {
        self.inst.inputs[usize::from(operand - self.inst.info.results)].bits
    }

    fn effects(&mut self, case: &mut Case, effects: &[Effect], locals: &mut Locals, path: Term) -> Going<()> {
        effects.iter().try_for_each(|&effect| self.effect(case, effect, locals, path))
    }

    fn effect(&mut self, case: &mut Case, effect: Effect, locals: &mut Locals, path: Term) -> Going<()> {
        let when = case.terms.and(path, self.run.continues);
        match effect {
            Effect::Let(local, value) => {
                let value = self.eval(case, value, locals, when)?;
                locals.set(local, value);
            }
            Effect::Set(index, value) => {
                let index = usize::from(index);
                let new = self.eval(case, value, locals, when)?.signed(&mut case.terms, self.inst.types[index].bits());
                let old = if path == TRUE { new } else { self.result(case, index) };
                self.results[index] = Some(case.terms.ite(path, new, old));
            }
            Effect::SetWord(index, word, value) => {
                let new = self.eval(case, value, locals, when)?.signed(&mut case.terms, WORD);
                let old = self.result(case, index.into());
                let mut words = case.terms.words(old);
                words[usize::from(word)] = case.terms.ite(path, new, words[usize::from(word)]);
                self.results[usize::from(index)] = Some(case.terms.join(&words));
            }
            Effect::SetRegister(reg, value) => {
                let old = self.written.iter().rev().find(|written| written.0 == reg).map(|written| written.1);
                let old = old.unwrap_or_else(|| self.run.register(case, reg));
                let new =
                    self.eval(case, value, locals, when)?.signed(&mut case.terms, case.rules.register(reg).bits.into());
                self.written.push((reg, case.terms.ite(path, new, old)));
            }
            Effect::Store { address, value } => {
                let address = self.address(case, address, locals, when)?;
                self.needs_address(case, when);
                for &(applies, value) in self.eval(case, value, locals, when)?.alternatives() {
                    let when = case.terms.and(when, applies);
                    if value.is_plain || !case.terms.width(value.term).is_multiple_of(8) {
                        self.run.has_meaning = case.terms.and_not(self.run.has_meaning, when);
                    } else {
                        self.run.store(case, address, value.term, self.poison, when);
                    }
                }
            }
            Effect::If(condition, then) => {
                let holds = self.eval(case, condition, locals, when)?.holds(&mut case.terms);
                if matches!(then, [Effect::Undefined]) {
                    self.undefined_on_poison(case, condition, locals, when)?;
                }
                if then.iter().any(|effect| matches!(effect, Effect::Jump(_))) {
                    self.run.undefined_if(case, when, self.poison);
                }
                let path = case.terms.and(path, holds);
                if path != FALSE {
                    self.effects(case, then, locals, path)?;
                }
            }
            Effect::LoadList { address, list } | Effect::StoreList { address, list } => {
                let what = if matches!(effect, Effect::LoadList { .. }) { "load_list" } else { "store_list" };
                let operands = vec![self.address(case, address, locals, when)?, self.input(list)];
                self.run.events.push(Event { what, when, operands });
            }
            Effect::Call(target) => {
                let operands = vec![self.address(case, target, locals, when)?];
                self.run.events.push(Event { what: "call", when, operands });
            }
            Effect::Jump(target) => {
                let target = self.address(case, target, locals, when)?;
                self.leave(case, "jump", when, vec![target]);
            }
            Effect::JumpTable { table, index } => {
                let index = self.address(case, index, locals, when)?;
                self.leave(case, "jump_table", when, vec![self.input(table), index]);
            }
            Effect::Return => self.leave(case, "return", when, Vec::new()),
            Effect::Trap => self.leave(case, "trap", when, Vec::new()),
            Effect::Barrier => self.run.has_barrier = case.terms.or(self.run.has_barrier, when),
            Effect::Poison => self.poison = case.terms.or(self.poison, path),
            Effect::Undefined => self.run.undefined_if(case, when, TRUE),
            Effect::Builtin => {
                return Err(Stop::Unknown(format!("`{}` has no declared meaning", self.inst.info.name)));
            }
        }
        Ok(())
    }

    /// Poison may be any value, so division by it is undefined, and so is that of it by -1.
    fn undefined_on_poison(
        &mut self,
        case: &mut Case,
        condition: ExprId,
        locals: &mut Locals,
        when: Term,
    ) -> Going<()> {
        let ([dividend, divisor], &[may_be_least, may_be_zero]) = (self.inst.inputs, &self.poisoned[..]) else {
            return Ok(());
        };
        let least = case.terms.like(dividend.bits, 1 << (case.terms.width(dividend.bits) - 1));
        let inputs = [least.into(), divisor.clone()];
        let worst = Instruction { inputs: &inputs, ..*self.inst };
        let (poisoned, results, written) = (self.poisoned.clone(), Vec::new(), Vec::new());
        let mut frame = Frame { inst: &worst, run: self.run, poisoned, poison: FALSE, results, written };
        let overflows = locals.eval(case, condition, &mut frame, when)?.holds(&mut case.terms);
        let overflows = case.terms.and(may_be_least, overflows);
        let is_undefined = case.terms.or(may_be_zero, overflows);
        self.run.undefined_if(case, when, is_undefined);
        Ok(())
    }

    fn leave(&mut self, case: &mut Case, what: &'static str, when: Term, operands: Vec<Term>) {
        self.run.undefined_if(case, when, self.poison);
        self.run.exits.push(Event { what, when, operands });
        self.run.continues = case.terms.and_not(self.run.continues, when);
    }
}
