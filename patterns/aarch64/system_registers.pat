// The registers that `llvm.read_register` and `llvm.write_register` name. `float_mode.pat` has FPCR and FPSR.

fn sys(op0, op1, crn, crm, op2) = op0 << 14 | op1 << 11 | crn << 7 | crm << 3 | op2;

// ---- Those of ARMv8.0, with its timers, its counters of events and its interrupt controller

enum ReadWrite {
    nzcv = sys(3, 3, 4, 2, 0), daif = sys(3, 3, 4, 2, 1), spsel = sys(3, 0, 4, 2, 0), dlr_el0 = sys(3, 3, 4, 5, 1),
    dspsr_el0 = sys(3, 3, 4, 5, 0), tpidr_el0 = sys(3, 3, 13, 0, 2), tpidrro_el0 = sys(3, 3, 13, 0, 3),
    tpidr_el1 = sys(3, 0, 13, 0, 4), tpidr_el2 = sys(3, 4, 13, 0, 2), tpidr_el3 = sys(3, 6, 13, 0, 2),
    sp_el0 = sys(3, 0, 4, 1, 0), sp_el1 = sys(3, 4, 4, 1, 0), sp_el2 = sys(3, 6, 4, 1, 0),
    spsr_el1 = sys(3, 0, 4, 0, 0), spsr_el2 = sys(3, 4, 4, 0, 0), spsr_el3 = sys(3, 6, 4, 0, 0),
    spsr_irq = sys(3, 4, 4, 3, 0), spsr_abt = sys(3, 4, 4, 3, 1), spsr_und = sys(3, 4, 4, 3, 2),
    spsr_fiq = sys(3, 4, 4, 3, 3), elr_el1 = sys(3, 0, 4, 0, 1), elr_el2 = sys(3, 4, 4, 0, 1),
    elr_el3 = sys(3, 6, 4, 0, 1), csselr_el1 = sys(3, 2, 0, 0, 0), vpidr_el2 = sys(3, 4, 0, 0, 0),
    vmpidr_el2 = sys(3, 4, 0, 0, 5), cpacr_el1 = sys(3, 0, 1, 0, 2), cptr_el2 = sys(3, 4, 1, 1, 2),
    cptr_el3 = sys(3, 6, 1, 1, 2), hcr_el2 = sys(3, 4, 1, 1, 0), hstr_el2 = sys(3, 4, 1, 1, 3),
    hacr_el2 = sys(3, 4, 1, 1, 7), scr_el3 = sys(3, 6, 1, 1, 0), mdcr_el2 = sys(3, 4, 1, 1, 1),
    mdcr_el3 = sys(3, 6, 1, 3, 1), ttbr0_el1 = sys(3, 0, 2, 0, 0), ttbr1_el1 = sys(3, 0, 2, 0, 1),
    ttbr0_el2 = sys(3, 4, 2, 0, 0), ttbr0_el3 = sys(3, 6, 2, 0, 0), vttbr_el2 = sys(3, 4, 2, 1, 0),
    vtcr_el2 = sys(3, 4, 2, 1, 2), par_el1 = sys(3, 0, 7, 4, 0), hpfar_el2 = sys(3, 4, 6, 0, 4),
    contextidr_el1 = sys(3, 0, 13, 0, 1), sctlr_el1 = sys(3, 0, 1, 0, 0), sctlr_el2 = sys(3, 4, 1, 0, 0),
    sctlr_el3 = sys(3, 6, 1, 0, 0), actlr_el1 = sys(3, 0, 1, 0, 1), actlr_el2 = sys(3, 4, 1, 0, 1),
    actlr_el3 = sys(3, 6, 1, 0, 1), tcr_el1 = sys(3, 0, 2, 0, 2), tcr_el2 = sys(3, 4, 2, 0, 2),
    tcr_el3 = sys(3, 6, 2, 0, 2), mair_el1 = sys(3, 0, 10, 2, 0), mair_el2 = sys(3, 4, 10, 2, 0),
    mair_el3 = sys(3, 6, 10, 2, 0), amair_el1 = sys(3, 0, 10, 3, 0), amair_el2 = sys(3, 4, 10, 3, 0),
    amair_el3 = sys(3, 6, 10, 3, 0), vbar_el1 = sys(3, 0, 12, 0, 0), vbar_el2 = sys(3, 4, 12, 0, 0),
    vbar_el3 = sys(3, 6, 12, 0, 0), rmr_el1 = sys(3, 0, 12, 0, 2), rmr_el2 = sys(3, 4, 12, 0, 2),
    rmr_el3 = sys(3, 6, 12, 0, 2), esr_el1 = sys(3, 0, 5, 2, 0), esr_el2 = sys(3, 4, 5, 2, 0),
    esr_el3 = sys(3, 6, 5, 2, 0), far_el1 = sys(3, 0, 6, 0, 0), far_el2 = sys(3, 4, 6, 0, 0),
    far_el3 = sys(3, 6, 6, 0, 0), afsr0_el1 = sys(3, 0, 5, 1, 0), afsr0_el2 = sys(3, 4, 5, 1, 0),
    afsr0_el3 = sys(3, 6, 5, 1, 0), afsr1_el1 = sys(3, 0, 5, 1, 1), afsr1_el2 = sys(3, 4, 5, 1, 1),
    afsr1_el3 = sys(3, 6, 5, 1, 1), cntfrq_el0 = sys(3, 3, 14, 0, 0), cntvoff_el2 = sys(3, 4, 14, 0, 3),
    cntkctl_el1 = sys(3, 0, 14, 1, 0), cnthctl_el2 = sys(3, 4, 14, 1, 0), cntp_tval_el0 = sys(3, 3, 14, 2, 0),
    cntp_ctl_el0 = sys(3, 3, 14, 2, 1), cntp_cval_el0 = sys(3, 3, 14, 2, 2), cntv_tval_el0 = sys(3, 3, 14, 3, 0),
    cntv_ctl_el0 = sys(3, 3, 14, 3, 1), cntv_cval_el0 = sys(3, 3, 14, 3, 2), cnthp_tval_el2 = sys(3, 4, 14, 2, 0),
    cnthp_ctl_el2 = sys(3, 4, 14, 2, 1), cnthp_cval_el2 = sys(3, 4, 14, 2, 2), cntps_tval_el1 = sys(3, 7, 14, 2, 0),
    cntps_ctl_el1 = sys(3, 7, 14, 2, 1), cntps_cval_el1 = sys(3, 7, 14, 2, 2), pmcr_el0 = sys(3, 3, 9, 12, 0),
    pmcntenset_el0 = sys(3, 3, 9, 12, 1), pmcntenclr_el0 = sys(3, 3, 9, 12, 2), pmovsclr_el0 = sys(3, 3, 9, 12, 3),
    pmovsset_el0 = sys(3, 3, 9, 14, 3), pmselr_el0 = sys(3, 3, 9, 12, 5), pmccntr_el0 = sys(3, 3, 9, 13, 0),
    pmccfiltr_el0 = sys(3, 3, 14, 15, 7), pmxevtyper_el0 = sys(3, 3, 9, 13, 1), pmxevcntr_el0 = sys(3, 3, 9, 13, 2),
    pmuserenr_el0 = sys(3, 3, 9, 14, 0), pmintenset_el1 = sys(3, 0, 9, 14, 1), pmintenclr_el1 = sys(3, 0, 9, 14, 2),
    mdscr_el1 = sys(2, 0, 0, 2, 2), mdccint_el1 = sys(2, 0, 0, 2, 0), dbgdtr_el0 = sys(2, 3, 0, 4, 0),
    osdlr_el1 = sys(2, 0, 1, 3, 4), dbgprcr_el1 = sys(2, 0, 1, 4, 4), dbgclaimset_el1 = sys(2, 0, 7, 8, 6),
    dbgclaimclr_el1 = sys(2, 0, 7, 9, 6), icc_pmr_el1 = sys(3, 0, 4, 6, 0), icc_bpr0_el1 = sys(3, 0, 12, 8, 3),
    icc_bpr1_el1 = sys(3, 0, 12, 12, 3), icc_ctlr_el1 = sys(3, 0, 12, 12, 4), icc_ctlr_el3 = sys(3, 6, 12, 12, 4),
    icc_sre_el1 = sys(3, 0, 12, 12, 5), icc_sre_el2 = sys(3, 4, 12, 9, 5), icc_sre_el3 = sys(3, 6, 12, 12, 5),
    icc_igrpen0_el1 = sys(3, 0, 12, 12, 6), icc_igrpen1_el1 = sys(3, 0, 12, 12, 7),
    icc_igrpen1_el3 = sys(3, 6, 12, 12, 7),
}
enum ReadOnly {
    currentel = sys(3, 0, 4, 2, 2), midr_el1 = sys(3, 0, 0, 0, 0), mpidr_el1 = sys(3, 0, 0, 0, 5),
    revidr_el1 = sys(3, 0, 0, 0, 6), aidr_el1 = sys(3, 1, 0, 0, 7), ctr_el0 = sys(3, 3, 0, 0, 1),
    dczid_el0 = sys(3, 3, 0, 0, 7), clidr_el1 = sys(3, 1, 0, 0, 1), ccsidr_el1 = sys(3, 1, 0, 0, 0),
    id_aa64pfr0_el1 = sys(3, 0, 0, 4, 0), id_aa64pfr1_el1 = sys(3, 0, 0, 4, 1), id_aa64dfr0_el1 = sys(3, 0, 0, 5, 0),
    id_aa64dfr1_el1 = sys(3, 0, 0, 5, 1), id_aa64afr0_el1 = sys(3, 0, 0, 5, 4), id_aa64afr1_el1 = sys(3, 0, 0, 5, 5),
    id_aa64isar0_el1 = sys(3, 0, 0, 6, 0), id_aa64isar1_el1 = sys(3, 0, 0, 6, 1), id_aa64isar2_el1 = sys(3, 0, 0, 6, 2),
    id_aa64mmfr0_el1 = sys(3, 0, 0, 7, 0), id_aa64mmfr1_el1 = sys(3, 0, 0, 7, 1), id_aa64mmfr2_el1 = sys(3, 0, 0, 7, 2),
    mvfr0_el1 = sys(3, 0, 0, 3, 0), mvfr1_el1 = sys(3, 0, 0, 3, 1), mvfr2_el1 = sys(3, 0, 0, 3, 2),
    isr_el1 = sys(3, 0, 12, 1, 0), rvbar_el1 = sys(3, 0, 12, 0, 1), rvbar_el2 = sys(3, 4, 12, 0, 1),
    rvbar_el3 = sys(3, 6, 12, 0, 1), cntpct_el0 = sys(3, 3, 14, 0, 1), cntvct_el0 = sys(3, 3, 14, 0, 2),
    pmceid0_el0 = sys(3, 3, 9, 12, 6), pmceid1_el0 = sys(3, 3, 9, 12, 7), mdccsr_el0 = sys(2, 3, 0, 1, 0),
    mdrar_el1 = sys(2, 0, 1, 0, 0), dbgdtrrx_el0 = sys(2, 3, 0, 5, 0), oslsr_el1 = sys(2, 0, 1, 1, 4),
    dbgauthstatus_el1 = sys(2, 0, 7, 14, 6), icc_iar0_el1 = sys(3, 0, 12, 8, 0), icc_iar1_el1 = sys(3, 0, 12, 12, 0),
    icc_hppir0_el1 = sys(3, 0, 12, 8, 2), icc_hppir1_el1 = sys(3, 0, 12, 12, 2), icc_rpr_el1 = sys(3, 0, 12, 11, 3),
}
enum WriteOnly {
    pmswinc_el0 = sys(3, 3, 9, 12, 4), dbgdtrtx_el0 = sys(2, 3, 0, 5, 0), oslar_el1 = sys(2, 0, 1, 0, 4),
    icc_eoir0_el1 = sys(3, 0, 12, 8, 1), icc_eoir1_el1 = sys(3, 0, 12, 12, 1), icc_dir_el1 = sys(3, 0, 12, 11, 1),
    icc_sgi0r_el1 = sys(3, 0, 12, 11, 7), icc_sgi1r_el1 = sys(3, 0, 12, 11, 5), icc_asgi1r_el1 = sys(3, 0, 12, 11, 6),
}

