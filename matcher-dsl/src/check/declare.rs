//! Features, registers, classes, banks and sets of types.

use std::cmp::Ordering;

use indexmap::IndexSet;
use rustc_hash::FxHashMap;
use tinsel_tables::{BankInfo, ClassId, ClassInfo, Features, PhysReg, RegInfo, RegSet, Shape, Ty, TypeSet, UnitSet};

use super::{Names, Scope, displaced};
use crate::diagnostic::Checked;
use crate::syntax::ast::{Item, Name, Registers, Run, TypeUnion};
use crate::{Diagnostic, Sources, Span, leak, leak_str};

impl<'a> Scope<'a> {
    pub(super) fn new(sources: &'a Sources) -> Scope<'a> {
        let mut types = Names::new("type", usize::MAX);
        let shapes =
            Shape::all().map(|shape| (shape.name().to_owned(), (Span::default(), TypeSet::from_iter([shape]))));
        types.entries.extend(shapes);
        types.entries.insert("other_vector".to_owned(), (Span::default(), TypeSet::OTHER_VECTOR));
        Scope {
            sources,
            features: Names::new("feature", Features::CAPACITY),
            registers: Names::new("register", RegSet::CAPACITY),
            parts: Names::new("sub-register", 4 * RegSet::CAPACITY),
            classes: Names::new("register class", u8::MAX.into()),
            types,
            kinds: Names::new("operand kind", u8::MAX.into()),
            functions: Names::new("function", usize::MAX),
            patterns: Names::new("pattern", usize::MAX),
            insts: Names::new("opcode", u16::MAX.into()),
            compounds: Names::new("compound operand", usize::MAX),
            fragments: Names::new("fragment of bits", usize::MAX),
            groups: Vec::new(),
            rule_names: FxHashMap::default(),
            banks: Vec::new(),
            guards: Vec::new(),
            platform: Default::default(),
            disjoint_spaces: Vec::new(),
            encoding_word: 32,
            units: 0,
            exprs: IndexSet::default(),
            guard_texts: FxHashMap::default(),
            paths: FxHashMap::default(),
            intrinsics: Vec::new(),
            forms: Vec::new(),
            members: 0,
            variants: Default::default(),
            conventions: Default::default(),
        }
    }

    /// The first round: what needs no expression.
    pub(super) fn declare(&mut self, item: &'a Item) -> Checked<()> {
        match item {
            Item::Platform(entry) => self.declare_switches(entry),
            // A feature or a register is one thing, whoever declares it.
            Item::Features(names, definition) => {
                names.iter().try_for_each(|name| match self.features.shipped_index(name) {
                    Some(_) if definition.is_none() => Ok(()),
                    _ => self.features.declare(name, Ok(())).map(drop),
                })
            }
            Item::Registers(parts @ Registers { within: Some((wholes, low)), .. }) => {
                self.declare_parts(parts, wholes, *low)
            }
            Item::Registers(registers) => self.declare_registers(registers),
            Item::Types(name, union) => self.declare_types(name, union),
            Item::Enum { name, members } => self.declare_enum(name, members),
            Item::Function(function) => self.functions.declare(&function.name, Ok(function)).map(drop),
            Item::Pattern(pattern) => self.patterns.declare(&pattern.name, Ok(pattern)).map(drop),
            Item::Fragment(fragment) => self.fragments.declare(&fragment.name, Ok(fragment)).map(drop),
            Item::Class { name, ty, members, is_zeroing } => {
                self.classes.declare(name, self.class(name, ty, members, *is_zeroing)).map(drop)
            }
            Item::Encoding(bits @ (8 | 16 | 32 | 64), _) => {
                self.encoding_word = *bits;
                Ok(())
            }
            Item::Encoding(_, span) => Err(Diagnostic::new(*span, "an encoding's words have 8, 16, 32 or 64 bits")),
            Item::Disjoint(spaces) => {
                let pairs = spaces.iter().flat_map(|&a| spaces.iter().map(move |&b| (a, b)));
                self.disjoint_spaces.extend(pairs.filter(|(a, b)| a != b));
                Ok(())
            }
            _ => Ok(()),
        }
    }

    /// The second round: what operands can be.
    pub(super) fn declare_operands(&mut self, item: &'a Item) -> Checked<()> {
        match item {
            Item::Features(names, None) => names.iter().try_for_each(|name| self.declare_own_switch(name)),
            Item::Platform(entry) if entry.word.text == "timing" => self.declare_timing(entry),
            Item::Kind(kind) => self.declare_kind(kind),
            Item::Compound(compound) => self.declare_compound(compound),
            Item::Enum { name, members } if members.iter().any(|member| member.1.is_some()) => {
                self.encode_enum(name, members)
            }
            Item::Bank { name, types, class, needs } => self.declare_bank(name, types, class, needs),
            _ => Ok(()),
        }
    }

    fn declare_types(&mut self, name: &Name, union: &TypeUnion) -> Checked<()> {
        let types = self.type_union(union);
        // Files of 0.1.0 may have their own use for the name of a member of `other_vector`, or for `f80`.
        let is_member = name.text == "f80" || TypeSet::OTHER_VECTOR.shapes().any(|shape| shape.name() == name.text);
        if let Some((index, _, (span, _))) = self.types.entries.get_full(&name.text)
            && is_member
            && *span == Span::default()
        {
            _ = self.types.entries.replace_index(index, displaced(&name.text));
        }
        self.types.declare(name, types).map(drop)
    }

    fn declare_bank(&mut self, name: &Name, union: &TypeUnion, class: &Name, needs: &[Name]) -> Checked<()> {
        let (types, (index, info)) = (self.type_union(union)?, self.classes.find(class)?);
        if let Some(shape) =
            types.distinct_shapes().zip(types.names()).find(|shape| shape.0.example().bits() > info.ty.bits())
        {
            return Err(Diagnostic::new(union.span, format!("`{}` does not fit in `{}`", shape.1, info.name)));
        }
        if types.contains(Ty::scalar(129)) || types.contains(Ty::scalar(256)) {
            return Err(Diagnostic::new(union.span, "no bank holds integers of more than 128 bits"));
        }
        let needs = self.feature_set(needs)?;
        self.banks.push(BankInfo { name: leak_str(&name.text), types, class: ClassId(index as u8), needs });
        Ok(())
    }

    fn declare_registers(&mut self, declared: &Registers) -> Checked<()> {
        let (names, span) = (expand_run(&declared.names)?, declared.names.first.span);
        let parts = declared.over.as_ref().map_or(Ok(Vec::new()), expand_run)?;
        let parts: Vec<RegInfo> = parts.iter().map(|part| Ok(*self.registers.find(part)?.1)).collect::<Checked<_>>()?;
        let each = parts.len() / names.len();
        let covered = |part: &RegInfo| usize::from(part.bits) * each == declared.bits.into();
        if !parts.len().is_multiple_of(names.len()) || !parts.iter().all(covered) {
            return Err(Diagnostic::new(span, "a register has as many bits as those that it lies over"));
        }
        if !matches!(declared.bits, 1..=RegInfo::MAX_BITS) || declared.bits > 128 && !declared.bits.is_multiple_of(128)
        {
            let message = format!("a register has 1 to 128 bits, or a multiple of 128 up to {}", RegInfo::MAX_BITS);
            return Err(Diagnostic::new(span, message));
        }
        if !parts.is_empty() && declared.is_zero || parts.iter().any(|part| part.is_zero) {
            return Err(Diagnostic::new(span, "a zero register overlaps no other"));
        }
        for (index, name) in names.iter().enumerate() {
            if let Some(shipped) = self.registers.shipped_index(name).map(|index| self.registers[index]) {
                if shipped.bits == declared.bits
                    && (shipped.units.is_empty(), shipped.is_zero) == (declared.fixed, declared.is_zero)
                {
                    continue;
                }
                return Err(Diagnostic::new(name.span, format!("the target has another register `{}`", name.text)));
            }
            self.parts.refuse_clash(name)?;
            let mut units = parts[index * each..][..each].iter().fold(UnitSet::EMPTY, |units, part| units | part.units);
            if parts.is_empty() && !declared.fixed {
                if self.units == UnitSet::CAPACITY {
                    return Err(Diagnostic::new(span, format!("at most {} registers can be tracked", self.units))
                        .help("declare those that are never allocated as `fixed register`"));
                }
                units = UnitSet::only(self.units);
                self.units += 1;
            }
            let number = match declared.number {
                Some(first) => first.wrapping_add(index as u8),
                None => split_number(&name.text).map_or(0, |(_, number)| number),
            };
            self.registers.declare(
                name,
                Ok(RegInfo {
                    name: leak_str(&name.text),
                    bits: declared.bits,
                    number,
                    units,
                    is_zero: declared.is_zero,
                }),
            )?;
        }
        Ok(())
    }

    fn class(&self, name: &Name, ty: &Name, members: &[Run], is_zeroing: bool) -> Checked<ClassInfo> {
        let (mut listed, mut takes_slots) = (Vec::new(), false);
        for run in members {
            for member in expand_run(run)? {
                match self.classes.get(&member.text) {
                    Some((_, class)) => {
                        listed.extend(class.order.iter().map(|&reg| (reg, class.part_of(reg).copied())))
                    }
                    None if member.text == "slots" => takes_slots = true,
                    None => listed.push(self.register_or_part(&member)?),
                }
            }
        }
        let mut ty = self.exact_type(ty)?;
        let bits = |reg: PhysReg| self.registers[reg.0.into()].bits;
        let places: IndexSet<_> = (listed.iter())
            .map(|&(reg, part)| part.map_or((bits(reg), 0, bits(reg)), |part| (part.bits, part.low, bits(reg))))
            .collect();
        if places.is_empty() || places.iter().any(|place| u32::from(place.0) != ty.bits()) {
            return Err(Diagnostic::new(name.span, format!("this class needs registers, each as wide as `{ty}`")));
        } else if places.len() > 1 {
            return Err(Diagnostic::new(
                name.span,
                "the members of a class are the same bits of registers of one width",
            ));
        }
        let mut members = RegSet::EMPTY;
        listed.retain(|&(reg, _)| {
            let is_new = !members.contains(reg);
            members |= RegSet::only(reg.0.into());
            is_new
        });
        let (order, parts) =
            (leak(listed.iter().map(|member| member.0)), leak(listed.iter().filter_map(|member| member.1)));
        if !parts.is_empty() {
            ty = Ty::scalar(bits(order[0]).into());
        } else if is_zeroing {
            return Err(Diagnostic::new(name.span, "only a class of sub-registers can be `zeroing`"));
        }
        Ok(ClassInfo { name: leak_str(&name.text), order, members, ty, takes_slots, parts, is_zeroing })
    }

    pub(super) fn feature_set(&self, names: &[Name]) -> Checked<Features> {
        names.iter().map(|name| Ok(self.features.find(name)?.0)).collect()
    }

    /// The one type that a name such as `s32` or `s24` stands for.
    pub(super) fn exact_type(&self, name: &Name) -> Checked<Ty> {
        let bits = name.text.strip_prefix('s').and_then(|bits| bits.parse().ok());
        if let Some(bits @ 1..=Ty::MAX_BITS) = bits {
            return Ok(Ty::scalar(bits));
        }
        only_type(*self.types.find(name)?.1).ok_or_else(|| {
            Diagnostic::new(name.span, format!("`{}` stands for several types; one is needed", name.text))
        })
    }

    pub(super) fn type_union(&self, union: &TypeUnion) -> Checked<TypeSet> {
        let atom = |(side, name): &(Option<Ordering>, Name)| {
            let types = *self.types.find(name)?.1;
            let Some(side) = *side else { return Ok(types) };
            let bound = self.exact_type(name)?;
            let alike = |ty: Ty| ty.is_scalar() && bound.is_scalar() || ty.is_float() && bound.is_float();
            Ok(TypeSet::matching(|ty| alike(ty) && ty.bits().cmp(&bound.bits()) == side))
        };
        union.atoms.iter().try_fold(TypeSet::default(), |types, each| Ok(types | atom(each)?))
    }

    /// The types whose bank shares a register with `class`.
    pub(super) fn types_in(&self, class: ClassId) -> TypeSet {
        let banks = self.banks.iter().filter(|bank| self.classes_meet(bank.class, class));
        banks.fold(TypeSet::default(), |types, bank| types | bank.types)
    }

    pub(super) fn classes_meet(&self, a: ClassId, b: ClassId) -> bool {
        self.classes[a.0.into()].members.overlaps(self.classes[b.0.into()].members)
    }
}

/// The type of a set that has just one.
pub(super) fn only_type(types: TypeSet) -> Option<Ty> {
    types.shapes().next().filter(|_| types.shapes().count() == 1)?.exact()
}

fn split_number(name: &str) -> Option<(&str, u8)> {
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
    Some((stem, name[stem.len()..].parse().ok()?))
}

pub(super) fn expand_run(run: &Run) -> Checked<Vec<Name>> {
    let Some(last) = &run.last else { return Ok(vec![run.first.clone()]) };
    let span = run.first.span.to(last.span);
    match (split_number(&run.first.text), split_number(&last.text)) {
        (Some((stem, from)), Some((other, to))) if stem == other && from <= to => {
            Ok((from..=to).map(|number| Name { text: format!("{stem}{number}"), span }).collect())
        }
        _ => Err(Diagnostic::new(span, "a run of registers is like `r0..r7`, and includes both ends")),
    }
}
