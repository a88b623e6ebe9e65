@table = dso_local global [4 x i32] zeroinitializer
;! options: -O2 --target aarch64-linux-gnu
;! show: asm
;! trials: 0

define double @low(double %a, float %b) {
  %r = call double asm "fmla ${0:d}, ${1:d}, $2.d[0]", "=w,x,y,~{v0},~{z1},~{p3},~{ffr}"(double %a, float %b)
  ret double %r
}
;>   mov v3.16b, v0.16b
;>   mov v2.16b, v1.16b
;>   fmla d2, d3, v2.d[0]
;>   mov v0.16b, v2.16b
;>   ret

define ptr @symbol() {
  %r = call ptr asm "adrp $0, ${1:A}; add $0, $0, ${1:L}", "=r,S"(ptr getelementptr (i8, ptr @table, i64 8))
  ret ptr %r
}
;>   adrp x0, table+8; add x0, x0, :lo12:table+8
;>   ret

define i128 @pair(i128 %a, i32 %b) {
  %r = call i128 asm "extr $0, ${0:H}, $2, #1; str $3, [$2]", "=r,0,@3Ucj,rz"(i128 %a, i32 %b, i64 0)
  ret i128 %r
}
;>   mov x12, x2
;>   extr x0, x1, x12, #1; str xzr, [x12]
;>   ret

; As an address, a register of any kind is in brackets.
define void @addresses(ptr %p, double %d) {
  call void asm sideeffect "// ${0:a} ${1:a} ${2:a} ${3:a} ${4:a}", "r,w,*m,i,S"(ptr %p, double %d, ptr elementtype(i32) %p, i32 5, ptr @table)
  ret void
}
;>   // [x0] [v0] [x0] 5 table
;>   ret
