//! A target of one's own gets an assembler from its instructions.

use tinsel::Language;

use crate::target::{Small, text_section};

// It has rules only for what the tests do, which draws warnings.
#[allow(dead_code, deprecated)]
mod rules {
    tinsel::rules!("tests/machines/assembler.pat");
}

static RISCV: Small = Small(&rules::RULES);

fn code(language: Language, text: &str) -> Vec<u8> {
    text_section(&RISCV.compiler().read(language, text.as_bytes()).unwrap().object().unwrap())
}

fn words(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

#[test]
fn forms_aliases_and_synonyms_are_read() {
    let text = "1: sub a0, zero, x11\n neg x10, a1\n ld a0, (a1)\n ebreak\n beq a0, zero, 1b";
    assert_eq!(
        code(Language::Assembly, text),
        words(&[0x40b0_0533, 0x40b0_0533, 0x0005_b503, 0x0010_0073, 0xfe05_08e3])
    );
}

#[test]
fn inline_assembly_goes_into_an_object() {
    let text = r#"define i64 @f(i64 %x) {
        %negated = call i64 asm "neg $0, $1", "={x10},r"(i64 %x)
        ret i64 %negated
    }"#;
    assert_eq!(code(Language::LlvmIr, text), words(&[0x40a0_0533, 0x8067]));
}
