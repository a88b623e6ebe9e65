//! Builds the result of the rule that has just matched.

use tinsel_ir::mir::{Access, Cursor, Flags, Function, Inst, Operand, Ty, Value, sign_extend};
use tinsel_ir::{Context, Error, Result, op};
use tinsel_tables::{Arg, Bits, ExprId, MemSource, OperandKind, Place, Props, Rule, RuleId, Stage, Step, TypeExpr};

use super::{Matcher, Reading};
use crate::classes::stands_in_for;

impl Matcher {
    /// Replaces the root of the last match by the result of the rule that it found.
    ///
    /// New instructions go before the root. The last may take the root's place and keep its id; otherwise the root is
    /// removed. Folded accesses are removed too, but other inputs that have lost their last use are left.
    ///
    /// # Errors
    /// If the rule computes a width or a number that has no value here.
    pub fn apply(&mut self, id: RuleId, function: &mut Function, context: &Context) -> Result<()> {
        self.note_use(id, function, context);
        self.rewrite(id, function, context)
    }

    /// Records that the last match's rule is applied, if tracing is on.
    #[inline(always)]
    pub(crate) fn note_use(&mut self, id: RuleId, function: &Function, context: &Context) {
        if self.is_tracing() {
            self.record(id, function, context);
        }
    }

    /// The rest of [`Matcher::apply`].
    pub(crate) fn rewrite(&mut self, id: RuleId, function: &mut Function, context: &Context) -> Result<()> {
        let root = self.matched.root();
        self.build::<false>(id, function, context).ok_or_else(|| has_no_result(id, function, context, root))?;
        if context.machine.rules.rule(id).folded.is_empty() {
            return Ok(());
        }
        for inst in self.replaced(id, context).skip(1) {
            if function.block_of(inst).is_some() {
                function.remove(inst);
            }
        }
        Ok(())
    }

    /// Puts the instructions that a rule would make before the root, with results of their own, and changes nothing
    /// else. The caller removes them.
    pub(crate) fn try_out(&mut self, id: RuleId, function: &mut Function, context: &Context) -> Result<()> {
        let root = self.matched.root();
        let built = self.build::<true>(id, function, context);
        built.ok_or_else(|| has_no_result(id, function, context, root))
    }

    /// The root of the last match, and then the instructions that applying its rule also removes.
    #[inline]
    pub(crate) fn replaced(&self, id: RuleId, context: &Context) -> impl Iterator<Item = Inst> {
        let folded = context.machine.rules.rule(id).folded.iter().flat_map(|&number| self.matched.chain(number));
        std::iter::once(self.matched.root()).chain(folded)
    }

    #[inline]
    fn build<const TRIAL: bool>(&mut self, id: RuleId, function: &mut Function, context: &Context) -> Option<()> {
        let (rules, root) = (context.machine.rules, self.matched.root());
        let &Rule { steps, stage, .. } = rules.rule(id);
        for (index, step) in steps.iter().enumerate() {
            let Step::Emit { opcode, args, mut flags, mem: sources } = *step else {
                self.take_other_step(step, TRIAL, function, context)?;
                continue;
            };
            let (info, is_last) = (rules.inst(opcode), !TRIAL && index + 1 == steps.len());
            for (place, (arg, declared)) in args.iter().zip(info.operands).enumerate() {
                self.make_operand(place, arg, declared.kind, function, context)?;
                if TRIAL && place < info.results.into() && matches!(arg, Arg::Matched(_)) {
                    self.operands[place] = function.new_value(function.ty(self.operands[place].value()?)).into();
                }
            }
            let keeps_mems = match sources {
                [] => !is_last || function.mems(root).is_empty(),
                [MemSource { inst: 0, index: 0, offset: None, size: None }] => {
                    is_last && matches!(function.mems(root), [only] if Some(only.access) == access_of(info.props))
                }
                _ => false,
            };
            if !keeps_mems {
                self.make_mems(sources, info.props, function, context)?;
            }
            if info.props.contains(Props::TERMINATOR) {
                flags |= Flags(function[root].flags.0 & Flags::HINTS.0);
            }
            let (results, operands) = (info.results.into(), &self.operands[..args.len()]);
            let inst = if is_last {
                function.rewrite(root, opcode, results, operands);
                root
            } else {
                Cursor::before(function, root).emit(opcode, results, operands)
            };
            if !keeps_mems {
                function.set_mems(inst, &self.mems);
            }
            let data = &mut function[inst];
            (data.flags, data.rule) = (flags, (stage == Stage::Select).then_some(id));
            if is_last {
                return Some(());
            }
        }
        if !TRIAL {
            function.remove(root);
        }
        Some(())
    }

