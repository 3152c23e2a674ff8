//! A run that makes a fault. The solver's inputs are only a suggestion, since it takes shortcuts
//! round loops, so one wave is followed with them from the entry to the fault.

use super::review::Review;
use super::{Dependency, InFlight, Operation, Route};
use crate::flow::BlockId;
use crate::model::possible::Passage;
use crate::values::{Answer, Budget, Given, Input};

/// More inputs than this are no help to a reader.
const MOST_INPUTS: usize = 6;

/// How many blocks one run is followed through.
const LONGEST_RUN: usize = 2000;

impl Review<'_> {
    /// What to say of a finding's path. If no run takes `route`, it becomes one that a run may.
    pub fn example(
        &mut self,
        dependency: Dependency,
        route: &mut Option<Route>,
        budget: &mut Budget,
    ) -> Passage {
        let answer = self.passage(dependency, route);
        let is_in_loop = self
            .draft
            .function
            .cfg
            .loops()
            .innermost(self.draft.block_of(dependency.consumer))
            .is_some();
        let found = match &answer {
            Answer::Possible { inputs, .. }
                if inputs.len() <= MOST_INPUTS && (is_in_loop || !inputs.is_empty()) =>
            {
                self.follow(dependency, inputs.clone(), budget)
            }
            _ => None,
        };
        found.unwrap_or((&answer).into())
    }

    /// Where the inputs leave a choice, it heads for the producer, and from there for the consumer.
    fn follow(
        &self,
        dependency: Dependency,
        mut inputs: Vec<(Input, u32)>,
        budget: &mut Budget,
    ) -> Option<Passage> {
        let (draft, cfg) = (&self.draft, &self.draft.function.cfg);
        let (producer, consumer) = (dependency.operation.producer, dependency.consumer);
        budget.spend(500 + 2 * cfg.len()).ok()?;
        let distances = [producer, consumer].map(|id| cfg.distances_to([draft.block_of(id)]));
        let issued = self
            .issued_by(producer)
            .into_iter()
            .find(|it| it.is_instance_of(dependency.operation))?;
        let given = Given { inputs: inputs.iter().copied().collect(), ..Given::default() };
        let (mut run, mut path) = (self.runs.run(&given), vec![BlockId::ENTRY]);
        let (mut pending, mut state) = (Vec::<Operation>::new(), InFlight::default());
        while path.len() < LONGEST_RUN {
            let block = *path.last()?;
            budget.spend(50 + draft.function[block].instructions.len()).ok()?;
            for id in draft.block(block) {
                let mut is_hit = false;
                pending.retain_mut(|operation| {
                    let (hit, lasts) = state.carry(draft, &self.modes, operation, id);
                    is_hit |= hit.is_some();
                    lasts
                });
                if is_hit && id == consumer {
                    inputs.sort_unstable();
                    let trip = cfg.loops().trip_at_end_of(&path).map(|(_, trip)| trip);
                    return (!inputs.is_empty() || trip > Some(1))
                        .then_some(Passage::Taken { inputs, trip });
                }
                pending.extend((id == producer && !pending.contains(&issued)).then_some(issued));
            }
            let distance =
                |next: &BlockId| distances[usize::from(!pending.is_empty())][next.index()];
            let mut ways: Vec<_> =
                cfg.successors(block).filter(|next| distance(next).is_some()).collect();
            ways.sort_by_key(distance);
            let next = ways.into_iter().find(|next| run.can_go_to(*next, budget))?;
            run.go_to(next, true);
            path.push(next);
        }
        None
    }
}
