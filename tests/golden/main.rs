//! Every file below this folder is a test; `docs/testing.md` describes them.

fn main() -> std::process::ExitCode {
    tinsel::golden::Goldens::new(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/golden")).run()
}
