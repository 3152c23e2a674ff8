//! Findings and faults of syntax, as an editor underlines them.

use itertools::Itertools;
use serde_json::{Value, json};

use super::document::Document;
use super::protocol::Range;
use crate::engine::Severity;
use crate::explain::{Diagnosis, Kind};
use crate::flow::Function;

/// Editors slow down with more. The gravest are kept.
const MOST: usize = 1000;

const UNNECESSARY: u8 = 1;

fn remark(range: Range, severity: Severity, message: &str) -> Value {
    json!({"range": range, "severity": severity as u8 + 1, "source": "waitscope", "message": message})
}

pub(super) fn all(document: &Document) -> Vec<Value> {
    let whole_line = |number| {
        Range::within(number, document.typed.line(number), 0..document.typed.line(number).len())
    };
    let failure = document.failure.iter().map(|it| remark(whole_line(1), Severity::Warning, it));
    let problems = document.problems.iter().map(|problem| {
        let line = document.typed.line(problem.line);
        let start = line
            .char_indices()
            .nth(problem.column.saturating_sub(1) as usize)
            .map_or(0, |(at, _)| at);
        remark(
            Range::within(problem.line, line, start..line.len()),
            Severity::Error,
            &problem.message,
        )
    });
    let findings = document
        .units
        .iter()
        .flat_map(|unit| unit.findings.iter().map(|it| (unit.timeline.function(), it)));
    let findings = findings.sorted_by_key(|(_, (_, severity))| *severity).collect_vec();
    let rest = findings.get(MOST).map(|(_, (_, severity))| {
        let message = format!(
            "{} more findings are not shown; `waitscope check` lists all.",
            findings.len() - MOST
        );
        remark(whole_line(1), *severity, &message)
    });
    let findings = findings
        .into_iter()
        .take(MOST)
        .map(|(function, (it, severity))| of_finding(document, function, it, *severity));
    failure.chain(problems).chain(findings).chain(rest).collect()
}

pub(super) fn of_finding(
    document: &Document,
    function: &Function,
    finding: &Diagnosis,
    severity: Severity,
) -> Value {
    let own = Some(finding.at).filter(|id| document.location(function, *id).uri != document.uri);
    let related = [
        (finding.reason.producer, "This is still under way."),
        (finding.fix_at, "The wait belongs before this."),
        (own, "This is the instruction."),
    ];
    let related = related.into_iter().filter_map(|(id, message)| {
        let id = id.filter(|id| id.index() < function.instructions.len())?;
        Some(json!({"location": document.location(function, id), "message": message}))
    });
    let mut diagnostic =
        remark(document.range(function, finding.at), severity, &finding.reason.message);
    diagnostic["code"] = finding.reason.rule.into();
    diagnostic["relatedInformation"] = related.collect();
    if matches!(finding.kind, Kind::StrictWait | Kind::NeedlessNop) && finding.fix.is_empty() {
        diagnostic["tags"] = json!([UNNECESSARY]);
    }
    diagnostic
}
