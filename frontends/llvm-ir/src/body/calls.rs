//! Calls, whether of functions, intrinsics or inline assembly.

use smallvec::SmallVec;
use tinsel_ir::Result;
use tinsel_ir::builder::Callee;
use tinsel_ir::mir::{CallData, Extension, Param, Signature, Symbol, Value};

use super::instructions::{Kind, flags};
use super::locals::Local;
use super::{Body, Leaves};
use crate::attributes::{self, ParamAttributes};
use crate::groups::{Group, Key, Switch};
use crate::lexer::unescape;
use crate::types::{Type, typed_pointer};
use crate::{fault, header, unsupported};

/// An argument of an intrinsic or of inline assembly.
#[derive(Clone, Copy)]
pub struct Argument {
    pub value: Value,
    pub attributes: ParamAttributes,
}

pub type Arguments = SmallVec<[Argument; 5]>;

impl<'a> Body<'a> {
    /// Reads a value that is passed or returned, and adds its leaves as the signature has them.
    #[inline]
    pub fn passed_values(&mut self, ty: Type, leaves: &mut Leaves) -> Result<()> {
        let first = leaves.len();
        self.values(ty, leaves)?;
        if !matches!(ty, Type::Value(_) | Type::Void) {
            let mut params = Vec::new();
            header::add_params(&mut params, ty, Param::new(self.pointer), &self.types, self.start)?;
            for (leaf, param) in leaves[first..].iter_mut().zip(params) {
                *leaf = self.builder.reinterpret(param.ty, *leaf)?;
            }
        }
        Ok(())
    }

    /// The local for a parameter or a result whose leaves are as the signature has them.
    #[inline]
    pub fn received(&mut self, ty: Type, passed: &[Value]) -> Result<Local> {
        if let Type::Value(_) | Type::Void = ty {
            return Ok(self.bundle(ty, passed));
        }
        let mut next = 0..;
        let leaves =
            self.for_leaves(ty, |body, ty, _| body.builder.reinterpret(ty, passed[next.next().unwrap_or(0)]))?;
        Ok(self.bundle(ty, &leaves))
    }

    /// `marker` is `call` itself, or the word before it.
    pub fn call(&mut self, marker: &[u8]) -> Result<Local> {
        let flags = flags(&mut self.lex)?;
        let mut call = CallData::default();
        call.signature.convention = attributes::convention(&mut self.lex)?;
        let result = ParamAttributes::parse(&mut self.lex, &mut self.types)?.param;
        if self.lex.eat_word("addrspace") {
            self.lex.address_space()?;
        }
        let ty = self.types.parse_result(&mut self.lex)?;
        if self.lex.peek() == b'(' {
            call.signature.variadic = self.named_parameters()?;
        }
        let callee = if self.lex.peek() == b'@' {
            let (at, name) = (self.lex.at(), self.lex.name(b'@')?);
            if let Some(intrinsic) = name.intrinsic() {
                self.has_queries |= intrinsic.starts_with(b"is.constant") || intrinsic.starts_with(b"objectsize");
                return match self.trap_function(intrinsic)? {
                    Some(function) => self.call_trap_function(function),
                    None => self.intrinsic(intrinsic, ty, flags),
                };
            }
            Callee::Symbol(self.source.symbol_named(name, at)?)
        } else if self.lex.eat_word("asm") {
            return self.inline_asm(ty, false);
        } else {
            Callee::Pointer(self.value(self.pointer)?)
        };
        header::set_results(&mut call.signature, ty, result, &self.types, self.start)?;
        let mut arguments = Leaves::new();
        self.call_arguments(&mut call.signature, &mut arguments)?;
        let attributes = self.call_attributes()?;
        let mut returns_twice = attributes.has(Switch::ReturnsTwice);
        call.signature.nonsecure = attributes.has(Switch::NonSecureCall);
        if self.lex.peek() == b'[' {
            return Err(unsupported(self.lex.at(), "an operand bundle", "generate the IR without what adds it"));
        }
        if let Callee::Symbol(symbol) = callee {
            returns_twice |= self.consult_declaration(symbol, &mut call.signature)?;
        }
        if returns_twice {
            self.builder.attributes().calls_returns_twice = true;
        }
        call.must_tail_call = marker == b"musttail";
        call.may_tail_call = call.must_tail_call || marker == b"tail" && !self.attributes.has(Switch::NoTailCalls);
        call.no_tail_call = marker == b"notail" || self.attributes.has(Switch::NoTailCalls);
        call.inlining = attributes.inlining;
        let results = self.builder.call(callee, call, &arguments)?;
        self.received(ty, &results)
    }

