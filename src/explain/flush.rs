//! Why the counters are, or are not, drained before a loop.

use super::Explainer;
use crate::compilers::waits::{FlushDecision, LoadedRead, Refusal};
use crate::flow::BlockId;

#[derive(Clone, Debug)]
pub(crate) struct LoopNote {
    pub header: BlockId,
    pub is_flushed: bool,
    pub message: String,
}

impl Explainer<'_, '_> {
    /// One note for each loop that has a preheader, in layout order.
    pub fn loops(&self) -> Vec<LoopNote> {
        let note = |decision: &FlushDecision| {
            let lds = decision.lds.filter(|lds| *lds != Err(Refusal::NothingPending));
            let outcomes = [("loads", Some(decision.loads)), ("LDS reads", lds)];
            let mut sentences: Vec<_> = outcomes
                .iter()
                .filter_map(|(what, outcome)| Some(self.flush(what, (*outcome)?)))
                .collect();
            if let (Ok(outside), Some((load, register))) = (decision.loads, decision.unused) {
                sentences[0] = format!(
                    "flush-unused drains the loads before this loop, where LLVM does not: {} \
                     {} from before it, and it never reads {register}, which {} loads.",
                    self.line(outside.reader),
                    self.access(outside.reader, outside.register),
                    self.line(load)
                );
            }
            let is_flushed = decision.loads.is_ok() || lds.is_some_and(|lds| lds.is_ok());
            LoopNote { header: decision.header, is_flushed, message: sentences.join(" ") }
        };
        self.analysis.waits.flushes.values().map(note).collect()
    }

    fn flush(&self, what: &str, outcome: Result<LoadedRead, Refusal>) -> String {
        let read = |LoadedRead { reader, register, load }| {
            let access = self.access(reader, register);
            format!("{} {access}, which {} loads", self.line(reader), self.line(load))
        };
        let because = match outcome {
            Ok(outside) => {
                return format!(
                    "LLVM drains the {what} before this loop: {} before it, and only the first \
                     trip has to wait for that.",
                    read(outside)
                );
            }
            Err(Refusal::NothingPending) => {
                "it reads no register that is still pending from before it".into()
            }
            Err(Refusal::ReadsOwnLoad(own)) => {
                format!("{} inside it, so it has to wait on every trip anyway", read(own))
            }
            Err(Refusal::NothingToDelay) => {
                "it has no access on the same counter, so a wait inside it costs nothing \
                 after the first trip"
                    .into()
            }
            Err(Refusal::LoadsOutOfOrder) => {
                "from gfx12 on, each of its loads waits for the previous trip's load into \
                 the same register anyway"
                    .into()
            }
            Err(Refusal::UnfencedLdsWrite(write)) => format!(
                "the LDS write on {} has no barrier after it in its block",
                self.line(write)
            ),
        };
        format!("LLVM does not drain the {what} before this loop: {because}.")
    }
}
