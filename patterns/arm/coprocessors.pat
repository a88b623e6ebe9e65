// Coprocessors. Each instruction has a second form, whose name has a 2.

for (CDP, MCR, MRC, MCRR, MRRC, LDC, LDCL, STC, STCL, two, second) in [
    (CDP, MCR, MRC, MCRR, MRRC, LDC, LDCL, STC, STCL, "", 0),
    (CDP2, MCR2, MRC2, MCRR2, MRRC2, LDC2, LDC2L, STC2, STC2L, "2", 1),
], (changes, gives, gives_pair) in [(
    { system_state = undefined(1) }, { d = undefined(32); system_state = undefined(1) },
    { low = undefined(32); high = undefined(32); system_state = undefined(1) },
)] {
    inst CDP(p: uimm4, op1: uimm4, crd: uimm4, crn: uimm4, crm: uimm4, op2: uimm3) {
        asm  "cdp{two} p{p}, #{op1}, c{crd}, c{crn}, c{crm}, #{op2}"
        bits 111 second:1 1110 op1:4 crn:4  crd:4 p:4 op2:3 0 crm:4
        does changes
    }
    op G_ARM_#CDP(p: uimm4, op1: uimm4, crd: uimm4, crn: uimm4, crm: uimm4, op2: uimm3) { does changes }
    select coprocessor_operation: G_ARM_#CDP(p, op1, crd, crn, crm, op2) => CDP(p, op1, crd, crn, crm, op2);

    inst MCR(p: uimm4, op1: uimm3, t: GPR, crn: uimm4, crm: uimm4, op2: uimm3) {
        asm  "mcr{two} p{p}, #{op1}, {t}, c{crn}, c{crm}, #{op2}"
        bits 111 second:1 1110 op1:3 0 crn:4  t:4 p:4 op2:3 1 crm:4
        does changes
    }
    op G_ARM_#MCR<T: s32>(p: uimm4, op1: uimm3, t: T, crn: uimm4, crm: uimm4, op2: uimm3) { does changes }
    select to_coprocessor: G_ARM_#MCR(p, op1, t, crn, crm, op2) => MCR(p, op1, t, crn, crm, op2);

    inst MRC(out d: GPR, p: uimm4, op1: uimm3, crn: uimm4, crm: uimm4, op2: uimm3) {
        asm  "mrc{two} p{p}, #{op1}, {d}, c{crn}, c{crm}, #{op2}"
        bits 111 second:1 1110 op1:3 1 crn:4  d:4 p:4 op2:3 1 crm:4
        does gives
    }
    op G_ARM_#MRC<T: s32>(out d: T, p: uimm4, op1: uimm3, crn: uimm4, crm: uimm4, op2: uimm3) { does gives }
    select from_coprocessor: G_ARM_#MRC(p, op1, crn, crm, op2) => MRC(p, op1, crn, crm, op2);

    inst MCRR(p: uimm4, op1: uimm4, low: GPR, high: GPR, crm: uimm4) {
        asm  "mcrr{two} p{p}, #{op1}, {low}, {high}, c{crm}"
        bits 111 second:1 1100 0100 high:4  low:4 p:4 op1:4 crm:4
        does changes
    }
    op G_ARM_#MCRR<T: s32>(p: uimm4, op1: uimm4, low: T, high: T, crm: uimm4) { does changes }
    select pair_to_coprocessor: G_ARM_#MCRR(p, op1, low, high, crm) => MCRR(p, op1, low, high, crm);

    inst MRRC(out low: GPR, out high: GPR, p: uimm4, op1: uimm4, crm: uimm4) {
        asm  "mrrc{two} p{p}, #{op1}, {low}, {high}, c{crm}"
        bits 111 second:1 1100 0101 high:4  low:4 p:4 op1:4 crm:4
        does gives_pair
    }
    op G_ARM_#MRRC<T: s32>(out low: T, out high: T, p: uimm4, op1: uimm4, crm: uimm4) { does gives_pair }
    select pair_from_coprocessor: G_ARM_#MRRC(p, op1, crm) => MRRC(p, op1, crm);

    legalize G_ARM_#CDP, G_ARM_#MCR, G_ARM_#MRC, G_ARM_#MCRR, G_ARM_#MRRC { legal; }

    // The coprocessor decides how many words these move.
    for (I, name, l, is_long, is_load) in [(LDC, "ldc", "", 0, 1), (LDCL, "ldc", "l", 1, 1), (STC, "stc", "", 0, 0), (STCL, "stc", "l", 1, 0)] {
        inst I(p: uimm4, crd: uimm4, at: GPR) {
            asm  "{name}{two}{l} p{p}, c{crd}, [{at}]"
            bits 111 second:1 1101 1 is_long:1 0 is_load:1 at:4  crd:4 p:4 0000 0000
            does { barrier; changes }
        }
        op G_ARM_#I<P: ptr32>(p: uimm4, crd: uimm4, at: P) { does { barrier; changes } }
        legalize G_ARM_#I { legal; }
        select coprocessor_transfer: G_ARM_#I(p, crd, at) => I(p, crd, at);
    }
}
