//! Which instruction a word starts, and those that only compute.

use tinsel_ir::mir::{Flags, Opcode, Value};
use tinsel_ir::{Error, FloatPred, IntPred, Result, op};

use super::locals::Local;
use super::{Body, Leaves};
use crate::lexer::{Lexer, shown};
use crate::types::spelling;
use crate::{fault, unsupported};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Binary(Opcode),
    Unary(Opcode),
    Cast(Opcode),
    Compare,
    CompareFloats,
    Select,
    Alloca,
    Load,
    Store,
    ElementAddress,
    Update,
    CompareExchange,
    Fence,
    Call,
    MarkedCall,
    CallBranch,
    Invoke,
    LandingPad,
    Resume,
    NextArgument,
    Phi,
    Branch,
    Switch,
    IndirectBranch,
    Return,
    Unreachable,
    ExtractValue,
    InsertValue,
    ExtractElement,
    InsertElement,
    Shuffle,
}

impl Kind {
    #[inline(always)]
    pub fn of(word: &[u8]) -> Option<Kind> {
        Some(match word {
            b"load" => Kind::Load,
            b"store" => Kind::Store,
            b"br" => Kind::Branch,
            b"getelementptr" => Kind::ElementAddress,
            b"call" => Kind::Call,
            b"icmp" => Kind::Compare,
            b"alloca" => Kind::Alloca,
            b"phi" => Kind::Phi,
            b"ret" => Kind::Return,
            b"tail" | b"musttail" | b"notail" => Kind::MarkedCall,
            b"add" => Kind::Binary(op::G_ADD),
            b"sub" => Kind::Binary(op::G_SUB),
            b"mul" => Kind::Binary(op::G_MUL),
            b"udiv" => Kind::Binary(op::G_UDIV),
            b"sdiv" => Kind::Binary(op::G_SDIV),
            b"urem" => Kind::Binary(op::G_UREM),
            b"srem" => Kind::Binary(op::G_SREM),
            b"and" => Kind::Binary(op::G_AND),
            b"or" => Kind::Binary(op::G_OR),
            b"xor" => Kind::Binary(op::G_XOR),
            b"shl" => Kind::Binary(op::G_SHL),
            b"lshr" => Kind::Binary(op::G_LSHR),
            b"ashr" => Kind::Binary(op::G_ASHR),
            b"fadd" => Kind::Binary(op::G_FADD),
            b"fsub" => Kind::Binary(op::G_FSUB),
            b"fmul" => Kind::Binary(op::G_FMUL),
            b"fdiv" => Kind::Binary(op::G_FDIV),
            b"frem" => Kind::Binary(op::G_FREM),
            b"fneg" => Kind::Unary(op::G_FNEG),
            b"freeze" => Kind::Unary(op::G_FREEZE),
            b"trunc" => Kind::Cast(op::G_TRUNC),
            b"zext" => Kind::Cast(op::G_ZEXT),
            b"sext" => Kind::Cast(op::G_SEXT),
            b"fptrunc" => Kind::Cast(op::G_FPTRUNC),
            b"fpext" => Kind::Cast(op::G_FPEXT),
            b"fptoui" => Kind::Cast(op::G_FPTOUI),
            b"fptosi" => Kind::Cast(op::G_FPTOSI),
            b"uitofp" => Kind::Cast(op::G_UITOFP),
            b"sitofp" => Kind::Cast(op::G_SITOFP),
            b"ptrtoint" | b"ptrtoaddr" => Kind::Cast(op::G_PTRTOINT),
            b"inttoptr" => Kind::Cast(op::G_INTTOPTR),
            b"bitcast" => Kind::Cast(op::G_BITCAST),
            b"addrspacecast" => Kind::Cast(op::G_ADDRSPACE_CAST),
            b"fcmp" => Kind::CompareFloats,
            b"select" => Kind::Select,
            b"atomicrmw" => Kind::Update,
            b"cmpxchg" => Kind::CompareExchange,
            b"fence" => Kind::Fence,
            b"callbr" => Kind::CallBranch,
            b"invoke" => Kind::Invoke,
            b"landingpad" => Kind::LandingPad,
            b"resume" => Kind::Resume,
            b"va_arg" => Kind::NextArgument,
            b"switch" => Kind::Switch,
            b"indirectbr" => Kind::IndirectBranch,
            b"unreachable" => Kind::Unreachable,
            b"extractvalue" => Kind::ExtractValue,
            b"insertvalue" => Kind::InsertValue,
            b"extractelement" => Kind::ExtractElement,
            b"insertelement" => Kind::InsertElement,
            b"shufflevector" => Kind::Shuffle,
            _ => return None,
        })
    }
}

