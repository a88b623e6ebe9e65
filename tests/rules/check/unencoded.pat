include "../machine.pat";

inst NARROW(out d: GPR, a: GPR) { asm "narrow {d}, {a}"  bits (0):22 d:2 a:8  does d = a }
inst MISSING(out d: GPR, a: GPR) { asm "missing {d}, {a}"  bits (0):24 d:8  does d = a }
inst SMALL(out d: GPR, k: byte) { asm "small {d}, {k}"  bits (0):20 d:8 k:4  does d = k }
