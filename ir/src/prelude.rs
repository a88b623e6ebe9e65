//! The generic opcodes, from the rule language's prelude.

tinsel_macros::rules!();
