/* Macros, repetitions and conditions. */
//! run: m4 aarch64
	.data
	.macro pair first, second=7
	.byte \first, \second
	.endm
	pair 1, 2
	pair 3
	pair 4 5
	pair second=8, first=9
	PAIR 1 + 1, (2 + 3)
	pair "1, 2", 3
	pair 6,

	.macro named name:req, values:vararg
\name\()_start: .byte \values
.Lsize\@: .byte . - \name\()_start
	.endm
	named one, 1, 2, 3
	named two, 4

	.macro countdown n
	.if \n < 0
	.exitm
	.endif
	.byte \n
	countdown (\n - 1)
	.endm
	countdown 5

	.macro define name, value
	.macro \name
	.byte \value
	.endm
	.endm
	define answer, 42
here:	answer; answer
	.purgem answer
	define answer, 43
	answer

	.set i, 0
	.rept 4
	.rept i
1:	.byte i, . - 1b
	.endr
	.set i, i + 1
	.endr
	.rept 0
	.error "this is never read"
	.endr
	.irp value, 1, 2 3
	.byte \value * 2
	.endr
	.irpc digit, 789
	.byte \digit
	.endr

	.macro tests a, b
	.ifc \a, \b
	.byte 1
	.else
	.byte 0
	.endif
	.ifb \b
	.byte 2
	.endif
	.ifnb \b
	.byte 3
	.endif
	.endm
	tests x, x
	tests x, y
	tests x
	.if 0
	.if 1
	not assembly at all
	.else
	nor this
	.endif
	.elseif i == 4
	.byte 4
	.elseif 1
	.byte 5
	.else
	.byte 6
	.endif
	.ifdef here; .byte 7; .endif
	.ifndef nowhere; .byte 8; .endif
	.ifeq 0; .byte 9; .endif
	.ifgt -1; .byte 10; .endif
	.ifeqs "a", "a"; .byte 11; .endif
	.if . - here > 2; .byte 12; .endif
