// An exception may come while the floating-point unit is off, so a handler touches it only if it must or is asked to.
//! on: linux
//! flags: -DKIND=interrupt
//! lacks: \sv(push|mrs)
//! on: linux m4
//! flags: -DKIND=interrupt_save_fp
//! has: vmrs(?s:.*)vpush\s+\{d0, d1, d2, d3, d4, d5, d6, d7\}
//! on: plain_pie
//! flags: -DKIND=interrupt
//! has: 00000000 +\d+ FUNC .* on_timer
//! has: sub\s+pc, pc, #3
void acknowledge(void);
__attribute__((KIND("IRQ"))) void on_timer(void) { acknowledge(); }
