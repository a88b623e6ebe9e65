//! The types of values, and the coarser shapes that tables switch on.

use std::fmt;

/// What a table can tell about a type in one step. Types that no machine has share a shape with their neighbours.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[doc(hidden)]
pub struct Shape(u8);

/// Each shape's name in `.pat` files, and one type that has it. Scalars come first, by rising width.
const SHAPES: [(&str, Ty); 54] = [
    ("s1", Ty::S1),
    ("s2_7", Ty::scalar(5)),
    ("s8", Ty::S8),
    ("s9_15", Ty::scalar(11)),
    ("s16", Ty::S16),
    ("s17_31", Ty::scalar(24)),
    ("s32", Ty::S32),
    ("s33_63", Ty::scalar(40)),
    ("s64", Ty::S64),
    ("s65_127", Ty::scalar(96)),
    ("s128", Ty::S128),
    ("huge_odd", Ty::scalar(200)),
    ("huge", Ty::scalar(256)),
    ("f16", Ty::F16),
    ("f32", Ty::F32),
    ("f64", Ty::F64),
    ("f128", Ty::F128),
    ("ptr16", Ty::pointer(0, 16)),
    ("ptr32", Ty::pointer(0, 32)),
    ("ptr64", Ty::pointer(0, 64)),
    ("v16s8", Ty::vector(16, Ty::S8)),
    ("v8s16", Ty::vector(8, Ty::S16)),
    ("v4s32", Ty::vector(4, Ty::S32)),
    ("v2s64", Ty::vector(2, Ty::S64)),
    ("v8f16", Ty::vector(8, Ty::F16)),
    ("v4f32", Ty::vector(4, Ty::F32)),
    ("v2f64", Ty::vector(2, Ty::F64)),
    ("v16s1", Ty::vector(16, Ty::S1)),
    ("v8s1", Ty::vector(8, Ty::S1)),
    ("v4s1", Ty::vector(4, Ty::S1)),
    ("odd_vector", Ty::vector(3, Ty::S32)),
    ("v2s1", Ty::vector(2, Ty::S1)),
    ("v32s1", Ty::vector(32, Ty::S1)),
    ("v64s1", Ty::vector(64, Ty::S1)),
    ("v8s8", Ty::vector(8, Ty::S8)),
    ("v4s16", Ty::vector(4, Ty::S16)),
    ("v2s32", Ty::vector(2, Ty::S32)),
    ("v4f16", Ty::vector(4, Ty::F16)),
    ("v2f32", Ty::vector(2, Ty::F32)),
    ("v32s8", Ty::vector(32, Ty::S8)),
    ("v16s16", Ty::vector(16, Ty::S16)),
    ("v8s32", Ty::vector(8, Ty::S32)),
    ("v4s64", Ty::vector(4, Ty::S64)),
    ("v16f16", Ty::vector(16, Ty::F16)),
    ("v8f32", Ty::vector(8, Ty::F32)),
    ("v4f64", Ty::vector(4, Ty::F64)),
    ("v64s8", Ty::vector(64, Ty::S8)),
    ("v32s16", Ty::vector(32, Ty::S16)),
    ("v16s32", Ty::vector(16, Ty::S32)),
    ("v8s64", Ty::vector(8, Ty::S64)),
    ("v32f16", Ty::vector(32, Ty::F16)),
    ("v16f32", Ty::vector(16, Ty::F32)),
    ("v8f64", Ty::vector(8, Ty::F64)),
    ("f80", Ty::F80),
];
const ODD_VECTOR: u32 = 30;
const EXTENDED: u32 = 53;
const _: () = assert!(SHAPES.len() <= Shape::CAPACITY);

impl Shape {
    /// The most shapes that there is room for.
    pub const CAPACITY: usize = 64;

    /// Every shape.
    pub fn all() -> impl Iterator<Item = Shape> {
        (0..SHAPES.len() as u8).map(Shape)
    }

    /// The shape's position in [`Shape::all`].
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    /// The name in `.pat` files.
    pub fn name(self) -> &'static str {
        SHAPES[self.index()].0
    }

    /// A type with this shape.
    pub fn example(self) -> Ty {
        SHAPES[self.index()].1
    }

    /// The only type with this shape, if there is just one.
    pub fn exact(self) -> Option<Ty> {
        (!self.name().contains('_') && self.name() != "huge" && !self.example().is_pointer()).then(|| self.example())
    }
}

