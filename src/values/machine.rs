//! Runs one instruction on terms.

use enum_map::EnumMap;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::effects::{may_spill, relative, spill_address, written};
use super::formula::{Arithmetic, Variable, Wide};
use super::lanes::Mask;
use super::launch::{Launch, work_items};
use super::semantics::{Meaning, Relative, Semantics};
use super::state::{INDEXING, SKIPPING, Slot, Spill, State, VECTORS, slot, unknown_for};
use super::term::{Input, Node, Op, Term, Terms};
use crate::flow::Function;
use crate::ir::{Instruction, Span, Value};
use crate::isa::{
    Feature, File, Generation, NumberType, Register, Role, SourceModifier, Target, Trait, WaveSize,
};

/// What SDWA calls a whole register.
const WHOLE: u32 = 6;

pub(super) type Writes = SmallVec<[(Slot, Term); 6]>;

/// An explicit operand, with its index.
type Source = (usize, Value);

/// How an instruction is run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Need {
    /// Nothing that it writes matters.
    None,
    /// Nobody reads the lanes that it leaves alone, so it may write them too.
    AllLanes,
    /// It seems to leave no lane alone. If it does, those are unknown.
    ActiveLanes,
    /// The lanes that it leaves alone keep their values.
    Merged,
}

pub(super) struct Machine {
    pub terms: Terms,
    pub semantics: Semantics,
    pub launch: Launch,
    /// The inputs that stand for numbers.
    pub given: FxHashMap<Input, u32>,
    /// The operands that the text gives by name, as far as they are known.
    pub symbols: SmallVec<[(Span, Term); 2]>,
    /// What becomes of the lanes that an instruction leaves alone.
    pub inactive: Need,
    target: Target,
}

impl Machine {
    pub fn new(target: Target) -> Self {
        let (terms, semantics, launch, given, symbols) = Default::default();
        Self { terms, semantics, launch, given, symbols, inactive: Need::Merged, target }
    }

    pub fn for_function(function: &Function) -> Self {
        Self { launch: Launch::of(function), ..Self::new(function.target) }
    }

    /// With the size of the workgroup wherever a kernel can load that.
    pub fn for_workgroup(function: &Function, size: [u32; 3]) -> Self {
        let mut machine = Self::for_function(function);
        machine.launch.size = size;
        machine.launch.knows_size = true;
        machine
    }

    fn input(&mut self, input: Input) -> Term {
        match self.given.get(&input) {
            Some(number) => self.terms.constant(*number),
            None => self.terms.input(input),
        }
    }

    /// The state in which any wave begins.
    pub fn entry(&mut self) -> State {
        let mut state = State::with_plain_modes();
        let scalars = [Register::numbered("s", 0, 106), Register::numbered("ttmp", 0, 16)];
        let named = [Register::VCC, Register::M0, Register::EXEC, Register::SCC];
        for register in scalars.into_iter().flatten().chain(named).flat_map(Register::dwords) {
            state.set(slot(register), self.input(Input::Register(register)));
        }
        for (register, byte) in self.launch.preloaded.clone() {
            state.set(slot(register), self.input(Input::Argument(byte)));
        }
        state
    }

    /// The state in which this wave of a workgroup begins.
    pub fn entry_of_wave(&mut self, function: &Function, wave: u32) -> State {
        let (mut state, (active, ids)) =
            (self.entry(), work_items(function, self.launch.size, wave));
        for (half, register) in (0..).zip(Register::EXEC.dwords()) {
            let mask = self.given.get(&Input::Register(register)).copied();
            let mask = self.terms.constant(mask.unwrap_or((active >> (32 * half)) as u32));
            state.set(slot(register), mask);
        }
        (0..).zip(ids).for_each(|(place, ids)| state.set(place, self.terms.lanes(ids)));
        // From gfx12 on, this has the wave's number. Compilers use no other part of it.
        let numbered =
            Register::numbered("ttmp", 8, 1).filter(|_| self.target.has_split_counters());
        numbered.into_iter().for_each(|it| state.set(slot(it), self.terms.constant(wave << 25)));
        state
    }

    /// A wave of 32 has no lanes in the second half.
    pub fn exec(&mut self, state: &mut State) -> Mask {
        self.mask(state, Register::EXEC)
    }

