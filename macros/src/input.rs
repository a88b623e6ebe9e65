//! The macro's arguments.

use std::path::PathBuf;

use proc_macro2::Span;
use syn::parse::{Parse, ParseStream};
use syn::{LitStr, Path, Token};
use tinsel_matcher_dsl::FileName;

syn::custom_keyword!(library);
syn::custom_keyword!(with);

/// `[in "LIBRARY DIRECTORY" with TABLES_CRATE;] [library] "FILE", ...`
pub struct Input {
    pub library_directory: Option<PathBuf>,
    pub tables: Path,
    pub roots: Vec<(FileName, Span)>,
}

impl Parse for Input {
    fn parse(input: ParseStream<'_>) -> syn::Result<Input> {
        let (mut library_directory, mut tables) = (None, syn::parse_quote!(::tinsel_tables));
        if input.parse::<Option<Token![in]>>()?.is_some() {
            library_directory = Some(input.parse::<LitStr>()?.value().into());
            input.parse::<with>()?;
            tables = input.parse()?;
            input.parse::<Token![;]>()?;
        }
        let root = |input: ParseStream<'_>| {
            let name = if input.parse::<Option<library>>()?.is_some() { FileName::Library } else { FileName::Path };
            let path: LitStr = input.parse()?;
            Ok((name(path.value().into()), path.span()))
        };
        let roots = input.parse_terminated(root, Token![,])?.into_iter().collect();
        Ok(Input { library_directory, tables, roots })
    }
}
