//! libatomic and the `__sync_` helpers, for one thread.

use tinsel_ir::mir::Ty;
use tinsel_ir::tables::Bits;

use super::{INT, Kind, Library};
use crate::Simulator;
use crate::fault::Run;
use crate::word::Word;

type Update = fn(Bits, Bits) -> u128;

const UPDATES: [(&str, Update); 10] = [
    ("add", |old, x| old.unsigned() + x.unsigned()),
    ("sub", |old, x| old.unsigned().wrapping_sub(x.unsigned())),
    ("and", |old, x| old.unsigned() & x.unsigned()),
    ("or", |old, x| old.unsigned() | x.unsigned()),
    ("xor", |old, x| old.unsigned() ^ x.unsigned()),
    ("nand", |old, x| !(old.unsigned() & x.unsigned())),
    ("max", |old, x| old.signed().max(x.signed()) as u128),
    ("min", |old, x| old.signed().min(x.signed()) as u128),
    ("umax", |old, x| old.unsigned().max(x.unsigned())),
    ("umin", |old, x| old.unsigned().min(x.unsigned())),
];

fn load(simulator: &mut Simulator, address: u64, size: u32) -> Run<u64> {
    Ok(simulator.memory.load_word(address, size)?.bits as u64)
}

fn store(simulator: &mut Simulator, address: u64, size: u32, value: u128) -> Run {
    simulator.memory.store_word(address, Word::new(value, 8 * size))
}

pub fn add_to(library: &mut Library) {
    library.acting("__sync_synchronize", &[], &[], |_, _| Ok(0));
    add_any_size(library);
    for size in [1, 2, 4, 8] {
        let (pointer, value) = (Kind::Pointer, Kind::Fixed(Ty::scalar(8 * size)));
        let modify = move |update: Update| {
            move |simulator: &mut Simulator, x: &[u64]| {
                let old = load(simulator, x[0], size)?;
                let new = update(Bits::new(old.into(), 8 * size), Bits::new(x[1].into(), 8 * size));
                store(simulator, x[0], size, new).map(|()| old)
            }
        };
        for (name, update) in UPDATES {
            library.acting(&format!("__atomic_fetch_{name}_{size}"), &[pointer, value, INT], &[value], modify(update));
            library.acting(&format!("__sync_fetch_and_{name}_{size}"), &[pointer, value], &[value], modify(update));
        }
        let exchange = modify(|_, x| x.unsigned());
        library.acting(&format!("__atomic_exchange_{size}"), &[pointer, value, INT], &[value], exchange);
        library.acting(&format!("__sync_lock_test_and_set_{size}"), &[pointer, value], &[value], exchange);
        library.acting(&format!("__atomic_store_{size}"), &[pointer, value, INT], &[], exchange);
        library.acting(&format!("__atomic_load_{size}"), &[pointer, INT], &[value], move |simulator, x| {
            load(simulator, x[0], size)
        });
        let swap = move |simulator: &mut Simulator, x: &[u64]| {
            let old = load(simulator, x[0], size)?;
            if old == x[1] {
                store(simulator, x[0], size, x[2].into())?;
            }
            Ok(old)
        };
        library.acting(&format!("__sync_val_compare_and_swap_{size}"), &[pointer, value, value], &[value], swap);
        let params = [pointer, pointer, value, INT, INT];
        library.acting(&format!("__atomic_compare_exchange_{size}"), &params, &[INT], move |simulator, x| {
            let expected = load(simulator, x[1], size)?;
            let old = swap(simulator, &[x[0], expected, x[2]])?;
            store(simulator, x[1], size, old.into()).map(|()| (old == expected).into())
        });
    }
}

/// The functions whose first argument is the size, and whose values are all in memory.
fn add_any_size(library: &mut Library) {
    use Kind::{Pointer, Size};
    library.acting("__atomic_load", &[Size, Pointer, Pointer, INT], &[], |simulator, x| {
        simulator.copy(x[2], x[1], x[0], false)
    });
    library.acting("__atomic_store", &[Size, Pointer, Pointer, INT], &[], |simulator, x| {
        simulator.copy(x[1], x[2], x[0], false)
    });
    library.acting("__atomic_exchange", &[Size, Pointer, Pointer, Pointer, INT], &[], |simulator, x| {
        simulator.copy(x[3], x[1], x[0], false)?;
        simulator.copy(x[1], x[2], x[0], false)
    });
    let params = [Size, Pointer, Pointer, Pointer, INT, INT];
    library.acting("__atomic_compare_exchange", &params, &[INT], |simulator, x| {
        let is_equal = simulator.compare(x[1], x[2], x[0], false)? == 0;
        let (to, from) = if is_equal { (x[1], x[3]) } else { (x[2], x[1]) };
        simulator.copy(to, from, x[0], false).map(|_| is_equal.into())
    });
}
