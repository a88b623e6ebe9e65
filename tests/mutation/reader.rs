//! The four readers, and what a mutation needs to know of their languages.

use tinsel::Language;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reader {
    LlvmIr,
    Mir,
    Toy,
    Rules,
}

impl Reader {
    pub const ALL: [Reader; 4] = [Reader::LlvmIr, Reader::Mir, Reader::Toy, Reader::Rules];

    pub fn ending(self) -> &'static str {
        ["ll", "mir", "toy", "pat"][self as usize]
    }

    /// `None` for rules, which are no program.
    pub fn language(self) -> Option<Language> {
        [Some(Language::LlvmIr), Some(Language::Mir), Some(Language::Toy), None][self as usize]
    }

    pub fn comment(self) -> &'static str {
        [";", ";", "//", "//"][self as usize]
    }

    pub fn manual(self) -> &'static str {
        ["docs/llvm-ir.md", "docs/mir.md", "docs/toy.md", "docs/pat.md"][self as usize]
    }

    /// What the name of an integer type starts with, and the other scalar types.
    pub fn types(self) -> (&'static str, &'static [&'static str]) {
        match self {
            Reader::LlvmIr => ("i", &["half", "float", "double", "fp128", "ptr"]),
            Reader::Mir => ("s", &["f16", "f32", "f64", "f128", "p0", "p1", "p3_16", "p2_64"]),
            Reader::Toy => ("i", &["u8", "u16", "u32", "u64", "f32", "f64", "bool"]),
            Reader::Rules => ("s", &["f16", "f32", "f64", "f128", "ptr32", "ptr64", "ptr", "any"]),
        }
    }

    /// What may stand in the place of a value.
    pub fn literals(self) -> &'static [&'static str] {
        match self {
            Reader::LlvmIr => &["0", "1", "-1", "undef", "poison", "zeroinitializer", "null", "true", "0.0"],
            Reader::Mir => &["0", "1", "-1", "255", "1.5", "$r0", "$sp", "%stack.0", "%bb.0"],
            Reader::Toy => &["0", "1", "-1", "255", "1.5", "true", "\"\""],
            Reader::Rules => &["0", "1", "-1", "_", "32", "true"],
        }
    }
}
