// What the builtins of both shipped machines have in common. An `op` here is the intrinsic of its name, as
// `G_READCYCLECOUNTER` is `llvm.readcyclecounter`, and the target says how to do it.

// Stands for all of a processor's state that no meaning describes, such as its mode, its counters and its coprocessors.
fixed register system_state: 1;
// Whether an exclusive store may succeed.
fixed register monitor: 1;

/// A debugger stops here, and may go on.
op G_DEBUGTRAP() { does system_state = undefined(1) }
op G_READCYCLECOUNTER<T: s64>(out d: T) { does { d = undefined(64); system_state = undefined(1) } }
op G_READSTEADYCOUNTER<T: s64>(out d: T) { does { d = undefined(64); system_state = undefined(1) } }

imm yes_or_no range 0..2;
imm cache_level range 0..4;
/// With locality 0 the bytes are wanted once, and with 3 again and again.
op G_PREFETCH<P: ptr>(at: P, writes: yes_or_no, locality: cache_level, is_data: yes_or_no) { does barrier }

/// Where a frame keeps the address of its caller's frame, and its return address.
op G_FRAME_RECORD<P: ptr>(out link: P, out back: P, frame: P) { does { link = frame; back = frame + width(frame) / 8 } }
lower frame_record: G_FRAME_RECORD(frame) => (frame, G_PTR_ADD(frame, width(frame) / 8));
/// The stack pointer as it was when the function began.
op G_SPONENTRY<P: ptr>(out d: P) { does d = undefined(128) }
/// Makes the prologue save every register that a caller may keep a value in.
op G_EH_UNWIND_INIT() { does barrier }

legalize G_DEBUGTRAP, G_PREFETCH { legal; }
legalize G_FRAME_RECORD { lower; }
legalize G_SPONENTRY, G_EH_UNWIND_INIT { custom; }

// C's number for the rounding mode in a control register, and the register with another mode.
fn rounding_in(control) = zext(control[23:22] + 1, 32);
fn with_rounding(control, mode) = control & ~0xc0_0000 | zext(mode[1:0] - 1, width(control)) << 22;

// The number of bits below the sign that equal it.
fn leading_sign_bits(x) = clz((x ^ x >>s width(x) - 1) << 1 | 1);

// `crc_8(sum, polynomial)` divides eight bits out of a checksum, lowest first.
fn crc_1(sum, polynomial) = if sum[0] { sum >> 1 ^ polynomial } else { sum >> 1 };
for (n, half) in [(2, 1), (4, 2), (8, 4), (16, 8), (32, 16)] {
    fn crc_#n(sum, polynomial) = crc_#half(crc_#half(sum, polynomial), polynomial);
}
list crc_polynomials = [(CRC32, "crc32", 0, 0xedb8_8320), (CRC32C, "crc32c", 1, 0x82f6_3b78)];
