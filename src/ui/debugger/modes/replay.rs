//! A trace's walk, playing itself in the debugger.

use ratatui::layout::Rect;

use super::{Mode, Reply};
use crate::ui::debugger::command::{Command, Move};
use crate::ui::debugger::state::State;
use crate::ui::event::{Key, Mouse};
use crate::ui::widgets::{Canvas, Entry, Player};

pub(crate) struct Replay {
    pub player: Player,
    /// The step at which the trace was saved.
    pub saved: usize,
}

impl Mode for Replay {
    fn draw(&mut self, canvas: &mut Canvas<'_>, state: &State, _: Rect) {
        if state.message.is_none() && state.job.is_none() {
            let (status, width) = (self.player.status(), usize::from(canvas.area().width));
            let hints = Entry::hints(self.hints().iter().copied(), width - status.width());
            canvas.replace(canvas.footer(), hints.against(status, width));
        }
    }

    fn key(&mut self, key: Key, State { session, host, .. }: &State) -> Reply {
        let name = key.name();
        if !self.player.key(&name, host.now()) {
            return Reply::Pass;
        }
        let starts_again = name == "Space" && session.step + 1 == session.walk.len();
        Reply::Stay(Vec::from_iter(starts_again.then_some(Command::Move(Move::ToStep(0)))))
    }

    fn point(&mut self, _: Mouse) -> Reply {
        Reply::Pass
    }

    fn tick(&mut self, State { session, host, .. }: &State) -> Reply {
        let note = |step| session.bookmarks.get(&session.walk.row(step)).map(String::as_str);
        let ahead = session.step..session.walk.len();
        let Some(step) = self.player.advance(host.now(), ahead, self.saved, note) else {
            return Reply::Pass;
        };
        let remark = (step == self.saved)
            .then(|| Command::Say("the trace was saved here; Space plays on".into()));
        Reply::Stay([Command::Move(Move::ToStep(step))].into_iter().chain(remark).collect())
    }

    fn hints(&self) -> &[(&'static str, &'static str)] {
        &[
            ("Space", "play"),
            ("+/-", "speed"),
            ("s/S", "step"),
            ("'", "marks"),
            ("w/W", "wait"),
            ("?", "help"),
            ("q", "quit"),
        ]
    }

    /// What has been edited is no longer the recording.
    fn outlives_analysis(&self) -> bool {
        false
    }
}
