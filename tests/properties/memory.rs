//! Accesses of any size and alignment.

use tinsel::Ty;
use tinsel::mir::Align;

use crate::body::{Body, POINTER, Value};

/// A pointer parameter and its alignment.
fn pointer(body: &mut Body) -> (Value, Align) {
    let align = body.pick(&[1, 2, 4, 4, 8]);
    (body.param_with(POINTER, &format!("align {align}")), Align::of(align))
}

/// Loads and stores close together, which may be split, merged or forwarded.
pub fn accesses(body: &mut Body) {
    let bases = [pointer(body), pointer(body)];
    let (mut ty, mut offset) = (body.any_type(), body.pick(&[0, 0, 248, 1016, 4088]));
    let (mut base, mut stores) = (bases[0], body.rng.bool());
    for _ in 0..body.rng.u8(1..5) {
        if body.rng.u8(..3) == 0 {
            (ty, base, stores) = (body.any_type(), body.pick(&bases), body.rng.bool());
            offset -= offset.min(body.rng.u32(..8));
        }
        let size = if ty.is_scalar() && body.rng.u8(..4) == 0 { body.rng.u32(1..=ty.bytes()) } else { ty.bytes() };
        let (address, volatile) = (body.offset(base.0, offset), body.pick(&["", "", "", "", "volatile "]));
        let access = format!("(s{}), align {})", 8 * size, base.1.at_offset(offset.into()).bytes());
        if stores {
            let value = body.operand(ty);
            body.line(format!("G_STORE {value}, {address} :: ({volatile}store {access}"));
        } else if ty.bits() % 8 == 0 || size < ty.bytes() {
            let opcode = if size < ty.bytes() { body.word("LOAD ZEXTLOAD SEXTLOAD") } else { "LOAD" };
            let value = body.define(ty, format!("G_{opcode} {address} :: ({volatile}load {access}"));
            body.give(value);
        } else {
            // A type with padding may only be read from where it was stored.
            let value = body.param(ty);
            body.line(format!("G_STORE {value}, {address} :: (volatile store {access}"));
            let value = body.define(ty, format!("G_LOAD {address} :: (volatile load {access}"));
            body.give(value);
        }
        offset += size;
    }
}

pub fn blocks(body: &mut Body) {
    let (to, to_align) = pointer(body);
    let choices = [body.rng.u32(..9), body.rng.u32(..40), body.rng.u32(..140), 4 * body.rng.u32(..40)];
    let size = body.pick(&choices);
    let (length, size) = if body.rng.u8(..6) == 0 {
        let any = body.param(Ty::S32);
        (body.define(Ty::S32, format!("G_AND {any}, 63")), 0)
    } else {
        (body.constant(Ty::S32, size.into()), size)
    };
    let size = if size == 0 { "unknown-size".into() } else { format!("(s{})", 8 * size) };
    let (volatile, inline) = (body.pick(&["", "", "volatile "]), body.pick(&["", "", "_INLINE"]));
    let store = format!("({volatile}store {size}, align {})", to_align.bytes());
    let (opcode, from, from_align) = match body.rng.u8(..5) {
        0 | 1 => {
            let byte = body.operand(Ty::S8);
            return body.line(format!("G_MEMSET{inline} {to}, {byte}, {length} :: {store}"));
        }
        2 => {
            let (distance, is_before) = (body.rng.u32(1..12), body.rng.bool());
            let distance = if is_before { distance.wrapping_neg() } else { distance };
            ("MEMMOVE", body.offset(to, distance), to_align.at_offset(distance.into()))
        }
        3 => {
            let bytes: String = (0..160).map(|_| format!("\\{:02X}", body.rng.u8(..))).collect();
            body.prelude = format!("data @table private constant align 4 = [\"{bytes}\"]\n");
            ("MEMCPY", body.define(POINTER, "G_GLOBAL_VALUE @table"), Align::of(4))
        }
        _ => {
            let (from, align) = pointer(body);
            (body.word("MEMCPY MEMMOVE"), from, align)
        }
    };
    let (inline, align) = (if opcode == "MEMCPY" { inline } else { "" }, from_align.bytes());
    body.line(format!("G_{opcode}{inline} {to}, {from}, {length} :: {store}, ({volatile}load {size}, align {align})"));
}

pub fn atomics(body: &mut Body) {
    let ty = body.pick(&[Ty::S8, Ty::S16, Ty::S32, Ty::S32, Ty::S64, Ty::S128, Ty::F32, Ty::F64, body.pointer()]);
    let align = body.pick(&[1, 8, 8, 8]).min(ty.bytes());
    let (address, x) = (body.param_with(POINTER, "align 8"), body.operand(ty));
    let access = |verb: &str, ordering: &str| format!(":: ({verb} {ordering} (s{}), align {align})", ty.bits());
    let both = access("load store", body.word("monotonic acquire release acq_rel seq_cst"));
    let instruction = match body.rng.u8(..8) {
        0 => {
            let ordering = body.word("unordered monotonic release seq_cst");
            return body.line(format!("G_STORE {x}, {address} {}", access("store", ordering)));
        }
        1 => format!("G_LOAD {address} {}", access("load", body.word("unordered monotonic acquire seq_cst"))),
        2 | 3 if !ty.is_float() => {
            let (held, is_equal, other) = (
                body.define(ty, format!("G_LOAD {address} :: (load (s{}), align 1)", ty.bits())),
                body.param(Ty::S1),
                body.param(ty),
            );
            let expected = body.define(ty, format!("G_SELECT {is_equal}, {held}, {other}"));
            format!("G_ATOMIC_CMPXCHG {address}, {expected}, {x} {both}")
        }
        _ if ty.is_float() => format!("G_ATOMICRMW_{} {address}, {x} {both}", body.word("XCHG FADD FSUB")),
        _ if ty.is_pointer() => format!("G_ATOMICRMW_XCHG {address}, {x} {both}"),
        _ => {
            format!("G_ATOMICRMW_{} {address}, {x} {both}", body.word("XCHG ADD SUB AND NAND OR XOR MAX MIN UMAX UMIN"))
        }
    };
    let old = body.define(ty, instruction);
    body.give(old);
}
