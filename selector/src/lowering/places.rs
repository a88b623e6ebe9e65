//! Remembers where the values of recent signatures travel, since a program has few.

use std::cell::RefCell;
use std::rc::Rc;

use tinsel_ir::mir::Signature;
use tinsel_ir::tables::UnitSet;
use tinsel_ir::{Machine, Result};

use super::Assignment;

const REMEMBERED: usize = 256;

thread_local! {
    /// Each signature has one place, by its types.
    static RECENT: RefCell<[Option<Rc<Places>>; REMEMBERED]> = const { RefCell::new([const { None }; _]) };
}

/// Where the parameters and the results of a signature travel on a machine.
pub(super) struct Places {
    machine: Machine,
    pub signature: Signature,
    pub params: Assignment,
    /// The registers that those take.
    pub param_units: UnitSet,
    /// `None` if they are returned through memory.
    pub results: Option<Assignment>,
}

impl Places {
    pub fn of(machine: &Machine, signature: &Signature) -> Result<Rc<Places>> {
        const MIXER: u32 = 0x9e37_79b9;
        let start =
            signature.results.first().map_or(0, |result| result.ty.0) ^ signature.variadic.map_or(0, |named| !named);
        let hash =
            signature.params.iter().fold(start, |hash, param| (hash.rotate_left(5) ^ param.ty.0).wrapping_mul(MIXER));
        RECENT.with_borrow_mut(|recent| {
            let place = &mut recent[(hash.wrapping_mul(MIXER) >> (u32::BITS - REMEMBERED.ilog2())) as usize];
            if let Some(known) =
                place.as_ref().filter(|known| known.signature == *signature && known.machine == *machine)
            {
                return Ok(known.clone());
            }
            let (results, params) =
                (Assignment::of_results(machine, signature)?, Assignment::of_params(machine, signature)?);
            let param_units = params.units(machine.rules);
            let places = Places { machine: *machine, signature: signature.clone(), params, param_units, results };
            Ok(place.insert(Rc::new(places)).clone())
        })
    }
}
