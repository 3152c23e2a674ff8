//! The scoreboard, seen as one queue for each counter.

use std::collections::VecDeque;

use enum_map::EnumMap;
use itertools::Itertools;

use crate::compilers::waits::{Score, Scoreboard};
use crate::engine::Analysis;
use crate::flow::InstrId;
use crate::isa::{Counter, File, Register};

/// No counter can tell more operations apart than this.
const LONGEST_QUEUE: usize = 64;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct State {
    pub board: Scoreboard,
    /// The newest scores, each with its instruction. The scoreboard itself remembers only those
    /// that hold a register, which a store does not.
    issued: EnumMap<Counter, VecDeque<(u32, InstrId)>>,
}

/// An operation in a counter's queue. After a join, those of several paths can share a score.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Pending {
    pub score: u32,
    /// `None` if it holds no register and a join has hidden where it came from.
    pub producer: Option<InstrId>,
    pub registers: Vec<Register>,
}

impl State {
    pub fn new(board: Scoreboard) -> Self {
        Self { board, issued: EnumMap::default() }
    }

    pub(super) fn advance(&mut self, analysis: &Analysis<'_>, id: InstrId) {
        let uppers = EnumMap::<Counter, u32>::from_fn(|each| self.board.brackets[each].upper);
        analysis.waits.rules.replay(&mut self.board, &analysis.draft, id);
        for (counter, issued) in &mut self.issued {
            let bracket = &self.board.brackets[counter];
            if bracket.upper > uppers[counter] && bracket.newest == Some(id) {
                issued.push_back((bracket.upper, id));
            }
            while issued.len() > LONGEST_QUEUE
                || issued.front().is_some_and(|(score, _)| *score <= bracket.lower)
            {
                issued.pop_front();
            }
        }
    }

    /// The score of the newest operation, if it was issued since the last join.
    pub(super) fn newest_score(&self, counter: Counter) -> Option<u32> {
        self.issued[counter].back().map(|(score, _)| *score)
    }

    /// A join remembers one producer for each register. For those that are pending on `path` too,
    /// this names the path's own instead.
    pub fn with_producers_of(mut self, path: &Self) -> Self {
        for (counter, own) in &mut self.board.brackets {
            for (register, score) in path.board.brackets[counter].scores.iter() {
                if let Some((_, at)) =
                    own.score_of(register).filter(|(held, _)| held.contains(register))
                {
                    own.scores.insert(register, Score { value: at.value, ..score });
                }
            }
        }
        self
    }

    /// The count that a use of `register` would have to wait for.
    pub fn count_for(&self, counter: Counter, register: Register) -> Option<u32> {
        let bracket = &self.board.brackets[counter];
        let (_, score) = bracket.score_of(register)?;
        Some(if bracket.is_out_of_order() { 0 } else { bracket.upper - score.value })
    }

    /// What is pending, oldest first. A run of unknown operations is one entry, at its newest score.
    pub fn queue(&self, counter: Counter) -> Vec<Pending> {
        let bracket = &self.board.brackets[counter];
        let held = bracket.scores.iter().map(|(held, at)| {
            // A plain LDS write scores the stand-ins for LDS too, but nothing waits for it by them.
            let is_idle = counter == Counter::Ds && held.file() == File::Lds;
            ((at.value, at.producer), Some(held).filter(|_| !is_idle))
        });
        let known = held.chain(self.issued[counter].iter().map(|issue| (*issue, None)));
        let mut queue = Vec::new();
        let mut reached = bracket.lower;
        let unknown = |score| Pending { score, producer: None, registers: Vec::new() };
        for ((score, producer), parts) in &known.sorted().chunk_by(|(issue, _)| *issue) {
            queue.extend((score > reached + 1).then(|| unknown(score - 1)));
            let registers = (parts.filter_map(|(_, register)| register)).coalesce(|first, next| {
                first.joined(next).filter(|tuple| tuple.file() != File::Lds).ok_or((first, next))
            });
            queue.push(Pending { score, producer: Some(producer), registers: registers.collect() });
            reached = score;
        }
        queue.extend((bracket.upper > reached).then(|| unknown(bracket.upper)));
        queue
    }
}
