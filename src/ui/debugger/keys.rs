//! The one table of keys. The help, the footer and docs/debugger.md are made from it.

use self::Action::{Browses, Edits, Either, Moves};
use super::command::{Browse, Command, List, Mark, Move, Prompt};
use super::layout::Pane;
use crate::timeline::Direction;
use crate::workspace::Edit;

pub(crate) struct Binding {
    /// As `Key::name` spells them, with spaces between alternatives.
    pub keys: &'static str,
    /// The keys that do the same the other way.
    pub back: &'static str,
    pub help: &'static str,
    /// What the footer calls it, if it belongs there.
    pub hint: Option<&'static str>,
    action: Action,
}

enum Action {
    Plain(Command),
    /// Forward for its keys, and back for the others.
    Moves(fn(Direction) -> Move),
    Browses(fn(Direction) -> Browse),
    Edits(fn(Direction) -> Edit),
    Either(Command, Command),
    /// The app takes it, on every screen.
    Global,
}

const fn key(keys: &'static str, help: &'static str, command: Command) -> Binding {
    Binding { keys, back: "", help, hint: None, action: Action::Plain(command) }
}

const fn pair(
    keys: &'static str,
    back: &'static str,
    help: &'static str,
    action: Action,
) -> Binding {
    Binding { keys, back, help, hint: None, action }
}

const fn pane(keys: &'static str, help: &'static str, pane: Pane) -> Binding {
    key(keys, help, Command::Browse(Browse::Show(pane)))
}

const fn global(keys: &'static str, help: &'static str) -> Binding {
    Binding { keys, back: "", help, hint: None, action: Action::Global }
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
    pair("s", "S", "step forward, back", Moves(Move::Step)).hinted("step"),
    key(")", "step over a call", Command::Move(Move::Over)),
    key("(", "step out of a call", Command::Move(Move::Out)),
    pair("w", "W", "next, previous wait or NOP", Moves(Move::ToWait)).hinted("wait"),
    pair("b", "B", "next, previous block", Moves(Move::ToBlock)),
    pair("f", "F", "next, previous finding", Moves(Move::ToFinding)),
    pair(">", "<", "the worst stall, then the next worst; back", Moves(Move::ToWorst)),
    pair("c", "C", "run on, back to a breakpoint or watch", Moves(Move::ToStop)),
    pair("r", "R", "this line on the loop's next, previous trip", Moves(Move::ToOtherTrip)),
    key("t", "take the other way at the next branch", Command::OtherWay),
    key("Space", "run to the cursor", Command::Move(Move::JumpToCursor)),
    key("v", "show the state of all paths, or of this one", Command::Browse(Browse::SwitchPaths)),
    key("x", "step through the rounds of the fixed point", Command::Rounds),
];

const LOOKING: &[Binding] = &[
    key("Enter", "go to the cause, or to what a pane's line names", Command::Enter).hinted("cause"),
    pair("]", "[", "on to the consumer, back to the producer", Moves(Move::AlongDependency)),
    key("Esc Backspace", "go back from a jump; cancel", Command::Back),
    pair("j Down", "k Up", "cursor down, up", Browses(Browse::Line)),
    pair("PgDn", "PgUp", "a page down, up", Browses(Browse::Page)),
    pair("Ctrl-d", "Ctrl-u", "half a page down, up", Browses(Browse::HalfPage)),
    pair("G End", "g Home", "to the bottom, top", Browses(Browse::Edge)),
    pair("l Right", "h Left", "scroll the code right, left", Browses(Browse::Pan)),
    key(".", "bring the cursor back to the current step", Command::Browse(Browse::CursorToStep)),
    key("/", "search", Command::Search),
    pair("n", "N", "next, previous match", Browses(Browse::Match)),
    key("L", "list all waits, NOPs and findings", Command::List(List::Decisions)).hinted("list"),
    key("o", "open another function", Command::List(List::Functions)),
];

