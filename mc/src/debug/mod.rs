//! Writes DWARF. Each function is described on the thread that compiles it, and the module's unit joins those.

mod facts;
mod holders;
pub(crate) mod lines;
mod locate;
mod routes;
mod scopes;
mod timeline;
mod transfers;
mod unit;
mod variables;

use std::ops::Range;

use tinsel_ir::debug::{DebugInfo, Entry, FunctionDebug, InlinedCall, Location, PointData};
use tinsel_ir::mir::{Block, Function, Inst, Module};
use tinsel_ir::op;
use tinsel_ir::tables::{Props, RuleSet};

use self::lines::Line;
use self::locate::Whereabouts;
use crate::spot::Spot;
use crate::unwind::registers::Registers;

/// What a debugger is told of one compiled function.
#[derive(Clone)]
pub(crate) struct Described {
    /// In order. Text has these among its instructions.
    pub lines: Vec<(Spot, Line)>,
    /// The first is the function's own, and each comes after its parent.
    scopes: Vec<Scope>,
    /// Stack objects count from here.
    frame_base: Whereabouts,
}

/// A function, an inlined call or a block.
#[derive(Clone)]
struct Scope {
    entry: Entry,
    parent: Option<usize>,
    /// Set for an inlined call.
    call: Option<Location>,
    /// It lies in one.
    is_inlined: bool,
    code: Vec<Range<Spot>>,
    variables: Vec<(Entry, Lifetime)>,
}

#[derive(Clone)]
enum Lifetime {
    /// It is in one place wherever it is in scope.
    Whole(Whereabouts),
    Ranges(Vec<(Range<Spot>, Whereabouts)>),
}

/// An instruction as a debugger sees it. One that comes from no place continues what is before it.
#[derive(Clone, Copy)]
struct Shown {
    inst: Inst,
    location: Location,
    has_own_location: bool,
    moment: Option<(Block, u32)>,
    /// The inlined call that the moment is in.
    call: Option<InlinedCall>,
}

fn show(function: &Function, debug: &FunctionDebug, rules: &RuleSet) -> Vec<Shown> {
    let mut code = Vec::<Shown>::new();
    let is_empty = |inst| {
        let opcode = function.opcode(inst);
        opcode != op::INLINEASM && (rules.props(opcode).contains(Props::GENERIC) || rules.inst(opcode).asm.is_empty())
    };
    let point = |inst| debug.at(function[inst].origin).filter(|_| !is_empty(inst));
    let is_timed = |point: &&PointData| point.moment.is_some() || point.is_blurred();
    for block in function.blocks() {
        let is_entry = Some(block) == function.entry();
        let first = function.insts(block).find_map(|inst| point(inst)?.location);
        // What stands before a block need not run before it.
        let unknown = code.last().map_or(debug.start, |last| last.location).without_line();
        let mut location = if is_entry { debug.start } else { first.unwrap_or(unknown) };
        let mut timed = function.insts(block).filter_map(point).find(is_timed);
        for inst in function.insts(block) {
            let own = point(inst).and_then(|point| point.location);
            timed = point(inst).filter(is_timed).or(timed);
            let (moment, call) = (timed.and_then(|it| it.moment), timed.and_then(|it| it.location?.inlined_at));
            location = own.unwrap_or(location);
            code.push(Shown { inst, location, has_own_location: own.is_some(), moment, call });
        }
    }
    code
}

impl Described {
    /// `None` unless both the function and its module have debug information.
    pub fn of(function: &Function, module: &Module, registers: &Registers) -> Option<Described> {
        let (debug, info): (&FunctionDebug, &DebugInfo) = (function.debug.as_deref()?, module.debug.as_deref()?);
        let mut code = show(function, debug, registers.machine.rules);
        let (lines, mut tree) = (lines::rows(&code, debug.start), scopes::Tree::of(&code, debug, info));
        let locator = locate::Locator::new(function, debug, module, registers, &mut code);
        variables::place(&mut tree, &code, debug, info, &locator);
        Some(Described { lines, scopes: tree.finish(), frame_base: locator.frame_base() })
    }

    /// The places that its entries name, which are all but those of its lines.
    pub fn for_each_spot(&mut self, mut visit: impl FnMut(&mut Spot)) {
        for scope in &mut self.scopes {
            let lifetimes = scope.variables.iter_mut().filter_map(|(_, lifetime)| match lifetime {
                Lifetime::Ranges(ranges) => Some(ranges),
                Lifetime::Whole(_) => None,
            });
            for range in scope.code.iter_mut().chain(lifetimes.flatten().map(|range| &mut range.0)) {
                visit(&mut range.start);
                visit(&mut range.end);
            }
        }
    }
}
