// Prefixes, opcodes, the bytes that name operands, and immediates.

imm imm8: 8;
imm imm16: 16;
imm imm32: 32;
/// Only MOVABS takes more.
imm imm64: 64 range -(1 << 31)..1 << 31;

fn is_byte(k) = k >= -128 && k < 128;

bits le32(x) = x[7:0] x[15:8] x[23:16] x[31:24];
bits le64(x) = le32(x) x[39:32] x[47:40] x[55:48] x[63:56];
bits immediate(N, k) = k[7:0] if N > 8 { k[15:8] } if N > 16 { k[23:16] k[31:24] };

// All up to the operands, at a width of `N` bits. `r`, `x` and `b` are the numbers in the three register fields. Without a
// REX prefix, the bytes 4 to 7 would be those above al to bl, so an instruction that names one `needs_rex`.
bits opcode(N, needs_rex, code, r, x, b) =
    if N == 16 { (0x66):8 }
    if N == 64 || needs_rex || (r | x | b) > 7 { 0100 (N >> 6):1 r[3] x[3] b[3] }
    if code > 0xffff { code[23:16] } if code > 0xff { code[15:8] } code[7:0];

bits direct(N, needs_rex, code, r, b) = opcode(N, needs_rex, code, r, 0, b) 11 r[2:0] b[2:0];
// Two registers of one width; and one, with three more bits of opcode in place of the other.
bits two(N, code, r, b) = direct(N, N == 8 && (r | b) > 3, code, r, b);
bits one(N, code, digit, b) = direct(N, N == 8 && b > 3, code, digit, b);
// The register is in the opcode's low bits.
bits within(N, code, r) = if N == 64 || r > 7 { 0100 (N >> 6):1 00 r[3] } if code > 0xff { code[15:8] } code[7:3] r[2:0];

// A base that ends like rsp needs the byte for an index, and one that ends like rbp needs a displacement.
bits base_and_index(mode, r, base, index, scale) =
    if index != none { mode:2 r[2:0] 100  scale:2 index[2:0] base[2:0] }
    else if base & 7 == 4 { mode:2 r[2:0] 100  00 100 100 } else { mode:2 r[2:0] base[2:0] };
bits indirect(N, needs_rex, code, r, base, disp, index, scale) = opcode(N, needs_rex, code, r, index, base)
    if disp == 0 && base & 7 != 5 { base_and_index(0, r, base, index, scale) }
    else if is_byte(disp) { base_and_index(1, r, base, index, scale) disp[7:0] }
    else { base_and_index(2, r, base, index, scale) le32(disp) };
bits relative_to_rip(N, needs_rex, code, r, name) = opcode(N, needs_rex, code, r, 0, 0) 00 r[2:0] 101 le32(name);

// The prefix of BMI's instructions, which names a third register, `v`. `stands_for` is none, 66, F3 or F2.
bits vex(N, stands_for, code, r, v, b) =
    (0xc4):8 (r ^ 8)[3] 1 (b ^ 8)[3] 00010  (N >> 6):1 (v ^ 15):4 0 stands_for:2  code:8  11 r[2:0] b[2:0];
