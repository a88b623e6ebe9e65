//! The words that the printer writes and the parser reads.

use tinsel_tables::{ClassId, RuleSet, Ty};

use crate::mir::{
    Attributes, Convention, Extension, Inlining, Linkage, Passing, SlotKind, StackProtector, SymbolData, SymbolKind,
    TargetOptions, TlsModel, Visibility,
};

/// The version of the format.
pub(crate) const VERSION: u32 = 1;

/// The members of an enum that have a word. One that is not listed is the default, or takes an argument.
pub(crate) type Words<T> = &'static [(T, &'static str)];

/// The truth values of a struct, each with the word that sets it.
pub(crate) type Switches<T> = &'static [(fn(&mut T) -> &mut bool, &'static str)];

pub(crate) const SYMBOL_KINDS: Words<SymbolKind> =
    &[(SymbolKind::Function, "declare"), (SymbolKind::Data, "data"), (SymbolKind::Label, "label")];

pub(crate) const LINKAGES: Words<Linkage> = &[
    (Linkage::Weak, "weak"),
    (Linkage::Common, "common"),
    (Linkage::Internal, "internal"),
    (Linkage::Private, "private"),
];

pub(crate) const VISIBILITIES: Words<Visibility> =
    &[(Visibility::Hidden, "hidden"), (Visibility::Protected, "protected")];

pub(crate) const TLS_MODELS: Words<Option<TlsModel>> = &[
    (Some(TlsModel::GeneralDynamic), "tls_general_dynamic"),
    (Some(TlsModel::LocalDynamic), "tls_local_dynamic"),
    (Some(TlsModel::InitialExec), "tls_initial_exec"),
    (Some(TlsModel::LocalExec), "tls_local_exec"),
];

pub(crate) const SYMBOL_SWITCHES: Switches<SymbolData> = &[
    (|symbol| &mut symbol.dso_local, "dso_local"),
    (|symbol| &mut symbol.constant, "constant"),
    (|symbol| &mut symbol.unnamed_addr, "unnamed_addr"),
    (|symbol| &mut symbol.retained, "retained"),
    (|symbol| &mut symbol.used, "used"),
    (|symbol| &mut symbol.odr, "odr"),
    (|symbol| &mut symbol.linkonce, "linkonce"),
    (|symbol| &mut symbol.zero_filled, "zero_filled"),
];

pub(crate) const TARGET_SWITCHES: Switches<TargetOptions> = &[
    (|target| &mut target.pic, "pic"),
    (|target| &mut target.pie, "pie"),
    (|target| &mut target.function_sections, "function_sections"),
    (|target| &mut target.data_sections, "data_sections"),
];

pub(crate) const FUNCTION_SWITCHES: Switches<Attributes> = &[
    (|function| &mut function.no_optimize, "optnone"),
    (|function| &mut function.optimize_size, "optsize"),
    (|function| &mut function.minimize_size, "minsize"),
    (|function| &mut function.frame_pointer, "frame_pointer"),
    (|function| &mut function.dynamic_stack, "dynamic_stack"),
    (|function| &mut function.naked, "naked"),
    (|function| &mut function.calls_returns_twice, "calls_returns_twice"),
    (|function| &mut function.changes_float_mode, "changes_float_mode"),
    (|function| &mut function.no_jump_tables, "no_jump_tables"),
    (|function| &mut function.no_implicit_float, "no_implicit_float"),
    (|function| &mut function.saves_floats, "saves_floats"),
    (|function| &mut function.unwind_table, "unwind_table"),
    (|function| &mut function.probes_stack, "probes_stack"),
];

/// Whether an [`Objection`](crate::mir::Objection) is an error.
pub(crate) const OBJECTIONS: Words<bool> = &[(true, "call_error"), (false, "call_warning")];

pub(crate) const STACK_PROTECTORS: Words<StackProtector> =
    &[(StackProtector::Buffers, "ssp"), (StackProtector::Strong, "sspstrong"), (StackProtector::Always, "sspreq")];

pub(crate) const INLININGS: Words<Inlining> =
    &[(Inlining::Hinted, "inlinehint"), (Inlining::Always, "alwaysinline"), (Inlining::Never, "noinline")];

pub(crate) const CONVENTIONS: Words<Convention> =
    &[(Convention::SoftFloat, "soft_float"), (Convention::HardFloat, "hard_float"), (Convention::Runtime, "runtime")];

pub(crate) const EXTENSIONS: Words<Extension> = &[(Extension::Zero, "zeroext"), (Extension::Sign, "signext")];

pub(crate) const PASSINGS: Words<Passing> =
    &[(Passing::FirstMember, "first_member"), (Passing::NextMember, "next_member"), (Passing::ResultAddress, "sret")];

pub(crate) const SLOT_KINDS: Words<SlotKind> = &[
    (SlotKind::Local, "local"),
    (SlotKind::Array, "array"),
    (SlotKind::Spill, "spill"),
    (SlotKind::Guard, "guard"),
    (SlotKind::Exception, "exception"),
    (SlotKind::Selector, "selector"),
    (SlotKind::Outgoing, "outgoing"),
];

pub(crate) fn word_for<T: PartialEq>(words: Words<T>, member: T) -> Option<&'static str> {
    words.iter().find(|entry| entry.0 == member).map(|entry| entry.1)
}

/// Whether a byte may be part of a name that is not quoted.
pub(crate) fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.' | b'$')
}

/// The width that `p0` has when none is written: that of the widest pointers that fit their bank.
pub fn pointer_bits(rules: &RuleSet) -> u32 {
    let is_held = |&bits: &u32| {
        rules
            .banks
            .iter()
            .any(|bank| bank.types.contains(Ty::pointer(0, bits)) && rules.class(bank.class).ty.bits() >= bits)
    };
    rules.abi.map_or_else(|| [64, 32, 16].into_iter().find(is_held).unwrap_or(32), |abi| abi.pointer.bits())
}

/// The class with a name, in its own case or another.
pub(crate) fn class_named(rules: &RuleSet, name: &str) -> Option<ClassId> {
    let in_any_case = || rules.classes.iter().position(|class| class.name.eq_ignore_ascii_case(name));
    rules.class_named(name).or_else(|| in_any_case().map(|index| ClassId(index as u8)))
}

pub(crate) fn member_for<T: Copy>(words: Words<T>, word: &str) -> Option<T> {
    words.iter().find(|entry| entry.1 == word).map(|entry| entry.0)
}
