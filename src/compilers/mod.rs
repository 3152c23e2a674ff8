//! What compilers insert.

pub(crate) mod waits;
