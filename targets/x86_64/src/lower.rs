//! What the `custom` clauses of the rules stand for.

use tinsel_ir::mir::{Cursor, HelperSymbol, Inst, Module, Operand, Signature, Symbol, TlsModel, Ty, Value};
use tinsel_ir::{Context, Error, Machine, Result, op};
use tinsel_patterns::x86_64::op::view;
use tinsel_patterns::x86_64::{RULES, feature, op as x86, reg};
use tinsel_selector::lowering;

use crate::{POINTER, varargs, x87};

/// Where the C libraries of Linux keep the stack protector's secret, from the thread pointer.
const GUARD_OFFSET: i64 = 40;

pub(crate) fn lower(cursor: &mut Cursor, inst: Inst, context: &Context) -> Result<()> {
    let machine = &context.machine;
    let result = match cursor.function.opcode(inst) {
        op::G_GLOBAL_VALUE => match address(cursor, inst, context) {
            None => return Ok(()),
            address => address,
        },
        op::G_PARAMS | op::G_CALL | op::G_RETURN => return transfer(cursor, inst, context),
        x86::G_SPONENTRY => Some(lowering::stack_on_entry(cursor, machine)),
        x86::G_EH_UNWIND_INIT => {
            lowering::save_everything(cursor, machine, x86::CompilerBarrier);
            None
        }
        x86::G_EH_SJLJ_SETJMP => Some(set_jump(cursor, cursor.function.unary(inst).x, machine)),
        op::G_VASTART | op::G_VAARG | op::G_VACOPY => varargs::lower(cursor, inst, machine)?,
        _ if let Some(result) = x87::compute(cursor, inst) => Some(result),
        _ => return lowering::lower(cursor, inst, context),
    };
    lowering::replace(cursor, inst, result);
    Ok(())
}

/// A long jump brings back only the registers of the frame.
fn set_jump(cursor: &mut Cursor, buffer: Value, machine: &Machine) -> Value {
    cursor.function.attributes.frame_pointer = true;
    let changed = Operand::writes(machine.allocatable(cursor.function) | machine.call_clobbered());
    cursor.copy(reg::RAX, buffer);
    cursor.emit(x86::SetJump, 1, &[reg::RAX.into(), reg::RAX.into(), changed]);
    cursor.compute(op::COPY, Ty::S32, &[reg::RAX.into()])
}

fn transfer(cursor: &mut Cursor, inst: Inst, context: &Context) -> Result<()> {
    let function = &*cursor.function;
    let signature = function.call(inst).map_or(&function.signature, |call| &function.call_sites[call.site].signature);
    check_vectors(signature, &context.machine)?;
    let first_new = x87::returns_on_stack(signature).then(|| function.inst_count());
    lowering::lower(cursor, inst, context)?;
    first_new.into_iter().for_each(|first| x87::move_results(cursor.function, first));
    Ok(())
}

fn check_vectors(signature: &Signature, machine: &Machine) -> Result<()> {
    let mut types = signature.params.iter().chain(&signature.results).map(|param| param.ty);
    match machine.has(feature::AVX).then(|| types.find(|ty| ty.is_vector() && ty.bits() > 128)).flatten() {
        None => Ok(()),
        Some(ty) => Err(Error::new(format!("with AVX, a {ty} is passed in a register that Tinsel does not use"))
            .note("pass its address, or generate the IR with `-mno-avx`")),
    }
}

/// The value of a `G_GLOBAL_VALUE`, or `None` if the rules can select it as it is.
fn address(cursor: &mut Cursor, inst: Inst, context: &Context) -> Option<Value> {
    let module = context.module;
    let (symbol, offset) = match cursor.function.view(inst, op::view::G_GLOBAL_VALUE).name {
        Operand::Symbol(symbol, offset) => (symbol, offset),
        name @ Operand::Helper(helper) => {
            return match cursor.function.helpers[helper] {
                HelperSymbol::External("__stack_chk_guard") if is_linux(module) => {
                    let thread = cursor.compute(op::G_THREAD_POINTER, POINTER, &[]);
                    Some(cursor.offset(thread, GUARD_OFFSET))
                }
                HelperSymbol::External(_) => Some(cursor.compute(x86::LoadAddress, POINTER, &[name])),
                _ => None,
            };
        }
        _ => return None,
    };
    let name = Operand::Symbol(symbol, 0);
    let start = match TlsModel::best(symbol, module) {
        Some(model) => thread_local(cursor, symbol, model, &context.machine),
        None if module[symbol].is_preemptible() => cursor.compute(x86::LoadAddress, POINTER, &[name]),
        None if RULES.fits(x86::LEA64g, view::LEA64g.at_name.index(), offset.into()) => return None,
        None => cursor.compute(op::G_GLOBAL_VALUE, POINTER, &[name]),
    };
    Some(cursor.offset(start, offset.into()))
}

fn is_linux(module: &Module) -> bool {
    module.target.triple.as_deref().is_some_and(|triple| triple.contains("linux"))
}

fn thread_local(cursor: &mut Cursor, symbol: Symbol, model: TlsModel, machine: &Machine) -> Value {
    let name = Operand::Symbol(symbol, 0);
    let offset = match model {
        TlsModel::LocalExec => {
            let thread = cursor.compute(op::G_THREAD_POINTER, POINTER, &[]);
            return cursor.compute(x86::LocalExec, POINTER, &[thread.into(), name]);
        }
        TlsModel::InitialExec => cursor.compute(x86::LoadThreadOffset, POINTER.to_integer(), &[name]),
        TlsModel::GeneralDynamic | TlsModel::LocalDynamic => {
            // Linkers rewrite the pair only if it goes through rax.
            cursor.emit(x86::FindDescriptor, 1, &[reg::RAX.into(), name]);
            let (reads, writes) = (Operand::reads(RULES.units(reg::RAX)), Operand::writes(machine.call_clobbered()));
            cursor.emit(x86::CallDescriptor, 0, &[name, reads, writes]);
            cursor.compute(op::COPY, POINTER.to_integer(), &[reg::RAX.into()])
        }
    };
    let thread = cursor.compute(op::G_THREAD_POINTER, POINTER, &[]);
    cursor.binary(op::G_PTR_ADD, thread, offset)
}
