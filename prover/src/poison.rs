//! Where poison in one input spoils only a part of what an instruction makes, such as one lane.

use super::case::{Case, Datum};
use super::execute::Instruction;
use super::logic::Term;
use super::run::Run;

/// Gives each lane, or each byte of the last store, only the poison that it overlaps.
pub fn keep_apart(case: &mut Case, run: &mut Run, inst: &Instruction, values: &mut [Datum]) {
    let Some(&ty) = inst.types.first() else { return };
    let is_whole = ty.is_vector() && 8 * inst.size == ty.bits();
    match (inst.info.name, inst.inputs) {
        ("COPY" | "G_BITCAST", [x]) if ty.is_vector() && ty.bits() == inst.types[1].bits() => {
            values[0].poison = regrouped(case, &x.poison, ty.lanes());
        }
        ("G_LOAD", [address]) if is_whole => {
            let bytes = run.poison_at(case, address.bits, inst.size);
            values[0].poison = regrouped(case, &bytes, ty.lanes());
        }
        ("G_STORE", [value, _]) if is_whole => {
            let first = run.writes.len() - inst.size as usize;
            for (write, poison) in run.writes[first..].iter_mut().zip(regrouped(case, &value.poison, inst.size)) {
                write.poison = poison;
            }
        }
        // What goes in has nothing to do with what comes out.
        ("G_ATOMICRMW_XCHG", [address, x]) => {
            let mut written = run.writes.split_off(run.writes.len() - inst.size as usize);
            let old = run.poison_at(case, address.bits, inst.size);
            values[0].poison = vec![case.terms.any(old)];
            written.iter_mut().for_each(|write| write.poison = x.poison[0]);
            run.writes.append(&mut written);
        }
        _ => {}
    }
}

/// The poison of the same bits in another number of equal parts.
fn regrouped(case: &mut Case, poison: &[Term], parts: u32) -> Vec<Term> {
    let (old, new) = (poison.len(), parts as usize);
    let overlapped = |part: usize| poison[part * old / new..((part + 1) * old).div_ceil(new)].iter().copied();
    (0..new).map(|part| case.terms.any(overlapped(part))).collect()
}
