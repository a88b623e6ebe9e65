//! Lays out the stack frame. From the stack pointer on entry down lie the saved registers and then the objects.

use tinsel_codegen::frame::{FrameObjects, FrameShape, build, keep_across_assembly, take_stack};
use tinsel_ir::mir::{Cursor, Function, Inst, Opcode};
use tinsel_ir::tables::{PhysReg, RegisterRole, UnitSet};
use tinsel_ir::{Context, Machine, Result};
use tinsel_patterns::aarch64::{RULES, class, op, reg};
use tinsel_pipeline::Pass;

pub(crate) const SCRATCH: PhysReg = reg::X16;

pub(crate) fn is_vector(reg: PhysReg) -> bool {
    RULES.class(class::FPR).members.contains(reg)
}

pub(crate) fn run(pass: &mut Pass) -> Result<()> {
    build(pass, lay_out)
}

/// Gives the size of the frame.
fn lay_out(function: &mut Function, objects: &mut FrameObjects, context: &Context) -> Result<u32> {
    let (machine, rules) = (&context.machine, context.rules());
    let shape = Shape::new(function, objects, machine);
    // An output may lie in whichever of the two the frame has not taken.
    let pair = [shape.frame_base, shape.frame_pointer].map(|reg| reg.unwrap_or(SCRATCH));
    let pushes = keep_across_assembly(
        function,
        rules,
        machine.frame_registers(function),
        objects.written,
        |cursor, is_after| {
            let (opcode, results, step) = if is_after { (op::POP, 2, 16) } else { (op::PUSH, 0, -16) };
            cursor.emit(opcode, results, &[pair[0].into(), pair[1].into(), step.into()]);
        },
    )?;
    objects.bytes_beyond = 16 * u32::from(pushes);
    let frame_bytes = shape.saved_bytes + shape.object_bytes;
    objects.resolve_near(function, frame_bytes)?;
    for used in &objects.uses {
        let (inst, opcode) = (used.inst, function.opcode(used.inst));
        let (mut base, offset) = objects.address(function, used, frame_bytes)?;
        let rest = Some(offset & 0xfff).filter(|&rest| rules.fits(opcode, used.index + 1, rest)).unwrap_or(0);
        let mut cursor = Cursor::before(function, inst);
        let add = if offset < 0 { op::SUBXri } else { op::ADDXri };
        for term in terms((offset - rest).unsigned_abs()) {
            cursor.emit(add, 1, &[SCRATCH.into(), std::mem::replace(&mut base, SCRATCH).into(), term.into()]);
        }
        function.set_operand(inst, used.index, base.into());
        function.set_operand(inst, used.index + 1, rest.into());
    }
    objects.add_code(function, machine, &shape);
    Ok(frame_bytes)
}

/// Immediates that add up to `total`.
fn terms(mut total: u64) -> impl Iterator<Item = i64> {
    std::iter::from_fn(move || {
        let term = if total < 0x1000 { total } else { total.min(0xff_f000) & !0xfff };
        total -= term;
        (term > 0).then_some(term as i64)
    })
}

fn move_stack(cursor: &mut Cursor, opcode: Opcode, bytes: u32) {
    terms(bytes.into()).for_each(|term| _ = cursor.emit(opcode, 0, &[term.into()]));
}

struct Shape {
    machine: Machine,
    /// By rising address. The frame pointer and the return address come first, as the record that the former names.
    saved: Vec<PhysReg>,
    saved_bytes: u32,
    object_bytes: u32,
    frame_pointer: Option<PhysReg>,
    frame_base: Option<PhysReg>,
}

impl Shape {
    fn new(function: &Function, objects: &FrameObjects, machine: &Machine) -> Shape {
        let (attributes, abi, mut kept) = (&function.attributes, machine.abi(), objects.to_save);
        // With the record, there is always a pair to move the stack pointer with.
        if attributes.frame_pointer || !kept.is_empty() && kept.without(abi.half_saved).len() < 2 {
            kept |= RULES.span(reg::X29, reg::X30);
        }
        let order = [(reg::X29, 2), (reg::X19, 10), (reg::V8, 8)].into_iter();
        let order = order.flat_map(|(first, count)| (0..count).map(move |step| first.nth(step)));
        Shape {
            machine: *machine,
            saved: order.filter(|&reg| kept.overlaps(RULES.units(reg))).collect(),
            saved_bytes: (8 * kept.len() as u32).next_multiple_of(abi.stack_align),
            object_bytes: objects.bytes.next_multiple_of(abi.stack_align),
            frame_pointer: machine.register(RegisterRole::FramePointer).filter(|_| attributes.frame_pointer),
            frame_base: machine.register(RegisterRole::FrameBase).filter(|_| attributes.dynamic_stack),
        }
    }

    /// Moves the saved registers after the first pair, by the opcodes for one and for two of each kind.
    fn transfer_rest(&self, cursor: &mut Cursor, general: [Opcode; 2], vector: [Opcode; 2]) {
        let mut emit = |opcode, registers: &[PhysReg], offset: usize| {
            let operands: Vec<_> = registers.iter().chain(&[reg::SP]).map(|&reg| reg.into()).collect();
            cursor.emit(
                opcode,
                RULES.inst(opcode).results.into(),
                &[&operands[..], &[(offset as i64).into()]].concat(),
            );
        };
        for (index, registers) in self.saved.chunks(2).enumerate().skip(1) {
            for (half, alike) in registers.chunk_by(|&a, &b| is_vector(a) == is_vector(b)).enumerate() {
                let opcodes = if is_vector(alike[0]) { vector } else { general };
                emit(opcodes[alike.len() - 1], alike, 16 * index + 8 * half);
            }
        }
    }
}

impl FrameShape for Shape {
    fn prologue(&self, cursor: &mut Cursor) {
        if let [first, second, ..] = self.saved[..] {
            cursor.emit(op::PUSH, 0, &[first.into(), second.into(), (-i64::from(self.saved_bytes)).into()]);
        }
        if let Some(pointer) = self.frame_pointer {
            cursor.emit(op::ReadSP, 1, &[pointer.into()]);
        }
        self.transfer_rest(cursor, [op::STRXi, op::STPX], [op::STRDi, op::STPD]);
        take_stack(cursor, &self.machine, self.object_bytes, |cursor, bytes| self.grow(cursor, bytes));
        if let Some(base) = self.frame_base {
            cursor.emit(op::ReadSP, 1, &[base.into()]);
        }
    }

    fn epilogue(&self, function: &mut Function, exit: Inst, _: UnitSet) {
        let mut cursor = Cursor::before(function, exit);
        if let Some(base) = self.frame_base {
            cursor.emit(op::WriteSP, 0, &[base.into()]);
        }
        move_stack(&mut cursor, op::ADDsp, self.object_bytes);
        self.transfer_rest(&mut cursor, [op::LDRXi, op::LDPX], [op::LDRDi, op::LDPD]);
        if let [first, second, ..] = self.saved[..] {
            cursor.emit(op::POP, 2, &[first.into(), second.into(), i64::from(self.saved_bytes).into()]);
        }
    }

    fn grow(&self, cursor: &mut Cursor, bytes: u32) {
        move_stack(cursor, op::SUBsp, bytes);
    }
}
