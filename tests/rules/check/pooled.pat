register r0..r7: 32;
class GPR: s32 = r0..r7;
bank gpr { s32 => GPR; }
imm any;
label near range 0..256;
inst LOAD(out d: GPR, at: near) { asm "load {d}, {at}"  bits (1):16 d:8 at:8  does d = load32(at) }
inst WORD(k: any) { asm ".word {k}"  bits k:32  does undefined  is data }
inst Spelled(out d: GPR, k: any) { asm "set {d}"  does d = k  pooled LOAD, WORD }
inst Alone(out d: GPR, k: any) { does d = k  pooled LOAD }
inst Swapped(out d: GPR, k: any) { does d = k  pooled WORD, LOAD }
inst NoData(out d: GPR, k: any) { does d = k  pooled LOAD, LOAD }
inst NoMember(k: any) { asm "say {clz(k)}"  bits k:32  does trap }
