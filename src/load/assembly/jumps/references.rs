//! Finds every address that a text gives relative to the program counter.
//!
//! Branches and calls state theirs. What an `s_getpc` or a call leaves in a register is followed
//! through the code: each constant that is added to it makes a reference, and anything else that is
//! added makes an address that cannot be known. It is not followed into memory or vector registers.

use rustc_hash::{FxHashMap, FxHashSet};

use super::destination::{goal_operand, is_fork};
use super::layout::{Goal, Layout, Reference, Term};
use crate::ir::Value;
use crate::isa::{Register, Trait};
use crate::load::assembly::outline::Kind;

/// How many statements an address is followed through, for each statement of the text.
const STEPS_PER_STATEMENT: usize = 64;

/// Why no code of a section may move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pin {
    /// An address depends on a value that the text does not show.
    Computed,
    /// A distance is a number, and this statement's size is not known.
    Uncounted,
    /// Machine code that was not decoded may hold a branch.
    Undecoded,
}

#[derive(Default)]
pub(crate) struct References {
    pub known: Vec<Reference>,
    /// Each with the statement that causes it.
    pub pins: Vec<(usize, Pin)>,
}

/// A register that holds an address, on its way through the code.
#[derive(Clone)]
struct Trail {
    at: usize,
    register: Register,
    /// The upper half matters only where a relocation is added to it.
    is_upper: bool,
    base: usize,
    terms: Vec<Term>,
    /// A constant that was put in another register since `base`.
    held: Option<Held>,
}

#[derive(Clone)]
struct Held {
    register: Register,
    terms: Vec<Term>,
    /// Whether `s_abs` has negated it, which Tensile does to subtract a negative distance.
    is_negated: bool,
}

struct Finder<'a> {
    layout: &'a Layout,
    /// Where each branch and call with a distance of its own leads.
    edges: FxHashMap<usize, usize>,
    found: References,
}

impl References {
    pub fn of(layout: &Layout) -> Self {
        let statements = layout.statements();
        let mut finder = Finder { layout, edges: <_>::default(), found: Self::default() };
        (0..statements.len()).for_each(|at| finder.note_jump(at));
        finder.follow_addresses();
        finder.pin_the_unknown();
        finder.found
    }
}

