//! The bytes of LDS that an access may touch.

use std::ops::Range;

use itertools::Itertools;
use smallvec::SmallVec;

use crate::values::{Address, Stride};

/// A stride that would give more ranges than this is taken to fill its gaps.
const MOST_RANGES: i64 = 1024;

/// Ranges in order, with gaps between them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Bytes(Vec<Range<u32>>);

impl Bytes {
    pub fn ranges(&self) -> &[Range<u32>] {
        &self.0
    }

    pub fn end(&self) -> u32 {
        self.0.last().map_or(0, |last| last.end)
    }

    /// The ranges that both have.
    pub fn shared_with<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = Range<u32>> {
        let (mut own, mut theirs) = (&self.0[..], &other.0[..]);
        std::iter::from_fn(move || {
            while let ([a, ..], [b, ..]) = (own, theirs) {
                let shared = a.start.max(b.start)..a.end.min(b.end);
                if a.end <= b.end {
                    own = &own[1..]
                } else {
                    theirs = &theirs[1..]
                }
                if !shared.is_empty() {
                    return Some(shared);
                }
            }
            None
        })
    }

    pub fn meets(&self, other: &Self) -> bool {
        let starts_before = |a: &Self, b: &Self| a.0.first().is_some_and(|it| it.start < b.end());
        starts_before(self, other)
            && starts_before(other, self)
            && self.shared_with(other).next().is_some()
    }
}

/// What each lane touches, from its address on.
pub(super) type Parts = SmallVec<[Range<u32>; 2]>;

#[derive(Debug, PartialEq, Eq)]
pub(super) struct Footprint {
    pub address: Address,
    pub parts: Parts,
    /// Those that may be active.
    pub lanes: u64,
    /// For all values of the unknowns. What lies beyond LDS is not touched.
    pub bytes: Bytes,
}

impl Footprint {
    pub fn new(address: Address, parts: Parts, lanes: u64, size: u32) -> Self {
        let mut footprint = Self { address, parts, lanes, bytes: Bytes::default() };
        let signed = |(_, start, width)| {
            let start = i64::from(start as i32);
            start..start + i64::from(width)
        };
        let mut ranges = merged(footprint.pieces().map(signed).collect());
        let size = i64::from(size);
        // A counter can only be cut off at the end of LDS once all else has been added.
        let strides =
            footprint.address.strides.iter().sorted_by_key(|it| it.most.is_none()).collect_vec();
        for (index, stride) in strides.iter().enumerate() {
            ranges = strided(&ranges, stride, size, index + 1 == strides.len());
        }
        let inside = ranges
            .into_iter()
            .map(|it| it.start.clamp(0, size) as u32..it.end.clamp(0, size) as u32);
        footprint.bytes = Bytes(inside.filter(|range| !range.is_empty()).collect());
        footprint
    }

    /// The lane, the first byte and the width of each, where the unknowns are zero.
    pub fn pieces(&self) -> impl Iterator<Item = (u32, u32, u32)> + Clone {
        (0..64).filter(|lane| self.lanes >> lane & 1 == 1).flat_map(move |lane| {
            let base = self.address.base[lane as usize];
            self.parts
                .iter()
                .map(move |it| (lane, base.wrapping_add(it.start), it.end.wrapping_sub(it.start)))
        })
    }

    pub fn is_known(&self) -> bool {
        self.address.strides.is_empty()
    }
}

fn merged(mut ranges: Vec<Range<i64>>) -> Vec<Range<i64>> {
    ranges.sort_unstable_by_key(|range| range.start);
    ranges.dedup_by(|next, last| {
        let touches = next.start <= last.end;
        last.end = if touches { last.end.max(next.end) } else { last.end };
        touches
    });
    ranges
}

/// The ranges moved by every multiple that a stride can take.
fn strided(ranges: &[Range<i64>], stride: &Stride, size: i64, is_last: bool) -> Vec<Range<i64>> {
    const FAR: i64 = 1 << 31;
    let (Some(first), Some(last)) = (ranges.first(), ranges.last()) else { return Vec::new() };
    let everywhere = || vec![-FAR..FAR; 1];
    // The unknown's own low bits may be clear.
    let clear = stride.most.map_or(0, |most| most.trailing_zeros().min(31));
    let step = i64::from((stride.step << clear) as i32);
    let multiples = match stride.most.map(|most| i64::from(most >> clear)) {
        _ if step == 0 => 0,
        Some(most) if (most * step).abs() < FAR / 4 => most,
        None if is_last => {
            (if step > 0 { size - first.start } else { last.end }).max(0) / step.abs()
        }
        _ if !is_last => return everywhere(),
        // It may wrap round, which leaves only the low bits of the address as they are.
        _ => {
            let period = 1 << step.trailing_zeros();
            let low = |it: &Range<i64>| {
                let start = it.start.rem_euclid(period) - period;
                start..start + it.end - it.start
            };
            return repeated(&merged(ranges.iter().map(low).collect()), period, size / period + 1);
        }
    };
    repeated(ranges, step, multiples)
}

fn repeated(ranges: &[Range<i64>], step: i64, multiples: i64) -> Vec<Range<i64>> {
    let (low, high) = ((step * multiples).min(0), (step * multiples).max(0));
    let has_no_gaps = ranges.iter().all(|range| range.end - range.start >= step.abs());
    if has_no_gaps || (multiples + 1) * ranges.len() as i64 > MOST_RANGES {
        return merged(ranges.iter().map(|it| it.start + low..it.end + high).collect());
    }
    let moved = |(by, it): (i64, &Range<i64>)| it.start + by * step..it.end + by * step;
    merged((0..=multiples).cartesian_product(ranges).map(moved).collect())
}
