//! `#[derive(Pack)]`, for the types of `tinsel-tables` alone.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::{Data, DeriveInput, Fields};

/// Packs a struct as its fields in order, and an enum as a byte for the variant and then that one's fields.
#[proc_macro_derive(Pack)]
pub fn pack(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    let DeriveInput { ident, data, .. } = syn::parse_macro_input!(input as DeriveInput);
    let (pack, unpack) = match &data {
        Data::Struct(data) => {
            let Code { pattern, pack, unpack } = code(quote!(Self), &data.fields);
            (quote!(let #pattern = self; #pack), unpack)
        }
        Data::Enum(data) if data.variants.len() < 256 => {
            let arms = data.variants.iter().zip(0u8..).map(|(variant, tag)| {
                let name = &variant.ident;
                let Code { pattern, pack, unpack } = code(quote!(Self::#name), &variant.fields);
                (quote!(#pattern => { Pack::pack(&#tag, packer); #pack }), quote!(#tag => #unpack,))
            });
            let (packs, unpacks): (Vec<_>, Vec<_>) = arms.unzip();
            (quote!(match self { #(#packs)* }), quote!(match u8::unpack(unpacker) { #(#unpacks)* _ => unreachable!() }))
        }
        _ => return quote!(compile_error!("only a struct or an enum of at most 255 variants can be packed");).into(),
    };
    quote! {
        const _: () = {
            use crate::pack::{Pack, Packer, Unpacker};
            impl Pack for #ident {
                fn pack(&self, packer: &mut Packer) { #pack }
                fn unpack(unpacker: &mut Unpacker) -> Self { #unpack }
            }
        };
    }
    .into()
}

/// What is written for one struct or variant.
struct Code {
    /// Binds the fields that `pack` uses.
    pattern: TokenStream,
    pack: TokenStream,
    unpack: TokenStream,
}

fn code(path: TokenStream, fields: &Fields) -> Code {
    let members: Vec<_> = fields.members().collect();
    let locals: Vec<_> = (0..members.len()).map(|index| format_ident!("field{index}")).collect();
    Code {
        pattern: quote!(#path { #(#members: #locals,)* }),
        pack: quote!(#(Pack::pack(#locals, packer);)*),
        unpack: quote!(#path { #(#members: Pack::unpack(unpacker),)* }),
    }
}
