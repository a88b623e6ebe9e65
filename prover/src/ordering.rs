//! What other threads and devices see: atomic and volatile accesses, and fences.
//!
//! The `orders` clause of a matched instruction says what is needed, and those of the new ones what is given.

use tinsel_tables::{InstInfo, Leaf, MemField, Props, Ty};

use super::case::{Case, Datum, Going, Style};
use super::claim::{Claims, covers};
use super::expr::{Value, eval};
use super::logic::{FALSE, TRUE, Term, Terms};
use super::matched::{Matched, moved};
use super::pattern::Node;
use super::run::Access;
use super::value::Symbolic;

/// The members of the prelude's `Ordering`.
pub const ORDERINGS: &[&str] = &["not_atomic", "unordered", "monotonic", "acquire", "release", "acq_rel", "seq_cst"];
pub const MONOTONIC: u128 = 2;
const ACQUIRE: u128 = 3;
const RELEASE: u128 = 4;
const ACQ_REL: u128 = 5;
const SEQ_CST: u128 = 6;
pub const ORDERING_BITS: u32 = 4;

/// An instruction of a result.
pub struct Emitted {
    pub info: &'static InstInfo,
    pub inputs: Vec<Datum>,
    pub accesses: Vec<Access>,
    /// The matched instruction whose memory operand it has.
    pub source: Option<u8>,
    /// The type of its address, if it is a generic access.
    pub pointer: Option<Ty>,
}

/// What an ordering promises.
#[derive(Clone, Copy)]
struct Strength {
    is_indivisible: Term,
    /// All threads agree on the order of the accesses to its address.
    is_coherent: Term,
    acquires: Term,
    releases: Term,
    is_sequential: Term,
}

impl Strength {
    fn of(terms: &mut Terms, ordering: Term) -> Strength {
        let mut is_among = |members: &[u128]| {
            let each: Vec<_> = members.iter().map(|&member| terms.is(ordering, member)).collect();
            terms.any(each)
        };
        Strength {
            is_indivisible: is_among(&[1, MONOTONIC, ACQUIRE, RELEASE, ACQ_REL, SEQ_CST]),
            is_coherent: is_among(&[MONOTONIC, ACQUIRE, RELEASE, ACQ_REL, SEQ_CST]),
            acquires: is_among(&[ACQUIRE, ACQ_REL, SEQ_CST]),
            releases: is_among(&[RELEASE, ACQ_REL, SEQ_CST]),
            is_sequential: is_among(&[SEQ_CST]),
        }
    }

    /// What some instructions give as fences.
    fn of_all(terms: &mut Terms, fences: &[Strength]) -> Strength {
        let mut any = |part: fn(&Strength) -> Term| terms.any(fences.iter().map(part));
        let (acquires, releases) = (any(|each| each.acquires), any(|each| each.releases));
        let is_sequential = any(|each| each.is_sequential);
        Strength { is_indivisible: FALSE, is_coherent: FALSE, acquires, releases, is_sequential }
    }
}

/// Only what loads can acquire, and only what stores can release.
pub fn impossible(terms: &mut Terms, info: &InstInfo, ordering: Term) -> Term {
    let needs = [(ACQUIRE, Props::LOADS), (RELEASE, Props::STORES), (ACQ_REL, Props::LOADS | Props::STORES)];
    let lacking = needs.into_iter().filter(|each| !info.props.contains(each.1));
    let each: Vec<_> = lacking.map(|(member, _)| terms.is(ordering, member)).collect();
    terms.any(each)
}

/// The result keeps the order that each instruction which it replaces has.
pub fn claims(case: &mut Case, matched: &mut Matched, emitted: &[Emitted]) -> Going<Claims> {
    let (mut claims, pattern) = (Claims::default(), matched.pattern);
    // A search stops a compile, which a rule that may only lack a declaration must not.
    let is_undeclared = |new: &Emitted| new.info.orders.is_none() && new.info.props.intersects(Props::MEMORY);
    if !case.decider.has_solver() && emitted.iter().any(is_undeclared) {
        return Ok(claims);
    }
    for node in pattern.replaced().filter(|node| node.info.orders.is_some() || node.info.accesses > 0) {
        let needed = match node.info.orders {
            Some(orders) => {
                eval(case, orders, &mut |case: &mut Case, leaf| matched.read(case, moved(leaf, node.number)))?
            }
            None => Value::default(),
        };
        let needed = needed.unsigned(&mut case.terms, ORDERING_BITS);
        let is_used = !claims.0.is_empty();
        if node.info.accesses > 0 {
            keep_access(case, matched, node, needed, emitted, &mut claims)?;
        } else {
            keep_fence(case, matched, node, needed, emitted, &mut claims)?;
        }
        if !is_used && !claims.0.is_empty() && node.info.accesses > 0 {
            matched.mention(case, format!("ordering of {}", node.info.name), needed, Style::UnlessFirst(ORDERINGS));
        }
    }
    Ok(claims)
}

