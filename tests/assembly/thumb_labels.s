/* Branches, literals and tables. */
//! run: m3 m55 linux
	.syntax unified
	.thumb
	.text
	.global entry, shared
	.weak replaceable
	.thumb_func
entry:
1:	b 1b
	b 1f
	beq 1b
	bcs 2f
	b.w 1b
	bne.w 1f
1:	cbz r0, 1f
	b 3f
	bgt 3f
1:	b elsewhere
	beq elsewhere
	bl elsewhere
	bl own
	bl shared
	b own
	b replaceable
	bl replaceable
	bl in_other_section
	b .
	b .+6
	it ne
	bne 1b
	it ne
	bne 3f
	it eq
	bleq own
2:	ldr r0, word
	ldr r8, word
	ldrb r0, word + 1
	ldrd r0, r1, word
	adr r0, word
	adr r8, word
	adr r0, 2b
	ldr r0, =0x12345678
	ldr r1, =0x12345678
	ldr r0, =1
	ldr r0, =0xffffff00
	ldr r0, =0x1234
	ldr r8, =elsewhere + 4
	ldr r0, =own
	ldr sp, =top
	ldr r0, =word
	ldr r0, =LATER
	.ltorg
	tbb [pc, r0]
4:	.byte (5f - 4b) / 2, (6f - 4b) / 2
5:	ldr r0, =0xdeadbeef
6:	b 7f
	.pool
	.balign 4
word:	.word entry, own, word, elsewhere - ., 7f - entry, replaceable
7:	ldr r0, word
	.type own, %function
own:	bx lr
	.size own, . - own
	.type shared, %function
shared:	bx lr
	.thumb_set replaceable, own
	.space 2100
3:	ldr r2, =0x87654321
	bx lr
	.equ LATER, 0x55aa55ab

	.section .text.other, "ax", %progbits
	.thumb_func
in_other_section:
	.inst.n 0xbf00
	.inst.w 0xf3af8000
	.inst 0xbf10, 0xf3af8001
	b.w own
