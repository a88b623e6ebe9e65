// A device with every optional part, and every inline function of its core's header, whose path is CORE.
typedef enum { SysTick_IRQn = -1 } IRQn_Type;
#define __NVIC_PRIO_BITS 3
#define __MPU_PRESENT 1
#define __FPU_PRESENT 1
#define __DSP_PRESENT 1
#define __ICACHE_PRESENT 1
#define __DCACHE_PRESENT 1
#define __PMU_PRESENT 1
#define __PMU_NUM_EVENTCNT 8
#define __CORTEX_A 7
#define __GIC_PRESENT 1
#define __TIM_PRESENT 1
#define __L2C_PRESENT 1
#define GIC_DISTRIBUTOR_BASE 0x2c001000
#define GIC_INTERFACE_BASE 0x2c002000
#define L2C_310_BASE 0x2c00a000

#define __STATIC_INLINE __attribute__((used)) static inline
#define __STATIC_FORCEINLINE __attribute__((used, always_inline)) static inline
#include CORE

int32_t macros(int32_t a, int32_t b) {
    __NOP(); __WFI(); __WFE(); __SEV(); __ISB(); __DSB(); __DMB(); __BKPT(3);
#if defined __ARM_FEATURE_DSP && __ARM_ARCH_PROFILE == 'M'
    a = __SSAT16(a, 5) + __USAT16(b, 7) + __PKHBT(a, b, 4) + __PKHTB(a, b, 4);
#endif
    return __SSAT(a, 9) + __USAT(b, 8) + __REV(a) + __RBIT(b) + __CLZ(a);
}
