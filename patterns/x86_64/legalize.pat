// What the instructions take as it comes. The generic clauses deal with the rest.

types least_int = s32;
types widest_int = s64;
types computed = s32 | s64;

legalize G_CONSTANT, G_SELECT { legal core; }
legalize G_AND, G_OR, G_XOR { legal in_word | s64; }
legalize G_ADD, G_SUB { legal narrow_int | s64; }
legalize G_MUL, G_SHL, G_LSHR, G_ASHR, G_ROTR, G_SDIV, G_UDIV, G_SREM, G_UREM, G_SMULH, G_UMULH, G_SMUL_LOHI, G_UMUL_LOHI { legal computed; }
legalize G_SMIN, G_SMAX, G_UMIN, G_UMAX, G_ABS, G_CTLZ, G_CTTZ, G_BSWAP { legal computed; }
legalize G_CTPOP { legal computed if has(popcnt); }
legalize G_BITREVERSE { lower computed; }
include <generic/legalize/reverse.pat>;
legalize G_ZEXT_INREG, G_SEXT_INREG { legal computed if n in [8, 16, 32]; }
legalize G_ADD_PAIR, G_SUB_PAIR { legal s64; }
legalize G_ZEXT, G_SEXT { legal core, in_word; }
legalize G_ICMP { legal s1, from_byte; }
legalize G_ICMP_PAIR { legal s1, s64 if !is_equality(p); }
for (G, name) in [(G_UDIV, "udiv"), (G_SDIV, "div"), (G_UREM, "umod"), (G_SREM, "mod")] {
    legalize G { libcall "__{name}ti3" s128; }
}

legalize G_TRAP, G_BRINDIRECT { legal; }
legalize G_BRJT { legal s64; }

legalize G_PTR_ADD, G_FRAME_INDEX { legal ptr64; }
types loaded_float = real | f128;
for (G, T) in [(G_LOAD, core), (G_LOAD, loaded_float), (G_ZEXTLOAD, core), (G_SEXTLOAD, core), (G_STORE, from_byte), (G_STORE, loaded_float)] {
    legalize G { legal T mem(is_power_of_two(size), align >= size || has(unaligned_access)); }
}

legalize G_FCONSTANT { legal f16 | real if value == 0; }
legalize G_FADD, G_FSUB, G_FMUL, G_FDIV, G_FNEG, G_FABS, G_FSQRT { legal real; }
legalize G_FRINT, G_FNEARBYINT, G_INTRINSIC_ROUNDEVEN, G_FCEIL, G_FFLOOR, G_INTRINSIC_TRUNC { legal real if has(rounding); }
legalize G_FCMP { legal s1, real if !(p in [FloatPred.false, FloatPred.true]); }
legalize G_FPEXT, G_FPTRUNC { legal real, real; }
legalize G_SITOFP { legal real, computed; }
legalize G_FPTOSI { legal computed, real; }
legalize G_UITOFP { lower real, computed; }
legalize G_FPTOUI { lower computed, real; }
for (T, f) in [(f32, "sf"), (f64, "df"), (f128, "tf")] {
    legalize G_SITOFP { libcall "__floatti{f}" T, s128; }
    legalize G_UITOFP { libcall "__floatunti{f}" T, s128; }
    legalize G_FPTOSI { libcall "__fix{f}ti" s128, T; }
    legalize G_FPTOUI { libcall "__fixuns{f}ti" s128, T; }
}
legalize G_BITCAST { legal f16 | real, s16 | computed; legal s16 | computed, f16 | real; }
legalize G_MERGE_VALUES { legal f128, s64; }
legalize G_UNMERGE_VALUES { legal s64, f128; }
