//! How an instruction touches LDS, and in which queue it waits to do so.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;
use smallvec::SmallVec;

use crate::ir::Instruction;
use crate::isa::{Counter, Target, Trait, Transfer, embedded};
use crate::model::hardware::{Queue, slots_of};

static TABLE: LazyLock<Table> =
    LazyLock::new(|| embedded("isa/lds.ron", include_str!("../../../assets/isa/lds.ron")));

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Table {
    forms: Vec<Form>,
    widths: BTreeMap<String, u32>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Form {
    parts: String,
    place: Place,
    #[serde(default)]
    effect: Option<Effect>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, enum_map::Enum, Deserialize)]
pub(crate) enum Effect {
    Read,
    Atomic,
    Write,
}

impl Effect {
    pub fn clashes_with(self, other: Self) -> bool {
        self != other || self == Self::Write
    }
}

/// Where the address comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub(super) enum Place {
    AtAddress,
    /// The same, whatever the lane mask is.
    InAllLanes,
    /// Two offsets, in units of so many elements.
    Pair(u32),
    /// A flat address, which may not be in LDS at all.
    Flat,
    AtResult,
    AtData,
    AtM0,
    /// From M0 on, one element for each lane.
    ByLane,
    /// As a tensor descriptor says.
    Tile,
    Anywhere,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Shape {
    pub effect: Effect,
    pub place: Place,
    /// Of one element, in bytes.
    pub width: u32,
    pub line: Line,
    /// Whether it moves data between memory and LDS, beside the wave's other accesses.
    pub is_transfer: bool,
}

/// A counter of any kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Tally {
    Counter(Counter),
    Transfers(Transfer),
}

impl Tally {
    pub fn name(self, target: &Target) -> &'static str {
        match self {
            Self::Counter(counter) => counter.name(target),
            Self::Transfers(transfer) => transfer.name(),
        }
    }

    pub(super) fn limit(self, target: &Target) -> u32 {
        match self {
            Self::Counter(counter) => counter.limit(target),
            Self::Transfers(_) => Transfer::LIMIT,
        }
    }
}

/// A queue on a counter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Line {
    pub tally: Tally,
    pub queue: Queue,
}

impl Line {
    /// The lines that an instruction joins.
    pub fn all_of(instruction: &Instruction, target: &Target) -> SmallVec<[Self; 2]> {
        match instruction.transfer() {
            Some(transfer) => {
                // These report in order among themselves, but not with the loads.
                let is_store = instruction.opcode.name.contains("STORE_ASYNC");
                let queue = if is_store { Queue::Sources } else { Queue::Vector };
                SmallVec::from_elem(Self { tally: Tally::Transfers(transfer), queue }, 1)
            }
            None => (slots_of(instruction, target).into_iter())
                .map(|slot| Self { tally: Tally::Counter(slot.counter), queue: slot.queue })
                .collect(),
        }
    }
}

/// Permutes and swizzles use the LDS unit, but none of its memory.
pub(super) fn names_lds(instruction: &Instruction) -> bool {
    instruction.is(Trait::LdsDma)
        || (instruction.is(Trait::Ds)
            && instruction.is(Trait::Load | Trait::Store)
            && !instruction.is(Trait::Gds))
}

impl Shape {
    /// For an instruction that [names LDS](names_lds), or a flat one.
    pub fn of(instruction: &Instruction, target: &Target) -> Option<Self> {
        let (name, is_transfer) = (instruction.opcode.name, instruction.is(Trait::LdsDma));
        let form =
            TABLE.forms.iter().find(|form| form.parts.split(' ').any(|it| name.contains(it)));
        let by_traits = match (instruction.is(Trait::Load), instruction.is(Trait::Store)) {
            (true, true) => Effect::Atomic,
            (true, false) => Effect::Read,
            (false, _) => Effect::Write,
        };
        let usual = if instruction.is_flat() { Place::Flat } else { Place::AtAddress };
        let place = form.map_or(usual, |form| form.place);
        let width = name.split('_').find_map(|word| TABLE.widths.get(word)).map_or(4, |it| *it);
        let lines = Line::all_of(instruction, target);
        let own = lines.iter().find(|it| it.tally == Tally::Counter(Counter::Ds)).or(lines.first());
        Some(Self {
            effect: form.and_then(|form| form.effect).unwrap_or(by_traits),
            place,
            width: if place == Place::ByLane { width.max(4) } else { width },
            line: *own?,
            is_transfer,
        })
    }
}
