//! The addresses of symbols that one instruction does not give.

use object::elf;
use tinsel_ir::mir::{
    Access, Cursor, HelperSymbol, Inst, MemOperand, Operand, Symbol, SymbolKind, TlsModel, Ty, Value,
};
use tinsel_ir::{Context, Machine, op};
use tinsel_patterns::arm::{feature, op as arm, reg};
use tinsel_selector::lowering::call_library;

use super::WORD;
use crate::registers::{FLAGS, POINTER, units};

/// What a relocation of `MOVW` or `MOVT` can add to its symbol, with room for the distance to the program counter.
const NEAR: std::ops::Range<i32> = -32_000..32_768;

/// The value of a `G_GLOBAL_VALUE`, or `None` if the rules can select it as it is.
pub(super) fn lower(cursor: &mut Cursor, inst: Inst, context: &Context) -> Option<Value> {
    let (module, pic) = (context.module, context.machine.has(feature::PIC));
    // In Thumb-1 the fields of an object share one word of a pool.
    let folds_offsets = context.machine.has(feature::THUMB2);
    let (start, offset) = match cursor.function.view(inst, op::view::G_GLOBAL_VALUE).name {
        Operand::Symbol(symbol, offset) => match TlsModel::best(symbol, module) {
            Some(model) => (thread_local(cursor, symbol, model), offset),
            None if pic && module[symbol].is_preemptible() => {
                (load_helper(cursor, HelperSymbol::Address(symbol)), offset)
            }
            // Linkers differ on whether they add an offset before or after they set the Thumb bit.
            None if offset == 0
                || folds_offsets && NEAR.contains(&offset) && module[symbol].kind != SymbolKind::Function =>
            {
                return None;
            }
            None => (selected_address(cursor, Operand::Symbol(symbol, 0), &context.machine), offset),
        },
        Operand::Helper(helper) => match cursor.function.helpers[helper] {
            HelperSymbol::External(name) if pic => (load_helper(cursor, HelperSymbol::ExternalAddress(name)), 0),
            _ => return None,
        },
        _ => return None,
    };
    Some(cursor.offset(start, offset.into()))
}

/// As an instruction, an address is safe from a combine that would fold an offset back in.
fn selected_address(cursor: &mut Cursor, name: Operand, machine: &Machine) -> Value {
    match (machine.has(feature::PIC), machine.has(feature::THUMB2_BASICS)) {
        (true, true) => cursor.compute(arm::MOVrelative, POINTER, &[name, name]),
        (true, false) => {
            let [address, word] = [(); 2].map(|()| cursor.function.new_value(POINTER));
            cursor.emit(arm::tMOVrelative, 2, &[address.into(), word.into(), name]);
            address
        }
        _ if machine.has(feature::THUMB2) || machine.has(feature::EXECUTE_ONLY) => {
            cursor.compute(arm::MOVaddress, POINTER, &[name, name])
        }
        _ => cursor.compute(arm::tMOVaddress, POINTER, &[name]),
    }
}

pub(super) fn ask_for_thread_pointer(cursor: &mut Cursor) -> Value {
    // The helper keeps more registers than an ordinary function.
    let helper = cursor.function.helper(HelperSymbol::External("__aeabi_read_tp"));
    let changed = units(reg::R0) | units(reg::R12) | units(reg::LR) | FLAGS;
    cursor.emit(arm::BL, 0, &[helper.into(), Operand::writes(changed)]);
    cursor.compute(op::COPY, POINTER, &[reg::R0.into()])
}

fn thread_local(cursor: &mut Cursor, symbol: Symbol, model: TlsModel) -> Value {
    let word = |relocation, suffix| HelperSymbol::Relocated { symbol, relocation, suffix };
    let from_thread = match model {
        TlsModel::GeneralDynamic | TlsModel::LocalDynamic => {
            let descriptor = table_entry(cursor, word(elf::R_ARM_TLS_GD32, "(tlsgd)"));
            return call_library(cursor, "__tls_get_addr", &[descriptor], Some(POINTER)).expect("it has a result");
        }
        TlsModel::InitialExec => {
            let entry = table_entry(cursor, word(elf::R_ARM_TLS_IE32, "(gottpoff)"));
            load_constant(cursor, Ty::S32, entry)
        }
        TlsModel::LocalExec => {
            let word = address_of(cursor, word(elf::R_ARM_TLS_LE32, "(tpoff)"));
            load_constant(cursor, Ty::S32, word)
        }
    };
    let thread = cursor.compute(op::G_THREAD_POINTER, POINTER, &[]);
    cursor.binary(op::G_PTR_ADD, thread, from_thread)
}

/// The address of an entry in the global offset table, given a word that holds the distance from itself to that.
fn table_entry(cursor: &mut Cursor, word: HelperSymbol) -> Value {
    let word = address_of(cursor, word);
    let distance = load_constant(cursor, Ty::S32, word);
    // As integers, since the sum leaves the word's object.
    let start = cursor.reinterpret(Ty::S32, word);
    let entry = cursor.binary(op::G_ADD, start, distance);
    cursor.reinterpret(POINTER, entry)
}

fn address_of(cursor: &mut Cursor, helper: HelperSymbol) -> Value {
    let helper = cursor.function.helper(helper);
    cursor.compute(op::G_GLOBAL_VALUE, POINTER, &[helper.into()])
}

fn load_helper(cursor: &mut Cursor, helper: HelperSymbol) -> Value {
    let word = address_of(cursor, helper);
    load_constant(cursor, POINTER, word)
}

fn load_constant(cursor: &mut Cursor, ty: Ty, address: Value) -> Value {
    let mut mem = MemOperand::new(Access::Load, 4, WORD);
    mem.invariant = true;
    cursor.load(op::G_LOAD, ty, address, mem)
}
