//! A function as it is read. Values may be used before the line that gives their type, so instructions wait here.

use rustc_hash::FxHashMap;
use tinsel_tables::{ClassId, PhysReg};

use super::scanner::error_at;
use crate::Result;
use crate::mir::{
    Block, Entity, EntityVec, Flags, Function, JumpTable, MemOperand, Opcode, Operand, Signature, Slot, SlotData,
    Symbol, Ty, Value,
};

/// An input whose meaning may depend on the opcode and on types.
#[derive(Clone)]
pub(in crate::text) enum Input<'t> {
    Ready(Operand),
    /// A number as written, with the type before it.
    Literal(Option<Ty>, &'t str),
    /// A member of an enum.
    Member(&'t str),
    Registers(Vec<PhysReg>),
}

impl Input<'_> {
    pub fn value(&self) -> Option<Value> {
        if let Input::Ready(operand) = self { operand.value() } else { None }
    }
}

pub(in crate::text) struct DraftValue<'t> {
    pub name: &'t str,
    pub ty: Option<Ty>,
    pub class: Option<ClassId>,
    pub is_defined: bool,
    /// Where it is defined, or else first used.
    pub at: usize,
}

#[derive(Clone)]
pub(in crate::text) struct DraftInst<'t> {
    pub block: Block,
    pub opcode: Opcode,
    pub flags: Flags,
    pub results: Vec<Operand>,
    /// Each with its place.
    pub inputs: Vec<(Input<'t>, usize)>,
    /// `None` where the text gives none.
    pub mems: Option<Vec<MemOperand>>,
    pub at: usize,
}

impl<'t> DraftInst<'t> {
    pub fn new(block: Block, opcode: Opcode, results: &[Operand], inputs: &[Operand], at: usize) -> DraftInst<'t> {
        let inputs = inputs.iter().map(|&input| (Input::Ready(input), at)).collect();
        DraftInst { block, opcode, flags: Flags::NONE, results: results.to_vec(), inputs, mems: None, at }
    }

    /// The value, if there is one, at an index among the results and then the inputs.
    pub fn value(&self, index: usize) -> Option<Value> {
        match index.checked_sub(self.results.len()) {
            None => self.results[index].value(),
            Some(input) => self.inputs.get(input)?.0.value(),
        }
    }
}

pub(in crate::text) struct Draft<'t> {
    /// All but the values and instructions.
    pub function: Function,
    pub values: EntityVec<Value, DraftValue<'t>>,
    pub insts: Vec<DraftInst<'t>>,
    value_names: FxHashMap<&'t str, Value>,
    block_names: FxHashMap<&'t str, Block>,
    /// The name of each block, and where it is first mentioned.
    pub mentions: EntityVec<Block, (&'t str, usize)>,
    /// Stack objects and jump tables, by their kind and name.
    parts: FxHashMap<(&'t str, &'t str), Operand>,
}

/// LLVM follows the number of a block or stack object with a name that is only a comment.
fn essential(name: &str) -> &str {
    name.split_once('.').map(|parts| parts.0).filter(|number| number.parse::<u32>().is_ok()).unwrap_or(name)
}

impl<'t> Draft<'t> {
    pub fn new(symbol: Symbol, signature: Signature) -> Draft<'t> {
        Draft {
            function: Function::new(symbol, signature),
            values: EntityVec::default(),
            insts: Vec::new(),
            value_names: FxHashMap::default(),
            block_names: FxHashMap::default(),
            mentions: EntityVec::default(),
            parts: FxHashMap::default(),
        }
    }

    pub fn value(&mut self, name: &'t str, at: usize) -> Value {
        let new = || self.values.push(DraftValue { name, ty: None, class: None, is_defined: false, at });
        *self.value_names.entry(name).or_insert_with(new)
    }

    /// A value that the text does not name.
    pub fn fresh_value(&mut self, ty: Option<Ty>, at: usize) -> Value {
        self.values.push(DraftValue { name: "", ty, class: None, is_defined: true, at })
    }

    pub fn define_value(&mut self, name: &'t str, at: usize) -> Result<Value> {
        let value = self.value(name, at);
        if std::mem::replace(&mut self.values[value].is_defined, true) {
            // The names in a heading are defined last.
            return Err(error_at(at.max(self.values[value].at), format!("`%{name}` is defined twice")));
        }
        self.values[value].at = at;
        Ok(value)
    }

    pub fn set_type(&mut self, value: Value, ty: Ty, at: usize) -> Result<()> {
        match *self.values[value].ty.get_or_insert(ty) {
            known if known == ty => Ok(()),
            known => Err(error_at(at, format!("`%{}` is {ty} here, but {known} elsewhere", self.values[value].name))),
        }
    }

    pub fn block(&mut self, name: &'t str, at: usize) -> Block {
        let name = essential(name);
        *self.block_names.entry(name).or_insert_with(|| {
            self.mentions.push((name, at));
            self.function.new_block()
        })
    }

    pub fn start_block(&mut self, name: &'t str, at: usize) -> Result<Block> {
        let block = self.block(name, at);
        if self.function.is_placed(block) {
            return Err(error_at(at, format!("`bb.{}` is defined twice", self.mentions[block].0)));
        }
        self.function.append_block(block);
        self.mentions[block].1 = at;
        Ok(block)
    }

    fn add_part(&mut self, kind: &'t str, name: &'t str, part: Operand, at: usize) -> Result<()> {
        match self.parts.insert((kind, essential(name)), part) {
            None => Ok(()),
            Some(_) => Err(error_at(at, format!("`%{kind}.{name}` is declared twice"))),
        }
    }

    pub fn add_slot(&mut self, kind: &'t str, name: &'t str, data: SlotData, at: usize) -> Result<()> {
        let slot: Slot = self.function.slots.push(data);
        self.add_part(kind, name, slot.into(), at)
    }

    pub fn add_table(&mut self, name: &'t str, targets: Vec<Block>, at: usize) -> Result<()> {
        let table: JumpTable = self.function.jump_tables.push(targets);
        self.add_part("jump-table", name, table.into(), at)
    }

    /// What a name after `%` stands for.
    pub fn local(&mut self, name: &'t str, at: usize) -> Result<Operand> {
        match name.split_once('.') {
            Some(("bb", block)) => Ok(self.block(block, at).into()),
            Some((kind @ ("stack" | "fixed-stack" | "jump-table"), part)) => {
                let part = self.parts.get(&(kind, essential(part))).copied();
                part.ok_or_else(|| error_at(at, format!("`%{name}` has not been declared")))
            }
            _ => Ok(self.value(name, at).into()),
        }
    }

    /// Checks that all that is mentioned is defined.
    pub fn check_names(&self) -> Result<()> {
        if let Some(value) = self.values.values().iter().find(|value| !value.is_defined) {
            return Err(error_at(value.at, format!("`%{}` is never defined", value.name)));
        }
        match self.mentions.iter().find(|&(block, _)| !self.function.is_placed(block)) {
            Some((_, &(name, at))) => Err(error_at(at, format!("there is no block `bb.{name}`"))),
            None => Ok(()),
        }
    }

    /// Creates the values, which get the indices that they have here.
    pub fn create_values(&mut self) -> Result<()> {
        for (value, &DraftValue { name, ty, class, at, .. }) in self.values.iter() {
            let missing =
                || error_at(at, format!("the type of `%{name}` is not evident; write it as in `%{name}:s32`"));
            let created = self.function.new_value(ty.ok_or_else(missing)?);
            debug_assert_eq!(created.index(), value.index());
            if let Some(class) = class {
                self.function.set_class(value, class);
            }
        }
        Ok(())
    }
}
