; Vectors as arguments, and in stack slots while a call may change their registers.
;! options: -O2 --target thumbv8.1m.main-none-eabihf --cpu cortex-m55
;! also: -O0 --target thumbv8.1m.main-none-eabihf --cpu cortex-m55
;! show: asm

declare void @elsewhere()

define <4 x i32> @argument(<4 x i32> %a, <4 x i32> %b) {
  %r = add <4 x i32> %a, %b
  ret <4 x i32> %r
}
;>   vadd.i32 q0, q0, q1
;>   bx lr

define void @across_a_call(ptr %p) {
  %a = load <32 x i32>, ptr %p, align 4
  call void @elsewhere()
  %r = add <32 x i32> %a, %a
  store <32 x i32> %r, ptr %p, align 4
  ret void
}
;>   push {r4, lr}
;>   vpush {d8, d9, d10, d11, d12, d13, d14, d15}
;>   sub sp, #80
;>   mov r4, r0
;>   vldrw.u32 q0, [r0, #0]
;>   vstrw.32 q0, [sp, #0]
;>   vldrw.u32 q0, [r0, #16]
;>   vstrw.32 q0, [sp, #16]
;>   vldrw.u32 q0, [r0, #32]
;>   vstrw.32 q0, [sp, #32]
;>   vldrw.u32 q0, [r0, #48]
;>   vstrw.32 q0, [sp, #48]
;>   vldrw.u32 q7, [r0, #64]
;>   vldrw.u32 q6, [r0, #80]
;>   vldrw.u32 q5, [r0, #96]
;>   vldrw.u32 q4, [r0, #112]
;>   bl elsewhere
;>   vldrw.u32 q0, [sp, #0]
;>   vadd.i32 q0, q0, q0
;>   vstrw.32 q0, [sp, #64]
;>   vldrw.u32 q0, [sp, #16]
;>   vadd.i32 q0, q0, q0
;>   vstrw.32 q0, [sp, #0]
;>   vldrw.u32 q0, [sp, #32]
;>   vadd.i32 q0, q0, q0
;>   vstrw.32 q0, [sp, #16]
;>   vldrw.u32 q0, [sp, #48]
;>   vadd.i32 q0, q0, q0
;>   vstrw.32 q0, [sp, #32]
;>   vadd.i32 q3, q7, q7
;>   vadd.i32 q2, q6, q6
;>   vadd.i32 q1, q5, q5
;>   vadd.i32 q0, q4, q4
;>   vldrw.u32 q4, [sp, #64]
;>   vstrw.32 q4, [r4, #0]
;>   vldrw.u32 q4, [sp, #0]
;>   vstrw.32 q4, [r4, #16]
;>   vldrw.u32 q4, [sp, #16]
;>   vstrw.32 q4, [r4, #32]
;>   vldrw.u32 q4, [sp, #32]
;>   vstrw.32 q4, [r4, #48]
;>   vstrw.32 q3, [r4, #64]
;>   vstrw.32 q2, [r4, #80]
;>   vstrw.32 q1, [r4, #96]
;>   vstrw.32 q0, [r4, #112]
;>   add sp, #80
;>   vpop {d8, d9, d10, d11, d12, d13, d14, d15}
;>   pop {r4, pc}
