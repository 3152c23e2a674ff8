//! Findings as messages.

mod evidence;
mod missing_wait;

use std::cell::LazyCell;

use serde::Serialize;

pub(super) use self::evidence::Known;
use super::words::capitalised;
use super::{Explainer, Reason};
use crate::engine::{Cause, Finding, Severity};
use crate::flow::{BlockId, Draft, InstrId, Way};
use crate::isa::Trait;
use crate::model::evidence::Witness;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Kind {
    MissingWait,
    MissingNop,
    StrictWait,
    NeedlessNop,
    UnknownInstruction,
    NotFollowed,
}

impl Kind {
    /// Whether it says that some of the code could not be judged.
    pub fn is_blind_spot(self) -> bool {
        matches!(self, Self::UnknownInstruction | Self::NotFollowed)
    }
}

/// The rules behind the findings that are about no dependency, with their descriptions.
pub(crate) const REMARK_RULES: [(&str, &str); 4] = [
    ("excess.wait", "The wait is stricter than any register, ordering or compiler rule needs."),
    ("excess.nop", "The NOP or hazard wait is longer than any hazard needs."),
    (
        "input.unknown-instruction",
        "The instruction is not in waitscope's tables, so its effects are unknown.",
    ),
    (
        "input.not-followed",
        "Control goes to a place that waitscope does not follow, so what is in flight on that way is not checked.",
    ),
];

#[derive(Clone, Debug)]
pub(crate) struct Diagnosis {
    pub at: InstrId,
    pub kind: Kind,
    pub severity: Severity,
    /// The rule, the producer and the one-sentence message.
    pub reason: Reason,
    /// The weightiest kind of source that it rests on.
    pub known_by: Option<Witness>,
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
        let mut known = Known::default();
        let (kind, reason) = match &finding.cause {
            Cause::InFlight(unmet, route) => {
                path.extend(route.iter().flat_map(|route| &route.blocks));
                details = self.in_flight_details(unmet, route.as_ref());
                known = Known::of_dependency(&unmet[0], as_written);
                (Kind::MissingWait, self.dependency_reason(&unmet[0]))
            }
            Cause::Need(needs) => {
                details = self.need_details(needs);
                known = Known::of_habit(needs[0].rule, self.draft().target());
                (Kind::MissingWait, self.need_reason(&needs[0]))
            }
            Cause::Addition(addition) => {
                known = Known::of_habit(addition.rule, self.draft().target());
                (Kind::MissingNop, self.addition_reason(addition.rule, addition.cause, Some(at)))
            }
            Cause::Hazard(hazard) => {
                details.push(hazard.rule.why.clone());
                details.extend(self.distance(hazard, as_written, None));
                known = Known::of_hazard(hazard, as_written);
                path.clone_from(&hazard.path);
                (Kind::MissingNop, self.hazard_reason(hazard))
            }
            Cause::Excess => {
                let is_wait = !crate::model::hazards::is_fix(&self.draft()[at]);
                let (kind, rule) = if is_wait {
                    (Kind::StrictWait, REMARK_RULES[0])
                } else {
                    (Kind::NeedlessNop, REMARK_RULES[1])
                };
                (kind, remark(rule, self.excess_sentences(at).join(" ")))
            }
            Cause::Unknown if as_written[at].is(Trait::InlineAsm) => {
                let message = "The text of inline assembly is not read in MIR, so only its operands \
                               are checked. Check the compiler's assembly to see the rest.";
                (Kind::UnknownInstruction, remark(REMARK_RULES[2], message.into()))
            }
            Cause::Unknown => {
                let text = as_written.text(at);
                let message = format!(
                    "`{text}` is not an instruction that waitscope knows, so verdicts after it \
                     may be wrong."
                );
                (Kind::UnknownInstruction, remark(REMARK_RULES[2], message))
            }
            Cause::Unfollowed(way) => {
                let message = format!("{} {}", capitalised(&self.named(at)), departure(*way));
                (Kind::NotFollowed, remark(REMARK_RULES[3], message))
            }
        };
        details.extend(self.repeats(&finding.repeats));
        details.extend(self.path(&path));
        details.extend(known.sentences);
        let fix = finding.fix.iter().map(|change| as_written.text_of_change(at, change)).collect();
        Diagnosis {
            at,
            kind,
            severity: finding.severity,
            reason,
            known_by: known.by,
            details,
            fix,
            distance: finding.distance(),
            path,
        }
    }

    fn repeats(&self, later: &[InstrId]) -> Option<String> {
        let first = self.line(*later.first()?);
        Some(match later.len() {
            1 => format!("For the same cause, {first} comes too early as well."),
            count => format!(
                "For the same cause, {count} more instructions come too early, from {first} on."
            ),
        })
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

/// What an instruction does that is not followed, and what goes unchecked for it.
fn departure(way: Way) -> &'static str {
    match way {
        Way::UnknownPlace => {
            "jumps to a computed address, which is not followed. What is in flight here is not \
             checked against the code there."
        }
        Way::MissingGoal => {
            "branches to a place that is not in this text. What is in flight here is not checked \
             against the code there."
        }
        Way::Subroutine => {
            "calls a local subroutine, which is not followed. What is in flight is not checked \
             into it, across it or out of it."
        }
        Way::OtherFunction => {
            "branches into another function, which is not followed. What is in flight here is not \
             checked against the code there."
        }
        Way::FallThrough => {
            "is the function's last, and runs on into what follows it. What is in flight here is \
             not checked against the code there."
        }
    }
}
