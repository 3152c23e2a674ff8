//! All the code that a function can come to, by the addresses that its registers may hold: local
//! subroutines, coroutines, jump tables, and other functions that do not keep the calling convention.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::convention::return_address;
use super::destination::{goal_operand, is_fork};
use super::survey::{Exit, Survey};
use crate::flow::Way;
use crate::ir::{Instruction, Value};
use crate::isa::{Opcode, Register, Trait};
use crate::values::{Budget, Exhausted, Place, Places, Tracker};

/// What a visit to a run of statements costs of a budget, beside those.
const VISIT_STEPS: usize = 32;

/// A kernel is handed nothing in this SGPR and those after it.
const FIRST_UNSET: u32 = 40;

/// Statements go by their numbers in the whole text.
#[derive(Default)]
pub(in crate::load::assembly) struct Course {
    /// The function's own extent, and then the others that it comes to.
    pub extents: Vec<usize>,
    /// The branches and calls that are followed, beyond those that plainly stay in their extents.
    pub goals: BTreeMap<usize, BTreeSet<usize>>,
    /// The extents that run on into the next.
    pub runs_on: BTreeSet<usize>,
    pub exits: BTreeMap<usize, Exit>,
}

impl Course {
    /// With nothing followed.
    pub fn within(survey: &Survey<'_>, function: usize) -> Self {
        let exits = survey.exits[function].iter().copied().collect();
        Self { extents: vec![function], exits, ..Self::default() }
    }

    pub fn of(survey: &Survey<'_>, function: usize, budget: &mut Budget) -> Self {
        let is_plain = survey.exits[function].iter().all(|(_, exit)| *exit == Exit::Conventional);
        let mut attempt = |tells_calls_apart| {
            let share = budget.left() as usize / 2;
            let mut own = Budget::of(share);
            let course = Explorer::new(survey, function, tells_calls_apart).explore(&mut own);
            _ = budget.spend(share - own.left() as usize);
            course.ok()
        };
        let Some(course) = (!is_plain).then(|| attempt(false)).flatten() else {
            return Self::within(survey, function);
        };
        // Joining all calls of a subroutine is quick, and may lose what each of them sets up.
        let second = course.has_lost_track().then(|| attempt(true)).flatten();
        second
            .filter(|it| !it.has_lost_track() || it.goals.len() > course.goals.len())
            .unwrap_or(course)
    }

    fn has_lost_track(&self) -> bool {
        self.exits
            .values()
            .any(|it| matches!(it, Exit::Unfollowed(Way::UnknownPlace | Way::Subroutine)))
    }

    /// What is known at a function's entry.
    pub fn at_entry(survey: &Survey<'_>, function: usize) -> Places {
        let mut places = Places::default();
        let link = return_address().filter(|_| !survey.is_kernel(function));
        link.into_iter().for_each(|link| places.set(link, Place::Caller));
        let unset =
            Register::numbered("s", FIRST_UNSET, 106 - FIRST_UNSET).filter(|_| link.is_none());
        unset.into_iter().flat_map(Register::dwords).for_each(|it| places.set(it, Place::Unset));
        places
    }
}

/// Makes a call that is followed the jump that it is, with no convention to rely on.
pub(in crate::load::assembly) fn make_jump(call: &mut Instruction) {
    if call.is(Trait::Call) {
        call.unmark(Trait::Call);
        call.mark(Trait::Branch | Trait::Terminator | Trait::NoFallthrough);
    }
}

/// The register that has a jump's goal, and the places that this may be.
pub(super) fn computed_goals(
    jump: &Instruction,
    end: u32,
    tracker: &Tracker,
) -> Option<(Register, Option<Vec<Place>>)> {
    let (_, Value::Register(register)) = goal_operand(jump)? else { return None };
    let is_relative = jump.opcode.name == "S_ADD_PC_I64";
    let absolute = |place| match place {
        Place::Number(bytes) if is_relative => Some(Place::Address(end.wrapping_add(bytes))),
        Place::Number(_) => None,
        place => Some(place).filter(|_| !is_relative),
    };
    let held = tracker.held(register).map(|all| all.into_iter().filter(|it| *it != Place::Unset));
    Some((register, held.and_then(|all| all.map(absolute).collect())))
}

/// A statement where control arrives and, if calls are told apart, the addresses in the registers.
type Start = (usize, Vec<(u32, Place)>);

