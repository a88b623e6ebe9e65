//! Checks that a function is another under new numbers, with the bodies of callees in place of some calls.

use rustc_hash::{FxHashMap, FxHashSet};
use tinsel_ir::mir::{Block, CallData, Function, Inst, MemOperand, Module, Object, Operand, Passing, Slot, Value};
use tinsel_ir::op::{self, view};

use super::private::marked;

type Checked<T = ()> = Result<T, &'static str>;

const OTHER_INST: &str = "an instruction of the output is no copy of the input's";
const OTHER_VALUE: &str = "an instruction of the output reads another value than the input's";
const OTHER_WAY: &str = "the output's blocks are joined in another way than the input's";
const OTHER_CALL: &str = "a call has given way to something other than its callee's body";

fn require(holds: bool, doubt: &'static str) -> Checked {
    holds.then_some(()).ok_or(doubt)
}

/// One copy of a body. The first is that of the function itself.
struct Instance<'a> {
    body: &'a Function,
    /// The call that it stands for, in the block of the first instance that has that.
    call: Option<(Inst, Block)>,
    /// The objects that hold what was passed by value, by parameter.
    copies: FxHashMap<usize, Slot>,
    /// The block of the output that its returns go to.
    rest: Option<Block>,
}

/// Something of an instance.
type Of<T> = (usize, T);

/// A stretch of a source block that a block of the output must have.
struct Stretch {
    source: Of<Block>,
    first: Option<Inst>,
    block: Block,
    /// The instance that has just returned.
    after: Option<usize>,
}

struct Walk<'a> {
    new: &'a Function,
    module: &'a Module,
    callees: &'a [&'a Function],
    instances: Vec<Instance<'a>>,
    pending: Vec<Stretch>,
    blocks: FxHashMap<Of<Block>, Block>,
    entered: FxHashSet<Block>,
    /// The source block that each block of the output ends as.
    ends: FxHashMap<Block, Of<Block>>,
    values: FxHashMap<Value, Of<Value>>,
    slots: FxHashMap<Of<Slot>, Slot>,
    /// The instance that each object of the output belongs to, and which of its objects that is.
    owners: FxHashMap<Slot, Of<Option<Slot>>>,
    /// The markers that the output has gained, each with the instance that they surround.
    markers: Vec<Of<Slot>>,
    uses: Vec<(Of<Value>, Value)>,
    phis: Vec<(Of<Inst>, Inst)>,
    /// The phis that gather an instance's result with an index.
    results: Vec<(Of<usize>, Inst)>,
}

pub fn check(old: &Function, new: &Function, callees: &[&Function], module: &Module) -> Checked {
    require((&old.signature, &old.attributes) == (&new.signature, &new.attributes), OTHER_INST)?;
    let (pending, blocks, entered, ends, values, slots, owners, markers, uses, phis, results) = Default::default();
    let instances = vec![Instance { body: old, call: None, copies: FxHashMap::default(), rest: None }];
    let mut walk = Walk {
        new,
        module,
        callees,
        instances,
        pending,
        blocks,
        entered,
        ends,
        values,
        slots,
        owners,
        markers,
        uses,
        phis,
        results,
    };
    let Some((from, to)) = old.entry().zip(new.entry()) else { return Ok(()) };
    walk.pair_blocks((0, from), to)?;
    while let Some(stretch) = walk.pending.pop() {
        walk.follow(stretch)?;
    }
    walk.check_uses()
}

/// Whether an instruction makes the same value wherever it is.
fn is_constant(function: &Function, inst: Inst) -> bool {
    matches!(function.opcode(inst), op::G_CONSTANT | op::G_FCONSTANT | op::G_FRAME_INDEX | op::G_GLOBAL_VALUE)
}

fn from(function: &Function, first: Option<Inst>) -> impl Iterator<Item = Inst> {
    std::iter::successors(first, |&inst| function.next(inst)).filter(|&inst| !is_constant(function, inst))
}

