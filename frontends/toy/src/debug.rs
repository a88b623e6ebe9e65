//! Tells a debugger of a program's lines and types.

use std::collections::HashMap;

use tinsel_ir::debug::{DebugInfo, Entry, Location, Primitive};
use tinsel_ir::mir::Origin;

use crate::ast::Item;
use crate::program::{Global, Program};
use crate::types::Type;

pub struct Describer {
    pub info: DebugInfo,
    line_starts: Vec<usize>,
    /// By how they are written.
    types: HashMap<String, Entry>,
}

impl Describer {
    /// Describes the structs and the statics.
    pub fn new(info: DebugInfo, text: &str, items: &[Item], program: &Program) -> Describer {
        let line_starts = [0].into_iter().chain(text.match_indices('\n').map(|(end, _)| end + 1)).collect();
        let mut describer = Describer { info, line_starts, types: HashMap::new() };
        let structs = Vec::from_iter(items.iter().filter_map(|item| match item {
            Item::Struct { name, .. } => Some((name.text, program.structure(name.text, name.at).ok()?)),
            _ => None,
        }));
        // A member may point to any struct, so all come before the first member.
        for (name, structure) in &structs {
            describer.types.insert((*name).into(), describer.info.structure(name, structure.layout.size()));
        }
        for (name, structure) in &structs {
            for (member, ty, offset) in &structure.members {
                let ty = describer.ty(ty);
                describer.info.member(describer.types[*name], (member, ty, *offset));
            }
        }
        for item in items {
            if let Item::Static((name, _), _) = item
                && let Some(Global::Static(symbol, ty)) = program.globals.get(name.text)
            {
                let (ty, at) = (describer.ty(ty), describer.location(describer.info.unit(), name.at));
                describer.info.global(name.text, ty, *symbol, at.file, at.line);
            }
        }
        describer
    }

    pub fn location(&self, scope: Entry, at: Origin) -> Location {
        let offset = at.offset().unwrap_or(0);
        let line = self.line_starts.partition_point(|&start| start <= offset);
        Location::new(scope, self.info.main_file(), line as u32, (offset - self.line_starts[line - 1] + 1) as u32)
    }

    pub fn ty(&mut self, ty: &Type) -> Entry {
        let name = ty.to_string();
        if let Some(&known) = self.types.get(&name) {
            return known;
        }
        let mut primitive = |kind, bits: u32| self.info.primitive(&name, kind, bits.div_ceil(8).into());
        let entry = match *ty {
            Type::Bool => primitive(Primitive::Boolean, 1),
            Type::Integer { bits, is_signed: true } => primitive(Primitive::Signed, bits),
            Type::Integer { bits, is_signed: false } => primitive(Primitive::Unsigned, bits),
            Type::Float { bits } => primitive(Primitive::Float, bits),
            Type::Pointer { ref to, .. } => {
                let to = self.ty(to);
                self.info.pointer(Some(to))
            }
            Type::Array(ref element, length) => {
                let element = self.ty(element);
                self.info.array(element, length)
            }
            Type::Struct(_) => unreachable!("every struct has been described"),
        };
        self.types.insert(name, entry);
        entry
    }
}
