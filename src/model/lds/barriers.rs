//! The barriers of a workgroup, and which finished accesses they have yet to put in order.
//!
//! A wave that signals hands on all that it knows to be finished. One that has waited for that barrier
//! knows it too. An access matters until every wave knows of it.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::access::Access;

/// A bit for each wave.
pub(super) type Waves = u32;

/// The workgroup's own barrier. Named ones have their numbers.
pub(super) const WORKGROUP: u8 = 32;

/// How far word of something has spread.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct News {
    pub known_by: Waves,
    /// A bit for each barrier that has it, and has yet to complete.
    posted: u64,
    /// The waves that will learn it at their next wait: for the workgroup's barrier, and for a named one.
    due: [Waves; 2],
}

/// What one wave has done between two of its barrier instructions.
#[derive(Clone, Debug)]
pub(super) struct Batch {
    pub wave: u32,
    pub accesses: Rc<[Rc<Access>]>,
    pub news: News,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
struct Barrier {
    members: u32,
    signalled: Waves,
    joined: Waves,
    /// Of its last completion. A signal that does not know of that might have come before it.
    completed: Option<News>,
}

/// All but the accesses.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Standing {
    alive: Waves,
    barriers: BTreeMap<u8, Barrier>,
    /// The waves that wait, and those whose barrier has completed, for each of the two kinds.
    waiting: [Waves; 2],
    ready: [Waves; 2],
}

#[derive(Clone, Debug, Default)]
pub(super) struct Barriers {
    standing: Standing,
    pub lingering: Vec<Batch>,
}

/// Which waves meet depends on how fast each is.
pub(super) struct Unordered;

fn kind(barrier: u8) -> usize {
    usize::from(barrier != WORKGROUP)
}

impl Barriers {
    pub fn new(waves: u32) -> Self {
        let alive = Waves::MAX >> (Waves::BITS - waves);
        Self { standing: Standing { alive, ..Standing::default() }, lingering: Vec::new() }
    }

    /// What two states must share to be merged.
    pub fn key(&self) -> (Standing, Vec<(u32, News)>) {
        (self.standing.clone(), self.lingering.iter().map(|it| (it.wave, it.news)).collect())
    }

    pub fn is_waiting(&self, wave: u32) -> bool {
        self.standing.waiting.iter().any(|waves| waves >> wave & 1 == 1)
    }

    pub fn add(&mut self, wave: u32, accesses: Rc<[Rc<Access>]>) {
        let news = News { known_by: 1 << wave, ..News::default() };
        self.lingering.extend((!accesses.is_empty()).then_some(Batch { wave, accesses, news }));
    }

    fn all_news(&mut self) -> impl Iterator<Item = &mut News> {
        let completions = self.standing.barriers.values_mut().flat_map(|it| &mut it.completed);
        self.lingering.iter_mut().map(|batch| &mut batch.news).chain(completions)
    }

    fn post(&mut self, waves: Waves, barrier: u8) {
        self.all_news()
            .filter(|it| it.known_by & waves != 0)
            .for_each(|it| it.posted |= 1 << barrier);
    }

    pub fn signal(&mut self, wave: u32, barrier: u8) -> Result<(), Unordered> {
        let is_early = barrier == WORKGROUP && self.standing.ready[0] >> wave & 1 == 1;
        let own = self.standing.barriers.entry(barrier).or_default();
        let is_ahead = own.completed.is_some_and(|news| news.known_by >> wave & 1 == 0);
        if is_early || is_ahead || own.signalled >> wave & 1 == 1 {
            return Err(Unordered);
        }
        own.signalled |= 1 << wave;
        self.post(1 << wave, barrier);
        Ok(())
    }

    /// A wait for a named barrier is for the one that the wave has joined.
    pub fn wait(&mut self, wave: u32, barrier: u8) {
        let has_joined = self.standing.barriers.values().any(|it| it.joined >> wave & 1 == 1);
        if barrier == WORKGROUP || has_joined {
            self.standing.waiting[kind(barrier)] |= 1 << wave;
        }
    }

    pub fn set_members(&mut self, barrier: u8, members: u32) {
        self.standing.barriers.entry(barrier).or_default().members = members;
    }

    /// Barrier 0 stands for none.
    pub fn join(&mut self, wave: u32, barrier: u8) {
        self.standing.barriers.values_mut().for_each(|it| it.joined &= !(1 << wave));
        if barrier != 0 {
            self.standing.barriers.entry(barrier).or_default().joined |= 1 << wave;
        }
    }

