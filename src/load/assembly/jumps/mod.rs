//! Where each branch and call leads: to a label, by a number, or by arithmetic on the program
//! counter.

mod addresses;
mod convention;
mod copies;
mod course;
mod destination;
mod labels;
mod layout;
mod memory;
mod references;
mod survey;
#[cfg(test)]
mod tests;

pub(super) use self::copies::{Code, copies};
pub(super) use self::course::{Course, make_jump};
pub(super) use self::destination::{Destination, Jumps};
pub(crate) use self::layout::{Goal, Layout, Reference, Term};
pub(crate) use self::references::{Pin, References};
pub(super) use self::survey::{Entry, Exit, Survey};
pub(crate) use super::outline::Kind;
