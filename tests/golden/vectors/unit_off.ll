; Start-up code copies and clears memory before it turns the vector unit on.
;! options: -O2 --cpu cortex-m55
;! show: asm
target triple = "thumbv8.1m.main-none-eabihf"

@control = global i32 0

define void @only_copies(ptr noalias %to, ptr noalias %from, i6 %few) {
  %n = zext i6 %few to i32
  call void @llvm.memcpy.p0.p0.i32(ptr %to, ptr %from, i32 %n, i1 false)
  ret void
}
;>   push {r7, lr}
;>   ubfx r2, r2, #0, #6
;>   bl memcpy
;>   pop {r7, pc}

define void @only_clears(ptr align 4 %to) {
  call void @llvm.memset.p0.i32(ptr align 4 %to, i8 0, i32 16, i1 false)
  ret void
}
;>   movs r1, #0
;>   strd r1, r1, [r0, #0]
;>   strd r1, r1, [r0, #8]
;>   bx lr

; Only the second copy comes after an instruction that needs the unit.
define void @turns_it_on(ptr noalias %to, ptr noalias %from, ptr noalias %more, ptr noalias %gain) {
  call void @llvm.memcpy.p0.p0.i32(ptr %to, ptr %from, i32 48, i1 false)
  store volatile i32 15728640, ptr @control
  call void asm sideeffect "", "~{memory}"()
  %x = load float, ptr %gain
  %y = fmul float %x, %x
  store float %y, ptr %gain
  call void @llvm.memcpy.p0.p0.i32(ptr %more, ptr %from, i32 32, i1 false)
  ret void
}
;>   push {r4, r5, r6, lr}
;>   mov r4, r1
;>   mov r6, r2
;>   mov r5, r3
;>   movs r2, #48
;>   bl memcpy
;>   mov.w r1, #15728640
;>   movw r0, #:lower16:(control)
;>   movt r0, #:upper16:(control)
;>   str r1, [r0, #0]
;>   vldr s0, [r5, #0]
;>   vmul.f32 s0, s0, s0
;>   vstr s0, [r5, #0]
;>   vldrb.u8 q0, [r4, #0]
;>   vstrb.8 q0, [r6, #0]
;>   vldrb.u8 q0, [r4, #16]
;>   vstrb.8 q0, [r6, #16]
;>   pop {r4, r5, r6, pc}
