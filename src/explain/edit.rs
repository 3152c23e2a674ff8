//! Sentences about what the passes do to the file's own instructions, and what follows from that.

use super::Explainer;
use crate::engine::{Cause, Judgement, Verdict};
use crate::flow::{InstrId, Place};
use crate::isa::{Trait, WaitForm};

impl Explainer<'_, '_> {
    /// Why a wait or a NOP that seems to do too much may yet be needed in the file as it stands.
    pub(super) fn reservation(&self, id: InstrId, judgement: &Judgement) -> Option<String> {
        const REACH: usize = 256;
        let draft = self.draft();
        let is_idle = judgement.verdict == Verdict::Idle;
        let shares_counter = |earlier: &InstrId| {
            let counts = draft[*earlier].built_in_wait(draft.target()).effective(draft.target());
            judgement.counters.iter().any(|each| counts.get(each.effect.counter).is_some())
        };
        let last_wait = draft.preceding(Place::Before(id)).take(REACH).find(shares_counter);
        if let Some(edit) = last_wait.filter(|earlier| is_idle && draft.change(*earlier).is_some())
        {
            let deed = if draft.is_inserted(edit) { "is there" } else { "is tightened" };
            return Some(format!("That is once the wait {} {deed}.", self.whereabouts(edit)));
        }
        let reported = self.excesses.get_or_init(|| {
            let all = self.analysis.findings.iter();
            all.filter(|each| matches!(each.cause, Cause::Excess)).map(|each| each.at).collect()
        });
        let mut dependents = judgement.counters.iter().flat_map(|each| &each.effect.dependents);
        let leans_on_edit =
            dependents.any(|it| it.backup.is_some_and(|id| draft.change(id).is_some()));
        (!reported.contains(&id) && !leans_on_edit).then(|| {
            "It may serve code that is not in view, such as another use of a macro or the goal of \
             a jump that is not followed, so `check` does not report it."
                .into()
        })
    }

    /// What the passes make of an instruction of the file, and which of LLVM's rules they do it for.
    pub(super) fn change_sentences(&self, id: InstrId, text: &str) -> Vec<String> {
        let written = self.as_written(id).built_in_wait(self.draft().target());
        let counters = self.analysis.judgements.get(&id).into_iter().flat_map(|it| &it.counters);
        let needs = counters
            .filter_map(|each| each.needs.first())
            .filter(|need| need.register.is_none() && !written.satisfies(need.counter, need.count));
        let change = format!("The passes make this `{text}`.");
        [change].into_iter().chain(needs.map(|need| self.need(need))).collect()
    }

    /// Why the pass took a wait of the file out.
    pub(super) fn removal(&self, id: InstrId) -> &'static str {
        let instruction = &self.draft().function.instructions[id.index()];
        if self.analysis.settings.relax && !instruction.is(Trait::Soft) {
            "Nothing needs this, so `--relax` drops it."
        } else if instruction.wait_form() == Some(WaitForm::LdsDma) {
            "This stands for a fence's wait for LDS DMA. The pass replaces it with a \
             real wait if any is pending."
        } else if instruction.is(Trait::Soft) {
            "A fence asked for this as a soft wait. It has nothing pending to wait for, \
             or a wait beside it does its work, so the pass drops it."
        } else {
            "The pass merges this into a wait beside it."
        }
    }
}
