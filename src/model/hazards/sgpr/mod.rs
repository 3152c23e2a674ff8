//! gfx120x: once a vector instruction has read an SGPR, writes to its pair need a wait before any
//! read. No distance is known to be enough, so this is a forward analysis and not a search.

mod watch;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use self::watch::{Options, Watch, pair_bit, scalars};
use super::rule::{Asker, Cure, Rule, Special};
use super::{Hazard, HazardPass};
use crate::flow::{BlockId, Draft, InstrId, Place};
use crate::ir::Synthetic;
use crate::isa::{Depctr, DepctrField, Register, Trait};
use crate::model::register_map::RegisterMap;

/// For this many instructions after a write, reading it is an error rather than a warning.
const NEAR: usize = 10;

/// The analysis of one function.
pub(super) struct Watches {
    options: Options,
    at_entry: Vec<Watch>,
    /// The state before some instructions.
    checkpoints: FxHashMap<InstrId, Watch>,
}

impl Watches {
    /// `None` where the target does not have the hazard, or the function turns the rule off.
    pub fn solve(draft: &Draft<'_>) -> Option<Self> {
        let (function, attributes) = (draft.function, &draft.function.attributes);
        if !rule_for(None).targets.include(draft.target())
            || attributes.get("amdgpu-sgpr-hazard-wait") == Some("0")
        {
            return None;
        }
        let threshold = attributes
            .get("amdgpu-sgpr-hazard-mem-wait-cull-threshold")
            .and_then(|text| text.parse().ok());
        let options = Options {
            forget_at_calls: attributes.get("amdgpu-sgpr-hazard-boundary-cull").is_some(),
            forget_at_waits: attributes
                .get("amdgpu-sgpr-hazard-mem-wait-cull")
                .map(|_| threshold.unwrap_or(8)),
        };
        let mut at_entry = vec![Watch::default(); function.blocks.len()];
        if !attributes.convention.is_entry() && !options.forget_at_calls {
            at_entry[0].presumed = u64::MAX;
        }

        // Watching more can leave fewer writes pending, so the order of the visits shows in the
        // result. This is LLVM's order, which the common solver does not have.
        let mut at_exit = vec![Watch::default(); function.blocks.len()];
        let mut due = function.block_ids().rev().collect_vec();
        let mut is_due = vec![true; due.len()];
        while let Some(block) = due.pop() {
            is_due[block.index()] = false;
            let mut watch = at_entry[block.index()].clone();
            draft.block(block).for_each(|id| _ = watch.step(draft, id, &options));
            if watch == at_exit[block.index()] {
                continue;
            }
            for next in function.cfg.successors(block) {
                let entry = &mut at_entry[next.index()];
                let changed =
                    if next != BlockId::ENTRY && function.cfg.predecessors(next).nth(1).is_none() {
                        std::mem::replace(entry, watch.clone()) != watch
                    } else {
                        entry.join(&watch)
                    };
                if changed && !std::mem::replace(&mut is_due[next.index()], true) {
                    due.push(next);
                }
            }
            at_exit[block.index()] = watch;
        }
        Some(Self { options, at_entry, checkpoints: FxHashMap::default() })
    }

    /// Also keeps states inside long blocks, so that [`Self::pending`] is quick at any place.
    pub fn with_checkpoints(mut self, draft: &Draft<'_>) -> Self {
        const SPACING: usize = 128;
        for block in draft.function.block_ids() {
            let mut watch = self.at_entry[block.index()].clone();
            for (index, id) in draft.block(block).enumerate() {
                if index % SPACING == SPACING - 1 {
                    self.checkpoints.insert(id, watch.clone());
                }
                watch.step(draft, id, &self.options);
            }
        }
        self
    }

    /// The writes that are pending just before `place`, as hazards without a consumer yet.
    pub fn pending(
        &self,
        draft: &Draft<'_>,
        place: Place,
    ) -> Vec<(&'static Rule, InstrId, Register)> {
        let kept = draft
            .preceding(place)
            .find_map(|id| Some((Place::Before(id), self.checkpoints.get(&id)?)));
        let block = draft.block_at(place);
        let (start, watch) = kept.unwrap_or((draft.start(block), &self.at_entry[block.index()]));
        let mut watch = watch.clone();
        (draft.following(start).take_while(|id| Place::Before(*id) != place))
            .for_each(|id| _ = watch.step(draft, id, &self.options));
        let all = Watch::FIELDS.map(|field| {
            watch
                .writes(field)
                .iter()
                .map(|(register, writer)| (rule_for(Some(field)), writer, register))
                .collect_vec()
        });
        all.concat()
    }

