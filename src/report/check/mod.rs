//! What `check` found, in any number of files, and the forms that it is printed in.

mod findings;
mod sarif;
mod snippet;
mod text;

pub(crate) use self::findings::CheckReport;
pub(crate) use self::sarif::sarif;
