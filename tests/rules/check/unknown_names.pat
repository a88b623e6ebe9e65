include "../machine.pat";

select opcode: G_ADDD:s32(a, b) => ADD(a, b);
select instruction: G_SUB:s32(a, b) => SBU(a, b);
select type: G_MUL:s3x2(a, b) => MUL(a, b);
select function: G_SHL:s32(a, b) if known_zeros(b) == 0 => SHL(a, b);
select feature: G_LSHR:s32(a, b) if has(devide) => SHR(a, b);
select member: G_BRCOND(G_ICMP(IntPred.stl, a, b), to) => JUMPIF(LESS(a, b), to);
select rival over opcod: G_ASHR:s32(a, b) => SAR(a, b);
inst MOVE(out d: GRP, a: GPR) { asm "move"  bits (0):32  does d = a }
