;! options: -O2 --cpu cortex-m4
;! show: share-locals

define i32 @one_after_the_other(i32 %x) {
  %small = alloca i32
  %large = alloca [4 x i32], align 8
  call void @llvm.lifetime.start.p0(ptr %small)
  store volatile i32 %x, ptr %small
  %first = load volatile i32, ptr %small
  call void @llvm.lifetime.end.p0(ptr %small)
  call void @llvm.lifetime.start.p0(ptr %large)
  store volatile i32 1, ptr %large
  call void @llvm.lifetime.end.p0(ptr %large)
  ret i32 %first
}
;>   %stack.0 = local size 0 align 1
;>   %stack.1 = array size 16 align 8
;>   %0:_(s32) = G_PARAMS
;>   %1:_(p0) = G_FRAME_INDEX %stack.1
;>   G_STORE %0(s32), %1(p0) :: (volatile store (s32) into %stack.1)
;>   %2:_(p0) = G_FRAME_INDEX %stack.1
;>   %3:_(s32) = G_LOAD %2(p0) :: (volatile load (s32) from %stack.1)
;>   %4:_(s32) = G_CONSTANT i32 1
;>   %5:_(p0) = G_FRAME_INDEX %stack.1
;>   G_STORE %4(s32), %5(p0) :: (volatile store (s32) into %stack.1)
;>   G_RETURN %3

define i32 @together(i32 %x) {
  %small = alloca i32
  %large = alloca [4 x i32], align 8
  call void @llvm.lifetime.start.p0(ptr %small)
  store volatile i32 %x, ptr %small
  call void @llvm.lifetime.start.p0(ptr %large)
  store volatile i32 1, ptr %large
  call void @llvm.lifetime.end.p0(ptr %large)
  %first = load volatile i32, ptr %small
  call void @llvm.lifetime.end.p0(ptr %small)
  ret i32 %first
}
;>   %stack.0 = local size 4 align 4
;>   %stack.1 = array size 16 align 8
;>   %0:_(s32) = G_PARAMS
;>   %1:_(p0) = G_FRAME_INDEX %stack.0
;>   G_STORE %0(s32), %1(p0) :: (volatile store (s32) into %stack.0)
;>   %2:_(s32) = G_CONSTANT i32 1
;>   %3:_(p0) = G_FRAME_INDEX %stack.1
;>   G_STORE %2(s32), %3(p0) :: (volatile store (s32) into %stack.1)
;>   %4:_(p0) = G_FRAME_INDEX %stack.0
;>   %5:_(s32) = G_LOAD %4(p0) :: (volatile load (s32) from %stack.0)
;>   G_RETURN %5

declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.lifetime.end.p0(ptr)
