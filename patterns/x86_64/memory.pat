// Loads and stores. Those of integers acquire and release as they are, and `atomics.pat` keeps the two in order.

for (X, At) in places {
    for (N, z, _, _) in words {
        inst MOV#N#r#X(out d: R#N, at: At) {
            asm  "mov{z} {at}, %{d}"
            bits X#_with(N, 0, 0x8b, d, at)
            does d = load(at, N >> 3)  orders seq_cst
        }
        select load: G_LOAD:core(X#_address(at)) mem(size == N >> 3) => MOV#N#r#X(at);
    }
    for (I, name, N, M, code, extend) in extensions {
        inst I#N#r#X#M(out d: R#N, at: At) {
            asm  "{name} {at}, %{d}"
            bits X#_with(N, 0, code, d, at)
            does d = extend(load(at, M >> 3), N)  orders seq_cst
        }
    }
    for M in [8, 16] {
        select load_narrow: G_LOAD:core(X#_address(at)) mem(size == M >> 3) => MOVZX32r#X#M(at);
    }
    for (Load, Extend, T, Narrow, bytes, I) in [
        (G_ZEXTLOAD, G_ZEXT, core, s8, 1, MOVZX32r#X#8), (G_ZEXTLOAD, G_ZEXT, core, s16, 2, MOVZX32r#X#16),
        (G_ZEXTLOAD, G_ZEXT, s64, s32, 4, MOV32r#X),
        (G_SEXTLOAD, G_SEXT, in_word, s8, 1, MOVSX32r#X#8), (G_SEXTLOAD, G_SEXT, s32, s16, 2, MOVSX32r#X#16),
        (G_SEXTLOAD, G_SEXT, s64, s8, 1, MOVSX64r#X#8), (G_SEXTLOAD, G_SEXT, s64, s16, 2, MOVSX64r#X#16),
        (G_SEXTLOAD, G_SEXT, s64, s32, 4, MOVSX64r#X#32),
    ] {
        select load_extended: Load:T(X#_address(at)) mem(size == bytes) => I(at);
        // Unoptimised code extends after it loads.
        select load_and_extend: Extend:T(G_LOAD:Narrow(X#_address(at)) mem(size == bytes, !atomic)) => I(at);
    }

    for (N, z, w, Stored) in [(8, "b", 0, from_byte), (16, "w", 1, from_half), (32, "l", 1, from_word), (64, "q", 1, quadword)] {
        inst MOV#N#X#r(a: R#N, at: At) {
            asm  "mov{z} %{a}, {at}"
            bits X#_with(N, N == 8 && a > 3, 0x88 + w, a, at)
            does store(at, a)  orders release
        }
        inst MOV#N#X#i(k: imm#N, at: At) {
            asm  "mov{z} ${k}, {at}"
            bits X#_with(N, 0, 0xc6 + w, 0, at) immediate(N, k)
            does store(at, k)
        }
        select store: G_STORE:Stored(v, X#_address(at)) mem(size == N >> 3, ordering != Ordering.seq_cst) => MOV#N#X#r(v, at);
        select store_constant over store: G_STORE:Stored(const k, X#_address(at)) mem(size == N >> 3, !atomic) => MOV#N#X#i(sext(k, N), at);
    }

    for (I, name, prefix, T, bytes) in [(MOVSS, "movss", 0xf3, f32, 4), (MOVSD, "movsd", 0xf2, f64, 8), (MOVUPS, "movups", 0, f128, 16)] {
        inst I#r#X(out d: XMM, at: At) {
            asm  "{name} {at}, %{d}"
            bits if prefix != 0 { prefix:8 } X#_with(32, 0, 0x0f10, d, at)
            does d = zext(load(at, bytes), 128)
        }
        inst I#X#r(a: XMM, at: At) {
            asm  "{name} %{a}, {at}"
            bits if prefix != 0 { prefix:8 } X#_with(32, 0, 0x0f11, a, at)
            does store(at, zext(a, 8 * bytes))
        }
        select load_float: G_LOAD:T(X#_address(at)) mem(size == bytes, !atomic) => I#r#X(at);
        select store_float: G_STORE:T(v, X#_address(at)) mem(size == bytes, !atomic) => I#X#r(v, at);
    }
}

role spill: MOV64mr, MOVUPSmr;
role reload: MOV64rm, MOVUPSrm;

// The pass `fold-loads` puts a load that comes just before in the place of the register that it fills.
for (N, _, _, _) in words { variant folded: MOV#N#rr => MOV#N#rm; }
for (I, _, N, M, _, _) in extensions { variant folded: I#N#r#M => I#N#rm#M; }
