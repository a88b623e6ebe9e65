// The machine's own rules hold. A write of 16 or 8 bits does not clear the rest, and one of 32 does not keep it.
include "../../machines/x86.pat";

select wrong_extension: G_ZEXT:s64(G_ICMP(eq, a:s64, b)) => SETE(CMP(a, b));
select wrong_insertion: G_OR:s64(G_AND(old, -0x100000000), G_ZEXT(a:s32)) => ADD32(old, a);
select wrong_byte: G_AND:s64(a, 255) => HIGH(a);
select wrong_scale: G_ADD:s64(a, G_SHL(b, 2)) => LEA(Mem(a, 0, b, 2));
