//! In assembly, each instruction under an IT repeats its condition.

use tinsel_patterns::arm::Cond;

/// What follows the condition of the `IT` that guards blocks, and of no other.
const MARK: &[u8] = b" @ else ";

/// The 16-bit instructions that set the flags only outside an IT.
const SETTING_FLAGS: [&[u8]; 16] = [
    b"adcs", b"adds", b"ands", b"asrs", b"bics", b"eors", b"lsls", b"lsrs", b"movs", b"muls", b"mvns", b"orrs",
    b"rors", b"rsbs", b"sbcs", b"subs",
];

/// Completes the mnemonics of a function's guarded instructions.
pub(crate) fn add_conditions(text: &mut Vec<u8>) {
    let mut out = Vec::with_capacity(text.len());
    // The `t` or `e` of each instruction to come.
    let (mut pending, mut condition): (&[u8], usize) = (&[], 0);
    for line in text.split_inclusive(|&byte| byte == b'\n') {
        if let (Some((&letter, rest)), Some(instruction)) = (pending.split_first(), line.strip_prefix(b"\t")) {
            let (mnemonic, operands) =
                instruction.split_at(instruction.iter().take_while(|byte| byte.is_ascii_alphanumeric()).count());
            let stem = &mnemonic[..mnemonic.len() - usize::from(SETTING_FLAGS.contains(&mnemonic))];
            let suffix = Cond::ALL[condition ^ usize::from(letter == b'e')].name().as_bytes();
            [b"\t", stem, suffix, operands].into_iter().for_each(|piece| out.extend_from_slice(piece));
            pending = rest;
            continue;
        }
        (pending, condition) = opening(line).unwrap_or((pending, condition));
        out.extend_from_slice(line);
    }
    *text = out;
}

/// The letters and the condition of a line that holds an `IT` over blocks.
fn opening(line: &[u8]) -> Option<(&[u8], usize)> {
    let line = line.strip_prefix(b"\ti")?;
    let (letters, rest) = line.split_at(line.iter().position(|&byte| byte == b' ')?);
    let (name, rest) = rest[1..].split_at_checked(2)?;
    let condition = Cond::ALL.iter().position(|condition| condition.name().as_bytes() == name)?;
    rest.starts_with(MARK).then_some((letters, condition))
}