/// Reads words such as `nsw` and `fast`.
#[inline]
pub fn flags(lex: &mut Lexer) -> Result<Flags> {
    let mut flags = if lex.eat_text("inbounds nuw ") { Flags::INBOUNDS | Flags::NUW } else { Flags::NONE };
    while !matches!(lex.rest(), [b'i', b'0'..=b'9', ..] | [b'p' | b'%' | b'[' | b'v', ..]) {
        let word = lex.peek_word();
        flags |= match word {
            b"nsw" => Flags::NSW,
            b"nuw" => Flags::NUW,
            b"inbounds" => Flags::INBOUNDS,
            b"exact" => Flags::EXACT,
            b"disjoint" => Flags::DISJOINT,
            b"nneg" => Flags::NNEG,
            b"fast" => Flags::CONTRACT | Flags::NSZ,
            b"contract" => Flags::CONTRACT,
            b"nsz" => Flags::NSZ,
            b"nusw" | b"samesign" | b"nnan" | b"ninf" | b"arcp" | b"afn" | b"reassoc" => Flags::NONE,
            b"inrange" => {
                lex.word();
                lex.skip_arguments()?;
                continue;
            }
            _ => break,
        };
        lex.advance(word.len());
    }
    Ok(flags)
}

impl Body<'_> {
    /// Reads the rest of the instruction that starts with `word`.
    #[inline(always)]
    pub fn instruction(&mut self, word: &[u8]) -> Result<Local> {
        let nothing = |()| Local::Nothing;
        match Kind::of(word).ok_or_else(|| self.unknown(word))? {
            Kind::Load => self.load(),
            Kind::Store => self.store().map(nothing),
            Kind::Alloca => self.alloca(),
            Kind::ElementAddress => {
                let flags = flags(&mut self.lex)?;
                self.element_address(flags).map(Local::Value)
            }
            Kind::Binary(opcode) => self.binary(opcode).map(Local::Value),
            Kind::Cast(opcode) => {
                let flags = flags(&mut self.lex)?;
                self.cast(opcode, flags).map(Local::Value)
            }
            kind @ (Kind::Compare | Kind::CompareFloats) => self.compare(kind).map(Local::Value),
            Kind::Unary(opcode) => self.unary(opcode),
            Kind::Select => self.select(),
            Kind::Update => self.update().map(Local::Value),
            Kind::CompareExchange => self.compare_exchange(),
            Kind::Fence => self.fence().map(nothing),
            Kind::Call => self.call(word),
            Kind::MarkedCall => self.lex.expect_word("call").and_then(|()| self.call(word)),
            Kind::CallBranch => self.asm_goto(),
            Kind::Invoke => self.invoke(),
            Kind::LandingPad => self.landing_pad(),
            Kind::Resume => self.resume().map(nothing),
            Kind::NextArgument => {
                let list = self.typed_value()?;
                self.lex.expect(b',')?;
                let ty = self.value_type()?;
                self.builder.convert(op::G_VAARG, ty, list).map(Local::Value)
            }
            Kind::Phi => self.phi(),
            Kind::Branch => self.branch().map(nothing),
            Kind::Switch => self.switch().map(nothing),
            Kind::IndirectBranch => self.indirect_branch().map(nothing),
            Kind::Return => self.ret().map(nothing),
            Kind::Unreachable => self.builder.unreachable().map(nothing),
            Kind::ExtractValue => self.extract_value(),
            Kind::InsertValue => self.insert_value(),
            Kind::ExtractElement => self.extract_element().map(Local::Value),
            Kind::InsertElement => self.insert_element().map(Local::Value),
            Kind::Shuffle => self.shuffle().map(Local::Value),
        }
    }

    #[cold]
    fn unknown(&self, word: &[u8]) -> Error {
        let what = format!("`{}`", shown(word));
        match word {
            b"" => self.lex.expected("an instruction"),
            b"catchswitch" | b"catchpad" | b"catchret" | b"cleanuppad" | b"cleanupret" => unsupported(
                self.start,
                what,
                "it is for the exceptions of Windows and WebAssembly; generate the IR for ELF",
            ),
            _ => fault(self.start, format!("{what} is no instruction")),
        }
    }

    #[inline]
    pub fn promising(&mut self, flags: Flags, value: Value) -> Result<Value> {
        if flags != Flags::NONE {
            self.builder.promise(value, flags)?;
        }
        Ok(value)
    }

    /// A type and two values of it.
    #[inline]
    fn pair(&mut self) -> Result<(Value, Value)> {
        let ty = self.value_type()?;
        let a = self.value(ty)?;
        self.lex.expect(b',')?;
        Ok((a, self.value(ty)?))
    }

    fn binary(&mut self, opcode: Opcode) -> Result<Value> {
        let flags = flags(&mut self.lex)?;
        let (a, b) = self.pair()?;
        let result = self.builder.binary(opcode, a, b)?;
        self.promising(flags, result)
    }

    fn unary(&mut self, opcode: Opcode) -> Result<Local> {
        flags(&mut self.lex)?;
        let (ty, inputs) = self.typed_values()?;
        let results = inputs.iter().map(|&x| self.builder.unary(opcode, x)).collect::<Result<Leaves>>()?;
        Ok(self.bundle(ty, &results))
    }

    pub fn cast(&mut self, opcode: Opcode, flags: Flags) -> Result<Value> {
        let x = self.typed_value()?;
        self.lex.expect_word("to")?;
        let (from, to) = (self.ty(x), self.value_type()?);
        let pointers = (from.element().is_pointer(), to.element().is_pointer());
        match opcode {
            op::G_PTRTOINT if pointers == (true, false) => {
                let integer = self.builder.convert(opcode, from.to_integer(), x)?;
                self.builder.resize(op::G_ZEXT, to, integer)
            }
            op::G_INTTOPTR if pointers == (false, true) => {
                let integer = self.builder.resize(op::G_ZEXT, to.to_integer(), x)?;
                self.builder.convert(opcode, to, integer)
            }
            op::G_BITCAST if from == to => Ok(x),
            op::G_BITCAST if pointers != (false, false) => {
                Err(fault(self.start, format!("cannot `bitcast` `{}` to `{}`", spelling(from), spelling(to))))
            }
            _ => {
                let result = self.builder.convert(opcode, to, x)?;
                self.promising(flags, result)
            }
        }
    }

    fn compare(&mut self, kind: Kind) -> Result<Value> {
        flags(&mut self.lex)?;
        let predicate = self.lex;
        self.lex.word();
        let (a, b) = self.pair()?;
        self.comparison(kind, predicate, a, b)
    }

    pub fn comparison(&mut self, kind: Kind, predicate: Lexer, a: Value, b: Value) -> Result<Value> {
        let (word, unknown) = (predicate.peek_word(), || predicate.expected("a comparison such as `ult`"));
        if kind == Kind::Compare {
            let predicate =
                IntPred::ALL.iter().find(|known| known.name().bytes().eq(word.iter().copied())).ok_or_else(unknown)?;
            self.builder.compare(*predicate, a, b)
        } else {
            let predicate = FloatPred::ALL.iter().find(|known| known.name().as_bytes() == word).ok_or_else(unknown)?;
            self.builder.compare_floats(*predicate, a, b)
        }
    }

    fn select(&mut self) -> Result<Local> {
        flags(&mut self.lex)?;
        let condition = self.typed_value()?;
        self.lex.expect(b',')?;
        let (ty, mut results) = self.typed_values()?;
        self.lex.expect(b',')?;
        let (other, mut others) = (self.repeated_type(ty)?, Leaves::new());
        self.values(other, &mut others)?;
        for (result, other) in results.iter_mut().zip(others) {
            *result = self.builder.select(condition, *result, other)?;
        }
        Ok(self.bundle(ty, &results))
    }
}
