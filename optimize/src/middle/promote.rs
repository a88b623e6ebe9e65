//! Splits stack objects into fields, and keeps those in values.

use smallvec::SmallVec;
use tinsel_ir::analysis::Flow;
use tinsel_ir::insts::table;
use tinsel_ir::mir::{
    Access, Align, Block, Cursor, EntityVec, Flags, Function, Inst, Slot, SlotData, SlotKind, Ty, Value,
    is_block_operation,
};
use tinsel_ir::op::{self, view};
use tinsel_ir::tables::RuleSet;
use tinsel_ir::{Result, analysis::flow::Level};
use tinsel_pipeline::Pass;

use super::fields::{self, Field, Layout, Touch, covered, held_type};
use super::objects::{Objects, Obstacle, address};
use super::ssa::{Ssa, arbitrary};
use super::variables::{self, Change};

/// The graph is still as it was built, so a debugger can be told where each variable goes.
pub(super) fn run_first(pass: &mut Pass) -> Result<()> {
    promote(pass, true)
}

pub(super) fn run(pass: &mut Pass) -> Result<()> {
    promote(pass, false)
}

fn promote(pass: &mut Pass, is_as_built: bool) -> Result<()> {
    if pass.function.slots.values().iter().all(|slot| slot.size == 0) {
        pass.keep_graph();
        return Ok(());
    }
    let (function, context, flow) = super::reachable_parts(pass);
    let objects = Objects::find(function, &flow.cfg);
    let layouts = fields::cut(function, &objects, context.machine.abi().pointer.bytes());
    let mut promoter = Promoter { objects: &objects, layouts: table(layouts.len(), None), variables: Vec::new() };
    for (slot, layout) in layouts.iter().filter(|&(slot, _)| objects.obstacles[slot].is_none()) {
        if let (Ok(layout), SlotKind::Local | SlotKind::Array) = (layout, function.slots[slot].kind) {
            promoter.layouts[slot] = Some((layout, promoter.variables.len()));
            promoter.variables.extend(layout.iter().map(|field| Variable {
                ty: field.ty,
                events: SmallVec::new(),
                changes: Vec::new(),
            }));
        }
    }
    if promoter.layouts.values().iter().any(Option::is_some) {
        objects.uses.iter().for_each(|&inst| promoter.rewrite(function, inst));
        flow.require(Level::Dominators, function, context.rules());
        promoter.connect(function, flow, context.rules());
        if is_as_built {
            variables::rebind(function, flow, |slot| {
                let (layout, first) = promoter.layouts[slot]?;
                Some(layout.iter().copied().zip(promoter.variables[first..].iter().map(|it| &it.changes[..])))
            });
        }
        promoter.drop_objects(function);
        function.settle_variables(context.machine.abi().pointer.bits());
        variables::lose_objects(function, layouts.keys().filter(|&slot| promoter.layouts[slot].is_some()));
        pass.mark_untidy();
    }
    Ok(())
}

/// Also says why each object that is left stays in memory.
pub(super) fn run_last(pass: &mut Pass) -> Result<()> {
    run(pass)?;
    if pass.wants_remarks() {
        explain(pass);
    }
    Ok(())
}

fn explain(pass: &mut Pass) {
    let (function, context, flow) = super::reachable_parts(pass);
    let objects = Objects::find(function, &flow.cfg);
    let layouts = fields::cut(function, &objects, context.machine.abi().pointer.bytes());
    for (slot, layout) in layouts.iter() {
        let (reason, inst) = match (objects.obstacles[slot], layout) {
            (Some((Obstacle::Indexed, inst)), _) => ("it is accessed at a variable offset", inst),
            (Some((Obstacle::UnknownLength, inst)), _) => ("it is copied or filled for a variable length", inst),
            (Some((Obstacle::OutOfBounds, inst)), _) => ("it is accessed outside its bounds", inst),
            (Some((Obstacle::Ordered, inst)), _) => ("an access is volatile or atomic", inst),
            (Some((Obstacle::Escapes, inst)), _) => match pass.function.opcode(inst) {
                op::G_FRAME_INDEX => continue,
                op::G_CALL => ("its address is passed to a call", inst),
                op::G_STORE => ("its address is stored", inst),
                op::G_PHI | op::G_SELECT => ("its address is one of several that a pointer may hold", inst),
                _ => ("its address is used as a value", inst),
            },
            (None, &Err(inst)) => ("an access cannot be cut into a few fields", inst),
            (None, Ok(_)) => continue,
        };
        let size = pass.function.slots[slot].size;
        pass.remark(pass.function[inst].origin, || format!("an object of {size} bytes stays in memory: {reason}"));
    }
}

struct Variable {
    ty: Ty,
    /// Block by block.
    events: SmallVec<[(Block, Event); 4]>,
    /// For a debugger.
    changes: Vec<Change>,
}

