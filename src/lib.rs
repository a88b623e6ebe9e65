//! Table-driven instruction selection.
