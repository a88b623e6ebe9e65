// AArch64's constraints and modifiers of inline assembly, and its flags as outputs.
//! run: aarch64
#include "check.h"

#define FLAG(condition) \
    PAIRS(uint64_t, #condition, int holds; __asm__("cmp %1, %2" : "=@cc" #condition(holds) : "r"(a), "r"(b)); mix(holds))

uint32_t table[4] = {11, 22, 33, 44};

int main(void) {
    FLAG(eq); FLAG(ne); FLAG(cs); FLAG(hs); FLAG(cc); FLAG(lo); FLAG(mi); FLAG(pl);
    FLAG(vs); FLAG(vc); FLAG(hi); FLAG(ls); FLAG(ge); FLAG(lt); FLAG(gt); FLAG(le);
    PAIRS(uint64_t, "several flags", _Bool carries; long overflows; uint64_t sum;
          __asm__("adds %1, %3, %4" : "=@cccs"(carries), "=r"(sum), "=@ccvs"(overflows) : "r"(a), "r"(b));
          if (carries) mix(sum); mix(overflows));
    SINGLES(uint32_t, "symbol", uint32_t *at; __asm__("adrp %0, %1\n\tadd %0, %0, :lo12:%1" : "=r"(at) : "S"(&table[1])); mix(at[a & 1]));
    SINGLES(uint64_t, "constants", uint64_t r; uint32_t w;
            __asm__("mov %0, %2\n\tmov %w1, %3\n\tadd %0, %0, %4\n\tsub %0, %0, %n5\n\teor %0, %0, %6\n\torr %w1, %w1, %7"
                    : "=r"(r), "=r"(w) : "N"(0x123400000000), "M"(0xffff1234), "I"(4095), "J"(-7), "L"(0xff00ff00ff00ff00), "K"(0xf0));
            mix(r + a), mix(w));
    SINGLES(uint64_t, "zero", uint64_t cell = a; __asm__("str %x1, %0" : "=Q"(cell) : "rZ"(0l)); mix(cell));
    SINGLES(uint64_t, "alternatives", __asm__("eor %0, %0, %1" : "+r,r"(a) : "L,r"(a >> 3)); mix(a));
    PAIRS(int16_t, "clobbers", double x = OPAQUE((double)a); int is_less = a < b;
          __asm__ volatile("movi d8, #0\n\tmovi d9, #0\n\tmov x19, #0\n\tmov x30, #0\n\tcmp x0, x0" : : : "d8", "v9", "w19", "lr", "cc", "p1");
          mix_real(x), mix(is_less));
}