#[derive(Clone, Copy)]
enum Event {
    /// To a value, or to anything.
    Set(Option<Value>),
    /// This instruction stands for the value until that is known.
    Get(Inst),
}

struct Promoter<'a> {
    objects: &'a Objects,
    /// For an object that goes, its fields and the variable of the first.
    layouts: EntityVec<Slot, Option<(&'a Layout, usize)>>,
    variables: Vec<Variable>,
}

/// Some fields, each with its variable and with offsets that count from the first.
type Fields = SmallVec<[(Field, usize); 4]>;

impl Promoter<'_> {
    fn fields(&self, function: &Function, inst: Inst, index: usize) -> Option<Fields> {
        let touch @ Touch { slot, start, .. } = fields::touch(function, self.objects, inst, index)?;
        let (layout, first) = self.layouts[slot]?;
        let relative = |field: Field| Field { start: field.start - start, end: field.end - start, ..field };
        Some(covered(layout, touch).map(|position| (relative(layout[position]), first + position)).collect())
    }

    fn rewrite(&mut self, function: &mut Function, inst: Inst) {
        let (opcode, Some(block)) = (function.opcode(inst), function.block_of(inst)) else { return };
        if matches!(opcode, op::G_LIFETIME_START | op::G_LIFETIME_END) {
            let Some((layout, first)) = self.layouts[function.view(inst, view::G_LIFETIME_START).slot] else { return };
            let variables = self.variables[first..][..layout.len()].iter_mut();
            variables
                .filter(|_| opcode == op::G_LIFETIME_START)
                .for_each(|it| it.events.push((block, Event::Set(None))));
            return function.remove(inst);
        }
        let sides = [0, 1].map(|index| self.fields(function, inst, index));
        let mut rewriter =
            Rewriter { cursor: Cursor::before(function, inst), access: inst, block, variables: &mut self.variables };
        match (opcode, &sides) {
            (_, [None, None]) => return,
            (op::G_MEMSET | op::G_MEMSET_INLINE, [Some(fields), _]) => rewriter.fill(inst, fields),
            (_, [to, from]) if is_block_operation(opcode) => rewriter.copy(inst, to.as_ref(), from.as_ref()),
            (op::G_STORE, [Some(fields), _]) => rewriter.store(inst, fields),
            (_, [fields, _]) => {
                let (fields, own) = (fields.as_deref().unwrap_or_default(), rewriter.cursor.function.result(inst));
                let ty = rewriter.cursor.ty(own);
                if let &[(field, variable)] = fields
                    && field.ty == ty
                {
                    return rewriter.variables[variable].events.push((block, Event::Get(inst)));
                }
                let (held, parts) = (held_type(rewriter.cursor.function, inst), rewriter.get(fields));
                let mut value = rewriter.extract(&parts, Field { start: 0, end: held.bytes(), ty: held });
                if ty != held {
                    let extend = if opcode == op::G_SEXTLOAD { op::G_SEXT } else { op::G_ZEXT };
                    value = rewriter.cursor.resize(extend, ty, value);
                }
                return rewriter.cursor.replace(inst, value);
            }
        }
        function.remove(inst);
    }

    /// Gives each read of a variable the value that was last set.
    fn connect(&mut self, function: &mut Function, flow: &Flow, rules: &RuleSet) {
        let mut ssa = None;
        for &mut Variable { ty, ref events, ref mut changes } in &mut self.variables {
            let settings = events.iter().filter_map(|&(block, event)| match event {
                Event::Set(value) => Some((block, value)),
                Event::Get(_) => None,
            });
            let mut values = settings.clone().filter_map(|(block, value)| Some((block, value?)));
            let only = values.next().filter(|_| values.next().is_none());
            let (mut latest, mut has_turned) = (None, false);
            for &(block, event) in events {
                let known = latest.filter(|&(home, _)| home == block).map(|(_, value)| value);
                let value = match (event, known, only) {
                    (Event::Set(value), ..) | (_, Some(value), _) => value,
                    (_, _, Some((home, value))) if home != block && flow.dominators.dominates(home, block) => {
                        Some(value)
                    }
                    _ => {
                        let ssa = ssa.get_or_insert_with(|| Ssa::new(function, flow, rules));
                        if !std::mem::replace(&mut has_turned, true) {
                            ssa.turn_to(ty, settings.clone());
                        }
                        ssa.at_start(function, block)
                    }
                };
                latest = Some((block, value));
                if let Event::Get(inst) = event {
                    let mut cursor = Cursor::before(function, inst);
                    let value = value.unwrap_or_else(|| arbitrary(&mut cursor, ty));
                    cursor.replace(inst, value);
                    latest = Some((block, Some(value)));
                }
            }
            let phis = ssa.iter().filter(|_| has_turned && function.debug.is_some()).flat_map(Ssa::phis);
            changes.splice(..0, phis.map(|(block, phi)| ((block, 0), Some(phi))));
        }
        function.settle_replacements();
    }

    fn drop_objects(&self, function: &mut Function) {
        for value in function.values() {
            if self.objects.place(value).is_some_and(|place| self.layouts[place.slot].is_some()) {
                function.def(value).into_iter().for_each(|def| function.remove(def));
            }
        }
        for (slot, _) in self.layouts.iter().filter(|(_, layout)| layout.is_some()) {
            function.slots[slot] = SlotData::new(SlotKind::Local, 0, Align::BYTE);
        }
    }
}