impl Finder<'_> {
    /// The statement of the text that a reference reaches.
    fn reached(&self, reference: &Reference) -> Option<usize> {
        match self.layout.goal(reference)? {
            Goal::Counted(address) | Goal::Labelled(address) => {
                self.layout.holder(reference.base, address)
            }
            Goal::Elsewhere(_) => None,
        }
    }

    /// Returns the statement that it reaches.
    fn note(&mut self, reference: Reference) -> Option<usize> {
        let reached = self.reached(&reference);
        match self.layout.goal(&reference) {
            Some(_) => self.found.known.push(reference),
            None => self.found.pins.push((reference.last_term().statement, Pin::Computed)),
        }
        reached
    }

    fn note_jump(&mut self, at: usize) {
        let statement = &self.layout.statements()[at];
        if !statement.is(Trait::Branch | Trait::Call) && !is_fork(statement) {
            return;
        }
        let Some(jump) = self.layout.instruction(at) else { return };
        match goal_operand(jump).filter(|(_, goal)| goal.register().is_none()) {
            Some((operand, _)) => {
                let scale = if statement.is(Trait::SetPc) { 1 } else { 4 };
                let terms = vec![Term { statement: at, operand, scale }];
                let goal = self.note(Reference { base: at, terms });
                self.edges.extend(goal.map(|goal| (at, goal)));
            }
            // It adds its register to the program counter.
            None if statement.mnemonic().is_some_and(|it| it.stem() == "s_add_pc_i64") => {
                self.found.pins.push((at, Pin::Computed));
            }
            None => {}
        }
    }

    /// Where each `s_getpc` and each call that can be followed leaves its address.
    fn sources(&self) -> Vec<Trail> {
        let mut trails = Vec::new();
        for (base, statement) in self.layout.statements().iter().enumerate() {
            let start = match statement {
                each if each.is(Trait::GetPc) => Some(base + 1),
                each if each.is(Trait::Call) => self.edges.get(&base).copied(),
                _ => None,
            };
            let Some(at) = start else { continue };
            let halves = self.layout.instruction(base).and_then(|it| it.results().next());
            for (register, is_upper) in
                halves.into_iter().flat_map(Register::dwords).zip([false, true])
            {
                trails.push(Trail { at, register, is_upper, base, terms: Vec::new(), held: None });
            }
        }
        trails
    }

    fn follow_addresses(&mut self) {
        let statements = self.layout.statements();
        let (mut due, mut seen) = (self.sources(), FxHashSet::default());
        // A jump to a register may lead to any code whose address was taken.
        let (mut parked, mut landings) = (Vec::<Trail>::new(), Vec::new());
        let mut sums = FxHashMap::default();
        while let Some(mut trail) = due.pop() {
            let (at, base) = (trail.at, trail.base);
            let held = trail.held.as_ref().map(|held| (held.register, held.is_negated));
            let sum = trail.terms.last().map(|term| term.statement);
            if !self.layout.section_of(base).contains(&at)
                || !seen.insert((at, base, trail.register, sum, held))
            {
                continue;
            }
            if seen.len() > STEPS_PER_STATEMENT * statements.len() {
                self.found
                    .pins
                    .extend(due.iter().chain([&trail]).map(|it| (it.base, Pin::Computed)));
                return;
            }
            let mut onward = Vec::new();
            match self.step(&mut trail, &mut onward) {
                Step::Passes => onward.push(trail),
                Step::Ends => {}
                Step::Unknown => self.found.pins.push((at, Pin::Computed)),
                // As in a loop, where the sum differs from one round to the next.
                Step::Adds if *sums.entry((at, base, trail.is_upper)).or_insert(sum) != sum => {
                    self.found.pins.push((at, Pin::Computed));
                }
                Step::Adds => {
                    let goal = self.note(Reference { base, terms: trail.terms.clone() });
                    if let Some(goal) = goal.filter(|_| !trail.is_upper) {
                        if !self.is_global(&trail) {
                            due.extend(parked.iter().map(|it| Trail { at: goal, ..it.clone() }));
                            landings.push(goal);
                        }
                        onward.push(trail);
                    }
                }
            }
            let statement = &statements[at];
            for trail in onward {
                let is_local = !trail.is_upper && !self.is_global(&trail);
                let is_jump = statement.is(Trait::SetPc | Trait::Call);
                let next = (!statement.is(Trait::NoFallthrough)).then_some(at + 1);
                let mut places =
                    Vec::from_iter(next.into_iter().chain(self.edges.get(&at).copied()));
                if is_local && is_jump && !self.edges.contains_key(&at) {
                    places.extend(&landings);
                    parked.push(trail.clone());
                }
                due.extend(places.into_iter().map(|at| Trail { at, ..trail.clone() }));
            }
        }
    }

    /// Whether it is the address that a compiler takes: of a function, of data or of a long branch.
    fn is_global(&self, trail: &Trail) -> bool {
        let Some(last) = trail.terms.last() else { return false };
        self.layout
            .symbol(*last)
            .is_some_and(|text| text.contains('@') || text.contains(".Lpost_getpc"))
    }

    /// Carries a trail over its statement. Copies of the address go into `copies`.
    fn step(&self, trail: &mut Trail, copies: &mut Vec<Trail>) -> Step {
        let at = trail.at;
        let statement = &self.layout.statements()[at];
        let (Some(mnemonic), Some(instruction)) =
            (statement.mnemonic(), self.layout.instruction(at))
        else {
            return Step::Passes;
        };
        let is_any = |stems: &[&str]| stems.iter().any(|stem| mnemonic.stem().starts_with(stem));
        let (register, result) = (trail.register, instruction.results().next());
        let is_lost =
            instruction.writes(register) || (trail.is_upper && !instruction.is(Trait::Salu));
        let fate = if is_lost { Step::Ends } else { Step::Passes };
        let sign = if is_any(&["s_sub"]) { -1 } else { 1 };
        if !instruction.reads(register) {
            let held = trail.held.take();
            trail.held = match (held, result) {
                (Some(held), Some(result)) if held.register == result && is_any(&["s_abs_i32"]) => {
                    Some(Held { is_negated: true, ..held })
                }
                (_, Some(register))
                    if trail.terms.is_empty()
                        && is_any(&["s_mov_b32", "s_add_u32", "s_add_i32", "s_add_co_"])
                        && instruction.sources().next().is_none() =>
                {
                    Some(Held { register, terms: self.constants(at, 1), is_negated: false })
                }
                (held, _) => held.filter(|held| !instruction.writes(held.register)),
            };
            return fate;
        }
        if is_any(&["s_add", "s_sub"]) && !is_any(&["s_add_pc", "s_addk"]) {
            let terms = self.constants(at, sign);
            let is_relocated =
                |term: &Term| self.layout.symbol(*term).is_some_and(|it| it.contains('@'));
            if trail.is_upper && !terms.iter().any(is_relocated) {
                return Step::Ends;
            }
            let held = trail.held.take().filter(|held| instruction.reads(held.register));
            let terms = match (held, result) {
                _ if !terms.is_empty() => terms,
                (Some(held), _) if held.is_negated == (sign < 0) => held.terms,
                _ => return Step::Unknown,
            };
            // An object that is not linked yet has 0 where the linker will put a distance.
            let is_zero = |term: &Term| self.layout.operand(*term) == Some(Value::Constant(0));
            if instruction.address().is_some() && terms.iter().all(is_zero) {
                return Step::Ends;
            }
            if !is_lost {
                copies.push(trail.clone());
            }
            trail.terms.extend(terms);
            trail.register = result.map_or(register, Register::low);
            return Step::Adds;
        }
        if trail.is_upper
            || instruction.is(Trait::SetPc | Trait::Call)
            || is_any(&["s_cmp", "s_cbranch"])
        {
            return if is_any(&["s_sext"]) { Step::Passes } else { fate };
        }
        if is_any(&["s_mov_b", "s_cmov_b", "s_cselect_b"]) {
            copies.extend(result.map(|result| Trail { register: result.low(), ..trail.clone() }));
            return fate;
        }
        let reference = Reference { base: trail.base, terms: trail.terms.clone() };
        let goal = if trail.terms.is_empty() { None } else { self.reached(&reference) };
        let is_data = goal.is_some_and(|goal| !self.layout.statements()[goal].is_instruction());
        let is_copy =
            is_any(&["v_mov_b", "v_dual_mov_b", "v_writelane", "v_cndmask", "v_cmp", "v_pk_mov"]);
        if is_copy || (!instruction.is(Trait::Salu) && (is_data || self.is_global(trail))) {
            fate
        } else {
            Step::Unknown
        }
    }

    /// The sources of a statement that are no registers.
    fn constants(&self, statement: usize, scale: i64) -> Vec<Term> {
        let values = self.layout.instruction(statement).into_iter().flat_map(|it| it.values());
        let constants = values.filter(|(_, value)| value.register().is_none());
        // What is subtracted from a constant is no address any more.
        let added = constants.filter(|(operand, _)| scale > 0 || *operand == 2);
        added.map(|(operand, _)| Term { statement, operand, scale }).collect()
    }

    fn pin_the_unknown(&mut self) {
        let (layout, statements) = (self.layout, self.layout.statements());
        let known = &self.found.known;
        let counted = known.iter().filter(|it| matches!(layout.goal(it), Some(Goal::Counted(_))));
        let counted: FxHashSet<_> = counted.map(|it| layout.section_of(it.base).start).collect();
        let goals: FxHashSet<_> = known.iter().filter_map(|it| self.reached(it)).collect();
        let mut may_run = false;
        for (at, statement) in statements.iter().enumerate() {
            may_run |= goals.contains(&at) && layout.is_word(at);
            match statement.kind {
                // All scalar instructions that touch the program counter begin with this digit.
                Kind::Word(word) if may_run && word >> 28 == 0xb => {
                    self.found.pins.push((at, Pin::Undecoded));
                }
                Kind::Instruction(_) => may_run = !statement.is(Trait::NoFallthrough),
                _ => {}
            }
        }
        let uncounted = layout.addresses.uncounted.iter();
        let spanned = uncounted.filter(|at| counted.contains(&layout.section_of(**at).start));
        self.found.pins.extend(spanned.map(|at| (*at, Pin::Uncounted)));
    }
}

/// What a statement does with an address.
#[derive(Clone, Copy)]
enum Step {
    Passes,
    /// It adds constants, which the trail has taken in.
    Adds,
    /// It makes of it something that cannot be known.
    Unknown,
    Ends,
}
