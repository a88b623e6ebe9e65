// A corner of x86-64: sub-registers, a compound operand, and encodings whose length varies.

encoding 8;
object { machine 62; }

for (q, d, w, b, n) in [
    (rax, eax, ax, al, 0), (rcx, ecx, cx, cl, 1), (rdx, edx, dx, dl, 2), (rbp, ebp, bp, bpl, 5), (rsi, esi, si, sil, 6),
    (rdi, edi, di, dil, 7), (r8, r8d, r8w, r8b, 8), (r12, r12d, r12w, r12b, 12), (r13, r13d, r13w, r13b, 13),
] {
    register q: 64 number n;
    register d: 32 in q;
    register w: 16 in d;
    register b: 8 in w;
}
register ah: 8 number 4 in ax at 8;
register ch: 8 number 5 in cx at 8;
fixed register rsp: 64 number 4;
zero register none: 64 number 4;
register zf: 1;

class GPR: s64 = rax, rcx, rdx, rsi, rdi, r8, rbp, r12, r13;
class Argument: s64 = rdi, rsi, rdx, rcx;
class Base: s64 = GPR, rsp, slots;
zeroing class R32: s32 = eax, ecx, edx, esi, edi, r8d, ebp, r12d, r13d;
zeroing class Old32: s32 = eax, ecx, edx, esi, edi, ebp;
class R16: s16 = ax, cx, dx, si, di, r8w, bp, r12w, r13w;
class R8: s8 = al, cl, dl, sil, dil, r8b, bpl, r12b, r13b;
class Old8: s8 = al, cl, dl;
class High8: s8 = ah, ch;
class Count: s8 = cl;
class Zero: s1 = zf;

include "common.pat";
role stack_pointer: rsp;

imm simm8: 64 range -128..128;
imm simm32: 64 range -(1 << 31)..1 << 31;
imm Scale(v): 8 if v in [1, 2, 4, 8] encode ctz(v);

operand Mem(base: Base, disp: simm32, index: GPR?, scale: Scale) {
    asm  "{disp}(%{base})" if index == none
    asm  "{disp}(%{base},%{index},{scale})"
    does base + disp + index * zext(scale, 64)
}

bits le32(x) = x[7:0] x[15:8] x[23:16] x[31:24];
bits rex(w, r, x, b) = if w || (r | x | b) > 7 { 0100 w:1 r[3] x[3] b[3] };
bits direct(w, code, r, b) = rex(w, r, 0, b) code:8 11 r[2:0] b[2:0];
bits mode(mod, r, m) =
    if m.index != none || m.base & 7 == 4 { mod:2 r[2:0] 100  m.scale:2 m.index[2:0] m.base[2:0] }
    else { mod:2 r[2:0] m.base[2:0] };
bits indirect(w, code, r, m) = rex(w, r, m.index, m.base) code:8
    if m.disp == 0 && m.base & 7 != 5 { mode(0, r, m) }
    else if simm8(m.disp) { mode(1, r, m) m.disp[7:0] }
    else { mode(2, r, m) le32(m.disp) };

pattern address(m) {
    base with m = Mem(base, 0, none, 1);
    G_PTR_ADD(base, const disp) with m = Mem(base, disp, none, 1);
    G_PTR_ADD(G_PTR_ADD(base, G_SHL:s64(index, const n)), const disp) if n in 0..4 with m = Mem(base, disp, index, 1 << n);
}

inst MOVE64(out d: GPR, a: GPR) { asm "movq %{a}, %{d}"  bits direct(1, 0x89, a, d)  does d = a }
inst MOVE32(out d: R32, a: R32) { asm "movl %{a}, %{d}"  bits direct(0, 0x89, a, d)  does d = a }
inst LOAD64(out d: GPR, m: Mem) { asm "movq {m}, %{d}"  bits indirect(1, 0x8b, d, m)  does d = load(m, 8) }
inst LOAD32(out d: R32, m: Mem) { asm "movl {m}, %{d}"  bits indirect(0, 0x8b, d, m)  does d = load(m, 4) }
inst STORE64(a: GPR, m: Mem) { asm "movq %{a}, {m}"  bits indirect(1, 0x89, a, m)  does store(m, a) }
inst LEA(out d: GPR, m: Mem) { asm "leaq {m}, %{d}"  bits indirect(1, 0x8d, d, m)  does d = m }
inst CONSTANT(out d: GPR, k: simm32) { asm "movq ${k}, %{d}"  bits direct(1, 0xc7, 0, d) le32(k)  does d = k }

