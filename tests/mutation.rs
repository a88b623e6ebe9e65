//! Damaged input gives an error or code, and never a panic. `MUTATIONS` sets how many inputs each test tries.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use fastrand::Rng;
use tinsel::{Compiler, Language, Level, SourceText};

const NUMBERS: [&str; 12] =
    ["0", "1", "-1", "2", "7", "65", "255", "2048", "65536", "2147483648", "4294967295", "18446744073709551615"];

fn read(path: impl AsRef<Path>) -> String {
    std::fs::read_to_string(path).unwrap()
}

/// Runs of word characters, and single other characters.
fn tokens(text: &str) -> Vec<&[u8]> {
    let is_word = |byte: &u8| byte.is_ascii_alphanumeric() || b"_%@".contains(byte);
    text.as_bytes().chunk_by(|a, b| is_word(a) && is_word(b)).collect()
}

/// Most changes put a token in the place of a similar one, so that many inputs get past the reader.
fn mutate(rng: &mut Rng, sample: &[&[u8]], vocabulary: &[&[u8]]) -> Vec<u8> {
    let mut text: Vec<&[u8]> = sample.to_vec();
    for _ in 0..rng.usize(1..3) {
        let is_word = |&at: &usize| text[at].len() > 1 || text[at][0].is_ascii_alphanumeric();
        let at = (0..8).map(|_| rng.usize(..text.len())).find(is_word).unwrap_or(0);
        let (old, choice) = (text[at], rng.u8(..12));
        let pool = if rng.bool() { sample } else { vocabulary };
        let new = (0..300).map(|_| pool[rng.usize(..pool.len())]).find(|new| new[0] == old[0] && *new != old);
        let any = vocabulary[rng.usize(..vocabulary.len())];
        match choice {
            0 => text.truncate(at + 1),
            1 => drop(text.drain(at + 1..text.len().min(at + rng.usize(2..12)))),
            2 => text.insert(at, any),
            3 => text[at] = any,
            4..=6 => text.iter_mut().filter(|token| **token == old).for_each(|token| *token = new.unwrap_or(any)),
            _ if old[0].is_ascii_digit() => text[at] = NUMBERS[rng.usize(..NUMBERS.len())].as_bytes(),
            _ => text[at] = new.unwrap_or(any),
        }
    }
    let mut text = text.concat();
    if rng.u8(..16) == 0 {
        let at = rng.usize(..text.len());
        text[at] = rng.u8(..);
    }
    text
}

fn survives(language: Language, samples: &[String]) {
    let count: u64 = std::env::var("MUTATIONS").map_or(3000, |count| count.parse().expect("MUTATIONS is a number"));
    let samples: Vec<_> = samples.iter().map(|sample| tokens(sample)).collect();
    let (vocabulary, mut compiled) = (samples.concat(), 0);
    for seed in 0..count {
        let rng = &mut Rng::with_seed(seed);
        let text = mutate(rng, &samples[seed as usize % samples.len()], &vocabulary);
        let level = [Level::None, Level::Speed, Level::Size][rng.usize(..3)];
        let compiler = Compiler::new().level(level).threads(1.try_into().unwrap());
        let attempt = || {
            let assembly = compiler.read(language, &text).and_then(|program| program.assembly());
            assembly.map_err(|error| SourceText::new("input", &text).render(&error))
        };
        match catch_unwind(AssertUnwindSafe(attempt)) {
            Ok(outcome) => compiled += u64::from(outcome.is_ok()),
            Err(_) => panic!("seed {seed} panics at {level:?}:\n{}", String::from_utf8_lossy(&text)),
        }
    }
    assert!(compiled * 50 > count, "only {compiled} inputs reached code generation");
}

#[test]
fn llvm_ir() {
    let files = ["modules", "functions", "errors"].map(|name| read(format!("frontends/llvm-ir/tests/cases/{name}.ll")));
    let without_comments =
        |case: &str| Vec::from_iter(case.lines().skip(1).filter(|line| !line.starts_with(';'))).join("\n");
    let mut samples: Vec<_> = files.iter().flat_map(|file| file.split("\n;; ")).map(without_comments).collect();
    samples.push(read("tests/programs/ir_forms.ll"));
    survives(Language::LlvmIr, &samples);
}

#[test]
fn toy() {
    let without_comments = |text: String| Vec::from_iter(text.lines().filter(|line| !line.contains("//"))).join("\n");
    let samples =
        ["driver", "fir", "mandelbrot", "packet", "sieve", "sort"].map(|name| read(format!("examples/{name}.toy")));
    survives(Language::Toy, &samples.map(without_comments));
}
