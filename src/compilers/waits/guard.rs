//! The two instructions that a gfx125x kernel has to begin with.

use itertools::Itertools;

use crate::flow::{BlockId, Draft, InstrId};
use crate::ir::Synthetic;
use crate::isa::{Feature, Trait};

pub(crate) const ENTRY_GUARD: [Synthetic; 2] = [Synthetic::IdleWriteback, Synthetic::VNop];

/// The idle access and the `v_nop` that a gfx125x kernel begins with. Releases differ in the access
/// and in the order, and one sets up an address first.
pub(crate) fn entry_guard(draft: &Draft<'_>) -> Option<[InstrId; 2]> {
    draft.target().has(Feature::RequiresInitialUnclauseVmem).then_some(())?;
    let code = draft.block(BlockId::ENTRY).filter(|id| !draft[*id].is(Trait::Meta));
    let mut vector = code.take(3).filter(|id| draft[*id].is(Trait::Valu | Trait::Vmem));
    let is_guard = |[access, nop]: &[InstrId; 2]| {
        let (access, nop) = (&draft[*access], &draft[*nop]);
        let is_prefetch = access.is(Trait::Vmem) && access.is(Trait::Prefetch);
        (is_prefetch || access.is(Trait::GlobalWriteback)) && nop.is(Trait::VNop)
    };
    let (first, second) = vector.next_tuple()?;
    [[first, second], [second, first]].into_iter().find(is_guard)
}

/// Assembly without a descriptor may be a fragment, and so is not asked for them.
pub(crate) fn lacks_entry_guard(draft: &Draft<'_>) -> bool {
    let (function, attributes) = (draft.function, &draft.function.attributes);
    function.target.has(Feature::RequiresInitialUnclauseVmem)
        && attributes.is_entry
        && !function.instructions.is_empty()
        && (!function.is_assembly() || attributes.get(".amdhsa_next_free_vgpr").is_some())
        && entry_guard(draft).is_none()
}
