// Every name here is also one that the shipped rules declare.

feature crc;
fixed register monitor: 1;
enum Hint { wfi, nop }
imm uimm4 range 0..16;
fn clamp(x) = x & 15;

inst DMBi(option: uimm4) { asm "dsb #{option}"  bits (0xf3bf8f4):28 option:4  does barrier }
op G_ARM_DMB(option: number) { does barrier }
legalize G_ARM_DMB { legal; }
select barrier: G_ARM_DMB(option) if option != wfi => DMBi(clamp(option));

// The shipped function still calls the shipped `clamp`.
op G_ARM_CLS<T: s32>(out d: T, x: T) { does d = saturate_signed(x, 8) }
legalize G_ARM_CLS { legal; }
select sign_bits: G_ARM_CLS(x) => SSAT(8, x);
