// Frames that GCC builds, for exceptions to start in, pass through and end in.
#include <cstdio>

static volatile int zero;

struct Note {
    ~Note() { std::puts("  GCC cleaned up"); }
};

void gcc_throws(int code) { throw code; }

void gcc_passes(void (*callee)(int), int code) {
    Note note;
    callee(code);
}

int gcc_catches(void (*callee)(int), int code) {
    int a = zero + 1000, b = zero + 200, c = zero + 30000;
    double d = zero + 400000.5;
    try {
        callee(code);
    } catch (int number) {
        return number + a + b + c + d;
    }
    return 0;
}
