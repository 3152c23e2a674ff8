//! What `check` reports about a function as it stands in the file.

mod missing_fixes;
mod missing_waits;
mod record;
mod remarks;
#[cfg(test)]
mod tests;

pub(super) use self::missing_fixes::missing_fixes;
pub(super) use self::missing_waits::missing_waits;
pub use self::record::Severity;
pub(super) use self::record::actionable;
pub(crate) use self::record::{Cause, Finding, Shared};
pub(super) use self::remarks::remarks;
