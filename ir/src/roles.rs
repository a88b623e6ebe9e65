//! What a machine's `role`, `variant`, `addressing` and `abi` declarations tell the passes.

use tinsel_tables::{
    Abi, Addressing, ArgumentFile, InstRole, Opcode, OperandKind, PhysReg, RegisterRole, TypeSet, UnitSet, VariantRole,
};

use crate::mir::{Align, Block, Convention, Cursor, Function, Inst, Operand, Ty};
use crate::{Error, Machine, Result};

/// Registers.
impl Machine {
    /// The calling convention.
    ///
    /// # Panics
    /// If the rules declare none. A pipeline refuses those before its first pass.
    #[inline]
    pub fn abi(&self) -> &'static Abi {
        self.rules.abi.as_ref().expect("the rules declare an `abi`")
    }

    /// The index of the line of the `abi` that takes a type.
    #[doc(hidden)]
    #[inline(always)]
    pub fn argument_file(&self, ty: Ty, convention: Convention, is_variadic: bool) -> usize {
        let takes = |file: &ArgumentFile| {
            file.types.contains(ty)
                && (!ty.is_vector() || file.vector_bits.is_empty() || file.vector_bits.contains(&ty.bits()))
                && !(file.fixed_arity && is_variadic)
                && match convention {
                    Convention::C => self.has(file.needs),
                    convention => convention == Convention::HardFloat || file.needs.is_empty(),
                }
        };
        let (files, last) = (self.abi().files, self.abi().files.len() - 1);
        files[..last].iter().position(takes).unwrap_or(last)
    }

    /// The alignment of the stack pointer at a call.
    #[inline]
    pub fn stack_align(&self) -> Align {
        Align::of(self.abi().stack_align.into())
    }

    #[inline]
    fn registers(&self, role: RegisterRole) -> impl Iterator<Item = PhysReg> {
        self.rules.roles.registers[role as usize].iter().filter(|reg| reg.1.holds(self.features)).map(|reg| reg.0)
    }

    /// The register in a role.
    #[inline]
    pub fn register(&self, role: RegisterRole) -> Option<PhysReg> {
        self.registers(role).next()
    }

    /// The units of all registers in a role.
    #[inline]
    pub fn units(&self, role: RegisterRole) -> UnitSet {
        self.registers(role).fold(UnitSet::EMPTY, |all, reg| all | self.rules.units(reg))
    }

    /// The units of the banks that this CPU lacks.
    pub fn absent(&self) -> UnitSet {
        let (mut all, mut present) = (UnitSet::EMPTY, UnitSet::EMPTY);
        for &(units, needs) in self.rules.roles.banked {
            all |= units;
            present |= if self.has(needs) { units } else { UnitSet::EMPTY };
        }
        all.without(present)
    }

    /// The units of the lines of banks that give way to earlier ones on this CPU. Values only pass through those.
    pub fn idle(&self) -> UnitSet {
        let (mut types, mut used, mut unused) = (TypeSet::default(), UnitSet::EMPTY, UnitSet::EMPTY);
        for (bank, &(units, _)) in
            self.rules.banks.iter().zip(self.rules.roles.banked).filter(|line| self.has(line.0.needs))
        {
            *(if bank.types.is_subset(types) { &mut unused } else { &mut used }) |= units;
            types = types | bank.types;
        }
        unused.without(used)
    }

    /// What a function with no prologue must leave alone.
    #[inline]
    pub fn needs_saving(&self) -> UnitSet {
        self.abi().saved | self.abi().half_saved | self.units(RegisterRole::ReturnAddress)
    }

    /// What a call may change.
    #[inline]
    pub fn call_clobbered(&self) -> UnitSet {
        (self.rules.roles.general | self.rules.roles.status).without(self.abi().saved | self.abi().half_saved)
    }

    /// The registers that a function's frame takes.
    pub fn frame_registers(&self, function: &Function) -> UnitSet {
        let taken = |is_taken: bool, role| if is_taken { self.units(role) } else { UnitSet::EMPTY };
        taken(function.attributes.frame_pointer, RegisterRole::FramePointer)
            | taken(function.attributes.dynamic_stack, RegisterRole::FrameBase)
    }

    /// The units that a function's values may occupy.
    pub fn allocatable(&self, function: &Function) -> UnitSet {
        let unsaved = if function.attributes.naked { self.needs_saving() } else { UnitSet::EMPTY };
        let taken = self.absent() | self.units(RegisterRole::Reserved) | self.frame_registers(function) | unsaved;
        self.rules.roles.general.without(taken)
    }

    /// The units of the registers that have short encodings: all, unless the rules name some.
    pub fn compact(&self) -> UnitSet {
        Some(self.units(RegisterRole::Compact)).filter(|units| !units.is_empty()).unwrap_or(self.rules.roles.general)
    }
}