struct Explorer<'s, 'a> {
    survey: &'s Survey<'a>,
    course: Course,
    tracker: Tracker,
    instructions: FxHashMap<usize, Instruction>,
    tells_calls_apart: bool,
    arrivals: FxHashMap<Start, Places>,
    due: BTreeSet<Start>,
    /// Where the calls that put their return address into each register go on.
    returns: BTreeMap<Register, BTreeSet<usize>>,
    /// The starts of the runs that end in a jump to such a register, and do not know what it holds.
    guessers: BTreeSet<Start>,
    /// The jumps that were come to with nothing in their registers.
    aimless: BTreeSet<usize>,
}

impl<'s, 'a> Explorer<'s, 'a> {
    fn new(survey: &'s Survey<'a>, function: usize, tells_calls_apart: bool) -> Self {
        let (instructions, arrivals, due, returns, guessers, aimless) = Default::default();
        let course = Course { extents: vec![function], ..Course::default() };
        let tracker = Tracker::new(survey.jumps(function).target);
        Self {
            survey,
            course,
            tracker,
            instructions,
            tells_calls_apart,
            arrivals,
            due,
            returns,
            guessers,
            aimless,
        }
    }

    fn explore(mut self, budget: &mut Budget) -> Result<Course, Exhausted> {
        let (survey, function) = (self.survey, self.course.extents[0]);
        self.arrive(survey.jumps(function).within.start, &Course::at_entry(survey, function));
        while let Some(start) = self.due.pop_first() {
            let Some(extent) = survey.function_holding(start.0) else { continue };
            if !self.course.extents.contains(&extent) {
                budget.spend(4 * survey.jumps(extent).within.len() + self.course.extents.len())?;
                self.course.extents.push(extent);
            }
            budget.spend(VISIT_STEPS + self.visit(extent, &start))?;
        }
        self.course.extents[1..].sort_unstable();
        for at in self.aimless.into_iter().filter(|at| !self.course.goals.contains_key(at)) {
            self.course.exits.insert(at, Exit::Unfollowed(Way::UnknownPlace));
        }
        // What was not reached may run after all, if control goes somewhere out of sight.
        if self.course.exits.values().any(|exit| *exit != Exit::Conventional) {
            let Course { extents, goals, exits, runs_on } = &mut self.course;
            for &(at, exit) in extents.iter().flat_map(|extent| &survey.exits[*extent]) {
                let runs_on = survey.function_holding(at).is_some_and(|it| runs_on.contains(&it));
                if !(goals.contains_key(&at)
                    || (runs_on && exit == Exit::Unfollowed(Way::FallThrough)))
                {
                    exits.entry(at).or_insert(exit);
                }
            }
        }
        Ok(self.course)
    }

    fn arrive(&mut self, at: usize, places: &Places) {
        let start = (at, if self.tells_calls_apart { places.addresses() } else { Vec::new() });
        let is_news = self.arrivals.get_mut(&start).is_none_or(|known| known.join(places));
        self.arrivals.entry(start.clone()).or_insert_with(|| places.clone());
        self.due.extend(is_news.then_some(start));
    }

    /// Runs from `start` to the next jump, and gives the number of statements.
    fn visit(&mut self, extent: usize, start: &Start) -> usize {
        let (survey, within) = (self.survey, self.survey.jumps(extent).within);
        self.tracker.begin(&self.arrivals[start]);
        for at in start.0..within.end {
            let statement = &survey.outline.statements[at];
            if !statement.is_instruction() && !statement.is_data() {
                continue;
            }
            let site = survey.site(extent, at);
            let unknown = || Instruction::new(Opcode::unknown(), statement.origin);
            let instruction = self
                .instructions
                .entry(at)
                .or_insert_with(|| site.jumps.instruction(at).unwrap_or_else(unknown));
            if instruction.is(Trait::Branch | Trait::Call | Trait::NoFallthrough)
                || is_fork(statement)
            {
                let jump = instruction.clone();
                if self.jump(extent, start, at, jump) {
                    self.go_on(extent, at + 1);
                }
                return at - start.0;
            }
            self.tracker.step(instruction, &site);
        }
        self.go_on(extent, within.end);
        within.end.saturating_sub(start.0)
    }

    fn go_on(&mut self, extent: usize, next: usize) {
        let (survey, places) = (self.survey, self.tracker.end());
        let open_end =
            survey.exits[extent].last().filter(|it| it.1 == Exit::Unfollowed(Way::FallThrough));
        if next < survey.jumps(extent).within.end {
            self.arrive(next, &places);
        } else if let Some(&(last, exit)) = open_end {
            match survey.follower(extent) {
                Some(first) => {
                    self.course.runs_on.insert(extent);
                    self.arrive(first, &places);
                }
                None => _ = self.course.exits.insert(last, exit),
            }
        }
    }

