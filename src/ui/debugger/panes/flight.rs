//! The operations in flight by the hardware model, which is what decides every error.

use itertools::Itertools;

use super::View;
use crate::model::hardware::{Certainty, Hold, Operation, Queue};
use crate::ui::theme::Ink;
use crate::ui::widgets::{Entry, Sheet};

pub(super) fn sheet<'a>(view: &'a View<'a>, width: usize) -> Sheet<'a> {
    let Some((state, unmet)) = view.snapshot.timeline.in_flight_before(view.session.row()) else {
        return Sheet::placeholder();
    };
    let mut entries = Vec::new();
    let by_counter =
        state.operations.iter().sorted_by_key(|it| it.counter).chunk_by(|it| it.counter);
    for (counter, operations) in &by_counter {
        let name = Entry::new(counter.name(view.target), Ink::Counter(counter)).marked(Ink::Strong);
        entries.push(name.against(Entry::new("line  done at ", Ink::Faint), width));
        entries.extend(operations.map(|operation| {
            let is_hit = unmet.iter().any(|it| {
                (it.operation.producer, it.operation.hold) == (operation.producer, operation.hold)
            });
            entry(view, operation, is_hit, width)
        }));
    }
    let remark = match unmet.is_empty() {
        _ if entries.is_empty() => "Nothing is in flight on any path to here.",
        false => "✗ The next instruction needs this, and no wait has proved it done.",
        true => "A wait for the count under `done at`, or less, proves an operation done.",
    };
    entries.extend(Entry::wrapped(
        remark,
        if unmet.is_empty() { Ink::Faint } else { Ink::Error },
        width as u16,
    ));
    Sheet::of("as written", entries)
}

fn entry(view: &View<'_>, operation: &Operation, is_hit: bool, width: usize) -> Entry {
    let row = view.row_of(operation.producer);
    let held = match operation.hold {
        Hold::Result(register) => format!("fills {register}"),
        Hold::Source(register) => format!("reads {register}"),
        Hold::LdsWrite | Hold::LdsDma => "writes LDS".into(),
        Hold::Writeback => "cleans cache".into(),
        Hold::Scratch => "writes scratch".into(),
        Hold::Translation => "translates".into(),
        Hold::Nothing => view.snapshot.mnemonic(row),
    };
    let mark = match (is_hit, operation.certainty) {
        (true, _) => Entry::new("✗", Ink::Error),
        (_, Certainty::Certain) => Entry::new(" ", Ink::Plain),
        _ => Entry::new("?", Ink::Warning),
    };
    let count = match operation.queue {
        Queue::Scalar | Queue::ScalarAddress => "only 0".into(),
        _ => operation.younger.to_string(),
    };
    let tail = Entry::new(format!(" {}", view.snapshot.line_label(row)), Ink::Plain)
        .with(format!("{count:>9} "), Ink::Number);
    mark.with(held, Ink::Counter(operation.counter)).against(tail, width).linked(row)
}
