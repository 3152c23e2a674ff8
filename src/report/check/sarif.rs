//! `check`'s findings as SARIF 2.1.0, which code-scanning services read.

use itertools::Itertools;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::findings::{CheckReport, FindingReport};
use crate::explain::rule_description;

const ESCAPED_IN_PATHS: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

pub(crate) fn sarif(report: &CheckReport) -> Value {
    let rules = report.findings.iter().map(|finding| finding.rule).unique();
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
                "toolExecutionNotifications": failures.collect_vec(),
            }],
            "results": report.findings.iter().map(result).collect_vec(),
        }],
    })
}

fn result(finding: &FindingReport) -> Value {
    let location = |(file, line): (&String, u32)| {
        let uri = utf8_percent_encode(&file.replace('\\', "/"), ESCAPED_IN_PATHS).to_string();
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
        "message": {"text": text},
        "locations": [location((&finding.file, finding.line))],
        "relatedLocations": finding.producer_file.iter().zip(finding.producer_line).map(location).collect_vec(),
    })
}
