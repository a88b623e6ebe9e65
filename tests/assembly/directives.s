/* Data, sections, symbols and expressions,
   which are the same on every target. */
//! run: m4 aarch64
	.file "directives.s"
# A comment.
	.data
bytes:	.byte 1, -1, 255, 'a', '\n', 0b101, 017, 0xfF  // and another
	.short 1, -2; .hword 3; .2byte 4
	.balign 4
	.word 1 + 2 * 3, (1 + 2) * 3, 1 << 4 | 1, 7 & 2 + 1, -7 / 2, -7 % 2, ~0, !0, !5, 6 ^ 3, 1 + 2 << 3, 0x80000000 >> 4
	.long 1 == 1, 1 != 1, 1 < 2, 2 <= 1, 1 && 2, 0 || 0, 1 + 1 == 2, 3 > 2 && 1, 10UL
	.quad 0x123456789abcdef0, -1 >> 1
	.float 1.5, -0.1, 3
	.double 1e100, 0.1
	.ascii "a;b@c//d/*e*/", "\t\"\\\101\x41\0"
	.asciz "one", "two"
	.string "größe"
	.uleb128 0, 127, 128, 624485, end - bytes
	.sleb128 -1, 63, 64, -65, bytes - end
	.space 3; .space 2, 0xaa; .skip 1; .zero 2
	.fill 3, 2, 0x1234; .fill 2; .fill 1, 8, -1
	.p2align 3, 0x11
	.byte 1
	.p2align 4,, 3
	.balign 2
	.balignw 8, 0x4455
	.org 0x100, 0x77
	. = . + 4
	.space 0x120 - (. - bytes)
	.space SIZE
end:	.long end - bytes, bytes + 2, outside - 4, outside - ., .Lprivate, "quoted name", COUNT
.Lprivate:
	.set COUNT, 1
	.long COUNT
	.set COUNT, COUNT + 1
	.long COUNT
	COUNT = COUNT * 5
	.long COUNT
	.equiv SIZE, 3
	.equ inside, bytes + 3
	.long inside
	.globl bytes, absolute, "quoted name"
	.hidden bytes
	.type bytes, %object
	.size bytes, end - bytes
	.set absolute, 0x1234
	.weak outside, other_name
	.set other_name, bytes
	.long other_name
	.comm shared, 24, 8
	.local own
	.comm own, 5, 4
	.lcomm small, 4

	.section .rodata
"quoted name": .byte 1
	.pushsection .init_array, "aw"
	.balign 8
	.space 8
	.pushsection .custom.name, "aw", %nobits
	.space 1000
	.popsection
	.space 8
	.popsection
	.byte 2
	.section .rodata.str1.1, "aMS", %progbits, 1
	.asciz "merged"
	.previous
	.byte 3
	.subsection 2
	.byte 6
	.subsection 1
	.byte 5
	.subsection 0
	.byte 4
	.section .data.grouped, "awG", %progbits, signature, comdat
	.byte 7
	.section .tdata, "awT"
each:	.long 8
	.bss
	.space 7
	.end
	This is not read.
