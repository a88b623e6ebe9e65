//! Calling conventions, and the attributes of parameters.

use tinsel_ir::Result;
use tinsel_ir::mir::{Convention, Extension, Param, Passing, Ty};

use crate::lexer::{Lexer, shown, unescape};
use crate::types::{Type, Types};
use crate::vocabulary::{Place, is_listed, pass_over};
use crate::{fault, unsupported};

#[inline]
pub fn convention(lex: &mut Lexer) -> Result<Convention> {
    let word = lex.peek_word();
    let convention = match word {
        b"ccc" | b"fastcc" | b"coldcc" => Convention::C,
        b"arm_aapcscc" => Convention::SoftFloat,
        b"arm_aapcs_vfpcc" => Convention::HardFloat,
        [.., b'c', b'c'] | [b'c', b'c', ..] | [.., b'_', b'p', b'c', b's'] => {
            let what = format!("the calling convention `{}`", shown(word));
            return Err(unsupported(lex.at(), what, "use the C convention"));
        }
        _ => return Ok(Convention::C),
    };
    lex.advance(word.len());
    Ok(convention)
}

/// What the attributes of a parameter, an argument or a result say.
#[derive(Clone, Copy)]
pub struct ParamAttributes {
    /// All but its type.
    pub param: Param,
    /// The `elementtype`.
    pub element: Option<Type>,
    has_align: bool,
}

impl ParamAttributes {
    #[inline]
    pub fn parse(lex: &mut Lexer, types: &mut Types) -> Result<ParamAttributes> {
        let mut attributes = ParamAttributes { param: Param::new(Ty::S32), element: None, has_align: false };
        while lex.eat_word("noundef") || matches!(lex.peek(), b'a'..=b'z' | b'"') && attributes.parse_one(lex, types)? {
        }
        Ok(attributes)
    }

    fn parse_one(&mut self, lex: &mut Lexer, types: &mut Types) -> Result<bool> {
        let (start, param) = (*lex, &mut self.param);
        if lex.peek() == b'"' {
            let (key, value) = string_attribute(lex)?;
            return pass_over(Place::Parameter, key, value, start.at()).map(|()| true);
        }
        match lex.word() {
            b"zeroext" => param.extension = Extension::Zero,
            b"signext" => param.extension = Extension::Sign,
            b"noalias" => param.noalias = true,
            b"align" => {
                param.align = if lex.peek() == b'(' { parenthesised(lex, Lexer::alignment)? } else { lex.alignment()? };
                self.has_align = true;
            }
            b"alignstack" => param.stack_align = Some(parenthesised(lex, Lexer::alignment)?),
            b"elementtype" => self.element = Some(parenthesised(lex, |lex| types.parse(lex))?),
            b"byval" => {
                let ty = parenthesised(lex, |lex| types.parse_sized(lex))?;
                let size = u32::try_from(types.size(ty)).ok().filter(|&size| size <= 1 << 30);
                let size = size.ok_or_else(|| fault(start.at(), "an argument can have at most 1 GiB"))?;
                param.passing = Passing::ByValue(size);
                if !self.has_align {
                    param.align = types.align(ty);
                }
            }
            b"sret" => {
                param.passing = Passing::ResultAddress;
                lex.skip_arguments()?;
            }
            // A type or a value ends the list, and the commonest are not worth looking up.
            word if !matches!(word, b"ptr" | b"void" | [b'i', b'0'..=b'9', ..])
                && is_listed(Place::Parameter, word) =>
            {
                pass_over(Place::Parameter, word, b"", start.at())?;
                lex.skip_arguments()?;
            }
            _ => {
                *lex = start;
                return Ok(false);
            }
        }
        Ok(true)
    }
}

pub fn parenthesised<'t, T>(lex: &mut Lexer<'t>, parse: impl FnOnce(&mut Lexer<'t>) -> Result<T>) -> Result<T> {
    lex.expect(b'(')?;
    let inside = parse(lex)?;
    lex.expect(b')').map(|()| inside)
}

/// A string whose bytes matter only as text.
pub fn text(string: &[u8]) -> String {
    String::from_utf8_lossy(&unescape(string)).into_owned()
}

/// `"key"` or `"key"="value"`.
pub fn string_attribute<'t>(lex: &mut Lexer<'t>) -> Result<(&'t [u8], &'t [u8])> {
    Ok((lex.string()?, if lex.eat(b'=') { lex.string()? } else { b"" }))
}
