//! A line on the terminal that says how far a long job has come.

use std::io::{IsTerminal, Write};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

const ERASE_LINE: &str = "\r\x1b[K";

/// The line goes when this is dropped.
pub struct Progress {
    is_shown: bool,
    start: Instant,
    done: AtomicUsize,
}

impl Progress {
    pub fn start() -> Progress {
        let is_shown = std::io::stderr().is_terminal() && std::env::var_os("TERM").is_some_and(|term| term != "dumb");
        Progress { is_shown, start: Instant::now(), done: AtomicUsize::new(0) }
    }

    /// Counts one more of `total` steps, and leaves a line above the count if there is one.
    pub fn advance(&self, total: usize, name: &str, line: Option<String>) {
        let mut out = std::io::stderr().lock();
        let (done, seconds) = (self.done.fetch_add(1, Ordering::Relaxed) + 1, self.start.elapsed().as_secs());
        let mut text = line.map_or_else(String::new, |line| line + "\n");
        if self.is_shown {
            text = format!("{ERASE_LINE}{text}{done}/{total}  {seconds} s  {name:.40}");
        }
        let _ = out.write_all(text.as_bytes());
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if self.is_shown {
            let _ = write!(std::io::stderr(), "{ERASE_LINE}");
        }
    }
}
