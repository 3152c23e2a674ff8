//! What every leg of a search works with, and how the budget is shared among them.

use super::access::Footprints;
use super::effort::Effort;
use super::script::{Part, Script};
use crate::flow::InstrId;
use crate::values::{Budget, Exhausted, Group, Order};

pub(super) struct Course<'a> {
    pub group: Group<'a>,
    pub order: Order,
    pub script: &'a Script,
    /// By block: the instructions that matter.
    pub steps: Vec<Vec<(InstrId, Option<&'a Part>)>>,
    pub footprints: Footprints,
    waves: u32,
    effort: Effort,
    /// While a leg runs, the part of the budget that is kept from it.
    reserve: Option<usize>,
}

impl<'a> Course<'a> {
    pub fn new(
        mut group: Group<'a>,
        script: &'a Script,
        waves: u32,
        effort: Effort,
    ) -> Result<Self, Exhausted> {
        let (draft, function) = (group.draft, group.draft.function);
        let order = Order::of(&function.cfg, &mut group.budget)?;
        let own = |block| {
            let all = draft.block(block).map(|id| (id, script.parts.get(&id)));
            all.filter(|(id, part)| part.is_some() || group.needs(*id)).collect()
        };
        let steps = function.block_ids().map(own).collect();
        let footprints = Footprints::new(function.target.compute_unit().lds);
        Ok(Self { group, order, script, steps, footprints, waves, effort, reserve: None })
    }

    /// Leaves no more of the budget than this.
    pub fn lower(&mut self, effort: Effort) {
        if effort > self.effort {
            self.effort = effort;
            self.share_out(self.reserve.is_some());
        }
    }

    /// The waves are alike, so a leg that needs more than two waves' shares need not be finished.
    pub fn share_out(&mut self, is_in_leg: bool) {
        let each = self.effort.steps_per_wave(self.group.draft.function);
        let left = self.group.budget.left() as usize + self.reserve.unwrap_or(0);
        let left = left.min(self.effort.steps(self.group.draft.function, self.waves));
        let own = if is_in_leg { left.min(2 * each) } else { left };
        (self.group.budget, self.reserve) = (Budget::of(own), is_in_leg.then_some(left - own));
    }
}
