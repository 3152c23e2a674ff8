//! `check`'s findings as SARIF 2.1.0, which code-scanning services read.

use itertools::Itertools;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::findings::{CheckReport, FindingReport};
use crate::explain::rule_description;
use crate::explain::words::{counted, listed};

const ESCAPED_IN_PATHS: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

/// GitHub shows no more than this many, and refuses a file with five times as many.
const MOST_RESULTS: usize = 5000;

/// A path as it may stand in a URI.
pub(crate) fn escaped_path(path: &str) -> String {
    utf8_percent_encode(&path.replace('\\', "/"), ESCAPED_IN_PATHS).to_string()
}

/// Of a ranked report.
pub(crate) fn sarif(report: &CheckReport) -> Value {
    let (kept, rest) = report.findings.split_at(report.findings.len().min(MOST_RESULTS));
    let omission = rest.first().map(|gravest| {
        let counts = rest.iter().map(|it| it.severity).dedup_with_count().map(|(count, it)| counted(count, it.name()));
        let text = format!("Only the first {MOST_RESULTS} findings are listed, which leaves out {}. `--format json` has all.", listed(counts));
        json!({"level": gravest.severity, "message": {"text": text}})
    });
    let rules = kept.iter().map(|finding| finding.rule).unique();
    let rules =
        rules.map(|rule| json!({"id": rule, "fullDescription": {"text": rule_description(rule)}}));
    let failures =
        report.failures.iter().map(|text| json!({"level": "error", "message": {"text": text}}));
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {
                "name": env!("CARGO_PKG_NAME"),
                "version": env!("CARGO_PKG_VERSION"),
                "rules": rules.collect_vec(),
            }},
            "invocations": [{
                "executionSuccessful": report.failures.is_empty(),
                "toolExecutionNotifications": failures.chain(omission).collect_vec(),
            }],
            "results": kept.iter().map(result).collect_vec(),
        }],
    })
}

fn result(finding: &FindingReport) -> Value {
    let location = |(file, line): (&String, u32)| {
        let uri = escaped_path(file);
        json!({
            "physicalLocation": {"artifactLocation": {"uri": uri}, "region": {"startLine": line}},
            "logicalLocations": [{"name": finding.function, "kind": "function"}],
        })
    };
    let fix = finding.fix.iter().filter(|fix| !fix.is_empty()).map(|fix| format!("Fix: {fix}"));
    let text = std::iter::once(finding.message.clone())
        .chain(finding.details.iter().cloned())
        .chain(fix)
        .join(" ");
    // Square brackets would make a link of `v[4:7](...)`.
    let text = text.replace('[', "\\[").replace(']', "\\]");
    json!({
        "ruleId": finding.rule,
        "level": finding.severity,
        "partialFingerprints": {"waitscope/v1": finding.fingerprint},
        "message": {"text": text},
        "locations": [location((&finding.file, finding.line))],
        "relatedLocations": finding.producer_file.iter().zip(finding.producer_line).map(location).collect_vec(),
    })
}
