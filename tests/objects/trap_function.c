// With -ftrap-function every kind of trap is a call.
//! on: m4 aarch64
//! flags: -ftrap-function=panic -fsanitize=signed-integer-overflow -fsanitize-trap=all
//! has: (?s)(R_\w+\s+panic.*){3}
//! lacks: \s(udf|brk|bkpt)\s
void give_up(void) { __builtin_trap(); }
int pause_at(int x) { __builtin_debugtrap(); return x; }
int checked_sum(int a, int b) { return a + b; }
