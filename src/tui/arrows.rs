//! Branches drawn as arrows in a gutter, for any list of rows.

use std::collections::BTreeMap;
use std::ops::Range;

use super::sheet::Entry;
use super::theme::Ink;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Arrow {
    pub from: usize,
    pub to: usize,
}

impl Arrow {
    fn top(self) -> usize {
        self.from.min(self.to)
    }

    fn bottom(self) -> usize {
        self.from.max(self.to)
    }
}

/// Arrows in lanes, the shortest nearest to the text. Those that find no lane are left out.
#[derive(Debug)]
pub(crate) struct Gutter {
    /// Each lane's arrows, by their top row.
    lanes: Vec<BTreeMap<usize, Arrow>>,
}

impl Gutter {
    pub fn new(arrows: impl IntoIterator<Item = Arrow>, most_lanes: usize) -> Self {
        let mut arrows = Vec::from_iter(arrows);
        // Back edges first, so that a loop never goes without its arrow.
        arrows.sort_by_key(|arrow| (arrow.to > arrow.from, arrow.bottom() - arrow.top()));
        let mut lanes = vec![BTreeMap::<usize, Arrow>::new(); most_lanes];
        for arrow in arrows {
            let rows = arrow.top()..arrow.bottom() + 1;
            if let Some(lane) = lanes.iter_mut().find(|lane| crossing(lane, &rows).is_none()) {
                lane.insert(arrow.top(), arrow);
            }
        }
        lanes.retain(|lane| !lane.is_empty());
        Self { lanes }
    }

    /// One row of the gutter from left to right, with the arrows that are lit standing out.
    pub fn entry(&self, row: usize, is_lit: impl Fn(Arrow) -> bool) -> Entry {
        let ink = |owner: Option<Arrow>| {
            if owner.is_some_and(&is_lit) { Ink::Accent } else { Ink::Faint }
        };
        let mut entry = Entry::default();
        // The arrow that has turned towards the text, further left in this row.
        let mut turned: Option<Arrow> = None;
        let mut arrives = false;
        for lane in self.lanes.iter().rev() {
            let arrow = crossing(lane, &(row..row + 1));
            let ending = arrow.filter(|arrow| arrow.from == row || arrow.to == row);
            let glyph = match (arrow, ending, turned) {
                (_, Some(arrow), _) if arrow.from == arrow.to => "↻",
                (_, Some(arrow), None) if arrow.top() == row => "╭",
                (_, Some(_), None) => "╰",
                (_, Some(arrow), Some(_)) if arrow.top() == row => "┬",
                (_, Some(_), Some(_)) => "┴",
                (Some(_), None, _) => "│",
                (None, _, Some(_)) => "─",
                (None, _, None) => " ",
            };
            arrives |= ending.is_some_and(|arrow| arrow.to == row);
            turned = turned.filter(|arrow| is_lit(*arrow)).or(ending).or(turned);
            entry = entry.with(glyph, ink(if glyph == "│" { arrow } else { turned }));
        }
        if !self.lanes.is_empty() {
            let tip = if arrives { "►" } else { turned.map_or(" ", |_| "─") };
            entry = entry.with(tip, ink(turned));
        }
        entry
    }
}

fn crossing(lane: &BTreeMap<usize, Arrow>, rows: &Range<usize>) -> Option<Arrow> {
    let (_, arrow) = lane.range(..rows.end).next_back()?;
    (arrow.bottom() >= rows.start).then_some(*arrow)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nested_arrows_take_separate_lanes_and_may_share_a_target() {
        let arrows = [(3, 1), (0, 4), (2, 4)].map(|(from, to)| Arrow { from, to });
        let gutter = Gutter::new(arrows, 3);
        let row = |row| gutter.entry(row, |_| false).text();
        let drawn: Vec<String> = (0..5).map(row).collect();
        assert_eq!(drawn, ["╭───", "│ ╭►", "│╭│─", "││╰─", "╰┴─►"]);
    }
}
