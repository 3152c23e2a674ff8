//! What `check` found, in any number of files, and the forms that it is printed in.

mod baseline;
mod findings;
mod fingerprint;
mod sarif;
mod snippet;
mod text;

pub(crate) use self::baseline::Baseline;
pub(crate) use self::findings::{CheckReport, Criteria};
pub(crate) use self::sarif::{escaped_path, sarif};
