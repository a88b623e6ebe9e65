// A PIE and a shared library that share data, functions and thread-locals, and override each other's symbols.
//! run: plain_pie x86_64_pie
//! run thumb: plain_pie -mthumb -mcpu=cortex-a7
//! library: parts/library.c
//! link: -pthread
#include <pthread.h>
#include "check.h"

extern int exported[4], *exported_pointer;
extern __thread int library_general, library_initial;
int library_sum(void), library_threads(int), library_switch(int), (*library_own_address(void))(void);

/* The library defines all of these too, and only the first two may be overridden. */
int overridden_data = 1000;
int overridden(void) { return 2000; }
int hidden(void) { return -1; }
int protected(void) { return -2; }
int from_program = 5;
__thread int program_local = 6;
static int *pointers[] = {&exported[2], &from_program};

static void *work(void *step) {
    library_general += 100, library_initial += 200, program_local++;
    library_threads((intptr_t)step);
    printf("thread-locals: %d\n", library_threads((intptr_t)step));
    return NULL;
}

int main(void) {
    exported[1] += 50, *OPAQUE(&pointers[0])[0] += 7;
    printf("sum: %d\n", library_sum());
    printf("addresses: %d %d\n", exported_pointer == &exported[3], library_own_address() == library_sum);
    for (int i = 0; i < 8; i++) mix(library_switch(i));
    report("switch");
    for (intptr_t step = 1; step < 3; step++) {
        pthread_t thread;
        if (pthread_create(&thread, NULL, work, (void *)step) || pthread_join(thread, NULL)) return 1;
    }
    work(NULL);
}
