; With no data layout, pointers are as wide as the machine's.
;! call: size() = 8
define i64 @size() {
  %end = getelementptr ptr, ptr null, i64 1
  %size = ptrtoint ptr %end to i64
  ret i64 %size
}
;>   %0:gpr = LI 0  ; small_constant
;>   %1:gpr = ADDI %0, 8  ; add_constant
;>   $r0 = COPY %1
;>   RET reads($r0)
