;! options: -O2 --target aarch64-linux-gnu --features +v8.4a
;! show: asm

; With LSE2 a pair is atomic by itself, so a load works on memory that cannot be written.
define i128 @load_monotonic(ptr align 16 %p) {
  %x = load atomic i128, ptr %p monotonic, align 16
  ret i128 %x
}
;>   ldp x8, x1, [x0]
;>   mov x0, x8
;>   ret

define i128 @load_acquire(ptr align 16 %p) {
  %x = load atomic i128, ptr %p acquire, align 16
  ret i128 %x
}
;>   ldp x8, x1, [x0]
;>   dmb ishld
;>   mov x0, x8
;>   ret

define i128 @load_seq_cst(ptr align 16 %p) {
  %x = load atomic i128, ptr %p seq_cst, align 16
  ret i128 %x
}
;>   ldar x8, [x0]
;>   ldp x8, x1, [x0]
;>   dmb ishld
;>   mov x0, x8
;>   ret

define void @store_monotonic(ptr align 16 %p, i128 %x) {
  store atomic i128 %x, ptr %p monotonic, align 16
  ret void
}
;>   stp x2, x3, [x0]
;>   ret

define void @store_release(ptr align 16 %p, i128 %x) {
  store atomic i128 %x, ptr %p release, align 16
  ret void
}
;>   dmb ish
;>   stp x2, x3, [x0]
;>   ret

define void @store_seq_cst(ptr align 16 %p, i128 %x) {
  store atomic i128 %x, ptr %p seq_cst, align 16
  ret void
}
;>   dmb ish
;>   stp x2, x3, [x0]
;>   dmb ish
;>   ret
