//! Results that the table does not give, as terms that are equal wherever their sources are.
//!
//! A float division or a scalar load says nothing of its value, but two waves that start from the same
//! numbers get the same one, and so take the same branch.

use rustc_hash::FxHashMap;

use super::machine::{Machine, Writes};
use super::state::{ERA, State};
use super::term::{Node, Op, Term};
use crate::ir::{Instruction, Value};
use crate::isa::{File, Register, Role, Trait};

/// Which instructions get a digest in place of an unknown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Tracing {
    /// Arithmetic within a lane, and scalar loads.
    Control,
    /// Also arithmetic across lanes, and vector and LDS loads.
    Data,
}

pub(super) struct Digests {
    pub tracing: Tracing,
    /// A number for each opcode, and for each instruction that loads what may change.
    seeds: FxHashMap<usize, u32>,
    /// An unknown that all waves share. It marks what no launch can choose.
    pub beyond_launch: Term,
}

/// Whether a lane's result may depend on what other lanes hold.
pub(super) fn crosses_lanes(instruction: &Instruction) -> bool {
    let across = Trait::Dpp | Trait::Permlane | Trait::ReadLane | Trait::Mfma | Trait::Wmma;
    instruction.is(across | Trait::Swmmac | Trait::Vinterp | Trait::Vintrp)
        || (instruction.is(Trait::Ds) && !instruction.is(Trait::Load | Trait::Store))
}

impl Tracing {
    pub(super) fn covers(self, instruction: &Instruction) -> bool {
        let has_own_state = Trait::GetReg | Trait::GetPc | Trait::MessageReturn | Trait::Sopp;
        let barriers = Trait::BarrierState | Trait::BarrierWritesScc;
        let is_private = Trait::Scratch | Trait::Addtid | Trait::Gds | Trait::Image;
        let needed = if instruction.is(has_own_state | barriers | Trait::Store | Trait::Coherent)
            || instruction.is(is_private | Trait::Vinterp | Trait::Vintrp | Trait::Unknown)
        {
            return false;
        } else if instruction.is(Trait::Smem) {
            if instruction.sources().next().is_none() {
                return false;
            }
            Self::Control
        } else if instruction.is(Trait::Vmem | Trait::Ds) {
            let is_transposed = instruction.opcode.name.contains("_TR");
            if instruction.is_flat() || is_transposed || instruction.value(Role::Address).is_none()
            {
                return false;
            }
            Self::Data
        } else if crosses_lanes(instruction) {
            Self::Data
        } else {
            Self::Control
        };
        self >= needed
    }
}

/// Whether it loads from memory that the kernel may write.
pub(super) fn fetches(instruction: &Instruction) -> bool {
    instruction.is(Trait::Vmem | Trait::Ds) && instruction.is(Trait::Load)
}

impl Digests {
    pub fn new(tracing: Tracing, beyond_launch: Term) -> Self {
        Self { tracing, seeds: FxHashMap::default(), beyond_launch }
    }

    pub fn add(
        &mut self,
        machine: &mut Machine,
        state: &mut State,
        of: &Instruction,
        writes: &mut Writes,
    ) {
        if !self.tracing.covers(of) {
            return;
        }
        let identity = if fetches(of) {
            std::ptr::from_ref(of).addr()
        } else {
            std::ptr::from_ref(of.opcode).addr()
        };
        let next = self.seeds.len() as u32;
        let mut digest = machine.terms.constant(*self.seeds.entry(identity).or_insert(next));
        let op = if crosses_lanes(of) { Op::Across } else { Op::Digest };
        for part in ingredients(machine, state, of) {
            digest = machine.terms.intern(Node::Apply(op, digest, part));
        }
        // What comes of numbers alone has one right value, and no argument gives each lane its own.
        if machine.terms.age(digest) == 0 || machine.terms.varies(digest) {
            digest = machine.terms.intern(Node::Apply(Op::Digest, digest, self.beyond_launch));
        }
        let (exec, has_vector) = (machine.exec(state), of.results().any(Register::is_vector));
        for register in
            of.destinations().filter(|it| it.file() < File::Status || *it == Register::SCC)
        {
            let is_mask = of.is(Trait::Compare) || (has_vector && !register.is_vector());
            for (word, place) in (0..).zip(register.dword_range()) {
                let which = machine.terms.constant(word << 1 | u32::from(register.is_vector()));
                let which = if register == Register::SCC { Term::ALL } else { which };
                let value = machine.terms.intern(Node::Apply(Op::Digest, digest, which));
                let bit = machine.terms.apply(Op::And, value, Term::ONE);
                if is_mask {
                    return machine.write_masks(of, exec, bit, writes);
                } else if register.is_vector() {
                    writes.push((place, machine.written_to(state, place, value)));
                } else if !machine.terms.varies(value) {
                    writes.push((place, if register == Register::SCC { bit } else { value }));
                }
            }
        }
    }
}

/// All that its results depend on.
fn ingredients(machine: &mut Machine, state: &mut State, of: &Instruction) -> Vec<Term> {
    let mut all = Vec::new();
    for (_, value) in of.values() {
        match value {
            Value::Constant(bits) => {
                all.extend([bits as u32, (bits >> 32) as u32].map(|it| machine.terms.constant(it)));
            }
            Value::Symbol(span) => all.push(machine.terms.constant(span.start)),
            Value::Register(_) => {}
        }
    }
    let exec = machine.exec(state);
    let active = machine.in_mask(exec);
    let kept = of.results().filter(|_| keeps_part(of));
    for register in of.sources().chain(kept).filter(|it| *it != Register::MODE) {
        if register == Register::EXEC && of.is(Trait::Valu | Trait::Vmem | Trait::Ds) {
            all.extend(exec.into_iter().filter(|_| crosses_lanes(of)));
            continue;
        }
        for word in register.dwords() {
            let word = if register.bits() == 16 { register } else { word };
            let [term, _] = machine.register(state, word);
            let is_masked = register.is_vector() && !crosses_lanes(of);
            all.push(if is_masked { machine.terms.given(active, true, term) } else { term });
        }
        if of.is(Trait::MaskReader | Trait::DivFmas | Trait::Dual) && !register.is_vector() {
            let mask = machine.register(state, register);
            all.push(machine.in_mask(mask));
        }
    }
    all.extend(fetches(of).then(|| state.get(&mut machine.terms, ERA)));
    all
}

/// Whether some bits of its result stay as they were.
pub(super) fn keeps_part(instruction: &Instruction) -> bool {
    instruction.is(Trait::PartialResult | Trait::TiedSourceUnread)
        || instruction.results().any(|result| result.bits() == 16)
}
