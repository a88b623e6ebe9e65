// Output through the debugger or the emulator.
#pragma once
#include <stdint.h>

void console_write(const char *text);
void console_write_number(uint32_t number);
_Noreturn void console_exit(int status);
