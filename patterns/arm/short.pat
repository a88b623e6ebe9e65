// The 16-bit instructions, and the 32-bit ones that they replace once registers are known. Most of them set the flags:
// `cpsr` on the right of a rule asks that the flags be dead.

// ---- Moves

inst tMOVSi(out d: Low, out flags: Flags, k: uimm8) {
    asm  "mov{s?} {d}, #{k}"
    bits 00100 d:3 k:8
    does { d = k; flags = logic_flags(k) }
}
inst tMOVcci(out d: Low, old: d, k: uimm8, cc: Cond, flags: Flags) {
    asm  "it {cc}" "mov{cc} {d}, #{k}"
    bits 1011 1111 cc:4 1000  00100 d:3 k:8
    does d = if holds(cc, flags) { k } else { old }  needs thumb2
}
inst tMVNSr(out d: Low, out flags: Flags, m: Low) {
    asm  "mvn{s?} {d}, {m}"
    bits 010000 1111 m:3 d:3
    does { d = ~m; flags = logic_flags(~m) }
}
shorten MOVi(d, k) => tMOVSi(d, cpsr, k);
shorten MOVi32(d, k) => tMOVSi(d, cpsr, k);
shorten MOVi32(d, k) => MOVi(d, k);
shorten MOVi32(d, k) => MVNi(d, ~k);
shorten MOVi32(d, k) => MOVW(d, k);
shorten MOVcci(d, old, k, cc, flags) => tMOVcci(d, old, k, cc, flags);
shorten MVNr(d, m) => tMVNSr(d, cpsr, m);

// ---- Addition and subtraction

imm stack_offset range 0..1021 step 4;

inst tADDrr(out d: GPR_SP, a: d, b: GPR_SP) {
    asm  "add{?} {d}, {b}"
    bits 0100 0100 d[3] b:4 d[2:0]
    does d = a + b
}
inst tADDrSP(out d: Low, a: Stack, b: stack_offset) { asm "add{?} {d}, sp, #{b}"  bits 10101 d:3 b[9:2]  does d = a + b }
inst tNEGS(out d: Low, out flags: Flags, a: Low) {
    asm  "rsb{s?} {d}, {a}, #0"
    bits 010000 1001 a:3 d:3
    does { d = -a; flags = sub_flags(zext(0, 32), a) }
}
shorten RSBri(d, a, 0) => tNEGS(d, cpsr, a);
shorten RSBSri(d, flags, a, 0) => tNEGS(d, flags, a);
for I in [ADDri, ADDri12] {
    shorten I(d, a, 0) => MOVr(d, a);
    shorten I(d, a, b) => tADDrSP(d, a, b);
}

for (I, name, code, value, status) in [
    (ADD, "add", 0, a + b, add_flags(a, b)), (SUB, "sub", 1, a - b, sub_flags(a, b)),
] {
    inst t#I#Srr(out d: Low, out flags: Flags, a: Low, b: Low) {
        asm  "{name}{s?} {d}, {a}, {b}"
        bits 000110 code:1 b:3 a:3 d:3
        does { d = value; flags = status }
    }
    inst t#I#Sri8(out d: Low, out flags: Flags, a: d, b: uimm8) {
        asm  "{name}{s?} {d}, #{b}"
        bits 0011 code:1 d:3 b:8
        does { d = value; flags = status }
    }
    // With one register twice, assemblers choose the form above.
    inst t#I#Sri3(out d: Low, out flags: Flags, a: Low, b: uimm3) {
        asm  "{name}{s?} {d}, {a}, #{b}"
        bits 000111 code:1 b:3 a:3 d:3
        does { d = value; flags = status }  requires d != a
    }
    shorten I#rr(d, a, b) => t#I#Srr(d, cpsr, a, b);
    shorten I#Srr(d, flags, a, b) => t#I#Srr(d, flags, a, b);
    for (short, suits) in [(ri8, d == a), (ri3, d != a)] {
        for long in [ri, ri12] { shorten I#long(d, a, b) if suits => t#I#S#short(d, cpsr, a, b); }
        shorten I#Sri(d, flags, a, b) if suits => t#I#S#short(d, flags, a, b);
    }
}

// These come second, since under an IT assemblers choose the form above for low registers.
shorten ADDrr(d, a, b) => tADDrr(d, a, b);
shorten ADDrr(d, a, b) => tADDrr(d, b, a);

