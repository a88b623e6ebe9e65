// Each family of the intrinsics of arm_mve.h, for each type of lane, and loops that are written with them.
//! run: m55
#include "check.h"
#include <arm_mve.h>

enum { ROUNDS = 24, N = 70 };
static _Alignas(8) uint32_t in[5 * N], out[2 * N];

#define KEEP(value) { __typeof__(value) kept_ = (value); mix_bytes(&kept_, sizeof kept_); }
#define ANY_LANES                                                                                            \
    KEEP(vaddq_m(c, a, b, p)) KEEP(vsubq_m(c, a, b, p)) KEEP(vmulq_m(c, a, b, p)) KEEP(vpselq(a, b, p))      \
    KEEP(vandq_m(c, a, b, p)) KEEP(vorrq_m(c, a, b, p)) KEEP(veorq_m(c, a, b, p)) KEEP(vbicq_m(c, a, b, p))  \
    KEEP(vornq_m(c, a, b, p)) KEEP(vcmpeqq(a, c)) KEEP(vcmpneq_m(a, b, p)) KEEP(vabdq(a, b))                 \
    KEEP(vabdq_m(c, a, b, p)) KEEP(vld1q_z(from, p)) KEEP(vld2q(from)) KEEP(vld4q(from))                     \
    vst2q(to, vld2q(from + 1)), vst4q(to + 64, vld4q(from + 3)), vst1q_p(to + 5, a, p)
#define INTEGER_LANES                                                                                        \
    KEEP(vminq_m(c, a, b, p)) KEEP(vmaxq_m(c, a, b, p)) KEEP(vqaddq_m(c, a, b, p)) KEEP(vqsubq_m(c, a, b, p)) \
    KEEP(vmvnq_m(c, a, p)) KEEP(vhaddq(a, b)) KEEP(vrhaddq_m(c, a, b, p)) KEEP(vhsubq(a, b))                 \
    KEEP(vmulhq(a, b)) KEEP(vrmulhq(a, b)) KEEP(vmlaq_m(c, a, from[9], p)) KEEP(vrshrq(a, 3))                \
    KEEP(vrshrq(a, 8 * sizeof *from)) KEEP(vshrq_m(c, a, 7, p))               KEEP(vshlq_m_n(c, a, 2, p))   \
    KEEP(vaddvq(a)) KEEP(vaddvaq_p(k, a, p)) KEEP(vmladavq(a, b)) KEEP(vmladavaq_p(k, a, b, p))              \
    KEEP(vmaxvq(from[9], a)) KEEP(vminvq_p(from[9], a, p)) KEEP(vabavq(k, a, b)) KEEP(vabavq_p(k, a, b, p))   \
    KEEP(vrshlq_m(c, a, by, p)) KEEP(vqshlq(a, by)) KEEP(vqrshlq(a, (int)k % 9 - 4)) KEEP(vshlq_r(a, k))     \
    KEEP(vqshlq_n(a, 3)) KEEP(vsliq(a, b, 3)) KEEP(vsriq_m(a, b, 5, p)) KEEP(vbrsrq(a, k % 40))              \
    KEEP(vclzq_m(c, a, p)) KEEP(vcaddq_rot90(a, a)) KEEP(vcaddq_rot270_m(c, a, b, p)) KEEP(vrev64q_m(c, a, p)) \
    KEEP(vmlasq_m(a, b, from[9], p)) KEEP(vshlcq(a, &k, 5)) KEEP(vshlcq_m(a, &k, 32, vctp32q(k & 3))) KEEP(k)
#define SIGNED_LANES                                                                                         \
    KEEP(vabsq_m(c, a, p)) KEEP(vnegq_m(c, a, p)) KEEP(vqdmulhq(a, b)) KEEP(vqrdmulhq_m(c, a, a, p))         \
    KEEP(vmlsdavq(a, b)) KEEP(vmladavxq_p(a, b, p)) KEEP(vmlsdavaxq(k, a, b))                           \
    KEEP(vclsq(a)) KEEP(vqabsq_m(c, a, p)) KEEP(vqshluq(a, 2)) KEEP(vhcaddq_rot90(a, b)) KEEP(vmaxavq_p(3, a, p)) \
    KEEP(vqdmladhq(a, a, b)) KEEP(vqrdmlsdhxq_m(c, a, b, p)) KEEP(vqrdmlahq(a, b, from[9])) KEEP(vqdmlashq(a, b, from[9]))
