// Two workers compute while the clock interrupts them, and hand over their results through the kernel's objects.
#include <stdio.h>
#include "FreeRTOS.h"
#include "event_groups.h"
#include "semphr.h"
#include "stream_buffer.h"
#include "timers.h"

enum { TICKS = 20, TIMER_FIRED = 1 };

static QueueHandle_t results;
static SemaphoreHandle_t lock;
static EventGroupHandle_t events;
static StreamBufferHandle_t letters;
static volatile int steps = 500;

static int compute(int seed) {
    float sum = 0;
    for (int i = 0; i < steps; i++) sum += seed * 0.5f;
    return sum;
}

static void work(void *seed) {
    int result = compute((int)seed);
    while (xTaskGetTickCount() < TICKS) configASSERT(compute((int)seed) == result);
    xSemaphoreTake(lock, portMAX_DELAY);
    xStreamBufferSend(letters, "ab", 2, 0);
    xSemaphoreGive(lock);
    xQueueSend(results, &result, portMAX_DELAY);
    vTaskDelete(NULL);
}

static void fire(TimerHandle_t timer) { xEventGroupSetBits(events, TIMER_FIRED); }

static void report(void *unused) {
    int first, second;
    char text[8] = "";
    xEventGroupWaitBits(events, TIMER_FIRED, pdTRUE, pdTRUE, portMAX_DELAY);
    xQueueReceive(results, &first, portMAX_DELAY);
    xQueueReceive(results, &second, portMAX_DELAY);
    xStreamBufferReceive(letters, text, 4, 0);
    printf("%d %s\n", first + second, text);
    exit(0);
}

int main(void) {
    results = xQueueCreate(1, sizeof(int));
    lock = xSemaphoreCreateMutex();
    events = xEventGroupCreate();
    letters = xStreamBufferCreate(8, 1);
    xTimerStart(xTimerCreate("timer", 5, pdFALSE, NULL, fire), 0);
    xTaskCreate(work, "one", configMINIMAL_STACK_SIZE, (void *)1, 1, NULL);
    xTaskCreate(work, "two", configMINIMAL_STACK_SIZE, (void *)6, 1, NULL);
    xTaskCreate(report, "report", configMINIMAL_STACK_SIZE, NULL, 2, NULL);
    vTaskStartScheduler();
    return 1;
}
