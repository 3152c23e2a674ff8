//! Sentences about what the passes do to the file's own instructions, and what follows from that.

use itertools::Itertools;

use super::need;
use super::phrases::Phrases;
use super::words::quoted;
use crate::engine::{Judgement, Verdict};
use crate::flow::{Draft, InstrId, Place};
use crate::ir::Instruction;
use crate::isa::{Trait, WaitForm};

/// Why a wait or a NOP that seems to do too much may yet be needed in the file as it stands.
pub(super) fn excess_caveat(
    say: &Phrases<'_>,
    id: InstrId,
    judgement: &Judgement,
    is_reported: bool,
) -> Option<String> {
    const REACH: usize = 256;
    let draft = say.draft;
    let is_idle = judgement.verdict == Verdict::Idle;
    let shares_counter = |earlier: &InstrId| {
        let counts = draft[*earlier].built_in_wait(draft.target()).effective(draft.target());
        judgement.counters.iter().any(|each| counts.get(each.effect.counter).is_some())
    };
    let last_wait = draft.preceding(Place::Before(id)).take(REACH).find(shares_counter);
    if let Some(edit) = last_wait.filter(|earlier| is_idle && draft.change(*earlier).is_some()) {
        let state = if draft.is_inserted(edit) { "is there" } else { "is tightened" };
        return Some(format!("That is once the wait {} {state}.", say.whereabouts(edit)));
    }
    let mut dependents = judgement.counters.iter().flat_map(|each| &each.effect.dependents);
    let relies_on_edit =
        dependents.any(|it| it.backup.is_some_and(|id| draft.change(id).is_some()));
    (!is_reported && !relies_on_edit).then(|| {
        "It may serve code that is not in view, such as another use of a macro or the goal of \
         a jump that is not followed, so `check` does not report it."
            .into()
    })
}

/// What the passes make of an instruction of the file, and which of LLVM's rules they do it for.
pub(super) fn change(say: &Phrases<'_>, id: InstrId, judgement: Option<&Judgement>) -> Vec<String> {
    let written = say.as_written(id).built_in_wait(say.draft.target());
    let counters = judgement.into_iter().flat_map(|it| &it.counters);
    let needs = counters
        .filter_map(|each| each.needs.first())
        .filter(|need| need.register.is_none() && !written.satisfies(need.counter, need.count));
    let change = format!("The passes make this `{}`.", say.draft.text(id));
    [change].into_iter().chain(needs.map(|need| need::sentence(say, need))).collect()
}

/// Why the pass took a wait of the file out.
pub(super) fn removal(instruction: &Instruction, is_relaxed: bool) -> &'static str {
    if is_relaxed && !instruction.is(Trait::Soft) {
        "Nothing needs this, so `--relax` drops it."
    } else if instruction.wait_form() == Some(WaitForm::LdsDma) {
        "This stands for a fence's wait for LDS DMA. The pass replaces it with a \
         real wait if any is pending."
    } else if instruction.is(Trait::Soft) {
        "LLVM drops this: it has nothing to wait for, or a wait beside it does its work. It comes \
         from a fence, as a soft wait, and those may go."
    } else {
        "LLVM merges this into a wait beside it."
    }
}

/// What LLVM has in place of an edit that another policy made, if that differs.
pub(super) fn difference(by_llvm: &Draft<'_>, draft: &Draft<'_>, id: InstrId) -> Option<String> {
    let is_wait_or_new =
        |draft: &Draft<'_>, id: InstrId| draft.is_inserted(id) || draft[id].wait_form().is_some();
    let consumer = draft.following(Place::Before(id)).find(|each| !is_wait_or_new(draft, *each))?;
    let [theirs, ours] = [by_llvm, draft].map(|draft| {
        let run = draft.preceding(Place::Before(consumer));
        let run = run.take_while(|each| is_wait_or_new(draft, *each)).collect_vec();
        run.into_iter().rev().map(|each| draft.text(each)).collect_vec()
    });
    let instead = if theirs.is_empty() { "nothing".into() } else { quoted(&theirs) };
    (theirs != ours).then_some(instead)
}