impl<'a> Walk<'a> {
    fn pair_blocks(&mut self, source: Of<Block>, block: Block) -> Checked {
        let body = self.instances[source.0].body;
        if let Some(known) = self.blocks.insert(source, block) {
            return require(known == block, OTHER_WAY);
        }
        self.pending.push(Stretch { source, first: body.first_inst(source.1), block, after: None });
        require(self.entered.insert(block) && body.label(source.1) == self.new.label(block), OTHER_WAY)
    }

    fn pair_slots(&mut self, source: Of<Slot>, slot: Slot) -> Checked {
        let owner = (source.0, Some(source.1));
        let is_paired =
            *self.slots.entry(source).or_insert(slot) == slot && *self.owners.entry(slot).or_insert(owner) == owner;
        require(is_paired && self.instances[source.0].body.slots[source.1] == self.new.slots[slot], OTHER_VALUE)
    }

    fn follow(&mut self, Stretch { source: (instance, own), first, block, after }: Stretch) -> Checked {
        let (body, new) = (self.instances[instance].body, self.new);
        let mut theirs = from(new, new.first_inst(block)).peekable();
        if let Some((callee, (call, _))) = after.and_then(|callee| Some((callee, self.instances[callee].call?))) {
            for index in (0..body.result_count(call)).rev() {
                let phi = theirs.next_if(|&phi| new.opcode(phi) == op::G_PHI).ok_or(OTHER_CALL)?;
                self.values.insert(new.result(phi), (0, body.received(call, index)));
                self.results.push(((callee, index), phi));
            }
            // The callee's objects come after the caller's.
            let is_callees = |&inst: &Inst| {
                new.opcode(inst) == op::G_LIFETIME_END
                    && marked(new, inst).is_some_and(|it| body.slots.get(it).is_none())
            };
            while let Some(end) = theirs.next_if(is_callees) {
                self.markers.extend(marked(new, end).map(|slot| (callee, slot)));
            }
        }
        self.ends.insert(block, (instance, own));
        for inst in from(body, first).filter(|&inst| instance == 0 || body.opcode(inst) != op::G_PARAMS) {
            let &copy = theirs.peek().ok_or(OTHER_INST)?;
            match (body.opcode(inst), self.instances[instance].call) {
                (op::G_CALL, None) if new.opcode(copy) != op::G_CALL => {
                    self.ends.remove(&block);
                    return self.enter_callee((inst, own), theirs);
                }
                (op::G_RETURN, Some((call, home))) => {
                    let rest = new.view_if(copy, view::G_BR).ok_or(OTHER_CALL)?.target;
                    if let Some(known) = self.instances[instance].rest.replace(rest) {
                        return require(known == rest, OTHER_WAY);
                    }
                    let first = self.instances[0].body.next(call);
                    self.pending.push(Stretch { source: (0, home), first, block: rest, after: Some(instance) });
                    return require(self.entered.insert(rest), OTHER_WAY);
                }
                _ => self.pair_insts((instance, inst), copy)?,
            }
            theirs.next();
        }
        require(theirs.next().is_none(), OTHER_INST)
    }

