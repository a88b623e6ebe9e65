//! The intrinsics that a target's rules declare, each as the generic code that it stands for.

use smallvec::{SmallVec, smallvec};
use tinsel_ir::builder::Memory;
use tinsel_ir::mir::{Access, MemOperand, Opcode, Operand, Ty, Value};
use tinsel_ir::tables::{
    Annotation, Bits, ExprId, InstInfo, Intrinsic, Leaf, OperandKind, Parameter, Props, Query, Recipe,
};
use tinsel_ir::{Error, Result, op};

use super::{Body, Leaves};
use crate::fault;

/// How deep definitions may use each other.
const MAX_DEPTH: usize = 16;
/// The most parts of definitions that one call may go through.
const MAX_STEPS: usize = 100_000;

/// What a definition has a name for.
#[derive(Clone, Copy)]
enum Given {
    Value(Value),
    Number(i64),
    /// The result that is wanted, if its type is known.
    Result(Option<Ty>),
}

type Givens = SmallVec<[Given; 4]>;

/// The building of one call.
struct Expansion<'e, 'a> {
    body: &'e mut Body<'a>,
    /// What the innermost definition has named, and the definitions that it may use.
    named: Givens,
    earlier: &'static [Intrinsic],
    depth: usize,
    steps: usize,
}

impl Body<'_> {
    /// `None` if no declaration has this name and takes these arguments.
    pub(super) fn declared_intrinsic(
        &mut self,
        name: &str,
        results: &[Ty],
        values: &[Value],
    ) -> Result<Option<Leaves>> {
        let (name, earlier) = (name.replace('.', "_"), self.source.rules.intrinsics);
        if name.starts_with('_') {
            return Ok(None);
        }
        let arguments: Givens = values.iter().copied().map(Given::Value).collect();
        let mut expansion = Expansion { body: self, named: Givens::new(), earlier, depth: 0, steps: 0 };
        let Some(built) = expansion.call(&name, &arguments, results.first().copied())? else { return Ok(None) };
        built.into_iter().map(|given| expansion.value(given, None)).collect::<Result<_>>().map(Some)
    }
}

impl Expansion<'_, '_> {
    #[cold]
    fn error(&self, cause: impl std::fmt::Display) -> Error {
        fault(self.body.start, format!("the declaration of this intrinsic {cause}"))
    }

    /// Builds the last declaration that suits.
    fn call(&mut self, name: &str, arguments: &[Given], wanted: Option<Ty>) -> Result<Option<Givens>> {
        let (outer, all) = (std::mem::take(&mut self.named), self.earlier);
        let Some(index) = all.iter().rposition(|it| it.name == name && self.enter(it, arguments, wanted)) else {
            return Ok(None);
        };
        (self.earlier, self.depth) = (&all[..index], self.depth + 1);
        let built = self.build(all[index].body, wanted)?;
        (self.named, self.earlier, self.depth) = (outer, all, self.depth - 1);
        Ok(Some(built))
    }

    /// Names the arguments as a declaration does, and says whether they suit it.
    fn enter(&mut self, intrinsic: &Intrinsic, arguments: &[Given], wanted: Option<Ty>) -> bool {
        let suited = |(parameter, &argument): (&Parameter, &Given)| match (*parameter, argument) {
            (Parameter::Value(types), Given::Value(value)) => types.contains(self.body.ty(value)).then_some(argument),
            (Parameter::Constant, Given::Value(value)) => self.body.uniform(value).map(Given::Number),
            (Parameter::Constant, Given::Number(_)) => Some(argument),
            _ => None,
        };
        let parameters = intrinsic.parameters.iter().zip(arguments).map(suited);
        let Some(named) = [Some(Given::Result(wanted))].into_iter().chain(parameters).collect() else { return false };
        self.named = named;
        intrinsic.parameters.len() == arguments.len()
            && intrinsic.result.is_none_or(|types| wanted.is_some_and(|ty| types.contains(ty)))
            && intrinsic.guard.is_none_or(|guard| self.eval(guard).is_ok_and(Bits::is_true))
    }

    fn type_of(&self, given: Given) -> Option<Ty> {
        match given {
            Given::Value(value) => Some(self.body.ty(value)),
            Given::Number(_) => None,
            Given::Result(ty) => ty,
        }
    }

