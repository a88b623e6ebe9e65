// Generic opcodes on integers and pointers.

/// A constant, sign-extended from 64 bits.
op G_CONSTANT<T: int_or_ptr>(out d: T, value: number) { does d = value }
/// Any value; it may differ from one use to the next.
op G_IMPLICIT_DEF<T: any>(out d: T) { is structural  does poison }
/// Any value, but the same at every use. Selection makes it of a `G_IMPLICIT_DEF` that is frozen, and it needs no code.
op G_ARBITRARY<T: any>(out d: T) { is structural  does builtin }
/// Its operand, or some fixed value if that is poison.
op G_FREEZE<T: lane>(out d: T, x: T) { is lanewise  does d = x }
/// Moves bits between values or registers.
op COPY<T: any, U: any>(out d: T, x: U) { is structural  does d = x }

op G_ADD<T: int>(out d: T, a: T, b: T) {
    is lanewise  commutes a, b
    does { d = a + b; if nsw && sadd_overflows(a, b) || nuw && uadd_overflows(a, b) { poison } }
}
op G_SUB<T: int>(out d: T, a: T, b: T) {
    is lanewise
    does { d = a - b; if nsw && ssub_overflows(a, b) || nuw && usub_overflows(a, b) { poison } }
}
op G_MUL<T: int>(out d: T, a: T, b: T) {
    is lanewise  commutes a, b
    does {
        d = a * b;
        if width(a) <= 64 && (nsw && smul_overflows(a, b) || nuw && umul_overflows(a, b)) { poison };
        // A division tells the same with no wider value.
        if width(a) > 64 && (nsw && a != 0 && (a * b / a != b || a == -1 && b == min_signed(b)) || nuw && a != 0 && a * b /u a != b) {
            poison
        }
    }
}
op G_UMULH<T: int>(out d: T, a: T, b: T) { is lanewise  commutes a, b  does d = umul_high(a, b) }
op G_SMULH<T: int>(out d: T, a: T, b: T) { is lanewise  commutes a, b  does d = smul_high(a, b) }

fn sdiv_undefined(a, b) = b == 0 || a == min_signed(a) && b == -1;
op G_UDIV<T: int>(out d: T, a: T, b: T) {
    is lanewise
    does { d = a /u b; if b == 0 { undefined }; if exact && a %u b != 0 { poison } }
}
op G_SDIV<T: int>(out d: T, a: T, b: T) {
    is lanewise
    does { d = a / b; if sdiv_undefined(a, b) { undefined }; if exact && a % b != 0 { poison } }
}
op G_UREM<T: int>(out d: T, a: T, b: T) { is lanewise  does { d = a %u b; if b == 0 { undefined } } }
op G_SREM<T: int>(out d: T, a: T, b: T) { is lanewise  does { d = a % b; if sdiv_undefined(a, b) { undefined } } }
op G_UDIVREM<T: int>(out q: T, out r: T, a: T, b: T) {
    is lanewise
    does { q = a /u b; r = a %u b; if b == 0 { undefined } }
}
op G_SDIVREM<T: int>(out q: T, out r: T, a: T, b: T) {
    is lanewise
    does { q = a / b; r = a % b; if sdiv_undefined(a, b) { undefined } }
}

op G_AND<T: int>(out d: T, a: T, b: T) { is lanewise  commutes a, b  does d = a & b }
op G_OR<T: int>(out d: T, a: T, b: T) {
    is lanewise  commutes a, b
    does { d = a | b; if disjoint && a & b != 0 { poison } }
}
op G_XOR<T: int>(out d: T, a: T, b: T) { is lanewise  commutes a, b  does d = a ^ b }

op G_SHL<T: int>(out d: T, a: T, n: T) {
    is lanewise
    does { d = a << n; if width(a) <=u n || nsw && a << n >>s n != a || nuw && a << n >> n != a { poison } }
}
op G_LSHR<T: int>(out d: T, a: T, n: T) {
    is lanewise
    does { d = a >> n; if width(a) <=u n || exact && a >> n << n != a { poison } }
}
op G_ASHR<T: int>(out d: T, a: T, n: T) {
    is lanewise
    does { d = a >>s n; if width(a) <=u n || exact && a >> n << n != a { poison } }
}
/// The high half of `a ++ b` shifted left by `n` modulo the width.
op G_FSHL<T: int>(out d: T, a: T, b: T, n: T) {
    is lanewise
    does { let by = unsigned(n) %u width(a); d = a << by | b >> width(a) - by }
}
/// The low half of `a ++ b` shifted right by `n` modulo the width.
op G_FSHR<T: int>(out d: T, a: T, b: T, n: T) {
    is lanewise
    does { let by = unsigned(n) %u width(a); d = a << width(a) - by | b >> by }
}
op G_ROTR<T: int>(out d: T, a: T, n: T) { is lanewise  does d = ror(a, n) }

