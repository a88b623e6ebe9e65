include "../machine.pat";

encoding 16;
inst add(out d: GPR, a: d, b: GPR) { asm "add {d}, {b}"  bits (1):8 d:4 b:4  does d = a + b }
inst sub(out d: GPR, a: d, b: GPR) { asm "sub {d}, {b}"  bits (2):8 d:4 b:4  does d = a - b }
inst double(out d: GPR, out s: Status, a: GPR) { asm "double {d}, {a}"  bits (3):8 d:4 a:4  does { d = a << 1; s = a[31] } }

shorten ADD(d, a, b) => add(d, b, a);
shorten ADD(d, a, b) if a == b => double(d, status, a);
shorten SUB(d, a, b) => sub(d, b, a);
