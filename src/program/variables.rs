//! Joins a module's small private variables, so that a function needs one address for all that it uses.

use std::collections::HashMap;

use tinsel_ir::cpu::Cpu;
use tinsel_ir::mir::{Cursor, Definition, Function, Linkage, Module, Object, Operand, Piece, Symbol};
use tinsel_ir::op::view;
use tinsel_ir::{Result, op};

use super::Program;

const MAX_VARIABLE_BYTES: u64 = 16;
/// What the shortest loads reach.
const MAX_GROUP_BYTES: u64 = 128;

/// The group that each variable now lies in, and where.
type Places = HashMap<Symbol, (Symbol, u64)>;

impl Program<'_> {
    /// Does nothing unless the CPU has the feature `joins_variables`, or if the linker is to drop variables one by one.
    pub(crate) fn join_variables(&mut self) -> Result<()> {
        let (rules, module) = (self.rules(), self.module_mut());
        let machine = Cpu::of_module(rules, &module.target)?.machine();
        if module.target.data_sections || !rules.feature_named("joins_variables").is_some_and(|it| machine.has(it)) {
            return Ok(());
        }
        let small = Vec::from_iter(module.symbols().filter_map(|symbol| Some((symbol, shape(module, symbol)?))));
        let mut places = Places::new();
        for is_zero in [true, false] {
            let (mut group, mut end) = (Vec::new(), 0u64);
            for &(symbol, (size, _)) in small.iter().filter(|(_, shape)| shape.1 == is_zero) {
                let mut offset = end.next_multiple_of(module[symbol].align.bytes().into());
                if offset + size > MAX_GROUP_BYTES {
                    join(module, &std::mem::take(&mut group), &mut places)?;
                    offset = 0;
                }
                group.push((symbol, offset));
                end = offset + size;
            }
            join(module, &group, &mut places)?;
        }
        if !places.is_empty() {
            self.rewrite_functions(move |function| readdress(function, &places));
        }
        Ok(())
    }
}

/// The size of a variable that may be joined, and whether it starts as zeros.
fn shape(module: &Module, symbol: Symbol) -> Option<(u64, bool)> {
    let about = &module[symbol];
    let Definition::Data(data) = &about.definition else { return None };
    let is_placed = about.section.is_some() || about.comdat.is_some() || about.tls.is_some() || about.space != 0;
    let is_plain = about.linkage == Linkage::Internal && !(is_placed || about.constant || about.retained || about.used);
    let is_small =
        (1..=MAX_VARIABLE_BYTES).contains(&data.size()) && u64::from(about.align.bytes()) <= MAX_VARIABLE_BYTES;
    let (mut is_zero, mut has_addresses) = (true, false);
    for piece in &data.pieces {
        match piece {
            Piece::Zeros(_) => {}
            Piece::Bytes(bytes) => is_zero &= bytes.iter().all(|&byte| byte == 0),
            // What it points to would be kept for the sake of its neighbours.
            _ => has_addresses = true,
        }
    }
    (is_plain && is_small && !has_addresses).then(|| (data.size(), is_zero))
}

/// Each member stays as a name for its part.
fn join(module: &mut Module, members: &[(Symbol, u64)], places: &mut Places) -> Result<()> {
    let [(first, _), _, ..] = *members else { return Ok(()) };
    let name = [module.name(first), b".group"].concat();
    if module.find(&name).is_some() {
        return Ok(());
    }
    let (mut pieces, mut end, mut align) = (Vec::new(), 0, module[first].align);
    for &(member, offset) in members {
        let Definition::Data(data) = &module[member].definition else { continue };
        pieces
            .extend((offset > end).then(|| Piece::Zeros(offset - end)).into_iter().chain(data.pieces.iter().cloned()));
        (end, align) = (offset + data.size(), align.max(module[member].align));
    }
    let group = module.define_data(name, pieces, align)?;
    (module[group].linkage, module[group].dso_local, module[group].origin) =
        (Linkage::Internal, true, module[first].origin);
    for &(member, offset) in members {
        module[member].definition = Definition::Alias(group, offset as i64);
        places.insert(member, (group, offset));
    }
    Ok(())
}

fn readdress(function: &mut Function, places: &Places) {
    for inst in Vec::from_iter(function.blocks().flat_map(|block| function.insts(block))) {
        let mut mems = function.mems(inst).to_vec();
        for mem in &mut mems {
            if let Object::Symbol(symbol) = mem.object
                && let Some(&(group, start)) = places.get(&symbol)
            {
                (mem.object, mem.offset) =
                    (Object::Symbol(group), mem.offset.and_then(|offset| offset.checked_add(start as _)));
            }
        }
        if !mems.is_empty() {
            function.set_mems(inst, &mems);
        }
        if let Some(address) = function.view_if(inst, view::G_GLOBAL_VALUE)
            && let Operand::Symbol(symbol, offset) = address.name
            && let Some(&(group, start)) = places.get(&symbol)
        {
            let mut cursor = Cursor::before(function, inst);
            let base = cursor.compute(op::G_GLOBAL_VALUE, cursor.ty(address.d), &[Operand::Symbol(group, 0)]);
            let own = cursor.offset(base, start as i64 + i64::from(offset));
            cursor.replace(inst, own);
        }
    }
    function.settle_replacements();
}
