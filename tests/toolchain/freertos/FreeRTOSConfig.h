#pragma once
#include <stdlib.h>

#define configUSE_PREEMPTION 1
#define configCPU_CLOCK_HZ 25000000
#define configTICK_RATE_HZ 1000
#define configTICK_TYPE_WIDTH_IN_BITS TICK_TYPE_WIDTH_32_BITS
#define configMAX_PRIORITIES 4
#define configMINIMAL_STACK_SIZE 512
#define configTOTAL_HEAP_SIZE 32768
#define configMAX_SYSCALL_INTERRUPT_PRIORITY 0xa0
#define configUSE_IDLE_HOOK 0
#define configUSE_TICK_HOOK 0
#define configUSE_MUTEXES 1
#define configUSE_TIMERS 1
#define configTIMER_TASK_PRIORITY 3
#define configTIMER_QUEUE_LENGTH 4
#define configTIMER_TASK_STACK_DEPTH 512
#define INCLUDE_vTaskDelay 1
#define INCLUDE_vTaskDelete 1
#define configASSERT(condition) ((condition) ? (void)0 : abort())

#ifdef __ARM_FP
#define configENABLE_FPU 1
#else
#define configENABLE_FPU 0
#endif
#ifdef __ARM_FEATURE_MVE
#define configENABLE_MVE 1
#endif
#define configENABLE_MPU 0
#define configENABLE_TRUSTZONE 0
#define configRUN_FREERTOS_SECURE_ONLY 1

/* The names in picolibc's vector table, for the ports' two sets of names. */
#define vPortSVCHandler arm_svc_isr
#define xPortPendSVHandler arm_pendsv_isr
#define xPortSysTickHandler arm_systick_isr
#define SVC_Handler arm_svc_isr
#define PendSV_Handler arm_pendsv_isr
#define SysTick_Handler arm_systick_isr
