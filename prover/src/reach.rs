//! Every type that a pattern can meet in the compiler, where [`Typings`](super::types::Typings) has only samples.

use tinsel_tables::{Bits, ExprId, Leaf, Place, Props, Query, RuleSet, Shape, Ty, TypeSet};

use super::expr::leaves;
use super::matched::moved;
use super::pattern::{Classes, Pattern};
use super::types::{Typing, allowed, groups, is_possible, suits};
use super::vectors;

/// The most typings that are worth going through.
const MAX_TYPINGS: usize = 20_000;
/// The most combinations of other measures that are tried to rule out one.
const MAX_COMBINATIONS: usize = 64;

/// What the values of one group may be.
#[derive(Clone)]
pub enum Member {
    One(Ty),
    /// Integers of several widths, in rising order.
    Integers(Vec<u32>),
}

impl Member {
    fn only(&self) -> Option<Ty> {
        if let Member::One(ty) = *self { Some(ty) } else { None }
    }
}

/// Typings that differ only in the widths of integers.
pub struct Family<'a> {
    pub groups: &'a Classes,
    pub members: Vec<Member>,
    pub is_one_lane: bool,
}

/// The types of each group of a pattern's values.
pub struct Reach<'a> {
    rules: &'a RuleSet,
    pattern: &'a Pattern,
    groups: Classes,
    /// The widths of the integers, and the other types.
    types: Vec<(Vec<u32>, Vec<Ty>)>,
    is_one_lane: bool,
}

impl<'a> Reach<'a> {
    /// `None` if there are too many vectors to list. `is_met` rules out a typing, which may have only some types.
    pub fn new(rules: &'a RuleSet, pattern: &'a Pattern, is_met: &dyn Fn(Typing) -> bool) -> Option<Reach<'a>> {
        let groups = groups(pattern);
        let sets: Vec<_> = groups.all().iter().map(|group| allowed(rules, pattern, group)).collect();
        let has_odd = |set: &TypeSet| TypeSet::ODD_VECTOR.is_subset(*set);
        let is_one_lane = vectors::treats_lanes_alike(rules, pattern, &sets)
            || sets.iter().any(has_odd) && vectors::keeps_lanes_apart(rules, pattern);
        let mut measures = Measures::new(rules, pattern, &groups, &sets, is_one_lane);
        measures.narrow();

