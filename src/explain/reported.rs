//! Which findings a user gets to see, by their comments and by the levels that they give to rules.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Deserialize;

use super::explainer::Explainer;
use super::finding::Diagnosis;
use crate::engine::{Analysis, Severity};
use crate::flow::InstrId;

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Level {
    Allow,
    Note,
    Warning,
    Error,
}

/// By the names of rules. The others keep the severity that their evidence gives them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Levels(FxHashMap<String, Level>);

impl Levels {
    pub fn set(&mut self, rule: &str, level: Level) {
        self.0.insert(rule.into(), level);
    }

    /// `None` if it is allowed.
    fn severity(&self, finding: &Diagnosis) -> Option<Severity> {
        match self.0.get(finding.reason.rule) {
            None => Some(finding.severity),
            Some(Level::Allow) => None,
            Some(Level::Note) => Some(Severity::Note),
            Some(Level::Warning) => Some(Severity::Warning),
            Some(Level::Error) => Some(Severity::Error),
        }
    }
}

/// A file's name, and a line of it.
pub(crate) type Line = (String, u32);

pub(crate) struct Reported {
    /// Each with the severity that the user wants it to have.
    pub findings: Vec<(Diagnosis, Severity)>,
    /// Where a comment that allows findings has something to allow. Several functions can share a
    /// line, so the comment is stale only if none of them has it here.
    pub excused: FxHashSet<Line>,
}

impl Reported {
    pub fn of(analysis: &Analysis<'_>, levels: &Levels) -> Self {
        let function = analysis.draft.function;
        let origin = |id: InstrId| function.instructions.get(id.index()).map(|it| it.origin);
        let line = |id| function.place(id).map(|(file, line)| (file.name.clone(), line));
        let (findings, commented) =
            (Explainer::new(analysis).findings(), function.with_allowances());
        let involved = analysis.findings.iter().flat_map(|it| it.repeats.iter().chain([&it.at]));
        let involved = involved.filter(|id| commented.binary_search(id).is_ok());
        // What was not judged may need the comment.
        let is_blind = findings.iter().any(|it| it.kind.is_blind_spot());
        let is_needed = |id: &&InstrId| {
            is_blind || function.place(**id).is_some_and(|(file, line)| file.has_heeded(line))
        };
        let excused: FxHashSet<_> =
            commented.iter().filter(is_needed).chain(involved).filter_map(|id| line(*id)).collect();
        let stale = commented
            .iter()
            .unique_by(|id| line(**id))
            .filter(|id| line(**id).is_some_and(|it| !excused.contains(&it)));
        let findings = (findings.into_iter())
            .filter(|it| !function.allows(it.at, it.reason.rule))
            // A repeat has the same to say of each of its instructions.
            .unique_by(|it| (origin(it.at).map(|it| it.line), it.reason.message.clone()))
            .chain(stale.map(|id| Diagnosis::stale_allowance(*id)))
            .filter_map(|it| levels.severity(&it).map(|severity| (it, severity)));
        Self { findings: findings.collect(), excused }
    }
}
