//! The listing: branch arrows, line numbers, the cursor's dependency, the code, and a margin.

use super::View;
use crate::timeline::{Row, RowId};
use crate::ui::debugger::badge::Badge;
use crate::ui::debugger::listing::coloured;
use crate::ui::theme::Ink;
use crate::ui::widgets::{Entry, Sheet};
use crate::workspace::Link;

/// With less room than this, the margin keeps to a glyph.
const ROOM_FOR_WORDS: usize = 64;
/// The code keeps this many columns before the margin shows the source.
const CODE_WIDTH: usize = 60;

pub(super) fn sheet<'a>(view: &'a View<'a>, width: usize) -> Sheet<'a> {
    let session = view.session;
    let subtitle = session.trip().filter(|_| view.moment.step.is_some()).map_or(
        String::new(),
        |(header, trip)| {
            format!("trip {trip} of loop {}", view.snapshot.function().block_name(header))
        },
    );
    let link = session.link();
    let entry = move |index| {
        let row = RowId(index);
        let gutter = gutter(view, row, link);
        let room = width.saturating_sub(gutter.width());
        gutter.then(body(view, row, room)).linked(row)
    };
    Sheet::lazy(subtitle, view.snapshot.timeline.rows.len(), entry).anchored(session.cursor.0)
}

fn gutter(view: &View<'_>, row: RowId, link: Option<Link>) -> Entry {
    let (session, snapshot) = (view.session, view.snapshot);
    let mut entry = view.session.geometry.branches.entry(row.0, session.cursor.0);

    let draft = snapshot.timeline.draft();
    let (number, ink) = match snapshot.timeline.rows[row] {
        Row::Instruction(id) if draft.is_inserted(id) => ("+".into(), Ink::Good),
        Row::Label(block) if draft.function[block].label.is_none() => (String::new(), Ink::Faint),
        _ => (snapshot.shown_line(row).to_string(), Ink::Faint),
    };
    let digits = view.session.geometry.digits;
    entry = entry.with(format!("{number:>digits$}"), ink);

    entry = match (session.breakpoints.contains(&row), session.bookmarks.contains_key(&row)) {
        (true, _) => entry.with("●", Ink::Error),
        (_, true) => entry.with("◆", Ink::Accent),
        _ => entry.with(" ", Ink::Plain),
    };
    let [lane, tip] = link.map_or([" "; 2], |link| dependency_glyphs(link, row));
    entry = entry.with(lane, Ink::Wait);
    if row == session.row() { entry.with("▶", Ink::Accent) } else { entry.with(tip, Ink::Wait) }
}

/// The arrow from a producer, through its wait, to its consumer.
fn dependency_glyphs(link: Link, row: RowId) -> [&'static str; 2] {
    let rows = link.rows();
    let (above, below) = (rows.iter().any(|each| *each < row), rows.iter().any(|each| *each > row));
    let lane = match (rows.contains(&row), above, below) {
        (true, false, true) => "┏",
        (true, true, false) => "┗",
        (true, true, true) => "┣",
        (false, true, true) => "┃",
        _ => return [" "; 2],
    };
    let tip = match Some(row) {
        here if here == link.producer => "○",
        here if here == link.consumer => "►",
        _ if row == link.wait => "━",
        _ => " ",
    };
    [lane, tip]
}

fn body(view: &View<'_>, row: RowId, room: usize) -> Entry {
    let snapshot = view.snapshot;
    let so_far = view.provisional(row).map(|wait| match snapshot.spelled(wait) {
        none if none.is_empty() => Entry::new("(no wait here yet)", Ink::Faint),
        counts => Entry::new(format!("{} {counts}", snapshot.mnemonic(row)), Ink::Wait)
            .with("  so far", Ink::Faint),
    });
    let mut code = so_far.unwrap_or_else(|| coloured(snapshot, row));
    if let Row::Label(block) = snapshot.timeline.rows[row] {
        let loops = snapshot.function().cfg.loops();
        if loops.headed_by(block).is_some() {
            code = code.with("  ↻ loop", Ink::Faint);
        }
    } else {
        code = Entry::new(" ", Ink::Plain).then(code.columns(view.pan..usize::MAX));
    }
    if let Some(comment) = snapshot.comment(row).filter(|_| snapshot.is_lesson()) {
        code = code.with(format!(" {comment}"), Ink::Faint);
    }
    if !view.search.is_empty() && snapshot.matches(row, view.search) {
        code = code.marked(Ink::Changed);
    }
    let margin = margin(view, row, room, room.saturating_sub(code.width() + 2));
    code.against(margin.then(super::costs::heat(view, row)), room)
}

/// What stands to the right of a row. Of all its `room`, the code leaves `spare` columns.
fn margin(view: &View<'_>, row: RowId, room: usize, spare: usize) -> Entry {
    let snapshot = view.snapshot;
    let note = view.session.bookmarks.get(&row).filter(|note| !note.is_empty());
    let remark = match (Badge::of(snapshot, row).filter(|_| view.moment.visit.is_none()), note) {
        (_, Some(note)) if spare > 8 => {
            Entry::new(format!(" {note} "), Ink::Accent).columns(0..spare)
        }
        (Some(badge), _) if room >= ROOM_FOR_WORDS || badge.word.len() + 3 <= spare => {
            Entry::new(format!(" {} {}", badge.word, badge.glyph), badge.ink)
        }
        (Some(badge), _) => Entry::new(badge.glyph, badge.ink),
        _ => Entry::default(),
    };
    match room.saturating_sub(CODE_WIDTH) {
        width @ 24.. if !snapshot.function().listing.source_files.is_empty() => {
            remark.then(source(view, row).fitted(width.min(48)))
        }
        _ => remark,
    }
}

/// The source line, wherever it changes. That of the cursor is lit.
fn source(view: &View<'_>, row: RowId) -> Entry {
    let snapshot = view.snapshot;
    let rule = Entry::new(" ┊", Ink::Faint);
    let Some(place) = snapshot.source_line(row) else { return rule };
    let is_lit = snapshot.source_line(view.session.cursor) == Some(place);
    if row.0 > 0 && snapshot.source_line(RowId(row.0 - 1)) == Some(place) {
        return if is_lit { Entry::new(" │", Ink::Accent) } else { rule };
    }
    let text = match snapshot.sources.line(place) {
        Some(text) => format!("{:>3} {}", place.line, text.trim()),
        None => snapshot.function().listing.describe(place),
    };
    if is_lit {
        Entry::new(" │", Ink::Accent).with(text, Ink::Plain)
    } else {
        rule.with(text, Ink::Faint)
    }
}