    fn mask(&mut self, state: &mut State, register: Register) -> Mask {
        let [low, high] = self.register(state, register);
        [low, if self.target.wave == WaveSize::Wave32 { Term::ZERO } else { high }]
    }

    /// For a wave of 32 the second half repeats the first, so that what is the same in all lanes
    /// looks it.
    pub(super) fn in_mask(&mut self, [low, high]: Mask) -> Term {
        self.terms.in_mask([low, if self.target.wave == WaveSize::Wave32 { low } else { high }])
    }

    /// Takes nothing from an instruction but that what it writes is no longer known.
    pub fn skip(&mut self, state: &mut State, instruction: &Instruction) {
        if instruction.is(Trait::Valu) && !state.is_plain() {
            state.forget(VECTORS);
        }
        let may_be_special = instruction.is(Trait::Salu) || instruction.may_touch(Register::M0);
        let meaning = may_be_special.then(|| self.semantics.of(instruction.opcode)[0]).flatten();
        state.forget(written(instruction, meaning).into_iter().flatten());
        if may_spill(instruction) {
            self.forget_spills(state, instruction);
        }
    }

    /// For a conditional branch, gives whether it is taken.
    pub fn step(&mut self, state: &mut State, instruction: &Instruction) -> Option<Term> {
        self.step_or(state, instruction, |_, _, _| {})
    }

    /// `otherwise` may give the results that the table does not.
    pub fn step_or(
        &mut self,
        state: &mut State,
        instruction: &Instruction,
        otherwise: impl FnOnce(&mut Self, &mut State, &mut Writes),
    ) -> Option<Term> {
        let (halves, mut writes) = (self.semantics.of(instruction.opcode), Writes::new());
        let (mut taken, mut stored) = (None, SmallVec::<[_; 4]>::new());
        let is_vector = instruction.is(Trait::Valu | Trait::Vmem);
        if is_vector && !state.is_plain() {
            // It may be skipped, or work on other registers than it names.
        } else if instruction.is(Trait::Smem) {
            if self.load_arguments(state, instruction, &mut writes).is_none() {
                otherwise(self, state, &mut writes);
            }
        } else if let Some((base, first)) = self.spill_place(state, instruction) {
            let data = instruction.value_at(0).and_then(Value::register);
            for (word, register) in (0..).zip(data.into_iter().flat_map(Register::dwords)) {
                let (place, held) =
                    ((base, first.wrapping_add(4 * word)), self.register(state, register)[0]);
                if instruction.is(Trait::Store) {
                    let old = state.spilled(place).unwrap_or_else(|| self.terms.unknown_lanes());
                    stored.push((place, self.in_active_lanes(state, held, old)));
                } else if let Some(spilled) = state.spilled(place) {
                    writes.push((slot(register), self.written_to(state, slot(register), spilled)));
                }
            }
        } else if halves.iter().any(Option::is_some) && !is_modified(instruction) {
            let is_source = |(index, _): &Source| {
                let role = instruction.opcode.facts.operands.role(*index);
                !role.is_field() || matches!(role, Role::Immediate | Role::Literal)
            };
            let operands: SmallVec<[Source; 6]> = instruction.values().filter(is_source).collect();
            for (half, meaning) in halves.into_iter().enumerate() {
                let Some(meaning) = meaning else { continue };
                let (result, sources) = share_of_half(instruction, meaning, half, &operands);
                taken = self.compute(state, instruction, meaning, result, sources, &mut writes);
            }
        } else {
            otherwise(self, state, &mut writes);
        }
        self.skip(state, instruction);
        // Two tests of one unknown result should agree, on whichever paths they stand.
        let scalars = instruction
            .destinations()
            .filter(|it| it.file() == File::Scalar || *it == Register::SCC);
        for place in scalars.flat_map(Register::dword_range) {
            if writes.iter().all(|(known, _)| *known != place) {
                state.set(place, unknown_for(&mut self.terms, place));
            }
        }
        writes.into_iter().for_each(|(place, term)| state.set(place, term));
        stored.into_iter().for_each(|(place, term)| state.spill(place, term));
        taken
    }

