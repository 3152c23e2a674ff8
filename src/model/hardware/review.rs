//! Asks of each fault whether a run can make it, and whether it concerns the pending lanes.
//!
//! Where paths join, the state names only some of the producers. So an instruction is cleared only
//! when every operation of the function that it could run into has been followed to it in vain.

use std::rc::Rc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::modes::Modes;
use super::{Certainty, Dependency, Hardware, InFlight, Operation, Route};
use crate::flow::{Draft, InstrId, Ruling};
use crate::ir::Instruction;
use crate::isa::Trait;
use crate::model::possible::ways_from;
use crate::values::{Answer, Exhausted, Overlap, Runs, Ways};

/// Where one operation may be in flight, and who runs into it there.
struct Flight {
    ways: Ways,
    /// By consumer, each with its node.
    hits: FxHashMap<InstrId, Vec<(u32, Dependency)>>,
}

/// What becomes of one dependency.
#[derive(Clone)]
enum Outcome {
    /// It stands, as this. The lanes may have made it certain.
    Stands(Dependency, Answer),
    Cleared(Ruling),
}

pub(crate) struct Review<'f> {
    pub(super) runs: Rc<Runs<'f>>,
    /// Without any rulings.
    pub(super) draft: Draft<'f>,
    pub(super) modes: Modes,
    /// Every operation of the function, as it is issued.
    operations: Option<Rc<[Operation]>>,
    flights: FxHashMap<Operation, Result<Rc<Flight>, Exhausted>>,
    /// By consumer: the gravest dependency that stands, or why none does.
    outcomes: FxHashMap<InstrId, Outcome>,
    pub rulings: FxHashMap<InstrId, Ruling>,
}

/// Whether it is an error or a warning, or could become one by its lanes.
fn is_doubted(dependency: &Dependency) -> bool {
    dependency.operation.certainty <= Certainty::OtherLanes
}

impl<'f> Review<'f> {
    /// The state of `draft` once it has the review's rulings. Without a fault there is no review.
    pub fn solve(draft: &Draft<'f>, runs: Option<&Rc<Runs<'f>>>) -> (Hardware, Option<Self>) {
        let mut review = None;
        let hardware = Hardware::solve_with(draft, &mut |modes, unmet| {
            let runs = runs.filter(|_| unmet.iter().any(is_doubted))?;
            review.get_or_insert_with(|| Self::new(runs.clone(), draft, modes)).rule_on(unmet)
        });
        (hardware, review)
    }

    fn new(runs: Rc<Runs<'f>>, draft: &Draft<'f>, modes: &Modes) -> Self {
        let (operations, flights, outcomes, rulings) = Default::default();
        Self {
            runs,
            draft: draft.clone(),
            modes: modes.clone(),
            operations,
            flights,
            outcomes,
            rulings,
        }
    }

    /// `unmet` is what one instruction runs into on some paths. The ruling holds for all paths.
    fn rule_on(&mut self, unmet: &[Dependency]) -> Option<Ruling> {
        let first = *unmet.iter().min_by_key(|each| each.gravity(&self.draft))?;
        let consumer = first.consumer;
        if !self.outcomes.contains_key(&consumer) {
            let outcome = match self.outcome(first) {
                outcome @ Outcome::Stands(it, _) if it.is_proven(&self.draft) && it == first => {
                    outcome
                }
                outcome => self.gravest(consumer).unwrap_or(outcome.or_undecided(first)),
            };
            let ruling = match &outcome {
                Outcome::Cleared(ruling) => Some(*ruling),
                Outcome::Stands(it, _) => self.is_by_lanes(it).then_some(Ruling::SameLanes),
            };
            self.rulings.extend(ruling.map(|ruling| (consumer, ruling)));
            self.outcomes.insert(consumer, outcome);
        }
        self.rulings.get(&consumer).copied()
    }

