// One past each limit on the size of a machine.
register r0..r120: 32;
fixed register c0..c135: 32;

list digits = [0, 1, 2, 3, 4, 5, 6, 7];
for a in [0, 1], b in digits, c in digits { feature f#a#b#c; }
feature last;

class GPR: s32 = r0..r3;
bank gpr { s32 => GPR; }
