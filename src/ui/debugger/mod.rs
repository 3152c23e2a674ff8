//! The debugger's screen.
//!
//! A key or a click becomes a [`Command`], by way of a mode, a pane or the table of keys, and
//! `run` carries it out on the [`State`]. Modes and panes only ever read that state.

mod assume;
mod badge;
mod browse;
mod command;
pub(super) mod command_line;
mod export;
mod frame;
mod geometry;
pub(super) mod keys;
pub(super) mod layout;
mod listing;
mod marks;
mod modes;
mod moves;
mod pane_jobs;
mod panes;
mod run;
mod session;
pub(super) mod state;
mod view;
mod watch;
mod work;

use std::sync::Arc;

use anyhow::Result;

use self::command::{Browse, Command, List};
pub(super) use self::modes::lesson_entries;
use self::modes::{LessonMode, Mode, Replay, Reply};
pub(super) use self::run::Debugger;
use self::session::Session;
use self::state::State;
use super::event::{Key, Mouse};
use super::screen::{Context, Screen, Transition};
use super::widgets::{Canvas, Player};
use crate::flow::BlockId;
use crate::lesson::Lesson;
use crate::timeline::RowId;
use crate::trace::Trace;
use crate::workspace::{Document, Host, Opened, Token, traces};

impl Debugger {
    pub fn new(host: &Arc<dyn Host>, document: Document, route: Vec<BlockId>) -> Self {
        let session = Session::new(document.snapshot().clone(), route);
        Self {
            state: State::new(host, document, session),
            modes: Vec::new(),
            due: Vec::new(),
            has_quit: false,
        }
    }

    pub fn opened(host: &Arc<dyn Host>, opened: Opened) -> Self {
        let mut debugger = Self::new(host, opened.document, Vec::new());
        debugger.due.extend(opened.notice.map(Command::Warn));
        match opened.row {
            Some(row) => debugger.state.session.go_to_row(row, None),
            None if opened.is_one_of_several => debugger.due.push(Command::List(List::Functions)),
            None => {}
        }
        debugger
    }

    pub fn learning(host: &Arc<dyn Host>, lesson: Arc<Lesson>) -> Result<Self> {
        let mode = LessonMode::new(host, lesson)?;
        let mut debugger =
            Self::new(host, Document::new(host, mode.posed.clone(), None), Vec::new());
        (debugger.due, debugger.state.is_learning) = (mode.pose(), true);
        debugger.open(mode);
        Ok(debugger)
    }

    /// For a trace that this version agrees with, and whose rows are therefore the debugger's.
    pub fn replaying(
        host: &Arc<dyn Host>,
        trace: &Trace,
        speed: Option<u32>,
        token: &Token,
    ) -> Result<Self> {
        let (document, walk) = (traces::open(host, trace, 0, token)?, &trace.functions[0].walk);
        let rows = &document.snapshot().timeline.rows;
        let route = walk.route.iter().map(|label| rows.block_of(RowId(*label))).collect();
        let mut debugger = Self::new(host, document, route);
        debugger.state.session.restore_marks(walk)?;
        if let count @ 2.. = trace.functions.len() {
            debugger.state.say(format!("the trace has {count} functions; o opens another"));
        }
        debugger.open(Replay { player: Player::new(speed, host.now()), saved: walk.step });
        Ok(debugger)
    }

    /// Offers an event to the `reach` topmost modes. `None` if all of them pass.
    fn offer(
        &mut self,
        reach: usize,
        event: impl Fn(&mut dyn Mode, &State) -> Reply,
    ) -> Option<Vec<Command>> {
        (0..self.modes.len()).rev().take(reach).find_map(|depth| {
            match event(&mut *self.modes[depth], &self.state) {
                Reply::Pass => None,
                Reply::Stay(commands) => Some(commands),
                Reply::Close(commands) => {
                    self.modes.remove(depth);
                    Some(commands)
                }
            }
        })
    }

    /// Runs the commands of one event, and takes in what its job has done by now.
    fn perform(&mut self, commands: Vec<Command>, context: &mut Context) -> Transition {
        if let Err(error) = self.run_all(commands, context).and_then(|()| self.finish_job(context))
        {
            self.state.warn(format!("{error:#}"));
        }
        if self.has_quit {
            return Transition::Close;
        }
        let State { host, session, layout, pane_jobs, .. } = &mut self.state;
        pane_jobs.update(host, session, layout);
        Transition::Stay
    }
}

impl Screen for Debugger {
    fn draw(&mut self, canvas: &mut Canvas<'_>) {
        frame::draw(canvas, &mut self.state, &mut self.modes);
    }

    fn key(&mut self, key: Key, context: &mut Context) -> Transition {
        let commands = self.offer(usize::MAX, |mode, state| mode.key(key, state));
        self.perform(commands.unwrap_or_else(|| vec![keys::command(&key.name())]), context)
    }

    fn point(&mut self, mouse: Mouse, context: &mut Context) -> Transition {
        let commands = self.offer(1, |mode, _| mode.point(mouse));
        let layout = &self.state.layout;
        let in_pane = layout.pane_at(mouse.position).and_then(|pane| match mouse.scroll() {
            Some(lines) => Some(Command::Browse(Browse::Wheel(pane, lines))),
            None => Some(Command::Click(pane, layout.viewports[pane].line_at(mouse.position)?)),
        });
        self.perform(commands.unwrap_or(Vec::from_iter(in_pane)), context)
    }

    fn tick(&mut self, context: &mut Context) -> Option<Transition> {
        let mut commands = std::mem::take(&mut self.due);
        if let Some(own) = self.offer(1, |mode, state| mode.tick(state)) {
            self.state.message = None;
            commands.extend(own);
        }
        let State { host, document, session, layout, job, pane_jobs, .. } = &mut self.state;
        if job.is_none() && document.has_changed_on_disk() {
            commands.push(match document.has_unwritten_edits() {
                true => Command::Say(
                    "the file has changed on disk; :reload takes it in place of your edits".into(),
                ),
                false => Command::Reload,
            });
        }
        let has_news =
            !commands.is_empty() || job.is_some() || pane_jobs.update(host, session, layout);
        has_news.then(|| self.perform(commands, context))
    }

    fn clear_message(&mut self) {
        self.state.message = None;
    }

    fn is_busy(&self) -> bool {
        self.state.job.is_some() || self.state.pane_jobs.is_busy() || !self.modes.is_empty()
    }

    #[cfg(any(test, target_family = "wasm"))]
    fn is_edited(&self) -> bool {
        !self.state.is_learning && self.state.document.has_unwritten_edits()
    }

    fn is_working(&self) -> bool {
        self.state.job.is_some() || self.state.pane_jobs.is_busy() || !self.due.is_empty()
    }

    fn takes_text(&self) -> bool {
        self.modes.last().is_some_and(|mode| mode.takes_text())
    }
}
