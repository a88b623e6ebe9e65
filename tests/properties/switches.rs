//! Switches whose cases fall into each kind of cluster, run on every value near a case.

use std::collections::{BTreeMap, BTreeSet};

use tinsel::Ty;
use tinsel::mir::sign_extend;

use crate::body::{Body, Value, list};

/// Target 0 is the default.
const TARGETS: u8 = 6;

/// Adds cases from `next` upwards that suit a way to tell them apart, and leaves `next` just past them.
fn cluster(body: &mut Body, way: &str, next: &mut i64, cases: &mut Vec<(i64, u8)>) {
    let first = body.rng.u8(1..TARGETS - 1);
    // How many ranges, the longest, the widest hole between two, and their targets.
    let (count, longest, hole, targets) = match way {
        "number" => (1, 1, 0, first..=first),
        "range" => (1, 90, 0, first..=first),
        "mask" => (body.rng.u8(3..5), 1, 3, first..=first),
        "masks" => (body.rng.u8(5..9), 2, 2, first..=first + body.rng.u8(..3)),
        _ => (body.rng.u8(4..9), 2, 1, 0..=TARGETS),
    };
    for index in 0..count {
        *next = next.wrapping_add(if index == 0 { 0 } else { body.rng.i64(hole / 3..=hole) });
        let target = body.rng.u8(targets.clone());
        for _ in 0..body.rng.u8(longest / 2 + 1..=longest) {
            cases.push((*next, target));
            *next = next.wrapping_add(1);
        }
    }
}

/// Two or three clusters that touch, just above zero, where masks and tables skip their subtraction. As many far cases
/// lie below, so the search bounds the first cluster, and the test of each bounds the next.
fn touching_cases(body: &mut Body) -> Vec<(i64, u8)> {
    let (count, mut next) = (body.pick(&[2, 2, 3]), body.rng.i64(1..12));
    let mut cases: Vec<_> = (1..=count).map(|far| (-1000 * far, body.rng.u8(1..=TARGETS))).collect();
    for ways in ["mask mask masks table", "range range number table", "number range mask"].iter().take(count as usize) {
        let way = body.word(ways);
        cluster(body, way, &mut next, &mut cases);
    }
    cases
}

/// Any clusters, round zero or a limit of the type.
fn scattered_cases(body: &mut Body, ty: Ty) -> Vec<(i64, u8)> {
    let (least, small, any) = (i64::MIN >> (64 - ty.bits()), body.rng.i64(1..12), body.number(ty));
    let (mut cases, mut next) = (Vec::new(), body.pick(&[small, small, 0, -small, least, !least - 2 * small, any]));
    for _ in 0..body.rng.u8(1..7) {
        let way = body.word("number number range mask masks table");
        cluster(body, way, &mut next, &mut cases);
        next = next.wrapping_add(body.pick(&[0, 0, 0, 1, 2, 40, 1000]));
    }
    cases
}

/// What is switched on: a parameter, or a field of it, which bounds the cases. Also gives its lowest bit and its mask.
fn subject(body: &mut Body, ty: Ty) -> (Value, u32, i64) {
    let (x, bits, kept) = (body.param(ty), ty.bits(), body.rng.u32(3..8));
    let mask = (1 << kept) - 1;
    match body.rng.u8(..10) {
        0 if bits > kept => (body.binary("AND", x, mask), 0, mask),
        1 if bits > kept => (body.binary("LSHR", x, bits - kept), bits - kept, mask),
        _ => (x, 0, -1),
    }
}

pub fn switches(body: &mut Body) {
    let (do_touch, odd) = (body.rng.bool(), body.integer(64));
    let ty = body.pick(&[Ty::S32, Ty::S32, Ty::S16, Ty::S64, Ty::S8, odd][..if do_touch { 4 } else { 6 }]);
    let cases = if do_touch { touching_cases(body) } else { scattered_cases(body, ty) };
    let cases: BTreeMap<_, _> = cases.into_iter().map(|(number, to)| (sign_extend(number, ty.bits()), to)).collect();
    let (x, lowest, mask) = subject(body, ty);
    let call_for = |number: i64| (sign_extend(number << lowest, ty.bits()), number & mask);
    let is_exhaustive = body.one_in(8);
    body.attributes = body.pick(&["", "", "no_jump_tables"]);

    let limits = [0, i64::MIN >> (64 - ty.bits())];
    let near = cases.keys().chain(&limits).flat_map(|number| (-2..=2).map(|step| number.wrapping_add(step)));
    let calls: BTreeSet<_> = near.map(|number| call_for(sign_extend(number, ty.bits()))).collect();
    body.prelude = ";! trials: 0\n".into();
    for (argument, number) in calls {
        let target = cases.get(&number).copied().unwrap_or(0);
        if target != 0 || !is_exhaustive {
            body.prelude += &format!(";! call: f({argument}) = {target}\n");
        }
    }

    // The last target is the join itself, so that its phi has to follow the new edges.
    let (head, blocks) = (body.block, [(); TARGETS as usize + 1].map(|()| body.new_block()));
    let numbers: Vec<_> = (0..=TARGETS).map(|target| body.constant(Ty::S32, target.into())).collect();
    let listed = cases.iter().map(|(number, &target)| format!("{number}, {}", blocks[usize::from(target)]));
    body.line(format!("G_SWITCH {x}, {}, {}", blocks[0], list(listed)));
    let (join, mut inputs) = (blocks[usize::from(TARGETS)], Vec::new());
    for (target, (&block, &number)) in (0..TARGETS).zip(blocks.iter().zip(&numbers)) {
        body.start(block);
        if target == 0 && is_exhaustive {
            body.line("G_UNREACHABLE");
        } else {
            body.jump(join);
            inputs.push((number, block));
        }
    }
    inputs.extend(cases.values().any(|&target| target == TARGETS).then_some((numbers[usize::from(TARGETS)], head)));
    body.start(join);
    let result = body.phi(&inputs);
    body.give(result);
}
