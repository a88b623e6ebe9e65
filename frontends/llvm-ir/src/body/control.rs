//! Terminators and phis.

use std::ops::Range;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use tinsel_ir::mir::{Block, Flags, Origin, Ty, Value};
use tinsel_ir::op::view;
use tinsel_ir::{IntPred, Result};

use super::locals::Local;
use super::{Body, Leaves, flags};
use crate::lexer::Name;
use crate::types::{Type, spelling};
use crate::{fault, literal};

/// The phis of a function. Their inputs are read at its end, when every block is there to take their constants.
#[derive(Default)]
pub struct Phis {
    phis: Vec<Phi>,
    /// The text of each input, and the block that it comes from.
    inputs: Vec<(Range<usize>, Block)>,
    /// The block that ends each of LLVM's blocks that became several.
    last_parts: FxHashMap<Block, Block>,
    resolved: Vec<(Value, Block)>,
}

#[derive(Clone)]
struct Phi {
    ty: Type,
    local: Local,
    start: usize,
    inputs: Range<usize>,
}

impl Phis {
    pub fn clear(&mut self) {
        self.phis.clear();
        self.inputs.clear();
        self.last_parts.clear();
    }
}

impl Body<'_> {
    #[inline]
    pub fn label(&mut self) -> Result<Block> {
        self.lex.expect_word("label")?;
        self.block_name()
    }

    #[inline]
    fn next_label(&mut self) -> Result<Block> {
        let at = self.lex.at() + ", label ".len();
        if let Some(number) = self.lex.eat_phrase(", label %", "", Some) {
            return self.block_named(Name::Number(number), at);
        }
        self.lex.expect(b',')?;
        self.label()
    }

    /// Puts the rest of the current one of LLVM's blocks into a new block.
    pub fn continue_in(&mut self, part: Block) -> Result<()> {
        self.phis.last_parts.extend(self.block.map(|whole| (whole, part)));
        self.builder.start_block(part)
    }

    pub fn branch(&mut self) -> Result<()> {
        if self.lex.eat_word("label") {
            let target = self.block_name()?;
            return self.builder.jump(target);
        }
        if !self.lex.eat_word("i1") {
            return Err(self.lex.expected("`label` or `i1`"));
        }
        let (condition, then, otherwise) = (self.value(Ty::S1)?, self.next_label()?, self.next_label()?);
        let hint = match self.attachments()?.weights {
            Some(weights) => self.source.metadata.branch_hint(self.source.text, weights)?,
            None => self.expected_way(condition).unwrap_or(Flags::NONE),
        };
        self.builder.hinted_branch(condition, hint, then, otherwise)
    }

    /// The hint for a branch on what `llvm.expect` has just given, or on whether that equals a number.
    fn expected_way(&mut self, condition: Value) -> Option<Flags> {
        let ((value, usual), function) = (self.expected.take()?, self.builder.function());
        let holds = match function.def_as(condition, view::G_ICMP) {
            _ if condition == value => usual != 0,
            Some(test) if test.a == value && matches!(test.p, IntPred::Eq | IntPred::Ne) => {
                (function.constant(test.b)? == usual) == (test.p == IntPred::Eq)
            }
            _ => return None,
        };
        Some(if holds { Flags::LIKELY } else { Flags::UNLIKELY })
    }

    pub fn switch(&mut self) -> Result<()> {
        let (x, default) = (self.typed_value()?, self.next_label()?);
        let ty = self.ty(x);
        // A value too wide for a switch is first turned into the number of its case.
        let mut number = (ty.bits() > 64).then(|| self.builder.constant(Ty::S32, -1)).transpose()?;
        let mut cases = SmallVec::<[(i64, Block); 16]>::new();
        self.lex.expect(b'[')?;
        while !self.lex.eat(b']') {
            self.repeated_type(Type::Value(ty))?;
            let case = if let Some(number) = &mut number {
                let (case, own) = (self.value(ty)?, self.builder.constant(Ty::S32, cases.len() as i64)?);
                let is_it = self.builder.compare(IntPred::Eq, x, case)?;
                *number = self.builder.select(is_it, own, *number)?;
                cases.len() as i64
            } else {
                let words = literal::scalar(&mut self.lex, ty)?.ok_or_else(|| self.lex.expected("a number"))?;
                words.first().map_or(0, |&word| word as i64)
            };
            cases.push((case, self.next_label()?));
        }
        self.builder.switch(number.unwrap_or(x), &cases, default)
    }

    pub fn indirect_branch(&mut self) -> Result<()> {
        let (address, mut targets) = (self.typed_value()?, Vec::new());
        self.lex.expect(b',')?;
        self.lex.expect(b'[')?;
        while self.lex.has_item(b']', targets.is_empty())? {
            targets.push(self.label()?);
        }
        if targets.is_empty() { self.builder.unreachable() } else { self.builder.jump_indirect(address, &targets) }
    }

    pub fn ret(&mut self) -> Result<()> {
        let (ty, mut results) = (self.types.parse_result(&mut self.lex)?, Leaves::new());
        self.passed_values(ty, &mut results)?;
        let expected = &self.builder.function().signature.results;
        if !results.iter().map(|&result| self.ty(result)).eq(expected.iter().map(|result| result.ty)) {
            let expected = match expected[..] {
                [] => "`void`".into(),
                [only] => format!("`{}`", spelling(only.ty)),
                _ => "another struct or array".into(),
            };
            return Err(fault(self.start, format!("the function returns {expected}, not {}", self.types.describe(ty))));
        }
        self.builder.ret(&results)
    }

    pub fn phi(&mut self) -> Result<Local> {
        flags(&mut self.lex)?;
        let (ty, first) = (self.types.parse(&mut self.lex)?, self.phis.inputs.len());
        let results = self.for_leaves(ty, |body, ty, _| body.builder.phi(ty))?;
        let mut has_input = self.lex.peek() == b'[';
        while has_input {
            self.lex.expect(b'[')?;
            let start = self.lex.at();
            if self.lex.eat_phrase("%", "", Some).is_none() || self.lex.peek() != b',' {
                self.lex.skip_to(b',')?;
            }
            let text = start..self.lex.at();
            self.lex.expect(b',')?;
            let from = self.block_name()?;
            self.lex.expect(b']')?;
            // Each case of a switch repeats the input.
            let is_repeat = self.phis.inputs[first..].last().is_some_and(|(last, last_from)| {
                *last_from == from && self.source.text[last.clone()] == self.source.text[text.clone()]
            });
            if !is_repeat {
                self.phis.inputs.push((text, from));
            }
            has_input = self.lex.list_continues();
        }
        let local = self.bundle(ty, &results);
        self.phis.phis.push(Phi { ty, local, start: self.start, inputs: first..self.phis.inputs.len() });
        Ok(local)
    }

    pub fn fill_phis(&mut self) -> Result<()> {
        let (mut results, mut values) = (Leaves::new(), Leaves::new());
        for index in 0..self.phis.phis.len() {
            let Phi { ty, local, start, inputs } = self.phis.phis[index].clone();
            self.start = start;
            self.builder.set_origin(Origin::new(start));
            values.clear();
            for input in inputs.clone() {
                let (text, from) = &mut self.phis.inputs[input];
                *from = *self.phis.last_parts.get(from).unwrap_or(from);
                self.lex = self.source.lexer(text.start);
                self.builder.reopen_block(*from)?;
                self.values(ty, &mut values)?;
                self.lex.expect(b',')?;
            }
            results.clear();
            self.unbundle(local, &mut results)?;
            for (leaf, &phi) in results.iter().enumerate() {
                let Phis { inputs: all, resolved, .. } = &mut *self.phis;
                let own = values.iter().copied().skip(leaf).step_by(results.len());
                resolved.clear();
                resolved.extend(own.zip(all[inputs.clone()].iter().map(|input| input.1)));
                self.builder.set_phi_inputs(phi, resolved)?;
            }
        }
        Ok(())
    }
}
