//! The debugger's screen.
//!
//! A key or a click becomes a [`Command`], by way of a mode, a pane or the table of keys, and
//! [`Debugger::run`] carries it out on the [`State`]. Modes and panes only ever read that state.

mod badge;
mod browse;
mod command;
pub(super) mod command_line;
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
mod session;
pub(super) mod state;
mod view;
mod watch;
mod work;

use std::sync::Arc;

use anyhow::{Context as _, Result};
use itertools::Itertools;

use self::command::{Browse, Command, List, Move};
use self::layout::Pane;
use self::modes::confirm::Confirm;
use self::modes::diff::DiffMode;
use self::modes::help::Help;
use self::modes::lesson::LessonMode;
pub(super) use self::modes::lists::lesson_entries;
use self::modes::prompt::{CommandLine, Search};
use self::modes::replay::Replay;
use self::modes::rounds::RoundsMode;
use self::modes::{Mode, Reply, lists};
use self::session::Session;
use self::state::{Finished, State};
use self::view::View;
use super::event::{Key, Mouse};
use super::screen::{Context, Request, Screen, Transition};
use super::widgets::canvas::Canvas;
use super::widgets::player::Player;
use crate::flow::BlockId;
use crate::lesson::Lesson;
use crate::timeline::{Direction, RowId};
use crate::trace::Trace;
use crate::workspace::{self, Document, Host, Opened, Token, traces};