fn given(case: &mut Case, matched: &mut Matched, new: &Emitted) -> Going<Strength> {
    let ordering = match (new.info.orders, &new.accesses[..]) {
        (Some(orders), _) => {
            let mut operands = |case: &mut Case, leaf| match (leaf, new.source) {
                (Leaf::Operand(place), _) => Ok(place
                    .operand
                    .checked_sub(new.info.results)
                    .map_or_else(Value::default, |input| Value::vector(new.inputs[usize::from(input)].bits))),
                (Leaf::Mem { field: MemField::Ordering, .. }, Some(source)) => {
                    let ordering = matched.mem_field(case, source, MemField::Ordering)?;
                    Ok(Symbolic::unsigned(&mut case.terms, ordering).into())
                }
                _ => Ok(Value::default()),
            };
            eval(case, orders, &mut operands)?.unsigned(&mut case.terms, ORDERING_BITS)
        }
        // Every machine moves an aligned word at once.
        (None, &[only])
            if !new.info.props.contains(Props::GENERIC)
                && only.bytes.is_power_of_two()
                && 8 * only.bytes <= case.terms.width(only.address) =>
        {
            let is_aligned = only.is_aligned(&mut case.terms);
            let [relaxed, none] = [MONOTONIC, 0].map(|member| case.terms.constant(member, ORDERING_BITS));
            case.terms.ite(is_aligned, relaxed, none)
        }
        (None, _) => case.terms.constant(0, ORDERING_BITS),
    };
    Ok(Strength::of(&mut case.terms, ordering))
}

fn fences(case: &mut Case, matched: &mut Matched, emitted: &[Emitted]) -> Going<Strength> {
    let fences = emitted.iter().filter(|new| new.info.accesses == 0 && new.info.orders.is_some());
    let each: Vec<_> = fences.map(|new| given(case, matched, new)).collect::<Going<_>>()?;
    Ok(Strength::of_all(&mut case.terms, &each))
}

fn as_strong(terms: &mut Terms, needed: Strength, given: Strength) -> Term {
    let parts: [fn(Strength) -> Term; 3] = [|it| it.acquires, |it| it.releases, |it| it.is_sequential];
    let kept = parts.map(|part| terms.implies(part(needed), part(given)));
    terms.all(kept)
}

fn keep_fence(
    case: &mut Case,
    matched: &mut Matched,
    node: &Node,
    needed: Term,
    emitted: &[Emitted],
    claims: &mut Claims,
) -> Going<()> {
    let (needed, given) = (Strength::of(&mut case.terms, needed), fences(case, matched, emitted)?);
    let mut holds = as_strong(&mut case.terms, needed, given);
    // Against signal handlers, any machine's barrier is as good as a fence, but a generic fence only says what it does.
    let is_fence = |info: &InstInfo| info.name == "G_FENCE";
    if is_fence(node.info) && emitted.iter().all(|new| new.info.props.contains(Props::GENERIC)) {
        let needed = Strength::of(&mut case.terms, matched.immediates[&node.place(0)]);
        let fences = emitted.iter().filter(|new| is_fence(new.info));
        let each: Vec<_> = fences.map(|new| Strength::of(&mut case.terms, new.inputs[0].bits)).collect();
        let given = Strength::of_all(&mut case.terms, &each);
        let holds_locally = if each.is_empty() { TRUE } else { as_strong(&mut case.terms, needed, given) };
        holds = case.terms.and(holds, holds_locally);
    }
    claims.add(holds, || format!("the result orders less than `{}`", node.info.name));
    Ok(())
}

fn keep_access(
    case: &mut Case,
    matched: &mut Matched,
    node: &Node,
    needed: Term,
    emitted: &[Emitted],
    claims: &mut Claims,
) -> Going<()> {
    let needed = Strength::of(&mut case.terms, needed);
    let is_volatile = matched.mem_field(case, node.number, MemField::Volatile)?;
    let is_seen = case.terms.or(needed.is_indivisible, is_volatile);
    let mut carriers = (0..).zip(emitted).filter(|(_, new)| new.info.accesses > 0);
    let (Some((position, new)), None, false) = (carriers.next(), carriers.next(), is_seen == FALSE) else {
        let is_plain = case.terms.not(is_seen);
        claims.add(is_plain, || format!("the result does not make the access of `{}` as one", node.info.name));
        return Ok(());
    };

    let part = |accesses: &[Access], is_write| -> Vec<_> {
        accesses.iter().copied().filter(|access| access.is_write == is_write).collect()
    };
    let old = &matched.run.accesses;
    let [old_reads, old_writes, new_reads, new_writes] =
        [part(old, false), part(old, true), part(&new.accesses, false), part(&new.accesses, true)];
    let made = [covers(case, &new_reads, &old_reads), covers(case, &new_writes, &old_writes)];
    let (made, adds_none) = (case.terms.all(made), covers(case, &old_reads, &new_reads));
    let same = case.terms.and(made, adds_none);

    let own = given(case, matched, new)?;
    let (before, after) = (fences(case, matched, &emitted[..position])?, fences(case, matched, &emitted[position..])?);
    let terms = &mut case.terms;
    let fenced_both_ways = terms.and(before.is_sequential, after.is_sequential);
    let given = Strength {
        acquires: if node.info.props.contains(Props::LOADS) { terms.or(own.acquires, after.acquires) } else { TRUE },
        releases: if node.info.props.contains(Props::STORES) { terms.or(own.releases, before.releases) } else { TRUE },
        is_sequential: terms.or(own.is_sequential, fenced_both_ways),
        ..own
    };
    let is_atomic =
        [terms.implies(needed.is_indivisible, own.is_indivisible), terms.implies(needed.is_coherent, own.is_coherent)];
    let (old, new) = (node.info.name, new.info.name);
    claims.add(terms.implies(needed.is_indivisible, made), || {
        format!("`{new}` does not read and write all that an atomic `{old}` does")
    });
    claims.add(terms.implies(is_volatile, same), || {
        format!("`{new}` does not read and write just what a volatile `{old}` does")
    });
    claims.add(terms.all(is_atomic), || format!("`{old}` may be atomic, and `{new}` is not"));
    claims.add(as_strong(terms, needed, given), || format!("the result orders less than `{old}`"));
    Ok(())
}
