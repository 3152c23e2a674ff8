//! What `waitscope` offers when it is given no file: the lessons and the samples.

use std::sync::Arc;

use anyhow::Result;
use crossterm::event::MouseEvent;
use ratatui::layout::Constraint::{Fill, Length, Max};
use ratatui::layout::Layout;

use super::{View, fill, motion, wrapped};
use crate::input::Input;
use crate::lesson::Lesson;
use crate::load::Options;
use crate::samples::Sample;
use crate::ui::app::App;
use crate::ui::screen::Canvas;
use crate::ui::sheet::{Entry, Sheet, Viewport};
use crate::ui::theme::{Ink, Look};
use crate::ui::{Launch, lessons, screen};
use crate::{lesson, samples};

const WELCOME: &str = "An AMD GPU does not stall by itself on a value that is not there yet; the \
    code has to wait for it. Learn how below, or open your own with waitscope FILE.";

#[derive(Clone)]
pub(crate) enum Offer {
    Lesson(Arc<Lesson>),
    Sample(Sample),
}

pub(crate) struct StartScreen {
    /// A heading offers nothing.
    lines: Vec<(Entry, Option<Offer>)>,
    viewport: Viewport,
}

pub(crate) fn start(look: Look) -> Result<()> {
    if let Some(offer) = super::run(&mut StartScreen::new(), look)?.continue_value() {
        crate::ui::show(offer.app(look)?)?;
    }
    Ok(())
}

impl Offer {
    pub fn app(self, look: Look) -> Result<App> {
        match self {
            Self::Lesson(lesson) => lessons::app(lesson, look),
            Self::Sample(Sample { name, code, .. }) => {
                let input = Input::from_bytes(name, code.into(), &Options::default())?;
                Launch { look, ..Launch::default() }.app(input)
            }
        }
    }
}

impl StartScreen {
    pub fn new() -> Self {
        let heading = |text| (Entry::new(text, Ink::Accent), None);
        let lessons = lesson::all().iter().zip(1..).map(|(lesson, number)| {
            (lessons::heading(lesson, number), Some(Offer::Lesson(lesson.clone())))
        });
        let samples = samples::all().map(|sample| {
            let entry = Entry::new(format!("    {:<15}", sample.name), Ink::Strong);
            (entry.with(sample.summary, Ink::Faint), Some(Offer::Sample(sample)))
        });
        let lines = [heading(" Lessons")].into_iter().chain(lessons);
        let lines = lines.chain([heading(""), heading(" Samples")]).chain(samples).collect();
        let mut viewport = Viewport::default();
        viewport.select(1);
        Self { lines, viewport }
    }

    /// Selects the offer nearest to `line`, for choice the next one this way.
    fn select(&mut self, line: usize, is_down: bool) {
        let offers = (0..self.lines.len()).filter(|at| self.lines[*at].1.is_some());
        let is_behind = |at: usize| if is_down { at < line } else { at > line };
        self.viewport
            .select(offers.min_by_key(|at| (is_behind(*at), at.abs_diff(line))).unwrap_or(0));
    }
}

impl View for StartScreen {
    type Choice = Offer;

    fn draw(&mut self, canvas: &mut Canvas<'_, '_>) {
        let [page, bottom] = Layout::vertical([Fill(1), Length(1)]).areas(canvas.frame.area());
        let page = page.centered(Max(124), Max(self.lines.len() as u16 + 5));
        let mut welcome = wrapped(WELCOME, Ink::Plain, page.width - 2);
        let title = Entry::new("waitscope", Ink::Accent)
            .with("  a debugger for AMD GPU wait states", Ink::Strong);
        welcome.insert(0, title);
        let [top, list] = Layout::vertical([Length(welcome.len() as u16), Fill(1)]).areas(page);
        fill(canvas, top.inner(ratatui::layout::Margin::new(1, 0)), welcome);
        self.viewport.area = canvas.boxed(list, Entry::new("Start with", Ink::Strong), true);
        let sheet = Sheet::lazy("", self.lines.len(), |line| self.lines[line].0.clone());
        canvas.list(&sheet, &mut self.viewport, true);
        let keys =
            [("j/k", "select"), ("Tab", "lessons or samples"), ("Enter", "open"), ("q", "quit")];
        canvas.put(bottom, &screen::hints(keys, bottom.width.into()));
    }

    fn key(&mut self, key: &str) -> Option<Offer> {
        let selected = self.viewport.selected;
        match (key, &self.lines[selected].1) {
            ("Enter", offer) => return offer.clone(),
            ("Tab", Some(Offer::Lesson(_))) => self.select(lesson::all().len() + 1, true),
            ("Tab", _) => self.select(0, true),
            _ => {
                let by = motion(key, self.viewport.area.height)?;
                self.select(selected.saturating_add_signed(by), by > 0);
            }
        }
        None
    }

    fn point(&mut self, mouse: MouseEvent) -> Option<Offer> {
        self.lines.get(self.viewport.point(mouse)?)?.1.clone()
    }
}
