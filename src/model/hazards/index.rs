//! Keeps the pass linear: most instructions are no consumer of any rule, and for most of the rest
//! no producer is near, so that no search is needed.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use enumset::EnumSet;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::fix::may_be_fix;
use super::rule::{Authority, Rule, Special};
use super::walk::glance_back;
use crate::flow::{BlockId, Draft, Function};
use crate::ir::{Footprints, Instruction};
use crate::isa::{Footprint, Target, Traits, words_of};
use crate::model::pattern::{Operands, Pattern};

/// A set of rules, by their positions in [`Catalogue::rules`].
type RuleSet = u64;

/// For how many wait states producers are remembered. A rule that reaches further is always open.
const MEMORY: usize = 32;

/// The sets of the cache of roles, and the places in each. A kernel has a few dozen kinds of
/// instruction.
const SETS: usize = 256;
const WAYS: usize = 4;

/// From the top of a product, which is the only part that every trait has a say in.
fn set_of(traits: Traits) -> usize {
    const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;
    let mix = |hash: u64, word: u64| (hash ^ word).wrapping_mul(GOLDEN_RATIO);
    (words_of(traits).into_iter().fold(0, mix) >> (u64::BITS - SETS.ilog2())) as usize
}

fn members(mut set: RuleSet) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = set.trailing_zeros();
        set &= set.checked_sub(1)?;
        Some(lowest as usize)
    })
}

