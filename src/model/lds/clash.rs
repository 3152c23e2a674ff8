//! Whether two accesses that no barrier puts in order are a race.

use std::collections::BTreeMap;
use std::rc::Rc;

use enum_map::EnumMap;
use fixedbitset::FixedBitSet;
use itertools::Itertools;

use super::access::Access;
use super::barriers::Batch;
use super::outcome::{Cure, Doubt, Early, Race, Side, Unsure};
use super::shape::Effect;
use super::snapshot::{Flight, Snapshot};
use crate::flow::InstrId;
use crate::values::{Exhausted, Group, Input, Term};

/// No more pairs than this are listed. One missing barrier can make thousands.
pub(crate) const MOST_RACES: usize = 200;

/// A search that only has to say whether there is anything to confirm stops at so many.
const MOST_SUSPECTS: usize = 24;

/// Of the lanes that two accesses meet in, so many are tried for a witness.
const MOST_TRIES: usize = 8;

/// Two lanes that touch the same byte.
#[derive(Clone, Copy)]
struct Contact {
    lanes: [u32; 2],
    address: u32,
    /// Which part of each access, if both touch just the same bytes.
    parts: Option<[usize; 2]>,
}

/// What a search has found so far.
#[derive(Default)]
pub(super) struct Clashes {
    /// Whether the search merges nothing, so that its clashes can be races.
    pub is_exact: bool,
    /// The bytes of LDS that the kernel is sure to have.
    pub declared: Option<u32>,
    /// Both by the pair of instructions, the lower first.
    pub races: BTreeMap<[InstrId; 2], Race>,
    pub suspects: BTreeMap<[InstrId; 2], Doubt>,
    /// By the later access, and then the transfer.
    pub early: BTreeMap<[InstrId; 2], Early>,
    /// The first access whose address is not known, and that may meet another.
    pub unplaced: Option<Doubt>,
    /// Whether such an address grows with a loop, so that its first trips are known.
    pub has_counted_addresses: bool,
    seen: EnumMap<Effect, FixedBitSet>,
}

impl Clashes {
    pub fn new(is_exact: bool, declared: Option<u32>) -> Self {
        Self { is_exact, declared, ..Self::default() }
    }

    /// `new` has what each wave does in this step.
    pub fn check(
        &mut self,
        group: &mut Group<'_>,
        snapshot: &Snapshot,
        new: &[Batch],
    ) -> Result<(), Exhausted> {
        let batches = || snapshot.barriers.lingering.iter().chain(new);
        let all = || batches().flat_map(|batch| &*batch.accesses);
        if all().all(|access| access.shape.effect == Effect::Read) {
            return Ok(());
        }
        let end = all().map(|access| access.footprint.bytes.end()).max().unwrap_or(0);
        for set in self.seen.values_mut() {
            set.clear();
            set.grow(end as usize);
        }
        let waves = batches().map(|batch| batch.wave).sorted_unstable().dedup();
        for wave in waves {
            let own = || batches().enumerate().filter(|(_, batch)| batch.wave == wave);
            for (index, batch) in own() {
                let old = snapshot.barriers.lingering.len();
                let is_unordered = |(at, other): &(usize, &Batch)| {
                    let (earlier, later) =
                        if *at < index { (*other, batch) } else { (batch, *other) };
                    other.wave < wave
                        && index.max(*at) >= old
                        && earlier.news.known_by >> later.wave & 1 == 0
                };
                for access in batch.accesses.iter().filter(|it| self.is_contested(it)).collect_vec()
                {
                    for (at, other) in batches().enumerate().filter(is_unordered) {
                        group.spend(1 + other.accesses.len() / 8)?;
                        for rival in other.accesses.iter().filter(|it| may_meet(it, access)) {
                            self.examine(
                                group,
                                snapshot,
                                [(rival, at < old), (access, index < old)],
                            )?;
                        }
                    }
                }
            }
            for access in own().flat_map(|(_, batch)| &*batch.accesses) {
                let (ranges, set) =
                    (access.footprint.bytes.ranges(), &mut self.seen[access.shape.effect]);
                ranges.iter().for_each(|it| set.insert_range(it.start as usize..it.end as usize));
                group.spend(1 + ranges.len() / 16)?;
            }
        }
        Ok(())
    }

