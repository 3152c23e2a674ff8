//! gfx120x: SGPRs that a vector instruction has read.
//!
//! - From such a read on the chip *watches* the register's pair, until a run of `ds_nop`s.
//! - A write to a watched pair is on its way until its counter is waited for, or until a buffer,
//!   image or scalar memory instruction issues.
//! - An ALU instruction must not read what is on its way, and nothing may be on its way when control
//!   leaves the function.
//!
//! No distance is known to be enough, so this is a forward analysis and not a search.

mod action;
mod watch;

use enumset::EnumSet;
use rustc_hash::FxHashMap;

pub(crate) use self::action::nops_to_forget;
use self::action::{Action, Port, scalars};
use self::watch::{Forgetting, Pairs, Watch, Write};
use super::{Authority, Cure, Hazard, Rule, Special};
use crate::flow::solver::{Reach, Solution};
use crate::flow::{Draft, InstrId, Place, solver};
use crate::isa::{DepctrField, Register, Trait};
use crate::model::register_map::RegisterMap;

/// For this many instructions after a write, reading it is an error rather than a warning.
const NEAR: usize = 10;

/// The analysis of one function.
pub(crate) struct Watches {
    forgetting: Forgetting,
    states: Solution<Watch>,
    /// The state before some instructions.
    checkpoints: FxHashMap<InstrId, Watch>,
}

/// What one instruction needs before it.
pub(crate) struct Demand {
    pub waits: Vec<(DepctrField, Hazard)>,
    /// The reason to end the watch here, if there is one.
    pub forgetting: Option<Hazard>,
}

impl Watches {
    /// `None` where the target does not have the hazard, or the function turns the rule off.
    pub fn solve(draft: &Draft<'_>) -> Option<Self> {
        let (cfg, attributes) = (&draft.function.cfg, &draft.function.attributes);
        if !rule_for(None).targets.include(draft.target())
            || attributes.get("amdgpu-sgpr-hazard-wait") == Some("0")
        {
            return None;
        }
        let (forgetting, mut initial) = (Forgetting::of(attributes), Watch::default());
        if !attributes.convention.is_entry() {
            initial.presume_all(&forgetting);
        }
        let states = solver::solve(cfg, Reach::Everywhere, initial, |block, _, watch| {
            draft.block(block).for_each(|id| _ = watch.step(draft, id, &forgetting));
        });
        Some(Self { forgetting, states, checkpoints: FxHashMap::default() })
    }

    /// Of each instruction that has any, in layout order.
    pub fn demands(&self, draft: &Draft<'_>) -> Vec<(InstrId, Demand)> {
        let mut all = Vec::new();
        for block in draft.function.block_ids() {
            let mut watch = self.states.at_entry(block);
            for id in draft.block(block) {
                let (pairs, missing) = (watch.pairs, watch.step(draft, id, &self.forgetting));
                if missing.forgetting || !missing.waits.is_empty() {
                    let wait = |write: Write| (write.port.field(), hazard(pairs, draft, id, write));
                    let waits = missing.waits.into_iter().map(wait).collect();
                    let forgetting = missing.forgetting.then(|| Hazard::at(rule_for(None), id));
                    all.push((id, Demand { waits, forgetting }));
                }
            }
        }
        all
    }

    /// Also keeps states inside long blocks, so that [`Self::pending`] is quick at any place.
    pub fn with_checkpoints(mut self, draft: &Draft<'_>) -> Self {
        const SPACING: usize = 128;
        for block in draft.function.block_ids() {
            let mut watch = self.states.at_entry(block);
            for (index, id) in draft.block(block).enumerate() {
                if index % SPACING == SPACING - 1 {
                    self.checkpoints.insert(id, watch.clone());
                }
                watch.step(draft, id, &self.forgetting);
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
            .find_map(|id| Some((Place::Before(id), self.checkpoints.get(&id)?.clone())));
        let block = draft.block_at(place);
        let (start, mut watch) = kept.unwrap_or((draft.start(block), self.states.at_entry(block)));
        (draft.following(start).take_while(|id| Place::Before(*id) != place))
            .for_each(|id| _ = watch.step(draft, id, &self.forgetting));
        let writes = EnumSet::<Port>::all().iter().flat_map(|port| watch.pending(port));
        writes.map(|it| (rule_for(Some(it.port.field())), it.writer, it.register)).collect()
    }

    /// For each wait in the code, the hazards that it settles.
    pub fn purposes(&self, draft: &Draft<'_>) -> Vec<(InstrId, Hazard)> {
        let mut found = Vec::new();
        for block in draft.function.block_ids() {
            let (mut watch, mut settled) = (self.states.at_entry(block), Vec::new());
            for id in draft.block(block) {
                if let Some(Action::Settles(ports)) = draft[id].depctr().and(Action::of(draft, id))
                {
                    let busy = ports.iter().filter(|port| !watch.writes[*port].is_empty());
                    settled.extend(
                        busy.map(|port| (id, port, watch.writes[port].clone(), watch.pairs)),
                    );
                }
                watch.step(draft, id, &self.forgetting);
            }
            // Going backwards, the latest reader of a register to be seen is the first to come.
            let (mut readers, first) = (RegisterMap::default(), found.len());
            for (seen, id) in draft.preceding(Place::End(block)).enumerate() {
                while let Some((_, port, writes, pairs)) = settled.pop_if(|(wait, ..)| *wait == id)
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
                    found.extend(write.map(|(register, writer)| {
                        (id, hazard(pairs, draft, reader, Write { port, writer, register }))
                    }));
                }
                if settled.is_empty() {
                    break;
                }
                scalars(&draft[id], false).iter().for_each(|it| readers.insert(*it, (seen, id)));
            }
            found[first..].reverse();
        }
        found
    }
}

/// `pairs` are those that were watched before `reader`.
fn hazard(
    pairs: Pairs,
    draft: &Draft<'_>,
    reader: InstrId,
    Write { port, writer, register }: Write,
) -> Hazard {
    // Compilers differ on what else settles a write, so only the plain case is called certain.
    let mut between = draft.preceding(Place::Before(reader)).take(NEAR);
    let may_settle =
        |id: InstrId| draft[writer].is(Trait::Valu) && !draft[id].is(Trait::Valu | Trait::Sopp);
    let is_plain = between.find(|id| *id == writer || may_settle(*id)) == Some(writer);
    let is_certain = is_plain
        && pairs.surely_have(register)
        && draft[reader].is(Trait::Valu)
        && draft[reader].reads(register)
        && draft[writer].writes(register);
    let authority = if is_certain { Authority::Hardware } else { Authority::Llvm };
    Hazard {
        producer: Some(writer),
        register: Some(register),
        authority,
        ..Hazard::at(rule_for(Some(port.field())), reader)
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