    /// For each wait in the code, the hazards that it settles.
    pub fn credit_waits(&self, draft: &Draft<'_>) -> Vec<(InstrId, Hazard)> {
        let mut credited = Vec::new();
        for block in draft.function.block_ids() {
            let (mut watch, mut settled) = (self.at_entry[block.index()].clone(), Vec::new());
            for id in draft.block(block) {
                for field in Watch::FIELDS {
                    let drains = draft[id].depctr().is_some_and(|each| each.get(field) == 0);
                    if drains && !watch.writes(field).is_empty() {
                        settled.push((id, field, watch.writes(field).clone(), watch.read));
                    }
                }
                watch.step(draft, id, &self.options);
            }
            // Going backwards, the latest reader of a register to be seen is the first to come.
            let (mut readers, first) = (RegisterMap::default(), credited.len());
            for (seen, id) in draft.preceding(Place::End(block)).enumerate() {
                while let Some((_, field, writes, read)) = settled.pop_if(|(wait, ..)| *wait == id)
                {
                    let later =
                        writes.iter().flat_map(|(register, _)| readers.overlapping(register));
                    let (reader, write) = match later.max_by_key(|(_, reader)| *reader) {
                        Some((_, (_, reader))) => {
                            let read = scalars(&draft[reader], false);
                            (reader, read.iter().find_map(|each| writes.overlapping(*each).next()))
                        }
                        None => (draft.last(block).unwrap_or(id), writes.iter().next()),
                    };
                    credited.extend(write.map(|(register, writer)| {
                        (id, hazard(read, draft, reader, (field, writer, register)))
                    }));
                }
                if settled.is_empty() {
                    break;
                }
                scalars(&draft[id], false).iter().for_each(|it| readers.insert(*it, (seen, id)));
            }
            credited[first..].reverse();
        }
        credited
    }
}

/// `read` has the pairs that a vector instruction had read before `reader`.
fn hazard(
    read: u64,
    draft: &Draft<'_>,
    reader: InstrId,
    (field, writer, register): (DepctrField, InstrId, Register),
) -> Hazard {
    // Compilers differ on what else settles a write, so only the plain case is called certain.
    let mut between = draft.preceding(Place::Before(reader)).take(NEAR);
    let may_settle =
        |id: InstrId| draft[writer].is(Trait::Valu) && !draft[id].is(Trait::Valu | Trait::Sopp);
    let is_plain = between.find(|id| *id == writer || may_settle(*id)) == Some(writer);
    let is_certain = is_plain
        && read & pair_bit(register) != 0
        && draft[reader].is(Trait::Valu)
        && draft[reader].reads(register)
        && draft[writer].writes(register);
    let asker = if is_certain { Asker::Hardware } else { Asker::Llvm };
    Hazard {
        producer: Some(writer),
        register: Some(register),
        asker,
        ..Hazard::at(rule_for(Some(field)), reader)
    }
}

/// The record for waits on this counter, or for ceasing to watch.
fn rule_for(field: Option<DepctrField>) -> &'static Rule {
    let is_it = |rule: &&Rule| match &rule.cure {
        Cure::Depctr(fields) => fields.first().copied() == field,
        _ => field.is_none(),
    };
    let found =
        Rule::all().iter().filter(|rule| rule.special == Some(Special::WatchedSgpr)).find(is_it);
    found.expect("assets/rules/hazards.ron has a rule for each counter")
}

impl HazardPass<'_, '_> {
    pub(super) fn wait_for_watched_sgprs(&mut self) {
        let Some(watches) = Watches::solve(self.draft) else { return };
        for block in self.draft.function.block_ids() {
            let mut watch = watches.at_entry[block.index()].clone();
            for id in self.draft.block(block).collect_vec() {
                let read = watch.read;
                let demand = watch.step(self.draft, id, &watches.options);
                if demand.stop_watching && self.rewrites {
                    for _ in 0..self.draft.target().wave.lanes() / 8 {
                        self.add(
                            Place::Before(id),
                            Synthetic::DsNop,
                            &Hazard::at(rule_for(None), id),
                        );
                    }
                }
                let hazards =
                    demand.waits.iter().map(|wait| (wait.0, hazard(read, self.draft, id, *wait)));
                let asked = hazards.filter(|(_, hazard)| {
                    !self.askers.is_disjoint(Asker::Llvm | hazard.asker) && !self.is_allowed(hazard)
                });
                self.add_alu_wait(id, asked.collect());
            }
        }
    }

    /// Joins a wait that stands directly before `consumer`, if there is one.
    fn add_alu_wait(&mut self, consumer: InstrId, hazards: Vec<(DepctrField, Hazard)>) {
        if hazards.is_empty() {
            return;
        }
        let target = self.draft.target();
        let wanted = Depctr::draining(hazards.iter().map(|(field, _)| *field), target);
        let place = self.place_before(consumer);
        let previous = self.draft.preceding(place).find(|id| !self.draft[*id].is(Trait::Debug));
        let wait = match previous.and_then(|id| Some((id, self.draft[id].depctr()?))) {
            Some((id, present)) => {
                self.draft.replace(id, Synthetic::depctr(present.and(wanted, target)));
                id
            }
            None => self.draft.insert(place, Synthetic::depctr(wanted)),
        };
        for (_, hazard) in hazards {
            self.credit(wait, &hazard);
            self.record.found.push(hazard);
        }
    }
}
