//! C expressions with the range of their values, so that none overflows and no float is rounded.

/// The name of a type, and its least and greatest values.
#[derive(Clone, Copy, PartialEq)]
pub struct Type(pub &'static str, pub i64, pub i64);

pub const INT: Type = Type("int32_t", i32::MIN as i64, i32::MAX as i64);
pub const INTEGERS: [Type; 6] = [
    Type("int8_t", -128, 127),
    Type("uint8_t", 0, 255),
    Type("int16_t", -32768, 32767),
    Type("uint16_t", 0, 65535),
    INT,
    Type("uint32_t", 0, u32::MAX as i64),
];
/// Whole numbers, so small that any sum of them in a loop is exact.
pub const FLOAT: Type = Type("float", -20000, 20000);
pub const HALF: Type = Type("_Float16", FLOAT.1, FLOAT.2);
pub const DOUBLE: Type = Type("double", FLOAT.1, FLOAT.2);

/// An `int`, or a `float` if the function that made it says so.
#[derive(Clone)]
pub struct Expression {
    pub text: String,
    pub least: i64,
    pub most: i64,
}

impl Expression {
    pub fn new(text: String, least: i64, most: i64) -> Expression {
        Expression { text, least, most }
    }

    pub fn number(value: i64) -> Expression {
        Expression::new(format!("({value})"), value, value)
    }

    /// What `text` gives when it is cut to a type and then made an `int`.
    pub fn cast(text: &str, ty: Type) -> Expression {
        let range = if ty.2 > INT.2 { INT } else { ty };
        Expression::new(format!("(int)({})({text})", ty.0), range.1, range.2)
    }

    pub fn fits(&self, ty: Type) -> bool {
        ty.1 <= self.least && self.most <= ty.2
    }

    /// A sum, a difference or a product, in no matter how many bits.
    pub fn exact(&self, operator: char, other: &Expression) -> Expression {
        let apply = |a: i64, b: i64| match operator {
            '+' => a + b,
            '-' => a - b,
            _ => a * b,
        };
        let corners = [self.least, self.most].map(|a| [other.least, other.most].map(|b| apply(a, b))).concat();
        let (least, most) = corners.iter().fold((i64::MAX, i64::MIN), |(low, high), &x| (low.min(x), high.max(x)));
        Expression::new(format!("({} {operator} {})", self.text, other.text), least, most)
    }

    /// The same, but unsigned where it might overflow.
    pub fn wrapping(&self, operator: char, other: &Expression) -> Expression {
        let exact = self.exact(operator, other);
        if exact.fits(INT) {
            return exact;
        }
        Expression::cast(&format!("(uint32_t){} {operator} {}", self.text, other.text), INT)
    }

    /// The same, but in 64 bits where it might overflow.
    pub fn widening(&self, operator: char, other: &Expression) -> Expression {
        let exact = self.exact(operator, other);
        if exact.fits(INT) {
            return exact;
        }
        Expression { text: format!("((int64_t){} {operator} {})", self.text, other.text), ..exact }
    }

    pub fn shifted_right(&self, by: u32) -> Expression {
        Expression::new(
            format!("({}{} >> {by})", if by < 32 { "" } else { "(int64_t)" }, self.text),
            self.least >> by,
            self.most >> by,
        )
    }

    pub fn clamped(&self, least: i64, most: i64) -> Expression {
        let helper = if self.fits(INT) { "clamp" } else { "clamp64" };
        Expression::new(format!("{helper}({}, {least}, {most})", self.text), least, most)
    }

    /// One of two, chosen by `text`.
    pub fn either(text: String, a: &Expression, b: &Expression) -> Expression {
        Expression::new(text, a.least.min(b.least), a.most.max(b.most))
    }
}
