//! CPUs, and the switches that decide their features.

/// The declarations that lead from a triple, a CPU's name and a list of switches to features and timings.
#[derive(Clone, Copy, Debug, crate::Pack)]
pub struct Cpus {
    pub switches: &'static [Switch],
    /// Patterns for the switches that change nothing.
    pub harmless: &'static [&'static str],
    /// Patterns for those that describe a CPU that no code can be made for.
    pub unsupported: &'static [&'static str],
    pub models: &'static [CpuInfo],
    /// What is turned on after the CPU's own, and before the list applies.
    pub assumptions: &'static [(SwitchId, Condition)],
    /// When each feature is there. These name no feature.
    pub definitions: &'static [Condition],
    pub refusals: &'static [(&'static str, Condition)],
}

/// An index into [`Cpus::switches`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, crate::Pack)]
pub struct SwitchId(pub u16);

/// A declared `timing`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, crate::Pack)]
pub struct TimingId(pub u8);

/// What `+name` turns on.
#[derive(Clone, Copy, Debug, crate::Pack)]
pub struct Switch {
    pub name: &'static str,
    pub kind: SwitchKind,
    pub brings: &'static [SwitchId],
    /// What is turned off at the end, if this is on.
    pub excludes: &'static [SwitchId],
    /// For an architecture, the triples that mean it.
    pub when: Condition,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, crate::Pack)]
pub enum SwitchKind {
    /// Just one is on.
    Architecture,
    /// It applies before the rest of its list, and stays on without what it brought.
    Version,
    /// A part that a CPU may have. It needs what it brings.
    Extension,
    /// Like an extension, but the program asks for it, whatever the CPU.
    Demand,
}

#[derive(Clone, Copy, Debug, crate::Pack)]
pub struct CpuInfo {
    /// It may be a pattern.
    pub name: &'static str,
    pub brings: &'static [SwitchId],
    /// The cycles that differ from the declared ones.
    pub timings: &'static [(TimingId, u8)],
}

/// A truth about a machine, in postfix. An empty one holds.
pub type Condition = &'static [Test];

#[derive(Clone, Copy, Debug, crate::Pack)]
pub enum Test {
    Switch(SwitchId),
    /// The feature with this index.
    Feature(u16),
    /// It is given, and matches a pattern in which one `*` stands for any text.
    Given(Subject, &'static str),
    Not,
    And,
    Or,
}

/// Something that a module says of its target.
#[derive(Clone, Copy, Debug, PartialEq, Eq, crate::Pack)]
pub enum Subject {
    /// The architecture, as the triple spells it.
    Triple,
    System,
    Environment,
    Cpu,
    RelocationModel,
    WcharSize,
    EnumSize,
}
