//! Decides which calls to inline.

use std::fmt;

use tinsel_ir::Context;
use tinsel_ir::mir::{Definition, Flags, Function, Inlining, Inst, Operand, Param, Passing, Symbol};
use tinsel_ir::op;

use super::callees::{Callee, Callees};
use super::landings::{self, Escape};
use super::size::{CALL, block_size};

/// How much larger than its call a callee may be, in instructions.
const USUAL_GROWTH: u32 = 25;
const HINTED_GROWTH: u32 = 50;
/// Likewise, where the call is estimated to run this often in each call of its function.
const HOT: (f32, u32) = (4.0, 60);
/// Code grows by nothing for a call that runs less often than this.
const COLD: f32 = 1.0 / 64.0;
/// What known arguments can add to those limits.
const MAX_SAVING: u32 = 40;
/// The largest function that is moved into its only caller.
const MAX_MOVED: u32 = 2000;
/// No caller grows past this, or past the second for what must be inlined.
const MAX_CALLER: [u32; 2] = [20_000, 200_000];
/// A larger frame, in bytes, would be held while the caller does other things, and on each level of a recursion.
const MAX_FRAME: u64 = 512;

/// Why a call stays.
#[derive(Clone, Copy)]
pub enum Refusal {
    Undefined,
    Because(&'static str),
    TooLarge { size: u32, limit: u32 },
}

impl fmt::Display for Refusal {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Refusal::Undefined => out.write_str("it is defined elsewhere"),
            Refusal::Because(reason) => out.write_str(reason),
            Refusal::TooLarge { size, limit } => {
                write!(out, "it has {size} instructions, and the limit here is {limit}")
            }
        }
    }
}

fn require(holds: bool, reason: &'static str) -> Result<(), Refusal> {
    holds.then_some(()).ok_or(Refusal::Because(reason))
}

pub struct Caller<'a> {
    context: &'a Context<'a>,
    callees: Option<&'a Callees>,
    /// With all that has been chosen so far.
    size: u32,
    /// It is short and has several calls, so it may be inlined itself if it stays so.
    should_stay_short: bool,
    /// Its own, or that of a callee that has been chosen.
    personality: Option<Symbol>,
}

impl<'a> Caller<'a> {
    pub fn new(function: &Function, context: &'a Context, callees: Option<&'a Callees>) -> Caller<'a> {
        let size = function.blocks().map(|block| block_size(function, block, context)).sum();
        let is_shared = callees.is_some_and(|callees| callees.calls_of(function.symbol) > 1);
        let should_stay_short = is_shared && size <= USUAL_GROWTH && function.attributes.inlining != Inlining::Never
            || is_shared && function.attributes.inlining == Inlining::Always;
        Caller { context, callees, size, should_stay_short, personality: function.attributes.personality }
    }

    /// The callee, if a call that runs so often is to be inlined.
    pub fn judge(&mut self, function: &Function, inst: Inst, frequency: f32) -> Result<&'a Callee, Refusal> {
        let (module, call) = (self.context.module, function.call(inst).ok_or(Refusal::Undefined)?);
        let (site, Operand::Symbol(symbol, 0)) = (&function.call_sites[call.site], call.callee) else {
            return Err(Refusal::Undefined);
        };
        if module[symbol].definition != Definition::Code {
            return Err(Refusal::Undefined);
        }
        let callees = self.callees.ok_or(Refusal::Because("functions are compiled one at a time"))?;
        let callee = callees.get(symbol).ok_or(Refusal::Because("it is part of a recursion with its caller"))?;
        let (own, theirs) = (&function.attributes, &callee.body.attributes);
        let wish = if site.inlining == Inlining::Usual { theirs.inlining } else { site.inlining };
        require(wish != Inlining::Never, "it is `noinline`")?;
        callee.obstacle.map_or(Ok(()), |reason| Err(Refusal::Because(reason)))?;
        let is_other = self.personality.zip(callee.personality).is_some_and(|(own, theirs)| own != theirs);
        require(!is_other, "it has another personality")?;
        if function[inst].flags.contains(Flags::LANDS) {
            let is_plain = landings::branch_of(function, inst, self.context.rules()).is_some();
            require(is_plain && callee.escape != Escape::ThroughPad, "an exception would pass two landing pads")?;
        }
        require(!own.naked, "its caller is naked")?;
        require(!site.must_tail_call, "the call must become a jump")?;
        let are_alike = |a: &[Param], b: &[Param]| {
            let copied =
                |param: &Param| matches!(param.passing, Passing::ByValue(_)).then_some((param.passing, param.align));
            a.iter().map(|param| (param.ty, copied(param))).eq(b.iter().map(|param| (param.ty, copied(param))))
        };
        let (asked, given) = (&site.signature, &callee.body.signature);
        let fits = are_alike(&asked.params, &given.params) && are_alike(&asked.results, &given.results);
        require(fits && !asked.nonsecure, "the call has another signature")?;
        let limit = MAX_CALLER[usize::from(wish == Inlining::Always)];
        require(self.size.saturating_add(callee.size) <= limit, "the caller would grow too large")?;
        require(theirs.stack_protector <= own.stack_protector || callee.frame == 0, "its stack is better protected")?;
        if wish != Inlining::Always {
            require(!own.no_optimize, "its caller is `optnone`")?;
            require(!own.calls_returns_twice, "its caller calls something that returns twice")?;
            let needs = |it: &tinsel_ir::mir::Attributes| (it.no_implicit_float, it.no_jump_tables);
            let is_same_machine =
                (&own.cpu, &own.features, needs(own)) == (&theirs.cpu, &theirs.features, needs(theirs));
            require(is_same_machine, "it is compiled for another CPU or with other options")?;
            let section = &module[symbol].section;
            require(section.is_none() || *section == module[function.symbol].section, "it belongs in another section")?;
            require(callee.frame <= MAX_FRAME, "its frame is large")?;
            let is_moved = callees.is_called_once(symbol);
            require(is_moved && !self.should_stay_short || !callee.defines_labels, "its assembly may define a label")?;
            let limit = match is_moved && !self.should_stay_short {
                true => MAX_MOVED,
                false => self.limit(function, call.arguments, callee, wish, frequency),
            };
            if callee.size > limit {
                return Err(Refusal::TooLarge { size: callee.size, limit });
            }
        }
        self.size += callee.size;
        self.personality = self.personality.or(callee.personality);
        Ok(callee)
    }

    fn limit(
        &self,
        function: &Function,
        arguments: &[Operand],
        callee: &Callee,
        wish: Inlining,
        frequency: f32,
    ) -> u32 {
        let is_known = |argument: &Operand| {
            let def = argument.value().and_then(|value| function.def(function.base_and_offset(value).0));
            def.is_some_and(|def| {
                matches!(function.opcode(def), op::G_CONSTANT | op::G_FRAME_INDEX | op::G_GLOBAL_VALUE)
            })
        };
        let savings = arguments.iter().zip(&callee.savings).filter(|(argument, _)| is_known(argument));
        let saving = savings.map(|(_, &saving)| saving).sum::<u32>().min(MAX_SAVING);
        let growth = match wish {
            _ if self.context.prefers_size() || frequency < COLD => return CALL + arguments.len() as u32 + saving / 2,
            _ if frequency >= HOT.0 => HOT.1,
            Inlining::Hinted => HINTED_GROWTH,
            _ => USUAL_GROWTH,
        };
        CALL + arguments.len() as u32 + growth + saving
    }
}