    fn is_contested(&self, access: &Access) -> bool {
        let mut rivals =
            self.seen.iter().filter(|(effect, _)| effect.clashes_with(access.shape.effect));
        let ranges = access.footprint.bytes.ranges();
        rivals.any(|(_, set)| {
            ranges.iter().any(|it| set.contains_any_in_range(it.start as usize..it.end as usize))
        })
    }

    /// Each access comes with whether it is from an earlier step.
    fn examine(
        &mut self,
        group: &mut Group<'_>,
        snapshot: &Snapshot,
        mut both: [(&Rc<Access>, bool); 2],
    ) -> Result<(), Exhausted> {
        let are_in_loops = both.iter().all(|(it, _)| it.trip.is_some());
        both.sort_by_key(|(it, is_old)| {
            (!is_old, it.passed.is_empty(), it.trip.filter(|_| are_in_loops), it.at)
        });
        let pair @ [first, second] = both.map(|(access, _)| &**access);
        let key = [first.at.min(second.at), first.at.max(second.at)];
        let cure =
            first.passed.last().filter(|_| second.passed.is_empty()).map(|&(before, count)| Cure {
                before,
                tally: first.shape.line.tally,
                count: count.into(),
            });
        let is_known = match self.races.get(&key) {
            // Another run may need a stricter wait, or a barrier.
            Some(race) => race.cure.is_none_or(|old| {
                !second.passed.is_empty()
                    || cure.is_some_and(|new| new.before != old.before || new.count >= old.count)
            }),
            None if self.is_exact => self.races.len() >= MOST_RACES,
            None => self.suspects.contains_key(&key) || self.suspects.len() >= MOST_SUSPECTS,
        };
        let is_related = are_related(pair, false);
        let is_counted =
            |it: &&Access| it.footprint.address.strides.iter().all(|it| it.most.is_none());
        self.has_counted_addresses |= !is_related && pair.iter().all(is_counted);
        // Two that are both in flight from before have been held against each other already.
        let is_known = is_known || (!second.passed.is_empty() && !first.passed.is_empty());
        if is_known || (!is_related && (self.is_exact || self.unplaced.is_some())) {
            return Ok(());
        }
        let mut conditions = snapshot.assumed.clone();
        conditions.extend([first.guard, second.guard]);
        if !group.may_hold(&conditions) {
            return Ok(());
        }
        let doubt = |what, [at, other]: [&Access; 2]| Doubt {
            what,
            at: Some(at.at),
            other: Some(other.at),
        };
        if !is_related {
            let is_first = !(first.is_exact && first.footprint.is_known());
            self.unplaced =
                Some(doubt(Unsure::Address, if is_first { pair } else { [second, first] }));
            return Ok(());
        }
        let mut contacts = contacts(group, pair)?;
        contacts.retain(|contact| group.spend(0).is_err() || !is_broadcast(group, pair, contact));
        group.spend(0)?;
        if contacts.is_empty() {
            return Ok(());
        } else if self.is_exact {
            let race = self.confirm(group, snapshot, pair, &contacts, cure);
            self.races.extend(race.map(|race| (key, race)));
        } else if lanes_may_be_active(group, pair, &contacts, conditions) {
            let are_writes = pair.iter().all(|it| it.shape.effect == Effect::Write);
            self.suspects.insert(
                key,
                doubt(if are_writes { Unsure::Value } else { Unsure::Path }, [second, first]),
            );
        }
        Ok(())
    }

    fn confirm(
        &self,
        group: &mut Group<'_>,
        snapshot: &Snapshot,
        pair: [&Access; 2],
        contacts: &[Contact],
        cure: Option<Cure>,
    ) -> Option<Race> {
        let inside = contacts.iter().filter(|it| self.declared.is_none_or(|end| it.address < end));
        let contact = *inside.take(MOST_TRIES).find(|it| may_differ(group, pair, it))?;
        let inputs = witness(group, snapshot, pair, contact, Term::ONE, true)?;
        let [first, second] = pair.map(|it| &it.footprint.bytes);
        let shared = match pair[0].footprint.is_known() {
            true => first.shared_with(second).collect_vec(),
            false => vec![contact.address..contact.address + 1; 1],
        };
        let side = |index: usize| {
            let Access { at, wave, trip, barriers, shape, .. } = *pair[index];
            Side {
                at,
                effect: shape.effect,
                is_transfer: shape.is_transfer,
                wave,
                lane: contact.lanes[index],
                trip,
                barriers,
            }
        };
        Some(Race {
            sides: [0, 1].map(side),
            address: contact.address,
            shared: (
                shared.first()?.start,
                shared.last()?.end - 1,
                shared.iter().map(|it| it.end - it.start).sum(),
            ),
            inputs,
            passed: pair[0].passed.iter().map(|(barrier, _)| *barrier).collect(),
            cure,
        })
    }

