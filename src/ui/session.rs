//! Where the user stands in a function and what they have marked: all that a trace saves of the
//! debugger, and all that a lesson needs to drive it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use itertools::Itertools;

use super::costs::Recording;
use super::subject::{Link, RowMap, Subject};
use super::watch::Watch;
use crate::flow::BlockId;
use crate::isa::Trait;
use crate::timeline::{Direction, RowId, State, Timeline, Walk};

/// Which state the panes show.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Lens {
    /// The pass's own, which covers every path.
    #[default]
    Merged,
    /// That of the walk alone.
    Path,
}

pub(crate) struct Session {
    pub subject: Arc<Subject>,
    pub walk: Arc<Walk>,
    /// The step that is about to run. The state panes show what holds before it.
    pub step: usize,
    /// The row that is explained and edited. It follows each step, and can wander off.
    pub cursor: RowId,
    pub lens: Lens,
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
    pub fn new(subject: Arc<Subject>, walk: Walk) -> Self {
        Self {
            cursor: walk.row(0),
            subject,
            walk: walk.into(),
            step: 0,
            lens: Lens::default(),
            breakpoints: BTreeSet::new(),
            watches: Vec::new(),
            bookmarks: BTreeMap::new(),
            worst: None,
            recording: None,
            followed: None,
            jumps: Vec::new(),
        }
    }

    /// Moves to another version of the same function, keeping the place and the marks.
    pub fn carry_over(&mut self, subject: Arc<Subject>, walk: Walk, rows: &RowMap) {
        let old = std::mem::replace(self, Self::new(subject, walk));
        self.step = old.step.min(self.walk.len() - 1);
        self.go_to_row(rows.get(old.row()), None);
        self.cursor = rows.get(old.cursor);
        self.lens = old.lens;
        self.watches = old.watches;
        self.breakpoints = old.breakpoints.iter().map(|row| rows.get(*row)).collect();
        self.bookmarks =
            old.bookmarks.into_iter().map(|(row, note)| (rows.get(row), note)).collect();
    }

    pub fn timeline(&self) -> &Timeline {
        &self.subject.timeline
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
        match self.lens {
            Lens::Merged => {
                self.timeline().merged_before(self.walk.row(step)).with_producers_of(&path)
            }
            Lens::Path => path,
        }
    }

    /// The innermost loop's header, and which trip of it this is, from 1.
    pub fn trip(&self) -> Option<(BlockId, usize)> {
        let loops = self.timeline().function().cfg.loops();
        let innermost = loops.innermost(self.block())?;
        let so_far = self.walk.route().take(self.walk.leg_at(self.step) + 1).rev();
        let inside = so_far.take_while(|block| loops.contains(innermost, *block));
        Some((innermost.header, inside.filter(|block| *block == innermost.header).count()))
    }

    pub fn go_to_step(&mut self, step: usize) {
        self.step = step.min(self.walk.len() - 1);
        self.cursor = self.row();
        self.followed = None;
    }

    /// Goes to the nearest visit of `row`, for choice in this direction. If the walk does not
    /// come by there, it is led that way.
    pub fn go_to_row(&mut self, row: RowId, direction: Option<Direction>) {
        let timeline = &self.subject.timeline;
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
        followed.or_else(|| self.subject.links_at(self.cursor).first().copied())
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
        let links = self.link().into_iter().chain(self.subject.links_at(cursor).iter().copied());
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
            && self.subject.instruction(self.row()).is_some_and(|each| each.is(Trait::Branch))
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
        self.walk = Walk::new(self.timeline(), route).into();
        self.go_to_step(self.walk.steps(leg).end - 1);
    }

    /// Goes to the same row on the next trip of its loop, which is added if need be, or on the
    /// trip before.
    pub fn go_round(&mut self, direction: Direction) -> Result<()> {
        let (timeline, row, leg) =
            (&self.subject.timeline, self.row(), self.walk.leg_at(self.step));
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
                    Walk::new(timeline, route)
                }
                None => self.walk.diverted(timeline, self.step, route[leg]),
            };
            self.walk = walk.into();
        }
        ensure!(self.run(direction, on_another_trip), "this is the first trip through here");
        Ok(())
    }

    /// Why a run should stop at this step, if it should.
    pub fn stop_at(&self, step: usize) -> Option<Stop> {
        let row = self.walk.row(step);
        let watch = self.watches.iter().find(|watch| watch.fires(self, step));
        let breakpoint = self.breakpoints.contains(&row).then_some(Stop::Breakpoint);
        breakpoint.or(watch.copied().map(Stop::Watch))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stop {
    Breakpoint,
    Watch(Watch),
}
