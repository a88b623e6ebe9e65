//! Turns LLVM's copies from and to argument registers into a signature that puts the same values in them.
//!
//! It relies on what calling conventions share: integers and floats each take their registers in rising order.

use tinsel_tables::{PhysReg, Props};

use crate::mir::{Convention, Operand, Param, Ty, Value};
use crate::text::parse::Parser;
use crate::text::parse::draft::{Draft, DraftInst, Input};
use crate::text::parse::scanner::error_at;
use crate::{Result, op};

/// A register that carries an argument or a result.
#[derive(Clone, Copy)]
struct Carrier {
    reg: PhysReg,
    is_float: bool,
    /// Its first unit.
    start: u32,
    ty: Ty,
}

fn register_input(input: &(Input, usize)) -> Option<PhysReg> {
    if let Input::Ready(operand) = input.0 { operand.reg() } else { None }
}

impl<'t> Parser<'t> {
    pub(super) fn llvm_signature(&self, draft: &mut Draft<'t>) -> Result<()> {
        let insts = std::mem::take(&mut draft.insts);
        self.take_params(draft, insts).and_then(|insts| self.give_results(draft, insts))?;
        let signature = &mut draft.function.signature;
        if signature.params.iter().chain(&signature.results).any(|param| param.ty.is_float()) {
            signature.convention = Convention::HardFloat;
        }
        Ok(())
    }

    /// How a register carries a value that LLVM gives the type `ty`.
    fn carrier(&self, reg: PhysReg, ty: Option<Ty>, at: usize) -> Result<Carrier> {
        let info = self.rules.register(reg);
        let bits = u32::from(info.bits);
        let (Some(class), Some(start), 16 | 32 | 64 | 128) = (self.home_class(reg), info.units.indices().next(), bits)
        else {
            return Err(error_at(at, format!("`${}` carries no argument or result", info.name)));
        };
        let is_float = self.rules.class(class).ty.element().is_float() || self.rules.class(class).ty.is_vector();
        let ty = if is_float { Ty::float(bits) } else { ty.filter(|ty| ty.is_pointer()).unwrap_or(Ty::scalar(bits)) };
        Ok(Carrier { reg, is_float, start: start as u32, ty })
    }

    /// The carriers in the order of a signature, with one for each register that is skipped.
    fn in_order(&self, mut used: Vec<Carrier>, at: usize) -> Result<Vec<Carrier>> {
        used.sort_by_key(|carrier| (carrier.is_float, carrier.start));
        used.dedup_by_key(|carrier| carrier.reg);
        let mut taken = used.iter().fold(Default::default(), |all, carrier| self.rules.units(carrier.reg) | all);
        let mut skipped: Vec<_> =
            (0..self.rules.registers.len() as u8).filter_map(|reg| self.carrier(PhysReg(reg), None, at).ok()).collect();
        skipped.sort_by_key(|carrier| carrier.ty.bits());
        skipped.retain(|carrier| {
            let units = self.rules.units(carrier.reg);
            let is_gap = !units.overlaps(taken)
                && used.iter().any(|above| above.is_float == carrier.is_float && above.start > carrier.start);
            taken = if is_gap { taken | units } else { taken };
            is_gap
        });
        used.extend(skipped);
        used.sort_by_key(|carrier| (carrier.is_float, carrier.start));
        match used.windows(2).find(|pair| self.rules.units(pair[0].reg).overlaps(self.rules.units(pair[1].reg))) {
            Some(pair) => Err(error_at(
                at,
                format!("`${}` overlaps another register that is passed", self.rules.register(pair[1].reg).name),
            )),
            None => Ok(used),
        }
    }

    fn take_params(&self, draft: &mut Draft<'t>, mut insts: Vec<DraftInst<'t>>) -> Result<Vec<DraftInst<'t>>> {
        let Some(&DraftInst { block: entry, at, .. }) = insts.first() else { return Ok(insts) };
        let source =
            |inst: &DraftInst| inst.inputs.first().and_then(register_input).filter(|_| inst.opcode == op::COPY);
        let (mut used, mut written) = (Vec::new(), false);
        for inst in &insts {
            if let Some(reg) = source(inst) {
                if inst.block != entry || written {
                    return Err(error_at(inst.at, "a register is read here, but only arguments can be"));
                }
                used.push(self.carrier(reg, inst.value(0).and_then(|value| draft.values[value].ty), inst.at)?);
            }
            written |= inst.results.iter().any(|result| result.reg().is_some());
        }
        let carriers = self.in_order(used, at)?;
        let params: Vec<Operand> =
            carriers.iter().map(|carrier| draft.fresh_value(Some(carrier.ty), at).into()).collect();
        for inst in &mut insts {
            if let Some(position) = source(inst).and_then(|reg| carriers.iter().position(|carrier| carrier.reg == reg))
            {
                inst.inputs[0].0 = Input::Ready(params[position]);
            }
        }
        draft.function.signature.params = carriers.iter().map(|carrier| Param::new(carrier.ty)).collect();
        insts.insert(0, DraftInst::new(entry, op::G_PARAMS, &params, &[], at));
        Ok(insts)
    }

    fn give_results(&self, draft: &mut Draft<'t>, insts: Vec<DraftInst<'t>>) -> Result<()> {
        let mut contents = Vec::<(PhysReg, Value)>::new();
        let mut agreed = None::<Vec<Carrier>>;
        for mut inst in insts {
            if let (op::COPY, &[Operand::Reg(reg)], Some(value)) = (inst.opcode, &inst.results[..], inst.value(1)) {
                contents.push((reg, value));
                continue;
            }
            if inst.opcode == op::G_RETURN {
                let held = |reg| contents.iter().rfind(|held| held.0 == reg).map(|held| held.1);
                // A register that nothing was copied to, such as the return address, is no result.
                let named = inst.inputs.iter().filter_map(register_input).filter_map(|reg| Some((reg, held(reg)?)));
                let used = named.map(|(reg, value)| self.carrier(reg, draft.values[value].ty, inst.at));
                let carriers = self.in_order(used.collect::<Result<_>>()?, inst.at)?;
                let first = agreed.get_or_insert_with(|| carriers.clone());
                let values: Option<Vec<_>> =
                    carriers.iter().map(|carrier| held(carrier.reg).map(Operand::Value)).collect();
                let values = values
                    .filter(|_| first.iter().map(|carrier| carrier.reg).eq(carriers.iter().map(|carrier| carrier.reg)));
                let values =
                    values.ok_or_else(|| error_at(inst.at, "every return must fill the same first registers"))?;
                inst = DraftInst::new(inst.block, op::G_RETURN, &[], &values, inst.at);
            }
            if self.rules.props(inst.opcode).contains(Props::TERMINATOR) {
                contents.clear();
            }
            draft.insts.push(inst);
        }
        draft.function.signature.results = agreed.iter().flatten().map(|carrier| Param::new(carrier.ty)).collect();
        Ok(())
    }
}
