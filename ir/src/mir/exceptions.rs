//! What a landing pad takes.

use super::{Function, Inst, Operand, Symbol};

/// One of the tests that a personality routine makes of an exception, in order. Symbols describe types.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Clause {
    /// It lands whatever it is, to clean up and resume. Its selector is 0.
    Cleanup,
    /// It lands if it has this type, or with `None` any. Its selector is the type's.
    Catch(Option<Symbol>),
    /// It lands unless it has one of these types. Its selector is negative.
    Filter(Vec<Symbol>),
}

const CLEANUP: Operand = Operand::Imm(-1);
const CATCH_ALL: Operand = Operand::Imm(-2);

impl Clause {
    /// Appends the operands that stand for it in a `G_BR_UNWIND`.
    pub(crate) fn write(&self, operands: &mut Vec<Operand>) {
        let name = |&symbol: &Symbol| Operand::Symbol(symbol, 0);
        match self {
            Clause::Cleanup => operands.push(CLEANUP),
            Clause::Catch(caught) => operands.push(caught.as_ref().map_or(CATCH_ALL, name)),
            Clause::Filter(allowed) => {
                operands.extend([Operand::Imm(allowed.len() as i64)].into_iter().chain(allowed.iter().map(name)));
            }
        }
    }

    /// Those of a `G_BR_UNWIND`, unless it is malformed.
    pub fn all_of(function: &Function, branch: Inst) -> Option<Vec<Clause>> {
        let symbol = |operand: &Operand| if let Operand::Symbol(symbol, 0) = *operand { Some(symbol) } else { None };
        let (mut clauses, mut rest) = (Vec::new(), function.operands(branch).get(1..)?);
        while let Some(first) = rest.split_off_first() {
            clauses.push(match *first {
                CLEANUP => Clause::Cleanup,
                CATCH_ALL => Clause::Catch(None),
                Operand::Imm(count) => Clause::Filter(
                    rest.split_off(..usize::try_from(count).ok()?)?.iter().map(symbol).collect::<Option<_>>()?,
                ),
                _ => Clause::Catch(Some(symbol(first)?)),
            });
        }
        Some(clauses)
    }
}
