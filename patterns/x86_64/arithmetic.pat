// Addition, subtraction and logic. Narrow values are computed as words, except in memory.

// The name, the opcode's digit, the generic opcode, the result and the flags.
list operations = [
    (ADD, "add", 0, G_ADD, a + b, add_flags(a, b)), (SUB, "sub", 5, G_SUB, a - b, sub_flags(a, b)),
    (AND, "and", 4, G_AND, a & b, logic_flags(a & b)), (OR, "or", 1, G_OR, a | b, logic_flags(a | b)),
    (XOR, "xor", 6, G_XOR, a ^ b, logic_flags(a ^ b)),
];

// A small immediate takes one byte, and with a larger one rax has an opcode of its own.
bits with_immediate(N, w, digit, r, k) =
    if N > 8 && is_byte(k) { one(N, 0x83, digit, r) k[7:0] }
    else if r == 0 { opcode(N, 0, 8 * digit + 4 + w, 0, 0, 0) immediate(N, k) }
    else { one(N, 0x80 + w, digit, r) immediate(N, k) };
for (X, _) in places {
    bits X#_with_immediate(N, w, digit, at, k) =
        if N > 8 && is_byte(k) { X#_with(N, 0, 0x83, digit, at) k[7:0] } else { X#_with(N, 0, 0x80 + w, digit, at) immediate(N, k) };
}

for (N, z, _, Int) in words {
    for (I, name, digit, value, status) in [
        (ADD, "add", 0, a + b, add_flags(a, b)), (AND, "and", 4, a & b, logic_flags(a & b)),
        (OR, "or", 1, a | b, logic_flags(a | b)), (XOR, "xor", 6, a ^ b, logic_flags(a ^ b)),
    ] {
        inst I#N#rr(out d: R#N, out flags: Flags, a: d, b: R#N) {
            asm  "{name}{z} %{b}, %{d}"
            bits two(N, 8 * digit + 1, b, d)
            does { d = value; flags = status }  commutes a, b
        }
    }
    inst SUB#N#rr(out d: R#N, out flags: Flags, a: d, b: R#N) {
        asm  "sub{z} %{b}, %{d}"
        bits two(N, 0x29, b, d)
        does { d = a - b; flags = sub_flags(a, b) }
    }
    for (I, name, digit, G, value, status) in operations {
        inst I#N#ri(out d: R#N, out flags: Flags, a: d, b: imm#N) {
            asm  "{name}{z} ${b}, %{d}"
            bits with_immediate(N, 1, digit, d, b)
            does { d = value; flags = status }
        }
        for (X, At) in places {
            inst I#N#r#X(out d: R#N, out flags: Flags, a: d, at: At) {
                asm  "{name}{z} {at}, %{d}"
                bits X#_with(N, 0, 8 * digit + 3, d, at)
                does { let b = load(at, N >> 3); d = value; flags = status }
            }
            select with_memory over add_imm, add_scaled, add_three, and_imm, and_low_word, or_imm, xor_imm, sub_imm, not, negate, and_not:
                G:Int(a, G_LOAD(X#_address(at)) mem(size == N >> 3, !atomic)) if !is_constant(a) => I#N#r#X(a, at);
        }
        variant folded: I#N#rr => I#N#rm;
    }
    inst NEG#N(out d: R#N, out flags: Flags, a: d) {
        asm  "neg{z} %{d}"
        bits one(N, 0xf7, 3, d)
        does { d = -a; flags = sub_flags(zext(0, N), a) }
    }
    inst NOT#N(out d: R#N, a: d) { asm "not{z} %{d}"  bits one(N, 0xf7, 2, d)  does d = ~a }
    inst ANDN#N(out d: R#N, out flags: Flags, a: R#N, b: R#N) {
        asm  "andn{z} %{b}, %{a}, %{d}"
        bits vex(N, 0, 0xf2, d, a, b)
        does { d = ~a & b; flags = logic_flags(~a & b) }  needs bmi
    }
    inst BLSR#N(out d: R#N, out flags: Flags, a: R#N) {
        asm  "blsr{z} %{a}, %{d}"
        bits vex(N, 0, 0xf3, 1, d, a)
        does { d = a & a - 1; flags = spoiled }  needs bmi
    }

    // A sum starts as a LEA, which needs no copy and no flags, and becomes an ADD where that is shorter.
    inst LEA#N(out d: R#N, at: Mem) { asm "lea{z} {at}, %{d}"  bits m_with(N, 0, 0x8d, d, at)  does d = at }
    inst Sum#N(out d: R#N, a: R64, b: R64) {
        asm  "lea{z} (%{a},%{b}), %{d}"
        bits indirect(N, 0, 0x8d, d, a, 0, b, 0)
        does d = a + b  commutes a, b
    }
    inst Offset#N(out d: R#N, a: Base, k: imm64) {
        asm  "lea{z} {k}(%{a}), %{d}"
        bits indirect(N, 0, 0x8d, d, a, k, none, 0)
        does d = a + k
    }
    for (I, name, digit, step) in [(INC, "inc", 0, 1), (DEC, "dec", 1, -1)] {
        inst I#N(out d: R#N, out flags: Flags, a: d) {
            asm  "{name}{z} %{d}"
            bits one(N, 0xff, digit, d)
            does { d = a + step; flags = result_flags(a + step, undefined(1), undefined(1)) }
        }
        shorten Offset#N(d, a, step) => I#N(d, rflags, a);
    }
    shorten Offset#N(d, a, k) => ADD#N#ri(d, rflags, a, k);
    shorten Sum#N(d, a, b) => ADD#N#rr(d, rflags, a, b);
    shorten Sum#N(d, a, b) => ADD#N#rr(d, rflags, b, a);
}
role add: Offset64;