/// Instructions.
impl Machine {
    /// The instructions in a role that this CPU has.
    #[inline]
    pub fn opcodes(&self, role: InstRole) -> impl Iterator<Item = Opcode> {
        self.rules.roles.insts[role as usize].iter().filter(|inst| inst.1.holds(self.features)).map(|inst| inst.0)
    }

    /// The first of those.
    ///
    /// # Errors
    /// If there is none.
    #[inline]
    pub fn opcode(&self, role: InstRole) -> Result<Opcode> {
        self.opcodes(role).next().ok_or_else(|| Error::new(format!("the target has no `role {}`", role.name())))
    }

    /// The first instruction in a role whose first operands take these registers.
    #[inline]
    pub fn opcode_for(&self, role: InstRole, registers: &[PhysReg]) -> Option<Opcode> {
        self.opcodes(role).find(|&opcode| self.takes(opcode, registers))
    }

    /// Whether an instruction's first operands take these registers.
    #[inline]
    pub fn takes(&self, opcode: Opcode, registers: &[PhysReg]) -> bool {
        let operands = self.rules.inst(opcode).operands;
        let suits =
            |kind, reg| matches!(kind, OperandKind::Register(class) if self.rules.class(class).members.contains(reg));
        operands.len() >= registers.len()
            && operands.iter().zip(registers).all(|(operand, &reg)| suits(operand.kind, reg))
    }

    /// An instruction's variant of some kind.
    #[inline]
    pub fn variant(&self, role: VariantRole, base: Opcode) -> Option<Opcode> {
        let pairs = self.rules.roles.variants[role as usize];
        pairs.binary_search_by_key(&base, |pair| pair.0).ok().map(|index| pairs[index].1)
    }

    /// Adds a selected jump.
    ///
    /// # Panics
    /// If the CPU has none. Rules with an `abi` must declare one.
    pub fn jump(&self, cursor: &mut Cursor, target: Block) {
        cursor.emit(self.opcodes(InstRole::Jump).next().expect("the CPU has a jump"), 0, &[target.into()]);
    }

    /// Gives a conditional branch the opposite condition, or returns `false` and leaves it.
    pub fn invert_branch(&self, function: &mut Function, branch: Inst) -> bool {
        let opcode = function.opcode(branch);
        if let Some(inversion) = self.rules.roles.inversions.iter().find(|inversion| inversion.opcode == opcode) {
            let index = usize::from(inversion.operand);
            let own = function.operands(branch)[index].imm().unwrap_or(-1);
            let opposite = inversion.opposites.get(own as usize).map_or(own, |&opposite| opposite.into());
            function.set_operand(branch, index, opposite.into());
            return opposite != own;
        }
        self.variant(VariantRole::Opposite, opcode).map(|opposite| function[branch].opcode = opposite).is_some()
    }

    /// The operand and the number, if all that an instruction does is to set its result to their sum.
    #[inline]
    pub fn as_addition(&self, function: &Function, inst: Inst) -> Option<(Operand, i64)> {
        let &[_, base, Operand::Imm(number)] = function.operands(inst) else { return None };
        let is =
            |role: InstRole| self.rules.roles.insts[role as usize].iter().any(|own| own.0 == function.opcode(inst));
        if is(InstRole::Add) { Some((base, number)) } else { is(InstRole::Subtract).then(|| (base, -number)) }
    }

    /// The instruction, and its operands, that adds a number to a register in place.
    pub fn addition(&self, reg: PhysReg, number: i64) -> Option<(Opcode, [Operand; 3])> {
        let (role, amount) = if number < 0 { (InstRole::Subtract, -number) } else { (InstRole::Add, number) };
        let opcode =
            self.opcodes(role).find(|&opcode| self.takes(opcode, &[reg; 2]) && self.rules.fits(opcode, 2, amount))?;
        Some((opcode, [reg.into(), reg.into(), amount.into()]))
    }

    /// What a load or store of a type can do for its address.
    #[inline]
    #[doc(hidden)]
    pub fn addressing(&self, ty: Ty) -> Addressing {
        let mut lines = self.rules.roles.addressing.iter();
        lines.find(|line| line.0.contains(ty) && line.1.holds(self.features)).map(|line| line.2).unwrap_or_default()
    }

    /// Whether it has an instruction that takes a constant from a literal pool.
    #[inline]
    #[doc(hidden)]
    pub fn has_pools(&self) -> bool {
        self.rules.roles.pooling.iter().any(|&needs| self.has(needs))
    }
}
