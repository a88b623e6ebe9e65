//! Makes and replaces values, and keeps track of where they are defined and read.

use tinsel_tables::ClassId;

use super::{Function, Mention, MentionData, ValueData, resolve};
use crate::mir::{EntityVec, Inst, Operand, Ty, Value};

impl Function {
    /// A value with no definition yet.
    #[inline]
    pub fn new_value(&mut self, ty: Ty) -> Value {
        self.values.push(ValueData { ty, def: None, uses: 0, replaced_by: None, latest_mention: None, class: None })
    }

    /// Gives a value its register class.
    #[inline]
    pub fn set_class(&mut self, value: Value, class: ClassId) {
        self.values[value].class = Some(class);
    }

    /// Gives each value that has no class the one, if any, that `class_of` names for its type.
    #[inline]
    #[doc(hidden)]
    pub fn fill_classes(&mut self, class_of: impl Fn(Ty) -> Option<ClassId>) {
        self.values.values_mut().iter_mut().for_each(|data| data.class = data.class.or(class_of(data.ty)));
    }

    /// Gives all uses of `old` to `new`. The caller removes the definition of `old`, and calls
    /// [`Function::settle_replacements`] before its pass ends.
    #[inline]
    pub fn replace_value(&mut self, old: Value, new: Value) {
        let new = self.resolve(new);
        if old != new {
            self.values[new].uses += std::mem::take(&mut self.values[old].uses);
            self.values[old].replaced_by = Some(new);
            self.replaced.push(old);
        }
    }

    /// Makes every operand name the value that it means.
    pub fn settle_replacements(&mut self) {
        // Later ones first, so that what a value leads to is settled already and a long run of copies stays linear.
        while let Some(old) = self.replaced.pop() {
            let new = self.resolve(old);
            self.values[old].replaced_by = Some(new);
            let mut next = self.values[old].latest_mention.take();
            while let Some(mention) = next {
                let data = &mut self.mentions[mention];
                next = data.earlier;
                if let Operand::Value(stored) = &mut self.operands[data.operand as usize]
                    && *stored == old
                {
                    (*stored, data.earlier) = (new, self.values[new].latest_mention.replace(mention));
                }
            }
        }
    }
}

/// Notes that an operand defines or reads a value, and returns the value that it means.
#[inline(always)]
pub(super) fn attach(
    values: &mut EntityVec<Value, ValueData>,
    mentions: &mut EntityVec<Mention, MentionData>,
    def: Option<Inst>,
    value: Value,
    operand: usize,
) -> Value {
    let value = resolve(values, value);
    let data = &mut values[value];
    if def.is_some() {
        data.def = def;
    } else {
        data.uses += 1;
        data.latest_mention =
            Some(mentions.push(MentionData { operand: operand as u32, earlier: data.latest_mention }));
    }
    value
}

#[inline(always)]
pub(super) fn detach(values: &mut EntityVec<Value, ValueData>, inst: Inst, value: Value, is_result: bool) {
    if !is_result {
        let value = resolve(values, value);
        values[value].uses -= 1;
    } else if values[value].def == Some(inst) {
        values[value].def = None;
    }
}
