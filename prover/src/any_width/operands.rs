//! The instructions that a pattern matches, with a variable for each width that it leaves open.

use rustc_hash::FxHashMap;
use tinsel_tables::{ExprId, ImmForm, InstInfo, Leaf, MemField, OperandKind, Place, Props, Query, Ty};

use super::meaning::{Arms, Held, Setting, Side, Sort, World, beyond, operand};
use super::numbers::{Number, Open};
use super::streams::{INDEX_BITS, Kind, Stream, index};
use crate::case::Going;
use crate::expr::{fits, in_range};
use crate::logic::{FALSE, Op, TRUE, Term, Terms, WORD};
use crate::origins::Origin;
use crate::pattern::{Node, Pattern};
use crate::reach::{Family, Member};
use crate::types::is_sized_by_type;

/// The bits of a width of up to [`Ty::MAX_BITS`].
const WIDTH_BITS: u32 = Ty::MAX_BITS.ilog2() + 1;

/// Whether a width is that of an integer which passes a test.
pub fn is_among(terms: &mut Terms, width: Term, test: impl Fn(Ty) -> bool) -> Term {
    let widths: Vec<_> = (1..=Ty::MAX_BITS).filter(|&bits| test(Ty::scalar(bits))).collect();
    let natural = terms.zext(width, INDEX_BITS + 1);
    let runs = widths.chunk_by(|a, b| a + 1 == *b).map(|run| match *run {
        [only] => terms.is(width, only.into()),
        _ => in_range(terms, natural, run[0].into(), i128::from(run[0]) + run.len() as i128),
    });
    let runs: Vec<_> = runs.collect();
    terms.any(runs)
}

/// This mirrors [`crate::types::access_sizes`].
pub fn fits_access(terms: &mut Terms, info: &InstInfo, sort: Sort, size: Term) -> Term {
    let (bits, rounded) = (terms.shift_by(Op::Shl, size, 3), terms.offset(sort.width, 8));
    let fits = match info.name {
        _ if sort.other.is_some() => terms.eq(bits, sort.width),
        "G_ZEXTLOAD" | "G_SEXTLOAD" => terms.ult(bits, sort.width),
        "G_STORE" => {
            let powers = (3..=Ty::MAX_BITS.ilog2()).map(|log| {
                let [power, half] = [1 << log, if log == 3 { 0 } else { 1 << (log - 1) }].map(|it| index(terms, it));
                let (is_needed, is_passed) = (terms.ult(half, sort.width), terms.ult(power, bits));
                terms.and_not(is_needed, is_passed)
            });
            let powers: Vec<_> = powers.collect();
            terms.any(powers)
        }
        _ => terms.ult(bits, rounded),
    };
    let has_bytes = terms.is_true(size);
    terms.and(has_bytes, fits)
}

impl Sort {
    pub fn of(terms: &mut Terms, ty: Ty) -> Sort {
        Sort { width: index(terms, ty.bits()), other: (!ty.is_scalar()).then_some(ty) }
    }

    pub fn equals(self, terms: &mut Terms, other: Sort) -> Term {
        if self.other == other.other { terms.eq(self.width, other.width) } else { FALSE }
    }

    pub fn is(self, terms: &mut Terms, test: impl Fn(Ty) -> bool) -> Term {
        match self.other {
            Some(ty) => {
                if test(ty) {
                    TRUE
                } else {
                    FALSE
                }
            }
            None => is_among(terms, self.width, test),
        }
    }
}

pub struct Operands<'p> {
    pub pattern: &'p Pattern,
    family: &'p Family<'p>,
    /// One for each group of values.
    sorts: Vec<Sort>,
    survivors: Vec<u8>,
    started: Vec<u8>,
    values: FxHashMap<Place, Held>,
    answers: Vec<(Leaf, Arms)>,
    pub wide: Term,
    /// What to take for the open bits of an instruction that the rule replaces.
    pub filling: Option<Stream>,
    pub side: Side,
    /// What holds of the types and the immediates of any instruction that passes the verifier.
    pub on_types: Vec<Term>,
    pub assumed: Vec<Term>,
}

fn variable(terms: &mut Terms, name: &str, bits: u32) -> Term {
    let variable = terms.var(name, bits);
    terms.zext(variable, INDEX_BITS)
}

impl<'p> Operands<'p> {
    pub fn new(world: &mut World, pattern: &'p Pattern, family: &'p Family) -> Going<Operands<'p>> {
        let (terms, mut sorts, mut on_types) = (&mut world.case.terms, Vec::new(), Vec::new());
        for (group, member) in family.members.iter().enumerate() {
            sorts.push(match *member {
                Member::One(ty) if ty.is_vector() => return beyond(),
                Member::One(ty) => Sort::of(terms, ty),
                Member::Integers(ref widths) => {
                    let width = variable(terms, &format!("width {group}"), widths[widths.len() - 1].ilog2() + 1);
                    on_types.push(is_among(terms, width, |ty| widths.binary_search(&ty.bits()).is_ok()));
                    let limit = index(terms, WORD + 1);
                    on_types.extend((widths[widths.len() - 1] <= WORD).then(|| terms.ult(width, limit)));
                    Sort { width, other: None }
                }
            });
        }
        let wide = variable(terms, "wide", WIDTH_BITS);
        on_types.push(is_among(terms, wide, |ty| ty.bits().is_power_of_two()));
        let (started, values, answers, filling, assumed) = Default::default();
        let (survivors, side) =
            (pattern.survivors(world.case.rules), Side { is_undefined: FALSE, has_meaning: TRUE, stored: None });
        let mut operands = Operands {
            pattern,
            family,
            sorts,
            survivors,
            started,
            values,
            answers,
            wide,
            filling,
            side,
            on_types,
            assumed,
        };

