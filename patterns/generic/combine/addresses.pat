// Constants move to the end of an address, where an access can take them as its offset.

combine gather_offsets: G_PTR_ADD(G_PTR_ADD(base, const a), const b) => G_PTR_ADD(base, a + b);

combine gather_offsets_across_index: G_PTR_ADD(element @ G_PTR_ADD(array @ G_PTR_ADD(base, const a), index), const b)
    if one_use(element) && one_use(array)
    => G_PTR_ADD(G_PTR_ADD(base, index), a + b);

combine offset_out_of_index: G_PTR_ADD(base, index @ G_ADD(x, const c)) if one_use(index)
    => G_PTR_ADD(G_PTR_ADD(base, x), c);
combine offset_out_of_scaled_index: G_PTR_ADD(base, scaled @ G_SHL(index @ G_ADD(x, const c), const by))
    if one_use(scaled) && one_use(index)
    => G_PTR_ADD(G_PTR_ADD(base, G_SHL(x, by)), c << by);
