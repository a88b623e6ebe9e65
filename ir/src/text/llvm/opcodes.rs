//! Reads the body of an LLVM function, and says in our opcodes what LLVM says in others.

use tinsel_tables::Props;

use crate::mir::{Block, Opcode, Operand, Ty};
use crate::text::parse::Parser;
use crate::text::parse::draft::{Draft, DraftInst, Input};
use crate::text::parse::scanner::{error_at, integer_value};
use crate::{Error, IntPred, Ordering, Result, op};

/// Instructions that only carry hints or debug information, and the address of a table that `G_BRJT` also names.
const IGNORED: &[&str] = &["DBG_", "LIFETIME_", "FAKE_USE", "G_PREFETCH", "G_JUMP_TABLE"];

/// LLVM's opcodes that one of ours stands for, at most with other operands.
const RENAMED: &[(&str, Opcode)] = &[
    ("G_CTLZ_ZERO_UNDEF", op::G_CTLZ),
    ("G_CTLZ_ZERO_POISON", op::G_CTLZ),
    ("G_CTTZ_ZERO_UNDEF", op::G_CTTZ),
    ("G_CTTZ_ZERO_POISON", op::G_CTTZ),
    ("G_CONSTANT_FOLD_BARRIER", op::COPY),
    ("G_ROTL", op::G_FSHL),
    ("G_PTRMASK", op::G_AND),
    ("G_ATOMIC_CMPXCHG_WITH_SUCCESS", op::G_ATOMIC_CMPXCHG),
    ("G_SCMP", op::G_SUB),
    ("G_UCMP", op::G_SUB),
];

/// The block being read, with the successors that LLVM lists for it.
struct Open {
    block: Block,
    at: usize,
    has_successors: Option<bool>,
}

impl<'t> Parser<'t> {
    pub(super) fn llvm_body(&mut self, draft: &mut Draft<'t>) -> Result<()> {
        let mut open = None::<Open>;
        while self.scan.skip_blank_lines() {
            let at = self.scan.at;
            if let Some(name) = self.scan.named("bb.") {
                let block = draft.start_block(name, at)?;
                let before = open.replace(Open { block, at, has_successors: None });
                before.into_iter().for_each(|before| self.close(draft, &before, Some(block)));
                self.scan.skip_line();
            } else if self.scan.eat_word("liveins") || self.scan.eat("#") {
                self.scan.skip_line();
            } else if let Some(open) = &mut open {
                if self.scan.eat_word("successors") {
                    open.has_successors = Some(self.scan.line().contains('%'));
                    self.scan.skip_line();
                } else {
                    self.llvm_inst(draft, open.block)?;
                }
            } else {
                return Err(self.scan.expected("a block such as `bb.0:`"));
            }
        }
        let last = open.ok_or_else(|| Error::new("the function has no blocks").at(draft.function.origin))?;
        self.close(draft, &last, None);
        Ok(())
    }

    /// Ends a block that has no last jump. It runs into the next, unless it is marked as having no successors.
    fn close(&self, draft: &mut Draft<'t>, open: &Open, next: Option<Block>) {
        let last = draft.insts.last().filter(|last| last.block == open.block);
        if last.is_some_and(|last| self.rules.props(last.opcode).contains(Props::TERMINATOR | Props::NO_FALLTHROUGH)) {
            return;
        }
        draft.insts.push(match next.filter(|_| open.has_successors != Some(false)) {
            Some(next) => DraftInst::new(open.block, op::G_BR, &[], &[next.into()], open.at),
            None => DraftInst::new(open.block, op::G_UNREACHABLE, &[], &[], open.at),
        });
    }

    fn llvm_inst(&mut self, draft: &mut Draft<'t>, block: Block) -> Result<()> {
        let opening = self.opening(draft)?;
        let name = opening.name;
        if IGNORED.iter().any(|prefix| name.starts_with(prefix)) {
            let results = opening.results.iter();
            draft
                .insts
                .extend(results.map(|&result| DraftInst::new(block, op::G_IMPLICIT_DEF, &[result], &[], opening.at)));
            self.scan.skip_line();
            return Ok(());
        }
        let opcode = match RENAMED.iter().find(|renamed| renamed.0 == name) {
            Some(renamed) => Some(renamed.1),
            None if name.ends_with("_RET") || name.starts_with("RET") => Some(op::G_RETURN),
            None if name.starts_with("G_") || name == "COPY" => {
                self.opcode(name).filter(|&opcode| opcode != op::G_BRINDIRECT)
            }
            None => None,
        };
        let opcode = opcode.ok_or_else(|| {
            let error = error_at(opening.name_at, format!("LLVM's `{name}` cannot be read from a `.mir` file"));
            error.note(
                "calls, target instructions and intrinsics are not supported here; compile the `.ll` file instead",
            )
        })?;
        let inst = self.rest_of_inst(draft, block, opcode, opening)?;
        self.scan.end_line()?;
        let at = inst.at;
        translate(draft, name, inst)
            .ok_or_else(|| error_at(at, format!("these are not the operands of LLVM's `{name}`")))
    }

