//! What the analysis has recorded, as plain sentences. Nothing here knows where they are shown.
//!
//! Sentences are built upwards: `words` is English, and `phrases` names the parts of one function;
//! `dependency`, `need` and `hazard` each word one kind of cause; `wait`, `weakness`, `edit` and
//! `finding` word what follows from those; and [`Explainer`] puts it all together.

mod catalogue;
pub(crate) mod comparison;
pub(crate) mod cost;
mod dependency;
mod edit;
mod evidence;
mod explainer;
mod explanation;
mod finding;
mod flush;
pub(crate) mod glossary;
mod hazard;
pub(crate) mod instruction;
mod need;
pub(crate) mod occupancy;
mod passage;
mod phrases;
mod reported;
pub(crate) mod sharing;
#[cfg(test)]
mod tests;
pub(crate) mod text;
mod wait;
mod weakness;
pub(crate) mod words;

pub(crate) use self::catalogue::{rule_description, rules};
pub(crate) use self::explainer::Explainer;
pub(crate) use self::explanation::{Count, Explanation, Status};
pub(crate) use self::finding::{Diagnosis, Kind};
pub(crate) use self::phrases::{Reason, shown_text, written_text};
pub(crate) use self::reported::{Level, Levels, Line, Reported};
