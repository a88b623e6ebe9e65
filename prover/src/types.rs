//! The types that a pattern is proved at.

use tinsel_tables::bytecode::Check;
use tinsel_tables::{Bits, InstInfo, Leaf, OperandKind, Place, Props, Query, RuleSet, Shape, Stage, Ty, TypeSet};

use super::pattern::{Classes, Pattern};
use super::vectors;

/// The widths that machines have. The commonest comes first, since it makes the best counterexample.
const USUAL_WIDTHS: [u32; 6] = [32, 8, 16, 64, 1, 128];
/// Samples of the other widths. A pattern with several free types multiplies them, and gets fewer.
const ODD_WIDTHS: [u32; 7] = [2, 7, 12, 24, 33, 48, 66];
const FEWER_ODD_WIDTHS: [u32; 5] = [3, 12, 24, 48, 65];

/// A type for each value of a pattern.
#[derive(Clone, Copy)]
pub struct Typing<'a> {
    groups: &'a Classes,
    types: &'a [Option<Ty>],
    /// The types are those of one lane, which stands for every lane of every vector.
    pub is_one_lane: bool,
}

impl<'a> Typing<'a> {
    pub fn new(groups: &'a Classes, types: &'a [Option<Ty>], is_one_lane: bool) -> Typing<'a> {
        Typing { groups, types, is_one_lane }
    }

    /// What tells it from the pattern's other typings.
    pub fn key(&self) -> (bool, &'a [Option<Ty>]) {
        (self.is_one_lane, self.types)
    }

    /// `None` for an operand that is no value, or whose type is yet to be chosen.
    pub fn of(&self, place: Place) -> Option<Ty> {
        self.types.get(self.groups.index(place)?).copied()?
    }

    /// Whether a value needs a register of more than 128 bits.
    pub fn has_wide_vector(&self) -> bool {
        self.types.iter().flatten().any(|ty| ty.bits() > Bits::MAX_WIDTH)
    }

    pub fn widest(&self) -> u32 {
        self.types.iter().flatten().filter(|ty| !ty.is_pointer()).map(|ty| ty.element_bits()).max().unwrap_or(0)
    }

    /// Whether a check passes, if the types alone say. The check's root is the matched instruction `root`.
    pub fn passes(&self, rules: &RuleSet, check: Check, root: u8) -> Option<bool> {
        let of = |place: Place| self.of(if place.inst == 0 { Place { inst: root, ..place } } else { place });
        let mut widths = |leaf| match leaf {
            Leaf::Width(place) => Some(Bits::number(of(place)?.element_bits().into())),
            Leaf::Query(Query::Lanes, place) if !self.is_one_lane => Some(Bits::number(of(place)?.lanes().into())),
            _ => None,
        };
        match check {
            Check::Opcode(..) => Some(true),
            Check::Type(..) if self.is_one_lane => None,
            Check::Type(place, types) => Some(types.contains(of(place)?)),
            Check::Guard(guard) => rules.evaluator().eval(guard, &mut widths).map(Bits::is_true),
            Check::Same(..) | Check::SameType(..) => None,
        }
    }
}

/// The typings of a pattern that are tried first.
pub struct Typings {
    groups: Classes,
    all: Vec<Vec<Option<Ty>>>,
    /// There are no others.
    pub is_complete: bool,
    is_one_lane: bool,
}

