// The machine's own rules hold. Each of those here is wrong only above bit 127.
include "../../machines/large.pat";

inst HALF(out d: Y, a: Y, b: Y) {
    asm  "half {d}, {a}, {b}"
    bits (0x80):8 d:8 a:8 b:8
    does { d[127:0] = a[127:0] ^ b[127:0]; d[255:128] = a[255:128] | b[255:128] }
}
inst SWAP(a: Y, p: GPR) {
    asm  "swap {a}, {p}"
    bits (0x81):8 a:8 p:8 (0):8
    does { store(p, a[127:0]); store(p + 16, a[191:128] ++ a[255:192]) }
}
select wrong_lanes: G_XOR:v4s64(a, b) => HALF(a, b);
select wrong_bytes: G_STORE:v4s64(a, p) mem(size == 32) => SWAP(a, p);

// It holds for the narrower type, which must not hide that the wider is beyond the prover.
op G_SAME<V: v4s32 | v8s32>(out d: V, a: V) { does d = a }
legalize G_SAME { legal; }
select unknown: G_SAME:vector(a) => a;