op G_SMIN<T: int>(out d: T, a: T, b: T) { is lanewise  commutes a, b  does d = min(a, b) }
op G_SMAX<T: int>(out d: T, a: T, b: T) { is lanewise  commutes a, b  does d = max(a, b) }
op G_UMIN<T: int>(out d: T, a: T, b: T) { is lanewise  commutes a, b  does d = if a <u b { a } else { b } }
op G_UMAX<T: int>(out d: T, a: T, b: T) { is lanewise  commutes a, b  does d = if a <u b { b } else { a } }
op G_ABS<T: int>(out d: T, x: T) { is lanewise  does d = if x < 0 { -x } else { x } }

op G_CTLZ<T: int>(out d: T, x: T) { is lanewise  does d = clz(x) }
op G_CTTZ<T: int>(out d: T, x: T) { is lanewise  does d = ctz(x) }
op G_CTPOP<T: int>(out d: T, x: T) { is lanewise  does d = popcount(x) }
op G_BSWAP<T: int>(out d: T, x: T) { is lanewise  requires width(x) % 16 == 0  does d = reverse_bytes(x) }
op G_BITREVERSE<T: int>(out d: T, x: T) { is lanewise  does d = reverse_bits(x) }

// The wrapped result, and whether it differs from the true one.
op G_UADDO<T: int, B: s1>(out d: T, out o: B, a: T, b: T) {
    is lanewise  commutes a, b
    does { d = a + b; o = uadd_overflows(a, b) }
}
op G_SADDO<T: int, B: s1>(out d: T, out o: B, a: T, b: T) {
    is lanewise  commutes a, b
    does { d = a + b; o = sadd_overflows(a, b) }
}
op G_USUBO<T: int, B: s1>(out d: T, out o: B, a: T, b: T) { is lanewise  does { d = a - b; o = usub_overflows(a, b) } }
op G_SSUBO<T: int, B: s1>(out d: T, out o: B, a: T, b: T) { is lanewise  does { d = a - b; o = ssub_overflows(a, b) } }
op G_UMULO<T: int, B: s1>(out d: T, out o: B, a: T, b: T) {
    is lanewise  commutes a, b
    does { d = a * b; o = umul_overflows(a, b) }
}
op G_SMULO<T: int, B: s1>(out d: T, out o: B, a: T, b: T) {
    is lanewise  commutes a, b
    does { d = a * b; o = smul_overflows(a, b) }
}

op G_UADDSAT<T: int>(out d: T, a: T, b: T) {
    is lanewise  commutes a, b
    does d = if uadd_overflows(a, b) { all_ones } else { a + b }
}
op G_SADDSAT<T: int>(out d: T, a: T, b: T) {
    is lanewise  commutes a, b
    does d = if sadd_overflows(a, b) { signed_limit(a) } else { a + b }
}
op G_USUBSAT<T: int>(out d: T, a: T, b: T) { is lanewise  does d = if a <u b { 0 } else { a - b } }
op G_SSUBSAT<T: int>(out d: T, a: T, b: T) {
    is lanewise
    does d = if ssub_overflows(a, b) { signed_limit(a) } else { a - b }
}

op G_ICMP<B: s1, T: int_or_ptr>(out d: B, p: IntPred, a: T, b: T) { is lanewise  does d = compare(p, a, b) }
/// The condition has as many lanes as the values, or is one truth value for all.
op G_SELECT<T: lane, B: s1>(out d: T, c: B, a: T, b: T) { is lanewise  does d = if c { a } else { b } }

