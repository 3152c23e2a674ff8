//! The row under the cursor, in plain sentences.

use itertools::Itertools;

use super::View;
use crate::engine::Severity;
use crate::explain::words::{capitalised, counted};
use crate::explain::{Diagnosis, Kind, instruction};
use crate::flow::{BlockId, InstrId};
use crate::report::printable;
use crate::timeline::{Departure, Row, RowId};
use crate::ui::debugger::badge::Badge;
use crate::ui::debugger::listing::coloured;
use crate::ui::theme::Ink;
use crate::ui::widgets::{Entry, Sheet};
use crate::workspace::Link;

/// Longer lines are hard to read.
const WIDEST: usize = 110;

pub(super) fn sheet<'a>(view: &'a View<'a>, width: usize) -> Sheet<'a> {
    let (snapshot, row) = (view.snapshot, view.session.cursor);
    let width = width.min(WIDEST);
    let (mut subtitle, mut entries) = match snapshot.timeline.rows[row] {
        Row::Label(block) => (snapshot.text(row).into(), about_block(view, block, width)),
        Row::Instruction(_) if snapshot.is_concealed(row) => {
            (String::new(), view.prose("The lesson below asks for this line's number.", width))
        }
        Row::Instruction(id) => {
            let place = if snapshot.is_inserted(row) { "inserted before " } else { "" };
            (format!("{place}{}", snapshot.line_name(row)), about_instruction(view, row, id, width))
        }
    };
    if let Some(explanation) = snapshot.explanation(row) {
        subtitle += &format!(" · {}", Badge::of_verdict(explanation.verdict).word);
    }
    if let Some(place) = snapshot.source_line(row) {
        subtitle += &format!(" · {}", snapshot.function().listing.describe(place));
    }
    if view.moment.visit.is_some() {
        subtitle += " · after the last round";
    }
    entries.splice(..0, inked(departure(view, width), Ink::Warning));
    if let Some(note) = view.session.bookmarks.get(&row).filter(|note| !note.is_empty()) {
        entries.splice(..0, inked(view.prose(&format!("◆ {note}"), width), Ink::Accent));
    }
    if let Some(lesson) = view.session.lesson() {
        entries.push(
            Entry::new("H", Ink::Accent).with(format!(" lesson: {}", lesson.title), Ink::Faint),
        );
    }
    Sheet::of(subtitle, entries)
}

/// What the pane says, for the clipboard.
pub(crate) fn plain_text(view: &View<'_>) -> String {
    let sheet = sheet(view, WIDEST);
    let lines = (sheet.entries)(0..sheet.len).into_iter().map(|entry| entry.text());
    let heading = format!("{}: {}", sheet.subtitle, view.snapshot.text(view.session.cursor));
    let visible = |line: String| printable(line.trim_end()).into_owned();
    [heading].into_iter().chain(lines).map(visible).join("\n")
}

/// At a branch that the walk takes against its values.
fn departure(view: &View<'_>, width: usize) -> Vec<Entry> {
    let (session, walk) = (view.session, &view.session.walk);
    let here = walk.departures().find(|(leg, _)| walk.steps(*leg).start == session.step + 1);
    match here.filter(|_| session.cursor == session.row()) {
        Some((_, Departure::Impossible)) => {
            view.prose("The walk goes on a way that its values rule out; t takes the other.", width)
        }
        Some((_, Departure::LastTrips)) => view.prose(
            "The loop has more trips to make, which the walk leaves out; r adds one.",
            width,
        ),
        None => Vec::new(),
    }
}

fn inked(entries: Vec<Entry>, ink: Ink) -> impl Iterator<Item = Entry> {
    entries.into_iter().map(move |entry| entry.marked(ink))
}