    /// Puts a dependency that a run can make at the head of `unmet`, which has the gravest first.
    pub(super) fn lead(&mut self, unmet: &mut Vec<Dependency>) {
        let Some(Outcome::Stands(lead, _)) = self.outcomes.get(&unmet[0].consumer).cloned() else {
            return;
        };
        let is_same = |it: &Dependency| it.operation.is_instance_of(lead.operation);
        if !is_same(&unmet[0])
            && !matches!(self.outcome(unmet[0]), Outcome::Stands(it, _) if it.operation.certainty <= lead.operation.certainty)
        {
            unmet.retain(|each| !is_same(each));
            unmet.insert(0, lead);
        }
    }

    /// What is known of a run that makes a dependency, and the route of one if `route` is none's.
    pub(super) fn passage(&mut self, dependency: Dependency, route: &mut Option<Route>) -> Answer {
        let Outcome::Stands(_, answer) = self.outcome(dependency) else {
            return Answer::Impossible;
        };
        let (Some(shortest), Answer::Possible { path, .. }) = (route.as_ref(), &answer) else {
            return answer;
        };
        match self.runs.take_path(&shortest.blocks) {
            Answer::Impossible if !path.is_empty() => {
                *route = Some(Route::along(&self.draft, &dependency, path.clone()));
                answer
            }
            own @ Answer::Possible { .. } => own,
            _ => answer,
        }
    }

    /// The operations that an instruction starts.
    pub(super) fn issued_by(&self, producer: InstrId) -> Vec<Operation> {
        let mut state = InFlight::default();
        state.leave(&self.draft, &self.modes, producer, &[]);
        state.operations
    }

    fn is_by_lanes(&mut self, dependency: &Dependency) -> bool {
        let has_changed = dependency.operation.has_mask_changed;
        has_changed && dependency.operation.certainty == Certainty::Certain && {
            let hits = self.hits(*dependency).unwrap_or_default();
            hits.iter().all(|(_, each)| each.operation.certainty > Certainty::Certain)
        }
    }

    /// Over all the operations of the function.
    fn gravest(&mut self, consumer: InstrId) -> Result<Outcome, Exhausted> {
        let operations = self.operations.clone().unwrap_or_else(|| {
            self.draft
                .ids()
                .flat_map(|id| self.issued_by(id))
                .filter(|it| it.certainty == Certainty::Certain)
                .collect()
        });
        self.runs.spend(self.operations.insert(operations.clone()).len() / 8)?;
        let (mut candidates, mut ruling) = (Vec::new(), Ruling::Impossible);
        for operation in operations.iter() {
            if let Some(conflict) = operation.conflict(&self.draft, consumer, &self.draft[consumer])
            {
                let hits =
                    self.hits(conflict)?.into_iter().map(|(_, each)| each).filter(is_doubted);
                candidates.extend(
                    hits.sorted_by_key(|it| it.gravity(&self.draft))
                        .dedup_by(|a, b| a.operation.certainty == b.operation.certainty),
                );
            }
        }
        candidates.sort_by_key(|each| each.gravity(&self.draft));
        let mut standing = None;
        for candidate in candidates {
            match self.outcome(candidate) {
                outcome @ Outcome::Stands(it, _)
                    if it.operation.certainty < Certainty::OtherLanes =>
                {
                    return Ok(outcome);
                }
                outcome @ Outcome::Stands(..) => standing = standing.or(Some(outcome)),
                Outcome::Cleared(Ruling::OtherLanes) => ruling = Ruling::OtherLanes,
                Outcome::Cleared(_) => {}
            }
        }
        Ok(standing.unwrap_or(Outcome::Cleared(ruling)))
    }

    fn outcome(&mut self, dependency: Dependency) -> Outcome {
        self.try_outcome(dependency).unwrap_or(Outcome::Stands(dependency, Answer::Undecided))
    }

