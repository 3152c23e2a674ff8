//! What there is to say about a missing wait, beyond its message.

use itertools::Itertools;

use crate::compilers::waits::Need;
use crate::explain::Explainer;
use crate::explain::words::counted;
use crate::model::WaitRule;
use crate::model::hardware::{Certainty, Dependency, Route};

impl Explainer<'_, '_> {
    pub(super) fn in_flight_details(
        &self,
        unmet: &[Dependency],
        route: Option<&Route>,
    ) -> Vec<String> {
        let mut details = Vec::new();
        let (first, operation) = (&unmet[0], unmet[0].operation);
        if first.named_rule() != first.rule {
            let erratum = first.named_rule().text();
            let fixes = erratum.evidence.0.iter().map(|source| &source.cite);
            details.push(format!("{} See {}.", erratum.why, fixes.format(" and ")));
        }
        details.extend(first.register.map(|_| self.count_for(first, operation.younger.into())));
        details.extend(self.remarks_on(first));
        details.extend(match operation.certainty {
            Certainty::Certain | Certainty::Allowed => None,
            Certainty::Skipped => Some(
                "The count is enough only if later accesses were issued, and under `MODE.vskip` \
                 they may not be."
                    .into(),
            ),
            Certainty::OtherLanes => Some(
                "The lane mask changes in between, so the two may concern different lanes.".into(),
            ),
            Certainty::Unshown => {
                Some("Whether this goes wrong depends on what the text does not show.".into())
            }
        });
        let others = unmet.iter().map(|each| each.operation.producer).unique().count() as u32 - 1;
        details.extend(
            (others > 0)
                .then(|| format!("It also runs into {}.", counted(others, "other operation"))),
        );
        details.push(match route {
            Some(route) => format!(
                "The shortest way from one to the other has {} between them.",
                counted(route.distance, "instruction")
            ),
            None => "The way from one to the other is too long to trace.".into(),
        });
        details
    }

    pub(super) fn need_details(&self, needs: &[Need]) -> Vec<String> {
        let llvm = match needs[0].rule {
            rule if rule.is_literal(self.draft().target()) => return Vec::new(),
            WaitRule::WritebackUncounted => "LLVM with that corrected",
            _ => "LLVM 22",
        };
        vec![format!(
            "{llvm} would wait here; the hardware model does not need it, or cannot tell."
        )]
    }
}
