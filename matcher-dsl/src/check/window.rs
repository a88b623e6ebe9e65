//! Register operands that `does` sees other than as one whole value: sub-registers, and those of over 128 bits.
//!
//! Their reads and writes become those of whole registers and words, which is all that the simulator and the prover know.

use tinsel_tables::{Bits, Effect, Expr, ExprId, Function, Leaf, OperandInfo, OperandKind, Place};

use super::Scope;
use super::expr::Window;
use crate::diagnostic::Checked;
use crate::syntax::ast::Name;
use crate::{Diagnostic, Span};

const WORD: u16 = Bits::MAX_WIDTH as u16;

/// What a write leaves in the bits of its register that lie outside the part.
#[derive(Clone, Copy)]
enum Rest {
    Zero,
    /// What the input with this index, which is tied to the result, had there.
    Kept(u8),
    /// What the register held, which is no value's.
    Unknown,
}

impl Scope<'_> {
    /// `None` for an operand that is one whole value.
    pub(super) fn window(&self, operands: &[OperandInfo], index: usize, results: usize) -> Option<Window> {
        let OperandKind::Register(class) = operands[index].kind else { return None };
        let class = self.classes[class.0.into()];
        let whole = class.ty.bits() as u16;
        let (low, bits) = class.parts.first().map_or((0, whole), |part| (part.low, part.bits));
        (bits != whole || whole > WORD).then_some(Window {
            operand: index as u8,
            low,
            bits,
            whole,
            is_result: index < results,
        })
    }

    /// An input, or the bits of it from the highest to the lowest.
    pub(super) fn read_window(&mut self, window: Window, slice: Option<(u16, u16)>, span: Span) -> Checked<ExprId> {
        let (high, low) = slice.unwrap_or((window.bits - 1, 0));
        if window.is_result {
            Err(Diagnostic::new(span, "a result cannot be read"))
        } else if high >= window.bits {
            Err(Diagnostic::new(span, format!("this operand has only {} bits", window.bits)))
        } else if high - low >= WORD {
            Err(Diagnostic::new(span, format!("this operand has {} bits, and a value at most {WORD}", window.bits))
                .help("read it in slices, as in `a[255:128]`"))
        } else {
            Ok(self.bits_of(window, window.low + low, high - low + 1))
        }
    }

    /// Up to a word of an input's whole register.
    fn bits_of(&mut self, window: Window, low: u16, width: u16) -> ExprId {
        let room = WORD - low % WORD;
        if width > room {
            let halves = [self.bits_of(window, low + room, width - room), self.bits_of(window, low, room)];
            return self.apply(Function::Concat, &halves);
        }
        let value = match window.whole {
            ..=WORD => self.leaf(Leaf::Operand(Place::root(window.operand))),
            _ => self.leaf(Leaf::Word(window.operand, (low / WORD) as u8)),
        };
        if width == WORD {
            value
        } else {
            self.intern(Expr::Slice { value, low: (low % WORD) as u8, width: width as u8 })
        }
    }

    /// The effects of `name = value` or `name[high:low] = value`.
    pub(super) fn write_window(
        &mut self,
        name: &Name,
        window: Window,
        slice: Option<(u16, u16)>,
        value: ExprId,
        operands: &[OperandInfo],
    ) -> Checked<Vec<Effect>> {
        let offset = match slice {
            None if window.bits <= WORD => 0,
            Some((high, low))
                if window.bits > WORD && high < window.bits && low % WORD == 0 && high - low + 1 == WORD =>
            {
                low
            }
            _ => return Err(misassigned(name, window.bits)),
        };
        let is_zeroing = matches!(operands[usize::from(window.operand)].kind,
            OperandKind::Register(class) if self.classes[class.0.into()].is_zeroing);
        let rest = match operands.iter().position(|input| input.tied_to == Some(window.operand)) {
            _ if is_zeroing => Rest::Zero,
            Some(tied) => Rest::Kept(tied as u8),
            None => Rest::Unknown,
        };
        let (low, bits) = (window.low + offset, window.bits.min(WORD));
        let (start, width) = (low - low % WORD, self.plain(bits));
        let end = window.whole.min(start + WORD);
        let own = Some(self.apply(Function::SExt, &[value, width]));
        let pieces = [self.rest(window, rest, low + bits..end), own, self.rest(window, rest, start..low)];
        let word = pieces.into_iter().flatten().reduce(|high, low| self.apply(Function::Concat, &[high, low]));
        let mut words = vec![(start, word)];
        if offset == 0 {
            let is_outside = |start: &u16| start + WORD <= window.low || *start >= window.low + window.bits;
            let others = (0..window.whole).step_by(WORD.into()).filter(is_outside);
            words.extend(others.map(|start| (start, self.rest(window, rest, start..start + WORD))));
        }
        let set = |(start, word): (u16, Option<ExprId>)| match window.whole {
            ..=WORD => Some(Effect::Set(window.operand, word?)),
            _ => Some(Effect::SetWord(window.operand, (start / WORD) as u8, word?)),
        };
        Ok(words.into_iter().filter_map(set).collect())
    }

    fn rest(&mut self, window: Window, rest: Rest, bits: std::ops::Range<u16>) -> Option<ExprId> {
        let width = bits.end - bits.start;
        (width > 0).then(|| match rest {
            Rest::Zero => self.literal(Bits::new(0, width.into())),
            Rest::Kept(operand) => self.bits_of(Window { operand, ..window }, bits.start, width),
            Rest::Unknown => self.leaf(Leaf::Undefined(width as u8)),
        })
    }
}

/// The error for a result of this width that is set in the wrong pieces.
pub(super) fn misassigned(name: &Name, bits: u16) -> Diagnostic {
    let Name { text, span } = name;
    match bits {
        ..=WORD => Diagnostic::new(*span, format!("`{text}` is set as a whole")).help("join its pieces with `++`"),
        _ => Diagnostic::new(*span, format!("`{text}` has {bits} bits, and is set {WORD} at a time"))
            .help(format!("write `{text}[127:0] = ...; {text}[255:128] = ...`")),
    }
}
