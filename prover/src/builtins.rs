//! The opcodes that are declared `builtin`, and that the prover knows the meaning of all the same.

use tinsel_tables::{InstInfo, Opcode, PhysReg, RegisterRole, RuleSet};

use super::case::{Case, Datum, Going};
use super::execute::Instruction;
use super::run::Run;

/// The register that an opcode reads or sets, if the target has it.
pub fn register(rules: &RuleSet, info: &InstInfo) -> Option<PhysReg> {
    match info.name {
        "G_STACKSAVE" | "G_STACKRESTORE" => {
            rules.roles.registers[RegisterRole::StackPointer as usize].first().map(|role| role.0)
        }
        "G_THREAD_POINTER" => rules.register_named("tp"),
        _ => None,
    }
}

/// The opcode that joins two lanes of a reduction. Those that may take floats in any order have none.
pub fn reduction_step(rules: &RuleSet, info: &InstInfo) -> Option<Opcode> {
    let step = info.name.strip_prefix("G_VECREDUCE_")?;
    rules.opcode_named(&format!("G_{}", step.trim_start_matches("SEQ_")))
}

/// The results, unless the opcode is none of these.
pub fn execute(inst: &Instruction, case: &mut Case, run: &mut Run) -> Going<Option<Vec<Datum>>> {
    if let Some(reg) = register(case.rules, inst.info) {
        let [saved] = inst.inputs else {
            let contents = run.register(case, reg);
            return Ok(Some(vec![case.terms.zext(contents, inst.types[0].bits()).into()]));
        };
        run.undefined_if(case, run.continues, saved.poison[0]);
        run.registers.push((reg, case.terms.zext(saved.bits, case.rules.register(reg).bits.into())));
        run.set_by_name.push(reg);
        return Ok(Some(Vec::new()));
    }
    let (Some(step), [start @ .., vector]) = (reduction_step(case.rules, inst.info), inst.inputs) else {
        return Ok(None);
    };
    let (info, ty) = (case.rules.inst(step), inst.types[inst.inputs.len()]);
    let lane = |(&poison, index)| Datum { bits: case.lane(vector.bits, ty, index), poison: vec![poison] };
    let parts: Vec<_> = start.iter().cloned().chain(vector.poison.iter().zip(0..).map(lane)).collect();
    let mut total = parts[0].clone();
    for part in &parts[1..] {
        let (types, inputs) = (&[ty.element(); 3], &[total, part.clone()]);
        let step = Instruction { info, types, inputs, flags: Default::default(), has_unknown_flags: false, ..*inst };
        total = step.execute(case, run)?.swap_remove(0);
    }
    Ok(Some(vec![total]))
}
