//! The `bits` of a machine instruction.

use tinsel_tables::{
    Bits, Branch, Encoding, Expr, ExprId, Field, FieldSource, ImmForm, Leaf, OperandInfo, OperandKind,
};

use super::Scope;
use super::compound::Group;
use super::expr::{Binding, Env, check_arity};
use crate::diagnostic::Checked;
use crate::syntax::ast::{BitField, Name, Piece, Term};
use crate::{Diagnostic, Span, leak};

const MAX_BITS: usize = 1024;
/// The most pieces that one clause may expand to, and the most terms in an argument of a fragment.
const MAX_PIECES: usize = 4096;
/// The deepest that fragments and conditions may nest, which also stops a fragment that uses itself.
const MAX_DEPTH: usize = 100;

/// A piece, with fragments spliced in and constant conditions settled.
enum Settled<'a> {
    Field(ExprId, &'a BitField),
    If(ExprId, Span, [Vec<Settled<'a>>; 2]),
}

/// What holds throughout one clause.
struct Clause<'o> {
    operands: &'o [OperandInfo],
    pieces: usize,
}

impl<'a> Scope<'a> {
    pub(super) fn encoding(
        &mut self,
        written: &[Piece],
        span: Span,
        operands: &[OperandInfo],
        groups: &[Group],
    ) -> Checked<Encoding> {
        let mut env = self.numbers_env(operands, groups);
        let pieces = self.settle(written, &mut env, &mut Clause { operands, pieces: 0 }, 0)?;
        let varies = pieces.iter().any(|piece| matches!(piece, Settled::If(..)));
        let encoding = self.branching(&pieces, span, varies)?;
        if 8 * encoding.longest() > MAX_BITS {
            return Err(self.wrong_total(span, 8 * encoding.longest()));
        }
        let has_field = |index: usize| {
            let mut fields = encoding.nested().into_iter().flat_map(|run| run.fields);
            fields.any(|field| field.source == FieldSource::Operand(index as u8))
        };
        let is_symbol = |index: usize| matches!(self.form_of(&operands[index]), Some(ImmForm::Symbol { .. }));
        match (0..operands.len()).find(|&index| varies && is_symbol(index) && !has_field(index)) {
            Some(index) => Err(Diagnostic::new(
                span,
                format!("`{}` needs a field, to show where its relocation applies", operands[index].name),
            )),
            None => Ok(encoding),
        }
    }

    fn form_of(&self, operand: &OperandInfo) -> Option<ImmForm> {
        if let OperandKind::Immediate(kind) = operand.kind { Some(self.kinds[kind.0.into()].form) } else { None }
    }

    fn settle<'p>(
        &mut self,
        written: &'p [Piece],
        env: &mut Env,
        clause: &mut Clause,
        depth: usize,
    ) -> Checked<Vec<Settled<'p>>>
    where
        'a: 'p,
    {
        let mut settled = Vec::new();
        for piece in written {
            let (Piece::Field(BitField { value: Term { span, .. }, .. })
            | Piece::If(Term { span, .. }, ..)
            | Piece::Spliced(Name { span, .. }, _)) = *piece;
            clause.pieces += 1;
            if clause.pieces > MAX_PIECES || depth > MAX_DEPTH {
                return Err(Diagnostic::new(span, "this encoding is too large").help("a fragment cannot use itself"));
            }
            match piece {
                Piece::Field(field) => settled.push(Settled::Field(self.expr(&field.value, env)?, field)),
                Piece::If(condition, then, otherwise) => {
                    let condition = self.branch_condition(condition, env, clause.operands)?;
                    let mut arm = |scope: &mut Self, arm| scope.settle(arm, env, clause, depth + 1);
                    match self.constant(condition) {
                        Some(known) => settled.extend(arm(self, if known.is_true() { then } else { otherwise })?),
                        None => settled.push(Settled::If(condition, span, [arm(self, then)?, arm(self, otherwise)?])),
                    }
                }
                Piece::Spliced(name, args) => {
                    let fragment = *self.fragments.find(name)?.1;
                    check_arity(name, fragment.parameters.len(), args.len())?;
                    let bind = |(name, arg): (&Name, _)| Ok((name.text.clone(), self.argument(arg, env)?));
                    let parameters = fragment.parameters.iter().zip(args).map(bind).collect::<Checked<_>>()?;
                    settled.extend(self.settle(&fragment.pieces, &mut env.with_only(parameters), clause, depth + 1)?);
                }
            }
        }
        Ok(settled)
    }

    /// Each field is evaluated alone, so an argument is repeated wherever it is used.
    fn argument(&mut self, term: &Term, env: &mut Env) -> Checked<Binding> {
        if let Some(binding) = env.handle(term) {
            return Ok(binding);
        }
        let (typed, mut terms) = (self.typed(term, env, None)?, 0..MAX_PIECES);
        if self.any_node(typed.id, &mut |_| terms.next().is_none()) {
            return Err(Diagnostic::new(term.span, "this expression is too large"));
        }
        Ok(Binding::Computed(typed))
    }

    /// Layout needs each length before it knows any address.
    fn branch_condition(&mut self, term: &Term, env: &mut Env, operands: &[OperandInfo]) -> Checked<ExprId> {
        let condition = self.expr(term, env)?;
        let mut is_address = |node| match node {
            Expr::Leaf(Leaf::Operand(place)) => matches!(
                self.form_of(&operands[usize::from(place.operand)]),
                Some(ImmForm::Label | ImmForm::Symbol { .. } | ImmForm::Table { .. })
            ),
            _ => false,
        };
        if self.any_node(condition, &mut is_address) {
            return Err(Diagnostic::new(term.span, "the length of an encoding cannot depend on a label or a symbol")
                .help("declare the longer form as another instruction, and name it with `relax`"));
        }
        Ok(condition)
    }

    fn branching(&self, pieces: &[Settled], span: Span, varies: bool) -> Checked<Encoding> {
        let mut runs = pieces.split(|piece| matches!(piece, Settled::If(..)));
        let mut next_run = || self.run(runs.next().unwrap_or_default(), span, varies);
        let (first, mut branches) = (next_run()?, Vec::new());
        for piece in pieces {
            if let Settled::If(condition, span, [then, otherwise]) = piece {
                let (then, otherwise) = (self.branching(then, *span, true)?, self.branching(otherwise, *span, true)?);
                branches.push(Branch { condition: *condition, then, otherwise, after: next_run()? });
            }
        }
        Ok(Encoding { branches: leak(branches), ..first })
    }

    fn wrong_total(&self, span: Span, total: usize) -> Diagnostic {
        Diagnostic::new(span, format!("these bits add up to {total}"))
            .help(format!("an encoding is whole words of {} bits, at most {MAX_BITS} in all", self.encoding_word))
    }

    /// Bits are written from the top of the first word down.
    fn run(&self, pieces: &[Settled], span: Span, varies: bool) -> Checked<Encoding> {
        let written = || {
            pieces
                .iter()
                .filter_map(|piece| if let Settled::Field(value, field) = *piece { Some((value, field)) } else { None })
        };
        let (total, word) =
            (written().map(|(_, field)| usize::from(field.width)).sum::<usize>(), self.encoding_word.into());
        let word: usize = if varies { word } else { total.next_power_of_two().max(8).min(word) };
        if !total.is_multiple_of(word) || total > MAX_BITS {
            let error = self.wrong_total(span, total);
            return Err(if varies {
                error.note("each arm of an `if` is whole words, and so is what lies between them")
            } else {
                error
            });
        }
        let (mut bytes, mut fields, mut position) = (vec![0u8; total / 8], Vec::new(), 0);
        for (value, field) in written() {
            let literal = self.constant(value).map(Bits::unsigned);
            let too_wide = literal.is_some_and(|literal| field.whole && literal > Bits::mask(field.width.into()));
            if too_wide || field.width == 0 || field.low + field.width > 64 {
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
        Ok(Encoding { bytes: leak(bytes), fields: leak(fields), branches: &[] })
    }
}
