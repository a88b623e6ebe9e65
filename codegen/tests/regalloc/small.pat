// A target with few registers and one instruction for each thing that can be asked of an allocator.

encoding 16;

register r0..r7: 32;
register flags: 32;
register s0..s15: 32;
register d0..d7: 64 over s0..s15;
register q0..q3: 128 over s0..s15;

class GPR: s32 = r0..r7;
class LOW: s32 = r0..r3;
class BASE: s32 = r0..r7, slots;
class CCR: s32 = flags;
class SPR: f32 = s0..s15;
class DPR: f64 = d0..d7;
class QPR: s128 = q0..q3;

imm word: 32 range 0..1024;
label target;
table entries of ENTRY;
table addresses;

for (W, C, bytes) in [(R, GPR, 4), (S, SPR, 4), (D, DPR, 8), (Q, QPR, 16)] {
    inst CONST#W(out d: C, n: word) { asm "const {d}, {n}"  bits d:4 n:12  does d = zext(n, 8 * bytes) }
    inst ADD#W(out d: C, a: C, b: C) { asm "add {d}, {a}, {b}"  bits d:16 a:8 b:8  does d = a + b  commutes a, b }
    inst ACC#W(out d: C, a: d, b: C) { asm "acc {d}, {b}"  bits d:8 b:8  does d = a ^ b  commutes a, b }
    inst SUB#W(out d: C, a: d, b: C) { asm "sub {d}, {b}"  bits d:8 b:8  does d = a - b }
    inst SHOW#W(a: C) { asm "show {a}"  bits a:16  does barrier }
    inst LDR#W(out d: C, base: BASE, n: word) { asm "ldr {d}, {base}, {n}"  bits d:8 base:8 n:16  does d = load(base + n, bytes)  latency 3 }
    inst STR#W(a: C, base: BASE, n: word) { asm "str {a}, {base}, {n}"  bits a:8 base:8 n:16  does store(base + n, a) }
}

inst FAR(out d: GPR, n: word) { asm "low {d}, {n}" "high {d}, {n}"  bits d:16 n:16  does d = n }
inst MLA(out d: GPR, a: GPR, b: GPR, c: GPR) { asm "mla {d}, {a}, {b}, {c}"  bits d:4 a:4 b:4 c:4  does d = a * b + c }
inst MUL(out d: LOW, a: LOW, b: LOW) { asm "mul {d}, {a}, {b}"  bits d:8 a:4 b:4  does d = a * b  latency 4 }
inst EARLY(out early d: GPR, a: GPR, b: GPR) { asm "early {d}, {a}, {b}"  bits d:8 a:4 b:4  does d = a & b }
inst PAIR(out d: GPR, out e: GPR, a: GPR, b: GPR) { asm "pair {d}, {e}, {a}, {b}"  bits d:4 e:4 a:4 b:4  does { d = a; e = b } }
inst PAIRS(out d: GPR, out e: GPR, a: d, b: e, c: GPR) { asm "pairs {d}, {e}, {c}"  bits d:8 e:4 c:4  does { d = a + c; e = b } }
inst STEP(out early d: GPR, a: GPR, b: d) { asm "step {d}, {a}"  bits d:8 a:8  does d = a + b }
inst SPLIT(out d: GPR, out e: SPR, a: DPR) { asm "split {d}, {e}, {a}"  bits d:8 e:4 a:4  does { d = a[31:0]; e = a[63:32] } }
inst WIDEN(out d: DPR, a: SPR, b: GPR) { asm "widen {d}, {a}, {b}"  bits d:8 a:4 b:4  does d = a ++ b }
inst JOIN(out d: QPR, a: DPR, b: SPR) { asm "join {d}, {a}, {b}"  bits d:8 a:4 b:4  does d = a ++ b ++ b }
inst CMP(out f: CCR, a: GPR, b: GPR) { asm "cmp {a}, {b}"  bits a:8 b:8  does f = a - b }
inst PICK(out d: GPR, a: d, b: GPR, f: CCR) { asm "pick {d}, {b}"  bits d:8 b:8  does d = if f == 0 { a } else { b } }

inst SHORT(out d: LOW, a: d, b: LOW) { asm "adds {d}, {b}"  bits d:8 b:8  does d = a + b }
shorten ADDR(d, a, b) => SHORT(d, a, b);
shorten ADDR(d, a, b) => SHORT(d, b, a);

inst MARK(n: word) { asm "mark {n}"  bits n:16  does barrier }
for NAME in [CALL, SETJMP, LONGJMP] {
    inst NAME(n: word) { asm "call {n}"  bits n:16  does barrier  is call }
}
inst RET() { asm "ret"  bits 0000 0000 0000 0000  does undefined  is terminator, no_fallthrough, returns }
inst B(to: target) { asm "b {to}"  bits to:16  does jump(to) }
inst BCC(to: target, f: CCR) { asm "bcc {to}"  bits to:16  does if f == 0 { jump(to) } }
inst CBZ(to: target, a: GPR) { asm "cbz {a}, {to}"  bits to:12 a:4  does if a == 0 { jump(to) } }
inst ENTRY(to: target) { asm ".short {to}"  bits to:16  does jump(to)  is data }
inst SWITCH(to: entries, a: GPR) { asm "switch {a}"  bits a:16  does jump_table(to, a) }
inst INDIRECT(to: addresses, a: GPR) { asm "goto {a}"  bits a:16  does jump(a) }

role compact: LOW;
role jump: B;
role spill: STRR, STRS, STRD, STRQ;
role reload: LDRR, LDRS, LDRD, LDRQ;
