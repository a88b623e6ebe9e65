// `security_states.c` for ARMv8-M Baseline, on the same board. It passes no floats, so the C library's convention suits it.
//! run baseline: m55 -mcpu=cortex-m23 -mfloat-abi=soft
//! flags: -mcmse
//! link: -Wl,--section-start=.gnu.sgstubs=0x7f000 -Wl,--no-warn-mismatch
//! prints: call: -32767, 0 leaks
//! prints: entry: -384, 0 leaks
#include "check.h"

enum { SECRET = 0x5ec2e700, OPEN_RAM = 0x20000000, OPEN_WORDS = 128, SEEN = 15 };
#define AT(address) (*(volatile uint32_t *)(address))

// The non-secure side leaves a copy of all registers below its stack, and is careless with what it hands over.
__asm__(".text\n.thumb\n.balign 32\n"
        ".macro look\n"
        "  push {r0-r7, lr}\n mov r1, r8\n mov r2, r9\n mov r3, r10\n push {r1-r3}\n"
        "  mov r1, r11\n mov r2, r12\n mrs r3, apsr\n push {r1-r3}\n add sp, #60\n"
        ".endm\n"
        ".global open_start, open_callee, open_caller, open_end\n"
        "open_start:\n"
        ".thumb_func\nopen_callee:\n look\n movt r0, #0x1200\n mov r4, r0\n mov r7, r0\n mov r11, r0\n bx lr\n"
        ".thumb_func\nopen_caller:\n"
        "  push {r4, lr}\n mov r4, r0\n movw r0, #0xff80\n movt r0, #0x1234\n blx r4\n"
        "  ldr r4, [sp, #4]\n mov lr, r4\n pop {r4}\n add sp, #4\n look\n bx lr\n"
        ".balign 32\nopen_end:\n"
        ".global gateway\n.thumb_func\ngateway: sg\n b.w __acle_se_entry\n"
        ".balign 32\n"
        ".global think\n.thumb_func\nthink:\n"
        "  movw r0, #0xe700\n movt r0, #0x5ec2\n mov r1, r0\n mov r2, r0\n mov r3, r0\n mov r12, r0\n cmp r0, r0\n bx lr\n");
extern char open_start[], open_end[];
void open_callee(void), open_caller(void), think(void), gateway(void);

typedef short __attribute__((cmse_nonsecure_call)) Narrow(int);
typedef int __attribute__((cmse_nonsecure_call)) Caller(void *);
__attribute__((cmse_nonsecure_entry)) int entry(signed char k) { return think(), k * 3; }

static void inspect(const char *what, int result) {
    volatile uint32_t *seen = &AT(OPEN_RAM) + OPEN_WORDS - SEEN;
    int leaks = seen[2] >> 27 != 0;
    for (int i = 0; i < SEEN; i++) leaks += seen[i] >> 16 == SECRET >> 16, seen[i] = 0;
    printf("%s: %d, %d leaks\n", what, result, leaks);
}

static void open_region(int number, uintptr_t start, uintptr_t end, int is_gateway) {
    AT(0xe000edd8) = number, AT(0xe000eddc) = start, AT(0xe000ede0) = (end - 32) | is_gateway << 1 | 1;
}

int main(void) {
    open_region(0, (uintptr_t)open_start, (uintptr_t)open_end, 0);
    open_region(1, OPEN_RAM, OPEN_RAM + 4 * OPEN_WORDS, 0);
    open_region(2, (uintptr_t)open_end, (uintptr_t)open_end + 32, 1);
    AT(0xe000edd0) = 1;
    __asm__ volatile("msr msp_ns, %0\n dsb\n isb" : : "r"(OPEN_RAM + 4 * OPEN_WORDS) : "memory");

    uint32_t a = OPAQUE(SECRET), b = OPAQUE(SECRET);
    register uint32_t high __asm__("r11") = SECRET;
    __asm__ volatile("" : "+r"(high));
    think();
    inspect("call", ((Narrow *)OPAQUE((uintptr_t)open_callee))(0x8001));
    __asm__ volatile("mov %0, r11" : "=l"(b));
    inspect("entry", ((Caller *)OPAQUE((uintptr_t)open_caller))(gateway));
    return a != SECRET || b != SECRET;
}
