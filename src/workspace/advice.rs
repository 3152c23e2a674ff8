//! Taking a piece of advice: the edit is written, read back, completed and checked.

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;

use super::snapshot::Snapshot;
use super::version::Version;
use crate::engine::advice::{Advice, carried_out};
use crate::engine::{self, Analysis, Settings, Severity};
use crate::explain::cost::change;
use crate::flow::{Draft, Function};
use crate::isa::Trait;
use crate::model::hazards::is_wait_or_fix;
use crate::model::stalls;
use crate::rewrite::rewrite;

/// Which advice to take. Of all that fits, it is the one with the greatest gain.
#[derive(Clone, Debug, Default)]
pub(crate) struct Choice {
    pub line: Option<u32>,
    pub kind: Option<String>,
}

/// The version with it, and what was done.
pub(super) fn take(
    snapshot: &Snapshot,
    Choice { line, kind }: &Choice,
) -> Result<(Version, String)> {
    ensure!(
        snapshot.function().is_assembly(),
        "advice can be taken only in assembly, and this is MIR"
    );
    let fitting = snapshot.costs.find_tips(&snapshot.timeline).iter().filter(|tip| {
        line.is_none_or(|line| line == snapshot.line(tip.row))
            && kind.as_ref().is_none_or(|kind| kind == tip.kind)
    });
    let mut first_refusal = None;
    for tip in fitting {
        let name = format!("{} at line {}", tip.kind, snapshot.line(tip.row));
        match attempt(snapshot, &tip.advice) {
            Ok((version, outcome)) => return Ok((version, format!("took {name}, {outcome}"))),
            Err(refusal) => {
                _ = first_refusal.get_or_insert(refusal.context(format!("{name} was not taken")))
            }
        }
    }
    let place = line.map(|line| format!(" for line {line}")).unwrap_or_default();
    Err(first_refusal.with_context(|| format!("there is no such advice{place}"))?)
}

fn attempt(snapshot: &Snapshot, advice: &Advice) -> Result<(Version, String)> {
    let (before, settings) = (
        snapshot.timeline.analysis(),
        Settings { passes: Settings::default().passes, ..snapshot.version.settings },
    );
    let Some(draft) = carried_out(before, advice) else { bail!("it needs a change in the source") };
    let with = |draft: &Draft<'_>| -> Result<(Version, Function)> {
        let version = snapshot.version.with_text(snapshot.function(), Some(rewrite(draft)?));
        let (function, _) = version.load()?;
        Ok((version, function))
    };
    let (_, edited) = with(&draft)?;
    // What only the compiler's rules ask for comes back in this second step.
    let (version, function) = with(&engine::insert(&edited, settings))?;
    ensure!(
        has_same_work(&draft, &Draft::new(&function)),
        "its text would mean something else in the new place"
    );
    let after = engine::analyse(&function, settings);
    ensure!(
        faults(&after) <= faults(before) && after.lds.sharing == before.lds.sharing,
        "the result would not pass `check` as well"
    );
    let cycles = [before, &after].map(|it| stalls::cycles(&it.draft));
    ensure!(cycles[1] < cycles[0], "with all the waits that it needs, it would gain nothing");
    Ok((version, change(cycles)))
}

fn faults(analysis: &Analysis<'_>) -> [usize; 2] {
    [Severity::Error, Severity::Warning]
        .map(|severity| analysis.findings.iter().filter(|it| it.severity == severity).count())
}

/// A symbol may have another value where an instruction has moved to.
fn has_same_work(meant: &Draft<'_>, read: &Draft<'_>) -> bool {
    let work = |draft: &Draft<'_>| {
        let all =
            draft.ids().map(|id| &draft[id]).filter(|it| !is_wait_or_fix(it) && !it.is_filler());
        let summary = all.map(|it| {
            // The rewrite has proved, and may have corrected, the numbers in scalar code.
            let constants = it
                .values()
                .filter_map(|(_, value)| value.constant())
                .filter(|_| !it.is(Trait::Salu));
            (
                it.opcode.name,
                it.operands.iter().map(|each| each.register).collect_vec(),
                constants.collect_vec(),
            )
        });
        summary.collect_vec()
    };
    work(meant) == work(read)
}
