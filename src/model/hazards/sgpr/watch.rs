//! Which SGPRs are watched and which writes are pending, and what one instruction does to that.

use smallvec::SmallVec;

use crate::flow::{Draft, InstrId};
use crate::ir::Instruction;
use crate::isa::{Counter, DepctrField, File, Register, Trait, WaitForm};
use crate::model::register_map::RegisterMap;

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Watch {
    /// A bit for each pair that a vector instruction has read.
    pub read: u64,
    /// The same for the pairs that a caller or a callee may have read, or that LLVM takes a
    /// `ttmp` for.
    pub presumed: u64,
    /// The writes that no wait has covered yet, each under the counter that would.
    scalar: RegisterMap<InstrId>,
    vector: RegisterMap<InstrId>,
    vector_vcc: RegisterMap<InstrId>,
    /// Whether a flat or scratch access has been issued since the last load wait.
    after_flat: bool,
}

/// What one instruction needs before it.
#[derive(Default)]
pub(super) struct Demand {
    pub waits: SmallVec<[(DepctrField, InstrId, Register); 2]>,
    pub stop_watching: bool,
}

/// What the function's attributes choose.
pub(super) struct Options {
    pub forget_at_calls: bool,
    /// Forget at a load wait if this many pairs are watched.
    pub forget_at_waits: Option<u32>,
}

pub(super) fn pair_bit(register: Register) -> u64 {
    1 << (register.number() / 2)
}

/// The scalars that the rule applies to, each once. LLVM takes every `ttmp` for `s0` here.
pub(super) fn scalars(instruction: &Instruction, writes: bool) -> SmallVec<[Register; 4]> {
    let facts = instruction.opcode.facts;
    let declares_vcc =
        facts.reads.contains(&Register::VCC) || facts.writes.contains(&Register::VCC);
    let mut found = SmallVec::new();
    for operand in instruction.operands.iter().filter(|operand| operand.is_write() == writes) {
        let register = match operand.register {
            ttmp if ttmp.is_trap_temporary() => {
                Register::numbered("s", 0, ttmp.bits() / 32).unwrap_or(ttmp)
            }
            other => other,
        };
        let is_seen = operand.is_explicit() || (declares_vcc && register.overlaps(Register::VCC));
        if is_seen
            && register.file() == File::Scalar
            && register.precedes(Register::M0)
            && !found.contains(&register)
        {
            found.push(register);
        }
    }
    found
}

impl Watch {
    pub const FIELDS: [DepctrField; 3] =
        [DepctrField::SaSdst, DepctrField::VaSdst, DepctrField::VaVcc];

    pub fn writes(&mut self, field: DepctrField) -> &mut RegisterMap<InstrId> {
        match field {
            DepctrField::SaSdst => &mut self.scalar,
            DepctrField::VaSdst => &mut self.vector,
            _ => &mut self.vector_vcc,
        }
    }

    fn watched(&self) -> u64 {
        self.read | self.presumed
    }

    fn forget(&mut self) {
        (self.read, self.presumed) = (0, 0);
    }

    pub fn join(&mut self, other: &Self) -> bool {
        let before = self.clone();
        self.read |= other.read;
        self.presumed |= other.presumed;
        self.after_flat |= other.after_flat;
        for (field, theirs) in
            Self::FIELDS.into_iter().zip([&other.scalar, &other.vector, &other.vector_vcc])
        {
            for (register, writer) in theirs.iter() {
                self.writes(field).merge(register, writer, |present, _| present);
            }
        }
        *self != before
    }

