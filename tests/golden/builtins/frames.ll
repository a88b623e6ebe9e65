;! options: -O2 --target thumb-none-eabihf --cpu cortex-m4
;! options: -O2 --target aarch64-linux-gnu
;! show: asm
;! trials: 0

define ptr @return_address() {
  %r = call ptr @llvm.returnaddress(i32 2)
  ret ptr %r
}
;> == -O2 --target thumb-none-eabihf --cpu cortex-m4
;>   push {r7, lr}
;>   mov r7, sp
;>   mov r0, r7
;>   ldr r0, [r0, #0]
;>   ldr r0, [r0, #0]
;>   ldr r0, [r0, #4]
;>   pop {r7, pc}
;> == -O2 --target aarch64-linux-gnu
;>   stp x29, x30, [sp, #-16]!
;>   mov x29, sp
;>   mov x8, x29
;>   ldr x8, [x8, #0]
;>   ldr x8, [x8, #0]
;>   ldr x0, [x8, #8]
;>   ldp x29, x30, [sp], #16
;>   ret

define ptr @frame_address() {
  %r = call ptr @llvm.frameaddress.p0(i32 1)
  ret ptr %r
}
;> == -O2 --target thumb-none-eabihf --cpu cortex-m4
;>   push {r7, lr}
;>   mov r7, sp
;>   mov r0, r7
;>   ldr r0, [r0, #0]
;>   pop {r7, pc}
;> == -O2 --target aarch64-linux-gnu
;>   stp x29, x30, [sp, #-16]!
;>   mov x29, sp
;>   mov x8, x29
;>   ldr x0, [x8, #0]
;>   ldp x29, x30, [sp], #16
;>   ret

define ptr @its_place() {
  %r = call ptr @llvm.addressofreturnaddress.p0()
  ret ptr %r
}
;> == -O2 --target thumb-none-eabihf --cpu cortex-m4
;>   push {r7, lr}
;>   mov r7, sp
;>   mov r0, r7
;>   adds r0, #4
;>   pop {r7, pc}
;> == -O2 --target aarch64-linux-gnu
;>   stp x29, x30, [sp, #-16]!
;>   mov x29, sp
;>   mov x8, x29
;>   add x0, x8, #8
;>   ldp x29, x30, [sp], #16
;>   ret

define ptr @on_entry() {
  call void @llvm.eh.unwind.init()
  %r = call ptr @llvm.eh.dwarf.cfa(i32 0)
  ret ptr %r
}
;> == -O2 --target thumb-none-eabihf --cpu cortex-m4
;>   push {r4, r5, r6, r7, lr}
;>   add r7, sp, #12
;>   push.w {r8, r9, r10, r11}
;>   vpush {d8, d9, d10, d11, d12, d13, d14, d15}
;>   add r0, sp, #100
;>   vpop {d8, d9, d10, d11, d12, d13, d14, d15}
;>   pop.w {r8, r9, r10, r11}
;>   pop {r4, r5, r6, r7, pc}
;> == -O2 --target aarch64-linux-gnu
;>   stp x29, x30, [sp, #-160]!
;>   mov x29, sp
;>   stp x19, x20, [sp, #16]
;>   stp x21, x22, [sp, #32]
;>   stp x23, x24, [sp, #48]
;>   stp x25, x26, [sp, #64]
;>   stp x27, x28, [sp, #80]
;>   stp d8, d9, [sp, #96]
;>   stp d10, d11, [sp, #112]
;>   stp d12, d13, [sp, #128]
;>   stp d14, d15, [sp, #144]
;>   add x0, sp, #160
;>   ldp x19, x20, [sp, #16]
;>   ldp x21, x22, [sp, #32]
;>   ldp x23, x24, [sp, #48]
;>   ldp x25, x26, [sp, #64]
;>   ldp x27, x28, [sp, #80]
;>   ldp d8, d9, [sp, #96]
;>   ldp d10, d11, [sp, #112]
;>   ldp d12, d13, [sp, #128]
;>   ldp d14, d15, [sp, #144]
;>   ldp x29, x30, [sp], #160
;>   ret