#define LONG_SUMS KEEP(vmlaldavq(a, b)) KEEP(vmlaldavaq_p(k * 0x12345678ull, a, b, p))
#define HALVES(wide)                                                                                         \
    KEEP(vmullbq_int(a, b)) KEEP(vmulltq_int(a, b)) KEEP(vmulltq_int_m(wide, a, b, vctp32q(k % 5)))           \
    KEEP(vqmovnbq(c, wide)) KEEP(vqmovntq_m(c, wide, vctp32q(k & 3))) KEEP(vshrnbq(c, wide, 3))              \
    KEEP(vqshrntq(c, wide, 5)) KEEP(vqrshrnbq(c, wide, 8)) KEEP(vshlltq(a, 8)) KEEP(vmovntq_m(c, wide, vctp32q(k & 3)))
#define WORDS                                                                                                \
    uint32x4_t at = vidupq_u32((uint32_t)(to + 40), 8);                                                      \
    uint64x2_t far = vreinterpretq_u64(vidupq_n_u32(1, 2) & (uint32x4_t){7, 0, 7, 0});                       \
    KEEP(vrmlaldavhaq_p(k, a, b, p)) KEEP(vadcq_m(c, a, b, &k, p)) KEEP(vsbcq(a, b, &k)) KEEP(k)             \
    KEEP(vmullbq_int_m(far, a, b, vctp64q(k & 3))) KEEP(vldrdq_gather_shifted_offset((uint64_t *)in, far))   \
    vstrwq_scatter_base_wb_p(&at, 4, a, p);                                                                  \
    KEEP(vldrwq_gather_base_wb_u32(&at, -8)) KEEP(vldrwq_gather_base_z_u32(at, 8, p))
#define LONG_SHIFTS(x, n)                                                                                    \
    KEEP(asrl(x, n)) KEEP(lsll(x, n)) KEEP(sqrshrl(x, n)) KEEP(uqrshll_sat48(x, n)) KEEP(sqshll(x, 7))       \
    KEEP(urshrl(x, 32)) KEEP(sqrshr(x, n)) KEEP(uqshl(x, 3)) KEEP(srshr(x, 9)) KEEP(lsll(k, k))
