//! What comes before and after the name of a function or a global.

use rustc_hash::FxHashMap;
use tinsel_ir::Result;
use tinsel_ir::mir::{
    Comdat, Definition, Linkage, Module, Param, Passing, Signature, Symbol, SymbolData, TlsModel, Ty, Visibility,
};

use crate::attributes::{self, ParamAttributes};
use crate::debug::node;
use crate::groups::{Group, Groups};
use crate::lexer::{Lexer, Name};
use crate::metadata::{self, Reference};
use crate::types::{Type, Types};
use crate::undefined;
use crate::vocabulary::{Place, pass_over};

/// Whether the file's definition of a symbol is the one to emit.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Presence {
    Here,
    /// `external` or `extern_weak`: a variable has no initialiser.
    Elsewhere,
    /// `available_externally`: the definition is only for optimisers.
    Copy,
    /// `appending`: it is a list for LLVM itself.
    List,
}

/// Reads the linkage, visibility and the like into `symbol`.
pub fn qualifiers(lex: &mut Lexer, symbol: &mut SymbolData) -> Result<Presence> {
    let mut presence = Presence::Here;
    loop {
        let start = *lex;
        match lex.word() {
            b"private" => symbol.linkage = Linkage::Private,
            b"internal" => symbol.linkage = Linkage::Internal,
            word @ (b"weak" | b"weak_odr" | b"linkonce" | b"linkonce_odr") => {
                (symbol.linkage, symbol.odr, symbol.linkonce) =
                    (Linkage::Weak, word.ends_with(b"odr"), word.starts_with(b"link"));
            }
            b"common" => symbol.linkage = Linkage::Common,
            b"external" => presence = Presence::Elsewhere,
            b"extern_weak" => (symbol.linkage, presence) = (Linkage::Weak, Presence::Elsewhere),
            b"available_externally" => presence = Presence::Copy,
            b"dso_local" => symbol.dso_local = true,
            b"hidden" => symbol.visibility = Visibility::Hidden,
            b"protected" => symbol.visibility = Visibility::Protected,
            b"unnamed_addr" => symbol.unnamed_addr = true,
            b"thread_local" => symbol.tls = Some(tls_model(lex)?),
            b"addrspace" => symbol.space = lex.address_space()?,
            b"appending" => presence = Presence::List,
            // ELF needs no marks on what it imports and exports.
            b"dso_preemptable" | b"default" | b"local_unnamed_addr" | b"dllimport" | b"dllexport" => {}
            _ => {
                *lex = start;
                return Ok(presence);
            }
        }
    }
}

fn tls_model(lex: &mut Lexer) -> Result<TlsModel> {
    if !lex.eat(b'(') {
        return Ok(TlsModel::GeneralDynamic);
    }
    let start = *lex;
    let model = match lex.word() {
        b"localdynamic" => TlsModel::LocalDynamic,
        b"initialexec" => TlsModel::InitialExec,
        b"localexec" => TlsModel::LocalExec,
        _ => return Err(start.expected("`localdynamic`, `initialexec` or `localexec`")),
    };
    lex.expect(b')').map(|()| model)
}

