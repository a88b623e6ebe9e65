//! Instructions that take a condition, and those that put one on them.

use tinsel_tables::{AsmPiece, Guard, ImmForm, InstInfo, OperandKind, Props};

use super::Scope;
use super::asm::line_breaks;
use crate::Diagnostic;
use crate::diagnostic::Checked;
use crate::syntax::ast::Inst;

/// An instruction is predicable just when each line of its `asm` has a place for the condition.
pub(super) fn note_conditions(inst: &Inst, info: &mut InstInfo) -> Checked<()> {
    let is_mark = |piece: &&AsmPiece| matches!(piece, AsmPiece::Condition(_));
    let spellings = spellings(info.asm);
    if !spellings.iter().any(|asm| asm.iter().any(|piece| is_mark(&piece))) && !info.props.contains(Props::PREDICABLE) {
        return Ok(());
    }
    let is_marked = |asm: &&[AsmPiece]| {
        let mut lines = asm.split(|piece| matches!(piece, AsmPiece::Text(text) if text.contains('\n')));
        asm.iter().filter(is_mark).count() == 1 + line_breaks(asm)
            && lines.all(|line| line.iter().filter(is_mark).count() == 1)
    };
    if !spellings.iter().all(is_marked) {
        let span = inst.asm.first().map_or(&inst.name, |asm| &asm.text).span;
        return Err(Diagnostic::new(span, "each line of a predicable instruction needs one place for its condition")
            .help("write it as in `add{?}.w`"));
    }
    info.props |= Props::PREDICABLE;
    Ok(())
}

/// The pieces of each `asm` clause.
fn spellings(asm: &[AsmPiece]) -> Vec<&[AsmPiece]> {
    match *asm {
        [AsmPiece::If(_, then, otherwise)] => [spellings(then), spellings(otherwise)].concat(),
        _ => vec![asm],
    }
}

impl Scope<'_> {
    pub(super) fn declare_guard(&mut self, inst: &Inst) -> Checked<()> {
        let [first, second] = &inst.guards[..] else { return Ok(()) };
        let (opcode, info) = self.opcode(&inst.name)?;
        let is_label =
            |kind| matches!(kind, OperandKind::Immediate(kind) if self.kinds[kind.0.into()].form == ImmForm::Label);
        if !info.props.contains(Props::TERMINATOR) || !info.operands.iter().any(|operand| is_label(operand.kind)) {
            return Err(Diagnostic::new(
                first.span,
                "a guard jumps to a label, round the instructions that it governs",
            ));
        }
        let mut env = self.operand_env(info.operands, 0);
        let then = self.typed(first, &mut env, None)?;
        let otherwise = self.typed(second, &mut env, then.member_of)?;
        let Some(kind) = then.member_of.filter(|_| then.member_of == otherwise.member_of) else {
            return Err(Diagnostic::new(first.span.to(second.span), "both conditions must be members of one `enum`"));
        };
        self.guards.push(Guard { opcode, kind, conditions: [then.id, otherwise.id] });
        Ok(())
    }
}