fn about_instruction(view: &View<'_>, row: RowId, id: InstrId, width: usize) -> Vec<Entry> {
    let snapshot = view.snapshot;
    let description = view.prose(&instruction::describe(snapshot.timeline.analysis(), id), width);
    let explanation = snapshot.explanation(row);
    let mut entries = Vec::new();
    // That a wait does too much, or its own field too little, is what its explanation says.
    let is_told = |finding: &&Diagnosis| {
        matches!(finding.kind, Kind::StrictWait | Kind::NeedlessNop)
            || (snapshot.weakness(row).is_some() && !snapshot.is_only_fix(row))
    };
    for finding in snapshot.findings_at(row).iter().filter(|finding| !is_told(finding)) {
        let badge = Badge::of_finding(finding.severity);
        let sentences = [&finding.reason.message].into_iter().chain(&finding.details);
        let fix = Some(finding.fix.join(" and ")).filter(|fix| !fix.is_empty());
        let verb = if snapshot.is_changed(row) { "write" } else { "add" };
        let place =
            finding.fix_at.map(|id| format!(" before {}", snapshot.line_name(view.row_of(id))));
        let fix =
            fix.map(|fix| format!("The fix is to {verb} {fix}{}.", place.unwrap_or_default()));
        let fix = fix.into_iter().chain(
            (finding.kind == Kind::LdsRace)
                .then(|| "X shows the two waves, and A the map of LDS.".into()),
        );
        let fix = fix.collect_vec();
        let sentences = sentences.chain(&fix);
        let label = format!("{} {}:", badge.glyph, badge.word);
        entries.extend(Entry::headed(
            &label,
            badge.ink,
            &sentences.format(" ").to_string(),
            width,
            view.target,
        ));
    }
    match explanation {
        Some(explanation) => {
            entries.extend(view.prose(&explanation.sentences.join(" "), width));
            entries.extend(super::costs::about(view, row, id, width));
            let rules = explanation.reasons.iter().map(|reason| reason.rule);
            let own = snapshot.links_at(row).iter().filter(|link| link.wait == row);
            let ends = own.zip(rules).flat_map(|(link, rule)| ends(view, *link, rule, width));
            entries.extend(ends.unique_by(|entry| (entry.link, entry.pieces[0].text.clone())));
            entries.extend(inked(description, Ink::Faint));
        }
        None => {
            entries.extend(description);
            entries
                .extend(snapshot.barrier_sentences(id).iter().flat_map(|it| view.prose(it, width)));
            entries.extend(super::costs::about(view, row, id, width));
            entries.extend(part_played(view, row, width));
        }
    }
    let listing = &snapshot.function().listing;
    for expansion in listing.expansions_of(snapshot.timeline.draft()[id].origin) {
        entries.push(Entry::new(expansion, Ink::Faint));
    }
    entries
}

/// A dependency's producer and consumer, each a line that leads there.
fn ends(view: &View<'_>, link: Link, rule: &str, width: usize) -> Vec<Entry> {
    let end = |glyph, row: Option<RowId>| Some(quoted(view, glyph, row?));
    let mut entries =
        end("○", link.producer).into_iter().chain(end("►", link.consumer)).collect_vec();
    if let Some(first) = entries.first_mut() {
        let rule = Entry::new(format!("  {rule}"), Ink::Faint);
        *first = first.clone().against(rule, width);
    }
    entries
}

fn quoted(view: &View<'_>, glyph: &'static str, row: RowId) -> Entry {
    Entry::new(glyph, Ink::Wait)
        .with(format!("{:>6}  ", view.snapshot.line_label(row)), Ink::Faint)
        .then(coloured(view.snapshot, row))
        .linked(row)
}

