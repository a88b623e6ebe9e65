include "../machine.pat";

inst SHORT(out d: GPR, a: GPR) { asm "short {d}, {a}"  bits 0101 d:8 a:8  does d = a }
inst TEMPLATE(out d: GPR, a: GPR) { asm "template {d}, {b}"  bits (0):16 d:8 a:8  does d = a }
inst SILENT(out d: GPR, a: GPR) { asm "silent {d}, {a}"  bits (0):16 d:8 a:8  does barrier }
