//! The one table of keys. The help, the footer and docs/debugger.md are made from it.

use anyhow::Result;
use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

use super::app::App;
use super::modes::{help, lists, prompt, rounds};
use super::panes::Pane;
use super::terminal::Request;
use super::{costs, lessons, marks, moves, traces, what_if};
use crate::timeline::Direction;

pub(crate) struct Binding {
    /// As [`name`] spells them, with spaces between alternatives.
    pub keys: &'static str,
    /// The keys that do the same the other way.
    pub back: &'static str,
    pub help: &'static str,
    /// What the footer calls it, if it belongs there.
    pub hint: Option<&'static str>,
    run: Action,
}

#[derive(Clone, Copy)]
enum Action {
    Plain(fn(&mut App) -> Result<()>),
    Directed(fn(&mut App, Direction) -> Result<()>),
    Show(Pane),
    /// Opens the command line with this typed.
    Type(&'static str),
}

const fn key(keys: &'static str, help: &'static str, run: fn(&mut App) -> Result<()>) -> Binding {
    Binding { keys, back: "", help, hint: None, run: Action::Plain(run) }
}

const fn pair(
    keys: &'static str,
    back: &'static str,
    help: &'static str,
    run: fn(&mut App, Direction) -> Result<()>,
) -> Binding {
    Binding { keys, back, help, hint: None, run: Action::Directed(run) }
}

const fn pane(keys: &'static str, help: &'static str, pane: Pane) -> Binding {
    Binding { keys, back: "", help, hint: None, run: Action::Show(pane) }
}

const fn typing(keys: &'static str, help: &'static str, text: &'static str) -> Binding {
    Binding { keys, back: "", help, hint: None, run: Action::Type(text) }
}

pub(crate) const GROUPS: &[(&str, &[Binding])] = &[
    ("Stepping", STEPPING),
    ("Looking around", LOOKING),
    ("Panes", PANES),
    ("Marks", MARKS),
    ("What if", WHAT_IF),
    ("Traces and lessons", TRACES),
    ("The program", PROGRAM),
];

const STEPPING: &[Binding] = &[
    pair("s", "S", "step forward, back", moves::step).hinted("step"),
    pair("w", "W", "next, previous wait or NOP", moves::to_wait).hinted("wait"),
    pair("b", "B", "next, previous block", moves::to_block),
    pair("f", "F", "next, previous finding", moves::to_finding),
    pair(">", "<", "the worst stall, then the next worst; back", costs::to_worst),
    pair("c", "C", "run on, back to a breakpoint or watch", moves::to_stop),
    pair("r", "R", "this line on the loop's next, previous trip", |app, way| {
        app.session.go_round(way)
    }),
    key("t", "take the other way at the next branch", moves::other_way),
    key("Space", "run to the cursor", moves::to_cursor),
    key("v", "show the state of all paths, or of this one", moves::switch_lens),
    key("x", "step through the rounds of the fixed point", rounds::open),
];

const LOOKING: &[Binding] = &[
    key("Enter", "go to the cause, or to what a pane's line names", moves::enter).hinted("cause"),
    pair("]", "[", "on to the consumer, back to the producer", |app, way| {
        app.session.follow_link(way)
    }),
    key("Esc Backspace", "go back from a jump; cancel", moves::back_out),
    pair("j Down", "k Up", "cursor down, up", |app, way| moves::scroll(app, way.sign())),
    pair("PgDn", "PgUp", "a page down, up", |app, way| moves::page(app, way, 1)),
    pair("Ctrl-d", "Ctrl-u", "half a page down, up", |app, way| moves::page(app, way, 2)),
    pair("G End", "g Home", "to the bottom, top", moves::to_edge),
    pair("l Right", "h Left", "scroll the code right, left", moves::pan),
    key(".", "bring the cursor back to the current step", moves::to_step),
    key("/", "search", prompt::search),
    pair("n", "N", "next, previous match", moves::to_match),
    key("L", "list all waits, NOPs and findings", lists::decisions).hinted("list"),
    key("o", "open another function", lists::functions),
];

const PANES: &[Binding] = &[
    pane("1", "code", Pane::Code),
    pane("2", "counters as queues, and open hazard windows", Pane::Counters),
    pane("3", "register scores", Pane::Registers),
    pane("4", "blocks and loops", Pane::Blocks),
    pane("5", "why: the line under the cursor, explained", Pane::Why),
    pane("6", "timeline: each operation's life as a bar", Pane::Timeline),
    pane("7", "join: what each predecessor brings", Pane::Join),
    pane("8", "the source that was compiled", Pane::Source),
    pane("9", "costs: the stalls, the worst first", Pane::Costs),
    pane("a", "advice: what would make them cheaper", Pane::Advice),
    pane("P", "the policies side by side", Pane::Compare),
    pane("O", "occupancy: the waves that hide a stall", Pane::Occupancy),
    pair("Tab", "Shift-Tab", "focus the next, previous pane", moves::focus),
    key("z", "zoom the focused pane", moves::zoom),
];

const MARKS: &[Binding] = &[
    key("*", "set or clear a breakpoint", marks::breakpoint),
    key("=", "watch a register or counter", marks::offer_watch),
    key("m", "set or clear a bookmark", marks::bookmark),
    key("M", "write a note on this line", marks::offer_note),
    key("'", "list bookmarks and breakpoints", lists::marks),
];

const WHAT_IF: &[Binding] = &[
    key("d", "delete this instruction", what_if::delete).hinted("delete"),
    key("e", "edit this instruction", what_if::offer_edit),
    typing("i", "insert an instruction before this one", "insert "),
    pair("J", "K", "move this instruction down, up", what_if::shift),
    pair("u", "U Ctrl-r", "undo, redo", what_if::undo),
    key("p", "switch the policy", lists::policies),
    key("T", "switch the target", lists::targets),
];

const TRACES: &[Binding] = &[
    key("Ctrl-s", "save a trace, with this walk and its marks", traces::offer_save),
    key("D", "show which waits your changes have changed", |app| traces::compare_with(app, "")),
    key("H", "the lesson on this line's rule, or all lessons", lessons::offer),
];

const PROGRAM: &[Binding] = &[
    typing(":", "type a command; Tab completes it", ""),
    key("y", "copy the explanation", marks::copy),
    key("Ctrl-l", "redraw", |app| app.request(Request::Redraw)),
    key("Ctrl-z", "suspend", |app| app.request(Request::Suspend)),
    key("? F1", "help", help::open).hinted("help"),
    key("q", "quit", App::quit).hinted("quit"),
    key("Ctrl-c", "quit at once, whatever is open or edited", App::interrupt),
];

pub(crate) fn all() -> impl Iterator<Item = &'static Binding> {
    GROUPS.iter().flat_map(|(_, bindings)| *bindings)
}

