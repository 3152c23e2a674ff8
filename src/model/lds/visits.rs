//! The states that a search has come to, and when a new one need not be followed.
//!
//! States with different addresses are kept apart, so a loop is followed until its addresses repeat.
//! Others are merged. If a register that goes into an address counts on and on, one state with a
//! counter in it stands for every twelfth trip.

use std::iter::successors;

use rustc_hash::FxHashMap;

use super::barriers::{News, Standing};
use super::snapshot::{Position, Snapshot};
use crate::values::{Freedoms, Group, PERIOD, Revisit};

/// A loop of known length is followed for so many trips, or for the longer count if its addresses
/// keep changing.
const SHORT_LOOP: usize = 10;
const LONG_LOOP: usize = 260;

/// So many states are kept apart at one place, beside the trips of a loop.
const MOST_VARIANTS: usize = 40;

/// Without merging, a place is visited so often with the same addresses.
const MOST_ALIKE: usize = 3;

/// Where a state stands in the order of the code.
pub(super) type Rank = (u32, u32);

type Key = (Vec<Position>, (Standing, Vec<(u32, News)>));

pub(super) struct Visit {
    pub snapshot: Snapshot,
    freedoms: Freedoms,
    rank: Rank,
    place: usize,
    /// The one that led to it.
    pub parent: Option<usize>,
    /// The one that has come to stand for it.
    pub successor: Option<usize>,
}

#[derive(Default)]
pub(super) struct Visits {
    pub all: Vec<Visit>,
    places: FxHashMap<Key, usize>,
    /// By place, those that have no successor.
    current: Vec<Vec<usize>>,
}

pub(super) enum Arrival {
    New(usize),
    /// This visit stands for it.
    Covered(usize),
}

impl Visits {
    fn place_of(&mut self, snapshot: &Snapshot) -> usize {
        let key = (
            snapshot.waves.iter().map(|(position, _)| *position).collect(),
            snapshot.barriers.key(),
        );
        *self.places.entry(key).or_insert_with(|| {
            self.current.push(Vec::new());
            self.current.len() - 1
        })
    }

    fn lineage(&self, parent: Option<usize>) -> impl Iterator<Item = usize> {
        successors(parent, |index| self.all[*index].parent)
    }

    /// The earlier trips, the latest first, if this place is the first of a loop.
    fn trips(&self, place: usize, rank: Rank, parent: Option<usize>) -> Vec<usize> {
        let within = self.lineage(parent).take_while(|index| self.all[*index].rank >= rank);
        within.filter(|index| self.all[*index].place == place).collect()
    }

    fn revisit<'a>(&'a self, index: usize, new: &'a Snapshot) -> Revisit<'a> {
        let Visit { snapshot, freedoms, .. } = &self.all[index];
        let pairs = snapshot.waves.iter().zip(&new.waves);
        let waves = pairs.map(|((at, old), (_, new))| (at.station, &old.registers, &new.registers));
        Revisit { waves: waves.collect(), freedoms }
    }

    fn is_alike(&self, group: &mut Group<'_>, index: usize, new: &Snapshot) -> bool {
        self.all[index].snapshot.has_same_traffic(new)
            && group.has_same_addresses(&self.revisit(index, new))
    }

    fn add(&mut self, visit: Visit) -> usize {
        self.current[visit.place].push(self.all.len());
        self.all.push(visit);
        self.all.len() - 1
    }

    /// For a search that merges nothing. `None` if such a state has been followed often enough.
    pub fn sample(
        &mut self,
        group: &mut Group<'_>,
        snapshot: Snapshot,
        rank: Rank,
        parent: Option<usize>,
    ) -> Option<usize> {
        let place = self.place_of(&snapshot);
        let (trips, others) = (self.trips(place, rank, parent), &self.current[place]);
        let is_forced = parent.is_some_and(|it| self.all[it].snapshot.splits == snapshot.splits)
            && trips.first().is_none_or(|it| self.all[*it].snapshot.splits == snapshot.splits);
        let is_wanted = match is_forced {
            true => others.len() < LONG_LOOP,
            false => {
                let alike = others.iter().filter(|it| self.is_alike(group, **it, &snapshot));
                trips.len() <= PERIOD as usize
                    && others.len() < MOST_VARIANTS
                    && alike.take(MOST_ALIKE).count() < MOST_ALIKE
            }
        };
        let freedoms = Freedoms::default();
        is_wanted
            .then(|| self.add(Visit { snapshot, freedoms, rank, place, parent, successor: None }))
    }

    pub fn arrive(
        &mut self,
        group: &mut Group<'_>,
        mut snapshot: Snapshot,
        rank: Rank,
        parent: Option<usize>,
    ) -> Arrival {
        snapshot
            .waves
            .iter_mut()
            .for_each(|(at, wave)| group.tidy(at.station, &mut wave.registers));
        let place = self.place_of(&snapshot);
        let mut visit =
            Visit { snapshot, freedoms: Freedoms::default(), rank, place, parent, successor: None };
        if self.current[place].is_empty() {
            return Arrival::New(self.add(visit));
        }
        let (trips, new) = (self.trips(place, rank, parent), &visit.snapshot);
        let is_counted = trips.last().is_some_and(|it| self.all[*it].snapshot.splits == new.splits);
        let mut others = self.current[place].iter().rev().copied().take(MOST_VARIANTS);
        let alike = match is_counted && trips.len() >= SHORT_LOOP + PERIOD as usize {
            true => None,
            false => others.find(|it| self.is_alike(group, *it, new)),
        };
        // A ring of buffers turns with the whole workgroup, and not lane by lane.
        let is_by_lane = new.is_speculative && new.waves.len() == 1;
        let period = if is_by_lane && !is_counted { 1 } else { PERIOD as usize };
        let is_long = trips.len() >= if is_counted { LONG_LOOP } else { period.max(2) };
        let is_crowded = self.current[place].len() >= trips.len() + MOST_VARIANTS;
        let forced = if is_long {
            trips.get(period - 1)
        } else {
            self.current[place].last().filter(|_| is_crowded)
        };
        let Some(partner) = alike.or(forced.copied()) else { return Arrival::New(self.add(visit)) };

        let is_round = trips.contains(&partner);
        let widened = group.widened(&self.revisit(partner, new), is_round);
        let old = &self.all[partner];
        if widened.is_none() && old.snapshot.covers(new) {
            return Arrival::Covered(partner);
        }
        // A loop is summed up at its first place, so its other places leave each trip as it is.
        let is_left = match is_round {
            true => is_counted && trips.len() < SHORT_LOOP,
            false => !is_crowded && self.lineage(parent).any(|it| it == partner),
        };
        if is_left {
            return Arrival::New(self.add(visit));
        }
        let mut merged = old.snapshot.clone();
        visit.freedoms = match widened {
            Some((registers, freedoms)) => {
                merged
                    .waves
                    .iter_mut()
                    .zip(registers)
                    .for_each(|((_, wave), it)| wave.registers = it);
                freedoms
            }
            None => old.freedoms.clone(),
        };
        merged.absorb(visit.snapshot);
        let mut superseded = vec![partner];
        if let Some(&first) = trips.last().filter(|_| is_round) {
            superseded.extend(self.lineage(parent).take_while(|it| *it != first).chain([first]));
            visit.parent = self.all[first].parent;
        }
        for index in superseded {
            self.current[self.all[index].place].retain(|it| *it != index);
        }
        self.all[partner].successor = Some(self.all.len());
        Arrival::New(self.add(Visit { snapshot: merged, ..visit }))
    }
}
