// A register of a coprocessor, which no operand names.
fixed register scale: 32;
inst SetScale(x: GPR) { asm "mcr p0, 0, {x}, c0, c0, 0"  bits (0xee00):16  x:4 (0x010):12  does scale = x }
inst GetScale(out d: GPR) { asm "mrc p0, 0, {d}, c0, c0, 0"  bits (0xee10):16  d:4 (0x010):12  does d = scale }
