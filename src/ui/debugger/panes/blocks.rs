//! The control flow: blocks in layout order, indented by loop depth, with their branches as arrows.

use super::View;
use crate::flow::BlockId;
use crate::ui::theme::Ink;
use crate::ui::widgets::{Entry, Sheet};

pub(super) fn sheet<'a>(view: &'a View<'a>, width: usize) -> Sheet<'a> {
    let (snapshot, function) = (view.snapshot, view.snapshot.function());
    let rows = &snapshot.timeline.rows;
    let (current, selected) = (view.session.block(), rows.block_of(view.session.cursor));
    let entry = move |index| {
        let block = BlockId(index as u32);
        let innermost = function.cfg.loops().innermost(block);
        let depth = innermost.map_or(0, |each| each.depth.min(4) as usize);
        let is_header = innermost.is_some_and(|each| each.header == block);
        let nesting =
            "┊".repeat(depth - usize::from(is_header)) + if is_header { "↻" } else { "" };
        let ink = if view.session.walk.passes(block) { Ink::Label } else { Ink::Faint };
        let mark = if block == selected { Ink::Changed } else { Ink::Plain };
        let name = (view.session.geometry.jumps.entry(index, selected.index()))
            .with(if block == current { "▶" } else { " " }, Ink::Accent)
            .with(nesting, Ink::Warning)
            .with_marked(function.block_name(block), ink, mark);

        let tally = snapshot.tally_of(block);
        let mut contents = Entry::default();
        let counts = [
            (tally.errors, "✗", Ink::Error),
            (tally.waits, "w", Ink::Wait),
            (tally.nops, "n", Ink::Wait),
        ];
        for (count, unit, ink) in counts.into_iter().filter(|(count, ..)| *count > 0) {
            contents = contents.with(format!(" {count}{unit}"), ink);
        }
        let size = format!(" {:>3}", rows.span(block).len() - 1);
        name.against(contents.with(size, Ink::Faint), width).linked(rows.label(block))
    };
    Sheet::lazy("", function.blocks.len(), entry).anchored(selected.index())
}
