//! Collections, formatting, wide integers, trait objects and large frames.

use std::collections::{BTreeMap, BinaryHeap, HashMap, VecDeque};
use std::fmt::{Debug, Write};
use std::hint::black_box;
use std::rc::Rc;

#[derive(Debug, Clone, PartialEq)]
enum Tree {
    Leaf(i128),
    Sum(Rc<Tree>, Rc<Tree>),
    Scaled { by: f32, tree: Box<Tree> },
}

impl Tree {
    fn value(&self) -> Option<i128> {
        match self {
            Tree::Leaf(number) => Some(*number),
            Tree::Sum(a, b) => a.value()?.checked_add(b.value()?),
            Tree::Scaled { by, tree } => tree.value()?.checked_mul(*by as i128),
        }
    }
}

fn wide() {
    for (a, b) in black_box([(i128::MAX, 3), (-1 << 100, -77), (12345678901234567890123, 1 << 70), (i128::MIN, -1)]) {
        println!("{:?} {:?} {} {}", a.checked_div(b), a.overflowing_mul(b), a.saturating_sub(b), a.wrapping_rem(b));
        let bits = a as u128;
        println!("{:x} {:x} {} {}", bits.rotate_left(b as u32), bits.swap_bytes().reverse_bits(), bits.count_ones(), bits.isqrt());
        println!("{:e} {} {:?} {}", a as f64, (b as f32 * 1e30) as u128, a.cmp(&b), bits.leading_zeros() + bits.trailing_zeros());
    }
    let leaf = Rc::new(Tree::Leaf(black_box(1 << 90)));
    for by in [2.9, 1e20, f32::NAN] {
        let tree = Tree::Scaled { by, tree: Box::new(Tree::Sum(leaf.clone(), leaf.clone())) };
        println!("{tree:?} = {:?}", tree.value());
    }
}

fn floats() {
    for x in black_box([-2.5f64, 0.1, 1e300, -0.0, f64::NAN]) {
        let narrow = (x as u8, x as i32, x as u64, x as f32);
        println!("{narrow:?} {} {} {} {:.6}", x.round(), x.max(1.0), x.copysign(-1.0), x.abs().sqrt().mul_add(2.0, 0.5).ln());
        println!("{:?} {} {}", x.total_cmp(&0.0), x.powi(3), x.to_string().parse::<f64>().unwrap().round_ties_even() % 7.0);
    }
}

fn collections() {
    let text = black_box("Über den Fluss, durch den Wald und über den Berg ").repeat(40);
    let mut counts = HashMap::<String, usize>::new();
    text.split([' ', ',']).filter(|word| !word.is_empty()).for_each(|word| *counts.entry(word.to_lowercase()).or_default() += 1);
    println!("{:?} {:?}", BTreeMap::from_iter(&counts), text.find("Berg Über"));
    let mut numbers = Vec::from_iter((0..2000u32).map(|n| n.wrapping_mul(2654435761) >> 12));
    let largest = BinaryHeap::from(numbers.clone()).pop();
    numbers.sort_unstable();
    numbers.dedup_by_key(|n| *n / 5000);
    let mut queue = VecDeque::from(numbers);
    queue.rotate_left(17);
    let things: [Box<dyn Debug>; 3] = [Box::new(largest), Box::new(queue.iter().map(|&n| u64::from(n)).sum::<u64>()), Box::new(queue[3])];
    let mut shown = String::new();
    things.iter().for_each(|thing| write!(shown, "{thing:>#12x?};").unwrap());
    println!("{shown}");
}

#[inline(never)]
fn large_frames(depth: usize) -> usize {
    let mut bytes = [0u8; 200_000];
    bytes[depth * 1000] = depth as u8;
    let below = if depth > 0 { large_frames(depth - 1) } else { 0 };
    below + black_box(&bytes).iter().map(|&byte| usize::from(byte)).sum::<usize>()
}

/// rustc's assembly has Intel's syntax.
fn machine() {
    use std::arch::x86_64::{_addcarry_u64, _subborrow_u32};
    for (carry, a, b) in black_box([(0, u64::MAX, 1), (9, u64::MAX, 0), (1, 5, 5), (1, 1 << 63, u64::MAX >> 1), (0, 7, 2)]) {
        let (mut sum, mut rest, mut words) = (0, 0, [a, b]);
        let carries = (_addcarry_u64(carry, a, b, &mut sum), _subborrow_u32(carry, a as u32, b as u32, &mut rest));
        let top: u32;
        unsafe {
            std::arch::asm!(
                "sub qword ptr [{words} + 8 * {one}], 3",
                "movzx {top:e}, byte ptr [{words} + 15]",
                words = in(reg) &mut words, one = in(reg) 1usize, top = out(reg) top,
            );
        }
        println!("{carries:?} {sum} {rest} {words:?} {top}");
    }
    println!("{}", is_x86_feature_detected!("avx"));
}

fn main() {
    machine();
    wide();
    floats();
    collections();
    println!("{}", large_frames(black_box(5)));
}
