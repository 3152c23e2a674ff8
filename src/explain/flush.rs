//! Why the counters are, or are not, drained before a loop.

use super::phrases::Phrases;
use crate::compilers::waits::{FlushDecision, LoadedRead, Refusal};
use crate::flow::BlockId;

#[derive(Clone, Debug)]
pub(crate) struct LoopNote {
    pub header: BlockId,
    pub is_flushed: bool,
    pub message: String,
}

impl LoopNote {
    pub(super) fn of(say: &Phrases<'_>, decision: &FlushDecision) -> Self {
        let mut message = match (decision.loads, decision.unused) {
            (Ok(outside), Some((load, register))) => format!(
                "flush-unused drains the loads before this loop, where LLVM does not: {} {} from \
                 before it, and it never reads {register}, which {} loads.",
                say.line(outside.reader),
                say.access(outside.reader, outside.register),
                say.line(load)
            ),
            (loads, _) => outcome_sentence(say, "loads", loads),
        };
        let lds = decision.lds.filter(|lds| *lds != Err(Refusal::NothingPending));
        message.extend(lds.map(|lds| format!(" {}", outcome_sentence(say, "LDS reads", lds))));
        let is_flushed = decision.loads.is_ok() || lds.is_some_and(|lds| lds.is_ok());
        Self { header: decision.header, is_flushed, message }
    }
}

fn outcome_sentence(say: &Phrases<'_>, what: &str, outcome: Result<LoadedRead, Refusal>) -> String {
    let read = |LoadedRead { reader, register, load }| {
        let access = say.access(reader, register);
        format!("{} {access}, which {} loads", say.line(reader), say.line(load))
    };
    let because = match outcome {
        Ok(outside) => {
            return format!(
                "LLVM waits for all {what} before this loop, and not inside it: {} before the loop, so only the first \
                 trip would have to wait.",
                read(outside)
            );
        }
        Err(Refusal::NothingPending) => {
            "it reads no register that is still pending from before it".into()
        }
        Err(Refusal::ReadsOwnLoad(own)) => {
            format!("{} inside it, so it has to wait on every trip anyway", read(own))
        }
        Err(Refusal::NothingToDelay) => String::from(
            "it has no access on the same counter, so a wait inside it costs nothing after the \
             first trip",
        ),
        Err(Refusal::LoadsOutOfOrder) => String::from(
            "from gfx12 on, each of its loads waits for the previous trip's load into the same \
             register anyway",
        ),
        Err(Refusal::UnfencedLdsWrite(write)) => {
            format!("it writes LDS on {}", say.line(write))
        }
    };
    format!("LLVM does not wait for earlier {what} before this loop: {because}.")
}
