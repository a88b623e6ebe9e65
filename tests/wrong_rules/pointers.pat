// The objects that pointers come from, the promises that they stay inside, and address spaces.

// Wrong: p may be outside the object that the inner step leads into.
//! says poison
combine outer_only: inbounds G_PTR_ADD(G_PTR_ADD(p, a), b) => inbounds G_PTR_ADD(p, G_ADD(a, b));

// Wrong: the outer step may leave the object.
//! says poison
combine inner_only: G_PTR_ADD(inbounds G_PTR_ADD(p, a), b) => inbounds G_PTR_ADD(p, G_ADD(a, b));

// Wrong: in the other order, the first step may leave the object.
//! says poison
combine exchanged: inbounds G_PTR_ADD(inbounds G_PTR_ADD(p, a), b) => inbounds G_PTR_ADD(inbounds G_PTR_ADD(p, b), a);

// Wrong: a part of the offset may lead outside.
//! says poison
combine split: inbounds G_PTR_ADD(p, G_ADD(a, b)) => G_PTR_ADD(inbounds G_PTR_ADD(p, a), b);

// Wrong: nothing has promised this.
//! says poison
combine gained: G_PTR_ADD(p, a) => inbounds G_PTR_ADD(p, a);

// Wrong: a step back stays inside, and wraps as an unsigned sum.
//! says poison
combine as_unsigned_step: inbounds G_PTR_ADD(p, a) => nuw G_PTR_ADD(p, a);

// Wrong: the step that is not chosen has made the promise.
//! says poison
combine from_other_arm: G_SELECT(c, inbounds G_PTR_ADD(p, a), G_PTR_ADD(p, b)) => inbounds G_PTR_ADD(p, G_SELECT(c, a, b));

// Wrong: the step that stays may be `inbounds`.
//! says poison
combine either_step: G_SELECT(_, G_PTR_ADD(p, a), kept @ G_PTR_ADD(p, a)) => kept;

// Wrong: a pointer that is made of a number may reach the next object, and p only its own.
//! says another object
combine round_trip: G_INTTOPTR(G_PTRTOINT(p)) => p;

// Wrong: the same, with an offset.
//! says another object
combine as_step: G_INTTOPTR(G_ADD(G_PTRTOINT(p), a)) => G_PTR_ADD(p, a);

// Wrong: the end of one object may equal the start of the next.
//! says another object
combine equal_pointers: G_SELECT:ptr32(G_ICMP(eq, p, q), p, q) => q;

// Wrong: the sum has the address of q, and the object of p.
//! says another object
combine difference_added: G_PTR_ADD:ptr32(p, G_SUB(G_PTRTOINT(q), G_PTRTOINT(p))) => q;

// Wrong: the load would seem to read the object of p.
//! says another object
combine load_by_base: G_LOAD:s32(G_INTTOPTR(G_ADD(G_PTRTOINT(p), a))) => G_LOAD(G_PTR_ADD(p, a));

// Wrong: the same number in another address space is another place.
//! says address spaces
combine load_uncast: G_LOAD:s32(cast @ G_ADDRSPACE_CAST(p)) if width(cast) == width(p) => G_LOAD(p);

// Wrong: the same, for a store.
//! says address spaces
combine store_uncast: G_STORE:s32(x, cast @ G_ADDRSPACE_CAST(p)) if width(cast) == width(p) => G_STORE(x, p);

// Wrong: the space between may have shorter addresses.
combine cast_back: G_ADDRSPACE_CAST(G_ADDRSPACE_CAST(p)) => p;

// Wrong: addresses may have more than 32 bits.
combine short_offset: G_PTR_ADD(p, offset @ G_ZEXT(G_TRUNC:s32(whole))) if width(whole) == width(offset) => G_PTR_ADD(p, whole);

// Wrong: addresses may have only 16 bits, where this offset is none.
combine moves: G_ICMP(eq, G_PTR_ADD(p, G_SHL(G_SHL(1, 8), 8)), p) => 0;
