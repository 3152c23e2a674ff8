//! What is the same on every run: the trips of a loop, a wait's count in a register, an index in M0.

use rustc_hash::FxHashMap;

use super::budget::Budget;
use super::effects::switches_indexing;
use super::machine::Machine;
use super::semantics::{Relative, Semantics};
use super::slice::Slice;
use super::state::{INDEXING, slot};
use super::substitute::Substitution;
use super::term::{Term, Terms};
use super::trip::solutions;
use super::unfold::{Arrival, Exits, Unfolded, Unfolding};
use super::ways::Ways;
use crate::flow::{BlockId, Function, InstrId};
use crate::ir::{Instruction, Operand};
use crate::isa::{Register, Role, Trait, WaitForm};

const BASE_STEPS: usize = 100_000;
const STEPS_PER_INSTRUCTION: usize = 50;

/// A loop's first trips are tried one by one, since its test need not stay true.
const TRIED_TRIPS: u32 = 8;

/// `None` if nothing can be told, or not in time.
fn unfolded(
    function: &Function,
    probes: &[InstrId],
    is_root: impl Fn(&Instruction) -> bool,
    has_all_lanes: bool,
) -> Option<(Terms, Unfolded)> {
    (function.is_assembly() && function.attributes.unfollowed.is_empty()).then_some(())?;
    let mut machine = Machine::for_function(function);
    let mut state = machine.entry();
    Register::EXEC
        .dword_range()
        .filter(|_| has_all_lanes)
        .for_each(|half| state.set(half, Term::ALL));
    let budget = &mut Budget::of(BASE_STEPS + STEPS_PER_INSTRUCTION * function.instructions.len());
    let (slice, ways) = (&Slice::of(function, is_root), &Ways::from_entry(&function.cfg));
    let mut unfolding = Unfolding { function, slice, machine: &mut machine, budget, ways, probes };
    let unfolded = unfolding.run(1, Arrival { guard: Term::ONE, state }).ok()?;
    Some((machine.terms, unfolded))
}

/// How often each loop runs when it is entered, by its header, for those where the code says so.
pub(crate) fn trip_counts(function: &Function) -> FxHashMap<BlockId, u32> {
    let Some((mut terms, unfolded)) = unfolded(function, &[], |_| false, true) else {
        return FxHashMap::default();
    };
    let (mut counts, mut expansion) = (FxHashMap::default(), Substitution::from_age(2));
    for Exits { head, trip, conditions } in unfolded.loops {
        let leaves = terms.any(conditions);
        let leaves = expansion.of(&mut terms, leaves);
        let count = last_trip(&mut terms, leaves, trip).and_then(|last| last.checked_add(1));
        // A subroutine's loop is there once for each call.
        counts
            .entry(head)
            .and_modify(|other: &mut Option<_>| *other = count.filter(|_| *other == count))
            .or_insert(count);
    }
    counts.into_iter().filter_map(|(head, count)| Some((head, count?))).collect()
}

fn last_trip(terms: &mut Terms, leaves: Term, trip: Term) -> Option<u32> {
    let age = Some(terms.age(trip)).filter(|age| terms.age(leaves) <= *age)?;
    let meetings = solutions(terms, leaves, trip).into_iter().filter_map(|it| terms.number(it));
    let meetings: Vec<_> = meetings.collect();
    let mut is_left = |number: u32| {
        let number = terms.constant(number);
        let outcome = Substitution::from_age(age).replacing(trip, number).of(terms, leaves);
        Some(terms.number(outcome)? == 1)
    };
    let mut tried: Vec<_> =
        (0..TRIED_TRIPS).chain((3..31).map(|power| 1 << power)).chain(meetings).collect();
    tried.sort_unstable();
    let mut stays = 0;
    for mut left in tried {
        if is_left(left)? {
            while left - stays > 1 {
                let middle = stays.midpoint(left);
                *(if is_left(middle)? { &mut left } else { &mut stays }) = middle;
            }
            return Some(left);
        }
        stays = left;
    }
    None
}

/// The register that adds to the count of a wait.
fn count_register(instruction: &Instruction) -> Option<Register> {
    matches!(instruction.wait_form(), Some(WaitForm::WithRegister(_)))
        .then(|| instruction.operands.first().map(|operand| operand.register))?
        .filter(|register| *register != Register::NULL)
}

