// Orderings on a machine that selects them.

//! on aarch64-linux-gnu

// Wrong: later accesses may pass a plain load.
//! says orders less
select plain_load: G_LOAD:s64(p) mem(size == 8, ordering == Ordering.acquire) => LDRXi(p, 0);

// Wrong: earlier accesses may pass a plain store.
//! says orders less
select plain_store: G_STORE:s64(x, p) mem(size == 8, ordering == Ordering.release) => STRXi(x, p, 0);

// Wrong: the rule has not asked whether the load is atomic.
//! says orders less
select any_load: G_LOAD:s32(p) mem(size == 4) => LDRWi(p, 0);

// Wrong: the same, for a load that is folded.
//! says orders less
select folded_load: G_SEXT:s64(G_LOAD:s32(p) mem(size == 4)) => LDRSWi(p, 0);

// Wrong: the fence is on the wrong side of the load.
//! says orders less
select fence_first: G_LOAD:s64(p) mem(size == 8, ordering == Ordering.acquire) => { DMB(); LDRXi(p, 0) };

// Wrong: the fence is on the wrong side of the store.
//! says orders less
select fence_last: G_STORE:s64(x, p) mem(size == 8, ordering == Ordering.release) => { STRXi(x, p, 0); DMB() };

// Wrong: this fence does not wait for earlier stores.
//! says orders less
select light_release: G_STORE:s64(x, p) mem(size == 8, ordering == Ordering.release) => { DMB_LOAD(); STRXi(x, p, 0) };

// Wrong: a later load may pass the store.
//! says orders less
select only_released: G_STORE:s64(x, p) mem(size == 8, ordering == Ordering.seq_cst) => { DMB(); STRXi(x, p, 0) };

// Wrong: the load may pass an earlier STLR.
//! says orders less
select only_acquired: G_LOAD:s64(p) mem(size == 8, ordering == Ordering.seq_cst) => { let x = LDRXi(p, 0); DMB(); x };

// Wrong: it does not wait for earlier stores.
//! says orders less
select light_fence: G_FENCE(release, 1) => DMB_LOAD();

// Wrong: the same, for every ordering.
//! says orders less
select always_light: G_FENCE(_, 1) => DMB_LOAD();

// Wrong: only some CPUs read a pair at one instant.
//! says atomic
select plain_pair: G_LOAD_PAIR(p) mem(size == 16, align >= 16, ordering == Ordering.monotonic) => LDPX(p, 0);

// Wrong: this form has no fence.
//! says orders less
select relaxed_pair: G_LOAD_PAIR(p) mem(size == 16, align >= 16) => LoadPairRelaxed(p);

// Wrong: this form has no fence after it.
//! says orders less
select released_pair: G_STORE_PAIR(low, high, p) mem(size == 16, align >= 16) => StorePairRelease(low, high, p);

// Wrong: an ordered load faults on an odd address whatever the CPU.
//! says multiple of 8
select always_ordered: G_LOAD:s64(p) mem(size == 8, !atomic) => LDARX(p);
