//! What unwinders and debuggers are told of the function that is being written.

use tinsel_ir::mir::{Function, Module};
use tinsel_ir::tables::platform::Key;
use tinsel_ir::{Error, Result};

use crate::Output;
use crate::debug::Described;
use crate::format::Format;
use crate::layout::Layout;
use crate::spot::{Spot, Stops};
use crate::unwind::registers::Registers;
use crate::unwind::{self, FrameSections, Unwinding, Walker, frames};

/// Keep one for each thread, so that its storage is reused.
#[derive(Default)]
pub(crate) struct Describer {
    registers: Option<Registers>,
    walker: Walker,
}

#[derive(Default)]
pub(crate) struct Descriptions {
    pub unwinding: Option<Box<Unwinding>>,
    pub debug: Option<Box<Described>>,
}

impl Describer {
    /// Describes a function that has no literal pools yet, and gives `stops` the places that this names.
    pub fn describe(
        &mut self,
        function: &Function,
        module: &Module,
        format: &Format,
        output: Output,
        stops: &mut Stops,
    ) -> Result<Descriptions> {
        stops.reset(function.inst_count());
        let is_needed = function.attributes.unwind_table || function.attributes.personality.is_some();
        if !is_needed && module.debug.is_none() {
            return Ok(Descriptions::default());
        }
        if function.debug.as_ref().zip(module.debug.as_ref()).is_some_and(|(own, info)| !own.belongs_to(info)) {
            return Err(Error::new("the function's debug information is of another module"));
        }
        let machine = format.cpu.machine();
        self.registers.take_if(|known| known.machine != machine);
        let registers = self.registers.get_or_insert_with(|| {
            self.walker.turn_to(machine.rules);
            Registers::new(format)
        });
        let mut rules = self.walker.rules(function, registers);
        if !FrameSections::describe(is_needed, module, format) {
            rules = Vec::new();
        }
        let opcodes = format.get(Key::Ehabi).filter(|_| is_needed).and_then(|_| self.walker.opcodes(registers));
        let unwinding = Unwinding { is_needed, rules, opcodes, handlers: unwind::calls(function, machine.rules)? };
        let mut all = Descriptions {
            unwinding: Some(Box::new(unwinding)),
            debug: Described::of(function, module, registers).map(Box::new),
        };
        let (mut spots, lines) =
            (Vec::new(), if output == Output::Object { Vec::new() } else { all.take_directives(module) });
        all.for_each_spot(|spot| spots.push(*spot));
        match output {
            Output::Object => stops.set(spots.into_iter()),
            _ => stops.set_text(spots, lines, function.symbol, module),
        }
        Ok(all)
    }
}

impl Descriptions {
    /// Text has its frame's rules and its lines among its instructions.
    fn take_directives(&mut self, module: &Module) -> Vec<(Spot, Vec<u8>)> {
        let version = module.debug.as_ref().map_or(0, |info| info.version);
        let rules = self.unwinding.iter_mut().flat_map(|unwinding| unwinding.rules.drain(..));
        let lines = self.debug.iter_mut().flat_map(|debug| debug.lines.drain(..));
        let rules = rules.map(|(spot, rule)| (spot, frames::directive(&rule)));
        rules.chain(lines.map(|(spot, line)| (spot, line.directive(version)))).collect()
    }

    fn for_each_spot(&mut self, mut visit: impl FnMut(&mut Spot)) {
        if let Some(unwinding) = &mut self.unwinding {
            unwinding.rules.iter_mut().for_each(|rule| visit(&mut rule.0));
            for call in unwinding.handlers.iter_mut().flat_map(|handlers| &mut handlers.calls) {
                [&mut call.start, &mut call.end].into_iter().chain(&mut call.pad).for_each(&mut visit);
            }
        }
        if let Some(debug) = &mut self.debug {
            debug.lines.iter_mut().for_each(|line| visit(&mut line.0));
            debug.for_each_spot(visit);
        }
    }

    /// Turns the places in machine code into offsets.
    pub fn resolve(&mut self, stops: &Stops, layout: &Layout) {
        self.for_each_spot(|spot| stops.resolve(spot, layout));
    }
}