select copy_low_half: G_ZEXT:s64(a:s32) => MOVE32(a);
select load: G_LOAD:core(address(m)) mem(size == 8) => LOAD64(m);
select load_half: G_LOAD:s32(address(m)) mem(size == 4) => LOAD32(m);
select store: G_STORE:s64(a, address(m)) mem(size == 8) => STORE64(a, m);
select sum: G_ADD:s64(a, b) => LEA(Mem(a, 0, b, 1));
select constant: G_CONSTANT(k) => CONSTANT(k);

inst ADD32(out d: R32, out z: Zero, a: d, b: R32) {
    asm  "addl %{b}, %{d}"
    bits direct(0, 0x01, b, d)
    does { d = a + b; z = a + b == 0 }
}
inst ADD32m(out d: R32, out z: Zero, a: d, m: Mem) {
    asm  "addl {m}, %{d}"
    bits indirect(0, 0x03, d, m)
    does { let sum = a + load(m, 4); d = sum; z = sum == 0 }
}
inst SHR32(out d: R32, out z: Zero, a: d, n: Count) {
    asm  "shrl %{n}, %{d}"
    bits direct(0, 0xd3, 5, d)
    does { d = a >> n[4:0]; z = undefined(1) }
}
select add: G_ADD:s32(a, b) => ADD32(a, b);
select add_extended: G_ZEXT:s64(G_ADD:s32(a, b)) => ADD32(a, b);
select add_load: G_ADD:s32(a, G_LOAD(address(m)) mem(size == 4)) => ADD32m(a, m);
select shift: G_LSHR:s32(a, n:s32) => SHR32(a, n);

// These keep the rest of the register.
inst INSERT16(out d: R16, old: d, a: R16) { asm "movw %{a}, %{d}"  bits (0x66):8 direct(0, 0x89, a, d)  does d = a }
inst INSERT_HIGH(out d: High8, old: d, a: Old8) { asm "movb %{a}, %{d}"  bits direct(0, 0x88, a, d)  does d = a }
inst SETE(out d: R8, z: Zero) {
    asm  "sete %{d}"
    bits if d > 3 { 0100 000 d[3] } (0x0f):8 (0x94):8 11 000 d[2:0]
    does d = zext(z, 8)
}
inst HIGH(out d: Old32, a: High8) { asm "movzbl %{a}, %{d}"  bits (0x0f):8 (0xb6):8 11 d:3 a:3  does d = zext(a, 32) }
inst CMP(out z: Zero, a: GPR, b: GPR) { asm "cmpq %{b}, %{a}"  bits direct(1, 0x39, b, a)  does z = a == b }

select insert: G_OR:s64(G_AND(old, -0x10000), G_ZEXT(a:s16)) => INSERT16(old, a);
select insert_high: G_OR:s64(G_AND(old, -0xff01), G_SHL(G_ZEXT(a:s8), 8)) => INSERT_HIGH(old, a);
select high_byte: G_AND:s64(G_LSHR(a, 8), 255) => HIGH(a);
select equal: G_ICMP(eq, a:s64, b) => SETE(CMP(a, b));

symbol absolute: 64 relocation 10 at 1;
symbol function: 64 relocation 4 at 1;
inst ADDRESS(out d: R32, name: absolute) {
    asm  "movl ${name}, %{d}"
    bits rex(0, 0, 0, d) 10111 d[2:0] le32(name)
    does d = name
}

label near(v) range -126..130 encode v - 2;
label far;
inst JUMP(to: near) { asm "jmp {to}"  bits (0xeb):8 to:8  does jump(to)  relax JUMP32 }
inst JUMP32(to: far) { asm "jmp {to}"  bits (0xe9):8 le32(to - 5)  does jump(to) }
inst JE(z: Zero, to: near) { asm "je {to}"  bits (0x74):8 to:8  does if z { jump(to) }  relax JE32 }
inst JE32(z: Zero, to: far) { asm "je {to}"  bits (0x0f):8 (0x84):8 le32(to - 6)  does if z { jump(to) } }
select branch: G_BRCOND(G_ICMP(eq, a:s64, b), to) => JE(CMP(a, b), to);

inst CALL(to: function) { asm "call {to}"  bits (0xe8):8 le32(to)  does call(to) }
inst RET() { asm "ret"  bits (0xc3):8  does return }
inst ADJUST(k: simm32) {
    asm  "leaq {k}(%rsp), %rsp"
    bits (0x48):8 (0x8d):8 if simm8(k) { (0x64):8 (0x24):8 k[7:0] } else { (0xa4):8 (0x24):8 le32(k) }
    does rsp = rsp + k
}
