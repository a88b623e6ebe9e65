// AArch64's flavour of ELF and of GNU assembly.

object {
    machine 183;
    absolute 8: 257;  absolute 4: 258;  absolute 2: 259;  relative 8: 260;  relative 4: 261;
    nop 0x1f, 0x20, 0x03, 0xd5;
    code_flags 0x2000_0000 if execute_only;
    mapping "$x", "$d";
}

assembly {
    before_function ".arch_extension crc" if crc;
    longest_instruction 4;
    goto "mov {d}, #{n}", "b {to}";
}
