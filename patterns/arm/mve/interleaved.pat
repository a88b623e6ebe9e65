// Loads and stores of two or four vectors whose lanes lie in memory in turn. Each takes as many instructions as it has
// registers, which must be neighbours: `place-groups` sees to that. No predicate applies to them.

imm no_offset range 0..1;
imm group_step2 range 32..33;
imm group_step4 range 64..65;

// `evens_4` is four of the even lanes of `x`, and `zip_4` is four lanes of `a` and four of `b` in turn.
fn evens_1(x, w) = zext(x, w);
fn zip_1(a, b, w) = zext(b, w) ++ zext(a, w);
for (n, m) in [(2, 1), (4, 2), (8, 4)] {
    fn evens_#n(x, w) = evens_#m(x >> n * w, w) ++ evens_#m(x, w);
    fn zip_#n(a, b, w) = zip_#m(a >> m * w, b >> m * w, w) ++ zip_#m(a, b, w);
}
for (w, half) in [(8, 8), (16, 4), (32, 2)] {
    fn evens#w(low, high) = evens_#half(high, w) ++ evens_#half(low, w);
    fn odds#w(low, high) = evens#w(low >> w, high >> w);
    fn zip_low#w(a, b) = zip_#half(a, b, w);
    fn zip_high#w(a, b) = zip_#half(a >> 64, b >> 64, w);
}

