//! Names in expressions: variables, members of enums, and what `mem(...)` and `does` add.

use tinsel_tables::{
    Bits, Expr, ExprId, Flags, Function, ImmForm, ImmKindId, Leaf, MemField, PartInfo, PhysReg, Place,
};

use super::{Binding, Env, Typed, shown};
use crate::Diagnostic;
use crate::check::Scope;
use crate::diagnostic::Checked;
use crate::syntax::ast::Name;

const MEM_FIELDS: [(&str, MemField); 5] = [
    ("size", MemField::Size),
    ("align", MemField::Align),
    ("space", MemField::Space),
    ("ordering", MemField::Ordering),
    ("volatile", MemField::Volatile),
];

impl Scope<'_> {
    pub(in crate::check) fn members_of(&self, kind: ImmKindId) -> &'static [&'static str] {
        if let ImmForm::Enum(members) = self.kinds[kind.0.into()].form { members } else { &[] }
    }

    /// The kind itself if it is an enum.
    pub(in crate::check) fn as_enum(&self, kind: ImmKindId) -> Option<ImmKindId> {
        (!self.members_of(kind).is_empty()).then_some(kind)
    }

    pub(in crate::check) fn member(&mut self, kind: ImmKindId, name: &str) -> Option<Typed> {
        let index = self.members_of(kind).iter().position(|member| *member == name)?;
        Some(Typed { id: self.plain(index as i128), member_of: Some(kind) })
    }

    pub(super) fn name(&mut self, name: &Name, env: &mut Env, expected: Option<ImmKindId>) -> Checked<Typed> {
        let text = name.text.as_str();
        match env.lookup(text) {
            Some(Binding::Computed(typed)) => return Ok(typed),
            Some(Binding::Value { contents: Some(contents), .. }) => return Ok(contents.into()),
            Some(Binding::Deferred(term)) => return self.typed(&term, env, expected),
            Some(Binding::Window(window)) => return self.read_window(window, None, name.span).map(Typed::from),
            Some(Binding::Compound(components, Some(value))) if env.in_does => {
                let mut inner = env.with_only(components);
                let typed = self.typed(&value, &mut inner, None);
                env.terms = inner.terms;
                return typed;
            }
            Some(Binding::Compound(components, _)) => {
                return Err(Diagnostic::new(name.span, format!("the compound operand `{text}` has no value here"))
                    .help(format!("name a component, as in `{text}.{}`", components[0].0)));
            }
            Some(_) => {
                return Err(Diagnostic::new(
                    name.span,
                    format!("`{}` is not known until the program runs", shown(text)),
                )
                .help(format!("match it as `const {0}`, or ask about it, as in `known_zero({0})`", shown(text))));
            }
            None => {}
        }
        if let Some(typed) = expected.and_then(|kind| self.member(kind, text)).or_else(|| self.contextual(text, env)) {
            return Ok(typed);
        }
        if env.in_does && self.register_number(text).is_some() {
            return self.named_register(name).map(Typed::from);
        }
        if self.functions.has(text) {
            return self.inline(name, &[], env, expected);
        }
        let kinds = (0..self.kinds.entries.len()).map(|index| ImmKindId(index as u8));
        let mut owners: Vec<Typed> = kinds.filter_map(|kind| self.member(kind, text)).collect();
        let is_own = |owner: &Typed| {
            owner.member_of.is_some_and(|kind| self.kinds.entries[usize::from(kind.0)].0.file >= self.kinds.shipped.end)
        };
        if owners.iter().any(is_own) {
            owners.retain(is_own);
        }
        match owners[..] {
            [only] => Ok(only),
            [] if let Some(number) = self.register_number(text).filter(|_| env.sees_numbers) => {
                Ok(self.plain(number).into())
            }
            [Typed { member_of: Some(kind), .. }, ..] => {
                Err(Diagnostic::new(name.span, format!("several enums have a member `{text}`"))
                    .help(format!("say which, as in `{}.{text}`", self.kinds[kind.0.into()].name)))
            }
            _ => {
                let members = expected.map_or(&[][..], |kind| self.members_of(kind)).iter().copied();
                let fields = MEM_FIELDS.iter().map(|field| field.0).filter(|_| env.mem.is_some());
                let variables = env.variables.iter().map(|variable| variable.0.as_str());
                Err(Diagnostic::new(name.span, format!("unbound variable `{text}`"))
                    .suggest(text, variables.chain(members).chain(fields)))
            }
        }
    }

    /// The names that only `mem(...)` or `does` knows.
    fn contextual(&mut self, name: &str, env: &Env) -> Option<Typed> {
        if let Some((inst, index)) = env.mem {
            let field = |scope: &mut Self, field| scope.leaf(Leaf::Mem { inst, index, field });
            if let Some(&(_, found)) = MEM_FIELDS.iter().find(|field| field.0 == name) {
                let ordering = self.kinds.get("Ordering").filter(|_| found == MemField::Ordering);
                let member_of = ordering.map(|(kind, _)| ImmKindId(kind as u8));
                return Some(Typed { id: field(self, found), member_of });
            }
            if name == "atomic" {
                let ordering = field(self, MemField::Ordering);
                let not_atomic = self.equals(ordering, 0);
                return Some(self.equals(not_atomic, 0).into());
            }
            if name == "type" {
                let [width, seven, three] =
                    [self.leaf(Leaf::Width(Place { inst, operand: 0 })), self.plain(7), self.plain(3)];
                let padded = self.apply(Function::Add, &[width, seven]);
                return Some(self.apply(Function::LShr, &[padded, three]).into());
            }
        }
        Flags::named(name).filter(|_| env.in_does).map(|flag| self.leaf(Leaf::HasFlags(0, flag)).into())
    }

    /// The contents of a register or sub-register that `does` names outright.
    fn named_register(&mut self, name: &Name) -> Checked<ExprId> {
        let (reg, part) = self.nameable_register(name)?;
        let info = self.registers[reg.0.into()];
        let value =
            if info.is_zero { self.literal(Bits::new(0, info.bits.into())) } else { self.leaf(Leaf::Register(reg)) };
        Ok(part.map_or(value, |part| self.intern(Expr::Slice { value, low: part.low as u8, width: part.bits as u8 })))
    }

    pub(in crate::check) fn nameable_register(&self, name: &Name) -> Checked<(PhysReg, Option<PartInfo>)> {
        let (reg, part) = self.register_or_part(name)?;
        if u32::from(self.registers[reg.0.into()].bits) > Bits::MAX_WIDTH {
            return Err(Diagnostic::new(name.span, "`does` cannot name a register of more than 128 bits")
                .help("make it an operand, with a class of its own"));
        }
        Ok((reg, part))
    }
}