    fn compute(
        &mut self,
        state: &mut State,
        instruction: &Instruction,
        meaning: &Meaning,
        mut result: Option<Register>,
        sources: &[Source],
        writes: &mut Writes,
    ) -> Option<Term> {
        let mut sources: SmallVec<[Source; 4]> = sources.into();
        for operand in relative(instruction, Some(meaning)) {
            let index = state.get(&mut self.terms, slot(Register::M0));
            let index = self.terms.number(index)?;
            match (operand, sources.first_mut()?) {
                (Relative::Result, _) => result = Some(result?.moved(index)?),
                (Relative::Source, (_, value)) => {
                    *value = Value::Register(value.register()?.moved(index)?)
                }
            }
        }
        let mut variables = EnumMap::from_fn(|_| [Term::ZERO; 2]);
        for &variable in &meaning.reads {
            variables[variable] =
                self.variable(state, instruction, meaning, variable, result, &sources)?;
        }
        let (exec, lanes, mut taken) = (self.exec(state), self.target.wave.lanes(), None);
        for (variable, formula) in &meaning.writes {
            let (terms, is_wide) = (&mut self.terms, meaning.is_wide);
            let value =
                Arithmetic { terms, is_wide, lanes, exec }.value(formula, &|it| variables[it]);
            variables[*variable] = value;
            let mut write = |register: Register| writes.extend(register.dword_range().zip(value));
            match variable {
                Variable::D if meaning.is_half => {
                    let (whole, value) =
                        self.with_other_half(state, instruction, result?, value[0]);
                    self.write_result(state, instruction, whole, [value, Term::ZERO], writes);
                }
                Variable::D => self.write_result(state, instruction, result?, value, writes),
                Variable::Mask => self.write_masks(instruction, exec, value[0], writes),
                Variable::Exec => {
                    write(if is_wide { Register::EXEC } else { Register::EXEC.low() })
                }
                Variable::Scc => write(Register::SCC),
                Variable::M0 => write(Register::M0),
                Variable::Indexing => writes.push((INDEXING, value[0])),
                Variable::Skipping => writes.push((SKIPPING, value[0])),
                _ => taken = Some(value[0]),
            }
        }
        taken
    }

    fn variable(
        &mut self,
        state: &mut State,
        instruction: &Instruction,
        meaning: &Meaning,
        variable: Variable,
        result: Option<Register>,
        sources: &[Source],
    ) -> Option<Wide> {
        let narrow = |term| [term, Term::ZERO];
        Some(match variable {
            Variable::A => self.source(state, instruction, *sources.first()?, Role::Src0Sel),
            Variable::B => self.source(state, instruction, *sources.get(1)?, Role::Src1Sel),
            Variable::C => self.source(state, instruction, *sources.get(2)?, Role::Other),
            Variable::Old => self.register(state, result?),
            Variable::Chosen => {
                let vcc = (0, Value::Register(self.target.vcc()));
                let mask = *sources.get(meaning.sources()).unwrap_or(&vcc);
                let mask = self.source(state, instruction, mask, Role::Other);
                narrow(self.in_mask(mask))
            }
            Variable::Scc => self.register(state, Register::SCC),
            Variable::Exec => self.register(state, Register::EXEC),
            Variable::Vccz => self.register(state, Register::VCCZ),
            Variable::Execz => self.register(state, Register::EXECZ),
            Variable::M0 => self.register(state, Register::M0),
            Variable::Lane => {
                let (all, last) = (self.terms.lane_numbers(), self.target.wave.lanes() - 1);
                let last = self.terms.constant(last);
                narrow(self.terms.apply(Op::And, all, last))
            }
            Variable::Table => narrow(self.terms.constant(instruction.field(Role::BitOp3)?)),
            Variable::Width => narrow(self.terms.constant(32 << u32::from(meaning.is_wide))),
            Variable::D
            | Variable::Mask
            | Variable::Taken
            | Variable::Indexing
            | Variable::Skipping => narrow(Term::ZERO),
        })
    }

