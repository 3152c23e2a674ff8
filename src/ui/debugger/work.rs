//! The commands that take a job or a file.

use std::cmp::Ordering;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use itertools::Itertools;

use super::session::Session;
use super::state::{Finished, State};
use crate::compilers::RegisterWaits;
use crate::timeline::Rounds;
use crate::ui::theme::Ink;
use crate::workspace::{Proposal, Recording, Revision, progress, traces};

pub(super) const RECORDING: &str = "recording";

pub(super) fn revise(state: &mut State, proposal: Proposal) -> Result<()> {
    let mut route = state.session.walk.route().collect_vec();
    let blocks = state.session.snapshot.function().blocks.len();
    state.start("analysing", move |host, token| {
        let revision = proposal.analyse(host, token)?;
        if revision.rows.is_none() || revision.snapshot.function().blocks.len() != blocks {
            route.clear();
        }
        let session = Session::new(revision.snapshot.clone(), route);
        Ok(Finished::Revision(revision.into(), session.into()))
    })
}

pub(super) fn adopt(state: &mut State, revision: Revision, session: Session) {
    state.document.adopt(&revision);
    let (old, mut ink) = (std::mem::replace(&mut state.session, session), Ink::Plain);
    if let Some(rows) = &revision.rows {
        let (now, then) = (revision.snapshot.tally, old.snapshot.tally);
        ink = match (now.errors, now.warnings).cmp(&(then.errors, then.warnings)) {
            Ordering::Greater if now.errors > then.errors => Ink::Error,
            Ordering::Greater => Ink::Warning,
            Ordering::Less => Ink::Good,
            Ordering::Equal => Ink::Plain,
        };
        state.session.carry_over(old, rows);
    }
    state.session.cursor = revision.moved.unwrap_or(state.session.cursor);
    (state.message, state.shown) = (Some((revision.summary, ink)), None);
}

pub(super) fn destination(state: &State, name: &str) -> Result<PathBuf> {
    match name {
        "" => Ok(state.document.own_path().context("name a file, as in :write out.s")?.into()),
        name => Ok(name.into()),
    }
}

pub(super) fn record(state: &mut State, path: PathBuf) -> Result<()> {
    let (snapshot, walk) = (state.session.snapshot.clone(), state.session.saved());
    state.start(RECORDING, move |host, token| {
        Ok(Finished::Trace(path, traces::record(host, snapshot, walk, token)?.to_text()?))
    })
}

/// A later file of the same student has all that an earlier one had, and so takes its place.
pub(super) fn hand_in(state: &mut State, student: &str) -> Result<()> {
    let name = format!("{}.results.ron", student.replace(|it: char| !it.is_alphanumeric(), "-"));
    state.document.save(name.as_ref(), progress::results(&state.host, student)?.as_bytes())?;
    state.say(format!("wrote {name}; give it to your teacher"));
    Ok(())
}

pub(super) fn diff(state: &mut State, name: String) -> Result<()> {
    state.host.refuse_stream(&name)?;
    let (snapshot, original) = (state.session.snapshot.clone(), state.document.original().cloned());
    state.start("comparing", move |host, token| {
        traces::differences(host, &snapshot, &name, original, token).map(Finished::Diff)
    })
}

pub(super) fn follow_wave(state: &mut State, name: String) -> Result<()> {
    let snapshot = state.session.snapshot.clone();
    state.start("reading the wave", move |host, _| {
        let (walk, recording) = Recording::read(host, &snapshot, &name)?;
        Ok(Finished::Wave(walk.into(), recording))
    })
}

pub(super) fn rounds(state: &mut State) -> Result<()> {
    let snapshot = state.session.snapshot.clone();
    let policy = snapshot.version.settings.policy;
    ensure!(
        policy.profile(snapshot.function()).register_waits != RegisterWaits::Model,
        "{policy} has no rounds: its waits come from what is in flight (I); p switches the policy"
    );
    state.start("replaying the rounds", move |_, _| {
        Ok(Finished::Rounds(Rounds::new(&snapshot.timeline)))
    })
}
