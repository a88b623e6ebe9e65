// Weak and common symbols, aliases, sections, visibility, odd names, and constructors with priorities.
//! run: linux plain_pie plain_static m3 m0plus x86_64 x86_64_pie
//! run sections: linux -ffunction-sections -fdata-sections
//! module: parts/other_symbols.c
//! flags: -fcommon
#include "check.h"

#define WEAK __attribute__((weak))
WEAK int replaced(void) { return 1; }
WEAK int kept(void) { return 2; }
WEAK int replaced_data = 3;
WEAK const int replaced_constant = 4;
WEAK extern int absent_data;
WEAK int absent(void);
static int (*volatile absent_pointer)(void) = absent;
int common[4];
static volatile int same_name = 5;
int other_same_name(void), other_common(void);
__attribute__((visibility("hidden"))) extern int hidden_data;

int original(int x) { return x * same_name; }
int alias(int) __attribute__((alias("original")));
int weak_alias(int) __attribute__((weak, alias("original")));
int array[3] = {6, 7, 8};
extern int array_alias[3] __attribute__((alias("array")));
int größe = 9, renamed __asm__("with.dots$") = 10;

__attribute__((section("entries"), used)) static const int first_entry = 100;
extern const int __start_entries[], __stop_entries[];
__attribute__((section(".data.chosen"))) int chosen_data = 11;
__attribute__((section(".text.chosen"), noinline)) static int chosen_code(int x) { return original(x) + chosen_data; }
__attribute__((aligned(64))) int aligned_code(void) { return 12; }

__attribute__((constructor)) static void unranked(void) { puts("constructor"); }
__attribute__((constructor(1000))) static void late(void) { puts("constructor 1000"); }
__attribute__((constructor(101))) static void early(void) { puts("constructor 101"); }
__attribute__((destructor(101))) static void last(void) { puts("destructor 101"); }
__attribute__((destructor)) static void first(void) { puts("destructor"); }

int main(void) {
    printf("weak: %d %d %d %d\n", replaced(), kept(), replaced_data, *OPAQUE(&replaced_constant));
    printf("absent: %d %d %d\n", &absent_data != NULL, absent ? absent() : -1, absent_pointer != NULL);
    common[2] = 13, array_alias[1]++;
    printf("linkage: %d %d %d %d\n", other_common(), same_name, other_same_name(), hidden_data);
    printf("aliases: %d %d %d %d\n", alias(2), weak_alias(3), OPAQUE(&alias)(4), OPAQUE(&array[0])[1]);
    printf("names: %d %d\n", größe, renamed);
    int sum = 0;
    for (const int *entry = __start_entries; entry < OPAQUE(&__stop_entries[0]); entry++) sum += *entry;
    printf("sections: %d %d %d\n", sum, chosen_code(OPAQUE(2)), (int)((uintptr_t)OPAQUE(&aligned_code) & 62));
}
