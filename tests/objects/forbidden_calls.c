// A call that is left of a function marked `error` or `warning`.
//! on: m4 aarch64
//! flags: -DSIZE=64
//! error: `overflow` must not be called: the ring is too small
//! on: m4
//! flags: -DSIZE=64 -O0 -mlong-calls
//! options: -O0
//! error: `overflow` must not be called
//! on: m4
//! flags: -DSIZE=8
//! warning: `slow_path` must not be called: it takes a millisecond
//! lacks: overflow
//! has: slow_path
__attribute__((error("the ring is too small"))) void overflow(void);
__attribute__((warning("it takes a millisecond"))) void slow_path(void);
void send(int urgent) {
    if (SIZE > 32) overflow();
    if (urgent) slow_path();
}
