//! The low-overhead loops of ARMv8.1-M. `patterns/arm/loops.pat` gives the idea.

mod count;
mod elements;
mod expand;
mod guards;
mod pin;
mod start;
mod tail;
mod unmask;

pub(crate) use self::count::Counting;
pub(crate) use self::expand::Expander;
