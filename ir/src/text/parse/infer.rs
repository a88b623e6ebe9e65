//! Turns a draft into a function, filling in what the text may leave out: types, signatures and memory operands.

use tinsel_tables::{ClassId, ImmForm, ImmKind, InstInfo, OperandKind, PhysReg, Props, Shape};

use super::draft::{Draft, DraftInst, Input};
use super::mem::natural_align;
use super::scanner::{error_at, integer_value};
use super::{Parser, unknown};
use crate::mir::{
    Access, Cursor, Function, Inst, MemOperand, Operand, Origin, Position, Signature, Ty, Value, address_operand,
    sign_extend,
};
use crate::verify::Phase;
use crate::{Result, op};

/// A signed or unsigned number of `bits` bits, in the sign-extended form that instructions hold.
pub(super) fn fit(number: i128, bits: u32, at: usize) -> Result<i64> {
    match bits {
        ..=64 if (-(1 << (bits - 1))..1 << bits).contains(&number) => Ok(sign_extend(number as i64, bits)),
        ..=64 => Err(error_at(at, format!("{number} does not fit {bits} bits"))),
        _ => number.try_into().map_err(|_| error_at(at, "a constant must fit 64 bits; build it with G_MERGE_VALUES")),
    }
}

fn integer(literal: &str, at: usize) -> Result<i128> {
    match literal {
        "true" => Ok(1),
        "false" => Ok(0),
        _ => integer_value(literal).ok_or_else(|| error_at(at, format!("`{literal}` is no integer of up to 64 bits"))),
    }
}

/// The bits of a float. After a type, hexadecimal is LLVM's: a double, or `0xH` and a half.
fn float_bits(literal: &str, ty: Ty, follows_type: bool) -> Option<u64> {
    let hex = |prefix| u64::from_str_radix(literal.strip_prefix(prefix)?, 16).ok();
    match (ty, hex("0x")) {
        (Ty::F32, Some(double)) if follows_type => Some(match f64::from_bits(double) {
            // A conversion could change a NaN's payload.
            nan if nan.is_nan() => double >> 32 & 1 << 31 | 0x7f80_0000 | double >> 29 & 0x7f_ffff,
            number => (number as f32).to_bits().into(),
        }),
        (_, Some(bits)) => Some(bits),
        (Ty::F16, None) => hex("0xH"),
        (Ty::F32, None) => Some(literal.parse::<f32>().ok()?.to_bits().into()),
        _ => Some(literal.parse::<f64>().ok()?.to_bits()),
    }
}

/// What a constant instruction of type `ty` holds for a literal.
fn constant(ty: Ty, written: Option<Ty>, literal: &str, at: usize) -> Result<i64> {
    if let Some(written) = written.filter(|written| written.bits() != ty.bits() || written.is_float() != ty.is_float())
    {
        return Err(error_at(at, format!("the constant is written as {written}, but its value is {ty}")));
    }
    let number = match ty.is_float() {
        true => float_bits(literal, ty, written.is_some())
            .ok_or_else(|| error_at(at, format!("`{literal}` is no {ty}")))?
            .into(),
        false => integer(literal, at)?,
    };
    fit(number, ty.bits(), at)
}

/// The type that a set stands for, if it is just one.
fn only_type(info: &InstInfo, variable: u8) -> Option<Ty> {
    let mut shapes = info.type_variables[usize::from(variable)].shapes();
    shapes.next().filter(|_| shapes.next().is_none()).and_then(Shape::exact)
}

impl<'t> Parser<'t> {
    pub fn build(&self, mut draft: Draft<'t>) -> Result<Function> {
        draft.check_names()?;
        let insts = std::mem::take(&mut draft.insts);
        // The second round is for values that come from further down.
        for inst in insts.iter().chain(&insts) {
            for (index, value) in
                inst.results.iter().enumerate().filter_map(|(index, result)| Some((index, result.value()?)))
            {
                self.infer_result(&mut draft, inst, index, value);
            }
        }
        draft.create_values()?;
        let mut function = draft.function;
        insts.iter().try_for_each(|inst| self.add_inst(&mut function, inst))?;
        let empty = function.blocks().find(|&block| function.first_inst(block).is_none());
        match empty {
            Some(empty) if self.phase != Some(Phase::Final) => {
                Err(error_at(draft.mentions[empty].1, "the block has no instructions"))
            }
            _ => Ok(function),
        }
    }

