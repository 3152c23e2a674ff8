//! The commands about costs: going to the worst stall, trip counts, and replaying a recorded wave.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::app::App;
use super::subject::Subject;
use super::what_if;
use crate::explain::cost::share;
use crate::explain::words::counted;
use crate::flow::{BlockId, InstrId, TripCount};
use crate::load::thread_trace;
use crate::load::thread_trace::Executed;
use crate::timeline::{Direction, LONGEST_WALK, Walk};

/// A wave of a thread trace, laid along a walk.
pub(crate) struct Recording {
    pub name: String,
    route: Vec<BlockId>,
    /// How many of this function's instructions it ran.
    executed: usize,
    by_step: FxHashMap<usize, Executed>,
}

impl Recording {
    /// `None` once the walk has left the wave's path.
    pub fn at(&self, walk: &Walk, step: usize) -> Option<Executed> {
        let legs = walk.leg_at(step) + 1;
        let follows = walk.route().take(legs).eq(self.route.iter().copied().take(legs));
        self.by_step.get(&step).copied().filter(|_| follows)
    }
}

/// From a wait to the next cheaper or dearer one, and from anywhere else to the worst.
pub(super) fn to_worst(app: &mut App, direction: Direction) -> Result<()> {
    let subject = app.session.subject.clone();
    let costs = &subject.costs;
    ensure!(!costs.worst.is_empty(), "nothing in this function waits");
    let rank = match costs.rank(app.session.cursor).filter(|rank| app.session.worst == Some(*rank))
    {
        Some(rank) => direction.from(rank, costs.worst.len()).next().context(match direction {
            Direction::Forward => "this is the cheapest stall",
            Direction::Back => "this is the worst stall",
        })?,
        None => 0,
    };
    let (row, lost) = costs.worst[rank];
    app.session.jump(row, None);
    app.session.worst = Some(rank);
    let kind = if costs.is_measured { "measured" } else { "estimated" };
    let (part, count) = (share(lost, costs.lost), costs.worst.len());
    app.say(format!("stall {} of {count}: {part} of all {kind} waiting", rank + 1))
}

/// Without a place, the count is for the loop that the cursor is in, or else for all.
pub(super) fn set_trips(app: &mut App, text: &str) -> Result<()> {
    let mut count: TripCount = text.parse().map_err(|cause| anyhow!("{cause}"))?;
    let subject = &app.session.subject;
    let (function, block) =
        (subject.function(), subject.timeline.rows.block_of(app.session.cursor));
    let header = function.cfg.loops().innermost(block).map(|each| &function[each.header]);
    let own = header.map(|it| it.label.clone().unwrap_or_else(|| it.origin.line.to_string()));
    count.place = count.place.or(own);
    if let Some(place) = &count.place {
        ensure!(function.loop_headers().any(|it| count.names(it)), "no loop starts at {place}");
    }
    let place = count.place.as_deref().unwrap_or("every loop");
    let deed = format!("{} for {place}", counted(count.trips.get(), "trip"));
    let mut recipe = what_if::from_text(subject, None);
    recipe.options.trips.0.push(count);
    what_if::change(app, deed, recipe)
}

fn wave_files(app: &App) -> Vec<PathBuf> {
    let subject = &app.session.subject;
    let code = Path::new(&subject.function().listing.name);
    if subject.costs.is_measured { thread_trace::waves_beside(code) } else { Vec::new() }
}

fn wave_name(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into()
}

pub(super) fn wave_names(app: &App) -> Vec<String> {
    wave_files(app).iter().map(|path| wave_name(path)).collect()
}

/// Leads the walk along the path that the first wave with this in its name took.
pub(super) fn replay(app: &mut App, name: &str) -> Result<()> {
    let files = wave_files(app);
    ensure!(!files.is_empty(), "no recorded waves lie beside this file");
    let file = files.into_iter().find(|path| wave_name(path).contains(name));
    let file = file.with_context(|| format!("no wave is called {name}; Tab lists them"))?;
    let subject = app.session.subject.clone();
    app.start(
        "reading the wave",
        move || lay_out(&subject, &file),
        |app, (walk, recording)| {
            let Recording { name, executed, by_step, .. } = &recording;
            let ran = counted(*executed, "instruction");
            app.say(match by_step.len() {
                all if all == *executed => format!("the walk now follows wave {name}: {ran}"),
                some => format!("wave {name} leaves this code's paths after {some} of its {ran}"),
            })?;
            (app.session.walk, app.session.recording) = (walk.into(), Some(recording));
            app.session.go_to_step(0);
            Ok(())
        },
    )
}

fn lay_out(subject: &Subject, file: &Path) -> Result<(Walk, Recording)> {
    let executed = thread_trace::read_wave(file).with_context(|| file.display().to_string())?;
    let (timeline, function) = (&subject.timeline, subject.function());
    let ids = (0..function.instructions.len() as u32).map(InstrId);
    let ids: FxHashMap<_, _> =
        ids.filter_map(|id| Some((function.measured(id)?.row, id))).collect();
    let own = executed.iter().filter_map(|each| Some((*ids.get(&each.row)?, *each))).collect_vec();
    ensure!(!own.is_empty(), "{} ran none of this function", wave_name(file));
    // A new block begins with the first instruction, and wherever the wave does not just go on.
    let block = |id| timeline.draft().block_of(id);
    let later = own.iter().tuple_windows().filter_map(|((from, _), (to, _))| {
        (block(*from) != block(*to) || to <= from).then_some(block(*to))
    });
    let route = [block(own[0].0)].into_iter().chain(later).collect_vec();

    let steps: usize = route.iter().map(|block| timeline.rows.span(*block).len()).sum();
    ensure!(steps <= LONGEST_WALK, "a walk may have {LONGEST_WALK} steps at most");
    let walk = Walk::new(timeline, route.clone());
    let mut due = own.iter().peekable();
    let by_step: FxHashMap<_, _> = (0..walk.len())
        .filter_map(|step| {
            let id = timeline.rows[walk.row(step)].instruction()?;
            Some((step, due.next_if(|(next, _)| *next == id)?.1))
        })
        .collect();
    Ok((walk, Recording { name: wave_name(file), route, executed: own.len(), by_step }))
}
