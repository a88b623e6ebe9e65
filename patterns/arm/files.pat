// ARM's flavour of ELF and of GNU assembly.

object {
    machine 40;
    flags 0x0500_0000;  // version 5 of the EABI
    implicit_addends;
    absolute 1: 8;  absolute 2: 5;  absolute 4: 2;  relative 4: 3;
    structor 38, "(target1)";
    nop 0x00, 0xbf;
    function_tag 1;
    code_flags 0x2000_0000 if execute_only;
    mapping "$t", "$d";

    // DWARF for the Arm Architecture, and its Exception Handling ABI.
    dwarf 0: r0..r12, sp, lr, pc;  dwarf 64: s0..s31;  dwarf 256: d0..d15;
    thread_offset 106, "(tlsldo)";
    ehabi;

    // These tell the linker what an object needs and how it passes values.
    attributes ".ARM.attributes", 0x7000_0003, "aeabi";
    attribute 5, "": "{cpu}" if cpu("*");
    attribute 6, "CPU_arch": 21 if v8_1m else 16 if v8m && thumb1 else 17 if v8m else 12 if thumb1 else 13 if "armv7e-m" else 10;
    attribute 7, "CPU_arch_profile": 0x52 if "armv7-r" else 0x41 if a_profile else 0x4d;
    attribute 8, "ARM_ISA_use": 1 if a_profile;
    attribute 9, "THUMB_ISA_use": 3 if v8m else 1 if thumb1 else 2;
    attribute 10, "FP_arch": 7 if fp_armv8 && d32 else 8 if fp_armv8 else 5 if vfp4 && d32 else 6 if vfp4
        else 3 if d32 else 4 if fp32;
    attribute 14, "ABI_PCS_R9_use": 3 if reserve_r9;
    attribute 15, "ABI_PCS_RW_data": 1 if pic;
    attribute 16, "ABI_PCS_RO_data": 1 if pic;
    attribute 17, "ABI_PCS_GOT_use": 2 if pic else 1;
    attribute 18, "ABI_PCS_wchar_t": 2 if wchar_size("2") else 4 if wchar_size("4");
    attribute 20, "ABI_FP_denormal": 1;
    attribute 23, "ABI_FP_number_model": 3;
    attribute 24, "ABI_align_needed": 1;
    attribute 25, "ABI_align_preserved": 1;
    attribute 26, "ABI_enum_size": 1 if enum_size("1") else 2 if enum_size("*");
    attribute 27, "ABI_HardFP_use": 1 if fp32 && !fp64;
    attribute 28, "ABI_VFP_args": 1 if hard_float;
    attribute 34, "CPU_unaligned_access": 1 if unaligned_access;
    attribute 36, "FP_HP_extension": 1 if fp16;
    attribute 38, "ABI_FP_16bit_format": 1;
    attribute 44, "DIV_use": 2 if hwdiv && ("armv7-a" || cpu("cortex-r5"));
    attribute 46, "DSP_extension": 1 if v8m && dsp;
    attribute 48, "MVE_arch": 2 if "mve.fp" else 1 if "mve";
    attribute 50, "PAC_extension": 2 if v8_1m && "pacbti";
    attribute 52, "BTI_extension": 2 if v8_1m && "pacbti";
}

assembly {
    comment "@";
    type_prefix "%";
    function_alias ".thumb_set";
    attribute_directive ".eabi_attribute";
    mode ".syntax unified", ".thumb";
    before_function ".thumb_func";
    longest_instruction 6;  // the assembler may put an IT before it
    pool "=", ".ltorg";
    goto "mov {d}, #{n}", "b {to}" if thumb2 else "movs {d}, #{n}", "b {to}";

    // GNU as 2.40 knows ARMv8.1-M, but none of its CPUs, and allows checksums only from ARMv8-A on.
    cpu ".arch armv8-a" if a_profile && crc else ".cpu {cpu}" if cpu("*") && !v8_1m else ".arch {architecture}";
    cpu ".fpu softvfp" if !fp32
        else ".fpu neon-fp-armv8" if fp_armv8 && "neon"
        else ".fpu fp-armv8" if fp_armv8 && d32
        else ".fpu fpv5-d16" if fp_armv8 && fp64
        else ".fpu fpv5-sp-d16" if fp_armv8
        else ".fpu neon-vfpv4" if vfp4 && "neon"
        else ".fpu vfpv4" if vfp4 && d32
        else ".fpu vfpv4-d16" if vfp4 && fp64
        else ".fpu fpv4-sp-d16" if vfp4
        else ".fpu neon-fp16" if "neon" && fp16 else ".fpu neon" if "neon"
        else ".fpu vfpv3-fp16" if d32 && fp16 else ".fpu vfpv3" if d32
        else ".fpu vfpv3-d16-fp16" if fp64 && fp16 else ".fpu vfpv3-d16" if fp64
        else ".fpu vfpv3xd-fp16" if fp16 else ".fpu vfpv3xd";
    cpu ".arch_extension crc" if a_profile && crc else ".arch_extension idiv" if "armv7-a" && hwdiv;
    cpu ".arch_extension mp" if mp && !cpu("*");
    cpu ".arch_extension virt" if virtualization && !cpu("*");
    // llvm-mc knows neither `mve` nor `dsp` as an extension, so it gets a CPU that has them.
    cpu ".arch_extension mve.fp" if "mve.fp"
        else ".ifdef .gasversion.", ".arch_extension mve", ".else", ".cpu cortex-m55", ".endif" if "mve"
        else ".ifdef .gasversion.", ".arch_extension dsp", ".else", ".cpu cortex-m55", ".endif" if v8_1m && dsp
        else ".ifdef .gasversion.", ".arch_extension dsp", ".else", ".cpu cortex-m33", ".endif" if v8m && dsp && !cpu("*");
}

// Source for the ARM instruction set becomes Thumb-2 like any other, but its assembly stays ARM code.
foreign_set if a_profile && !"thumb-mode" {
    mapping "$a";
    mode ".arm";
    enter ".p2align 2", ".inst.n 0x4778	@ bx pc", "nop", ".arm";
    leave ".arm", "sub pc, pc, #3", ".thumb";
    leave_bytes 0x03, 0xf0, 0x4f, 0xe2;
}
