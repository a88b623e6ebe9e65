//! run: linux plain_pie aarch64_pie x86_64_pie
//! run sections: x86_64 -ffunction-sections -g -std=c++14
//! gcc: parts/gcc_frames.cpp
//! flags: -w
//! link: -lstdc++
// Exceptions reach the right handler, with every destructor run and every register restored.
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <initializer_list>
#include <stdexcept>

#define NOINLINE __attribute__((noinline))

void gcc_throws(int code);
void gcc_passes(void (*callee)(int), int code);
int gcc_catches(void (*callee)(int), int code);

static volatile int zero;

struct Guard {
    int id;
    ~Guard() { std::printf("  ~%d (%d in flight)\n", id, std::uncaught_exception()); }
};
struct Base { virtual ~Base() {} int base = 3; };
struct Other { virtual ~Other() {} int other = 4; };
struct Derived : Base, Other {};

NOINLINE static void fail(int kind) {
    Guard guard{kind};
    switch (kind) {
    case 1: throw 17;
    case 2: throw "text";
    case 3: throw Derived();
    case 4: throw std::runtime_error("at run time");
    case 5: throw 2.5;
    case 6: gcc_throws(60);
    }
}

NOINLINE static void choose(int kind) {
    try {
        Guard outer{100};
        try {
            Guard inner{101};
            fail(kind);
            std::puts("nothing thrown");
        } catch (const char *text) {
            std::printf("text %s\n", text);
        } catch (const Other &other) {
            std::printf("other %d\n", other.other);
            throw;
        }
    } catch (int number) {
        std::printf("number %d\n", number);
    } catch (const Base &base) {
        std::printf("base %d\n", base.base);
    } catch (const std::exception &error) {
        std::printf("error %s\n", error.what());
    } catch (...) {
        std::puts("something");
    }
}

// It spoils every register that a callee saves.
NOINLINE static void crowded(int kind) {
    long a = zero + 1, b = zero + 2, c = zero + 3, d = zero + 4, e = zero + 5, f = zero + 6, g = zero + 7, h = zero + 8;
    long i = zero + 9, j = zero + 10, k = zero + 11;
    double p = zero + .5, q = zero + 1.5, r = zero + 2.5, s = zero + 3.5, t = zero + 4.5, u = zero + 5.5, v = zero + 6.5;
    volatile char bytes[zero + 5000];
    bytes[0] = 1;
    fail(kind);
    zero = (a ^ b * c ^ d * e ^ f * g ^ h * i ^ j * k) == -1 || p * q + r * s + t * u + v < bytes[0];
}

NOINLINE static void survive(void (*callee)(int)) {
    long a = zero + 21, b = zero + 22, c = zero + 23, d = zero + 24, e = zero + 25, f = zero + 26, g = zero + 27;
    long long wide = zero + 0x123456789;
    double x = zero + 1.25, y = zero + 2.25, z = zero + 3.25;
    for (int kind = 0; kind < 3; kind++) {
        int stage = 0;
        try {
            a += b, x += y, stage = 1;
            callee(0);
            c ^= d, wide *= 3, stage = 2;
            callee(kind);
            e -= f, z *= y, stage = 3;
        } catch (...) {
            g += stage;
        }
        std::printf("%d: %ld %ld %ld %ld %ld %ld %ld %lld %g %g %g\n", stage, a, b, c, d, e, f, g, wide, x, y, z);
    }
}

struct Large { long words[9]; };
NOINLINE static Large many(int a, long b, int c, long d, int e, long f, int g, long h, int i, long j, Large large) {
    fail(a);
    return Large{{b + c + d + e + f + g + h + i + j + large.words[8]}};
}

struct Half {
    Guard first{201};
    Guard second;
    explicit Half(int kind) try : second{(fail(kind), 202)} {} catch (int) { std::puts("constructor failed"); }
};

struct Swallows {
    ~Swallows() {
        try { fail(2); } catch (const char *) { std::puts("caught while unwinding"); }
    }
};

#if __cplusplus < 201703
NOINLINE static void only_numbers(int kind) throw(int) { fail(kind); }
#else
static void only_numbers(int kind) { fail(kind == 5 ? 1 : kind); }
#endif

NOINLINE static void promises(int kind) noexcept { fail(kind); }

int main() {
    for (int kind = 0; kind < 7; kind++) choose(kind);
    survive(crowded);
    survive([](int kind) { gcc_passes(crowded, kind); });
    std::printf("GCC caught %d\n", gcc_catches(crowded, 1));
    for (int kind : {0, 1}) try {
        std::printf("%ld\n", many(kind, 1, 2, 3, 4, 5, 6, 7, 8, 9, Large{{0, 0, 0, 0, 0, 0, 0, 0, 10}}).words[0]);
        Half half(kind + 1);
    } catch (int number) {
        std::printf("number %d\n", number);
    }
    std::exception_ptr kept;
    try { Swallows swallows; fail(4); } catch (...) { kept = std::current_exception(); }
    try { std::rethrow_exception(kept); } catch (const std::runtime_error &error) { std::puts(error.what()); }
#if __cplusplus < 201703
    std::set_unexpected([] { throw 99; });
#endif
    for (int kind : {1, 5}) try { only_numbers(kind); } catch (int number) { std::printf("allowed %d\n", number); }
    std::set_terminate([] { std::puts("terminated"), std::exit(0); });
    try { promises(1); } catch (...) { std::puts("a promise was broken"); }
    return 1;
}