impl Binding {
    const fn hinted(self, hint: &'static str) -> Self {
        Self { hint: Some(hint), ..self }
    }

    /// The main key, or pair of keys, as in `s/S`.
    pub fn label(&self) -> String {
        let main =
            [self.keys, self.back].into_iter().filter_map(|keys| keys.split_whitespace().next());
        main.collect::<Vec<_>>().join("/")
    }

    pub fn pane(&self) -> Option<Pane> {
        if let Action::Show(pane) = self.run { Some(pane) } else { None }
    }
}

/// Does what this key is bound to.
pub(crate) fn press(app: &mut App, key: &str) -> Result<()> {
    let has = |keys: &str| keys.split_whitespace().any(|each| each == key);
    let Some(binding) = all().find(|binding| has(binding.keys) || has(binding.back)) else {
        anyhow::bail!("{key} does nothing here; ? lists the keys");
    };
    match binding.run {
        Action::Plain(run) => run(app),
        Action::Directed(run) if has(binding.keys) => run(app, Direction::Forward),
        Action::Directed(run) => run(app, Direction::Back),
        Action::Show(pane) => moves::show(app, pane),
        Action::Type(text) => prompt::command(app, text),
    }
}

/// What the table calls a key.
pub(crate) fn name(key: KeyEvent) -> String {
    let base = match key.code {
        KeyCode::Char(' ') => "Space".into(),
        KeyCode::Char(typed) => typed.into(),
        KeyCode::BackTab => "Shift-Tab".into(),
        KeyCode::PageDown => "PgDn".into(),
        KeyCode::PageUp => "PgUp".into(),
        KeyCode::F(number) => format!("F{number}"),
        other => format!("{other:?}"),
    };
    // Windows reports AltGr, which types `[` on many keyboards, as both together.
    match key.modifiers & (KeyModifiers::CONTROL | KeyModifiers::ALT) {
        KeyModifiers::CONTROL => format!("Ctrl-{base}"),
        KeyModifiers::ALT => format!("Alt-{base}"),
        _ => base,
    }
}
