// Threads that contend for atomics, and that each keep their own thread-locals in every model.
//! run: linux plain_pie plain_static aarch64 aarch64_pie x86_64 x86_64_pie
//! module: parts/thread_locals.c
//! link: -pthread
#include <pthread.h>
#include "check.h"

enum { THREADS = 4, ROUNDS = 20000 };
#define MODEL(name) __attribute__((tls_model(name)))
__thread int general MODEL("global-dynamic") = 1;
static __thread short local_dynamic MODEL("local-dynamic") = 2;
__thread long long initial MODEL("initial-exec") = 3;
static __thread char local_exec[5000] MODEL("local-exec");
static __thread _Alignas(64) double aligned = 0.5;
extern __thread int elsewhere[3];
int *address_of_elsewhere(void);

static _Atomic uint8_t byte;
static _Atomic uint16_t half;
static _Atomic uint32_t word, lock;
static _Atomic uint64_t wide, swapped;
static unsigned guarded;

static void *work(void *argument) {
    int id = (intptr_t)argument;
    for (int i = 0; i < ROUNDS; i++) {
        byte++, half += 3, word -= id, wide += 0xffffffff;
        uint64_t seen = swapped;
        while (!__c11_atomic_compare_exchange_weak(&swapped, &seen, seen + 0x80000001, __ATOMIC_ACQ_REL, __ATOMIC_RELAXED)) {}
        while (__c11_atomic_exchange(&lock, 1, __ATOMIC_ACQUIRE)) sched_yield();
        guarded++;
        __c11_atomic_store(&lock, 0, __ATOMIC_RELEASE);
        general += id, *OPAQUE(&local_dynamic) ^= i + id, initial += general, local_exec[4999 - i % 7] += id;
        aligned += id, elsewhere[2] += id, address_of_elsewhere()[2]++;
    }
    unsigned misalignment = (uintptr_t)OPAQUE(&aligned) % 64;
    return (void *)(uintptr_t)(general + local_dynamic + initial + local_exec[4998] + (int)aligned + elsewhere[2] + misalignment);
}

int main(void) {
    pthread_t threads[THREADS];
    EACH(i, threads) if (pthread_create(&threads[i], NULL, work, (void *)(i + 1))) return 1;
    EACH(i, threads) {
        void *result;
        pthread_join(threads[i], &result), printf("thread %u: %p\n", i, result);
    }
    printf("main: %d %d %lld %d %g %d\n", general, local_dynamic, initial, local_exec[4999], aligned, elsewhere[2]);
    printf("shared: %u %u %u %llu %llu %u\n", byte, half, word, wide, swapped, guarded);
}