    /// `theirs` are the instructions in place of the call, up to the end of their block.
    fn enter_callee(&mut self, (call, home): (Inst, Block), mut theirs: impl Iterator<Item = Inst>) -> Checked {
        let (old, new, instance) = (self.instances[0].body, self.new, self.instances.len());
        let site = old.call(call).ok_or(OTHER_CALL)?;
        let body =
            *self.callees.iter().find(|body| site.callee == Operand::Symbol(body.symbol, 0)).ok_or(OTHER_CALL)?;
        let (asked, given) = (&old.call_sites[site.site].signature, &body.signature);
        let is_whole = asked.params.len() == given.params.len() && asked.results.len() == given.results.len();
        require(
            is_whole && given.variadic.is_none() && !self.module[body.symbol].is_interposable(&self.module.target),
            OTHER_CALL,
        )?;
        let mut by_value =
            given.params.iter().enumerate().filter(|(_, param)| matches!(param.passing, Passing::ByValue(_)));
        let mut copies = FxHashMap::default();
        let start = loop {
            let inst = theirs.next().ok_or(OTHER_CALL)?;
            match new.opcode(inst) {
                op::G_LIFETIME_START => self.markers.extend(marked(new, inst).map(|slot| (instance, slot))),
                op::G_MEMCPY => {
                    let (copy, (index, param)) = (new.view(inst, view::G_MEMCPY), by_value.next().ok_or(OTHER_CALL)?);
                    let slot = new.def_as(copy.to, view::G_FRAME_INDEX).ok_or(OTHER_CALL)?.slot;
                    let size = new.slots[slot].size;
                    let fits = param.passing == Passing::ByValue(size) && new.slots[slot].align >= param.align;
                    let is_own = self.owners.insert(slot, (instance, None)).is_none();
                    require(fits && is_own && new.constant(copy.length) == Some(size.into()), OTHER_CALL)?;
                    self.uses.push(((0, site.arguments[index].value().ok_or(OTHER_CALL)?), copy.from));
                    copies.insert(index, slot);
                }
                _ => {
                    break new
                        .view_if(inst, view::G_BR)
                        .filter(|_| by_value.next().is_none())
                        .ok_or(OTHER_CALL)?
                        .target;
                }
            }
        };
        self.instances.push(Instance { body, call: Some((call, home)), copies, rest: None });
        self.pair_blocks((instance, body.entry().ok_or(OTHER_CALL)?), start)
    }

    fn pair_insts(&mut self, (instance, inst): Of<Inst>, copy: Inst) -> Checked {
        let (body, new) = (self.instances[instance].body, self.new);
        let shape = |function: &Function, inst| {
            (function.opcode(inst), function[inst].flags, function.result_count(inst), function.mems(inst).len())
        };
        require(shape(body, inst) == shape(new, copy), OTHER_INST)?;
        for (own, theirs) in body.results(inst).iter().zip(new.results(copy)) {
            match own.value().zip(theirs.value()) {
                Some((own, theirs)) if body.ty(own) == new.ty(theirs) => {
                    _ = self.values.insert(theirs, (instance, own))
                }
                _ => require(own.value().is_none() && own == theirs, OTHER_INST)?,
            }
        }
        if body.opcode(inst) == op::G_PHI {
            self.phis.push(((instance, inst), copy));
            return Ok(());
        }
        for (own, theirs) in body.mems(inst).iter().zip(new.mems(copy)) {
            match (own.object, theirs.object) {
                (Object::Slot(own), Object::Slot(theirs)) => self.pair_slots((instance, own), theirs)?,
                (_, Object::Unknown) => {}
                (_, object) => {
                    require(own.object == object && (instance == 0 || matches!(object, Object::Symbol(_))), OTHER_INST)?
                }
            }
            let expected =
                MemOperand::with(*own, |mem| (mem.object, mem.offset) = (theirs.object, theirs.offset.and(mem.offset)));
            require(expected == *theirs, OTHER_INST)?;
        }
        require(body.inputs(inst).len() == new.inputs(copy).len(), OTHER_INST)?;
        body.inputs(inst)
            .iter()
            .zip(new.inputs(copy))
            .try_for_each(|(&own, &theirs)| self.pair_operands(instance, own, theirs))
    }

