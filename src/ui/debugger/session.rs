//! Where the user stands in a function and what they have marked: all that a trace saves of the
//! debugger, and all that a lesson needs to drive it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use itertools::Itertools;

use super::geometry::Geometry;
use super::watch::Watch;
use crate::flow::BlockId;
use crate::isa::Trait;
use crate::lesson::{self, Lesson};
use crate::timeline::{Departure, Direction, RowId, State, Timeline, Walk};
use crate::trace::{self, Bookmark};
use crate::values::Given;
use crate::workspace::{Link, Recording, RowMap, Snapshot};

/// Whose state the panes show.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Paths {
    /// The pass's own, which covers every path.
    #[default]
    All,
    /// That of the walk alone.
    This,
}

pub(crate) struct Session {
    pub snapshot: Arc<Snapshot>,
    pub geometry: Geometry,
    pub walk: Arc<Walk>,
    /// The step that is about to run. The state panes show what holds before it.
    pub step: usize,
    /// The row that is explained and edited. It follows each step, and can wander off.
    pub cursor: RowId,
    pub paths: Paths,
    pub breakpoints: BTreeSet<RowId>,
    pub watches: Vec<Watch>,
    /// Each with its note, which may be empty.
    pub bookmarks: BTreeMap<RowId, String>,
    /// The rank of the stall that was last gone to.
    pub worst: Option<usize>,
    pub recording: Option<Recording>,
    /// The dependency that the last jump followed.
    followed: Option<Link>,
    /// The step, its row and the cursor before each jump.
    jumps: Vec<(usize, RowId, RowId)>,
}

impl Session {
    /// The walk begins with `route`, and finds its own way from there.
    pub fn new(snapshot: Arc<Snapshot>, route: Vec<BlockId>) -> Self {
        let walk = Walk::new(&snapshot.timeline, route);
        Self {
            geometry: Geometry::of(&snapshot),
            cursor: walk.row(0),
            snapshot,
            walk: walk.into(),
            step: 0,
            paths: Paths::default(),
            breakpoints: BTreeSet::new(),
            watches: Vec::new(),
            bookmarks: BTreeMap::new(),
            worst: None,
            recording: None,
            followed: None,
            jumps: Vec::new(),
        }
    }

    /// Takes the place and the marks from a session on an earlier version of the same function.
    pub fn carry_over(&mut self, old: Self, rows: &RowMap) {
        // Instructions have other numbers now, and inputs have not.
        let given = Given { results: <_>::default(), ..old.walk.given().clone() };
        if given != Given::default() {
            self.walk = Walk::with(self.timeline(), self.walk.route().collect(), given).into();
        }
        self.step = old.step.min(self.walk.len() - 1);
        self.go_to_row(rows.get(old.row()), None);
        self.cursor = rows.get(old.cursor);
        self.paths = old.paths;
        self.watches = old.watches;
        self.breakpoints = old.breakpoints.iter().map(|row| rows.get(*row)).collect();
        self.bookmarks =
            old.bookmarks.into_iter().map(|(row, note)| (rows.get(row), note)).collect();
    }

    /// What a trace keeps of it.
    pub fn saved(&self) -> trace::Walk {
        let bookmarks =
            self.bookmarks.iter().map(|(row, note)| Bookmark { row: row.0, note: note.clone() });
        trace::Walk {
            step: self.step,
            bookmarks: bookmarks.collect(),
            breakpoints: self.breakpoints.iter().map(|row| row.0).collect(),
            watches: self.watches.iter().map(|it| it.name(self.snapshot.target())).collect(),
            ..trace::Walk::along(&self.walk, self.timeline())
        }
    }

    /// Takes the marks of a trace whose rows are this snapshot's.
    pub fn restore_marks(&mut self, walk: &trace::Walk) -> Result<()> {
        self.bookmarks = walk.bookmarks.iter().map(|it| (RowId(it.row), it.note.clone())).collect();
        self.breakpoints = walk.breakpoints.iter().copied().map(RowId).collect();
        self.watches = walk
            .watches
            .iter()
            .map(|name| Watch::parse(name, self.snapshot.target()))
            .try_collect()?;
        Ok(())
    }

    pub fn timeline(&self) -> &Timeline {
        &self.snapshot.timeline
    }

    /// The row of the current step.
    pub fn row(&self) -> RowId {
        self.walk.row(self.step)
    }

    pub fn block(&self) -> BlockId {
        self.timeline().rows.block_of(self.row())
    }

    pub fn state_before(&self, step: usize) -> State {
        let path = self.walk.state_before(self.timeline(), step);
        match self.paths {
            Paths::All => {
                self.timeline().merged_before(self.walk.row(step)).with_producers_of(&path)
            }
            Paths::This => path,
        }
    }

