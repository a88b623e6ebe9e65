; The rules that the goldens of `select/` leave out.
;! options: -O2 --target thumbv6m-none-eabi
;! also: -Os --target thumbv6m-none-eabi
;! also: -O0 --target thumbv8m.base-none-eabi
;! show: asm

define i32 @twice(i32 %a, i32 %b) {
  %x = add i32 %a, 300
  %y = add i32 %b, -300
  %z = xor i32 %x, %y
  ret i32 %z
}
;>   adds r0, #255
;>   adds r0, #45
;>   subs r1, #255
;>   subs r1, #45
;>   eors r0, r1
;>   bx lr

define i32 @raised(i32 %a, i32 %b) {
  %low = and i32 %a, 1023
  %x = shl i32 %low, 3
  %y = and i32 %b, -6
  %z = or i32 %x, %y
  ret i32 %z
}
;>   lsls r0, r0, #22
;>   lsrs r0, r0, #19
;>   movs r2, #5
;>   bics r1, r2
;>   orrs r0, r1
;>   bx lr

define i32 @below(i32 %a, i32 %b, i32 %c) {
  %first = icmp ult i32 %a, %b
  %one = zext i1 %first to i32
  %second = icmp ult i32 %b, %c
  %mask = sext i1 %second to i32
  %both = xor i32 %one, %mask
  ret i32 %both
}
;>   subs r0, r0, r1
;>   sbcs r0, r0
;>   rsbs r0, r0, #0
;>   subs r1, r1, r2
;>   sbcs r1, r1
;>   eors r0, r1
;>   bx lr

define i32 @counts(i32 %a, i32 %b) {
  %leading = call i32 @llvm.ctlz.i32(i32 %a, i1 false)
  %trailing = call i32 @llvm.cttz.i32(i32 %b, i1 false)
  %sum = add i32 %leading, %trailing
  ret i32 %sum
}
;>   push {r4, r5, r6, lr}
;>   mov r4, r0
;>   mov r6, r1
;>   bl __clzsi2
;>   mov r5, r0
;>   cmp r4, #0
;>   bne.n 9999f
;>   movs r5, #32; 9999:
;>   mov r0, r6
;>   bl __ctzsi2
;>   cmp r6, #0
;>   bne.n 9999f
;>   movs r0, #32; 9999:
;>   adds r0, r5, r0
;>   pop {r4, r5, r6, pc}

define i64 @signed_product(i32 %a, i32 %b) {
  %x = sext i32 %a to i64
  %y = sext i32 %b to i64
  %product = mul i64 %x, %y
  ret i64 %product
}
;>   push {r4, r5, r6, lr}
;>   uxth r4, r0
;>   uxth r5, r1
;>   lsrs r6, r0, #16
;>   mov r3, r5
;>   muls r3, r6, r3
;>   muls r5, r4, r5
;>   lsrs r2, r5, #16
;>   adds r5, r2, r3
;>   lsrs r2, r1, #16
;>   muls r4, r2, r4
;>   uxth r3, r5
;>   adds r4, r4, r3
;>   muls r2, r6, r2
;>   lsrs r3, r5, #16
;>   adds r3, r2, r3
;>   lsrs r2, r4, #16
;>   adds r3, r3, r2
;>   asrs r2, r0, #31
;>   ands r2, r1
;>   subs r3, r3, r2
;>   asrs r2, r1, #31
;>   muls r1, r0, r1
;>   ands r2, r0
;>   subs r2, r3, r2
;>   mov r0, r1
;>   mov r1, r2
;>   pop {r4, r5, r6, pc}

define void @misaligned_copy(ptr %to, ptr %from) {
  %word = load i32, ptr %from, align 1
  store i32 %word, ptr %to, align 1
  call void @llvm.prefetch.p0(ptr %from, i32 0, i32 3, i32 1)
  call void @llvm.arm.hint(i32 0)
  ret void
}
;>   push {r4, lr}
;>   ldrb r4, [r1, #0]
;>   ldrb r3, [r1, #1]
;>   ldrb r2, [r1, #2]
;>   ldrb r1, [r1, #3]
;>   strb r4, [r0, #0]
;>   strb r3, [r0, #1]
;>   strb r2, [r0, #2]
;>   strb r1, [r0, #3]
;>   mov r8, r8
;>   pop {r4, pc}

define i32 @countdown(i32 %n, i32 %k) {
entry:
  %start = and i32 %n, 15
  br label %loop
loop:
  %i = phi i32 [ %start, %entry ], [ %next, %loop ]
  %x = phi i32 [ 1, %entry ], [ %y, %loop ]
  %invariant = shl i32 %k, 3
  %y = mul i32 %x, %invariant
  %next = add i32 %i, -1
  %done = icmp slt i32 %next, 0
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %y
}
;>   movs r2, #15
;>   ands r0, r2
;>   lsls r2, r1, #3
;>   movs r1, #1
;> .LBB6_1:
;>   muls r1, r2, r1
;>   subs r0, #1
;>   bpl.n .LBB6_1
;>   mov r0, r1
;>   bx lr

define i32 @reversed(i32 %a, i16 %b) {
  %bits = call i32 @llvm.bitreverse.i32(i32 %a)
  %half = zext i16 %b to i32
  %swapped = call i32 @llvm.bswap.i32(i32 %half)
  %low = lshr i32 %swapped, 16
  %negated = sub i32 0, %low
  %both = xor i32 %bits, %negated
  ret i32 %both
}
;>   rev r2, r0
;>   lsrs r0, r2, #4
;>   ldr r3, .LBB7_1
;>   ands r0, r3
;>   ands r2, r3
;>   lsls r2, r2, #4
;>   orrs r0, r2
;>   lsrs r2, r0, #2
;>   ldr r3, .LBB7_2
;>   ands r2, r3
;>   ands r0, r3
;>   lsls r0, r0, #2
;>   orrs r2, r0
;>   lsrs r0, r2, #1
;>   ldr r3, .LBB7_3
;>   ands r0, r3
;>   ands r2, r3
;>   lsls r2, r2, #1
;>   orrs r0, r2
;>   uxth r1, r1
;>   rev16 r1, r1
;>   rsbs r1, r1, #0
;>   eors r0, r1
;>   bx lr
;>   .p2align 2, 0
;> .LBB7_1:
;>   .word 252645135
;> .LBB7_2:
;>   .word 858993459
;> .LBB7_3:
;>   .word 1431655765

define i32 @extended(ptr %p) {
  %half = load i16, ptr %p, align 2
  %word = zext i16 %half to i32
  ret i32 %word
}
;>   ldrh r0, [r0, #0]
;>   bx lr

define void @neighbours(ptr noalias %to, ptr noalias %from) {
  %pair = load i64, ptr %from, align 4
  store i64 %pair, ptr %to, align 4
  ret void
}
;>   ldr r2, [r1, #0]
;>   ldr r1, [r1, #4]
;>   str r2, [r0, #0]
;>   str r1, [r0, #4]
;>   bx lr
