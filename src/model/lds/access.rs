//! One wave's access to LDS, with the bytes that its registers give it.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::bytes::{Footprint, Parts};
use super::script::address_of;
use super::shape::{Effect, Place, Shape};
use crate::flow::InstrId;
use crate::ir::{Instruction, Operand};
use crate::isa::{Feature, Register, Role};
use crate::values::{Group, Mask, Registers, Term};

/// A padded tile of more rows than this is taken as one whole.
const MOST_ROWS: u32 = 1024;

#[derive(Clone, Debug)]
pub(super) struct Access {
    pub wave: u32,
    pub at: InstrId,
    pub shape: Shape,
    pub footprint: Arc<Footprint>,
    /// When it happens.
    pub guard: Term,
    pub exec: Mask,
    /// What a write stores, word by word, if that is traced. A transfer has its sources here.
    pub values: SmallVec<[Term; 4]>,
    /// Whether its bytes are those of its footprint for sure.
    pub is_exact: bool,
    /// Whether it stands for accesses of several runs, whose unknowns are not those of any other.
    pub is_blurred: bool,
    /// Of the innermost loop around it, from 1.
    pub trip: Option<u32>,
    /// How many signals and waits of barriers its wave has passed before it.
    pub barriers: u32,
    /// The barriers that it was in flight at, each with the count that would have retired it there.
    pub passed: SmallVec<[(InstrId, u8); 1]>,
}

impl Access {
    /// Whether both are the same instruction of the same wave, on the same bytes.
    pub fn is_like(&self, other: &Self) -> bool {
        (self.wave, self.at) == (other.wave, other.at)
            && (Arc::ptr_eq(&self.footprint, &other.footprint)
                || self.footprint.bytes == other.footprint.bytes)
    }

    pub fn blurred(&self) -> Self {
        let (guard, exec, values) = (Term::ONE, [Term::ALL; 2], SmallVec::new());
        Self { guard, exec, values, is_blurred: true, ..self.clone() }
    }
}

/// An instruction that a wave is about to run.
pub(super) struct Issue<'a> {
    pub wave: u32,
    pub at: InstrId,
    pub shape: Shape,
    pub guard: Term,
    pub assumed: &'a [Term],
    pub trip: Option<u32>,
    pub barriers: u32,
}

/// Works footprints out, and shares those that come again.
pub(super) struct Footprints {
    /// Of all the LDS that a workgroup can have.
    size: u32,
    known: FxHashMap<(Term, u64, Parts), Arc<Footprint>>,
}

impl Footprints {
    pub fn new(size: u32) -> Self {
        Self { size, known: FxHashMap::default() }
    }

    /// One for each form that the address takes.
    pub fn accesses(
        &mut self,
        group: &mut Group<'_>,
        registers: &mut Registers,
        issue: &Issue<'_>,
    ) -> SmallVec<[Access; 1]> {
        let Issue { wave, at, shape, mut guard, trip, barriers, .. } = *issue;
        let instruction = &group.draft[at];
        let mut exec = group.exec(registers);
        let register = address_of(instruction, shape);
        let mut address = register.map_or(Term::ZERO, |it| group.value(registers, it));
        let (mut parts, mut is_exact) = (parts_of(instruction, shape), true);
        let m0_bits =
            if group.draft.target().compute_unit().lds > 1 << 17 { 0x3ffff } else { 0xffff };
        match shape.place {
            Place::InAllLanes => exec = [Term::ALL, Term::ZERO],
            Place::AtM0 => address = group.spread(address, m0_bits, 0),
            Place::ByLane => {
                address = group.spread(address, m0_bits, shape.width.next_power_of_two())
            }
            Place::Flat => {
                let high =
                    register.and_then(|it| it.dwords().nth(1)).map(|it| group.value(registers, it));
                let is_told = group.draft.target().has(Feature::FlatGlobalInsts);
                match high.filter(|_| is_told).and_then(|high| group.is_in_lds(high, exec)) {
                    Some(false) => return SmallVec::new(),
                    Some(true) => {}
                    None => is_exact = false,
                }
                if high.is_none() {
                    parts = None;
                }
            }
            Place::Tile => {
                let first =
                    instruction.sources().next().map_or(Term::ONE, |it| group.value(registers, it));
                let is_valid = group.has_any_of(first, 3);
                (guard, exec) = (group.both(guard, is_valid), [Term::ONE, Term::ZERO]);
                parts = tile(group, registers, instruction, shape.effect);
            }
            _ => {}
        }
        let lanes = group.possible_lanes(exec);
        if lanes == 0 || guard == Term::ZERO {
            return SmallVec::new();
        }
        let parts = parts.unwrap_or_else(|| {
            (address, is_exact) = (Term::ZERO, false);
            smallvec![0..self.size; 1]
        });
        let values = values_of(group, registers, instruction, shape);
        let access = |group: &mut Group<'_>, footprint: Arc<Footprint>| {
            let (guard, exec) = group.narrowed(guard, exec, footprint.address.condition);
            let (values, passed) = (values.clone(), SmallVec::new());
            Access {
                wave,
                at,
                shape,
                guard,
                footprint,
                exec,
                values,
                is_exact,
                is_blurred: false,
                trip,
                barriers,
                passed,
            }
        };
        let key = (address, lanes, parts);
        if let Some(known) = self.known.get(&key) {
            return smallvec![access(group, known.clone())];
        }
        let conditions: Vec<_> = issue.assumed.iter().copied().chain([guard]).collect();
        let forms = group.addresses(address, exec, &conditions).into_iter();
        let all: SmallVec<[_; 1]> = forms
            .map(|form| Arc::new(Footprint::new(form, key.2.clone(), lanes, self.size)))
            .collect();
        _ = group.spend(all.iter().map(|it| 4 + it.bytes.ranges().len() / 16).sum());
        if group.is_known(address) {
            self.known.extend(all.first().map(|only| (key, only.clone())));
        }
        all.into_iter()
            .filter(|it| it.bytes.end() > 0)
            .map(|footprint| access(group, footprint))
            .collect()
    }
}

