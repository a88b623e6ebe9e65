//! An `abi` and its lines.

use tinsel_tables::{Abi, ArgumentFile, CRules, Features, PhysReg, Ty, TypeSet, UnitSet};

use super::c_rules::C_SETTINGS;
use super::{flag, name_of, only_value, unknown_setting};
use crate::check::Scope;
use crate::diagnostic::Checked;
use crate::syntax::ast::Name;
use crate::syntax::ast::conventions::{self as syntax, Setting};
use crate::{Diagnostic, leak};

const MAX_REGISTERS: usize = 32;
const ABI_SETTINGS: &[&str] = &[
    "pointer_bits",
    "stack_align",
    "saved",
    "half_saved",
    "result_address",
    "zero_extend",
    "pushes_return",
    "returns_address",
    "extends_again",
    "aligns_objects",
];
const FILE_SETTINGS: &[&str] = &[
    "as",
    "vector_bits",
    "members",
    "homogeneous",
    "needs",
    "fixed_arity",
    "back_fill",
    "even",
    "homed",
    "results",
    "only_results",
    "leaves_rest",
    "counted_in",
];

impl Scope<'_> {
    pub(super) fn abi(&mut self, name: &Name, settings: &[Setting], files: &[syntax::ArgumentFile]) -> Checked<Abi> {
        let (mut pointer_bits, mut stack_align, mut result_address) = (None, None, None);
        let (mut saved, mut half_saved, mut zero_extended) = (UnitSet::EMPTY, UnitSet::EMPTY, TypeSet::default());
        let mut c = CRules::default();
        let [mut pushes_return, mut returns_address, mut extends_again, mut aligns_objects] = [false; _];
        for setting @ Setting { key, values } in settings {
            match key.text.as_str() {
                "pointer_bits" => pointer_bits = Some(self.power_of_two(only_value(setting)?)?),
                "stack_align" => stack_align = Some(self.power_of_two(only_value(setting)?)?),
                "saved" => saved |= self.units_of(&self.register_list(values)?),
                "half_saved" => half_saved |= self.units_of(&self.register_list(values)?),
                "result_address" => result_address = Some(self.only_register(setting)?),
                "pushes_return" => pushes_return = flag(setting)?,
                "returns_address" => returns_address = flag(setting)?,
                "extends_again" => extends_again = flag(setting)?,
                "aligns_objects" => aligns_objects = flag(setting)?,
                "zero_extend" => {
                    for types in values {
                        zero_extended = zero_extended | *self.types.find(name_of(types)?)?.1;
                    }
                }
                word if C_SETTINGS.contains(&word) => self.set_c_rule(&mut c, setting)?,
                _ => return Err(unknown_setting(key, &[ABI_SETTINGS, C_SETTINGS].concat())),
            }
        }
        let error = |message| Diagnostic::new(name.span, message);
        let bits = pointer_bits.filter(|bits| (16..=64).contains(bits));
        let pointer = Ty::pointer(0, bits.ok_or_else(|| error("an `abi` needs `pointer_bits` of 16, 32 or 64"))?);
        let stack_align = stack_align.filter(|&align| align >= pointer.bytes());
        let stack_align = stack_align.ok_or_else(|| error("an `abi` needs a `stack_align` of a pointer or more"))?;
        let files = leak(files.iter().map(|file| self.argument_file(file)).collect::<Checked<Vec<_>>>()?);
        let takes_all = |file: &ArgumentFile| {
            file.types == TypeSet::ANY
                && file.vector_bits.is_empty()
                && file.needs.is_empty()
                && !file.fixed_arity
                && !file.registers.is_empty()
        };
        if !files.last().is_some_and(takes_all) {
            return Err(
                error("the last line of an `abi` must take `any` type, on any CPU").help("as in `any => r0..r3;`")
            );
        }
        let is_homed_well = |file: &ArgumentFile| {
            !file.back_fill && file.carriers == [pointer.to_integer()] && file.units == files[files.len() - 1].units
        };
        if !files.iter().filter(|file| file.homed).all(is_homed_well) {
            return Err(error(
                "only the last line can be `homed`, and its registers are taken in turn, a pointer's width at a time",
            ));
        }
        let mut taken = UnitSet::EMPTY;
        for file in files {
            if file.units.overlaps(taken | saved | half_saved) {
                return Err(error("a register that carries arguments is saved, or is on two lines"));
            }
            taken |= file.units;
        }
        let pushed_bytes = if pushes_return { pointer.bytes() } else { 0 };
        Ok(Abi {
            pointer,
            stack_align,
            saved,
            half_saved,
            result_address,
            zero_extended,
            pushed_bytes,
            returns_address,
            extends_again,
            aligns_objects,
            c,
            files,
        })
    }

    fn only_register(&self, setting: &Setting) -> Checked<PhysReg> {
        Ok(PhysReg(self.registers.find(name_of(only_value(setting)?)?)?.0 as u8))
    }

    fn argument_file(&mut self, declared: &syntax::ArgumentFile) -> Checked<ArgumentFile> {
        let registers = leak(self.register_list(&declared.registers)?);
        let (units, bits) = (self.units_of(registers), self.registers[registers[0].0.into()].bits);
        let mut file = ArgumentFile {
            registers,
            results: registers,
            units,
            types: self.type_union(&declared.types)?,
            vector_bits: &[],
            carriers: leak([Ty::scalar(bits.into())]),
            needs: Features::EMPTY,
            fixed_arity: false,
            members: u32::MAX,
            homogeneous: 0,
            back_fill: false,
            even: false,
            leaves_rest: false,
            counted_in: None,
            homed: false,
        };
        for setting @ Setting { key, values } in &declared.settings {
            let names = || values.iter().map(|value| name_of(value).cloned()).collect::<Checked<Vec<_>>>();
            match key.text.as_str() {
                "as" => {
                    file.carriers =
                        leak(names()?.iter().map(|name| self.exact_type(name)).collect::<Checked<Vec<_>>>()?);
                    let widths = || file.carriers.iter().map(|ty| ty.bits());
                    if !widths().is_sorted() || widths().next_back() != Some(bits.into()) {
                        return Err(Diagnostic::new(
                            key.span,
                            "these types rise in width, up to that of the registers",
                        ));
                    }
                }
                "vector_bits" => {
                    file.vector_bits = leak(values.iter().map(|bits| self.number(bits)).collect::<Checked<Vec<_>>>()?);
                }
                "members" => file.members = self.number(only_value(setting)?)?,
                "homogeneous" => file.homogeneous = self.number::<u8>(only_value(setting)?)?.into(),
                "needs" => file.needs = self.feature_set(&names()?)?,
                "fixed_arity" => file.fixed_arity = flag(setting)?,
                "back_fill" => file.back_fill = flag(setting)?,
                "even" => file.even = flag(setting)?,
                "homed" => file.homed = flag(setting)?,
                "results" if !values.is_empty() => file.results = leak(self.register_list(values)?),
                "only_results" => file.registers = flag(setting).map(|_| &[][..])?,
                "leaves_rest" => file.leaves_rest = flag(setting)?,
                "counted_in" => file.counted_in = Some(self.only_register(setting)?),
                _ => return Err(unknown_setting(key, FILE_SETTINGS)),
            }
        }
        // The target moves results to and from fixed registers itself, so those may be of any width.
        let is_fixed = |reg: &PhysReg| file.registers.is_empty() && self.registers[reg.0.into()].units.is_empty();
        for registers in [file.registers, file.results] {
            let is_alike = |(index, reg): (usize, &PhysReg)| {
                let info = self.registers[reg.0.into()];
                let is_separate = !info.units.is_empty() && !info.units.overlaps(self.units_of(&registers[..index]));
                info.bits == bits && (is_fixed(reg) || is_separate && bits >= 8 && bits.is_power_of_two())
            };
            if registers.len() > MAX_REGISTERS || !registers.iter().enumerate().all(is_alike) {
                let message = format!(
                    "a line has at most {MAX_REGISTERS} separate registers, of one width of whole bytes, none fixed"
                );
                return Err(Diagnostic::new(declared.registers[0].span, message));
            }
        }
        Ok(ArgumentFile { units: units | self.units_of(file.results), ..file })
    }

    fn units_of(&self, registers: &[PhysReg]) -> UnitSet {
        registers.iter().fold(UnitSet::EMPTY, |all, reg| all | self.registers[reg.0.into()].units)
    }
}
