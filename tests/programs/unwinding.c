//! run: linux plain_pie aarch64 x86_64_pie
//! flags: -fexceptions -funwind-tables
//! link: -pthread
// Backtraces pass every kind of frame, and a thread that ends early runs its clean-ups.
#include "check.h"
#include <execinfo.h>
#include <pthread.h>
#include <unistd.h>

static volatile int sink;

NOINLINE static int depth(void) {
    void *frames[64];
    int count = backtrace(frames, COUNT(frames));
    return sink++, count;
}

NOINLINE static int descend(int levels);

NOINLINE static int through_dynamic_frame(int levels) {
    char bytes[OPAQUE(40) + levels];
    fill(bytes, sizeof bytes, 1);
    return descend(levels) + 0 * sink;
}

NOINLINE static int through_large_frame(int levels) {
    _Alignas(64) char bytes[70000];
    fill(bytes, 8, 1);
    return descend(levels) + 0 * sink;
}

NOINLINE static int through_variadic(int levels, ...) {
    __builtin_va_list rest;
    __builtin_va_start(rest, levels);
    double kept = __builtin_va_arg(rest, double);
    int count = descend(levels);
    __builtin_va_end(rest);
    return count + (int)kept - 2;
}

NOINLINE static int descend(int levels) {
    if (levels < 0) return 0;
    int count = levels == 0       ? depth()
                : levels % 3 == 0 ? through_dynamic_frame(levels - 1)
                : levels % 3 == 1 ? through_large_frame(levels - 1)
                                  : through_variadic(levels - 1, 2.5);
    return sink++, count;
}

static void note(int *mark) { printf("cleaned %d\n", *mark); }

NOINLINE static void end_thread(void *is_cancelled) {
    __attribute__((cleanup(note))) int inner = OPAQUE(7);
    while (is_cancelled) pause();
    pthread_exit(0);
}

static void *work(void *is_cancelled) {
    __attribute__((cleanup(note))) int outer = OPAQUE(5);
    end_thread(is_cancelled);
    return 0;
}

int main(void) {
    printf("%d more frames\n", descend(6) - descend(0));
    pthread_t thread;
    pthread_create(&thread, 0, work, 0);
    pthread_join(thread, 0);
    pthread_create(&thread, 0, work, &thread);
    pthread_cancel(thread);
    pthread_join(thread, 0);
}
