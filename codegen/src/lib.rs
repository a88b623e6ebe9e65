//! What follows selection on any target.