// ---- Sums

pattern sum32(x, y) { G_ADD:narrow_int(x, y); }
pattern sum64(x, y) { G_ADD:s64(x, y); G_PTR_ADD(x, y); }
pattern multiple(index, scale) { G_SHL(index, const n) if n in 1..4 with scale = 1 << n; }

for N in [32, 64] {
    select add: sum#N(x, y) => Sum#N(x, y);
    select add_imm: sum#N(x, const k) => Offset#N(x, signed(k));
    select add_scaled over field_of_element: sum#N(x, multiple(y, scale)) if !is_constant(x) => LEA#N(Mem(x, 0, y, scale));
}
for (N, G, T) in [(32, G_ADD, s32), (64, G_ADD, s64), (64, G_PTR_ADD, ptr64)] {
    select add_three over field_of_element: G:T(inner @ G(x, y), const k) if one_use(inner) && !is_constant(y) => LEA#N(Mem(x, signed(k), y, 1));
    select add_three_scaled: G:T(inner @ G(x, multiple(y, scale)), const k) if one_use(inner) => LEA#N(Mem(x, signed(k), y, scale));
}
select field_of_element: G_PTR_ADD(G_PTR_ADD(x, const k), scaled(y, scale)) if !is_constant(y) => LEA64(Mem(x, k, y, scale));
for (X, _) in places {
    select move_by_memory over field_of_element: G_PTR_ADD(x, G_LOAD(X#_address(at)) mem(size == 8, !atomic)) => ADD64r#X(x, at);
}
select move_back over field_of_element: G_PTR_ADD(x, back @ G_SUB(0, y)) if one_use(back) => SUB64rr(x, y);
select frame_address: G_FRAME_INDEX(slot) => Offset64(slot, 0);
select frame_address_offset: G_PTR_ADD(G_FRAME_INDEX(slot), const k) => Offset64(slot, k);

for (N, T) in [(32, narrow_int), (64, s64)] {
    select sub: G_SUB:T(x, y) => SUB#N#rr(x, y);
    select sub_imm over negate: G_SUB:T(x, const k) => Offset#N(x, -signed(k));
    select negate: G_SUB:T(0, x) => NEG#N(x);
}

for (I, name, code, value, status) in [
    (ADC, "adc", 0x11, a + b + zext(old[0], 64), spoiled), (SBB, "sbb", 0x19, a - b - zext(old[0], 64), borrow_flags(a, b, old[0])),
] {
    inst I#64rr(out d: R64, out flags: Flags, a: d, b: R64, old: Flags) {
        asm  "{name}q %{b}, %{d}"
        bits two(64, code, b, d)
        does { d = value; flags = status }
    }
}
for (G, Low, High) in [(G_ADD_PAIR, ADD64rr, ADC64rr), (G_SUB_PAIR, SUB64rr, SBB64rr)] {
    select pair: G:s64(x, xh, y, yh) => { let (low, carry) = Low(x, y); (low, High(xh, yh, carry)) };
}

// ---- Logic

for (N, T) in [(32, in_word), (64, s64)] {
    for (name, G, I) in [(and, G_AND, AND), (or, G_OR, OR), (xor, G_XOR, XOR)] {
        select name: G:T(x, y) => I#N#rr(x, y);
        select name#_imm: G:T(x, const k) => I#N#ri(x, sext(k, N));
    }
    select not over xor_imm: G_XOR:T(x, -1) => NOT#N(x);
    select and_not: G_AND:T(G_XOR(x, -1), y) if !is_constant(y) => ANDN#N(x, y);
}
select and_low_word over and_imm: G_AND:s64(x, const k) if k >> 32 == 0 => AND32ri(x, k[31:0]);
for (N, _, _, Int) in words {
    select clear_lowest_bit over and_not: G_AND:Int(G_ADD(x, -1), x) => BLSR#N(x);
}

// ---- In memory. The two addresses are matched apart, since that of a global is made anew at each use.

for (N, z, w, _) in sizes, (X, At) in places {
    for (I, name, digit, G, value, status) in operations {
        inst I#N#X#r(out flags: Flags, b: R#N, at: At) {
            asm  "{name}{z} %{b}, {at}"
            bits X#_with(N, N == 8 && b > 3, 8 * digit + w, b, at)
            does { let a = load(at, N >> 3); store(at, value); flags = status }
        }
        inst I#N#X#i(out flags: Flags, b: imm#N, at: At) {
            asm  "{name}{z} ${b}, {at}"
            bits X#_with_immediate(N, w, digit, at, b)
            does { let a = load(at, N >> 3); store(at, value); flags = status }
        }
        select update over store: G_STORE(G:s#N(G_LOAD(from) mem(size == N >> 3), x), X#_pointer(to, at)) mem(size == N >> 3)
            if distance(from, to) == 0 => I#N#X#r(x, at);
        select update_by_constant over store, update: G_STORE(G:s#N(G_LOAD(from) mem(size == N >> 3), const k), X#_pointer(to, at)) mem(size == N >> 3)
            if distance(from, to) == 0 => I#N#X#i(k, at);
    }
    for (I, name, digit, step) in [(INC, "inc", 0, 1), (DEC, "dec", 1, -1)] {
        inst I#N#X(out flags: Flags, at: At) {
            asm  "{name}{z} {at}"
            bits X#_with(N, 0, 0xfe + w, digit, at)
            does { store(at, load(at, N >> 3) + step); flags = spoiled }
        }
        select count_in_memory over store, update, update_by_constant:
            G_STORE(G_ADD:s#N(G_LOAD(from) mem(size == N >> 3), step), X#_pointer(to, at)) mem(size == N >> 3)
            if distance(from, to) == 0 => I#N#X(at);
    }
}
for (X, _) in places {
    select advance over store: G_STORE(G_PTR_ADD(G_LOAD(from) mem(size == 8), x), X#_pointer(to, at)) mem(size == 8)
        if distance(from, to) == 0 => ADD64#X#r(x, at);
    select advance_by_constant over store, advance: G_STORE(G_PTR_ADD(G_LOAD(from) mem(size == 8), const k), X#_pointer(to, at)) mem(size == 8)
        if distance(from, to) == 0 => ADD64#X#i(k, at);
}

// What the pass `fold-loads` makes of these between a reload and a spill. One on a word would not clear the upper half.
for (I, _, _, _, _, _) in operations { variant updating: I#64rr => I#64mr;  variant updating: I#64ri => I#64mi; }
for I in [INC, DEC] { variant updating: I#64 => I#64m; }
