//! A row in colour: the user's own text, and beside it what should or would stand in its place.

use itertools::Itertools;

use crate::flow::{Change, InstrId};
use crate::ir::{Instruction, Synthetic};
use crate::isa::WaitForm;
use crate::timeline::RowId;
use crate::ui::theme::Ink;
use crate::ui::widgets::{Entry, syntax};
use crate::workspace::{Snapshot, spelling};

pub(super) fn coloured(snapshot: &Snapshot, row: RowId) -> Entry {
    let (text, draft) = (snapshot.text(row), snapshot.timeline.draft());
    let Some(id) = snapshot.timeline.rows[row].instruction() else {
        let is_written = snapshot.function()[snapshot.timeline.rows.block_of(row)].label.is_some();
        return match is_written {
            true => Entry::new(format!("{text}:"), Ink::Label),
            false => Entry::new(format!("({text})"), Ink::Faint),
        };
    };
    if snapshot.is_removed(row) {
        return Entry::new(text.to_owned(), Ink::Removed);
    }
    let written = snapshot.function().instructions.get(id.index()).unwrap_or(&draft[id]);
    let ink = syntax::mnemonic_ink(written, snapshot.target());
    let banked = spelling::with_banks(text, written);
    let mut code: Entry = syntax::code(&banked, ink, snapshot.target()).into_iter().collect();
    if let Some(counts) = hidden_counts(snapshot, written, text) {
        code = code.with(format!("  {counts}"), Ink::Faint);
    }
    let (changes, ink) = match snapshot.weakness(row) {
        Some(weakness) => (&weakness.cure[..], Ink::Good),
        None => {
            let change = draft.change(id).filter(|_| snapshot.is_changed(row));
            (change.map_or(&[][..], std::slice::from_ref), Ink::Faint)
        }
    };
    let texts = changes.iter().map(|change| text_of_change(snapshot, id, change)).collect_vec();
    code.then(Entry::instead(text, &texts, ink))
}

/// The counts of a wait that is written as a bare constant.
fn hidden_counts(snapshot: &Snapshot, instruction: &Instruction, text: &str) -> Option<String> {
    let is_packed = |form| matches!(form, WaitForm::Packed | WaitForm::WithDs(_));
    match instruction.depctr() {
        _ if text.contains('(') => None,
        Some(depctr) => {
            let fields = depctr.waits(snapshot.target());
            Some(fields.map(|(field, count)| format!("{}({count})", field.name())).join(" "))
        }
        None if instruction.wait_form().is_some_and(is_packed) => {
            instruction.wait(snapshot.target()).map(|wait| snapshot.spelled(wait))
        }
        None => None,
    }
}

fn text_of_change(snapshot: &Snapshot, id: InstrId, change: &Change) -> String {
    let draft = snapshot.timeline.draft();
    let text = spelling::readable(&draft.text_of_change(id, change));
    let Change::Replaced(new @ Synthetic::Wait(..)) = change else { return text };
    hidden_counts(snapshot, &new.instruction(snapshot.target(), draft[id].origin), &text)
        .unwrap_or(text)
}