        let root = pattern.root();
        let has_effects = |node: &Node| node.info.props.intersects(Props::MEMORY | Props::PINNED);
        if pattern.nodes[1..].iter().any(has_effects) || has_effects(root) && !is_sized_by_type(root.info) {
            return beyond();
        } else if let Some(sort) = operands.sort(root.place(0)).filter(|_| has_effects(root)) {
            if pattern.rule.reshapes_memory {
                return beyond();
            }
            let size = variable(terms, "size", WIDTH_BITS - 3);
            operands.on_types.push(fits_access(terms, root.info, sort, size));
            world.memory = Some((size, world.streams.free(terms), terms.fresh(1)));
        }
        Ok(operands)
    }

    pub fn sort(&self, place: Place) -> Option<Sort> {
        Some(self.sorts[self.family.groups.index(place)?])
    }

    pub fn is_unused(&self, place: Place) -> Term {
        let answer = self.answers.iter().find(|answer| answer.0 == Leaf::Query(Query::Unused, place));
        match answer {
            Some((_, arms)) if let [(_, Number::Fixed(answer))] = arms[..] => answer.term,
            _ => FALSE,
        }
    }

    /// A fact that rests on a proviso cannot serve to show those. The first `earlier` were there before it.
    pub fn assume(&mut self, world: &World, fact: Term, earlier: usize) {
        let is_given = |proviso: &Term| *proviso == TRUE || self.on_types.contains(proviso);
        let rests_on_none = world.provisos[earlier..].iter().all(is_given);
        if rests_on_none { &mut self.on_types } else { &mut self.assumed }.push(fact);
    }

    pub fn eval(&mut self, world: &mut World, id: ExprId) -> Going<Arms> {
        world.eval(id, &mut |world, leaf| self.leaf(world, leaf))
    }

    pub fn holds(&mut self, world: &mut World, id: ExprId) -> Going<Term> {
        world.holds(id, &mut |world, leaf| self.leaf(world, leaf))
    }

    pub fn value(&mut self, world: &mut World, place: Place) -> Going<Held> {
        let (first, definitions) = (self.pattern.same.of(place)[0], self.pattern.definitions(place));
        if let Some(node) = definitions.first() {
            self.execute(world, node)?;
        }
        if let Some(&known) = self.values.get(&first) {
            return Ok(known);
        } else if !definitions.is_empty() {
            return beyond();
        }
        let terms = &mut world.case.terms;
        let value =
            match (self.sort(place), self.pattern.node(place.inst).info.operands[usize::from(place.operand)].kind) {
                (Some(sort), _) => {
                    let number = match terms.value(sort.width) {
                        Some(width) if sort.other.is_some() || width == 1 => terms.fresh(width as u32).into(),
                        _ => Number::Open(Open { bits: world.streams.free(terms), width: sort.width, is_plain: false }),
                    };
                    let origin =
                        sort.other.filter(|ty| ty.is_pointer()).map(|_| Origin::named(terms, &format!("{first:?}")));
                    Held { number, sort, poison: terms.fresh(1), is_unsteady: false, origin }
                }
                (None, OperandKind::Immediate(kind)) => {
                    let kind = world.case.rules.imm_kind(kind);
                    let bits = match kind.form {
                        ImmForm::Enum(names) => names.len().next_power_of_two().ilog2() + 1,
                        ImmForm::Number => kind.width.into(),
                        _ => return beyond(),
                    };
                    let written = terms.fresh(bits);
                    let (written, sort) =
                        (terms.sext(written, kind.width.into()), Sort::of(terms, Ty::scalar(kind.width.into())));
                    self.on_types.push(fits(world.case, kind, written)?);
                    Held { number: written.into(), sort, poison: FALSE, is_unsteady: false, origin: None }
                }
                _ => return beyond(),
            };
        self.values.insert(first, value);
        Ok(value)
    }

    pub fn execute(&mut self, world: &mut World, node: &Node) -> Going<()> {
        if self.started.contains(&node.number) {
            return Ok(());
        }
        self.started.push(node.number);
        let inputs: Vec<_> = node.inputs().map(|place| self.value(world, place)).collect::<Going<_>>()?;
        let sorts: Vec<_> = node.places().take(node.info.results.into()).filter_map(|place| self.sort(place)).collect();
        if let Some(requires) = node.info.requires {
            let provisos = world.provisos.len();
            let required = world.holds(requires, &mut |world, leaf| operand(world, &sorts, &inputs, leaf))?;
            self.assume(world, required, provisos);
        }
        let terms = &mut world.case.terms;
        match (node.info.name, &inputs[..]) {
            ("G_BITCAST" | "COPY", [x]) => self.on_types.push(terms.eq(x.sort.width, sorts[0].width)),
            // Its number is sign-extended from its type.
            ("G_CONSTANT", &[Held { number: Number::Fixed(number), .. }]) => {
                let last = terms.offset(sorts[0].width, u128::MAX);
                let above = terms.shift(Op::AShr, number.term, last);
                let are_signs = [0, u128::MAX].map(|signs| terms.is(above, signs & u128::from(u64::MAX)));
                self.on_types.push(terms.any(are_signs));
            }
            _ => {}
        }
        let survives = self.survivors.contains(&node.number);
        if survives && sorts.iter().any(|sort| sort.other.is_some_and(Ty::is_float)) {
            return beyond();
        }
        let filling = self.filling.filter(|_| !survives && (node.number == 0 || node.info.name != "G_FREEZE"));
        let setting = Setting { flags: node.flags, has_unknown_flags: survives, filling };
        for (operand, result) in
            world.execute(node.info, &sorts, &inputs, &setting, &mut self.side)?.into_iter().enumerate()
        {
            self.values.insert(self.pattern.same.of(node.place(operand))[0], result);
        }
        Ok(())
    }

    pub fn leaf(&mut self, world: &mut World, leaf: Leaf) -> Going<Arms> {
        if let Some(known) = self.answers.iter().find(|answer| answer.0 == leaf) {
            return Ok(known.1.clone());
        }
        let terms = &mut world.case.terms;
        let truth = |term: Term| vec![(TRUE, term.into())];
        let arms = match leaf {
            Leaf::Operand(place) if self.sort(place).is_none() => vec![(TRUE, self.value(world, place)?.number)],
            Leaf::Constant(inst) => {
                let constant = self.value(world, Place { inst, operand: 0 })?;
                vec![(is_held_by_a_word(world, constant), constant.number)]
            }
            Leaf::Width(place) if let Some(sort) = self.sort(place) => world.count(sort.width),
            Leaf::Wide => world.count(self.wide),
            Leaf::HasFlags(inst, flags) => {
                truth(if self.pattern.node(inst).flags.contains(flags) { TRUE } else { FALSE })
            }
            Leaf::Feature(_) | Leaf::Query(Query::OneUse | Query::Unused | Query::IsPhi | Query::IsConstant, _) => {
                truth(terms.fresh(1))
            }
            Leaf::Query(Query::Lanes, _) => {
                let lanes = if self.family.is_one_lane { terms.var("lanes", INDEX_BITS) } else { TRUE };
                world.count(lanes)
            }
            Leaf::Query(query, place) => self.analysis(world, query, place)?,
            Leaf::Mem { field, .. } if let Some((size, ..)) = world.memory => {
                let answer = if field == MemField::Size { size } else { terms.fresh(32) };
                world.count(answer)
            }
            _ => return beyond(),
        };
        self.answers.push((leaf, arms.clone()));
        Ok(arms)
    }

    /// An analysis may know any true fact, or none.
    fn analysis(&mut self, world: &mut World, query: Query, place: Place) -> Going<Arms> {
        // What it knows of open bits would hold of any, and not only of those that suit.
        let value = self.value(world, place)?;
        if value.is_unsteady {
            return beyond();
        }
        let is_short = is_held_by_a_word(world, value);
        let mut numbers = world.numbers();
        let (open, zero) = (numbers.open(value.number), index(numbers.terms, 0));
        let end = numbers.terms.ite(value.poison, zero, open.width);
        if query == Query::SignBits {
            let count = variable(numbers.terms, &format!("sign_bits {place:?}"), WIDTH_BITS);
            let (last, from) = (numbers.terms.offset(open.width, u128::MAX), numbers.terms.sub(open.width, count));
            let sign = numbers.streams.watch(numbers.terms, open.bits, last);
            let signs = numbers.streams.filled(numbers.terms, sign);
            let differ = numbers.streams.xor(numbers.terms, open.bits, signs);
            numbers.streams.assume_clear(differ, from, end);
            let (is_any, is_too_many) = (numbers.terms.is_true(count), numbers.terms.ult(open.width, count));
            self.assumed.push(numbers.terms.and_not(is_any, is_too_many));
            return Ok(world.count(count));
        }
        let mask = numbers.streams.free(numbers.terms);
        let others = if query == Query::KnownZero { open.bits } else { numbers.make(Kind::Not(open.bits)) };
        let contrary = numbers.make(Kind::Bitwise(Op::And, mask, others));
        numbers.streams.assume_clear(contrary, zero, end);
        Ok(vec![(is_short, Number::Open(Open { bits: mask, ..open }))])
    }
}

/// A rule's expressions see nothing of a wider value.
fn is_held_by_a_word(world: &mut World, value: Held) -> Term {
    let limit = index(&mut world.case.terms, WORD + 1);
    world.case.terms.ult(value.sort.width, limit)
}
