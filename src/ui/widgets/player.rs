//! The clock by which a walk plays itself.

use std::ops::Range;
use std::time::Duration;

use super::sheet::Entry;
use crate::ui::theme::Ink;

/// In steps a second.
pub(crate) const FASTEST: u32 = 1024;
const USUAL: u32 = 4;
/// At a bookmark it lingers this long, and then for the time it takes to read each word.
const GLANCE: Duration = Duration::from_secs(1);
const WORD: Duration = Duration::from_millis(300);

#[derive(Clone, Copy, Debug)]
pub(crate) struct Player {
    speed: u32,
    /// When the next step is due, by the host's clock; `None` while paused.
    due: Option<Duration>,
}

impl Player {
    /// Given a speed, it plays at once.
    pub fn new(speed: Option<u32>, now: Duration) -> Self {
        let paused = Self { speed: speed.unwrap_or(USUAL), due: None };
        Self { due: speed.map(|_| now + paused.interval()), ..paused }
    }

    fn interval(self) -> Duration {
        Duration::from_secs(1) / self.speed
    }

    pub fn is_playing(self) -> bool {
        self.due.is_some()
    }

    /// Any key that is not its own pauses it, since the user has taken over. True for its own.
    pub fn key(&mut self, key: &str, now: Duration) -> bool {
        match key {
            "Space" => self.due = self.due.xor(Some(now)),
            "+" => self.speed = (self.speed * 2).min(FASTEST),
            "-" => self.speed = (self.speed / 2).max(1),
            _ => {
                self.due = None;
                return false;
            }
        }
        true
    }

    /// The step to be at by `now`, if any is due. `ahead` runs from the current one to the end of
    /// the walk. It pauses there, and at the step where the trace was `saved`.
    pub fn advance<'n>(
        &mut self,
        now: Duration,
        mut ahead: Range<usize>,
        saved: usize,
        note: impl Fn(usize) -> Option<&'n str>,
    ) -> Option<usize> {
        // After a suspension it goes on from where it was, and does not catch up.
        let due = self.due.filter(|due| *due <= now)?;
        let mut due = if now - due > GLANCE { now } else { due };
        let mut step = ahead.next()?;
        while due <= now {
            step = ahead.next().unwrap_or(step);
            if ahead.is_empty() || step == saved {
                self.due = None;
                return Some(step);
            }
            due = match note(step) {
                Some(note) => now + GLANCE + WORD * note.split_whitespace().count() as u32,
                None => due + self.interval(),
            };
        }
        self.due = Some(due);
        Some(step)
    }

    pub fn status(self) -> Entry {
        let state = if self.is_playing() { "playing" } else { "paused" };
        Entry::new(format!(" {state} {}/s ", self.speed), Ink::Accent)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_keeps_its_speed_lingers_at_a_note_and_stops_where_the_trace_was_saved() {
        let (start, mut player, mut step) = (Duration::ZERO, Player::new(None, Duration::ZERO), 0);
        player.key("+", start);
        player.key("Space", start);
        let mut after = |milliseconds| {
            let now = start + Duration::from_millis(milliseconds);
            let note = |step| (step == 6).then_some("two words");
            step = player.advance(now, step..99, 9, note).unwrap_or(step);
            (step, player.is_playing())
        };
        assert_eq!([after(0), after(100), after(500)], [(1, true), (1, true), (5, true)]);
        assert_eq!([after(1000), after(2599), after(2600)], [(6, true), (6, true), (7, true)]);
        assert_eq!([after(3500), after(4000)], [(9, false), (9, false)]);
    }
}
