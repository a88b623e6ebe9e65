// Constants and copies.

inst MOVr(out d: GPR_SP, m: GPR_SP) { asm "mov{?} {d}, {m}"  bits 0100 0110 d[3] m:4 d[2:0]  does d = m }
role copy: MOVr;

if has(thumb2_basics) {
    inst MOVW(out d: GPR, k: uimm16) {
        asm  "movw{?} {d}, #{k}"
        bits 11110 k[11] 100100 k[15:12]  0 k[10:8] d:4 k[7:0]
        does d = k
    }
    inst MOVT(out d: GPR, old: d, k: uimm16) {
        asm  "movt{?} {d}, #{k}"
        bits 11110 k[11] 101100 k[15:12]  0 k[10:8] d:4 k[7:0]
        does d = k[15:0] ++ old[15:0]
    }
    /// MOVW and MOVT as one, so that it can be hoisted and made again like any other constant.
    inst MOVi32(out d: GPR, k: imm32) {
        asm  "movw{?} {d}, #:lower16:{k}" "movt{?} {d}, #:upper16:{k}"
        bits 11110 k[11] 100100 k[15:12]  0 k[10:8] d:4 k[7:0]
             11110 k[27] 101100 k[31:28]  0 k[26:24] d:4 k[23:16]
        does d = k
    }

    // R_ARM_THM_MOVW_ABS_NC and R_ARM_THM_MOVT_ABS. Both halves hold the whole offset from the symbol.
    symbol lower16 range -32768..32768 relocation 47;
    symbol upper16 range -32768..32768 relocation 48 at 4;
    /// Both operands name the same place.
    inst MOVaddress(out d: GPR, low: lower16, high: upper16) {
        asm  "movw{?} {d}, #:lower16:({low})" "movt{?} {d}, #:upper16:({high})"
        bits 11110 low[11] 100100 low[15:12]  0 low[10:8] d:4 low[7:0]
             11110 high[11] 101100 high[15:12]  0 high[10:8] d:4 high[7:0]
        does d = high[31:16] ++ low[15:0]
    }
    select global_address: G_GLOBAL_VALUE(name) if !has(pic) => MOVaddress(name, name);
}

if has(thumb2) {
    for (I, name, code, value) in [(MOV, "mov", 0b0010, k), (MVN, "mvn", 0b0011, ~k)] {
        inst I#i(out d: GPR, k: mod_imm) {
            asm  "{name}{?}.w {d}, #{k}"
            bits 11110 k[11] 0 code:4 0 1111  0 k[10:8] d:4 k[7:0]
            does d = value
        }
    }

    select constant over constant_inverted, constant_halfword: G_CONSTANT:word(k) => MOVi(k);
    select constant_inverted: G_CONSTANT:word(k) => MVNi(~k);
    select constant_halfword over constant_inverted: G_CONSTANT:word(k) => MOVW(k);
    select constant_word: G_CONSTANT:word(k) => MOVi32(k);
    select constant_subword over constant_subword_any: d @ G_CONSTANT:subword(k) => MOVi(k & low_mask(width(d)));
    select constant_subword_any: G_CONSTANT:s16(k) => MOVW(k & 0xffff);

    select frame_address: G_FRAME_INDEX(slot) => ADDri12(slot, 0);
    select frame_address_offset: G_PTR_ADD(G_FRAME_INDEX(slot), const offset) => ADDri12(slot, offset);
}