for (I, name, code, addend) in [(ADC, "adc", 0b0101, b), (SBC, "sbc", 0b0110, ~b)] {
    inst t#I#S(out d: Low, out flags: Flags, a: d, b: Low, carry: Flags) {
        asm  "{name}{s?} {d}, {b}"
        bits 010000 code:4 b:3 d:3
        does { d = a + addend + zext(carry[1], 32); flags = carry_flags(a, addend, carry[1]) }
    }
    shorten I#rr(d, a, b, carry) => t#I#S(d, cpsr, a, b, carry);
    shorten I#Srr(d, flags, a, b, carry) => t#I#S(d, flags, a, b, carry);
}
shorten ADCrr(d, a, b, carry) => tADCS(d, cpsr, b, a, carry);

// ---- Logic, shifts and multiplication

for (I, name, code, value) in [(AND, "and", 0b0000, a & b), (EOR, "eor", 0b0001, a ^ b), (ORR, "orr", 0b1100, a | b)] {
    inst t#I#S(out d: Low, out flags: Flags, a: d, b: Low) {
        asm  "{name}{s?} {d}, {b}"
        bits 010000 code:4 b:3 d:3
        does { d = value; flags = logic_flags(value) }  commutes a, b
    }
}
for (I, name, code, value) in [
    (BIC, "bic", 0b1110, a & ~b), (LSL, "lsl", 0b0010, a << (b & 255)), (LSR, "lsr", 0b0011, a >> (b & 255)),
    (ASR, "asr", 0b0100, a >>s (b & 255)), (ROR, "ror", 0b0111, ror(a, b)),
] {
    inst t#I#S(out d: Low, out flags: Flags, a: d, b: Low) {
        asm  "{name}{s?} {d}, {b}"
        bits 010000 code:4 b:3 d:3
        does { d = value; flags = logic_flags(value) }
    }
}
for I in [AND, EOR, ORR, BIC, LSL, LSR, ASR, ROR] {
    shorten I#rr(d, a, b) => t#I#S(d, cpsr, a, b);
    shorten I#Srr(d, flags, a, b) => t#I#S(d, flags, a, b);
}
for I in [AND, EOR, ORR] {
    shorten I#rr(d, a, b) => t#I#S(d, cpsr, b, a);
    shorten I#Srr(d, flags, a, b) => t#I#S(d, flags, b, a);
}

for (I, how, code) in [(LSL, lsl, 0b00), (LSR, lsr, 0b01), (ASR, asr, 0b10)] {
    inst t#I#Sri(out d: Low, out flags: Flags, a: Low, n: shift_amount) {
        asm  "{how}{s?} {d}, {a}, #{n}"
        bits 000 code:2 n:5 a:3 d:3
        does { let r = shift(a, Shift.how, n); d = r; flags = logic_flags(r) }
    }
    shorten I#ri(d, a, n) => t#I#Sri(d, cpsr, a, n);
    shorten I#Sri(d, flags, a, n) => t#I#Sri(d, flags, a, n);
}

inst tMULS(out d: Low, out flags: Flags, a: Low, b: d) {
    asm  "mul{s?} {d}, {a}, {b}"
    bits 010000 1101 a:3 d:3
    does { d = a * b; flags = logic_flags(a * b) }  commutes a, b
}
shorten MUL(d, a, b) => tMULS(d, cpsr, a, b);
shorten MUL(d, a, b) => tMULS(d, cpsr, b, a);

for (I, Size, name, size, code, value) in extensions {
    inst t#I#Size(out d: Low, m: Low) {
        asm  "{name}{size}{?} {d}, {m}"
        bits 1011 0010 code[0] code[2] m:3 d:3
        does d = value
    }
    shorten I#Size(d, m) => t#I#Size(d, m);
}
for (I, name, code, value) in byte_reversals {
    inst t#I(out d: Low, m: Low) { asm "{name}{?} {d}, {m}"  bits 1011 1010 code:2 m:3 d:3  does d = value }
    shorten I(d, m) => t#I(d, m);
}

// ---- Comparisons

for (I, name, code, status) in [
    (CMP, "cmp", 0b1010, sub_flags(a, b)), (CMN, "cmn", 0b1011, add_flags(a, b)),
    (TST, "tst", 0b1000, logic_flags(a & b)),
] {
    inst t#I#rr(out flags: Flags, a: Low, b: Low) {
        asm  "{name}{?} {a}, {b}"
        bits 010000 code:4 b:3 a:3
        does flags = status
    }
    shorten I#rr(flags, a, b) => t#I#rr(flags, a, b);
}
inst tCMPhigh(out flags: Flags, a: GPR, b: GPR) {
    asm  "cmp{?} {a}, {b}"
    bits 0100 0101 a[3] b:4 a[2:0]
    does flags = sub_flags(a, b)  requires a >= 8 || b >= 8
}
inst tCMPri(out flags: Flags, a: Low, b: uimm8) {
    asm  "cmp{?} {a}, #{b}"
    bits 00101 a:3 b:8
    does flags = sub_flags(a, b)
}
shorten CMPrr(flags, a, b) if a >= 8 || b >= 8 => tCMPhigh(flags, a, b);
shorten CMPri(flags, a, b) => tCMPri(flags, a, b);

