//! What `waitscope` offers when it is given no file: the lessons and the samples.

use std::sync::Arc;

use ratatui::layout::Constraint::{Fill, Length, Max};
use ratatui::layout::Layout;

use super::open;
use crate::lesson::{self, Lesson};
use crate::ui::debugger::lesson_entries;
use crate::ui::event::{Key, Mouse};
use crate::ui::screen::{Context, Screen, Transition};
use crate::ui::theme::Ink;
use crate::ui::widgets::{Canvas, Entry, Sheet, Viewport};
use crate::workspace::samples::{self, Sample};
use crate::workspace::{Host, Launch};

const WELCOME: &str = "An AMD GPU does not stall by itself on a value that is not there yet; the \
    code has to wait for it. Learn how below, or open a file of your own.";

enum Offer {
    Lesson(Arc<Lesson>),
    Sample(Sample),
}

pub(in crate::ui) struct StartScreen {
    /// A heading offers nothing.
    lines: Vec<(Entry, Option<Offer>)>,
    viewport: Viewport,
}

impl StartScreen {
    pub fn new(host: &Arc<dyn Host>) -> Self {
        let heading = |text| (Entry::new(text, Ink::Accent), None);
        let lessons =
            lesson_entries(host).zip(lesson::all().iter().cloned().map(Offer::Lesson).map(Some));
        let samples = samples::all().map(|sample| {
            let entry = Entry::new(format!("       {:<17}", sample.name), Ink::Strong);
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

    fn open(&self, line: usize, context: &Context) -> Transition {
        let Some((_, Some(offer))) = self.lines.get(line) else { return Transition::Stay };
        Transition::Replace(match offer {
            Offer::Lesson(lesson) => open::lesson(&context.host, lesson.clone()),
            Offer::Sample(Sample { name, code, .. }) => {
                let content = Some(code.as_bytes().into());
                open::file(
                    &context.host,
                    Launch { path: name.into(), content, ..Launch::default() },
                )
            }
        })
    }
}

impl Screen for StartScreen {
    fn draw(&mut self, canvas: &mut Canvas<'_>) {
        let [page, bottom] = Layout::vertical([Fill(1), Length(1)]).areas(canvas.area());
        let page = page.centered(Max(124), Max(self.lines.len() as u16 + 5));
        let mut welcome = Entry::wrapped(WELCOME, Ink::Plain, page.width - 2);
        let title = Entry::new("waitscope", Ink::Accent)
            .with("  a debugger for AMD GPU wait states", Ink::Strong);
        welcome.insert(0, title);
        let [top, list] = Layout::vertical([Length(welcome.len() as u16), Fill(1)]).areas(page);
        canvas.fill(top.inner(ratatui::layout::Margin::new(1, 0)), welcome);
        self.viewport.area = canvas.boxed(list, Entry::new("Start with", Ink::Strong), true);
        let sheet = Sheet::lazy("", self.lines.len(), |line| self.lines[line].0.clone());
        canvas.list(&sheet, &mut self.viewport, true);
        let keys =
            [("j/k", "select"), ("Tab", "lessons or samples"), ("Enter", "open"), ("q", "quit")];
        canvas.put(bottom, &Entry::hints(keys, bottom.width.into()));
    }

    fn key(&mut self, key: Key, context: &mut Context) -> Transition {
        let selected = self.viewport.selected;
        match (key.name().as_str(), &self.lines[selected].1) {
            ("q", _) => return Transition::Close,
            ("Enter", _) => return self.open(selected, context),
            ("Tab", Some(Offer::Lesson(_))) => self.select(lesson::all().len() + 1, true),
            ("Tab", _) => self.select(0, true),
            (key, _) => {
                if let Some(by) = self.viewport.motion(key) {
                    self.select(selected.saturating_add_signed(by), by > 0);
                }
            }
        }
        Transition::Stay
    }

    fn point(&mut self, mouse: Mouse, context: &mut Context) -> Transition {
        self.viewport.point(mouse).map_or(Transition::Stay, |line| self.open(line, context))
    }
}
