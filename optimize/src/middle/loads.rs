//! Replaces a load by what was last stored to or loaded from its place, on each way that leads to it.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use tinsel_ir::analysis::Flow;
use tinsel_ir::insts::{home, table};
use tinsel_ir::mir::{Block, Cursor, Definition, EntityVec, Function, Inst, Operand, Piece, Position, Ty, Value};
use tinsel_ir::{Context, Result, op};
use tinsel_pipeline::Pass;

use super::fields::held_type;
use super::memory::{Base, Event, Kind, Location, Memory, conflicts};
use super::ssa::empty_phi;

/// How many blocks and accesses the search for one load may pass.
const MAX_STEPS: u32 = 160;
/// How many pieces of a constant's data are looked through.
const MAX_PIECES: usize = 1024;

pub(super) fn run(pass: &mut Pass) -> Result<()> {
    let (function, context, flow) = super::reachable_parts(pass);
    let mut memory = Memory::find(function, &flow.cfg, context);
    let mut search = Search { context, flow, ends: table(function.block_count(), None), seen: Vec::new(), steps: 0 };
    // Only a place that has been accessed before is worth a search.
    let mut counts = FxHashMap::<Location, u32>::default();
    let mut has_changed = false;
    for &block in flow.cfg.order() {
        for index in memory.in_block(block) {
            // Its address may have come from a load that has just gone.
            if has_changed && memory.events[index].location.is_some() {
                let Event { inst, private, .. } = memory.events[index];
                memory.events[index] = Event { private, ..memory.describe(function, inst) };
            }
            let event @ Event { inst, kind: Kind::Load | Kind::Store, location: Some(location), .. } =
                memory.events[index]
            else {
                continue;
            };
            let count = counts.entry(location).or_default();
            *count += 1;
            if event.kind != Kind::Load || !is_whole(function, inst) {
                continue;
            }
            let held = constant_contents(function, context, inst, location)
                .or_else(|| if *count > 1 { search.run(function, &memory, block, index) } else { None });
            if let Some(held) = held {
                let mut cursor = Cursor::before(function, inst);
                let value = as_loaded(&mut cursor, inst, held);
                cursor.replace(inst, value);
                has_changed = true;
            }
        }
    }
    if has_changed {
        function.settle_replacements();
        pass.mark_untidy();
    }
    Ok(())
}

/// Whether an access moves a value that fills its bytes, or one that is cut or extended to them.
fn is_whole(function: &Function, inst: Inst) -> bool {
    let (ty, bits) = (function.ty(function.load_or_store(inst).value), 8 * function.mems(inst)[0].size);
    ty.bits() == bits || ty.is_scalar() && ty.bits() > bits
}

/// The result of a load whose bytes are `held`.
fn as_loaded(cursor: &mut Cursor, load: Inst, held: Value) -> Value {
    let extend = if cursor.function.opcode(load) == op::G_SEXTLOAD { op::G_SEXT } else { op::G_ZEXT };
    cursor.convert(extend, cursor.ty(cursor.function.result(load)), held)
}

fn constant_contents(function: &mut Function, context: &Context, load: Inst, location: Location) -> Option<Value> {
    let (Base::Symbol(symbol), ty) = (location.base, held_type(function, load)) else { return None };
    let about = &context.module[symbol];
    let (Definition::Data(data), true) = (&about.definition, about.constant) else { return None };
    if about.is_interposable(&context.module.target) || ty.is_vector() || location.size > 8 {
        return None;
    }
    let (mut skip, mut bytes) = (u64::try_from(location.offset).ok()?, SmallVec::<[u8; 8]>::new());
    let mut cursor = Cursor::before(function, load);
    for piece in data.pieces.iter().take(MAX_PIECES) {
        let wanted = location.size as usize - bytes.len();
        match *piece {
            _ if skip >= piece.size() => {}
            Piece::Bytes(ref own) => bytes.extend(own[skip as usize..].iter().copied().take(wanted)),
            Piece::Zeros(count) => bytes.extend((skip..count).map(|_| 0).take(wanted)),
            Piece::Address { symbol, offset, relative_to: None, bytes: size }
                if (skip, wanted, u32::from(size)) == (0, size.into(), location.size)
                    && ty == context.machine.abi().pointer
                    && context.module[symbol].tls.is_none()
                    && context.module[symbol].space == 0 =>
            {
                let start = cursor.compute(op::G_GLOBAL_VALUE, ty, &[Operand::Symbol(symbol, 0)]);
                return Some(cursor.offset(start, offset));
            }
            _ => return None,
        }
        skip = skip.saturating_sub(piece.size());
        if bytes.len() == location.size as usize {
            let bits = bytes.iter().rev().fold(0, |high, &byte| high << 8 | i64::from(byte));
            return Some(super::number(&mut cursor, ty, bits));
        }
    }
    None
}

