//! Keeps the pass linear: most instructions are no consumer of any rule, and for most of the rest
//! no producer is near, so that no search is needed.

use rustc_hash::FxHashMap;

use super::rule::{Asker, Measure, Rule, Special};
use crate::isa::{Target, Traits};
use crate::program::{Function, Instruction};

/// A set of rules, by their positions in [`Index::rules`].
type RuleSet = u64;

pub(super) struct Index {
    target: Target,
    rules: Vec<&'static Rule>,
    /// The rules that an instruction with these traits can be the producer and the consumer of.
    roles: FxHashMap<Traits, (RuleSet, RuleSet)>,
    /// The rules with a producer somewhere in the function, or with none to look for.
    possible: RuleSet,
    /// How many wait states each rule stays open for; `None` where they are not what it counts.
    windows: Vec<Option<u32>>,
    /// Wait states since the start of the block, and for each rule the time until which it is open.
    clock: u32,
    open_until: Vec<u32>,
}

fn members(mut set: RuleSet) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = set.trailing_zeros();
        set &= set.checked_sub(1)?;
        Some(lowest as usize)
    })
}

impl Index {
    pub fn new(function: &Function, askers: enumset::EnumSet<Asker>) -> Self {
        let applies = |rule: &&Rule| {
            rule.targets.include(&function.target)
                && !rule.asked_by.is_disjoint(askers)
                && rule.special != Some(Special::WatchedSgpr)
        };
        let rules: Vec<_> = Rule::all().iter().filter(applies).collect();
        let window = |rule: &&Rule| {
            let is_timed = matches!(rule.counting, Measure::WaitStates) && rule.special.is_none();
            rule.reach().filter(|_| is_timed)
        };
        let mut index = Self {
            target: function.target,
            windows: rules.iter().map(window).collect(),
            open_until: vec![0; rules.len()],
            possible: (0..)
                .zip(&rules)
                .map(|(bit, rule)| RuleSet::from(rule.special.is_some()) << bit)
                .sum(),
            rules,
            roles: FxHashMap::default(),
            clock: 0,
        };
        for instruction in &function.instructions {
            index.possible |= index.roles_of(instruction).0;
        }
        index
    }

    fn roles_of(&mut self, instruction: &Instruction) -> (RuleSet, RuleSet) {
        *self.roles.entry(instruction.traits).or_insert_with(|| {
            let may_match = |pattern: &super::pattern::Pattern| {
                pattern.decided_by(instruction.traits, &self.target) != Some(false)
            };
            (0..).zip(&self.rules).fold((0, 0), |(producer, consumer), (bit, rule)| {
                let produces = rule.producer.as_ref().is_some_and(may_match);
                (
                    producer | RuleSet::from(produces) << bit,
                    consumer | RuleSet::from(may_match(&rule.consumer)) << bit,
                )
            })
        })
    }

    /// Anything may have come just before a block.
    pub fn enter_block(&mut self) {
        self.clock = 0;
        for (until, window) in self.open_until.iter_mut().zip(&self.windows) {
            *until = window.unwrap_or(u32::MAX);
        }
    }

    /// The rules that `instruction` might break if it came next, in their order.
    pub fn candidates(
        &mut self,
        instruction: &Instruction,
    ) -> smallvec::SmallVec<[&'static Rule; 8]> {
        let open = members(self.roles_of(instruction).1 & self.possible)
            .filter(|bit| self.clock < self.open_until[*bit]);
        open.map(|bit| self.rules[bit])
            .filter(|rule| rule.consumer.matches(instruction, &self.target))
            .collect()
    }

    /// Takes note that `instruction` has been issued.
    pub fn advance(&mut self, instruction: &Instruction) {
        let produces = self.roles_of(instruction).0;
        self.possible |= produces;
        self.clock += instruction.wait_states();
        for bit in members(produces) {
            if let Some(window) = self.windows[bit] {
                self.open_until[bit] = self.clock + window;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_targets_rules_fit_in_a_set() {
        for target in Target::all() {
            let count = Rule::all().iter().filter(|rule| rule.targets.include(&target)).count();
            assert!(count < RuleSet::BITS as usize - 8, "{target} has {count} rules");
        }
    }
}