        let mut types = Vec::new();
        for (number, group) in groups.all().iter().enumerate() {
            let (widths, lanes) = (&measures.values[2 * number], &measures.values[2 * number + 1]);
            if !is_one_lane && has_odd(&sets[number]) && widths.len() * lanes.len() > MAX_TYPINGS {
                return None;
            }
            let (mut partial, suits) = (vec![None; sets.len()], suits(rules, pattern, group));
            let others = Shape::all().map(Shape::example).filter(|ty| ty.is_float() || ty.is_pointer());
            let elements =
                widths.iter().map(|&bits| Ty::scalar(bits)).chain(others.filter(|ty| widths.contains(&ty.bits())));
            let candidates = elements.flat_map(|element| lanes.iter().map(move |&lanes| Ty::vector(lanes, element)));
            let kept = candidates.filter(|&ty| {
                partial[number] = Some(ty);
                (if is_one_lane { vectors::of_lane(ty).any(&suits) } else { suits(ty) })
                    && is_met(Typing::new(&groups, &partial, is_one_lane))
            });
            let (integers, others): (Vec<_>, Vec<_>) = kept.partition(|ty| ty.is_scalar());
            types.push((integers.into_iter().map(Ty::bits).collect(), others));
        }
        Some(Reach { rules, pattern, groups, types, is_one_lane })
    }

    /// `None` if there are too many.
    pub fn families(&self) -> Option<Vec<Family<'_>>> {
        let choices = self.types.iter().map(|(widths, others)| {
            let integers = match widths[..] {
                [] => None,
                [only] => Some(Member::One(Ty::scalar(only))),
                _ => Some(Member::Integers(widths.clone())),
            };
            integers.into_iter().chain(others.iter().copied().map(Member::One)).collect()
        });
        let mut all = self.combinations(choices.collect(), Member::only)?;
        // A float or a pointer may leave the integers few widths.
        for members in
            all.iter_mut().filter(|members| members.iter().filter_map(Member::only).any(|ty| !ty.is_scalar()))
        {
            let mut types: Vec<_> = members.iter().map(Member::only).collect();
            for (group, member) in members.iter_mut().enumerate() {
                let Member::Integers(widths) = member else { continue };
                widths.retain(|&bits| {
                    types[group] = Some(Ty::scalar(bits));
                    is_possible(self.rules, self.pattern, self.typing(&types))
                });
                types[group] = None;
            }
        }
        all.retain(|members| {
            !members.iter().any(|member| matches!(member, Member::Integers(widths) if widths.is_empty()))
        });
        let family = |members| Family { groups: &self.groups, members, is_one_lane: self.is_one_lane };
        Some(all.into_iter().map(family).collect())
    }

    /// The typings of a family whose integers have up to this many bits. `None` if there are too many.
    pub fn typings(&self, family: &Family, widest: u32) -> Option<Vec<Vec<Option<Ty>>>> {
        let choices = family.members.iter().map(|member| {
            let types = match member {
                &Member::One(ty) => vec![ty],
                Member::Integers(widths) => widths.iter().map(|&bits| Ty::scalar(bits)).collect(),
            };
            types
                .into_iter()
                .filter(|ty| ty.is_pointer() || ty.element().is_float() || ty.element_bits() <= widest)
                .map(Some)
                .collect()
        });
        self.combinations(choices.collect(), |&ty| ty)
    }

    pub fn typing<'t>(&'t self, types: &'t [Option<Ty>]) -> Typing<'t> {
        Typing::new(&self.groups, types, self.is_one_lane)
    }

    fn combinations<T: Clone>(&self, choices: Vec<Vec<T>>, ty: impl Fn(&T) -> Option<Ty>) -> Option<Vec<Vec<T>>> {
        let mut all = vec![Vec::new()];
        for choices in choices {
            let longer = all
                .iter()
                .flat_map(|before| choices.iter().map(|choice| [&before[..], std::slice::from_ref(choice)].concat()));
            let possible = longer.filter(|chosen: &Vec<T>| {
                let types: Vec<_> = chosen.iter().map(&ty).collect();
                is_possible(self.rules, self.pattern, self.typing(&types))
            });
            all = Some(possible.take(MAX_TYPINGS + 1).collect::<Vec<_>>()).filter(|all| all.len() <= MAX_TYPINGS)?;
        }
        Some(all)
    }
}

impl Family<'_> {
    pub fn most_typings(&self) -> usize {
        let counts =
            self.members.iter().map(|member| if let Member::Integers(widths) = member { widths.len() } else { 1 });
        counts.fold(1, usize::saturating_mul)
    }

    /// The most bits in an integer, or in a lane of integers.
    pub fn widest(&self) -> u32 {
        let widest = self.members.iter().map(|member| match member {
            Member::One(ty) => {
                if ty.element().is_scalar() {
                    ty.element_bits()
                } else {
                    0
                }
            }
            Member::Integers(widths) => widths[widths.len() - 1],
        });
        widest.max().unwrap_or(0)
    }
}

/// For each group in turn, the widths and the numbers of lanes that no guard has ruled out.
struct Measures<'a> {
    rules: &'a RuleSet,
    pattern: &'a Pattern,
    groups: &'a Classes,
    values: Vec<Vec<u32>>,
    is_one_lane: bool,
}

impl<'a> Measures<'a> {
    fn new(rules: &'a RuleSet, pattern: &'a Pattern, groups: &'a Classes, sets: &[TypeSet], is_one_lane: bool) -> Self {
        let mut values = Vec::new();
        for &set in sets {
            let (has_odd, examples) =
                (TypeSet::ODD_VECTOR.is_subset(set), set.shapes().map(Shape::example).collect::<Vec<_>>());
            let has_width = |&bits: &u32| {
                has_odd || set.contains(Ty::scalar(bits)) || examples.iter().any(|ty| ty.element_bits() == bits)
            };
            let has_lanes = |&lanes: &u32| is_one_lane || has_odd || examples.iter().any(|ty| ty.lanes() == lanes);
            values.push((1..=Ty::MAX_BITS).filter(has_width).collect());
            values.push((1..=if is_one_lane { 1 } else { Ty::MAX_LANES }).filter(has_lanes).collect());
        }
        Measures { rules, pattern, groups, values, is_one_lane }
    }