    fn source(
        &mut self,
        state: &mut State,
        instruction: &Instruction,
        (index, value): Source,
        selector: Role,
    ) -> Wide {
        let facts = instruction.opcode.facts;
        let is_wide = facts.operands.number_type(index) == NumberType::B64
            && !facts.operands.role(index).is_field();
        let [mut low, mut high] = match value {
            Value::Register(register) => self.register(state, register),
            Value::Constant(bits) if is_wide => {
                // Whether a literal of 32 bits is extended by its sign depends on opcode and chip.
                let is_literal = (bits as i32) < -16 && matches!(bits >> 32, 0 | -1);
                let high = match is_literal && !self.target.has(Feature::Gfx1250Insts) {
                    true => self.terms.unknown(),
                    false => self.terms.constant((bits >> 32) as u32),
                };
                [self.terms.constant(bits as u32), high]
            }
            Value::Constant(bits) => [self.terms.constant(bits as u32), Term::ZERO],
            Value::Symbol(span) => {
                let known = self.symbols.iter().find(|(own, _)| *own == span).map(|it| it.1);
                let high = if is_wide { self.terms.unknown() } else { Term::ZERO };
                [known.unwrap_or_else(|| self.terms.unknown()), high]
            }
        };
        if facts.reads.contains(&Register::EXEC)
            && value.register().is_some_and(Register::is_vector)
        {
            let exec = self.exec(state);
            let active = self.in_mask(exec);
            [low, high] = [low, high].map(|each| self.terms.given(active, true, each));
        }
        let part = (selector != Role::Other).then(|| instruction.field(selector)).flatten();
        if let Some((at, bits)) = part.and_then(part_of_word) {
            let is_signed = instruction.modifiers_of(index).contains(SourceModifier::Sext);
            let [above, rest] = [32 - at - bits, 32 - bits].map(|each| self.terms.constant(each));
            let topmost = self.terms.apply(Op::Shl, low, above);
            low = self.terms.apply(if is_signed { Op::Sar } else { Op::Shr }, topmost, rest);
        }
        [low, high]
    }

    /// Its first two words.
    pub fn register(&mut self, state: &mut State, register: Register) -> Wide {
        let is_kept = register.precedes(Register::FLAT_SCRATCH) || register == Register::SCC;
        let tested = if register == Register::VCCZ { Register::VCC.low() } else { register };
        let is_unset =
            || self.terms.node(state.peek(slot(tested))) == Node::Input(Input::Register(tested));
        match register {
            // A sketch branches on flags that it never sets, and means any way each time.
            Register::SCC | Register::VCCZ if is_unset() => {
                [self.terms.fresh(1, false), Term::ZERO]
            }
            Register::NULL => [Term::ZERO; 2],
            Register::SHARED_BASE => [Term::ZERO, self.terms.input(Input::Register(register))],
            Register::VCCZ | Register::EXECZ => {
                let mask = if register == Register::VCCZ { Register::VCC } else { Register::EXEC };
                let halves = self.mask(state, mask);
                let both = self.terms.any(halves);
                [self.terms.is_zero(both), Term::ZERO]
            }
            Register::LDS_DIRECT => [self.terms.unknown_lanes(), Term::ZERO],
            _ if !is_kept => [self.terms.unknown(), self.terms.unknown()],
            _ if register.bits() == 16 => {
                let whole = state.get(&mut self.terms, slot(register));
                let at = self.terms.constant(if register == register.half(true) { 16 } else { 0 });
                [self.terms.apply(Op::Shr, whole, at), Term::ZERO]
            }
            _ => {
                let mut words = register.dword_range().map(|at| state.get(&mut self.terms, at));
                [(); 2].map(|()| words.next().unwrap_or(Term::ZERO))
            }
        }
    }

    /// What a vector register holds once its active lanes have been written.
    pub(super) fn written_to(&mut self, state: &mut State, place: Slot, new: Term) -> Term {
        match self.inactive {
            Need::AllLanes => new,
            Need::ActiveLanes => self.in_active_lanes(state, new, Term::BLANK),
            Need::Merged | Need::None => self.in_active_lanes(state, new, state.peek(place)),
        }
    }

    fn in_active_lanes(&mut self, state: &mut State, new: Term, old: Term) -> Term {
        let exec = self.exec(state);
        let active = self.in_mask(exec);
        let old = if old == Term::BLANK && active != Term::ONE {
            self.terms.unknown_lanes()
        } else {
            old
        };
        self.terms.select(active, new, old)
    }