    fn infer_result(&self, draft: &mut Draft, inst: &DraftInst, index: usize, value: Value) {
        if draft.values[value].ty.is_some() {
            return;
        }
        let declared = self.rules.inst(inst.opcode).operands.get(index).map(|declared| declared.kind);
        let class = draft.values[value].class.or(match (declared, inst.inputs.first()) {
            (Some(OperandKind::Register(class)), _) => Some(class),
            (_, Some((Input::Ready(Operand::Reg(reg)), _))) => self.home_class(*reg),
            _ if matches!(inst.opcode, op::COPY | op::G_PHI) => {
                inst.inputs.iter().find_map(|input| draft.values[input.0.value()?].class)
            }
            _ => None,
        });
        let ty = class
            .map(|class| self.rules.class(class).ty)
            .or_else(|| self.evident_type(&draft.function, inst, index, |value| draft.values[value].ty));
        (draft.values[value].ty, draft.values[value].class) = (ty, class);
    }

    /// The class of the first bank that has a register.
    pub fn home_class(&self, reg: PhysReg) -> Option<ClassId> {
        self.rules.banks.iter().map(|bank| bank.class).find(|&class| self.rules.class(class).members.contains(reg))
    }

    /// The type that the operand with this index must have, given the others.
    fn evident_type(
        &self,
        function: &Function,
        inst: &DraftInst,
        index: usize,
        known: impl Fn(Value) -> Option<Ty>,
    ) -> Option<Ty> {
        let info = self.rules.inst(inst.opcode);
        let count = inst.results.len() + inst.inputs.len();
        let type_at =
            |index: usize| match index.checked_sub(inst.results.len()).and_then(|input| inst.inputs.get(input)) {
                Some(&(Input::Literal(written, _), _)) => written,
                _ => known(inst.value(index)?),
            };
        let params = match (inst.opcode, inst.inputs.first()) {
            (op::G_PARAMS, _) => &function.signature.params[..],
            (op::G_RETURN, _) => &function.signature.results[..],
            (op::G_CALL, Some(&(Input::Ready(Operand::Site(site)), _))) => {
                let Signature { params, results, .. } = &function.call_sites[site].signature;
                let argument = index.checked_sub(inst.results.len() + 2);
                return argument.map_or(results.get(index), |argument| params.get(argument)).map(|param| param.ty);
            }
            (op::COPY | op::G_PHI | op::G_CONSTANT | op::G_FCONSTANT, _) => return (0..count).find_map(type_at),
            (op::G_FRAME_INDEX | op::G_GLOBAL_VALUE, _) => return Some(Ty::pointer(0, self.pointer_bits)),
            (op::G_PTR_ADD, _) if index == 2 => return Some(type_at(1)?.to_integer()),
            (op::G_EXTRACT_VECTOR_ELT, _) if index == 0 => return Some(type_at(1)?.element()),
            _ => {
                let kind @ OperandKind::Typed(variable) = info.operands.get(index)?.kind else { return None };
                let alike = (0..info.operands.len()).filter(|&other| info.operands[other].kind == kind);
                return alike.into_iter().find_map(type_at).or_else(|| {
                    let lanes = (0..count).find_map(type_at).filter(|_| info.props.contains(Props::LANEWISE));
                    let only = only_type(info, variable)?;
                    Some(lanes.map_or(only, |lanes| lanes.with_element(only.element())))
                });
            }
        };
        params.get(index).map(|param| param.ty)
    }

    fn add_inst(&self, function: &mut Function, inst: &DraftInst) -> Result<()> {
        let results = inst.results.len();
        if results > u16::MAX.into() || inst.mems.as_ref().is_some_and(|mems| mems.len() > u8::MAX.into()) {
            return Err(error_at(inst.at, "the instruction has too many results or memory operands"));
        }
        let mut cursor = Cursor { function, position: Position::End(inst.block), origin: Origin::new(inst.at) };
        let mut operands = inst.results.clone();
        // A phi's constants must come before every predecessor, and of those only the first block is sure to be read.
        if let Some(entry) = cursor.function.entry().filter(|_| inst.opcode == op::G_PHI) {
            cursor.position = Position::before_terminators(cursor.function, entry, self.rules);
        }
        for (input, at) in &inst.inputs {
            operands.push(self.operand(&mut cursor, inst, operands.len(), input, *at)?);
        }
        cursor.position = Position::End(inst.block);
        if inst.opcode == op::G_CALL && !matches!(operands.get(results), Some(Operand::Site(_))) {
            let types = |operands: &[Operand]| -> Vec<Ty> {
                operands.iter().filter_map(|operand| operand.value()).map(|value| cursor.ty(value)).collect()
            };
            let signature = Signature::new(types(operands.get(results + 1..).unwrap_or(&[])), types(&inst.results));
            operands.insert(results, Operand::Site(cursor.function.call_sites.push(signature.into())));
        }
        let added = cursor.emit(inst.opcode, results, &operands);
        function[added].flags = inst.flags;
        self.add_mems(function, added, inst.mems.clone());
        Ok(())
    }

