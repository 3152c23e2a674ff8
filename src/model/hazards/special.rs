//! The rules that need more than a producer and a distance, where they only search.

use itertools::Itertools;
use smallvec::SmallVec;

use super::rule::{Cure, Rule};
use super::walk::{Paths, Step, walk_back};
use super::{Hazard, Search};
use crate::flow::{BlockId, Change, InstrId, Place};
use crate::ir::{Instruction, Operand, Presence, Synthetic};
use crate::isa::{File, Register, Role, Trait, WaitForm};

/// How many vector instructions back a parameter load can still collide with one.
pub(super) const PARAMETER_LOAD_REACH: u32 = 15;

impl Search<'_, '_> {
    /// For a rule that always applies: a breach, unless the file has the cure already.
    pub(super) fn always(&self, rule: &'static Rule, consumer: InstrId) -> Option<Hazard> {
        let (draft, target) = (self.draft, self.draft.target());
        let needed = rule.reach().unwrap_or(1);
        let is_cure = |id: &InstrId| match (&rule.cure, draft[*id].depctr()) {
            (Cure::VNop, _) => draft[*id].is(Trait::VNop),
            (Cure::Idle, Some(depctr)) => {
                crate::isa::DepctrField::all(target).all(|field| depctr.get(field) == 0)
            }
            (_, Some(depctr)) => depctr.get(crate::isa::DepctrField::VmVsrc) == 0,
            (_, None) => false,
        };
        let cures = |side: &mut dyn Iterator<Item = InstrId>| {
            side.filter(|id| !draft[*id].is_filler())
                .take_while(is_cure)
                .take(needed as usize)
                .count() as u32
        };
        let mut present = cures(&mut draft.preceding(Place::Before(consumer)));
        if matches!(rule.cure, Cure::SourceWaitAround) {
            present = present.min(cures(&mut draft.following(draft.after(consumer))));
        }
        let present = if self.accepts_any_cure { present } else { 0 };
        (present < needed).then(|| Hazard { needed, present, ..Hazard::at(rule, consumer) })
    }

    /// gfx90a: the amount of a 64-bit shift is in the last register that the wave has.
    pub(super) fn shift64(&self, rule: &'static Rule, shift: InstrId) -> Option<Hazard> {
        const GROUP: u16 = 8;
        const LAST_VGPR: u16 = 255;
        let amount =
            self.draft[shift].register(Role::Src0).filter(|amount| amount.file() == File::Vgpr)?;
        let next = Register::numbered("v", u32::from(amount.number()) + 1, 1)
            .filter(|next| next.number() % GROUP == 0)?;
        let declared = self.draft.function.attributes.get(".amdhsa_next_free_vgpr");
        let is_declared = declared.and_then(|it| it.parse().ok()) > Some(next.number());
        let is_next_used = amount.number() < LAST_VGPR && (is_declared || self.is_used(next));
        (!is_next_used).then(|| Hazard { register: Some(amount), ..Hazard::at(rule, shift) })
    }

    /// The instructions of this kind directly before `id`, newest first. As in LLVM they are taken
    /// in layout order, and the pass's own hazard waits do not end the run.
    pub(super) fn run_before(&self, id: InstrId, kind: Trait) -> SmallVec<[InstrId; 8]> {
        /// How many instructions LLVM remembers, in a function without AGPRs and with them.
        const SHORT: usize = 5;
        const LONG: usize = 19;
        let draft = self.draft;
        let earlier_blocks = (0..draft.block_of(id).0)
            .rev()
            .flat_map(|block| draft.preceding(Place::End(BlockId(block))));
        let is_remembered = |each: &InstrId| match draft.change(*each) {
            Some(Change::Inserted(Synthetic::Wait(WaitForm::Depctr, _))) => self.accepts_any_cure,
            _ => {
                !draft[*each].is(Trait::Bundle)
                    && (!draft[*each].is(Trait::Meta) || draft[*each].is(Trait::Bundled))
            }
        };
        let remembered =
            draft.preceding(Place::Before(id)).chain(earlier_blocks).filter(is_remembered);
        let mut run: SmallVec<_> =
            remembered.take_while(|each| draft[*each].is(kind)).take(LONG).collect();
        if run.len() > SHORT && !Register::numbered("a", 0, 1).is_some_and(|a0| self.is_used(a0)) {
            run.truncate(SHORT);
        }
        run
    }

