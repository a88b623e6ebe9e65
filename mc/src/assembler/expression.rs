//! Expressions, with the operators and precedence of GNU `as`.

use tinsel_ir::{Error, Result};

use super::cursor::{Cursor, quoted};
use super::sections::Place;
use super::symbols::{SymbolId, Symbols};

/// The deepest that brackets and signs may nest, and the most operators that may wait for a symbol's value.
const MAX_NESTING: usize = 64;
const MAX_OPERATORS: usize = 128;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Expr {
    Number(i64),
    Symbol(SymbolId),
    /// A symbol that is left to the linker even if it is a number.
    Linked(SymbolId),
    Place(Place),
    Binary(Operator, Box<[Expr; 2]>),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Operator {
    Multiply,
    Divide,
    Remainder,
    ShiftLeft,
    ShiftRight,
    Or,
    And,
    Xor,
    Add,
    Subtract,
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
    Both,
    Either,
}

/// Each with how tightly it binds. One that starts another comes after it.
const OPERATORS: [(&[u8], Operator, u8); 19] = [
    (b"<<", Operator::ShiftLeft, 6),
    (b">>", Operator::ShiftRight, 6),
    (b"==", Operator::Equal, 3),
    (b"!=", Operator::Unequal, 3),
    (b"<>", Operator::Unequal, 3),
    (b"<=", Operator::AtMost, 3),
    (b">=", Operator::AtLeast, 3),
    (b"&&", Operator::Both, 2),
    (b"||", Operator::Either, 1),
    (b"*", Operator::Multiply, 6),
    (b"/", Operator::Divide, 6),
    (b"%", Operator::Remainder, 6),
    (b"|", Operator::Or, 5),
    (b"&", Operator::And, 5),
    (b"^", Operator::Xor, 5),
    (b"+", Operator::Add, 4),
    (b"-", Operator::Subtract, 4),
    (b"<", Operator::Less, 3),
    (b">", Operator::Greater, 3),
];

impl Operator {
    /// A comparison that holds gives -1.
    pub fn apply(self, a: i64, b: i64) -> Result<i64> {
        let amount = u32::try_from(b).unwrap_or(u32::MAX);
        Ok(match self {
            Operator::Divide | Operator::Remainder if b == 0 => return Err(Error::new("this divides by zero")),
            Operator::Multiply => a.wrapping_mul(b),
            Operator::Divide => a.wrapping_div(b),
            Operator::Remainder => a.wrapping_rem(b),
            Operator::ShiftLeft => a.checked_shl(amount).unwrap_or(0),
            Operator::ShiftRight => (a as u64).checked_shr(amount).unwrap_or(0) as i64,
            Operator::Or => a | b,
            Operator::And => a & b,
            Operator::Xor => a ^ b,
            Operator::Add => a.wrapping_add(b),
            Operator::Subtract => a.wrapping_sub(b),
            Operator::Equal => -i64::from(a == b),
            Operator::Unequal => -i64::from(a != b),
            Operator::Less => -i64::from(a < b),
            Operator::AtMost => -i64::from(a <= b),
            Operator::Greater => -i64::from(a > b),
            Operator::AtLeast => -i64::from(a >= b),
            Operator::Both => (a != 0 && b != 0).into(),
            Operator::Either => (a != 0 || b != 0).into(),
        })
    }
}

/// Reads as much as is an expression. `here` is what `.` stands for.
pub(super) fn parse(cursor: &mut Cursor, symbols: &mut Symbols, here: Place) -> Result<Expr> {
    Parser { cursor, symbols, here, operators: 0 }.chain(0, 0)
}

struct Parser<'p, 't> {
    cursor: &'p mut Cursor<'t>,
    symbols: &'p mut Symbols,
    here: Place,
    operators: usize,
}

impl Parser<'_, '_> {
    /// Terms, joined by operators that bind more tightly than `floor`.
    fn chain(&mut self, floor: u8, depth: usize) -> Result<Expr> {
        let mut left = self.term(depth)?;
        while !matches!(self.cursor.peek(), None | Some(b',' | b']'))
            && let Some(&(text, operator, rank)) = OPERATORS.iter().find(|each| self.cursor.ahead().starts_with(each.0))
            && rank > floor
        {
            self.cursor.advance(text.len());
            let right = self.chain(rank, depth)?;
            left = self.join(operator, left, right)?;
        }
        Ok(left)
    }

    fn join(&mut self, operator: Operator, left: Expr, right: Expr) -> Result<Expr> {
        if let (&Expr::Number(a), &Expr::Number(b)) = (&left, &right) {
            return operator.apply(a, b).map(Expr::Number);
        }
        self.operators += 1;
        if self.operators > MAX_OPERATORS {
            return Err(self.cursor.error(format!("an expression has at most {MAX_OPERATORS} operators on symbols")));
        }
        Ok(Expr::Binary(operator, Box::new([left, right])))
    }

    fn term(&mut self, depth: usize) -> Result<Expr> {
        if depth == MAX_NESTING {
            return Err(self.cursor.error(format!("an expression nests at most {MAX_NESTING} deep")));
        }
        let mut start = *self.cursor;
        match self.cursor.peek() {
            Some(sign @ (b'+' | b'-' | b'~' | b'!')) => {
                self.cursor.advance(1);
                let inner = self.term(depth + 1)?;
                match sign {
                    b'+' => Ok(inner),
                    b'-' => self.join(Operator::Subtract, Expr::Number(0), inner),
                    b'~' => self.join(Operator::Xor, inner, Expr::Number(-1)),
                    _ => {
                        let is_zero = self.join(Operator::Equal, inner, Expr::Number(0))?;
                        self.join(Operator::And, is_zero, Expr::Number(1))
                    }
                }
            }
            Some(b'(') => {
                self.cursor.advance(1);
                let inner = self.chain(0, depth + 1)?;
                self.cursor.expect(b')').map(|()| inner)
            }
            Some(b'\'') => {
                self.cursor.advance(1);
                let byte = self.cursor.character().ok_or_else(|| start.expected("a character"))?;
                self.cursor.advance(self.cursor.ahead().starts_with(b"'").into());
                Ok(Expr::Number(byte.into()))
            }
            Some(b'0'..=b'9') => {
                let word = self.cursor.plain_name();
                self.numeral(word).map_err(|fault| start.error(format!("{} {fault}", quoted(word))))
            }
            first => match self.cursor.name().ok_or_else(|| start.expected("an expression"))? {
                name if *name == *b"." && first == Some(b'.') => Ok(Expr::Place(self.here)),
                name => Ok(self.symbols.mention(&name)),
            },
        }
    }

    /// A number, or a numbered label such as `1b`.
    fn numeral(&mut self, word: &[u8]) -> Result<Expr, &'static str> {
        if let Some((&direction @ (b'b' | b'f'), digits)) = word.split_last()
            && let Some(number) = decimal(digits)
        {
            let label = self.symbols.numbered(number, direction == b'f');
            return label.map(Expr::Symbol).ok_or("names a label that nothing before it defines");
        }
        let length = word.iter().rposition(|byte| !b"uUlL".contains(byte)).map_or(0, |last| last + 1);
        let (radix, digits) = match &word[..length] {
            [b'0', b'x' | b'X', digits @ ..] => (16, digits),
            [b'0', b'b' | b'B', digits @ ..] => (2, digits),
            digits @ [b'0', ..] => (8, digits),
            digits => (10, digits),
        };
        match u64::from_str_radix(str::from_utf8(digits).unwrap_or_default(), radix) {
            Ok(number) => Ok(Expr::Number(number as i64)),
            Err(error) if *error.kind() == std::num::IntErrorKind::PosOverflow => Err("has more than 64 bits"),
            Err(_) => Err("is no whole number"),
        }
    }
}

/// The value of a text that is all digits.
pub(super) fn decimal(digits: &[u8]) -> Option<u32> {
    str::from_utf8(digits).ok().filter(|_| digits.iter().all(u8::is_ascii_digit))?.parse().ok()
}
