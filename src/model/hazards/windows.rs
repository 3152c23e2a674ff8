//! The hazards that are open at a place: what the next instruction could still run into.

use super::clock::Clock;
use super::rule::{Authority, Between, Rule};
use super::sgpr::Watches;
use super::walk::{Paths, Step, walk_back};
use crate::flow::{Draft, InstrId, Place};
use crate::isa::Register;

/// A producer that is recent enough to matter to some consumer.
#[derive(Clone, Debug)]
pub(crate) struct Window {
    pub rule: &'static Rule,
    pub producer: InstrId,
    pub registers: Vec<Register>,
    /// How much distance is still missing; `None` if only a cure closes the window.
    pub remaining: Option<u32>,
}

/// Lists open windows, for as many places of one function as are asked for.
pub(crate) struct Windows {
    watches: Option<Watches>,
}

impl Windows {
    /// How far back a window that never expires is still shown.
    const LOOK_BACK: u32 = 32;

    pub fn new(draft: &Draft<'_>) -> Self {
        Self { watches: Watches::solve(draft).map(|watches| watches.with_checkpoints(draft)) }
    }

    /// The hardware's windows just before `place`, the longest first.
    pub fn open_at(&self, draft: &Draft<'_>, place: Place) -> Vec<Window> {
        let applies = |rule: &&Rule| {
            rule.targets.include(draft.target()) && !rule.asked_by.is_disjoint(Authority::MODEL)
        };
        let mut windows = Vec::new();
        for rule in Rule::all().iter().filter(applies).filter(|rule| {
            rule.special.is_none() && !matches!(rule.between, Some(Between::AtLeastOne(_)))
        }) {
            Self::add_windows(draft, place, rule, &mut windows);
        }
        let watched = self.watches.iter().flat_map(|watches| watches.pending(draft, place));
        windows.extend(watched.map(|(rule, producer, register)| Window {
            rule,
            producer,
            registers: vec![register],
            remaining: None,
        }));
        windows.sort_by_key(|window| (std::cmp::Reverse(window.remaining), window.producer));
        windows
    }

    fn add_windows(
        draft: &Draft<'_>,
        place: Place,
        rule: &'static Rule,
        windows: &mut Vec<Window>,
    ) {
        let target = &draft.target().at_its_strictest();
        walk_back(draft, place, Paths::All, (Clock::default(), 0), |id, (clock, steps), _| {
            let instruction = &draft[id];
            clock.stall_for(rule, instruction, target);
            let needed = rule.needed(instruction, None, target, Authority::Hardware);
            if clock.distance < needed
                && rule
                    .producer
                    .as_ref()
                    .is_some_and(|producer| producer.matches(instruction, target))
            {
                let exposed = rule.links.iter().flat_map(|(own, theirs)| {
                    theirs.of(instruction, None).filter(|register| own.could_select(*register))
                });
                let registers: Vec<_> = itertools::Itertools::unique(exposed).collect();
                let remaining = rule.distance.is_some().then_some(needed - clock.distance);
                match windows.iter_mut().find(|window| window.rule == rule && window.producer == id)
                {
                    Some(window) => window.remaining = window.remaining.max(remaining),
                    None if registers.is_empty() && !rule.links.is_empty() => {}
                    None => windows.push(Window { rule, producer: id, registers, remaining }),
                }
            }
            clock.pass(rule, instruction, target);
            *steps += u32::from(!rule.is_timed());
            let has_expired = rule.reach().is_some_and(|reach| clock.distance >= reach)
                || *steps >= Self::LOOK_BACK;
            if has_expired || rule.is_ended_by(instruction, target, true) {
                Step::Stop
            } else {
                Step::Continue
            }
        });
    }
}
