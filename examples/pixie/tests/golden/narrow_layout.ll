; IR for 32-bit pointers has its structs laid out for those.
;! error
target datalayout = "e-p:32:32"
;> error: the data layout has 32-bit pointers, but those of the target have 64 bits
;>   generate the IR for that target, as with clang's `--target`