    fn operand(
        &self,
        cursor: &mut Cursor,
        inst: &DraftInst,
        index: usize,
        input: &Input,
        at: usize,
    ) -> Result<Operand> {
        let info = self.rules.inst(inst.opcode);
        let declared = info.operands.get(index).map(|declared| declared.kind);
        let kind =
            if let Some(OperandKind::Immediate(kind)) = declared { Some(self.rules.imm_kind(kind)) } else { None };
        let first_type = inst.value(0).map(|first| cursor.ty(first));
        let takes_value = matches!(declared, Some(OperandKind::Typed(_)))
            || matches!(inst.opcode, op::G_CALL | op::G_RETURN | op::G_PHI);
        Ok(Operand::Imm(match (input, kind.map(|kind| kind.form)) {
            (&Input::Ready(operand), _) => return Ok(operand),
            (&Input::Literal(written, literal), _) if takes_value => {
                let ty =
                    written.or_else(|| self.evident_type(cursor.function, inst, index, |value| Some(cursor.ty(value))));
                let ty = ty.ok_or_else(|| {
                    error_at(at, format!("the type of {literal} is not evident; write it as in `s32 {literal}`"))
                })?;
                let opcode = if ty.is_float() { op::G_FCONSTANT } else { op::G_CONSTANT };
                return Ok(cursor.compute(opcode, ty, &[Operand::Imm(constant(ty, written, literal, at)?)]).into());
            }
            (&Input::Literal(written, literal), _) => match (inst.opcode, first_type) {
                (op::G_CONSTANT | op::G_FCONSTANT | op::G_SWITCH, Some(ty)) => constant(ty, written, literal, at)?,
                _ => immediate(kind, integer(literal, at)?, at)?,
            },
            (&Input::Member(member), Some(ImmForm::Enum(names))) => {
                let position = names.iter().position(|name| *name == member);
                let what = kind.map_or("", |kind| kind.name);
                position.ok_or_else(|| unknown(at, what, member, names.iter().copied()))? as i64
            }
            (Input::Registers(listed), Some(ImmForm::RegisterList(class))) => {
                let class = self.rules.class(class);
                if !listed.iter().all(|&reg| class.members.contains(reg)) {
                    return Err(error_at(at, format!("the list takes only registers of class {}", class.name)));
                }
                immediate(kind, listed.iter().fold(0, |mask, &reg| mask | 1 << self.rules.register(reg).number), at)?
            }
            (Input::Member(word), _) => {
                return Err(error_at(at, format!("{} takes no word such as `{word}` here", info.name)));
            }
            (Input::Registers(_), _) => {
                return Err(error_at(at, format!("{} takes no list of registers here", info.name)));
            }
        }))
    }

    /// A generic access takes its address space from its pointer, and by default covers its whole value.
    fn add_mems(&self, function: &mut Function, inst: Inst, written: Option<Vec<MemOperand>>) {
        let opcode = function.opcode(inst);
        let type_at = |index: usize| Some(function.ty(function.operands(inst).get(index)?.value()?));
        let whole =
            |access| type_at(0).map(|ty| MemOperand::new(access, ty.bytes(), natural_align(ty.element().bytes())));
        let unknown_length = |access| MemOperand::new(access, 0, natural_align(0));
        let mut mems = written.unwrap_or_else(|| match opcode {
            op::G_LOAD => whole(Access::Load).into_iter().collect(),
            op::G_STORE => whole(Access::Store).into_iter().collect(),
            op::G_MEMCPY | op::G_MEMCPY_INLINE | op::G_MEMMOVE => {
                [Access::Store, Access::Load].map(unknown_length).into()
            }
            op::G_MEMSET | op::G_MEMSET_INLINE => vec![unknown_length(Access::Store)],
            _ => Vec::new(),
        });
        if self.rules.props(opcode).contains(Props::GENERIC) {
            for (index, mem) in mems.iter_mut().enumerate().filter(|(_, mem)| mem.space == 0) {
                mem.space = type_at(address_operand(opcode, index)).map_or(0, Ty::address_space);
            }
        }
        if !mems.is_empty() {
            function.set_mems(inst, &mems);
        }
    }
}

/// A kind that has negative values also takes their unsigned spelling.
fn immediate(kind: Option<&ImmKind>, number: i128, at: usize) -> Result<i64> {
    let wrapped = kind.filter(|kind| kind.min < 0 && number > kind.max.into()).and_then(|kind| {
        fit(number, kind.width.into(), at).ok().filter(|_| i128::from(kind.min) == -(1 << (kind.width - 1)))
    });
    wrapped.map_or_else(|| fit(number, 64, at), Ok)
}
