//! The phrases that sentences are made of.

use itertools::Itertools;

use super::Explainer;
use crate::flow::{BlockId, InstrId};
use crate::ir::{Instruction, Lies, Operand, Presence, file_name};
use crate::isa::{Counter, Register, Role, Trait};

/// Small numbers read better as words.
pub(crate) fn number(count: u32) -> String {
    const WORDS: [&str; 10] =
        ["no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"];
    WORDS.get(count as usize).map_or_else(|| count.to_string(), |word| (*word).into())
}

/// `1 wait state`, `3 wait states`.
pub(crate) fn counted(count: impl ToString, noun: &str) -> String {
    let count = count.to_string();
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}

/// `a`, `a and b`, `a, b and c`.
pub(crate) fn listed(items: impl IntoIterator<Item: ToString>) -> String {
    match &items.into_iter().map(|item| item.to_string()).collect_vec()[..] {
        [rest @ .., last] if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        few => few.concat(),
    }
}

pub(crate) fn capitalised(text: &str) -> String {
    let mut characters = text.chars();
    characters.next().into_iter().flat_map(char::to_uppercase).chain(characters).collect()
}

/// Whether the instruction computes with this operand. The tables also list a destination as a
/// source where some of it stays: the other half of a 16-bit load, the lanes that DPP skips, or
/// the base of a relative move.
pub(super) fn is_source(instruction: &Instruction, operand: &Operand) -> bool {
    let accumulates = Trait::AtomicReturn | Trait::Swmmac | Trait::Dual | Trait::Vintrp;
    match (operand.presence, operand.role) {
        _ if operand.is_write() => false,
        (Presence::Tied, Role::Other) => instruction.is(accumulates),
        (_, Role::Dst) => instruction.is(Trait::LdsDma),
        (_, Role::ScalarDst) => !instruction.is(Trait::ScalarMovrel),
        _ => true,
    }
}

/// What kind of operation this is, as a noun.
pub(super) fn noun(instruction: &Instruction) -> &'static str {
    let is = |wanted| instruction.is(wanted);
    let has_result = instruction.results().next().is_some();
    let is_atomic = instruction.is(Trait::AtomicReturn | Trait::AtomicNoReturn);
    let kinds = [
        (is(Trait::LdsToMemory), "copy out of LDS"),
        (is(Trait::LdsDma), "copy into LDS"),
        (is(Trait::Export), "export"),
        (is(Trait::LdsDirect), "parameter load"),
        (is(Trait::Gds), "GDS access"),
        (is(Trait::Ds) && is(Trait::Load) && !is(Trait::Store), "LDS read"),
        (is(Trait::Ds) && is_atomic, "LDS atomic"),
        (is(Trait::Ds) && is(Trait::Store) && !has_result, "LDS write"),
        (is(Trait::Ds), "LDS operation"),
        (is(Trait::CacheControl), "cache operation"),
        (is_atomic, "atomic"),
        (is(Trait::ScalarStore), "scalar store"),
        (is(Trait::Smem) && has_result, "scalar load"),
        (is(Trait::Smem), "scalar memory operation"),
        (is(Trait::Bvh), "ray intersection"),
        (is(Trait::Sampler) && has_result, "sample"),
        (is(Trait::Sampler), "sample without a result"),
        (instruction.is_flat() && has_result, "flat load"),
        (is(Trait::Vmem) && has_result, "load"),
        (is(Trait::Vmem), "store"),
        (is(Trait::Message) || is(Trait::MessageReturn), "message"),
        (is(Trait::Barrier) || is(Trait::BarrierSignal) || is(Trait::BarrierWait), "barrier"),
        (is(Trait::Call), "call"),
        (is(Trait::Return), "return"),
        (is(Trait::Mfma) || is(Trait::Wmma) || is(Trait::Swmmac), "matrix instruction"),
    ];
    kinds.into_iter().find_map(|(applies, noun)| applies.then_some(noun)).unwrap_or("instruction")
}

impl Explainer<'_, '_> {
    /// `line 57`, or `line 5 of body.inc`. An inserted instruction has the line that it goes before.
    fn place(&self, id: InstrId) -> String {
        let listing = &*self.draft().function.listing;
        match listing.place_of(self.origin(id)) {
            (file, line) if !std::ptr::eq(file, listing) => {
                format!("line {line} of {}", file_name(&file.name))
            }
            _ => format!("line {}", self.line_number(id)),
        }
    }

    /// `line 57`.
    pub(super) fn line(&self, id: InstrId) -> String {
        let prefix =
            if self.draft().is_inserted(id) { "the instruction inserted before " } else { "" };
        format!("{prefix}{}", self.place(id))
    }