impl Typings {
    pub fn new(rules: &RuleSet, pattern: &Pattern, every_width: bool) -> Typings {
        let groups = groups(pattern);
        let allowed: Vec<_> = groups.all().iter().map(|group| allowed(rules, pattern, group)).collect();
        let is_one_lane = vectors::treats_lanes_alike(rules, pattern, &allowed);
        let odd = TypeSet::matching(|ty| ty.is_scalar() && !USUAL_WIDTHS.contains(&ty.bits()));
        let odd_widths = match allowed.iter().filter(|&&types| !(types & odd).is_empty()).count() {
            _ if every_width => (1..=128).filter(|width| !USUAL_WIDTHS.contains(width)).collect(),
            ..=1 => ODD_WIDTHS.to_vec(),
            _ => FEWER_ODD_WIDTHS.to_vec(),
        };
        let integers = USUAL_WIDTHS.into_iter().chain(odd_widths).map(Ty::scalar);
        // One type stands for all of `other_vector`, unless a bank or the rule tells its members apart.
        let sets = rules.banks.iter().map(|bank| bank.types).chain(allowed.iter().copied()).chain([TypeSet::ANY]);
        let distinct: TypeSet = sets.flat_map(TypeSet::distinct_shapes).collect();
        let others = distinct.shapes().map(Shape::example).filter(|ty| !ty.is_scalar());
        let mut candidates: Vec<_> = integers.chain(others).collect();
        if is_one_lane {
            candidates.retain(|ty| !ty.is_vector());
        } else if vectors::asks_for_lanes(rules, pattern) {
            candidates.retain(|&ty| !vectors::usual().any(|usual| usual == ty));
            candidates.extend(vectors::usual());
        }

        if pattern.root().info.accesses > 0
            && ["G_ADDRSPACE_CAST", "G_INTTOPTR", "G_BITCAST"].iter().any(|cast| pattern.has(cast))
        {
            candidates.extend([16, 32, 64].map(|bits| Ty::pointer(1, bits)));
        }
        let is_listed = |shape: Shape| {
            let ty = shape.example();
            (shape.exact().is_some() || ty.is_pointer())
                && candidates.contains(&if is_one_lane { ty.element() } else { ty })
        };
        let is_complete = allowed.iter().flat_map(|types| types.shapes()).all(is_listed);

        let mut all = vec![Vec::new()];
        for group in groups.all() {
            let suits = suits(rules, pattern, group);
            let is_choice = |&&ty: &&Ty| if is_one_lane { vectors::of_lane(ty).any(&suits) } else { suits(ty) };
            let choices: Vec<_> = candidates.iter().filter(is_choice).collect();
            all =
                all.iter().flat_map(|before| choices.iter().map(|&&ty| [&before[..], &[Some(ty)]].concat())).collect();
            all.retain(|types| is_possible(rules, pattern, Typing { groups: &groups, types, is_one_lane }));
        }
        Typings { groups, all, is_complete, is_one_lane }
    }

    pub fn iter(&self) -> impl Iterator<Item = Typing<'_>> {
        self.all.iter().map(|types| Typing { groups: &self.groups, types, is_one_lane: self.is_one_lane })
    }
}

/// The places that have one type.
pub fn groups(pattern: &Pattern) -> Classes {
    let mut groups = pattern.same.clone();
    for node in &pattern.nodes {
        for (index, operand) in node.info.operands.iter().enumerate() {
            if let OperandKind::Typed(_) = operand.kind {
                let first = node.info.operands.iter().position(|other| other.kind == operand.kind).unwrap_or(index);
                groups.join(node.place(first), node.place(index));
            }
        }
    }
    for &check in &pattern.checks {
        if let Check::SameType(a, b) = check {
            groups.join(a, b);
        }
    }
    groups
}

pub fn allowed(rules: &RuleSet, pattern: &Pattern, group: &[Place]) -> TypeSet {
    let suits = suits(rules, pattern, group);
    let lanes = Shape::all().map(Shape::example).filter(|ty| !ty.is_vector());
    let has_odd_vector = lanes.map(|lane| Ty::vector(3, lane)).any(&suits);
    TypeSet::matching(suits) | if has_odd_vector { TypeSet::ODD_VECTOR } else { TypeSet::default() }
}

/// Whether the values of a group may have a type.
pub fn suits(rules: &RuleSet, pattern: &Pattern, group: &[Place]) -> impl Fn(Ty) -> bool {
    let written = written(rules, pattern, group);
    move |ty| written.contains(ty) && all_take(pattern, group, ty)
}

