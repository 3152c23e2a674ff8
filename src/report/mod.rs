//! The reports of `check`, `explain`, `compare` and `occupancy`. Their JSON is a promise to scripts,
//! so each has records of its own, and its text is made from the same records.

mod check;
mod compare;
mod costs;
mod explain;
mod merge;
mod occupancy;

pub(crate) use self::check::{Baseline, CheckReport, Criteria, escaped_path, sarif};
pub(crate) use self::compare::CompareReport;
pub(crate) use self::costs::CostReport;
pub(crate) use self::explain::ExplainReport;
pub(crate) use self::merge::Report;
pub(crate) use self::occupancy::OccupancyReport;
pub(crate) use crate::explain::text::{is_invisible, printable};
