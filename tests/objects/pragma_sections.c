// `#pragma clang section` names a section for each kind of definition.
//! on: m4 aarch64
//! has: ram_zero +NOBITS .* WA 
//! has: ram_init +PROGBITS .* WA 
//! has: flash_const +PROGBITS .* A 
//! has: ram_code +PROGBITS .* AX 
//! has: by_attribute
//! lacks: relocated
//! on: aarch64_pie plain_pie
//! has: relocated +PROGBITS .* WA 
#pragma clang section bss = "ram_zero" data = "ram_init" rodata = "flash_const" relro = "relocated" text = "ram_code"
char samples[300];
int gain = 7;
const int taps[] = {1, 2, 3};
int *const where = &gain;
__attribute__((section("by_attribute"))) int elsewhere = 1;
int scaled(int i) { return samples[i] * gain + taps[i]; }
