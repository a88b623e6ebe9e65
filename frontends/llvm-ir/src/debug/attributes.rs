//! What each field of a node becomes in its entry.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use tinsel_ir::Result;
use tinsel_ir::debug::dwarf::{self, DwAt, DwAte, DwLang, DwOp, DwTag};
use tinsel_ir::debug::{Attribute, Entry, Formula, Step};

use super::Converter;
use super::node::{Node, Reference, integer};
use crate::lexer::{Lexer, unescape};

/// The number of each of DWARF's constants that LLVM writes by name.
pub static CONSTANTS: LazyLock<FxHashMap<&[u8], u16>> = LazyLock::new(|| {
    let named = |number: u16| {
        let byte = u8::try_from(number).ok();
        let bytes =
            [byte.and_then(|byte| DwAte(byte).static_string()), byte.and_then(|byte| DwOp(byte).static_string())];
        let names = bytes.into_iter().chain([DwTag(number).static_string(), DwLang(number).static_string()]);
        names.flatten().map(move |name| (name.as_bytes(), number))
    };
    (0..0x100).chain(0x4100..0x4110).chain([0x8001]).flat_map(named).collect()
});

pub fn language(name: &[u8]) -> Option<DwLang> {
    CONSTANTS.get(name).copied().map(DwLang)
}

/// The tag of a node that has no field for it.
fn usual_tag(node: &Node) -> DwTag {
    match node.kind {
        b"DIBasicType" => dwarf::DW_TAG_base_type,
        b"DIEnumerator" => dwarf::DW_TAG_enumerator,
        b"DISubrange" => dwarf::DW_TAG_subrange_type,
        b"DISubroutineType" => dwarf::DW_TAG_subroutine_type,
        b"DISubprogram" => dwarf::DW_TAG_subprogram,
        b"DILexicalBlock" => dwarf::DW_TAG_lexical_block,
        b"DILocalVariable" if node.field("arg").is_some() => dwarf::DW_TAG_formal_parameter,
        b"DILocalVariable" | b"DIGlobalVariable" => dwarf::DW_TAG_variable,
        b"DINamespace" => dwarf::DW_TAG_namespace,
        b"DIModule" => dwarf::DW_TAG_module,
        b"DITemplateTypeParameter" => dwarf::DW_TAG_template_type_parameter,
        b"DITemplateValueParameter" => dwarf::DW_TAG_template_value_parameter,
        _ => dwarf::DW_TAG_unspecified_type,
    }
}

fn flag(name: &[u8]) -> Option<(DwAt, Attribute)> {
    let (set, number) = (|name| (name, Attribute::Flag), |name, number: u8| (name, Attribute::Unsigned(number.into())));
    Some(match name {
        b"DIFlagFwdDecl" | b"DIFlagStaticMember" => set(dwarf::DW_AT_declaration),
        b"DIFlagArtificial" => set(dwarf::DW_AT_artificial),
        b"DIFlagPrototyped" => set(dwarf::DW_AT_prototyped),
        b"DIFlagExplicit" => set(dwarf::DW_AT_explicit),
        b"DIFlagNoReturn" => set(dwarf::DW_AT_noreturn),
        b"DIFlagVector" => set(dwarf::DW_AT_GNU_vector),
        b"DIFlagEnumClass" => set(dwarf::DW_AT_enum_class),
        b"DIFlagExportSymbols" => set(dwarf::DW_AT_export_symbols),
        b"DIFlagLValueReference" => set(dwarf::DW_AT_reference),
        b"DIFlagRValueReference" => set(dwarf::DW_AT_rvalue_reference),
        b"DISPFlagMainSubprogram" => set(dwarf::DW_AT_main_subprogram),
        b"DISPFlagDeleted" => set(dwarf::DW_AT_deleted),
        b"DIFlagPublic" => number(dwarf::DW_AT_accessibility, dwarf::DW_ACCESS_public.0),
        b"DIFlagProtected" => number(dwarf::DW_AT_accessibility, dwarf::DW_ACCESS_protected.0),
        b"DIFlagPrivate" => number(dwarf::DW_AT_accessibility, dwarf::DW_ACCESS_private.0),
        b"DIFlagTypePassByValue" => number(dwarf::DW_AT_calling_convention, dwarf::DW_CC_pass_by_value.0),
        b"DIFlagTypePassByReference" => number(dwarf::DW_AT_calling_convention, dwarf::DW_CC_pass_by_reference.0),
        b"DIFlagVirtual" | b"DISPFlagVirtual" => number(dwarf::DW_AT_virtuality, dwarf::DW_VIRTUALITY_virtual.0),
        b"DISPFlagPureVirtual" => number(dwarf::DW_AT_virtuality, dwarf::DW_VIRTUALITY_pure_virtual.0),
        _ => return None,
    })
}

