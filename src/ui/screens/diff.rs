//! A diff by itself, from which either side can be opened in the debugger and left again.

use std::sync::Arc;

use anyhow::anyhow;

use super::open;
use crate::diff::Diff;
use crate::ui::event::{Key, Mouse};
use crate::ui::screen::{Context, Screen, Transition};
use crate::ui::widgets::{Canvas, DiffView};
use crate::workspace::{Launch, Start};

pub(in crate::ui) struct DiffScreen {
    view: DiffView,
    /// How to open each. Without them, choosing a row leads back.
    sides: Option<[Launch; 2]>,
}

impl DiffScreen {
    pub fn of_files(diff: Diff, sides: [Launch; 2]) -> Self {
        let view = DiffView::new(diff.into(), &[("a/b", "debug that side"), ("q", "quit")]);
        Self { view, sides: Some(sides) }
    }

    pub fn of_rerun(diff: Arc<Diff>) -> Self {
        Self { view: DiffView::new(diff, &[("Enter", "back"), ("q", "back")]), sides: None }
    }
}

impl Screen for DiffScreen {
    fn draw(&mut self, canvas: &mut Canvas<'_>) {
        self.view.draw(canvas);
    }

    fn key(&mut self, key: Key, context: &mut Context) -> Transition {
        let name = key.name();
        let Some(chosen) = self.view.key(&name) else {
            return if name == "q" { Transition::Close } else { Transition::Stay };
        };
        let Some(sides) = &self.sides else { return Transition::Close };
        let (mut launch, (function, line)) =
            (sides[chosen.side].clone(), self.view.locate(&chosen));
        if context.host.file(&launch.path).is_none() {
            return self
                .recover(anyhow!("that side did not come from a file that can be read again"));
        }
        launch.options.function = Some(function.name.clone());
        launch.options.target.get_or_insert_with(|| function.target.clone());
        launch.start = Start::Line(line);
        Transition::Open(open::file(&context.host, launch))
    }

    fn point(&mut self, mouse: Mouse, _: &mut Context) -> Transition {
        self.view.point(mouse);
        Transition::Stay
    }

    fn recover(&mut self, error: anyhow::Error) -> Transition {
        self.view.message = Some(format!("{error:#}"));
        Transition::Stay
    }
}
