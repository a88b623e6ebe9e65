;; C source
int main(void) { return 0; }
;> 1:1: expected a function, a global, a type or metadata, found `int`
;>   the input must be LLVM IR as text, such as `clang -S -emit-llvm` writes

;; Typed pointers
define i32 @f(i32* %p) {
  ret i32 0
}
;> 1:15: a typed pointer is not supported
;>   generate the IR with LLVM 15 or later, or convert it with `opt -S` of LLVM 17 or later

;; A typed pointer to a struct
%node = type { %node* }
;> 1:16: a typed pointer is not supported
;>   generate the IR with LLVM 15 or later, or convert it with `opt -S` of LLVM 17 or later

;; A typed pointer to a function
@hook = global void ()* null
;> 1:16: a typed pointer is not supported
;>   generate the IR with LLVM 15 or later, or convert it with `opt -S` of LLVM 17 or later

;; Exceptions
declare void @g()
define void @f() personality ptr @g {
  invoke void @g() to label %a unwind label %a
a:
  ret void
}
;> 3:3: this unwinds to a block that is no landing pad

;; A big-endian target
target datalayout = "E-p:32:32"
;> 1:1: a big-endian data layout is not supported
;>   generate the IR for a little-endian target

;; Scalable vectors
define void @f(<vscale x 4 x i32> %v) {
  ret void
}
;> 1:16: a scalable vector is not supported
;>   generate the IR for a CPU without SVE

;; An unknown intrinsic
define void @f() {
  call void @llvm.x86.sse2.pause()
  ret void
}
;> 2:3: the intrinsic `llvm.x86.sse2.pause`, with these arguments, is not supported
;>   docs/llvm-ir.md lists the intrinsics that Tinsel reads, and how a target adds one

;; An unknown convention
define preserve_mostcc void @f() {
  ret void
}
;> 1:8: the calling convention `preserve_mostcc` is not supported
;>   use the C convention

;; Cut inside a function
define void @f() {
  ret void
;> 1:18: the file ends inside this function
;>   it seems to have been cut short: generate it again

;; Cut before the attributes
define void @f() #0 {
  ret void
}
;> 1:18: attribute group `#0` is not defined
;>   if the file was cut short, generate it again

;; Cut inside metadata
!0 = !{i32 1, !"wchar_size"
;> 1:7: the file ends inside these brackets
;>   it seems to have been cut short: generate it again

;; Cut before the metadata
!llvm.module.flags = !{!0}
;> 1:24: metadata `!0` is not defined as a tuple
;>   if the file was cut short, generate it again

;; An operand of the wrong type
define i32 @f(i64 %x) {
  %y = add i32 %x, 1
  ret i32 %y
}
;> 2:16: `%x` is `i64`, but is used here as `i32`

;; An operation on the wrong type
define i32 @f(i32 %x) {
  %y = fadd i32 %x, %x
  ret i32 %y
}
;> 2:3: result `d` of G_FADD has type s32, but must be a float

;; A result of the wrong type
define i32 @f() {
  ret i8 1
}
;> 2:3: the function returns `i32`, not `i8`

;; A use ahead with the wrong type
define i32 @f() {
  br label %b
a:
  ret i32 %x
b:
  %x = add i8 1, 1
  br label %a
}
;> 6:3: `%x` is `i8`, but was used earlier as `i32`

;; An intrinsic with the wrong result
define i8 @f(i32 %x) {
  %y = call i8 @llvm.expect.i32(i32 %x, i32 0)
  ret i8 %y
}
;> 2:3: `llvm.expect` does not give `i8`

;; A number that does not fit
@x = global i8 256
;> 1:16: `256` is no value of type `i8`

;; A float that is not exact
@x = global float 0.1
;> 1:19: `0.1` is no value of type `float`

;; Too few members
@x = global [3 x i8] c"ab"
;> 1:22: the constant must have 3 members, like its type

;; An address that no linker can work out
@x = global i32 mul (i32 ptrtoint (ptr @x to i32), i32 2)
;> 1:17: this `mul` of addresses in an initialiser is not supported
;>   a linker can only add a number to an address, or subtract two

;; A value that is not defined
define i32 @f() {
  ret i32 %x
}
;> 2:11: `%x` is not defined

;; A block that is not defined
define void @f() {
  br label %nowhere
}
;> 2:12: `%nowhere` is not defined

;; The address of a block that is not defined
define ptr @f() {
  ret ptr blockaddress(@f, %nowhere)
}
;> 2:11: the function has no block `%nowhere`

;; A global that is not declared
@p = global ptr @missing
;> 1:17: `@missing` is not declared
;>   if the file was cut short, generate it again

;; A value defined twice
define void @f(i32 %x) {
  %x = add i32 1, 1
  ret void
}
;> 2:3: `%x` is defined twice

;; A global defined twice
@x = global i8 0
declare void @x()
;> 2:1: `@x` is declared twice

;; A block with no end
define void @f() {
  fence seq_cst
next:
  ret void
}
;> 3:1: the block before this does not end in a branch or a return

;; A definition that does not dominate
define i32 @f(i1 %c) {
  br i1 %c, label %a, label %b
a:
  %x = add i32 1, 1
  br label %b
b:
  ret i32 %x
}
;> 7:3: a value is used where its definition does not dominate: some path here goes round it

;; A phi that misses a predecessor
define i32 @f(i1 %c) {
  br i1 %c, label %a, label %b
a:
  br label %b
b:
  %x = phi i32 [ 1, %a ]
  ret i32 %x
}
;> 6:3: the phi has no value for a block that jumps here

;; A member that is not there
define ptr @f(ptr %p) {
  %q = getelementptr { i8, i8 }, ptr %p, i32 0, i32 2
  ret ptr %q
}
;> 2:49: a struct of size 2 has no member 2

;; A type that contains itself
%a = type { i8, %b }
%b = type { %a }
;> 2:13: type `%a` is not defined, or contains itself
;>   if the file was cut short, generate it again

;; Too wide an integer
@x = global i4096 0
;> 1:13: an integer has 1 to 2048 bits, not 4096

;; Too many lanes
@x = global <5000 x i8> zeroinitializer
;> 1:13: a vector has 1 to 4096 lanes, not 5000

;; Too large a type
@x = global [4294967296 x [4294967296 x i8]] zeroinitializer
;> 1:13: a type can have at most 2^48 bytes

;; Too large a stack object
define void @f() {
  %a = alloca i32, i32 -1
  ret void
}
;> 2:3: a stack object of 17179869180 bytes is above the limit of 1 GiB

;; Too large an aggregate value
define void @f(ptr %p) {
  store [1000000000 x i8] zeroinitializer, ptr %p
  ret void
}
;> 2:27: a struct or an array that is a value can have at most 1024 members
;>   keep it in memory, and copy it with `llvm.memcpy`

;; Signed return addresses
define void @f() "sign-return-address"="non-leaf" { ret void }
;> 1:18: the attribute `sign-return-address` is not supported
;>   generate the IR without `-mbranch-protection`

;; Branch target marks
attributes #0 = { nounwind "sign-return-address"="none" "branch-target-enforcement" }
;> 1:57: the attribute `branch-target-enforcement` is not supported
;>   generate the IR without `-mbranch-protection`

;; A shadow call stack
attributes #0 = { nounwind shadowcallstack }
;> 1:28: the attribute `shadowcallstack` is not supported
;>   generate the IR without `-fsanitize=shadow-call-stack`

;; A guard in a system register
!llvm.module.flags = !{!0}
!0 = !{i32 1, !"stack-protector-guard", !"sysreg"}
;> 2:6: the module flag `stack-protector-guard` is not supported
;>   generate the IR without `-mstack-protector-guard`

;; An unknown attribute of a function
define void @f() #0 {
  ret void
}
attributes #0 = { nounwind "stack-paint"="true" }
;> 4:28: the attribute `stack-paint`, set to `true`, is not supported
;>   it may change what the code must do; docs/llvm-ir-attributes.md lists what is known