    fn take_other_step(
        &mut self,
        step: &Step,
        is_trial: bool,
        function: &mut Function,
        context: &Context,
    ) -> Option<()> {
        let root = self.matched.root();
        match *step {
            Step::Constant { temp, ty, value } => {
                let (ty, small) =
                    (self.ty(ty, function, context)?, self.number(value, Reading::Signed, function, context));
                let value = small.map(i128::from).or_else(|| Some(self.eval(value, function, context)?.signed()))?;
                self.temps[usize::from(temp)] = constant(&mut Cursor::before(function, root), ty, value);
            }
            Step::Split { temp, of } => {
                let whole =
                    self.value(&of, function, context).filter(|&whole| function.ty(whole).bits().is_multiple_of(2))?;
                self.temps[usize::from(temp)..][..2].copy_from_slice(&Cursor::before(function, root).split(whole));
            }
            Step::Replace { result, with } if !is_trial => {
                let (old, new) =
                    (function.operand(root, result.into()).value()?, self.value(&with, function, context)?);
                if stands_in_for(function, context.machine.rules, new, old) {
                    function.replace_value(old, new);
                } else {
                    Cursor::before(function, root).copy(old, new);
                }
            }
            Step::Replace { .. } | Step::Emit { .. } => {}
        }
        Some(())
    }

    /// Each arm writes the operand itself, as one that came out of the `match` would be copied piecemeal.
    #[inline(always)]
    fn make_operand(
        &mut self,
        index: usize,
        arg: &Arg,
        kind: OperandKind,
        function: &mut Function,
        context: &Context,
    ) -> Option<()> {
        match (*arg, kind) {
            (Arg::Matched(place), _) => self.operands[index] = *self.matched.stored(function, place),
            (Arg::Temp(temp), _) => self.operands[index] = self.temps[usize::from(temp)].into(),
            (Arg::NewTemp(temp, ty), _) => {
                let value = function.new_value(self.ty(ty, function, context)?);
                if let OperandKind::Register(class) = kind {
                    function.set_class(value, class);
                }
                (self.temps[usize::from(temp)], self.operands[index]) = (value, value.into());
            }
            (Arg::Immediate(value), OperandKind::Immediate(kind)) => {
                let width = context.machine.rules.imm_kind(kind).width;
                self.operands[index] =
                    Operand::Imm(sign_extend(self.immediate(value, function, context)?, width.into()));
            }
            (Arg::Immediate(_), _) => return None,
            (Arg::Offset(place, amount), _) => {
                let Operand::Symbol(symbol, offset) = *self.matched.stored(function, place) else { return None };
                let amount = self.number(amount, Reading::Signed, function, context)?;
                self.operands[index] = Operand::Symbol(symbol, offset.checked_add(amount.try_into().ok()?)?);
            }
            (Arg::Register(reg), _) => self.operands[index] = reg.into(),
        }
        Some(())
    }

    fn value(&mut self, arg: &Arg, function: &mut Function, context: &Context) -> Option<Value> {
        self.make_operand(0, arg, OperandKind::Typed(0), function, context)?;
        Some(function.resolve(self.operands[0].value()?))
    }

    /// The low 64 bits of an expression's value.
    #[inline(always)]
    pub(crate) fn immediate(&mut self, id: ExprId, function: &Function, context: &Context) -> Option<i64> {
        self.number(id, Reading::Low, function, context)
    }

