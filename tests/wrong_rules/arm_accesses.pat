// Accesses and fences on a CPU that may need alignment.

//! on thumbv7m-none-eabi

// Wrong: without `unaligned_access`, two bytes load from an odd address, and a halfword faults.
//! says unaligned_access
select two_bytes: G_OR:s32(low @ G_ZEXTLOAD(p) mem(size == 1), G_SHL(G_ZEXTLOAD(G_PTR_ADD(p, 1)) mem(size == 1), 8))
    => LDRHi(p, 0) mem(from = low, size = 2);

// Wrong: two halfwords are aligned only to two.
//! says multiple of 4
select two_halves: G_OR:s32(low @ G_ZEXTLOAD(p) mem(size == 2, align >= 2), G_SHL(G_ZEXTLOAD(G_PTR_ADD(p, 2)) mem(size == 2), 16))
    => LDRi(p, 0) mem(from = low, size = 4);

// Wrong: the middle of an aligned word is odd.
//! says multiple of 2
select middle: G_ZEXT_INREG:s32(G_LSHR(G_LOAD(p) mem(size == 4, align >= 4), 8), 16) => LDRHi(p, 1) mem(offset = 1, size = 2);

// Wrong: the same as two loads, for stores.
//! says unaligned_access
select two_stores: G_STORE:s32(G_LSHR(x, 8), G_PTR_ADD(p, 1)) mem(size == 1) after low @ G_STORE(x, p) mem(size == 1)
    => STRHi(x, p, 0) mem(from = low, size = 2);

// Wrong: the guard is the wrong way round.
//! says unaligned_access
select when_strict: G_OR:s32(low @ G_ZEXTLOAD(p) mem(size == 1), G_SHL(G_ZEXTLOAD(G_PTR_ADD(p, 1)) mem(size == 1), 8))
    if !has(unaligned_access) => LDRHi(p, 0) mem(from = low, size = 2);

// Wrong: it is the second byte whose address is even.
//! says multiple of 2
select other_aligned: G_OR:s32(low @ G_ZEXTLOAD(p) mem(size == 1), G_SHL(G_ZEXTLOAD(G_PTR_ADD(p, 1)) mem(size == 1, align >= 2), 8))
    => LDRHi(p, 0) mem(from = low, size = 2);

// Wrong: an exclusive load faults on an odd address whatever the CPU.
//! says multiple of 2
select acquired_half: G_ZEXTLOAD:s32(p) mem(size == 2) if has(unaligned_access) => LoadAcquireHalf(p);

// Wrong: a byte may be the last of its page.
//! says accesses a byte
select whole_word: G_LOAD:s8(p) mem(size == 1, align >= 4) => LDRi(p, 0) mem(size = 4);

// Wrong: the next byte is another's.
select whole_half: G_STORE:s8(x, p) mem(size == 1, align >= 2) => STRHi(x, p, 0) mem(size = 2);

// Wrong: a store may be of fewer bytes than its value has.
select any_size: G_STORE:s32(x, p) mem(align >= 4) => STRi(x, p, 0);

// Wrong: with an alignment of a megabyte, the memory operand is a byte off.
select rare_alignment: G_LOAD:s32(p) mem(size == 4, align == 4 || align == 1 << 20) => LDRi(p, 0) mem(offset = align >> 20);

// Wrong: the compiler's barrier holds no other core back.
//! says orders less
select no_instruction: G_FENCE(_, 1) => CompilerBarrier();

// Wrong: nor does a flush of the pipeline.
select flush: G_FENCE(_, 1) => ISBi(15);

// Wrong: the plain exclusive load acquires nothing.
//! says orders less
select unordered_exclusive: G_ARM_LDAEX(p) mem(size == 4, align >= 4) => LDREXWord(p);

// Wrong: the plain exclusive store releases nothing.
//! says orders less
select unreleased_exclusive: G_ARM_STLEX(x, p) mem(size == 4, align >= 4) => STREXWord(x, p);

// Wrong: an update that changes nothing is still no load.
select idle_update: G_ATOMICRMW_OR:s32(p, 0) mem(size == 4, align >= 4) => LDRi(p, 0);

// Wrong: a device would see a read that the program does not make.
//! says volatile
select store_by_exchange: G_STORE:s32(x, p) mem(size == 4, align >= 4) => { ExchangeWord(p, x) };

// Wrong: the clause now lets ordered loads through to the plain instruction.
//! says orders less
legalize G_LOAD { legal s32 mem(size == 4, align >= 4, atomic); }
select ordered_as_plain: G_LOAD:s32(p) mem(size == 4, atomic) => LDRi(p, 0);

// Wrong: the clause now lets unaligned words through on every CPU.
//! says unaligned_access
legalize G_LOAD { legal s32 mem(size == 4); }
select any_word: G_LOAD:s32(p) mem(size == 4) => LDRi(p, 0);
