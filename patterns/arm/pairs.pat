// Operations with two results, in the forms that Thumb-2 and Thumb-1 both start from.

// A rule folds only what has one result, so the overflow of an operation is tested apart from it.
for (name, G, plain, overflows) in [
    (UADD, G_UADDO, G_ADD, uadd_overflows), (SADD, G_SADDO, G_ADD, sadd_overflows),
    (SSUB, G_SSUBO, G_SUB, ssub_overflows),
] {
    op G_ARM_#name#_OVERFLOWS<B: s1, T: s32>(out d: B, a: T, b: T) { does d = overflows(a, b) }
    legalize G_ARM_#name#_OVERFLOWS { legal; }
    lower overflow_from_flags: G:s32(a, b) => (plain(a, b), G_ARM_#name#_OVERFLOWS(a, b));
}

for (name, how) in [(SHL, lsl), (LSHR, lsr), (ASHR, asr)] {
    op G_ARM_#name#_PAIR<T: s32>(out low: T, out high: T, al: T, ah: T, n: T) {
        does { let r = shift(ah ++ al, Shift.how, n); low = r[31:0]; high = r[63:32]; if n >=u 64 { poison } }
    }
    narrow shift_as_pair: G_#name:s64(a, n)
        => { let (low, high) = G_ARM_#name#_PAIR(lo(a), hi(a), lo(n)); G_MERGE_VALUES(low, high) };
}
