#include <stdint.h>

int putchar(int c);
int printf(const char *format, ...);

typedef struct { uint32_t data, status; uint16_t control, divisor; } Uart;

enum { TX_FULL = 1 << 0, ENABLE = 1 << 0, PARITY = 3 << 4, EVEN_PARITY = 2 << 4 };

Uart device = { 0, 0, 0xff00 | PARITY };

void wait_for_device(void) {
    if ((device.control & ENABLE) != 0 && (device.status & TX_FULL) != 0) {
        putchar(device.data);
        device.status ^= TX_FULL;
    }
}

void configure(volatile Uart *uart, uint32_t clock_hz, uint32_t baud) {
    uart->control &= ~ENABLE;
    uart->divisor = (clock_hz + baud / 2) / baud;
    uart->control = (uart->control & ~PARITY) | EVEN_PARITY | ENABLE;
}

void send(volatile Uart *uart, const char *text) {
    while (*text != 0) {
        while ((uart->status & TX_FULL) != 0) wait_for_device();
        uart->data = (unsigned char)*text;
        uart->status |= TX_FULL;
        text += 1;
    }
}

int main(void) {
    configure(&device, 25000000, 115200);
    send(&device, "Hello from the UART\n");
    wait_for_device();
    printf("control %#x, divisor %d\n", device.control, device.divisor);
    return 0;
}
