//! Findings as messages.

use itertools::Itertools;
use serde::Serialize;

use super::catalogue::{EXCESS_NOP, EXCESS_WAIT, NOT_FOLLOWED, STALE_ALLOW, UNKNOWN_INSTRUCTION};
use super::evidence::Citation;
use super::phrases::{Phrases, Reason};
use super::words::capitalised;
use super::{dependency, hazard, need, passage, sharing, wait};
use crate::compilers::waits::Addition;
use crate::engine::{Analysis, Cause, Finding, Judgement, Severity, Shared};
use crate::flow::{BlockId, Change, InstrId, Way};
use crate::isa::Trait;
use crate::model::WaitRule;
use crate::model::evidence::Witness;
use crate::model::hazards::is_fix;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Kind {
    MissingWait,
    MissingNop,
    StrictWait,
    NeedlessNop,
    UnknownInstruction,
    NotFollowed,
    LdsRace,
    LdsUndecided,
    UnevenBarrier,
    StaleAllow,
}

impl Kind {
    /// Whether it says that some of the code could not be judged.
    pub fn is_blind_spot(self) -> bool {
        matches!(self, Self::UnknownInstruction | Self::NotFollowed)
    }
}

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
    /// The same for a draft.
    pub changes: Vec<Change>,
    pub distance: Option<u32>,
    /// The blocks from the producer's to the consumer's.
    pub path: Vec<BlockId>,
    /// Of a race: the two waves, the earlier first, and a byte that they share.
    pub witness: Option<([u32; 2], u32)>,
    /// What `fix` goes before, if that is another instruction.
    pub fix_at: Option<InstrId>,
}

impl Diagnosis {
    /// Whether `fix` says what to do. For an excess, an empty one says to delete it.
    pub fn has_fix(&self) -> bool {
        let is_about_lds =
            matches!(self.kind, Kind::LdsRace | Kind::LdsUndecided | Kind::UnevenBarrier);
        if is_about_lds {
            !self.fix.is_empty()
        } else {
            !self.kind.is_blind_spot() && self.kind != Kind::StaleAllow
        }
    }

    pub(super) fn stale_allowance(at: InstrId) -> Self {
        let message = "The comment allows a finding that this line does not have. Remove it, or it will hide a later one.";
        let (known_by, details, fix, changes, distance, path, witness, fix_at) = Default::default();
        let (kind, severity, reason) =
            (Kind::StaleAllow, Severity::Note, remark(STALE_ALLOW, message.into()));
        Self {
            at,
            kind,
            severity,
            reason,
            known_by,
            details,
            fix,
            changes,
            distance,
            path,
            witness,
            fix_at,
        }
    }

