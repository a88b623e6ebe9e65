// x86-64's flavour of ELF and of GNU assembly.

object {
    machine 62;
    absolute 8: 1;  absolute 4: 10;  absolute 2: 12;  relative 8: 24;  relative 4: 2;
    nop 0x90;
    function_align 16;
}

assembly {
    comment "#";
    longest_instruction 15;
    goto "movl $${n}, {d}", "jmp {to}";
}
