include "../machine.pat";

inst NARROW(out d: GPR, a: GPR) { asm "narrow {d}, {a}"  bits (0):22 d:2 a:8  does d = a }
inst MISSING(out d: GPR, a: GPR) { asm "missing {d}, {a}"  bits (0):24 d:8  does d = a }
inst SMALL(out d: GPR, k: byte) { asm "small {d}, {k}"  bits (0):20 d:8 k:4  does d = k }
inst NUMBERED(out d: GPR, a: GPR) { asm "numbered w{#d}, w{#a}"  bits (0):24 d:8  does d = a }
inst UNSAID(out d: GPR, a: GPR) { asm "unsaid {d}"  bits (0):24 d:8  does d = a }
// These agree with their assembly and their meaning.
inst NOTED(out d: GPR, hint: byte) { asm "noted {d} // {hint}"  bits (0):24 d:8  does d = 0 }
