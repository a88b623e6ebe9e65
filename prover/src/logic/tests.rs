//! Every step that transforms a formula is checked on random terms against plain evaluation.

use std::time::Duration;

use fastrand::Rng;
use tinsel_tables::Function;

use super::cone::{Cone, Finding, Reach};
use super::diagram::Diagrams;
use super::guess::interesting;
use super::propagate::Solved;
use super::smtlib::script;
use super::solver::{Answer, Effort, Session};
use super::term::{COUNT_BITS, Node};
use super::*;

const WIDTHS: [u32; 9] = [1, 2, 3, 8, 13, 16, 32, 64, 128];
const BINARY: [Op; 13] = {
    use Op::*;
    [And, Or, Xor, Add, Sub, Mul, UDiv, URem, SDiv, SRem, Shl, LShr, AShr]
};
const SAMPLES: usize = 6;

/// Builds random terms, and beside each the values that it must have for some models.
struct Generator {
    terms: Terms,
    random: Rng,
    models: [Model; SAMPLES],
    made: Vec<(Term, [u128; SAMPLES])>,
}

impl Generator {
    fn new(seed: u64) -> Generator {
        Generator { terms: Terms::new(), random: Rng::with_seed(seed), models: Default::default(), made: Vec::new() }
    }

    fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.random.usize(..options.len())]
    }

    fn leaf(&mut self, width: u32) -> (Term, [u128; SAMPLES]) {
        let earlier: Vec<_> = self.made.iter().copied().filter(|made| self.terms.width(made.0) == width).collect();
        match self.random.u8(..4) {
            0 => {
                let value = interesting(&mut self.random, width);
                (self.terms.constant(value, width), [value; SAMPLES])
            }
            1 | 2 if !earlier.is_empty() => self.pick(&earlier),
            _ => {
                let variable = self.terms.fresh(width);
                let values = std::array::from_fn(|_| interesting(&mut self.random, width));
                for (model, value) in self.models.iter_mut().zip(values) {
                    model.insert(variable, value);
                }
                self.made.push((variable, values));
                (variable, values)
            }
        }
    }

    fn term(&mut self, width: u32, depth: u32) -> (Term, [u128; SAMPLES]) {
        let other = self.pick(&WIDTHS);
        let (op, widths) = match self.random.u8(..12) {
            _ if depth == 0 => return self.leaf(width),
            0 => (self.pick(&[Op::Not, Op::Reverse]), vec![width]),
            1 => (Op::Ite, vec![1, width, width]),
            2 | 3 if other > width => {
                (Op::Extract(self.random.u32(..=other - width) * self.random.u32(..2)), vec![other])
            }
            2 if other < width => (Op::SExt, vec![other]),
            3 | 4 if other < width => (Op::Concat, vec![width - other, other]),
            5..=9 if width == 1 => (self.pick(&[Op::Eq, Op::Eq, Op::ULt, Op::SLt]), vec![other, other]),
            5 if width == COUNT_BITS => (self.pick(&[Op::Clz, Op::Ctz, Op::Popcount]), vec![other]),
            6 if other >= 16 => (Op::Float(self.pick(&[Function::FToS, Function::FToU]), 0), vec![other]),
            7 => (self.pick(&[Op::Add, Op::Sub, Op::Mul]), vec![width, width]),
            _ => (self.pick(&BINARY), vec![width, width]),
        };
        let (mut node, mut operands) = (Node { op, width, args: [FALSE; 3] }, [[0; SAMPLES]; 3]);
        for (index, width) in widths.into_iter().enumerate() {
            let depth = self.random.u32(depth.saturating_sub(2)..depth);
            (node.args[index], operands[index]) = self.term(width, depth);
        }
        let values = std::array::from_fn(|sample| self.terms.apply(node, operands.map(|operand| operand[sample])));
        let made = (self.terms.build(node), values);
        self.made.push(made);
        made
    }

    fn values(&self, term: Term) -> [u128; SAMPLES] {
        self.models.each_ref().map(|model| self.terms.eval(term, model))
    }
}

#[test]
fn simplifying_keeps_values_and_facts_are_true() {
    for seed in 0..20_000 {
        let mut generator = Generator::new(seed);
        generator.terms.keeps_whole = seed % 3 == 0;
        let width = generator.pick(&WIDTHS);
        let (root, expected) = generator.term(width, 5);
        for &(term, values) in &generator.made {
            assert_eq!(generator.values(term), values, "seed {seed}: {:?}", generator.terms.node(term));
            let (facts, width) = (generator.terms.facts(term), generator.terms.width(term));
            for value in values {
                let top = value >> (width - facts.sign_bits);
                assert!(value & facts.zeros == 0 && !value & facts.ones == 0, "seed {seed}");
                assert!(top == 0 || top == mask(facts.sign_bits), "seed {seed}");
            }
        }
        let merged = generator.terms.merge_polynomials(root);
        assert_eq!(generator.values(merged), expected, "seed {seed}: algebra");
        if seed % 8 == 0 {
            let lowered = generator.terms.lower(root);
            assert_eq!(generator.values(lowered), expected, "seed {seed}: lowering");
        }
    }
}

