//! Text to instructions, and back. Nothing here knows of files.

mod spelling;

pub(crate) use self::spelling::{mir_register, spell};
