//! A row in colour: the user's own text, and beside it what should or would stand in its place.

use itertools::Itertools;

use super::Subject;
use crate::flow::{Change, InstrId};
use crate::ir::{Instruction, Synthetic};
use crate::isa::WaitForm;
use crate::timeline::RowId;
use crate::ui::sheet::Entry;
use crate::ui::syntax;
use crate::ui::theme::Ink;

impl Subject {
    pub fn coloured(&self, row: RowId) -> Entry {
        let (text, draft) = (self.text(row), self.timeline.draft());
        let Some(id) = self.timeline.rows[row].instruction() else {
            let is_written = self.function()[self.timeline.rows.block_of(row)].label.is_some();
            return match is_written {
                true => Entry::new(format!("{text}:"), Ink::Label),
                false => Entry::new(format!("({text})"), Ink::Faint),
            };
        };
        if self.is_removed(row) {
            return Entry::new(text.to_owned(), Ink::Removed);
        }
        let written = self.function().instructions.get(id.index()).unwrap_or(&draft[id]);
        let ink = syntax::mnemonic_ink(written, self.target());
        let mut code: Entry = syntax::code(text, ink, self.target()).into_iter().collect();
        if let Some(counts) = self.hidden_counts(written, text) {
            code = code.with(format!("  {counts}"), Ink::Faint);
        }
        let (changes, ink) = match self.weakness(row) {
            Some(weakness) => (&weakness.cure[..], Ink::Good),
            None => {
                let change = draft.change(id).filter(|_| self.is_changed(row));
                (change.map_or(&[][..], std::slice::from_ref), Ink::Faint)
            }
        };
        let texts = changes.iter().map(|change| self.text_of_change(id, change)).collect_vec();
        code.then(instead(text, &texts, ink))
    }

    /// The counts of a wait that is written as a bare constant.
    fn hidden_counts(&self, instruction: &Instruction, text: &str) -> Option<String> {
        let is_packed = |form| matches!(form, WaitForm::Packed | WaitForm::WithDs(_));
        match instruction.depctr() {
            _ if text.contains('(') => None,
            Some(depctr) => {
                let fields = depctr.waits(self.target());
                Some(fields.map(|(field, count)| format!("{}({count})", field.name())).join(" "))
            }
            None if instruction.wait_form().is_some_and(is_packed) => {
                instruction.wait(self.target()).map(|wait| self.spelled(wait))
            }
            None => None,
        }
    }

    fn text_of_change(&self, id: InstrId, change: &Change) -> String {
        let draft = self.timeline.draft();
        let text = syntax::readable(&draft.text_of_change(id, change));
        let Change::Replaced(new @ Synthetic::Wait(..)) = change else { return text };
        self.hidden_counts(&new.instruction(self.target(), draft[id].origin), &text).unwrap_or(text)
    }
}

/// An arrow to what takes the place of `written`. Where that only has other named counts or
/// fields, just those are shown, so that it fits beside the code.
pub(crate) fn instead(written: &str, replacement: &[String], ink: Ink) -> Entry {
    let text = match replacement {
        [] => return Entry::default(),
        [one] => {
            let new =
                one.split(' ').filter(|word| !written.split(' ').contains(word)).collect_vec();
            let is_named = |word: &&str| word.contains(['(', ':']) && !word.contains('[');
            if !new.is_empty() && new.iter().all(is_named) { new.join(" ") } else { one.clone() }
        }
        [one, ..] if replacement.iter().all_equal() => format!("{} × {one}", replacement.len()),
        several => several.join("; "),
    };
    Entry::new(format!(" → {text}"), ink)
}