fn select(rules: &[&'static Rule], is_member: impl Fn(&Rule) -> bool) -> RuleSet {
    (0..).zip(rules).map(|(bit, rule)| RuleSet::from(is_member(rule)) << bit).sum()
}

/// The rules that an instruction can be the producer and the consumer of.
#[derive(Clone, Copy)]
struct Roles {
    produces: RuleSet,
    consumes: RuleSet,
}

/// Rules that a shared register sets off.
struct Linked {
    by_any: RuleSet,
    by_vector: RuleSet,
}

impl Linked {
    fn new(rules: &[&'static Rule], is_link: impl Fn(&Operands, &Operands) -> bool) -> Self {
        let having = |can_be: fn(&Operands) -> bool| {
            select(rules, |rule| {
                rule.links.iter().any(|(own, theirs)| is_link(own, theirs) && can_be(own))
            })
        };
        Self { by_any: having(|_| true), by_vector: having(Operands::could_be_vectors) }
    }

    fn by(&self, shared: Footprint) -> RuleSet {
        // Masks and not branches, which would be mispredicted half the time.
        let all_if = |holds: bool| RuleSet::from(holds).wrapping_neg();
        self.by_vector & all_if(!shared.is_empty()) | self.by_any & all_if(shared.has_scalars())
    }
}

/// One target's rules, sorted by what can set them off.
struct Catalogue {
    target: Target,
    rules: Vec<&'static Rule>,
    /// Those that count wait states and are still open so many after their producer.
    open_after: [RuleSet; MEMORY],
    /// Those that can do without a register which one side writes and the other touches.
    unlinked: RuleSet,
    /// Those for which the producer writes that register, and those for which the consumer does.
    after_write: Linked,
    before_write: Linked,
    /// The registers that rules hold against a consumer although they are not its operands.
    named: Footprint,
    /// A cache by traits. It is asked three times for each instruction, where a map is too slow.
    roles: Vec<Cell<Option<(Traits, Roles)>>>,
}

impl Catalogue {
    /// Shared by a thread's functions, most of which are too small to pay for their own.
    fn of(target: Target) -> Rc<Self> {
        thread_local!(static ALL: RefCell<FxHashMap<Target, Rc<Catalogue>>> = RefCell::default());
        ALL.with_borrow_mut(|all| {
            all.entry(target).or_insert_with(|| Self::new(target).into()).clone()
        })
    }

    fn new(target: Target) -> Self {
        let applies = |rule: &&Rule| {
            rule.targets.include(&target) && rule.special != Some(Special::WatchedSgpr)
        };
        let rules: Vec<_> = Rule::all().iter().filter(applies).collect();
        let window = |rule: &Rule| {
            let is_timed = rule.is_timed() && rule.special.is_none();
            rule.reach().map(|reach| reach as usize).filter(|reach| is_timed && *reach < MEMORY)
        };
        let is_contest = |(own, theirs): &(Operands, Operands)| match own {
            Operands::Hwreg | Operands::VccAlias => false,
            _ => theirs.are_written() || (own.are_written() && theirs.are_operands()),
        };
        let named = rules.iter().flat_map(|rule| &rule.links).filter_map(|(own, _)| match own {
            Operands::Named(register) => Some(Footprint::from(*register)),
            _ => None,
        });
        Self {
            target,
            open_after: std::array::from_fn(|age| select(&rules, |rule| window(rule) > Some(age))),
            unlinked: select(&rules, |rule| {
                rule.links.is_empty() || !rule.links.iter().all(is_contest)
            }),
            after_write: Linked::new(&rules, |_, theirs| theirs.are_written()),
            before_write: Linked::new(&rules, |_, theirs| !theirs.are_written()),
            named: named.collect(),
            roles: vec![Cell::new(None); SETS * WAYS],
            rules,
        }
    }

    #[inline]
    fn roles_of(&self, instruction: &Instruction) -> Roles {
        let places = &self.roles[set_of(instruction.traits()) * WAYS..][..WAYS];
        let is_own = |(traits, _): &(Traits, Roles)| *traits == instruction.traits();
        if let Some((_, roles)) = places.iter().map_while(Cell::get).find(is_own) {
            return roles;
        }
        let roles = self.work_out_roles(instruction.traits());
        let free = places.iter().find(|place| place.get().is_none());
        free.unwrap_or(&places[0]).set(Some((instruction.traits(), roles)));
        roles
    }

    #[cold]
    fn work_out_roles(&self, traits: Traits) -> Roles {
        let may_match = |pattern: &Pattern| pattern.decided_by(traits, &self.target) != Some(false);
        Roles {
            produces: select(&self.rules, |rule| rule.producer.as_ref().is_some_and(may_match)),
            consumes: select(&self.rules, |rule| may_match(&rule.consumer)),
        }
    }
}

/// What was issued in one wait state.
#[derive(Clone, Copy, Default)]
struct Issued {
    produces: RuleSet,
    footprints: Footprints,
}

impl Issued {
    fn add(&mut self, produces: RuleSet, footprints: Footprints) {
        self.produces |= produces;
        self.footprints.add(footprints);
    }
}

/// Follows a function's instructions in layout order.
pub(crate) struct Index {
    catalogue: Rc<Catalogue>,
    asked: RuleSet,
    /// The rules with a producer somewhere in the function, or with none to look for.
    possible: RuleSet,
    /// A ring, in which `clock` is the latest wait state.
    recent: [Issued; MEMORY],
    clock: usize,
}

impl Index {
    pub fn new(function: &Function, authorities: EnumSet<Authority>) -> Self {
        let catalogue = Catalogue::of(function.target);
        let special = select(&catalogue.rules, |rule| rule.special.is_some());
        let produced = function.instructions.iter().map(|each| catalogue.roles_of(each).produces);
        Self {
            asked: select(&catalogue.rules, |rule| !rule.asked_by.is_disjoint(authorities)),
            possible: produced.fold(special, |all, own| all | own),
            recent: <_>::default(),
            clock: 0,
            catalogue,
        }
    }

    /// Adds what may have come just before a block that is reached from elsewhere than above.
    pub fn enter(&mut self, draft: &Draft<'_>, block: BlockId) {
        if draft.function.cfg.predecessors(block).all(|from| from.0 + 1 == block.0) {
            return;
        }
        let still_open = self.catalogue.open_after.iter();
        let reach = still_open.take_while(|open| *open & self.asked & self.possible != 0).count();
        let recall = |instruction: &Instruction, age| {
            let produces = self.catalogue.roles_of(instruction).produces;
            self.issued(age as usize).add(produces, instruction.operands.footprints());
            // A wait or a fix may yet be taken out.
            let stays = !may_be_fix(instruction) && instruction.wait_form().is_none();
            Some(if stays { instruction.wait_states() } else { 0 })
        };
        if glance_back(draft, draft.start(block), reach as u32, recall).is_none() {
            self.issued(0).add(RuleSet::MAX, Footprints::ALL);
        }
    }

    fn issued(&mut self, age: usize) -> &mut Issued {
        &mut self.recent[self.slot(age)]
    }

    fn slot(&self, age: usize) -> usize {
        (self.clock + MEMORY - age) % MEMORY
    }

    /// The rules that `instruction` might break if it came next, in their order.
    pub fn candidates(&self, instruction: &Instruction) -> SmallVec<[&'static Rule; 8]> {
        let catalogue = &*self.catalogue;
        let wanted = catalogue.roles_of(instruction).consumes & self.asked & self.possible;
        let mut own = instruction.operands.footprints();
        own.touched |= catalogue.named;
        let mut open = wanted & !catalogue.open_after[0];
        for (age, unexpired) in catalogue.open_after.iter().enumerate() {
            if wanted & unexpired == 0 {
                break;
            }
            let issued = &self.recent[self.slot(age)];
            let Footprints { touched, written } = issued.footprints;
            let linked = catalogue.unlinked
                | catalogue.after_write.by(own.touched & written)
                | catalogue.before_write.by(own.written & touched);
            open |= wanted & unexpired & issued.produces & linked;
        }
        let mut rules = SmallVec::new();
        for rule in members(open).map(|bit| catalogue.rules[bit]) {
            if rule.consumer.matches(instruction, &catalogue.target) {
                rules.push(rule);
            }
        }
        rules
    }

    /// Takes note that `instruction` has been issued.
    pub fn advance(&mut self, instruction: &Instruction) {
        for _ in 0..instruction.wait_states().min(MEMORY as u32) {
            self.clock = (self.clock + 1) % MEMORY;
            self.recent[self.clock] = Issued::default();
        }
        self.note(instruction);
    }

    /// The same, without letting any time pass.
    pub fn note(&mut self, instruction: &Instruction) {
        let produces = self.catalogue.roles_of(instruction).produces;
        self.possible |= produces;
        self.issued(0).add(produces, instruction.operands.footprints());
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
