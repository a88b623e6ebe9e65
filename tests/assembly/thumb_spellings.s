/* Aliases, and the choice between encodings. */
//! run: m4 m7 m33 m55
	.syntax unified
	.thumb
	.text
	.balign 4
	mov r0, r1; mov r8, sp; mov pc, lr; mov r0, pc; mov.w r0, r1; movs r0, r1; movs r8, r1; movs.w r0, r1; cpy r0, r9
	MOV R0, #1; movs r0, 1; movs r8, #1; mov r0, #0x1234; mov r0, #-1; mov r0, #0xfffffff0; mov.w r0, #0xffff; mvn r0, #-2
	movs r0, #-2; movs r0, #256; mvns r0, r1; mvns r8, r1; mvn r0, r1; mvns r0, #5; mvns r0, r1, ror #3
	mov r0, r1, lsl #2; movs r0, r1, lsr #3; mov r0, r1, asr r2; movs r0, r0, ror r2; mov r0, r1, rrx; rrx r0, r1; rrxs r0, r1
	lsls r0, r1, #0; lsrs r0, r1, #32; asr r0, r1, #32; lsls r0, #3; lsl r0, #3; lsls r0, r0, r1; lsls r0, r1, r0; rors r0, r1
	movw r0, #:lower16:0x12345678; movt r0, #:upper16:0x12345678; movw r0, :lower16:far; movt r0, :upper16:far+8
	movw r1, #:lower16:(far - (1f + 4)); movt r1, #:upper16:(far - (1f + 4))
