; Which calls are inlined, and why the others are not.
;! options: -O2 --cpu cortex-m3 --relocation-model pic
;! show: remarks
;! trials: 0
;! call: caller(3) = 78
;! call: unoptimised_caller(1) = 3
;! call: keeps_its_object() = 12

define internal i32 @small(i32 %x) {
  %y = add i32 %x, 1
  ret i32 %y
}

define internal i32 @kept(i32 %x) noinline {
  ret i32 %x
}

define internal i32 @unoptimised(i32 %x) optnone {
  ret i32 %x
}

define weak dso_local i32 @weak(i32 %x) {
  ret i32 %x
}

define i32 @exported(i32 %x) {
  ret i32 %x
}

define linkonce_odr i32 @one_definition(i32 %x) {
  ret i32 %x
}

define internal i32 @variadic(i32 %x, ...) {
  ret i32 %x
}

define internal i32 @factorial(i32 %n) {
  %ends = icmp eq i32 %n, 0
  br i1 %ends, label %one, label %more
one:
  ret i32 1
more:
  %less = sub i32 %n, 1
  %rest = call i32 @factorial(i32 %less)
  %r = mul i32 %rest, %n
  ret i32 %r
}
;> inline: `factorial` is not inlined: it is part of a recursion with its caller

define internal i32 @large(i32 %x) {
  %wide = zext i32 %x to i1024
  %square = mul i1024 %wide, %wide
  %sum = add i1024 %square, %wide
  %r = trunc i1024 %sum to i32
  ret i32 %r
}

define i32 @caller(i32 %x) {
  %a = call i32 @small(i32 %x)
  %b = call i32 @kept(i32 %a)
  %c = call i32 @unoptimised(i32 %b)
  %d = call i32 @weak(i32 %c)
  %e = call i32 @exported(i32 %d)
  %f = call i32 @one_definition(i32 %e)
  %g = call i32 (i32, ...) @variadic(i32 %f)
  %h = call i32 @small(i32 %g) noinline
  %i = call i32 @factorial(i32 %x)
  %j = call i32 @large(i32 %h)
  %k = call i32 @large(i32 %i) alwaysinline
  %sum = add i32 %j, %k
  %r = add i32 %sum, %i
  ret i32 %r
}
;> inline: `small` is inlined
;> inline: `kept` is not inlined: it is `noinline`
;> inline: `unoptimised` is not inlined: it is `optnone`
;> inline: `weak` is not inlined: another definition may take its place
;> inline: `exported` is not inlined: another definition may take its place
;> inline: `one_definition` is inlined
;> inline: `variadic` is not inlined: it is variadic
;> inline: `small` is not inlined: it is `noinline`
;> inline: `factorial` is inlined
;> inline: `large` is not inlined: it has 96 instructions, and the limit here is 29
;> inline: `large` is inlined

define i32 @unoptimised_caller(i32 %x) optnone {
  %a = call i32 @small(i32 %x)
  %b = call i32 @small(i32 %a) alwaysinline
  ret i32 %b
}
;> inline: `small` is not inlined: its caller is `optnone`
;> inline: `small` is inlined

define internal i32 @changes_its_copy(ptr byval(i32) align 4 %own) {
  %old = load i32, ptr %own
  %new = add i32 %old, 2
  store i32 %new, ptr %own
  ret i32 %new
}

define i32 @keeps_its_object() {
  %object = alloca i32
  store i32 5, ptr %object
  %a = call i32 @changes_its_copy(ptr byval(i32) align 4 %object)
  %b = load i32, ptr %object
  %r = add i32 %a, %b
  ret i32 %r
}
;> inline: `changes_its_copy` is inlined