    /// Carries the state to wherever a jump leads. True if control may also go on after it.
    fn jump(&mut self, extent: usize, start: &Start, at: usize, mut jump: Instruction) -> bool {
        let (survey, site) = (self.survey, self.survey.site(extent, at));
        let exit = survey.exits[extent]
            .iter()
            .find(|(own, exit)| *own == at && *exit != Exit::Unfollowed(Way::FallThrough));
        let (exit, is_call) = (exit.map(|(_, exit)| *exit), jump.is(Trait::Call));
        let computed = computed_goals(&jump, site.memory.end(at), &self.tracker);
        let (register, places) =
            computed.map_or((None, None), |(register, places)| (Some(register), places));
        // An unknown callee comes back, so a call is not given up on.
        if !is_call && places.as_ref().is_some_and(Vec::is_empty) {
            self.aimless.insert(at);
            return false;
        }
        let places = places.filter(|places| !places.is_empty());
        let leaves = places.as_ref().is_some_and(|places| places.contains(&Place::Caller));
        let by_values = places.and_then(|places| {
            let addresses = places
                .into_iter()
                .filter_map(|it| if let Place::Address(it) = it { Some(it) } else { None });
            addresses.map(|address| survey.statement_at(address)).collect::<Option<Vec<_>>>()
        });
        let plain = || {
            Some(vec![survey.goal(
                site.jumps.destination(at).filter(|_| jump.is(Trait::Branch | Trait::Call))?,
            )?])
        };
        let goals =
            by_values.or_else(plain).or_else(|| self.guess(start, register.filter(|_| !is_call)?));
        let goals =
            goals.filter(|all| all.iter().all(|goal| survey.function_holding(*goal).is_some()));

        let is_for_subroutine = return_address()
            .and_then(|link| self.tracker.held(link))
            .is_some_and(|it| it.iter().any(|it| matches!(it, Place::Address(_))));
        let may_trust = if is_call {
            jump.results().next() == return_address()
        } else {
            jump.is(Trait::SetPc) && !is_for_subroutine
        };
        let is_trusted = |goals: &Vec<usize>| {
            exit.is_some() && may_trust && goals.iter().all(|goal| survey.begins_keeper(*goal))
        };
        let Some(goals) = goals.clone().filter(|goals| !goals.is_empty() && !is_trusted(goals))
        else {
            let is_borrowed = extent != self.course.extents[0];
            let exit = match exit {
                _ if goals.is_some() => Some(Exit::Conventional),
                Some(Exit::SubroutineReturn) if !is_borrowed => exit,
                Some(_) if !is_call && jump.is(Trait::SetPc) && is_for_subroutine => {
                    Some(Exit::Unfollowed(Way::UnknownPlace))
                }
                Some(Exit::SubroutineReturn) => Some(Exit::Unfollowed(Way::UnknownPlace)),
                _ if self.course.goals.contains_key(&at) => {
                    Some(Exit::Unfollowed(Way::UnknownPlace))
                }
                exit => exit,
            };
            self.course.exits.extend(exit.map(|exit| (at, exit)));
            self.tracker.step(&jump, &site);
            return !jump.is(Trait::NoFallthrough);
        };
        if leaves {
            self.course.exits.entry(at).or_insert(Exit::Conventional);
        }
        if let Some((link, back)) =
            jump.results().next().filter(|_| is_call).zip(survey.statement_at(site.memory.end(at)))
            && self.returns.entry(link).or_default().insert(back)
        {
            self.due.extend(self.guessers.iter().cloned());
        }
        make_jump(&mut jump);
        self.tracker.step(&jump, &site);
        let mut places = self.tracker.end();
        for &goal in &goals {
            // Whoever arrives there came by that address, and by no other.
            let kept =
                register.filter(|it| !jump.writes(*it) && jump.opcode.name != "S_ADD_PC_I64");
            kept.into_iter().for_each(|it| places.set(it, Place::Address(site.memory.start(goal))));
            self.arrive(goal, &places);
        }
        if exit.is_some() || register.is_some() {
            self.course.goals.entry(at).or_default().extend(goals);
        }
        !jump.is(Trait::NoFallthrough)
    }

    /// A return address that was lost, as on a stack, is that of some call which used its register.
    fn guess(&mut self, start: &Start, link: Register) -> Option<Vec<usize>> {
        self.guessers.insert(start.clone());
        Some(self.returns.get(&link)?.iter().copied().collect())
    }
}
