// The registers that `llvm.read_register` and `llvm.write_register` name, in groups that the same CPUs have.

enum Status { apsr }
enum StatusFlags { apsr_nzcvq = 0x800 }
enum StatusLanes { apsr_g = 0x400, apsr_nzcvqg = 0xc00 }

// ---- The M profile

enum Special {
    iapsr = 1, eapsr = 2, xpsr = 3, ipsr = 5, epsr = 6, iepsr = 7, msp = 8, psp = 9,
    primask = 16, basepri = 17, basepri_max = 18, faultmask = 19, control = 20,
}
enum SpecialV8 {
    msplim = 10, psplim = 11, msp_ns = 0x88, psp_ns = 0x89, msplim_ns = 0x8a, psplim_ns = 0x8b,
    primask_ns = 0x90, basepri_ns = 0x91, faultmask_ns = 0x93, control_ns = 0x94, sp_ns = 0x98,
}
enum SpecialFlags { iapsr_nzcvq = 0x801, eapsr_nzcvq = 0x802, xpsr_nzcvq = 0x803 }
enum SpecialLanes {
    iapsr_g = 0x401, eapsr_g = 0x402, xpsr_g = 0x403, iapsr_nzcvqg = 0xc01, eapsr_nzcvqg = 0xc02, xpsr_nzcvqg = 0xc03,
}

// Those that a CPU without Thumb-2 lacks.
fn masks_by_priority(r) = r[6:0] in 17..20;
fn is_present(r) = has(thumb2) || !masks_by_priority(r);

// ---- The A profile

enum Program { cpsr = 0, spsr = 16 }
/// A bit for each byte that is written: `f`, `s`, `x` and `c` from the top down.
enum ProgramFields {
    cpsr_c = 1, cpsr_x = 2, cpsr_xc = 3, cpsr_cx = 3, cpsr_s = 4, cpsr_sc = 5, cpsr_cs = 5, cpsr_sx = 6, cpsr_xs = 6,
    cpsr_sxc = 7, cpsr_cxs = 7, cpsr_f = 8, cpsr_fc = 9, cpsr_cf = 9, cpsr_all = 9, cpsr_fx = 10, cpsr_xf = 10,
    cpsr_fxc = 11, cpsr_cxf = 11, cpsr_fs = 12, cpsr_sf = 12, cpsr_fsc = 13, cpsr_csf = 13, cpsr_fsx = 14, cpsr_xsf = 14,
    cpsr_fsxc = 15, cpsr_cxsf = 15,
    spsr_c = 17, spsr_x = 18, spsr_xc = 19, spsr_cx = 19, spsr_s = 20, spsr_sc = 21, spsr_cs = 21, spsr_sx = 22, spsr_xs = 22,
    spsr_sxc = 23, spsr_cxs = 23, spsr_f = 24, spsr_fc = 25, spsr_cf = 25, spsr_all = 25, spsr_fx = 26, spsr_xf = 26,
    spsr_fxc = 27, spsr_cxf = 27, spsr_fs = 28, spsr_sf = 28, spsr_fsc = 29, spsr_csf = 29, spsr_fsx = 30, spsr_xsf = 30,
    spsr_fsxc = 31, spsr_cxsf = 31,
}
enum Banked {
    r8_usr = 0, r9_usr = 1, r10_usr = 2, r11_usr = 3, r12_usr = 4, sp_usr = 5, lr_usr = 6,
    r8_fiq = 8, r9_fiq = 9, r10_fiq = 10, r11_fiq = 11, r12_fiq = 12, sp_fiq = 13, lr_fiq = 14, spsr_fiq = 46,
    lr_irq = 16, sp_irq = 17, spsr_irq = 48, lr_svc = 18, sp_svc = 19, spsr_svc = 50,
    lr_abt = 20, sp_abt = 21, spsr_abt = 52, lr_und = 22, sp_und = 23, spsr_und = 54,
    lr_mon = 28, sp_mon = 29, spsr_mon = 60, elr_hyp = 30, sp_hyp = 31, spsr_hyp = 62,
}
fn banked_code(r) = r[5] ++ r[3:0] ++ 0b001 ++ r[4] ++ 0b0000;

// ---- MRS and MSR

for (Group, code, is_there) in [
    (Status, 0xf00, 1), (Special, 0xf00 | r, !has(a_profile) && is_present(r)), (SpecialV8, 0xf00 | r, has(v8m) && is_present(r)),
    (Program, 0xf00 | r << 8, has(a_profile)), (Banked, banked_code(r), has(virtualization)),
], meaning in [{ d = undefined(32); system_state = undefined(1) }] {
    inst MRS_#Group(out d: GPR, r: Group) {
        asm  "mrs {d}, {r}"
        bits 1111 0011 111 (code)[12:8]  1000 d:4 (code)[7:0]
        does meaning
    }
    op G_READ_REGISTER_#Group<T: s32>(out d: T, r: Group) { does meaning }
    legalize G_READ_REGISTER_#Group { legal if is_there; }
    select read_special: G_READ_REGISTER_#Group(r) => MRS_#Group(r);
}

