//! Shows that a rewritten text is the same program: each statement that no splice touches comes
//! back as it was and in its turn, and each splice gives just the instructions that it spells.

use std::ops::Range;

use super::Refusal;
use crate::load::assembly::jumps::{Kind, Layout};
use crate::rewrite::splice::Splice;

/// What has become of each statement of the original.
pub(super) struct Pairing {
    /// `None` for one that was removed.
    pub partners: Vec<Option<usize>>,
    /// Where a jump to it must arrive now: at what was inserted before it, or if it is gone, at what
    /// follows. One more stands for the end of the text.
    pub arrivals: Vec<usize>,
    /// The statements that have grown or gone, or that follow new ones, each with the bytes that were
    /// added before it and to it.
    pub growth: Vec<(usize, i64, i64)>,
}

impl Pairing {
    /// `splices` are in the order of the text.
    pub fn of(old: &Layout, new: &Layout, splices: &[Splice]) -> Result<Self, Refusal> {
        let places = places_in_result(splices);
        let touching = |at: usize| {
            let span = old.written(at).range();
            let next = splices.partition_point(|splice| splice.range.end <= span.start);
            splices.get(next).filter(|it| it.range.start < span.end && !it.range.is_empty())
        };
        let inserting = |at: usize| {
            let start = new.written(at).start as usize;
            let next = places.partition_point(|place| place.end <= start);
            splices.get(next).filter(|it| it.range.is_empty() && places[next].contains(&start))
        };
        let (count, new_count) = (old.statements().len(), new.statements().len());
        let differs = |at: usize| {
            let line =
                old.statements().get(at.min(count.saturating_sub(1))).map(|it| it.origin.line);
            Refusal::Differs { line: line.unwrap_or(1) }
        };
        let spelt = |layout: &Layout, at: usize| {
            let read = layout.instruction(at).filter(|_| layout.is_written_out(at));
            read.map(|instruction| i64::from(instruction.bytes))
        };

        let mut pairing = Self { partners: Vec::new(), arrivals: Vec::new(), growth: Vec::new() };
        let (mut next, mut inserted) = (0, 0);
        for at in 0..=count {
            let start = (at < count).then(|| old.written(at).start as usize);
            let (mut arrival, mut before) = (None, 0);
            while let Some(splice) = (next < new_count).then(|| inserting(next)).flatten() {
                // Beside a statement that is gone, it may belong to a later one.
                if start.is_some_and(|start| start < splice.range.start && is_gone(touching(at))) {
                    break;
                }
                before += spelt(new, next).ok_or_else(|| differs(at))?;
                arrival = arrival.or((Some(splice.range.start) == start).then_some(next));
                (next, inserted) = (next + 1, inserted + 1);
            }
            pairing.arrivals.push(arrival.unwrap_or(next));
            let (partner, within) = match start.map(|_| touching(at)) {
                None => (None, Some(0)),
                Some(splice) if is_gone(splice) => (None, spelt(old, at).map(|bytes| -bytes)),
                Some(_) if next == new_count => (None, None),
                Some(Some(_)) => {
                    (Some(next), spelt(new, next).zip(spelt(old, at)).map(|(new, old)| new - old))
                }
                Some(None) => (Some(next), is_same(old, at, new, next).then_some(0)),
            };
            let within = within.ok_or_else(|| differs(at))?;
            if before != 0 || within != 0 {
                pairing.growth.push((at, before, within));
            }
            pairing.partners.push(partner);
            next += usize::from(partner.is_some());
        }
        let insertions = splices.iter().filter(|splice| splice.range.is_empty());
        let lines = insertions.flat_map(|splice| splice.text.lines());
        let is_whole = next == new_count
            && inserted == lines.filter(|line| !line.trim().is_empty()).count()
            && new.problems.len() <= old.problems.len();
        if is_whole {
            Ok(pairing)
        } else {
            Err(differs(pairing.growth.first().map_or(0, |it| it.0)))
        }
    }
}

fn is_gone(splice: Option<&Splice>) -> bool {
    splice.is_some_and(|splice| splice.text.is_empty())
}

/// Where the text of each splice stands in the result.
fn places_in_result(splices: &[Splice]) -> Vec<Range<usize>> {
    let (mut old_end, mut new_end) = (0, 0);
    let place = |splice: &Splice| {
        let start = new_end + splice.range.start.saturating_sub(old_end);
        (old_end, new_end) = (old_end.max(splice.range.end), start + splice.text.len());
        start..new_end
    };
    splices.iter().map(place).collect()
}

fn is_same(old: &Layout, at: usize, new: &Layout, partner: usize) -> bool {
    let (was, is) = (&old.statements()[at], &new.statements()[partner]);
    let has_same_content = match (was.kind, is.kind) {
        (Kind::Word(was), Kind::Word(is))
        | (Kind::Data(was), Kind::Data(is))
        | (Kind::Fill(was), Kind::Fill(is))
        | (Kind::Align(was), Kind::Align(is)) => was == is,
        (was, is) => std::mem::discriminant(&was) == std::mem::discriminant(&is),
    };
    has_same_content && was.section == is.section && old.text_of(at) == new.text_of(partner)
}
