//! Reports what a function asks for and must not get, or what its target would pass over in silence.

use tinsel_ir::mir::{Entity, Function, Inst, Module, Operand, Symbol, Ty};
use tinsel_ir::tables::TypeSet;
use tinsel_ir::{Error, Result, op};

use crate::Pass;

fn shown(symbol: Symbol, module: &Module) -> String {
    String::from_utf8_lossy(module.name(symbol)).escape_debug().to_string()
}

/// Code that took a plain pointer of another width would compute with part of it.
pub(crate) fn check_pointers(function: &Function, pointer: Ty) -> Result<()> {
    let is_foreign = |ty: Ty| ty.is_pointer() && ty.address_space() == pointer.address_space() && ty != pointer;
    let suspects = (TypeSet::POINTER.without(pointer)) | TypeSet::ODD_VECTOR;
    let Some(value) = function.find_by_type(|ty| suspects.contains(ty) && is_foreign(ty.element())) else {
        return Ok(());
    };
    let (own, theirs) = (function.ty(value).element_bits(), pointer.bits());
    let error = Error::new(format!("this pointer has {own} bits, but those of the target have {theirs}"));
    Err(function.def(value).into_iter().fold(error, |error, inst| error.at(function[inst].origin)))
}

/// Reports the calls that the module objects to, among those that can be reached.
pub(crate) fn check_calls(pass: &mut Pass) -> Result<()> {
    let (function, module) = (&*pass.function, pass.context.module);
    if module.objections.is_empty() {
        return Ok(());
    }
    let cfg = pass.flow.graph(function, pass.context.machine.rules);
    let insts =
        function.blocks().filter(|&block| cfg.position(block).is_some()).flat_map(|block| function.insts(block));
    for call in insts.filter(|&inst| function.opcode(inst) == op::G_CALL) {
        let Operand::Symbol(callee, _) = tinsel_selector::lowering::callee_of(function, call) else { continue };
        let Some(objection) = module.objections.get(&callee) else { continue };
        let message = format!("`{}` must not be called: {}", shown(callee, module), objection.reason.escape_debug());
        let report = Error::new(message).at(function[call].origin);
        if objection.is_error {
            return Err(report);
        }
        pass.warnings.push(report);
    }
    Ok(())
}

/// A thread-local whose address is still a plain one after legalization would be shared by all threads.
pub(crate) fn check_thread_locals(function: &Function, module: &Module) -> Result<()> {
    let next = |from: usize| function.find_by_opcode(from, |opcode| opcode == op::G_GLOBAL_VALUE);
    for inst in std::iter::successors(next(0), |last: &Inst| next(last.index() + 1)) {
        if let Operand::Symbol(symbol, _) = function.view(inst, op::view::G_GLOBAL_VALUE).name
            && module[symbol].tls.is_some()
        {
            return Err(Error::new(format!(
                "`{}` is thread-local, and the target has no thread-locals",
                shown(symbol, module)
            ))
            .note("a target that has them makes `G_GLOBAL_VALUE` `custom`, and replaces it")
            .at(function[inst].origin));
        }
    }
    Ok(())
}