pub(super) struct Debugger {
    pub state: State,
    /// The topmost has the first say on every event.
    pub modes: Vec<Box<dyn Mode>>,
    /// What is to be run once it is on the screen.
    due: Vec<Command>,
    has_quit: bool,
}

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

    fn run(&mut self, command: Command, context: &mut Context) -> Result<()> {
        let state = &mut self.state;
        match command {
            Command::Move(command) => moves::run(state, command)?,
            Command::Browse(command) => browse::run(state, command)?,
            Command::Mark(command) => {
                marks::run(&mut state.session, command).map(|it| state.say(it))?
            }
            Command::Edit(edit) => {
                work::revise(state, state.document.edit(edit, state.session.cursor)?)?
            }
            Command::Undo => work::revise(state, state.document.undo()?)?,
            Command::Redo => work::revise(state, state.document.redo()?)?,
            Command::Reload => work::revise(state, state.document.reload()?)?,
            Command::Write { name, force } => {
                let path = work::destination(state, &name)?;
                if !force && state.host.metadata(&path).is_some() {
                    self.open(Confirm::replacing(&path, Command::Write { name, force: true }));
                } else {
                    state.document.write(&path)?;
                    state.say(format!("wrote {}", path.display()));
                }
            }
            Command::Record { name, force: false }
                if state.host.metadata(name.as_ref()).is_some() =>
            {
                self.open(Confirm::replacing(
                    name.as_ref(),
                    Command::Record { name: name.clone(), force: true },
                ));
            }
            Command::Record { name, .. } => work::record(state, name.into())?,
            Command::Diff(name) => work::diff(state, name)?,
            Command::FollowWave(name) => work::follow_wave(state, name)?,
            Command::Rounds => work::rounds(state)?,
            Command::Enter => self.enter(context)?,
            Command::Click(pane, line) => self.click(pane, line, context)?,
            Command::Back => browse::back_out(state),
            Command::OtherWay => self.other_way(context)?,
            Command::List(list) => self.modes.push(Box::new(lists::menu(list, &state.session)?)),
            Command::Prompt(prompt) => {
                self.modes.push(Box::new(CommandLine::new(prompt, &state.session)?))
            }
            Command::Search => {
                state.search.clear();
                self.modes.push(Box::new(Search::new(state.session.cursor)));
            }
            Command::Help => self.open(Help::default()),
            Command::Run(line) => {
                state.history.retain(|earlier| *earlier != line);
                state.history.push(line.clone());
                self.run_all(command_line::parse(&line)?, context)?;
            }
            Command::OfferLesson => {
                let lesson = state.session.lesson().map(|it| Command::Learn(it.name.clone()));
                self.run(lesson.unwrap_or(Command::List(List::Lessons)), context)?;
            }
            Command::Learn(name) => self.learn(&name, context)?,
            Command::Present(snapshot) => {
                let document = Document::new(&state.host, snapshot.clone(), None);
                self.switch_to(document, Session::new(snapshot, Vec::new()));
            }
            Command::LeaveLesson => {
                state.is_learning = false;
                match state.set_aside.take() {
                    Some((document, session)) => self.switch_to(document, session),
                    None => self.has_quit = true,
                }
            }
            Command::Say(message) => state.say(message),
            Command::Warn(message) => state.warn(message),
            Command::Copy => {
                context.host.copy(&panes::why::plain_text(&self.view()))?;
                self.state.say("sent the explanation to the terminal's clipboard");
            }
            Command::Theme(theme) => context.look.theme = theme,
            Command::ToggleAscii => context.look.ascii ^= true,
            Command::ToggleMouse => {
                context.has_mouse ^= true;
                context.requests.push(Request::Mouse(context.has_mouse));
                state.say(if context.has_mouse {
                    "the mouse scrolls and clicks"
                } else {
                    "the mouse selects text"
                });
            }
            Command::Quit { force } => match self.loss().filter(|_| !force) {
                Some(question) => self.open(Confirm::new(question, Command::Quit { force: true })),
                None => self.has_quit = true,
            },
        }
        Ok(())
    }

    fn run_all(
        &mut self,
        commands: impl IntoIterator<Item = Command>,
        context: &mut Context,
    ) -> Result<()> {
        commands.into_iter().try_for_each(|command| self.run(command, context))
    }

    fn open(&mut self, mode: impl Mode + 'static) {
        self.modes.push(Box::new(mode));
    }

    fn view(&self) -> View<'_> {
        View::new(&self.state, modes::moment(&self.modes))
    }

    fn command_at(&self, pane: Pane, line: usize) -> Option<Command> {
        panes::command_at(
            pane,
            &self.view(),
            self.state.layout.viewports[pane].area.as_size(),
            line,
        )
    }

    fn enter(&mut self, context: &mut Context) -> Result<()> {
        let pane = self.state.layout.focus;
        if pane == Pane::Code {
            return self.state.session.follow_link(Direction::Back);
        }
        let command = self.command_at(pane, self.state.layout.viewports[pane].selected);
        self.run(command.context("this line leads nowhere")?, context)?;
        self.state.layout.show(Pane::Code);
        Ok(())
    }

    fn click(&mut self, pane: Pane, line: usize, context: &mut Context) -> Result<()> {
        self.state.message = None;
        if let Some(command) = self.command_at(pane, line) {
            return self.run(command, context);
        }
        self.state.layout.focus = pane;
        self.state.layout.viewports[pane].select(line);
        Ok(())
    }

    fn other_way(&mut self, context: &mut Context) -> Result<()> {
        let session = &self.state.session;
        let (leg, block) = session.next_fork().context("the walk comes to no further branch")?;
        let (function, taken) = (session.snapshot.function(), session.walk.block(leg + 1));
        let others = function.cfg.successors(block).filter(|next| Some(*next) != taken);
        let Some(other) = others.exactly_one().ok() else {
            return self.run(Command::List(List::Successors(leg, block)), context);
        };
        let message = format!("the walk now goes on to {}", function.block_name(other));
        self.run_all([Command::Move(Move::Branch(leg, other)), Command::Say(message)], context)
    }

    /// Sets the user's code aside until they leave the lesson.
    fn learn(&mut self, name: &str, context: &mut Context) -> Result<()> {
        let state = &mut self.state;
        let mode = LessonMode::new(&state.host, workspace::find_lesson(&state.host, name)?)?;
        if !std::mem::replace(&mut state.is_learning, true) {
            let document = Document::new(&state.host, mode.posed.clone(), None);
            let session = Session::new(mode.posed.clone(), Vec::new());
            state.set_aside = Some((
                std::mem::replace(&mut state.document, document),
                std::mem::replace(&mut state.session, session),
            ));
        }
        let commands = mode.pose();
        self.modes = vec![Box::new(mode)];
        self.run_all(commands, context)
    }

    /// Shows other code, and ends whatever was about the code before.
    fn switch_to(&mut self, document: Document, session: Session) {
        let state = &mut self.state;
        (state.document, state.session, state.job, state.shown) = (document, session, None, None);
        self.modes.retain(|mode| mode.outlives_analysis());
    }

    /// What to ask, if quitting would lose something.
    fn loss(&self) -> Option<&'static str> {
        let State { document, set_aside, job, .. } = &self.state;
        let mut documents = set_aside.iter().map(|(document, _)| document).chain([document]);
        if documents.any(Document::has_unwritten_edits) {
            return Some("Quit without writing your edits?");
        }
        job.as_ref()
            .filter(|job| job.label == work::RECORDING)
            .map(|_| "Quit before the trace is saved?")
    }

    fn finish_job(&mut self, context: &mut Context) -> Result<()> {
        let state = &mut self.state;
        let Some(result) = state.job.as_ref().and_then(|job| job.poll()) else { return Ok(()) };
        state.job = None;
        match result? {
            Finished::Revision(revision, session) => {
                work::adopt(state, revision, *session);
                self.modes.retain(|mode| mode.outlives_analysis());
            }
            Finished::Rounds(rounds) => {
                let mode = RoundsMode::new(rounds, &state.session);
                let command = mode.show_visit(&state.session);
                self.open(mode);
                self.run(command, context)?;
            }
            Finished::Diff(diff) => self.open(DiffMode::new(diff)),
            Finished::Wave(walk, recording) => {
                state.say(recording.summary());
                (state.session.walk, state.session.recording) = (walk.into(), Some(recording));
                state.session.go_to_step(0);
            }
            Finished::Trace(path, text) => {
                state.document.save(&path, text.as_bytes())?;
                state.say(format!("saved; waitscope replay {} plays it", path.display()));
            }
        }
        Ok(())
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

    fn takes_text(&self) -> bool {
        self.modes.last().is_some_and(|mode| mode.takes_text())
    }
}
