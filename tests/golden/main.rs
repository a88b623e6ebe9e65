//! Every file below this folder is a test; `docs/testing.md` describes them.

use tinsel::golden::Goldens;

fn main() -> std::process::ExitCode {
    let goldens = Goldens::new(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/golden"));
    goldens.covering(&tinsel_patterns::arm::RULES, "patterns/").run()
}
