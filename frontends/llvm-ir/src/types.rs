//! LLVM's types, with their sizes and the offsets of their members.

use rustc_hash::FxHashMap;
use tinsel_ir::mir::{Align, Ty};
use tinsel_ir::{Error, Result};

use crate::layout::DataLayout;
use crate::lexer::{Lexer, MAX_NESTING, Name, shown, too_deep};
use crate::{fault, undefined, unsupported};

/// The size of the largest type, in bytes.
const MAX_SIZE: u64 = 1 << 48;
/// The most scalars and vectors in a struct or an array that is used as a value.
const MAX_LEAVES: u32 = 1024;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    Void,
    Value(Ty),
    /// `<1 x T>`, which is `T` except in calls.
    OneLane(Ty),
    Aggregate(AggregateId),
}

impl Type {
    /// The type in machine IR, unless this is void or an aggregate.
    #[inline]
    pub fn ty(self) -> Option<Ty> {
        if let Type::Value(ty) | Type::OneLane(ty) = self { Some(ty) } else { None }
    }
}

/// Counts through the module's table and then the local one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AggregateId(u32);

#[derive(Clone, Copy)]
pub struct Aggregate {
    pub members: Members,
    pub count: u64,
    pub holds_array: bool,
    size: u64,
    align: Align,
    leaves: u32,
    depth: u32,
}

#[derive(Clone, Copy)]
pub enum Members {
    Array(Type),
    /// The index of its first field.
    Struct(usize),
    Opaque,
}

#[derive(Default)]
pub struct TypeTable {
    aggregates: Vec<Aggregate>,
    fields: Vec<(Type, u64)>,
}

impl TypeTable {
    pub fn clear(&mut self) {
        self.aggregates.clear();
        self.fields.clear();
    }
}

/// The layout and the named types, which all functions share.
pub struct ModuleTypes<'t> {
    pub layout: DataLayout,
    /// Into address space 0.
    pub pointer: Ty,
    named: FxHashMap<Name<'t>, Type>,
    table: TypeTable,
}

/// `%name = type ...`, with the lexer after `type`.
pub struct TypeDefinition<'t> {
    pub name: Name<'t>,
    pub start: usize,
    pub lex: Lexer<'t>,
    pub end: usize,
}

