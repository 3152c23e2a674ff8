//! Everything that the debugger can be told to do. Keys, the mouse, the command line, panes and
//! modes all come down to these, and nothing else changes its state.

use std::sync::Arc;

use super::layout::Pane;
use crate::flow::BlockId;
use crate::timeline::{Direction, RowId};
use crate::ui::theme::Theme;
use crate::workspace::{Edit, Snapshot};

#[derive(Clone)]
pub(crate) enum Command {
    Move(Move),
    Browse(Browse),
    Mark(Mark),
    /// At the cursor.
    Edit(Edit),
    /// That which the Advice pane has selected, or else the best for the cursor's line.
    TakeAdvice,
    Undo,
    Redo,
    Reload,
    /// To the document's own file if the name is empty. Unless forced, it asks before replacing one.
    Write {
        name: String,
        force: bool,
    },
    Record {
        name: String,
        force: bool,
    },
    /// The screen as a picture, or the code in a page.
    Export {
        name: String,
        force: bool,
    },
    Link,
    /// Writes the learner's results, under their name.
    HandIn(String),
    /// With this file or, if the name is empty, with the code before its changes.
    Diff(String),
    FollowWave(String),
    /// A name and the value that the walk is to take it to have.
    Set(String),
    /// Becomes the first or the second wave of a race, at the moment of that.
    Race(usize),
    Rounds,
    /// Follows the cursor's dependency, or the selected line of another pane.
    Enter,
    /// On this line of a pane.
    Click(Pane, usize),
    /// Leaves the innermost thing that the user has gone into.
    Back,
    OtherWay,
    List(List),
    Prompt(Prompt),
    Search,
    Help,
    Glossary,
    /// A line of the command line.
    Run(String),
    /// The lesson on the cursor's rule, or else the list of all.
    OfferLesson,
    Learn(String),
    /// Shows a lesson's kernel in place of the code.
    Present(Arc<Snapshot>),
    LeaveLesson,
    Say(String),
    Warn(String),
    Copy,
    Theme(Theme),
    ToggleAscii,
    ToggleMouse,
    Quit {
        force: bool,
    },
}

/// Goes to another step. `Esc` comes back from a jump.
#[derive(Clone)]
pub(crate) enum Move {
    Step(Direction),
    /// As a step forward, but through the whole of a call.
    Over,
    /// To where the subroutine that it is in returns.
    Out,
    ToWait(Direction),
    ToBlock(Direction),
    ToFinding(Direction),
    ToWorst(Direction),
    /// To a breakpoint or a watch.
    ToStop(Direction),
    ToOtherTrip(Direction),
    AlongDependency(Direction),
    ToStep(usize),
    ToRow(RowId),
    /// Makes the walk leave this leg for that block.
    Branch(usize, BlockId),
    Jump(RowId),
    JumpToCursor,
    JumpToLine(u32),
    /// Counted from 1.
    JumpToStep(u32),
    /// The place as it was typed, `FILE:N`, and its line.
    JumpToSource(String, u32),
}

/// Changes what is in view, and leaves the step where it is.
#[derive(Clone)]
pub(crate) enum Browse {
    Line(Direction),
    Page(Direction),
    HalfPage(Direction),
    Edge(Direction),
    Pan(Direction),
    Wheel(Pane, isize),
    Cursor(RowId),
    /// Puts the cursor on a row that is in view, without scrolling.
    Select(RowId),
    CursorToStep,
    /// Sets the text that is searched for.
    Pattern(String),
    Match(Direction),
    SwitchPaths,
    /// Brings a pane up or, if it is up, moves the focus there and back.
    Show(Pane),
    /// Brings a pane up beside the code, which gets the focus.
    Beside(Pane),
    Focus(Direction),
    Zoom,
}

/// At the cursor.
#[derive(Clone)]
pub(crate) enum Mark {
    Breakpoint,
    Bookmark,
    Note(String),
    /// Starts watching, or stops if it was watched.
    Watch(String),
}

#[derive(Clone, Copy)]
pub(crate) enum List {
    /// Every wait, NOP and finding.
    Decisions,
    Marks,
    Functions,
    Policies,
    Targets,
    Lessons,
    /// The ways on from a block, which the walk leaves at the end of this leg.
    Successors(usize, BlockId),
}

/// What the command line opens with.
#[derive(Clone, Copy)]
pub(crate) enum Prompt {
    Empty,
    Insert,
    Edit,
    Watch,
    Note,
    Record,
    Export,
}
