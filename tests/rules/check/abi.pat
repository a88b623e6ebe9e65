include "../machine.pat";

abi no_pointer { stack_align 8; any => r0..r3; }
abi low_alignment { pointer_bits 32; stack_align 2; any => r0..r3; }
abi integers_only { pointer_bits 32; stack_align 8; int => r0..r3; }
abi saved_argument { pointer_bits 32; stack_align 8; saved r3; any => r0..r3; }
abi twice { pointer_bits 32; stack_align 8; any => r0, r0; }
abi narrow { pointer_bits 32; stack_align 8; any => r0..r3 { as s16; } }
abi misspelt { pointer_bits 32; stack_align 8; any => r0..r3 { backfill; } }
abi homed_first { pointer_bits 32; stack_align 8; float => r0 { homed; } any => r1..r3; }
abi large_structs { pointer_bits 32; stack_align 8; struct_arguments 65; any => r0..r3; }
abi integer_double { pointer_bits 32; stack_align 8; long_double s64; any => r0..r3; }
