// Registers and immediates.

register r0..r13: 64;
fixed register lr: 64 number 14;
fixed register sp: 64 number 15;

class GPR: s64 = r0..r13;
class Any: s64 = GPR, lr, sp;
class Base: s64 = Any, slots;

// Whatever is narrower than a register leaves its upper bits undefined.
types core = s1 | s8 | s16 | s32 | s64 | ptr16 | ptr32 | ptr64;
bank gpr { core => GPR; }

imm simm16: 64 range -32768..32768;
imm imm64: 64;

// Data holds an address by relocation 1.
object { absolute 8: 1; }
