//! Saving the session as a trace, replaying one, and comparing two versions.

use std::ops::ControlFlow::Continue;
use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use crossterm::event::{KeyEvent, MouseEvent};
use itertools::Itertools;
use ratatui::layout::Rect;

use super::app::App;
use super::document::{Document, Recipe, refuse_stream};
use super::modes::{Mode, Reply, confirm, prompt};
use super::player::Player;
use super::screen::Canvas;
use super::session::Session;
use super::subject::Subject;
use super::theme::Look;
use super::views::diff::DiffView;
use super::views::recorded::{Onward, Recorded};
use super::watch::Watch;
use super::{Exit, Launch, Start, announced, keys, modes, screen, views, what_if};
use crate::diff::{Diff, Rerun, Side};
use crate::input::Input;
use crate::load::Options;
use crate::timeline::{RowId, Timeline, Walk};
use crate::trace::{Bookmark, Trace};
use crate::{system, trace};

pub(super) const RECORDING: &str = "recording";

pub(super) fn offer_save(app: &mut App) -> Result<()> {
    let name = Path::new(&app.session.subject.function().listing.name);
    let stem = name.file_stem().unwrap_or_default().to_string_lossy().replace(['<', '>'], "");
    prompt::command(app, &format!("record {stem}.ron"))
}

pub(super) fn save(app: &mut App, name: &str) -> Result<()> {
    confirm::before_replacing(app, name.into(), |app, path| {
        let (subject, walk) = (app.session.subject.clone(), walk_of(&app.session));
        let path = path.to_owned();
        // Only the interface writes files, so that quitting can never leave half of one.
        let write = move |app: &mut App, text: String| {
            system::save(&path, [text])
                .with_context(|| format!("cannot write {}", path.display()))?;
            app.document.has_changed_on_disk();
            app.say(format!("saved; waitscope replay {} plays it", path.display()))
        };
        app.start(RECORDING, move || Ok(trace_of(subject, walk)?.to_text()?), write)
    })
}

fn walk_of(session: &Session) -> trace::Walk {
    let bookmarks =
        session.bookmarks.iter().map(|(row, note)| Bookmark { row: row.0, note: note.clone() });
    trace::Walk {
        step: session.step,
        bookmarks: bookmarks.collect(),
        breakpoints: session.breakpoints.iter().map(|row| row.0).collect(),
        watches: session.watches.iter().map(|it| it.name(session.subject.target())).collect(),
        ..trace::Walk::along(&session.walk, session.timeline())
    }
}

fn trace_of(shown: Arc<Subject>, walk: trace::Walk) -> Result<Trace> {
    let mut recipe = what_if::from_text(&shown, None);
    recipe.options.expand |= trace::includes_files(&shown.function().listing);
    // Expansion changes the text and the lines, but not the rows.
    let is_other = recipe.options.expand != shown.recipe.options.expand;
    let subject = if is_other { Arc::new(Subject::new(recipe.clone())?) } else { shown };
    let function = trace::Function { walk, ..trace::Function::of(&subject.timeline) };
    let options = trace::Options::of(&recipe.options, recipe.settings);
    Ok(Trace::new(&subject.function().listing, options, vec![function]))
}

/// In the debugger if this version decides the same, and otherwise from the record alone.
pub(crate) fn replay(trace: &Trace, speed: Option<u32>, look: Look) -> Result<()> {
    let (rerun, player) = (announced("analysing", || Rerun::of(trace)), Player::new(speed));
    let Some(disagreement) = rerun.disagreement() else {
        return super::show(announced("analysing", || replaying(trace, player, look))?).map(drop);
    };
    let mut view = Recorded::new(trace, 0, disagreement, player);
    while let Continue(onward) = views::run(&mut view, look)? {
        let exit = match onward {
            Onward::Debugger if !rerun.is_analysed() => continue,
            Onward::Debugger => super::show(debugger(trace, view.function, look)?)?,
            Onward::Differences => {
                let Some(diff) = rerun.diff() else { continue };
                let mut differences = DiffView::new(diff, &[("Enter", "back"), ("q", "back")]);
                views::run(&mut differences, look)?.break_value().unwrap_or(Exit::Back)
            }
        };
        if exit == Exit::Quit {
            break;
        }
    }
    Ok(())
}

/// This version's own analysis of a recorded function.
fn debugger(trace: &Trace, function: usize, look: Look) -> Result<App> {
    let options = trace.options.under(&Options::default());
    let input = Input::from_bytes(&trace.file, trace.code(), &options)?;
    let found =
        input.map(|loaded| trace.functions[function].place_in(&loaded.program), |_, _| {})?;
    let entry = found.into_iter().next().context("the trace has no code")??;
    let settings = trace.options.settings()?;
    let subject =
        Subject::new(Recipe { input: Arc::new(input), entry, text: None, options, settings })?;
    let walk = Walk::new(&subject.timeline, Vec::new());
    Ok(App::new(Document::default(), Session::new(Arc::new(subject), walk), look))
}

