#include <stdint.h>
#include <stdio.h>

typedef struct __attribute__((packed)) { uint8_t sensor; uint64_t time; float value; uint32_t checksum; } Reading;

uint32_t crc32(const uint8_t *bytes, uint32_t length) {
    uint32_t crc = 0xffffffff;
    for (uint32_t i = 0; i < length; i++) {
        crc ^= bytes[i];
        for (int bit = 0; bit < 8; bit++) crc = (crc >> 1) ^ (0xedb88320 & -(crc & 1));
    }
    return ~crc;
}

uint32_t checksum(Reading *reading) { return crc32((uint8_t *)reading, sizeof(Reading) - sizeof(uint32_t)); }

void show(Reading *reading) {
    int is_intact = reading->checksum == checksum(reading);
    printf("sensor %d at %llu: %.2f, intact %d\n", reading->sensor, (unsigned long long)reading->time, reading->value, is_intact);
}

int main(void) {
    printf("check value %08x, %d bytes a reading\n", (unsigned)crc32((const uint8_t *)"123456789", 9), (int)sizeof(Reading));
    Reading log[2] = { { 7, 1700000000123, 21.5 } };
    log[0].checksum = checksum(&log[0]);
    log[1] = log[0];
    log[1].time += 1000;
    show(&log[0]);
    show(&log[1]);
    return 0;
}
