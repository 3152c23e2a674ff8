//! A wave that runs one concrete path with plain queues. It knows only the plain kinds of access.

use super::records;
use crate::flow::{BlockId, Draft, InstrId};
use crate::ir::Instruction;
use crate::isa::{Counter, Generation, Register, Trait};
use crate::model::evidence::Breach;

/// The shortest path to a producer and on to its consumer enters no block more often.
pub const MOST_VISITS: u8 = 3;

#[derive(Clone, Copy, PartialEq)]
enum Unit {
    Memory,
    Lds,
    Scalar,
    /// With the number of its target's kind.
    Export(u32),
}

#[derive(Clone)]
struct Pending {
    unit: Unit,
    counter: Counter,
    result: Option<Register>,
    /// A register that it has yet to read.
    source: Option<Register>,
}

#[derive(Clone, Default)]
struct Wave {
    /// Oldest first.
    pending: Vec<Pending>,
    path: Vec<InstrId>,
    /// `MODE.vskip`.
    skips: bool,
}

fn access(instruction: &Instruction, generation: Generation) -> Option<Pending> {
    let result = instruction.results().next();
    let (unit, counter) = if instruction.is(Trait::Smem) {
        (Unit::Scalar, if generation == Generation::Gfx12 { Counter::Km } else { Counter::Ds })
    } else if instruction.is(Trait::Ds) {
        (Unit::Lds, Counter::Ds)
    } else if instruction.is(Trait::Vmem) {
        let is_apart = result.is_none() && generation >= Generation::Gfx10;
        (Unit::Memory, if is_apart { Counter::Store } else { Counter::Load })
    } else if instruction.is(Trait::Export) {
        (Unit::Export(instruction.immediate() / 12), Counter::Export)
    } else {
        return None;
    };
    let source = instruction.sources().next().filter(|_| counter == Counter::Export);
    Some(Pending { unit, counter, result, source })
}

impl Wave {
    /// An operation can still be out only if it fits in the count with all that must follow it.
    fn wait(&mut self, counter: Counter, count: u32) {
        let all = std::mem::take(&mut self.pending);
        for (position, each) in all.iter().enumerate() {
            let follows = |later: &&Pending| later.counter == counter && later.unit == each.unit;
            let least = if each.unit == Unit::Scalar {
                1
            } else {
                all[position..].iter().filter(follows).count()
            };
            if each.counter != counter || least as u32 <= count {
                self.pending.push(each.clone());
            }
        }
    }

    /// Whether the instruction can run now.
    fn run(&mut self, draft: &Draft<'_>, id: InstrId) -> bool {
        let (instruction, target) = (&draft[id], draft.target());
        for (counter, count) in instruction.wait(target).unwrap_or_default().iter() {
            self.wait(counter, count);
        }
        self.path.push(id);
        if self.skips && instruction.is(Trait::Valu | Trait::Vmem | Trait::Ds | Trait::Export) {
            return true;
        }
        let own = access(instruction, target.generation());
        let is_safe = self.pending.iter().all(|earlier| {
            let lands_later = own.as_ref().is_some_and(|own| own.unit == earlier.unit)
                && (earlier.unit == Unit::Lds
                    || (earlier.unit == Unit::Memory && target.generation() < Generation::Gfx12));
            earlier.result.is_none_or(|result| {
                !instruction.reads(result) && (lands_later || !instruction.writes(result))
            }) && earlier.source.is_none_or(|source| !instruction.writes(source))
        });
        let is_spaced = !records::broken(draft, &self.path).any(|(rule, producer)| {
            rule.evidence.proves(Breach { target, producer: Some(producer), consumer: instruction })
        });
        if let Some(own) = own {
            // A full counter holds the wave back until there is room.
            self.wait(own.counter, own.counter.limit(target) - 1);
            self.pending.push(own);
        }
        is_safe && is_spaced
    }
}

/// Whether every path through the draft has all its waits and NOPs.
pub fn verify(draft: &Draft<'_>) -> bool {
    let visits = vec![0; draft.function.blocks.len()];
    let mut paths = vec![(draft.start(BlockId::ENTRY), Wave::default(), visits)];
    while let Some((place, mut wave, mut visits)) = paths.pop() {
        for id in draft.following(place) {
            if !wave.run(draft, id) {
                return false;
            } else if draft[id].is(Trait::SetVskip) {
                wave.skips = false;
                if draft[id].sources().next().is_some() {
                    paths.push((
                        draft.after(id),
                        Wave { skips: true, ..wave.clone() },
                        visits.clone(),
                    ));
                }
            }
        }
        let block = draft.block_at(place);
        visits[block.index()] += 1;
        let successors =
            draft.function.cfg.successors(block).filter(|next| visits[next.index()] < MOST_VISITS);
        paths.extend(successors.map(|next| (draft.start(next), wave.clone(), visits.clone())));
    }
    true
}
