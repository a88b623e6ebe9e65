// Two tasks that compute while the clock interrupts them. A switch that lost a register would change a result.
#include "console.h"
#include "kernel.h"

enum { CYCLES_PER_TICK = 10000, TURNS = 20 };

static struct task counter, integrator;
static volatile uint32_t limit = 2000, steps = 4096;
static volatile int finished;

static uint32_t count_primes(void) {
    uint32_t count = 0;
    for (uint32_t n = 2; n < limit; n++) {
        uint32_t divisor = 2;
        while (divisor * divisor <= n && n % divisor != 0) divisor++;
        count += divisor * divisor > n;
    }
    return count;
}

// The area under 4 / (1 + x * x) from 0 to 1, in thousandths.
static uint32_t integrate_pi(void) {
    float sum = 0, width = 1.0f / steps;
    for (uint32_t i = 0; i < steps; i++) {
        float x = (i + 0.5f) * width;
        sum += 4 / (1 + x * x);
    }
    return (uint32_t)(sum * width * 1000);
}

static uint32_t repeat(struct task *own, uint32_t (*compute)(void)) {
    uint32_t first = compute();
    while (own->turns < TURNS)
        if (compute() != first) console_exit(1);
    return first;
}

static void report(const char *what, uint32_t result) {
    uint32_t old = mask_interrupts();
    console_write(what);
    console_write_number(result);
    console_write("\n");
    finished++;
    restore_interrupts(old);
}

static void run_counter(void) {
    report("primes below 2000: ", repeat(&counter, count_primes));
    for (;;) __asm__ volatile("wfi");
}

static void run_integrator(void) {
    uint32_t result = repeat(&integrator, integrate_pi);
    while (finished == 0) __asm__ volatile("wfi");
    report("pi in thousandths: ", result);
    console_exit(0);
}

int main(void) {
    kernel_add(&counter, run_counter);
    kernel_add(&integrator, run_integrator);
    kernel_start(CYCLES_PER_TICK);
}
