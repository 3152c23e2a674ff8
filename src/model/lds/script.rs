//! What each instruction of a function has to do with LDS and barriers.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::outcome::{Doubt, Unsure};
use super::shape::{Effect, Line, Place, Shape, Tally, names_lds};
use super::workgroup::declared_bytes;
use crate::flow::{BlockId, Draft, InstrId};
use crate::ir::Instruction;
use crate::isa::{Counter, Feature, Generation, Register, Role, Trait, Transfer};
use crate::values::{Fate, Fates, Group, Tracing, Use, Uses};

/// The number by which instructions name the workgroup's own barrier, and the cluster's.
const WORKGROUP: i16 = -1;
const CLUSTER: i16 = -3;

/// Which barrier an instruction means.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Named {
    Workgroup,
    Number(u8),
    ByM0,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Meeting {
    /// `s_barrier`: a signal and a wait.
    Whole,
    Signal(Named),
    Wait(Named),
    Init(Named),
    Join(Named),
    Leave,
}

#[derive(Default)]
pub(super) struct Part {
    pub waits: SmallVec<[(Tally, u32); 2]>,
    pub lines: SmallVec<[Line; 2]>,
    pub shape: Option<Shape>,
    pub meeting: Option<Meeting>,
    /// The result of a read, if some later block uses it and its own does not.
    pub early_result: Option<Register>,
}

pub(super) struct Script {
    pub parts: FxHashMap<InstrId, Part>,
    /// By block: whether an access or a barrier can still come.
    pub is_ahead: Vec<bool>,
    pub fates: Fates,
    pub has_transfers: bool,
    /// What keeps the analysis from seeing all that the waves do.
    pub blind_spot: Option<Doubt>,
    /// A barrier of the cluster, which may put waves in order in ways that are not followed.
    pub cluster_barrier: Option<InstrId>,
}

fn meeting_of(instruction: &Instruction) -> Option<Meeting> {
    let kind = instruction.opcode.name.strip_prefix("S_BARRIER")?;
    let named = match instruction.immediate() as i16 {
        _ if kind.ends_with("_M0") => Some(Named::ByM0),
        WORKGROUP => Some(Named::Workgroup),
        number => u8::try_from(number).ok().map(|number| Named::Number(number & 31)),
    };
    match kind.split('_').nth(1) {
        None => Some(Meeting::Whole),
        Some("SIGNAL") => named.map(Meeting::Signal),
        Some("WAIT") => named.map(Meeting::Wait),
        Some("INIT") => named.map(Meeting::Init),
        Some("JOIN") => named.map(Meeting::Join),
        Some(_) => Some(Meeting::Leave),
    }
}

/// A flat address is in LDS only if the kernel has made it from the start of that aperture.
fn has_aperture(draft: &Draft<'_>) -> bool {
    const MEMORY_BASES: u32 = 15;
    let attributes = &draft.function.attributes;
    if draft.target().generation() < Generation::Gfx9 {
        return declared_bytes(draft.function) != Some(0)
            || attributes.get(".amdhsa_user_sgpr_queue_ptr") == Some("1");
    }
    draft.function.instructions.iter().any(|each| {
        each.reads(Register::SHARED_BASE)
            || (each.is(Trait::GetReg) && each.immediate() & 63 == MEMORY_BASES)
    })
}

impl Script {
    /// `None` if the function does not use LDS.
    pub fn of(draft: &Draft<'_>) -> Option<Self> {
        let (function, target) = (draft.function, draft.target());
        let all = || function.instructions.iter();
        let has_flat = all().any(Instruction::is_flat) && has_aperture(draft);
        let may_hand_on =
            function.attributes.has_calls && declared_bytes(function).is_some_and(|it| it > 0);
        if !has_flat && !may_hand_on && !all().any(names_lds) {
            return None;
        }
        let has_transfers = all().any(|each| each.is(Trait::LdsDma));
        let matters = |tally| has_transfers || tally == Tally::Counter(Counter::Ds);
        let (mut parts, fates) = (FxHashMap::default(), Fates::of(draft));
        for (id, instruction) in draft.ids().map(|id| (id, &draft[id])) {
            let mut part = Part::default();
            if instruction.may_wait() {
                part.waits = waits_of(instruction, draft).filter(|it| matters(it.0)).collect();
            } else if instruction.may_be_counted() || instruction.is(Trait::LdsDma) {
                part.lines = Line::all_of(instruction, target);
                part.lines.retain(|line| matters(line.tally));
            }
            if names_lds(instruction) || (has_flat && instruction.is_flat()) {
                part.shape = Shape::of(instruction, target);
                part.early_result = early_result(draft, id, &fates);
            } else if instruction.is(Trait::Salu) {
                part.meeting = meeting_of(instruction);
            }
            if part.meeting == Some(Meeting::Whole) && target.has(Feature::AutoWaitcntBeforeBarrier)
            {
                part.waits = Counter::all().map(|counter| (Tally::Counter(counter), 0)).collect();
            }
            if part.meeting.is_some() || !(part.waits.is_empty() && part.lines.is_empty()) {
                parts.insert(id, part);
            }
        }
        let acts = |block: &BlockId| {
            let mut own = draft.block(*block).filter_map(|id| parts.get(&id));
            own.any(|part| part.shape.is_some() || part.meeting.is_some())
        };
        let distances = function.cfg.distances_to(function.block_ids().filter(acts));
        let is_cluster = |id: &InstrId| {
            draft[*id].is(Trait::BarrierWait) && draft[*id].immediate() as i16 == CLUSTER
        };
        Some(Self {
            is_ahead: distances.iter().map(Option::is_some).collect(),
            parts,
            fates,
            has_transfers,
            blind_spot: blind_spot(draft),
            cluster_barrier: draft.ids().find(is_cluster),
        })
    }

