// What the instructions take as it comes. The run-time library and then the generic clauses deal with the rest.

// ---- Integers

legalize G_CONSTANT, G_SELECT { legal core; }
legalize G_ADD, G_SUB, G_MUL, G_AND, G_OR, G_XOR, G_SHL, G_LSHR, G_ASHR, G_ROTR { legal s32; }
legalize G_SMIN, G_SMAX, G_UMIN, G_UMAX, G_ABS { legal s32; }
legalize G_ZEXT_INREG, G_SEXT_INREG { legal s32; }
legalize G_ADD_PAIR, G_SUB_PAIR { legal s32; }
legalize G_CTLZ, G_BITREVERSE, G_UBFX, G_SBFX, G_UMUL_LOHI, G_SMUL_LOHI { legal s32 if has(thumb2); }
legalize G_BSWAP { legal s16 | s32; }
legalize G_ZEXT, G_SEXT { legal s8 | s16 | s32, subword; }
legalize G_ICMP { legal s1, word; }
legalize G_ICMP_PAIR { legal s1, s32 if !is_equality(p); }

for (X, u) in [(S, ""), (U, "u")] {
    legalize G_#X#DIV { legal s32 if has(hwdiv); runtime "__aeabi_{u}idiv" s32; runtime "__aeabi_{u}ldivmod" s64; }
    legalize G_#X#DIVREM { runtime "__aeabi_{u}idivmod" s32 if !has(hwdiv); runtime "__aeabi_{u}ldivmod" s64; }
}

// ---- Control

legalize G_TRAP, G_BRINDIRECT { legal; }
legalize G_BRJT { legal s32; }

// ---- Memory

legalize G_PTR_ADD, G_FRAME_INDEX { legal ptr32; }

for (G, T) in [(G_LOAD, core), (G_ZEXTLOAD, core), (G_SEXTLOAD, core), (G_STORE, from_byte)] {
    legalize G {
        legal T mem(size == 1);
        legal T mem(size == 2, align >= 2);
        legal T mem(size == 4, align >= 4);
        legal T mem(size in [2, 4]) if has(unaligned_access);
    }
}

// ---- Floats

for (T, is_native, least) in [(f16, has(fp32) && has(mve_float), 2), (f32, has(fp32), 4), (f64, has(fp64), 4)] {
    // VLDR and VSTR fault on a misaligned address, whatever the CPU.
    legalize G_LOAD, G_STORE { legal T mem(align >= least) if is_native; }
    legalize G_FCONSTANT, G_SELECT, G_FADD, G_FSUB, G_FMUL, G_FDIV, G_FNEG, G_FABS, G_FSQRT { legal T if is_native; }
    legalize G_FMULADD { legal T if is_native && (!has(slow_mla) || has(for_size)); }
    legalize G_FMA { legal T if is_native && has(vfp4); }
    legalize G_FRINT, G_FNEARBYINT, G_INTRINSIC_ROUNDEVEN, G_FCEIL, G_FFLOOR, G_INTRINSIC_TRUNC, G_INTRINSIC_ROUND,
        G_FMINNUM, G_FMAXNUM {
        legal T if is_native && has(fp_armv8);
    }
    legalize G_FCMP { legal s1, T if is_native && !(p in [false, true]); }
    legalize G_SITOFP, G_UITOFP { legal T, s32 if is_native; }
    legalize G_FPTOSI, G_FPTOUI { legal s32, T if is_native; }
}
legalize G_BITCAST { legal f32, s32 if has(fp32); legal s32, f32 if has(fp32); }
for (G, To, From) in [(G_BITCAST, f16, s16), (G_BITCAST, s16, f16), (G_FPEXT, f32, f16), (G_FPTRUNC, f16, f32)] {
    legalize G { legal To, From if has(fp32) && has(fp16) && has(mve_float); }
}
legalize G_MERGE_VALUES { legal f64, s32 if has(fp64); }
legalize G_UNMERGE_VALUES { legal s32, f64 if has(fp64); }
legalize G_FPEXT { legal f64, f32 if has(fp64); lower f32, f16 if has(fp32) && has(fp16); }
legalize G_FPTRUNC { legal f32, f64 if has(fp64); lower f16, f32 if has(fp32) && has(fp16); }

include "soft_float.pat";
