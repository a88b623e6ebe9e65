// What people write in Thumb's unified syntax, beyond what the compiler prints.

class Core: s32 = GPR_SP, pc;

syntax {
    optional "#";
    width ".n": 2;
    width ".w": 4;
    block "it", "vpt", "vpst": "t", "e";

    synonym r13, r14, r15, sb, sl, fp, ip: sp, lr, pc, r9, r10, r11, r12;
    synonym a1..a4, v1..v8: r0..r11;
    synonym cr0..cr15: c0..c15;
    synonym cs, cc, hs, asl: hs, lo, cs, lsl;

    // Nothing but a rule's guard says which profile has these.
    only MRS_Special, MSR_Special, MSR_SpecialFlags if !a_profile;
    only MSR_SpecialLanes if !a_profile && dsp;
    only MSR_StatusLanes if dsp;
    only MRS_SpecialV8, MSR_SpecialV8 if v8m;
    only MRS_Program, MSR_Program, MSR_ProgramFields if a_profile;
    only MRS_Banked, MSR_Banked if virtualization;
    only PLDW if mp;
    only DBGi, tHINT if thumb2;
}

include "directives.pat";
include "short.pat";
if has(thumb2) {
    include "arithmetic.pat";
    include "memory.pat";
    include "branches.pat";
    include "system.pat";
}
include "float.pat";
include "mve.pat";
