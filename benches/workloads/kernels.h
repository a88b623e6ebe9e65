/* The kernels of kernels.c, and then those of more_kernels.c, as their drivers see them. */
#include <stdint.h>

int32_t dot_q15(const void *, const void *, int);
int64_t energy_q15(const void *, int);
void fir8_q15(void *, const void *, const void *, int);
void complex_mul_q15(void *, const void *, const void *, int);
int32_t dot_q7(const void *, const void *, int);
void add_sat_q15(void *, const void *, const void *, int);
void scale_add_f32(void *, const void *, float, int);
void xor_blocks(void *, const void *, const void *, int);
int copy_odd_keys(void *, const void *, int);
void add_u64(void *, const void *, const void *, int);

uint32_t sad_u8(const void *, const void *, int);
uint32_t sum_u8(const void *, int);
int64_t convolve_q15(const void *, const void *, int);
void low_pass_q15(void *, const void *, int);
void mix_stereo_q15(void *, const void *, int16_t, int16_t, int);
void magnitude_squared_q15(void *, const void *, int);
void brighten_u8(void *, uint8_t, int);
void average_u8(void *, const void *, const void *, int);
void sub_relu_q7(void *, const void *, const void *, int);
void grey_from_rgba(void *, const void *, int);
