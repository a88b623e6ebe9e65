// `retain` outlasts --gc-sections, and takes nothing else with it.
//! on: m4 aarch64
//! link: -Wl,--gc-sections
//! has: kept_version
//! has: kept_in_table
//! has: kept_function
//! lacks: dropped_
__attribute__((used, retain)) static const char kept_version[] = "1.2";
__attribute__((used, retain, section(".rodata.table"))) static const int kept_in_table = 1;
__attribute__((used, section(".rodata.table"))) static const int dropped_from_table = 2;
__attribute__((used, retain)) static int kept_function(int x) { return x + 1; }
__attribute__((used)) static const int dropped_constant = 3;
int main(void) { return 0; }
