//! Makes a failing input small.

use crate::tokens::{self, Line};

/// Drops lines and then tokens for as long as the text still `fails`, trying no more than `budget` texts.
pub fn reduce(text: &str, mut budget: usize, mut fails: impl FnMut(&str) -> bool) -> String {
    let mut fails = |text: &str| {
        budget = budget.saturating_sub(1);
        budget > 0 && fails(text)
    };
    let mut lines = tokens::lines(text);
    if !fails(&tokens::join(&lines)) {
        return text.to_owned();
    }
    for _ in 0..2 {
        shrink(&mut lines, |lines: &[Line]| fails(&tokens::join(lines)));
    }
    let mut all: Vec<_> = lines.into_iter().flat_map(|line| line.into_iter().chain(["\n".to_owned()])).collect();
    if all.len() > 500 {
        shrink(&mut all, |all| fails(&all.concat()));
    }
    all.concat()
}

fn shrink<T: Clone>(items: &mut Vec<T>, mut fails: impl FnMut(&[T]) -> bool) {
    let halves = std::iter::successors(Some(items.len() / 2), |length| Some(length / 2));
    for length in halves.take_while(|&length| length > 4).chain([4, 3, 2, 1]) {
        let mut end = items.len();
        while end >= length {
            let shorter = [&items[..end - length], &items[end..]].concat();
            if fails(&shorter) {
                (*items, end) = (shorter, end - length);
            } else {
                end -= if length > 4 { length } else { 1 };
            }
        }
    }
}
