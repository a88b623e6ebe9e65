//! Threads, caught panics, backtraces, and a stack overflow that a probe must catch.

use std::backtrace::Backtrace;
use std::cell::RefCell;
use std::hint::black_box;
use std::panic::{self, AssertUnwindSafe};
use std::process::Command;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, mpsc};
use std::thread;

struct Noisy(&'static str);

impl Drop for Noisy {
    fn drop(&mut self) {
        println!("dropped {} (panicking: {})", self.0, thread::panicking());
    }
}

thread_local!(static LAST: RefCell<Option<Noisy>> = const { RefCell::new(None) });

#[inline(never)]
fn risky(kind: usize) -> usize {
    let _held = (Noisy("local"), vec![Noisy("in a vector")]);
    match kind {
        0 => black_box([1, 2, 3])[black_box(7)],
        1 => 10 / black_box(0),
        2 => panic::panic_any(42u128),
        _ => kind,
    }
}

fn catching() {
    let mut total = black_box(1.5);
    for kind in 0..4 {
        let outcome = panic::catch_unwind(AssertUnwindSafe(|| {
            total *= 2.0;
            total += risky(kind) as f64;
        }));
        let payload = outcome.as_ref().err();
        println!("{total} {:?}", payload.map(|it| (it.downcast_ref::<String>(), it.downcast_ref::<u128>())));
    }
}

fn threads() {
    let (sum, lock, (sender, receiver)) = (AtomicU64::new(0), Arc::new(Mutex::new(0)), mpsc::channel());
    thread::scope(|scope| {
        for worker in 0..4u64 {
            let (sum, lock, sender) = (&sum, &lock, sender.clone());
            scope.spawn(move || {
                for round in 0..1000 {
                    sum.fetch_add(round * worker, Ordering::Relaxed);
                    *lock.lock().unwrap() += 1;
                }
                sender.send(worker).unwrap();
            });
        }
    });
    let shared = lock.clone();
    let ended = thread::spawn(move || {
        LAST.set(Some(Noisy("thread-local")));
        let _guard = shared.lock();
        risky(1)
    });
    println!("{} {sum:?} {lock:?} {}", ended.join().is_err(), receiver.try_iter().sum::<u64>());
}

#[inline(never)]
fn traced() -> String {
    black_box(Backtrace::force_capture()).to_string()
}

/// Its frame is so large that it would step over the guard page, into the stack of another thread.
#[inline(never)]
fn overflow() {
    let mut bytes = std::mem::MaybeUninit::<[u8; 300_000]>::uninit();
    black_box(&mut bytes);
}

fn main() {
    if std::env::args().len() > 1 {
        let small = thread::Builder::new().stack_size(64 << 10);
        return small.spawn(overflow).unwrap().join().unwrap();
    }
    panic::set_hook(Box::new(|panic| println!("panic at line {:?}", panic.location().map(|at| at.line()))));
    catching();
    threads();
    let trace = traced();
    println!("{:?}", ["panics::traced", "panics::main", "panics.rs:"].map(|part| trace.contains(part)));
    let child = Command::new(std::env::current_exe().unwrap()).arg("overflow").output().unwrap();
    println!("{}", String::from_utf8_lossy(&child.stderr).contains("has overflowed its stack"));
}