    fn try_outcome(&mut self, mut dependency: Dependency) -> Result<Outcome, Exhausted> {
        let Dependency { operation: Operation { producer, certainty, .. }, consumer, .. } =
            dependency;
        let block = self.draft.block_of(consumer);
        if certainty == Certainty::Certain
            && producer < consumer
            && self.draft.block_of(producer) == block
        {
            return Ok(Outcome::of(dependency, self.runs.reach(block)));
        }
        let Some(flight) = self.flight(dependency)? else {
            return Ok(Outcome::of(dependency, Answer::PLAIN));
        };
        let hits = flight.hits.get(&consumer).into_iter().flatten();
        // One that its lanes have made certain was less than that when it was traced.
        let least = hits
            .clone()
            .map(|(_, it)| it.operation.certainty)
            .min()
            .filter(|it| *it <= Certainty::OtherLanes);
        let level = least.map_or(certainty, |least| certainty.max(least));
        let goals = hits
            .filter(|(_, it)| it.operation.certainty <= level)
            .map(|(node, _)| *node)
            .collect_vec();
        let answer = self.runs.take(&flight.ways, &goals);
        if level == Certainty::OtherLanes
            && matches!(answer, Answer::Possible { .. })
            && keeps_to_its_lanes(&self.draft[consumer])
        {
            match self.runs.overlap(&flight.ways, &goals, producer, consumer) {
                Ok(Overlap::Never) => return Ok(Outcome::Cleared(Ruling::OtherLanes)),
                Ok(Overlap::Always) => dependency.operation.certainty = Certainty::Certain,
                Ok(Overlap::Unknown) | Err(Exhausted) => {}
            }
        }
        Ok(Outcome::of(dependency, answer))
    }

    fn hits(&mut self, dependency: Dependency) -> Result<Vec<(u32, Dependency)>, Exhausted> {
        let flight = self.flight(dependency)?;
        Ok(flight.and_then(|it| it.hits.get(&dependency.consumer).cloned()).unwrap_or_default())
    }

    fn flight(&mut self, dependency: Dependency) -> Result<Option<Rc<Flight>>, Exhausted> {
        let mut issued = self.issued_by(dependency.operation.producer).into_iter();
        let Some(operation) = issued.find(|it| it.is_instance_of(dependency.operation)) else {
            return Ok(None);
        };
        let Self { runs, draft, modes, flights, .. } = self;
        let trace = || {
            let (mut hits, mut state) = (FxHashMap::<_, Vec<_>>::default(), InFlight::default());
            let ways =
                ways_from(runs, draft, operation.producer, operation, |node, operation, id| {
                    let (hit, lasts) = state.carry(draft, modes, operation, id);
                    hit.into_iter().for_each(|hit| hits.entry(id).or_default().push((node, hit)));
                    lasts
                })?;
            Ok(Rc::new(Flight { ways, hits }))
        };
        flights.entry(operation).or_insert_with(trace).clone().map(Some)
    }
}

impl Outcome {
    fn of(dependency: Dependency, answer: Answer) -> Self {
        match answer {
            Answer::Impossible => Self::Cleared(Ruling::Impossible),
            answer => Self::Stands(dependency, answer),
        }
    }

    /// For when the other operations could not be looked at.
    fn or_undecided(self, dependency: Dependency) -> Self {
        match self {
            Self::Cleared(_) => Self::Stands(dependency, Answer::Undecided),
            stands => stands,
        }
    }
}

/// Whether each of its lanes touches only its own part of a register.
fn keeps_to_its_lanes(instruction: &Instruction) -> bool {
    let across =
        Trait::Dpp | Trait::Permlane | Trait::ReadLane | Trait::ReadFirstLane | Trait::WriteLane;
    let in_groups = Trait::Mai | Trait::Wmma | Trait::Swmmac | Trait::Vinterp | Trait::Image;
    let is_plain = instruction.is(Trait::Valu)
        || (instruction.is(Trait::Vmem | Trait::Ds) && instruction.is(Trait::Load | Trait::Store));
    is_plain && !instruction.is(across | in_groups)
}