1:	add r1, pc
	adds r0, r1; adds r0, r0, r1; add r0, r1; add r0, r0, r1; add r0, r1, r0; add r0, r1, r2; add r8, r8, r9; add.w r0, r1
	adds r0, #1; adds r0, r0, #1; adds r0, r1, #1; adds r0, r1, #8; adds r0, r0, #255; adds r0, r0, #256; add r0, #1
	add r0, r1, #4095; add r0, r1, #-4; add r0, r1, #-4095; sub r0, r1, #-4; adds r0, #-5; addw r0, r1, #-3
	add sp, #8; add sp, sp, #508; add sp, sp, #512; sub sp, #8; sub sp, sp, #4092; sub sp, sp, #8; add r0, sp, #4; add r8, sp, #4
	add r0, sp, #3; sub r0, sp, #4; add sp, r0; add sp, sp, r0; add r0, sp, r0; add r0, sp, r1; sub sp, sp, r0; sub sp, r0
	add r0, r1, r2, asl #2; add r0, r1, r2, lsr #32; adds r0, r1, r2, rrx; add r0, pc, #8
	subs r0, r1; subs r0, r0, r1; sub r0, r1; rsb r0, r1; rsbs r0, r1, #0; rsbs r0, #0; rsb r0, r1, #0; negs r0, r1; neg r0, r1
	ands r0, r1; ands r0, r0, r1; ands r0, r1, r0; ands r0, r1, r2; and r0, r1; and r0, #0xff; and r0, r1, #0xffffff00
	orr r0, #0xffffff00; orrs r0, r1, r0; bics r0, r0, r1; bics r0, r1, r0; bic r0, #-2; eors r0, r1, r0; orn r0, r1
	adcs r0, r1, r0; sbcs r0, r0, r1; adc r0, #0; adc r0, r1, #-2; sbcs r0, r1, r2, lsl #1; adc.w r0, r1, r2
	muls r0, r1; muls r0, r0, r1; muls r0, r1, r0; mul r0, r1; mul r0, r1, r2; udiv r0, r1; umaal r0, r1, r2, r3
	cmp r0, #255; cmp r0, #256; cmp r8, #1; cmp r0, #-5; cmn r0, #-5; cmp r0, r8; cmp sp, r0; cmp r0, sp; cmp sp, #8; tst lr, #0x10
	teq r0, r1; tst r0, r1; tst r8, r1; uxtb r0, r1; uxtb r8, r1; sxth r0, r1, ror #8; uxtab r0, r1, r2; uxtb16 r0, r1
	pkhbt r0, r1, r2; pkhtb r0, r1, r2; pkhtb r0, r1, r2, asr #32; rev r0, r1; rev r0, r8; ssat r0, #8, r1; usat r0, 8, r1, lsl 2
	mov a1, v1; mov ip, fp; mov sl, sb; mov r0, r14

	ldr r0, [r1]; ldr r0, [r1, #4]; ldr r0, [r1, #3]; ldr r0, [r1, #-4]; ldr r0, [r1, 128]; ldr.w r0, [r1]; ldr r0, [sp]; ldr r8, [sp, #4]
	ldr r0, [r1, r2]; ldr r0, [r1, r8]; ldr r0, [r1, r2, lsl #2]; ldrsb r0, [r1]; ldrsh r0, [r1, r2]; strb r0, [r1]; strh r0, [r8]
	ldr r0, [r1, #4]!; ldr r0, [r1], #4; str r0, [r1], #-4; ldr sp, [r0]; str sp, [r0, #4]; ldr pc, [sp], #4; ldr pc, [r0, r1, lsl #2]
	ldr r0, [pc, #8]; ldr r0, [pc, #-8]; ldrb r0, [pc, #1]; ldr r0, [pc]; ldrt r0, [r1]; strbt r0, [r1, #3]
	ldrd r0, r1, [r2]; ldrd r0, [r2, #8]; ldrd r1, [r2]; strd r2, [r0], #8; strd r4, r5, [sp, #-8]!; ldrex r0, [r1]; ldrex r0, [r1, #4]
	strex r0, r1, [r2, #8]; ldrexb r0, [r1]; clrex; pld [r0]; pld [r0, #-4]; pld [r0, r1]; pli [r0, r1, lsl #1]
	push {r4}; push {r8}; push {r4-r7, lr}; push {r4-r11, lr}; push.w {r4, r5}; pop {pc}; pop {lr}; pop {r4, pc}; pop {r4-r11, pc}; pop {r4, lr}
	ldmia r0!, {r4-r11, r14}; stmdb r0!, {r4-r11, r14}; ldm r0!, {r1}; ldm r0, {r0, r1}; ldm r0, {r1, r2}; stm r0!, {r1, r2}; stm r0, {r1, r2}
	ldmfd sp!, {r4-r11, pc}; stmfd sp!, {r4-r11, lr}; ldmia sp!, {r4, r5}; ldmea r0, {r1, r2}; stmea r0!, {r8, r9}
	ldm r0!, {r8}; ldm r0, {r8}; stmdb r0!, {r1}; ldmdb r0, {r1}; ldm r0, {r1, pc}

	bx lr; bx r0; blx r3; tbb [pc, r0]; tbh [r1, r0, lsl #1]; svc 0; svc #255; swi 3; bkpt; bkpt 0xab; udf #1; udf.w #300
	cpsid i; cpsie i; cpsid f; cpsie if; dsb; dsb sy; dsb 0xf; dmb; dmb ish; isb; isb sy; isb 0xF; nop; nop.w; wfi; wfe; sev; yield
	mrs r0, psp; msr PSP, r0; msr basepri, r0; mrs r0, IPSR; msr control, r1; msr APSR_nzcvq, r0; mrs r0, apsr
	mrc p7, 0, r0, c1, c0, 0; mcr p7, #1, r0, cr1, cr2

	it eq; moveq r0, #1
	ite ne; addne r0, r1, r2; addeq r8, r8, #1
	itte cs; movcs r0, r1; lslhs r0, r0, #1; andcc r0, r0, r1
	itet lt; addslt r0, r1, #1; mulge r0, r0, r1; neglt r0, r1
	iteee mi; ldrmi r0, [r1]; strbpl r0, [r1]; cmppl r0, #1; poppl {r4, pc}
	ite eq; mrseq r0, msp; mrsne r0, psp
	itt hi; nophi; bxhi lr
	it eq; vstmdbeq r0!, {s16-s31}
	it ne; vmovne.f32 s0, s1
	it eq; svceq 1

	vmov s0, s1; vmov s0, r0; vmov r0, s31; vmov.f32 s0, #1.0; vmov.f32 s0, #-0.125; vmov.f32 s1, #2.5e1; vmov s0, s1, r0, r1; vmov r0, r1, s2, s3
	vmov d0, r0, r1; vmov r0, r1, d15; vmov.f32 s0, r0
	vldr s0, [r0]; vldr.32 s0, [r0, #-4]; vstr d0, [sp, #8]; vldr.64 d1, [r0]; vpush {s16-s31}; vpop {s0}; vpush {d8-d15}; vpush.64 {d8}
	vldm r0, {s0-s3}; vldmia r0!, {s16-s31}; vstmdb sp!, {d8, d9}; vstm r0!, {d0}
	vadd.f32 s0, s1; vcmp.f32 s0, s1; vcmpe.f32 s0, #0; vcmp.f32 s0, #0.0; vmrs APSR_nzcv, fpscr; vmrs r0, fpscr; vmsr fpscr, r0
	vcvt.s32.f32 s0, s0, #4; vcvt.f32.u32 s1, s1, #32; vcvtt.f32.f16 s0, s1
