//! The ways into the debugger, and the question on the way when a file names no target.

use std::sync::Arc;

use super::loading::{analysing, loading};
use crate::input::Input;
use crate::isa::Target;
use crate::lesson::Lesson;
use crate::load::{self, Candidate};
use crate::ui::debugger::Debugger;
use crate::ui::event::Key;
use crate::ui::screen::{Context, Screen, Transition};
use crate::ui::theme::Ink;
use crate::ui::widgets::{Answer, Canvas, Entry, Picker};
use crate::workspace::{Host, Launch};

enum Read {
    Input(Box<Input>),
    NoTarget(Vec<Candidate>),
}

pub(in crate::ui) fn file(host: &Arc<dyn Host>, launch: Launch) -> Box<dyn Screen> {
    read(host, launch, true)
}

pub(in crate::ui) fn lesson(host: &Arc<dyn Host>, lesson: Arc<Lesson>) -> Box<dyn Screen> {
    analysing(host, |host, _| Debugger::learning(host, lesson))
}

fn read(host: &Arc<dyn Host>, launch: Launch, may_ask: bool) -> Box<dyn Screen> {
    let work = move |host: &_, _: &_| match launch.read(host) {
        Err(load::Error::NoTarget(candidates)) if may_ask => {
            Ok((launch, Read::NoTarget(candidates)))
        }
        input => Ok((launch, Read::Input(input?.into()))),
    };
    loading(host, "reading", work, |host, (launch, read)| match read {
        Read::NoTarget(candidates) => Box::new(ChooseTarget::new(launch, candidates)),
        Read::Input(input) => analysing(host, |host, token| {
            Ok(Debugger::opened(host, launch.open(host, *input, token)?))
        }),
    })
}

struct ChooseTarget {
    launch: Launch,
    candidates: Vec<Candidate>,
    picker: Picker,
}

impl ChooseTarget {
    fn new(launch: Launch, mut candidates: Vec<Candidate>) -> Self {
        if candidates.is_empty() {
            candidates.extend(Target::all().map(|each| Candidate::named(each.processor.name)));
        }
        let entries = candidates.iter().map(|each| Entry::new(format!(" {each}"), Ink::Plain));
        let picker =
            Picker::new("The file names no target. Which is it for?", entries.collect(), 0);
        Self { launch, candidates, picker }
    }
}

impl Screen for ChooseTarget {
    fn draw(&mut self, canvas: &mut Canvas<'_>) {
        self.picker.draw(canvas);
        let hints = Entry::hints(self.picker.hints().iter().copied(), canvas.area().width.into());
        canvas.replace(canvas.footer(), hints);
    }

    fn key(&mut self, key: Key, context: &mut Context) -> Transition {
        match self.picker.key(key) {
            Answer::Undecided => Transition::Stay,
            Answer::Cancelled => Transition::Close,
            Answer::Chosen(index) => {
                let (chosen, mut launch) =
                    (self.candidates.swap_remove(index), std::mem::take(&mut self.launch));
                launch.options.target = Some(chosen.target);
                launch.options.features.splice(..0, chosen.features);
                Transition::Replace(read(&context.host, launch, false))
            }
        }
    }
}