/// A set of [`Shape`]s.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, crate::Pack)]
#[doc(hidden)]
pub struct TypeSet(pub u64);

impl TypeSet {
    /// Every type.
    pub const ANY: TypeSet = TypeSet(u64::MAX >> (Shape::CAPACITY - SHAPES.len()));
    /// `other_vector`: the vectors that neither have 128 bits nor are masks for those.
    pub const OTHER_VECTOR: TypeSet = TypeSet((1 << EXTENDED) - (1 << ODD_VECTOR));
    /// Those of them that have no name of their own.
    pub const ODD_VECTOR: TypeSet = TypeSet(1 << ODD_VECTOR);

    /// The pointers of each width.
    pub const POINTER: TypeSet = TypeSet(7 << Ty::pointer(0, 16).shape().0);

    /// The members but for `ty`'s shape.
    #[inline]
    pub const fn without(self, ty: Ty) -> TypeSet {
        TypeSet(self.0 & !(1 << ty.shape().0))
    }

    /// The shapes whose types pass `test`.
    pub fn matching(test: impl Fn(Ty) -> bool) -> TypeSet {
        Shape::all().filter(|shape| test(shape.example())).collect()
    }

    /// Whether `ty`'s shape is a member.
    #[inline]
    pub const fn contains(self, ty: Ty) -> bool {
        self.0 >> ty.shape().0 & 1 != 0
    }

    /// The members.
    pub fn shapes(self) -> impl Iterator<Item = Shape> {
        Shape::all().filter(move |shape| self.0 >> shape.0 & 1 != 0)
    }

    /// The members, but that one stands for all of [`TypeSet::OTHER_VECTOR`] if all are here.
    pub fn distinct_shapes(self) -> impl Iterator<Item = Shape> {
        let alike = if TypeSet::OTHER_VECTOR.is_subset(self) { TypeSet::OTHER_VECTOR.0 } else { 0 };
        TypeSet(self.0 & !(alike & !TypeSet::ODD_VECTOR.0)).shapes()
    }

    /// The names of the members.
    pub fn names(self) -> impl Iterator<Item = &'static str> {
        let is_union = move |shape: Shape| u32::from(shape.0) == ODD_VECTOR && TypeSet::OTHER_VECTOR.is_subset(self);
        self.distinct_shapes().map(move |shape| if is_union(shape) { "other_vector" } else { shape.name() })
    }

    /// Whether there is no member.
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Whether every member is also in `other`.
    pub const fn is_subset(self, other: TypeSet) -> bool {
        self.0 & !other.0 == 0
    }
}

impl FromIterator<Shape> for TypeSet {
    fn from_iter<I: IntoIterator<Item = Shape>>(shapes: I) -> TypeSet {
        TypeSet(shapes.into_iter().fold(0, |set, shape| set | 1 << shape.0))
    }
}

impl std::ops::BitAnd for TypeSet {
    type Output = TypeSet;
    #[inline]
    fn bitand(self, other: TypeSet) -> TypeSet {
        TypeSet(self.0 & other.0)
    }
}

impl std::ops::BitOr for TypeSet {
    type Output = TypeSet;
    #[inline]
    fn bitor(self, other: TypeSet) -> TypeSet {
        TypeSet(self.0 | other.0)
    }
}

impl fmt::Display for TypeSet {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            TypeSet::ANY => out.write_str("any"),
            set => out.write_str(&set.names().collect::<Vec<_>>().join(" | ")),
        }
    }
}

