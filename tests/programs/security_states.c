// Secure code calls non-secure code and is called by it, and no secret is left in any register that the other side sees.
// The board with the Cortex-M55 has memory that needs no setting up, and runs the code for ARMv8.0-M too.
//! run: m55
//! run v8_0: m55 -mcpu=cortex-m33
//! flags: -mcmse
//! link: -Wl,--section-start=.gnu.sgstubs=0x7f000
//! prints: secure: 0 1
//! prints: narrow result: -32767, 0 leaks
//! prints: float result: 42, 0 leaks
//! prints: entry: -384, 0 leaks
//! prints: leaf entry: 128, 0 leaks
//! prints: float entry: 130819, 0 leaks
#include "check.h"
#include <arm_cmse.h>

enum { SECRET = 0x5ec2e700, OPEN_RAM = 0x20000000, OPEN_WORDS = 128 };
#define AT(address) (*(volatile uint32_t *)(address))

// The non-secure side. It leaves a copy of all registers below its stack, and is careless with what it hands over.
__asm__(".text\n.thumb\n.balign 32\n"
        ".macro look\n"
        "  push {r0-r12, lr}\n mrs r1, apsr\n vmrs r2, fpscr\n push {r1, r2}\n vpush {d0-d15}\n add sp, #192\n"
        ".endm\n"
        ".global open_start, open_callee, open_caller, open_end\n"
        "open_start:\n"
        ".thumb_func\nopen_callee:\n"
        "  look\n vadd.f32 s0, s0, s0\n eor r0, r0, #0x12000000\n mov r4, r0\n mov r7, r0\n mov r11, r0\n bx lr\n"
        ".thumb_func\nopen_caller:\n"
        "  push {r4, lr}\n mov r4, r0\n movw r0, #0xff80\n movt r0, #0x1234\n vmov.f32 s0, #1.5\n blx r4\n"
        "  pop {r4, lr}\n look\n bx lr\n"
        ".balign 32\nopen_end:\n"
        // The C library's linker script does not load the linker's own gateways.
        ".irp name, plain, real, leaf\n"
        ".global \\name\\()_gateway\n.thumb_func\n\\name\\()_gateway: sg\n b.w __acle_se_\\name\\()_entry\n"
        ".endr\n.balign 32\n"
        // Secure, and leaves secrets in all that it may change.
        ".global think\n.thumb_func\nthink:\n"
        "  movw r0, #0xe700\n movt r0, #0x5ec2\n mov r1, r0\n mov r2, r0\n mov r3, r0\n"
        "  .irp n, 0, 1, 2, 3, 4, 5, 6, 7\n vmov d\\n, r0, r0\n .endr\n"
        "  movw r12, #0x9f\n movt r12, #0xf004\n vmsr fpscr, r12\n msr apsr_nzcvq, r12\n mov r12, r0\n bx lr\n");
extern char open_start[], open_end[];
void open_callee(void), open_caller(void), think(void), plain_gateway(void), real_gateway(void), leaf_gateway(void);

#define OPEN(type, function) ((type)OPAQUE((uintptr_t)function))
#define NONSECURE __attribute__((cmse_nonsecure_call))
#define ENTRY __attribute__((cmse_nonsecure_entry))
typedef short NONSECURE Narrow(int);
typedef float NONSECURE Real(float, double, _Float16);
typedef int NONSECURE IntCaller(void *);
typedef float NONSECURE RealCaller(void *);

ENTRY int plain_entry(signed char k) { return think(), k * 3; }
ENTRY float real_entry(unsigned short k, float x) { return think(), x + k; }
ENTRY int leaf_entry(unsigned char k) { return k; }

static int faults;

static void inspect(const char *what, int result, int expected) {
    volatile uint32_t *seen = &AT(OPEN_RAM) + OPEN_WORDS - 48;
    int leaks = seen[32] >> 27 != 0 || (seen[33] & 0xf000009f) != 0;
    for (int i = 0; i < 48; i++) leaks += seen[i] >> 16 == SECRET >> 16, seen[i] = 0;
    printf("%s: %d, %d leaks\n", what, result, leaks);
    faults += leaks + (result != expected);
}

// Fills the saved registers too, and checks that the call keeps them.
#define AMONG_SECRETS(call)                                                                    \
    ({                                                                                         \
        uint32_t a = OPAQUE(SECRET), b = OPAQUE(SECRET), c = OPAQUE(SECRET), d = OPAQUE(SECRET); \
        float x, y;                                                                            \
        __asm__ volatile("vmov %0, %2\n vmov %1, %2" : "=t"(x), "=t"(y) : "r"(a));             \
        think();                                                                               \
        __auto_type result = call;                                                             \
        __asm__ volatile("vmov %0, %1" : "=r"(d) : "t"(x), "t"(y), "r"(d));                    \
        faults += a != SECRET || b != SECRET || c != SECRET || d != SECRET;                    \
        result;                                                                                \
    })

static void open_region(int number, uintptr_t start, uintptr_t end, int is_gateway) {
    AT(0xe000edd8) = number, AT(0xe000eddc) = start, AT(0xe000ede0) = (end - 32) | is_gateway << 1 | 1;
}

int main(void) {
    open_region(0, (uintptr_t)open_start, (uintptr_t)open_end, 0);
    open_region(1, OPEN_RAM, OPEN_RAM + 4 * OPEN_WORDS, 0);
    open_region(2, (uintptr_t)open_end, (uintptr_t)open_end + 32, 1);
    AT(0xe000edd0) = 1;
    // Both sides may use the floating-point unit, and its registers count as secret.
    AT(0xe000ed8c) = 3 << 10, AT(0xe002ed88) = 15 << 20, AT(0xe000ef34) |= 1 << 26;
    __asm__ volatile("msr msp_ns, %0\n dsb\n isb" : : "r"(OPEN_RAM + 4 * OPEN_WORDS) : "memory");
    printf("secure: %d %d\n", cmse_TT(open_start).flags.secure, cmse_TTA(&faults).flags.secure);

    inspect("narrow result", AMONG_SECRETS(OPEN(Narrow *, open_callee)(0x8001)), -0x7fff);
    inspect("float result", AMONG_SECRETS(OPEN(Real *, open_callee)(21, 1, OPAQUE((_Float16)2))), 42);
    inspect("entry", OPEN(IntCaller *, open_caller)(plain_gateway), -384);
    inspect("leaf entry", OPEN(IntCaller *, open_caller)(leaf_gateway), 128);
    inspect("float entry", 2 * OPEN(RealCaller *, open_caller)(real_gateway), 2 * 0xff80 + 3);
    return faults;
}
