// Loads and stores. Only words can be reached from the stack pointer, and only an indexed load extends a sign.

pattern stack_address(slot, offset) {
    G_PTR_ADD(G_FRAME_INDEX(slot), const offset);
    G_FRAME_INDEX(slot) with offset = 0;
}
// A register and an offset that may be small enough.
pattern near_address(base, offset) {
    offset_address(base, offset);
    G_PTR_ADD(G_FRAME_INDEX(slot), const far) if far >= 32 with base = tADDrSP(slot, far & -32), offset = far & 31;
}

select t_frame_address: stack_address(slot, offset) => tADDrSP(slot, offset);
select t_load_from_frame: G_LOAD:core(stack_address(slot, offset)) mem(size == 4) => tLDRsp(slot, offset);
select t_store_to_frame: G_STORE:word(v, stack_address(slot, offset)) mem(size == 4) => tSTRsp(v, slot, offset);

for (name, G, bytes, I) in [
    (word, G_LOAD, 4, tLDR), (half, G_LOAD, 2, tLDRH), (byte, G_LOAD, 1, tLDRB),
    (unsigned_half, G_ZEXTLOAD, 2, tLDRH), (unsigned_byte, G_ZEXTLOAD, 1, tLDRB),
] {
    select t_load_#name: G:core(near_address(base, offset)) mem(size == bytes) => I#i(base, offset);
    select t_load_#name#_indexed: G:core(G_PTR_ADD(base, index)) mem(size == bytes) => I#r(base, index);
}
for (name, T, bytes, Size) in [(half, s16, 2, H), (byte, s8, 1, B)] {
    select t_load_signed_#name: G_SEXTLOAD:core(near_address(base, offset)) mem(size == bytes)
        => tSXT#Size(tLDR#Size#i(base, offset));
    select t_load_signed_#name#_indexed: G_SEXTLOAD:core(G_PTR_ADD(base, index)) mem(size == bytes) => tLDRS#Size#r(base, index);
    // Unoptimised code extends after it loads.
    select t_load_and_extend: G_ZEXT(v @ G_LOAD:T(offset_address(base, offset)) mem(size == bytes)) if one_use(v)
        => tLDR#Size#i(base, offset);
}

for (name, T, bytes, I) in [(word, word, 4, tSTR), (half, from_half, 2, tSTRH), (byte, from_byte, 1, tSTRB)] {
    select t_store_#name: G_STORE:T(v, near_address(base, offset)) mem(size == bytes) => I#i(v, base, offset);
    select t_store_#name#_indexed: G_STORE:T(v, G_PTR_ADD(base, index)) mem(size == bytes) => I#r(v, base, index);
}

select t_prefetch: G_PREFETCH(_, _, _, _) => CompilerBarrier();

for I in [tLDR, tSTR] { variant from_any_base: I#sp => I#i; }
role spill: tSTRsp;
role reload: tLDRsp;
addressing core { offsets 0..32 * size; scales 1; }

// A misaligned word is put together from bytes, and taken apart again if it is only copied.
fn is_clear(x, low, bytes) = ~known_zero(x) >> low & low_mask(8 * bytes) == 0;
for bytes in [1, 2] {
    combine store_one_side: G_STORE:s32(G_OR(a, b), p) mem(size == bytes) if is_clear(a, 0, bytes) => G_STORE(b, p);
    combine store_one_side_shifted: G_STORE:s32(G_LSHR(G_OR(a, b), const n), p) mem(size == bytes) if n in 1..32 && is_clear(a, n, bytes)
        => G_STORE(G_LSHR(b, n), p);
    combine store_shifted_back: G_STORE:s32(G_LSHR(G_SHL(x, const up), const n), p) mem(size == bytes)
        if up in 1..32 && n >= up && n <= 32 - 8 * bytes => G_STORE(G_LSHR(x, n - up), p);
}
