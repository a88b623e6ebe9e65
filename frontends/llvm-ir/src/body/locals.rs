//! What the `%names` of a function stand for.

use rustc_hash::FxHashMap;
use tinsel_ir::mir::{Block, Slot, Ty, Value};
use tinsel_ir::{Error, Result};

use super::{Body, Leaves};
use crate::fault;
use crate::lexer::Name;
use crate::types::{AggregateId, Type};

#[derive(Clone, Copy, Default)]
pub enum Local {
    #[default]
    Nothing,
    Value(Value),
    /// The address of a stack object, which is made anew at each use, unless loads and stores share this one.
    Slot(Slot, Option<Value>),
    /// A struct or an array, and the index of its first leaf.
    Aggregate(AggregateId, u32),
    Block(Block),
}

#[derive(Clone, Copy, Default)]
pub struct Entry {
    pub local: Local,
    /// It has been used but not defined, and `local` holds placeholders.
    is_awaited: bool,
}

#[derive(Default)]
pub struct LocalStorage {
    numbered: Vec<Entry>,
    leaves: Vec<Value>,
    /// Where each name that was used before its definition was first used.
    early_uses: Vec<usize>,
}

pub struct Locals<'a> {
    storage: &'a mut LocalStorage,
    named: FxHashMap<Name<'a>, Entry>,
    /// Numbers from here on are kept like names, so that a large one costs no memory.
    dense: usize,
    /// What the next value or block with no name is called.
    next_number: u32,
    awaited: usize,
}

