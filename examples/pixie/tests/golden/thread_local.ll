; Pixie describes no thread-locals, so it must not treat one as a plain variable.
;! error
@depth = thread_local global i32 0
define i32 @enter() {
  %depth = load i32, ptr @depth
;> error: `depth` is thread-local, and the target has no thread-locals
;>   a target that has them makes `G_GLOBAL_VALUE` `custom`, and replaces it
  ret i32 %depth
}
