//! Branches drawn as arrows in a gutter, for any list of rows.

use std::collections::BTreeMap;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::sheet::Entry;
use crate::ui::theme::Ink;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Arrow {
    pub from: usize,
    pub to: usize,
}

/// All the arrows to one row, which share a line.
#[derive(Clone, Debug)]
struct Bundle {
    to: usize,
    /// `to` and the rows that the arrows leave, in order.
    ends: Vec<usize>,
}

impl Bundle {
    fn top(&self) -> usize {
        self.ends[0]
    }

    fn bottom(&self) -> usize {
        self.ends[self.ends.len() - 1]
    }

    fn ends_at(&self, row: usize) -> bool {
        self.ends.binary_search(&row).is_ok()
    }
}

/// Bundles that do not overlap, by their top row.
type Lane = BTreeMap<usize, Bundle>;

/// Arrows in lanes, the shortest nearest to the text.
#[derive(Debug)]
pub(crate) struct Gutter {
    lanes: Vec<Lane>,
    /// An arrow that finds no lane keeps its two ends.
    stubs: FxHashMap<usize, &'static str>,
}

impl Gutter {
    pub fn new(arrows: impl IntoIterator<Item = Arrow>, most_lanes: usize) -> Self {
        let by_target = arrows.into_iter().map(|arrow| (arrow.to, arrow.from)).into_group_map();
        let bundles = by_target.into_iter().map(|(to, from)| Bundle {
            to,
            ends: from.into_iter().chain([to]).sorted().dedup().collect(),
        });
        let mut gutter = Self { lanes: vec![Lane::new(); most_lanes], stubs: FxHashMap::default() };
        // Back edges first, so that loops are the last to go without their arrow.
        let urgency =
            |each: &Bundle| (each.bottom() == each.to, each.bottom() - each.top(), each.to);
        for bundle in bundles.sorted_by_key(urgency) {
            let is_free =
                |lane: &&mut Lane| crossing(lane, bundle.top(), bundle.bottom()).is_none();
            match gutter.lanes.iter_mut().find(is_free) {
                Some(lane) => drop(lane.insert(bundle.top(), bundle)),
                None => gutter.stubs.extend(bundle.ends.iter().map(|row| {
                    (
                        *row,
                        if *row == bundle.to {
                            "►"
                        } else if *row < bundle.to {
                            "↓"
                        } else {
                            "↑"
                        },
                    )
                })),
            }
        }
        gutter.lanes.retain(|lane| !lane.is_empty());
        gutter
    }

    /// One row of the gutter. The arrows that leave or reach row `lit` stand out.
    pub fn entry(&self, row: usize, lit: usize) -> Entry {
        let is_lit = |bundle: &&Bundle| bundle.ends_at(lit);
        let ink = |owner: Option<&Bundle>| owner.filter(is_lit).map_or(Ink::Faint, |_| Ink::Accent);
        let mut entry = Entry::default();
        // The line that has turned towards the text, further left in this row.
        let mut turned: Option<&Bundle> = None;
        let mut arrives = false;
        for lane in self.lanes.iter().rev() {
            let passing = crossing(lane, row, row);
            let ending = passing.filter(|bundle| bundle.ends_at(row));
            let glyph = match ending.map(|it| (it.top() < row, it.bottom() > row, turned.is_some()))
            {
                Some((false, _, false)) => "╭",
                Some((true, false, false)) => "╰",
                Some((true, true, false)) => "├",
                Some((false, _, true)) => "┬",
                Some((true, false, true)) => "┴",
                Some((true, true, true)) => "┼",
                None if passing.is_some() => "│",
                None => turned.map_or(" ", |_| "─"),
            };
            arrives |= ending.is_some_and(|bundle| bundle.to == row);
            turned = turned.filter(is_lit).or(ending).or(turned);
            entry = entry.with(glyph, ink(if glyph == "│" { passing } else { turned }));
        }
        let tip = match self.stubs.get(&row) {
            _ if self.lanes.is_empty() => "",
            Some(stub) => stub,
            None if arrives => "►",
            None => turned.map_or(" ", |_| "─"),
        };
        entry.with(tip, ink(turned))
    }
}

fn crossing(lane: &Lane, top: usize, bottom: usize) -> Option<&Bundle> {
    let (_, bundle) = lane.range(..=bottom).next_back()?;
    (bundle.bottom() >= top).then_some(bundle)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn drawn(lanes: usize) -> Vec<String> {
        let arrows = [(3, 1), (0, 4), (2, 4)].map(|(from, to)| Arrow { from, to });
        let gutter = Gutter::new(arrows, lanes);
        (0..5).map(|row| gutter.entry(row, 0).text()).collect()
    }

    #[test]
    fn arrows_to_one_row_share_a_lane() {
        assert_eq!(drawn(3), ["╭──", "│╭►", "├│─", "│╰─", "╰─►"]);
    }

    #[test]
    fn where_lanes_run_out_the_loop_keeps_its_arrow_and_the_rest_their_ends() {
        assert_eq!(drawn(1), [" ↓", "╭►", "│↓", "╰─", " ►"]);
    }
}