fn number(value: i128) -> Attribute {
    let signed = |_| i64::try_from(value).map_or(Attribute::Wide(value as u128), Attribute::Signed);
    u64::try_from(value).map_or_else(signed, Attribute::Unsigned)
}

fn address(steps: impl IntoIterator<Item = Step>) -> Attribute {
    Attribute::Formulas([Formula::at(steps)].into())
}

impl<'a> Converter<'a> {
    pub(super) fn describe(&mut self, entry: Entry, node: &Node<'a>) -> Result<()> {
        let tag =
            node.word("tag").and_then(|name| CONSTANTS.get(name)).map_or_else(|| usual_tag(node), |&tag| DwTag(tag));
        self.info.entries[entry].tag = tag;
        if tag != dwarf::DW_TAG_lexical_block {
            for &(name, lex) in &node.fields {
                if let Some((name, value)) = self.attribute(entry, node, name, lex)? {
                    self.info.set(entry, name, value);
                }
            }
            self.info.entries[entry]
                .attributes
                .extend(node.flags("flags").chain(node.flags("spFlags")).filter_map(flag));
            self.add_children(entry, node)?;
        }
        // A definition stands apart from the declaration in its class.
        if let Some(scope) = node.node("scope")?.filter(|_| node.field("declaration").is_none()) {
            let parent = self.entry(scope)?;
            self.info.adopt(parent, entry);
        }
        Ok(())
    }

    /// A number, or the entry of a variable that holds it.
    fn bound(&mut self, mut lex: Lexer) -> Result<Option<Attribute>> {
        if lex.peek() != b'!' {
            return Ok(integer(lex).map(number));
        }
        let reference = Reference::parse(&mut lex)?;
        let is_variable = self.nodes.kind(reference)?.ends_with(b"Variable");
        is_variable.then(|| self.entry(reference).map(Attribute::Entry)).transpose()
    }

    fn link(&mut self, mut lex: Lexer) -> Result<Option<Attribute>> {
        (lex.peek() == b'!').then(|| self.entry(Reference::parse(&mut lex)?).map(Attribute::Entry)).transpose()
    }

