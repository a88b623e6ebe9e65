//! Drops the selects whose other lanes nothing sees, as where predicated intrinsics lead to a store with their mask.

use tinsel_ir::insts::{input_values, table};
use tinsel_ir::mir::{EntityVec, Function, Inst, Value};
use tinsel_ir::op::{self, view};
use tinsel_ir::tables::{Props, RuleSet};

/// For each vector, a mask and the number of its uses that see only the lanes of that.
struct Sights(EntityVec<Value, Option<(Value, u32)>>);

impl Sights {
    fn note(&mut self, value: Value, mask: Value) {
        let (first, count) = self.0[value].get_or_insert((mask, 0));
        *count += u32::from(*first == mask);
    }

    /// The mask outside which no user sees an instruction's result.
    fn only_mask(&self, function: &Function, inst: Inst) -> Option<Value> {
        let &[result] = function.results(inst) else { return None };
        let (mask, count) = self.0[result.value()?]?;
        // A phi may do nothing but bring a select's lanes back as its other lanes.
        let phi =
            function.view_if(inst, view::G_SELECT).filter(|select| select.c == mask && function.uses(select.b) == 1);
        let phi = phi.and_then(|select| function.def_with(select.b, op::G_PHI));
        let idle = phi.map_or(0, |phi| function.inputs(phi).iter().filter(|&&input| input == result).count() as u32);
        (count + idle == function.uses(result.value()?)).then_some(mask)
    }
}

/// In `insts`, definitions come before their users.
pub(super) fn drop_selects(function: &mut Function, insts: &[Inst], rules: &RuleSet) {
    let (mut sights, mut dropped) = (Sights(table(function.value_count(), None)), Vec::new());
    for &inst in insts.iter().rev() {
        let (opcode, only_mask) = (function.opcode(inst), sights.only_mask(function, inst));
        if let Some(store) = function.view_if(inst, view::G_MASKED_STORE) {
            sights.note(store.value, store.mask);
        } else if let Some(select) = function.view_if(inst, view::G_SELECT) {
            if function.ty(select.c).is_vector() {
                sights.note(select.a, select.c);
                dropped.extend((only_mask == Some(select.c)).then_some(select));
            }
        } else if let Some(mask) = only_mask
            && rules.props(opcode).contains(Props::LANEWISE)
            // Any lane of these can make the behaviour undefined.
            && !matches!(opcode, op::G_SDIV | op::G_UDIV | op::G_SREM | op::G_UREM)
        {
            input_values(function, inst).for_each(|input| sights.note(input, mask));
        }
    }
    for select in dropped {
        function.remove(select.inst);
        function.replace_value(select.d, select.a);
    }
    function.settle_replacements();
}