#define FLOAT_LANES(bits)                                                                                    \
    KEEP(vfmaq_m(c, a, b, p)) KEEP(vminnmq_m(c, a, b, p)) KEEP(vabsq_m(c, a, p)) KEEP(vnegq_m(c, a, p))      \
    KEEP(vfmsq(c, a, b)) KEEP(vcmulq_rot90(a, b)) KEEP(vcmlaq_rot270_m(a, a, b, p)) KEEP(vcaddq_rot90(a, b)) \
    KEEP(vmaxnmvq(from[9], a)) KEEP(vminnmavq_p(from[9], a, p)) KEEP(vmaxnmaq_m(a, b, p)) KEEP(vrndnq_m(c, a, p)) \
    KEEP(vcvtq_n_s##bits##_f##bits(a, 3)) KEEP(vcvtq_n(by, 5)) KEEP(vcvtaq_u##bits##_f##bits(a)) KEEP(vcvtq_m(c, by, p))
#define OFFSETS(bits, letter)                                                                                \
    __auto_type near = vidupq_u##bits(k & 7, 4) & 28;                                                        \
    KEEP(viwdupq_u##bits(k & 6, 8, 2)) KEEP(vdwdupq_m(near, k & 6, 8, 1, p))                                 \
    KEEP(vddupq_u##bits(k, 2)) KEEP(vldr##letter##q_gather_offset(from, near))                               \
    KEEP(vldr##letter##q_gather_offset_z(from, near, p))                                                     \
    vstr##letter##q_scatter_offset_p(to + 32, vidupq_n_u##bits(0, 4), a, p);

#define TEST(T, bits, ...)                                                                                   \
    NOINLINE static void round_##T(const T *from, T *to, uint32_t k) {                                       \
        __auto_type a = vld1q(from);                                                                         \
        __typeof__(a) b = vld1q(from + 16), c = vld1q(from + 32);                                            \
        mve_pred16_t p = vcmpneq(vandq(vld1q((const uint##bits##_t *)in + k % 64), vdupq_n_u##bits(1)), 0);  \
        __auto_type by = vshrq(vld1q((const int##bits##_t *)in + k % 32), bits - 5);                         \
        __VA_ARGS__;                                                                                         \
        ANY_LANES;                                                                                           \
    }                                                                                                        \
    static void test_##T(void) {                                                                             \
        for (int i = 0; i < ROUNDS; i++) round_##T((T *)in + 7 * i, (T *)out, in[i]), mix_bytes(out, sizeof out); \
        report(#T);                                                                                          \
    }
TEST(int8_t, 8, INTEGER_LANES SIGNED_LANES HALVES(vreinterpretq_s16(b)))
TEST(uint8_t, 8, INTEGER_LANES OFFSETS(8, b) KEEP(vqmovunbq(c, vreinterpretq_s16(b))) KEEP(vmulltq_poly(a, b)))
TEST(int16_t, 16, INTEGER_LANES SIGNED_LANES LONG_SUMS HALVES(vreinterpretq_s32(b)) OFFSETS(16, h))
TEST(uint16_t, 16, INTEGER_LANES LONG_SUMS HALVES(vreinterpretq_u32(b)))
TEST(int32_t, 32, INTEGER_LANES SIGNED_LANES LONG_SUMS KEEP(vaddlvq(a)) KEEP(vmlsldavxq(a, b))
     KEEP(vrmlsldavhxq(a, b)) KEEP(vqdmulltq(a, b)) LONG_SHIFTS(*(int64_t *)(in + k % 64 * 2), (int)(k % 90) - 45))
TEST(uint32_t, 32, INTEGER_LANES OFFSETS(32, w) KEEP(vaddlvq_p(a, p)) KEEP(vldrwq_gather_shifted_offset(from, a & 15))
     WORDS)
TEST(float, 32, FLOAT_LANES(32) KEEP(vcvttq_f16_f32(vreinterpretq_f16(b), a)))
TEST(float16_t, 16, FLOAT_LANES(16) KEEP(vcvtbq_f32_f16(a)))

NOINLINE void add_q15(int16_t *to, const int16_t *a, const int16_t *b, int n) {
    for (; n > 0; n -= 8, to += 8, a += 8, b += 8) {
        mve_pred16_t p = vctp16q(n);
        vst1q_p(to, vqaddq(vld1q_z(a, p), vld1q_z(b, p)), p);
    }
}

NOINLINE int64_t dot_q31(const int32_t *a, const int32_t *b, int n) {
    int64_t sum = 0;
    do {
        mve_pred16_t p = vctp32q(n);
        sum = vmlaldavaq_p(sum, vld1q_z(a, p), vld1q_z(b, p), p);
        a += 4, b += 4, n -= 4;
    } while (n > 0);
    return sum;
}

NOINLINE uint8_t largest(const uint8_t *a, int n) {
    uint8x16_t most = vdupq_n_u8(0);
    for (; n > 0; n -= 16, a += 16) most = vmaxq_m(most, most, vld1q_z(a, vctp8q(n)), vctp8q(n));
    return vmaxvq((uint8_t)0, most);
}

int main(void) {
    fill(in, sizeof in, 1);
    for (int i = 0; i < 5 * N; i += 3) in[i] = EDGES[in[i] % COUNT(EDGES)] * (i & 4 ? 0x10001 : 1);
    test_int8_t(), test_uint8_t(), test_int16_t(), test_uint16_t(), test_int32_t(), test_uint32_t();
    for (int n = 0; n <= OPAQUE(N); n++) {
        add_q15((int16_t *)out + 8, (int16_t *)in, (int16_t *)in + N, n), mix_bytes(out, sizeof out);
        mix(dot_q31((int32_t *)in, (int32_t *)in + N, n)), mix(largest((uint8_t *)in + n, n));
    }
    report("loops");
    EACH(i, in) __builtin_memcpy(&in[i], &(float){(int8_t)(i * 37) / 4.0f}, 4);
    test_float();
    for (int i = 0; i < 10 * N; i++) __builtin_memcpy((char *)in + 2 * i, &(_Float16){(int8_t)(i * 37) / 8.0f}, 2);
    test_float16_t();
}
