// Statements of assembly share macros, labels and sections with each other, and symbols with compiled code.
//! run: linux m4 m55
//! run pic: linux -fPIC
// llc takes a macro for one instruction, and its optimised build prints something else.
//! reference: O0
#include "check.h"

__asm__(".macro scale register, by=3\n .rept \\by\n adds \\register, \\register\n .endr\n .endm\n"
        ".pushsection .rodata\n .balign 4\n .type table, %object\n table: .word 5, 7\n .popsection\n"
        ".set STEP, 12");
extern const uint32_t table[] __attribute__((visibility("hidden")));

__attribute__((used, noinline)) static uint32_t helper(uint32_t x) { return x * 7 + 1; }
__attribute__((naked, noinline)) static uint32_t through_helper(uint32_t x) {
    __asm__("push {r4, lr}\n ldr r4, =0x12345678\n bl helper\n eors r0, r4\n pop {r4, pc}");
}

static uint32_t (*volatile chosen)(uint32_t) = helper;
static __thread uint32_t per_thread = 9;

// A jump table, a computed jump and a loop round assembly whose size only the assembler knows.
NOINLINE static uint32_t mixed(uint32_t x) {
    static void *const exits[] = {&&even, &&odd};
    for (int round = 0; round < 3; round++) {
        switch (x % 7) {
        case 0: __asm__("scale %0" : "+l"(x) : : "cc"); break;
        case 1: __asm__("scale %0, by=200" : "+l"(x) : : "cc"); x += 5; break;
        case 2: __asm__("add %0, #STEP" : "+r"(x)); break;
        case 3: x = helper(x); break;
        case 4: x ^= table[x >> 3 & 1]; break;
        case 5: x += per_thread++; break;
        default: x = chosen(x) + (chosen == helper);
        }
    }
    goto *exits[x & 1];
even:
    return x / 2;
odd:
    return 3 * x + 1;
}

int main(void) {
    SINGLES(uint32_t, "naked", mix(through_helper(a)));
    SINGLES(uint32_t, "mixed", for (uint32_t i = 0; i < 7; i++) mix(mixed(a + i)));
}