/// The type of a value: an integer (`s32`), a float (`f64`), a pointer (`p0`) or a vector of these (`<4 x s32>`).
// Bits 0..6 hold the shape, 6..8 the element's kind, 8..20 its width and 20..32 the lanes after the first.
// A pointer's width field holds its address space and its bytes.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, crate::Pack)]
pub struct Ty(#[doc(hidden)] pub u32);

const SCALAR: u32 = 0;
const FLOAT: u32 = 1;
const POINTER: u32 = 2;

impl Ty {
    /// The widest integer, in bits.
    pub const MAX_BITS: u32 = 2048;
    /// The most lanes in a vector.
    pub const MAX_LANES: u32 = 4096;
    /// The most bits in a vector of the input. Passes may make larger ones, as when they widen its lanes.
    pub const MAX_VECTOR_BITS: u32 = 1 << 16;
    /// A truth value.
    pub const S1: Ty = Ty::scalar(1);
    /// An 8-bit integer.
    pub const S8: Ty = Ty::scalar(8);
    /// A 16-bit integer.
    pub const S16: Ty = Ty::scalar(16);
    /// A 32-bit integer.
    pub const S32: Ty = Ty::scalar(32);
    /// A 64-bit integer.
    pub const S64: Ty = Ty::scalar(64);
    /// A 128-bit integer.
    pub const S128: Ty = Ty::scalar(128);
    /// An IEEE half-precision float.
    pub const F16: Ty = Ty::float(16);
    /// An IEEE single-precision float.
    pub const F32: Ty = Ty::float(32);
    /// An IEEE double-precision float.
    pub const F64: Ty = Ty::float(64);
    /// The x87's extended precision, whose significand shows its leading bit.
    pub const F80: Ty = Ty::float(80);
    /// An IEEE quadruple-precision float.
    pub const F128: Ty = Ty::float(128);

    #[inline]
    const fn element_of(shape: u32, kind: u32, width: u32) -> Ty {
        Ty(shape | kind << 6 | width << 8)
    }

    /// An integer. Panics unless `bits` is from 1 to [`Ty::MAX_BITS`].
    #[inline]
    pub const fn scalar(bits: u32) -> Ty {
        assert!(bits >= 1 && bits <= Ty::MAX_BITS, "integer width out of range");
        let exact = bits.is_power_of_two() as u32;
        let shape = match bits {
            1 => 0,
            2..=7 => 1,
            8..=128 => 2 * (bits.ilog2() - 2) + 1 - exact,
            _ => 11 + exact,
        };
        Ty::element_of(shape, SCALAR, bits)
    }

    /// A float. Panics unless `bits` is 16, 32, 64, 80 or 128.
    pub const fn float(bits: u32) -> Ty {
        assert!(Ty::fraction_bits(bits).is_some(), "no float has this width");
        Ty::element_of(if bits == 80 { EXTENDED } else { 9 + bits.ilog2() }, FLOAT, bits)
    }

    /// The digits after the point of the float with this width, if there is one.
    #[doc(hidden)]
    #[inline]
    pub const fn fraction_bits(width: u32) -> Option<u32> {
        match width {
            16 => Some(10),
            32 => Some(23),
            64 => Some(52),
            80 => Some(63),
            128 => Some(112),
            _ => None,
        }
    }

    /// The bits of its exponent, which lie just below its sign.
    #[doc(hidden)]
    pub const fn exponent_bits(width: u32) -> u32 {
        match width {
            16 => 5,
            32 => 8,
            64 => 11,
            _ => 15,
        }
    }

    /// A pointer into an address space. Panics unless `bits` is 16, 32 or 64.
    #[inline]
    pub const fn pointer(space: u8, bits: u32) -> Ty {
        assert!(matches!(bits, 16 | 32 | 64), "no pointer has this width");
        Ty::element_of(13 + bits.ilog2(), POINTER, (space as u32) << 4 | (bits / 8))
    }

    /// A vector; one lane gives `element` itself. Panics unless `lanes` is from 1 to [`Ty::MAX_LANES`].
    #[inline]
    pub const fn vector(lanes: u32, element: Ty) -> Ty {
        assert!(lanes >= 1 && lanes <= Ty::MAX_LANES && !element.is_vector(), "no such vector");
        if lanes == 1 {
            return element;
        }
        let (bits, total) = (element.bits(), lanes * element.bits());
        // The shapes of one size lie together: the integers from 8 bits, and then the floats from 16.
        let (integers, floats) = match total {
            64 => (34, 37),
            128 => (20, 24),
            256 => (39, 43),
            _ => (46, 50),
        };
        let fills_register = matches!(total, 64 | 128 | 256 | 512);
        let shape = match (element.kind(), bits) {
            (SCALAR, 8 | 16 | 32 | 64) if fills_register => integers + bits.ilog2() - 3,
            (FLOAT, 16 | 32 | 64) if fills_register => floats + bits.ilog2() - 4,
            (SCALAR, 1) if matches!(lanes, 4 | 8 | 16) => 31 - lanes.ilog2(),
            (SCALAR, 1) if matches!(lanes, 2 | 32 | 64) => 31 + lanes / 32,
            _ => ODD_VECTOR,
        };
        Ty(element.0 & !63 | shape | (lanes - 1) << 20)
    }

    #[inline]
    const fn kind(self) -> u32 {
        self.0 >> 6 & 3
    }

    /// What tables see of this type.
    #[doc(hidden)]
    #[inline]
    pub const fn shape(self) -> Shape {
        Shape(self.0 as u8 & 63)
    }

    /// Whether this is an integer, and no vector.
    #[inline]
    pub const fn is_scalar(self) -> bool {
        self.kind() == SCALAR && !self.is_vector()
    }

    /// Whether this is a float, and no vector.
    #[inline]
    pub const fn is_float(self) -> bool {
        self.kind() == FLOAT && !self.is_vector()
    }

    /// Whether this is a pointer, and no vector.
    #[inline]
    pub const fn is_pointer(self) -> bool {
        self.kind() == POINTER && !self.is_vector()
    }

    /// Whether this has several lanes.
    #[inline]
    pub const fn is_vector(self) -> bool {
        self.0 >> 20 != 0
    }

    /// The number of lanes, 1 for what is no vector.
    #[inline]
    pub const fn lanes(self) -> u32 {
        (self.0 >> 20) + 1
    }

    /// The type of one lane.
    #[inline]
    pub const fn element(self) -> Ty {
        match self.kind() {
            _ if !self.is_vector() => self,
            SCALAR => Ty::scalar(self.element_bits()),
            FLOAT => Ty::float(self.element_bits()),
            _ => Ty::pointer(self.address_space(), self.element_bits()),
        }
    }

    /// As many lanes of another element.
    #[inline]
    pub const fn with_element(self, element: Ty) -> Ty {
        Ty::vector(self.lanes(), element)
    }

    /// The integer type with the same lanes and widths.
    #[inline]
    pub const fn to_integer(self) -> Ty {
        self.with_element(Ty::scalar(self.element_bits()))
    }

    /// The width of one lane.
    #[inline]
    pub const fn element_bits(self) -> u32 {
        if self.kind() == POINTER { (self.0 >> 8 & 15) * 8 } else { self.0 >> 8 & 0xfff }
    }

    /// The width of the whole value.
    #[inline]
    pub const fn bits(self) -> u32 {
        self.element_bits() * self.lanes()
    }

    /// The bytes that a store of this type writes.
    #[inline]
    pub const fn bytes(self) -> u32 {
        self.bits().div_ceil(8)
    }

    /// A pointer's address space, and 0 for other types.
    #[inline]
    pub const fn address_space(self) -> u8 {
        if self.kind() == POINTER { (self.0 >> 12) as u8 } else { 0 }
    }
}

impl fmt::Display for Ty {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.kind() {
            _ if self.is_vector() => write!(out, "<{} x {}>", self.lanes(), self.element()),
            SCALAR => write!(out, "s{}", self.bits()),
            FLOAT => write!(out, "f{}", self.bits()),
            _ => write!(out, "p{}", self.address_space()),
        }
    }
}

impl fmt::Debug for Ty {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_example_has_its_own_shape() {
        for shape in Shape::all() {
            assert_eq!(shape.example().shape(), shape, "{}", shape.name());
        }
    }

    #[test]
    fn no_other_vector_has_an_exact_shape() {
        let elements = (1..=512).map(Ty::scalar).chain([Ty::F16, Ty::F32, Ty::F64, Ty::F128, Ty::pointer(0, 32)]);
        for ty in elements.flat_map(|element| (2..=512).map(move |lanes| Ty::vector(lanes, element))) {
            assert!(ty.shape().exact().map_or(TypeSet::ODD_VECTOR.contains(ty), |exact| exact == ty), "{ty}");
        }
    }

    #[test]
    fn vectors_keep_their_elements() {
        let pointers = Ty::vector(Ty::MAX_LANES, Ty::pointer(255, 16));
        assert_eq!(pointers.element(), Ty::pointer(255, 16));
        assert_eq!(pointers.bits(), 16 * 4096);
        assert_eq!(pointers.to_string(), "<4096 x p255>");
    }
}
