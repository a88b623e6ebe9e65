;! options: -O2 --cpu cortex-m7 --target thumbv7em-none-eabihf
;! options: -O2 --cpu cortex-m55 --target thumbv8.1m.main-none-eabihf
;! options: -O2 --target aarch64-linux-gnu
;! also: -O0 --cpu cortex-m3
;! show: asm

; The three agree in the default mode, so only the instructions show the difference.
define double @three_ways(double %x) {
  %a = call double @llvm.rint.f64(double %x)
  %b = call double @llvm.nearbyint.f64(double %a)
  %c = call double @llvm.roundeven.f64(double %b)
  ret double %c
}
;> == -O2 --cpu cortex-m7 --target thumbv7em-none-eabihf
;>   vrintx.f64 d0, d0
;>   vrintr.f64 d0, d0
;>   vrintn.f64 d0, d0
;>   bx lr
;> == -O2 --cpu cortex-m55 --target thumbv8.1m.main-none-eabihf
;>   vrintx.f64 d0, d0
;>   vrintr.f64 d0, d0
;>   vrintn.f64 d0, d0
;>   bx lr
;> == -O2 --target aarch64-linux-gnu
;>   frintx d0, d0
;>   frinti d0, d0
;>   frintn d0, d0
;>   ret

define void @lanes(ptr %p, ptr %q) {
  %x = load <4 x float>, ptr %p, align 4
  %even = call <4 x float> @llvm.roundeven.v4f32(<4 x float> %x)
  store <4 x float> %even, ptr %p, align 4
  %y = load <2 x float>, ptr %q, align 4
  %near = call <2 x float> @llvm.nearbyint.v2f32(<2 x float> %y)
  store <2 x float> %near, ptr %q, align 4
  ret void
}
;> == -O2 --cpu cortex-m7 --target thumbv7em-none-eabihf
;>   vldmia r0, {s0, s1, s2, s3}
;>   vrintn.f32 s0, s0
;>   vrintn.f32 s1, s1
;>   vrintn.f32 s2, s2
;>   vrintn.f32 s3, s3
;>   vstmia r0, {s0, s1, s2, s3}
;>   vldmia r1, {s0, s1}
;>   vrintr.f32 s0, s0
;>   vrintr.f32 s1, s1
;>   vstmia r1, {s0, s1}
;>   bx lr
;> == -O2 --cpu cortex-m55 --target thumbv8.1m.main-none-eabihf
;>   vldrw.u32 q0, [r0, #0]
;>   vrintn.f32 q0, q0
;>   vstrw.32 q0, [r0, #0]
;>   vldmia r1, {s0, s1}
;>   vrintr.f32 s0, s0
;>   vrintr.f32 s1, s1
;>   vstmia r1, {s0, s1}
;>   bx lr
;> == -O2 --target aarch64-linux-gnu
;>   ldr s3, [x0, #0]
;>   ldr s2, [x0, #4]
;>   ldr s1, [x0, #8]
;>   ldr s0, [x0, #12]
;>   frintn s3, s3
;>   frintn s2, s2
;>   frintn s1, s1
;>   frintn s0, s0
;>   str s3, [x0, #0]
;>   str s2, [x0, #4]
;>   str s1, [x0, #8]
;>   str s0, [x0, #12]
;>   ldr s1, [x1, #0]
;>   ldr s0, [x1, #4]
;>   frinti s1, s1
;>   frinti s0, s0
;>   str s1, [x1, #0]
;>   str s0, [x1, #4]
;>   ret
