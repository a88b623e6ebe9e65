// Each rule applies one `mem(...)` test, and a constant tells them apart. None changes what the code does.

for (name, k, test) in [
    (of_size, 1, size == 2), (of_type, 2, size < type), (aligned, 3, align >= 4), (in_space, 4, space == 1),
    (ordered, 5, ordering >= Ordering.monotonic), (is_volatile, 6, volatile),
] {
    combine folded_#name: G_OR:s32(x @ G_LOAD(_) mem(test), k) => G_XOR(G_AND(x, ~k), k);
}

for (name, k, test) in [(of_size, 1, size == 1), (aligned, 2, align >= 4), (in_space, 3, space == 1), (is_volatile, 4, volatile)] {
    lower first_#name: G_MEMCPY(to, from, k) mem[0](test) => G_MEMMOVE(to, from, G_CONSTANT:s32(k));
}
for (name, k, test) in [(of_size, 5, size == 5), (aligned, 6, align >= 4), (in_space, 7, space == 1), (is_volatile, 8, volatile)] {
    lower second_#name: G_MEMCPY(to, from, k) mem[1](test) => G_MEMMOVE(to, from, G_CONSTANT:s32(k));
}
