// Assembly in a file for ARM mode is ARM code, though the code round it is Thumb-2.
//! run: plain_pie plain_static
//! emit: asm
#include <stdio.h>

__asm__(".text\n.p2align 2\n.type pc_here, %function\npc_here: mov r0, pc\n bx lr");
char *pc_here(void);

__attribute__((noinline)) static int pc_lead(void) {
    int lead;
    __asm__ volatile("1: mov %0, pc\n adr r3, 1b\n sub %0, %0, r3" : "=&r"(lead) : : "r3");
    return lead;
}

// A shift by a register within another instruction, and conditions with no IT, are ARM's alone.
__attribute__((noinline)) static int scaled_or_reversed(int a, int b, int n) {
    __asm__("cmp %0, #0\n addge %0, %0, %1, lsl %2\n rsclt %0, %0, %1" : "+r"(a) : "r"(b), "r"(n) : "cc");
    return a;
}

__attribute__((target("thumb"), noinline)) static int in_thumb(int x) {
    __asm__("cbz %0, 1f\n adds %0, #5\n1:" : "+l"(x) : : "cc");
    return x;
}

// Each entry lies where the source puts it.
__attribute__((naked)) static int table(void) { __asm__("b 1f\n b 2f\n1: mov r0, #10\n bx lr\n2: mov r0, #20\n bx lr"); }

int main(void) {
    char *volatile start = (char *)table;
    printf("%d %d\n", table(), ((int (*)(void))(start + 4))());
    printf("%d %d\n", (int)(pc_here() - (char *)pc_here), pc_lead());
    for (volatile int a = -2; a < 3; a++) printf("%d %d\n", scaled_or_reversed(a, 7, 2), in_thumb(a));
}
