// Choices that are an operation of their own.

for (p, Same, Swapped) in [
    (slt, G_SMIN, G_SMAX), (sle, G_SMIN, G_SMAX), (sgt, G_SMAX, G_SMIN), (sge, G_SMAX, G_SMIN),
    (ult, G_UMIN, G_UMAX), (ule, G_UMIN, G_UMAX), (ugt, G_UMAX, G_UMIN), (uge, G_UMAX, G_UMIN),
] {
    combine choose_extreme: G_SELECT:whole_register(c @ G_ICMP(p, a, b), a, b) if one_use(c) => Same(a, b);
    combine choose_other_extreme over choose_extreme: G_SELECT:whole_register(c @ G_ICMP(p, a, b), b, a) if one_use(c) => Swapped(a, b);
    combine choose_bound: G_SELECT:whole_register(c @ G_ICMP(p, a, const b), a, const b) if one_use(c) => Same(a, b);
    combine choose_other_bound: G_SELECT:whole_register(c @ G_ICMP(p, a, const b), const b, a) if one_use(c) => Swapped(a, b);
}

combine clamp_from_above: G_SELECT:whole_register(c @ G_ICMP(sgt, x, const high), const high, floored @ G_SMAX(x, const low))
    if low <= high && one_use(c) => G_SMIN(floored, high);
combine clamp_from_beneath: G_SELECT:whole_register(c @ G_ICMP(slt, x, const low), const low, capped @ G_SMIN(x, const high))
    if low <= high && one_use(c) => G_SMAX(capped, low);

combine choose_magnitude: G_SELECT:whole_register(c @ G_ICMP(p, x, 0), G_SUB(0, x), x) if p in [slt, sle] && one_use(c) => G_ABS(x);
combine choose_other_magnitude: G_SELECT:whole_register(c @ G_ICMP(p, x, 0), x, G_SUB(0, x)) if p in [sgt, sge] && one_use(c) => G_ABS(x);

combine same_truth: G_SELECT:s1(c, 1, 0) => c;
combine opposite_truth over select_on_negation: G_SELECT:s1(c, 0, 1) => G_XOR(c, 1);
