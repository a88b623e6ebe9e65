//! Remembers what was worked out for allocated instructions, of which programs repeat a few thousand.

use tinsel_selector::Machine;
use tinsel_selector::mir::{Opcode, Operand};
use tinsel_selector::tables::Memo;

const MAX_OPERANDS: usize = 5;
const OPERAND_BITS: u32 = 22;

/// An opcode with its registers and numbers, in full.
#[derive(Clone, Copy)]
pub(crate) struct Spelling([u64; 2]);

impl Spelling {
    /// Only an instruction with a few registers and small numbers has one.
    #[inline(always)]
    pub fn of(opcode: Opcode, operands: &[Operand]) -> Option<Spelling> {
        const REGISTER: u32 = 1 << (OPERAND_BITS - 1);
        if operands.len() > MAX_OPERANDS {
            return None;
        }
        // The leading one shows how many operands follow.
        let mut all = 1 << u16::BITS | u128::from(opcode.0);
        for operand in operands {
            let code = match *operand {
                Operand::Reg(reg) => REGISTER | u32::from(reg.0),
                Operand::Imm(number) => {
                    u32::try_from(number.wrapping_add((REGISTER / 2).into())).ok().filter(|&code| code < REGISTER)?
                }
                _ => return None,
            };
            all = all << OPERAND_BITS | u128::from(code);
        }
        Some(Spelling([all as u64, (all >> 64) as u64]))
    }
}

/// Answers that hold for one machine.
#[derive(Default)]
pub(crate) struct Remembered<Answer: Copy + Default> {
    machine: Option<Machine>,
    memo: Memo<Answer, 2, 4096>,
}

impl<Answer: Copy + Default> Remembered<Answer> {
    pub fn turn_to(&mut self, machine: Machine) {
        if self.machine.replace(machine).is_some_and(|old| old != machine) {
            self.memo.clear();
        }
    }

    #[inline(always)]
    pub fn get(&self, spelling: Spelling) -> Option<Answer> {
        self.memo.get(spelling.0)
    }

    #[inline]
    pub fn set(&mut self, spelling: Spelling, answer: Answer) {
        self.memo.set(spelling.0, answer);
    }
}
