// The addresses and bits of the system control space, for both C and assembly.
#pragma once

#define SYSTICK_CONTROL 0xe000e010
#define SYSTICK_RELOAD 0xe000e014
#define SYSTICK_VALUE 0xe000e018
#define SYSTICK_ENABLE (1 << 0)
#define SYSTICK_INTERRUPTS (1 << 1)
#define SYSTICK_CORE_CLOCK (1 << 2)

#define INTERRUPT_CONTROL 0xe000ed04
#define SET_PENDSV (1 << 28)

#define HANDLER_PRIORITIES 0xe000ed20
#define LOWEST_FOR_PENDSV_AND_SYSTICK 0xffff0000

#define COPROCESSOR_ACCESS 0xe000ed88
#define FLOAT_UNIT_ON (0xf << 20)