    fn pair_operands(&mut self, instance: usize, own: Operand, theirs: Operand) -> Checked {
        let (body, new) = (self.instances[instance].body, self.new);
        let is_same = match (own, theirs) {
            (Operand::Value(own), Operand::Value(theirs)) => {
                self.uses.push(((instance, own), theirs));
                true
            }
            (Operand::Block(own), Operand::Block(theirs)) => return self.pair_blocks((instance, own), theirs),
            (Operand::Slot(own), Operand::Slot(theirs)) => return self.pair_slots((instance, own), theirs),
            (Operand::Table(own), Operand::Table(theirs)) => {
                let (own, theirs) = (&body.jump_tables[own], &new.jump_tables[theirs]);
                own.iter().zip(theirs).try_for_each(|(&own, &theirs)| self.pair_blocks((instance, own), theirs))?;
                own.len() == theirs.len()
            }
            (Operand::Site(own), Operand::Site(theirs)) => {
                let (own, theirs): (&CallData, _) = (&body.call_sites[own], &new.call_sites[theirs]);
                let stays_a_call = !own.must_tail_call && !theirs.must_tail_call && !theirs.may_tail_call;
                if instance == 0 { own == theirs } else { own.signature == theirs.signature && stays_a_call }
            }
            (Operand::Helper(own), Operand::Helper(theirs)) => body.helpers[own] == new.helpers[theirs],
            (Operand::Asm(own), Operand::Asm(theirs)) => body.asms[own] == new.asms[theirs],
            _ => own == theirs,
        };
        require(is_same, OTHER_INST)
    }

    fn check_uses(&mut self) -> Checked {
        let new = self.new;
        for ((instance, phi), copy) in std::mem::take(&mut self.phis) {
            let inputs: FxHashMap<_, _> =
                self.instances[instance].body.phi_inputs(phi).map(|(value, from)| (from, value)).collect();
            for (value, from) in new.phi_inputs(copy).filter(|input| self.entered.contains(&input.1)) {
                let &(_, source) = self.ends.get(&from).filter(|end| end.0 == instance).ok_or(OTHER_WAY)?;
                self.uses.push(((instance, *inputs.get(&source).ok_or(OTHER_WAY)?), value));
            }
        }
        for &((instance, index), phi) in &self.results {
            let body = self.instances[instance].body;
            for (value, from) in new.phi_inputs(phi).filter(|input| self.entered.contains(&input.1)) {
                let &(_, source) = self.ends.get(&from).filter(|end| end.0 == instance).ok_or(OTHER_WAY)?;
                let leave =
                    body.last_inst(source).filter(|&last| body.opcode(last) == op::G_RETURN).ok_or(OTHER_WAY)?;
                self.uses.push(((instance, body.returned(leave, index)), value));
            }
        }
        while let Some((own, theirs)) = self.uses.pop() {
            self.check_use(own, theirs)?;
        }
        let is_owned = |&(instance, slot): &Of<Slot>| self.owners.get(&slot).is_none_or(|owner| owner.0 == instance);
        require(self.markers.iter().all(is_owned), OTHER_CALL)
    }

    fn check_use(&mut self, (instance, own): Of<Value>, theirs: Value) -> Checked {
        let (&Instance { body, call, ref copies, .. }, new) = (&self.instances[instance], self.new);
        let (def, copy) = body.def(own).zip(new.def(theirs)).ok_or(OTHER_VALUE)?;
        if let (op::G_PARAMS, Some((call, _))) = (body.opcode(def), call) {
            let index = body.results(def).iter().position(|&param| param == own.into()).ok_or(OTHER_VALUE)?;
            if let Some(&slot) = copies.get(&index) {
                return require(new.view_if(copy, view::G_FRAME_INDEX).is_some_and(|it| it.slot == slot), OTHER_VALUE);
            }
            let argument = self.instances[0].body.call(call).and_then(|call| call.arguments[index].value());
            return self.check_use((0, argument.ok_or(OTHER_VALUE)?), theirs);
        }
        if !is_constant(body, def) {
            return require(self.values.get(&theirs) == Some(&(instance, own)), OTHER_VALUE);
        }
        require((body.opcode(def), body.ty(own)) == (new.opcode(copy), new.ty(theirs)), OTHER_VALUE)?;
        self.pair_operands(instance, body.inputs(def)[0], new.inputs(copy)[0])
    }
}
