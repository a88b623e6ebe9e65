//! `invoke`, `landingpad` and `resume`.

use tinsel_ir::Result;
use tinsel_ir::mir::{Clause, Symbol, Ty};

use super::Body;
use super::locals::Local;
use crate::{fault, unsupported};

impl Body<'_> {
    pub fn invoke(&mut self) -> Result<Local> {
        let calls = self.builder.function().call_sites.len();
        let result = self.call(b"call")?;
        if self.builder.function().call_sites.len() == calls {
            return Err(unsupported(
                self.start,
                "invoking an intrinsic or assembly",
                "`call` it, or invoke a function",
            ));
        }
        self.lex.expect_word("to")?;
        let next = self.label()?;
        self.lex.expect_word("unwind")?;
        let pad = self.label()?;
        self.builder.unwind_to(pad, next).map(|()| result)
    }

    /// `ptr @type`, or `None` for `ptr null`.
    fn caught_type(&mut self) -> Result<Option<Symbol>> {
        self.value_type()?;
        crate::attributes::ParamAttributes::parse(&mut self.lex, &mut self.types)?;
        if self.lex.eat_word("null") { Ok(None) } else { self.source.symbol(&mut self.lex).map(Some) }
    }

    fn filter(&mut self) -> Result<Clause> {
        self.types.parse(&mut self.lex)?;
        let mut allowed = Vec::new();
        if !["zeroinitializer", "undef", "poison"].into_iter().any(|word| self.lex.eat_word(word)) {
            self.lex.expect(b'[')?;
            while self.lex.has_item(b']', allowed.is_empty())? {
                let at = self.lex.at();
                allowed.push(self.caught_type()?.ok_or_else(|| fault(at, "a filter lists only types"))?);
            }
        }
        Ok(Clause::Filter(allowed))
    }

    pub fn landing_pad(&mut self) -> Result<Local> {
        let ty = self.types.parse(&mut self.lex)?;
        if !self.types.leaves(ty, self.start)?.iter().map(|leaf| leaf.0.ty()).eq([Some(self.pointer), Some(Ty::S32)]) {
            return Err(fault(self.start, "a landing pad gives `{ ptr, i32 }`"));
        }
        let (cleans_up, mut clauses) = (self.lex.eat_word("cleanup"), Vec::new());
        loop {
            // The next block may have such a name.
            let mut ahead = self.lex;
            let clause = match (ahead.word(), ahead.peek()) {
                (word @ (b"catch" | b"filter"), next) if next != b':' => {
                    self.lex = ahead;
                    if word == b"catch" { Clause::Catch(self.caught_type()?) } else { self.filter()? }
                }
                _ => break,
            };
            clauses.push(clause);
        }
        clauses.extend(cleans_up.then_some(Clause::Cleanup));
        let values = self.builder.landing_pad(self.pointer, &clauses)?;
        Ok(self.bundle(ty, &values))
    }

    /// Reads the arguments of `llvm.eh.typeid.for`.
    pub fn type_id(&mut self) -> Result<Local> {
        self.lex.expect(b'(')?;
        let caught = self.caught_type()?.ok_or_else(|| fault(self.start, "what catches anything needs no selector"))?;
        self.lex.expect(b')')?;
        self.call_attributes()?;
        self.builder.type_id(caught).map(Local::Value)
    }

    pub fn resume(&mut self) -> Result<()> {
        let (_, values) = self.typed_values()?;
        self.builder.resume(*values.first().ok_or_else(|| fault(self.start, "`resume` takes an exception"))?)
    }
}
