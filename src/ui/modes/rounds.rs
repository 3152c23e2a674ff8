//! Stepping through the fixed point: one visit of the solver to one block at a time.

use anyhow::Result;
use crossterm::event::{KeyEvent, MouseEvent};
use itertools::Itertools;
use ratatui::layout::{Rect, Size};

use super::{Mode, Reply};
use crate::isa::Target;
use crate::timeline::{Amendment, Arrival, Direction, Rounds, State};
use crate::ui::app::App;
use crate::ui::keys;
use crate::ui::panes::Moment;
use crate::ui::screen::Canvas;
use crate::ui::sheet::{Entry, Sheet, Viewport};
use crate::ui::theme::Ink;

/// More registers than this are counted rather than named.
const MOST_NAMED: usize = 4;

struct Stepper {
    rounds: Rounds,
    index: usize,
    viewport: Viewport,
}

pub(crate) fn open(app: &mut App) -> Result<()> {
    let subject = app.session.subject.clone();
    app.start("replaying the rounds", move || Ok(Rounds::new(&subject.timeline)), show)
}

fn show(app: &mut App, rounds: Rounds) -> Result<()> {
    let block = app.session.timeline().rows.block_of(app.session.cursor);
    let index = rounds.visits.iter().position(|visit| visit.block == block).unwrap_or(0);
    let mut stepper = Stepper { rounds, index, viewport: Viewport::default() };
    stepper.go_to(app, index);
    app.open(stepper)
}

impl Stepper {
    fn go_to(&mut self, app: &mut App, index: usize) {
        let timeline = app.session.timeline();
        let amended = self.rounds.amendments(timeline, index).first().map(|it| it.row);
        app.session.cursor =
            amended.unwrap_or(timeline.rows.label(self.rounds.visits[index].block));
        self.index = index;
        self.viewport.select(0);
    }

    fn seek(
        &mut self,
        app: &mut App,
        key: &str,
        lack: &str,
        stops: impl Fn(&Self, &App, usize) -> bool,
    ) {
        let is_forward = key.chars().all(char::is_lowercase);
        let direction = if is_forward { Direction::Forward } else { Direction::Back };
        match direction.from(self.index, self.rounds.visits.len()).find(|at| stops(self, app, *at))
        {
            Some(index) => self.go_to(app, index),
            None => {
                let when = if is_forward { "later" } else { "earlier" };
                app.message = Some((format!("no {when} {lack}"), Ink::Warning));
            }
        }
    }

    fn sentences(&self, app: &App) -> Vec<String> {
        let (subject, visit) = (&app.session.subject, &self.rounds.visits[self.index]);
        let (function, target) = (subject.function(), subject.target());
        let is_repeat = self.rounds.latest(visit.block, self.index).is_some();
        let arrivals = self.rounds.arrivals(&subject.timeline, self.index);
        let mut sentences = Vec::new();
        for (from, group) in &arrivals.iter().sorted_by_key(|it| it.from).chunk_by(|it| it.from) {
            let source = match from {
                Some(from) if function.cfg.rank(from) >= function.cfg.rank(visit.block) => {
                    format!("The back edge from {}", function.block_name(from))
                }
                Some(from) => format!("The edge from {}", function.block_name(from)),
                None => "The entry".into(),
            };
            let mut items = group.map(|arrival| describe(arrival, target)).collect_vec();
            if items.len() > MOST_NAMED + 1 {
                let more = items.drain(MOST_NAMED..).count();
                items.push(format!("and {more} more"));
            }
            sentences.push(format!(
                "{source} {}brings {}.",
                if is_repeat { "now " } else { "" },
                items.join(", ")
            ));
        }
        if sentences.is_empty() {
            sentences.push(match is_repeat {
                true => "A join added a kind of event here, but no register.".into(),
                false => "No register is pending on entry, as far as is known yet.".into(),
            });
        }
        let amendments = self.rounds.amendments(&subject.timeline, self.index);
        sentences.extend(amendments.iter().map(|Amendment { row, before, after }| {
            let line = subject.shown_line(*row);
            match (subject.spelled(*before), subject.spelled(*after)) {
                (old, new) if old.is_empty() => {
                    format!("A wait appears before line {line}: {new}.")
                }
                (old, new) if new.is_empty() => {
                    format!("The wait before line {line}, {old}, goes.")
                }
                (old, new) => format!("The wait before line {line} changes from {old} to {new}."),
            }
        }));
        if amendments.is_empty() {
            sentences.push(match (visit.waits.is_empty(), is_repeat) {
                (true, _) => "The block needs no wait.".into(),
                (false, true) => "Its waits stay as they were.".into(),
                (false, false) => {
                    "The waits in the file are enough; :strip shows the pass without them.".into()
                }
            });
        }
        if self.index + 1 == self.rounds.visits.len() {
            sentences.push(
                "No state has changed since it was last visited: this is the fixed point.".into(),
            );
        }
        sentences
    }
}

