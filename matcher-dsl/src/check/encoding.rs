//! The `asm` and `bits` of a machine instruction.

use tinsel_tables::{AsmPiece, Bits, Encoding, Expr, Field, FieldSource, ImmKindId, Leaf, OperandInfo, Place};

use super::Scope;
use crate::diagnostic::Checked;
use crate::syntax::ast::{BitField, Name};
use crate::{Diagnostic, Span, leak, leak_str};

const MAX_BITS: usize = 1024;

impl Scope<'_> {
    /// `{{` and `}}` print a brace.
    pub(super) fn asm(&mut self, template: &Name, operands: &[OperandInfo]) -> Checked<&'static [AsmPiece]> {
        let (mut pieces, mut text, mut rest) = (Vec::new(), String::new(), template.text.as_str());
        while let Some(at) = rest.find(['{', '}']) {
            let (brace, after) = rest[at..].split_at(1);
            text += &rest[..at];
            if let Some(after) = after.strip_prefix(brace) {
                text += brace;
                rest = after;
                continue;
            }
            let Some((name, after)) = after.split_once('}').filter(|_| brace == "{") else {
                return Err(
                    Diagnostic::new(template.span, "a brace is not matched").help("write `{{` or `}}` to print one")
                );
            };
            let piece = self.asm_piece(name, template.span, operands)?;
            pieces.extend([AsmPiece::Text(leak_str(&std::mem::take(&mut text))), piece]);
            rest = after;
        }
        pieces.push(AsmPiece::Text(leak_str(&(text + rest))));
        Ok(leak(pieces.into_iter().filter(|piece| !matches!(piece, AsmPiece::Text("")))))
    }

    /// `{name}` prints an operand, `{#name}` its number, `{table}` the start of a jump table, `{?}` a guard's
    /// condition, and `{text if kind(name)}` the text if the operand fits the kind.
    fn asm_piece(&mut self, written: &str, span: Span, operands: &[OperandInfo]) -> Checked<AsmPiece> {
        let index_of = |name: &str| {
            operands.iter().position(|operand| operand.name == name).map(|index| index as u8).ok_or_else(|| {
                Diagnostic::new(span, format!("`{name}` is not an operand"))
                    .suggest(name, operands.iter().map(|operand| operand.name))
            })
        };
        if let Some(otherwise) = written.strip_suffix('?') {
            return Ok(AsmPiece::Condition(leak_str(otherwise)));
        }
        if let Some((text, test)) = written.split_once(" if ") {
            let (kind, name) = (test.strip_suffix(')').and_then(|test| test.split_once('(')))
                .ok_or_else(|| Diagnostic::new(span, "expected `{text if kind(operand)}`"))?;
            let kind = ImmKindId(self.kinds.find(&Name { text: kind.to_owned(), span })?.0 as u8);
            let value = self.leaf(Leaf::Operand(Place::root(index_of(name)?)));
            return Ok(AsmPiece::When(self.fits(kind, value), leak_str(text)));
        }
        Ok(match written.strip_prefix('#') {
            Some(name) => AsmPiece::Number(self.leaf(Leaf::Operand(Place::root(index_of(name)?)))),
            None if written == "table" && index_of(written).is_err() => AsmPiece::TableStart,
            None => AsmPiece::Operand(index_of(written)?),
        })
    }

    /// Bits are written from the top of the first word down.
    pub(super) fn encoding(&mut self, written: &[BitField], span: Span, operands: &[OperandInfo]) -> Checked<Encoding> {
        let total: usize = written.iter().map(|field| usize::from(field.width)).sum();
        let word = usize::from(self.encoding_word).min(total.next_power_of_two().max(8));
        if !total.is_multiple_of(word) || total > MAX_BITS {
            return Err(Diagnostic::new(span, format!("these bits add up to {total}")).help(format!(
                "an encoding is whole words of {} bits, at most {MAX_BITS} in all",
                self.encoding_word
            )));
        }
        let (mut bytes, mut fields, mut position) = (vec![0u8; total / 8], Vec::new(), 0);
        let mut env = self.operand_env(operands, 0);
        for field in written {
            let value = self.expr(&field.value, &mut env)?;
            let literal = self.constant(value).map(Bits::unsigned);
            let too_wide = literal.is_some_and(|literal| field.whole && literal > Bits::mask(field.width.into()));
            if too_wide || field.width == 0 || u32::from(field.low) + u32::from(field.width) > 64 {
                return Err(Diagnostic::new(
                    field.value.span,
                    format!("this does not fit a field of {} bits", field.width),
                ));
            }
            let source = match self.node(value) {
                Expr::Leaf(Leaf::Operand(place)) => FieldSource::Operand(place.operand),
                _ => FieldSource::Expr(value),
            };
            let mut left = usize::from(field.width);
            while left > 0 {
                let room = word - position % word;
                let width = left.min(room);
                let (from, at) = (usize::from(field.low) + left - width, position / word * word + room - width);
                match literal {
                    Some(literal) => (0..width).for_each(|bit| {
                        bytes[(at + bit) / 8] |= ((literal >> (from + bit) & 1) as u8) << ((at + bit) % 8);
                    }),
                    None => fields.push(Field { source, from: from as u8, width: width as u8, at: at as u16 }),
                }
                (left, position) = (left - width, position + width);
            }
        }
        Ok(Encoding { bytes: leak(bytes), fields: leak(fields) })
    }
}
