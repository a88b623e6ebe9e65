//! Builds the result of the rule that has just matched.

use smallvec::SmallVec;
use tinsel_ir::mir::{Access, Cursor, Flags, Function, Inst, MemOperand, Opcode, Operand, Ty, Value, sign_extend};
use tinsel_ir::{Context, Error, Result, op};
use tinsel_tables::{Arg, Bits, ExprId, MemSource, OperandKind, Props, Rule, RuleId, Stage, Step, TypeExpr};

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
    #[inline]
    pub fn apply(&mut self, id: RuleId, function: &mut Function, context: &Context) -> Result<()> {
        if self.is_tracing() {
            self.record(id, function, context);
        }
        self.build::<false>(id, function, context)?;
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
        self.build::<true>(id, function, context)
    }

    /// The root of the last match, and then the instructions that applying its rule also removes.
    #[inline]
    pub(crate) fn replaced(&self, id: RuleId, context: &Context) -> impl Iterator<Item = Inst> {
        let folded = context.machine.rules.rule(id).folded.iter().flat_map(|&number| self.matched.chain(number));
        std::iter::once(self.matched.root()).chain(folded)
    }

    #[inline]
    fn build<const TRIAL: bool>(&mut self, id: RuleId, function: &mut Function, context: &Context) -> Result<()> {
        let (rule, root) = (context.machine.rules.rule(id), self.matched.root());
        let origin = function[root].origin;
        let mut builder = Builder::<TRIAL> { matcher: self, cursor: Cursor::before(function, root), context, id, rule };
        builder.build(root).ok_or_else(|| has_no_result(id, context).at(origin))
    }
}

#[cold]
fn has_no_result(rule: RuleId, context: &Context) -> Error {
    let rule = context.machine.rules.describe(rule);
    Error::new(format!("the rule {rule} computes a width or a number that has no value"))
        .note("give the rule a guard that excludes this case")
}

struct Builder<'a, const TRIAL: bool> {
    matcher: &'a mut Matcher,
    cursor: Cursor<'a>,
    context: &'a Context<'a>,
    id: RuleId,
    rule: &'static Rule,
}

