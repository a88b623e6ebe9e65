//! The typed views: a constant for each opcode, and a struct for each distinct list of operands.
//!
//! No name of the user's is in scope where the structs are, and so none can clash with what they mention.

use indexmap::IndexMap;
use proc_macro2::{Ident, Literal, TokenStream};
use quote::{format_ident, quote};
use syn::Path;
use tinsel_tables::{ImmForm, InstInfo, OperandKind, Props, RuleSet};

use crate::identifier;

#[derive(Clone, PartialEq, Eq, Hash)]
enum Sort {
    /// The type in `Types`, and its method in `Reader`.
    Fixed(&'static str, &'static str),
    Member(Ident),
}

/// The name and sort of each operand, and how many of them are results.
type Operands = (Vec<(&'static str, Sort)>, u8);

/// The modules `view` and `operands`, to go beside `enums`, which has a Rust enum for each of `own_enums`.
pub fn modules(rules: &RuleSet, opcodes: impl Iterator<Item = u16>, own_enums: &[&str], tables: &Path) -> TokenStream {
    let mut groups = IndexMap::<Operands, (Ident, Vec<u16>)>::new();
    let mut views = TokenStream::new();
    for opcode in opcodes {
        let inst = &rules.insts[usize::from(opcode)];
        let Some(name) = identifier(inst.name) else { continue };
        let operands = inst.operands.iter().map(|operand| (operand.name, sort(rules, inst, operand.kind, own_enums)));
        let (shape, group) =
            groups.entry((operands.collect(), inst.results)).or_insert_with(|| (format_ident!("Of_{name}"), vec![]));
        group.push(opcode);
        views.extend(quote!(pub const #name: View<super::operands::#shape> = View::new(#opcode);));
    }
    let shapes = groups.iter().map(|((operands, _), (name, group))| shape(name, operands, group));
    quote! {
        /// For each opcode, its operands by name.
        #[allow(missing_docs, unused_imports)]
        pub mod view {
            use #tables::view::View;
            #views
        }
        /// What views give: a struct for each list of operands, named after the first opcode that has it.
        #[allow(missing_docs, non_camel_case_types, non_snake_case, unused_imports, unused_variables)]
        pub mod operands {
            use #tables::view::{Place, Places, Reader, Shape, Types};
            #(#shapes)*
        }
    }
}

fn sort(rules: &RuleSet, inst: &InstInfo, kind: OperandKind, own_enums: &[&str]) -> Sort {
    const OPERAND: Sort = Sort::Fixed("Operand", "operand");
    let kind = match kind {
        // What selection leaves alone is there to be allocated.
        OperandKind::Typed(_) if !inst.props.contains(Props::STRUCTURAL) => return Sort::Fixed("Value", "value"),
        OperandKind::Immediate(kind) => rules.imm_kind(kind),
        _ => return OPERAND,
    };
    match (kind.form, kind.name) {
        (ImmForm::Enum(_), "IntPred") => Sort::Fixed("IntPred", "int_pred"),
        (ImmForm::Enum(_), "FloatPred") => Sort::Fixed("FloatPred", "float_pred"),
        (ImmForm::Enum(_), "Ordering") => Sort::Fixed("Ordering", "ordering"),
        (_, name) if own_enums.contains(&name) => identifier(name).map_or(OPERAND, Sort::Member),
        (ImmForm::Number | ImmForm::Enum(_) | ImmForm::RegisterList(_), _) => Sort::Fixed("Number", "number"),
        (ImmForm::Label, _) => Sort::Fixed("Block", "block"),
        (ImmForm::Slot, _) => Sort::Fixed("Slot", "slot"),
        (ImmForm::Table { .. }, _) => Sort::Fixed("Table", "table"),
        _ => OPERAND,
    }
}

/// An operand's own name, with underscores after it if Rust or the struct has another use for that.
fn field(name: &str, operands: &[(&str, Sort)]) -> Ident {
    if let Some(own) = identifier(name).filter(|_| name != "inst") {
        return own;
    }
    let mut name = name.replace(|letter: char| !letter.is_ascii_alphanumeric(), "_") + "_";
    while operands.iter().any(|operand| operand.0 == name) {
        name.push('_');
    }
    format_ident!("{name}")
}

fn shape(name: &Ident, operands: &[(&str, Sort)], opcodes: &[u16]) -> TokenStream {
    let fields: Vec<_> = operands.iter().map(|operand| field(operand.0, operands)).collect();
    let indices: Vec<_> = (0..operands.len()).map(Literal::usize_unsuffixed).collect();
    let type_and_reader = |(_, sort): &(&str, Sort)| match sort {
        Sort::Fixed(ty, reader) => {
            let ty = format_ident!("{ty}");
            (quote!(#ty), format_ident!("{reader}"))
        }
        Sort::Member(of) => (quote!(Member<super::enums::#of>), format_ident!("member")),
    };
    let (types, readers): (Vec<_>, Vec<_>) = operands.iter().map(type_and_reader).unzip();
    let len = operands.len();
    quote! {
        pub struct #name<T: Types = Places> { pub inst: T::Inst, #(pub #fields: T::#types,)* }
        impl<T: Types> Copy for #name<T> {}
        impl<T: Types> Clone for #name<T> { fn clone(&self) -> Self { *self } }
        impl Shape for #name {
            type Of<T: Types> = #name<T>;
            const LEN: usize = #len;
            const OPCODES: &'static [u16] = &[#(#opcodes),*];
            const PLACES: &'static Self = &#name { inst: (), #(#fields: Place::new(#indices, Self::OPCODES),)* };
            #[inline(always)]
            fn read<R: Reader>(function: &R::Function, inst: R::Inst, operands: &[R::Stored]) -> #name<R> {
                #name { inst, #(#fields: R::#readers(function, &operands[#indices]),)* }
            }
        }
    }
}