    fn attribute(
        &mut self,
        entry: Entry,
        node: &Node<'a>,
        name: &[u8],
        mut lex: Lexer<'a>,
    ) -> Result<Option<(DwAt, Attribute)>> {
        let tag = self.info.entries[entry].tag;
        let has_flag = |flag: &[u8]| node.flags("flags").any(|own| own == flag);
        let is_member = matches!(tag, dwarf::DW_TAG_member | dwarf::DW_TAG_inheritance);
        let is_pointer = matches!(tag, dwarf::DW_TAG_pointer_type | dwarf::DW_TAG_ptr_to_member_type);
        let (name, value) = match name {
            b"name" | b"linkageName" => {
                let text =
                    lex.string().ok().filter(|text| !text.is_empty()).map(|text| Attribute::text(unescape(text)));
                (if name == b"name" { dwarf::DW_AT_name } else { dwarf::DW_AT_linkage_name }, text)
            }
            b"file" if node.field("line").is_some() => (dwarf::DW_AT_decl_file, self.file(node)?.map(Attribute::File)),
            b"line" => (dwarf::DW_AT_decl_line, integer(lex).map(number)),
            b"arg" => {
                self.info.entries[entry].position = integer(lex).and_then(|position| position.try_into().ok());
                return Ok(None);
            }
            b"type" if tag == dwarf::DW_TAG_subprogram => return Ok(None),
            b"type" | b"baseType" => (dwarf::DW_AT_type, self.link(lex)?),
            b"declaration" => (dwarf::DW_AT_specification, self.link(lex)?),
            b"entity" => (dwarf::DW_AT_import, self.link(lex)?),
            b"discriminator" => (dwarf::DW_AT_discr, self.link(lex)?),
            b"containingType" | b"vtableHolder" => (dwarf::DW_AT_containing_type, self.link(lex)?),
            b"extraData" if tag == dwarf::DW_TAG_ptr_to_member_type => (dwarf::DW_AT_containing_type, self.link(lex)?),
            b"extraData" if has_flag(b"DIFlagStaticMember") => (dwarf::DW_AT_const_value, integer(lex).map(number)),
            b"value" => (dwarf::DW_AT_const_value, integer(lex).map(number)),
            b"encoding" => (dwarf::DW_AT_encoding, CONSTANTS.get(lex.peek_word()).map(|&code| number(code.into()))),
            b"size" if is_member => {
                (dwarf::DW_AT_bit_size, integer(lex).filter(|_| has_flag(b"DIFlagBitField")).map(number))
            }
            b"size" if !is_pointer => (dwarf::DW_AT_byte_size, integer(lex).map(|bits| number((bits + 7) / 8))),
            b"count" => (dwarf::DW_AT_count, self.bound(lex)?.filter(|count| !matches!(count, Attribute::Signed(_)))),
            b"lowerBound" => (dwarf::DW_AT_lower_bound, self.bound(lex)?),
            b"upperBound" => (dwarf::DW_AT_upper_bound, self.bound(lex)?),
            b"virtualIndex" => {
                (dwarf::DW_AT_vtable_elem_location, integer(lex).map(|index| address([Step::Number(index as i64)])))
            }
            b"exportSymbols" => (dwarf::DW_AT_export_symbols, (lex.peek_word() == b"true").then_some(Attribute::Flag)),
            b"isLocal" => (dwarf::DW_AT_external, (lex.peek_word() == b"false").then_some(Attribute::Flag)),
            b"isDefinition" => (dwarf::DW_AT_declaration, (lex.peek_word() == b"false").then_some(Attribute::Flag)),
            _ => return Ok(None),
        };
        Ok(value.map(|value| (name, value)))
    }

