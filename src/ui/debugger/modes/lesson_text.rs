//! What a lesson's page says, as its task stands.

use crate::explain::cost::whole;
use crate::explain::words::listed;
use crate::lesson::{Answer, Exercise, Outcome, Page, View};
use crate::ui::theme::Ink;
use crate::ui::widgets::Entry;
use crate::workspace::Snapshot;

/// Longer lines are hard to read.
const WIDEST: usize = 100;

pub(super) struct PageText<'a> {
    pub page: &'a Page,
    pub exercise: &'a Exercise,
    /// The code as it is now.
    pub snapshot: &'a Snapshot,
    pub outcome: Option<&'a Outcome>,
    pub typed: &'a str,
    pub hints: usize,
    pub is_shown: bool,
}

impl PageText<'_> {
    pub fn entries(&self, width: usize) -> Vec<Entry> {
        let (page, width) = (self.page, width.min(WIDEST));
        let headed = |heading: &str, ink, text: &str| {
            Entry::headed(heading, ink, text, width, self.snapshot.target())
        };
        let remark = match self.outcome {
            None => Vec::new(),
            Some(Outcome::Right) if self.is_shown => {
                return headed(&self.answer(), Ink::Accent, &page.after);
            }
            Some(Outcome::Right) => return headed("Right.", Ink::Good, &page.after),
            Some(Outcome::Fails(_, why)) => headed("✗ It fails.", Ink::Error, why),
            Some(Outcome::MayFail(_, why)) => headed("✗ It may fail.", Ink::Error, why),
            Some(Outcome::Wastes(_, why)) => headed("! Safe, but slow.", Ink::Warning, why),
            Some(Outcome::Strays(why)) => headed("! Not that.", Ink::Warning, why),
        };
        let hint = self.hints.checked_sub(1).map(|last| {
            headed(
                &format!("Hint {} of {}.", self.hints, page.hints.len()),
                Ink::Accent,
                &page.hints[last],
            )
        });
        // A small screen has no room for all of these.
        let task = if remark.is_empty() && hint.is_none() {
            &page.text
        } else {
            page.text.lines().next_back().unwrap_or_default()
        };
        let choices =
            page.choices.iter().zip(1..).flat_map(|(choice, number)| {
                self.item(format!(" {number}  "), &choice.text, width)
            });
        [
            remark,
            self.paragraphs(task, width),
            choices.collect(),
            hint.unwrap_or_default(),
            Vec::from_iter(self.prompt()),
        ]
        .concat()
    }

    fn answer(&self) -> String {
        match self.exercise.answer() {
            Some(Answer::Numbers(numbers)) => format!("The answer is {}.", listed(numbers)),
            Some(Answer::Choice(number)) => format!("The answer is {number}."),
            _ => "The code above is an answer.".into(),
        }
    }

    fn paragraphs(&self, text: &str, width: usize) -> Vec<Entry> {
        let (mut entries, mut was_item) = (Vec::new(), false);
        for paragraph in text.lines() {
            let item = paragraph.strip_prefix("- ");
            let is_apart = self.page.show == Some(View::Text)
                && !entries.is_empty()
                && !(was_item && item.is_some());
            entries.extend(is_apart.then(Entry::default));
            entries.extend(self.item(
                item.map_or("", |_| " • ").into(),
                item.unwrap_or(paragraph),
                width,
            ));
            was_item = item.is_some();
        }
        entries
    }

    fn item(&self, mark: String, text: &str, width: usize) -> impl Iterator<Item = Entry> {
        let indent = mark.chars().count();
        let marks = [mark].into_iter().chain(std::iter::repeat(" ".repeat(indent)));
        let lines = Entry::prose(text, width.saturating_sub(indent), self.snapshot.target());
        marks.zip(lines).map(|(mark, line)| Entry::new(mark, Ink::Accent).then(line))
    }

    fn prompt(&self) -> Option<Entry> {
        if let Some(goal) = self.exercise.goal {
            let now = whole(self.snapshot.costs.estimate.total().cycles);
            return Some(Entry::new(
                format!("Estimated cycles: {now}. The goal is {goal} or fewer."),
                Ink::Accent,
            ));
        }
        let lead = match (self.exercise.blanks.len(), self.outcome) {
            (0, _) => return None,
            (_, Some(_)) => "Try again: ".into(),
            (1, None) => "Your answer: ".into(),
            (count, None) => format!("Your {count} numbers, with spaces between: "),
        };
        Some(
            Entry::new(lead, Ink::Accent)
                .with(self.typed.to_owned(), Ink::Strong)
                .with("_", Ink::Accent),
        )
    }
}
