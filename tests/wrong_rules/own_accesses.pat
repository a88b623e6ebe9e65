// What a machine's declarations say of its accesses.

register r0..r7: 32;
class GPR: s32 = r0..r7;
bank gpr { s32 | ptr32 => GPR; }

inst LOAD(out d: GPR, at: GPR) { asm "load {d}, {at}"  bits (1):16 d:8 at:8  does d = load32(at)  reaches 0 }
inst FLASH(out d: GPR, at: GPR) { asm "flash {d}, {at}"  bits (2):16 d:8 at:8  does d = load32(at)  reaches 1 }
inst PUT(x: GPR, at: GPR) { asm "put {x}, {at}"  bits (3):16 x:8 at:8  does store(at, x) }
inst HALVES(out d: GPR, at: GPR) { asm "halves {d}, {at}"  bits (4):16 d:8 at:8  does d = load16(at + 2) ++ load16(at) }
inst BUMP(out d: GPR, at: GPR, x: GPR) {
    asm  "bump {d}, {at}, {x}"
    bits (5):8 d:8 at:8 x:8
    does { let old = load32(at); store(at, old + x); d = old }
}
inst WAIT() { asm "wait"  bits (6):32  does barrier }

// Wrong: the load may be from another address space.
//! says address space 0
select any_space: G_LOAD:s32(p) mem(size == 4) => LOAD(p);

// Wrong: the instruction reads the other space.
//! says address space 1
select other_space: G_LOAD:s32(p) mem(size == 4, space == 0) => FLASH(p);

// Wrong: there are more than two spaces.
//! says address space 1
select all_others: G_LOAD:s32(p) mem(size == 4, space != 0) => FLASH(p);

// Wrong: another thread may write between the two halves.
//! says atomic
select torn: G_LOAD:s32(p) mem(size == 4, align >= 4, ordering == Ordering.unordered) => HALVES(p);

// Wrong: a store across two words may be torn.
//! says atomic
select straddling: G_STORE:s32(x, p) mem(size == 4, ordering == Ordering.monotonic) => PUT(x, p);

// Wrong: nothing says that the instruction locks the word.
//! says atomic
select unlocked: G_ATOMICRMW_ADD:s32(p, x) mem(size == 4, align >= 4, ordering == Ordering.monotonic) => BUMP(p, x);

// Wrong: nothing says that the barrier holds other threads back.
//! says orders less
select undeclared: G_FENCE(_, 1) => WAIT();
