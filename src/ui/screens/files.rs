//! The choice among several files, to which leaving one of them comes back.

use super::open;
use crate::ui::event::{Key, Mouse};
use crate::ui::screen::{Context, Screen, Transition};
use crate::ui::theme::Ink;
use crate::ui::widgets::{Answer, Canvas, Entry, Picker};
use crate::workspace::Launch;

pub(in crate::ui) struct ChooseFile {
    launches: Vec<Launch>,
    picker: Picker,
    failure: Option<String>,
}

impl ChooseFile {
    pub fn new(launches: Vec<Launch>) -> Self {
        let entries =
            launches.iter().map(|it| Entry::new(format!(" {}", it.path.display()), Ink::Plain));
        Self { picker: Picker::new("Which file?", entries.collect(), 0), launches, failure: None }
    }

    fn follow(&mut self, answer: Answer, context: &Context) -> Transition {
        match answer {
            Answer::Undecided => Transition::Stay,
            Answer::Cancelled => Transition::Close,
            Answer::Chosen(index) => {
                Transition::Open(open::file(&context.host, self.launches[index].clone()))
            }
        }
    }
}

impl Screen for ChooseFile {
    fn draw(&mut self, canvas: &mut Canvas<'_>) {
        self.picker.draw(canvas);
        let hints = Entry::hints(self.picker.hints().iter().copied(), canvas.area().width.into());
        canvas.replace(
            canvas.footer(),
            self.failure.clone().map_or(hints, |it| Entry::new(it, Ink::Error)),
        );
    }

    fn key(&mut self, key: Key, context: &mut Context) -> Transition {
        let answer = self.picker.key(key);
        self.follow(answer, context)
    }

    fn point(&mut self, mouse: Mouse, context: &mut Context) -> Transition {
        let answer = self.picker.point(mouse);
        self.follow(answer, context)
    }

    fn recover(&mut self, error: anyhow::Error) -> Transition {
        self.failure = Some(format!(" {error:#}"));
        Transition::Stay
    }

    fn clear_message(&mut self) {
        self.failure = None;
    }
}
