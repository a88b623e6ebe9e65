// ARM's own directives.

syntax {
    alias ".thumb", ".code 16", ".force_thumb": ".own_set";
    alias ".arm", ".code 32": ".foreign_set";
    alias ".thumb_func": ".own_set", ".next_is_function";
    alias ".syntax unified": ".refuse_instructions";
    alias ".syntax divided": ".refuse_instructions only the unified syntax is supported";
    alias ".even": ".balign 2";
    alias ".align 0": ".balign 4";

    // The linker marks the code as what cannot be unwound. `.cfi_` directives describe it to debuggers.
    alias ".fnstart", ".fnend", ".cantunwind", ".save {x...}", ".vsave {x...}", ".pad {x}", ".setfp {x...}", ".movsp {x...}": "";

    // R_ARM_TLS_GD32, R_ARM_TLS_LDO32, R_ARM_TLS_IE32, R_ARM_TLS_LE32, R_ARM_GOT_BREL, R_ARM_GOTOFF32 and R_ARM_TARGET2.
    suffix "(tlsgd)": 4, 104;
    suffix "(tlsldo)": 4, 106;
    suffix "(gottpoff)": 4, 107;
    suffix "(tpoff)": 4, 108;
    suffix "(got)": 4, 26;
    suffix "(gotoff)": 4, 24;
    suffix "(target2)": 4, 41;

    compiler_attributes 14, 15, 16, 17, 18, 20, 23, 24, 25, 26, 28, 34, 38;
    synonym Tag_ABI_align8_needed, Tag_ABI_align8_preserved: Tag_ABI_align_needed, Tag_ABI_align_preserved;

    // What Tinsel has of ARMv8-A is what ARMv7-A may have.
    alias ".arch armv8-a", ".arch armv7ve": ".arch armv7-a", ".features +hwdiv,+armv7ve";
    synonym idiv, virt, sec: hwdiv, virtualization, trustzone;
    alias ".fpu softvfp": ".features -fpregs,-d32,-fp16";
}
for (name, switches) in [
    ("vfpv3xd", "+vfp3d16sp"), ("vfpv3xd-fp16", "+vfp3d16sp,+fp16"), ("vfpv3-d16", "+vfp3d16"),
    ("vfpv3-d16-fp16", "+vfp3d16,+fp16"), ("vfpv3", "+vfp3"), ("vfpv3-fp16", "+vfp3,+fp16"), ("neon", "+neon"),
    ("neon-fp16", "+neon,+fp16"), ("fpv4-sp-d16", "+vfp4d16sp"), ("vfpv4-d16", "+vfp4d16"), ("vfpv4", "+vfp4"),
    ("neon-vfpv4", "+vfp4,+neon"), ("fpv5-sp-d16", "+fp-armv8d16sp"), ("fpv5-d16", "+fp-armv8d16"),
    ("fp-armv8", "+fp-armv8"), ("neon-fp-armv8", "+fp-armv8,+neon"),
] {
    syntax { alias ".fpu {name}": ".features -soft-float,-fpregs,-d32,-fp16,{switches}"; }
}
