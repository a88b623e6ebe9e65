;! options: -O2 --target armv7a-linux-gnueabihf
;! options: -O2 --target aarch64-linux-gnu
;! also: -O0 --cpu cortex-m3
;! show: asm

; Only the functions that take a size may be given an address that is not aligned to it.
define i64 @load(ptr %p) {
  %x = load atomic i64, ptr %p seq_cst, align 1
  ret i64 %x
}
;> == -O2 --target armv7a-linux-gnueabihf
;>   push {lr}
;>   sub sp, #12
;>   mov r1, r0
;>   movs r0, #8
;>   mov r2, sp
;>   movs r3, #5
;>   bl __atomic_load
;>   ldrd r0, r1, [sp, #0]
;>   add sp, #12
;>   pop {pc}
;> == -O2 --target aarch64-linux-gnu
;>   stp x29, x30, [sp, #-16]!
;>   sub sp, sp, #16
;>   mov x1, x0
;>   movz x0, #8, lsl #0
;>   add x2, sp, #0
;>   movz w3, #5, lsl #0
;>   bl __atomic_load
;>   ldr x0, [sp, #0]
;>   add sp, sp, #16
;>   ldp x29, x30, [sp], #16
;>   ret

define void @store(ptr %p, float %x) {
  store atomic float %x, ptr %p release, align 2
  ret void
}
;> == -O2 --target armv7a-linux-gnueabihf
;>   push {r3, lr}
;>   mov r1, r0
;>   vstr s0, [sp, #0]
;>   movs r0, #4
;>   mov r2, sp
;>   movs r3, #3
;>   bl __atomic_store
;>   pop {r3, pc}
;> == -O2 --target aarch64-linux-gnu
;>   stp x29, x30, [sp, #-16]!
;>   sub sp, sp, #16
;>   mov x1, x0
;>   str s0, [sp, #0]
;>   movz x0, #4, lsl #0
;>   add x2, sp, #0
;>   movz w3, #3, lsl #0
;>   bl __atomic_store
;>   add sp, sp, #16
;>   ldp x29, x30, [sp], #16
;>   ret

define i16 @exchange(ptr %p, i16 %x) {
  %old = atomicrmw xchg ptr %p, i16 %x acquire, align 1
  ret i16 %old
}
;> == -O2 --target armv7a-linux-gnueabihf
;>   push {lr}
;>   sub sp, #12
;>   mov r2, r0
;>   movs r0, #2
;>   strh.w r1, [sp, #10]
;>   str r0, [sp, #0]
;>   mov r1, r2
;>   addw r2, sp, #10
;>   add r3, sp, #8
;>   bl __atomic_exchange
;>   ldrh.w r0, [sp, #8]
;>   add sp, #12
;>   pop {pc}
;> == -O2 --target aarch64-linux-gnu
;>   stp x29, x30, [sp, #-16]!
;>   sub sp, sp, #16
;>   mov x8, x0
;>   strh w1, [sp, #2]
;>   movz x0, #2, lsl #0
;>   mov x1, x8
;>   add x2, sp, #2
;>   add x3, sp, #0
;>   movz w4, #2, lsl #0
;>   bl __atomic_exchange
;>   ldrh w0, [sp, #0]
;>   add sp, sp, #16
;>   ldp x29, x30, [sp], #16
;>   ret

define i32 @update(ptr %p, i32 %x) {
  %old = atomicrmw add ptr %p, i32 %x acq_rel, align 2
  ret i32 %old
}
;> == -O2 --target armv7a-linux-gnueabihf
;>   push.w {r4, r5, r6, r7, r8, r9, lr}
;>   sub sp, #20
;>   mov r8, r0
;>   mov r5, r1
;>   ldr.w r9, [r0, #0]
;>   movs r4, #4
;>   movs r7, #2
;> .LBB3_2:
;>   add.w r0, r9, r5
;>   stm.w sp, {r4, r7, r9}
;>   str r0, [sp, #12]
;>   movs r0, #4
;>   mov r1, r8
;>   add r2, sp, #8
;>   add r3, sp, #12
;>   bl __atomic_compare_exchange
;>   ldr r6, [sp, #8]
;>   cmp r6, r9
;>   mov r9, r6
;>   bne.n .LBB3_2
;>   mov r0, r6
;>   add sp, #20
;>   pop.w {r4, r5, r6, r7, r8, r9, pc}
;> == -O2 --target aarch64-linux-gnu
;>   stp x30, x19, [sp, #-48]!
;>   stp x20, x21, [sp, #16]
;>   str x22, [sp, #32]
;>   sub sp, sp, #16
;>   mov x19, x0
;>   mov x20, x1
;>   ldr w22, [x0, #0]
;> .LBB3_2:
;>   add w8, w22, w20
;>   stp w22, w8, [sp, #0]
;>   movz x0, #4, lsl #0
;>   mov x1, x19
;>   add x2, sp, #0
;>   add x3, sp, #4
;>   movz w4, #4, lsl #0
;>   movz w5, #2, lsl #0
;>   bl __atomic_compare_exchange
;>   ldr w21, [sp, #0]
;>   cmp w21, w22
;>   mov x22, x21
;>   b.ne .LBB3_2
;>   mov x0, x21
;>   add sp, sp, #16
;>   ldp x20, x21, [sp, #16]
;>   ldr x22, [sp, #32]
;>   ldp x30, x19, [sp], #48
;>   ret

define void @too_large(ptr align 32 %p) {
  %x = load atomic i256, ptr %p monotonic, align 32
  store atomic i256 %x, ptr %p monotonic, align 32
  ret void
}
;> == -O2 --target armv7a-linux-gnueabihf
;>   push {r4, r5, r6, r7, lr}
;>   sub sp, #68
;>   mov r4, r0
;>   movs r0, #32
;>   mov r1, r4
;>   mov r2, sp
;>   movs r3, #0
;>   bl __atomic_load
;>   ldm.w sp, {r5, r6, r7, r12}
;>   ldrd r0, r1, [sp, #16]
;>   ldrd r2, r3, [sp, #24]
;>   strd r5, r6, [sp, #32]
;>   strd r7, r12, [sp, #40]
;>   strd r0, r1, [sp, #48]
;>   strd r2, r3, [sp, #56]
;>   movs r0, #32
;>   mov r1, r4
;>   add r2, sp, #32
;>   movs r3, #0
;>   bl __atomic_store
;>   add sp, #68
;>   pop {r4, r5, r6, r7, pc}
;> == -O2 --target aarch64-linux-gnu
;>   stp x30, x19, [sp, #-16]!
;>   sub sp, sp, #64
;>   mov x19, x0
;>   movz x0, #32, lsl #0
;>   mov x1, x19
;>   add x2, sp, #0
;>   movz w3, #0, lsl #0
;>   bl __atomic_load
;>   ldp x11, x10, [sp, #0]
;>   ldp x9, x8, [sp, #16]
;>   stp x11, x10, [sp, #32]
;>   stp x9, x8, [sp, #48]
;>   movz x0, #32, lsl #0
;>   mov x1, x19
;>   add x2, sp, #32
;>   movz w3, #0, lsl #0
;>   bl __atomic_store
;>   add sp, sp, #64
;>   ldp x30, x19, [sp], #16
;>   ret
