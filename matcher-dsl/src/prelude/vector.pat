// Generic opcodes that move or mix the lanes of vectors.

/// A vector with one operand for each lane.
op G_BUILD_VECTOR<V: vector>(out d: V) { is variadic  does builtin }
/// An index past the end gives poison.
op G_EXTRACT_VECTOR_ELT<T: lane, V: vector, I: int>(out d: T, v: V, index: I) { does builtin }
op G_INSERT_VECTOR_ELT<V: vector, T: lane, I: int>(out d: V, v: V, x: T, index: I) { does builtin }
/// One immediate for each result lane follows: an index into the lanes of `a` and then `b`, or -1 for any value.
op G_SHUFFLE_VECTOR<V: any, W: any>(out d: V, a: W, b: W) { is variadic  does builtin }

// A reduction joins the lanes by repeating its `step`.
for (name, Join) in [
    (ADD, ADD), (MUL, MUL), (AND, AND), (OR, OR), (XOR, XOR), (SMAX, SMAX), (SMIN, SMIN), (UMAX, UMAX), (UMIN, UMIN),
    (FMAX, FMAXNUM), (FMIN, FMINNUM),
] {
    op G_VECREDUCE_#name<T: lane, V: vector>(out d: T, v: V) { does builtin }
    variant step: G_VECREDUCE_#name => G_#Join;
}
// These fold the lanes into `start` in order.
for name in [FADD, FMUL] {
    op G_VECREDUCE_SEQ_#name<T: float, V: vector>(out d: T, start: T, v: V) { does builtin }
    variant step: G_VECREDUCE_SEQ_#name => G_#name;
}

// Lanes whose mask bit is clear touch no memory. The memory operand of a gather or scatter describes one lane.
op G_MASKED_LOAD<V: vector, P: ptr, M: vector>(out d: V, address: P, mask: M, otherwise: V) { is loads  does builtin }
op G_MASKED_STORE<V: vector, P: ptr, M: vector>(value: V, address: P, mask: M) { is stores  does builtin }
op G_GATHER<V: vector, P: vector, M: vector>(out d: V, addresses: P, mask: M, otherwise: V) { is loads  does builtin }
op G_SCATTER<V: vector, P: vector, M: vector>(value: V, addresses: P, mask: M) { is stores  does builtin }