    /// For a transfer in flight, and a later access of the same wave.
    pub fn check_own(
        &mut self,
        group: &mut Group<'_>,
        snapshot: &Snapshot,
        flight: &Flight,
        later: &Access,
    ) -> Result<(), Exhausted> {
        let pair = [&*flight.access, later];
        let (before, count) = pair[0].passed.last().copied().unwrap_or((later.at, flight.younger));
        let cure = Cure { before, tally: pair[0].shape.line.tally, count: count.into() };
        let key = [later.at, pair[0].at];
        let is_known = self
            .early
            .get(&key)
            .is_some_and(|it| it.cure.before != before || it.cure.count <= cure.count);
        let mut conditions = snapshot.assumed.clone();
        conditions.extend([pair[0].guard, flight.still, later.guard]);
        if is_known || !may_meet(pair[0], later) || !group.may_hold(&conditions) {
            return Ok(());
        }
        let is_related = are_related(pair, true);
        let mut contacts = if is_related { contacts(group, pair)? } else { Vec::new() };
        if are_related(pair, false) {
            if contacts.is_empty() || !lanes_may_be_active(group, pair, &contacts, conditions) {
                return Ok(());
            }
        } else {
            // Only one lane's unknowns are sure to be the same in both.
            contacts.retain(|contact| contact.lanes[0] == contact.lanes[1]);
        }
        let contact = contacts.first().filter(|_| self.is_exact && flight.is_sure);
        let is_certain = contact
            .is_some_and(|it| witness(group, snapshot, pair, *it, flight.still, false).is_some());
        if is_certain || !self.is_exact {
            let address = contact.filter(|_| later.footprint.is_known()).map(|it| it.address);
            let effect = later.shape.effect;
            self.early.insert(
                key,
                Early { transfer: pair[0].at, at: later.at, cure, effect, is_certain, address },
            );
        }
        Ok(())
    }
}

fn may_meet(a: &Access, b: &Access) -> bool {
    let remainders = [a, b].map(|it| it.footprint.address.remainders.filter(|_| !it.is_blurred));
    let are_apart = matches!(remainders, [Some(a), Some(b)] if a.0 == b.0 && a.1 & b.1 == 0);
    a.shape.effect.clashes_with(b.shape.effect)
        && !are_apart
        && a.footprint.bytes.meets(&b.footprint.bytes)
}

/// Whether the two addresses are known, or at least their distance is.
fn are_related([a, b]: [&Access; 2], in_one_lane: bool) -> bool {
    let strides = &a.footprint.address.strides;
    let are_shared =
        !a.is_blurred && !b.is_blurred && strides.iter().all(|it| in_one_lane || it.is_uniform);
    a.is_exact
        && b.is_exact
        && *strides == b.footprint.address.strides
        && (strides.is_empty() || are_shared)
}

fn contacts(group: &mut Group<'_>, [a, b]: [&Access; 2]) -> Result<Vec<Contact>, Exhausted> {
    let [own, mut theirs] = [a, b].map(|it| {
        let parts = (0..it.footprint.parts.len()).cycle();
        it.footprint
            .pieces()
            .zip(parts)
            .map(|((lane, start, width), part)| (i64::from(start as i32), width, lane, part))
            .collect_vec()
    });
    theirs.sort_unstable();
    let widest = theirs.iter().map(|it| i64::from(it.1)).max().unwrap_or(0);
    let (end, mut all) = (i64::from(a.footprint.bytes.end()), Vec::new());
    for (start, width, lane, part) in own {
        let near = theirs[theirs.partition_point(|it| it.0 + widest <= start)..].iter();
        for other in near
            .take_while(|it| it.0 < start + i64::from(width))
            .filter(|it| it.0 + i64::from(it.1) > start)
        {
            let (address, is_same) = (start.max(other.0), (start, width) == (other.0, other.1));
            if !a.footprint.is_known() || (0..end).contains(&address) {
                let parts = is_same.then_some([part, other.3]);
                all.push(Contact { lanes: [lane, other.2], address: address as u32, parts });
            }
        }
    }
    group.spend(16 + all.len() / 4).map(|()| all)
}

