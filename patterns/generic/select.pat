// Operations that need no instruction. The target declares `types core`: the integers and pointers that share one kind
// of register, where the narrow ones leave the upper bits undefined.

for cast in [G_TRUNC, G_ANYEXT, G_PTRTOINT, G_INTTOPTR] {
    select same_register: cast:core(x:core) => x;
}
for promise in [G_ASSERT_ZEXT, G_ASSERT_SEXT, G_ASSERT_ALIGN] {
    select promise_kept: promise(x, _) => x;
}
select frozen: G_FREEZE(x) => COPY(x);
