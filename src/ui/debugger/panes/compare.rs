//! The policies side by side, and where each differs from the one in use.

use super::View;
use crate::explain::comparison::Difference;
use crate::explain::cost::whole;
use crate::ui::theme::Ink;
use crate::ui::widgets::{Entry, Sheet};

pub(super) fn sheet<'a>(view: &'a View<'a>, width: usize) -> Sheet<'a> {
    let snapshot = view.snapshot;
    let Some(columns) = snapshot.costs.columns() else { return Sheet::placeholder() };
    let in_use =
        columns.iter().find(|each| each.is_in_use).map_or(1.0, |it| it.time.cycles.max(1.0));
    let heading = "                waits  NOP states  est. cycles          differences";
    let mut entries = vec![Entry::new(heading, Ink::Faint)];
    for each in columns {
        let change = 100.0 * (each.time.cycles / in_use - 1.0);
        let ink = match each.time.cycles.total_cmp(&in_use) {
            std::cmp::Ordering::Less => Ink::Good,
            std::cmp::Ordering::Equal => Ink::Faint,
            std::cmp::Ordering::Greater => Ink::Warning,
        };
        let (waits, states, cycles) = (each.waits, each.nop_states, whole(each.time.cycles));
        entries.push(
            Entry::new(if each.is_in_use { "▶ " } else { "  " }, Ink::Accent)
                .with(format!("{:<13}", each.name), Ink::Strong)
                .with(format!("{waits:>6}{states:>12}{cycles:>13}"), Ink::Number)
                .with(format!("{change:>+7.1}%"), ink)
                .with(format!("{:>13}", each.differences.len()), Ink::Number),
        );
    }
    for column in columns.iter().filter(|each| !each.differences.is_empty()) {
        entries.extend([Entry::default(), Entry::new(column.name.clone(), Ink::Strong)]);
        for (header, message) in &column.flushes {
            let text = format!("↻ {}: {message}", snapshot.function().block_name(*header));
            let row = snapshot.timeline.rows.label(*header);
            entries.extend(view.prose(&text, width).into_iter().map(|line| line.linked(row)));
        }
        entries.extend(column.differences.iter().flat_map(|each| difference(view, each, width)));
    }
    Sheet::of(format!("against {}", snapshot.version.settings.policy), entries)
}

fn difference(view: &View<'_>, difference: &Difference, width: usize) -> Vec<Entry> {
    let rows = &view.snapshot.timeline.rows;
    let row = difference.before.map_or(rows.last(difference.block), |id| rows.of(id));
    let [baseline, instead] = difference.texts.each_ref().map(|texts| match texts.is_empty() {
        true => "nothing".into(),
        false => texts.join("; "),
    });
    let heading = Entry::new(format!("{:>5}  ", difference.line), Ink::Faint)
        .with(instead, Ink::Wait)
        .with(format!(" in place of {baseline}"), Ink::Plain)
        .against(Entry::new(format!(" {:+}", difference.cycles), Ink::Number), width);
    let reason = view.indented(&difference.reason, width);
    [heading].into_iter().chain(reason).map(|line| line.linked(row)).collect()
}
