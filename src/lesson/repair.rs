//! The engine's own solutions.

use anyhow::{Context, Result};

use super::kernel::Kernel;
use crate::engine::{Settings, Severity};
use crate::flow::{Draft, Function, InstrId, Place};
use crate::isa::Trait;
use crate::model::{hardware, hazards};
use crate::{engine, rewrite};

pub(super) fn fixes_in_loops(draft: &Draft<'_>) -> Vec<InstrId> {
    let in_loop = |id: InstrId| draft.function.cfg.loops().innermost(draft.block_of(id)).is_some();
    draft.ids().filter(|id| hazards::is_wait_or_fix(&draft[*id]) && in_loop(*id)).collect()
}

fn text_of(draft: &Draft<'_>) -> Result<String> {
    Ok(String::from_utf8(rewrite::rewrite(draft)?)?)
}

/// As `insert --relax` would, and with the waits that `check` only has a note for.
pub(super) fn repaired(function: &Function) -> Result<String> {
    let analysis = engine::analyse(function, Settings { relax: true, ..Settings::default() });
    let mut draft = analysis.draft.clone();
    for finding in analysis.findings.iter().filter(|it| it.severity == Severity::Note) {
        match &finding.cause {
            engine::Cause::InFlight(unmet, _) => {
                draft.require_wait(finding.at, hardware::wait_for(unmet))
            }
            engine::Cause::Lds(shared) => {
                shared.cure().into_iter().for_each(|it| it.apply(&mut draft))
            }
            _ => {}
        }
    }
    text_of(&draft)
}

/// Each wait inside a loop becomes a wait for zero just before that loop.
pub(super) fn hoisted(kernel: &Kernel) -> Result<String> {
    let function = kernel.load()?;
    let (mut draft, loops) = (Draft::new(&function), function.cfg.loops());
    for id in fixes_in_loops(&draft) {
        let outermost = loops.around(draft.block_of(id)).last().context("the code has no loop")?;
        let mut entries = function.cfg.predecessors(outermost.header);
        let before = entries.find(|block| !loops.contains(outermost, *block));
        let before = before.context("the loop needs code before it")?;
        let branch = draft.last(before).filter(|last| draft[*last].is(Trait::Branch));
        let wait = draft[id].built_in_wait(&function.target).effective(&function.target);
        draft.remove(id);
        let drain = wait.iter().map(|(counter, _)| (counter, 0)).collect();
        draft.add_wait(branch.map_or(Place::End(before), Place::Before), drain);
    }
    text_of(&draft)
}
