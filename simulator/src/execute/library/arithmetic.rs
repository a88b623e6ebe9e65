//! The arithmetic of libgcc and compiler-rt, of the `__aeabi_` helpers and of libm.

use tinsel_ir::mir::Ty;
use tinsel_ir::tables::{Bits, Function, apply};

use super::{Body, Kind, Library};
use crate::datum::convert_float;

/// Each type with its name in libgcc and its letter in `__aeabi_` names.
const INTEGERS: [(Ty, &str, &str); 3] = [(Ty::S32, "si", "i"), (Ty::S64, "di", "l"), (Ty::S128, "ti", "")];
const FLOATS: [(Ty, &str, &str); 4] =
    [(Ty::F16, "hf", "h"), (Ty::F32, "sf", "f"), (Ty::F64, "df", "d"), (Ty::F128, "tf", "")];

pub fn add_to(library: &mut Library) {
    for (ty, mode, letter) in INTEGERS {
        add_integer(library, ty, mode, letter);
    }
    for (ty, mode, letter) in FLOATS {
        add_float(library, ty, mode, letter);
        add_conversions(library, ty, mode, letter);
    }
    for (ty, suffix) in [(Ty::F32, "f"), (Ty::F64, ""), (Ty::F128, "l"), (Ty::F128, "f128")] {
        add_libm(library, ty, suffix);
    }
    library.pure("__gnu_h2f_ieee", &[Ty::F16], Ty::F32, |x| Some(convert_float(x[0], 32)));
    library.pure("__gnu_d2h_ieee", &[Ty::F64], Ty::F16, |x| Some(convert_float(x[0], 16)));
    library.pure("__gnu_f2h_ieee", &[Ty::F32], Ty::F16, |x| Some(convert_float(x[0], 16)));
}

fn on(function: Function, x: &[Bits]) -> Option<Bits> {
    apply(function, x[0], x[1.min(x.len() - 1)], x[x.len() - 1])
}

fn with_number(function: Function, x: Bits, number: u32) -> Option<Bits> {
    on(function, &[x, Bits::number(number.into())])
}

fn holds(function: Function, a: Bits, b: Bits) -> bool {
    on(function, &[a, b]).is_some_and(Bits::is_true)
}

fn is_nan(x: Bits) -> bool {
    !holds(Function::FEq, x, x)
}

fn add_integer(library: &mut Library, ty: Ty, mode: &str, letter: &str) {
    for (u, quotient, remainder) in [("", Function::SDiv, Function::SRem), ("u", Function::UDiv, Function::URem)] {
        let divide = |function| move |x: &[Bits]| on(function, x).filter(|_| x[1].is_true());
        library.pure(&format!("__{u}div{mode}3"), &[ty, ty], ty, divide(quotient));
        library.pure(&format!("__{u}mod{mode}3"), &[ty, ty], ty, divide(remainder));
        if ty == Ty::S32 {
            library.pure(&format!("__aeabi_{u}idiv"), &[ty, ty], ty, divide(quotient));
        }
        if !letter.is_empty() {
            let (pair, both) =
                ([Kind::Fixed(ty); 2], move |x: &[Bits]| Some(vec![divide(quotient)(x)?, on(remainder, x)?]));
            library.add(&format!("__aeabi_{u}{letter}divmod"), &pair, &pair, Body::Pure(Box::new(both)));
        }
    }
    library.pure(&format!("__mul{mode}3"), &[ty, ty], ty, |x| on(Function::Mul, x));
    for (name, short, function) in
        [("ashl", "lsl", Function::Shl), ("lshr", "lsr", Function::LShr), ("ashr", "asr", Function::AShr)]
    {
        library.pure(&format!("__{name}{mode}3"), &[ty, Ty::S32], ty, move |x| on(function, x));
        if ty == Ty::S64 {
            library.pure(&format!("__aeabi_l{short}"), &[ty, Ty::S32], ty, move |x| on(function, x));
        }
    }
    if ty == Ty::S64 {
        library.pure("__aeabi_lmul", &[ty, ty], ty, |x| on(Function::Mul, x));
    }
    for (name, function) in [("clz", Function::Clz), ("ctz", Function::Ctz), ("popcount", Function::Popcount)] {
        library.pure(&format!("__{name}{mode}2"), &[ty], Ty::S32, move |x| on(function, x));
    }
}

/// -1, 0 or 1, or `None` if either is NaN.
fn order(x: &[Bits]) -> Option<i128> {
    let (a, b) = (x[0], x[1]);
    [(-1, holds(Function::FLt, a, b)), (0, holds(Function::FEq, a, b)), (1, holds(Function::FLt, b, a))]
        .into_iter()
        .find_map(|(sign, holds)| holds.then_some(sign))
}

