//! Puts a load, which is most often a reload, into the one instruction that reads its register. If that is then stored
//! back, as a spilled counter is, all three become one.

use tinsel_codegen::analysis::{Effects, LiveUnits};
use tinsel_ir::Result;
use tinsel_ir::analysis::Cfg;
use tinsel_ir::insts::Operands;
use tinsel_ir::mir::{Access, Function, Inst, MemOperand, Opcode, Operand};
use tinsel_ir::tables::{OperandKind, PhysReg, Props, RuleSet, UnitSet};
use tinsel_ir::verify::access_span;
use tinsel_patterns::x86_64::{op, variant};
use tinsel_pipeline::Pass;

/// How far before its reader a load is looked for.
const REACH: usize = 6;
/// The operands of a `Mem`.
const ADDRESS: usize = 4;

pub(crate) fn run(pass: &mut Pass) -> Result<()> {
    pass.keep_graph();
    let rules = pass.context.rules();
    let cfg = pass.flow.graph(pass.function, rules);
    let function = &mut *pass.function;
    for &block in cfg.order() {
        let mut next = function.last_inst(block);
        while let Some(mut inst) = next {
            inst = update_in_place(function, inst, cfg, rules).unwrap_or(inst);
            fold_load(function, inst, cfg, rules);
            next = function.prev(inst);
        }
    }
    Ok(())
}

/// Whether what a register holds before an instruction may be read after it.
fn outlives(function: &Function, reader: Inst, reg: PhysReg, cfg: &Cfg, rules: &RuleSet) -> bool {
    let own = rules.units(reg);
    for inst in std::iter::successors(Some(reader), |&inst| function.next(inst)) {
        let effects = Effects::of(function, inst, rules);
        if inst != reader && effects.reads.overlaps(own) {
            return true;
        } else if effects.writes.includes(own) && !rules.props(function.opcode(inst)).contains(Props::TERMINATOR) {
            return false;
        }
    }
    function.block_of(reader).is_none_or(|block| !LiveUnits::nearby(function, rules, cfg, block, own).is_empty())
}

/// A plain load of a whole register, or of the low half of a general one.
struct Load {
    inst: Inst,
    mem: MemOperand,
}

impl Load {
    /// The one that gave `reg` what it holds at `reader`, if that could as well be done there.
    fn before(function: &Function, reader: Inst, reg: PhysReg, rules: &RuleSet) -> Option<Load> {
        let (own, mut written) = (rules.units(reg), UnitSet::EMPTY);
        let earlier = std::iter::successors(function.prev(reader), |&inst| function.prev(inst)).take(REACH);
        let loads_it = |inst| {
            matches!(function.opcode(inst), op::MOV64rm | op::MOV32rm | op::MOVUPSrm)
                && function.results(inst) == [reg.into()]
        };
        earlier.clone().find(|&inst| loads_it(inst))?;
        for inst in earlier {
            let effects = Effects::of(function, inst, rules);
            if effects.writes.overlaps(own) {
                let &[mem] = function.mems(inst) else { return None };
                let is_load = loads_it(inst) && mem.is_plain();
                return (is_load && !effects.reads.overlaps(written)).then_some(Load { inst, mem });
            }
            if effects.reads.overlaps(own) || tinsel_ir::insts::may_change_memory(function, inst, rules) {
                return None;
            }
            written |= effects.writes;
        }
        None
    }

    fn address<'f>(&self, function: &'f Function) -> &'f [Operand] {
        &function.inputs(self.inst)[..ADDRESS]
    }
}

/// Where an instruction's `Mem` starts among its operands.
fn place_of_address(opcode: Opcode, rules: &RuleSet) -> usize {
    let is_base = |kind| matches!(kind, OperandKind::Register(class) if rules.class(class).takes_slots);
    rules.inst(opcode).operands.iter().position(|operand| is_base(operand.kind)).expect("it has an address")
}

/// How many bytes of its register an operand stands for.
fn bytes_read(opcode: Opcode, index: usize, rules: &RuleSet) -> Option<u32> {
    let OperandKind::Register(class) = rules.inst(opcode).operands[index].kind else { return None };
    let class = rules.class(class);
    Some(class.parts.first().map_or(class.ty.bytes(), |part| u32::from(part.bits) / 8))
}

fn fold_load(function: &mut Function, inst: Inst, cfg: &Cfg, rules: &RuleSet) -> Option<()> {
    let opcode = function.opcode(inst);
    let against_zero =
        variant::folded_zero::of(opcode).filter(|_| function.inputs(inst)[0] == function.inputs(inst)[1]);
    let mut forms =
        [variant::folded::of(opcode), variant::folded_first::of(opcode), against_zero].into_iter().flatten();
    forms.find_map(|folded| {
        let (index, mut operands) = (place_of_address(folded, rules), Operands::from_slice(function.operands(inst)));
        let reg = operands[index].reg()?;
        if against_zero.is_some() {
            operands[index + 1] = 0.into();
        }
        let (own, results) = (rules.units(reg), function.result_count(inst));
        let reads_it = |operand: &Operand| match *operand {
            Operand::Reads(units) => units.unpack().overlaps(own),
            _ => operand.reg() == Some(reg),
        };
        let load = Load::before(function, inst, reg, rules)?;
        if operands[results..].iter().filter(|operand| reads_it(operand)).count() > 1
            || outlives(function, inst, reg, cfg, rules)
        {
            return None;
        }
        let bytes = bytes_read(opcode, index, rules).filter(|&bytes| bytes <= load.mem.size)?;
        operands.remove(index);
        operands.insert_from_slice(index, load.address(function));
        function.rewrite(inst, folded, results, &operands);
        // An operation on one lane reads less than its register.
        let bytes = if bytes > 8 { access_span(function, inst, rules).unwrap_or(bytes) } else { bytes };
        function.set_mems(inst, &[load.mem.piece(0, bytes)]);
        function.remove(load.inst);
        Some(())
    })
}

/// Makes one instruction of a store, the operation before it and the load before that, and returns it.
fn update_in_place(function: &mut Function, store: Inst, cfg: &Cfg, rules: &RuleSet) -> Option<Inst> {
    let (&[Operand::Reg(reg), ref address @ ..], op::MOV64mr) = (function.operands(store), function.opcode(store))
    else {
        return None;
    };
    let operation = function.prev(store).filter(|_| function.has_only_plain_accesses(store))?;
    let updating = variant::updating::of(function.opcode(operation))?;
    let &[result, flags, _, ref other @ ..] = function.operands(operation) else { return None };
    let is_apart = result == reg.into() && !other.contains(&result) && !address.contains(&result);
    let load = is_apart.then(|| Load::before(function, operation, reg, rules))??;
    if load.address(function) != address || load.mem.size != 8 || outlives(function, store, reg, cfg, rules) {
        return None;
    }
    let operands = [&[flags], other, address].concat();
    function.rewrite(operation, updating, 1, &operands);
    function.set_mems(operation, &[load.mem.with(|mem| mem.access = Access::LoadStore)]);
    function.remove(load.inst);
    function.remove(store);
    Some(operation)
}
