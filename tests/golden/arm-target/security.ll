; Entries to secure code and calls out of it. `tests/programs/security_states.c` runs such code.
;! options: -O2 --target thumb-none-eabihf --cpu cortex-m33 --features +8msecext
;! options: -O2 --target thumb-none-eabihf --cpu cortex-m85 --features +8msecext
;! options: -O2 --target thumb-none-eabi --cpu cortex-m35p --features +8msecext,+soft-float,-dsp
;! show: asm
;! trials: 0

declare i32 @helper(i32)

define i32 @entry(i8 signext %k) "cmse_nonsecure_entry" {
  %wide = sext i8 %k to i32
  %r = tail call i32 @helper(i32 %wide)
  ret i32 %r
}
;> == -O2 --target thumb-none-eabihf --cpu cortex-m33 --features +8msecext
;>   push {r7, lr}
;>   sxtb r0, r0
;>   bl helper
;>   pop.w {r7, lr}
;>   mrs r12, control
;>   tst.w r12, #8
;>   beq.n .LBB1_1
;>   vmov d0, lr, lr
;>   vmov d1, lr, lr
;>   vmov d2, lr, lr
;>   vmov d3, lr, lr
;>   vmov d4, lr, lr
;>   vmov d5, lr, lr
;>   vmov d6, lr, lr
;>   vmov d7, lr, lr
;>   vmrs r12, fpscr
;>   bic.w r12, r12, #-134217728
;>   bic.w r12, r12, #159
;>   vmsr fpscr, r12
;> .LBB1_1:
;>   mov r1, lr
;>   mov r2, lr
;>   mov r3, lr
;>   mov r12, lr
;>   msr apsr_nzcvqg, lr
;>   bxns lr
;> == -O2 --target thumb-none-eabihf --cpu cortex-m85 --features +8msecext
;>   vstr fpcxtns, [sp, #-8]!
;>   push {r7, lr}
;>   sxtb r0, r0
;>   bl helper
;>   pop.w {r7, lr}
;>   vscclrm {s0-s15, vpr}
;>   vldr fpcxtns, [sp], #8
;>   mov r1, lr
;>   mov r2, lr
;>   mov r3, lr
;>   mov r12, lr
;>   msr apsr_nzcvqg, lr
;>   bxns lr
;> == -O2 --target thumb-none-eabi --cpu cortex-m35p --features +8msecext,+soft-float,-dsp
;>   push {r7, lr}
;>   sxtb r0, r0
;>   bl helper
;>   pop.w {r7, lr}
;>   mov r1, lr
;>   mov r2, lr
;>   mov r3, lr
;>   mov r12, lr
;>   msr apsr_nzcvq, lr
;>   bxns lr

define half @same_half(half %x) "cmse_nonsecure_entry" {
  ret half %x
}
;> == -O2 --target thumb-none-eabihf --cpu cortex-m33 --features +8msecext
;>   vmov r0, s0
;>   uxth r0, r0
;>   vmov s0, r0
;>   mrs r12, control
;>   tst.w r12, #8
;>   beq.n .LBB2_1
;>   vmov s1, lr
;>   vmov d1, lr, lr
;>   vmov d2, lr, lr
;>   vmov d3, lr, lr
;>   vmov d4, lr, lr
;>   vmov d5, lr, lr
;>   vmov d6, lr, lr
;>   vmov d7, lr, lr
;>   vmrs r12, fpscr
;>   bic.w r12, r12, #-134217728
;>   bic.w r12, r12, #159
;>   vmsr fpscr, r12
;> .LBB2_1:
;>   mov r0, lr
;>   mov r1, lr
;>   mov r2, lr
;>   mov r3, lr
;>   mov r12, lr
;>   msr apsr_nzcvqg, lr
;>   bxns lr
;> == -O2 --target thumb-none-eabihf --cpu cortex-m85 --features +8msecext
;>   vstr fpcxtns, [sp, #-8]!
;>   vmov r0, s0
;>   uxth r0, r0
;>   vmov s0, r0
;>   vscclrm {s1-s15, vpr}
;>   vldr fpcxtns, [sp], #8
;>   mov r0, lr
;>   mov r1, lr
;>   mov r2, lr
;>   mov r3, lr
;>   mov r12, lr
;>   msr apsr_nzcvqg, lr
;>   bxns lr
;> == -O2 --target thumb-none-eabi --cpu cortex-m35p --features +8msecext,+soft-float,-dsp
;>   uxth r0, r0
;>   mov r1, lr
;>   mov r2, lr
;>   mov r3, lr
;>   mov r12, lr
;>   msr apsr_nzcvq, lr
;>   bxns lr

define i32 @passes_itself(ptr %f) {
  %r = tail call zeroext i16 %f(ptr %f) "cmse_nonsecure_call"
  %wide = zext i16 %r to i32
  ret i32 %wide
}
;> == -O2 --target thumb-none-eabihf --cpu cortex-m33 --features +8msecext
;>   push {r7, lr}
;>   push.w {r4, r5, r6, r7, r8, r9, r10, r11}
;>   bic.w r4, r0, #1
;>   sub sp, #136
;>   vlstm sp
;>   mov r1, r4
;>   mov r2, r4
;>   mov r3, r4
;>   mov r5, r4
;>   mov r6, r4
;>   mov r7, r4
;>   mov r8, r4
;>   mov r9, r4
;>   mov r10, r4
;>   mov r11, r4
;>   mov r12, r4
;>   msr apsr_nzcvqg, r4
;>   blxns r4
;>   mrs r12, control
;>   tst.w r12, #8
;>   beq.n .LBB3_1
;>   .inst.w 0xeeb00a40 @ vmov.f32 s0, s0
;> .LBB3_1:
;>   vlldm sp
;>   add sp, #136
;>   pop.w {r4, r5, r6, r7, r8, r9, r10, r11}
;>   uxth r0, r0
;>   pop {r7, pc}
;> == -O2 --target thumb-none-eabihf --cpu cortex-m85 --features +8msecext
;>   push {r7, lr}
;>   push.w {r4, r5, r6, r7, r8, r9, r10, r11}
;>   bic.w r4, r0, #1
;>   sub sp, #136
;>   vlstm sp
;>   mov r1, r4
;>   mov r2, r4
;>   mov r3, r4
;>   mov r5, r4
;>   mov r6, r4
;>   mov r7, r4
;>   mov r8, r4
;>   mov r9, r4
;>   mov r10, r4
;>   mov r11, r4
;>   mov r12, r4
;>   msr apsr_nzcvqg, r4
;>   blxns r4
;>   .inst.w 0xec9f0a00 @ vscclrm vpr
;>   vlldm sp
;>   add sp, #136
;>   pop.w {r4, r5, r6, r7, r8, r9, r10, r11}
;>   uxth r0, r0
;>   pop {r7, pc}
;> == -O2 --target thumb-none-eabi --cpu cortex-m35p --features +8msecext,+soft-float,-dsp
;>   push {r7, lr}
;>   push.w {r4, r5, r6, r7, r8, r9, r10, r11}
;>   bic.w r4, r0, #1
;>   sub sp, #136
;>   vlstm sp
;>   mov r1, r4
;>   mov r2, r4
;>   mov r3, r4
;>   mov r5, r4
;>   mov r6, r4
;>   mov r7, r4
;>   mov r8, r4
;>   mov r9, r4
;>   mov r10, r4
;>   mov r11, r4
;>   mov r12, r4
;>   msr apsr_nzcvq, r4
;>   blxns r4
;>   mrs r12, control
;>   tst.w r12, #8
;>   beq.n .LBB3_1
;>   .inst.w 0xeeb00a40 @ vmov.f32 s0, s0
;> .LBB3_1:
;>   vlldm sp
;>   add sp, #136
;>   pop.w {r4, r5, r6, r7, r8, r9, r10, r11}
;>   uxth r0, r0
;>   pop {r7, pc}

define float @by_name(float %x, double %y) {
  %r = tail call float @helper(float %x, double %y) "cmse_nonsecure_call"
  ret float %r
}
;> == -O2 --target thumb-none-eabihf --cpu cortex-m33 --features +8msecext
;>   push {r7, lr}
;>   movw r2, #:lower16:(helper)
;>   movt r2, #:upper16:(helper)
;>   push.w {r4, r5, r6, r7, r8, r9, r10, r11}
;>   bic.w r4, r2, #1
;>   vpush {d8, d9, d10, d11, d12, d13, d14, d15}
;>   vmov s1, r4
;>   vmov d2, r4, r4
;>   vmov d3, r4, r4
;>   vmov d4, r4, r4
;>   vmov d5, r4, r4
;>   vmov d6, r4, r4
;>   vmov d7, r4, r4
;>   vmov d8, r4, r4
;>   vmov d9, r4, r4
;>   vmov d10, r4, r4
;>   vmov d11, r4, r4
;>   vmov d12, r4, r4
;>   vmov d13, r4, r4
;>   vmov d14, r4, r4
;>   vmov d15, r4, r4
;>   vmrs r5, fpscr
;>   push {r4, r5}
;>   bic.w r5, r5, #-134217728
;>   bic.w r5, r5, #159
;>   vmsr fpscr, r5
;>   mov r0, r4
;>   mov r1, r4
;>   mov r2, r4
;>   mov r3, r4
;>   mov r5, r4
;>   mov r6, r4
;>   mov r7, r4
;>   mov r8, r4
;>   mov r9, r4
;>   mov r10, r4
;>   mov r11, r4
;>   mov r12, r4
;>   msr apsr_nzcvqg, r4
;>   blxns r4
;>   pop {r4, r5}
;>   vmsr fpscr, r5
;>   vpop {d8, d9, d10, d11, d12, d13, d14, d15}
;>   pop.w {r4, r5, r6, r7, r8, r9, r10, r11}
;>   pop {r7, pc}
;> == -O2 --target thumb-none-eabihf --cpu cortex-m85 --features +8msecext
;>   push {r7, lr}
;>   movw r0, #:lower16:(helper)
;>   movt r0, #:upper16:(helper)
;>   push.w {r4, r5, r6, r7, r8, r9, r10, r11}
;>   bic.w r4, r0, #1
;>   vpush {d8, d9, d10, d11, d12, d13, d14, d15}
;>   vmov s1, r4
;>   vscclrm {s4-s31, vpr}
;>   vstr fpcxts, [sp, #-8]!
;>   mov r0, r4
;>   mov r1, r4
;>   mov r2, r4
;>   mov r3, r4
;>   mov r5, r4
;>   mov r6, r4
;>   mov r7, r4
;>   mov r8, r4
;>   mov r9, r4
;>   mov r10, r4
;>   mov r11, r4
;>   mov r12, r4
;>   msr apsr_nzcvqg, r4
;>   blxns r4
;>   vldr fpcxts, [sp], #8
;>   vpop {d8, d9, d10, d11, d12, d13, d14, d15}
;>   pop.w {r4, r5, r6, r7, r8, r9, r10, r11}
;>   pop {r7, pc}
;> == -O2 --target thumb-none-eabi --cpu cortex-m35p --features +8msecext,+soft-float,-dsp
;>   push {r7, lr}
;>   movw r1, #:lower16:(helper)
;>   movt r1, #:upper16:(helper)
;>   push.w {r4, r5, r6, r7, r8, r9, r10, r11}
;>   bic.w r4, r1, #1
;>   sub sp, #136
;>   vlstm sp
;>   mov r1, r4
;>   mov r5, r4
;>   mov r6, r4
;>   mov r7, r4
;>   mov r8, r4
;>   mov r9, r4
;>   mov r10, r4
;>   mov r11, r4
;>   mov r12, r4
;>   msr apsr_nzcvq, r4
;>   blxns r4
;>   mrs r12, control
;>   tst.w r12, #8
;>   beq.n .LBB4_1
;>   .inst.w 0xeeb00a40 @ vmov.f32 s0, s0
;> .LBB4_1:
;>   vlldm sp
;>   add sp, #136
;>   pop.w {r4, r5, r6, r7, r8, r9, r10, r11}
;>   pop {r7, pc}
