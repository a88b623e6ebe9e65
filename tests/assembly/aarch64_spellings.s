/* Aliases, the zero register and the stack pointer, labels and relocations. */
//! run: aarch64
	.arch armv8.1-a
	.text
	.global entry
entry:	mov x0, x1; mov w0, w1; mov x0, xzr; mov x29, sp; mov sp, fp; mov wsp, w0; MOV X0, LR
	mov x0, #0; mov w0, 1; mov x0, #0x10000; mov x0, #-1; mov w0, #-1; mov w0, #0xffff1234; mov x0, #0xff00ff00ff00ff00
	mov x0, #0x123400000000; mov w0, #0x80000000; movz w0, #1; movk x0, #2; movk w0, #2, lsl #16; movn x0, #3
	add x0, x1, #1; add sp, sp, #16; add w0, w1, #-1; sub x0, x1, #-4096; add x0, x1, #1, lsl #12; adds w0, w1, 4095; subs xzr, x0, x1
	add x0, x1, x2; add x0, xzr, x2; add sp, sp, x0; add x0, sp, x1, lsl #2; add x0, x1, w2, uxtw; sub x0, x1, w2, sxtb #1; adds w0, w1, w2
	cmp x0, #1; cmp w0, #-1; cmp sp, x0; cmp x0, xzr; cmp x0, x1, lsl #1; cmn w0, w1, uxtb; tst x0, #1; tst w0, w1, lsr #1; cmp sp, #16
	neg x0, x1; negs w0, w1; neg x0, x1, lsl #1; ngc x0, x1; mvn w0, w1, ror #1; adc w0, w1, wzr; sbcs x0, x1, x2
	and x0, x1, #0xff; and sp, x0, #-16; ands w0, w1, w2; bic x0, x1, #15; bics x0, x1, x2; orr x0, xzr, x1; eor x0, x1, x2, ror #3
	sxtb w0, w1; sxth x0, w1; sxtw x0, w1; uxtb w0, w1; uxth w0, w1; ror x0, x1, #3; ror w0, w1, w2; lsl x0, x1, #3; bfxil x0, x1, #4, #8
	bfi x0, xzr, #4, #8; rev16 w0, w1; rev32 x0, x1; cset w0, eq; csetm w0, cs; cinc x0, x1, ne; cneg w0, w1, mi; csel w0, w1, wzr, cc
	ccmn x0, #1, #0, eq; ccmp w0, wzr, 4, ne; mneg x0, x1, x2; umsubl x0, w1, w2, x3; smnegl x0, w1, w2
	ldr x0, [x1]; ldr w0, [sp, 4]; ldr x0, [x1, #-8]; ldur x0, [x1, #8]; str xzr, [sp, #-16]!; ldr x0, [sp], 16; ldrsb w0, [x1]; ldr b0, [x1]
	ldr x0, [x1, x2]; ldrb w0, [x1, x2]; ldrb w0, [x1, x2, lsl #0]; ldr x0, [x1, w2, sxtw]; strh wzr, [x1, w2, uxtw #1]; prfm pldl1keep, [x0]
	stp x29, x30, [sp, #-16]!; ldp fp, lr, [sp], #16; stp xzr, xzr, [x0]; stp q0, q1, [x0], #32; ldp s0, s1, [x0, #8]; ldpsw x0, x1, [x2]
	ldar x0, [sp]; stlr wzr, [x0]; stxr w0, xzr, [x1]; casal x0, x1, [x2]; ldaddb w0, w1, [x2]; stsetl w0, [x1]; swp x0, xzr, [sp]
	svc 0; hvc #1; brk #0xf000; eret; isb; dsb sy; dmb ishld; wfi; hint #34; bti c; clrex
	msr daifset, #2; msr spsel, #1; mrs x0, CurrentEL; msr vbar_el1, x0; msr tpidr_el0, xzr; mrs x0, S3_3_C4_C2_0; mrs x0, fpcr
	dc civac, x0; ic iallu; ic ivau, x1; tlbi vmalle1is; tlbi vae1, x2; at s1e1r, x0
	fmov s0, s1; fmov d0, #1.0; fmov s0, #-2.5; fmov d0, xzr; fmaxnm d0, d1, d2; fcvtas w0, s1; fcsel s0, s1, s2, gt; fcmpe d0, #0.0
1:	b 1b; b.eq 1b; bne 1f; b.cs 1f; bcc 1b; cbz w0, 1b; tbnz w0, #3, 1f; tbz x0, 63, 1b
1:	b far; bl far; b.gt far; cbnz x0, far; tbz w0, #0, far; bl 1b; ret; ret x1; br x16; blr x0
	adr x0, word; adr x0, far; adrp x0, far + 8; add x0, x0, :lo12:far + 8; ldr w0, [x0, :lo12:far]; strb w0, [x0, #:lo12:far]
	adrp x0, :got:far; ldr x0, [x0, :got_lo12:far]; movz x0, #:abs_g3:far; movk x0, #:abs_g0_nc:far
	ldr x0, word; ldr s0, word; ldrsw x0, far; ldr w0, =0x12345678; ldr x0, =far; ldr x1, =0x123456789abcdef0
	.inst 0xd503201f
	.ltorg
word:	.xword entry
