//! The types that a pattern is proved at.

use tinsel_tables::bytecode::Check;
use tinsel_tables::{Bits, InstInfo, Leaf, OperandKind, Place, Props, RuleSet, Shape, Stage, Ty, TypeSet};

use super::pattern::{Classes, Pattern};

/// The widths that machines have. The commonest comes first, since it makes the best counterexample.
const USUAL_WIDTHS: [u32; 6] = [32, 8, 16, 64, 1, 128];
/// These stand for the other widths. A pattern with several free types multiplies them, and gets fewer.
const ODD_WIDTHS: [u32; 7] = [2, 7, 12, 24, 33, 48, 66];
const FEWER_ODD_WIDTHS: [u32; 5] = [3, 12, 24, 48, 65];

/// A type for each value of a pattern.
#[derive(Clone, Copy)]
pub struct Typing<'a> {
    groups: &'a Classes,
    types: &'a [Ty],
}

impl Typing<'_> {
    /// `None` for an operand that is no value.
    pub fn of(&self, place: Place) -> Option<Ty> {
        self.types.get(self.groups.index(place)?).copied()
    }

    /// Whether a value needs a register of more than 128 bits.
    pub fn has_wide_vector(&self) -> bool {
        self.types.iter().any(|ty| ty.bits() > Bits::MAX_WIDTH)
    }

    pub fn widest(&self) -> u32 {
        self.types.iter().filter(|ty| !ty.is_pointer()).map(|ty| ty.element_bits()).max().unwrap_or(0)
    }

    /// Whether a check passes, if the types alone say. The check's root is the matched instruction `root`.
    pub fn passes(&self, rules: &RuleSet, check: Check, root: u8) -> Option<bool> {
        let of = |place: Place| self.of(if place.inst == 0 { Place { inst: root, ..place } } else { place });
        let mut widths = |leaf| match leaf {
            Leaf::Width(place) => Some(Bits::number(of(place)?.element_bits().into())),
            _ => None,
        };
        match check {
            Check::Opcode(..) => Some(true),
            Check::Type(place, types) => Some(types.contains(of(place)?)),
            Check::Guard(guard) => rules.evaluator().eval(guard, &mut widths).map(Bits::is_true),
            Check::Same(..) | Check::SameType(..) => None,
        }
    }
}

/// Every typing of a pattern.
pub struct Typings {
    groups: Classes,
    all: Vec<Vec<Ty>>,
}

impl Typings {
    pub fn new(rules: &RuleSet, pattern: &Pattern, every_width: bool) -> Typings {
        let groups = groups(pattern);
        let allowed: Vec<_> = groups.all().iter().map(|group| allowed(rules, pattern, group)).collect();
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
        let candidates: Vec<_> = integers.chain(others).collect();

        let mut all = vec![Vec::new()];
        for types in allowed {
            let choices = || candidates.iter().filter(|&&ty| types.contains(ty));
            all = all.iter().flat_map(|before| choices().map(|&ty| [&before[..], &[ty]].concat())).collect();
            all.retain(|types| is_possible(rules, pattern, Typing { groups: &groups, types }));
        }
        Typings { groups, all }
    }

    pub fn iter(&self) -> impl Iterator<Item = Typing<'_>> {
        self.all.iter().map(|types| Typing { groups: &self.groups, types })
    }
}

/// The places that have one type.
fn groups(pattern: &Pattern) -> Classes {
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

fn allowed(rules: &RuleSet, pattern: &Pattern, group: &[Place]) -> TypeSet {
    let banked = rules.banks.iter().fold(TypeSet::default(), |all, bank| all | bank.types);
    let pointers = TypeSet::matching(Ty::is_pointer);
    // Only what has a bank reaches selection, and a target has no other pointers than those.
    let mut allowed = match pattern.rule.stage {
        Stage::Select if !banked.is_empty() => banked,
        _ if pattern.root().info.name == "G_ADDRSPACE_CAST" => TypeSet::ANY,
        _ if !(banked & pointers).is_empty() => TypeSet::matching(|ty| !ty.is_pointer() || banked.contains(ty)),
        _ => TypeSet::ANY,
    };
    for &place in group {
        let info = pattern.node(place.inst).info;
        allowed = allowed & TypeSet::matching(|ty| takes(info, place.operand.into(), ty));
    }
    pattern.checks.iter().fold(allowed, |allowed, check| match *check {
        Check::Type(place, types) if group.contains(&place) => allowed & types,
        _ => allowed,
    })
}

/// Whether an operand may have a type.
pub fn takes(info: &InstInfo, operand: usize, ty: Ty) -> bool {
    let lane = if info.props.contains(Props::LANEWISE) { ty.element() } else { ty };
    matches!(info.operands[operand].kind, OperandKind::Typed(variable) if info.type_variables[usize::from(variable)].contains(lane))
}

/// What the verifier asks of the types of an instruction's values, beyond its declaration.
pub fn agree(info: &InstInfo, types: &[Option<Ty>]) -> bool {
    let Some(&Some(first)) = types.first() else { return true };
    let mut others = types[1..].iter().flatten();
    match info.name {
        "G_BITCAST" | "COPY" => others.all(|ty| ty.bits() == first.bits()),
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
fn is_sized_by_type(info: &InstInfo) -> bool {
    matches!(info.name, "G_LOAD" | "G_ZEXTLOAD" | "G_SEXTLOAD" | "G_STORE") || info.name.starts_with("G_ATOMIC")
}

/// Whether the types that have been chosen so far pass all that depends on them alone.
fn is_possible(rules: &RuleSet, pattern: &Pattern, typing: Typing) -> bool {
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