    /// The whole register that a result of 16 bits goes to, and what that then holds.
    fn with_other_half(
        &mut self,
        state: &mut State,
        instruction: &Instruction,
        result: Register,
        value: Term,
    ) -> (Register, Term) {
        let (name, whole) = (instruction.opcode.name, result.widened());
        let is_kept = (self.target.generation() >= Generation::Gfx10 || name.contains("_gfx9"))
            && !name.contains("_sdwa");
        let at = if result == whole.half(true) { 16 } else { 0 };
        let [ones, others, at] =
            [0xffff, !(0xffff << at), at].map(|each| self.terms.constant(each));
        let old = if is_kept {
            self.source(state, instruction, (0, Value::Register(whole)), Role::Other)[0]
        } else {
            Term::ZERO
        };
        let (new, old) =
            (self.terms.apply(Op::And, value, ones), self.terms.apply(Op::And, old, others));
        let new = self.terms.apply(Op::Shl, new, at);
        (whole, self.terms.apply(Op::Or, old, new))
    }

    fn write_result(
        &mut self,
        state: &mut State,
        instruction: &Instruction,
        result: Register,
        value: Wide,
        writes: &mut Writes,
    ) {
        let is_masked = result.is_vector() && !instruction.is(Trait::WriteLane);
        for (place, mut word) in result.dword_range().zip(value).filter(|_| result.bits() > 16) {
            if let Some((at, bits)) = instruction.field(Role::DstSel).and_then(part_of_word) {
                let [at, ones] = [at, (1 << bits) - 1].map(|each| self.terms.constant(each));
                let kept = self.terms.apply(Op::And, word, ones);
                word = self.terms.apply(Op::Shl, kept, at);
            }
            if is_masked {
                word = self.written_to(state, place, word);
            }
            if result.is_vector() || !self.terms.varies(word) {
                writes.push((place, word));
            }
        }
    }

    /// An inactive lane gets a zero.
    pub(super) fn write_masks(
        &mut self,
        instruction: &Instruction,
        exec: Mask,
        bit: Term,
        writes: &mut Writes,
    ) {
        let halves = self.target.wave.lanes() as usize / 32;
        for mask in instruction.destinations().filter(|it| it.file() == File::Scalar) {
            for (half, place) in (0..halves).zip(mask.dword_range()) {
                let all = self.terms.ballot(bit, half);
                writes.push((place, self.terms.apply(Op::And, all, exec[half])));
            }
        }
    }

    /// Nothing writes a kernel's arguments, so two loads of one give the same.
    fn load_arguments(
        &mut self,
        state: &mut State,
        load: &Instruction,
        writes: &mut Writes,
    ) -> Option<()> {
        load.opcode.name.starts_with("S_LOAD_DWORD").then_some(())?;
        let address = self.scalar_address(state, load)?;
        let [argument, in_packet] = [self.launch.arguments, self.launch.packet].map(|pointer| {
            let start = self.input(Input::Register(pointer?.low()));
            let offset = self.terms.apply(Op::Sub, address, start);
            Some(self.terms.number(offset)? & !3)
        });
        let first = argument.or(in_packet.filter(|_| self.launch.knows_size))?;
        for (word, place) in (0..).zip(load.results().next()?.dword_range()) {
            let byte = first.wrapping_add(4 * word);
            let term = match self.launch.size_at(byte, argument.is_some()) {
                Some(size) => self.terms.constant(size),
                None if argument.is_some() => self.input(Input::Argument(byte)),
                None => {
                    let byte = self.terms.constant(byte);
                    self.terms.intern(Node::Apply(Op::Digest, address, byte))
                }
            };
            writes.push((place, term));
        }
        Some(())
    }

    /// The low half of the address of a scalar load.
    pub fn scalar_address(&mut self, state: &mut State, load: &Instruction) -> Option<Term> {
        const SCALED: u32 = 1 << 11;
        load.field(Role::CachePolicy).filter(|policy| policy & SCALED == 0)?;
        let unit = if self.target.generation() < Generation::Gfx8 { 4 } else { 1 };
        let fixed = load.value(Role::Offset).map_or(Some(0), Value::constant)?;
        let mut address = self.terms.constant((fixed as u32).wrapping_mul(unit));
        for part in
            [Some(load.value(Role::Other)?), load.value(Role::ScalarOffset)].into_iter().flatten()
        {
            let [part, _] = self.source(state, load, (0, part), Role::Other);
            address = self.terms.apply(Op::Add, address, part);
        }
        Some(address)
    }

