//! The analyses that optimisation passes share.

mod induction;
mod registers;