const PANES: &[Binding] = &[
    pane("1", "code", Pane::Code),
    pane("2", "counters as queues, and open hazard windows", Pane::Counters),
    pane("I", "in flight: what the hardware has yet to finish", Pane::Flight),
    pane("3", "register scores", Pane::Registers),
    pane("4", "blocks and loops", Pane::Blocks),
    pane("5", "why: the line under the cursor, explained", Pane::Why),
    pane("6", "timeline: each operation's life, in cycles", Pane::Timeline),
    pane("7", "join: what each predecessor brings", Pane::Join),
    pane("8", "the source that was compiled", Pane::Source),
    pane("9", "costs: the stalls, the worst first", Pane::Costs),
    pane("0", "values: what the registers hold, and the lane mask", Pane::Values),
    pane("a", "advice: what would make them cheaper", Pane::Advice),
    pane("P", "the policies side by side", Pane::Compare),
    pane("O", "occupancy: the waves that hide a stall", Pane::Occupancy),
    pane("A", "addresses: the map of LDS, and bank conflicts", Pane::Lds),
    pane("X", "the two waves of a race, side by side", Pane::Race),
    pair("Tab", "Shift-Tab", "focus the next, previous pane", Browses(Browse::Focus)),
    key("z", "zoom the focused pane", Command::Browse(Browse::Zoom)),
];

const MARKS: &[Binding] = &[
    key("*", "set or clear a breakpoint", Command::Mark(Mark::Breakpoint)),
    key("=", "watch a register or counter", Command::Prompt(Prompt::Watch)),
    key("m", "set or clear a bookmark", Command::Mark(Mark::Bookmark)),
    key("M", "write a note on this line", Command::Prompt(Prompt::Note)),
    key("'", "list bookmarks and breakpoints", Command::List(List::Marks)),
];

const WHAT_IF: &[Binding] = &[
    key("d", "delete this instruction", Command::Edit(Edit::Delete)).hinted("delete"),
    key("e", "edit this instruction", Command::Prompt(Prompt::Edit)),
    key("i", "insert an instruction before this one", Command::Prompt(Prompt::Insert)),
    pair("J", "K", "move this instruction down, up", Edits(Edit::Move)),
    key("E", "take the advice for this line", Command::TakeAdvice),
    pair("u", "U Ctrl-r", "undo, redo", Either(Command::Undo, Command::Redo)),
    key("p", "switch the policy", Command::List(List::Policies)),
    key("T", "switch the target", Command::List(List::Targets)),
];

const TRACES: &[Binding] = &[
    key("Ctrl-s", "save a trace, with this walk and its marks", Command::Prompt(Prompt::Record)),
    key("Y", "export a picture or a page", Command::Prompt(Prompt::Export)),
    key("D", "show which waits your changes have changed", Command::Diff(String::new())),
    key("H", "the lesson on this line's rule, or all lessons", Command::OfferLesson),
];

const PROGRAM: &[Binding] = &[
    key(":", "type a command; Tab completes it", Command::Prompt(Prompt::Empty)),
    key("y", "copy the explanation", Command::Copy),
    global("Ctrl-l", "redraw"),
    global("Ctrl-z", "suspend"),
    key("V", "vocabulary: what the words mean", Command::Glossary).hinted("words"),
    key("? F1", "help", Command::Help).hinted("help"),
    key("q", "quit", Command::Quit { force: false }).hinted("quit"),
    global("Ctrl-c", "quit at once, whatever is open or edited"),
];

pub(crate) fn all() -> impl Iterator<Item = &'static Binding> {
    GROUPS.iter().flat_map(|(_, bindings)| *bindings)
}

impl Binding {
    const fn hinted(mut self, hint: &'static str) -> Self {
        self.hint = Some(hint);
        self
    }

    /// The main key, or pair of keys, as in `s/S`.
    pub fn label(&self) -> String {
        let main =
            [self.keys, self.back].into_iter().filter_map(|keys| keys.split_whitespace().next());
        main.collect::<Vec<_>>().join("/")
    }

    pub fn pane(&self) -> Option<Pane> {
        match self.action {
            Action::Plain(Command::Browse(Browse::Show(pane))) => Some(pane),
            _ => None,
        }
    }
}

/// What this key is bound to.
pub(super) fn command(key: &str) -> Command {
    let has = |keys: &str| keys.split_whitespace().any(|each| each == key);
    let way =
        if all().any(|binding| has(binding.back)) { Direction::Back } else { Direction::Forward };
    match all().find(|binding| has(binding.keys) || has(binding.back)).map(|it| &it.action) {
        Some(Moves(command)) => Command::Move(command(way)),
        Some(Browses(command)) => Command::Browse(command(way)),
        Some(Edits(edit)) => Command::Edit(edit(way)),
        Some(Either(_, back)) if way == Direction::Back => back.clone(),
        Some(Action::Plain(command) | Either(command, _)) => command.clone(),
        Some(Action::Global) | None => {
            Command::Warn(format!("{key} does nothing here; ? lists the keys"))
        }
    }
}
