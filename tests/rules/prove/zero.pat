// The machine's own rules hold. What is written to a zero register is lost.
include "../../machines/riscv.pat";

select wrong_result: G_XOR:s64(G_LOAD(p) mem(size == 8), 0) => ADD(TOUCH(p, 0), x0);

inst MV(out d: Any, a: Any) { asm "c.mv {d}, {a}"  bits 1000 d:5 a:5 10  does d = a }
shorten ADD(d, x0, b) => MV(d, b);
shorten ADD(d, a, b) if a == b => MV(d, x0);
