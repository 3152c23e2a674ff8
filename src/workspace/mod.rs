//! What is open, and what can be done to it, for any front end.
//!
//! A [`Launch`] opens a [`Document`], which has the versions of one file. A [`Snapshot`] is a
//! version analysed, and never changes. An [`Edit`] leads to the next one. Whatever takes time is a
//! [`Job`], and the world is reached only through a [`Host`].

mod advice;
mod costs;
mod document;
mod edit;
mod host;
mod job;
mod launch;
pub(crate) mod parcel;
pub(crate) mod progress;
mod remarks;
mod row_map;
pub(crate) mod samples;
mod snapshot;
mod sources;
pub(crate) mod spelling;
mod tally;
pub(crate) mod traces;
mod version;
mod wave;

pub(crate) use self::advice::Choice;
pub(crate) use self::costs::Tip;
pub(crate) use self::document::{Document, Proposal, Revision};
pub(crate) use self::edit::Edit;
pub(crate) use self::host::{FileKind, Host, Metadata, find_lesson};
pub(crate) use self::job::{Job, Token};
pub(crate) use self::launch::{Launch, Opened, Start};
pub(crate) use self::remarks::Link;
pub(crate) use self::row_map::RowMap;
pub(crate) use self::snapshot::Snapshot;
pub(crate) use self::sources::Sources;
pub(crate) use self::wave::{Recording, wave_name};
