// Comparisons, branches and calls.

inst SET(out d: GPR, p: IntPred, a: GPR, b: GPR) {
    asm  "set.{p} {d}, {a}, {b}"
    bits (0x20):8 d:4 a:4 b:4 p:4 (0):8
    does d = zext(compare(p, a, b), 64)
}
inst SEL(out d: GPR, c: GPR, a: GPR, b: GPR) {
    asm  "sel {d}, {c}, {a}, {b}"
    bits (0x21):8 d:4 a:4 b:4 c:4 (0):8
    does d = if c[0] { a } else { b }
}

legalize G_ICMP { legal s1, s64 | ptr64; }
legalize G_SELECT { legal core; }
select compare: G_ICMP(p, a, b) => SET(p, a, b);
select choose: G_SELECT(c, a, b) => SEL(c, a, b);

label nearby range -(1 << 21)..1 << 21 step 4;
inst JMP(to: nearby) { asm "jmp {to}"  bits (0x22):8 0000 to[21:2]  does jump(to) }
inst JT(c: GPR, to: nearby) { asm "jt {c}, {to}"  bits (0x23):8 c:4 to[21:2]  does if c[0] { jump(to) } }

role jump: JMP;

select jump: G_BR(to) => JMP(to);
select branch: G_BRCOND(c, to) => JT(c, to);

// A call may change every register.
abi pixie {
    pointer_bits 64;
    stack_align 8;
    any => r0..r7;
}

// These become copies and the three instructions below.
legalize G_PARAMS, G_CALL, G_RETURN { custom; }
inst CALL(to: absolute) { asm "call {to}"  bits (0x24):8 (0):24 to[31:0] to[63:32]  does call(to) }
inst CALLR(to: GPR) { asm "call {to}"  bits (0x25):8 to:4 (0):20  does call(to) }
inst RET() { asm "ret"  bits (0x26):8 (0):24  does return }
role call: CALL, CALLR;
role return: RET;
