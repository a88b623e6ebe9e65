//! Compiles `.pat` files while Rust is being compiled, so that a program carries finished tables and no rule compiler.

mod input;
mod items;
mod views;

use std::path::PathBuf;

use proc_macro2::{Ident, Span};
use quote::quote;
use tinsel_matcher_dsl::{FileName, Library, Loader, compile};

use input::Input;

/// `None` for a word that Rust cannot use, such as `self`; the rule set still has it by name.
fn identifier(name: &str) -> Option<Ident> {
    syn::parse_str::<Ident>(name).or_else(|_| syn::parse_str(&format!("r#{name}"))).ok()
}

fn manifest_directory() -> PathBuf {
    std::env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default().into()
}

/// Expands to the tables of a `.pat` file and to names for what it declares: `RULES`, the modules `op`, `reg`,
/// `class`, `feature` and `variant`, and an enum for each `enum`.
///
/// `rules!("my.pat")` reads a file relative to the crate's manifest, `rules!(library "arm/all.pat")` one of the rules
/// that Tinsel ships, and `rules!()` the prelude alone. The crate is rebuilt when any file that was read changes.
#[proc_macro]
pub fn rules(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    let input = syn::parse_macro_input!(input as Input);
    let library = input.library_directory.clone().unwrap_or_else(manifest_directory);
    let loader = Loader::new(manifest_directory(), Library::Directory(library));
    let roots: Vec<FileName> = input.roots.iter().map(|root| root.0.clone()).collect();
    match compile(&loader, &roots) {
        Ok(compiled) => items::all(&compiled, &loader, &input.tables).into(),
        Err(diagnostics) => {
            let span = input.roots.last().map_or_else(Span::call_site, |root| root.1);
            let errors = diagnostics.list().iter().map(|diagnostic| {
                let text = diagnostic.render(diagnostics.sources());
                syn::Error::new(span, text.strip_prefix("error: ").unwrap_or(&text)).to_compile_error()
            });
            quote!(#(#errors)*).into()
        }
    }
}

/// For the crate that holds the shipped rules: defines a `rules!` for other crates that knows where those are.
#[doc(hidden)]
#[proc_macro]
pub fn export_rules_macro(_: proc_macro::TokenStream) -> proc_macro::TokenStream {
    let directory = manifest_directory().display().to_string();
    quote! {
        /// Compiles a `.pat` file, named relative to the crate's manifest, into static tables.
        ///
        /// It expands to `RULES`, the modules `op`, `reg`, `class`, `feature` and `variant`, and an enum for each `enum`.
        /// With `rules!(library "arm/all.pat", "my.pat")`, the rules of `my.pat` go on top of shipped ones.
        #[macro_export]
        macro_rules! rules {
            ($($roots:tt)*) => { $crate::macros::rules!(in #directory with $crate::tables; $($roots)*); };
        }
    }
    .into()
}
