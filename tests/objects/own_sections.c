// With a section for each definition, the linker drops what nothing uses, through words of addresses too.
//! on: m4 aarch64 plain_static
//! flags: -fPIC
//! options: --function-sections --data-sections
//! link: -Wl,--gc-sections
//! has: live_table
//! has: live_function
//! lacks: dead_
//! on: m4
//! options: --function-sections
//! has: \.text\.dead_function
//! lacks: \.rodata\.dead_table
//! on: m4
//! options: --data-sections
//! has: \.rodata\.dead_table +PROGBITS .* A 
//! has: \.bss\.dead_buffer +NOBITS
//! has: \.data\.dead_counter +PROGBITS
//! lacks: \.text\.dead_function
const int live_table[64] = {1, 2}, dead_table[64] = {3, 4};
int dead_buffer[64], dead_counter = 1;
__attribute__((noinline)) int live_function(int i) { return live_table[i]; }
int dead_function(int i) { return dead_table[i] + dead_buffer[i] + dead_counter++; }
int main(int count, char **) { return live_function(count); }
