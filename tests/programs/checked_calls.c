// -fsanitize=function finds each function's type in the words before it.
//! run: linux aarch64_pie x86_64_pie
//! flags: -fsanitize=function -fsanitize-minimal-runtime
#include <stdio.h>

void __ubsan_handle_function_type_mismatch_minimal(void) { puts("the types differ"); }

static int takes_int(int x) { return x + 1; }
static int takes_unsigned(unsigned x) { return x + 2; }
static int (*volatile call)(int);

int main(void) {
    call = takes_int;
    printf("%d\n", call(1));
    call = (int (*)(int))takes_unsigned;
    printf("%d\n", call(1));
}
