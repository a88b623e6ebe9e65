//! Shortening, layout and output, on a few Thumb-2 instructions.

mod code;
mod modules;
mod shortening;
mod toy;