impl<'t> ModuleTypes<'t> {
    /// Lays out each named type after those that it contains.
    pub fn new(layout: DataLayout, definitions: &[TypeDefinition<'t>]) -> Result<ModuleTypes<'t>> {
        let pointer = layout.pointer(0);
        let mut types = ModuleTypes { layout, pointer, named: FxHashMap::default(), table: TypeTable::default() };
        let mut waiting = FxHashMap::default();
        for definition in definitions {
            if waiting.insert(definition.name, definition).is_some() {
                return Err(fault(definition.start, format!("type `%{}` is defined twice", definition.name)));
            }
        }
        let (mut local, mut path) = (TypeTable::default(), Vec::new());
        for root in definitions {
            path.extend(waiting.remove(&root.name).map(|definition| (definition, definition.lex)));
            while let Some((definition, lex)) = path.last_mut() {
                let Some(length) = memchr::memchr(b'%', &lex.rest()[..definition.end.saturating_sub(lex.at())]) else {
                    types.define(definition, &mut local)?;
                    path.pop();
                    continue;
                };
                lex.advance(length);
                let member = lex.name(b'%').inspect_err(|_| lex.advance(1)).ok().and_then(|name| waiting.remove(&name));
                path.extend(member.map(|definition| (definition, definition.lex)));
            }
        }
        Ok(types)
    }

    fn define(&mut self, definition: &TypeDefinition<'t>, local: &mut TypeTable) -> Result<()> {
        let (mut lex, mut types) = (definition.lex, Types::new(self, local));
        let ty = if lex.eat_word("opaque") { types.add(EMPTY, lex.at())? } else { types.parse(&mut lex)? };
        if lex.at() != definition.end {
            return Err(lex.expected("the end of the line"));
        }
        self.table.aggregates.append(&mut local.aggregates);
        self.table.fields.append(&mut local.fields);
        self.named.insert(definition.name, ty);
        Ok(())
    }
}

const EMPTY: Aggregate = Aggregate {
    members: Members::Opaque,
    count: 0,
    holds_array: false,
    size: 0,
    align: Align::BYTE,
    leaves: 0,
    depth: 0,
};

/// The module's types, and those written out in one function or global.
pub struct Types<'a> {
    pub module: &'a ModuleTypes<'a>,
    local: &'a mut TypeTable,
}

impl<'a> Types<'a> {
    pub fn new(module: &'a ModuleTypes<'a>, local: &'a mut TypeTable) -> Types<'a> {
        local.clear();
        Types { module, local }
    }

    /// A type that has values.
    #[inline(always)]
    pub fn parse(&mut self, lex: &mut Lexer) -> Result<Type> {
        // Nearly every type is one of these, with a comma, a local or the next line after it.
        let ty = match lex.rest() {
            [b'p', b't', b'r', b' ', b'%', ..] | [b'p', b't', b'r', b',', ..] => self.module.pointer,
            [b'i', b'3', b'2', b' ', b'%' | b'0'..=b'9', ..] | [b'i', b'3', b'2', b',', ..] => Ty::S32,
            [b'i', b'6', b'4', b' ', b'%' | b'0'..=b'9', ..] | [b'i', b'6', b'4', b',', ..] => Ty::S64,
            [b'p', b't', b'r', b' ', b'n', ..] => self.module.pointer,
            [b'i', b'3', b'2', b'\n', b' ', b' ', b'%' | b'a'..=b'z', ..] => Ty::S32,
            [b'i', b'6', b'4', b'\n', b' ', b' ', b'%' | b'a'..=b'z', ..] => Ty::S64,
            [b'i', b'1', b'6', b' ', b'%', ..] | [b'i', b'1', b'6', b',', ..] => Ty::S16,
            [b'i', b'8', b' ', b'%', ..] | [b'i', b'8', b',', ..] => {
                lex.advance(2);
                return Ok(Type::Value(Ty::S8));
            }
            _ => return self.parse_any(lex),
        };
        lex.advance(3);
        Ok(Type::Value(ty))
    }

    fn parse_any(&mut self, lex: &mut Lexer) -> Result<Type> {
        let at = lex.at();
        let ty = self.parse_result(lex)?;
        if ty == Type::Void || lex.peek() == b'(' {
            return Err(valueless(*lex, at));
        }
        Ok(ty)
    }

    /// A type that is no aggregate.
    #[inline(always)]
    pub fn parse_value(&mut self, lex: &mut Lexer) -> Result<Ty> {
        let at = lex.at();
        let ty = self.parse(lex)?;
        ty.ty().ok_or_else(|| fault(at, format!("expected a scalar or a vector, found {}", self.describe(ty))))
    }

    /// A type whose size is known.
    #[inline]
    pub fn parse_sized(&mut self, lex: &mut Lexer) -> Result<Type> {
        let at = lex.at();
        match self.parse(lex)? {
            Type::Aggregate(id) if matches!(self.aggregate(id).members, Members::Opaque) => {
                Err(fault(at, "the size of an opaque type is unknown"))
            }
            ty => Ok(ty),
        }
    }

    /// Any type that a function may return. A list of parameters may follow.
    #[inline]
    pub fn parse_result(&mut self, lex: &mut Lexer) -> Result<Type> {
        let at = lex.at();
        let ty = if lex.eat_word("ptr") {
            let is_plain = !lex.eat_word("addrspace");
            Type::Value(if is_plain { self.module.pointer } else { self.module.layout.pointer(lex.address_space()?) })
        } else if lex.eat_word("i32") {
            Type::Value(Ty::S32)
        } else {
            self.parse_other(lex)?
        };
        if lex.peek() == b'*' { Err(typed_pointer(at)) } else { Ok(ty) }
    }

    fn parse_other(&mut self, lex: &mut Lexer) -> Result<Type> {
        let start = *lex;
        let at = lex.at();
        match lex.peek() {
            b'i' if let Some((bits, length)) = lex.digits(1) => {
                if !(1..=Ty::MAX_BITS.into()).contains(&bits) {
                    return Err(fault(at, format!("an integer has 1 to {} bits, not {bits}", Ty::MAX_BITS)));
                }
                lex.advance(length);
                Ok(Type::Value(Ty::scalar(bits as u32)))
            }
            b'%' => {
                let name = lex.name(b'%')?;
                self.module.named.get(&name).copied().ok_or_else(|| match lex.peek() {
                    b'*' => typed_pointer(at),
                    _ => undefined(at, format!("type `%{name}` is not defined, or contains itself")),
                })
            }
            b'[' | b'{' | b'<' => {
                lex.enter()?;
                let ty = self.parse_bracketed(lex)?;
                lex.leave();
                Ok(ty)
            }
            _ => match lex.word() {
                b"void" => Ok(Type::Void),
                b"half" => Ok(Type::Value(Ty::F16)),
                b"float" => Ok(Type::Value(Ty::F32)),
                b"double" => Ok(Type::Value(Ty::F64)),
                b"x86_fp80" => Ok(Type::Value(Ty::F80)),
                b"fp128" => Ok(Type::Value(Ty::F128)),
                word @ (b"bfloat" | b"ppc_fp128" | b"x86_amx" | b"x86_mmx" | b"token" | b"target") => {
                    let advice =
                        "Tinsel has integers, pointers, half, float, double, x86_fp80, fp128 and fixed vectors of them";
                    Err(unsupported(at, format_args!("type `{}`", shown(word)), advice))
                }
                _ => Err(start.expected("a type")),
            },
        }
    }

    fn parse_bracketed(&mut self, lex: &mut Lexer) -> Result<Type> {
        let at = lex.at();
        let is_angled = lex.eat(b'<');
        if lex.eat(b'{') {
            let ty = self.parse_struct(lex, is_angled, at)?;
            return if is_angled { lex.expect(b'>').map(|()| ty) } else { Ok(ty) };
        }
        if !is_angled {
            lex.expect(b'[')?;
        } else if lex.eat_word("vscale") {
            return Err(unsupported(at, "a scalable vector", "generate the IR for a CPU without SVE"));
        }
        let count = lex.number()?;
        lex.expect_word("x")?;
        let element = self.parse_sized(lex)?;
        lex.expect(if is_angled { b'>' } else { b']' })?;
        if !is_angled {
            let one = self.facts(element);
            let size = one.size.saturating_mul(count);
            let leaves = u32::try_from(count.saturating_mul(one.leaves.into())).unwrap_or(u32::MAX);
            let members = Members::Array(element);
            return self.add(Aggregate { members, count, size, leaves, holds_array: true, ..one }, at);
        }
        match element {
            _ if !(1..=Ty::MAX_LANES.into()).contains(&count) => {
                Err(fault(at, format!("a vector has 1 to {} lanes, not {count}", Ty::MAX_LANES)))
            }
            Type::Value(ty) if count * u64::from(ty.bits()) > Ty::MAX_VECTOR_BITS.into() => {
                Err(fault(at, format!("a vector can have at most {} bits", Ty::MAX_VECTOR_BITS)))
            }
            Type::Value(ty) if !ty.is_vector() && count == 1 => Ok(Type::OneLane(ty)),
            Type::Value(ty) if !ty.is_vector() => Ok(Type::Value(Ty::vector(count as u32, ty))),
            _ => Err(fault(at, "the lanes of a vector must be integers, floats or pointers")),
        }
    }

    fn parse_struct(&mut self, lex: &mut Lexer, is_packed: bool, at: usize) -> Result<Type> {
        let mut fields = smallvec::SmallVec::<[Type; 16]>::new();
        while lex.has_item(b'}', fields.is_empty())? {
            fields.push(self.parse_sized(lex)?);
        }
        self.struct_of(&fields, is_packed, at)
    }

    pub fn struct_of(&mut self, fields: &[Type], is_packed: bool, at: usize) -> Result<Type> {
        let members = Members::Struct(self.module.table.fields.len() + self.local.fields.len());
        let mut whole = EMPTY;
        for &ty in fields {
            let field = self.facts(ty);
            let align = if is_packed { Align::BYTE } else { field.align };
            let offset = round_up(whole.size, align);
            self.local.fields.push((ty, offset));
            whole.size = (offset + field.size).min(MAX_SIZE + 1);
            whole.align = whole.align.max(align);
            whole.leaves = whole.leaves.saturating_add(field.leaves);
            whole.depth = whole.depth.max(field.depth);
            whole.holds_array |= field.holds_array;
        }
        if !is_packed {
            whole.align = whole.align.max(self.module.layout.aggregate.required);
        }
        self.add(
            Aggregate { members, count: fields.len() as u64, size: round_up(whole.size, whole.align), ..whole },
            at,
        )
    }

    fn add(&mut self, aggregate: Aggregate, at: usize) -> Result<Type> {
        if aggregate.size > MAX_SIZE {
            return Err(fault(at, "a type can have at most 2^48 bytes"));
        }
        if aggregate.depth >= MAX_NESTING {
            return Err(too_deep(at));
        }
        let id = self.module.table.aggregates.len() + self.local.aggregates.len();
        self.local.aggregates.push(Aggregate { depth: aggregate.depth + 1, ..aggregate });
        Ok(Type::Aggregate(AggregateId(id as u32)))
    }

    #[inline]
    pub fn aggregate(&self, id: AggregateId) -> &Aggregate {
        let (shared, index) = (&self.module.table.aggregates, id.0 as usize);
        shared.get(index).unwrap_or_else(|| &self.local.aggregates[index - shared.len()])
    }

    /// What is known of any type, as if it were an aggregate.
    #[inline]
    fn facts(&self, ty: Type) -> Aggregate {
        match ty {
            Type::Void => EMPTY,
            Type::Value(ty) | Type::OneLane(ty) => {
                let align = self.module.layout.align(ty).required;
                Aggregate { size: round_up(ty.bytes().into(), align), align, leaves: 1, ..EMPTY }
            }
            Type::Aggregate(id) => *self.aggregate(id),
        }
    }

    /// The distance between two elements of an array of this type.
    #[inline]
    pub fn size(&self, ty: Type) -> u64 {
        self.facts(ty).size
    }

    #[inline]
    pub fn align(&self, ty: Type) -> Align {
        self.facts(ty).align
    }

    /// What LLVM gives an object that states no alignment. Its optimiser counts on that.
    pub fn preferred_align(&self, ty: Type) -> Align {
        let layout = &self.module.layout;
        match (ty.ty(), self.element(ty)) {
            (Some(ty), _) => layout.align(ty).preferred,
            (None, Some(element)) => self.preferred_align(element),
            (None, None) => self.align(ty).max(layout.aggregate.preferred),
        }
    }

    /// The number of scalars and vectors in a type.
    pub fn leaf_count(&self, ty: Type) -> usize {
        self.facts(ty).leaves as usize
    }

    /// A member's type and offset.
    #[inline]
    pub fn member(&self, id: AggregateId, index: u64) -> Option<(Type, u64)> {
        let aggregate = Some(self.aggregate(id)).filter(|aggregate| index < aggregate.count)?;
        match aggregate.members {
            Members::Array(element) => Some((element, index * self.size(element))),
            Members::Struct(first) => {
                let (shared, index) = (&self.module.table.fields, first + index as usize);
                Some(*shared.get(index).unwrap_or_else(|| &self.local.fields[index - shared.len()]))
            }
            Members::Opaque => None,
        }
    }

    /// Where an index of `getelementptr` leads from `ty`, unless that is a struct, whose index must be a constant.
    #[inline]
    pub fn element(&self, ty: Type) -> Option<Type> {
        match ty {
            Type::Aggregate(id) if let Members::Array(element) = self.aggregate(id).members => Some(element),
            Type::Value(ty) if ty.is_vector() => Some(Type::Value(ty.element())),
            Type::OneLane(ty) => Some(Type::Value(ty)),
            _ => None,
        }
    }

    /// Where a constant index of `getelementptr`, other than the first, leads from `ty`, and how many bytes on.
    #[inline]
    pub fn step(&self, ty: Type, index: i64, at: usize) -> Result<(Type, i64)> {
        let found = match (self.element(ty), ty) {
            (Some(element), _) => Some((element, index.wrapping_mul(self.size(element) as i64))),
            (None, Type::Aggregate(id)) => self.member(id, index as u64).map(|(ty, offset)| (ty, offset as i64)),
            _ => None,
        };
        found.ok_or_else(|| fault(at, format!("{} has no member {index}", self.describe(ty))))
    }

    /// The scalars and vectors of a value, in order, with their offsets.
    pub fn leaves(&self, ty: Type, at: usize) -> Result<Vec<(Type, u64)>> {
        self.check_leaves(ty, at)?;
        let (mut leaves, mut pending) = (Vec::new(), vec![(ty, 0)]);
        while let Some((ty, start)) = pending.pop() {
            match ty {
                _ if self.leaf_count(ty) == 0 => {}
                Type::Aggregate(id) => {
                    let members = (0..self.aggregate(id).count).rev().filter_map(|index| self.member(id, index));
                    pending.extend(members.map(|(member, offset)| (member, start + offset)));
                }
                _ => leaves.push((ty, start)),
            }
        }
        Ok(leaves)
    }

    pub fn check_leaves(&self, ty: Type, at: usize) -> Result<()> {
        if self.facts(ty).leaves > MAX_LEAVES {
            let message = format!("a struct or an array that is a value can have at most {MAX_LEAVES} members");
            return Err(fault(at, message).note("keep it in memory, and copy it with `llvm.memcpy`"));
        }
        Ok(())
    }

    /// Checks that a type that was written out again is the one expected. Aggregates need only be laid out alike:
    /// their values are checked leaf by leaf.
    #[inline]
    pub fn expect(&self, found: Type, expected: Type, at: usize) -> Result<()> {
        let outline = |ty| (self.size(ty), self.leaf_count(ty));
        match (found, expected) {
            _ if found == expected => Ok(()),
            (Type::Aggregate(_), Type::Aggregate(_)) if outline(found) == outline(expected) => Ok(()),
            _ => Err(fault(at, format!("expected {}, found {}", self.describe(expected), self.describe(found)))),
        }
    }

    /// A type as messages name it.
    #[cold]
    pub fn describe(&self, ty: Type) -> String {
        match ty {
            Type::Void => "`void`".into(),
            Type::Value(ty) => format!("`{}`", spelling(ty)),
            Type::OneLane(ty) => format!("`<1 x {}>`", spelling(ty)),
            Type::Aggregate(id) => match *self.aggregate(id) {
                Aggregate { members: Members::Array(_), count, size, .. } => {
                    format!("an array of length {count} and size {size}")
                }
                Aggregate { members: Members::Struct(_), size, .. } => format!("a struct of size {size}"),
                Aggregate { members: Members::Opaque, .. } => "an opaque type".into(),
            },
        }
    }
}

/// A type as LLVM spells it.
pub fn spelling(ty: Ty) -> String {
    match ty {
        Ty::F16 => "half".into(),
        Ty::F32 => "float".into(),
        Ty::F64 => "double".into(),
        Ty::F80 => "x86_fp80".into(),
        Ty::F128 => "fp128".into(),
        _ if ty.is_vector() => format!("<{} x {}>", ty.lanes(), spelling(ty.element())),
        _ if ty.is_scalar() => format!("i{}", ty.bits()),
        _ if ty.address_space() == 0 => "ptr".into(),
        _ => format!("ptr addrspace({})", ty.address_space()),
    }
}

#[inline]
fn round_up(size: u64, align: Align) -> u64 {
    let mask = u64::from(align.bytes()) - 1;
    (size + mask) & !mask
}

#[cold]
fn valueless(mut lex: Lexer, at: usize) -> Error {
    match lex.skip_arguments() {
        Ok(()) if lex.peek() == b'*' => typed_pointer(at),
        _ => fault(at, "`void` and function types have no values"),
    }
}

#[cold]
pub fn typed_pointer(at: usize) -> Error {
    let advice = "generate the IR with LLVM 15 or later, or convert it with `opt -S` of LLVM 17 or later";
    unsupported(at, "a typed pointer", advice)
}