    /// `run` is the unbroken run of instructions of the consumer's kind before it, newest first.
    pub(super) fn clause(
        &self,
        rule: &'static Rule,
        consumer: InstrId,
        run: &[InstrId],
    ) -> Option<Hazard> {
        let draft = self.draft;
        let loader = *run.iter().find(|id| draft[**id].destinations().next().is_some())?;
        let members = run.iter().chain([&consumer]).map(|id| (*id, &draft[*id]));
        let members: SmallVec<[_; 8]> = members.collect();
        let conflict = members.iter().find_map(|(writer, writing)| {
            let written = writing.operands.footprints().written;
            let mut near = members.iter().filter(|(_, reading)| reading.may_touch(written));
            near.find_map(|(reader, reading)| {
                let shared = overlap(writing.destinations(), reading, false)?;
                let earlier = [*writer, *reader].into_iter().find(|id| *id != consumer);
                Some((earlier.unwrap_or(loader), Some(shared)))
            })
        });
        let (producer, register) =
            conflict.or(draft[consumer].is(Trait::Store).then_some((loader, None)))?;
        Some(Hazard { producer: Some(producer), register, ..Hazard::at(rule, consumer) })
    }

    pub(super) fn aco_clause(&self, rule: &'static Rule, consumer: InstrId) -> Option<Hazard> {
        let (draft, newcomer) = (self.draft, &self.draft[consumer]);
        let mut found = None;
        walk_back(draft, Place::Before(consumer), Paths::All, (), |id, (), trail| {
            let member = &draft[id];
            if !member.is(Trait::Smem) {
                return if member.wait_states() == 0 { Step::Continue } else { Step::Stop };
            }
            let register = overlap(member.results(), newcomer, true)
                .or_else(|| overlap(newcomer.results(), member, true));
            if found.is_none()
                && (register.is_some()
                    || [member, newcomer].iter().any(|each| each.results().next().is_none()))
            {
                found = Some(Hazard {
                    producer: Some(id),
                    register,
                    path: trail.blocks(),
                    ..Hazard::at(rule, consumer)
                });
            }
            Step::Continue
        });
        found
    }

    /// The breach's `present` is the value that the load's field should have.
    pub(super) fn parameter_load(&self, rule: &'static Rule, consumer: InstrId) -> Option<Hazard> {
        let (draft, target) = (self.draft, self.draft.target());
        let probes = self.probes(rule, &draft[consumer]);
        let mut nearest = Hazard { present: PARAMETER_LOAD_REACH, ..Hazard::at(rule, consumer) };
        let mut trans_anywhere = None;
        let paths = if self.as_llvm() { Paths::FirstToArrive } else { Paths::All };
        walk_back(
            draft,
            Place::Before(consumer),
            paths,
            (0, false),
            |id, (distance, has_trans), trail| {
                let instruction = &draft[id];
                if instruction.is(Trait::Trans) {
                    (*has_trans, trans_anywhere) = (true, trans_anywhere.or(Some(id)));
                }
                if let Some((_, register)) =
                    self.link(instruction, &probes).filter(|_| instruction.is(Trait::Valu))
                {
                    let present = if *has_trans { 0 } else { *distance };
                    if present < nearest.present {
                        let (producer, register) = (Some(id), Some(register));
                        nearest = Hazard {
                            producer,
                            register,
                            present,
                            path: trail.blocks(),
                            ..Hazard::at(rule, consumer)
                        };
                    }
                    return Step::Stop;
                }
                *distance += rule.measure(instruction, target);
                let has_expired = *distance >= PARAMETER_LOAD_REACH
                    || rule.is_ended_by(instruction, target, self.accepts_any_cure);
                if has_expired { Step::Stop } else { Step::Continue }
            },
        );
        if trans_anywhere.is_some() && self.as_llvm() {
            nearest.present = 0;
            nearest.producer = nearest.producer.or(trans_anywhere);
        }
        // A compiler sets the field whatever it was; elsewhere only too large a value is a fault.
        let field = draft[consumer].field(Role::WaitVdst).unwrap_or(0);
        let is_wrong =
            if self.accepts_any_cure { field > nearest.present } else { field != nearest.present };
        is_wrong.then_some(Hazard { needed: nearest.present + 1, ..nearest })
    }

