//! Encodes the usual instructions by declarations that have been read beforehand.
//!
//! An opcode's *form* holds, side by side, all that checking and encoding it takes. It serves where the operands are
//! registers, numbers and labels, and the bytes fit in a word. Anything else, and any fault, is left to the caller.

use smallvec::SmallVec;
use tinsel_ir::Machine;
use tinsel_ir::mir::{Block, Opcode, Operand};
use tinsel_ir::tables::{Field, FieldSource, ImmForm, ImmKindId, OperandInfo, OperandKind, Props, RegSet, RuleSet};

use crate::immediates::Immediates;
use crate::operands::Numbers;

/// Moves some bits of an operand to their place in the word.
#[derive(Clone, Copy, Default)]
struct Placement {
    rotation: u8,
    mask: u32,
}

impl Placement {
    fn of(field: &Field) -> Option<Placement> {
        let (from, width, at) = (u32::from(field.from), u32::from(field.width), u32::from(field.at));
        let rotation = (at.wrapping_sub(from) % u32::BITS) as u8;
        (from + width <= u32::BITS).then(|| Placement { rotation, mask: (((1u64 << width) - 1) << at) as u32 })
    }

    #[inline(always)]
    fn place(self, bits: u32) -> u32 {
        bits.rotate_left(self.rotation.into()) & self.mask
    }
}

/// What an operand may be.
#[derive(Clone, Copy)]
enum Takes {
    Register {
        members: &'static RegSet,
        tied_to: Option<u8>,
    },
    /// `kind` is given if the number has to pass a test, or is not what `bits` sees.
    Number {
        range: Numbers,
        kind: Option<ImmKindId>,
    },
    Label {
        range: Numbers,
        kind: Option<ImmKindId>,
    },
}

struct Part {
    takes: Takes,
    first: Placement,
    others: Box<[Placement]>,
}

struct Form {
    word: u32,
    bytes: u8,
    parts: SmallVec<[Part; 4]>,
}

impl Form {
    fn of(opcode: Opcode, machine: &Machine) -> Option<Form> {
        let (info, mut word) = (machine.rules.inst(opcode), [0; 4]);
        let (bytes, fields) = (info.encoding.bytes, info.encoding.fields);
        let is_computed =
            info.encoding.varies() || fields.iter().any(|field| matches!(field.source, FieldSource::Expr(_)));
        if is_computed || info.props.intersects(Props::GENERIC | Props::DATA) || !machine.has(info.needs) {
            return None;
        }
        word.get_mut(..bytes.len())?.copy_from_slice(bytes);
        let part = |(index, declared)| {
            let own = fields.iter().filter(|field| field.source == FieldSource::Operand(index));
            let mut own = own.map(Placement::of);
            let first = own.next().unwrap_or(Some(Placement::default()))?;
            Some(Part { takes: Takes::of(declared, machine.rules)?, first, others: own.collect::<Option<_>>()? })
        };
        let parts = (0..).zip(info.operands).map(part).collect::<Option<_>>()?;
        Some(Form { word: u32::from_le_bytes(word), bytes: bytes.len() as u8, parts })
    }
}

impl Takes {
    fn of(declared: &OperandInfo, rules: &'static RuleSet) -> Option<Takes> {
        match declared.kind {
            OperandKind::Register(class) => {
                Some(Takes::Register { members: &rules.class(class).members, tied_to: declared.tied_to })
            }
            OperandKind::Immediate(id) => {
                let info = rules.imm_kind(id);
                let (range, kind) = (Numbers::of(info), info.test.or(info.encode).map(|_| id));
                match info.form {
                    ImmForm::Number | ImmForm::Enum(_) => Some(Takes::Number { range, kind }),
                    ImmForm::Label => Some(Takes::Label { range, kind }),
                    _ => None,
                }
            }
            OperandKind::Typed(_) => None,
        }
    }
}

/// The forms of one machine's opcodes, each made when it is first wanted.
pub(crate) struct Forms {
    machine: Option<Machine>,
    by_opcode: Vec<Option<Option<Box<Form>>>>,
    /// Each register's number in encodings.
    numbers: [u8; 256],
}

impl Default for Forms {
    fn default() -> Forms {
        Forms { machine: None, by_opcode: Vec::new(), numbers: [0; _] }
    }
}

impl Forms {
    pub fn turn_to(&mut self, machine: &Machine) {
        if self.machine.replace(*machine) != Some(*machine) {
            self.by_opcode.clear();
            self.by_opcode.resize_with(machine.rules.insts.len(), || None);
            self.numbers.iter_mut().zip(machine.rules.registers).for_each(|(number, reg)| *number = reg.number);
        }
    }

    /// Appends an instruction and returns its length, if its form serves. `distance` says how far away a label is.
    #[inline(always)]
    pub fn encode(
        &mut self,
        opcode: Opcode,
        operands: &[Operand],
        distance: impl Fn(Block) -> Option<i64>,
        immediates: &mut Immediates,
        out: &mut Vec<u8>,
    ) -> Option<usize> {
        let form = self.by_opcode[usize::from(opcode.0)].get_or_insert_with(|| make(opcode, self.machine.as_ref()));
        let form = form.as_deref().filter(|form| form.parts.len() == operands.len())?;
        let mut word = form.word;
        for (part, operand) in form.parts.iter().zip(operands) {
            let bits = if let (&Takes::Register { members, tied_to }, &Operand::Reg(reg)) = (&part.takes, operand) {
                let is_tied = tied_to.is_none_or(|result| operands[usize::from(result)].reg() == Some(reg));
                (members.contains(reg) && is_tied).then_some(self.numbers[usize::from(reg.0)])?.into()
            } else {
                let (number, range, kind) = match (&part.takes, operand) {
                    (Takes::Number { range, kind }, &Operand::Imm(number)) => (number, range, kind),
                    (Takes::Label { range, kind }, &Operand::Block(block)) => (distance(block)?, range, kind),
                    _ => return None,
                };
                let number = range.contains(number).then_some(number)?;
                kind.map_or(Some(number), |kind| immediates.look_up(kind, number))? as u32
            };
            word = part.others.iter().fold(word | part.first.place(bits), |word, other| word | other.place(bits));
        }
        // A copy of a fixed size is one store.
        let start = out.len();
        out.extend_from_slice(&word.to_le_bytes());
        out.truncate(start + usize::from(form.bytes));
        Some(form.bytes.into())
    }
}

#[cold]
fn make(opcode: Opcode, machine: Option<&Machine>) -> Option<Box<Form>> {
    Form::of(opcode, machine?).map(Box::new)
}