/// What the two lanes store, word beside word. `None` if those cannot be compared.
fn stored(group: &mut Group<'_>, pair: [&Access; 2], contact: &Contact) -> Option<Vec<[Term; 2]>> {
    let (parts, [a, b]) = (contact.parts?, pair.map(|it| &group.draft[it.at]));
    let are_alike = match pair[0].shape.is_transfer || pair[1].shape.is_transfer {
        true => {
            a.opcode == b.opcode
                && a.values()
                    .filter_map(|it| it.1.constant())
                    .eq(b.values().filter_map(|it| it.1.constant()))
        }
        false => a.opcode.name.contains("_HI") == b.opcode.name.contains("_HI"),
    };
    let words = |index: usize| {
        let Access { values, footprint, shape, .. } = pair[index];
        let each = values.len() / if shape.is_transfer { 1 } else { footprint.parts.len() };
        values.iter().skip(if shape.is_transfer { 0 } else { each * parts[index] }).take(each)
    };
    let in_lanes = |(a, b): (&Term, &Term)| {
        [group.in_lane(*a, contact.lanes[0]), group.in_lane(*b, contact.lanes[1])]
    };
    let is_traced = pair.iter().all(|it| !it.values.is_empty());
    (are_alike && is_traced).then(|| words(0).zip(words(1)).map(in_lanes).collect())
}

/// Several waves storing one value to one address is how compilers broadcast.
fn is_broadcast(group: &mut Group<'_>, pair: [&Access; 2], contact: &Contact) -> bool {
    stored(group, pair, contact).is_some_and(|words| words.iter().all(|[a, b]| a == b))
}

/// One instruction that stores to one address in two waves is taken for a broadcast, unless what it
/// stores is traced to different sources.
fn may_differ(group: &mut Group<'_>, pair: [&Access; 2], contact: &Contact) -> bool {
    let is_repeated =
        pair[0].at == pair[1].at && pair[0].trip == pair[1].trip && contact.parts.is_some();
    let words = is_repeated.then(|| stored(group, pair, contact).unwrap_or_default());
    words.is_none_or(|words| {
        words.iter().any(|both| both[0] != both[1] && both.iter().all(|it| group.is_traced(*it)))
    })
}

fn lanes_may_be_active(
    group: &mut Group<'_>,
    pair: [&Access; 2],
    contacts: &[Contact],
    mut conditions: Vec<Term>,
) -> bool {
    let mut masks = pair.map(|it| it.exec);
    if pair[0].wave == pair[1].wave && contacts.iter().all(|it| it.lanes[0] == it.lanes[1]) {
        masks = [[0, 1].map(|half| group.both(masks[0][half], masks[1][half])); 2];
    }
    let active = [0, 1].map(|index| {
        let lanes = contacts.iter().fold(0, |lanes, contact| lanes | 1 << contact.lanes[index]);
        group.has_any_lane(masks[index], lanes)
    });
    conditions.extend(active);
    let are_masked = active.iter().any(|it| *it != Term::ONE && group.is_settled_by_launch(*it));
    group.may_hold(&conditions) && !(are_masked && group.example(&conditions) == Ok(None))
}

/// Inputs with which both lanes touch the byte, if the launch alone can see to that.
fn witness(
    group: &mut Group<'_>,
    snapshot: &Snapshot,
    pair: [&Access; 2],
    contact: Contact,
    more: Term,
    needs_address: bool,
) -> Option<Vec<(Input, u32)>> {
    let mut conditions = vec![more];
    for (access, lane) in pair.into_iter().zip(contact.lanes) {
        let address = &access.footprint.address;
        conditions.extend([access.guard, group.has_any_lane(access.exec, 1 << lane)]);
        if let Some((unknown, bits)) = address.remainders {
            conditions.push(group.has_remainder(unknown, bits));
        }
        let unknowns = address.strides.iter().filter(|_| needs_address);
        conditions.extend(unknowns.map(|stride| group.equals(stride.of, 0)).collect_vec());
    }
    let is_sure = !snapshot.is_speculative
        && pair.iter().all(|it| !it.is_blurred)
        && conditions.iter().all(|it| group.is_settled_by_launch(*it));
    conditions.extend(&snapshot.assumed);
    is_sure.then(|| group.example(&conditions).ok().flatten()).flatten()
}