fn describe(arrival: &Arrival, target: &Target) -> String {
    let Arrival { counter, register, count, before, .. } = arrival;
    let earlier = before.map(|count| format!(" (was {count})")).unwrap_or_default();
    format!("{register} at {}({count}){earlier}", counter.name(target))
}

impl Mode for Stepper {
    fn draw(&mut self, canvas: &mut Canvas<'_, '_>, app: &App, area: Rect) {
        let (subject, visits) = (&app.session.subject, &self.rounds.visits);
        let (visit, last) = (&visits[self.index], &visits[visits.len() - 1]);
        let title = Entry::new(format!("Round {} of {}", visit.round, last.round), Ink::Accent)
            .with(format!(" · visit {} of {} · ", self.index + 1, visits.len()), Ink::Plain)
            .with(subject.function().block_name(visit.block), Ink::Label);
        self.viewport.area = canvas.boxed(area, title, true);
        let width = self.viewport.area.width.into();
        let entries = self
            .sentences(app)
            .into_iter()
            .flat_map(|it| Entry::prose(&it, width, subject.target()));
        canvas.list(&Sheet::of("", entries.collect()), &mut self.viewport, false);
    }

    fn key(&mut self, app: &mut App, key: KeyEvent) -> Reply {
        match keys::name(key).as_str() {
            key @ ("s" | "S") => self.seek(app, key, "visit", |_, _, _| true),
            key @ ("r" | "R") => self.seek(app, key, "round", |stepper, _, at| {
                let visits = &stepper.rounds.visits;
                at == 0 || visits[at - 1].round != visits[at].round
            }),
            key @ ("b" | "B") => self.seek(app, key, "visit to this block", |stepper, _, at| {
                stepper.rounds.visits[at].block == stepper.rounds.visits[stepper.index].block
            }),
            key @ ("w" | "W") => self.seek(app, key, "visit changes a wait", |stepper, app, at| {
                !stepper.rounds.amendments(app.session.timeline(), at).is_empty()
            }),
            "PgDn" => self.viewport.scroll_by(3),
            "PgUp" => self.viewport.scroll_by(-3),
            "Esc" | "x" => return Reply::Close(Ok(())),
            _ => return Reply::Pass,
        }
        Reply::Stay
    }

    fn point(&mut self, _: &mut App, mouse: MouseEvent) -> Reply {
        if mouse.row < self.viewport.area.y {
            return Reply::Pass;
        }
        self.viewport.point(mouse);
        Reply::Stay
    }

    fn hints(&self) -> &[(&'static str, &'static str)] {
        &[
            ("s/S", "visit"),
            ("r/R", "round"),
            ("b/B", "same block"),
            ("w/W", "changed wait"),
            ("Esc", "close"),
        ]
    }

    fn docked_height(&self, screen: Size) -> u16 {
        (screen.height / 3).min(10)
    }

    fn moment(&self) -> Option<Moment> {
        let visit = &self.rounds.visits[self.index];
        let earlier = self.rounds.latest(visit.block, self.index);
        Some(Moment {
            caption: format!("entry, round {}", visit.round),
            state: State::new(visit.entry.clone()),
            previous: earlier.map(|earlier| State::new(earlier.entry.clone())),
            step: None,
        })
    }

    fn outlives_analysis(&self) -> bool {
        false
    }
}