for (Group, code, is_there) in [
    (Status, 0x800, 1), (StatusFlags, r, 1), (StatusLanes, r, has(dsp)),
    (Special, 0x800 | r, !has(a_profile) && is_present(r)), (SpecialV8, 0x800 | r, has(v8m) && is_present(r)),
    (SpecialFlags, r, !has(a_profile)), (SpecialLanes, r, !has(a_profile) && has(dsp)),
    (Program, 0x900 | r << 8, has(a_profile)), (ProgramFields, r << 8, has(a_profile)),
    (Banked, banked_code(r), has(virtualization)),
], meaning in [{ apsr_ge = undefined(4); system_state = undefined(1) }] {
    inst MSR_#Group(out flags: Flags, r: Group, m: GPR) {
        asm  "msr {r}, {m}"
        bits 1111 0011 100 (code)[12] m:4  1000 (code)[11:0]
        does { flags = undefined(4); meaning }
    }
    op G_WRITE_REGISTER_#Group<T: s32>(r: Group, m: T) { does meaning }
    legalize G_WRITE_REGISTER_#Group { legal if is_there; }
    select write_special: G_WRITE_REGISTER_#Group(r, m) => MSR_#Group(r, m);
}

// ---- The A profile's floating-point unit. `float_mode.pat` has FPSCR.

enum FloatSystem { fpsid = 0, fpexc = 8, fpinst = 9, fpinst2 = 10 }
enum FloatFeatures { mvfr1 = 6, mvfr0 = 7 }

for Group in [FloatSystem, FloatFeatures], meaning in [{ d = undefined(32); system_state = undefined(1) }] {
    inst VMRS_#Group(out d: GPR, r: Group) { asm "vmrs {d}, {r}"  bits (0xeef):12 r:4  d:4 (0xa10):12  does meaning  needs fp32 }
    op G_READ_REGISTER_#Group<T: s32>(out d: T, r: Group) { does meaning }
    select read_float_system: G_READ_REGISTER_#Group(r) => VMRS_#Group(r);
}
inst VMSR_FloatSystem(r: FloatSystem, m: GPR) {
    asm  "vmsr {r}, {m}"
    bits (0xeee):12 r:4  m:4 (0xa10):12
    does system_state = undefined(1)  needs fp32
}
/// FPEXC turns the unit on.
op G_WRITE_REGISTER_FloatSystem<T: s32>(r: FloatSystem, m: T) { does system_state = undefined(1)  is changes_float_mode }
select write_float_system: G_WRITE_REGISTER_FloatSystem(r, m) => VMSR_FloatSystem(r, m);
legalize G_READ_REGISTER_FloatSystem, G_READ_REGISTER_FloatFeatures, G_WRITE_REGISTER_FloatSystem {
    legal if has(a_profile) && has(fp32);
}

// ---- Coprocessors' registers, as in `cp15:0:c13:c0:2` and, for 64 bits, `cp15:1:c14`

enum Coprocessor { cpN_N_cN_cN_N, pN_N_cN_cN_N }
enum CoprocessorPair { cpN_N_cN, pN_N_cN }

op G_READ_REGISTER_Coprocessor<T: s32>(out d: T, r: Coprocessor, p: uimm4, op1: uimm3, crn: uimm4, crm: uimm4, op2: uimm3) {
    does { d = undefined(32); system_state = undefined(1) }
}
op G_WRITE_REGISTER_Coprocessor<T: s32>(r: Coprocessor, p: uimm4, op1: uimm3, crn: uimm4, crm: uimm4, op2: uimm3, m: T) {
    does system_state = undefined(1)
}
op G_READ_REGISTER_CoprocessorPair<T: s64>(out d: T, r: CoprocessorPair, p: uimm4, op1: uimm4, crm: uimm4) {
    does { d = undefined(64); system_state = undefined(1) }
}
op G_WRITE_REGISTER_CoprocessorPair<T: s64>(r: CoprocessorPair, p: uimm4, op1: uimm4, crm: uimm4, m: T) {
    does system_state = undefined(1)
}
for Group in [Coprocessor, CoprocessorPair] { legalize G_READ_REGISTER_#Group, G_WRITE_REGISTER_#Group { lower; } }

lower read_coprocessor: G_READ_REGISTER_Coprocessor(_, p, op1, crn, crm, op2) => G_ARM_MRC(p, op1, crn, crm, op2);
lower write_coprocessor: G_WRITE_REGISTER_Coprocessor(_, p, op1, crn, crm, op2, m) => G_ARM_MCR(p, op1, m, crn, crm, op2);
lower read_coprocessor_pair: G_READ_REGISTER_CoprocessorPair(_, p, op1, crm)
    => { let (low, high) = G_ARM_MRRC(p, op1, crm); G_MERGE_VALUES(low, high) };
lower write_coprocessor_pair: G_WRITE_REGISTER_CoprocessorPair(_, p, op1, crm, m) => G_ARM_MCRR(p, op1, lo(m), hi(m), crm);
