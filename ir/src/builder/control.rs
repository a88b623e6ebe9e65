//! Jumps, phis and calls.

use smallvec::SmallVec;

use super::{FunctionBuilder, MAX_RESULTS};
use crate::mir::{Block, CallData, Flags, HelperSymbol, InlineAsm, Operand, Position, Symbol, Ty, Value, sign_extend};
use crate::{Result, op};

/// What a call goes to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Callee {
    /// A function that the module declares.
    Symbol(Symbol),
    /// The function that a value points to.
    Pointer(Value),
    /// A function of a run-time library, which the module need not declare.
    Library(&'static str),
}

impl From<Symbol> for Callee {
    fn from(symbol: Symbol) -> Callee {
        Callee::Symbol(symbol)
    }
}

impl From<Value> for Callee {
    fn from(pointer: Value) -> Callee {
        Callee::Pointer(pointer)
    }
}

impl FunctionBuilder<'_> {
    /// Ends the block with a jump.
    #[inline]
    pub fn jump(&mut self, target: Block) -> Result<()> {
        self.check_block(target)?;
        self.check_open()?;
        self.add_checked(op::G_BR, 0, &[target.into()])?;
        self.position = None;
        Ok(())
    }

    /// Ends the block with a two-way branch.
    #[inline]
    pub fn branch(&mut self, condition: Value, then: Block, otherwise: Block) -> Result<()> {
        self.hinted_branch(condition, Flags::NONE, then, otherwise)
    }

    /// A two-way branch whose condition is [`Flags::LIKELY`] or [`Flags::UNLIKELY`] to hold.
    #[inline]
    pub fn hinted_branch(&mut self, condition: Value, hint: Flags, then: Block, otherwise: Block) -> Result<()> {
        self.check_block(otherwise)?;
        self.check_block(then)?;
        self.check_open()?;
        let ty = self.ty(condition)?;
        if ty != Ty::S1 {
            return Err(self.error(format_args!("a condition has type s1, not {ty}")));
        }
        let inst = self.add_checked(op::G_BRCOND, 0, &[condition.into(), then.into()])?;
        self.function[inst].flags = hint;
        self.jump(otherwise)
    }

    /// Ends the block with a jump to the case whose low bits equal `x`, an integer of up to 64 bits.
    pub fn switch(&mut self, x: Value, cases: &[(i64, Block)], default: Block) -> Result<()> {
        let bits = self.ty(x)?.bits();
        let cases = cases.iter().flat_map(|&(case, target)| [Operand::Imm(sign_extend(case, bits)), target.into()]);
        self.add_list(op::G_SWITCH, 0, [x.into(), default.into()].into_iter().chain(cases), &[]).map(drop)
    }

    /// Ends the block with a jump to the [labelled](Self::set_label) block at `address`, one of `targets`.
    pub fn jump_indirect(&mut self, address: Value, targets: &[Block]) -> Result<()> {
        targets.iter().try_for_each(|&target| self.check_block(target))?;
        let table = self.function.jump_tables.push(targets.to_vec());
        self.add(op::G_BRINDIRECT, 0, &[address.into(), table.into()], &[]).map(drop)
    }

    /// Ends the block by returning from the function.
    pub fn ret(&mut self, results: &[Value]) -> Result<()> {
        self.add_list(op::G_RETURN, 0, results.iter().map(|&result| result.into()), &[]).map(drop)
    }

    /// Ends the block with a promise that control never gets here.
    pub fn unreachable(&mut self) -> Result<()> {
        self.add(op::G_UNREACHABLE, 0, &[], &[]).map(drop)
    }

    /// A phi with no inputs yet, for a frontend that is in SSA form already. Others use [variables](Self::variable).
    pub fn phi(&mut self, ty: Ty) -> Result<Value> {
        let follows_phis = match self.position()? {
            Position::End(block) => {
                self.function.last_inst(block).is_none_or(|last| self.function.opcode(last) == op::G_PHI)
            }
            Position::Before(_) => false,
        };
        if !follows_phis {
            return Err(self.error(format_args!("a phi must come before the other instructions of its block")));
        }
        let result = self.function.new_value(ty);
        self.add_checked(op::G_PHI, 1, &[result.into()])?;
        Ok(result)
    }

    /// Says which value a phi takes from each block that jumps to it.
    pub fn set_phi_inputs(&mut self, phi: Value, inputs: &[(Value, Block)]) -> Result<()> {
        let expected = self.ty(phi)?;
        let inst = self.function.def_with(phi, op::G_PHI);
        let inst = inst.ok_or_else(|| self.error(format_args!("the value is no phi")))?;
        for &(value, from) in inputs {
            self.check_block(from)?;
            let ty = self.ty(value)?;
            if ty != expected {
                return Err(self.error(format_args!("a phi of type {expected} cannot take a value of type {ty}")));
            }
        }
        self.function.set_phi_inputs(inst, inputs.iter().copied());
        Ok(())
    }

    /// A call. `call` is the callee's [`Signature`](crate::mir::Signature), or that with more that is known.
    pub fn call(
        &mut self,
        callee: impl Into<Callee>,
        call: impl Into<CallData>,
        arguments: &[Value],
    ) -> Result<SmallVec<[Value; 2]>> {
        let call = call.into();
        if call.signature.results.len() > MAX_RESULTS {
            return Err(self.error(format_args!("a call can have at most {MAX_RESULTS} results")));
        }
        let callee = match callee.into() {
            Callee::Symbol(symbol) => Operand::Symbol(symbol, 0),
            Callee::Pointer(pointer) => pointer.into(),
            Callee::Library(name) => self.function.helper(HelperSymbol::External(name)).into(),
        };
        let results: SmallVec<[Value; 2]> =
            call.signature.results.iter().map(|result| self.function.new_value(result.ty)).collect();
        let site = Operand::Site(self.function.call_sites.push(call));
        let value = |&value: &Value| Operand::Value(value);
        let operands = results.iter().map(value).chain([site, callee]).chain(arguments.iter().map(value));
        self.add_list(op::G_CALL, results.len(), operands, &[])?;
        Ok(results)
    }

    /// Inline assembly, with a result for each of its outputs and an input for each other operand.
    pub fn inline_asm(&mut self, asm: InlineAsm, results: &[Ty], inputs: &[Operand]) -> Result<SmallVec<[Value; 2]>> {
        let template = Operand::Asm(self.function.asms.push(asm));
        self.instruction(op::INLINEASM, results, &[&[template], inputs].concat(), &[])
    }
}
