//! Register allocation on a small target.

mod generate;
mod locals;
mod machine;
mod quality;
mod random;
mod scheduling;
mod shapes;
mod small;
