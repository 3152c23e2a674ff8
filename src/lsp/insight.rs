//! What an editor can ask of a line: why it is there, what is pending, and what caused it.

use itertools::Itertools;
use serde_json::{Value, json};

use super::document::{Document, Unit, line_of};
use super::protocol::{Position, Range};
use crate::engine::Verdict;
use crate::explain::Explainer;
use crate::flow::InstrId;
use crate::model::hardware::Operation;

/// A macro's call can stand for thousands of instructions.
const MOST_PARAGRAPHS: usize = 12;

fn on_line(document: &Document, position: Position) -> impl Iterator<Item = (&Unit, InstrId)> {
    document.instructions(Range { start: position, end: position })
}

/// Before an instruction of the code as it is written: by counter, and there the oldest first.
fn pending(unit: &Unit, id: InstrId) -> Vec<(&'static str, Vec<Operation>)> {
    unit.timeline.follow_flight();
    let state = unit.timeline.in_flight_before(unit.timeline.rows.of(id));
    let operations = state.iter().flat_map(|(state, _)| state.operations.iter().copied());
    let by_counter = operations.sorted_by_key(|it| it.counter).chunk_by(|it| it.counter);
    by_counter
        .into_iter()
        .map(|(counter, all)| (counter.name(&unit.timeline.function().target), all.collect()))
        .collect()
}

/// Plain text, since sentences quote the user's own.
pub(super) fn hover(document: &Document, position: Position) -> Option<Value> {
    let (first_unit, first) = on_line(document, position).next()?;
    let reasons = on_line(document, position).flat_map(|(unit, id)| {
        let explanation = Explainer::new(unit.timeline.analysis()).explanation(id);
        let explanation =
            explanation.map(|it| format!("{}: {}", it.verdict.name(), it.sentences.join(" ")));
        let findings = unit.findings.iter().filter(move |(it, _)| it.at == id);
        explanation.into_iter().chain(
            findings.map(|(it, _)| [&it.reason.message].into_iter().chain(&it.details).join(" ")),
        )
    });
    let function = first_unit.timeline.function();
    let operation = |it: &Operation| {
        format!(
            "  line {} {}",
            line_of(function, it.producer) + 1,
            function.listing.text_of(function.instructions[it.producer.index()].origin)
        )
    };
    let queues = pending(first_unit, first).into_iter().map(|(counter, all)| {
        format!(
            "In flight on {counter} before this line:\n{}",
            all.iter().unique_by(|it| it.producer).map(operation).join("\n")
        )
    });
    let queues = Some(queues.format("\n").to_string()).filter(|it| !it.is_empty());
    let queues = queues.unwrap_or("Nothing is in flight before this line.".into());
    let text = reasons.unique().take(MOST_PARAGRAPHS).chain([queues]).join("\n\n");
    Some(
        json!({"contents": {"kind": "plaintext", "value": text}, "range": document.range(function, first)}),
    )
}

/// The operations that a wait is there for, or that an instruction runs into.
pub(super) fn causes(document: &Document, position: Position) -> Value {
    let causes = on_line(document, position).flat_map(|(unit, id)| {
        let explanation = Explainer::new(unit.timeline.analysis()).explanation(id);
        let own = explanation.into_iter().flat_map(|it| it.reasons).filter_map(|it| it.producer);
        let findings = unit
            .findings
            .iter()
            .filter(move |(it, _)| it.at == id)
            .filter_map(|(it, _)| it.reason.producer);
        let function = unit.timeline.function();
        let written = findings.chain(own).filter(|id| id.index() < function.instructions.len());
        written.map(|id| document.location(function, id))
    });
    json!(causes.unique_by(|it| (it.uri.clone(), it.range.start.line)).collect_vec())
}

/// After each wait and NOP, its verdict and how much is in flight when the wave comes to it.
pub(super) fn hints(document: &Document, range: Range) -> Value {
    let judged = document.instructions(range).filter_map(|(unit, id)| {
        let analysis = unit.timeline.analysis();
        let is_weak = analysis.weaknesses.contains_key(&id).then_some(Verdict::TooWeak);
        Some((
            line_of(unit.timeline.function(), id),
            is_weak.or(analysis.judgements.get(&id).map(|it| it.verdict))?,
            unit,
            id,
        ))
    });
    let by_line =
        judged.into_group_map_by(|(line, ..)| *line).into_iter().sorted_by_key(|(line, _)| *line);
    let hints = by_line.map(|(_, all)| {
        let (_, _, unit, id) = all[0];
        let verdicts = all
            .iter()
            .map(|(_, verdict, ..)| *verdict)
            .sorted()
            .dedup()
            .map(Verdict::name)
            .join(", ");
        let function = unit.timeline.function();
        let is_lone_wait =
            all.len() == 1 && function.instructions[id.index()].wait_form().is_some();
        let queues = if is_lone_wait { pending(unit, id) } else { Vec::new() };
        let counts = queues
            .iter()
            .map(|(counter, all)| {
                format!("{} on {counter}", all.iter().unique_by(|it| it.producer).count())
            })
            .join(", ");
        let label = if counts.is_empty() { verdicts } else { format!("{verdicts} · {counts}") };
        json!({"position": document.range(function, id).end, "label": label, "paddingLeft": true})
    });
    hints.collect()
}
