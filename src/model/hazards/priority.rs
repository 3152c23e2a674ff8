//! gfx115x: a graphics wave keeps its priority at [`FLOOR`] or above, except for a short dip after
//! each run of exports.
//!
//! That makes three demands, each of which an instruction can find unmet: the function begins at the
//! floor, nothing else takes it below, and the dip is there.

use super::{Hazard, Rule, Search};
use crate::flow::{BlockId, Convention, Draft, InstrId, Place};
use crate::isa::Trait;

pub(crate) const FLOOR: u32 = 2;
/// The wait states that a dip lasts.
pub(crate) const DIP: u32 = 2;

#[derive(Clone, Copy)]
pub(crate) enum Lack {
    /// The function does not begin by going up to the floor.
    Start,
    /// The instruction sets this priority, which is below the floor.
    Floor(u32),
    /// Nothing lowers the priority at this place.
    Dip(Place),
    /// The dip that ends at this place is short by so many wait states.
    Pause(Place, u32),
}

fn priority_set_by(draft: &Draft<'_>, id: Option<InstrId>) -> Option<u32> {
    id.map(|id| &draft[id]).filter(|it| it.is(Trait::SetPriority)).map(|it| it.immediate())
}

impl Search<'_, '_> {
    pub(super) fn export_priority(&self, rule: &'static Rule, id: InstrId) -> Option<Hazard> {
        self.lacks(id).next().map(|_| Hazard::at(rule, id))
    }

    /// The demands that `id` finds unmet.
    pub fn lacks(&self, id: InstrId) -> impl Iterator<Item = Lack> + use<> {
        use Convention::{ComputeChain, ComputeShader, Kernel};
        let convention = self.draft.function.attributes.convention;
        let is_graphics = !matches!(convention, Kernel | ComputeShader | ComputeChain);
        let demands = is_graphics.then(|| [self.start(id), self.floor(id), self.dip(id)]);
        demands.into_iter().flatten().flatten()
    }

    /// An export relies on the start, and so does a callee, which may export.
    fn start(&self, id: InstrId) -> Option<Lack> {
        let (draft, attributes) = (self.draft, &self.draft.function.attributes);
        let relies = match draft[id].is(Trait::Export) {
            true => attributes.convention != Convention::GraphicsCallable,
            false => attributes.has_calls && !draft[id].is(Trait::SetPriority),
        };
        (relies && priority_set_by(draft, draft.first(BlockId::ENTRY)) < Some(FLOOR))
            .then_some(Lack::Start)
    }

    fn floor(&self, id: InstrId) -> Option<Lack> {
        let draft = self.draft;
        let priority = priority_set_by(draft, Some(id)).filter(|priority| *priority < FLOOR)?;
        let begins_dip =
            priority == 0 && draft.previous(id).is_some_and(|it| draft[it].is(Trait::Export));
        (!begins_dip).then_some(Lack::Floor(priority))
    }

    fn dip(&self, id: InstrId) -> Option<Lack> {
        let (draft, next) = (self.draft, self.draft.next(id));
        if !draft[id].is(Trait::Export) || next.is_some_and(|next| draft[next].is(Trait::Export)) {
            return None;
        }
        let Some(lowering) = next.filter(|_| priority_set_by(draft, next) == Some(0)) else {
            return Some(Lack::Dip(draft.after(id)));
        };
        let is_idle = |id: &InstrId| draft[*id].is(Trait::Nop) || draft[*id].wait_form().is_some();
        let idle = draft.following(draft.after(lowering)).take_while(is_idle);
        let nops = idle.clone().filter(|id| draft[*id].is(Trait::Nop));
        let short = DIP.saturating_sub(nops.map(|id| draft[id].wait_states()).sum());
        // A compiler takes any dip for one of its own, and does not measure it.
        (self.accepts_any_cure && short > 0)
            .then(|| Lack::Pause(draft.after(idle.last().unwrap_or(lowering)), short))
    }
}