;; An unknown keyword on a call
declare void @g()
define void @f() {
  call void @g() hybrid_patchable
  ret void
}
;> 3:18: the attribute `hybrid_patchable` is not supported
;>   it may change what the code must do; docs/llvm-ir-attributes.md lists what is known

;; An unknown value of a known attribute
declare void @f() "frame-pointer"="sometimes"
;> 1:19: the attribute `frame-pointer`, set to `sometimes`, is not supported
;>   it may change what the code must do; docs/llvm-ir-attributes.md lists what is known

;; An unknown attribute of a parameter
define void @f(i32 "secret" %x) {
  ret void
}
;> 1:20: the attribute `secret` is not supported
;>   it may change what the code must do; docs/llvm-ir-attributes.md lists what is known

;; An unknown field of a variable
@x = global i32 0, pinned
;> 1:20: the attribute `pinned` is not supported
;>   it may change what the code must do; docs/llvm-ir-attributes.md lists what is known

;; An unknown attribute of a variable
@x = global i32 0 "toc-data"
;> 1:19: the attribute `toc-data` is not supported
;>   it may change what the code must do; docs/llvm-ir-attributes.md lists what is known

;; Unknown metadata on a variable
@x = global i32 0, !placement !0
!0 = !{}
;> 1:20: the metadata `placement` is not supported
;>   it may change what the code must do; docs/llvm-ir-attributes.md lists what is known

;; An unknown module flag
!llvm.module.flags = !{!0}
!0 = !{i32 1, !"cf-protection-branch", i32 1}
;> 2:6: the module flag `cf-protection-branch`, set to `1`, is not supported
;>   it may change what the code must do; docs/llvm-ir-attributes.md lists what is known

;; Unknown named metadata
!llvm.watermarks = !{!0}
!0 = !{}
;> 1:1: the metadata `llvm.watermarks` is not supported
;>   it may change what the code must do; docs/llvm-ir-attributes.md lists what is known

;; An unknown variable of LLVM's
@llvm.global_inits = appending global [0 x ptr] zeroinitializer
;> 1:32: the variable `llvm.global_inits` is not supported
;>   it may change what the code must do; docs/llvm-ir-attributes.md lists what is known

;; A variable in the large code model
@x = global i32 0, code_model "large"
;> 1:20: the attribute `code_model` is not supported
;>   generate the IR without `-mcmodel` and the `model` attribute

;; Prologue data
define void @f() prologue i32 0 {
  ret void
}
;> 1:18: the attribute `prologue` is not supported
;>   generate the IR without data before or in a function's code

;; Appending linkage
@x = appending global [1 x i32] [i32 1]
;> 1:1: `appending` linkage is not supported
;>   put the parts in a section, which the linker joins

;; An expanding load from a vector
define <2 x i32> @f(<2 x i32> %s, <2 x i1> %m) {
  %r = call <2 x i32> @llvm.masked.expandload.v2i32(<2 x i32> %s, <2 x i1> %m, <2 x i32> %s)
  ret <2 x i32> %r
}
;> 2:3: the lanes' place in memory must be given by one pointer
