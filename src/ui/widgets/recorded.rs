//! What the screens that show recorded code have in common.

use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};

use super::sheet::Entry;
use super::syntax;
use crate::isa::Target;
use crate::trace::{Function, Kind};
use crate::ui::theme::Ink;

/// The header, the main part, a strip for explanations, and the footer.
pub(crate) fn areas(screen: Rect) -> [Rect; 4] {
    let strip = (screen.height * 3 / 8).min(14);
    Layout::vertical([Length(1), Fill(1), Length(strip), Length(1)]).areas(screen)
}

/// A recorded row with its line. A trace may be for a target that this version does not know.
pub(crate) fn numbered(function: &Function, row: usize) -> Entry {
    let text = function.written(row);
    let is_removed = function.decision(row).is_some_and(|each| each.effect.is_none());
    let ink = match function.rows[row].kind {
        Kind::Label => return Entry::new(format!("       {text}:"), Ink::Label),
        _ if is_removed => Ink::Removed,
        Kind::Fix => Ink::Wait,
        Kind::Meta => Ink::Faint,
        Kind::Instruction => Ink::Plain,
    };
    let code = match Target::parse(&function.target) {
        Ok(target) if !is_removed => syntax::code(text, ink, &target).into_iter().collect(),
        _ => Entry::new(text.to_owned(), ink),
    };
    Entry::new(format!("{:>6}  ", function.line_label(row)), Ink::Faint)
        .then(code)
        .then(Entry::instead(text, function.instead(row), Ink::Good))
}
