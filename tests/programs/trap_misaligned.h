/* With -DTRAP_MISALIGNED, tells a Cortex-M to fault on misaligned accesses.
   The C library makes some itself, so turn this off before printing. */
static void trap_misaligned(int on) {
#ifdef TRAP_MISALIGNED
    volatile unsigned *control = (unsigned *)0xe000ed14;
    enum { UNALIGN_TRP = 8 };
    *control = on ? *control | UNALIGN_TRP : *control & ~UNALIGN_TRP;
#endif
}
