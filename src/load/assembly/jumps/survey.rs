//! How control passes between the functions of a text, and where it goes out of sight.
//!
//! A call, a return or a tail call that keeps the calling convention needs no following: the
//! callee waits for whatever its caller left in flight, and for its own loads before it returns.
//! Any other way out of a function is recorded as not followed, until `course` follows it.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::OnceLock;

use rustc_hash::FxHashSet;

use super::addresses::Addresses;
use super::convention::{leaves_a_load, return_address, waits_on_entry};
use super::destination::{Destination, Jumps, is_fork};
use super::memory::{Memory, Site};
use crate::flow::{Convention, Way};
use crate::ir::{Compiler, Listing};
use crate::isa::{Register, Target, Trait, WaitForm};
use crate::load::assembly::outline::{Kind, Outline};
use crate::load::assembly::partition::Extent;
use crate::parallel;

/// What a statement does that takes control out of its function.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::load::assembly) enum Exit {
    /// It keeps the calling convention.
    Conventional,
    /// It does so too, unless it leads to code of its own function that nothing else reaches.
    Presumed(Way),
    /// It returns from a subroutine, whose call is what is not followed.
    SubroutineReturn,
    Unfollowed(Way),
}

/// How the other functions of the text come to one. Where several do, the greatest counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::load::assembly) enum Entry {
    #[default]
    Never,
    /// With the return address where the convention has it.
    Called,
    Unfollowed,
}

pub(in crate::load::assembly) struct Survey<'a> {
    pub(super) outline: &'a Outline,
    listing: &'a Listing,
    extents: &'a [Extent<'a>],
    /// What instructions are read as, where only their size or their wait matters.
    target: Target,
    /// Only a jump by a number or by a register needs it.
    memory: OnceLock<Memory>,
    /// By function: whether it keeps the convention as a callee. Only those that are called are asked.
    keepers: Vec<OnceLock<bool>>,
    /// By function, each with its statement.
    pub exits: Vec<Vec<(usize, Exit)>>,
    /// By function.
    pub entries: Vec<Entry>,
}

/// A branch or a call that is not known to stay in its function.
struct Departure {
    at: usize,
    destination: Destination,
    goal: Option<usize>,
    /// Where a call puts the return address, or where a jump finds its goal.
    register: Option<Register>,
}

