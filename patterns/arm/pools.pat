// Literal pools. Thumb-1 has no other way to most constants, and on Thumb-2 a load takes less room than MOVW and MOVT.

// R_ARM_ABS32 and R_ARM_REL32.
symbol word_address relocation 2;
symbol word_distance relocation 3;
for (I, Kind, text) in [(Word, imm32, "{k}"), (Address, word_address, "{k}"), (Distance, word_distance, "{k} - .")] {
    inst Pool#I(k: Kind) { asm ".word {text}"  bits k[15:0] k[31:16]  does trap  is data  aligned 4 }
}

if has(for_size) {
    inst LDRword(out d: Low, k: imm32) { does d = k  pooled LDRliteral, PoolWord  cost 6 }
    inst LDRaddress(out d: Low, name: word_address) { does d = name  pooled LDRliteral, PoolAddress  cost 6 }
    // A pool must not come between a VPT and its instructions.
    shorten MOVi32(d, k) if has(thumb2) && !has(execute_only) && !has(mve) => LDRword(d, k);
    select pooled_address: G_GLOBAL_VALUE(name) if has(thumb2) && !has(execute_only) && !has(mve) && !has(pic) => LDRaddress(name);
}
