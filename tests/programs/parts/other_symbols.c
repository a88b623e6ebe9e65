// The second module of symbols.c.
#include <stdio.h>

int replaced(void) { return -1; }
int replaced_data = -3;
const int replaced_constant = -4;
int weak_alias(int x) { return -x; }
int common[4];
static volatile int same_name = -5;
__attribute__((visibility("hidden"))) int hidden_data = -6;
__attribute__((section("entries"), used)) static const int second_entry = 20;

int other_same_name(void) { return same_name; }
int other_common(void) { return common[2]; }

__attribute__((constructor(200))) static void between(void) { puts("constructor 200"); }
