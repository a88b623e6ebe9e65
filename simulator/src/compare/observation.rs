//! All that can be seen of one call from outside.

use std::collections::{BTreeMap, BTreeSet};

use tinsel_ir::mir::{Symbol, Ty};

use crate::execute::ExternalCall;
use crate::memory::Touch;
use crate::volatile::{self, VolatileAccess};
use crate::word::Word;
use crate::{Datum, Fault, FaultKind, Simulator};

pub struct Observation {
    /// The results, or the trap or exit that came first.
    ending: Result<Vec<Datum>, FaultKind>,
    output: Vec<u8>,
    calls: Vec<ExternalCall>,
    touches: Vec<Touch>,
    volatile_accesses: Option<Vec<VolatileAccess>>,
    /// What each byte that was written outside the stack holds at the end.
    written: BTreeMap<u64, Word>,
    pub steps: u64,
    pub uses_stack: bool,
}

fn bytes(touch: &Touch) -> std::ops::Range<u64> {
    touch.address..touch.address + touch.size
}

fn list(data: &[Datum]) -> String {
    data.iter().map(Datum::to_string).collect::<Vec<_>>().join(", ")
}

fn all_allowed(expected: &[Datum], found: &[Datum]) -> bool {
    expected.len() == found.len() && expected.iter().zip(found).all(|(expected, found)| expected.allows(found))
}

fn byte(word: Word) -> Datum {
    Datum { ty: Ty::S8, words: [word].into() }
}

/// A run that is not strict does not keep track of what is undefined, so only the bits mean anything.
fn plain(data: &[Datum]) -> Vec<Datum> {
    data.iter()
        .map(|datum| Datum { ty: datum.ty, words: datum.words.iter().map(|word| word.value().into()).collect() })
        .collect()
}

impl Observation {
    pub fn of(simulator: &mut Simulator, function: Symbol, arguments: &[Datum]) -> Result<Observation, Fault> {
        let ending = match simulator.call(function, arguments) {
            Err(fault) if !matches!(fault.kind(), FaultKind::Trap | FaultKind::Exit(_)) => return Err(fault),
            ending => ending.map_err(|fault| fault.kind()),
        };
        let touches = std::mem::take(&mut simulator.memory.touches);
        let written = touches.iter().filter(|touch| touch.writes).flat_map(bytes);
        Ok(Observation {
            ending,
            output: simulator.take_output(),
            calls: std::mem::take(&mut simulator.external_calls),
            written: written.map(|address| (address, simulator.memory.peek(address, 1))).collect(),
            touches,
            volatile_accesses: simulator.volatile_accesses.take(),
            steps: simulator.steps,
            uses_stack: simulator.memory.has_had_locals,
        })
    }

    pub fn shows_something(&self) -> bool {
        self.ending.as_ref().map_or(true, |results| results.iter().any(Datum::has_defined_bits))
            || self.written.values().any(|byte| byte.undefined != 0xff)
            || !self.output.is_empty()
            || !self.calls.is_empty()
    }

    /// Makes undefined whatever differs in a run with the stack elsewhere. `None` if that run took another way.
    pub fn forget_differences(&mut self, other: &Observation) -> Option<()> {
        let is_alike = self.touches == other.touches && self.output == other.output && self.steps == other.steps;
        let forget = |own: &mut [Datum], other: &[Datum]| {
            own.iter_mut().zip(other).filter(|(own, other)| !own.allows(other)).for_each(|(own, _)| own.forget());
        };
        if let (Ok(own), Ok(other)) = (&mut self.ending, &other.ending) {
            forget(own, other);
        }
        self.calls.iter_mut().zip(&other.calls).for_each(|(own, other)| forget(&mut own.seen, &other.seen));
        for (own, other) in self.written.values_mut().zip(other.written.values()) {
            own.undefined |= if (own.bits ^ other.bits) & !own.undefined == 0 { 0 } else { 0xff };
        }
        is_alike.then_some(())
    }

    /// Says how another run of the same call differs. `simulator` made that run.
    pub fn allows(&self, found: &Observation, simulator: &mut Simulator) -> Result<(), String> {
        let describe = |ending: &Result<Vec<Datum>, FaultKind>| match ending {
            Ok(results) => format!("returns ({})", list(results)),
            Err(FaultKind::Exit(status)) => format!("exits with status {status}"),
            Err(_) => "traps".to_owned(),
        };
        match (&self.ending, &found.ending) {
            (Ok(expected), Ok(found)) if all_allowed(expected, found) => {}
            (Err(expected), Err(found)) if expected == found => {}
            (expected, found) => return Err(format!("it {}, but the input {}", describe(found), describe(expected))),
        }
        if self.output != found.output {
            let [found, expected] = [&found.output, &self.output].map(|text| String::from_utf8_lossy(text));
            return Err(format!("it prints {found:?}, but the input prints {expected:?}"));
        }
        self.allows_calls(found, simulator)?;
        if let (Some(expected), Some(found)) = (&self.volatile_accesses, &found.volatile_accesses) {
            volatile::compare(expected, found)?;
        }
        // What a trap leaves in memory is not promised.
        if self.ending.is_ok() { self.allows_accesses(found, simulator) } else { Ok(()) }
    }

    fn allows_calls(&self, found: &Observation, simulator: &Simulator) -> Result<(), String> {
        for index in 0..self.calls.len().max(found.calls.len()) {
            let (expected, found) = (self.calls.get(index), found.calls.get(index));
            if expected.zip(found).is_some_and(|(a, b)| a.callee == b.callee && all_allowed(&a.seen, &b.seen)) {
                continue;
            }
            let describe = |call: Option<&ExternalCall>, seen: fn(&[Datum]) -> Vec<Datum>| {
                call.map_or("nothing".into(), |call| {
                    format!("{}({})", simulator.image.name(call.callee), list(&seen(&call.seen)))
                })
            };
            let (found, expected) = (describe(found, plain), describe(expected, <[_]>::to_vec));
            return Err(format!(
                "it calls {found}, but the input calls {expected} (a pointer is followed by the byte there)"
            ));
        }
        Ok(())
    }

    fn allows_accesses(&self, found: &Observation, simulator: &mut Simulator) -> Result<(), String> {
        if let Some(address) = found.written.keys().find(|address| !self.written.contains_key(address)) {
            return Err(format!("it writes the byte at {address:#x}, which the input does not"));
        }
        for (&address, &expected) in &self.written {
            let (expected, found) = (byte(expected), byte(simulator.memory.peek(address, 1).value().into()));
            if !expected.allows(&found) {
                return Err(format!("it leaves {found} in the byte at {address:#x}, but the input leaves {expected}"));
            }
        }
        // Globals have bounds of their own, and an aligned load cannot fault where one of its bytes does not.
        let touched: BTreeSet<u64> = self.touches.iter().flat_map(bytes).collect();
        let is_safe = |touch: &&Touch| {
            let is_aligned = touch.size.is_power_of_two() && touch.address.is_multiple_of(touch.size);
            let known = bytes(touch).filter(|address| touched.contains(address)).count() as u64;
            known == touch.size || is_aligned && known > 0 || simulator.memory.zone_of(touch.address).is_some()
        };
        match found.touches.iter().find(|touch| !is_safe(touch)) {
            Some(Touch { address, size, .. }) => {
                Err(format!("its {size}-byte load at {address:#x} reads what the input does not"))
            }
            None => Ok(()),
        }
    }
}
