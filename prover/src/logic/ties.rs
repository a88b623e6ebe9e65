//! Looks for the floats on which rounding twice goes wrong: a result just beside the middle of two neighbours.
//!
//! Operands with few digits make exact ties common, and one that is far smaller than the others then tips the balance.

use tinsel_tables::Function;

use super::eval::{Model, Program};
use super::term::{Op, Term, Terms, mask};

const TRIALS: usize = 20_000;

impl Terms {
    /// A model of a formula that converts between floats. What is no float is zero in it.
    pub fn find_among_ties(&self, formula: Term) -> Option<Model> {
        let nodes: Vec<_> = self.reachable(&[formula]).into_iter().map(|term| self.node(term)).collect();
        nodes.iter().find(|node| matches!(node.op, Op::Float(Function::FConvert, _)))?;
        let on_floats = nodes.iter().filter(
            |node| matches!(node.op, Op::Float(function, _) if !matches!(function, Function::SToF | Function::UToF)),
        );
        let floats: Vec<_> =
            on_floats.flat_map(|node| node.operands()).copied().filter(|&term| self.is_var(term)).collect();
        let (mut program, mut random, mut model) =
            (Program::new(self, formula), fastrand::Rng::with_seed(0), Model::default());
        for _ in 0..TRIALS {
            model.extend(floats.iter().map(|&float| (float, short_float(&mut random, self.width(float)))));
            if program.run(self, &model) == 1 {
                return Some(model);
            }
        }
        None
    }
}

fn short_float(random: &mut fastrand::Rng, width: u32) -> u128 {
    let digits = Terms::fraction_bits(width);
    let (top, unused) = (mask(width - 1 - digits), random.u32(..=digits));
    let fraction = (random.u128(..) | 1) << unused & mask(digits);
    let exponent = if random.bool() { top / 2 + random.u128(..8) } else { random.u128(..top) };
    u128::from(random.bool()) << (width - 1) | exponent << digits | fraction
}
