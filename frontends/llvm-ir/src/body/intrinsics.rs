//! Calls of `@llvm.*`.

use smallvec::SmallVec;
use tinsel_ir::builder::{Callee, Memory};
use tinsel_ir::mir::{Flags, Opcode, Operand, Signature, Ty, Value};
use tinsel_ir::{Error, GENERIC, Result, op};

use super::calls::Argument;
use super::floats::library_function;
use super::integers::FixedPoint;
use super::locals::Local;
use super::{Body, Leaves, Lifetimes};
use crate::lexer::shown;
use crate::types::Type;
use crate::{fault, unsupported};

/// A name without the types that it ends in, as `memcpy` of `memcpy.p0.p0.i32`.
fn stem(mut name: &str) -> &str {
    // No type has a lone letter after its number, as the `i2v` in some names does.
    let is_type = |part: &str| match part.as_bytes() {
        [_, _, b'a'..=b'z'] => false,
        bytes => matches!(bytes, [b'i' | b'f' | b'p' | b'v', b'0'..=b'9', ..]),
    };
    while let Some((front, _)) = name.rsplit_once('.').filter(|(_, last)| is_type(last)) {
        name = front;
    }
    name
}

/// The opcode that does just what an intrinsic does. Arguments beyond its inputs are promises, and are dropped.
fn opcode_for(name: &str) -> Option<Opcode> {
    Some(match name {
        "abs" => op::G_ABS,
        "smin" => op::G_SMIN,
        "smax" => op::G_SMAX,
        "umin" => op::G_UMIN,
        "umax" => op::G_UMAX,
        "ctlz" => op::G_CTLZ,
        "cttz" => op::G_CTTZ,
        "ctpop" => op::G_CTPOP,
        "bswap" => op::G_BSWAP,
        "bitreverse" => op::G_BITREVERSE,
        "fshl" => op::G_FSHL,
        "fshr" => op::G_FSHR,
        "uadd.with.overflow" => op::G_UADDO,
        "sadd.with.overflow" => op::G_SADDO,
        "usub.with.overflow" => op::G_USUBO,
        "ssub.with.overflow" => op::G_SSUBO,
        "umul.with.overflow" => op::G_UMULO,
        "smul.with.overflow" => op::G_SMULO,
        "uadd.sat" => op::G_UADDSAT,
        "sadd.sat" => op::G_SADDSAT,
        "usub.sat" => op::G_USUBSAT,
        "ssub.sat" => op::G_SSUBSAT,
        "fabs" => op::G_FABS,
        "copysign" => op::G_FCOPYSIGN,
        "sqrt" => op::G_FSQRT,
        "fma" => op::G_FMA,
        "fmuladd" => op::G_FMULADD,
        "rint" => op::G_FRINT,
        "nearbyint" => op::G_FNEARBYINT,
        "roundeven" => op::G_INTRINSIC_ROUNDEVEN,
        "ceil" => op::G_FCEIL,
        "floor" => op::G_FFLOOR,
        "trunc" => op::G_INTRINSIC_TRUNC,
        "round" => op::G_INTRINSIC_ROUND,
        "minnum" => op::G_FMINNUM,
        "maxnum" => op::G_FMAXNUM,
        "stacksave" => op::G_STACKSAVE,
        "stackrestore" => op::G_STACKRESTORE,
        "va_start" => op::G_VASTART,
        "va_copy" => op::G_VACOPY,
        "vector.reduce.add" => op::G_VECREDUCE_ADD,
        "vector.reduce.mul" => op::G_VECREDUCE_MUL,
        "vector.reduce.and" => op::G_VECREDUCE_AND,
        "vector.reduce.or" => op::G_VECREDUCE_OR,
        "vector.reduce.xor" => op::G_VECREDUCE_XOR,
        "vector.reduce.smax" => op::G_VECREDUCE_SMAX,
        "vector.reduce.smin" => op::G_VECREDUCE_SMIN,
        "vector.reduce.umax" => op::G_VECREDUCE_UMAX,
        "vector.reduce.umin" => op::G_VECREDUCE_UMIN,
        "vector.reduce.fmax" => op::G_VECREDUCE_FMAX,
        "vector.reduce.fmin" => op::G_VECREDUCE_FMIN,
        "vector.reduce.fadd" => op::G_VECREDUCE_SEQ_FADD,
        "vector.reduce.fmul" => op::G_VECREDUCE_SEQ_FMUL,
        _ => return None,
    })
}

