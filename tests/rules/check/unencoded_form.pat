include "../machine.pat";

imm request range 0..256;
form(k: request) { asm "ask {k}"  bits (0):28 k:4 }
