//! Copies a function's body into another function, under new numbers. Each use gets its own copy of a constant, which
//! is the form that selection does best on.

use smallvec::SmallVec;
use tinsel_ir::Context;
use tinsel_ir::debug::{Inlined, Step};
use tinsel_ir::insts::table;
use tinsel_ir::mir::{
    Block, Cursor, EntityVec, Function, Inst, MemOperand, Object, Operand, Origin, Position, Signature, Slot, Value,
};
use tinsel_ir::{Result, op};
use tinsel_pipeline::Pass;

use super::is_leaf;

/// Closes the gaps that the passes have left, which makes the rest of the pipeline quicker.
pub(super) fn compact(pass: &mut Pass) -> Result<()> {
    super::reachable_parts(pass);
    pass.flow.forget();
    pass.function.settle_variables(pass.context.machine.abi().pointer.bits());
    let mut debug = pass.function.debug.take();
    pass.with_storage(|spare: &mut Option<Function>, pass| {
        let old = &*pass.function;
        let new = spare.get_or_insert_with(|| Function::new(old.symbol, Signature::default()));
        new.reset(old.symbol, old.signature.clone());
        (new.attributes, new.origin) = (old.attributes.clone(), old.origin);
        let mut transplant = Transplant::new(old, new, &pass.context, None);
        old.blocks().for_each(|block| transplant.copy_block(block, |_| false));
        transplant.finish();
        for binding in debug.iter_mut().flat_map(|debug| &mut debug.bindings) {
            binding.formula.rename(&|step| transplant.step(step));
        }
        // The address of a block that nothing reaches may still be taken.
        for block in (0..old.block_count()).map(tinsel_ir::mir::Entity::new) {
            if let Some(label) = old.label(block).filter(|_| !old.is_placed(block)) {
                let unplaced = new.new_block();
                new.set_label(unplaced, label);
            }
        }
        pass.function.clone_from(new);
    });
    pass.function.debug = debug;
    pass.function.note_equations();
    Ok(())
}

pub struct Transplant<'a> {
    from: &'a Function,
    pub to: &'a mut Function,
    context: &'a Context<'a>,
    pub values: EntityVec<Value, Option<Value>>,
    pub blocks: EntityVec<Block, Option<Block>>,
    pub slots: EntityVec<Slot, Option<Slot>>,
    /// Each with its copy, which has no inputs yet.
    phis: Vec<(Inst, Inst)>,
    /// That of the call that the body replaces.
    call: Option<Origin>,
    inlined: Option<Inlined<'a>>,
}

