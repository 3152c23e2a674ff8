//! How much time a path takes, in a rule's unit, counted backwards from the consumer.

use super::rule::Rule;
use crate::ir::Instruction;
use crate::isa::{Target, Trait};

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Clock {
    pub distance: u32,
    /// How much of that is spent waiting for the matrix unit.
    pub stalled: u32,
    /// The distance from the last matrix instruction passed, and whether that runs in the XDL unit.
    later_matrix: Option<(u32, bool)>,
}

impl Clock {
    /// Comes to `instruction`. If it is a matrix instruction, the next one in its unit could not
    /// start before its passes were over. Compilers do not count that time.
    pub fn stall_for(&mut self, rule: &Rule, instruction: &Instruction, target: &Target) {
        if !instruction.is(Trait::Mfma) || !rule.is_timed() {
            return;
        }
        let unit = instruction.is(Trait::Xdl);
        if let Some((later, _)) = self.later_matrix.filter(|(_, other)| *other == unit) {
            let stall = (later + instruction.passes(target)).saturating_sub(self.distance + 1);
            self.distance += stall;
            self.stalled += stall;
        }
        self.later_matrix = Some((self.distance + 1, unit));
    }

    /// Goes past `instruction`.
    pub fn pass(&mut self, rule: &Rule, instruction: &Instruction, target: &Target) {
        self.distance += rule.measure(instruction, target);
    }
}
