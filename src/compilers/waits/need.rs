//! One reason to wait, recorded where the decision is made.

use enumset::EnumSet;

use super::event::Event;
use super::scoreboard::{Score, Scoreboard};
use crate::flow::InstrId;
use crate::isa::{Counter, Generation, Register, Target, Wait};
use crate::model::WaitRule;

/// Why the count is what it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Basis {
    /// The upper bound minus the score.
    InOrder { upper: u32, score: u32 },
    /// That difference is more than the counter can hold.
    Saturated,
    /// These kinds of event are pending and may overtake each other.
    OutOfOrder(EnumSet<Event>),
    /// This flat access is pending, and before gfx10 it can report itself finished early.
    FlatPending(InstrId),
    /// The rule itself asks for zero.
    Drain,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Need {
    pub rule: WaitRule,
    pub counter: Counter,
    pub count: u32,
    pub basis: Basis,
    pub producer: Option<InstrId>,
    pub consumer: InstrId,
    pub register: Option<Register>,
}

/// Collects what one instruction needs.
pub(super) struct Needs<'a> {
    target: &'a Target,
    pub consumer: InstrId,
    pub list: Vec<Need>,
}

impl<'a> Needs<'a> {
    pub fn new(target: &'a Target, consumer: InstrId) -> Self {
        Self { target, consumer, list: Vec::new() }
    }

    /// Needs whatever is pending on `register` on this counter.
    pub fn register(
        &mut self,
        board: &Scoreboard,
        counter: Counter,
        register: Register,
        rule: impl FnOnce(InstrId) -> WaitRule,
    ) {
        let bracket = &board.brackets[counter];
        if bracket.scores.is_empty() {
            return;
        }
        let Some((held, score)) = bracket.score_of(register) else { return };
        let flat = [Counter::Load, Counter::Ds].iter().find_map(|each| board.brackets[*each].flat);
        let unreliable = matches!(counter, Counter::Load | Counter::Ds)
            && self.target.generation() < Generation::Gfx10;
        let (count, basis) = match flat.filter(|_| unreliable) {
            Some(flat) => (0, Basis::FlatPending(flat.producer)),
            None if bracket.is_out_of_order() => (0, Basis::OutOfOrder(bracket.events)),
            None => self.in_order(counter, bracket.upper, score),
        };
        let register = held.intersection(register);
        self.push(rule(score.producer), counter, count, basis, Some(score.producer), register);
    }

    /// Needs the event with this score, trusting the counter to be in order.
    pub fn event(&mut self, board: &Scoreboard, counter: Counter, score: Score, rule: WaitRule) {
        let (count, basis) = self.in_order(counter, board.brackets[counter].upper, score);
        self.push(rule, counter, count, basis, Some(score.producer), None);
    }

    /// Needs the load that so many others have followed.
    pub fn older_load(&mut self, board: &Scoreboard, younger: u32, rule: WaitRule) {
        let loads = &board.brackets[Counter::Load];
        let (count, basis) = match loads.flat {
            Some(flat) if self.target.generation() < Generation::Gfx10 => {
                (0, Basis::FlatPending(flat.producer))
            }
            _ => (
                younger,
                Basis::InOrder { upper: loads.upper, score: loads.upper.saturating_sub(younger) },
            ),
        };
        self.push(rule, Counter::Load, count, basis, None, None);
    }

    /// Needs these counters at zero.
    pub fn drain(
        &mut self,
        board: &Scoreboard,
        counters: impl IntoIterator<Item = Counter>,
        rule: WaitRule,
    ) {
        for counter in counters {
            self.push(rule, counter, 0, Basis::Drain, board.brackets[counter].newest, None);
        }
    }

    fn in_order(&self, counter: Counter, upper: u32, score: Score) -> (u32, Basis) {
        let (younger, most) = (upper - score.value, counter.limit(self.target) - 1);
        if younger > most {
            (most, Basis::Saturated)
        } else {
            (younger, Basis::InOrder { upper, score: score.value })
        }
    }

    fn push(
        &mut self,
        rule: WaitRule,
        counter: Counter,
        count: u32,
        basis: Basis,
        producer: Option<InstrId>,
        register: Option<Register>,
    ) {
        let consumer = self.consumer;
        self.list.push(Need { rule, counter, count, basis, producer, consumer, register });
    }
}

/// The wait that meets all of these.
pub(crate) fn wait_for(needs: &[Need]) -> Wait {
    needs.iter().map(|need| (need.counter, need.count)).collect()
}
