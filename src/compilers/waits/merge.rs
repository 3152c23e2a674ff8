//! Meets a set of needs with the waits that already stand at the place, and with new ones.

use smallvec::{SmallVec, smallvec};

use super::need::{Need, Needs, wait_for};
use super::pass::{Task, WaitPass};
use super::rules::expands_waits;
use super::scoreboard::Scoreboard;
use crate::compilers::profile::Bug;
use crate::flow::{InstrId, Place};
use crate::ir::Synthetic;
use crate::isa::{Counter, Depctr, Register, Target, Trait, Wait, WaitForm};
use crate::model::WaitRule;

/// The waits before one instruction, with nothing of substance between them.
pub(super) type Run = SmallVec<[InstrId; 4]>;

type Carriers = SmallVec<[(WaitForm, InstrId); 4]>;

/// All that is waited for at one place, and the instructions that can carry it, one of each form.
struct Pool {
    /// Stays whatever is pending.
    hard: Wait,
    /// Stays only as far as something is pending.
    soft: Wait,
    carriers: Carriers,
}

impl Pool {
    fn of(needs: &[Need]) -> Self {
        let soft = wait_for(needs);
        let is_forced = needs.iter().any(|need| need.rule == WaitRule::ForceZero);
        Self {
            hard: if is_forced { soft } else { Wait::default() },
            soft,
            carriers: Carriers::new(),
        }
    }

    fn has_work_for(&self, form: WaitForm, target: &Target) -> bool {
        self.soft.and(self.hard).iter().any(|(counter, _)| form.carries(counter, target))
    }

    fn counts(&self, board: &mut Scoreboard, target: &Target) -> Wait {
        match target.has_split_counters() {
            true => board.simplify_beside(self.soft, self.hard).and(self.hard),
            false => self.soft.and(self.hard),
        }
    }
}

/// Gives each carrier its share of `counts`, which may be none, and leaves the rest there.
fn share_out(
    counts: &mut Wait,
    mut carriers: Carriers,
    target: &Target,
) -> SmallVec<[(WaitForm, InstrId, Wait); 4]> {
    carriers.sort_by_key(|(form, _)| *form);
    let mut best_form = None;
    let share = |(form, id): (WaitForm, InstrId)| {
        let stays = match form {
            WaitForm::WithDs(counter) => counts.get(counter).and(counts.get(Counter::Ds)).is_some(),
            // Singles give way where one new instruction can do the work of two.
            WaitForm::Single(counter) => !best_form
                .get_or_insert_with(|| WaitForm::covering(*counts, target).first().copied())
                .is_some_and(|it| matches!(it, WaitForm::WithDs(_)) && it.carries(counter, target)),
            _ => true,
        };
        let carried = Counter::all().filter(|counter| stays && form.carries(*counter, target));
        (form, id, carried.filter_map(|counter| Some((counter, counts.take(counter)?))).collect())
    };
    carriers.into_iter().map(share).collect()
}

impl WaitPass<'_, '_> {
    /// Makes the waits before `place` meet `needs`, and applies them to the scoreboard.
    pub(super) fn settle(
        &mut self,
        board: &mut Scoreboard,
        run: &Run,
        place: Place,
        mut needs: Vec<Need>,
    ) {
        if run.is_empty() && needs.is_empty() {
            return;
        }
        let inherited: Vec<Need> =
            run.iter().filter_map(|id| self.record.needs.remove(id)).flatten().collect();
        let (mut standing, unmet) = match self.task {
            Task::Compile => self.combine(board, run, &mut needs),
            _ => self.tighten(board, run, &needs),
        };
        for step in self.steps_to(board, unmet) {
            standing.extend(self.draft.add_wait(place, step));
        }
        board.apply(unmet);
        if self.rules.lenient {
            board.release_sources_of_finished_stores();
        }
        let reasons = inherited.into_iter().chain(needs);
        reasons.for_each(|need| self.note_reason(&standing, need));
    }