    /// Whether a buffer instruction goes to scratch memory; `None` if that is not known.
    fn is_scratch_buffer(&mut self, state: &mut State, instruction: &Instruction) -> Option<bool> {
        let format = instruction.register(Role::Resource)?.dwords().next_back()?;
        let format = state.get(&mut self.terms, slot(format));
        let own = self.launch.scratch.and_then(|it| it.dwords().next_back());
        let is_own = own.is_some_and(|own| self.input(Input::Register(own)) == format);
        (is_own || self.terms.number(format).is_some()).then_some(is_own)
    }

    fn spill_place(&mut self, state: &mut State, instruction: &Instruction) -> Option<Spill> {
        instruction.is(Trait::Scratch | Trait::Buffer).then_some(())?;
        let (base, offset) = spill_address(instruction)?;
        let is_scratch =
            instruction.is(Trait::Scratch) || self.is_scratch_buffer(state, instruction)?;
        let base =
            base.map_or(Term::ZERO, |it| self.source(state, instruction, (0, it), Role::Other)[0]);
        let (base, more) = match self.terms.number(base) {
            // A buffer's scalar offset counts the bytes of all lanes.
            Some(more) if instruction.is(Trait::Scratch) => (Term::ZERO, more),
            _ => (base, 0),
        };
        Some((base, offset.wrapping_add(more))).filter(|(_, at)| is_scratch && at % 4 == 0)
    }

    fn forget_spills(&mut self, state: &mut State, store: &Instruction) {
        if let Some((base, first)) = self.spill_place(state, store) {
            let bytes = store.register(Role::Data).map_or(u32::MAX, |data| data.bits() / 8);
            state.keep_spills(|(own, at)| own == base && at.wrapping_sub(first) >= bytes);
        } else if !store.is(Trait::Buffer) || self.is_scratch_buffer(state, store) != Some(false) {
            state.keep_spills(|_| false);
        }
    }
}

/// The first bit and the width of what SDWA selects, unless that is all.
fn part_of_word(selector: u32) -> Option<(u32, u32)> {
    (selector < WHOLE)
        .then(|| if selector < 4 { (8 * selector, 8) } else { (16 * (selector - 4), 16) })
}

/// Whether it has a modifier that the table does not speak of.
fn is_modified(instruction: &Instruction) -> bool {
    // Where halves are registers of their own, `op_sel` only repeats which are meant.
    let names_halves = instruction.operands.iter().any(|each| each.register.bits() == 16);
    let harmless = match names_halves {
        true => SourceModifier::Sext | SourceModifier::OpSel | SourceModifier::OpSelHi,
        false => SourceModifier::Sext.into(),
    };
    let keeps_rest = instruction.is(Trait::PartialResult)
        && !names_halves
        && instruction.field(Role::DstUnused) != Some(0);
    let is_set = |(index, value): Source| {
        let role = instruction.opcode.facts.operands.role(index);
        match role {
            Role::Clamp | Role::Omod => value != Value::Constant(0),
            _ => !(instruction.modifiers_of(index) - harmless).is_empty(),
        }
    };
    instruction.is(Trait::Valu) && (keeps_rest || instruction.values().any(is_set))
}

/// The result and the sources of an instruction, or of one half of a dual one.
fn share_of_half<'a>(
    instruction: &Instruction,
    meaning: &Meaning,
    half: usize,
    operands: &'a [Source],
) -> (Option<Register>, &'a [Source]) {
    let facts = instruction.opcode.facts;
    // The tables list the destination of a relative move as a source.
    let results = facts.results.max(meaning.relative.contains(Relative::Result).into());
    let sources = &operands[operands.partition_point(|(index, _)| *index < results)..];
    let result = instruction.value_at(half).and_then(Value::register).filter(|_| results > 0);
    if !instruction.is(Trait::Dual) {
        return (result, sources);
    }
    let names_mask =
        meaning.reads.contains(&Variable::Chosen) && instruction.opcode.name.contains("_e96");
    let count = (meaning.sources() + usize::from(names_mask)).min(sources.len());
    (result, if half == 0 { &sources[..count] } else { &sources[sources.len() - count..] })
}