for Group in [ReadWrite, ReadOnly], meaning in [{ d = undefined(64); system_state = undefined(1) }] {
    inst MRS_#Group(out d: GPR, r: Group) { asm "mrs {d}, {r}"  bits 1101 0101 001 r:16 d:5  does meaning }
    op G_READ_REGISTER_#Group<T: s64>(out d: T, r: Group) { does meaning }
    legalize G_READ_REGISTER_#Group { legal; }
    select read_system: G_READ_REGISTER_#Group(r) => MRS_#Group(r);
}
for Group in [ReadWrite, WriteOnly] {
    inst MSR_#Group(out flags: Flags, r: Group, m: GPR) {
        asm  "msr {r}, {m}"
        bits 1101 0101 000 r:16 m:5
        does { flags = undefined(4); system_state = undefined(1) }
    }
    op G_WRITE_REGISTER_#Group<T: s64>(r: Group, m: T) { does system_state = undefined(1) }
    legalize G_WRITE_REGISTER_#Group { legal; }
    select write_system: G_WRITE_REGISTER_#Group(r, m) => MSR_#Group(r, m);
}

for G in [G_READCYCLECOUNTER, G_READSTEADYCOUNTER] {
    legalize G { legal; }
    select read_counter: G() => MRS_ReadOnly(cntvct_el0);
}

