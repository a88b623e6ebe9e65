include "../machine.pat";

class Base: s32 = GPR, slots;
inst ABOVE(out d: GPR, a: Base, k: byte) { asm "above {d}, {a}, {k}"  bits (0):8 d:8 a:8 k:8  does d = a + k }
inst BELOW(out d: GPR, a: Base, k: byte) { asm "below {d}, {a}, {k}"  bits (0):8 d:8 a:8 k:8  does d = a - k }
