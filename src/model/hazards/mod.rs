//! Hazards: what the hardware does not interlock, and where code runs into that.
//!
//! Each [`Rule`] is a record. The [`Index`] tells which rules an instruction may break, and a
//! [`Search`] looks backwards for their producers: `matcher` for plain records, and `special` and
//! its siblings for the few that need code.

mod check;
mod clock;
mod first_paths;
mod fix;
mod hazard;
mod index;
pub(crate) mod lane_mask;
mod matcher;
pub(crate) mod priority;
mod purpose;
mod rule;
mod search;
pub(crate) mod sgpr;
mod special;
mod walk;
mod windows;

pub(crate) use self::fix::{is_fix, is_wait_or_fix};
pub(crate) use self::hazard::Hazard;
pub(crate) use self::index::Index;
pub(crate) use self::purpose::purposes;
pub(crate) use self::rule::{Authority, Cure, Measure, Rule, Special};
#[cfg(test)]
pub(crate) use self::rule::{Between, Distance};
pub(crate) use self::search::{Search, Surroundings};
pub(crate) use self::windows::Windows;