fn all_take(pattern: &Pattern, group: &[Place], ty: Ty) -> bool {
    group.iter().all(|place| match pattern.node(place.inst) {
        node if node.number != 0 && node.info.is_constant() && ty.is_vector() => {
            ty.element_bits() <= 64 && takes(node.info, place.operand.into(), ty.element())
        }
        node => takes(node.info, place.operand.into(), ty),
    })
}

/// The types that the stage and the rule's own checks allow.
fn written(rules: &RuleSet, pattern: &Pattern, group: &[Place]) -> TypeSet {
    let banked = rules.banks.iter().fold(TypeSet::default(), |all, bank| all | bank.types);
    let pointers = TypeSet::matching(Ty::is_pointer);
    // Only what has a bank reaches selection, and a target has no other pointers than those.
    let allowed = match pattern.rule.stage {
        Stage::Select if !banked.is_empty() => banked,
        _ if pattern.root().info.name == "G_ADDRSPACE_CAST" => TypeSet::ANY,
        _ if !(banked & pointers).is_empty() => TypeSet::matching(|ty| !ty.is_pointer() || banked.contains(ty)),
        _ => TypeSet::ANY,
    };
    pattern.checks.iter().fold(allowed, |allowed, check| match *check {
        Check::Type(place, types) if group.contains(&place) => allowed & types,
        _ => allowed,
    })
}

/// Whether an operand may have a type.
pub fn takes(info: &InstInfo, operand: usize, ty: Ty) -> bool {
    matches!(info.operands[operand].kind, OperandKind::Typed(variable) if info.takes(variable, ty))
}

/// What the verifier asks of the types of an instruction's values, beyond its declaration.
pub fn agree(info: &InstInfo, types: &[Option<Ty>]) -> bool {
    let Some(&Some(first)) = types.first() else { return true };
    let mut others = types[1..].iter().flatten();
    match info.name {
        "G_BITCAST" | "COPY" => others.all(|ty| ty.bits() == first.bits()),
        name if name.starts_with("G_VECREDUCE_") => others.all(|ty| ty.element() == first),
        "G_SELECT" => others.all(|ty| ty.lanes() == first.lanes() || !ty.is_vector()),
        _ => !info.props.contains(Props::LANEWISE) || others.all(|ty| ty.lanes() == first.lanes()),
    }
}

/// The sizes that the access of a generic instruction may have, given the type of its first operand.
pub fn access_sizes(info: &InstInfo, ty: Ty) -> std::ops::RangeInclusive<u32> {
    match info.name {
        "G_ZEXTLOAD" | "G_SEXTLOAD" => 1..=(ty.bits() - 1) / 8,
        "G_STORE" if ty.is_scalar() => 1..=ty.bytes().next_power_of_two(),
        _ if !is_sized_by_type(info) => 1..=MAX_ACCESS_BYTES,
        _ if ty.is_scalar() => 1..=ty.bytes(),
        _ => ty.bytes()..=ty.bytes(),
    }
}

/// Four vector registers.
const MAX_ACCESS_BYTES: u32 = 64;

/// A target's own opcode may access any number of bytes.
pub fn is_sized_by_type(info: &InstInfo) -> bool {
    matches!(info.name, "G_LOAD" | "G_ZEXTLOAD" | "G_SEXTLOAD" | "G_STORE") || info.name.starts_with("G_ATOMIC")
}

/// Whether the types that have been chosen so far pass all that depends on them alone.
pub fn is_possible(rules: &RuleSet, pattern: &Pattern, typing: Typing) -> bool {
    let is_well_typed = |node: &super::pattern::Node| {
        let types: Vec<_> = node.places().map(|place| typing.of(place)).collect();
        let mut widths = |leaf| match leaf {
            Leaf::Width(place) => Some(Bits::number(types[usize::from(place.operand)]?.element_bits().into())),
            _ => None,
        };
        let required = node.info.requires.and_then(|requires| rules.evaluator().eval(requires, &mut widths));
        agree(node.info, &types) && required.is_none_or(Bits::is_true)
    };
    pattern.nodes.iter().all(is_well_typed)
        && !pattern.checks.iter().any(|&check| typing.passes(rules, check, 0) == Some(false))
}