/// The waits that this row is the producer or the consumer for.
fn part_played(view: &View<'_>, row: RowId, width: usize) -> Vec<Entry> {
    let mut entries = Vec::new();
    for link in
        view.snapshot.links_at(row).iter().unique_by(|link| (link.wait, link.producer == Some(row)))
    {
        let line = |row: RowId| view.snapshot.line_name(row);
        let held = link.register.map_or("it".into(), |register| register.to_string());
        let is_held = match view.snapshot.weakness(link.wait) {
            Some(weakness) if weakness.severity == Severity::Error => "is not held back enough",
            Some(_) => "may not be held back enough",
            None if view.snapshot.is_inserted(link.wait) => "would be held back",
            None => "is held back",
        };
        let sentence = match (link.producer, link.consumer) {
            (Some(producer), Some(consumer)) if producer == row => {
                format!("{} depends on {held}, and {is_held} by:", capitalised(&line(consumer)))
            }
            (Some(producer), _) if producer != row => {
                let through = link.register.map(|it| format!(" through {it}")).unwrap_or_default();
                format!("It depends on {}{through}, and {is_held} by:", line(producer))
            }
            _ => "It is the reason for:".into(),
        };
        entries.extend(view.prose(&sentence, width));
        entries.push(quoted(view, "━", link.wait));
    }
    entries
}

fn about_block(view: &View<'_>, block: BlockId, width: usize) -> Vec<Entry> {
    let (snapshot, function) = (view.snapshot, view.snapshot.function());
    let (cfg, tally) = (&function.cfg, snapshot.tally_of(block));
    if block == BlockId::ENTRY {
        return overview(view).iter().flat_map(|text| view.prose(text, width)).collect();
    }
    let size = counted(function[block].instructions.len(), "instruction");
    let mut text = format!(
        "A block of {size}, with {} and {}.",
        counted(tally.waits, "wait"),
        counted(tally.nops, "NOP")
    );
    let mut sources = cfg.predecessors(block);
    let mut names = sources.by_ref().take(6).map(|each| function.block_name(each)).collect_vec();
    names.extend(Some(sources.count()).filter(|more| *more > 0).map(|more| format!("{more} more")));
    text += &match names.join(" or ") {
        none if none.is_empty() => " No branch leads here.".into(),
        sources => format!(" It is entered from {sources}."),
    };
    if cfg.predecessors(block).nth(1).is_some() {
        text += " A wait after this point must be enough for every way in; 7 shows \
                 what each one brings.";
    }
    let mut entries = view.prose(&text, width);
    if let Some(own) = cfg.loops().headed_by(block) {
        let blocks = counted(cfg.loops().blocks(own, cfg).len(), "block");
        let flush = snapshot.flush(block).unwrap_or_default();
        entries.extend(view.prose(&format!("A loop of {blocks} starts here. {flush}"), width));
    }
    entries
}

/// The first thing that a user reads.
fn overview(view: &View<'_>) -> Vec<String> {
    let (function, tally) = (view.snapshot.function(), view.snapshot.tally);
    let inserted = match tally.inserted {
        0 => String::new(),
        count => format!(" ({count} not in the file, marked +)"),
    };
    let too_weak = match tally.too_weak {
        0 => String::new(),
        1 => " One of them is too weak, and has its cure after a →.".into(),
        count => format!(" {count} of them are too weak, and have their cures after a →."),
    };
    let findings = tally.findings().into_iter().filter(|(count, _)| *count > 0);
    let findings = match findings.map(|(count, noun)| counted(count, noun)).join(", ") {
        none if none.is_empty() => "There are no findings.".into(),
        findings => format!("Findings: {findings}; f goes to the next."),
    };
    let summary = format!(
        "{} in {}, with {}, {} and {}{inserted}.{too_weak} {findings}",
        counted(function.instructions.len(), "instruction"),
        counted(function.blocks.len(), "block"),
        counted(function.cfg.loops().iter().count(), "loop"),
        counted(tally.waits, "wait"),
        counted(tally.nops, "NOP"),
    );
    let advice = "Press w to go to the first wait and read why it is there, or s to take one step. \
                  V explains the words, and ? lists the keys.";
    let caveat = (tally.blind_spots > 0).then(|| {
        format!(
            "Not all of it could be judged: at {} a jump is not followed or an instruction unknown.",
            counted(tally.blind_spots, "place")
        )
    });
    let notices = view.snapshot.notices.iter().cloned();
    [summary].into_iter().chain(caveat).chain([advice.into()]).chain(notices).collect()
}