    pub fn leave(&mut self, wave: u32) {
        let joined = self.standing.barriers.values_mut().filter(|it| it.joined >> wave & 1 == 1);
        joined.for_each(|it| it.members = it.members.saturating_sub(1));
        self.join(wave, 0);
    }

    /// The workgroup's barrier no longer waits for it.
    pub fn end(&mut self, wave: u32) {
        self.standing.alive &= !(1 << wave);
        self.join(wave, 0);
    }

    /// Completes the barriers that have all their signals, and lets their waves go. Gives the accesses
    /// of which a wave has just learnt.
    pub fn settle(&mut self) -> Result<Vec<Batch>, Unordered> {
        let alive = self.standing.alive;
        for (number, barrier) in self.standing.barriers.clone() {
            let (signals, is_named) = (barrier.signalled.count_ones(), number != WORKGROUP);
            if is_named && barrier.members > 0 && signals > barrier.members {
                return Err(Unordered);
            } else if signals == 0
                || !(if is_named {
                    signals == barrier.members
                } else {
                    alive & !barrier.signalled == 0
                })
            {
                continue;
            }
            let told = if is_named { barrier.joined } else { alive };
            if !is_named {
                self.post(!alive & !barrier.signalled, number);
            }
            for news in self.all_news().filter(|it| it.posted >> number & 1 == 1) {
                news.posted &= !(1 << number);
                news.due[kind(number)] |= told;
            }
            let completed = is_named.then_some(News { due: [0, told], ..News::default() });
            self.standing.barriers.insert(number, Barrier { signalled: 0, completed, ..barrier });
            self.standing.ready[kind(number)] |= told;
        }
        Ok(self.release())
    }

    fn release(&mut self) -> Vec<Batch> {
        let Standing { alive, waiting, ready, .. } = &mut self.standing;
        let (alive, going) = (*alive, [0, 1].map(|kind| waiting[kind] & ready[kind]));
        for kind in 0..2 {
            waiting[kind] &= !going[kind];
            ready[kind] &= !going[kind] & alive;
        }
        let learners = |news: &News| (news.due[0] & going[0]) | (news.due[1] & going[1]);
        let is_new = |batch: &&Batch| learners(&batch.news) & !batch.news.known_by != 0;
        let learnt = self.lingering.iter().filter(is_new).cloned().collect();
        for news in self.all_news() {
            news.known_by |= learners(news);
            news.due = news.due.map(|waves| waves & !news.known_by);
        }
        self.lingering.retain(|batch| alive & !batch.news.known_by != 0);
        self.standing.barriers.retain(|_, barrier| *barrier != Barrier::default());
        self.gather();
        learnt
    }

    /// Keeps the list short for waves that some other never hears of.
    fn gather(&mut self) {
        let mut kept = Vec::<Batch>::new();
        for batch in self.lingering.drain(..) {
            match kept.iter_mut().find(|it| (it.wave, it.news) == (batch.wave, batch.news)) {
                Some(same) => {
                    same.accesses = same.accesses.iter().chain(&*batch.accesses).cloned().collect()
                }
                None => kept.push(batch),
            }
        }
        self.lingering = kept;
    }

    fn has_all(&self, other: &Self, counts: impl Fn(&Access) -> bool) -> bool {
        self.lingering.iter().zip(&other.lingering).all(|(own, theirs)| {
            // The two are mostly in the same order.
            let from = |at: usize| own.accesses.iter().skip(at).chain(own.accesses.iter().take(at));
            (theirs.accesses.iter().enumerate())
                .all(|(at, access)| from(at).any(|it| counts(it) && it.is_like(access)))
        })
    }

    pub fn has_same_traffic(&self, other: &Self) -> bool {
        self.has_all(other, |_| true) && other.has_all(self, |_| true)
    }

    pub fn covers(&self, other: &Self) -> bool {
        self.has_all(other, |it| it.is_blurred)
    }

    pub fn absorb(&mut self, other: &Self) {
        for (own, theirs) in self.lingering.iter_mut().zip(&other.lingering) {
            let mut all = Vec::<Rc<Access>>::new();
            for access in own.accesses.iter().chain(&*theirs.accesses) {
                if !all.iter().any(|kept| kept.is_like(access)) {
                    all.push(access.blurred().into());
                }
            }
            own.accesses = all.into();
        }
    }
}
