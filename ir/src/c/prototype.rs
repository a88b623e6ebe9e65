//! The type of a C function, and the code that receives, passes and returns its values.

use smallvec::SmallVec;

use super::fields::{check_value, copy, copy_to_stack, on_stack};
use super::passing::{Classifier, Piece, Way};
use super::{Abi, Scalar, Type};
use crate::builder::{Callee, FunctionBuilder, Memory};
use crate::mir::{Align, Extension, Param, Passing, Signature, Ty, Value};
use crate::{Result, op};

type Values = SmallVec<[Value; 8]>;

/// The type of a C function on one target. It serves both to define such a function and to call one.
#[derive(Clone, Debug)]
pub struct Prototype {
    abi: Abi,
    params: Vec<(Type, Way)>,
    result: Option<(Type, Way)>,
    is_variadic: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Side {
    Caller,
    Callee,
}

impl Abi {
    /// A function with these parameters, and with a result unless it is `void`.
    pub fn prototype<'t>(
        &self,
        params: impl IntoIterator<Item = &'t Type>,
        result: Option<&Type>,
    ) -> Result<Prototype> {
        Prototype::new(self, params.into_iter().cloned().collect(), result, false)
    }

    /// Likewise, with `...` after the parameters.
    pub fn variadic_prototype<'t>(
        &self,
        params: impl IntoIterator<Item = &'t Type>,
        result: Option<&Type>,
    ) -> Result<Prototype> {
        Prototype::new(self, params.into_iter().cloned().collect(), result, true)
    }
}

impl Prototype {
    fn new(abi: &Abi, params: Vec<Type>, result: Option<&Type>, is_variadic: bool) -> Result<Prototype> {
        let mut classifier = Classifier::new(abi, is_variadic);
        let result = result.map(|ty| classifier.result(ty).map(|way| (ty.clone(), way))).transpose()?;
        let params =
            params.into_iter().map(|ty| classifier.argument(&ty).map(|way| (ty, way))).collect::<Result<_>>()?;
        Ok(Prototype { abi: *abi, params, result, is_variadic })
    }

    /// What to define the function with.
    pub fn signature(&self) -> Signature {
        self.signature_for(Side::Callee, self.params.len())
    }

    /// The parameters of the function that is being built. Each that is no scalar is the function's own to change.
    /// Call this once, in the entry block.
    pub fn params(&self, builder: &mut FunctionBuilder) -> Result<Vec<Value>> {
        self.check_is_own(builder)?;
        let count = builder.function().signature.params.len();
        let arrived = (0..count).map(|index| builder.param(index)).collect::<Result<Values>>()?;
        let mut arrived = arrived.into_iter().skip(self.has_result_address().into());
        let receive = |(ty, way): &(Type, Way)| {
            if let Way::Members(pieces) | Way::Apart(pieces) = way {
                return self.join(builder, ty, pieces, &mut arrived);
            }
            let value = arrived.next().expect("the signature has a parameter for it");
            match self.callers_align(ty) {
                align if align < ty.align() && ty.scalar().is_none() => {
                    copy_to_stack(builder, self.abi.pointer, ty, value, Memory::aligned(align))
                }
                _ => Ok(value),
            }
        };
        self.params.iter().map(receive).collect()
    }

    /// Ends the block by returning from the function that is being built.
    pub fn ret(&self, builder: &mut FunctionBuilder, result: Option<Value>) -> Result<()> {
        self.check_is_own(builder)?;
        let (value, (ty, way)) = match (result, &self.result) {
            (None, None) => return builder.ret(&[]),
            (Some(value), Some(result)) => (value, result),
            (None, Some(_)) => return Err(builder.error(format_args!("the function must return a value"))),
            (Some(_), None) => return Err(builder.error(format_args!("the function returns nothing"))),
        };
        check_value(builder, value, ty, format_args!("the result"))?;
        let mut values = Values::new();
        if let Way::ByAddress = way {
            let (to, memory) = (builder.param(0)?, Memory::aligned(self.callers_align(ty)));
            copy(builder, op::G_MEMCPY, ty, (to, memory), (value, memory))?;
        } else {
            self.send(builder, value, ty, way, &mut values)?;
        }
        builder.ret(&values)
    }