    pub fn first_access(&self) -> Option<InstrId> {
        self.parts.iter().filter(|(_, part)| part.shape.is_some()).map(|(id, _)| *id).min()
    }

    /// A read of LDS that a branch depends on, in a loop without a barrier. That may be a wave which
    /// waits for another.
    pub fn poll(&self, group: &Group<'_>) -> Option<InstrId> {
        let (draft, loops) = (group.draft, group.draft.function.cfg.loops());
        let has_barrier = |block: &BlockId| {
            draft.block(*block).any(|id| self.parts.get(&id).is_some_and(|it| it.meeting.is_some()))
        };
        let is_poll = |id: &InstrId| {
            let the_loop = loops.innermost(draft.block_of(*id));
            group.steers(*id)
                && the_loop.is_some_and(|it| {
                    !loops.blocks(it, &draft.function.cfg).iter().any(has_barrier)
                })
        };
        self.parts
            .iter()
            .filter(|(_, part)| part.shape.is_some())
            .map(|(id, _)| *id)
            .filter(is_poll)
            .min()
    }

    /// The registers that say where an access goes, and with [`Tracing::Data`] what it stores.
    pub fn uses(&self, draft: &Draft<'_>, id: InstrId, tracing: Tracing) -> Option<Uses> {
        let instruction = &draft[id];
        if !instruction.is(Trait::Ds | Trait::LdsDma | Trait::Flat | Trait::Salu) {
            return None;
        }
        let part = self.parts.get(&id)?;
        if part.meeting.is_some() {
            return Some(
                instruction
                    .reads(Register::M0)
                    .then_some((Register::M0, Use::Address))
                    .into_iter()
                    .collect(),
            );
        }
        let shape = part.shape?;
        let how =
            if shape.place == Place::InAllLanes { Use::AddressInAllLanes } else { Use::Address };
        let mut uses: Uses =
            address_of(instruction, shape).map(|it| (it, how)).into_iter().collect();
        if shape.place == Place::Tile || (tracing == Tracing::Data && shape.effect == Effect::Write)
        {
            uses.extend(instruction.sources().map(|source| (source, Use::Other)));
        }
        Some(uses)
    }
}

pub(super) fn address_of(instruction: &Instruction, shape: Shape) -> Option<Register> {
    match shape.place {
        Place::AtAddress | Place::InAllLanes | Place::Pair(_) | Place::Flat => {
            instruction.register(Role::Address)
        }
        Place::AtResult => instruction.register(Role::Dst),
        Place::AtData => instruction.register(Role::Data),
        Place::AtM0 | Place::ByLane => Some(Register::M0),
        Place::Tile => instruction.sources().next()?.dwords().nth(1),
        Place::Anywhere => None,
    }
}

fn early_result(draft: &Draft<'_>, read: InstrId, fates: &Fates) -> Option<Register> {
    let result = draft[read].results().next().filter(|_| !draft[read].is(Trait::Store))?;
    let mut later = draft.function.cfg.successors(draft.block_of(read));
    let is_wanted = later.any(|block| fates.of_register(result, block) != Fate::Unread);
    (is_wanted && !draft.following(draft.after(read)).any(|id| draft[id].reads(result)))
        .then_some(result)
}

fn waits_of(instruction: &Instruction, draft: &Draft<'_>) -> impl Iterator<Item = (Tally, u32)> {
    let counters = instruction.built_in_wait(draft.target()).iter();
    let transfers = Transfer::ALL
        .into_iter()
        .filter_map(|it| Some((Tally::Transfers(it), instruction.wait_for(it)?)));
    counters.map(|(counter, count)| (Tally::Counter(counter), count)).chain(transfers)
}

fn blind_spot(draft: &Draft<'_>) -> Option<Doubt> {
    let unfollowed =
        draft.function.attributes.unfollowed.first().map(|it| (it.at, Unsure::NotFollowed));
    let unseen = |id: InstrId| match &draft[id] {
        it if it.is(Trait::Unknown) => Some((id, Unsure::UnknownInstruction)),
        it if it.is(Trait::Call) => Some((id, Unsure::Call)),
        _ => None,
    };
    unfollowed.or_else(|| draft.ids().find_map(unseen)).map(|(at, what)| Doubt::at(at, what))
}
