//! The low-overhead loops of ARMv8.1-M. `patterns/arm/loops.pat` gives the idea.

mod count;
mod elements;
mod expand;
mod guards;
mod pin;
mod start;
mod tail;
mod unmask;

pub(crate) use self::count::count_iterations;
pub(crate) use self::elements::count_elements;
pub(crate) use self::expand::expand_loops;
pub(crate) use self::pin::pin_counters;
