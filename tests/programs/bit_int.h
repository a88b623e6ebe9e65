/* Operands for integers of odd and great widths. */
#include "check.h"

typedef unsigned _BitInt(128) u128;
#define SPREAD(index) ((u128)EDGES[index] << (index % 3 * 32) | (index % 5 == 4 ? ~(u128)0 << 64 : 0))
#define WIDE_PAIRS(T, name, ...) PAIRS_OF(EDGES, SPREAD, T, name, __VA_ARGS__)
#define MIX(T, value) ({ u128 wide_ = (T)(value); mix(wide_), mix(wide_ >> 64); })
