//! What stands in for a screen while a job makes it.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;

use crate::ui::event::{Code, Key};
use crate::ui::screen::{Context, Screen, Transition};
use crate::ui::widgets::{Canvas, Entry};
use crate::workspace::{Host, Job, Token};

type Then<T> = fn(&Arc<dyn Host>, T) -> Box<dyn Screen>;

struct Loading<T> {
    job: Job<T>,
    then: Then<T>,
    now: Duration,
}

/// Gives way to the screen that `then` makes of the result of `work`.
pub(super) fn loading<T: Send + 'static>(
    host: &Arc<dyn Host>,
    label: &'static str,
    work: impl FnOnce(&Arc<dyn Host>, &Token) -> Result<T> + Send + 'static,
    then: Then<T>,
) -> Box<dyn Screen> {
    Box::new(Loading { job: Job::start(host, label, work), then, now: host.now() })
}

/// Gives way to the screen that `work` makes.
pub(super) fn analysing<S: Screen>(
    host: &Arc<dyn Host>,
    work: impl FnOnce(&Arc<dyn Host>, &Token) -> Result<S> + Send + 'static,
) -> Box<dyn Screen> {
    loading(host, "analysing", work, |_, screen| Box::new(screen))
}

impl<T: Send + 'static> Screen for Loading<T> {
    fn draw(&mut self, canvas: &mut Canvas<'_>) {
        canvas.put(canvas.footer(), &Entry::progress(&self.job.progress(self.now)));
    }

    fn key(&mut self, key: Key, _: &mut Context) -> Transition {
        if key.code == Code::Esc { Transition::Close } else { Transition::Stay }
    }

    fn tick(&mut self, context: &mut Context) -> Option<Transition> {
        self.now = context.host.now();
        Some(match self.job.poll() {
            None => Transition::Stay,
            Some(Ok(result)) => Transition::Replace((self.then)(&context.host, result)),
            Some(Err(error)) => Transition::Fail(error),
        })
    }

    fn is_busy(&self) -> bool {
        true
    }

    fn loading(&self) -> Option<&'static str> {
        Some(self.job.label)
    }
}
