; The calls of an inlined body land where its own call did, and a call that cannot throw has no pad.
;! options: -O2 --target aarch64-linux-gnu --stop-after tail-calls
;! show: tail-calls remarks
;! trials: 0

declare i32 @__gxx_personality_v0(...)
declare i32 @work(i32)

define internal i32 @twice(i32 %x) {
  %a = call i32 @work(i32 %x)
  %b = call i32 @work(i32 %a)
  ret i32 %b
}
;>   %0:_(s32) = G_PARAMS
;>   %1:_(s32) = G_CALL (s32) -> s32 tail, @work, %0
;>   %2:_(s32) = G_CALL (s32) -> s32 tail, @work, %1
;>   G_RETURN %2

define i32 @leaf(i32 %x) noinline {
  ret i32 %x
}
;>   %0:_(s32) = G_PARAMS
;>   G_RETURN %0

define internal i32 @cleans_up(i32 %x) personality ptr @__gxx_personality_v0 {
  %r = invoke i32 @work(i32 %x) to label %done unwind label %pad
done:
  ret i32 %r
pad:
  %caught = landingpad { ptr, i32 } cleanup
  call i32 @work(i32 0)
  resume { ptr, i32 } %caught
}
;> bb.0:
;>   %0:_(s32) = G_PARAMS
;>   %1:_(s32) = lands G_CALL @work, %0
;>   G_BR_UNWIND %bb.2, -1
;>   G_BR %bb.1
;> bb.1:
;>   G_RETURN %1
;> bb.2:
;>   %2:_(p0), %3:_(s32) = G_EXCEPTION
;>   %4:_(s32) = G_CONSTANT i32 0
;>   %5:_(s32) = G_CALL @work, %4
;>   G_RESUME %2(p0)

define i32 @catches(i32 %x) personality ptr @__gxx_personality_v0 {
  %stage = alloca i32
  store i32 1, ptr %stage
  %a = invoke i32 @twice(i32 %x) to label %second unwind label %pad
second:
  store i32 2, ptr %stage
  %b = invoke i32 @leaf(i32 %a) to label %third unwind label %pad
third:
  store i32 3, ptr %stage
  %c = invoke i32 @cleans_up(i32 %b) to label %done unwind label %pad
done:
  ret i32 %c
pad:
  %caught = landingpad { ptr, i32 } catch ptr null
  %reached = load i32, ptr %stage
  ret i32 %reached
}
;> bb.0:
;>   %0:_(s32) = G_PARAMS
;>   %1:_(s32) = G_CONSTANT i32 1
;>   %2:_(s32) = lands G_CALL @work, %0
;>   G_BR_UNWIND %bb.4, -2
;>   G_BR %bb.1
;> bb.1:
;>   %3:_(s32) = lands G_CALL @work, %2
;>   G_BR_UNWIND %bb.4, -2
;>   G_BR %bb.2
;> bb.2:
;>   %4:_(s32) = G_CALL @leaf, %3
;>   %5:_(s32) = lands G_CALL @cleans_up, %4
;>   %6:_(s32) = G_CONSTANT i32 3
;>   G_BR_UNWIND %bb.4, -2
;>   G_BR %bb.3
;> bb.3:
;>   G_RETURN %5
;> bb.4:
;>   %7:_(s32) = G_PHI %6, %bb.2, %1, %bb.0, %1, %bb.1
;>   %8:_(p0), %9:_(s32) = G_EXCEPTION
;>   G_RETURN %7
;> inline: `twice` is inlined
;> inline: `leaf` is not inlined: it is `noinline`
;> inline: `cleans_up` is not inlined: an exception would pass two landing pads

define i32 @gains_a_pad(i32 %x) {
  %r = call i32 @cleans_up(i32 %x)
  ret i32 %r
}
;> bb.0:
;>   %0:_(s32) = G_PARAMS
;>   %1:_(s32) = lands G_CALL @work, %0
;>   G_BR_UNWIND %bb.2, -1
;>   G_BR %bb.1
;> bb.1:
;>   G_RETURN %1
;> bb.2:
;>   %2:_(p0), %3:_(s32) = G_EXCEPTION
;>   %4:_(s32) = G_CONSTANT i32 0
;>   %5:_(s32) = G_CALL @work, %4
;>   G_RESUME %2(p0)
;> inline: `cleans_up` is inlined