    /// Takes an operand that only LLVM has, if one is next. Of `implicit $r0` it takes only the word.
    pub(in crate::text) fn llvm_input(&mut self, inputs: &mut Vec<(Input<'t>, usize)>) -> Result<bool> {
        while ["implicit", "killed", "undef", "renamable"].iter().any(|word| self.scan.eat_word(word)) {}
        let is_noise =
            |word| matches!(word, "debug-location" | "debug-instr-number" | "implicit-def" | "pcsections" | "mmra");
        if self.scan.rest().starts_with("$noreg") || self.scan.peek_word().is_some_and(is_noise) {
            self.scan.skip_item();
            return Ok(true);
        }
        if !self.scan.eat_word("shufflemask") {
            return Ok(false);
        }
        self.scan.expect("(")?;
        let lanes = self.list(")", |parser| {
            let at = parser.scan.at;
            let is_any = parser.scan.eat_word("undef") || parser.scan.eat_word("poison");
            Ok((Input::Ready(Operand::Imm(if is_any { -1 } else { parser.scan.integer()? })), at))
        })?;
        inputs.extend(lanes);
        Ok(true)
    }
}

/// Adds what stands for LLVM's instruction `name`. `None` means that it lacks an operand.
fn translate<'t>(draft: &mut Draft<'t>, name: &str, mut inst: DraftInst<'t>) -> Option<()> {
    let (block, at) = (inst.block, inst.at);
    let emit = |draft: &mut Draft<'t>, opcode, ty: Ty, inputs: &[Operand]| {
        let result = Operand::Value(draft.fresh_value(Some(ty), at));
        draft.insts.push(DraftInst::new(block, opcode, &[result], inputs, at));
        result
    };
    let result_type = inst.value(0).and_then(|result| draft.values[result].ty);
    let value = |inst: &DraftInst, index| inst.value(index).map(Operand::Value);
    match name {
        "G_ROTL" => inst.inputs.insert(0, inst.inputs.first()?.clone()),
        "G_BRJT" => inst.inputs = vec![inst.inputs.get(2)?.clone(), inst.inputs.get(1)?.clone()],
        "G_MEMCPY" | "G_MEMCPY_INLINE" | "G_MEMMOVE" | "G_MEMSET" | "G_MEMSET_INLINE" => {
            // LLVM adds whether it may be a tail call, and gives the size of the first byte.
            inst.inputs.truncate(3);
            inst.mems.iter_mut().flatten().for_each(|mem| mem.size = 0);
        }
        "G_FENCE" => {
            let Input::Literal(_, code) = inst.inputs.first()?.0 else { return None };
            let orderings = [Ordering::Acquire, Ordering::Release, Ordering::AcqRel, Ordering::SeqCst];
            let ordering = (4..).zip(orderings).find(|known| Some(known.0) == integer_value(code))?.1;
            inst.inputs[0].0 = Input::Member(ordering.name());
        }
        "G_PTRMASK" => {
            let ty = result_type?.to_integer();
            let address = emit(draft, op::G_PTRTOINT, ty, &[value(&inst, 1)?]);
            let masked = emit(draft, op::G_AND, ty, &[address, value(&inst, 2)?]);
            inst = DraftInst::new(block, op::G_INTTOPTR, &inst.results, &[masked], at);
        }
        "G_SCMP" | "G_UCMP" => {
            let (ty, a, b) = (result_type?, value(&inst, 1)?, value(&inst, 2)?);
            let greater = Operand::Imm(if name == "G_SCMP" { IntPred::Sgt } else { IntPred::Ugt } as i64);
            let sides = [[greater, a, b], [greater, b, a]].map(|inputs| {
                let holds = emit(draft, op::G_ICMP, ty.with_element(Ty::S1), &inputs);
                emit(draft, op::G_ZEXT, ty, &[holds])
            });
            inst = DraftInst::new(block, op::G_SUB, &inst.results, &sides, at);
        }
        "G_ATOMIC_CMPXCHG_WITH_SUCCESS" => {
            let success = inst.results.pop()?;
            let inputs = [Operand::Imm(IntPred::Eq as i64), value(&inst, 0)?, value(&inst, 2)?];
            draft.insts.push(std::mem::replace(&mut inst, DraftInst::new(block, op::G_ICMP, &[success], &inputs, at)));
        }
        _ => {}
    }
    draft.insts.push(inst);
    Some(())
}
