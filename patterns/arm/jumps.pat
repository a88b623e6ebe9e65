// Labels, and the jumps that CPUs without Thumb-2 have too.

// The program counter reads as the address of the branch plus 4. In a pair, the branch is 2 bytes further on.
fn wide_offset(v) = v ^ (if v < 0 { 0 } else { 0xc00000 });
label within_126(v) range 4..131 step 2 encode v - 4;
label within_256(v) range -252..259 step 2 encode v - 4;
label within_2k(v) range -2044..2051 step 2 encode v - 4;
label within_1m(v) range 4 - (1 << 20)..(1 << 20) + 3 step 2 encode v - 4;
label within_16m(v) range 4 - (1 << 24)..(1 << 24) + 3 step 2 encode wide_offset(v - 4);
label second_within_2k(v) range -2042..2053 step 2 encode v - 6;
label second_within_16m(v) range 6 - (1 << 24)..(1 << 24) + 5 step 2 encode wide_offset(v - 6);
// It counts from the address of its instruction, rounded down to a word.
label literal_near(v) range 4..1025 step 4 encode v - 4;

if has(thumb2_basics) {
    inst B_wide(to: within_16m) { asm "b.w {to}"  bits 11110 to[24] to[21:12]  10 to[23] 1 to[22] to[11:1]  does jump(to) }

    // Where these do not reach, the opposite test skips a jump, which also leaves the flags alone.
    for (I, name, other, code, taken) in [(CBZ, "cbz", "cbnz", 0, a == 0), (CBNZ, "cbnz", "cbz", 1, a != 0)] {
        inst I(a: Low, to: within_126) {
            asm  "{name} {a}, {to}"
            bits 1011 code:1 0 to[6] 1 to[5:1] a:3
            does if taken { jump(to) }  relax I#_near
        }
        inst I#_near(a: Low, to: second_within_2k) {
            asm  "{other} {a}, 1f" "b.n {to}; 1:"
            bits 1011 (1 - code):1 001 00000 a:3  11100 to[11:1]
            does if taken { jump(to) }  relax I#_far
        }
        inst I#_far(a: Low, to: second_within_16m) {
            asm  "{other} {a}, 1f" "b.w {to}; 1:"
            bits 1011 (1 - code):1 001 00001 a:3  11110 to[24] to[21:12]  10 to[23] 1 to[22] to[11:1]
            does if taken { jump(to) }
        }
    }
}

/// Goes to the address of a block, which is among `targets`.
inst BRIND(address: GPR, targets: jump_table) {
    asm  "mov pc, {address}"
    bits 0100 0110 1 address:4 111
    does jump(address)
}
inst UDF() { asm "udf #254"  bits 1101 1110 1111 1110  does trap }

select jump_indirect: G_BRINDIRECT(address, targets) => BRIND(address, targets);
select trap: G_TRAP() => UDF();
