//! The settings of an `abi` that are about C's types.

use tinsel_tables::CRules;

use super::{flag, name_of, only_value};
use crate::Diagnostic;
use crate::check::Scope;
use crate::diagnostic::Checked;
use crate::syntax::ast::conventions::Setting;

pub(super) const C_SETTINGS: &[&str] = &[
    "scalar_align",
    "signed_char",
    "long_double",
    "trust_extension",
    "struct_arguments",
    "struct_results",
    "large_by_address",
    "classify_words",
];
const MAX_STRUCT_BYTES: u32 = 64;

impl Scope<'_> {
    /// Takes one of [`C_SETTINGS`].
    pub(super) fn set_c_rule(&mut self, rules: &mut CRules, setting: &Setting) -> Checked<()> {
        match setting.key.text.as_str() {
            "scalar_align" => rules.scalar_align = Some(self.power_of_two(only_value(setting)?)?),
            "signed_char" => rules.signed_char = flag(setting)?,
            "long_double" => {
                let name = name_of(only_value(setting)?)?;
                let ty = Some(self.exact_type(name)?).filter(|ty| ty.is_float());
                rules.long_double = Some(ty.ok_or_else(|| Diagnostic::new(name.span, "expected a float type"))?);
            }
            "trust_extension" => rules.trust_extension = flag(setting)?,
            "struct_arguments" => rules.struct_arguments = self.struct_bytes(setting)?,
            "struct_results" => rules.struct_results = self.struct_bytes(setting)?,
            "large_by_address" => rules.large_by_address = flag(setting)?,
            _ => rules.classify_words = flag(setting)?,
        }
        Ok(())
    }

    fn struct_bytes(&mut self, setting: &Setting) -> Checked<u32> {
        let value = only_value(setting)?;
        let too_large = || Diagnostic::new(value.span, format!("expected at most {MAX_STRUCT_BYTES} bytes"));
        Some(self.number(value)?).filter(|&bytes| bytes <= MAX_STRUCT_BYTES).ok_or_else(too_large)
    }
}
