//! What the instructions of one function are called in a sentence.

use std::cell::OnceCell;

use itertools::Itertools;

use super::words::listed;
use crate::flow::{BlockId, Draft, InstrId, Place};
use crate::ir::{Instruction, Lies, Operand, Origin, Presence, file_name};
use crate::isa::{Counter, Register, Role, Trait};

/// One dependency or hazard, in a sentence.
#[derive(Clone, Debug)]
pub(crate) struct Reason {
    pub rule: &'static str,
    pub producer: Option<InstrId>,
    pub consumer: Option<InstrId>,
    pub register: Option<Register>,
    pub message: String,
}

/// An instruction as the file has it; `None` for one that the passes have inserted.
pub(crate) fn written_text<'f>(draft: &Draft<'f>, id: InstrId) -> Option<&'f str> {
    let function = draft.function;
    Some(function.listing.text_of(function.instructions.get(id.index())?.origin))
}

/// What a person is shown of an instruction: their own text, whatever the passes make of it.
pub(crate) fn shown_text(draft: &Draft<'_>, id: InstrId) -> String {
    written_text(draft, id).map_or_else(|| draft.text(id), Into::into)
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
        (
            is(Trait::LdsToMemory) || instruction.opcode.name.contains("_FROM_LDS"),
            "copy out of LDS",
        ),
        (is(Trait::LdsDma), "copy into LDS"),
        (is(Trait::Export), "export"),
        (is(Trait::LdsDirect), "parameter load"),
        (is(Trait::Gds), "GDS access"),
        (is(Trait::Ds) && is(Trait::Load) && !is(Trait::Store), "LDS read"),
        (is(Trait::Ds) && is(Trait::Load) && is_atomic, "LDS atomic"),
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

pub(super) struct Phrases<'a> {
    /// The code as the passes leave it.
    pub draft: &'a Draft<'a>,
    unedited: OnceCell<Draft<'a>>,
}

impl<'a> Phrases<'a> {
    pub fn new(draft: &'a Draft<'a>) -> Self {
        Self { draft, unedited: OnceCell::new() }
    }

