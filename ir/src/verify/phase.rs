//! All that must hold of a function between two passes.

use tinsel_tables::{Features, InstInfo, OperandKind, Props, RuleSet, UnitSet};

use super::span::access_span;
use super::status::check_status;
use super::structure::{Fault, locate};
use super::{Structure, check_types, counted, require};
use crate::mir::{Entity, EntityVec, Function, Inst, Module, Object, Operand, Symbol, Value};
use crate::phase::Phase;
use crate::print::Printer;
use crate::{Error, Machine, Result, op};

/// Checks everything that should hold of a function in a phase. It is thorough rather than fast.
pub fn verify(function: &Function, module: &Module, machine: &Machine, phase: Phase) -> Result<()> {
    verify_for(function, module, machine.rules, machine.features, phase)
}

/// Like [`verify`], for a rule set that is not static.
pub(crate) fn verify_for(
    function: &Function,
    module: &Module,
    rules: &RuleSet,
    features: Features,
    phase: Phase,
) -> Result<()> {
    let verifier = Verifier { function, module, rules, features, phase };
    verifier.run().map_err(|(mut error, inst)| {
        let printer = Printer::new(module, rules).with_rule_names(true).of(function);
        if let Some((inst, block)) = inst.and_then(|inst| Some((inst, function.block_of(inst)?))) {
            error = error.note(format!("in {}: {}", printer.block(block), printer.inst(inst)));
        }
        if verifier.check_symbol(function.symbol).is_ok() {
            let name = String::from_utf8_lossy(module.name(function.symbol));
            error = error.note(format!("of function `{name}`, in the {} phase", phase.name()));
        }
        locate((error, inst), function)
    })
}

struct Verifier<'a> {
    function: &'a Function,
    module: &'a Module,
    features: Features,
    rules: &'a RuleSet,
    phase: Phase,
}