#[test]
fn propagating_keeps_models() {
    for seed in 0..10_000 {
        let mut generator = Generator::new(seed);
        let parts: Vec<_> = (0..3).map(|_| generator.term(1, 3).0).collect();
        let formula = generator.terms.all(parts);
        let mut solved = Solved::default();
        let simplified = generator.terms.propagate(formula, &mut solved);
        for mut model in generator.models.clone() {
            solved.carry_over(&generator.terms, &mut model);
            let (was_model, is_model) =
                (generator.terms.eval(formula, &model), generator.terms.eval(simplified, &model));
            assert!(was_model <= is_model, "seed {seed}: a model was lost");
            solved.complete(&generator.terms, &mut model);
            assert!(is_model <= generator.terms.eval(formula, &model), "seed {seed}: a model was made up");
        }
    }
}

#[test]
fn diagrams_compute_what_terms_evaluate_to() {
    let mut diagrams = Diagrams::default();
    let (mut held, mut failed) = (0, 0);
    for seed in 0..4_000 {
        let mut generator = Generator::new(seed);
        let width = generator.pick(&WIDTHS[..4]);
        let (term, values) = generator.term(width, 3);
        let (terms, model) = (&mut generator.terms, &generator.models[0]);
        let mut pins = Vec::new();
        for (&variable, &value) in model {
            let value = terms.like(variable, value);
            pins.push(terms.eq(variable, value));
        }
        for (value, is_right) in [(values[0], true), (values[0] ^ 1, false)] {
            let roots = [vec![term, terms.like(term, value)], pins.clone()].concat();
            match Cone::new(terms, &roots, Reach::Shared(usize::MAX)).decide(terms, &mut diagrams, 20_000) {
                Finding::Holds if is_right => held += 1,
                Finding::Holds => panic!("seed {seed}"),
                Finding::Fails(_) => failed += usize::from(is_right),
                Finding::TooLarge => {}
            }
        }
    }
    // Those that fail have an operation that diagrams leave free.
    assert!(held > 1_500 && failed < held, "{held} held and {failed} failed");
}

#[test]
fn lemmas_equate_only_what_is_equal() {
    let (mut lemmas, mut shown) = (Lemmas::default(), 0);
    for seed in 0..4_000 {
        let mut generator = Generator::new(seed);
        generator.terms.keeps_whole = seed % 2 == 0;
        let width = generator.pick(&WIDTHS);
        let [(a, of_a), (b, of_b), (fact, holds)] = [width, width, 1].map(|width| generator.term(width, 2));
        lemmas.budget = 200_000;
        if a != b && lemmas.are_equal_given(&generator.terms, a, b, [fact].into_iter()) {
            assert!((0..SAMPLES).all(|sample| holds[sample] == 0 || of_a[sample] == of_b[sample]), "seed {seed}");
            shown += 1;
        }
    }
    assert!(shown > 10, "only {shown} were shown");
}

#[test]
fn a_wide_product_is_the_sum_of_its_partial_products() {
    let terms = &mut Terms::new();
    let (a, b) = (terms.var("a", 64), terms.var("b", 64));
    let [(ah, al), (bh, bl)] = [a, b].map(|whole| terms.split(whole, 32));
    let [wide_al, wide_bl] = [al, bl].map(|low| terms.zext(low, 64));
    let [lows, first, second] = [(wide_al, wide_bl), (al, bh), (ah, bl)].map(|(x, y)| terms.mul(x, y));
    let ((carried, low), cross) = (terms.split(lows, 32), terms.add(first, second));
    for (high, is_right) in [(terms.add(carried, cross), true), (cross, false)] {
        let (halves, whole) = (terms.concat(high, low), terms.mul(a, b));
        let equal = terms.eq(halves, whole);
        assert_eq!(terms.merge_polynomials(equal) == TRUE, is_right);
    }
}

/// With its inputs fixed, the solver must find that a term has its value and no other, abstracted or not.
#[test]
#[ignore = "needs z3"]
fn the_solver_reads_terms_as_they_evaluate() {
    let solver = Solver { command: "z3".to_owned(), timeout: Duration::from_secs(60) };
    let mut session = Session::new(&solver);
    for seed in 0..400 {
        let mut generator = Generator::new(seed);
        let width = generator.pick(&WIDTHS[..6]);
        let (root, expected) = generator.term(width, 3);
        let terms = &mut generator.terms;
        let inputs: Vec<_> = generator.models[0].iter().map(|(&variable, &value)| terms.is(variable, value)).collect();
        let (inputs, is_expected) = (terms.all(inputs), terms.is(root, expected[0]));
        let (right, wrong) = (terms.and(inputs, is_expected), terms.and_not(inputs, is_expected));
        let abstracted = terms.abstracted(right).unwrap_or(right);
        for (formula, is_possible) in [(abstracted, true), (wrong, false)] {
            let lowered = terms.lower(formula);
            let answer = session.check(&script(terms, lowered, &[]), Effort::Full).unwrap();
            assert!(matches!((answer, is_possible), (Answer::Sat(_), true) | (Answer::Unsat, false)), "seed {seed}");
        }
    }
}
