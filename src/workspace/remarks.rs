//! The explanations and findings, by the rows that they are about.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::engine::Severity;
use crate::explain::{Diagnosis, Explainer, Explanation};
use crate::flow::BlockId;
use crate::isa::Register;
use crate::timeline::{RowId, Timeline};

/// A dependency that a wait or a NOP is there for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Link {
    pub producer: Option<RowId>,
    pub wait: RowId,
    pub consumer: Option<RowId>,
    pub register: Option<Register>,
}

impl Link {
    pub fn rows(self) -> SmallVec<[RowId; 3]> {
        [self.producer, Some(self.wait), self.consumer].into_iter().flatten().collect()
    }
}

#[derive(Default)]
pub(super) struct Remarks {
    pub explanations: FxHashMap<RowId, Explanation>,
    /// The gravest first.
    pub findings: FxHashMap<RowId, Vec<Diagnosis>>,
    /// A wait's own come first.
    pub links: FxHashMap<RowId, Vec<Link>>,
    /// By the loop's header.
    pub flushes: FxHashMap<BlockId, String>,
    /// The rows that a lesson asks about.
    pub concealed: Vec<RowId>,
}

impl Remarks {
    pub fn new(timeline: &Timeline) -> Self {
        let (rows, explainer) = (&timeline.rows, Explainer::new(timeline.analysis()));
        let mut remarks = Self::default();
        for row in rows.ids() {
            let explanation = rows[row].instruction().and_then(|id| explainer.explanation(id));
            let Some(explanation) = explanation else { continue };
            for reason in &explanation.reasons {
                let [producer, consumer] =
                    [reason.producer, reason.consumer].map(|id| Some(rows.of(id?)));
                let link = Link { producer, wait: row, consumer, register: reason.register };
                link.rows()
                    .into_iter()
                    .for_each(|each| remarks.links.entry(each).or_default().push(link));
            }
            remarks.explanations.insert(row, explanation);
        }
        for mut finding in explainer.findings() {
            if timeline.function().allows(finding.at, finding.reason.rule) {
                finding.severity = Severity::Note;
                finding.details.insert(0, "A comment on its line allows that.".into());
            }
            remarks.findings.entry(rows.of(finding.at)).or_default().push(finding);
        }
        remarks.findings.values_mut().for_each(|all| all.sort_by_key(|each| each.severity));
        remarks
            .flushes
            .extend(explainer.loops().into_iter().map(|note| (note.header, note.message)));
        remarks
    }
}
