//! The operating system, as the command line and the terminal both use it.

mod host;
mod page;
mod save;

pub(crate) use self::host::System;
pub(crate) use self::save::{save, write_pieces};
