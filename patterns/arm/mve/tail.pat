// Loops that turn off the lanes past their last element.
//
// While `lanes_on` has a clear bit, instructions with `lanes` leave that byte of their results alone, and it acts as a
// second predicate. Their `does` leave that out, since only `expand-loops` puts them in such a loop; the simulator adds it.

for (_, w, n, size) in lane_sizes,
    start in [{
        flags = undefined(4);
        count = if elements == 0 { old } else { elements };
        if elements == 0 { jump(to) } else { lanes_on = first_lanes(elements, size) }
    }] {
    inst DLSTP#w(out count: Link, elements: GPR) {
        asm  "dlstp.{w} lr, {elements}"
        bits 1111 0000 00 size:2 elements:4  (0xe001):16
        does { count = elements; lanes_on = first_lanes(elements, size) }  is side_effects  needs mve, v8_1m, lob
    }
    inst WLSTP#w(out count: Link, out flags: Flags, old: count, elements: GPR, to: loop_end) {
        asm  "wlstp.{w} lr, {elements}, {to}"
        bits 1111 0000 00 size:2 elements:4  1100 to[1] to[11:2] 1
        does start  needs mve, v8_1m, lob  relax WLSTP#w#_far
    }
    inst WLSTP#w#_far(out count: Link, out flags: Flags, old: count, elements: GPR, to: after_compare) {
        asm  "cmp.w {elements}, #0" "beq.w {to}" "dlstp.{w} lr, {elements}"
        bits (0xf1b):12 elements:4  (0x0f00):16  11110 to[20] 0000 to[17:12]  10 to[18] 0 to[19] to[11:1]
             1111 0000 00 size:2 elements:4  (0xe001):16
        does start  needs mve, v8_1m, lob
    }
    inst LETP#w(out next: Link, out flags: Flags, count: next, to: loop_start) {
        asm  "letp lr, {to}"
        bits (0xf01f):16  1100 to[1] to[11:2] 1
        does {
            flags = undefined(4);
            next = if n <u count { count - n } else { undefined(32) };
            lanes_on = if n <u count { first_lanes(count - n, size) } else { zext(-1, 16) };
            if n <u count { jump(to) }
        }
        needs mve, v8_1m, lob
    }
}