    /// One source written before a scalar write of EXEC and one after it, all close together.
    pub(super) fn partial_forwarding(
        &self,
        rule: &'static Rule,
        consumer: InstrId,
    ) -> Option<Hazard> {
        /// The most vector instructions between the later write and the reader.
        const AFTER: u32 = 4;
        /// The most vector instructions between the two writes.
        const BETWEEN: u32 = 2;

        /// Positions count the vector instructions passed on the way back.
        #[derive(Clone, Default, PartialEq, Eq, Hash)]
        struct Progress {
            position: u32,
            /// A bit for each source whose latest write has been passed.
            written: u32,
            later_write: Option<u32>,
            is_past_exec: bool,
        }

        let (draft, target) = (self.draft, self.draft.target());
        // LLVM also counts the part of a destination that is merely kept; ACO does not.
        let is_kept = |each: &Operand| each.presence == Presence::Tied && each.role == Role::Other;
        let is_source = |each: &&Operand| {
            each.is_explicit() && !each.is_write() && (self.as_llvm() || !is_kept(each))
        };
        let explicit = draft[consumer].operands.iter().filter(is_source);
        let vgprs =
            explicit.map(|each| each.register).filter(|register| register.file() == File::Vgpr);
        let sources: SmallVec<[Register; 4]> = vgprs.sorted().dedup().collect();
        let mut found = None;
        if sources.len() < 2 {
            return None;
        }
        self.surroundings.dead_ends.walk_back(
            (std::ptr::from_ref(rule), self.accepts_any_cure, &sources),
            draft,
            Place::Before(consumer),
            Progress::default(),
            |id, progress, trail| {
                let instruction = &draft[id];
                let last_chance = progress.later_write.map_or(AFTER, |later| later + 1 + BETWEEN);
                if progress.position > last_chance
                    || rule.is_ended_by(instruction, target, self.accepts_any_cure)
                {
                    return Step::Stop;
                }
                if instruction.is(Trait::Valu) {
                    for (index, source) in sources.iter().enumerate() {
                        if progress.written >> index & 1 == 0 && instruction.writes(*source) {
                            if progress.is_past_exec {
                                let (producer, register) = (Some(id), Some(*source));
                                found = Some(Hazard {
                                    producer,
                                    register,
                                    path: trail.blocks(),
                                    ..Hazard::at(rule, consumer)
                                });
                                return Step::Found;
                            }
                            progress.written |= 1 << index;
                            progress.later_write = progress.later_write.or(Some(progress.position));
                        }
                    }
                    progress.position += 1;
                } else if instruction.is(Trait::Salu) && instruction.writes(Register::EXEC) {
                    progress.is_past_exec = progress.later_write.is_some();
                }
                Step::Continue
            },
        );
        found
    }
}

/// The first of `registers` that `instruction` reads, or with `or_writes` touches at all.
fn overlap(
    mut registers: impl Iterator<Item = Register>,
    instruction: &Instruction,
    or_writes: bool,
) -> Option<Register> {
    registers.find_map(|register| {
        let mut operands =
            instruction.operands.iter().filter(|operand| or_writes || !operand.is_write());
        operands.find_map(|operand| operand.register.intersection(register))
    })
}