// ---- Loads and stores

imm short_offset0 range 0..32;
imm short_offset1 range 0..63 step 2;
imm short_offset2 range 0..125 step 4;

inst tLDRsp(out t: Low, base: Stack, offset: stack_offset) {
    asm  "ldr{?} {t}, [sp, #{offset}]"
    bits 10011 t:3 offset[9:2]
    does t = load32(base + offset)
}
inst tSTRsp(t: Low, base: Stack, offset: stack_offset) {
    asm  "str{?} {t}, [sp, #{offset}]"
    bits 10010 t:3 offset[9:2]
    does store(base + offset, t)
}
inst LDRliteral(out t: Low, at: literal_near) {
    asm  "ldr{?} {t}, {at}"
    bits 01001 t:3 at[9:2]
    does t = load32(at)  aligned 4
}
shorten LDRi(t, base, offset) => tLDRsp(t, base, offset);
shorten STRi(t, base, offset) => tSTRsp(t, base, offset);

for (Size, size, code, log, top, indexed) in [
    ("", "", 0b0110, 2, 6, 0b00), (H, "h", 0b1000, 1, 5, 0b01), (B, "b", 0b0111, 0, 4, 0b10),
] {
    inst tLDR#Size#i(out t: Low, base: Low, offset: short_offset#log) {
        asm  "ldr{size}{?} {t}, [{base}, #{offset}]"
        bits code:4 1 offset[top:log] base:3 t:3
        does t = zext(load(base + offset, 1 << log), 32)
    }
    inst tSTR#Size#i(t: Low, base: Low, offset: short_offset#log) {
        asm  "str{size}{?} {t}, [{base}, #{offset}]"
        bits code:4 0 offset[top:log] base:3 t:3
        does store(base + offset, zext(t, 8 << log))
    }
    inst tSTR#Size#r(t: Low, base: Low, index: Low) {
        asm  "str{size}{?} {t}, [{base}, {index}]"
        bits 0101 0 indexed:2 index:3 base:3 t:3
        does store(base + index, zext(t, 8 << log))
    }
    shorten LDR#Size#i(t, base, offset) => tLDR#Size#i(t, base, offset);
    shorten STR#Size#i(t, base, offset) => tSTR#Size#i(t, base, offset);
    shorten STR#Size#r(t, base, index, 0) => tSTR#Size#r(t, base, index);
}
for (I, name, code, bytes, extend) in [
    (LDR, "ldr", 0b100, 4, zext), (LDRH, "ldrh", 0b101, 2, zext), (LDRB, "ldrb", 0b110, 1, zext),
    (LDRSH, "ldrsh", 0b111, 2, sext), (LDRSB, "ldrsb", 0b011, 1, sext),
] {
    inst t#I#r(out t: Low, base: Low, index: Low) {
        asm  "{name}{?} {t}, [{base}, {index}]"
        bits 0101 code:3 index:3 base:3 t:3
        does t = extend(load(base + index, bytes), 32)
    }
    shorten I#r(t, base, index, 0) => t#I#r(t, base, index);
}

reglist low_list(v) of Low if popcount(v) >= 2;

for (I, name, is_load, transfer) in [(LDM, "ldm", 1, load_list), (STM, "stm", 0, store_list)] {
    inst t#I#_update(out next: Low, base: next, regs: low_list) {
        asm  "{name}{?} {base}!, {regs}"
        bits 1100 is_load:1 base:3 regs:8
        does { transfer(base, regs); next = base + 4 * popcount(regs) }  aligned 4  requires !is_listed(base, regs)
    }
    shorten I#_update(next, base, regs) => t#I#_update(next, base, regs);
}
inst tLDM(base: Low, regs: low_list) {
    asm  "ldm{?} {base}, {regs}"
    bits 11001 base:3 regs:8
    does load_list(base, regs)  aligned 4  requires is_listed(base, regs)
}
shorten LDM(base, regs) if is_listed(base, regs) => tLDM(base, regs);