    /// The innermost loop's header, and which trip of it this is, from 1.
    pub fn trip(&self) -> Option<(BlockId, u32)> {
        let so_far = self.walk.route().take(self.walk.leg_at(self.step) + 1).collect_vec();
        self.timeline().function().cfg.loops().trip_at_end_of(&so_far)
    }

    /// Where the walk first goes a way that its values rule out: that leg, and a sentence.
    pub fn impossibility(&self) -> Option<(usize, String)> {
        let (leg, _) = self.walk.departures().find(|(_, how)| *how == Departure::Impossible)?;
        let branch = self.snapshot.line_name(self.walk.row(self.walk.steps(leg).start - 1));
        let goal = self.snapshot.function().block_name(self.walk.block(leg)?);
        Some((
            leg,
            format!("impossible path: with this walk's values, {branch} does not lead to {goal}"),
        ))
    }

    pub fn go_to_step(&mut self, step: usize) {
        self.step = step.min(self.walk.len() - 1);
        self.cursor = self.row();
        self.followed = None;
    }

    /// Goes to the nearest visit of `row`, for choice in this direction. If the walk does not
    /// come by there, it is led that way.
    pub fn go_to_row(&mut self, row: RowId, direction: Option<Direction>) {
        let timeline = &self.snapshot.timeline;
        let block = timeline.rows.block_of(row);
        if !self.walk.passes(block) {
            self.walk = self.walk.diverted(timeline, self.step, block).into();
        }
        let is_wrong_way = |step: usize| match direction {
            Some(Direction::Forward) => step < self.step,
            Some(Direction::Back) => step > self.step,
            None => false,
        };
        let nearest = (self.walk.visits(timeline, row))
            .min_by_key(|step| (is_wrong_way(*step), step.abs_diff(self.step)));
        self.go_to_step(nearest.unwrap_or(0));
    }

    /// Goes back to a lesson's first blank, if the step has passed it; true if it had.
    pub fn stop_at_blank(&mut self) -> bool {
        let mut passed = (0..self.step).take_while(|_| self.snapshot.has_blanks());
        let blank = passed.find(|step| self.snapshot.is_concealed(self.walk.row(*step)));
        blank.inspect(|blank| self.step = *blank).is_some()
    }

    /// As [`Self::go_to_row`], with a way back.
    pub fn jump(&mut self, row: RowId, direction: Option<Direction>) {
        self.remember_place();
        self.go_to_row(row, direction);
    }

    pub fn remember_place(&mut self) {
        self.jumps.push((self.step, self.row(), self.cursor));
    }

    /// False if there was no jump to take back.
    pub fn jump_back(&mut self) -> bool {
        let Some((step, row, cursor)) = self.jumps.pop() else { return false };
        self.go_to_step(step);
        self.go_to_row(row, None);
        self.cursor = cursor;
        true
    }

    /// Goes along the walk to the next step that `stops`; false, and stays, if there is none.
    pub fn run(&mut self, direction: Direction, stops: impl Fn(&Self, usize) -> bool) -> bool {
        let found = direction.from(self.step, self.walk.len()).find(|step| stops(self, *step));
        found.inspect(|step| self.go_to_step(*step)).is_some()
    }

    /// The dependency that the cursor is a part of.
    pub fn link(&self) -> Option<Link> {
        let followed = self.followed.filter(|link| link.rows().contains(&self.cursor));
        followed.or_else(|| self.snapshot.links_at(self.cursor).first().copied())
    }

    /// Goes to the producer (back) or to the consumer (forward) of the cursor's dependency. From
    /// either of those, it goes to the wait between them.
    pub fn follow_link(&mut self, direction: Direction) -> Result<()> {
        let cursor = self.cursor;
        let onward = |link: Link| {
            let (behind, ahead) = match direction {
                Direction::Forward => (link.producer, link.consumer),
                Direction::Back => (link.consumer, link.producer),
            };
            let next = if cursor == link.wait { ahead } else { Some(link.wait) };
            let applies = cursor == link.wait || behind == Some(cursor);
            Some((link, next.filter(|next| applies && *next != cursor)?))
        };
        let links = self.link().into_iter().chain(self.snapshot.links_at(cursor).iter().copied());
        let ways = links.filter_map(onward).collect_vec();
        let first = *ways.first().context(match direction {
            Direction::Forward => "nothing waits for this line",
            Direction::Back => "this line waits for nothing",
        })?;
        self.remember_place();
        self.go_to_row(cursor, None);
        // Where a register has a producer on each of several paths, it is the one on this walk.
        let rivals = ways.iter().filter(|(link, _)| link.register == first.0.register);
        let latest =
            |row| self.walk.visits(self.timeline(), row).filter(|at| *at < self.step).last();
        let on_walk =
            rivals.filter_map(|way| Some((latest(way.1)?, *way))).max_by_key(|(at, _)| *at);
        let (link, row) =
            on_walk.filter(|_| direction == Direction::Back).map_or(first, |(_, way)| way);
        self.go_to_row(row, Some(direction));
        self.followed = Some(link);
        Ok(())
    }