    /// Just the wait itself, unless the function is to be profiled. Then each counter that is in
    /// order goes down one by one.
    fn steps_to(&self, board: &Scoreboard, wait: Wait) -> SmallVec<[Wait; 1]> {
        if wait.is_empty() || !self.compiles() || !expands_waits(self.rules.function) {
            return smallvec![wait];
        }
        let target = self.rules.target;
        let is_ordered = |counter: Counter| !board.brackets[counter].is_out_of_order();
        let is_packed =
            |counter: Counter| !target.has_split_counters() && counter != Counter::Store;
        let packed: Wait = wait.iter().filter(|(counter, _)| is_packed(*counter)).collect();
        let whole = packed.iter().any(|(counter, _)| !is_ordered(counter)).then_some(packed);
        let singles = wait.iter().filter(|(counter, _)| whole.is_none() || !is_packed(*counter));
        let steps = singles.flat_map(|(counter, last)| {
            let pending = board.brackets[counter].pending().min(counter.limit(target) - 1);
            let is_stepped =
                is_ordered(counter) && !matches!(counter, Counter::VaVdst | Counter::VmVsrc);
            let first = if is_stepped { pending.saturating_sub(1).max(last) } else { last };
            (last..=first).rev().map(move |count| Wait::from_iter([(counter, count)]))
        });
        whole.into_iter().chain(steps).collect()
    }

    /// Files a need under the wait that meets it.
    fn note_reason(&mut self, standing: &Run, need: Need) {
        let meets = |id: &&InstrId| {
            self.draft[**id].built_in_wait(self.rules.target).satisfies(need.counter, need.count)
        };
        let Some(wait) = standing.iter().find(meets) else { return };
        let filed = self.record.needs.entry(*wait).or_default();
        let same = |other: &&mut Need| {
            (other.rule, other.counter, other.register) == (need.rule, need.counter, need.register)
        };
        match filed.iter_mut().find(same) {
            Some(earlier) if earlier.count > need.count => *earlier = need,
            // The bounds move from round to round, and the last ones are those that are shown.
            Some(earlier) if earlier.count == need.count => earlier.basis = need.basis,
            Some(_) => {}
            None => filed.push(need),
        }
    }

    /// As a compiler: the run becomes the fewest instructions that keep every hard wait, whatever
    /// soft waits are still of use, and the needs. Returns what is left of it, and the rest to add.
    fn combine(&mut self, board: &mut Scoreboard, run: &Run, needs: &mut Vec<Need>) -> (Run, Wait) {
        let (target, mut pool) = (self.rules.target, Pool::of(needs));
        for &id in run {
            self.absorb(id, board, &mut pool, needs);
        }
        let mut rest = pool.counts(board, target);
        let mut standing = Run::new();
        for (form, id, share) in share_out(&mut rest, pool.carriers, target) {
            board.apply(share);
            standing.extend(self.rewrite(id, form, share));
        }
        (standing, rest)
    }