    /// The measure that a leaf is.
    fn of(&self, leaf: Leaf) -> Option<usize> {
        match leaf {
            Leaf::Width(place) => Some(2 * self.groups.index(place)?),
            Leaf::Query(Query::Lanes, place) if !self.is_one_lane => Some(2 * self.groups.index(place)? + 1),
            _ => None,
        }
    }

    fn narrow(&mut self) {
        let guards = self.pattern.guards().map(|guard| (guard, None));
        let required = self.pattern.nodes.iter().filter_map(|node| Some((node.info.requires?, Some(node.number))));
        let tests: Vec<_> = guards.chain(required).collect();
        loop {
            let before: usize = self.values.iter().map(Vec::len).sum();
            tests.iter().for_each(|&(test, inst)| self.apply(test, inst));
            self.tie();
            if before == self.values.iter().map(Vec::len).sum() {
                return;
            }
        }
    }

    /// Keeps the values with which a test may pass. One that a declaration makes is about the instruction `inst`.
    fn apply(&mut self, test: ExprId, inst: Option<u8>) {
        let own = |leaf| inst.map_or(leaf, |inst| moved(leaf, inst));
        // An expression sees nothing of a constant, or of known bits, above 128 bits.
        let width_that_hides = |this: &Self, leaf| match leaf {
            Leaf::Constant(inst) => this.of(Leaf::Width(Place { inst, operand: 0 })),
            Leaf::Query(Query::KnownZero | Query::KnownOne, place) => this.of(Leaf::Width(place)),
            _ => None,
        };
        let leaves = leaves(self.rules, test).into_iter().map(own);
        let mut read: Vec<_> = leaves.filter_map(|leaf| self.of(leaf).or(width_that_hides(self, leaf))).collect();
        read.sort_by_key(|&measure| (self.values[measure].len(), measure));
        read.dedup();
        let mut evaluator = self.rules.evaluator();
        for &measure in &read {
            let mut others = vec![Vec::new()];
            for &other in read.iter().filter(|&&other| other != measure) {
                if others.len() * self.values[other].len() <= MAX_COMBINATIONS {
                    let values = &self.values[other];
                    others = others
                        .iter()
                        .flat_map(|it| values.iter().map(|&value| [&it[..], &[(other, value)]].concat()))
                        .collect();
                }
            }
            let mut values = std::mem::take(&mut self.values[measure]);
            values.retain(|&value| {
                others.iter().any(|others| {
                    let known =
                        |wanted| others.iter().chain([&(measure, value)]).find(|it| it.0 == wanted).map(|it| it.1);
                    let mut is_hidden = false;
                    let result = evaluator.eval(test, &mut |leaf| {
                        is_hidden |= width_that_hides(self, own(leaf))
                            .and_then(known)
                            .is_some_and(|bits| bits > Bits::MAX_WIDTH);
                        Some(Bits::number(known(self.of(own(leaf))?)?.into()))
                    });
                    !is_hidden && result.is_none_or(Bits::is_true)
                })
            });
            self.values[measure] = values;
        }
    }

    /// The operands of some opcodes agree in their lanes, or in the width of one.
    fn tie(&mut self) {
        for node in &self.pattern.nodes {
            let leaf = |place| match node.info.name {
                name if name.starts_with("G_VECREDUCE_") => Some(Leaf::Width(place)),
                _ => node.info.props.contains(Props::LANEWISE).then_some(Leaf::Query(Query::Lanes, place)),
            };
            let tied: Vec<_> = node.places().filter_map(|place| self.of(leaf(place)?)).collect();
            for &other in tied.iter().filter(|&&other| other != tied[0]) {
                // One condition may choose all lanes.
                let is_loose = node.info.name == "G_SELECT" && self.values[other].contains(&1);
                let first = self.values[tied[0]].clone();
                self.values[other].retain(|value| first.binary_search(value).is_ok() || is_loose && *value == 1);
                if !is_loose {
                    self.values[tied[0]] = self.values[other].clone();
                }
            }
        }
    }
}
