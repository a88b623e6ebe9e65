// Unoptimised code too is without what `__builtin_constant_p` and `__builtin_object_size` rule out.
//! on: m4 aarch64
//! flags: -O0
//! options: -O0
//! has: at_run_time
//! lacks: too_long|undefined
__attribute__((error("the length is out of range"))) void too_long(void);
void undefined(void), at_run_time(char *, unsigned);

static inline __attribute__((always_inline)) void checked(char *to, unsigned length) {
    _Bool is_known = __builtin_constant_p(length) && length > 0;
    if (__builtin_constant_p(length) && length > 100) too_long();
    if (__builtin_object_size(to, 0) != -1ul) undefined();
    if ((__builtin_constant_p(length) ? length : 0) > 5) undefined();
    if (!__builtin_constant_p(length)) at_run_time(to, length + is_known);
}
void fill(char *to, unsigned length) { checked(to, length); }
