// Calls functions from each part of CMSIS-DSP, and prints a checksum of what each gives.
#include "arm_math.h"
#include "arm_math_f16.h"
#include "check.h"
#include <string.h>

// Vector code may read a little past the end.
enum { N = 61, ROOM = 320 };
#define DATA(x, T) static _Alignas(16) T a_##x[ROOM], b_##x[ROOM], to_##x[ROOM], spare_##x[ROOM];
#define RUN(x, name, ...)                                    \
    {                                                        \
        __auto_type a = a_##x;                               \
        __typeof__(a) b = b_##x, to = to_##x, spare = spare_##x; \
        memset(to, 0, sizeof to_##x), memset(spare, 0, sizeof spare_##x); \
        __VA_ARGS__;                                         \
        mix_bytes(to, sizeof to_##x), report(#name "_" #x);  \
    }
#define CALL(x, name, ...) RUN(x, name, arm_##name##_##x(__VA_ARGS__))
#define GIVES(x, name, ...) RUN(x, name, to[0] = arm_##name##_##x(__VA_ARGS__))
#define INDEXED(x, name) RUN(x, name, uint32_t index; arm_##name##_##x(a, N, to, &index), mix(index))
#define MATRICES(x, name, ...) \
    RUN(x, name, arm_matrix_instance_##x A = {7, 7, a}, B = {7, 7, b}, C = {7, 7, to}; mix(arm_##name##_##x(__VA_ARGS__)))
DATA(f32, float32_t) DATA(f16, float16_t) DATA(q31, q31_t) DATA(q15, q15_t) DATA(q7, q7_t)

#define ANY_TYPE(x)                                                                                           \
    CALL(x, add, a, b, to, N) CALL(x, mult, a, b, to, N) CALL(x, abs, a, to, N) CALL(x, mean, a, N, to)       \
    CALL(x, copy, a, to, N) INDEXED(x, max) INDEXED(x, absmin) MATRICES(x, mat_trans, &A, &C)                 \
    CALL(x, correlate, a, N, b, 19, to)                                                                       \
    RUN(x, fir, arm_fir_instance_##x S; arm_fir_init_##x(&S, 16, b, spare, N), arm_fir_##x(&S, a, to, N))
#define WIDE_TYPE(x)                                                                                          \
    CALL(x, cmplx_mult_cmplx, a, b, to, N) CALL(x, cmplx_mag, a, to, N) CALL(x, cmplx_conj, a, to, N)         \
    CALL(x, var, a, N, to) CALL(x, rms, a, N, to) MATRICES(x, mat_add, &A, &B, &C)                            \
    RUN(x, cfft, arm_cfft_instance_##x S; arm_cfft_init_64_##x(&S), arm_copy_##x(a, to, 128), arm_cfft_##x(&S, to, 0, 1))
#define FIXED_TYPE(x)                                                                                         \
    CALL(x, shift, a, -3, to, N) CALL(x, scale, a, 77, 2, to, N) CALL(x, conv, a, N, b, 19, to)
#define FLOAT_TYPE(x)                                                                                         \
    CALL(x, dot_prod, a, b, N, to) CALL(x, vexp, a, to, N) GIVES(x, euclidean_distance, a, b, N)              \
    GIVES(x, chebyshev_distance, a, b, N) MATRICES(x, mat_mult, &A, &B, &C) MATRICES(x, mat_cmplx_mult, &A, &B, &C) \
    RUN(x, bilinear_interp, arm_bilinear_interp_instance_##x S = {7, 7, a}; to[0] = arm_bilinear_interp_##x(&S, 2.25, 3.5)) \
    RUN(x, svm_linear_predict, arm_svm_linear_instance_##x S; int32_t chosen;                                 \
        arm_svm_linear_init_##x(&S, 5, 9, 0.25, a, b, (int32_t[]){3, 8});                                     \
        for (int i = 0; i < 20; i++) arm_svm_linear_predict_##x(&S, a + 9 * i, &chosen), mix(chosen))         \
    RUN(x, gaussian_naive_bayes_predict, arm_abs_##x(b, spare, 64), arm_offset_##x(spare, 0.5, spare, 64);    \
        arm_gaussian_naive_bayes_instance_##x S = {9, 3, b, spare, spare + 32, 0.125};                        \
        mix(arm_gaussian_naive_bayes_predict_##x(&S, a, to, spare + 64)))                                     \
    RUN(x, rfft_fast, arm_rfft_fast_instance_##x S; arm_rfft_fast_init_64_##x(&S), arm_copy_##x(a, spare, 64); \
        arm_rfft_fast_##x(&S, spare, to, 0))                                                                  \
    RUN(x, biquad_cascade_df2T, arm_biquad_cascade_df2T_instance_##x S;                                       \
        arm_biquad_cascade_df2T_init_##x(&S, 1, (__typeof__(*a)[]){0.5, 0.25, 0.125, 0.25, -0.5}, spare);     \
        arm_biquad_cascade_df2T_##x(&S, a, to, N))

int main(void) {
    fill(a_q31, sizeof a_q31, 1), fill(b_q31, sizeof b_q31, 77);
    EACH(i, a_q31) {
        a_f16[i] = a_f32[i] = a_q31[i] / 0x1p31f, a_q7[i] = (a_q15[i] = a_q31[i] >> 16) >> 8;
        b_f16[i] = b_f32[i] = b_q31[i] / 0x1p31f, b_q7[i] = (b_q15[i] = b_q31[i] >> 16) >> 8;
    }
    ANY_TYPE(f32) ANY_TYPE(f16) ANY_TYPE(q31) ANY_TYPE(q15) ANY_TYPE(q7)
    WIDE_TYPE(f32) WIDE_TYPE(f16) WIDE_TYPE(q31) WIDE_TYPE(q15)
    FIXED_TYPE(q31) FIXED_TYPE(q15) FIXED_TYPE(q7)
    FLOAT_TYPE(f32) FLOAT_TYPE(f16)
    CALL(f32, quaternion_product, a, b, to, 9) CALL(f32, hamming, to, N) GIVES(f32, sin, a[3]) CALL(f32, sin_cos, 33, to, to + 1)
    MATRICES(q15, mat_mult, &A, &B, &C, spare) MATRICES(q31, mat_mult, &A, &B, &C)
    RUN(q31, vlog, arm_abs_q31(a, spare, N), arm_vlog_q31(spare, to, N))
    RUN(q31, dot_prod, q63_t sum; arm_dot_prod_q31(a, b, N, &sum), mix(sum))
    RUN(f32, q15_to_float, arm_q15_to_float(a_q15, to, N)) RUN(q31, float_to_q31, arm_float_to_q31(a_f32, to, N))
    RUN(f16, float_to_f16, arm_float_to_f16(a_f32, to, N)) RUN(f32, f16_to_float, arm_f16_to_float(a_f16, to, N))
}
