// What people write in AT&T's syntax, beyond what the compiler prints.

syntax {
    // Programs ask the processor what it has, and then choose.
    any_cpu;
    // R_X86_64_DTPOFF64.
    suffix "@dtpoff": 8, 17;
    synonym z, nz, c, nc, nae, nb, na, nbe, nge, nl, ng, nle, pe, po: e, ne, b, ae, b, ae, be, a, l, ge, le, g, p, np;
    alias "call {to}", "callq {to}": "call {to}@PLT";
    alias "callq *{to}": "call *{to}";
    alias "jmpq *{to}": "jmp *{to}";
    alias "retq": "ret";
    alias "leaveq": "leave";
    alias "cqo": "cqto";
    alias "cdq": "cltd";
    alias "cdqe": "cltq";
    alias "push {a}": "pushq {a}";
    alias "pop {a}": "popq {a}";
    alias "movabs {a...}": "movabsq {a...}";
}

// A register among the operands makes the letter for the size needless.
for (_, z, _, _) in sizes {
    for name in ["mov", "add", "sub", "and", "or", "xor", "adc", "sbb", "cmp", "test", "xchg", "xadd", "cmpxchg", "bt", "bts", "btr", "btc"] {
        syntax { alias "{name} %{a}, {b}": "{name}{z} %{a}, {b}"; }
    }
    for name in [
        "mov", "add", "sub", "and", "or", "xor", "adc", "sbb", "cmp", "test", "xchg", "bt", "bts", "btr", "btc", "lea", "imul", "shl", "sal",
        "shr", "sar", "rol", "ror", "shld", "shrd", "bsf", "bsr", "popcnt", "tzcnt", "lzcnt", "andn", "blsr", "shlx", "shrx", "sarx",
    ] {
        syntax { alias "{name} {a...}, %{b}": "{name}{z} {a...}, %{b}"; }
    }
    for name in ["not", "neg", "inc", "dec", "mul", "imul", "div", "idiv", "bswap"] {
        syntax { alias "{name} %{a}": "{name}{z} %{a}"; }
    }
    for name in ["xadd", "cmpxchg", "add", "sub", "and", "or", "xor", "xchg"] {
        syntax { alias "lock {name} %{a}, {b}": "lock {name}{z} %{a}, {b}"; }
    }
    for name in ["shl", "shr", "sar", "rol", "ror"] { syntax { alias "{name}{z} {a}": "{name}{z} $1, {a}"; } }
    syntax {
        alias "sal{z} {a...}": "shl{z} {a...}";
        alias "test{z} {a}, %{b}": "test{z} %{b}, {a}";
        alias "xchg{z} {a}, %{b}": "xchg{z} %{b}, {a}";
        alias "lock xchg{z} {a...}": "xchg{z} {a...}";
    }
}

// ---- Arithmetic at every size, on registers and on memory

