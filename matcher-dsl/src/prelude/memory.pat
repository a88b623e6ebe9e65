// Generic opcodes on memory. `size` is the size in bytes of the instruction's memory operand.

op G_FRAME_INDEX<P: ptr>(out d: P, slot: frame_slot) { does d = slot }
op G_GLOBAL_VALUE<P: ptr>(out d: P, name: global) { does d = name }

/// A value wider than the access gets any upper bits.
op G_LOAD<T: any, P: ptr>(out d: T, address: P) {
    does d = zext(load(address, size), 128) | undefined(128) << 8 * size  orders ordering
}
op G_ZEXTLOAD<T: int, P: ptr>(out d: T, address: P) { does d = zext(load(address, size), width(d))  orders ordering }
op G_SEXTLOAD<T: int, P: ptr>(out d: T, address: P) { does d = sext(load(address, size), width(d))  orders ordering }
/// A value wider than the access is truncated, and a narrower one padded with zeros.
op G_STORE<T: any, P: ptr>(value: T, address: P) { does store(address, zext(value, 8 * size))  orders ordering }

// Read-modify-write operations give the old contents. A value wider than the access has them zero-extended.
fn rmw_xchg(old, x) = x;
fn rmw_add(old, x) = old + x;
fn rmw_sub(old, x) = old - x;
fn rmw_and(old, x) = old & x;
fn rmw_nand(old, x) = ~(old & x);
fn rmw_or(old, x) = old | x;
fn rmw_xor(old, x) = old ^ x;
fn rmw_umax(old, x) = if old <u x { x } else { old };
fn rmw_umin(old, x) = if old <u x { old } else { x };
for (name, update) in [
    (XCHG, rmw_xchg), (ADD, rmw_add), (SUB, rmw_sub), (AND, rmw_and), (NAND, rmw_nand), (OR, rmw_or), (XOR, rmw_xor),
    (MAX, max), (MIN, min), (UMAX, rmw_umax), (UMIN, rmw_umin), (FADD, fadd), (FSUB, fsub),
] {
    op G_ATOMICRMW_#name<T: lane, P: ptr>(out d: T, address: P, x: T) {
        does { let old = load(address, size); store(address, update(old, zext(x, 8 * size))); d = zext(old, width(d)) }
        orders ordering
    }
}
/// Stores `new` if memory holds `expected`, and gives the old contents either way.
op G_ATOMIC_CMPXCHG<T: int_or_ptr, P: ptr>(out d: T, address: P, expected: T, new: T) {
    does {
        let old = load(address, size);
        if old == zext(expected, 8 * size) { store(address, zext(new, 8 * size)) };
        d = zext(old, width(d))
    }
    orders ordering
}
/// Scope 0 orders against this thread's signal handlers only, and 1 against all threads.
op G_FENCE(order: Ordering, scope: number) {
    requires scope in 0..2
    does barrier  orders if scope == 1 { order } else { Ordering.not_atomic }
}

// The first memory operand is the destination's and the second the source's. Their size is 0 if the length is unknown.
op G_MEMCPY<P: ptr, Q: ptr, T: int>(to: P, from: Q, length: T) { is loads, stores  accesses 2  does builtin }
op G_MEMMOVE<P: ptr, Q: ptr, T: int>(to: P, from: Q, length: T) { is loads, stores  accesses 2  does builtin }
op G_MEMSET<P: ptr, B: s8, T: int>(to: P, byte: B, length: T) { is stores  accesses 1  does builtin }
// These never become calls, and nor do those above if they are volatile.
op G_MEMCPY_INLINE<P: ptr, Q: ptr, T: int>(to: P, from: Q, length: T) { is loads, stores  accesses 2  does builtin }
op G_MEMSET_INLINE<P: ptr, B: s8, T: int>(to: P, byte: B, length: T) { is stores  accesses 1  does builtin }

// A stack object that has these markers holds nothing before a start or after an end. They make no code.
op G_LIFETIME_START(slot: frame_slot) { is side_effects  does builtin }
op G_LIFETIME_END(slot: frame_slot) { is side_effects  does builtin }

/// Takes `bytes` from the stack. Alignment 1 stands for the stack's own.
op G_DYN_STACKALLOC<P: ptr, T: int>(out d: P, bytes: T, align: number) {
    is side_effects  requires is_power_of_two(align) && width(bytes) == width(d)
    does builtin
}
/// What the register named `sp` holds.
op G_STACKSAVE<P: ptr>(out d: P) { is side_effects  does builtin }
op G_STACKRESTORE<P: ptr>(saved: P) { is side_effects  does builtin }
/// Makes a `va_list` point at the first unnamed argument.
op G_VASTART<P: ptr>(list: P) { is side_effects  does builtin }
/// Takes the next argument from a `va_list`.
op G_VAARG<T: lane, P: ptr>(out d: T, list: P) { is side_effects  does builtin }
op G_VACOPY<P: ptr>(to: P, from: P) { is side_effects  does builtin }
op G_FRAME_ADDRESS<P: ptr>(out d: P) { does builtin }
op G_RETURN_ADDRESS<P: ptr>(out d: P) { does builtin }
/// What the register named `tp` holds, if the target has one.
op G_THREAD_POINTER<P: ptr>(out d: P) { does builtin }
