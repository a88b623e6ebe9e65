//! Rewrites x86 assembly in Intel's syntax, which is rustc's default, in AT&T's.

use tinsel_ir::{Error, Result};

const PREFIXES: [&str; 6] = ["lock", "rep", "repe", "repz", "repne", "repnz"];
const SIZES: [(&str, &str); 5] = [("byte", "b"), ("word", "w"), ("dword", "l"), ("qword", "q"), ("xmmword", "")];

/// Where the text comes from, which decides how a `$` is written.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Text {
    Template,
    Module,
}

enum Operand {
    Register(String),
    Number(String),
    /// With the letter for its size, if that is given.
    Memory(String, &'static str),
    Label(String),
}

/// The text of one statement or more. Its lines stay as many.
pub(crate) fn rewrite(text: &str, from: Text) -> Result<String> {
    let line = |line: &str| {
        if line.trim_start().starts_with('.') && line.contains('"') {
            return Ok(line.to_owned());
        }
        let code = line.split('#').next().and_then(|code| code.split("//").next()).unwrap_or(line);
        let rewritten = code.split(';').map(|one| {
            statement(one.trim(), from).ok_or_else(|| {
                Error::new(format!("`{}` is not understood in Intel's syntax", one.trim().escape_debug()))
                    .note("write it in AT&T's, in Rust with `options(att_syntax)`")
            })
        });
        Ok(rewritten.collect::<Result<Vec<_>>>()?.join("; "))
    };
    Ok(text.split('\n').map(line).collect::<Result<Vec<_>>>()?.join("\n"))
}

fn first_word(text: &str) -> (&str, &str) {
    text.split_once(char::is_whitespace).map_or((text, ""), |(word, rest)| (word, rest.trim_start()))
}

fn statement(text: &str, from: Text) -> Option<String> {
    let mut rest = text;
    while let (word, after) = first_word(rest)
        && (word.ends_with(':') || PREFIXES.contains(&&*word.to_ascii_lowercase()))
    {
        rest = after;
    }
    let (before, (name, operands)) = (&text[..text.len() - rest.len()], first_word(rest));
    let name = name.to_ascii_lowercase();
    if name.starts_with('.') || operands.starts_with('=') || operands.is_empty() {
        return Some(match &*name {
            "movsd" | "stosd" | "lodsd" | "scasd" | "cmpsd" => format!("{before}{}l", &name[..4]),
            _ => text.to_owned(),
        });
    }
    let operands = operands.split(',').map(|text| operand(text.trim())).collect::<Option<Vec<_>>>()?;
    let size = |operand: &Operand| match operand {
        Operand::Register(name) => register_size(name),
        Operand::Memory(_, size) => Some(*size).filter(|size| !size.is_empty()),
        _ => None,
    };
    let is_branch = name.starts_with('j') || name.starts_with("loop") || name == "call";
    let is_register = |operand: &Operand| matches!(operand, Operand::Register(_));
    let is_shift = ["shl", "shr", "sal", "sar", "rol", "ror"].contains(&&*name);
    let name = match (&*name, &operands[..]) {
        // The x87's sizes and the order of its operands follow other rules.
        _ if name.starts_with('f') && !name.ends_with("cw") => return None,
        ("movzx" | "movsx" | "movsxd", [to, from]) => format!("{}{}{}", &name[..4], size(from)?, size(to)?),
        ("cvtsi2ss" | "cvtsi2sd" | "crc32", [_, from @ Operand::Memory(..)]) => name.clone() + size(from)?,
        _ if is_branch || ["set", "prefetch", "clflush"].iter().any(|start| name.starts_with(start)) => name,
        _ if name.ends_with("cw") || name.ends_with("csr") => name,
        _ if is_shift && !is_register(&operands[0]) || !operands.iter().any(is_register) => {
            name + operands.iter().find_map(size).unwrap_or_default()
        }
        _ => name,
    };
    let written = operands.into_iter().rev().map(|operand| match operand {
        Operand::Register(text) | Operand::Memory(text, _) => Some(if is_branch { format!("*{text}") } else { text }),
        Operand::Number(text) | Operand::Label(text) if is_branch => Some(text),
        Operand::Number(text) => Some(if from == Text::Template { "$$" } else { "$" }.to_owned() + &text),
        // Only the assembler could tell whether it is a number or a place.
        Operand::Label(_) => None,
    });
    Some(format!("{before}{name} {}", written.collect::<Option<Vec<_>>>()?.join(", ")))
}

fn operand(text: &str) -> Option<Operand> {
    let (word, rest) = first_word(text);
    let size = SIZES.iter().find(|size| word.eq_ignore_ascii_case(size.0));
    let place =
        size.and_then(|_| rest.get(..3).filter(|ptr| ptr.eq_ignore_ascii_case("ptr"))).map(|_| rest[3..].trim());
    let (size, text) = size.zip(place).map_or(("", text), |(size, place)| (size.1, place));
    let is_numeral = |word: &str| word.starts_with("0x") || word.bytes().all(|byte| byte.is_ascii_digit());
    Some(if let Some((segment, inside)) = text.split_once('[') {
        Operand::Memory(address(segment.trim(), inside.strip_suffix(']')?)?, size)
    } else if place.is_some() {
        Operand::Memory(Some(text).filter(|text| text.starts_with('$'))?.to_owned(), size)
    } else if word.eq_ignore_ascii_case("offset") {
        Operand::Number(rest.to_owned())
    } else if let Some(register) = register(text) {
        Operand::Register(register)
    } else if text.split(|letter| " +-*/~()<>|&".contains(letter)).all(is_numeral) {
        Operand::Number(text.to_owned())
    } else {
        Operand::Label(text.to_owned())
    })
}

fn address(segment: &str, sum: &str) -> Option<String> {
    let (mut base, mut index, mut offset) = (None, None, String::new());
    for term in sum.replace('-', "+-").split('+').map(str::trim).filter(|term| !term.is_empty()) {
        let (a, b) = term.split_once('*').map_or((term, ""), |(a, b)| (a.trim(), b.trim()));
        let scaled = register(a).map(|register| (register, b)).or_else(|| Some((register(b)?, a)));
        match scaled {
            Some((register, "")) if base.is_none() => base = Some(register),
            Some((register, scale)) if index.is_none() => index = Some(format!(",{register},{scale}")),
            None if register(term.trim_start_matches(['-', ' '])).is_none() => {
                offset += if offset.is_empty() || term.starts_with('-') { "" } else { "+" };
                offset += &term.replace(' ', "");
            }
            _ => return None,
        }
    }
    let segment = match &*segment.to_ascii_lowercase() {
        "" => String::new(),
        name @ ("fs:" | "gs:") => format!("%{name}"),
        _ => return None,
    };
    let registers = base.unwrap_or_default() + index.unwrap_or_default().trim_end_matches(',');
    Some(if registers.is_empty() { segment + &offset } else { format!("{segment}{offset}({registers})") })
}

/// A template's operand counts as one unless its modifier asks for a bare symbol or number.
fn register(text: &str) -> Option<String> {
    if text.starts_with('$') {
        return (!text.contains(":c}") && !text.contains(":P}") && !text.contains(":l}")).then(|| text.to_owned());
    }
    let name = format!("%{}", text.to_ascii_lowercase());
    let is_other =
        ["%xmm", "%ymm", "%cr"].iter().any(|start| name.strip_prefix(start).is_some_and(|n| n.parse::<u8>().is_ok()));
    (is_other || register_size(&name).is_some()).then_some(name)
}

fn register_size(name: &str) -> Option<&'static str> {
    const WORDS: [&str; 9] = ["ax", "bx", "cx", "dx", "si", "di", "bp", "sp", "ip"];
    const BYTES: [&str; 12] = ["al", "bl", "cl", "dl", "ah", "bh", "ch", "dh", "sil", "dil", "bpl", "spl"];
    let Some(name) = name.strip_prefix('%') else {
        let modifiers = [(":b}", "b"), (":h}", "b"), (":w}", "w"), (":k}", "l"), (":q}", "q")];
        return modifiers.iter().find(|modifier| name.ends_with(modifier.0)).map(|modifier| modifier.1);
    };
    let (start, rest) = name.split_at_checked(1)?;
    let ending = rest.trim_start_matches(|digit: char| digit.is_ascii_digit());
    match start {
        _ if BYTES.contains(&name) => Some("b"),
        _ if WORDS.contains(&name) => Some("w"),
        "e" if WORDS.contains(&rest) => Some("l"),
        "r" if WORDS.contains(&rest) => Some("q"),
        "r" if ending != rest => {
            [("b", "b"), ("w", "w"), ("d", "l"), ("", "q")].iter().find(|it| it.0 == ending).map(|it| it.1)
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn statements() {
        for (intel, att) in [
            ("mov ${0:q}, rbx\ncpuid", "mov %rbx, ${0:q}\ncpuid"),
            (
                "2: lock ADD dword ptr [${1:q} + 4*rcx - 8], 0x10; jne 2b # x",
                "2: lock addl $$0x10, -8(${1:q},%rcx,4); jne 2b",
            ),
            ("movzx r8d, byte ptr fs:[40]", "movzbl %fs:40, %r8d"),
            ("movsxd ${0:q}, ${1:k}", "movslq ${1:k}, ${0:q}"),
            ("lea rax, [rip + ${2:c} + 2]", "lea ${2:c}+2(%rip), %rax"),
            ("shl qword ptr [rax + rdx], cl", "shlq %cl, (%rax,%rdx)"),
            ("imul eax, [r9*8], -3", "imul $$-3, (,%r9,8), %eax"),
            ("call ${0:P}; jmp qword ptr [rax]; call r11", "call ${0:P}; jmp *(%rax); call *%r11"),
            ("rep stosd", "rep stosl"),
            (".ascii \"a;b # c\"", ".ascii \"a;b # c\""),
        ] {
            assert_eq!(rewrite(intel, Text::Template).unwrap(), att);
        }
        for unclear in ["mov eax, limit", "fsub st(1), st", "mov eax, [rax - rbx]", "movzx eax, [rax]", "inc [a"] {
            assert!(rewrite(unclear, Text::Module).is_err(), "{unclear}");
        }
    }
}