for (N, z, w, R) in [(8, "b", 0, R8), (16, "w", 1, R16), (32, "l", 1, R32), (64, "q", 1, Named)] {
    for (name, digit) in [("add", 0), ("or", 1), ("adc", 2), ("sbb", 3), ("and", 4), ("sub", 5), ("xor", 6), ("cmp", 7)] {
        form(a: R, d: R) { asm "{name}{z} %{a}, %{d}"  bits two(N, 8 * digit + w, a, d) }
        form(k: imm#N, d: R) { asm "{name}{z} ${k}, %{d}"  bits with_immediate(N, w, digit, d, k) }
        for (X, At) in places {
            form(d: R, at: At) { asm "{name}{z} {at}, %{d}"  bits X#_with(N, N == 8 && d > 3, 8 * digit + 2 + w, d, at) }
            form(a: R, at: At) { asm "{name}{z} %{a}, {at}"  bits X#_with(N, N == 8 && a > 3, 8 * digit + w, a, at) }
            form(k: imm#N, at: At) { asm "{name}{z} ${k}, {at}"  bits X#_with_immediate(N, w, digit, at, k) }
        }
    }
    for (name, code, digit) in [
        ("inc", 0xfe, 0), ("dec", 0xfe, 1), ("not", 0xf6, 2), ("neg", 0xf6, 3), ("mul", 0xf6, 4), ("imul", 0xf6, 5), ("div", 0xf6, 6),
        ("idiv", 0xf6, 7),
    ] {
        form(a: R) { asm "{name}{z} %{a}"  bits one(N, code + w, digit, a) }
        for (X, At) in places { form(at: At) { asm "{name}{z} {at}"  bits X#_with(N, 0, code + w, digit, at) } }
    }
    imm count#N: 8 range 0..N;
    for (name, digit) in [("rol", 0), ("ror", 1), ("shl", 4), ("shr", 5), ("sar", 7)] {
        form(n: count#N, d: R) {
            asm  "{name}{z} ${n}, %{d}"
            bits if n == 1 { one(N, 0xd0 + w, digit, d) } else { one(N, 0xc0 + w, digit, d) n:8 }
        }
        form(d: R) { asm "{name}{z} %cl, %{d}"  bits one(N, 0xd2 + w, digit, d) }
    }
    form(a: R, d: R) { asm "mov{z} %{a}, %{d}"  bits two(N, 0x88 + w, a, d) }
    for (X, At) in places {
        form(d: R, at: At) { asm "mov{z} {at}, %{d}"  bits X#_with(N, N == 8 && d > 3, 0x8a + w, d, at) }
        for (name, code) in [("mov", 0x88), ("test", 0x84), ("xchg", 0x86), ("xadd", 0x0fc0), ("cmpxchg", 0x0fb0)] {
            form(a: R, at: At) { asm "{name}{z} %{a}, {at}"  bits X#_with(N, N == 8 && a > 3, code + w, a, at) }
        }
    }
}
form(k: imm8, d: R8) { asm "movb ${k}, %{d}"  bits if d > 3 { 0100 000 d[3] } 10110 d[2:0] k:8 }
form(k: imm16, d: R16) { asm "movw ${k}, %{d}"  bits (0x66):8 within(32, 0xb8, d) immediate(16, k) }
form(k: any64, d: R64) { asm "movq ${k}, %{d}"  bits if k == sext(k[31:0], 64) { one(64, 0xc7, 0, d) le32(k) } else { within(64, 0xb8, d) le64(k) } }
for (X, At) in places {
    form(cc: Cond, at: At) { asm "set{cc} {at}"  bits X#_with(32, 0, 0x0f90 + cc, 0, at) }
    form(at: At) { asm "leaq {at}, %rsp"  bits X#_with(64, 0, 0x8d, 4, at) }
    form(at: At) { asm "pushq {at}"  bits X#_with(32, 0, 0xff, 6, at) }
}
form(k: imm64) { asm "pushq ${k}"  bits if is_byte(k) { (0x6a):8 k[7:0] } else { (0x68):8 le32(k) } }

for (N, z, _, _) in words {
    for (name, code, digit) in [("bt", 0x0fa3, 4), ("bts", 0x0fab, 5), ("btr", 0x0fb3, 6), ("btc", 0x0fbb, 7)] {
        form(n: R#N, d: R#N) { asm "{name}{z} %{n}, %{d}"  bits two(N, code, n, d) }
        form(n: bit#N, d: R#N) { asm "{name}{z} ${n}, %{d}"  bits one(N, 0x0fba, digit, d) n:8 }
        form(n: R#N, at: Mem) { asm "{name}{z} %{n}, {at}"  bits m_with(N, 0, code, n, at) }
        form(n: bit#N, at: Mem) { asm "{name}{z} ${n}, {at}"  bits m_with(N, 0, 0x0fba, digit, at) n:8 }
    }
    // With rax it takes one byte, unless that would be the NOP, which clears no upper half.
    form(a: R#N, b: R#N) {
        asm  "xchg{z} %{a}, %{b}"
        bits if a == 0 && b == 0 { if N == 64 { (0x90):8 } else { two(N, 0x87, a, b) } }
             else if a == 0 { within(N, 0x90, b) } else if b == 0 { within(N, 0x90, a) } else { two(N, 0x87, a, b) }
    }
    for (name, code) in [("shld", 0x0fa4), ("shrd", 0x0fac)] {
        form(n: bit#N, a: R#N, d: R#N) { asm "{name}{z} ${n}, %{a}, %{d}"  bits two(N, code, a, d) n:8 }
        form(a: R#N, d: R#N) { asm "{name}{z} %cl, %{a}, %{d}"  bits two(N, code + 1, a, d) }
    }
    form(cc: Cond, a: R#N, d: R#N) { asm "cmov{cc} %{a}, %{d}"  bits two(N, 0x0f40 + cc, d, a) }
    for (name, digit) in [("add", 0), ("or", 1), ("and", 4), ("sub", 5), ("xor", 6)] {
        form(a: R#N, at: Mem) { asm "lock {name}{z} %{a}, {at}"  bits (0xf0):8 m_with(N, 0, 8 * digit + 1, a, at) }
        form(k: imm#N, at: Mem) { asm "lock {name}{z} ${k}, {at}"  bits (0xf0):8 m_with_immediate(N, 1, digit, at, k) }
    }
    for (name, digit) in [("inc", 0), ("dec", 1)] {
        form(at: Mem) { asm "lock {name}{z} {at}"  bits (0xf0):8 m_with(N, 0, 0xff, digit, at) }
    }
}

// ---- The x87, as far as compiled code uses it

for (name, code, digit) in [
    ("flds", 0xd9, 0), ("fldl", 0xdd, 0), ("fldt", 0xdb, 5), ("fildll", 0xdf, 5), ("fstps", 0xd9, 3), ("fstpl", 0xdd, 3), ("fstpt", 0xdb, 7),
    ("fldcw", 0xd9, 5), ("fnstcw", 0xd9, 7), ("ldmxcsr", 0x0fae, 2), ("stmxcsr", 0x0fae, 3), ("clflush", 0x0fae, 7),
] {
    form(at: Mem) { asm "{name} {at}"  bits m_with(32, 0, code, digit, at) }
}

// ---- With no operands

for (text, code) in [
    ("nop", 0x90), ("cltd", 0x99), ("leave", 0xc9), ("hlt", 0xf4), ("clc", 0xf8), ("stc", 0xf9), ("cli", 0xfa), ("sti", 0xfb), ("cld", 0xfc),
    ("std", 0xfd), ("pushfq", 0x9c), ("popfq", 0x9d), ("lock", 0xf0), ("rep", 0xf3), ("movsb", 0xa4), ("stosb", 0xaa),
] {
    form() { asm "{text}"  bits code:8 }
}
for (text, code) in [
    ("cqto", 0x4899), ("syscall", 0x0f05), ("cpuid", 0x0fa2), ("rep movsb", 0xf3a4), ("rep stosb", 0xf3aa), ("rep nop", 0xf390),
    ("fadd %st(1), %st", 0xd8c1), ("fmul %st(1), %st", 0xd8c9), ("fsub %st(1), %st", 0xd8e1), ("fdiv %st(1), %st", 0xd8f1),
    ("fstp %st(0)", 0xddd8), ("fucompp", 0xdae9), ("fnstsw %ax", 0xdfe0), ("fxch", 0xd9c9),
] {
    form() { asm "{text}"  bits code:16 }
}
for (text, code) in [("rdtscp", 0x0f01f9), ("rep movsq", 0xf348a5), ("rep stosq", 0xf348ab)] {
    form() { asm "{text}"  bits code:24 }
}
form() { asm "endbr64"  bits (0xf30f1efa):32 }