// ---- Any register by its numbers, as in `3:3:4:2:0` or `s3_3_c4_c2_0`

enum Numbered { N_N_N_N_N, sN_N_cN_cN_N }
imm uimm2: 64 range 0..4;
imm uimm3: 64 range 0..8;

inst MRS(out d: GPR, op0: uimm2, op1: uimm3, crn: uimm4, crm: uimm4, op2: uimm3) {
    asm  "mrs {d}, s{op0}_{op1}_c{crn}_c{crm}_{op2}"
    bits 1101 0101 001 op0:2 op1:3 crn:4 crm:4 op2:3 d:5
    does { d = undefined(64); system_state = undefined(1) }
}
inst MSR(out flags: Flags, op0: uimm2, op1: uimm3, crn: uimm4, crm: uimm4, op2: uimm3, m: GPR) {
    asm  "msr s{op0}_{op1}_c{crn}_c{crm}_{op2}, {m}"
    bits 1101 0101 000 op0:2 op1:3 crn:4 crm:4 op2:3 m:5
    does { flags = undefined(4); system_state = undefined(1) }
}
op G_READ_REGISTER_Numbered<T: s64>(out d: T, r: Numbered, op0: uimm2, op1: uimm3, crn: uimm4, crm: uimm4, op2: uimm3) {
    does { d = undefined(64); system_state = undefined(1) }
}
op G_WRITE_REGISTER_Numbered<T: s64>(r: Numbered, op0: uimm2, op1: uimm3, crn: uimm4, crm: uimm4, op2: uimm3, m: T) {
    does system_state = undefined(1)  is changes_float_mode
}
legalize G_READ_REGISTER_Numbered, G_WRITE_REGISTER_Numbered { legal; }
select read_numbered: G_READ_REGISTER_Numbered(_, op0, op1, crn, crm, op2) => MRS(op0, op1, crn, crm, op2);
select write_numbered: G_WRITE_REGISTER_Numbered(_, op0, op1, crn, crm, op2, m) => MSR(op0, op1, crn, crm, op2, m);

