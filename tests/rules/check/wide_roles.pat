// A spill or a copy of a wide register must move all of it, and an index must be able to be absent.
include "../../machines/large.pat";

inst LOW(a: Y, base: Base, k: offset) { asm "low {a}, {base}, {k}"  bits (0):16 a:8 base:8 k:32  does store(base + k, a[127:0]) }
inst TURN(out d: Y, a: Y) { asm "turn {d}, {a}"  bits (0):16 d:8 a:8  does { d[127:0] = a[255:128]; d[255:128] = a[127:0] } }
inst INDEXED(out d: GPR, base: Base, k: offset, index: GPR) {
    asm  "load {d}, {base}, {k}, {index}"
    bits (0):8 d:8 base:8 index:8 k:32
    does d = load(base + k + index, 8)
}
role spill: LOW;
role copy: TURN;
role reload: INDEXED;
