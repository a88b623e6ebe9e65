//! Writes what a module holds beside its functions.

use std::fmt::{self, Display, Formatter};

use super::{Printer, alignment, list, offset, optional, quoted, switches, word};
use crate::mir::{Comdat, Definition, Entity, Piece, Symbol, SymbolData, SymbolKind, TargetOptions};
use crate::phase::Phase;
use crate::spelling::{
    LINKAGES, OBJECTIONS, SYMBOL_KINDS, SYMBOL_SWITCHES, TARGET_SWITCHES, TLS_MODELS, VERSION, VISIBILITIES, word_for,
};

impl Printer<'_> {
    pub(super) fn write_header(&self, out: &mut Formatter) -> fmt::Result {
        let module = self.module;
        writeln!(out, "mir {VERSION}")?;
        write_target(out, &module.target)?;
        if self.phase != Phase::Generic {
            writeln!(out, "phase {}", self.phase.name())?;
        }
        if module.is_optimized && self.phase == Phase::Generic {
            writeln!(out, "optimized")?;
        }
        if let Some(name) = &module.source_name {
            writeln!(out, "source {}", quoted(name))?;
        }
        if let Some((assembly, _)) = &module.assembly {
            writeln!(out, "asm {}", quoted(assembly))?;
        }
        module.libraries.iter().try_for_each(|name| writeln!(out, "library {}", quoted(name)))?;
        for (comdat, signature) in module.comdats.iter() {
            let kind = if module.unmerged_comdats.contains(&comdat) { " unmerged" } else { "" };
            writeln!(out, "comdat {}{kind}", quoted(signature))?;
        }
        module.symbols().try_for_each(|symbol| self.write_symbol(out, symbol))?;
        for (keyword, structors) in [("constructor", &module.constructors), ("destructor", &module.destructors)] {
            for structor in structors {
                let priority = optional("priority", Some(structor.priority).filter(|&priority| priority != u16::MAX));
                writeln!(
                    out,
                    "{keyword} {}{priority}{}",
                    self.symbol(structor.function),
                    self.comdat(structor.comdat)
                )?;
            }
        }
        for (ty, members) in module.tbaa.types.iter() {
            let members = members.iter().map(|(at, member)| format!("{at}: !type.{}", member.index()));
            writeln!(out, "!type.{} = [{}]", ty.index(), list(members))?;
        }
        for (tag, (outer, accessed, at)) in module.tbaa.tags.iter() {
            writeln!(out, "!tag.{} = !type.{} at {at} in !type.{}", tag.index(), accessed.index(), outer.index())?;
        }
        Ok(())
    }

    fn write_symbol(&self, out: &mut Formatter, symbol: Symbol) -> fmt::Result {
        let SymbolData {
            kind,
            ref definition,
            linkage,
            visibility,
            dso_local,
            constant,
            unnamed_addr,
            tls,
            align,
            space,
            ref section,
            comdat,
            retained,
            used,
            odr,
            linkonce,
            zero_filled,
            ref prefix,
            origin: _,
        } = self.module[symbol];
        let flags = SymbolData {
            dso_local,
            constant,
            unnamed_addr,
            retained,
            used,
            odr,
            linkonce,
            zero_filled,
            ..SymbolData::default()
        };
        write!(out, "{} {}", word_for(SYMBOL_KINDS, kind).unwrap_or_default(), self.symbol(symbol))?;
        write!(out, "{}{}", word(LINKAGES, linkage), word(VISIBILITIES, visibility))?;
        write!(out, "{}{}{}", switches(SYMBOL_SWITCHES, flags), word(TLS_MODELS, tls), alignment(align))?;
        write!(out, "{}", optional("addrspace", Some(space).filter(|&space| space != 0)))?;
        write!(out, "{}", optional("section", section.as_ref().map(quoted)))?;
        write!(out, "{}{}", self.comdat(comdat), optional("prefix", (!prefix.is_empty()).then(|| quoted(prefix))))?;
        if let Some(objection) = self.module.objections.get(&symbol) {
            write!(out, "{} {}", word(OBJECTIONS, objection.is_error), quoted(&objection.reason))?;
        }
        match definition {
            Definition::Undefined => writeln!(out),
            // A function's body says that it is defined.
            Definition::Code if kind == SymbolKind::Function => writeln!(out),
            Definition::Code => writeln!(out, " = code"),
            Definition::Data(data) => writeln!(out, " = [{}]", list(data.pieces.iter().map(|piece| self.piece(piece)))),
            Definition::Alias(target, bytes) => writeln!(out, " = {}{}", self.symbol(*target), offset(*bytes)),
        }
    }

    fn comdat(&self, comdat: Option<Comdat>) -> impl Display {
        optional("comdat", comdat.and_then(|comdat| self.module.comdats.get(comdat)).map(quoted))
    }

    fn piece(&self, piece: &Piece) -> impl Display {
        fmt::from_fn(move |out| match *piece {
            Piece::Bytes(ref bytes) => write!(out, "{}", quoted(bytes)),
            Piece::Zeros(count) => write!(out, "zeros {count}"),
            Piece::Address { symbol, offset: added, relative_to, bytes } => {
                let base = optional("-", relative_to.map(|base| self.symbol(base)));
                write!(out, "s{} {}{}{base}", 8 * u32::from(bytes), self.symbol(symbol), offset(added))
            }
        })
    }
}

fn write_target(out: &mut Formatter, target: &TargetOptions) -> fmt::Result {
    if *target == TargetOptions::default() {
        return Ok(());
    }
    let TargetOptions { triple, cpu, features, wchar_size, min_enum_size, .. } = target;
    out.write_str("target")?;
    triple.iter().try_for_each(|triple| write!(out, " {}", quoted(triple)))?;
    write!(out, "{}", optional("cpu", cpu.as_ref().map(quoted)))?;
    write!(out, "{}", optional("features", (!features.is_empty()).then(|| quoted(features))))?;
    write!(out, "{}", switches(TARGET_SWITCHES, target.clone()))?;
    writeln!(out, "{}{}", optional("wchar_size", *wchar_size), optional("min_enum_size", *min_enum_size))
}