    /// Calls such a function. A result that is no scalar lies in a stack object, until this call is made again.
    pub fn call(
        &self,
        builder: &mut FunctionBuilder,
        callee: impl Into<Callee>,
        arguments: &[Value],
    ) -> Result<Option<Value>> {
        self.call_with(builder, callee.into(), arguments, self.params.len())
    }

    /// Calls a variadic function. The `unnamed` arguments are promoted as in C.
    pub fn call_variadic(
        &self,
        builder: &mut FunctionBuilder,
        callee: impl Into<Callee>,
        named: &[Value],
        unnamed: &[(Value, &Type)],
    ) -> Result<Option<Value>> {
        if unnamed.is_empty() || named.len() != self.params.len() {
            return self.call(builder, callee, named);
        }
        if !self.is_variadic {
            return Err(builder.error(format_args!("the function takes no unnamed arguments")));
        }
        let (mut values, mut types) = (named.to_vec(), Vec::from_iter(self.params.iter().map(|param| param.0.clone())));
        for &(value, ty) in unnamed {
            check_value(builder, value, ty, format_args!("argument {}", values.len() + 1))?;
            let (value, ty) = match ty.extension() {
                Extension::Sign => (builder.convert(op::G_SEXT, Ty::S32, value)?, self.abi.scalar(Scalar::I32)?),
                Extension::Zero => (builder.convert(op::G_ZEXT, Ty::S32, value)?, self.abi.scalar(Scalar::I32)?),
                Extension::Any if ty.scalar() == Some(Ty::F32) => {
                    (builder.convert(op::G_FPEXT, Ty::F64, value)?, self.abi.scalar(Scalar::F64)?)
                }
                Extension::Any => (value, ty.clone()),
            };
            values.push(value);
            types.push(ty);
        }
        let whole = Prototype::new(&self.abi, types, self.result.as_ref().map(|result| &result.0), true);
        whole.map_err(|error| builder.at_origin(error))?.call_with(builder, callee.into(), &values, named.len())
    }

    fn call_with(
        &self,
        builder: &mut FunctionBuilder,
        callee: Callee,
        arguments: &[Value],
        named: usize,
    ) -> Result<Option<Value>> {
        if arguments.len() != self.params.len() {
            let (wanted, given) = (self.params.len(), arguments.len());
            return Err(builder.error(format_args!("the function has {wanted} parameters, but the call gives {given}")));
        }
        let mut values = Values::new();
        if let Some((ty, Way::ByAddress)) = &self.result {
            values.push(on_stack(builder, self.abi.pointer, ty.align(), ty.size())?);
        }
        for (number, (&argument, (ty, way))) in (1..).zip(arguments.iter().zip(&self.params)) {
            check_value(builder, argument, ty, format_args!("argument {number}"))?;
            self.send(builder, argument, ty, way, &mut values)?;
        }
        let mut results = builder.call(callee, self.signature_for(Side::Caller, named), &values)?.into_iter();
        match &self.result {
            Some((_, Way::ByAddress)) => Ok(Some(values[0])),
            Some((ty, Way::Members(pieces) | Way::Apart(pieces))) => {
                self.join(builder, ty, pieces, &mut results).map(Some)
            }
            _ => Ok(results.next()),
        }
    }

    fn has_result_address(&self) -> bool {
        matches!(self.result, Some((_, Way::ByAddress)))
    }

    /// What an object of the caller's is sure to be aligned to. GCC may align its copies no further than the stack.
    fn callers_align(&self, ty: &Type) -> Align {
        self.abi.machine.rules.abi.map_or(ty.align(), |_| ty.align().min(self.abi.machine.stack_align()))
    }

    fn check_is_own(&self, builder: &FunctionBuilder) -> Result<()> {
        if builder.function().signature == self.signature() {
            return Ok(());
        }
        Err(builder.error(format_args!("the function was not defined with this prototype's signature")))
    }