/// For a trace that this version agrees with, and whose rows are therefore the debugger's.
pub(super) fn replaying(trace: &Trace, player: Player, look: Look) -> Result<App> {
    let (mut app, walk) = (debugger(trace, 0, look)?, &trace.functions[0].walk);
    let subject = app.session.subject.clone();
    let route = walk.route.iter().map(|label| subject.timeline.rows.block_of(RowId(*label)));
    let mut session = Session::new(subject.clone(), Walk::new(&subject.timeline, route.collect()));
    session.bookmarks = walk.bookmarks.iter().map(|it| (RowId(it.row), it.note.clone())).collect();
    session.breakpoints = walk.breakpoints.iter().copied().map(RowId).collect();
    session.watches =
        walk.watches.iter().map(|name| Watch::parse(name, subject.target())).try_collect()?;
    app.session = session;
    if trace.functions.len() > 1 {
        app.say(format!("the trace has {} functions; o opens another", trace.functions.len()))?;
    }
    app.open(Replay { player, saved: walk.step })?;
    Ok(app)
}

struct Replay {
    player: Player,
    saved: usize,
}

impl Mode for Replay {
    fn draw(&mut self, canvas: &mut Canvas<'_, '_>, app: &App, screen: Rect) {
        if app.message.is_none() && app.job.is_none() {
            let (status, width) = (self.player.status(), usize::from(screen.width));
            let hints = screen::hints(self.hints().iter().copied(), width - status.width());
            canvas.replace(modes::last_line(screen), hints.against(status, width));
        }
    }

    fn key(&mut self, app: &mut App, key: KeyEvent) -> Reply {
        let (name, session) = (keys::name(key), &mut app.session);
        if name == "Space" && session.step + 1 == session.walk.len() {
            session.go_to_step(0);
        }
        if self.player.key(&name, Instant::now()) { Reply::Stay } else { Reply::Pass }
    }

    fn point(&mut self, _: &mut App, _: MouseEvent) -> Reply {
        Reply::Pass
    }

    fn tick(&mut self, app: &mut App) -> Reply {
        let session = &app.session;
        let note = |step| session.bookmarks.get(&session.walk.row(step)).map(String::as_str);
        let ahead = session.step..session.walk.len();
        let Some(step) = self.player.advance(Instant::now(), ahead, self.saved, note) else {
            return Reply::Pass;
        };
        app.session.go_to_step(step);
        app.message = (step == self.saved)
            .then(|| ("the trace was saved here; Space plays on".into(), super::theme::Ink::Plain));
        Reply::Stay
    }

    fn hints(&self) -> &[(&'static str, &'static str)] {
        &[
            ("Space", "play"),
            ("+/-", "speed"),
            ("s/S", "step"),
            ("'", "marks"),
            ("w/W", "wait"),
            ("?", "help"),
            ("q", "quit"),
        ]
    }

    /// What has been edited is no longer the recording.
    fn outlives_analysis(&self) -> bool {
        false
    }
}

/// Shows a diff, from which either side can be opened in the debugger and left again.
pub(crate) fn compare(diff: Diff, sides: &[Launch; 2]) -> Result<()> {
    let mut view = DiffView::new(diff, &[("a/b", "debug that side"), ("q", "quit")]);
    while let Continue(spot) = views::run(&mut view, sides[0].look)? {
        let (mut launch, (function, line)) = (sides[spot.side].clone(), view.locate(&spot));
        launch.options.function = Some(function.name.clone());
        launch.options.target.get_or_insert_with(|| function.target.clone());
        launch.start = Start::Line(line);
        view.message = match launch.path.is_file().then(|| super::run(launch)) {
            Some(Ok(Exit::Quit)) => break,
            Some(outcome) => outcome.err().map(|error| format!("{error:#}")),
            None => Some("that side did not come from a file that can be read again".into()),
        };
    }
    Ok(())
}

/// Compares the open function with its namesake in another file or, given none, with itself as it
/// was before the edits.
pub(super) fn compare_with(app: &mut App, name: &str) -> Result<()> {
    refuse_stream(name)?;
    let (subject, name) = (app.session.subject.clone(), name.to_owned());
    let first = app.document.undo.iter().find(|each| each.entry == subject.recipe.entry).cloned();
    app.start("comparing", move || differences(&subject, &name, first), views::diff::open)
}

fn differences(subject: &Subject, name: &str, first: Option<Recipe>) -> Result<Diff> {
    let side = |name: &str, timeline: &Timeline| Side {
        name: name.into(),
        policy: timeline.analysis().settings.policy.to_string(),
        functions: vec![trace::Function::of(timeline)],
    };
    let other = if name.is_empty() {
        let first = first.context("nothing has been changed; :diff FILE compares with a file")?;
        side("before", &Subject::new(first)?.timeline)
    } else {
        let options = Options { function: None, ..subject.recipe.options.clone() };
        let input = Arc::new(Input::open(Path::new(name), &options).context(name.to_owned())?);
        let (own, entries) = (&subject.function().name, input.entries());
        let entry = entries.iter().position_min_by_key(|each| {
            (each.name != *own, each.target != subject.target().to_string())
        });
        let entry = entry.filter(|at| entries.len() == 1 || entries[*at].name == *own);
        let entry =
            entry.with_context(|| format!("{name} has no function called {}", subject.name))?;
        match input.trace() {
            Some(trace) => Side::recorded(name, trace),
            None => {
                let recipe = Recipe { input, entry, text: None, options, ..subject.recipe.clone() };
                side(name, &Subject::new(recipe)?.timeline)
            }
        }
    };
    let diff = Diff::between(other, side("now", &subject.timeline));
    ensure!(diff.has_changes(), diff.summary());
    Ok(diff)
}