// ---- Later ones. They are printed as numbers, since an assembler takes each name only for some CPUs.

enum Later { pan, uao, dit, ssbs, tco, gcspr_el0, tpidr2_el0, cntpctss_el0, cntvctss_el0 }
op G_READ_REGISTER_Later<T: s64>(out d: T, r: Later) { does { d = undefined(64); system_state = undefined(1) } }
legalize G_READ_REGISTER_Later { legal; }
for (name, op1, crn, crm, op2) in [
    (pan, 0, 4, 2, 3), (uao, 0, 4, 2, 4), (dit, 3, 4, 2, 5), (ssbs, 3, 4, 2, 6), (tco, 3, 4, 2, 7),
    (gcspr_el0, 3, 2, 5, 1), (tpidr2_el0, 3, 13, 0, 5), (cntpctss_el0, 3, 14, 0, 5), (cntvctss_el0, 3, 14, 0, 6),
] {
    select read_later: G_READ_REGISTER_Later(name) => MRS(3, op1, crn, crm, op2);
}

// ---- Fields of the processor's state, which are written with a constant

enum StateField { daifset, daifclr, pan, uao, dit, ssbs, tco }
inst MSRi(op1: uimm3, op2: uimm3, k: uimm4) {
    asm  "msr s0_{op1}_c4_c{k}_{op2}, xzr"
    bits 1101 0101 000 00 op1:3 0100 k:4 op2:3 11111
    does system_state = undefined(1)
}
op G_WRITE_REGISTER_StateField<T: s64>(r: StateField, m: T) { does system_state = undefined(1) }
legalize G_WRITE_REGISTER_StateField { legal; }
for (name, op1, op2, limit) in [
    (daifset, 3, 6, 16), (daifclr, 3, 7, 16), (pan, 0, 4, 2), (uao, 0, 3, 2), (dit, 3, 2, 2), (ssbs, 3, 1, 2), (tco, 3, 4, 2),
] {
    select write_state_field: G_WRITE_REGISTER_StateField(name, const k) if k <u limit => MSRi(op1, op2, k);
}

// ---- A variable in a general register. The target's Rust checks that it is reserved, so liveness need not see it.

enum General { xN, wN }
imm general_number range 0..31;
op G_READ_REGISTER_General<T: s32 | s64>(out d: T, r: General, n: general_number) {
    does { d = undefined(64); system_state = undefined(1) }
}
op G_WRITE_REGISTER_General<T: s32 | s64>(r: General, n: general_number, m: T) { does system_state = undefined(1) }
legalize G_READ_REGISTER_General, G_WRITE_REGISTER_General { custom; }
for (S, r, sf, _, _, Int) in sizes {
    inst ReadReserved#S(out d: GPR, n: general_number) {
        asm  "mov {r}{#d}, {r}{n}"
        bits sf:1 010 1010 000 n:5 000000 11111 d:5
        does { d = undefined(64); system_state = undefined(1) }
    }
    inst WriteReserved#S(n: general_number, m: GPR) {
        asm  "mov {r}{n}, {r}{#m}"
        bits sf:1 010 1010 000 m:5 000000 11111 n:5
        does system_state = undefined(1)
    }
    select read_reserved: G_READ_REGISTER_General:Int(_name, n) => ReadReserved#S(n);
    select write_reserved: G_WRITE_REGISTER_General(_name, n, m:Int) => WriteReserved#S(n, m);
}
