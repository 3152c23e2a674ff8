//! Quick fixes. Each is made by the rewriter, and so is proved like the result of `insert`.

use itertools::Itertools;
use serde_json::{Value, json};
use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::diagnostics;
use super::document::{Document, Unit, line_of};
use super::protocol::Range;
use crate::explain::words::quoted;
use crate::explain::{Diagnosis, Explainer, Kind};
use crate::flow::{Draft, InstrId};
use crate::rewrite::rewrite;

/// Each fix costs a proof, and a selection may hold thousands of findings.
const MOST_FINDINGS: usize = 4;

pub(super) fn all(document: &Document, range: Range) -> Value {
    let mut actions = Vec::new();
    for unit in &document.units {
        let (function, analysis) = (unit.timeline.function(), unit.timeline.analysis());
        let is_here = |id: InstrId| {
            id.index() < function.instructions.len() && range.has_line(line_of(function, id))
        };
        let explainer = Explainer::new(analysis);
        let weak = analysis
            .weaknesses
            .iter()
            .filter_map(|(id, weakness)| Some((explainer.explanation(*id)?, weakness)));
        let weak = weak.filter(|(it, _)| {
            is_here(it.id) || it.reasons.first().and_then(|it| it.consumer).is_some_and(is_here)
        });
        for (explanation, weakness) in weak.take(MOST_FINDINGS) {
            let title = format!(
                "Correct line {} to {}",
                line_of(function, explanation.id) + 1,
                quoted(&explanation.cure)
            );
            let mut draft = Draft::new(function);
            draft.substitute(explanation.id, &weakness.cure);
            actions.extend(edits(&draft).map(|edits| action(document, &title, &edits)));
        }
        for (finding, severity) in
            unit.findings.iter().filter(|(it, _)| is_here(it.at)).take(MOST_FINDINGS)
        {
            let own = cure(unit, finding).into_iter().chain(allowance(document, unit, finding));
            actions.extend(own.map(|(title, edits)| {
                let mut action = action(document, &title, &edits);
                action["diagnostics"] =
                    json!([diagnostics::of_finding(document, function, finding, *severity)]);
                action
            }));
        }
    }
    actions.into_iter().unique_by(|it| it["edit"].to_string()).collect()
}

fn action(document: &Document, title: &str, edits: &[Value]) -> Value {
    json!({"title": title, "kind": "quickfix", "edit": {"changes": {&document.uri: edits}}})
}

fn cure(unit: &Unit, finding: &Diagnosis) -> Option<(String, Vec<Value>)> {
    let (mut draft, fix) = (Draft::new(unit.timeline.function()), quoted(&finding.fix));
    let title = match finding.kind {
        _ if !finding.has_fix() => return None,
        Kind::StrictWait | Kind::NeedlessNop => {
            draft.substitute(finding.at, &finding.changes);
            if fix.is_empty() { "Remove it".into() } else { format!("Relax it to {fix}") }
        }
        _ => {
            finding
                .changes
                .iter()
                .for_each(|it| draft.apply(finding.fix_at.unwrap_or(finding.at), it));
            format!("Insert {fix}")
        }
    };
    Some((title, edits(&draft)?))
}

fn allowance(
    document: &Document,
    unit: &Unit,
    finding: &Diagnosis,
) -> Option<(String, Vec<Value>)> {
    let (place, rule) =
        (document.location(unit.timeline.function(), finding.at), finding.reason.rule);
    let number = place.range.start.line + 1;
    (place.uri == document.uri && finding.kind != Kind::StaleAllow).then(|| {
        let line = document.typed.line(number);
        let end = Range::within(number, line, line.trim_end().len()..line.len());
        (
            format!("Allow {rule} on this line"),
            vec![json!({"range": end, "newText": format!(" ; waitscope: allow {rule}")})],
        )
    })
}

/// By whole lines, so that those which were blanked stay as they are typed. `None` if the rewriter
/// refuses, as it does inside a macro.
fn edits(draft: &Draft<'_>) -> Option<Vec<Value>> {
    let result = String::from_utf8(rewrite(draft).ok()?).ok()?;
    let [old, new] = [&draft.function.listing.text, &result].map(|it| {
        it.trim_start_matches('\u{feff}').split_inclusive('\n').map(String::from).collect_vec()
    });
    let changes =
        capture_diff_slices(Algorithm::Myers, &old, &new).into_iter().map(|it| it.as_tag_tuple());
    let changes = changes.filter(|(tag, ..)| *tag != DiffTag::Equal);
    let edits = changes
        .map(|(_, from, to)| json!({"range": Range::of_lines(from), "newText": new[to].concat()}));
    Some(edits.collect_vec()).filter(|it| !it.is_empty())
}
