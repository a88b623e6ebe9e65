//! Infers and checks the types and register classes of a result's values.

use tinsel_tables::bytecode::Check;
use tinsel_tables::{Arg, ClassId, ExprId, Function, InstInfo, Leaf, OperandKind, Place, Props, Stage, Ty, TypeExpr};

use super::{Builder, Built};
use crate::check::declare::only_type;
use crate::check::expr::Binding;
use crate::check::pattern::Matched;
use crate::diagnostic::Checked;
use crate::syntax::ast::{Call, Term, TermKind};
use crate::{Diagnostic, Span};

impl Builder<'_, '_> {
    pub(super) fn type_at(&self, place: Place) -> TypeExpr {
        TypeExpr::Of(self.matched.groups[self.matched.group(place)].places[0])
    }

    fn width_of(&mut self, ty: TypeExpr) -> ExprId {
        match ty {
            TypeExpr::Fixed(ty) => self.scope.plain(ty.bits()),
            TypeExpr::Of(place) => self.scope.leaf(Leaf::Width(place)),
            TypeExpr::Scalar(width) => width,
        }
    }

    pub(super) fn halved(&mut self, ty: TypeExpr) -> TypeExpr {
        let (width, one) = (self.width_of(ty), self.scope.plain(1));
        TypeExpr::Scalar(self.scope.apply(Function::LShr, &[width, one]))
    }

    /// `:wide`, `:s32`, `:variable` or `:[width]`.
    fn annotated(&mut self, annotation: &Term) -> Checked<TypeExpr> {
        match &annotation.kind {
            TermKind::Array(width) if width.len() == 1 => {
                Ok(TypeExpr::Scalar(self.scope.expr(&width[0], &mut self.matched.env)?))
            }
            TermKind::Name(name) if name.text == "wide" && self.stage == Stage::Widen => {
                Ok(TypeExpr::Scalar(self.scope.leaf(Leaf::Wide)))
            }
            TermKind::Name(name) => match (self.temp_named(name), self.matched.env.lookup(&name.text)) {
                (Some(temp), _) => Ok(temp.ty),
                (None, Some(Binding::Value { place, .. })) => Ok(self.type_at(place)),
                _ => Ok(TypeExpr::Fixed(self.scope.exact_type(name)?)),
            },
            _ => Err(Diagnostic::new(annotation.span, "expected a type")),
        }
    }

    /// The type that a term has whatever its context. A matched constant takes its context's, unless `or_own`.
    pub(super) fn type_of(&mut self, term: &Term, or_own: bool) -> Option<TypeExpr> {
        if let Some((whole, _)) = self.half(term) {
            return self.type_of(whole, true).map(|ty| self.halved(ty));
        }
        if let Some(call) = self.instruction(term) {
            let info = self.scope.opcode(&call.name).ok()?.1;
            return match info.operands.first()?.kind {
                OperandKind::Typed(variable) => self.own_types(call, &info, or_own).ok()?[usize::from(variable)],
                OperandKind::Register(class) => Some(TypeExpr::Fixed(self.scope.classes[class.0.into()].ty)),
                OperandKind::Immediate(_) => None,
            };
        }
        let name = term.name()?;
        match (self.temp_named(name), self.matched.env.peek(&name.text).cloned()) {
            (Some(temp), _) => Some(temp.ty),
            (None, Some(Binding::Value { place, .. })) if or_own || self.is_value(term) => Some(self.type_at(place)),
            (None, Some(Binding::Deferred(inner))) if self.is_value(term) => self.type_of(&inner, or_own),
            (None, None) => Some(TypeExpr::Fixed(Ty::scalar(self.scope.registers.get(&name.text)?.1.bits.into()))),
            _ => None,
        }
    }

    /// What an instruction's annotation, inputs and declaration say about its type variables.
    fn own_types(&mut self, call: &Call, info: &InstInfo, or_own: bool) -> Checked<Vec<Option<TypeExpr>>> {
        let mut types: Vec<_> =
            info.type_variables.iter().map(|&types| only_type(types).map(TypeExpr::Fixed)).collect();
        match (&call.annotation, info.operands.first().map(|first| first.kind)) {
            (Some(annotation), Some(OperandKind::Typed(variable))) => {
                types[usize::from(variable)] = Some(self.annotated(annotation)?)
            }
            (Some(annotation), _) => return Err(Diagnostic::new(annotation.span, "this instruction takes no type")),
            (None, _) => {}
        }
        for (term, input) in call.args.iter().zip(&info.operands[info.results.into()..]) {
            let OperandKind::Typed(variable) = input.kind else { continue };
            let ty = &mut types[usize::from(variable)];
            if ty.is_none() {
                *ty = self.type_of(term, or_own);
            } else if info.name == "G_SELECT" && variable == 1 {
                // Its condition may be a mask.
                *ty = self.type_of(term, or_own).filter(|&own| self.may_be_vector(own)).or(*ty);
            }
        }
        Ok(types)
    }

    fn may_be_vector(&self, ty: TypeExpr) -> bool {
        let TypeExpr::Of(place) = ty else { return false };
        self.matched.groups[self.matched.group(place)].types.shapes().any(|shape| shape.example().is_vector())
    }

