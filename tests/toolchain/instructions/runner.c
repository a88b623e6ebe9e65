// Runs the trials in the file TRIALS, and writes their outcomes to the file OUTCOMES.
//
// A trial is a sample's number, STATE_BYTES of registers and WINDOW_BYTES of memory. Its outcome has the same form, with
// 1 in place of the number if the sample branched and 0 if not. After a fault, the first trial with no outcome caused it.

#include <fcntl.h>
#include <stdint.h>
#include <string.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/mman.h>
#endif

extern const void *const samples[];
extern int enter(const void *sample);

_Alignas(16) unsigned char state[STATE_BYTES];

int main(void) {
    void *window = (void *)WINDOW;
#ifdef __linux__
    if (mmap(window, WINDOW_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) != window) return 1;
#endif
    int in = open(TRIALS, O_RDONLY), out = open(OUTCOMES, O_WRONLY | O_CREAT | O_TRUNC, 0644);
    if (in < 0 || out < 0) return 1;

    struct {
        uint32_t word;
        unsigned char state[STATE_BYTES], memory[WINDOW_BYTES];
    } trial;
    while (read(in, &trial, sizeof trial) == sizeof trial) {
        memcpy(state, trial.state, STATE_BYTES);
        memcpy(window, trial.memory, WINDOW_BYTES);
        trial.word = enter(samples[trial.word]);
        memcpy(trial.state, state, STATE_BYTES);
        memcpy(trial.memory, window, WINDOW_BYTES);
        if (write(out, &trial, sizeof trial) != sizeof trial) return 1;
    }
    return close(out);
}
