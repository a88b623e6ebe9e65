//! The generic opcodes that the simulator knows by name: those whose `does` is `builtin`, and those that only move
//! bits, at any width.

use tinsel_ir::mir::{AsmOperandKind, Inst, Operand, Ty, is_block_operation, sign_extend};
use tinsel_ir::op::{self, view};
use tinsel_ir::tables::{Bits, Effect, Props};
use tinsel_ir::verify::Phase;

use super::Simulator;
use crate::Fault;
use crate::fault::Run;
use crate::image::THREAD_POINTER;
use crate::memory::Zone;
use crate::program::Code;
use crate::word::{Word, Words, layout, repack};

impl Simulator<'_> {
    /// Runs the instruction and returns true, unless that is left to its `does`.
    #[inline]
    pub(super) fn run_builtin(&mut self, code: &Code, inst: Inst) -> Run<bool> {
        let (function, opcode) = (&code.function, code.function.opcode(inst));
        let (info, operands) = (self.rules.inst(opcode), function.operands(inst));
        if !info.props.contains(Props::GENERIC) {
            return Ok(false);
        }
        let result = match opcode {
            op::COPY => self.contents(code, function.view(inst, view::COPY).x)?,
            op::G_LOAD | op::G_ZEXTLOAD | op::G_SEXTLOAD => self.run_load(code, inst)?,
            // It stands for LLVM's `undef` too, which does not spread as poison does.
            op::G_IMPLICIT_DEF | op::G_ARBITRARY => {
                let class = function.view(inst, view::G_IMPLICIT_DEF).d.value().and_then(|value| function.class(value));
                let ty = self.own_type(code, inst);
                let ty = class
                    .map(|class| self.rules.class(class).ty)
                    .filter(|whole| whole.bits() > ty.bits())
                    .unwrap_or(ty);
                layout(ty).map(|width| Word::garbage(width, &mut self.rng)).collect()
            }
            op::G_FREEZE => {
                let (words, _) = self.typed(code, inst, view::G_FREEZE.x.index())?;
                words.into_iter().map(|word| Word { poison: false, ..word }).collect()
            }
            op::G_ANYEXT if self.own_type(code, inst).is_vector() => return Ok(false),
            op::G_BITCAST | op::G_ANYEXT | op::G_MERGE_VALUES => {
                let mut parts = Words::new();
                for index in function.result_count(inst)..operands.len() {
                    parts.extend(self.typed(code, inst, index)?.0);
                }
                let mut words = self.retype(parts, self.own_type(code, inst));
                words.iter_mut().filter(|word| word.poison).for_each(|word| word.undefined = Bits::mask(word.width));
                words
            }
            op::G_DYN_STACKALLOC => {
                let size = self.number(code, inst, view::G_DYN_STACKALLOC.bytes.index())?;
                let align = function.view(inst, view::G_DYN_STACKALLOC).align.clamp(8, 1 << 20);
                let address = self.memory.allocate(Zone::Locals, size, align as u32)?;
                self.address_word(address)
            }
            op::G_STACKSAVE if let Some(address) = self.stack_pointer().filter(|_| code.phase > Phase::Generic) => {
                self.address_word(address)
            }
            op::G_STACKSAVE => {
                let mark = self.memory.locals_mark();
                self.frame().saved_marks.insert(mark);
                self.address_word(mark)
            }
            op::G_VAARG => {
                let (ty, list) = (self.own_type(code, inst), self.number(code, inst, view::G_VAARG.list.index())?);
                let next = self.memory.load_word(list, self.image.pointer.bytes())?;
                let (address, end) = self.unnamed_place(self.known(&[next])?, ty.bytes(), ty.bytes());
                self.memory.store_word(list, Word::new(end.into(), next.width))?;
                self.load(ty, address, ty.bytes())?
            }
            op::G_THREAD_POINTER => self.address_word(THREAD_POINTER),
            op::G_FRAME_ADDRESS | op::G_RETURN_ADDRESS => {
                [Word::garbage(self.image.pointer.bits(), &mut self.rng)].into()
            }
            op::G_STORE => return self.run_store(code, inst).map(|()| true),
            _ if info.does != [Effect::Builtin] => return Ok(false),
            _ => return self.run_structural(code, inst).map(|()| true),
        };
        self.write(operands[0], result);
        Ok(true)
    }

    fn run_structural(&mut self, code: &Code, inst: Inst) -> Run {
        let operands = code.function.operands(inst);
        match code.function.opcode(inst) {
            op::G_PARAMS => {
                let arguments = std::mem::take(&mut self.frame().arguments);
                if arguments.len() < operands.len() {
                    return Err(Fault::undefined("the function was called with too few arguments"));
                }
                operands.iter().zip(arguments).for_each(|(&param, words)| self.write(param, words));
                Ok(())
            }
            op::G_CALL => self.call_generic(code, inst),
            // Nothing here throws.
            op::G_BR_UNWIND => Ok(()),
            op::G_EXCEPTION | op::G_TYPE_ID | op::G_RESUME => {
                Err(Fault::unsupported("the simulator has no exceptions"))
            }
            op::G_RETURN => self.return_generic(code, inst),
            op::G_SWITCH => {
                let switch = code.function.view(inst, view::G_SWITCH);
                let value = self.number(code, inst, view::G_SWITCH.x.index())?;
                let value = sign_extend(value as i64, code.function.ty(switch.x).bits());
                let case = code.function.switch_cases(inst).find(|case| case.0 == value);
                self.enter_block(code, case.map_or(switch.default, |case| case.1))
            }
            opcode if is_block_operation(opcode) => self.run_block_operation(code, inst),
            op::G_STACKRESTORE if code.phase > Phase::Generic && self.image.stack_pointer.is_some() => self
                .number(code, inst, view::G_STACKRESTORE.saved.index())
                .map(|address| self.set_stack_pointer(address)),
            op::G_STACKRESTORE => {
                let mark = self.number(code, inst, view::G_STACKRESTORE.saved.index())?;
                if !self.frame().saved_marks.contains(&mark) {
                    return Err(Fault::undefined("the stack is restored to a place that this call has not saved"));
                }
                self.memory.release_locals(mark);
                Ok(())
            }
            op::G_VASTART => {
                let (list, first) = (self.number(code, inst, view::G_VASTART.list.index())?, self.frame().unnamed);
                self.memory.store_word(list, self.address_word(first)[0])
            }
            op::G_VACOPY => {
                let to = self.number(code, inst, view::G_VACOPY.to.index())?;
                let from = self.number(code, inst, view::G_VACOPY.from.index())?;
                self.memory.copy(to, from, self.image.pointer.bytes().into())
            }
            op::INLINEASM => self.run_empty_assembly(code, inst),
            // The markers of a stack object's lifetime.
            _ if let [Operand::Slot(slot)] = *operands => {
                let address = self.slot_address(code, slot);
                let garbage = Word::garbage(8, &mut self.rng);
                self.memory.fill(address, garbage, code.function.slots[slot].size.into())
            }
            _ => self.run_vector(code, inst),
        }
    }

    pub(crate) fn address_word(&self, address: u64) -> Words {
        [Word::new(address.into(), self.image.pointer.bits())].into()
    }

    /// Where an unnamed argument starts and ends. As in most 32-bit conventions, which clang's own code for `va_arg`
    /// assumes, each takes whole words and is aligned to at most two.
    pub(super) fn unnamed_place(&self, next: u64, size: u32, align: u32) -> (u64, u64) {
        let word = self.image.pointer.bytes();
        let start = next.next_multiple_of(align.next_power_of_two().clamp(word, 2 * word).into());
        (start, start + u64::from(size.next_multiple_of(word)))
    }

    fn run_empty_assembly(&mut self, code: &Code, inst: Inst) -> Run {
        let (function, results) = (&code.function, code.function.results(inst));
        let [Operand::Asm(asm), ref inputs @ ..] = *function.inputs(inst) else {
            unreachable!("the verifier checks it")
        };
        let asm = &function.asms[asm];
        if !asm.template.trim().is_empty() {
            return Err(Fault::unsupported("the simulator cannot run inline assembly"));
        }
        let is_output = |kind: AsmOperandKind| matches!(kind, AsmOperandKind::Output { .. });
        let kinds = || asm.operands.iter().map(|operand| operand.kind);
        let mut outputs = vec![Words::new(); results.len()];
        for (kind, &input) in kinds().filter(|&kind| !is_output(kind)).zip(inputs) {
            if let AsmOperandKind::Tied(to) = kind {
                outputs[kinds().take(to as usize).filter(|&kind| is_output(kind)).count()] =
                    self.contents(code, input)?;
            }
        }
        self.scramble_writes(inputs);
        for (&result, mut words) in results.iter().zip(outputs) {
            if words.is_empty() {
                words = repack(&[], layout(Ty::S128), |width| Word::garbage(width, &mut self.rng));
            }
            self.write(result, words);
        }
        Ok(())
    }
}
