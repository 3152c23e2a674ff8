//! Carrying out a command, and taking in what its job gives.

use std::sync::Arc;

use anyhow::{Context as _, Result};
use itertools::Itertools;

use super::command::{Command, List, Move};
use super::layout::Pane;
use super::modes::{
    self, CommandLine, Confirm, DiffMode, Help, LessonMode, Mode, RoundsMode, Search,
};
use super::session::Session;
use super::state::{Finished, State};
use super::view::View;
use super::{assume, browse, command_line, export, marks, moves, panes, work};
use crate::timeline::Direction;
use crate::ui::screen::{Context, Request};
use crate::workspace::{self, Choice, Document, Edit};

pub(in crate::ui) struct Debugger {
    pub state: State,
    /// The topmost has the first say on every event.
    pub modes: Vec<Box<dyn Mode>>,
    /// What is to be run once it is on the screen.
    pub(super) due: Vec<Command>,
    pub(super) has_quit: bool,
}

impl Debugger {
    fn run(&mut self, command: Command, context: &mut Context) -> Result<()> {
        let state = &mut self.state;
        match command {
            Command::Move(command) => {
                let walk = state.session.walk.clone();
                moves::run(state, command)?;
                if state.session.stop_at_blank() {
                    state.say("the walk cannot pass a ? until it has a number");
                }
                let is_new = !Arc::ptr_eq(&walk, &state.session.walk);
                if let Some((_, warning)) = is_new.then(|| state.session.impossibility()).flatten()
                {
                    state.warn(warning);
                }
            }
            Command::Set(line) => assume::set(&mut state.session, &line).map(|it| state.say(it))?,
            Command::Race(side) => {
                assume::race(&mut state.session, side).map(|it| state.say(it))?
            }
            Command::Browse(command) => browse::run(state, command)?,
            Command::Mark(command) => {
                marks::run(&mut state.session, command).map(|it| state.say(it))?
            }
            Command::Edit(edit) => {
                work::revise(state, state.document.edit(edit, state.session.cursor))?
            }
            Command::TakeAdvice => {
                let (layout, view) = (&self.state.layout, self.view());
                let viewport = layout.viewports[Pane::Advice];
                let selected = (layout.focus == Pane::Advice).then(|| {
                    panes::advice::choice_at(&view, viewport.area.width.into(), viewport.selected)
                });
                let own =
                    Choice { line: Some(view.snapshot.line(view.session.cursor)), kind: None };
                self.run(Command::Edit(Edit::Advice(selected.flatten().unwrap_or(own))), context)?;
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
            Command::Record { name, force } => {
                let path = work::destination(state, &name)?;
                if !force && state.host.metadata(&path).is_some() {
                    self.open(Confirm::replacing(&path, Command::Record { name, force: true }));
                } else {
                    work::record(state, path)?;
                }
            }
            Command::Export { name, force }
                if !force && state.host.metadata(name.as_ref()).is_some() =>
            {
                self.open(Confirm::replacing(
                    name.as_ref(),
                    Command::Export { name: name.clone(), force: true },
                ));
            }
            Command::Export { name, .. } => {
                export::to_file(state, &mut self.modes, context.look, name.as_ref())?;
                state.say(format!("wrote {name}"));
            }
            Command::Link => export::link(state, &self.modes)
                .map(|()| state.say("copied a link to this place"))?,
            Command::HandIn(student) => work::hand_in(state, &student)?,
            Command::Diff(name) => work::diff(state, name)?,
            Command::FollowWave(name) => work::follow_wave(state, name)?,
            Command::Rounds => work::rounds(state)?,
            Command::Enter => self.enter(context)?,
            Command::Click(pane, line) => self.click(pane, line, context)?,
            Command::Back => browse::back_out(state),
            Command::OtherWay => self.other_way(context)?,
            Command::List(list) => self.modes.push(Box::new(modes::menu(list, state)?)),
            Command::Prompt(prompt) => {
                self.modes.push(Box::new(CommandLine::new(prompt, &state.session)?))
            }
            Command::Search => {
                state.search.clear();
                self.modes.push(Box::new(Search::new(state.session.cursor)));
            }
            Command::Help => self.open(Help::of_keys()),
            Command::Glossary => {
                let read = [
                    self.modes.last().map(|it| it.prose()).unwrap_or_default(),
                    panes::why::plain_text(&self.view()),
                ];
                self.open(Help::of_words(&read.join(" ")));
            }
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
                self.state.say("sent the explanation to the clipboard");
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

    pub(super) fn run_all(
        &mut self,
        commands: impl IntoIterator<Item = Command>,
        context: &mut Context,
    ) -> Result<()> {
        commands.into_iter().try_for_each(|command| self.run(command, context))
    }

    pub(super) fn open(&mut self, mode: impl Mode + 'static) {
        self.modes.push(Box::new(mode));
    }

    fn view(&self) -> View<'_> {
        View::new(&self.state, modes::moment(&self.modes))
    }

    fn command_at(&self, pane: Pane, line: usize) -> Option<Command> {
        let size = self.state.layout.viewports[pane].area.as_size();
        panes::command_at(pane, &self.view(), size, line)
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
        self.run_all([Command::Say(message), Command::Move(Move::Branch(leg, other))], context)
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
        (job.as_ref()?.label == work::RECORDING).then_some("Quit before the trace is saved?")
    }

    pub(super) fn finish_job(&mut self, context: &mut Context) -> Result<()> {
        let state = &mut self.state;
        let Some(result) = state.job.as_ref().and_then(|job| job.poll()) else { return Ok(()) };
        state.job = None;
        match result? {
            Finished::Revision(revision, session) => {
                work::adopt(state, *revision, *session);
                self.modes.retain(|mode| mode.outlives_analysis());
            }
            Finished::Rounds(rounds) => {
                let mode = RoundsMode::new(rounds.into(), &state.session);
                let command = mode.show_visit(&state.session);
                self.open(mode);
                self.run(command, context)?;
            }
            Finished::Diff(diff) => self.open(DiffMode::new(diff)),
            Finished::Wave(walk, recording) => {
                state.say(recording.summary());
                (state.session.walk, state.session.recording) = (walk, Some(recording));
                state.session.go_to_step(0);
            }
            Finished::Trace(path, text) => {
                state.document.save(&path, text.as_bytes())?;
                state.say(format!("saved; waitscope replay {} plays it", path.display()));
            }
        }
        Ok(())
    }
}