    fn eval(&self, id: ExprId) -> Result<Bits> {
        let named = |place: tinsel_ir::tables::Place| self.named[usize::from(place.operand)];
        let mut leaves = |leaf| match leaf {
            Leaf::Operand(place) if let Given::Number(number) = named(place) => Some(Bits::number(number.into())),
            Leaf::Width(place) => Some(Bits::number(self.type_of(named(place))?.element_bits().into())),
            Leaf::Query(Query::Lanes, place) => Some(Bits::number(self.type_of(named(place))?.lanes().into())),
            _ => None,
        };
        let value = self.body.source.rules.evaluator().eval(id, &mut leaves);
        value.ok_or_else(|| self.error("computes a number that has no value"))
    }

    fn annotated(&self, annotation: Annotation) -> Result<Ty> {
        let count = |id, most: u32| Ok(u32::try_from(self.eval(id)?.signed()).ok().filter(|n| (1..=most).contains(n)));
        let ty = match annotation {
            Annotation::Fixed(ty) => Some(ty),
            Annotation::Of(name) => self.type_of(self.named[usize::from(name)]),
            Annotation::Integer { lanes, bits } => (count(lanes, Ty::MAX_LANES)?.zip(count(bits, Ty::MAX_BITS)?))
                .filter(|(lanes, bits)| lanes * bits <= Ty::MAX_VECTOR_BITS)
                .map(|(lanes, bits)| Ty::vector(lanes, Ty::scalar(bits))),
        };
        ty.ok_or_else(|| self.error("writes a type that there cannot be"))
    }

    /// A number becomes a constant of type `ty`.
    fn value(&mut self, given: Given, ty: Option<Ty>) -> Result<Value> {
        match (given, ty) {
            (Given::Value(value), _) => Ok(value),
            (Given::Number(bits), Some(ty)) if ty.element().is_float() => {
                self.body.builder.constant_bits(ty, &[bits as u64])
            }
            (Given::Number(number), Some(ty)) => self.body.builder.constant(ty, number),
            _ => Err(self.error("has no value where it needs one, or a constant whose type is not known")),
        }
    }

    /// `wanted` is the type of the first result, if the context gives one.
    fn build(&mut self, recipe: Recipe, wanted: Option<Ty>) -> Result<Givens> {
        self.steps += 1;
        if self.steps > MAX_STEPS || self.depth > MAX_DEPTH {
            return Err(self.error("is too large, or goes through too many others"));
        }
        Ok(match recipe {
            Recipe::Named(name) => smallvec![self.named[usize::from(name)]],
            Recipe::Number(id) => {
                // One bit that is set is the truth, and not -1.
                let bits = self.eval(id)?;
                smallvec![Given::Number(if bits.width() == 1 { bits.is_true().into() } else { bits.signed() as i64 })]
            }
            Recipe::If(condition, ways) => self.build(ways[usize::from(!self.eval(condition)?.is_true())], wanted)?,
            Recipe::Let(count, parts) => {
                let (values, outer) = (self.build(parts[0], None)?, self.named.len());
                let values = values.get(..count.into()).ok_or_else(|| self.error("names a result that is missing"))?;
                self.named.extend_from_slice(values);
                let built = self.build(parts[1], wanted)?;
                self.named.truncate(outer);
                built
            }
            Recipe::All(parts) => self.firsts(parts)?,
            Recipe::Call { name, ty, inputs } => {
                let (ty, inputs) = (ty.map(|ty| self.annotated(ty)).transpose()?, self.firsts(inputs)?);
                let built = self.call(name, &inputs, ty.or(wanted))?;
                built.ok_or_else(|| self.error(format_args!("gives `{name}` arguments that it does not take")))?
            }
            Recipe::Op { opcode, ty, inputs } => {
                let ty = ty.map(|ty| self.annotated(ty)).transpose()?;
                self.instruction(opcode, inputs, ty, wanted)?.into_iter().map(Given::Value).collect()
            }
        })
    }

    /// The first result of each.
    fn firsts(&mut self, recipes: &[Recipe]) -> Result<Givens> {
        recipes.iter().map(|&it| Ok(self.build(it, None)?.first().copied().unwrap_or(Given::Result(None)))).collect()
    }

