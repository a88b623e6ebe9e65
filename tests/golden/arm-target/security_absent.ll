;! options: -O2 --target thumb-none-eabi --cpu cortex-m4
;! error

define void @entry() "cmse_nonsecure_entry" {
;> error: the CPU has no secure state to enter or leave
;>   that needs ARMv8-M with the feature `8msecext`, which clang's `-mcmse` adds
  ret void
}
