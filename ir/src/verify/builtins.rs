//! What the declarations of some generic opcodes leave unsaid.

use smallvec::SmallVec;

use super::types::Subject;
use super::{counted, fault, require};
use crate::mir::{AsmOperand, AsmOperandKind, Clause, Operand, Param, Passing, Signature, Ty, sign_extend};
use crate::{Ordering, Result, op};

impl Subject<'_> {
    #[inline]
    pub fn check_builtin(&self) -> Result<()> {
        match self.opcode {
            op::G_CONSTANT => self.check_constant(1, self.ty(0)?.bits()),
            op::G_PHI => self.check_phi(),
            op::G_CALL => self.check_call(),
            op::G_SWITCH => self.check_switch(),
            op::G_BR_UNWIND => {
                require!(
                    Clause::all_of(self.function, self.inst).is_some(),
                    "the clauses of G_BR_UNWIND are malformed"
                );
                Ok(())
            }
            op::G_PARAMS => self.check_params(),
            op::G_RETURN => self.check_return(),
            op::INLINEASM => self.check_asm(),
            op::COPY | op::G_BITCAST => self.check_same_width(),
            op::G_FENCE => self.check_fence(),
            op::G_VASTART => {
                require!(self.function.signature.variadic.is_some(), "G_VASTART is in a function that is not variadic");
                self.check_argument_list(0)
            }
            op::G_VAARG => self.check_argument_list(1),
            op::G_VACOPY => self.check_argument_list(0),
            op::G_BUILD_VECTOR => self.check_build_vector(),
            op::G_SHUFFLE_VECTOR => self.check_shuffle(),
            op::G_INSERT_VECTOR_ELT => self.expect_type(2, self.ty(0)?.element()),
            op::G_VECREDUCE_SEQ_FADD | op::G_VECREDUCE_SEQ_FMUL => self.expect_type(0, self.ty(2)?.element()),
            op::G_EXTRACT_VECTOR_ELT => self.expect_type(0, self.ty(1)?.element()),
            op::G_VECREDUCE_FMAX | op::G_VECREDUCE_FMIN => self.check_reduction(true),
            op::G_VECREDUCE_ADD
            | op::G_VECREDUCE_MUL
            | op::G_VECREDUCE_AND
            | op::G_VECREDUCE_OR
            | op::G_VECREDUCE_XOR
            | op::G_VECREDUCE_SMAX
            | op::G_VECREDUCE_SMIN
            | op::G_VECREDUCE_UMAX
            | op::G_VECREDUCE_UMIN => self.check_reduction(false),
            op::G_MASKED_LOAD | op::G_MASKED_STORE | op::G_GATHER | op::G_SCATTER => self.check_masked(),
            _ => Ok(()),
        }
    }

    fn check_argument_list(&self, index: usize) -> Result<()> {
        require!(self.ty(index)?.address_space() == 0, "a `va_list` must be in address space 0");
        Ok(())
    }

    fn number(&self, index: usize) -> Result<i64> {
        self.operands[index].imm().ok_or_else(|| fault(format_args!("{} must be a number", self.describe(index))))
    }

    #[inline]
    fn check_constant(&self, index: usize, bits: u32) -> Result<()> {
        let number = self.number(index)?;
        require!(
            sign_extend(number, bits) == number,
            "{} is {number}, which is not sign-extended from {bits} bits",
            self.describe(index)
        );
        Ok(())
    }

    /// Once a value has a class, its type no longer matters.
    fn is_typed(&self, index: usize) -> bool {
        self.operands[index].value().is_some_and(|value| self.function.class(value).is_none())
    }

    fn check_same_width(&self) -> Result<()> {
        if self.opcode == op::G_BITCAST || self.is_typed(0) && self.is_typed(1) {
            let (to, from) = (self.ty(0)?, self.ty(1)?);
            require!(to.bits() == from.bits(), "{} cannot change the width, as from {from} to {to}", self.info.name);
        }
        Ok(())
    }

    /// Checks that the operands from `start` on are pairs of something and a block.
    fn check_pairs(&self, start: usize, what: &str, check: impl Fn(usize) -> Result<()>) -> Result<()> {
        for index in (start..self.operands.len()).step_by(2) {
            let block = self.operands.get(index + 1).and_then(|operand| operand.block());
            require!(
                block.is_some_and(|block| self.is_block(block)),
                "{} takes pairs of {what} and a block",
                self.info.name
            );
            check(index)?;
        }
        Ok(())
    }

    fn check_phi(&self) -> Result<()> {
        let ty = self.ty(0)?;
        self.check_pairs(1, "a value", |index| match self.ty(index)? {
            own if own == ty || !self.is_typed(0) => Ok(()),
            _ => self.expect_type(index, ty),
        })
    }

    fn check_switch(&self) -> Result<()> {
        let bits = self.ty(0)?.bits();
        self.check_pairs(2, "a number", |index| self.check_constant(index, bits))?;
        let cases = self.operands[2..].iter().filter_map(|operand| operand.imm());
        if cases.clone().is_sorted_by(|a, b| a < b) {
            return Ok(());
        }
        let mut cases: SmallVec<[i64; 64]> = cases.collect();
        cases.sort_unstable();
        match cases.windows(2).find(|pair| pair[0] == pair[1]) {
            Some(pair) => Err(fault(format_args!("G_SWITCH has two cases for {}", pair[0]))),
            None => Ok(()),
        }
    }

    fn check_against(&self, range: std::ops::Range<usize>, params: &[Param], noun: &str) -> Result<()> {
        require!(
            range.len() == params.len(),
            "{} has {}, but the signature has {}",
            self.info.name,
            counted(range.len(), noun),
            params.len()
        );
        for (number, (index, param)) in (1..).zip(range.zip(params)) {
            let ty = self.ty(index)?;
            require!(
                ty == param.ty,
                "{noun} {number} of {} has type {ty}, but the signature says {}",
                self.info.name,
                param.ty
            );
        }
        Ok(())
    }

    fn check_params(&self) -> Result<()> {
        require!(self.function.inputs(self.inst).is_empty(), "G_PARAMS takes no inputs");
        check_signature(&self.function.signature)?;
        self.check_against(0..self.operands.len(), &self.function.signature.params, "parameter")
    }

    fn check_return(&self) -> Result<()> {
        require!(self.function.result_count(self.inst) == 0, "G_RETURN has no results");
        self.check_against(0..self.operands.len(), &self.function.signature.results, "value")
    }

    fn check_call(&self) -> Result<()> {
        let results = self.function.result_count(self.inst);
        let [Operand::Site(site), callee, ..] = self.operands[results..] else {
            return Err(fault(format_args!("G_CALL takes a signature, a callee and the arguments")));
        };
        let call = self.function.call_sites.get(site);
        let call = call.ok_or_else(|| fault(format_args!("the call site is of another function")))?;
        let is_callable = match callee {
            Operand::Symbol(..) => true,
            Operand::Helper(helper) => self.function.helpers.get(helper).is_some(),
            _ => self.ty(results + 1).is_ok_and(|ty| ty.is_pointer()),
        };
        require!(is_callable, "the callee must be a symbol or a pointer");
        check_signature(&call.signature)?;
        self.check_against(0..results, &call.signature.results, "result")?;
        self.check_against(results + 2..self.operands.len(), &call.signature.params, "argument")
    }

    fn check_asm(&self) -> Result<()> {
        let (results, inputs) = self.operands.split_at(self.function.result_count(self.inst));
        let asm = match inputs.first() {
            Some(&Operand::Asm(asm)) => self.function.asms.get(asm),
            _ => None,
        };
        let asm = asm.ok_or_else(|| fault(format_args!("INLINEASM takes a template as its first input")))?;
        let is_output = |operand: &AsmOperand| matches!(operand.kind, AsmOperandKind::Output { .. });
        let outputs = asm.operands.iter().filter(|operand| is_output(operand)).count();
        let inputs = inputs[1..].iter().filter(|input| !matches!(input, Operand::Reads(_) | Operand::Writes(_)));
        require!(
            results.len() == outputs && inputs.clone().count() == asm.operands.len() - outputs,
            "the constraints ask for {} and {}",
            counted(outputs, "result"),
            counted(asm.operands.len() - outputs, "input")
        );
        let is_input = |&operand: &Operand| match operand {
            Operand::Imm(_) | Operand::Symbol(..) => true,
            Operand::Slot(slot) => self.function.slots.get(slot).is_some(),
            Operand::Helper(helper) => self.function.helpers.get(helper).is_some(),
            _ => self.is_value_or_register(operand),
        };
        require!(
            results.iter().all(|&result| self.is_value_or_register(result)) && inputs.into_iter().all(is_input),
            "the operands of inline assembly must be values, registers or constants"
        );
        for operand in &asm.operands {
            if let AsmOperandKind::Tied(to) = operand.kind {
                require!(
                    asm.operands.get(to as usize).is_some_and(is_output),
                    "an input is tied to operand {to}, which is no output"
                );
            }
        }
        Ok(())
    }

    fn check_fence(&self) -> Result<()> {
        require!(self.number(0)? >= Ordering::Acquire as i64, "a fence must acquire or release");
        require!(matches!(self.number(1)?, 0 | 1), "the scope of a fence is 0 or 1");
        Ok(())
    }

    fn check_build_vector(&self) -> Result<()> {
        let (ty, given) = (self.ty(0)?, self.operands.len() - 1);
        require!(given == ty.lanes() as usize, "G_BUILD_VECTOR of {ty} takes {} inputs, not {given}", ty.lanes());
        (1..=given).try_for_each(|index| self.expect_type(index, ty.element()))
    }

    fn check_shuffle(&self) -> Result<()> {
        let (ty, from, given) = (self.ty(0)?, self.ty(1)?, self.operands.len() - 3);
        require!(ty.element() == from.element(), "G_SHUFFLE_VECTOR cannot make {ty} from {from}");
        require!(given == ty.lanes() as usize, "G_SHUFFLE_VECTOR of {ty} takes {} indices, not {given}", ty.lanes());
        for index in 3..self.operands.len() {
            let lane = self.number(index)?;
            require!((-1..2 * i64::from(from.lanes())).contains(&lane), "two {from} have no lane {lane}");
        }
        Ok(())
    }

    fn check_reduction(&self, on_floats: bool) -> Result<()> {
        let ty = self.ty(1)?;
        let suits = if on_floats { ty.element().is_float() } else { ty.element().is_scalar() };
        require!(suits, "{} cannot reduce {ty}", self.info.name);
        self.expect_type(0, ty.element())
    }

    fn check_masked(&self) -> Result<()> {
        let (ty, address) = (self.ty(0)?, self.ty(1)?);
        require!(
            address.element().is_pointer() && (!address.is_vector() || address.lanes() == ty.lanes()),
            "{} must have a pointer for each lane of {ty}",
            self.describe(1)
        );
        self.expect_type(2, ty.with_element(Ty::S1))
    }
}

fn check_signature(signature: &Signature) -> Result<()> {
    let named = signature.variadic.unwrap_or(0) as usize;
    require!(named <= signature.params.len(), "the signature has fewer than its {named} named parameters");
    for (number, param) in (1..).zip(&signature.params) {
        match param.passing {
            Passing::ByValue(_) | Passing::ResultAddress => {
                require!(param.ty.is_pointer(), "parameter {number} is passed in memory, so it must be a pointer");
            }
            Passing::NextMember => {
                let before = signature.params[..number - 1].last().map(|before| before.passing);
                let follows = matches!(before, Some(Passing::FirstMember | Passing::NextMember));
                require!(follows, "parameter {number} continues an aggregate, but none has begun");
            }
            Passing::Direct | Passing::FirstMember => {}
        }
    }
    Ok(())
}