    /// Whether the current step is a branch with more than one way to go.
    pub fn is_at_fork(&self) -> bool {
        let (timeline, block) = (self.timeline(), self.block());
        let has_choice = timeline.function().cfg.successors(block).nth(1).is_some();
        has_choice
            && self.snapshot.instruction(self.row()).is_some_and(|each| each.is(Trait::Branch))
    }

    /// The next leg, from the current one on, at whose end the walk could go another way.
    pub fn next_fork(&self) -> Option<(usize, BlockId)> {
        let cfg = &self.timeline().function().cfg;
        let mut ahead = self.walk.route().enumerate().skip(self.walk.leg_at(self.step));
        ahead.find(|(_, block)| cfg.successors(*block).nth(1).is_some())
    }

    /// Makes the walk leave `leg` for `successor`, and stands on the branch.
    pub fn take_branch(&mut self, leg: usize, successor: BlockId) {
        let route = self.walk.route().take(leg + 1).chain([successor]).collect();
        self.walk = self.walk.rerouted(self.timeline(), route).into();
        self.go_to_step(self.walk.steps(leg).end - 1);
    }

    /// Goes to the same row on the next trip of its loop, which is added if need be, or on the
    /// trip before.
    pub fn go_round(&mut self, direction: Direction) -> Result<()> {
        let (timeline, row, leg) =
            (&self.snapshot.timeline, self.row(), self.walk.leg_at(self.step));
        let loops = timeline.function().cfg.loops();
        ensure!(loops.innermost(self.block()).is_some(), "this step is in no loop");
        let on_another_trip = |session: &Self, step| session.walk.row(step) == row;
        if direction == Direction::Forward
            && self.walk.visits(timeline, row).all(|step| step <= self.step)
        {
            // The new trip goes the same way as the last one, if there was one.
            let mut route = self.walk.route().take(leg + 1).collect_vec();
            let walk = match route[..leg].iter().rposition(|block| *block == route[leg]) {
                Some(previous) => {
                    route.extend_from_within(previous + 1..);
                    self.walk.rerouted(timeline, route)
                }
                None => self.walk.diverted(timeline, self.step, route[leg]),
            };
            self.walk = walk.into();
        }
        ensure!(self.run(direction, on_another_trip), "this is the first trip through here");
        Ok(())
    }

    /// The lesson about the rule behind the cursor's line, unless this is a lesson already.
    pub fn lesson(&self) -> Option<&'static Arc<Lesson>> {
        lesson::for_rule(self.snapshot.rule(self.cursor)).filter(|_| !self.snapshot.is_lesson())
    }

    /// The next row after `from` that is `wanted`, and whether the search passed an end.
    pub fn find_row(
        &self,
        from: RowId,
        direction: Direction,
        wanted: impl Fn(RowId) -> bool,
    ) -> Option<(RowId, bool)> {
        let count = self.timeline().rows.len() as isize;
        let unwrapped = (1..=count).map(|by| from.0 as isize + by * direction.sign());
        let mut rows =
            unwrapped.map(|at| (RowId(at.rem_euclid(count) as usize), at < 0 || at >= count));
        rows.find(|(row, _)| wanted(*row))
    }

    /// The next row after `from` that has this text, and a remark on which match it is.
    pub fn find_text(
        &self,
        from: RowId,
        direction: Direction,
        text: &str,
    ) -> Result<(RowId, String)> {
        ensure!(!text.is_empty(), "nothing was searched for; / searches");
        let matches = self.snapshot.search(text);
        let found = self.find_row(from, direction, |row| matches.binary_search(&row).is_ok());
        let (row, wrapped) = found.with_context(|| format!("no line has `{text}`"))?;
        let number = matches.partition_point(|earlier| *earlier <= row);
        let notice = if wrapped { ", after wrapping round" } else { "" };
        Ok((row, format!("match {number}/{}{notice}", matches.len())))
    }

    fn fires(&self, watch: Watch, step: usize) -> bool {
        match watch {
            Watch::Counter(counter) => self.walk.history(self.timeline()).moves(counter, step),
            Watch::Register(register) => (self.snapshot.instruction(self.walk.row(step)))
                .is_some_and(|each| each.reads(register) || each.writes(register)),
        }
    }

    /// Why a run should stop at this step, if it should.
    pub fn stop_at(&self, step: usize) -> Option<Stop> {
        let row = self.walk.row(step);
        let watch = self.watches.iter().find(|watch| self.fires(**watch, step));
        let breakpoint = self.breakpoints.contains(&row).then_some(Stop::Breakpoint);
        breakpoint.or(watch.copied().map(Stop::Watch))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stop {
    Breakpoint,
    Watch(Watch),
}
