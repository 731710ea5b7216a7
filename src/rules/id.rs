//! What the things of a program are known by.

pub type TableId = usize;
pub type VariableId = usize;
