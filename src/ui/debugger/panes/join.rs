//! What each predecessor brings to a block, and what the pass makes of it.

use itertools::Itertools;

use super::View;
use crate::compilers::waits::{Scoreboard, Visit};
use crate::isa::Counter;
use crate::timeline::State;
use crate::ui::theme::Ink;
use crate::ui::widgets::{Entry, Sheet};

const COLUMN: usize = 14;

pub(super) fn sheet<'a>(view: &'a View<'a>, width: usize) -> Sheet<'a> {
    let (timeline, function) = (&view.snapshot.timeline, view.snapshot.function());
    let block = timeline.rows.block_of(view.session.cursor);
    let subtitle = format!("into {}: the wait that a use would need", function.block_name(block));
    let all = function.cfg.predecessors(block).collect_vec();
    if all.is_empty() {
        return Sheet::of(subtitle, view.prose("No block leads here.", width));
    }
    let walk = &view.session.walk;
    let came_from = (block == view.session.block())
        .then(|| walk.block(walk.leg_at(view.session.step).checked_sub(1)?))
        .flatten();
    let room = (width / COLUMN).saturating_sub(2).max(1);
    let shown =
        all.iter().copied().sorted_by_key(|each| Some(*each) != came_from).take(room).sorted();
    // Among the rounds, a block that has not been visited yet brings nothing.
    let so_far = |block, side: fn(&Visit) -> &Scoreboard, later: usize| {
        let (rounds, index) = view.moment.visit.as_ref()?;
        Some(State::new(rounds.latest(block, index + later).map(side).cloned().unwrap_or_default()))
    };
    let after =
        |each| so_far(each, |visit| &visit.exit, 0).unwrap_or_else(|| timeline.merged_after(each));
    let brought = shown.map(|each| (each, after(each))).collect_vec();
    let merged = so_far(block, |visit| &visit.entry, 1)
        .unwrap_or_else(|| timeline.merged_before(timeline.rows.label(block)));

    let mut heading = Entry::new("from", Ink::Faint).fitted(COLUMN);
    for (each, _) in &brought {
        let is_back_edge = function.cfg.rank(*each) >= function.cfg.rank(block);
        let name = Entry::new(if Some(*each) == came_from { "▶" } else { "" }, Ink::Accent)
            .with(function.block_name(*each), Ink::Label)
            .with(if is_back_edge { " ↻" } else { "" }, Ink::Warning);
        heading = heading.then(name.fitted(COLUMN));
    }
    let mut entries = vec![heading.with("merged", Ink::Strong)];
    for counter in Counter::all() {
        for pending in merged.queue(counter) {
            let link = pending.producer.map(|id| view.row_of(id));
            for register in pending.registers {
                let count = |state: &State| state.count_for(counter, register);
                let cell = |state: &State, ink| match count(state) {
                    Some(count) => {
                        Entry::new(format!("{}({count})", counter.name(view.target)), ink)
                    }
                    None => Entry::new("·", Ink::Faint),
                };
                let mut entry = Entry::new(register.to_string(), Ink::Vector).fitted(COLUMN);
                for (_, state) in &brought {
                    let decides = count(state) == count(&merged);
                    let ink = if decides { Ink::Counter(counter) } else { Ink::Faint };
                    entry = entry.then(cell(state, ink).fitted(COLUMN));
                }
                let result = cell(&merged, Ink::Counter(counter)).marked(Ink::Strong);
                entries.push(entry.then(result).linked(link));
            }
        }
    }
    if entries.len() == 1 {
        entries.push(Entry::new("No register is pending on any way in.", Ink::Plain));
    }
    if all.len() > brought.len() {
        let more = format!("… and {} more, which a wider pane shows", all.len() - brought.len());
        entries.push(Entry::new(more, Ink::Faint));
    }
    Sheet::of(subtitle, entries)
}
