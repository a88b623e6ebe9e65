// The default action for each opcode on integers, pointers and vectors.

types too_narrow = odd | below least_int;
types fitting = below widest_int | widest_int;
types too_wide = above widest_int;

legalize G_BR, G_BRCOND, G_BR_UNWIND, G_UNREACHABLE { legal; }
legalize G_SWITCH, G_ADD_PAIR, G_SUB_PAIR, G_ICMP_PAIR, G_UMUL_LOHI, G_SMUL_LOHI { lower; }
legalize G_MEMCPY, G_MEMMOVE, G_MEMSET, G_MEMCPY_INLINE, G_MEMSET_INLINE { lower; }

// These four are legal for any type that has a bank, so only the others get here.
legalize G_PHI, G_IMPLICIT_DEF, G_FREEZE { scalarize vector; soften float; widen too_narrow to least_int; narrow too_wide; }
legalize COPY { lower; }

legalize G_CONSTANT { widen too_narrow to least_int; defer too_wide; }
legalize G_SELECT { scalarize vector; soften float; widen too_narrow to least_int; narrow too_wide; }
legalize G_ASSERT_ZEXT, G_ASSERT_SEXT { lower odd | too_wide; legal; }
legalize G_ASSERT_ALIGN { legal; }

legalize G_ADD, G_SUB, G_MUL, G_AND, G_OR, G_XOR, G_SHL, G_LSHR, G_ASHR, G_CTLZ, G_BSWAP, G_BITREVERSE {
    scalarize vector; widen too_narrow to least_int; narrow too_wide;
}
legalize G_UMULH, G_CTTZ, G_CTPOP, G_ZEXT_INREG, G_SEXT_INREG {
    scalarize vector; widen too_narrow to least_int; narrow too_wide; lower;
}
legalize G_SMULH, G_SMIN, G_SMAX, G_UMIN, G_UMAX, G_ABS, G_UREM, G_SREM {
    scalarize vector; widen too_narrow to least_int; lower;
}
legalize G_UADDSAT, G_SADDSAT, G_USUBSAT, G_SSUBSAT { scalarize vector; lower huge_odd; widen too_narrow to least_int; lower; }
legalize G_UDIVREM, G_SDIVREM, G_FSHL, G_FSHR, G_ROTR, G_UADDO, G_SADDO, G_USUBO, G_SSUBO, G_UMULO, G_SMULO {
    scalarize vector; lower;
}
legalize G_UBFX, G_SBFX { lower; }
for (divide, name) in [(G_UDIV, udiv), (G_SDIV, div)] {
    legalize divide { scalarize vector; widen too_narrow to least_int; }
    legalize divide { libcall "__{name}si3" s32; libcall "__{name}di3" s64; lower; }
}
legalize G_ICMP { scalarize vector; lower any, ptr; widen any, too_narrow to least_int; narrow any, too_wide; }

legalize G_TRUNC { scalarize vector; lower any, odd; defer odd; narrow any, too_wide; legal; }
legalize G_ANYEXT { scalarize vector; lower any, odd; widen odd to least_int; narrow too_wide; legal; }
legalize G_ZEXT, G_SEXT {
    scalarize vector; widen too_narrow to least_int;
    narrow too_wide if 2 * width(x) <= width(d);
    lower;
}
legalize G_PTRTOINT, G_INTTOPTR { scalarize vector; legal; }
legalize G_ADDRSPACE_CAST { scalarize vector; lower; }
legalize G_PTR_ADD { scalarize vector; }
legalize G_BITCAST { lower; }
legalize G_MERGE_VALUES { soften float; defer; }
legalize G_UNMERGE_VALUES { soften any, float; lower; }

legalize G_LOAD, G_STORE { scalarize vector; soften float; }
legalize G_LOAD, G_ZEXTLOAD, G_SEXTLOAD, G_STORE { widen too_narrow to least_int; narrow too_wide; lower; }

for name in [XCHG, ADD, SUB, AND, NAND, OR, XOR, MAX, MIN, UMAX, UMIN, FADD, FSUB] {
    legalize G_ATOMICRMW_#name { lower; }
}
legalize G_ATOMIC_CMPXCHG { widen too_narrow to least_int; }

legalize G_BUILD_VECTOR { defer; }
legalize G_EXTRACT_VECTOR_ELT, G_INSERT_VECTOR_ELT, G_SHUFFLE_VECTOR, G_MASKED_LOAD, G_MASKED_STORE, G_GATHER, G_SCATTER {
    scalarize;
}
for name in [ADD, MUL, AND, OR, XOR, SMAX, SMIN, UMAX, UMIN, FMAX, FMIN, SEQ_FADD, SEQ_FMUL] {
    legalize G_VECREDUCE_#name { scalarize; }
}
