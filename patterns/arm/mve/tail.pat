// Predication that several instructions share: VPT blocks, and loops that turn off the lanes past their last element.
//
// An instruction whose name ends in `_u` is one in `_t` without its VPST, under a `VPST` here or in such a loop. It keeps
// its predicate as an operand either way, so its meaning does not depend on what is round it.

/// Each member's index is one less than the number of instructions.
enum Predicated { vpst, vpstt, vpsttt, vpstttt }

inst VPST(length: Predicated) {
    asm  "{length} @ shared"
    bits 1111 1110 0 (length == 0):1 11 0001  (8 >> length)[2:0] 0 1111 0100 1101
    does barrier  needs mve, v8_1m
}

for (_, w, _, size) in lane_sizes {
    inst DLSTP#w(out count: Link, n: GPR) {
        asm  "dlstp.{w} lr, {n}"
        bits 1111 0000 00 size:2 n:4  (0xe001):16
        does count = n  is side_effects  needs mve, v8_1m
    }
    /// The predicate that such a loop implies.
    inst TailPredicate#w(out p: Predicate, count: Link) { asm ""  does p = first_lanes(count, size)  needs mve, v8_1m }
    inst LETP#w(out next: Link, out flags: Flags, count: next, to: loop_start) {
        asm  "letp lr, {to}"
        bits (0xf01f):16  1100 to[1] to[11:2] 1
        does {
            flags = undefined(4);
            next = if 16 >> size <u count { count - (16 >> size) } else { undefined(32) };
            if 16 >> size <u count { jump(to) }
        }
        needs mve, v8_1m
    }
}

/// In such a loop a move leaves the lanes that are off as they were, which stands for `b` where that is `d` or zero.
inst VPSEL_u(out d: QPR, a: QPR, b: QPR, p: Predicate) {
    asm  "vmov {d}, {a}"
    bits 1110 1111 0010 a:3 0  d:3 0 0001 0101 a:3 0
    does d = by_predicate(p, a, b)  needs mve, v8_1m
}
/// Where `a` is in place already, that takes no instruction.
inst VPSEL_in_place(out d: QPR, a: d, b: QPR, p: Predicate) { asm ""  does d = by_predicate(p, a, b)  needs mve, v8_1m }