/// What a place holds at the end of a block.
#[derive(Clone, Copy)]
enum Held {
    /// What this access moved.
    By(Inst),
    /// What it held at the block's start.
    AsAtStart,
    Value(Value),
}

struct Search<'a> {
    context: &'a Context<'a>,
    flow: &'a Flow,
    ends: EntityVec<Block, Option<Held>>,
    /// The blocks that have an entry there.
    seen: Vec<Block>,
    steps: u32,
}

/// The load that is searched for.
struct Wanted {
    event: Event,
    ty: Ty,
}

impl Search<'_> {
    fn run(&mut self, function: &mut Function, memory: &Memory, block: Block, index: usize) -> Option<Value> {
        let event = memory.events[index];
        // Above the start of this block, the address means nothing.
        let top = match event.location?.base {
            Base::Value(base) => home(function, base),
            _ => function.entry(),
        };
        let wanted = Wanted { event, ty: held_type(function, event.inst) };
        self.steps = MAX_STEPS;
        self.seen.drain(..).for_each(|block| self.ends[block] = None);
        if let Held::By(access) = self.scan(function, &wanted, &memory.events[memory.in_block(block).start..index])? {
            return Some(moved(function, &wanted, access, Position::Before(event.inst)));
        }
        let mut pending = SmallVec::<[Block; 8]>::from_slice(&[block]);
        while let Some(block) = pending.pop() {
            if Some(block) == top {
                return None;
            }
            for &from in self.flow.cfg.predecessors(block) {
                self.steps = self.steps.checked_sub(1)?;
                if self.ends[from].is_none() {
                    let held = self.scan(function, &wanted, &memory.events[memory.in_block(from)])?;
                    self.ends[from] = Some(held);
                    self.seen.push(from);
                    pending.extend(matches!(held, Held::AsAtStart).then_some(from));
                }
            }
        }
        Some(self.at_start(function, &wanted, block))
    }

    /// `None` if one of the events may change the place after the last that shows its contents.
    fn scan(&mut self, function: &Function, wanted: &Wanted, events: &[Event]) -> Option<Held> {
        for event in events.iter().rev() {
            let is_same_place =
                event.location == wanted.event.location && matches!(event.kind, Kind::Load | Kind::Store);
            if is_same_place && is_whole(function, event.inst) {
                let ty = held_type(function, event.inst);
                if ty == wanted.ty || !ty.is_vector() && !wanted.ty.is_vector() && ty.bits() <= 64 {
                    return Some(Held::By(event.inst));
                }
            }
            self.steps = self.steps.checked_sub(1)?;
            if conflicts(function, self.context, &wanted.event, event) {
                return None;
            }
        }
        Some(Held::AsAtStart)
    }

    fn at_start(&mut self, function: &mut Function, wanted: &Wanted, block: Block) -> Value {
        if let Some(from) = self.flow.only_predecessor(block) {
            return self.at_end(function, wanted, from);
        }
        let (value, phi) = empty_phi(function, block, wanted.ty);
        if let Some(held @ Held::AsAtStart) = &mut self.ends[block] {
            *held = Held::Value(value);
        }
        let ways_in = self.flow.cfg.predecessors(block).iter();
        let inputs: SmallVec<[_; 4]> = ways_in.map(|&from| (self.at_end(function, wanted, from), from)).collect();
        let mut others = inputs.iter().map(|input| function.resolve(input.0)).filter(|&input| input != value);
        match others.next().filter(|&first| others.all(|other| other == first)) {
            Some(only) => Cursor::before(function, phi).replace(phi, only),
            None => function.set_phi_inputs(phi, inputs),
        }
        function.resolve(value)
    }

    fn at_end(&mut self, function: &mut Function, wanted: &Wanted, block: Block) -> Value {
        let value = match self.ends[block].expect("the search has been on every way") {
            Held::Value(value) => value,
            Held::AsAtStart => self.at_start(function, wanted, block),
            Held::By(access) => {
                moved(function, wanted, access, Position::before_terminators(function, block, self.context.rules()))
            }
        };
        self.ends[block] = Some(Held::Value(value));
        value
    }
}

/// The bytes that an access moved, as the type that is wanted.
fn moved(function: &mut Function, wanted: &Wanted, access: Inst, position: Position) -> Value {
    let (value, held) = (function.load_or_store(access).value, held_type(function, access));
    // A load that promised a range may have given poison.
    if function.mems(access)[0].range != function.mems(wanted.event.inst)[0].range {
        function.mems_mut(access)[0].range = None;
    }
    let mut cursor = Cursor { origin: function[wanted.event.inst].origin.with_point(None), function, position };
    let value = cursor.convert(op::G_TRUNC, held, value);
    cursor.reinterpret(wanted.ty, value)
}
