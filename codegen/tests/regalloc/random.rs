//! Both allocators on random functions, and the checker on random faults.

use tinsel_codegen::regalloc::{Allocator, Mode};
use tinsel_ir::verify::Phase;

use crate::generate::generate;
use crate::machine::agree;
use crate::small::{Fault, MODES, Setup};

/// `SEEDS=FIRST..END` tries others.
fn seeds() -> std::ops::Range<u64> {
    let Ok(range) = std::env::var("SEEDS") else { return 0..400 };
    let (first, end) = range.split_once("..").expect("SEEDS is FIRST..END");
    first.parse().unwrap()..end.parse().unwrap()
}

fn allocate_all(mode: Mode) {
    let mut allocator = Allocator::default();
    for seed in seeds() {
        let (before, setup) = generate(seed);
        before.verify(Phase::Selected);
        let after = before.allocate(&mut allocator, &setup, mode, true).unwrap_or_else(|error| {
            let unchecked = before.allocate(&mut allocator, &setup, mode, false).map(|code| code.text());
            panic!("seed {seed}: {error:?}\n{}\n{}", before.text(), unchecked.unwrap_or_default())
        });
        after.verify(Phase::Allocated);
        let agrees = (0..3).all(|path| agree(&before.function, &after.function, path));
        assert!(agrees, "seed {seed}\n{}\n{}", before.text(), after.text());
    }
}

#[test]
fn the_fast_allocator_keeps_meaning() {
    allocate_all(Mode::Fast);
}

#[test]
fn the_optimizing_allocator_keeps_meaning() {
    allocate_all(Mode::Optimizing);
}

#[test]
fn the_result_does_not_depend_on_earlier_functions() {
    let mut used = Allocator::default();
    for (seed, mode) in (0..30).flat_map(|seed| MODES.map(|mode| (seed, mode))) {
        let (code, setup) = generate(seed);
        let text = |allocator: &mut Allocator| code.allocate(allocator, &setup, mode, false).unwrap().text();
        assert_eq!(text(&mut used), text(&mut Allocator::default()));
    }
}

#[test]
fn the_checker_refuses_all_that_runs_wrongly() {
    use Fault::*;
    let mut allocator = Allocator::default();
    for fault in
        [LosesSpills, SpillsAnotherRegister, ReloadsAnotherSlot, ReloadsHalf, ReloadChangesFlags, JumpsElsewhere]
    {
        let mut refused = 0;
        for (seed, mode) in (0..40).flat_map(|seed| MODES.map(|mode| (seed, mode))) {
            let (before, setup) = generate(seed);
            match before.allocate(&mut allocator, &Setup { fault: Some(fault), ..setup }, mode, true) {
                Ok(after) => assert!(agree(&before.function, &after.function, 0), "{fault:?} passed with seed {seed}"),
                Err(error) => {
                    assert!(error.to_string().starts_with("register allocation is wrong"), "{error}");
                    refused += 1;
                }
            }
        }
        assert!(refused >= 3, "{fault:?} was refused only {refused} times");
    }
}
