// Constants and operations on whole registers.

symbol absolute: 64 relocation 1 at 4;

inst MOV(out d: Any, a: Any) { asm "mov {d}, {a}"  bits (0x01):8 d:4 a:4 (0):16  does d = a }
inst LI(out d: GPR, k: simm16) { asm "li {d}, {k}"  bits (0x02):8 d:4 0000 k:16  does d = k }
inst LI64(out d: GPR, k: imm64) { asm "li.64 {d}, {k}"  bits (0x03):8 d:4 (0):20 k[31:0] k[63:32]  does d = k }
inst LA(out d: GPR, name: absolute) { asm "la {d}, {name}"  bits (0x04):8 d:4 (0):20 name[31:0] name[63:32]  does d = name }
inst ADDI(out d: Any, a: Base, k: simm16) { asm "addi {d}, {a}, {k}"  bits (0x05):8 d:4 a:4 k:16  does d = a + k }
role copy: MOV;
role add: ADDI;

legalize G_CONSTANT, G_GLOBAL_VALUE, G_PTR_ADD { legal core; }
legalize G_FRAME_INDEX { legal ptr64; }

select small_constant: G_CONSTANT(k) => LI(k);
select constant: G_CONSTANT(k) => LI64(k);
select address: G_GLOBAL_VALUE(name) => LA(name);
select stack_address: G_FRAME_INDEX(slot) => ADDI(slot, 0);

for (G, I, name, code, value) in [
    (G_ADD, ADD, "add", 0x10, a + b), (G_SUB, SUB, "sub", 0x11, a - b),
    (G_MUL, MUL, "mul", 0x12, a * b), (G_UMULH, MULH, "mulh", 0x13, umul_high(a, b)),
    (G_AND, AND, "and", 0x14, a & b), (G_OR, OR, "or", 0x15, a | b), (G_XOR, XOR, "xor", 0x16, a ^ b),
    (G_SHL, SHL, "shl", 0x17, a << b[5:0]), (G_LSHR, SHR, "shr", 0x18, a >> b[5:0]), (G_ASHR, SAR, "sar", 0x19, a >>s b[5:0]),
] {
    inst I(out d: GPR, a: GPR, b: GPR) { asm "{name} {d}, {a}, {b}"  bits code:8 d:4 a:4 b:4 (0):12  does d = value }
    legalize G { legal s64; }
    select binary: G:s64(a, b) => I(a, b);
}

// The low bits of a sum depend only on the low bits of its operands, so one instruction serves every width of pointer.
select advance: G_PTR_ADD(base, offset) => ADD(base, offset);
for G in [G_ADD, G_PTR_ADD] {
    select add_constant: G(a, const k) => ADDI(a, k);
}

inst CLZ(out d: GPR, a: GPR) { asm "clz {d}, {a}"  bits (0x1a):8 d:4 a:4 (0):16  does d = clz(a) }
legalize G_CTLZ { legal s64; }
select leading_zeros: G_CTLZ:s64(a) => CLZ(a);
