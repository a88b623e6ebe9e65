// Calls that stand for an opcode, and clauses that send shipped rules types which they are wrong for.
//! on thumbv7em-none-eabihf

// Wrong: the routine is signed.
legalize G_UDIV { libcall "__divsi3" s32; }

// Wrong: it gives the quotient.
legalize G_SREM { libcall "__divsi3" s32; }

// Wrong: it takes words.
//! says declared as
legalize G_UDIV { libcall "__udivsi3" s64; }

// Wrong: nothing extends the narrower operands.
//! says declared as
legalize G_UDIV { libcall "__udivsi3" s16 | s32; }

// Wrong: nor does anything split a vector.
//! says declared as
legalize G_FADD { libcall "__addsf3" f32 | v4f32; }

// Wrong: the first of its two results is the quotient.
legalize G_UREM { runtime "__aeabi_uidivmod" s32; }

// Wrong: it has no second result.
legalize G_SDIVREM { runtime "__aeabi_idiv" s32; }

// Wrong: it adds.
legalize G_FSUB { libcall "__addsf3" f32; }

// Wrong: it takes a double.
legalize G_FSQRT { libcall "sqrt" f32; }

// Wrong: a `long double` is a `double` on this target.
legalize G_FSQRT { libcall "sqrtl" f128; }

// Wrong: it rounds the other way.
legalize G_FFLOOR { libcall "truncf" f32; }

// Wrong: `rintf` follows the rounding mode.
//! says rounding mode
legalize G_INTRINSIC_ROUNDEVEN { libcall "rintf" f32; }

// Wrong: the helper takes its floats in core registers.
//! says other registers
legalize G_FADD { libcall "__aeabi_fadd" f32; }

// Wrong: the C function takes them in float registers.
//! says other registers
legalize G_FREM { runtime "fmodf" f32; }

// Wrong: a float of 2^31 or more is poison to the signed conversion.
legalize G_FPTOUI { libcall "__fixsfsi" s32, f32; }

// Wrong: the routine does not get the predicate, and the guard lets in a second one.
op G_BELOW<B: s1, T: s64>(out d: B, a: T, b: T) { does d = a <u b }
routine "below" = G_BELOW s1, s64;
legalize G_ICMP { libcall "below" s1, s64 if p in [ult, ule]; }

// Wrong: nothing says what the routine does.
//! unknown
legalize G_MUL { libcall "my_multiply" s32; }

// Wrong: the shipped rule that narrows this takes each half to be at least 32 bits.
legalize G_CTPOP { narrow s2_7; }

// Wrong: nothing splits an integer of 256 bits for the call.
//! says `s256`
legalize G_MUL { libcall "__multi3" s128 | huge; }