    /// `on line 57`, or `inserted before line 57`.
    pub(super) fn whereabouts(&self, id: InstrId) -> String {
        let preposition = if self.draft().is_inserted(id) { "inserted before" } else { "on" };
        format!("{preposition} {}", self.place(id))
    }

    /// `line 57 (gemm.cl:21)`, with the macros that it came from.
    pub(super) fn located(&self, id: InstrId) -> String {
        let (listing, origin) = (&self.draft().function.listing, self.draft()[id].origin);
        let innermost = listing.expanded.innermost(origin.span).into_iter();
        let mut details = (innermost.flat_map(|(expansion, line)| expansion.chain(line)))
            .filter(|(expansion, _)| !matches!(expansion.lies, Lies::InFile(_)))
            .map(|(expansion, line)| expansion.describe(line))
            .collect_vec();
        details.extend(origin.source.map(|source| listing.describe(source)));
        if details.is_empty() {
            self.line(id)
        } else {
            format!("{} ({})", self.line(id), details.join(", "))
        }
    }

    /// `the load on line 57 (gemm.cl:21)`.
    pub(super) fn operation(&self, id: InstrId) -> String {
        format!("the {} on {}", noun(&self.draft()[id]), self.located(id))
    }

    /// `line 57 (v_mul_f32)`.
    pub(super) fn named(&self, id: InstrId) -> String {
        let text = super::shown_text(self.draft(), id);
        let mnemonic = match self.draft().function.is_assembly() {
            true => text.split_whitespace().next().unwrap_or_default(),
            false => self.draft()[id].opcode.name,
        };
        match self.located(id).strip_suffix(')') {
            Some(open) => format!("{open}, `{mnemonic}`)"),
            None => format!("{} (`{mnemonic}`)", self.line(id)),
        }
    }

    /// `reads v[4:7]`, `overwrites v[4:7]` or, of an accumulator, `reads and overwrites v[4:7]`.
    pub(super) fn access(&self, id: InstrId, register: Register) -> String {
        let instruction = &self.draft()[id];
        // Where a 16-bit result ties up its whole register, the two may name different halves.
        let touched = match instruction.reads(register) || instruction.writes(register) {
            true => register,
            false => register.widened(),
        };
        let operands = instruction.operands.iter().filter(|each| each.register.overlaps(touched));
        let (named, hidden): (Vec<_>, Vec<_>) = operands.partition(|each| each.is_explicit());
        let telling = if named.is_empty() { &hidden } else { &named };
        let sources = telling.iter().filter(|each| is_source(instruction, each)).collect_vec();
        let verb = match sources.iter().all(|each| each.presence == Presence::Tied) {
            _ if telling.is_empty() => "depends on",
            true if sources.is_empty() => "overwrites",
            true => "reads and overwrites",
            false => "reads",
        };
        let is_hidden = named.is_empty() && !hidden.is_empty() && register.is_vector();
        format!("{verb} {register}{}", if is_hidden { " through an implicit operand" } else { "" })
    }

    /// `vmcnt(2)`.
    pub(super) fn count(&self, counter: Counter, count: u32) -> String {
        format!("{}({count})", counter.name(self.draft().target()))
    }

    /// The branches that a path through these blocks takes; `None` if it stays in one.
    pub(super) fn path(&self, blocks: &[BlockId]) -> Option<String> {
        const MOST_STEPS: usize = 8;
        let (draft, function) = (self.draft(), self.draft().function);
        let loops = function.cfg.loops();
        let step = |(&from, &to): (&BlockId, &BlockId)| {
            let branch = draft.last(from).filter(|last| draft[*last].is(Trait::Branch))?;
            let (line, name) = (self.line(branch), function.block_name(to));
            let is_back_edge = loops.headed_by(to).is_some_and(|each| loops.contains(each, from));
            Some(match to.0 == from.0 + 1 {
                _ if is_back_edge => format!("goes round the loop from {line} to {name}"),
                true if !draft[branch].is(Trait::NoFallthrough) => {
                    format!("does not branch on {line}")
                }
                _ => format!("branches on {line} to {name}"),
            })
        };
        let mut steps = blocks.iter().tuple_windows().filter_map(step).collect_vec();
        if steps.len() > MOST_STEPS {
            let rest = steps.len() - MOST_STEPS;
            steps.splice(MOST_STEPS.., [format!("passes {rest} more branches")]);
        }
        (!steps.is_empty()).then(|| format!("This is on the path that {}.", listed(steps)))
    }
}
