//! The Rust items that a rule set becomes.

use proc_macro2::{Ident, Literal, TokenStream};
use quote::quote;
use syn::Path;
use tinsel_matcher_dsl::{Compiled, FileName, Loader, Mapping, Variants};
use tinsel_tables::{ImmForm, Packed};

use crate::identifier;

pub fn all(compiled: &Compiled, loader: &Loader, tables: &Path) -> TokenStream {
    let rules = &compiled.rules;
    let packed_rules = literal(Packed::new(rules), tables);
    let outline = literal(compiled.outline(), tables);
    let units = rules.registers.iter().map(|reg| reg.units.0).map(|words| quote!(#tables::UnitSet([#(#words),*])));
    // The prelude's names belong to the one expansion that has nothing else.
    let in_prelude = |span| matches!(compiled.sources.file(span).name, FileName::Prelude(_));
    let prelude_only = compiled.sources.files().iter().all(|file| matches!(file.name, FileName::Prelude(_)));
    let own = |span| prelude_only || !in_prelude(span);

    let opcodes = rules.insts.iter().zip(&compiled.inst_docs).zip(0u16..).filter(|((_, doc), _)| own(doc.1));
    let own_opcodes = opcodes.clone().map(|(_, index)| index);
    let opcodes = opcodes.map(|((inst, (doc, _)), index)| {
        let operands: Vec<_> = inst.operands.iter().map(|operand| operand.name).collect();
        let doc = format!("`{}({})`. {doc}", inst.name, operands.join(", "));
        constant(inst.name, &doc, quote!(#tables::Opcode), quote!(#index))
    });
    let named = |name: &str, ty, value| constant(&name.to_uppercase(), &format!("`{name}`"), ty, value);
    let registers =
        rules.registers.iter().zip(0u8..).map(|(reg, index)| named(reg.name, quote!(#tables::PhysReg), quote!(#index)));
    let classes = rules
        .classes
        .iter()
        .zip(0u8..)
        .map(|(class, index)| named(class.name, quote!(#tables::ClassId), quote!(#index)));
    let features = rules
        .features
        .iter()
        .zip(0usize..)
        .map(|(name, bit)| named(name, quote!(#tables::Features), quote!(#tables::Features::only(#bit).0)));
    let enums = rules.imm_kinds.iter().zip(&compiled.kind_docs).filter_map(|(kind, (doc, span))| match kind.form {
        ImmForm::Enum(members) if own(*span) => {
            let mappings = compiled.mappings.iter().filter(|mapping| mapping.of == kind.name);
            Some((kind.name, enumeration(kind.name, doc, members, mappings, tables)?))
        }
        _ => None,
    });
    let (enum_names, enums): (Vec<_>, Vec<_>) = enums.unzip();
    let views = crate::views::modules(rules, own_opcodes, &enum_names, tables);
    let enum_names = enum_names.iter().map(|name| identifier(name));
    let variants = compiled.variants.iter().map(|variants| variant_module(variants, tables));
    // Including a file is also what makes Cargo rebuild when it changes.
    let sources = compiled.sources.files().iter().filter_map(|file| {
        let (FileName::Path(name) | FileName::Library(name)) = &file.name else { return None };
        let (name, path) = (name.display().to_string(), loader.disk_path(&file.name)?.display().to_string());
        Some(quote!((#name, include_str!(#path))))
    });

    // A macro cannot warn, but the use of something deprecated does.
    let warnings = compiled.warnings(|file| matches!(file, FileName::Path(_))).into_iter().map(|warning| {
        let text = warning.render(&compiled.sources);
        let text = text.strip_prefix("warning: ").unwrap_or(&text);
        quote!(
            const _: () = {
                #[deprecated(note = #text)]
                const RULES: () = ();
                RULES
            };
        )
    });

    quote! {
        #(#warnings)*

        /// The declarations and match tables.
        pub static RULES: #tables::StaticRules = {
            static UNPACKED: ::std::sync::OnceLock<#tables::RuleSet> = ::std::sync::OnceLock::new();
            #tables::StaticRules::new(#packed_rules, &[#(#units),*], &UNPACKED)
        };
        /// The path and text of each file that the tables were made from.
        #[allow(dead_code)]
        pub const SOURCES: &[(&str, &str)] = &[#(#sources),*];
        #[allow(dead_code)]
        #[doc(hidden)]
        pub const OUTLINE: #tables::Packed = #outline;
        /// The opcodes.
        #[allow(dead_code, non_upper_case_globals)]
        pub mod op {
            #(#opcodes)*
            #views
            // The views could not name them in the body of a function.
            #[doc(hidden)]
            pub mod enums { #(#enums)* }
        }
        /// The registers.
        #[allow(dead_code)]
        pub mod reg { #(#registers)* }
        /// The register classes.
        #[allow(dead_code)]
        pub mod class { #(#classes)* }
        /// The CPU features.
        #[allow(dead_code)]
        pub mod feature { #(#features)* }
        /// The related instructions, in a module for each kind of `variant`.
        #[allow(dead_code, non_snake_case, unreachable_patterns)]
        pub mod variant { #(#variants)* }
        #[allow(unused_imports)]
        #[doc(inline)]
        pub use op::enums::{#(#enum_names),*};
    }
}

fn literal(Packed { bytes, start, text }: Packed, tables: &Path) -> TokenStream {
    let bytes = Literal::byte_string(bytes);
    quote!(#tables::Packed { bytes: #bytes, start: #start, text: #text })
}

fn constant(name: &str, doc: &str, ty: TokenStream, value: TokenStream) -> Option<TokenStream> {
    let name = identifier(name)?;
    Some(quote!(#[doc = #doc] pub const #name: #ty = #ty(#value);))
}

fn variant_module(variants: &Variants, tables: &Path) -> Option<TokenStream> {
    let (bases, related): (Vec<u16>, Vec<u16>) =
        variants.pairs.iter().map(|(base, variant)| (base.0, variant.0)).unzip();
    let (doc, name) = (format!("`variant {}`", variants.kind), identifier(&variants.kind)?);
    Some(quote! {
        #[doc = #doc]
        pub mod #name {
            /// The variant of an instruction, if it has one.
            #[inline]
            pub const fn of(base: #tables::Opcode) -> Option<#tables::Opcode> {
                Some(#tables::Opcode(match base.0 { #(#bases => #related,)* _ => return None }))
            }

            /// The first instruction that has this as its variant.
            #[inline]
            pub const fn base_of(variant: #tables::Opcode) -> Option<#tables::Opcode> {
                Some(#tables::Opcode(match variant.0 { #(#related => #bases,)* _ => return None }))
            }
        }
    })
}

fn enumeration<'a>(
    name: &str,
    doc: &str,
    members: &[&str],
    mappings: impl Iterator<Item = &'a Mapping>,
    tables: &Path,
) -> Option<TokenStream> {
    let camel = |member: &&str| {
        let capitalised = |word: &str| {
            word.chars().take(1).flat_map(char::to_uppercase).chain(word.chars().skip(1)).collect::<String>()
        };
        identifier(&member.split('_').map(capitalised).collect::<String>())
    };
    let variants: Vec<Ident> = members.iter().map(camel).collect::<Option<_>>()?;
    let docs = members.iter().map(|member| format!("`{member}`"));
    let methods = mappings.filter(|mapping| !matches!(&*mapping.name, "name" | "ALL")).filter_map(|mapping| {
        let (doc, name) = (format!("`fn {}`. {}", mapping.name, mapping.doc), identifier(&mapping.name)?);
        let results = mapping.results.iter().map(|&result| &variants[result]);
        Some(quote! {
            #[doc = #doc]
            #[inline]
            #[must_use]
            #[allow(non_snake_case)]
            pub const fn #name(self) -> Self { [#(Self::#results),*][self as usize] }
        })
    });
    let (doc, name) = (format!("`enum {name}`. {doc}"), identifier(name)?);
    Some(quote! {
        #[doc = #doc]
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[allow(dead_code, non_camel_case_types)]
        pub enum #name { #(#[doc = #docs] #variants,)* }

        #[allow(dead_code)]
        impl #name {
            /// Every member, at the index that an operand holds for it.
            pub const ALL: &[#name] = &[#(#name::#variants),*];

            /// The spelling in `.pat` and MIR text.
            pub fn name(self) -> &'static str {
                [#(#members),*][self as usize]
            }

            #(#methods)*
        }

        impl #tables::view::Member for #name {
            #[inline]
            fn at(index: usize) -> Self { Self::ALL[index] }
            #[inline]
            fn index(self) -> usize { self as usize }
        }
    })
}
