//! What the panes must know of a whole function to lay out any part of it.

use crate::flow::BlockId;
use crate::isa::File;
use crate::model::occupancy::registers_named;
use crate::ui::widgets::{Arrow, Gutter};
use crate::workspace::Snapshot;

pub(crate) struct Geometry {
    /// The edges that do not fall through, between rows and between blocks.
    pub branches: Gutter,
    pub jumps: Gutter,
    /// The prefix of each register file in use, and how many of its registers are.
    pub registers_used: Vec<(&'static str, u32)>,
    /// Of the largest number that a row has.
    pub digits: usize,
}

impl Geometry {
    pub fn of(snapshot: &Snapshot) -> Self {
        let (function, rows) = (snapshot.function(), &snapshot.timeline.rows);
        let edges = function.block_ids().flat_map(|from| {
            let far = function.cfg.successors(from).filter(move |to| to.0 != from.0 + 1);
            far.map(move |to| (from, to))
        });
        let between_rows = |(from, to)| Arrow { from: rows.last(from).0, to: rows.label(to).0 };
        let between_blocks =
            |(from, to): (BlockId, BlockId)| Arrow { from: from.index(), to: to.index() };
        let largest = rows.ids().map(|row| snapshot.shown_line(row)).max();
        Self {
            branches: Gutter::new(edges.clone().map(between_rows), 3),
            jumps: Gutter::new(edges.filter(|(from, to)| from != to).map(between_blocks), 5),
            registers_used: [("v", File::Vgpr), ("a", File::Agpr), ("s", File::Scalar)]
                .map(|(prefix, file)| (prefix, registers_named(function, file)))
                .into(),
            digits: largest.unwrap_or(0).to_string().len(),
        }
    }
}
