//! Thread-locals. The system's loader has no room for those of a JIT, so libgcc keeps each thread's copies.

use tinsel_ir::debug::{Attribute, Step};
use tinsel_ir::mir::{
    Align, Convention, Cursor, Definition, Function, Linkage, Module, Operand, Piece, Symbol, Ty, Visibility,
};
use tinsel_ir::op::view;
use tinsel_ir::{Result, op};

use super::about;
use crate::Program;

/// Each becomes the plain, local data that the copies start from, and code asks for its own thread's copy.
pub(super) fn emulate(program: &mut Program) -> Result<()> {
    let module = program.module_mut();
    let variables = Vec::from_iter(module.symbols().filter(|&symbol| module[symbol].tls.is_some()));
    if variables.is_empty() {
        return Ok(());
    }
    let controls = variables.iter().map(|&variable| add_control(module, variable)).collect::<Result<Vec<_>>>()?;
    // A debugger cannot find a thread's copy, and would show the first contents.
    let is_emulated = |step: &Step| matches!(step, Step::Symbol(symbol) if variables.binary_search(symbol).is_ok());
    for entry in module.debug.iter_mut().flat_map(|debug| debug.entries.values_mut()) {
        entry.attributes.retain(|(_, value)| {
            !matches!(value, Attribute::Formulas(parts) if parts.iter().flat_map(|part| &part.steps).any(is_emulated))
        });
    }
    program.rewrite_functions(move |function| {
        ask_for_copies(function, |symbol| variables.binary_search(&symbol).ok().map(|index| controls[index]));
    });
    Ok(())
}

/// libgcc's record of a variable: its size, its alignment, a word for itself and the address of the first contents.
fn add_control(module: &mut Module, variable: Symbol) -> Result<Symbol> {
    let (name, own) = ([b"__emutls_v.", module.name(variable)].concat(), &module[variable]);
    let (linkage, origin) = (own.linkage, own.origin);
    let control = match &own.definition {
        Definition::Undefined if !own.may_be_null() => module.declare(name),
        Definition::Data(data) => {
            let numbers = [data.size(), own.align.bytes().into(), 0].map(u64::to_le_bytes).concat();
            let contents = Piece::Address { symbol: variable, offset: 0, relative_to: None, bytes: 8 };
            let control = module.define_data(name, vec![Piece::Bytes(numbers), contents], Align::of(8))?;
            (module[variable].linkage, module[variable].visibility) = (Linkage::Internal, Visibility::Default);
            module[control].linkage = if linkage == Linkage::Common { Linkage::Weak } else { linkage };
            control
        }
        _ => {
            let fault = "is a thread-local alias or weak reference, which the JIT does not support";
            return Err(about(module.name(variable), fault).at(origin));
        }
    };
    (module[variable].tls, module[control].origin) = (None, origin);
    Ok(control)
}

fn ask_for_copies(function: &mut Function, control_of: impl Fn(Symbol) -> Option<Symbol>) {
    for inst in Vec::from_iter(function.blocks().flat_map(|block| function.insts(block))) {
        let Some(address) = function.view_if(inst, view::G_GLOBAL_VALUE) else { continue };
        let Operand::Symbol(variable, offset) = address.name else { continue };
        let Some(control) = control_of(variable) else { continue };
        function.blur_point(inst);
        let mut cursor = Cursor::before(function, inst);
        let pointer: Ty = cursor.ty(address.d);
        let control = cursor.compute(op::G_GLOBAL_VALUE, pointer, &[Operand::Symbol(control, 0)]);
        let copy = cursor.call_library("__emutls_get_address", Convention::C, &[control], &[pointer])[0];
        let own = cursor.offset(copy, offset.into());
        cursor.replace(inst, own);
    }
    function.settle_replacements();
}
