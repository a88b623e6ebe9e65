include "../machine.pat";

form(out d: GPR) { asm "clear {d}"  bits d:32  does d = 0 }
form(a: GPR) { asm "push {a}" "push {a}"  bits a:32 }
syntax { alias "neg {d}": "sub {d}, {a}"; }
syntax { alias "two {d}": "inc {d}", "inc {d}"; }
syntax { literal 3, "load {d}, ={k}": "load {d}, {k}"; }
syntax { synonym a0..a3: r0..r2; }
syntax { optional "##"; }
syntax { only ABSENT if divide; }
syntax { aliass "a": "b"; }
