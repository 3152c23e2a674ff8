//! A finding as a compiler would print it, with the user's own lines.

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

use crate::engine::Severity;
use crate::explain::text::printable;
use crate::explain::words::quoted;
use crate::explain::{Diagnosis, Kind};
use crate::flow::{Function, InstrId};

/// With colour; the output stream strips that where it is not wanted.
pub(super) fn render(diagnosis: &Diagnosis, function: &Function, name: &str) -> String {
    let message = printable(&diagnosis.reason.message);
    let level = match diagnosis.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Note => Level::NOTE,
    };
    // One line for each instruction, since the two may be very far apart.
    let excerpt = |id: InstrId, kind: AnnotationKind, label: String| {
        let origin = function.instructions.get(id.index())?.origin;
        let (file, number) = function.listing.place_of(origin);
        let line = file.line(number);
        let span = file.span_in(number, function.listing.text_of(origin));
        let shown = |end: usize| printable(&line[..end]).len();
        let snippet = Snippet::source(printable(line))
            .path(printable(&file.name))
            .line_start(number as usize);
        Some(snippet.annotation(kind.span(shown(span.start)..shown(span.end)).label(label)))
    };
    let is_missing = matches!(diagnosis.kind, Kind::MissingWait | Kind::MissingNop);
    let [earlier, later] = match diagnosis.witness {
        Some((waves, _)) => waves.map(|wave| format!("wave {wave}")),
        None => {
            ["still under way", if is_missing { "comes too early" } else { "" }].map(Into::into)
        }
    };
    let consumer = excerpt(diagnosis.at, AnnotationKind::Primary, later);
    let producer =
        diagnosis.reason.producer.and_then(|id| excerpt(id, AnnotationKind::Context, earlier));
    let goal = diagnosis
        .fix_at
        .and_then(|id| excerpt(id, AnnotationKind::Context, "the wait belongs before this".into()));

    let fix = quoted(&diagnosis.fix);
    let advice = match diagnosis.kind {
        _ if !diagnosis.has_fix() => None,
        _ if goal.is_some() => Some(format!("add {fix} before the barrier")),
        _ if is_missing => Some(format!("add {fix}")),
        _ if fix.is_empty() => Some("remove it".into()),
        _ => Some(format!("write {fix}")),
    };
    let place = format!("in {name} for {}", function.target);
    let notes = diagnosis
        .details
        .iter()
        .chain([&place])
        .map(|detail| Level::NOTE.message(printable(detail)));
    let group = (level.primary_title(message).id(diagnosis.reason.rule))
        .elements(consumer.into_iter().chain(producer).chain(goal))
        .elements(notes)
        .elements(advice.as_deref().map(|advice| Level::HELP.message(printable(advice))));
    Renderer::styled().render(&[group])
}
