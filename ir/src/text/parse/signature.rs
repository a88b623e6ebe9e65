//! Reads types and signatures.

use super::Parser;
use super::scanner::error_at;
use crate::Result;
use crate::mir::{Param, Passing, Signature, Ty};
use crate::spelling::{CONVENTIONS, EXTENSIONS, PASSINGS};

/// The name that a heading gives a parameter, and where.
pub(super) type ParamName<'t> = Option<(&'t str, usize)>;

impl<'t> Parser<'t> {
    /// The type that a word such as `s32` names.
    pub(super) fn type_named(&self, word: &str) -> Option<Ty> {
        let (letter, rest) = word.split_at_checked(1)?;
        let (number, bits) = rest.split_once('_').filter(|_| letter == "p").map_or((rest, None), |(a, b)| (a, Some(b)));
        match (letter, number.parse::<u32>().ok()?) {
            ("s" | "i", bits @ 1..=Ty::MAX_BITS) => Some(Ty::scalar(bits)),
            ("f", bits @ (16 | 32 | 64 | 80 | 128)) => Some(Ty::float(bits)),
            ("p", space) => {
                let bits =
                    bits.map_or(Ok(self.pointer_bits), str::parse).ok().filter(|bits| matches!(bits, 16 | 32 | 64))?;
                Some(Ty::pointer(space.try_into().ok()?, bits))
            }
            _ => None,
        }
    }

    fn lane_type(&mut self) -> Result<Ty> {
        let ty = self.scan.peek_word().and_then(|word| self.type_named(word));
        let ty = ty.ok_or_else(|| {
            let error = self.scan.expected("a type such as s32, f64, p0 or <4 x s32>");
            let bits = self.scan.peek_word().and_then(|word| word.strip_prefix('s')?.parse::<u128>().ok());
            bits.iter().fold(error, |error, _| error.note(format!("an integer has 1 to {} bits", Ty::MAX_BITS)))
        })?;
        self.scan.word();
        Ok(ty)
    }

    pub(super) fn ty(&mut self) -> Result<Ty> {
        let at = self.scan.at;
        if !self.scan.eat("<") {
            return self.lane_type();
        }
        let lanes = self.scan.integer()?;
        self.scan.expect_word("x")?;
        let element = self.lane_type()?;
        self.scan.expect(">")?;
        match lanes {
            1..=Ty::MAX_LANES if lanes * element.bits() > Ty::MAX_VECTOR_BITS => {
                Err(error_at(at, format!("a vector can have at most {} bits", Ty::MAX_VECTOR_BITS)))
            }
            1..=Ty::MAX_LANES => Ok(Ty::vector(lanes, element)),
            _ => Err(error_at(at, format!("a vector has from 1 to {} lanes", Ty::MAX_LANES))),
        }
    }

    fn param(&mut self) -> Result<Param> {
        let mut param = Param::new(self.ty()?);
        let scan = &mut self.scan;
        loop {
            if scan.eat_word("noalias") {
                param.noalias = true;
            } else if scan.eat_word("byval") {
                param.passing = Passing::ByValue(scan.integer()?);
            } else if scan.eat_word("align") {
                param.align = scan.align()?;
            } else if scan.eat_word("stack_align") {
                param.stack_align = Some(scan.align()?);
            } else if !scan.choice(EXTENSIONS, &mut param.extension) && !scan.choice(PASSINGS, &mut param.passing) {
                return Ok(param);
            }
        }
    }

    /// Takes a signature, and gives the names of its parameters too.
    pub(super) fn signature(&mut self) -> Result<(Signature, Vec<ParamName<'t>>)> {
        let (mut signature, mut names) = (Signature::default(), Vec::new());
        self.scan.expect("(")?;
        self.list(")", |parser| {
            if signature.variadic.is_none() && parser.scan.eat("...") {
                signature.variadic = Some(signature.params.len() as u32);
                return Ok(());
            }
            let at = parser.scan.at;
            let name = parser.scan.named("%");
            name.map(|_| parser.scan.expect(":")).transpose()?;
            names.push(name.map(|name| (name, at)));
            parser.param().map(|param| signature.params.push(param))
        })?;
        if self.scan.eat("->") {
            signature.results =
                if self.scan.eat("(") { self.list(")", Parser::param)? } else { vec![self.param()?] }.into();
        }
        self.scan.choice(CONVENTIONS, &mut signature.convention);
        signature.nonsecure = self.scan.eat_word("nonsecure");
        Ok((signature, names))
    }
}
