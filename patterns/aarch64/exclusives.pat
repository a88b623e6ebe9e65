// Exclusive accesses, for a program that writes its own loop round them. A store gives 0 if it happens.

inst CLREX() { asm "clrex"  bits (0xd5033f5f):32  does monitor = 0 }
op G_AARCH64_CLREX() { does monitor = 0 }
legalize G_AARCH64_CLREX { legal; }
select clear_exclusive: G_AARCH64_CLREX() => CLREX();

for (Load, Store, a, l, is_ordered, order) in [(LDX, STX, "", "", 0, monotonic), (LDAX, STLX, "a", "l", 1, seq_cst)] {
    op G_AARCH64_#Load#R<T: s64, P: ptr64>(out t: T, at: P) { does { t = zext(load(at, size), 64); monitor = 1 }  orders order }
    op G_AARCH64_#Store#R<S: s32, T: s64, P: ptr64>(out failed: S, t: T, at: P) {
        does { if monitor { store(at, zext(t, 8 * size)) }; failed = zext(~monitor, 32); monitor = 0 }  orders order
    }
    legalize G_AARCH64_#Load#R, G_AARCH64_#Store#R { legal mem(size in [1, 2, 4, 8], align >= size); }

    for (Size, suffix, r, log) in [(B, "b", "w", 0), (H, "h", "w", 1), (W, "", "w", 2), (X, "", "x", 3)] {
        inst Load#R#Size(out t: GPR, at: GPR) {
            asm  "ld{a}xr{suffix} {r}{#t}, [{at}]"
            bits log:2 001000 010 11111 is_ordered:1 11111 at:5 t:5
            does { t = zext(load(at, 1 << log), 64); monitor = 1 }  aligned 1 << log  orders order
        }
        inst Store#R#Size(out early failed: GPR, t: GPR, at: GPR) {
            asm  "st{l}xr{suffix} w{#failed}, {r}{#t}, [{at}]"
            bits log:2 001000 000 failed:5 is_ordered:1 11111 at:5 t:5
            does { if monitor { store(at, zext(t, 8 << log)) }; failed = zext(~monitor, 64); monitor = 0 }  aligned 1 << log  orders order
        }
        select load_exclusive: G_AARCH64_#Load#R(at) mem(size == 1 << log, align >= size) => Load#R#Size(at);
        select store_exclusive: G_AARCH64_#Store#R(t, at) mem(size == 1 << log, align >= size) => Store#R#Size(t, at);
    }

    for (loads, stores) in [(
        { low = load64(at); high = load64(at + 8); monitor = 1 },
        { if monitor { store(at, high ++ low) }; failed = zext(~monitor, 32); monitor = 0 },
    )] {
        inst Load#P(out low: GPR, out high: GPR, at: GPR) {
            asm  "ld{a}xp {low}, {high}, [{at}]"
            bits (0xc87f):16 is_ordered:1 high:5 at:5 low:5
            does loads  aligned 16  orders order
        }
        inst Store#P(out early failed: GPR, low: GPR, high: GPR, at: GPR) {
            asm  "st{l}xp w{#failed}, {low}, {high}, [{at}]"
            bits 1100 1000 001 failed:5 is_ordered:1 high:5 at:5 low:5
            does stores  aligned 16  orders order
        }
        op G_AARCH64_#Load#P<T: s64, A: ptr64>(out low: T, out high: T, at: A) { does loads  aligned 16  orders order }
        op G_AARCH64_#Store#P<S: s32, T: s64, A: ptr64>(out failed: S, low: T, high: T, at: A) { does stores  aligned 16  orders order }
    }
    legalize G_AARCH64_#Load#P, G_AARCH64_#Store#P { legal mem(size == 16, align >= 16); }
    select load_exclusive_pair: G_AARCH64_#Load#P(at) mem(size == 16, align >= 16) => Load#P(at);
    select store_exclusive_pair: G_AARCH64_#Store#P(low, high, at) mem(size == 16, align >= 16) => Store#P(low, high, at);
}
