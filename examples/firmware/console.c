#include "console.h"

// The numbers of Arm's semihosting interface.
enum { WRITE_TEXT = 0x04, EXIT = 0x18, APPLICATION_EXIT = 0x20026, RUN_TIME_ERROR = 0x20023 };

static void ask_host(uintptr_t request, uintptr_t argument) {
    register uintptr_t r0 __asm__("r0") = request, r1 __asm__("r1") = argument;
    __asm__ volatile("bkpt 0xab" : "+r"(r0) : "r"(r1) : "memory");
}

void console_write(const char *text) { ask_host(WRITE_TEXT, (uintptr_t)text); }

void console_write_number(uint32_t number) {
    char digits[11], *first = &digits[10];
    *first = '\0';
    do *--first = '0' + number % 10;
    while (number /= 10);
    console_write(first);
}

void console_exit(int status) {
    for (;;) ask_host(EXIT, status == 0 ? APPLICATION_EXIT : RUN_TIME_ERROR);
}
