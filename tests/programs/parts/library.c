// The shared library of shared_library.c.
#include <stdio.h>

int exported[4] = {1, 2, 3, 4}, *exported_pointer = &exported[3];
int overridden_data = 1;
__attribute__((weak)) int overridden(void) { return 2; }
__attribute__((visibility("hidden"), noinline)) int hidden(void) { return exported[0] + 30; }
__attribute__((visibility("protected"), noinline)) int protected(void) { return exported[0] + 400; }
extern int from_program, absent __attribute__((weak));
static int private = 9;
static int bump(void) { return private++; }
static int (*const volatile table[])(void) = {bump, hidden, overridden};

__thread int library_general = 1;
__thread int library_initial __attribute__((tls_model("initial-exec"))) = 2;
static __thread int first = 3, second;
extern __thread int program_local;

__attribute__((constructor)) static void loaded(void) { puts("library loaded"); }

int library_sum(void) {
    int sum = exported[1] + exported[2] + overridden_data + overridden() + hidden() + protected() + from_program;
    for (int i = 0; i < 3; i++) sum += table[i]();
    return sum + private + (&absent != 0);
}

int (*library_own_address(void))(void) { return library_sum; }

int library_threads(int step) {
    first += step, second += first;
    return library_general++ + library_initial++ * 3 + first * 5 + second * 7 + program_local * 11;
}

int library_switch(int x) {
    switch (x) {
    case 0: return bump();
    case 1: return puts("one") > 0;
    case 2: return hidden() * 2;
    case 3: return private << 4;
    case 5: return overridden() + 1;
    default: return -x;
    }
}
