// Generic opcodes for control flow and calls.

/// Pairs of a value and a predecessor follow. Phis come first in their block.
op G_PHI<T: any>(out d: T) { is structural, variadic  does builtin }
op G_BR(target: block) { does jump(target) }
op G_BRCOND<B: s1>(c: B, target: block) { does if c { jump(target) } }
/// Pairs of a number, sign-extended from the value's width, and a block follow.
op G_SWITCH<T: int>(x: T, default: block) { is variadic, terminator, no_fallthrough  requires width(x) <= 64  does builtin }
/// The index is in range.
op G_BRJT<T: int>(index: T, targets: jump_table) { does jump_table(targets, index) }
/// Goes to the block with this address, which is among `targets`.
op G_BRINDIRECT<P: ptr>(address: P, targets: jump_table) { does jump(address) }
op G_UNREACHABLE() { is structural, terminator, no_fallthrough  does undefined }
op G_TRAP() { does trap }

/// The function's parameters, as its results. It comes first in the entry block.
op G_PARAMS() { is variadic, side_effects  does builtin }
/// After the results come a call site, the callee (a symbol or a pointer) and the arguments.
op G_CALL() { is variadic, call  does builtin }
/// Returns its operands.
op G_RETURN() { is variadic, terminator, no_fallthrough, returns  does builtin }
/// After the results come a template and the inputs.
op INLINEASM() { is structural, variadic, side_effects  does builtin }

/// Goes to `pad` if the block's last call, which has the flag `lands`, has thrown. The pad's clauses follow: a symbol
/// catches that type, -2 catches anything, -1 cleans up, and a count with so many symbols is a filter.
op G_BR_UNWIND(pad: block) { is structural, variadic, terminator, side_effects  does builtin }
/// What has landed. No call may come between this and the start of its pad.
op G_EXCEPTION<P: ptr, S: s32>(out exception: P, out selector: S) { is side_effects  does builtin }
/// The selector of an exception that is caught as a type.
op G_TYPE_ID<S: s32>(out d: S, caught: global) { does builtin }
op G_RESUME<P: ptr>(exception: P) { is terminator, no_fallthrough, side_effects  does builtin }