impl<'a> Transplant<'a> {
    /// Makes the stack objects and the blocks. Those go after the block of the `call` that the body replaces, if any.
    pub fn new(from: &'a Function, to: &'a mut Function, context: &'a Context, call: Option<Inst>) -> Transplant<'a> {
        let (mut blocks, mut slots) = (table(from.block_count(), None), table(from.slots.len(), None));
        let mut last = call.and_then(|call| to.block_of(call));
        for block in from.blocks() {
            let copy = to.new_block();
            match last.replace(copy) {
                Some(last) => to.place_block_after(copy, last),
                None => to.append_block(copy),
            }
            from.label(block).into_iter().for_each(|label| to.set_label(copy, label));
            blocks[block] = Some(copy);
        }
        // An empty object is made only if something names it.
        from.slots
            .iter()
            .filter(|(_, data)| data.size > 0)
            .for_each(|(slot, &data)| slots[slot] = Some(to.slots.push(data)));
        let values = table(from.value_count(), None);
        let call = call.map(|call| to[call].origin);
        let inlined = call.and_then(|call| Inlined::new(to.debug.as_mut()?, call, from.debug.as_ref()?));
        Transplant { from, to, context, values, blocks, slots, phis: Vec::new(), call, inlined }
    }

    /// The origin of an instruction's copy. What a debugger is told nothing of counts as the call.
    pub fn origin(&mut self, inst: Inst) -> Origin {
        let origin = self.from[inst].origin;
        let Some(call) = self.call else { return origin };
        origin.with_point(match self.inlined.as_mut().zip(self.to.debug.as_mut()) {
            Some((inlined, debug)) => origin.point().and_then(|point| inlined.point(debug, point).or(call.point())),
            None => call.point(),
        })
    }

    /// The copy of what a variable names.
    fn step(&self, step: Step) -> Option<Step> {
        match step {
            Step::Value(value) => self.values[self.from.resolve(value)].map(Step::Value),
            Step::Slot(slot) => self.slots[slot].map(Step::Slot),
            _ => Some(step),
        }
    }

    pub fn block(&self, block: Block) -> Block {
        self.blocks[block].expect("only placed blocks are named")
    }

    /// Copies a block's instructions, but for those that the caller deals with.
    pub fn copy_block(&mut self, block: Block, is_left_out: impl Fn(Inst) -> bool) {
        let (from, at) = (self.from, Position::End(self.block(block)));
        for inst in from.insts(block).filter(|&inst| !is_leaf(from, self.context.module, inst) && !is_left_out(inst)) {
            let (data, results) = (&from[inst], from.result_count(inst));
            let count = if data.opcode == op::G_PHI { results } else { usize::MAX };
            let origin = self.origin(inst);
            let mut operands = SmallVec::<[Operand; 8]>::new();
            for &operand in from.operands(inst).iter().take(count) {
                operands.push(self.operand(operand, at, origin));
            }
            let copy = self.to.insert(at, data.opcode, results, &operands, origin);
            self.to[copy].flags = data.flags;
            if data.opcode == op::G_PHI {
                self.phis.push((inst, copy));
            } else if !from.mems(inst).is_empty() {
                let mems: SmallVec<[_; 2]> = from.mems(inst).iter().map(|&mem| self.mem(mem)).collect();
                self.to.set_mems(copy, &mems);
            }
        }
    }

    /// The copy of a value, for a use at a position.
    pub fn value(&mut self, value: Value, at: Position, origin: Origin) -> Value {
        let (from, ty) = (self.from, self.from.ty(value));
        if let Some(def) = from.def(value).filter(|&def| is_leaf(from, self.context.module, def)) {
            let input = self.operand(from.inputs(def)[0], at, origin);
            return Cursor { function: self.to, position: at, origin }.compute(from.opcode(def), ty, &[input]);
        }
        *self.values[value].get_or_insert_with(|| self.to.new_value(ty))
    }

    fn operand(&mut self, operand: Operand, at: Position, origin: Origin) -> Operand {
        let from = self.from;
        match operand {
            Operand::Value(value) => self.value(value, at, origin).into(),
            Operand::Block(block) => self.block(block).into(),
            Operand::Slot(slot) => {
                (*self.slots[slot].get_or_insert_with(|| self.to.slots.push(from.slots[slot]))).into()
            }
            Operand::Helper(helper) => self.to.helper(from.helpers[helper]).into(),
            Operand::Site(site) => Operand::Site(self.to.call_sites.push(from.call_sites[site].clone())),
            Operand::Asm(asm) => Operand::Asm(self.to.asms.push(from.asms[asm].clone())),
            Operand::Table(table) => {
                let targets = from.jump_tables[table].iter().map(|&target| self.block(target)).collect();
                self.to.jump_tables.push(targets).into()
            }
            other => other,
        }
    }

    fn mem(&self, mut mem: MemOperand) -> MemOperand {
        mem.object = match mem.object {
            Object::Slot(slot) => self.slots[slot].map_or(Object::Unknown, Object::Slot),
            // What a callee was promised about its parameters only holds while it runs.
            Object::Param(_) if self.call.is_some() => Object::Unknown,
            object => object,
        };
        mem.offset = mem.offset.filter(|_| mem.object != Object::Unknown);
        mem
    }

    /// Gives the phis their inputs, once every block has its terminators.
    pub fn finish(&mut self) {
        for (phi, copy) in std::mem::take(&mut self.phis) {
            let mut inputs = self.from.distinct_phi_inputs(phi);
            inputs.retain(|input| self.blocks[input.1].is_some());
            for (value, from) in &mut inputs {
                *from = self.block(*from);
                let at = Position::before_terminators(self.to, *from, self.context.rules());
                *value = self.value(*value, at, self.to[copy].origin);
            }
            self.to.set_phi_inputs(copy, inputs);
        }
        if let Some(inlined) = self.inlined.take()
            && let Some(mut debug) = self.to.debug.take()
        {
            inlined.finish(&mut debug, |step| self.step(step));
            self.to.debug = Some(debug);
        }
    }
}
