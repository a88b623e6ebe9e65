// A function of over 1 MB, which conditional branches, a switch and floating-point constants must reach across.
//! run: linux aarch64 x86_64
//! run shorter: m0plus -DSHORTER
//! reference: O0
#include "check.h"

static volatile int on = 1;

NOINLINE void step(uint32_t a, uint32_t b, uint32_t c, uint32_t d) { mix(a ^ b * 3 ^ c * 5 ^ d * 7); }

/* No two constants are alike or fit an immediate, so a call takes 36 bytes however it is compiled. */
#define WORD (uint32_t)((__COUNTER__ + 1) * 2654435761u)
#define CALL step(WORD, WORD, WORD, WORD);
#define BYTES_288 if (on) { CALL CALL CALL CALL CALL CALL CALL CALL }
#define KB_2 BYTES_288 BYTES_288 BYTES_288 BYTES_288 BYTES_288 BYTES_288 BYTES_288 BYTES_288
#define KB_18 KB_2 KB_2 KB_2 KB_2 KB_2 KB_2 KB_2 KB_2 mix_real(x += WORD + 0.1);
#ifdef SHORTER /* Thumb-1's limits are a few KB, and llc takes minutes over more. */
#define KB_147
#else
#define KB_147 KB_18 KB_18 KB_18 KB_18 KB_18 KB_18 KB_18 KB_18
#endif

NOINLINE static void run(int entry, int rounds, double x) {
    do {
        switch (entry++) {
        case 0: BYTES_288
        case 1: KB_2
        case 2: KB_18
        case 3: if (rounds != 2) { KB_147 KB_147 KB_147 KB_147 KB_147 KB_147 KB_147 KB_18 }
        case 4: BYTES_288
        }
    } while (--rounds);
}

int main(void) {
    for (int entry = 0; entry < OPAQUE(6); entry++) run(entry, OPAQUE(3), OPAQUE(0.5)), report("entry");
}