    /// An operand of the last match.
    #[inline(always)]
    pub(crate) fn stored<'f>(&self, function: &'f Function, place: Place) -> &'f Operand {
        self.matched.stored(function, place)
    }

    #[inline(always)]
    pub(crate) fn value_at(&self, function: &Function, place: Place) -> Option<Value> {
        self.matched.value(function, place)
    }

    /// Works out the memory operands of an instruction with these properties.
    fn make_mems(&mut self, sources: &[MemSource], props: Props, function: &Function, context: &Context) -> Option<()> {
        self.mems.clear();
        for &MemSource { inst, index, offset, size } in sources {
            let mut mem = *function.mems(self.matched.inst(inst)).get(usize::from(index))?;
            mem.access = access_of(props).filter(|_| sources.len() == 1).unwrap_or(mem.access);
            if offset.is_some() || size.is_some() {
                let mut number = |id, reading| self.number(id, reading, function, context);
                let offset = offset.map_or(Some(0), |offset| number(offset, Reading::Signed))?;
                let size = size.map_or(Some(mem.size), |size| number(size, Reading::Unsigned)?.try_into().ok())?;
                mem = mem.piece(offset, size);
            }
            self.mems.push(mem);
        }
        Some(())
    }

    #[inline]
    fn ty(&mut self, ty: TypeExpr, function: &Function, context: &Context) -> Option<Ty> {
        match ty {
            TypeExpr::Fixed(ty) => Some(ty),
            TypeExpr::Of(place) => self.matched.ty(function, place),
            TypeExpr::Scalar(width) => {
                let bits = self.number(width, Reading::Unsigned, function, context)?.try_into().ok();
                bits.filter(|bits| (1..=Ty::MAX_BITS).contains(bits)).map(Ty::scalar)
            }
        }
    }

    #[inline(always)]
    fn number(&mut self, id: ExprId, reading: Reading, function: &Function, context: &Context) -> Option<i64> {
        self.known_number(id).or_else(|| self.look_up(id, reading, function, context))
    }

    /// Keeps `ask` from being inlined at each use.
    fn look_up(&mut self, id: ExprId, reading: Reading, function: &Function, context: &Context) -> Option<i64> {
        self.ask(id, reading, function, context)
    }
}

#[cold]
fn has_no_result(rule: RuleId, function: &Function, context: &Context, root: Inst) -> Error {
    let rule = context.machine.rules.describe(rule);
    Error::new(format!("the rule {rule} computes a width or a number that has no value"))
        .note("give the rule a guard that excludes this case")
        .at(function[root].origin)
}

#[inline]
pub(crate) fn access_of(props: Props) -> Option<Access> {
    match (props.contains(Props::LOADS), props.contains(Props::STORES)) {
        (true, false) => Some(Access::Load),
        (false, true) => Some(Access::Store),
        (true, true) => Some(Access::LoadStore),
        (false, false) => None,
    }
}

/// A constant of any type, though `G_CONSTANT` holds only 64 bits and no floats or vectors.
fn constant(cursor: &mut Cursor, ty: Ty, value: i128) -> Value {
    if ty.is_vector() {
        let lane = constant(cursor, ty.element(), value);
        return cursor.vector(&vec![lane; ty.lanes() as usize]);
    }
    if ty.is_float() && ty.bits() <= 64 {
        return cursor.compute(op::G_FCONSTANT, ty, &[Operand::Imm(sign_extend(value as i64, ty.bits()))]);
    }
    if ty.is_float() {
        let bits = constant(cursor, ty.to_integer(), value);
        return cursor.reinterpret(ty, bits);
    }
    let value = Bits::new(value as u128, ty.bits().min(Bits::MAX_WIDTH)).signed();
    if let Ok(small) = value.try_into() {
        return cursor.constant(ty, small);
    }
    let [low, high] = [value, value >> 64].map(|half| cursor.constant(Ty::S64, half as i64));
    let whole = cursor.merge(Ty::S128, low, high);
    cursor.resize(op::G_SEXT, ty, whole)
}