    pub(super) fn of(say: &Phrases<'_>, analysis: &Analysis<'_>, finding: &Finding) -> Self {
        let Finding { at, severity, .. } = *finding;
        let (unedited, target) = (say.unedited(), say.draft.target());
        let (mut details, mut path, mut citation) = (Vec::new(), Vec::new(), Citation::default());
        let (mut witness, mut fix_at) = (None, None);
        let (kind, mut reason) = match &finding.cause {
            Cause::InFlight(unmet, route) => {
                path.extend(route.iter().flat_map(|route| &route.blocks));
                details = dependency::details(say, unmet, route.as_ref());
                details.extend(passage::lanes(analysis.ruling(at)));
                citation = Citation::of_dependency(&unmet[0], unedited);
                (Kind::MissingWait, dependency::reason(say, &unmet[0]))
            }
            Cause::Need(needs) => {
                details.extend(need::caveat(needs[0].rule, unedited.function));
                citation = Citation::of_wait_pass(needs[0].rule, target);
                (Kind::MissingWait, need::reason(say, &needs[0]))
            }
            &Cause::Addition(Addition { rule, cause, .. }) => {
                citation = Citation::of_wait_pass(rule, target);
                (Kind::MissingNop, need::addition_reason(say, rule, cause, Some(at)))
            }
            Cause::Hazard(hazard) => {
                details.push(hazard.rule.why.clone());
                details.extend(hazard::distance(say, hazard, unedited, None));
                citation = Citation::of_hazard(hazard, unedited);
                path.clone_from(&hazard.path);
                (Kind::MissingNop, hazard::reason(say, hazard))
            }
            Cause::Lds(shared) => {
                details = sharing::details(say, shared, &analysis.lds);
                let kind = match shared {
                    Shared::Race(_) => Kind::LdsRace,
                    Shared::Early(_) => Kind::MissingWait,
                    Shared::Uneven(_) => Kind::UnevenBarrier,
                    Shared::Undecided(_) => Kind::LdsUndecided,
                };
                if let Shared::Race(race) = shared {
                    witness = Some((race.sides.map(|side| side.wave), race.address));
                }
                fix_at = shared.cure().map(|cure| cure.before).filter(|before| *before != at);
                citation.by =
                    matches!(kind, Kind::LdsRace | Kind::MissingWait).then_some(Witness::Manual);
                citation.sentences.extend(citation.by.map(|_| sharing::SOURCE.into()));
                (kind, sharing::reason(say, shared))
            }
            Cause::Excess => {
                let judgement = analysis.judgements.get(&at);
                let message = judgement.map(|it| excess(say, at, it)).unwrap_or_default();
                match is_fix(&say.draft[at]) {
                    true => (Kind::NeedlessNop, remark(EXCESS_NOP, message)),
                    false => (Kind::StrictWait, remark(EXCESS_WAIT, message)),
                }
            }
            Cause::Unknown if unedited[at].is(Trait::InlineAsm) => {
                let message = "The text of inline assembly is not read in MIR, so only its operands \
                               are checked. Check the compiler's assembly to see the rest.";
                (Kind::UnknownInstruction, remark(UNKNOWN_INSTRUCTION, message.into()))
            }
            Cause::Unknown => {
                let text = unedited.text(at);
                let message = format!(
                    "`{text}` is not an instruction that waitscope knows, so verdicts after it \
                     may be wrong."
                );
                (Kind::UnknownInstruction, remark(UNKNOWN_INSTRUCTION, message))
            }
            Cause::Unfollowed(way) => {
                let message = format!("{} {}", capitalised(&say.named(at)), departure(*way));
                (Kind::NotFollowed, remark(NOT_FOLLOWED, message))
            }
        };
        if finding.may_be_dropped_fence(unedited.function)
            && !unedited.function.allows(at, reason.rule)
        {
            reason.rule = &WaitRule::FenceDroppedInLoop.text().name;
            details.insert(0, dependency::known_bug(WaitRule::FenceDroppedInLoop));
        }
        details.extend(say.repeats(&finding.repeats));
        details.extend(say.path(&path));
        details.extend(passage::sentence(&finding.passage));
        details.extend(citation.sentences);
        let fix = finding.fix.iter().map(|change| unedited.text_of_change(at, change)).collect();
        let (known_by, distance) = (citation.by, finding.distance());
        let changes = finding.fix.clone();
        Self {
            at,
            kind,
            severity,
            reason,
            known_by,
            details,
            fix,
            changes,
            distance,
            path,
            witness,
            fix_at,
        }
    }
}

fn remark((rule, _): (&'static str, &str), message: String) -> Reason {
    Reason { rule, producer: None, consumer: None, register: None, message }
}

fn excess(say: &Phrases<'_>, id: InstrId, judgement: &Judgement) -> String {
    let excessive = judgement.counters.iter().filter(|each| each.verdict == judgement.verdict);
    let by_count = excessive.flat_map(|each| wait::counter_sentences(say, each));
    by_count.chain(hazard::fix_sentences(say, id, judgement)).join(" ")
}

/// What an instruction does that is not followed, and what goes unchecked for it.
fn departure(way: Way) -> String {
    let action = match way {
        Way::UnknownPlace => "jumps to an address that cannot be worked out",
        Way::MissingGoal => "branches to a place that is not in this text",
        Way::Subroutine => "calls a subroutine whose address cannot be worked out",
        Way::OtherFunction => "branches into another function, which is not followed",
        Way::FallThrough => "is the function's last, and runs on into what follows it",
    };
    let unchecked = match way {
        Way::Subroutine => "is not checked into it, across it or out of it",
        _ => "here is not checked against the code there",
    };
    format!("{action}. What is in flight {unchecked}.")
}