impl<const TRIAL: bool> Builder<'_, TRIAL> {
    #[inline]
    fn build(&mut self, root: Inst) -> Option<()> {
        let (steps, hints) = (self.rule.steps, Flags(self.cursor.function[root].flags.0 & Flags::HINTS.0));
        for (index, step) in steps.iter().enumerate() {
            match *step {
                Step::Emit { opcode, args, flags, mem } => {
                    let is_last = !TRIAL && index + 1 == steps.len();
                    let inst = self.emit(opcode, args, mem, is_last.then_some(root))?;
                    let branches = self.context.machine.rules.props(opcode).contains(Props::TERMINATOR);
                    let flags = if branches { flags | hints } else { flags };
                    let data = &mut self.cursor.function[inst];
                    (data.flags, data.rule) = (flags, (self.rule.stage == Stage::Select).then_some(self.id));
                    if is_last {
                        return Some(());
                    }
                }
                Step::Constant { temp, ty, value } => {
                    let (ty, small) = (self.ty(ty)?, self.ask(value, Reading::Signed));
                    let large = || Some(self.matcher.eval(value, self.cursor.function, self.context)?.signed());
                    let value = small.map(i128::from).or_else(large)?;
                    self.matcher.temps[usize::from(temp)] = constant(&mut self.cursor, ty, value);
                }
                Step::Split { temp, of } => {
                    let whole = self.value(of).filter(|&whole| self.cursor.ty(whole).bits().is_multiple_of(2))?;
                    self.matcher.temps[usize::from(temp)..][..2].copy_from_slice(&self.cursor.split(whole));
                }
                Step::Replace { .. } if TRIAL => {}
                Step::Replace { result, with } => {
                    let (old, new) = (self.cursor.function.operand(root, result.into()).value()?, self.value(with)?);
                    if stands_in_for(self.cursor.function, self.context.machine.rules, new, old) {
                        self.cursor.function.replace_value(old, new);
                    } else {
                        self.cursor.copy(old, new);
                    }
                }
            }
        }
        if !TRIAL {
            self.cursor.function.remove(root);
        }
        Some(())
    }

    #[inline]
    fn emit(&mut self, opcode: Opcode, args: &[Arg], sources: &[MemSource], in_place: Option<Inst>) -> Option<Inst> {
        let info = self.context.machine.rules.inst(opcode);
        let (mut few, mut many) = ([Operand::Imm(0); 6], Vec::new());
        let operands = few.get_mut(..args.len()).unwrap_or_else(|| {
            many.resize(args.len(), Operand::Imm(0));
            &mut many
        });
        for ((operand, arg), declared) in operands.iter_mut().zip(args).zip(info.operands) {
            match *arg {
                Arg::Matched(place) => *operand = *self.matcher.matched.stored(self.cursor.function, place),
                _ => *operand = self.operand(*arg, declared.kind)?,
            }
        }
        for index in (0..info.results.into()).filter(|&index| TRIAL && matches!(args[index], Arg::Matched(_))) {
            operands[index] = self.cursor.function.new_value(self.cursor.ty(operands[index].value()?)).into();
        }
        let keeps_mems = match (in_place, sources) {
            (Some(root), [MemSource { inst: 0, index: 0, offset: None, size: None }]) => {
                matches!(self.cursor.function.mems(root), [only] if Some(only.access) == access_of(info.props))
            }
            (Some(root), []) => self.cursor.function.mems(root).is_empty(),
            _ => sources.is_empty(),
        };
        if keeps_mems {
            return Some(self.place(opcode, info.results.into(), operands, in_place));
        }
        let mut mems = SmallVec::<[MemOperand; 2]>::new();
        for source in sources {
            mems.push(self.mem(source, access_of(info.props).filter(|_| sources.len() == 1))?);
        }
        let inst = self.place(opcode, info.results.into(), operands, in_place);
        self.cursor.function.set_mems(inst, &mems);
        Some(inst)
    }

    #[inline(always)]
    fn place(&mut self, opcode: Opcode, results: usize, operands: &[Operand], in_place: Option<Inst>) -> Inst {
        let Some(root) = in_place else { return self.cursor.emit(opcode, results, operands) };
        self.cursor.function.rewrite(root, opcode, results, operands);
        root
    }

    #[inline(always)]
    fn operand(&mut self, arg: Arg, kind: OperandKind) -> Option<Operand> {
        Some(match (arg, kind) {
            (Arg::Matched(place), _) => *self.matcher.matched.stored(self.cursor.function, place),
            (Arg::Temp(temp), _) => self.matcher.temps[usize::from(temp)].into(),
            (Arg::NewTemp(temp, ty), _) => {
                let ty = self.ty(ty)?;
                let value = self.cursor.function.new_value(ty);
                if let OperandKind::Register(class) = kind {
                    self.cursor.function.set_class(value, class);
                }
                self.matcher.temps[usize::from(temp)] = value;
                value.into()
            }
            (Arg::Immediate(value), OperandKind::Immediate(kind)) => {
                let width = self.context.machine.rules.imm_kind(kind).width;
                Operand::Imm(sign_extend(self.ask(value, Reading::Low)?, width.into()))
            }
            (Arg::Immediate(_), _) => return None,
            (Arg::Offset(place, amount), _) => match *self.matcher.matched.stored(self.cursor.function, place) {
                Operand::Symbol(symbol, offset) => {
                    Operand::Symbol(symbol, offset.checked_add(self.ask(amount, Reading::Signed)?.try_into().ok()?)?)
                }
                _ => return None,
            },
            (Arg::Register(reg), _) => reg.into(),
        })
    }

    fn value(&mut self, arg: Arg) -> Option<Value> {
        let value = self.operand(arg, OperandKind::Typed(0))?.value()?;
        Some(self.cursor.function.resolve(value))
    }

    fn mem(&mut self, source: &MemSource, access: Option<Access>) -> Option<MemOperand> {
        let inst = self.matcher.matched.inst(source.inst);
        let mut mem = *self.cursor.function.mems(inst).get(usize::from(source.index))?;
        mem.access = access.unwrap_or(mem.access);
        if source.offset.is_none() && source.size.is_none() {
            return Some(mem);
        }
        let offset = source.offset.map_or(Some(0), |offset| self.ask(offset, Reading::Signed))?;
        let size = source.size.map_or(Some(mem.size), |size| self.ask(size, Reading::Unsigned)?.try_into().ok())?;
        Some(mem.piece(offset, size))
    }

    #[inline]
    fn ty(&mut self, ty: TypeExpr) -> Option<Ty> {
        match ty {
            TypeExpr::Fixed(ty) => Some(ty),
            TypeExpr::Of(place) => self.matcher.matched.ty(self.cursor.function, place),
            TypeExpr::Scalar(width) => {
                let bits = self.ask(width, Reading::Unsigned)?.try_into().ok();
                bits.filter(|bits| (1..=Ty::MAX_BITS).contains(bits)).map(Ty::scalar)
            }
        }
    }

    #[inline(always)]
    fn ask(&mut self, id: ExprId, reading: Reading) -> Option<i64> {
        self.matcher.known_number(id).or_else(|| self.look_up(id, reading))
    }

    fn look_up(&mut self, id: ExprId, reading: Reading) -> Option<i64> {
        self.matcher.ask(id, reading, self.cursor.function, self.context)
    }
}

#[inline]
fn access_of(props: Props) -> Option<Access> {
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
