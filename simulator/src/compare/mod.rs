//! Checks compiled forms of a function against the function itself.

mod observation;

use fastrand::Rng;
use tinsel_ir::mir::{Function, Operand, Passing, Symbol};
use tinsel_ir::{Error, Result, op};

use self::observation::Observation;
use crate::memory::Zone;
use crate::program::insts;
use crate::samples::{self, Style};
use crate::{Datum, Fault, FaultKind, Image, Program, Simulator};

/// A call that takes the input longer than this is dropped.
const INPUT_STEPS: u64 = 3000;
/// How many calls may be drawn for each one that is kept.
const ATTEMPTS: usize = 8;
/// How many calls to keep in which nothing defined comes out. They can still show a fault.
const BLIND_TRIALS: usize = 3;
/// Moves stack objects, so that every byte of their addresses changes.
const STACK_SHIFT: u64 = 0x0101_0140;

#[derive(Clone)]
struct Trial {
    arguments: Vec<Datum>,
    seed: u64,
    style: Style,
}

/// What a function does on seeded arguments and memory, as far as that is defined.
///
/// Pointers point into memory that is filled from the seed. A function that nothing defines stands in for any: its
/// calls are recorded, and it changes the byte at each pointer that it is given.
pub struct Oracle<'a> {
    image: &'a Image<'a>,
    function: Symbol,
    trials: Vec<(Trial, Observation)>,
}