    fn signature_for(&self, side: Side, named: usize) -> Signature {
        let mut signature = Signature::default();
        let pointer = |ty: &Type, passing| {
            let align = if let Passing::ByValue(_) = passing { ty.align() } else { self.callers_align(ty) };
            Param { passing, align, ..Param::new(self.abi.pointer) }
        };
        // A sender always extends, as some compilers rely on that even where the convention does not promise it.
        let scalar = |ty: &Type, value, sender| match side == sender || self.abi.rules.trust_extension {
            true => Param::new(value).extended(ty.extension()),
            false => Param::new(value),
        };
        match &self.result {
            Some((ty, Way::Scalar(value))) => signature.results.push(scalar(ty, *value, Side::Callee)),
            Some((_, Way::Members(pieces) | Way::Apart(pieces))) => {
                signature.results.extend(pieces.iter().map(|piece| Param::new(piece.ty)));
            }
            Some((ty, _)) => signature.params.push(pointer(ty, Passing::ResultAddress)),
            None => {}
        }
        let mut named_values = signature.params.len();
        for (index, (ty, way)) in self.params.iter().enumerate() {
            let (params, stack_align) = (&mut signature.params, Some(ty.align()));
            match way {
                Way::Scalar(value) => params.push(Param {
                    stack_align: stack_align.filter(|align| align.bytes() < value.bytes()),
                    ..scalar(ty, *value, Side::Caller)
                }),
                Way::Members(pieces) => params.extend(pieces.iter().map(|piece| match piece.offset {
                    0 => Param { passing: Passing::FirstMember, stack_align, ..Param::new(piece.ty) },
                    _ => Param { passing: Passing::NextMember, ..Param::new(piece.ty) },
                })),
                Way::Apart(pieces) => params.extend(pieces.iter().map(|piece| Param::new(piece.ty))),
                Way::OnStack => params.push(pointer(ty, Passing::ByValue(ty.size() as u32))),
                Way::ByAddress => params.push(pointer(ty, Passing::Direct)),
            }
            if index < named {
                named_values = params.len();
            }
        }
        signature.variadic = self.is_variadic.then_some(named_values as u32);
        signature
    }

    /// Appends the values that one travels as. No byte beyond its end is read.
    fn send(&self, builder: &mut FunctionBuilder, value: Value, ty: &Type, way: &Way, out: &mut Values) -> Result<()> {
        match way {
            Way::Members(pieces) | Way::Apart(pieces) => {
                for piece in pieces {
                    let (address, memory) = place(builder, value, ty.align(), piece)?;
                    out.push(match ty.size() - piece.offset {
                        rest if rest >= piece.ty.bytes().into() => builder.load(piece.ty, address, memory)?,
                        rest => {
                            let bytes = builder.load(Ty::scalar(8 * rest as u32), address, memory)?;
                            let whole = builder.convert(op::G_ANYEXT, Ty::scalar(piece.ty.bits()), bytes)?;
                            builder.reinterpret(piece.ty, whole)?
                        }
                    });
                }
            }
            Way::ByAddress => {
                out.push(copy_to_stack(builder, self.abi.pointer, ty, value, Memory::aligned(ty.align()))?)
            }
            Way::OnStack if builder.ty(value)? != self.abi.pointer => {
                out.push(copy_to_stack(builder, self.abi.pointer, ty, value, Memory::aligned(ty.align()))?);
            }
            Way::Scalar(_) | Way::OnStack => out.push(value),
        }
        Ok(())
    }

    /// Puts pieces that have arrived into a stack object, which has room for all of the last.
    fn join(
        &self,
        builder: &mut FunctionBuilder,
        ty: &Type,
        pieces: &[Piece],
        arrived: &mut impl Iterator<Item = Value>,
    ) -> Result<Value> {
        let word = self.abi.word_bytes().into();
        let align = ty.align().max(Align::of(word));
        let whole = on_stack(builder, self.abi.pointer, align, ty.size().next_multiple_of(word))?;
        for (piece, value) in pieces.iter().zip(arrived) {
            let (address, memory) = place(builder, whole, align, piece)?;
            builder.store(value, address, memory)?;
        }
        Ok(whole)
    }
}

fn place(builder: &mut FunctionBuilder, whole: Value, align: Align, piece: &Piece) -> Result<(Value, Memory)> {
    Ok((builder.offset(whole, piece.offset as i64)?, Memory::aligned(align.at_offset(piece.offset as i64))))
}