    /// The code as the file has it, which is what findings are about.
    pub fn unedited(&self) -> &Draft<'a> {
        self.unedited.get_or_init(|| Draft::new(self.draft.function))
    }

    /// The file's instruction, or else the inserted one.
    pub fn as_written(&self, id: InstrId) -> &'a Instruction {
        self.draft.function.instructions.get(id.index()).unwrap_or(&self.draft[id])
    }

    /// Its own or, if it is inserted, that of the next instruction in the file.
    pub fn origin(&self, id: InstrId) -> Origin {
        let draft = self.draft;
        let in_file = draft.onwards(Place::Before(id)).find(|each| !draft.is_inserted(*each));
        draft[in_file.unwrap_or(id)].origin
    }

    /// `line 57`, or `line 5 of body.inc`. An inserted instruction has the line that it goes before.
    fn place(&self, id: InstrId) -> String {
        let (listing, origin) = (&*self.draft.function.listing, self.origin(id));
        match listing.place_of(origin) {
            (file, line) if !std::ptr::eq(file, listing) => {
                format!("line {line} of {}", file_name(&file.name))
            }
            _ => format!("line {}", origin.line),
        }
    }

    /// `line 57`.
    pub fn line(&self, id: InstrId) -> String {
        let prefix =
            if self.draft.is_inserted(id) { "the instruction inserted before " } else { "" };
        format!("{prefix}{}", self.place(id))
    }

    /// `on line 57`, or `inserted before line 57`.
    pub fn whereabouts(&self, id: InstrId) -> String {
        let preposition = if self.draft.is_inserted(id) { "inserted before" } else { "on" };
        format!("{preposition} {}", self.place(id))
    }

    /// `line 57 (gemm.cl:21)`, with the macros that it came from.
    pub fn located(&self, id: InstrId) -> String {
        let (listing, origin) = (&self.draft.function.listing, self.draft[id].origin);
        let innermost = listing.expanded.innermost(origin.span).into_iter();
        let mut details = (innermost.flat_map(|(expansion, line)| expansion.chain(line)))
            .filter(|(expansion, _)| !matches!(expansion.lies, Lies::InFile(_)))
            .map(|(expansion, line)| expansion.describe(line))
            .collect_vec();
        details.extend(origin.source.map(|source| listing.describe(source)));
        let line = self.line(id);
        if details.is_empty() { line } else { format!("{line} ({})", details.join(", ")) }
    }

    /// `the load on line 57 (gemm.cl:21)`.
    pub fn operation(&self, id: InstrId) -> String {
        format!("the {} on {}", noun(&self.draft[id]), self.located(id))
    }

    /// `line 57 (v_mul_f32)`.
    pub fn named(&self, id: InstrId) -> String {
        let text = shown_text(self.draft, id);
        let mnemonic = match self.draft.function.is_assembly() {
            true => text.split_whitespace().next().unwrap_or_default(),
            false => self.draft[id].opcode.name,
        };
        match self.located(id).strip_suffix(')') {
            Some(open) => format!("{open}, `{mnemonic}`)"),
            None => format!("{} (`{mnemonic}`)", self.line(id)),
        }
    }

    /// `reads v[4:7]`, `overwrites v[4:7]` or, of an accumulator, `reads and overwrites v[4:7]`.
    pub fn access(&self, id: InstrId, register: Register) -> String {
        let instruction = &self.draft[id];
        // Where a 16-bit result ties up its whole register, the two may name different halves.
        let touched = match instruction.reads(register) || instruction.writes(register) {
            true => register,
            false => register.widened(),
        };
        let operands = instruction.operands.iter().filter(|each| each.register.overlaps(touched));
        let (named, hidden): (Vec<_>, Vec<_>) = operands.partition(|each| each.is_explicit());
        let operands = if named.is_empty() { &hidden } else { &named };
        let sources = operands.iter().filter(|each| is_source(instruction, each)).collect_vec();
        let verb = match sources.iter().all(|each| each.presence == Presence::Tied) {
            _ if operands.is_empty() => "depends on",
            true if sources.is_empty() => "overwrites",
            true => "reads and overwrites",
            false => "reads",
        };
        let is_hidden = named.is_empty() && !hidden.is_empty() && register.is_vector();
        format!("{verb} {register}{}", if is_hidden { " through an implicit operand" } else { "" })
    }

    /// `vmcnt`.
    pub fn counter(&self, counter: Counter) -> &'static str {
        counter.name(self.draft.target())
    }

    /// `vmcnt(2)`.
    pub fn count(&self, counter: Counter, count: u32) -> String {
        format!("{}({count})", self.counter(counter))
    }

    /// Of the instructions that follow the first to come too early.
    pub fn repeats(&self, later: &[InstrId]) -> Option<String> {
        let first = self.line(*later.first()?);
        Some(match later.len() {
            1 => format!("For the same cause, {first} comes too early as well."),
            count => format!(
                "For the same cause, {count} more instructions come too early, from {first} on."
            ),
        })
    }

    /// The branches that a path through these blocks takes; `None` if it stays in one.
    pub fn path(&self, blocks: &[BlockId]) -> Option<String> {
        const MOST_STEPS: usize = 8;
        let (draft, loops) = (self.draft, self.draft.function.cfg.loops());
        let mut last_file = None;
        let step = |(&from, &to): (&BlockId, &BlockId)| {
            let branch = draft.last(from).filter(|last| draft[*last].is(Trait::Branch))?;
            let (file, number) = draft.function.listing.place_of(draft[branch].origin);
            // An included file is named only where the path enters it.
            let is_named = last_file.replace(&file.name) == Some(&file.name);
            let line = if is_named { format!("line {number}") } else { self.line(branch) };
            let name = draft.function.block_name(to);
            let is_back_edge = loops.headed_by(to).is_some_and(|each| loops.contains(each, from));
            Some(match to.0 == from.0 + 1 {
                _ if is_back_edge => format!("goes round the loop from {line} to {name}"),
                true if !draft[branch].is(Trait::NoFallthrough) => {
                    format!("does not branch on {line}")
                }
                _ if draft[branch].results().next().is_some() => format!("calls {name} on {line}"),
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