    /// The function that stands in for an intrinsic, if that is a trap and its attributes name one.
    fn trap_function(&mut self, intrinsic: &[u8]) -> Result<Option<Symbol>> {
        if !matches!(intrinsic, b"trap" | b"debugtrap" | b"ubsantrap") {
            return Ok(None);
        }
        let start = self.lex;
        self.lex.skip_group(b'(', b')')?;
        let name = self.call_attributes()?.get(Key::TrapFunction).filter(|name| !name.is_empty()).map(unescape);
        self.lex = start;
        let missing = || fault(self.start, "the function that `trap-func-name` names is not declared");
        name.map(|name| self.source.module.find(name).ok_or_else(missing)).transpose()
    }

    fn call_trap_function(&mut self, function: Symbol) -> Result<Local> {
        let code: Leaves = self.plain_arguments()?.iter().map(|argument| argument.value).collect();
        let params = code.iter().map(|&code| Param::new(self.ty(code)).extended(Extension::Zero));
        self.builder.call(function, Signature::new(params, []), &code).map(|_| Local::Nothing)
    }

    /// Reads the parameters of a function type. If it is variadic, gives the number of leaves in the named ones.
    fn named_parameters(&mut self) -> Result<Option<u32>> {
        let at = self.lex.at();
        self.lex.expect(b'(')?;
        let (mut is_first, mut is_variadic, mut named) = (true, false, 0usize);
        while self.lex.has_item(b')', std::mem::take(&mut is_first))? {
            is_variadic = self.lex.eat_word("...");
            if !is_variadic {
                let ty = if self.lex.eat_word("metadata") { Type::Void } else { self.types.parse(&mut self.lex)? };
                named += self.types.leaf_count(ty);
            }
        }
        if self.lex.peek() == b'*' {
            return Err(typed_pointer(at));
        }
        Ok(is_variadic.then(|| u32::try_from(named).unwrap_or(u32::MAX)))
    }

    #[inline]
    fn call_arguments(&mut self, signature: &mut Signature, arguments: &mut Leaves) -> Result<()> {
        self.lex.expect(b'(')?;
        let mut is_first = true;
        while self.lex.has_item(b')', std::mem::take(&mut is_first))? {
            let at = self.lex.at();
            if self.lex.eat_word("...") {
                return Err(unsupported(at, "passing on unnamed arguments", "pass a `va_list` instead"));
            }
            let ty = self.types.parse(&mut self.lex)?;
            let param = ParamAttributes::parse(&mut self.lex, &mut self.types)?.param;
            header::add_params(&mut signature.params, ty, param, &self.types, at)?;
            self.passed_values(ty, arguments)?;
        }
        Ok(())
    }

    /// The arguments and attributes of what is no real call.
    pub fn plain_arguments(&mut self) -> Result<Arguments> {
        let mut arguments = Arguments::new();
        self.lex.expect(b'(')?;
        while self.lex.has_item(b')', arguments.is_empty())? {
            let ty = self.value_type()?;
            let attributes = ParamAttributes::parse(&mut self.lex, &mut self.types)?;
            arguments.push(Argument { value: self.value(ty)?, attributes });
        }
        self.call_attributes().map(|_| arguments)
    }

    /// The attributes after a call's arguments, which end with the line.
    #[inline]
    pub fn call_attributes(&mut self) -> Result<Group<'a>> {
        let mut attributes = Group::default();
        while self.lex.peek() == b'#' && self.lex.digits(1).is_some()
            || matches!(self.lex.peek(), b'"' | b'a'..=b'z')
                && !self.lex.starts_line()
                && self.lex.peek_word() != b"to"
                && Kind::of(self.lex.peek_word()).is_none()
        {
            attributes.parse_one(&mut self.lex, &self.source.groups)?;
        }
        Ok(attributes)
    }

    /// A callee may count on an extension that only its declaration states. Says whether it returns twice.
    #[inline]
    fn consult_declaration(&mut self, callee: Symbol, signature: &mut Signature) -> Result<bool> {
        let Some(&Some(header)) = self.source.headers.get(callee) else { return Ok(false) };
        let is_open = |param: &Param| param.ty.is_scalar() && param.ty.bits() < 32 && param.extension == Extension::Any;
        if signature.params.iter().any(is_open) {
            let declared = header::signature(&mut self.source.lexer(header.signature), &mut self.types, |_, _, _| {})?;
            for (param, declared) in signature.params.iter_mut().zip(declared.params) {
                if is_open(param) && param.ty == declared.ty {
                    param.extension = declared.extension;
                }
            }
        }
        Ok(header.returns_twice)
    }
}
