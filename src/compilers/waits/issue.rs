//! What issuing an instruction does to the scoreboard.

use super::event::Event;
use super::scoreboard::{Score, Scoreboard};
use super::{Rules, entry_guard, marks};
use crate::flow::{Draft, InstrId};
use crate::ir::{AddressSpace, Instruction, Operand};
use crate::isa::{Counter, Register, Role, Trait};
use crate::model::hardware::LoadClass;

impl Rules<'_> {
    pub(super) fn issue(&self, board: &mut Scoreboard, draft: &Draft<'_>, id: InstrId) {
        let instruction = &draft[id];
        // The compiler adds this access when all else is done, and so never counts it.
        if instruction.is(Trait::GlobalWriteback | Trait::Prefetch)
            && entry_guard(draft).is_some_and(|guard| guard.contains(&id))
        {
            return;
        }
        let events = self.events_of(instruction);
        let is_ambiguous_flat = instruction.is(Trait::Flat)
            && !instruction.is(Trait::LdsDma)
            && events.contains(&Event::Lds)
            && self.reaches_memory(instruction);
        let writes_lds = instruction.is(Trait::Store)
            && (instruction.is(Trait::Ds) || instruction.writes_lds_by_dma())
            && !marks::is_asynchronous_dma(instruction);
        if self.stops_translation(instruction) {
            board.retire(Counter::X, 0);
        }
        if self.has_marks {
            let is_load = events.iter().any(|it| it.counter(self.target) == Counter::Load);
            board.marks.issue(instruction, is_load);
        }
        for &event in &events {
            let score = board.count(event, id, self.target);
            let bracket = &mut board.brackets[event.counter(self.target)];
            for operand in
                instruction.operands.iter().filter(|operand| is_held(event, instruction, operand))
            {
                bracket.scores.insert(self.tracked(instruction, operand), score);
            }
            match event {
                Event::Gds => bracket.gds = Some(score),
                Event::BarrierScc => {
                    bracket.scores.insert(Register::SCC, score);
                    board.scc_writer = Some(id);
                }
                Event::VectorMemory | Event::Sample | Event::Bvh => {
                    self.note_load_class(board, instruction)
                }
                _ => {}
            }
            if writes_lds && matches!(event, Event::VectorMemory | Event::Lds | Event::Gds) {
                note_lds_write(board, draft, event.counter(self.target), score);
            }
        }
        if is_ambiguous_flat {
            for counter in [Counter::Load, Counter::Ds] {
                let bracket = &mut board.brackets[counter];
                bracket.flat =
                    (bracket.pending() > 0).then_some(Score { value: bracket.upper, producer: id });
            }
        }
        if instruction.is(Trait::Call) {
            // Every callee begins by waiting for everything but stores.
            board.apply(self.drain());
            board.assume_stores(self.target);
        }
        if let Some(count) = instruction.field(Role::WaitExp) {
            board.retire(Counter::Export, count);
        }
    }

    fn note_load_class(&self, board: &mut Scoreboard, instruction: &Instruction) {
        let classes = LoadClass::possible(instruction, self.target);
        let results = instruction.operands.iter().filter(|it| it.is_write() && it.is_explicit());
        for result in results.filter(|_| !classes.is_empty()) {
            board.load_classes.merge(self.tracked(instruction, result), classes, |a, b| a | b);
        }
    }
}

/// Whether `operand` has to wait for this event of its instruction. Implicit results never do: on
/// a memory instruction they only keep a wider register alive.
fn is_held(event: Event, instruction: &Instruction, operand: &Operand) -> bool {
    let (is_vector, is_source) = (operand.register.is_vector(), !operand.is_write());
    match event {
        Event::Export | Event::PositionExport | Event::ParameterExport => is_vector,
        Event::GdsSources if instruction.is(Trait::Load | Trait::Store) => {
            operand.role == Role::Address
                || (operand.role == Role::Data && instruction.is(Trait::Store))
        }
        Event::StoreSources => is_vector && instruction.operands.first() == Some(operand),
        Event::VectorAddress | Event::ScalarAddress => is_source,
        Event::GdsSources | Event::LdsSources | Event::FlatSources | Event::VmemSources => {
            is_vector && is_source
        }
        Event::AluResult | Event::DoubleResult | Event::TransResult | Event::MatrixResult => {
            is_vector && !is_source
        }
        _ => operand.is_write() && operand.is_explicit(),
    }
}

/// Scores the LDS that is written: always as a whole, and also as a region of its own if alias
/// scopes identify one. Only the scores of DMA transfers are ever waited for, but the others decide
/// how often LLVM revisits a block, which shows in its results.
fn note_lds_write(board: &mut Scoreboard, draft: &Draft<'_>, counter: Counter, score: Score) {
    let instruction = &draft[score.producer];
    let write =
        instruction.memory.iter().find(|access| access.stores && access.space == AddressSpace::Lds);
    let scoped =
        write.and_then(|write| write.alias.as_ref()).filter(|alias| !alias.scopes.is_empty());
    let region = scoped.and_then(|alias| {
        let is_alike = |other: &InstrId| {
            draft[*other]
                .memory
                .iter()
                .any(|access| access.stores && access.alias.as_ref() == Some(alias))
        };
        Register::lds_region(board.lds_regions.iter().position(is_alike).unwrap_or_else(|| {
            board.lds_regions.push(score.producer);
            board.lds_regions.len() - 1
        }))
    });
    for register in [Register::LDS].into_iter().chain(region) {
        board.brackets[counter].scores.insert(register, score);
    }
}
