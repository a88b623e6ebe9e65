; The `abi` has eight registers, so the ninth and tenth values travel on the stack.
declare i64 @ten(i64, i64, i64, i64, i64, i64, i64, i64, i64, i32)

define i64 @pass_on(i64 %a, i64 %b, i64 %c, i64 %d, i64 %e, i64 %f, i64 %g, i64 %h, i32 %i, i64 %j) {
  %r = call i64 @ten(i64 %a, i64 %b, i64 %c, i64 %d, i64 %e, i64 %f, i64 %g, i64 %h, i64 %j, i32 %i)
  ret i64 %r
}
;>   %stack.0 = incoming 0 size 8 align 8
;>   %stack.1 = incoming 8 size 8 align 8
;>   %stack.2 = outgoing size 16 align 8
;>   %0:gpr = COPY $r0
;>   %1:gpr = COPY $r1
;>   %2:gpr = COPY $r2
;>   %3:gpr = COPY $r3
;>   %4:gpr = COPY $r4
;>   %5:gpr = COPY $r5
;>   %6:gpr = COPY $r6
;>   %7:gpr = COPY $r7
;>   %8:gpr = LDG8 %stack.0, 0 :: (invariant load (s64) from %stack.0)  ; load
;>   %9:gpr = LDG8 %stack.1, 0 :: (invariant load (s64) from %stack.1)  ; load
;>   STG8 %9, %stack.2, 0 :: (store (s64) into %stack.2)  ; store
;>   STG8 %8, %stack.2, 8 :: (store (s64) into %stack.2 + 8)  ; store
;>   $r0 = COPY %0
;>   $r1 = COPY %1
;>   $r2 = COPY %2
;>   $r3 = COPY %3
;>   $r4 = COPY %4
;>   $r5 = COPY %5
;>   $r6 = COPY %6
;>   $r7 = COPY %7
;>   CALL @ten, reads($r0-$r7), writes($r0-$r13)
;>   %10:gpr = COPY $r0
;>   $r0 = COPY %10
;>   RET reads($r0)
