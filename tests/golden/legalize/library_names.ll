;! options: -O2 --target armv7a-linux-gnueabihf --disable middle-end
;! options: -O2 --target aarch64-linux-gnu --disable middle-end
;! show: asm
;! trials: 0

define float @nearbyint_is_not_rint(float %x) {
  %y = call float @llvm.nearbyint.f32(float %x)
  ret float %y
}
;> == -O2 --target armv7a-linux-gnueabihf --disable middle-end
;>   push {r7, lr}
;>   bl nearbyintf
;>   pop {r7, pc}
;> == -O2 --target aarch64-linux-gnu --disable middle-end
;>   frinti s0, s0
;>   ret

; A `long double` has quadruple precision on AArch64 alone.
define fp128 @quad(fp128 %x) {
  %y = call fp128 @llvm.sqrt.f128(fp128 %x)
  %z = call fp128 @llvm.sin.f128(fp128 %y)
  ret fp128 %z
}
;> == -O2 --target armv7a-linux-gnueabihf --disable middle-end
;>   push {r7, lr}
;>   bl sqrtf128
;>   bl sinf128
;>   pop {r7, pc}
;> == -O2 --target aarch64-linux-gnu --disable middle-end
;>   stp x29, x30, [sp, #-16]!
;>   bl sqrtl
;>   bl sinl
;>   ldp x29, x30, [sp], #16
;>   ret

define i64 @wider_than_long(double %x) {
  %y = call i64 @llvm.lround.i64.f64(double %x)
  ret i64 %y
}
;> == -O2 --target armv7a-linux-gnueabihf --disable middle-end
;>   push {r7, lr}
;>   bl llround
;>   pop {r7, pc}
;> == -O2 --target aarch64-linux-gnu --disable middle-end
;>   stp x29, x30, [sp, #-16]!
;>   bl lround
;>   ldp x29, x30, [sp], #16
;>   ret

; The library writes an `int`, whatever the intrinsic gives.
define i64 @wide_exponent(float %x) {
  %both = call { float, i64 } @llvm.frexp.f32.i64(float %x)
  %exponent = extractvalue { float, i64 } %both, 1
  ret i64 %exponent
}
;> == -O2 --target armv7a-linux-gnueabihf --disable middle-end
;>   push {r3, lr}
;>   mov r0, sp
;>   bl frexpf
;>   ldr r0, [sp, #0]
;>   asrs r1, r0, #31
;>   pop {r3, pc}
;> == -O2 --target aarch64-linux-gnu --disable middle-end
;>   stp x29, x30, [sp, #-16]!
;>   sub sp, sp, #16
;>   add x0, sp, #0
;>   bl frexpf
;>   ldrsw x0, [sp, #0]
;>   add sp, sp, #16
;>   ldp x29, x30, [sp], #16
;>   ret

define float @wide_scale(float %x, i64 %n) {
  %y = call float @llvm.ldexp.f32.i64(float %x, i64 %n)
  ret float %y
}
;> == -O2 --target armv7a-linux-gnueabihf --disable middle-end
;>   push {r7, lr}
;>   mov r2, r0
;>   mvn.w r12, #-2147483648
;>   movs r3, #0
;>   cmp r0, r12
;>   sbcs.w r0, r1, r3
;>   mvn.w r0, #-2147483648
;>   it lt
;>   movlt r0, r2
;>   cmp r2, r12
;>   sbcs.w r2, r1, r3
;>   it ge
;>   movge r1, #0
;>   mov.w r3, #-2147483648
;>   mov.w r2, #-1
;>   cmp r3, r0
;>   sbcs r2, r1
;>   it ge
;>   movge.w r0, #-2147483648
;>   bl ldexpf
;>   pop {r7, pc}
;> == -O2 --target aarch64-linux-gnu --disable middle-end
;>   stp x29, x30, [sp, #-16]!
;>   orr x8, xzr, #2147483647
;>   cmp x0, x8
;>   csel x8, x0, x8, lt
;>   orr x9, xzr, #-2147483648
;>   cmp x8, x9
;>   csel x0, x8, x9, gt
;>   bl ldexpf
;>   ldp x29, x30, [sp], #16
;>   ret
