// With -ftrap-function a trap is a call.
//! on: m4 aarch64
//! flags: -ftrap-function=panic -fsanitize=signed-integer-overflow -fsanitize-trap=all
//! has: (?s)(R_\w+\s+panic.*){2}
//! lacks: \s(udf|brk|bkpt)\s
void give_up(void) { __builtin_trap(); }
int checked_sum(int a, int b) { return a + b; }