/// `None` if it may touch any byte.
pub(super) fn parts_of(instruction: &Instruction, shape: Shape) -> Option<Parts> {
    let part = |role, unit: u32| {
        let start = instruction.field(role)?.wrapping_mul(unit);
        Some(start..start.wrapping_add(shape.width))
    };
    match shape.place {
        Place::Anywhere | Place::Tile => None,
        Place::Pair(elements) => [Role::Offset0, Role::Offset1]
            .into_iter()
            .map(|role| part(role, elements * shape.width))
            .collect(),
        _ => Some(smallvec![part(Role::Offset, 1)?]),
    }
}

/// The rows of a tensor transfer, by section 10.11.4 of the CDNA5 manual.
fn tile(
    group: &mut Group<'_>,
    registers: &mut Registers,
    transfer: &Instruction,
    effect: Effect,
) -> Option<Parts> {
    let groups: Vec<_> = transfer.sources().filter(|it| *it != Register::EXEC).collect();
    let mut field =
        |index: usize, at: u32, bits| match groups.get(index).filter(|it| **it != Register::NULL) {
            Some(words) => {
                let word = group.value(registers, words.dwords().nth(at as usize / 32)?);
                group.field(word, at % 32, bits)
            }
            None => Some(0),
        };
    let (gathers, iterates) = (field(0, 31, 1)? == 1, field(1, 19, 1)? == 1);
    let sides = [(1, 112), (1, 128), (1, 144), (2, 112), (3, 80)];
    let mut bytes: u32 = 1 << field(1, 16, 2).filter(|_| !iterates)?;
    for (axis, (index, at)) in sides.into_iter().take(if gathers { 2 } else { 5 }).enumerate() {
        // Only the first side can be empty: of the others, a zero is not used.
        bytes = bytes.checked_mul(field(index, at, 16)?.max((axis > 0).into()))?;
    }
    if field(1, 20, 1)? == 0 || effect == Effect::Read {
        return Some(smallvec![0..bytes; 1]);
    }
    let (row, padding) = (8 << field(1, 22, 3)?, 4 * (field(1, 25, 7)? + 1));
    let rows = Some(bytes.div_ceil(row)).filter(|rows| *rows <= MOST_ROWS)?;
    let start = |index| index * (row + padding);
    Some((0..rows).map(|index| start(index)..start(index) + row.min(bytes - index * row)).collect())
}

fn values_of(
    group: &mut Group<'_>,
    registers: &mut Registers,
    write: &Instruction,
    shape: Shape,
) -> SmallVec<[Term; 4]> {
    if shape.effect != Effect::Write || !group.traces_data() {
        return SmallVec::new();
    }
    let address = address_of(write, shape);
    let is_data = |operand: &&Operand| match shape.is_transfer {
        true => operand.is_explicit() && operand.role != Role::Dst,
        false => operand.role == Role::Data,
    };
    let words = write.operands.iter().filter(is_data).flat_map(|it| it.register.dwords());
    let words = words.filter(|word| shape.place != Place::Tile || Some(*word) != address);
    words.map(|word| group.value(registers, word)).collect()
}
