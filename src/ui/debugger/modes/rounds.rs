//! Stepping through the fixed point: one visit of the solver to one block at a time.

use std::sync::Arc;

use itertools::Itertools;
use ratatui::layout::{Rect, Size};

use super::{Mode, Reply};
use crate::isa::Target;
use crate::timeline::{self, Amendment, Arrival, Direction, Rounds};
use crate::ui::debugger::command::{Browse, Command};
use crate::ui::debugger::session::Session;
use crate::ui::debugger::state::State;
use crate::ui::debugger::view::Moment;
use crate::ui::event::{Key, Mouse};
use crate::ui::theme::Ink;
use crate::ui::widgets::{Canvas, Entry, Sheet, Viewport};

/// More registers than this are counted rather than named.
const MOST_NAMED: usize = 4;

pub(crate) struct RoundsMode {
    rounds: Arc<Rounds>,
    index: usize,
    viewport: Viewport,
}

impl RoundsMode {
    /// At the first visit to the cursor's block.
    pub fn new(rounds: Arc<Rounds>, session: &Session) -> Self {
        let block = session.timeline().rows.block_of(session.cursor);
        let index = rounds.visits.iter().position(|visit| visit.block == block).unwrap_or(0);
        Self { rounds, index, viewport: Viewport::default() }
    }

    /// Puts the cursor on the first wait that the visit changes, or else on its block.
    pub fn show_visit(&self, session: &Session) -> Command {
        let timeline = session.timeline();
        let amended = self.rounds.amendments(timeline, self.index).first().map(|it| it.row);
        let label = timeline.rows.label(self.rounds.visits[self.index].block);
        Command::Browse(Browse::Cursor(amended.unwrap_or(label)))
    }

    fn sentences(&self, state: &State) -> Vec<String> {
        let (snapshot, visit) = (&state.session.snapshot, &self.rounds.visits[self.index]);
        let (function, target) = (snapshot.function(), snapshot.target());
        let is_repeat = self.rounds.latest(visit.block, self.index).is_some();
        let arrivals = self.rounds.arrivals(&snapshot.timeline, self.index);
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
                true => {
                    "Another kind of operation may now be in flight here, but it holds no register."
                        .into()
                }
                false => "No register is pending on entry, as far as is known yet.".into(),
            });
        }
        let amendments = self.rounds.amendments(&snapshot.timeline, self.index);
        sentences.extend(amendments.iter().map(|Amendment { row, before, after }| {
            let line = snapshot.shown_line(*row);
            match (snapshot.spelled(*before), snapshot.spelled(*after)) {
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
            let is_open =
                |row: &_| self.rounds.provisional(&snapshot.timeline, self.index, *row).is_some();
            sentences.extend(snapshot.timeline.rows.ids().find(is_open).map(|row| {
                format!("The wait at {} is settled only after the rounds, by the hardware model or a last clean-up.", snapshot.line_name(row))
            }));
        }
        sentences
    }
}

fn describe(arrival: &Arrival, target: &Target) -> String {
    let Arrival { counter, register, count, before, .. } = arrival;
    let earlier = before.map(|count| format!(" (was {count})")).unwrap_or_default();
    format!("{register} at {}({count}){earlier}", counter.name(target))
}

impl Mode for RoundsMode {
    fn draw(&mut self, canvas: &mut Canvas<'_>, state: &State, area: Rect) {
        let (snapshot, visits) = (&state.session.snapshot, &self.rounds.visits);
        let (visit, last) = (&visits[self.index], &visits[visits.len() - 1]);
        let title = Entry::new(format!("Round {} of {}", visit.round, last.round), Ink::Accent)
            .with(format!(" · visit {} of {} · ", self.index + 1, visits.len()), Ink::Plain)
            .with(snapshot.function().block_name(visit.block), Ink::Label);
        self.viewport.area = canvas.boxed(area, title, true);
        let width = self.viewport.area.width.into();
        let entries = self
            .sentences(state)
            .into_iter()
            .flat_map(|it| Entry::prose(&it, width, snapshot.target()));
        canvas.list(&Sheet::of("", entries.collect()), &mut self.viewport, false);
    }

    fn key(&mut self, key: Key, State { session, .. }: &State) -> Reply {
        let (name, visits) = (key.name(), &self.rounds.visits);
        let (wanted, stops): (_, &dyn Fn(usize) -> bool) = match name.as_str() {
            "s" | "S" => ("visit", &|_| true),
            "r" | "R" => ("round", &|at| at == 0 || visits[at - 1].round != visits[at].round),
            "b" | "B" => {
                ("visit to this block", &|at| visits[at].block == visits[self.index].block)
            }
            "w" | "W" => ("visit changes a wait", &|at| {
                !self.rounds.amendments(session.timeline(), at).is_empty()
            }),
            "PgDn" | "PgUp" => {
                self.viewport.scroll_by(if name == "PgDn" { 3 } else { -3 });
                return Reply::STAY;
            }
            "Esc" | "x" => return Reply::CLOSE,
            _ => return Reply::Pass,
        };
        let (direction, when) = match name.starts_with(char::is_lowercase) {
            true => (Direction::Forward, "later"),
            false => (Direction::Back, "earlier"),
        };
        let Some(index) = direction.from(self.index, visits.len()).find(|at| stops(*at)) else {
            return Reply::Stay(vec![Command::Warn(format!("no {when} {wanted}"))]);
        };
        self.index = index;
        self.viewport.select(0);
        Reply::Stay(vec![self.show_visit(session)])
    }

    fn point(&mut self, mouse: Mouse) -> Reply {
        if mouse.position.y < self.viewport.area.y {
            return Reply::Pass;
        }
        self.viewport.point(mouse);
        Reply::STAY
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
            state: timeline::State::new(visit.entry.clone()),
            previous: earlier.map(|earlier| timeline::State::new(earlier.entry.clone())),
            step: None,
            visit: Some((self.rounds.clone(), self.index)),
        })
    }

    fn outlives_analysis(&self) -> bool {
        false
    }
}