op G_TRUNC<T: int, U: int>(out d: T, x: U) {
    is lanewise  requires width(d) < width(x)
    does { let low = zext(x, width(d)); d = low; if nsw && low != x || nuw && zext(low, width(x)) != x { poison } }
}
op G_ZEXT<T: int, U: int>(out d: T, x: U) {
    is lanewise  requires width(d) > width(x)
    does { d = zext(x, width(d)); if nneg && x < 0 { poison } }
}
op G_SEXT<T: int, U: int>(out d: T, x: U) { is lanewise  requires width(d) > width(x)  does d = sext(x, width(d)) }
/// Extends with any bits.
op G_ANYEXT<T: int, U: int>(out d: T, x: U) {
    is lanewise  requires width(d) > width(x)
    does d = zext(x, width(d)) | zext(undefined(128), width(d)) << width(x)
}
/// Zero-extends the low `n` bits in place.
op G_ZEXT_INREG<T: int>(out d: T, x: T, n: number) {
    is lanewise  requires n > 0 && n < width(x)
    does d = x & low_mask(n)
}
/// Sign-extends the low `n` bits in place.
op G_SEXT_INREG<T: int>(out d: T, x: T, n: number) {
    is lanewise  requires n > 0 && n < width(x)
    does d = x << width(x) - n >>s width(x) - n
}
/// Its operand, which is promised to be zero-extended from `n` bits.
op G_ASSERT_ZEXT<T: int>(out d: T, x: T, n: number) {
    requires n > 0 && n < width(x)
    does { d = x; if x >> n != 0 { poison } }
}
/// Its operand, which is promised to be sign-extended from `n` bits.
op G_ASSERT_SEXT<T: int>(out d: T, x: T, n: number) {
    requires n > 0 && n < width(x)
    does { d = x; if x << width(x) - n >>s width(x) - n != x { poison } }
}
/// Its operand, which is promised to be a multiple of `bytes`.
op G_ASSERT_ALIGN<P: ptr>(out d: P, x: P, bytes: number) {
    requires is_power_of_two(bytes)
    does { d = x; if x & bytes - 1 != 0 { poison } }
}
/// The `n` bits from bit `low` up, zero-extended.
op G_UBFX<T: int>(out d: T, x: T, low: number, n: number) {
    requires low >= 0 && n > 0 && low < width(x) && n <= width(x) - low
    does d = x >> low & low_mask(n)
}
/// The `n` bits from bit `low` up, sign-extended.
op G_SBFX<T: int>(out d: T, x: T, low: number, n: number) {
    requires low >= 0 && n > 0 && low < width(x) && n <= width(x) - low
    does d = x << width(x) - low - n >>s width(x) - n
}

/// The same bits as another type. A vector's first lane is its lowest bits.
op G_BITCAST<T: any, U: any>(out d: T, x: U) { does d = x }
op G_PTRTOINT<T: int, P: ptr>(out d: T, x: P) { is lanewise  requires width(d) == width(x)  does d = x }
op G_INTTOPTR<P: ptr, T: int>(out d: P, x: T) { is lanewise  requires width(d) == width(x)  does d = x }
op G_ADDRSPACE_CAST<P: ptr, Q: ptr>(out d: P, x: Q) { is lanewise  does d = zext(x, width(d)) }
op G_PTR_ADD<P: ptr, T: int>(out d: P, base: P, offset: T) {
    is lanewise  requires width(base) == width(offset)
    does d = base + offset
}

// A value as two halves, and arithmetic on halves. A carry never leaves its instruction, so flags stay inside one rule.
op G_MERGE_VALUES<T: lane, H: int>(out d: T, low: H, high: H) { requires width(d) == 2 * width(low)  does d = high ++ low }
op G_UNMERGE_VALUES<H: int, T: lane>(out low: H, out high: H, x: T) {
    requires width(x) == 2 * width(low)
    does { low = x; high = x >> width(low) }
}
op G_ADD_PAIR<T: int>(out low: T, out high: T, al: T, ah: T, bl: T, bh: T) {
    does { low = al + bl; high = ah + bh + zext(uadd_overflows(al, bl), width(ah)) }
}
op G_SUB_PAIR<T: int>(out low: T, out high: T, al: T, ah: T, bl: T, bh: T) {
    does { low = al - bl; high = ah - bh - zext(usub_overflows(al, bl), width(ah)) }
}
op G_ICMP_PAIR<B: s1, T: int>(out d: B, p: IntPred, al: T, ah: T, bl: T, bh: T) { does d = compare(p, ah ++ al, bh ++ bl) }
op G_UMUL_LOHI<T: int>(out low: T, out high: T, a: T, b: T) { commutes a, b  does { low = a * b; high = umul_high(a, b) } }
op G_SMUL_LOHI<T: int>(out low: T, out high: T, a: T, b: T) { commutes a, b  does { low = a * b; high = smul_high(a, b) } }