    /// Takes a wait's counts into the pool, and either keeps it as a carrier or empties it.
    fn absorb(&mut self, id: InstrId, board: &Scoreboard, pool: &mut Pool, needs: &mut Vec<Need>) {
        let (instruction, target) = (&self.draft[id], self.rules.target);
        let form = instruction.wait_form().filter(|form| !form.is_obsolete(target));
        let Some((form, wait)) = form.zip(instruction.wait(target)) else { return };
        let is_soft = instruction.is(Trait::Soft) && !self.rules.unoptimised;
        let is_packed = !target.has_split_counters();
        if let Some(asked) =
            self.fence_at(id).filter(|_| !is_soft || self.idle_fences.contains(&id))
        {
            // An earlier round has dropped some of it, and more may be pending by now.
            let is_dropped =
                |(counter, count): &(Counter, u32)| is_soft || !wait.satisfies(*counter, *count);
            let revived: Wait = board.simplify(asked).iter().filter(is_dropped).collect();
            let mut fence = Needs::new(target, self.draft.next(id).unwrap_or(id));
            let drained =
                revived.iter().filter(|(_, count)| *count == 0).map(|(counter, _)| counter);
            fence.drain(board, drained, WaitRule::FenceDroppedInLoop);
            pool.soft = pool.soft.and(revived);
            needs.extend(fence.list);
        }
        if form == WaitForm::LdsDma && is_packed {
            let mut fence = Needs::new(target, self.draft.next(id).unwrap_or(id));
            fence.register(board, Counter::Load, Register::LDS, |_| WaitRule::LdsDmaFence);
            pool.hard = pool.hard.and(wait_for(&fence.list));
            needs.extend(fence.list);
        } else if is_soft || form == WaitForm::Depctr {
            let is_kept_whole = !is_packed && self.rules.has(Bug::DroppedSoftWaitImpliesOthers);
            pool.soft = pool.soft.and(if is_kept_whole { wait } else { board.simplify(wait) });
        } else {
            pool.hard = pool.hard.and(wait);
        }
        // Before gfx12, a soft wait with nothing to do so far is not the one to be reused.
        let is_spent = is_soft && is_packed && !pool.has_work_for(form, target);
        if form == WaitForm::LdsDma || is_spent || pool.carriers.iter().any(|it| it.0 == form) {
            self.rewrite(id, form, Wait::default());
        } else {
            pool.carriers.push((form, id));
        }
    }

    /// What a soft wait of the file asks for, if later rounds are to look at that again.
    fn fence_at(&self, id: InstrId) -> Option<Wait> {
        let written = self.rules.function.instructions.get(id.index())?;
        let is_kept = !self.rules.has(Bug::FenceDroppedInLoop) && !self.rules.unoptimised;
        written.wait(self.rules.target).filter(|_| is_kept && written.is(Trait::Soft))
    }

    /// Makes the wait at `id` hold these counts, or removes it if it then has nothing to do.
    fn rewrite(&mut self, id: InstrId, form: WaitForm, counts: Wait) -> Option<InstrId> {
        let target = self.rules.target;
        // The other fields of a depctr belong to the hazard rules.
        let (constant, is_needed) = if form == WaitForm::Depctr {
            let constant = form.encode_into(self.draft[id].immediate(), counts, target);
            (constant, constant != Depctr::none(target).bits())
        } else {
            (form.encode(counts, target), !counts.is_empty())
        };
        if is_needed {
            self.draft.replace(id, Synthetic::Wait(form, constant));
            self.idle_fences.remove(&id);
        } else if self.fence_at(id).is_some() {
            self.idle_fences.insert(id);
        } else {
            self.draft.remove(id);
        }
        is_needed.then_some(id)
    }

    /// As an editor: every wait stays, and one is tightened only for a need that none of them
    /// meets. Returns the run, and the rest to add.
    fn tighten(&mut self, board: &mut Scoreboard, run: &Run, needs: &[Need]) -> (Run, Wait) {
        let target = self.rules.target;
        let mut standing = run.clone();
        standing.extend(
            needs.iter().map(|need| need.consumer).find(|id| self.draft[*id].is(Trait::Vinterp)),
        );
        let present = standing
            .iter()
            .map(|id| self.draft[*id].built_in_wait(target))
            .fold(Wait::default(), Wait::and);
        let open = board.simplify_beside(wait_for(needs), present);
        let is_missing = |need: &&Need| {
            let is_open = open.get(need.counter).is_some() || need.rule.holds_regardless();
            is_open
                && !present.satisfies(need.counter, need.count)
                && self.may_add(need.rule, need.consumer)
        };
        let missing: Vec<Need> = needs.iter().filter(is_missing).copied().collect();
        let unmet = self.draft.tighten_waits(run, wait_for(&missing));
        self.record.missing.extend(missing);
        for id in run {
            board.apply(self.draft[*id].built_in_wait(target));
        }
        (standing, unmet)
    }
}
