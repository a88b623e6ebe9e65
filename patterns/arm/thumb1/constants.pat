// Constants and addresses, from a literal pool unless `shorten` finds the flags free for a MOVS.

inst LDRdistance(out d: Low, out early word: Low, at: literal_near) {
    asm  "adr {word}, {at}" "ldr {d}, [{word}]" "add {d}, {word}"
    bits 10100 word:3 at[9:2]  01101 00000 word:3 d:3  0100 0100 00 word:3 d:3
    does { d = at + load32(at); word = at }  aligned 4
}

if has(thumb1) {
    inst tMOVi(out d: Low, k: uimm8) { does d = k  pooled LDRliteral, PoolWord  cost 3 }
    inst tMOVi32(out d: Low, k: imm32) { does d = k  pooled LDRliteral, PoolWord  cost 6 }
    inst tMOVaddress(out d: Low, name: word_address) { does d = name  pooled LDRliteral, PoolAddress  cost 6 }
    inst tMOVrelative(out d: Low, out early word: Low, name: word_distance) {
        does { d = name; word = undefined(32) }  pooled LDRdistance, PoolDistance  cost 10
    }
}

// Two instructions take as long as a load, and less room.
inst tMOVSshifted(out d: Low, out flags: Flags, k: uimm8, n: shift_amount) {
    asm  "movs {d}, #{k}" "lsls {d}, {d}, #{n}"
    bits 00100 d:3 k:8  00000 n:5 d:3 d:3
    does { d = k << n; flags = undefined(4) }
}
inst tMOVSinverted(out d: Low, out flags: Flags, k: uimm8) {
    asm  "movs {d}, #{k}" "mvns {d}, {d}"
    bits 00100 d:3 k:8  010000 1111 d:3 d:3
    does { d = ~k; flags = undefined(4) }
}
inst tMOVSbeyond(out d: Low, out flags: Flags, k: uimm8) {
    asm  "movs {d}, #255" "adds {d}, #{k}"
    bits 00100 d:3 1111 1111  00110 d:3 k:8
    does { d = k + 255; flags = undefined(4) }
}
for I in [tMOVi, tMOVi32, MOVW] { shorten I(d, k) => tMOVSi(d, cpsr, k); }
shorten tMOVi32(d, k) => tMOVSshifted(d, cpsr, k >> ctz(k), ctz(k));
shorten tMOVi32(d, k) => tMOVSinverted(d, cpsr, ~k);
shorten tMOVi32(d, k) => tMOVSbeyond(d, cpsr, k - 255);

pattern number(k) {
    G_CONSTANT:word(n) with k = n;
    d @ G_CONSTANT:subword(n) with k = n & low_mask(width(d));
}
select t_small_constant: number(k) if !has(execute_only) => tMOVi(k);
select t_halfword: number(k) => MOVW(k);
select t_constant: number(k) if !has(execute_only) => tMOVi32(k);
select t_constant_in_code: number(k) => MOVi32(k);

select t_address: G_GLOBAL_VALUE(name) if !has(pic) && !has(execute_only) => tMOVaddress(name);
select t_relative_address: G_GLOBAL_VALUE(name) if has(pic) && !has(thumb2_basics) => tMOVrelative(name);