impl Verifier<'_> {
    fn run(&self) -> Result<(), Fault> {
        let function = self.function;
        let labels = function.blocks().filter_map(|block| function.label(block));
        labels
            .chain([function.symbol])
            .chain(function.attributes.personality)
            .chain(function.attributes.caught_types.iter().copied())
            .try_for_each(|symbol| self.check_symbol(symbol))
            .map_err(|error| (error, None))?;
        for inst in function.blocks().flat_map(|block| function.insts(block)) {
            self.check_inst(inst).map_err(|error| (error, Some(inst)))?;
        }
        Structure::default().find_fault(function, self.rules, self.phase == Phase::Final)?;
        check_status(function, self.rules, self.phase == Phase::Final)?;
        self.check_use_counts()
    }

    fn check_inst(&self, inst: Inst) -> Result<()> {
        check_types(self.function, inst, self.rules)?;
        let opcode = self.function.opcode(inst);
        let info = self.rules.inst(opcode);
        let is_generic = info.props.contains(Props::GENERIC);
        let survives = !is_generic || info.props.contains(Props::STRUCTURAL);
        require!(survives || self.phase < Phase::Selected, "{} is left after selection", info.name);
        require!(opcode != op::G_PHI || self.phase < Phase::Allocated, "a phi is left after register allocation");
        let handles_exceptions = matches!(opcode, op::G_BR_UNWIND | op::G_EXCEPTION | op::G_TYPE_ID | op::G_RESUME);
        let has_personality = self.function.attributes.personality.is_some();
        require!(has_personality || !handles_exceptions, "{} needs a function with a personality", info.name);
        let missing = info.needs.without(self.features).indices().map(|index| self.rules.features[index]);
        let missing = missing.collect::<Vec<_>>().join(" and ");
        require!(missing.is_empty(), "{} needs {missing}, which this CPU lacks", info.name);
        for (index, &operand) in self.function.operands(inst).iter().enumerate() {
            match operand {
                Operand::Value(value) => self.check_value(inst, info, index, value)?,
                Operand::Symbol(symbol, _) => self.check_symbol(symbol)?,
                _ => {}
            }
        }
        self.check_accesses(inst, info)?;
        if is_generic { Ok(()) } else { self.check_sharing(inst, info) }
    }

    fn check_symbol(&self, symbol: Symbol) -> Result<()> {
        require!(symbol.index() < self.module.symbols().len(), "a symbol is of another module");
        Ok(())
    }

    fn check_value(&self, inst: Inst, info: &InstInfo, index: usize, value: Value) -> Result<()> {
        let function = self.function;
        require!(self.phase < Phase::Allocated, "a value is left after register allocation");
        require!(function.resolve(value) == value, "a value has been replaced, but the replacement is not settled");
        let is_result = index < function.result_count(inst);
        require!(!is_result || function.def(value) == Some(inst), "a result is also defined by another instruction");
        let Some(class) = function.class(value) else {
            require!(self.phase < Phase::Selected, "a value has no register class");
            return Ok(());
        };
        require!(usize::from(class.0) < self.rules.classes.len(), "a value has a class of another target");
        let class = self.rules.class(class);
        if self.phase < Phase::Selected {
            return Ok(());
        }
        if let Some(declared) = info.operands.get(index)
            && let OperandKind::Register(needed) = declared.kind
        {
            let needed = self.rules.class(needed);
            require!(
                needed.members.includes(class.members),
                "operand `{}` of {} has class {}, but needs {}",
                declared.name,
                info.name,
                class.name,
                needed.name
            );
        }
        if function.opcode(inst) == op::G_PHI
            && let Some(own) = function.class(function.result(inst)).map(|own| self.rules.class(own))
        {
            require!(
                own.ty.bits() == class.ty.bits(),
                "a phi of class {} takes a value of class {}",
                own.name,
                class.name
            );
        }
        Ok(())
    }

    fn check_accesses(&self, inst: Inst, info: &InstInfo) -> Result<()> {
        let mems = self.function.mems(inst);
        for mem in mems {
            if let Object::Symbol(symbol) = mem.object {
                self.check_symbol(symbol)?;
            }
            require!(
                mem.tbaa.is_none_or(|tag| self.module.tbaa.tags.get(tag).is_some()),
                "a TBAA tag is of another module"
            );
            require!(
                mem.align.bytes() >= info.align.into(),
                "{} needs alignment {}, but its access has {}",
                info.name,
                info.align,
                mem.align.bytes()
            );
        }
        if let [mem] = mems
            && usize::from(self.function.opcode(inst).0) >= crate::GENERIC.insts.len()
            && let Some(span) = access_span(self.function, inst, self.rules)
        {
            let bytes = || counted(span as usize, "byte");
            // A gather may take each of its lanes in two halves.
            let is_halved = info.lanes.is_some_and(|lanes| u32::from(lanes.bits) == 8 * span) && span == 2 * mem.size;
            require!(
                span == mem.size || is_halved,
                "{} accesses {}, but its memory operand has {}",
                info.name,
                bytes(),
                mem.size
            );
        }
        Ok(())
    }

    /// Checks which machine registers the operands of a target instruction share.
    fn check_sharing(&self, inst: Inst, info: &InstInfo) -> Result<()> {
        let operands = self.function.operands(inst);
        let units = |index: usize| operands[index].reg().map_or(UnitSet::EMPTY, |reg| self.rules.units(reg));
        for (index, declared) in info.operands.iter().enumerate() {
            for (result, defined) in info.operands[..index.min(info.results.into())].iter().enumerate() {
                let (name, other) = (declared.name, defined.name);
                if declared.tied_to.map(usize::from) == Some(result) {
                    let holds = operands[index] == operands[result] || self.phase < Phase::Allocated;
                    require!(holds, "`{name}` and `{other}` of {} must be one register", info.name);
                } else if defined.early || index < info.results.into() {
                    require!(
                        !units(index).overlaps(units(result)),
                        "`{name}` and `{other}` of {} must not overlap",
                        info.name
                    );
                }
            }
        }
        Ok(())
    }

    fn check_use_counts(&self) -> Result<(), Fault> {
        let function = self.function;
        let mut uses = EntityVec::<Value, u32>::default();
        uses.reset(function.value_count(), 0);
        for inst in (0..function.inst_count()).map(Inst::new).filter(|&inst| function.block_of(inst).is_some()) {
            function.inputs(inst).iter().filter_map(|input| input.value()).for_each(|value| uses[value] += 1);
        }
        match uses.iter().find(|&(value, &count)| function.uses(value) != count) {
            Some((value, &count)) => {
                let message =
                    format!("a value has {}, but counts {}", counted(count as usize, "use"), function.uses(value));
                Err((Error::new(message), function.def(value)))
            }
            None => Ok(()),
        }
    }
}
