// Branches.

// R_AARCH64_CONDBR19 and R_AARCH64_TSTBR14.
symbol near_successor relocation 280;
symbol nearer_successor relocation 279;

form(cc: Cond, to: near_successor) { asm "b.{cc} {to}"  bits 0101 0100 (0):19 0 cc:4 }
for To in [within_1m, near_successor] { form(cc: Cond, to: To) { asm "b{cc} {to}"  bits 0101 0100 to[20:2] 0 cc:4 } }
for (S, r, sf, _, _, _) in sizes, (z, code) in [("z", 0), ("nz", 1)] {
    for To in [within_1m, near_successor] {
        form(a: OrZero, to: To) { asm "cb{z} {r}{a}, {to}"  bits sf:1 011010 code:1 to[20:2] a:5 }
    }
    for To in [within_32k, nearer_successor] {
        form(a: OrZero, n: S#_bit, to: To) { asm "tb{z} {r}{a}, #{n}, {to}"  bits n[5] 011011 code:1 n[4:0] to[15:2] a:5 }
    }
}
form(to: GPR) { asm "ret {to}"  bits (0xd65f):16 000000 to:5 00000 }
form() { asm "eret"  bits (0xd69f03e0):32 }
