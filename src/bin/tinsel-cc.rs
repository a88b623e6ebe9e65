//! `tinsel cc` under one name, for tools that cannot take a compiler of two words.

use std::process::{Command, ExitCode};

fn main() -> ExitCode {
    let own = std::env::current_exe().and_then(std::fs::canonicalize).unwrap_or_default();
    let tinsel = own.with_file_name(format!("tinsel{}", std::env::consts::EXE_SUFFIX));
    match Command::new(&tinsel).arg("cc").args(std::env::args_os().skip(1)).status() {
        Ok(status) => ExitCode::from(status.code().map_or(1, |code| code as u8)),
        Err(error) => {
            eprintln!("error: cannot run `{}`, which must lie beside `tinsel-cc`: {error}", tinsel.display());
            ExitCode::FAILURE
        }
    }
}