/// Turns one access into events of variables.
struct Rewriter<'a> {
    cursor: Cursor<'a>,
    access: Inst,
    block: Block,
    variables: &'a mut [Variable],
}

type Parts = SmallVec<[(Field, Value); 4]>;

impl Rewriter<'_> {
    fn get(&mut self, fields: &[(Field, usize)]) -> Parts {
        let get = |&(field, variable): &(Field, usize)| {
            let value = self.cursor.function.new_value(field.ty);
            let stand_in = self.cursor.emit(op::G_IMPLICIT_DEF, 1, &[value.into()]);
            self.variables[variable].events.push((self.block, Event::Get(stand_in)));
            (field, value)
        };
        fields.iter().map(get).collect()
    }

    fn set(&mut self, fields: &Fields, parts: &[(Field, Value)]) {
        for &(field, variable) in fields {
            let value = self.extract(parts, field);
            self.variables[variable].events.push((self.block, Event::Set(Some(value))));
            self.variables[variable].changes.extend(variables::stored(self.cursor.function, self.access, value));
        }
    }

    /// Some bytes of the values that lie side by side.
    fn extract(&mut self, parts: &[(Field, Value)], wanted: Field) -> Value {
        let (cursor, bits) = (&mut self.cursor, || Ty::scalar(wanted.ty.bits()));
        let mut whole = None;
        for &(part, mut value) in parts.iter().filter(|(part, _)| part.start < wanted.end && wanted.start < part.end) {
            if (part.start, part.end) == (wanted.start, wanted.end) {
                return cursor.reinterpret(wanted.ty, value);
            }
            value = cursor.packed(value);
            if part.start < wanted.start {
                value = cursor.binary_imm(op::G_LSHR, value, (8 * (wanted.start - part.start)).into());
            }
            value = cursor.resize(op::G_ZEXT, bits(), value);
            if part.start > wanted.start {
                value = cursor.binary_imm(op::G_SHL, value, (8 * (part.start - wanted.start)).into());
            }
            if let Some(lower) = whole {
                value = cursor.binary(op::G_OR, lower, value);
                cursor.function.def(value).into_iter().for_each(|or| cursor.function[or].flags = Flags::DISJOINT);
            }
            whole = Some(value);
        }
        cursor.reinterpret(wanted.ty, whole.expect("the parts cover the field"))
    }

    fn store(&mut self, inst: Inst, fields: &Fields) {
        let (ty, mut value) = (held_type(self.cursor.function, inst), self.cursor.function.load_or_store(inst).value);
        if self.cursor.ty(value) != ty {
            value = self.cursor.resize(op::G_ZEXT, ty, value);
        }
        self.set(fields, &[(Field { start: 0, end: self.cursor.function.mems(inst)[0].size, ty }, value)]);
    }

    fn fill(&mut self, inst: Inst, fields: &Fields) {
        let byte = self.cursor.function.constant(self.cursor.function.view(inst, view::G_MEMSET).byte);
        let pattern = i64::from_le_bytes([byte.expect("only a known byte is cut") as u8; 8]);
        let filled = |&(field, _): &(Field, usize)| (field, super::number(&mut self.cursor, field.ty, pattern));
        let parts: Parts = fields.iter().map(filled).collect();
        self.set(fields, &parts);
    }

    /// All is read before anything is written, as the two sides may overlap.
    fn copy(&mut self, inst: Inst, to: Option<&Fields>, from: Option<&Fields>) {
        let place = |cursor: &mut Cursor, side: usize, Field { start, end, .. }| {
            let mut mem = cursor.function.mems(inst)[side].piece(start.into(), end - start);
            (mem.access, mem.tbaa) = ([Access::Store, Access::Load][side], None);
            (cursor.offset(address(cursor.function, inst, side), start.into()), mem)
        };
        let load = |cursor: &mut Cursor, field: Field| {
            let (address, mem) = place(cursor, 1, field);
            (field, cursor.load(op::G_LOAD, field.ty, address, mem))
        };
        let parts = match from {
            Some(fields) => self.get(fields),
            None => to.into_iter().flatten().map(|&(field, _)| load(&mut self.cursor, field)).collect(),
        };
        if let Some(fields) = to {
            return self.set(fields, &parts);
        }
        for (field, value) in parts {
            let (address, mem) = place(&mut self.cursor, 0, field);
            self.cursor.store(value, address, mem);
        }
    }
}
