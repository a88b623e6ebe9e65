//! What the `custom` clauses of the rules stand for.

use tinsel_ir::mir::{Cursor, HelperSymbol, Inst, Module, Operand, Symbol, TlsModel, Value};
use tinsel_ir::tables::RegisterRole;
use tinsel_ir::{Context, Error, Machine, Result, op};
use tinsel_patterns::aarch64::op::view;
use tinsel_patterns::aarch64::{RULES, op as a64, reg};
use tinsel_selector::lowering;

use crate::frame::SCRATCH;
use crate::{POINTER, varargs};

pub(crate) fn lower(cursor: &mut Cursor, inst: Inst, context: &Context) -> Result<()> {
    let machine = &context.machine;
    let result = match cursor.function.opcode(inst) {
        op::G_GLOBAL_VALUE => match address(cursor, inst, context.module) {
            None => return Ok(()),
            address => address,
        },
        a64::G_SPONENTRY => Some(lowering::stack_on_entry(cursor, machine)),
        a64::G_EH_UNWIND_INIT => {
            lowering::save_everything(cursor, machine, a64::CompilerBarrier);
            None
        }
        a64::G_READ_REGISTER_General => {
            return check_reserved(cursor.function.view(inst, view::G_READ_REGISTER_General).n, machine);
        }
        a64::G_WRITE_REGISTER_General => {
            return check_reserved(cursor.function.view(inst, view::G_WRITE_REGISTER_General).n, machine);
        }
        op::G_VASTART | op::G_VAARG | op::G_VACOPY => varargs::lower(cursor, inst, machine)?,
        _ => return lowering::lower(cursor, inst, context),
    };
    lowering::replace(cursor, inst, result);
    Ok(())
}

/// A variable can live only in a register that holds no other value.
fn check_reserved(number: i64, machine: &Machine) -> Result<()> {
    let named = reg::X0.nth(number as u32);
    if named != SCRATCH && machine.units(RegisterRole::Reserved).overlaps(RULES.units(named)) {
        return Ok(());
    }
    Err(Error::new(format!("a variable is in x{number}, which is not reserved"))
        .note(format!("generate the IR with `-ffixed-x{number}`")))
}

/// The value of a `G_GLOBAL_VALUE`, or `None` if the rules can select it as it is.
fn address(cursor: &mut Cursor, inst: Inst, module: &Module) -> Option<Value> {
    let pair = |cursor: &mut Cursor, opcode, name| cursor.compute(opcode, POINTER, &[name, name]);
    let (symbol, offset) = match cursor.function.view(inst, op::view::G_GLOBAL_VALUE).name {
        Operand::Symbol(symbol, offset) => (symbol, offset),
        name @ Operand::Helper(helper) if matches!(cursor.function.helpers[helper], HelperSymbol::External(_)) => {
            return Some(pair(cursor, a64::LDRaddress, name));
        }
        _ => return None,
    };
    let start = match TlsModel::best(symbol, module) {
        Some(model) => thread_local(cursor, symbol, model),
        None if module[symbol].is_preemptible() => pair(cursor, a64::LDRaddress, Operand::Symbol(symbol, 0)),
        None if RULES.fits(a64::MOVaddress, view::MOVaddress.high.index(), offset.into()) => return None,
        None => pair(cursor, a64::MOVaddress, Operand::Symbol(symbol, 0)),
    };
    Some(cursor.offset(start, offset.into()))
}

fn thread_local(cursor: &mut Cursor, symbol: Symbol, model: TlsModel) -> Value {
    let (name, result) = (Operand::Symbol(symbol, 0), cursor.function.new_value(POINTER));
    match model {
        TlsModel::LocalExec => cursor.emit(a64::LocalExec, 1, &[result.into(), name, name]),
        TlsModel::InitialExec => cursor.emit(a64::InitialExec, 2, &[result.into(), SCRATCH.into(), name, name]),
        TlsModel::GeneralDynamic | TlsModel::LocalDynamic => {
            let changed = Operand::writes(RULES.units(reg::X30) | RULES.units(reg::NZCV));
            cursor.emit(a64::GeneralDynamic, 2, &[reg::X0.into(), SCRATCH.into(), name, name, name, name, changed]);
            cursor.copy(result, reg::X0)
        }
    };
    result
}