impl<'a> Locals<'a> {
    pub fn new(storage: &'a mut LocalStorage, text_length: usize) -> Locals<'a> {
        storage.numbered.clear();
        storage.leaves.clear();
        storage.early_uses.clear();
        Locals { storage, named: FxHashMap::default(), dense: text_length / 4, next_number: 0, awaited: 0 }
    }

    #[inline(always)]
    pub fn entry(&mut self, name: Name<'a>) -> &mut Entry {
        match name {
            Name::Number(number) if (number as usize) < self.storage.numbered.len() => {
                &mut self.storage.numbered[number as usize]
            }
            _ => self.other_entry(name),
        }
    }

    /// What a number stands for, if that is at hand.
    #[inline(always)]
    pub fn numbered(&self, number: u32) -> Option<Local> {
        Some(self.storage.numbered.get(number as usize)?.local)
    }

    fn other_entry(&mut self, name: Name<'a>) -> &mut Entry {
        match name {
            Name::Number(number) if (number as usize) < self.dense => {
                self.storage.numbered.resize((number as usize + 64).min(self.dense), Entry::default());
                &mut self.storage.numbered[number as usize]
            }
            _ => self.named.entry(name).or_default(),
        }
    }

    /// The given name, or else the next number.
    #[inline(always)]
    fn claim(&mut self, name: Option<Name<'a>>) -> Name<'a> {
        let name = name.unwrap_or(Name::Number(self.next_number));
        if let Name::Number(number) = name {
            self.next_number = number.saturating_add(1);
        }
        name
    }

    fn await_definition(&mut self, name: Name<'a>, local: Local, at: usize) {
        *self.entry(name) = Entry { local, is_awaited: true };
        self.storage.early_uses.push(at);
        self.awaited += 1;
    }

    pub fn leaves(&self, first: u32, count: usize) -> &[Value] {
        &self.storage.leaves[first as usize..][..count]
    }
}

impl<'a> Body<'a> {
    pub fn check_all_defined(&mut self) -> Result<()> {
        for index in 0..if self.locals.awaited == 0 { 0 } else { self.locals.storage.early_uses.len() } {
            let at = self.locals.storage.early_uses[index];
            let name = self.source.lexer(at).name(b'%')?;
            if self.locals.entry(name).is_awaited {
                return Err(fault(at, format!("`%{name}` is not defined")));
            }
        }
        Ok(())
    }

    /// The local for a value with these leaves.
    #[inline]
    pub fn bundle(&mut self, ty: Type, leaves: &[Value]) -> Local {
        match (ty, leaves) {
            (Type::Aggregate(id), _) => {
                let all = &mut self.locals.storage.leaves;
                all.extend_from_slice(leaves);
                Local::Aggregate(id, (all.len() - leaves.len()) as u32)
            }
            (_, &[value]) => Local::Value(value),
            _ => Local::Nothing,
        }
    }

    /// Makes a value of each leaf's type.
    pub fn for_leaves(
        &mut self,
        ty: Type,
        mut make: impl FnMut(&mut Self, Ty, u64) -> Result<Value>,
    ) -> Result<Leaves> {
        if let Some(ty) = ty.ty() {
            return Ok(Leaves::from_slice(&[make(self, ty, 0)?]));
        }
        let leaves = self.types.leaves(ty, self.start)?;
        leaves.into_iter().filter_map(|(leaf, offset)| Some(make(self, leaf.ty()?, offset))).collect()
    }

    /// Adds the leaves of a local that is no block.
    pub fn unbundle(&mut self, local: Local, leaves: &mut Leaves) -> Result<()> {
        match local {
            Local::Value(value) => leaves.push(value),
            Local::Slot(slot, _) => leaves.push(self.builder.slot_address(self.pointer, slot)?),
            Local::Aggregate(id, first) => {
                leaves.extend_from_slice(self.locals.leaves(first, self.types.leaf_count(Type::Aggregate(id))));
            }
            Local::Nothing | Local::Block(_) => {}
        }
        Ok(())
    }

    /// Reads `%name`, which must have type `ty` and may be defined later.
    pub fn local(&mut self, ty: Type) -> Result<Local> {
        let at = self.lex.at();
        let name = self.lex.name(b'%')?;
        let local = self.locals.entry(name).local;
        if let Local::Nothing = local {
            let placeholders = self.for_leaves(ty, |body, ty, _| Ok(body.builder.placeholder(ty)))?;
            let local = self.bundle(ty, &placeholders);
            self.locals.await_definition(name, local, at);
            return Ok(local);
        }
        if self.has_type(local, ty)? { Ok(local) } else { Err(self.misuse(name, local, &self.types.describe(ty), at)) }
    }

    fn type_of(&self, local: Local) -> Option<Type> {
        match local {
            Local::Value(value) => Some(Type::Value(self.builder.function().ty(value))),
            Local::Slot(..) => Some(Type::Value(self.pointer)),
            Local::Aggregate(id, _) => Some(Type::Aggregate(id)),
            Local::Nothing | Local::Block(_) => None,
        }
    }

    fn has_type(&self, local: Local, ty: Type) -> Result<bool> {
        Ok(match (self.type_of(local), ty) {
            (Some(own @ Type::Aggregate(_)), Type::Aggregate(_)) => {
                own == ty || self.types.leaves(own, self.start)? == self.types.leaves(ty, self.start)?
            }
            (Some(Type::Value(own)), _) => ty.ty() == Some(own),
            _ => false,
        })
    }

    #[cold]
    fn describe(&self, local: Local) -> String {
        self.type_of(local).map_or("a block".into(), |ty| self.types.describe(ty))
    }

    #[cold]
    fn misuse(&self, name: Name, local: Local, expected: &str, at: usize) -> Error {
        fault(at, format!("`%{name}` is {}, but is used here as {expected}", self.describe(local)))
    }

    #[inline(always)]
    pub fn define(&mut self, name: Option<Name<'a>>, local: Local) -> Result<()> {
        let name = self.locals.claim(name);
        match std::mem::replace(self.locals.entry(name), Entry { local, is_awaited: false }) {
            Entry { local: Local::Nothing, .. } => Ok(()),
            old => self.redefine(name, old, local),
        }
    }

    fn redefine(&mut self, name: Name, old: Entry, local: Local) -> Result<()> {
        if !old.is_awaited {
            return Err(fault(self.start, format!("`%{name}` is defined twice")));
        }
        self.locals.awaited -= 1;
        match (old.local, local) {
            (Local::Block(old), Local::Block(new)) if old == new => return Ok(()),
            (Local::Block(_), Local::Block(_)) => return Err(fault(self.start, "nothing may jump to the entry block")),
            _ if self.type_of(local).map_or(Ok(false), |ty| self.has_type(old.local, ty))? => {}
            _ => {
                let (own, used) = (self.describe(local), self.describe(old.local));
                return Err(fault(self.start, format!("`%{name}` is {own}, but was used earlier as {used}")));
            }
        }
        let (mut placeholders, mut values) = (Leaves::new(), Leaves::new());
        self.unbundle(old.local, &mut placeholders)?;
        self.unbundle(local, &mut values)?;
        placeholders
            .into_iter()
            .zip(values)
            .try_for_each(|(placeholder, value)| self.builder.fill_in(placeholder, value))
    }

    /// Gives a name to the entry block, or to the block that earlier jumps to that name have made.
    pub fn define_block(&mut self, name: Option<Name<'a>>, entry: Option<Block>) -> Result<Block> {
        let name = self.locals.claim(name);
        let block = match (entry, self.locals.entry(name).local) {
            (Some(block), _) | (None, Local::Block(block)) => block,
            _ => self.builder.new_block(),
        };
        self.define(Some(name), Local::Block(block)).map(|()| block)
    }

    /// Reads `%name`, which must be a block and may be defined later.
    #[inline(always)]
    pub fn block_name(&mut self) -> Result<Block> {
        let at = self.lex.at();
        let name = self.lex.name(b'%')?;
        self.block_named(name, at)
    }

    #[inline(always)]
    pub fn block_named(&mut self, name: Name<'a>, at: usize) -> Result<Block> {
        match self.locals.entry(name).local {
            Local::Block(block) => Ok(block),
            Local::Nothing => {
                let block = self.builder.new_block();
                self.locals.await_definition(name, Local::Block(block), at);
                Ok(block)
            }
            other => Err(self.misuse(name, other, "a block", at)),
        }
    }
}