/// Writes into the instructions the counts and indexes that registers give them, where those are the
/// same on every run.
pub(crate) fn resolve_operands(function: &mut Function) {
    let is_indexed = |it: &Instruction| {
        it.may_touch(Register::M0)
            && it.reads(Register::M0)
            && (it.opcode.name.contains("MOVREL") || switches_indexing(it).is_some())
    };
    let is_root = |it: &Instruction| is_indexed(it) || count_register(it).is_some();
    if !function.instructions.iter().any(is_root) {
        return;
    }
    let mut is_indexing = false;
    let probes = (0..).map(InstrId).zip(&function.instructions).filter(|(_, each)| {
        is_indexing = switches_indexing(each).unwrap_or(is_indexing);
        is_root(each) || (is_indexing && each.is(Trait::Valu))
    });
    let probes: Vec<_> = probes.map(|(id, _)| id).collect();
    let Some((mut terms, unfolded)) = unfolded(function, &probes, is_root, false) else { return };
    let (mut known, mut expansion) = (FxHashMap::default(), Substitution::from_age(2));
    for sample in unfolded.samples {
        let register =
            count_register(&function.instructions[sample.at.index()]).unwrap_or(Register::M0);
        let [held, indexing] = [slot(register), INDEXING]
            .map(|it| expansion.of(&mut terms, sample.arrival.state.peek(it)));
        let found = terms.known_bits(held).zip(terms.number(indexing));
        let found =
            found.map(|((bits, known), indexing)| Held { bits, known, is_indexing: indexing == 1 });
        known
            .entry(sample.at)
            .and_modify(|other: &mut Option<_>| *other = found.filter(|_| *other == found))
            .or_insert(found);
    }
    let mut semantics = Semantics::default();
    for (id, held) in known.into_iter().filter_map(|(id, held)| Some((id, held?))) {
        let instruction = &mut function.instructions[id.index()];
        if let Some(resolved) = resolved(instruction, held, &mut semantics) {
            *instruction = resolved;
        }
    }
}

/// What the register of a count or an index holds.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Held {
    bits: u32,
    /// Which of them are known.
    known: u32,
    is_indexing: bool,
}

fn resolved(
    instruction: &Instruction,
    held: Held,
    semantics: &mut Semantics,
) -> Option<Instruction> {
    let mut resolved = instruction.clone();
    resolved.is_resolved = true;
    let field = |mask: u32| (held.known & mask == mask).then_some(held.bits & mask);
    if count_register(instruction).is_some() {
        // The manuals add six bits of each, and do not say what a carry does.
        let count = Some(field(63)? + instruction.immediate()).filter(|count| *count < 64)?;
        resolved.set_field(Role::Immediate, count.into());
        return Some(resolved);
    }
    let meaning = semantics.of(instruction.opcode)[0].filter(|it| !it.relative.is_empty());
    let (index, roles): (u32, Vec<Role>) = match meaning {
        Some(meaning) if !held.is_indexing && !meaning.writes.is_empty() => {
            let roles = |operand| {
                if operand == Relative::Source {
                    &[Role::Src0][..]
                } else {
                    &[Role::Dst, Role::ScalarDst]
                }
            };
            (field(u32::MAX)?, meaning.relative.iter().flat_map(roles).copied().collect())
        }
        None if held.is_indexing && instruction.is(Trait::Valu) => {
            let (all, chosen) =
                ([Role::Src0, Role::Src1, Role::Src2, Role::Dst], field(0xf000)? >> 12);
            (
                field(255)?,
                (0..).zip(all).filter(|(bit, _)| chosen >> bit & 1 == 1).map(|it| it.1).collect(),
            )
        }
        _ => return None,
    };
    let is_moved =
        |it: &Operand| roles.contains(&it.role) && (meaning.is_some() || it.register.is_vector());
    let moved = instruction.operands.iter().map(|&operand| match is_moved(&operand) {
        true => {
            Some(Operand { register: operand.register.moved(index)?, ..operand }.as_its_role_says())
        }
        false => Some(operand),
    });
    resolved.operands = moved.collect::<Option<_>>()?;
    Some(resolved)
}
