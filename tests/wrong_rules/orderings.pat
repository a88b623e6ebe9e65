// Atomic and volatile accesses, and fences, in generic code.

// Wrong: a load releases nothing.
combine only_reads: G_ATOMICRMW_OR:s32(p, 0) mem(size == 4, ordering == Ordering.release) => G_LOAD(p);

// Wrong: an update reads the latest value, and a load need not.
combine relaxed_read: G_ATOMICRMW_ADD:s32(p, 0) mem(size == 4, ordering == Ordering.monotonic) => G_LOAD(p);

// Wrong: a store acquires nothing, and ends a release sequence.
combine only_writes: old @ G_ATOMICRMW_XCHG:s32(p, x) mem(size == 4) if unused(old) => { G_STORE(x, p); 0 };

// Wrong: an exchange that succeeds still writes.
combine same_again: G_ATOMIC_CMPXCHG:s32(p, x, x) mem(size == 4) => G_LOAD(p);

// Wrong: memory that is only read may not be written.
//! says writes
combine read_by_update: G_LOAD:s32(p) mem(size == 4, atomic) => G_ATOMICRMW_OR(p, 0);

// Wrong: a device would see a read that the program does not make.
//! says volatile
combine write_by_exchange: G_STORE:s32(x, p) mem(size == 4, atomic) => { G_ATOMICRMW_XCHG(p, x) };

// Wrong: the load may be atomic, and the new opcode does not say that it can be.
//! says atomic
op G_FETCH<T: s32, P: ptr>(out d: T, at: P) { does d = load32(at) }
combine own_load: G_LOAD:s32(p) mem(size == 4) => G_FETCH(p);

// Wrong: the new opcode is atomic, but orders nothing.
//! says orders less
op G_PUT<T: s32, P: ptr>(x: T, at: P) { does store(at, x)  orders monotonic }
combine own_store: G_STORE:s32(x, p) mem(size == 4) => G_PUT(x, p);

// Wrong: the opcode acquires, and a load with its plain memory operand does not.
op G_TAKE<T: s32, P: ptr>(out d: T, at: P) { does d = load32(at)  orders acquire }
combine plain_again: G_TAKE(p) mem(size == 4) => G_LOAD(p);

// Wrong: its two halves are two accesses.
//! says as one
op G_WHOLE<T: s32, P: ptr>(out d: T, at: P) { does d = load32(at)  orders monotonic }
combine torn: G_WHOLE(p) mem(size == 4) => G_MERGE_VALUES(G_LOAD:s16(p) mem(size = 2), G_LOAD:s16(G_PTR_ADD(p, 2)) mem(offset = 2, size = 2));

// Wrong: two threads that each store, fence and load may now both read the old values.
combine lighter: G_FENCE(seq_cst, 1) => G_FENCE(acquire, 1);

// Wrong: the same, since neither half orders a store before a load.
combine both_halves: G_FENCE(seq_cst, 1) => { G_FENCE(release, 1); G_FENCE(acquire, 1) };

// Wrong: the same, in one fence.
combine almost: G_FENCE(seq_cst, 1) => G_FENCE(acq_rel, 1);

// Wrong: earlier stores may pass it.
combine turned_round: G_FENCE(release, 1) => G_FENCE(acquire, 1);

// Wrong: later loads may pass it.
combine half: G_FENCE(acq_rel, 1) => G_FENCE(release, 1);

// Wrong: other threads are not held back.
combine own_thread: G_FENCE(order, 1) => G_FENCE(order, 0);

// Wrong: a signal handler may see the accesses in another order.
combine lighter_for_signals: G_FENCE(seq_cst, 0) => G_FENCE(acquire, 0);

// Wrong: accesses may move past nothing.
//! says barrier
combine gone: G_FENCE(_, 0) => {};

// Wrong: the first load stays where it is, and a store may come after it.
combine loaded_again: G_ADD:s32(x @ G_LOAD(p) mem(size == 4), x) => G_ADD(x, G_LOAD(p));

// Wrong: a store may come between the two loads.
combine either_load: G_SELECT:s32(_, G_LOAD(p) mem(size == 4), kept @ G_LOAD(p) mem(size == 4)) => kept;
