//! Every file below this folder is a test; `docs/testing.md` describes them.

use tinsel::Compiler;
use tinsel::golden::Goldens;
use tinsel_patterns::{aarch64, arm, x86_64};

fn main() -> std::process::ExitCode {
    let goldens =
        Goldens::new(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/golden")).compiler(Compiler::new().validate(true));
    goldens
        .covering(&arm::RULES, "patterns/")
        .covering(&aarch64::RULES, "patterns/")
        .covering(&x86_64::RULES, "patterns/")
        .run()
}
