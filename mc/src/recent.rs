//! Remembers the bytes of recent instructions whose length varies. Their encodings take several expressions to work
//! out, and programs use the same ones again and again.

use tinsel_ir::Machine;
use tinsel_ir::mir::{Opcode, Operand};
use tinsel_ir::tables::{InstInfo, Memo};

/// The opcode and the registers; two numbers; a third, and which operands are numbers.
type Question = [u64; 3];
/// The bytes, and in the last their count.
type Answer = [u8; 16];

#[derive(Default)]
pub(crate) struct Recent {
    machine: Option<Machine>,
    /// Made when it is first wanted, which on many machines is never.
    answers: Option<Memo<Answer, 3, 4096>>,
}

impl Recent {
    pub fn turn_to(&mut self, machine: &Machine) {
        if self.machine.replace(*machine) != Some(*machine) {
            self.answers = None;
        }
    }

    /// What stands for an instruction, if its operands are a few registers and small numbers.
    #[inline]
    pub fn question(opcode: Opcode, info: &InstInfo, operands: &[Operand]) -> Option<Question> {
        let operands = operands.get(..info.operands.len()).filter(|_| info.encoding.varies())?;
        let (mut registers, mut numbers, mut sorts) = (0u64, 0u128, 1u32);
        for &operand in operands {
            match operand {
                Operand::Reg(reg) => (registers, sorts) = (registers << 8 | u64::from(reg.0), sorts << 1),
                Operand::Imm(number) => {
                    (numbers, sorts) = (numbers << 32 | u128::from(i32::try_from(number).ok()? as u32), sorts << 1 | 1);
                }
                _ => return None,
            }
        }
        let fits = registers >> 48 == 0 && sorts.count_ones() <= 4 && operands.len() <= 9;
        fits.then_some([
            registers << 16 | u64::from(opcode.0),
            numbers as u64,
            (numbers >> 64) as u64 | u64::from(sorts) << 32,
        ])
    }

    /// Appends an instruction, if it is remembered.
    #[inline]
    pub fn recall(&self, question: Question, out: &mut Vec<u8>) -> bool {
        let Some(answer) = self.answers.as_ref().and_then(|answers| answers.get(question)) else { return false };
        // A copy of a fixed size is one store.
        let end = out.len() + usize::from(answer[15]);
        out.extend_from_slice(&answer);
        out.truncate(end);
        true
    }

    pub fn keep(&mut self, question: Question, bytes: &[u8]) {
        let mut answer = [bytes.len() as u8; 16];
        if let Some(room) = answer[..15].get_mut(..bytes.len()) {
            room.copy_from_slice(bytes);
            self.answers.get_or_insert_default().set(question, answer);
        }
    }
}