    fn instruction(
        &mut self,
        opcode: Opcode,
        recipes: &[Recipe],
        written: Option<Ty>,
        wanted: Option<Ty>,
    ) -> Result<Leaves> {
        let info = self.body.source.rules.inst(opcode);
        let (results, declared) = info.operands.split_at(info.results.into());
        let (fixed, by_lane) = recipes.split_at(declared.len());
        let givens = self.firsts(fixed)?;
        if let &[each] = by_lane {
            let ty = written.or(wanted).ok_or_else(|| self.error("does not give the type of a vector"))?;
            return Ok(smallvec![self.by_lane(&givens, each, ty)?]);
        }
        // Each type is written, or that of an input, or wanted, or the only one that the opcode takes.
        let type_of = |kind: OperandKind| {
            let OperandKind::Typed(variable) = kind else { return None };
            let is_first = info.operands[0].kind == kind;
            let mut alike = declared.iter().zip(&givens).filter(|(input, _)| input.kind == kind);
            let mut allowed = info.type_variables[usize::from(variable)].shapes();
            (written.filter(|_| is_first))
                .or_else(|| alike.find_map(|(_, &given)| self.type_of(given)))
                .or(wanted.filter(|_| is_first))
                .or((is_first && opcode == op::G_INTTOPTR).then_some(self.body.pointer))
                .or_else(|| allowed.next().filter(|_| allowed.next().is_none())?.exact())
        };
        let types: SmallVec<[_; 4]> = info.operands.iter().map(|operand| type_of(operand.kind)).collect();
        let result_types: Option<SmallVec<[Ty; 2]>> = types[..results.len()].iter().copied().collect();
        let results =
            result_types.ok_or_else(|| self.error(format_args!("does not give the type of {}", info.name)))?;
        let mut inputs = SmallVec::<[Operand; 4]>::new();
        for ((input, &given), &ty) in declared.iter().zip(&givens).zip(&types[results.len()..]) {
            inputs.push(match (input.kind, given) {
                (OperandKind::Immediate(_), Given::Number(number)) => number.into(),
                _ => self.value(given, ty)?.into(),
            });
        }
        if let (op::G_TRUNC | op::G_ZEXT | op::G_SEXT | op::G_BITCAST, &[Operand::Value(x)]) = (opcode, &inputs[..])
            && self.body.ty(x) == results[0]
        {
            return Ok(smallvec![x]);
        }
        let mem =
            (info.accesses > 0).then(|| self.access(info, types.first().copied().flatten(), &inputs)).transpose()?;
        Ok(Leaves::from_slice(&self.body.builder.instruction(opcode, &results, &inputs, mem.as_slice())?))
    }

    /// A shuffle of `sources`, or with none a built vector.
    fn by_lane(&mut self, sources: &[Given], each: Recipe, ty: Ty) -> Result<Value> {
        let mut lanes = Givens::new();
        for lane in 0..ty.lanes() {
            self.named.push(Given::Number(lane.into()));
            lanes.extend(self.firsts(&[each])?);
            self.named.pop();
        }
        let &[a, b] = sources else {
            let lanes: Result<Leaves> = lanes.iter().map(|&lane| self.value(lane, Some(ty.element()))).collect();
            return self.body.builder.vector(&lanes?);
        };
        let index = |&lane: &Given| if let Given::Number(index) = lane { Some(index) } else { None };
        let mask: Option<Vec<_>> = lanes.iter().map(index).collect();
        let mask = mask.ok_or_else(|| self.error("shuffles by what is no number"))?;
        let (a, b) = (self.value(a, None)?, self.value(b, None)?);
        self.body.shuffled(a, b, mask)
    }

    /// A plain access of the first operand's type at the first pointer, or of a lane at each of a vector of them.
    fn access(&self, info: &InstInfo, ty: Option<Ty>, inputs: &[Operand]) -> Result<MemOperand> {
        let address = inputs.iter().filter_map(|it| it.value()).find(|&it| self.body.ty(it).element().is_pointer());
        let (address, ty) =
            address.zip(ty).ok_or_else(|| self.error(format_args!("gives {} no address", info.name)))?;
        let size = if self.body.ty(address).is_vector() { ty.element().bytes() } else { ty.bytes() };
        let access = if info.props.contains(Props::STORES) { Access::Store } else { Access::Load };
        self.body.builder.mem_operand(access, size, address, Memory::natural(ty.element()))
    }
}
