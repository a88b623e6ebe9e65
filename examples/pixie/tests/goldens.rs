//! Each file in `golden/` is a test, and so is that every rule of the target fires in one of them.

use tinsel::Compiler;
use tinsel::golden::Goldens;

fn main() -> std::process::ExitCode {
    let goldens = Goldens::new("tests/golden").compiler(Compiler::new().backend(pixie::Pixie));
    goldens.covering(&pixie::rules::RULES, "rules/").run()
}
