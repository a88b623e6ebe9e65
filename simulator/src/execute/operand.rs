//! Reads and writes the operands of the running function.

use tinsel_ir::mir::{Entity, HelperSymbol, Inst, Operand, Slot, SlotKind, Ty};
use tinsel_ir::tables::{Bits, InstInfo, OperandKind, PhysReg};

use super::Simulator;
use super::call::outgoing_room;
use crate::Fault;
use crate::fault::Run;
use crate::image::CODE_ALIGN;
use crate::memory::Zone;
use crate::program::Code;
use crate::word::{Word, Words, layout, repack};

/// Marks the value of a label operand, whose low bits are the block's index. No address has this bit.
pub const BLOCK_MARK: u128 = 1 << 100;

impl Simulator<'_> {
    /// What a value or register holds, however wide that is.
    pub(super) fn contents(&mut self, code: &Code, operand: Operand) -> Run<Words> {
        Ok(match operand {
            Operand::Value(value) => self.frame().values[value.index()].clone(),
            Operand::Reg(reg) => self.registers.read_all(reg),
            _ => [self.word(code, operand, self.image.pointer.bits())?].into(),
        })
    }

    /// An operand as a type. Bits that it does not hold are garbage, as the upper bits of a narrow value are.
    pub(super) fn read_as(&mut self, code: &Code, operand: Operand, ty: Ty) -> Run<Words> {
        let words = self.contents(code, operand)?;
        Ok(self.retype(words, ty))
    }

    pub(crate) fn retype(&mut self, words: Words, ty: Ty) -> Words {
        if words.len() == ty.lanes() as usize && words[0].width == ty.element_bits() {
            return words;
        }
        repack(&words, layout(ty), |width| Word::garbage(width, &mut self.rng))
    }

    /// An operand of a generic instruction, with its type.
    pub(super) fn typed(&mut self, code: &Code, inst: Inst, index: usize) -> Run<(Words, Ty)> {
        let (operand, ty) = (code.function.operands(inst)[index], self.type_of(code, inst, index));
        Ok((self.read_as(code, operand, ty)?, ty))
    }

    /// The type of an instruction's first result, or of what it stores.
    pub(super) fn own_type(&self, code: &Code, inst: Inst) -> Ty {
        self.type_of(code, inst, 0)
    }

    pub(super) fn type_of(&self, code: &Code, inst: Inst, index: usize) -> Ty {
        match code.function.operands(inst)[index] {
            Operand::Value(value) => code.function.ty(value),
            Operand::Reg(reg) => Ty::scalar(self.registers.bits(reg)),
            _ => self.image.pointer,
        }
    }

    /// An address, a length or an index, which a strict run must know.
    pub(super) fn number(&mut self, code: &Code, inst: Inst, index: usize) -> Run<u64> {
        let (words, _) = self.typed(code, inst, index)?;
        self.known(&words)
    }

    /// The unsigned value, or the largest there is if it does not fit.
    pub(crate) fn known(&self, words: &[Word]) -> Run<u64> {
        if self.is_strict && words.iter().any(|word| word.undefined != 0) {
            return Err(depends_on_undefined());
        }
        let fits = words[1..].iter().all(|word| word.bits == 0);
        Ok(u64::try_from(words[0].bits).ok().filter(|_| fits).unwrap_or(u64::MAX))
    }

    /// The width at which a `does` sees an operand.
    #[inline]
    pub(super) fn width_of(&self, code: &Code, info: &InstInfo, index: usize, operand: Operand) -> u32 {
        match (info.operands[index].kind, operand) {
            (OperandKind::Immediate(kind), _) => self.rules.imm_kind(kind).width.into(),
            (OperandKind::Register(class), _) => {
                self.rules.class(class).order.first().map_or(1, |&reg| self.registers.width(reg))
            }
            (_, Operand::Value(value)) => code.function.ty(value).bits(),
            (_, Operand::Reg(reg)) => self.registers.width(reg),
            _ => self.image.pointer.bits(),
        }
    }

    /// An operand as a `does` sees it.
    #[inline]
    pub(super) fn word(&mut self, code: &Code, operand: Operand, width: u32) -> Run<Word> {
        let number = match operand {
            Operand::Value(value) if let [word] = self.frame().values[value.index()][..] => {
                return Ok(self.resize(word, width));
            }
            Operand::Value(_) => return Ok(self.read_as(code, operand, Ty::scalar(width))?[0]),
            Operand::Reg(reg) => return Ok(self.resize(self.registers.read(reg), width)),
            Operand::Block(block) => return Ok(Word::new(BLOCK_MARK | block.index() as u128, Bits::MAX_WIDTH)),
            Operand::Imm(number) => return Ok(Word::new(number as u128, width)),
            Operand::Symbol(symbol, offset) => self.image.addresses[symbol].wrapping_add_signed(offset.into()),
            Operand::Helper(helper) => self.helper_address(code.function.helpers[helper])?,
            Operand::Slot(slot) => self.slot_address(code, slot),
            _ => 0,
        };
        Ok(Word::new(number.into(), width))
    }

    #[inline]
    fn resize(&mut self, word: Word, width: u32) -> Word {
        if width <= word.width {
            word.slice(0, width)
        } else {
            word.below(Word::garbage(width - word.width, &mut self.rng))
        }
    }

    /// A value keeps all that it is given, since a narrow one may have a whole register.
    #[inline]
    pub(super) fn write(&mut self, operand: Operand, words: Words) {
        match operand {
            Operand::Value(value) => self.frame().values[value.index()] = words,
            Operand::Reg(reg) => {
                let mut words = self.retype(words, Ty::scalar(self.registers.bits(reg)));
                words.iter_mut().for_each(|word| word.poison = false);
                if let [word] = words[..] {
                    self.write_register(reg, word)
                } else {
                    self.registers.write_all(reg, words)
                }
            }
            _ => {}
        }
    }

    #[inline]
    pub(super) fn write_word(&mut self, operand: Operand, word: Word) {
        match operand {
            Operand::Reg(reg) if word.width == self.registers.bits(reg) && !word.poison => {
                self.write_register(reg, word)
            }
            _ => self.write(operand, [word].into()),
        }
    }

    /// All the words of an operand whose class has more than one.
    #[inline]
    pub(super) fn wide_operand(&mut self, code: &Code, kind: OperandKind, operand: Operand) -> Run<Option<Words>> {
        let OperandKind::Register(class) = kind else { return Ok(None) };
        let bits = self.rules.class(class).ty.bits();
        (bits > Bits::MAX_WIDTH).then(|| self.read_as(code, operand, Ty::scalar(bits))).transpose()
    }

    #[inline]
    fn write_register(&mut self, reg: PhysReg, word: Word) {
        if Some(reg) == self.image.stack_pointer {
            self.memory.stack_floor = word.bits as u64;
        }
        self.registers.write(reg, word);
    }

    pub(super) fn slot_address(&mut self, code: &Code, slot: Slot) -> u64 {
        match (code.function.slots[slot].kind, self.stack_pointer()) {
            (SlotKind::Outgoing, Some(address)) => address,
            _ => self.frame().slots[slot.index()],
        }
    }

    pub(super) fn stack_pointer(&self) -> Option<u64> {
        Some(self.registers.read(self.image.stack_pointer?).bits as u64)
    }

    pub(super) fn set_stack_pointer(&mut self, address: u64) {
        if let Some(reg) = self.image.stack_pointer {
            self.write_register(reg, Word::new(address.into(), self.registers.width(reg)));
        }
    }

    /// Below a dynamic allocation, the frame will make room for outgoing arguments again.
    pub(super) fn move_stack_pointer(&mut self, code: &Code, address: u64) {
        let grows = code.names_slots && self.stack_pointer().is_some_and(|old| address < old);
        self.set_stack_pointer(address.wrapping_sub(if grows { outgoing_room(code) } else { 0 }));
    }

    fn helper_address(&mut self, helper: HelperSymbol) -> Run<u64> {
        if let Some(&address) = self.helpers.get(&helper) {
            return Ok(address);
        }
        let address = match helper {
            HelperSymbol::External(name) if let Some(symbol) = self.image.module.find(name) => {
                self.image.addresses[symbol]
            }
            HelperSymbol::External("__stack_chk_guard") => {
                let address = self.private_word(0x5aa5_c300)?;
                *self.stack_guard.insert(address)
            }
            HelperSymbol::External(_) => self.memory.reserve(Zone::Data, 0, CODE_ALIGN)?,
            HelperSymbol::ExternalAddress(name) => {
                let target = self.helper_address(HelperSymbol::External(name))?;
                self.private_word(target)?
            }
            HelperSymbol::Address(symbol) => self.private_word(self.image.addresses[symbol])?,
            HelperSymbol::Words(words) => {
                let address = self.memory.allocate(Zone::Data, 16, 4)?;
                self.memory
                    .poke(address, Word::new(words.iter().rev().fold(0, |all, &it| all << 32 | u128::from(it)), 128));
                self.memory.make_constant(address);
                address
            }
            _ => {
                return Err(Fault::unsupported("the simulator cannot fill in a word that needs a linker's relocation"));
            }
        };
        self.helpers.insert(helper, address);
        Ok(address)
    }

    fn private_word(&mut self, value: u64) -> Run<u64> {
        let pointer = self.image.pointer;
        let address = self.memory.allocate(Zone::Data, pointer.bytes().into(), pointer.bytes())?;
        self.memory.poke(address, Word::new(value.into(), pointer.bits()));
        self.memory.make_constant(address);
        Ok(address)
    }
}

pub fn depends_on_undefined() -> Fault {
    Fault::undefined("what happens next depends on poison or undefined bits")
}