    pub(super) fn infer(
        &mut self,
        call: &Call,
        info: &InstInfo,
        first_result: Option<TypeExpr>,
    ) -> Checked<Vec<TypeExpr>> {
        let mut types = self.own_types(call, info, false)?;
        if let (1.., Some(OperandKind::Typed(variable))) = (info.results, info.operands.first().map(|first| first.kind))
        {
            types[usize::from(variable)] = types[usize::from(variable)].or(first_result);
        }
        if let ("G_PTR_ADD", &mut [Some(pointer), ref mut offset @ None])
        | ("G_INTTOPTR", &mut [Some(pointer), ref mut offset @ None]) = (info.name, &mut types[..])
        {
            *offset = Some(TypeExpr::Scalar(self.width_of(pointer)));
        }
        if types.contains(&None) {
            let from_constants = self.own_types(call, info, true)?;
            types.iter_mut().zip(from_constants).for_each(|(ty, own)| *ty = ty.or(own));
        }
        let types: Vec<TypeExpr> = types.into_iter().collect::<Option<_>>().ok_or_else(|| {
            Diagnostic::new(call.name.span, format!("the types of this `{}` are not known", info.name))
                .help("give a result's type, as in `G_ZEXT:s32(x)`, or `G_ZEXT:y(x)` for that of `y`")
        })?;
        for ((&ty, &allowed), variable) in types.iter().zip(info.type_variables).zip(0..) {
            let possible = match ty {
                TypeExpr::Fixed(ty) => info.takes(variable, ty),
                TypeExpr::Scalar(_) => allowed.shapes().any(|shape| shape.example().is_scalar()),
                TypeExpr::Of(place) => {
                    let group = self.matched.group(place);
                    let group = &mut self.matched.groups[group];
                    if !info.props.contains(Props::LANEWISE)
                        || allowed.shapes().any(|shape| shape.example().is_vector())
                        || group.types.shapes().all(|shape| !shape.example().is_vector())
                    {
                        group.types = group.types & allowed;
                    }
                    !group.types.is_empty()
                }
            };
            if !possible {
                return Err(Diagnostic::new(call.name.span, format!("`{}` needs `{allowed}` here", info.name)));
            }
        }
        Ok(types)
    }

    /// Two types must be equal. Where both are matched, that becomes a check.
    pub(super) fn unify(&mut self, a: TypeExpr, b: TypeExpr, span: Span) -> Checked<()> {
        let set = |matched: &Matched, place| matched.groups[matched.group(place)].types;
        let possible = match (a, b) {
            _ if a == b => true,
            (TypeExpr::Fixed(_), TypeExpr::Fixed(_)) => false,
            (TypeExpr::Of(a), TypeExpr::Of(b)) => {
                self.matched.equalities.push(Check::SameType(a.min(b), a.max(b)));
                !(set(self.matched, a) & set(self.matched, b)).is_empty()
            }
            (TypeExpr::Of(place), TypeExpr::Fixed(ty)) | (TypeExpr::Fixed(ty), TypeExpr::Of(place)) => {
                let group = self.matched.group(place);
                let types = &mut self.matched.groups[group].types;
                *types = *types & [ty.shape()].into_iter().filter(|shape| shape.exact().is_some()).collect();
                !types.is_empty()
            }
            _ => true,
        };
        if possible { Ok(()) } else { Err(Diagnostic::new(span, "this has the wrong type")) }
    }

    /// The class of a matched value whose types all live in one.
    pub(super) fn only_class(&self, ty: TypeExpr) -> Option<ClassId> {
        let TypeExpr::Of(place) = ty else { return None };
        let types = self.matched.groups[self.matched.group(place)].types;
        self.scope.banks.iter().map(|bank| bank.class).find(|&class| types.is_subset(self.scope.types_in(class)))
    }

    pub(super) fn check_class(&mut self, value: Built, class: ClassId, span: Span) -> Checked<()> {
        let wanted = self.scope.classes[class.0.into()];
        match (value.arg, value.class) {
            (Arg::Matched(place), _) => self.place_in_class(place, class, span),
            (Arg::Register(reg), _) if wanted.members.contains(reg) => Ok(()),
            (Arg::Temp(_), found) if found.is_none_or(|found| self.scope.classes_meet(found, class)) => Ok(()),
            _ => Err(Diagnostic::new(span, format!("expected a register of the class `{}`", wanted.name))),
        }
    }

    /// A rule that names no type accepts those of the class's bank.
    pub(super) fn place_in_class(&mut self, place: Place, class: ClassId, span: Span) -> Checked<()> {
        let (allowed, name) = (self.scope.types_in(class), self.scope.classes[class.0.into()].name);
        let group = self.matched.group(place);
        let group = &mut self.matched.groups[group];
        if (group.types & allowed).is_empty() || group.written.is_some() && !group.types.is_subset(allowed) {
            let outside = tinsel_tables::TypeSet(group.types.0 & !allowed.0);
            let error = Diagnostic::new(span, format!("wrong bank: `{name}` does not hold `{outside}`"));
            return Err(group
                .written
                .iter()
                .fold(error, |error, &written| error.label(written, "the type is given here")));
        }
        group.types = group.types & allowed;
        Ok(())
    }
}