impl<'a> Survey<'a> {
    pub fn of(
        outline: &'a Outline,
        listing: &'a Listing,
        extents: &'a [Extent<'a>],
        target: Target,
    ) -> Self {
        let (memory, exits) = (OnceLock::new(), Vec::new());
        let entries = vec![Entry::Never; extents.len()];
        let keepers = vec![OnceLock::new(); extents.len()];
        let mut survey =
            Self { outline, listing, extents, target, memory, keepers, exits, entries };
        let departures = parallel::map(0..extents.len(), |function| survey.departures(function));
        let links = survey.subroutine_links(&departures);
        for (function, (departures, runs_on)) in departures.iter().enumerate() {
            let mut exits: Vec<_> =
                departures.iter().map(|it| (it.at, survey.exit(function, it, &links))).collect();
            for (departure, (_, exit)) in departures.iter().zip(&exits) {
                survey.note_entry(function, departure, *exit);
            }
            if let Some(last) = runs_on.filter(|_| survey.runs_into_code(function)) {
                exits.push((last, Exit::Unfollowed(Way::FallThrough)));
                survey.entries.iter_mut().skip(function + 1).take(1).for_each(|next| {
                    *next = Entry::Unfollowed;
                });
            }
            survey.exits.push(exits);
        }
        survey
    }

    pub fn jumps(&self, function: usize) -> Jumps<'a> {
        let within = self.extents[function].statements.clone();
        Jumps { outline: self.outline, listing: self.listing, target: self.target, within }
    }

    fn memory(&self) -> &Memory {
        self.memory
            .get_or_init(|| Memory::new(Addresses::of(self.outline, self.listing, self.target)))
    }

    pub(super) fn site(&self, function: usize, at: usize) -> Site<'_> {
        Site { memory: self.memory(), jumps: self.jumps(function), at }
    }

    /// As [`Self::goal`], for an address in [`Memory`].
    pub(super) fn statement_at(&self, address: u32) -> Option<usize> {
        let (after, bytes) = self.memory().locate(address)?;
        self.goal(Destination::Offset { after, bytes })
    }

    /// The address that a listing's jump leads to, or runs on to, where that is not in the listing.
    pub fn address_outside(&self, at: usize, exit: Exit) -> Option<u32> {
        let function =
            self.outline.statements[at].address.and_then(|_| self.function_holding(at))?;
        let (after, bytes) = match (exit, self.jumps(function).destination(at)) {
            (Exit::Unfollowed(Way::FallThrough), _) => (self.code_of(function).last()?, 0),
            (_, Some(to @ Destination::Offset { after, bytes })) if self.goal(to).is_none() => {
                (after, bytes)
            }
            _ => return None,
        };
        Some(self.memory().addresses.bytes[after].end.wrapping_add(bytes as u32))
    }

    /// The statement that a jump leads to, if the text has it: for a number, the last label at
    /// that address, or else the instruction there.
    pub(super) fn goal(&self, destination: Destination) -> Option<usize> {
        let (after, bytes) = match destination {
            Destination::Label(at) => return Some(at),
            Destination::Offset { after, bytes } => (after, bytes),
            Destination::Undefined | Destination::Unknown => return None,
        };
        let statements = &self.outline.statements;
        let addresses = &self.memory().addresses;
        let address = i64::from(addresses.bytes[after].end) + bytes;
        let at = addresses.holder(addresses.section_of(after), address)?;
        // An alignment is filled with NOPs.
        let is_whole = i64::from(addresses.bytes[at].start) == address
            || matches!(statements[at].kind, Kind::Align(_));
        let label = at.checked_sub(1).filter(|it| matches!(statements[*it].kind, Kind::Label));
        is_whole.then_some(label.unwrap_or(at))
    }

    /// Where a branch leads, if that is within its function.
    pub fn edge(&self, function: usize, branch: usize, destination: Destination) -> Option<usize> {
        let to = self.goal(destination)?;
        // A long jump to the function's own start calls it anew.
        let is_call = self.outline.statements[branch].is(Trait::SetPc)
            && self.function_starting_at(to) == Some(function)
            && self.waits_on_entry(function);
        (self.extents[function].statements.contains(&to) && !is_call).then_some(to)
    }

    /// Also the function's last instruction, if control can go on from there.
    fn departures(&self, function: usize) -> (Vec<Departure>, Option<usize>) {
        let (jumps, statements) = (self.jumps(function), &self.outline.statements);
        let (mut departures, mut furthest) = (Vec::new(), 0);
        for at in jumps.within.clone() {
            let destination = match &statements[at] {
                each if each.is(Trait::Branch | Trait::Call) => jumps.destination(at),
                each if is_fork(each) => None,
                _ => continue,
            };
            let destination = destination.unwrap_or(Destination::Unknown);
            match self.edge(function, at, destination).filter(|_| statements[at].is(Trait::Branch))
            {
                Some(to) => furthest = furthest.max(to),
                None => {
                    let (goal, register) = (self.goal(destination), jumps.first_register(at));
                    departures.push(Departure { at, destination, goal, register });
                }
            }
        }
        let mut code = jumps.within.clone().rev().filter(|at| statements[*at].is_instruction());
        let last = code.clone().find(|at| !statements[*at].is(Trait::Nop)).or_else(|| code.next());
        // Compiled code may end in a trap, or in a call that never returns.
        let ends = Trait::NoFallthrough | Trait::Trap | Trait::Call;
        (departures, last.filter(|last| !statements[*last].is(ends) || furthest > *last))
    }

    /// Whether there is code after a function's end that its author may have meant it to reach.
    fn runs_into_code(&self, function: usize) -> bool {
        let (jumps, statements) = (self.jumps(function), &self.outline.statements);
        // What LLVM leaves open at this label is what its source calls unreachable.
        let is_end = |at| jumps.label_name(at).is_some_and(|name| name.starts_with(".Lfunc_end"));
        let has_next = match self.extents.get(function + 1) {
            Some(next) => {
                statements[next.statements.start].section == statements[jumps.within.start].section
                    && !(self.outline.is_disassembly && self.waits_on_entry(function))
            }
            // The listing of a binary's function stops where its symbol does. A compiled callee that
            // is left open has no such label there to tell it by.
            None => {
                self.outline.is_disassembly
                    && self.is_declared(function)
                    && !self.waits_on_entry(function)
            }
        };
        has_next && self.listing.compiler == Compiler::Llvm && !jumps.within.clone().any(is_end)
    }

    /// The registers that subroutines return through. The convention's own counts only for the
    /// function that holds both the call and the subroutine.
    fn subroutine_links(
        &self,
        departures: &[(Vec<Departure>, Option<usize>)],
    ) -> FxHashSet<(Option<usize>, Register)> {
        let mut links = FxHashSet::default();
        for (function, (departures, _)) in departures.iter().enumerate() {
            for call in departures.iter().filter(|it| self.is(it.at, Trait::Call)) {
                let Some(link) = call.register else { continue };
                let is_inner = |to: usize| {
                    self.extents[function].statements.contains(&to)
                        && self.function_starting_at(to).is_none()
                };
                if call.register != return_address() {
                    links.insert((None, link));
                } else if call.goal.is_some_and(is_inner) {
                    links.insert((Some(function), link));
                }
            }
        }
        links
    }

    fn exit(
        &self,
        function: usize,
        &Departure { at, destination, goal, register }: &Departure,
        links: &FxHashSet<(Option<usize>, Register)>,
    ) -> Exit {
        let (is_call, is_long) = (self.is(at, Trait::Call), self.is(at, Trait::SetPc));
        let is_link =
            |link| links.contains(&(None, link)) || links.contains(&(Some(function), link));
        let callee = goal.and_then(|to| self.function_starting_at(to));
        match destination {
            _ if is_call && register != return_address() => Exit::Unfollowed(Way::Subroutine),
            _ if callee.is_some_and(|callee| self.keeps_convention(callee)) => Exit::Conventional,
            _ if goal.is_some() && is_call => Exit::Unfollowed(Way::Subroutine),
            _ if goal.is_some() => Exit::Unfollowed(Way::OtherFunction),
            Destination::Unknown if is_call => Exit::Presumed(Way::Subroutine),
            Destination::Unknown if !is_long => Exit::Unfollowed(Way::UnknownPlace),
            Destination::Unknown if register.is_some_and(is_link) => Exit::SubroutineReturn,
            // One part of a shader jumps to the next.
            Destination::Unknown if self.listing.compiler == Compiler::Aco => Exit::Conventional,
            Destination::Unknown if self.is_kernel(function) => Exit::Unfollowed(Way::UnknownPlace),
            Destination::Unknown if register == return_address() => Exit::Conventional,
            // A tail call by a pointer, or a return as LLVM 14 wrote it.
            Destination::Unknown if self.waits_on_entry(function) => {
                Exit::Presumed(Way::UnknownPlace)
            }
            Destination::Unknown => Exit::Unfollowed(Way::UnknownPlace),
            // The callee is the linker's affair, or lies outside the part that was listed.
            Destination::Undefined if is_call || is_long => Exit::Conventional,
            _ if (is_call || is_long) && self.outline.is_disassembly => Exit::Conventional,
            _ => Exit::Unfollowed(Way::MissingGoal),
        }
    }

    fn note_entry(&mut self, function: usize, departure: &Departure, exit: Exit) {
        let is_call = self.is(departure.at, Trait::Call) && departure.register == return_address();
        match (departure.goal, exit) {
            (Some(to), _) => {
                let Some(callee) = self.function_holding(to).filter(|it| *it != function) else {
                    return;
                };
                let is_called = exit == Exit::Conventional
                    || (is_call && self.function_starting_at(to).is_some());
                let entry = if is_called { Entry::Called } else { Entry::Unfollowed };
                self.entries[callee] = self.entries[callee].max(entry);
            }
            // It may lead to any label that is not known to begin a function of its own.
            (None, Exit::Unfollowed(Way::UnknownPlace | Way::Subroutine)) => {
                let is_open = |other: &usize| !self.is_declared(*other);
                let later = (function + 1..self.extents.len()).take_while(is_open).count();
                self.entries[function + 1..][..later].fill(Entry::Unfollowed);
            }
            (None, Exit::SubroutineReturn) if !self.calls(function) => {
                self.entries[function] = Entry::Unfollowed;
            }
            (None, _) => {}
        }
    }

    /// Whether a function is one that others call by the convention. It may never return.
    pub fn is_callable(&self, function: usize, exits: &BTreeMap<usize, Exit>) -> bool {
        let is_declared = self.is_declared(function);
        let returns = |(&at, exit): (&usize, &Exit)| match exit {
            _ if !self.is(at, Trait::SetPc) => false,
            Exit::Conventional | Exit::Presumed(_) => true,
            Exit::Unfollowed(_) => is_declared && self.entries[function] != Entry::Unfollowed,
            Exit::SubroutineReturn => false,
        };
        exits.iter().any(returns)
            || self.entries[function] == Entry::Called
            || (is_declared && self.waits_on_entry(function))
    }

    fn keeps_convention(&self, function: usize) -> bool {
        let jumps = self.jumps(function);
        let edge = |at| self.edge(function, at, jumps.destination(at)?);
        // A compiled function whose waits were all taken out is to get them back as it had them.
        let is_wait = |at: usize| {
            self.outline.statements[at].mnemonic().is_some_and(|it| {
                it.opcode().facts.wait.is_some_and(|form| form != WaitForm::Depctr)
            })
        };
        let is_stripped =
            || self.listing.has_compiler_marks && !self.code_of(function).any(is_wait);
        *self.keepers[function].get_or_init(|| {
            (waits_on_entry(&jumps) && !leaves_a_load(&jumps, edge)) || is_stripped()
        })
    }

    /// Whether a function that keeps the convention begins at this statement.
    pub(super) fn begins_keeper(&self, statement: usize) -> bool {
        self.function_starting_at(statement).is_some_and(|it| self.keeps_convention(it))
    }

    /// The first statement of what a function runs on into, unless that is a kernel or not listed.
    pub(super) fn follower(&self, function: usize) -> Option<usize> {
        let first = self.extents.get(function + 1)?.statements.start;
        let is_adjacent = || {
            !self.outline.is_disassembly
                || self.memory().end(first - 1) == self.memory().start(first)
        };
        (!self.is_kernel(function + 1) && is_adjacent()).then_some(first)
    }

    fn calls(&self, function: usize) -> bool {
        self.code_of(function).any(|at| self.is(at, Trait::Call))
    }

    fn waits_on_entry(&self, function: usize) -> bool {
        waits_on_entry(&self.jumps(function))
    }

    pub fn is_declared(&self, function: usize) -> bool {
        self.extents[function].name.is_some_and(|it| self.outline.declarations.contains_key(it))
    }

    pub(super) fn is_kernel(&self, function: usize) -> bool {
        let declaration =
            self.extents[function].name.and_then(|it| self.outline.declarations.get(it));
        declaration.is_some_and(|it| it.convention == Some(Convention::Kernel))
    }

    fn is(&self, statement: usize, wanted: Trait) -> bool {
        self.outline.statements[statement].is(wanted)
    }

    fn code_of(&self, function: usize) -> impl Iterator<Item = usize> {
        let statements: Range<usize> = self.extents[function].statements.clone();
        statements.filter(|at| self.outline.statements[*at].is_instruction())
    }

    pub(super) fn function_holding(&self, statement: usize) -> Option<usize> {
        let function = self.extents.partition_point(|it| it.statements.end <= statement);
        let section = |at: usize| self.outline.statements[at].section;
        // A label before a function's own is another name for it.
        let first = self.extents.get(function)?.statements.start;
        (section(first) == section(statement)).then_some(function)
    }

    fn function_starting_at(&self, statement: usize) -> Option<usize> {
        self.function_holding(statement).filter(|it| self.code_of(*it).next() >= Some(statement))
    }
}