    /// Adds its members or its parameters, and what it says by leaving a field out.
    fn add_children(&mut self, entry: Entry, node: &Node<'a>) -> Result<()> {
        let has_flag = |field, flag: &[u8]| node.flags(field).any(|own| own == flag);
        let offset = node.integer("offset").unwrap_or(0);
        match self.info.entries[entry].tag {
            dwarf::DW_TAG_member if has_flag("flags", b"DIFlagStaticMember") => {
                self.info.set(entry, dwarf::DW_AT_external, Attribute::Flag)
            }
            dwarf::DW_TAG_member if has_flag("flags", b"DIFlagBitField") => {
                self.info.set(entry, dwarf::DW_AT_data_bit_offset, number(offset))
            }
            // The table of virtual functions says where a virtual base lies.
            dwarf::DW_TAG_inheritance if has_flag("flags", b"DIFlagVirtual") => {
                let [copy, load, subtract, add] =
                    [dwarf::DW_OP_dup, dwarf::DW_OP_deref, dwarf::DW_OP_minus, dwarf::DW_OP_plus].map(Step::Plain);
                self.info.set(
                    entry,
                    dwarf::DW_AT_data_member_location,
                    address([copy, load, Step::Number(offset as i64), subtract, load, add]),
                );
            }
            dwarf::DW_TAG_member | dwarf::DW_TAG_inheritance => {
                self.info.set(entry, dwarf::DW_AT_data_member_location, number(offset / 8))
            }
            dwarf::DW_TAG_subroutine_type => self.add_signature(entry, node, true)?,
            dwarf::DW_TAG_subprogram => {
                let is_declaration =
                    !has_flag("spFlags", b"DISPFlagDefinition") && node.word("isDefinition") != Some(b"true");
                let flags = [
                    (dwarf::DW_AT_declaration, is_declaration),
                    (dwarf::DW_AT_external, !has_flag("spFlags", b"DISPFlagLocalToUnit")),
                ];
                flags.into_iter().filter(|flag| flag.1).for_each(|flag| self.info.set(entry, flag.0, Attribute::Flag));
                if let Some(signature) = node.node("type")? {
                    self.add_signature(entry, &self.nodes.get(signature)?, is_declaration)?;
                }
            }
            _ if node.kind == b"DICompositeType"
                && node.field("size").is_none()
                && !has_flag("flags", b"DIFlagFwdDecl") =>
            {
                let is_sized =
                    !matches!(self.info.entries[entry].tag, dwarf::DW_TAG_array_type | dwarf::DW_TAG_variant_part);
                self.info.entries[entry].attributes.extend(is_sized.then_some((dwarf::DW_AT_byte_size, number(0))));
            }
            _ => {}
        }
        let is_variant_part = self.info.entries[entry].tag == dwarf::DW_TAG_variant_part;
        if let Some(discriminator) = node.node("discriminator")?.filter(|_| is_variant_part) {
            let member = self.entry(discriminator)?;
            self.info.adopt(entry, member);
        }
        for member in ["templateParams", "elements"]
            .into_iter()
            .map(|list| self.nodes.list(node, list))
            .collect::<Result<Vec<_>>>()?
            .into_iter()
            .flatten()
            .flatten()
        {
            // LLVM shares these among all that have one alike.
            let is_shared = matches!(
                self.nodes.kind(member)?,
                b"DIEnumerator" | b"DISubrange" | b"DITemplateTypeParameter" | b"DITemplateValueParameter"
            );
            let child = if is_shared { self.new_entry(member) } else { self.entry(member)? };
            let mut parent = entry;
            if is_variant_part {
                parent = self.info.add(dwarf::DW_TAG_variant);
                self.info.adopt(entry, parent);
                let value = self.nodes.get(member)?.field("extraData").and_then(discriminant);
                self.info.entries[parent].attributes.extend(value.map(|value| (dwarf::DW_AT_discr_value, value)));
            }
            self.info.adopt(parent, child);
        }
        Ok(())
    }

    /// Adds the result's type and, unless variables stand for them, the parameters.
    fn add_signature(&mut self, entry: Entry, signature: &Node<'a>, has_parameters: bool) -> Result<()> {
        for (index, ty) in self.nodes.list(signature, "types")?.into_iter().enumerate() {
            let owner = match ty {
                _ if index == 0 => entry,
                None => self.info.add(dwarf::DW_TAG_unspecified_parameters),
                Some(_) if has_parameters => self.info.add(dwarf::DW_TAG_formal_parameter),
                Some(_) => continue,
            };
            if let Some(ty) = ty {
                let is_implicit =
                    index == 1 && self.nodes.get(ty)?.flags("flags").any(|flag| flag == b"DIFlagArtificial");
                let ty = Attribute::Entry(self.entry(ty)?);
                let attributes = &mut self.info.entries[owner].attributes;
                attributes.extend(
                    [(dwarf::DW_AT_type, ty)]
                        .into_iter()
                        .chain(is_implicit.then_some((dwarf::DW_AT_artificial, Attribute::Flag))),
                );
            }
            if owner != entry {
                self.info.adopt(entry, owner);
            }
        }
        Ok(())
    }
}

/// The bits of a typed constant such as `i8 -1`.
fn discriminant(lex: Lexer) -> Option<Attribute> {
    let (bits, _) = lex.digits(1).filter(|(bits, _)| (1..=128).contains(bits))?;
    let value = integer(lex)? as u128 & u128::MAX >> (128 - bits);
    Some(u64::try_from(value).map_or(Attribute::Wide(value), Attribute::Unsigned))
}
