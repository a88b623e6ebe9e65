//! Names in expressions: variables, members of enums, and what `mem(...)` and `does` add.

use tinsel_tables::{Flags, Function, ImmForm, ImmKindId, Leaf, MemField, PhysReg, Place};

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
        let flag = Flags::named(name).map(|flag| Leaf::HasFlags(0, flag));
        let register = self.registers.get(name).map(|(index, _)| Leaf::Register(PhysReg(index as u8)));
        flag.or(register).filter(|_| env.in_does).map(|leaf| self.leaf(leaf).into())
    }
}
