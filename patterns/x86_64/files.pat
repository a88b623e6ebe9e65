// x86-64's flavour of ELF and of GNU assembly.

object {
    machine 62;
    absolute 8: 1;  absolute 4: 10;  absolute 2: 12;  relative 8: 24;  relative 4: 2;
    nop 0x90;
    function_align 16;
    dwarf 0: rax, rdx, rcx, rbx, rsi, rdi, rbp, rsp, r8..r15;  return_column 16;  dwarf 17: xmm0..xmm15;
    thread_offset 17, "@dtpoff";
}

assembly {
    comment "#";
    longest_instruction 15;
    goto "movl $${n}, {d}", "jmp {to}";
}

// How the JIT applies relocations, from the System V ABI for AMD64.
object {
    // jmp *2(%rip);  ud2
    stub 0xff, 0x25, 0x02, 0x00, 0x00, 0x00, 0x0f, 0x0b;

    // R_X86_64_PLT32. A displacement counts from the end of its four bytes.
    relocation 4: callee { relative;  addend -4;  field 0: 0..32; }
    // R_X86_64_GOTPCREL, _GOTPCRELX and _REX_GOTPCRELX.
    relocation 9, 41, 42: entry { relative;  field 0: 0..32; }
}
