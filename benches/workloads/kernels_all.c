/* Runs every kernel in one image, and prints a line for each. */
#define KERNEL 0
#define main run_kernel
#include "kernels_main.c"
#undef main

enum { KERNELS = 10 };

int main(void) {
    for (kernel = 0; kernel < KERNELS; kernel++) {
        for (int i = 0; i < WORDS; i++) out[i] = 0;
        printf("kernel %d: ", kernel);
        run_kernel();
    }
    return 0;
}