    /// Carries the state over one instruction, as if its demand had been met.
    pub fn step(&mut self, draft: &Draft<'_>, id: InstrId, options: &Options) -> Demand {
        let instruction = &draft[id];
        let mut demand = Demand::default();
        if instruction.is(Trait::DsNop) {
            let run = draft.preceding(draft.after(id)).filter(|each| !draft[*each].is(Trait::Meta));
            let length = draft.target().wave.lanes() as usize / 8;
            if run.take_while(|each| draft[*each].is(Trait::DsNop)).take(length).count() == length {
                self.forget();
            }
        }
        self.after_flat |= instruction.is(Trait::Flat) && !instruction.is(Trait::Global);
        let is_covered = |field| {
            instruction.is(Trait::Buffer | Trait::Image | Trait::Smem)
                || instruction.depctr().is_some_and(|depctr| depctr.get(field) == 0)
        };
        for field in Self::FIELDS.into_iter().filter(|field| is_covered(*field)) {
            *self.writes(field) = RegisterMap::default();
        }
        if let Some(WaitForm::Single(counter @ (Counter::Load | Counter::Sample | Counter::Bvh))) =
            instruction.wait_form()
            && instruction.immediate() == 0
            && options.forget_at_waits.is_some_and(|least| self.watched().count_ones() >= least)
        {
            // Forgetting is slow next to a scratch or LDS load, so the wait after one is spared.
            demand.stop_watching =
                counter != Counter::Load || !std::mem::take(&mut self.after_flat);
        }
        if instruction.is(Trait::Salu | Trait::Valu) && !instruction.is(Trait::Meta | Trait::Buffer)
        {
            if instruction.is(Trait::Call | Trait::Return | Trait::IndirectBranch)
                && !instruction.is(Trait::EndProgram)
            {
                for field in Self::FIELDS {
                    demand.waits.extend(
                        self.writes(field)
                            .iter()
                            .next()
                            .map(|(register, writer)| (field, writer, register)),
                    );
                }
                demand.stop_watching = options.forget_at_calls && self.watched() != 0;
            } else {
                scalars(instruction, false)
                    .into_iter()
                    .for_each(|register| self.note_read(instruction, register, &mut demand));
            }
            demand
                .waits
                .iter()
                .for_each(|(field, ..)| *self.writes(*field) = RegisterMap::default());
            if demand.stop_watching {
                self.forget();
            }
            if instruction.is(Trait::Call) && !options.forget_at_calls {
                self.presumed = u64::MAX;
            }
            scalars(instruction, true)
                .into_iter()
                .for_each(|register| self.note_write(instruction, id, register));
        }
        demand
    }

    fn note_read(&mut self, reader: &Instruction, register: Register, demand: &mut Demand) {
        let was_watched = self.watched() & pair_bit(register) != 0;
        if reader.is(Trait::Valu) {
            let pairs = if reader.reads(register) { &mut self.read } else { &mut self.presumed };
            *pairs |= pair_bit(register);
        }
        if !was_watched {
            return;
        }
        // A scalar instruction waits by itself for what the vector ALU is writing.
        if reader.is(Trait::Salu) && !register.overlaps(Register::VCC) {
            self.vector = RegisterMap::default();
        } else if reader.is(Trait::Salu) && !self.vector_vcc.is_empty() {
            self.vector_vcc = RegisterMap::default();
            self.scalar.remove(Register::VCC);
        }
        for field in Self::FIELDS {
            demand.waits.extend(
                self.writes(field)
                    .overlapping(register)
                    .next()
                    .map(|(_, writer)| (field, writer, register)),
            );
        }
    }

    fn note_write(&mut self, writer: &Instruction, id: InstrId, register: Register) {
        if self.watched() & pair_bit(register) == 0 {
            return;
        }
        if register.overlaps(Register::VCC) {
            self.scalar.remove(Register::VCC);
            self.vector_vcc = RegisterMap::default();
            let field =
                if writer.is(Trait::Salu) { DepctrField::SaSdst } else { DepctrField::VaVcc };
            self.writes(field).insert(Register::VCC, id);
        } else {
            let field =
                if writer.is(Trait::Salu) { DepctrField::SaSdst } else { DepctrField::VaSdst };
            self.writes(field).insert(register, id);
        }
    }
}