impl<'a> Oracle<'a> {
    /// Runs a function of the input on up to `count` sets of edge and random arguments for which it is defined,
    /// and on as many more round the constants that it holds.
    ///
    /// # Errors
    /// If there is no such set, or the simulator cannot run the function.
    pub fn new(image: &'a Image<'a>, input: &Program, function: Symbol, count: usize, seed: u64) -> Result<Oracle<'a>> {
        let name = image.name(function);
        let body =
            input.function(function).ok_or_else(|| Error::new(format!("the function `{name}` is not defined")))?;
        let mut oracle = Oracle { image, function, trials: Vec::new() };
        let (mut rng, constants) = (Rng::with_seed(seed), constants(body));
        let has_inputs = !body.signature.params.is_empty() || image.module.symbols().len() > input.functions.len();
        let (count, mut blind, mut last_fault) = (if has_inputs { count } else { 1 }, 0, None);
        for attempt in 0..count * ATTEMPTS {
            let trial = oracle.draw(body, &constants, Style::ALL[attempt % Style::ALL.len()], &mut rng);
            match oracle.expect(input, &trial) {
                Ok(expected) if expected.shows_something() => oracle.trials.push((trial, expected)),
                Ok(expected) if blind < BLIND_TRIALS => {
                    blind += 1;
                    oracle.trials.push((trial, expected));
                }
                Ok(_) => {}
                Err(fault) if fault.kind() == FaultKind::Unsupported => return Err(fault.into()),
                Err(fault) => last_fault = Some(fault),
            }
            if oracle.trials.len() >= count + blind {
                break;
            }
        }
        // A comparison that is off by one shows only at its constant.
        let mut boundaries: Vec<_> =
            constants.iter().flat_map(|&at| [-1, 0, 1].map(|step| at.wrapping_add(step))).collect();
        rng.shuffle(&mut boundaries);
        for &boundary in boundaries.iter().take(count) {
            let mut trial = oracle.draw(body, &constants, Style::Mixed, &mut rng);
            let integers =
                trial.arguments.iter_mut().filter(|argument| argument.ty.is_scalar() && argument.ty.bits() > 1);
            let mut integers = integers.peekable();
            if integers.peek().is_none() {
                break;
            }
            for (index, argument) in integers.enumerate() {
                if index == 0 || rng.bool() {
                    *argument = Datum::from_bits(argument.ty, boundary as u128);
                }
            }
            oracle.trials.extend(oracle.expect(input, &trial).ok().map(|expected| (trial, expected)));
        }
        match last_fault.filter(|_| oracle.trials.is_empty()) {
            Some(fault) => {
                Err(Error::from(fault).note(format!("`{name}` stops on every set of arguments that was tried")))
            }
            None => Ok(oracle),
        }
    }

    /// Makes the recorded calls in another form of the program.
    ///
    /// # Errors
    /// The first call that differs in its results, output, calls or memory, or touches memory that the input does not.
    pub fn check(&self, program: &Program) -> Result<()> {
        for (trial, expected) in &self.trials {
            let mut simulator = self.simulator(program, trial, 200 * expected.steps + 500_000);
            let found = Observation::of(&mut simulator, self.function, &trial.arguments).map_err(Error::from);
            let difference = found.and_then(|found| expected.allows(&found, &mut simulator).map_err(Error::new));
            difference.map_err(|error| {
                let arguments: Vec<_> = trial.arguments.iter().map(Datum::to_string).collect();
                error.note(format!("for the call {}({})", self.image.name(self.function), arguments.join(", ")))
            })?;
        }
        Ok(())
    }

    fn simulator<'s>(&'s self, program: &'s Program, trial: &Trial, steps: u64) -> Simulator<'s> {
        let mut simulator = Simulator::new(self.image, program).with_step_limit(steps).with_seed(trial.seed);
        simulator.memory.seed(trial.seed, trial.style);
        simulator.external_seed = Some(trial.seed);
        simulator.volatile_accesses = Some(Vec::new());
        simulator
    }

    fn expect(&self, input: &Program, trial: &Trial) -> Result<Observation, Fault> {
        let observe = |shift: u64| {
            let mut simulator = self.simulator(input, trial, INPUT_STEPS).strict(true);
            simulator.memory.reserve(Zone::Locals, shift, 1)?;
            Observation::of(&mut simulator, self.function, &trial.arguments)
        };
        let mut expected = observe(0)?;
        if expected.uses_stack {
            let shift = if self.image.pointer.bits() == 16 { STACK_SHIFT & 0xffff } else { STACK_SHIFT };
            let is_alike = expected.forget_differences(&observe(shift)?);
            is_alike.ok_or_else(|| Fault::undefined("what the function does depends on where the stack is"))?;
        }
        Ok(expected)
    }

    fn draw(&self, function: &Function, constants: &[i64], style: Style, rng: &mut Rng) -> Trial {
        let params = &function.signature.params;
        let is_invariant = |inst| function.mems(inst).iter().any(|mem| mem.invariant);
        let may_alias = self.image.module.tbaa.tags.is_empty()
            && params.iter().all(|param| !param.noalias && param.passing == Passing::Direct)
            && !insts(function).any(is_invariant);
        let mut arguments: Vec<Datum> = Vec::new();
        for param in params {
            let mut argument = samples::datum(param.ty, param.align.bytes(), style, constants, rng);
            // Comparisons and alias queries go wrong on equal and nearly equal values.
            let earlier = rng.choice(&arguments).filter(|earlier| earlier.ty == param.ty);
            if let Some(earlier) =
                earlier.filter(|_| rng.u8(..5) == 0 && (may_alias || !param.ty.element().is_pointer()))
            {
                argument = earlier.clone();
                let word = &mut argument.words[0];
                if param.ty.element().is_pointer() {
                    word.bits =
                        (word.bits + [0, 0, 1, 2, 4, 8][rng.usize(..6)]).next_multiple_of(param.align.bytes().into());
                } else if rng.bool() {
                    word.bits ^= 1 << rng.u32(..word.width);
                }
            }
            arguments.push(argument);
        }
        Trial { arguments, seed: rng.u64(..), style }
    }
}

fn constants(function: &Function) -> Vec<i64> {
    let holds_numbers = |&inst: &_| !matches!(function.opcode(inst), op::G_ICMP | op::G_FCMP | op::G_FCONSTANT);
    let operands = insts(function).filter(holds_numbers).flat_map(|inst| function.operands(inst));
    let mut constants: Vec<_> = operands.copied().filter_map(Operand::imm).collect();
    constants.sort_unstable();
    constants.dedup();
    constants
}
