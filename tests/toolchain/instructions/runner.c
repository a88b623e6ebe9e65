// Runs trials from the file that the first argument names, and writes their outcomes to the second.
//
// A trial is a sample's number, STATE_BYTES of registers and WINDOW_BYTES of memory. Its outcome has the same form, with
// 1 in place of the number if the sample branched and 0 if not.

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <signal.h>
#include <stdint.h>

extern const void *const samples[];
extern int enter(const void *sample);

_Alignas(16) unsigned char state[STATE_BYTES];
static FILE *out;

// What has been written says which trial faulted.
static void fault(int signal) {
    (void)signal;
    fflush(out);
    _Exit(0);
}

int main(int argc, char **argv) {
    if (argc != 3) return 2;
    FILE *in = fopen(argv[1], "rb");
    out = fopen(argv[2], "wb");
    void *window = mmap((void *)WINDOW, WINDOW_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (!in || !out || window != (void *)WINDOW) return 1;

    // Samples run with any value in the stack pointer.
    static char handler_stack[1 << 16];
    sigaltstack(&(stack_t){.ss_sp = handler_stack, .ss_size = sizeof handler_stack}, NULL);
    const struct sigaction action = {.sa_handler = fault, .sa_flags = SA_ONSTACK};
    sigaction(SIGSEGV, &action, NULL);
    sigaction(SIGBUS, &action, NULL);
    sigaction(SIGILL, &action, NULL);

    uint32_t word;
    while (fread(&word, sizeof word, 1, in) && fread(state, STATE_BYTES, 1, in) && fread(window, WINDOW_BYTES, 1, in)) {
        word = enter(samples[word]);
        fwrite(&word, sizeof word, 1, out);
        fwrite(state, STATE_BYTES, 1, out);
        fwrite(window, WINDOW_BYTES, 1, out);
    }
    return fclose(out) != 0;
}