fn add_float(library: &mut Library, ty: Ty, mode: &str, letter: &str) {
    let has_aeabi = matches!(ty, Ty::F32 | Ty::F64);
    for (name, function) in
        [("add", Function::FAdd), ("sub", Function::FSub), ("mul", Function::FMul), ("div", Function::FDiv)]
    {
        library.pure(&format!("__{name}{mode}3"), &[ty, ty], ty, move |x| on(function, x));
        if has_aeabi {
            library.pure(&format!("__aeabi_{letter}{name}"), &[ty, ty], ty, move |x| on(function, x));
        }
    }
    for (name, unordered) in [("eq", 1), ("ne", 1), ("lt", 1), ("le", 1), ("gt", -1), ("ge", -1)] {
        library.pure(&format!("__{name}{mode}2"), &[ty, ty], Ty::S32, move |x| {
            Some(Bits::number(order(x).unwrap_or(unordered)))
        });
    }
    library.pure(&format!("__unord{mode}2"), &[ty, ty], Ty::S32, |x| Some(Bits::number(order(x).is_none().into())));
    let tests: [(_, &[_]); 6] = [
        ("eq", &[Some(0)]),
        ("lt", &[Some(-1)]),
        ("le", &[Some(-1), Some(0)]),
        ("gt", &[Some(1)]),
        ("ge", &[Some(1), Some(0)]),
        ("un", &[None]),
    ];
    for (name, orders) in tests.into_iter().filter(|_| has_aeabi) {
        let test = move |x: &[Bits]| Some(Bits::number(orders.contains(&order(x)).into()));
        library.pure(&format!("__aeabi_{letter}cmp{name}"), &[ty, ty], Ty::S32, test);
    }
}

fn add_conversions(library: &mut Library, ty: Ty, mode: &str, letter: &str) {
    let mut add = |name: String, short: Option<String>, function, from, to: Ty| {
        for name in short.map(|short| format!("__aeabi_{short}")).into_iter().chain([name]) {
            library.pure(&name, &[from], to, move |x| with_number(function, x[0], to.bits()));
        }
    };
    for (other, other_mode, other_letter) in FLOATS.into_iter().filter(|other| other.0 != ty) {
        let verb = if other.bits() > ty.bits() { "extend" } else { "trunc" };
        let short = (!letter.is_empty() && !other_letter.is_empty()).then(|| format!("{letter}2{other_letter}"));
        add(format!("__{verb}{mode}{other_mode}2"), short, Function::FConvert, ty, other);
    }
    for (integer, int_mode, int_letter) in INTEGERS {
        let short = |name| (matches!(ty, Ty::F32 | Ty::F64) && !int_letter.is_empty()).then_some(name);
        add(format!("__float{int_mode}{mode}"), short(format!("{int_letter}2{letter}")), Function::SToF, integer, ty);
        add(
            format!("__floatun{int_mode}{mode}"),
            short(format!("u{int_letter}2{letter}")),
            Function::UToF,
            integer,
            ty,
        );
        add(format!("__fix{mode}{int_mode}"), short(format!("{letter}2{int_letter}z")), Function::FToS, ty, integer);
        add(
            format!("__fixuns{mode}{int_mode}"),
            short(format!("{letter}2u{int_letter}z")),
            Function::FToU,
            ty,
            integer,
        );
    }
}

fn add_libm(library: &mut Library, ty: Ty, suffix: &str) {
    let name = |stem: &str| format!("{stem}{suffix}");
    for (stem, function) in [("sqrt", Function::FSqrt), ("fmod", Function::FRem), ("fma", Function::Fma)] {
        if function != Function::FSqrt || ty != Ty::F128 {
            library.pure(&name(stem), &vec![ty; function.arity()], ty, move |x| on(function, x));
        }
    }
    for (stem, mode) in
        [("rint", 0), ("nearbyint", 0), ("roundeven", 0), ("ceil", 1), ("floor", 2), ("trunc", 3), ("round", 4)]
    {
        library.pure(&name(stem), &[ty], ty, move |x| with_number(Function::FRound, x[0], mode));
    }
    for (stem, wanted) in [("fmin", -1), ("fmax", 1)] {
        library
            .pure(&name(stem), &[ty, ty], ty, move |x| Some(x[usize::from(!is_nan(x[1]) && order(x) != Some(wanted))]));
    }
    let magnitude = Bits::mask(ty.bits() - 1);
    library.pure(&name("fabs"), &[ty], ty, move |x| Some(Bits::new(x[0].unsigned() & magnitude, ty.bits())));
    let copy_sign =
        move |x: &[Bits]| Some(Bits::new(x[0].unsigned() & magnitude | x[1].unsigned() & !magnitude, ty.bits()));
    library.pure(&name("copysign"), &[ty, ty], ty, copy_sign);
    if ty == Ty::F128 {
        return;
    }

    // These are the host's, and may differ from a target's in the last place.
    let double = |x: Bits| f64::from_bits(convert_float(x, 64).unsigned() as u64);
    let result = move |value: f64| Some(convert_float(Bits::new(value.to_bits().into(), 64), ty.bits()));
    let unary = [
        f64::sin as fn(_) -> _,
        f64::cos,
        f64::tan,
        f64::asin,
        f64::acos,
        f64::atan,
        f64::exp,
        f64::exp2,
        f64::ln,
        f64::log2,
        f64::log10,
    ];
    for (stem, function) in "sin cos tan asin acos atan exp exp2 log log2 log10".split(' ').zip(unary) {
        library.pure(&name(stem), &[ty], ty, move |x| result(function(double(x[0]))));
    }
    for (stem, function) in [("pow", f64::powf as fn(_, _) -> _), ("atan2", f64::atan2)] {
        library.pure(&name(stem), &[ty, ty], ty, move |x| result(function(double(x[0]), double(x[1]))));
    }
}
