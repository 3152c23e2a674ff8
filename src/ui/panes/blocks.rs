//! The control flow: blocks in layout order, indented by loop depth, with their branches as arrows.

use super::Scene;
use crate::flow::BlockId;
use crate::ui::sheet::{Entry, Sheet};
use crate::ui::theme::Ink;

pub(super) fn sheet<'a>(scene: &'a Scene<'a>, width: usize) -> Sheet<'a> {
    let (subject, function) = (scene.subject, scene.subject.function());
    let rows = &subject.timeline.rows;
    let (current, selected) = (scene.session.block(), rows.block_of(scene.session.cursor));
    let entry = move |index| {
        let block = BlockId(index as u32);
        let innermost = function.cfg.loops().innermost(block);
        let depth = innermost.map_or(0, |each| each.depth.min(4) as usize);
        let is_header = innermost.is_some_and(|each| each.header == block);
        let nesting =
            "┊".repeat(depth - usize::from(is_header)) + if is_header { "↻" } else { "" };
        let ink = if scene.session.walk.passes(block) { Ink::Label } else { Ink::Faint };
        let mark = if block == selected { Ink::Changed } else { Ink::Plain };
        let name = (subject.jumps.entry(index, selected.index()))
            .with(if block == current { "▶" } else { " " }, Ink::Accent)
            .with(nesting, Ink::Warning)
            .with_marked(function.block_name(block), ink, mark);

        let tally = subject.tally_of(block);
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