/// Where a function or a variable goes.
#[derive(Default)]
pub struct Placement<'t> {
    pub section: Option<String>,
    /// The name of its group, where that is not its own, and where that is written.
    pub comdat: Option<(Option<Name<'t>>, usize)>,
    /// The tuple of words that must lie before a function.
    pub prefix: Option<Reference>,
    /// What describes it to a debugger.
    pub debug: Vec<node::Reference>,
    /// The name of a function's personality routine, and where that is written.
    pub personality: Option<(Name<'t>, usize)>,
}

impl<'t> Placement<'t> {
    /// Reads a section, a comdat or attached metadata, if one is next.
    pub fn parse_one(&mut self, lex: &mut Lexer<'t>) -> Result<bool> {
        let at = lex.at();
        if lex.peek() == b'!' {
            match (&*lex.name(b'!')?.symbol(), metadata::reference(lex)?) {
                (b"func_sanitize", words) => self.prefix = Some(words),
                (b"dbg", own) => self.debug.push(node::Reference(own)),
                (name, _) => pass_over(Place::Attachment, name, b"", at)?,
            }
        } else if lex.eat_word("section") {
            self.section = Some(lex.text_string()?).filter(|name| !name.is_empty());
        } else if lex.eat_word("comdat") {
            self.comdat = Some((None, at));
            if lex.eat(b'(') {
                self.comdat = Some((Some(lex.name(b'$')?), at));
                lex.expect(b')')?;
            }
        } else {
            return Ok(false);
        }
        Ok(true)
    }
}

/// The section groups, by name.
#[derive(Default)]
pub struct Comdats(pub FxHashMap<Vec<u8>, Comdat>);

impl Comdats {
    pub fn place(&self, module: &mut Module, symbol: Symbol, placement: Placement) -> Result<()> {
        module[symbol].section = placement.section;
        if let Some((name, at)) = placement.comdat {
            let name = name.map_or(module.name(symbol).into(), Name::symbol);
            let comdat = *self.0.get(&*name).ok_or_else(|| undefined(at, "the comdat is not defined".into()))?;
            module[symbol].comdat = Some(comdat).filter(|_| module[symbol].definition != Definition::Undefined);
        }
        Ok(())
    }
}

/// What follows a function's parameters, up to its body or, for a declaration, to the end of the line.
pub fn trailer<'t>(lex: &mut Lexer<'t>, groups: &Groups<'t>, has_body: bool) -> Result<(Group<'t>, Placement<'t>)> {
    let (mut attributes, mut placement) = (Group::default(), Placement::default());
    while if has_body { lex.peek() != b'{' } else { !lex.starts_line() && !lex.is_at_end() } {
        if lex.eat_word("personality") {
            lex.skip_to(b'@')?;
            let at = lex.at();
            placement.personality = Some((lex.name(b'@')?, at));
        } else if !placement.parse_one(lex)? {
            attributes.parse_one(lex, groups)?;
        }
    }
    Ok((attributes, placement))
}

/// Adds what is passed for a value: nothing for void, and each leaf of an aggregate.
#[inline]
pub fn add_params(params: &mut impl Extend<Param>, ty: Type, mut param: Param, types: &Types, at: usize) -> Result<()> {
    if let Some(passed) = passed_as(ty) {
        param.ty = passed;
        params.extend([param]);
    } else if ty != Type::Void {
        param.passing = Passing::FirstMember;
        for passed in types.leaves(ty, at)?.into_iter().filter_map(|(leaf, _)| passed_as(leaf)) {
            param.ty = passed;
            params.extend([param]);
            (param.passing, param.stack_align) = (Passing::NextMember, None);
        }
    }
    Ok(())
}

/// A vector of one 64-bit lane goes where other 64-bit vectors go.
#[inline]
fn passed_as(ty: Type) -> Option<Ty> {
    match ty {
        Type::OneLane(lane) if lane.bits() == 64 => Some(Ty::vector(2, Ty::S32)),
        _ => ty.ty(),
    }
}

/// Sets the results of a signature, which are the members of one aggregate if there are several.
#[inline]
pub fn set_results(signature: &mut Signature, ty: Type, result: Param, types: &Types, at: usize) -> Result<()> {
    add_params(&mut signature.results, ty, result, types, at)?;
    signature.results.iter_mut().for_each(|result| result.passing = Passing::Direct);
    Ok(())
}

/// Reads from a function's calling convention to the end of its parameters, each of which `visit` is told of.
pub fn signature<'t>(
    lex: &mut Lexer<'t>,
    types: &mut Types,
    mut visit: impl FnMut(Type, Option<Name<'t>>, usize),
) -> Result<Signature> {
    let mut signature = Signature::default();
    signature.convention = attributes::convention(lex)?;
    let (result, at) = (ParamAttributes::parse(lex, types)?.param, lex.at());
    let ty = types.parse_result(lex)?;
    set_results(&mut signature, ty, result, types, at)?;
    if lex.peek() == b'(' {
        return Err(crate::types::typed_pointer(at));
    }
    lex.name(b'@')?;
    lex.expect(b'(')?;
    let mut is_first = true;
    while lex.has_item(b')', std::mem::take(&mut is_first))? {
        if lex.eat_word("...") {
            signature.variadic = Some(signature.params.len() as u32);
            lex.expect(b')')?;
            break;
        }
        let at = lex.at();
        let ty = types.parse(lex)?;
        let param = ParamAttributes::parse(lex, types)?.param;
        add_params(&mut signature.params, ty, param, types, at)?;
        visit(ty, (lex.peek() == b'%').then(|| lex.name(b'%')).transpose()?, at);
    }
    Ok(signature)
}
