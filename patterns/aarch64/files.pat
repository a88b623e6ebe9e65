// AArch64's flavour of ELF and of GNU assembly.

object {
    machine 183;
    absolute 8: 257;  absolute 4: 258;  absolute 2: 259;  relative 8: 260;  relative 4: 261;
    nop 0x1f, 0x20, 0x03, 0xd5;
    code_flags 0x2000_0000 if execute_only;
    mapping "$x", "$d";
    dwarf 0: x0..x30, sp;  dwarf 64: v0..v31;
}

assembly {
    before_function ".arch_extension crc" if crc;
    longest_instruction 4;
    same_register "w", "x";  same_register "b", "v";  same_register "d", "v";  same_register "q", "v";
    goto "mov {d}, #{n}", "b {to}";
}

// How the JIT applies relocations, from ELF for the Arm 64-bit Architecture.
object {
    // ldr x16, .+8;  br x16
    stub 0x50, 0x00, 0x00, 0x58, 0x00, 0x02, 0x1f, 0xd6;

    // R_AARCH64_JUMP26 and _CALL26; _CONDBR19; _TSTBR14.
    relocation 282, 283: callee { relative;  field 0: 2..28; }
    relocation 280: callee { relative;  field 5: 2..21; }
    relocation 279: callee { relative;  field 5: 2..16; }
    // _LD_PREL_LO19; _ADR_PREL_LO21; _ADR_PREL_PG_HI21.
    relocation 273: symbol { relative;  field 5: 2..21; }
    relocation 274: symbol { relative;  field 29: 0..2;  field 5: 2..21; }
    relocation 275: symbol { relative 4096;  field 29: 12..14;  field 5: 14..33; }
    // _ADD_ABS_LO12_NC, and _LDST8_ABS_LO12_NC to _LDST128_ABS_LO12_NC.
    relocation 277, 278: symbol { wraps;  field 10: 0..12; }
    relocation 284: symbol { wraps;  field 10: 1..12; }
    relocation 285: symbol { wraps;  field 10: 2..12; }
    relocation 286: symbol { wraps;  field 10: 3..12; }
    relocation 299: symbol { wraps;  field 10: 4..12; }
    // _ADR_GOT_PAGE; _LD64_GOT_LO12_NC.
    relocation 311: entry { relative 4096;  field 29: 12..14;  field 5: 14..33; }
    relocation 312: entry { wraps;  field 10: 3..12; }
}
