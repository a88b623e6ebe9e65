// Hints, prefetches, counters and breakpoints.

include <generic/builtins.pat>;

for (I, name, code) in [(LFENCE, "lfence", 0x0faee8), (SFENCE, "sfence", 0x0faef8)] {
    inst I() { asm "{name}"  bits code:24  does barrier }
}
inst PAUSE() { asm "pause"  bits (0xf390):16  does barrier }
for (G, I) in [(G_X86_SSE2_LFENCE, LFENCE), (G_X86_SSE_SFENCE, SFENCE), (G_X86_SSE2_MFENCE, MFENCE), (G_X86_SSE2_PAUSE, PAUSE)] {
    op G() { does barrier }
    legalize G { legal; }
    select hint: G() => I();
}

inst INT3() { asm "int3"  bits (0xcc):8  does system_state = undefined(1) }
select debug_trap: G_DEBUGTRAP() => INT3();

enum Locality { nta, t2, t1, t0 }
inst PREFETCH(locality: Locality, at: Mem) {
    asm  "prefetch{locality} {at}"
    bits m_with(32, 0, 0x0f18, -locality & 3, at)
    does barrier
}
select prefetch: G_PREFETCH(to, _, locality, _) => PREFETCH(locality, Mem(to, 0, none, 1));

inst RDTSC(out low: A32, out high: D32) {
    asm  "rdtsc"
    bits (0x0f31):16
    does { low = undefined(32); high = undefined(32); system_state = undefined(1) }
}
op G_X86_RDTSC<T: s64>(out d: T) { does { d = undefined(64); system_state = undefined(1) } }
for G in [G_READCYCLECOUNTER, G_X86_RDTSC] {
    legalize G { legal; }
    select count_cycles: G() => { let (low, high) = RDTSC(); let kept = COPY:s64(low); OR64rr(SHL64ri(COPY:s64(high), 32), kept) };
}

inst XGETBV(out low: A32, out high: D32, which: C32) {
    asm  "xgetbv"
    bits (0x0f01d0):24
    does { low = undefined(32); high = undefined(32); system_state = undefined(1) }
}
op G_X86_XGETBV<T: s64, W: s32>(out d: T, which: W) { does { d = undefined(64); system_state = undefined(1) } }
legalize G_X86_XGETBV { legal; }
select read_control: G_X86_XGETBV(which) => { let (low, high) = XGETBV(which); let kept = COPY:s64(low); OR64rr(SHL64ri(COPY:s64(high), 32), kept) };

for N in [32, 64] {
    intrinsic x86_addcarry_#N(carry, a, b) => {
        let first = G_ADD(a, b);
        let sum = G_ADD(first, G_ZEXT:a(G_ICMP:s1(ne, carry, 0)));
        (G_ZEXT:s8(G_OR(G_ICMP:s1(ult, first, a), G_ICMP:s1(ult, sum, first))), sum)
    };
    intrinsic x86_subborrow_#N(borrow, a, b) => {
        let first = G_SUB(a, b);
        let rest = G_SUB(first, G_ZEXT:a(G_ICMP:s1(ne, borrow, 0)));
        (G_ZEXT:s8(G_OR(G_ICMP:s1(ult, a, b), G_ICMP:s1(ult, first, rest))), rest)
    };
}
