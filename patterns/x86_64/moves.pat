// Constants, copies and extensions.

for (N, z, _, _) in words {
    inst MOV#N#rr(out d: R#N, a: R#N) { asm "mov{z} %{a}, %{d}"  bits two(N, 0x89, a, d)  does d = a }
}
inst ReadSP(out d: R64) { asm "movq %rsp, %{d}"  bits two(64, 0x89, 4, d)  does d = rsp  is side_effects }
role copy: MOV64rr, MOVAPSrr, MOV64xr, MOV64rx, ReadSP;

// These leave the flags alone, so a constant can be made again anywhere. Zero gets its XOR once they are known to be dead.
imm any64: 64;
inst MOV32ri(out d: R32, k: imm32) { asm "movl ${k}, %{d}"  bits within(32, 0xb8, d) le32(k)  does d = k }
inst MOV64ri(out d: R64, k: imm64) { asm "movq ${k}, %{d}"  bits one(64, 0xc7, 0, d) le32(k)  does d = k }
inst MOVABS(out d: R64, k: any64) { asm "movabsq ${k}, %{d}"  bits within(64, 0xb8, d) le64(k)  does d = k }
inst Clear(out d: R32, out flags: Flags) { asm "xorl %{d}, %{d}"  bits two(32, 0x31, d, d)  does { d = 0; flags = spoiled } }
shorten MOV32ri(d, 0) => Clear(d, rflags);

select constant_word: G_CONSTANT:in_word(k) => MOV32ri(zext(k, 32));
select constant_unsigned: G_CONSTANT:quadword(k) if k >> 32 == 0 => MOV32ri(k[31:0]);
select constant_signed: G_CONSTANT:quadword(k) => MOV64ri(k);
select constant_quadword: G_CONSTANT:quadword(k) => MOVABS(k);

// The name, the widths, the opcode and the extension.
list extensions = [
    (MOVZX, "movzbl", 32, 8, 0x0fb6, zext), (MOVZX, "movzwl", 32, 16, 0x0fb7, zext),
    (MOVSX, "movsbl", 32, 8, 0x0fbe, sext), (MOVSX, "movswl", 32, 16, 0x0fbf, sext),
    (MOVSX, "movsbq", 64, 8, 0x0fbe, sext), (MOVSX, "movswq", 64, 16, 0x0fbf, sext), (MOVSX, "movslq", 64, 32, 0x63, sext),
];
for (I, name, N, M, code, extend) in extensions {
    inst I#N#r#M(out d: R#N, a: R#M) { asm "{name} %{a}, %{d}"  bits direct(N, M == 8 && a > 3, code, d, a)  does d = extend(a, N) }
}
inst CLTQ(out d: A64, a: A32) { asm "cltq"  bits (0x4898):16  does d = sext(a, 64) }
shorten MOVSX64r32(d, a) => CLTQ(d, a);

for (M, Narrow, I) in [(8, s8, MOVZX32r8), (16, s16, MOVZX32r16), (32, s32, MOV32rr)] {
    select zero_extend: G_ZEXT:core(x:Narrow) => I(x);
    select zero_extend_in_place: G_ZEXT_INREG:core(x, M) => I(x);
    select keep_low_bytes over with_memory, and_imm, and_low_word: G_AND:computed(x, const k) if unsigned(k) == low_mask(M) => I(x);
}
for (T, N, M, Narrow) in [(in_word, 32, 8, s8), (s32, 32, 16, s16), (s64, 64, 8, s8), (s64, 64, 16, s16), (s64, 64, 32, s32)] {
    select sign_extend: G_SEXT:T(x:Narrow) => MOVSX#N#r#M(x);
    select sign_extend_in_place: G_SEXT_INREG:T(x, M) => MOVSX#N#r#M(x);
}
select zero_extend_truth: G_ZEXT:core(x:s1) => AND32ri(x, 1);
select sign_extend_truth: G_SEXT:core(x:s1) => NEG64(AND32ri(x, 1));
