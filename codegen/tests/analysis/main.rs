//! The analyses that optimisation passes share.

mod registers;
