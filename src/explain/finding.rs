//! Findings as messages.

use std::cell::LazyCell;

use itertools::Itertools;
use serde::Serialize;

use super::words::counted;
use super::{Explainer, Reason};
use crate::analysis::hardware::Certainty;
use crate::analysis::{Cause, Draft, Finding, Severity, WaitRule};
use crate::emit;
use crate::program::{BlockId, InstrId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Kind {
    MissingWait,
    MissingNop,
    StrictWait,
    NeedlessNop,
    UnknownInstruction,
}

/// The rules behind the findings that are about no dependency, with their descriptions.
pub(crate) const REMARK_RULES: [(&str, &str); 3] = [
    ("excess.wait", "The wait is stricter than any register, ordering or compiler rule needs."),
    ("excess.nop", "The NOP or hazard wait is longer than any hazard needs."),
    (
        "input.unknown-instruction",
        "The instruction is not in waitscope's tables, so its effects are unknown.",
    ),
];

#[derive(Clone, Debug)]
pub(crate) struct Diagnosis {
    pub at: InstrId,
    pub kind: Kind,
    pub severity: Severity,
    /// The rule, the producer and the one-sentence message.
    pub reason: Reason,
    /// Further sentences.
    pub details: Vec<String>,
    /// The instructions to insert before it or, for an excess, to put in its place.
    pub fix: Vec<String>,
    pub distance: Option<u32>,
    /// The blocks from the producer's to the consumer's.
    pub path: Vec<BlockId>,
}

impl Explainer<'_, '_> {
    /// In the order of the analysis: the gravest first, and then the nearest miss.
    pub fn findings(&self) -> Vec<Diagnosis> {
        // Findings are about the file as it stands.
        let as_written = LazyCell::new(|| Draft::new(self.draft().function));
        self.analysis.findings.iter().map(|finding| self.diagnose(finding, &as_written)).collect()
    }

    fn diagnose(&self, finding: &Finding, as_written: &Draft<'_>) -> Diagnosis {
        let at = finding.at;
        let remark = |(rule, _): (&'static str, &str), message| Reason {
            rule,
            producer: None,
            consumer: None,
            register: None,
            message,
        };
        let (mut details, mut path) = (Vec::new(), Vec::new());
        let (kind, reason) = match &finding.cause {
            Cause::InFlight(unmet, route) => {
                let (first, operation) = (&unmet[0], unmet[0].operation);
                let reason = self.dependency_reason(first);
                if reason.rule == WaitRule::LdsDmaNotOnLgkmcnt.text().name {
                    let text = WaitRule::LdsDmaNotOnLgkmcnt.text();
                    details.push(format!("{} This is {}.", text.why, text.known));
                }
                details.extend(
                    first.register.map(|_| self.count_for(first, operation.younger.into())),
                );
                details.extend(self.remarks_on(first));
                details.extend(match operation.certainty {
                    Certainty::Certain => None,
                    Certainty::OtherLanes => Some(
                        "The lane mask changes in between, so the two may concern different lanes."
                            .into(),
                    ),
                    Certainty::Unshown => Some(
                        "Whether this goes wrong depends on what the text does not show.".into(),
                    ),
                });
                let others =
                    unmet.iter().map(|each| each.operation.producer).unique().count() as u32 - 1;
                details.extend(
                    (others > 0).then(|| {
                        format!("It also runs into {}.", counted(others, "other operation"))
                    }),
                );
                if let Some(route) = route {
                    details.push(format!(
                        "The shortest way from one to the other has {} between them.",
                        counted(route.distance, "instruction")
                    ));
                    path.clone_from(&route.blocks);
                }
                (Kind::MissingWait, reason)
            }
            Cause::Need(needs) => {
                let llvm = match needs[0].rule {
                    WaitRule::WritebackUncounted => "LLVM with that corrected",
                    _ => "LLVM 22",
                };
                details.push(format!(
                    "{llvm} would wait here; the hardware model does not need it, or cannot tell."
                ));
                (Kind::MissingWait, self.need_reason(&needs[0]))
            }
            Cause::Addition(addition) => {
                (Kind::MissingNop, self.addition_reason(addition.rule, addition.cause, Some(at)))
            }
            Cause::Hazard(hazard) => {
                details.push(hazard.rule.why.clone());
                details.extend(self.distance(hazard, as_written, None));
                details.extend(
                    hazard
                        .rule
                        .name
                        .starts_with("errata.")
                        .then(|| format!("{}.", hazard.rule.known)),
                );
                path.clone_from(&hazard.path);
                (Kind::MissingNop, self.hazard_reason(hazard))
            }
            Cause::Excess => {
                let is_wait = !crate::analysis::hazards::is_fix(&self.draft()[at]);
                let (kind, rule) = if is_wait {
                    (Kind::StrictWait, REMARK_RULES[0])
                } else {
                    (Kind::NeedlessNop, REMARK_RULES[1])
                };
                (kind, remark(rule, self.excess_sentences(at).join(" ")))
            }
            Cause::Unknown => {
                let text = emit::text_of(as_written, at);
                let message = format!(
                    "`{text}` is not an instruction that waitscope knows, so verdicts after it \
                     may be wrong."
                );
                (Kind::UnknownInstruction, remark(REMARK_RULES[2], message))
            }
        };
        details.extend(self.path(&path));
        let fix =
            finding.fix.iter().map(|change| emit::text_of_change(as_written, at, change)).collect();
        Diagnosis {
            at,
            kind,
            severity: finding.severity,
            reason,
            details,
            fix,
            distance: finding.distance(),
            path,
        }
    }

    fn excess_sentences(&self, id: InstrId) -> Vec<String> {
        let Some(judgement) = self.analysis.judgements.get(&id) else { return Vec::new() };
        let excessive = judgement.counters.iter().filter(|each| each.verdict == judgement.verdict);
        excessive
            .flat_map(|each| self.counter_sentences(each))
            .chain(self.fix_sentences(id, judgement))
            .collect()
    }
}
