// Exclusive accesses, for a program that writes its own loop round them. A store gives 0 if it happens.

inst CLREX() { asm "clrex{?}"  bits (0xf3bf8f2f):32  does monitor = 0 }
op G_ARM_CLREX() { does monitor = 0 }
legalize G_ARM_CLREX { legal; }
select clear_exclusive: G_ARM_CLREX() => CLREX();

for (G, order) in [(G_ARM_LDREX, monotonic), (G_ARM_LDAEX, seq_cst)] {
    op G<T: s32, P: ptr32>(out t: T, at: P) { does { t = zext(load(at, size), 32); monitor = 1 }  orders order }
}
for (G, order) in [(G_ARM_STREX, monotonic), (G_ARM_STLEX, seq_cst)] {
    op G<T: s32, P: ptr32>(out failed: T, t: T, at: P) {
        does { if monitor { store(at, zext(t, 8 * size)) }; failed = zext(~monitor, 32); monitor = 0 }  orders order
    }
}
legalize G_ARM_LDREX, G_ARM_STREX { legal mem(size in [1, 2, 4], align >= size); }
legalize G_ARM_LDAEX, G_ARM_STLEX { legal mem(size in [1, 2, 4], align >= size) if has(v8m); }

for (Size, suffix, log, narrow) in exclusive_sizes, (loads, stores) in [(
    { t = zext(load(at, 1 << log), 32); monitor = 1 },
    { if monitor { store(at, zext(t, 8 << log)) }; failed = zext(~monitor, 32); monitor = 0 },
)] {
    inst LDREX#Size(out t: GPR, at: GPR) {
        asm  "ldrex{suffix}{?} {t}, [{at}]"
        bits 1110 1000 narrow:1 101 at:4  t:4 (exclusive_load_size(log)):12
        does loads  aligned 1 << log
    }
    inst STREX#Size(out early failed: GPR, t: GPR, at: GPR) {
        asm  "strex{suffix}{?} {failed}, {t}, [{at}]"
        bits 1110 1000 narrow:1 100 at:4  t:4 (exclusive_store_size(log, failed)):12
        does stores  aligned 1 << log
    }
    inst LDAEX#Size(out t: GPR, at: GPR) {
        asm  "ldaex{suffix}{?} {t}, [{at}]"
        bits 1110 1000 1101 at:4  t:4 1111 11 log:2 1111
        does loads  aligned 1 << log  orders seq_cst  needs v8m
    }
    inst STLEX#Size(out early failed: GPR, t: GPR, at: GPR) {
        asm  "stlex{suffix}{?} {failed}, {t}, [{at}]"
        bits 1110 1000 1100 at:4  t:4 1111 11 log:2 failed:4
        does stores  aligned 1 << log  orders seq_cst  needs v8m
    }
    for (Load, Store) in [(LDREX, STREX), (LDAEX, STLEX)] {
        select load_exclusive: G_ARM_#Load(at) mem(size == 1 << log, align >= size) => Load#Size(at);
        select store_exclusive: G_ARM_#Store(t, at) mem(size == 1 << log, align >= size) => Store#Size(t, at);
    }
}

for (loads, stores) in [(
    { low = load32(at); high = load32(at + 4); monitor = 1 },
    { if monitor { store(at, high ++ low) }; failed = zext(~monitor, 32); monitor = 0 },
)] {
    inst LDREXD(out low: GPR, out high: GPR, at: GPR) {
        asm  "ldrexd{?} {low}, {high}, [{at}]"
        bits 1110 1000 1101 at:4  low:4 high:4 0111 1111
        does loads  aligned 8  needs a_profile
    }
    inst STREXD(out early failed: GPR, low: GPR, high: GPR, at: GPR) {
        asm  "strexd{?} {failed}, {low}, {high}, [{at}]"
        bits 1110 1000 1100 at:4  low:4 high:4 0111 failed:4
        does stores  aligned 8  needs a_profile
    }
    op G_ARM_LDREXD<T: s32, P: ptr32>(out low: T, out high: T, at: P) { does loads  aligned 8 }
    op G_ARM_STREXD<T: s32, P: ptr32>(out failed: T, low: T, high: T, at: P) { does stores  aligned 8 }
}
legalize G_ARM_LDREXD, G_ARM_STREXD { legal mem(size == 8, align >= 8) if has(a_profile); }
select load_exclusive_pair: G_ARM_LDREXD(at) mem(size == 8, align >= 8) => LDREXD(at);
select store_exclusive_pair: G_ARM_STREXD(low, high, at) mem(size == 8, align >= 8) => STREXD(low, high, at);