for (T, w, _, code) in lane_sizes,
    loads2 in [{ let x = load(base, 16); let y = load(base + 16, 16); a = evens#w(x, y); b = odds#w(x, y) }],
    stores2 in [{ store(base, zip_low#w(a, b)); store(base + 16, zip_high#w(a, b)) }] {
    inst VLD2_#w(out a: QPR, out b: QPR, base: GPR, offset: no_offset) {
        asm  "vld20.{w} {{{a}, {b}}}, [{base}]" "vld21.{w} {{{a}, {b}}}, [{base}]"
        bits 1111 1100 1001 base:4  a:3 1 111 code:2 00 0000 0
             1111 1100 1001 base:4  a:3 1 111 code:2 01 0000 0
        requires b == a + 1  is placed  does loads2  aligned w / 8  lanes w exempt  needs mve
    }
    inst VLD2_#w#_post(out a: QPR, out b: QPR, out next: GPR, base: next, offset: group_step2) {
        asm  "vld20.{w} {{{a}, {b}}}, [{base}]" "vld21.{w} {{{a}, {b}}}, [{base}]!"
        bits 1111 1100 1001 base:4  a:3 1 111 code:2 00 0000 0
             1111 1100 1011 base:4  a:3 1 111 code:2 01 0000 0
        requires b == a + 1  is placed  does { loads2; next = base + offset }  aligned w / 8  lanes w exempt  needs mve
    }
    inst VST2_#w(a: QPR, b: QPR, base: GPR, offset: no_offset) {
        asm  "vst20.{w} {{{a}, {b}}}, [{base}]" "vst21.{w} {{{a}, {b}}}, [{base}]"
        bits 1111 1100 1000 base:4  a:3 1 111 code:2 00 0000 0
             1111 1100 1000 base:4  a:3 1 111 code:2 01 0000 0
        requires b == a + 1  is placed  does stores2  aligned w / 8  lanes w exempt  needs mve
    }
    inst VST2_#w#_post(out next: GPR, a: QPR, b: QPR, base: next, offset: group_step2) {
        asm  "vst20.{w} {{{a}, {b}}}, [{base}]" "vst21.{w} {{{a}, {b}}}, [{base}]!"
        bits 1111 1100 1000 base:4  a:3 1 111 code:2 00 0000 0
             1111 1100 1010 base:4  a:3 1 111 code:2 01 0000 0
        requires b == a + 1  is placed  does { stores2; next = base + offset }  aligned w / 8  lanes w exempt  needs mve
    }
    // It has no offset, so nothing can come before it.
    for I in [VLD2_, VST2_], Mode in [past_group, pre, post] { variant Mode: I#w => I#w#_post; }
    op G_ARM_VLD2_#w<V: T, P: ptr32>(out a: V, out b: V, base: P) { does loads2 }
    op G_ARM_VST2_#w<V: T, P: ptr32>(a: V, b: V, base: P) { does stores2 }
    legalize G_ARM_VLD2_#w, G_ARM_VST2_#w { legal mem(align >= w / 8); }
    select load_pairs: G_ARM_VLD2_#w(base) mem(align >= w / 8) => VLD2_#w(base, 0);
    select store_pairs: G_ARM_VST2_#w(a, b, base) mem(align >= w / 8) => VST2_#w(a, b, base, 0);
}

// Four is two, twice over.
for (T, w, _, code) in lane_sizes,
    loads4 in [{
        let x = load(base, 16); let y = load(base + 16, 16); let ac = evens#w(x, y); let bd = odds#w(x, y);
        let x = load(base + 32, 16); let y = load(base + 48, 16); let ac_high = evens#w(x, y); let bd_high = odds#w(x, y);
        a = evens#w(ac, ac_high); b = evens#w(bd, bd_high); c = odds#w(ac, ac_high); d = odds#w(bd, bd_high)
    }],
    stores4 in [{
        let ac = zip_low#w(a, c); let bd = zip_low#w(b, d);
        store(base, zip_low#w(ac, bd)); store(base + 16, zip_high#w(ac, bd));
        let ac = zip_high#w(a, c); let bd = zip_high#w(b, d);
        store(base + 32, zip_low#w(ac, bd)); store(base + 48, zip_high#w(ac, bd))
    }] {
    inst VLD4_#w(out a: QPR, out b: QPR, out c: QPR, out d: QPR, base: GPR, offset: no_offset) {
        asm  "vld40.{w} {{{a}, {b}, {c}, {d}}}, [{base}]" "vld41.{w} {{{a}, {b}, {c}, {d}}}, [{base}]"
             "vld42.{w} {{{a}, {b}, {c}, {d}}}, [{base}]" "vld43.{w} {{{a}, {b}, {c}, {d}}}, [{base}]"
        bits 1111 1100 1001 base:4  a:3 1 111 code:2 00 0000 1
             1111 1100 1001 base:4  a:3 1 111 code:2 01 0000 1
             1111 1100 1001 base:4  a:3 1 111 code:2 10 0000 1
             1111 1100 1001 base:4  a:3 1 111 code:2 11 0000 1
        requires b == a + 1 && c == a + 2 && d == a + 3  is placed  does loads4  aligned w / 8  lanes w exempt  needs mve
    }
    inst VLD4_#w#_post(out a: QPR, out b: QPR, out c: QPR, out d: QPR, out next: GPR, base: next, offset: group_step4) {
        asm  "vld40.{w} {{{a}, {b}, {c}, {d}}}, [{base}]" "vld41.{w} {{{a}, {b}, {c}, {d}}}, [{base}]"
             "vld42.{w} {{{a}, {b}, {c}, {d}}}, [{base}]" "vld43.{w} {{{a}, {b}, {c}, {d}}}, [{base}]!"
        bits 1111 1100 1001 base:4  a:3 1 111 code:2 00 0000 1
             1111 1100 1001 base:4  a:3 1 111 code:2 01 0000 1
             1111 1100 1001 base:4  a:3 1 111 code:2 10 0000 1
             1111 1100 1011 base:4  a:3 1 111 code:2 11 0000 1
        requires b == a + 1 && c == a + 2 && d == a + 3  is placed  does { loads4; next = base + offset }
        aligned w / 8  lanes w exempt  needs mve
    }
    inst VST4_#w(a: QPR, b: QPR, c: QPR, d: QPR, base: GPR, offset: no_offset) {
        asm  "vst40.{w} {{{a}, {b}, {c}, {d}}}, [{base}]" "vst41.{w} {{{a}, {b}, {c}, {d}}}, [{base}]"
             "vst42.{w} {{{a}, {b}, {c}, {d}}}, [{base}]" "vst43.{w} {{{a}, {b}, {c}, {d}}}, [{base}]"
        bits 1111 1100 1000 base:4  a:3 1 111 code:2 00 0000 1
             1111 1100 1000 base:4  a:3 1 111 code:2 01 0000 1
             1111 1100 1000 base:4  a:3 1 111 code:2 10 0000 1
             1111 1100 1000 base:4  a:3 1 111 code:2 11 0000 1
        requires b == a + 1 && c == a + 2 && d == a + 3  is placed  does stores4  aligned w / 8  lanes w exempt  needs mve
    }
    inst VST4_#w#_post(out next: GPR, a: QPR, b: QPR, c: QPR, d: QPR, base: next, offset: group_step4) {
        asm  "vst40.{w} {{{a}, {b}, {c}, {d}}}, [{base}]" "vst41.{w} {{{a}, {b}, {c}, {d}}}, [{base}]"
             "vst42.{w} {{{a}, {b}, {c}, {d}}}, [{base}]" "vst43.{w} {{{a}, {b}, {c}, {d}}}, [{base}]!"
        bits 1111 1100 1000 base:4  a:3 1 111 code:2 00 0000 1
             1111 1100 1000 base:4  a:3 1 111 code:2 01 0000 1
             1111 1100 1000 base:4  a:3 1 111 code:2 10 0000 1
             1111 1100 1010 base:4  a:3 1 111 code:2 11 0000 1
        requires b == a + 1 && c == a + 2 && d == a + 3  is placed  does { stores4; next = base + offset }
        aligned w / 8  lanes w exempt  needs mve
    }
    for I in [VLD4_, VST4_], Mode in [past_group, pre, post] { variant Mode: I#w => I#w#_post; }
    op G_ARM_VLD4_#w<V: T, P: ptr32>(out a: V, out b: V, out c: V, out d: V, base: P) { does loads4 }
    op G_ARM_VST4_#w<V: T, P: ptr32>(a: V, b: V, c: V, d: V, base: P) { does stores4 }
    legalize G_ARM_VLD4_#w, G_ARM_VST4_#w { legal mem(align >= w / 8); }
    select load_fours: G_ARM_VLD4_#w(base) mem(align >= w / 8) => VLD4_#w(base, 0);
    select store_fours: G_ARM_VST4_#w(a, b, c, d, base) mem(align >= w / 8) => VST4_#w(a, b, c, d, base, 0);
}