impl Body<'_> {
    /// Reads the arguments of the intrinsic `llvm.NAME`, whose result has type `ty`.
    pub fn intrinsic(&mut self, full_name: &[u8], ty: Type, flags: Flags) -> Result<Local> {
        let name = stem(str::from_utf8(full_name).unwrap_or_default());
        match name {
            "lifetime.start" if self.lifetimes == Lifetimes::Kept => return self.lifetime(op::G_LIFETIME_START),
            "lifetime.end" if self.lifetimes == Lifetimes::Kept => return self.lifetime(op::G_LIFETIME_END),
            _ if let Some(kind) = name.strip_prefix("dbg.") => {
                self.note_record(kind.as_bytes());
                return self.dropped(ty);
            }
            "eh.typeid.for" => return self.type_id(),
            "lifetime.start"
            | "lifetime.end"
            | "assume"
            | "experimental.noalias.scope.decl"
            | "va_end"
            | "donothing"
            | "sideeffect"
            | "var.annotation"
            | "invariant.start"
            | "invariant.end"
            | "fake.use"
            | "pseudoprobe" => {
                return self.dropped(ty);
            }
            _ if name.starts_with("experimental.constrained.") => {
                let advice = "generate the IR without `-frounding-math`, `-ftrapping-math` or `FENV_ACCESS`";
                return Err(unsupported(self.start, "a strict floating-point environment", advice));
            }
            _ => {}
        }
        if let Some(local) = self.register_intrinsic(name, ty)? {
            return Ok(local);
        }
        let arguments = self.plain_arguments()?;
        let results: SmallVec<[Ty; 2]> = match ty {
            Type::Aggregate(_) => self.types.leaves(ty, self.start)?.iter().filter_map(|leaf| leaf.0.ty()).collect(),
            _ => ty.ty().into_iter().collect(),
        };
        let values: Leaves = arguments.iter().map(|argument| argument.value).collect();
        let leaves = if let Some(leaves) = self.expand(name, &results, &values, &arguments)? {
            leaves
        } else if let Some(opcode) = opcode_for(name) {
            let info = GENERIC.inst(opcode);
            let inputs = values.iter().take(info.operands.len() - usize::from(info.results));
            let inputs: SmallVec<[Operand; 3]> = inputs.map(|&input| input.into()).collect();
            let leaves = self.builder.instruction(opcode, &results, &inputs, &[])?;
            leaves.iter().map(|&leaf| self.promising(flags, leaf)).collect::<Result<_>>()?
        } else if let Some(names) = library_function(name) {
            self.library_call(names, &results, &values)?
        } else if let Some(leaves) = self.declared_intrinsic(name, &results, &values)? {
            leaves
        } else {
            self.machine_intrinsic(name, &results, &arguments)?.ok_or_else(|| self.unknown_intrinsic(full_name))?
        };
        if !leaves.iter().map(|&leaf| self.ty(leaf)).eq(results) {
            return Err(fault(self.start, format!("`llvm.{name}` does not give {}", self.types.describe(ty))));
        }
        Ok(self.bundle(ty, &leaves))
    }

    #[cold]
    fn unknown_intrinsic(&self, name: &[u8]) -> Error {
        let what = format!("the intrinsic `llvm.{}`, with these arguments,", shown(name));
        unsupported(
            self.start,
            what,
            "docs/llvm-ir.md lists the intrinsics that Tinsel reads, and how a target adds one",
        )
    }

    fn dropped(&mut self, ty: Type) -> Result<Local> {
        self.lex.skip_group(b'(', b')')?;
        self.call_attributes()?;
        if self.lex.peek() == b'[' {
            self.lex.skip_group(b'[', b']')?;
        }
        if ty == Type::Void {
            return Ok(Local::Nothing);
        }
        let leaves = self.for_leaves(ty, |body, ty, _| body.builder.undefined(ty))?;
        Ok(self.bundle(ty, &leaves))
    }

    /// Before LLVM 22 a size came first.
    fn lifetime(&mut self, opcode: Opcode) -> Result<Local> {
        let start = self.lex;
        self.lex.expect(b'(')?;
        if self.lex.eat_word("i64") {
            self.lex.skip_to(b',')?;
            self.lex.expect(b',')?;
        }
        self.value_type()?;
        crate::attributes::ParamAttributes::parse(&mut self.lex, &mut self.types)?;
        match self.lex.name(b'%').map(|name| self.locals.entry(name).local) {
            Ok(Local::Slot(slot, _)) => drop(self.builder.instruction(opcode, &[], &[slot.into()], &[])?),
            _ => self.lifetimes = Lifetimes::Unsound,
        }
        self.lex = start;
        self.dropped(Type::Void)
    }

    /// An argument that must be a constant.
    pub(super) fn immediate(&self, argument: Value) -> Result<i64> {
        self.uniform(argument).ok_or_else(|| fault(self.start, "an argument of the intrinsic must be a constant"))
    }

    /// The intrinsics that take more than one plain instruction, or none. `None` if this is not one of them.
    fn expand(
        &mut self,
        name: &str,
        results: &[Ty],
        values: &[Value],
        arguments: &[Argument],
    ) -> Result<Option<Leaves>> {
        let memory = |body: &Self, index: usize| -> Result<Memory> {
            Ok(Memory::aligned(arguments[index].attributes.param.align).volatile(body.immediate(values[3])? != 0))
        };
        let result = match (name, results, values) {
            ("memcpy" | "memcpy.inline" | "memmove", [], &[to, from, length, _]) => {
                let opcode = match name {
                    "memcpy" => op::G_MEMCPY,
                    "memmove" => op::G_MEMMOVE,
                    _ => op::G_MEMCPY_INLINE,
                };
                self.builder.copy_memory(opcode, (to, memory(self, 0)?), (from, memory(self, 1)?), length)?;
                None
            }
            ("memset", [], &[to, byte, length, _]) => {
                self.builder.fill_memory(to, memory(self, 0)?, byte, length).map(|()| None)?
            }
            ("memset.inline", [], &[to, byte, length, _]) => {
                self.builder.fill_memory_inline(to, memory(self, 0)?, byte, length).map(|()| None)?
            }
            ("experimental.memset.pattern", [], &[to, pattern, count, _]) => {
                self.fill_with_pattern(to, memory(self, 0)?, pattern, count).map(|()| None)?
            }
            ("masked.expandload", [_], &[address, mask, otherwise]) => {
                self.consecutive_access(op::G_GATHER, address, arguments[0].attributes.param.align, mask, otherwise)?
            }
            ("masked.compressstore", [], &[value, address, mask]) => {
                self.consecutive_access(op::G_SCATTER, address, arguments[1].attributes.param.align, mask, value)?
            }
            ("clear_cache", [], &[_, _]) => {
                let signature = Signature::new([self.pointer; 2], []);
                self.builder.call(Callee::Library("__clear_cache"), signature, values)?;
                None
            }
            ("masked.load", ..) => self.masked_access(op::G_MASKED_LOAD, arguments)?,
            ("masked.store", ..) => self.masked_access(op::G_MASKED_STORE, arguments)?,
            ("masked.gather", ..) => self.masked_access(op::G_GATHER, arguments)?,
            ("masked.scatter", ..) => self.masked_access(op::G_SCATTER, arguments)?,
            ("sincos", &[sine, cosine], _) => {
                let mut both = Leaves::new();
                for (names, ty) in ["sin", "cos"].into_iter().filter_map(library_function).zip([sine, cosine]) {
                    both.extend(self.library_call(names, &[ty], values)?);
                }
                return Ok(Some(both));
            }
            (_, &[ty], _) => match self.expand_value(name, ty, values)? {
                None => return Ok(None),
                value => value,
            },
            _ => return Ok(None),
        };
        Ok(Some(result.into_iter().collect()))
    }

    fn expand_value(&mut self, name: &str, ty: Ty, values: &[Value]) -> Result<Option<Value>> {
        let first = values.first().map_or(ty, |&first| self.ty(first));
        let on_floats = first.element().is_float();
        let value = match (name, values) {
            ("expect", &[x, usual]) => {
                self.expected = self.builder.function().constant(usual).map(|usual| (x, usual));
                x
            }
            (
                "expect.with.probability"
                | "threadlocal.address"
                | "ssa.copy"
                | "annotation"
                | "ptr.annotation"
                | "arithmetic.fence"
                | "launder.invariant.group"
                | "strip.invariant.group",
                &[x, ..],
            ) => x,
            ("objectsize", &[_, is_minimum, ..]) => {
                self.builder.constant(ty, if self.immediate(is_minimum)? != 0 { 0 } else { -1 })?
            }
            ("is.constant", &[x]) => self.builder.constant(ty, self.uniform(x).is_some().into())?,
            ("ptrmask", &[pointer, mask]) => {
                let bits = self.builder.reinterpret(ty.to_integer(), pointer)?;
                let mask = self.builder.resize(op::G_ZEXT, ty.to_integer(), mask)?;
                let kept = self.builder.binary(op::G_AND, bits, mask)?;
                self.builder.reinterpret(ty, kept)?
            }
            ("load.relative", &[table, offset]) => {
                let entry = self.builder.index(table, offset, 1)?;
                let distance = self.builder.load(Ty::S32, entry, Memory::natural(Ty::S32))?;
                self.builder.index(table, distance, 1)?
            }
            ("scmp" | "ucmp", &[a, b]) => self.three_way(ty, a, b, name == "scmp")?,
            ("sshl.sat" | "ushl.sat", &[x, amount]) => self.saturating_shift(x, amount, name == "sshl.sat")?,
            (_, &[a, b, scale]) if let Some(operation) = FixedPoint::named(name) => {
                self.fixed_point(operation, a, b, self.immediate(scale)?)?
            }
            ("is.fpclass", &[x, mask]) if on_floats => self.is_in_classes(x, self.immediate(mask)?)?,
            ("fptosi.sat" | "fptoui.sat", &[x]) if on_floats => self.saturate(ty, x, name == "fptosi.sat")?,
            ("minimum" | "maximum", &[a, b]) => self.extreme(a, b, name == "maximum")?,
            ("minimumnum" | "maximumnum", &[a, b]) => self.extreme_number(a, b, name == "maximumnum")?,
            ("canonicalize", &[x]) if on_floats => {
                let one = self.power_of_two(first, 0, false)?;
                self.builder.binary(op::G_FMUL, x, one)?
            }
            ("convert.from.fp16", &[bits]) => {
                let half = self.builder.reinterpret(Ty::F16, bits)?;
                self.builder.convert(op::G_FPEXT, ty, half)?
            }
            ("convert.to.fp16", &[x]) => {
                let half = self.builder.convert(op::G_FPTRUNC, Ty::F16, x)?;
                self.builder.reinterpret(ty, half)?
            }
            ("stepvector" | "experimental.stepvector", []) => self.steps(ty)?,
            ("experimental.cttz.elts", &[lanes, _]) => self.first_nonzero_lane(ty, lanes)?,
            ("get.active.lane.mask", &[start, limit]) => self.active_lanes(ty.lanes(), start, limit)?,
            ("vector.reverse", &[x]) => self.shuffled(x, x, (0..ty.lanes().into()).rev())?,
            ("vector.extract", &[x, start]) => {
                let start = self.immediate(start)?.clamp(0, u32::MAX.into());
                self.shuffled(x, x, start..start + i64::from(ty.lanes()))?
            }
            ("vector.insert", &[whole, part, start]) => {
                let (lanes, count) = (i64::from(ty.lanes()), i64::from(self.ty(part).lanes()));
                let start = self.immediate(start)?.clamp(0, lanes);
                let padded = self.shuffled(part, part, (0..lanes).map(|lane| if lane < count { lane } else { -1 }))?;
                let source = |lane| if (start..start + count).contains(&lane) { lanes + lane - start } else { lane };
                self.shuffled(whole, padded, (0..lanes).map(source))?
            }
            ("vector.reduce.fadd", &[start, x]) if self.ty(x) == ty => self.builder.binary(op::G_FADD, start, x)?,
            ("vector.reduce.fmul", &[start, x]) if self.ty(x) == ty => self.builder.binary(op::G_FMUL, start, x)?,
            (_, &[x]) if first == ty && name.starts_with("vector.reduce.") => x,
            ("vector.reduce.fminimum" | "vector.reduce.fmaximum", &[x]) => {
                let start = self.builder.lane(x, 0)?;
                self.fold_lanes(x, start, |body, a, b, _| body.extreme(a, b, name.ends_with("fmaximum")))?
            }
            _ => return Ok(None),
        };
        Ok(Some(value))
    }
}
