//! One asker's search for the breach of a rule, and what it needs to know of the whole function.

use std::cell::OnceCell;

use smallvec::SmallVec;

use super::Hazard;
use super::rule::{Asker, Rule, Special};
use super::walk::DeadEnds;
use crate::flow::{BlockId, Change, Draft, Function, InstrId, Place};
use crate::ir::{Compiler, Synthetic};
use crate::isa::{Feature, Generation, Register, Role, Target, Trait, Traits, WaitForm};

/// What rules ask about the function as a whole.
pub(super) struct Surroundings {
    pub is_text: bool,
    strictest: Target,
    has_lds_and_vmem_unbundled: bool,
    /// The two SGPRs that VCC lives in, if the file says how many are allocated.
    pub vcc_home: Option<Register>,
    /// Whether it names each vector register; `None` if it has a callee, which may use any.
    vectors_used: OnceCell<Option<Vec<bool>>>,
    pub dead_ends: DeadEnds,
}

impl Surroundings {
    pub fn of(function: &Function) -> Self {
        let has_unbundled = |wanted: Traits| {
            let mut in_clause = 0;
            function.instructions.iter().any(|each| {
                let is_bundled = each.is(Trait::Bundled) || in_clause > 0;
                in_clause = if each.is(Trait::Clause) {
                    (each.immediate() & 63) + 1
                } else {
                    in_clause.max(1) - 1
                };
                each.is(wanted) && !is_bundled
            })
        };
        let granule = if function.target.generation() >= Generation::Gfx8 { 16 } else { 8 };
        let stated = function
            .attributes
            .get(".amdhsa_next_free_sgpr")
            .and_then(|count| count.parse::<u16>().ok());
        let allocated = stated.map(|count| (u32::from(count) + 2).next_multiple_of(granule));
        Self {
            is_text: function.is_assembly(),
            strictest: function.target.at_its_strictest(),
            vectors_used: OnceCell::new(),
            dead_ends: DeadEnds::default(),
            has_lds_and_vmem_unbundled: function.target.has(Feature::LdsBranchVmemWarHazard)
                && has_unbundled(Trait::Ds | Trait::LdsDma)
                && has_unbundled(Trait::Vmem.into()),
            vcc_home: allocated.and_then(|count| Register::numbered("s", count - 2, 2)),
        }
    }
}

/// One asker's way of looking for hazards in a draft.
pub(super) struct Search<'a, 'f> {
    pub draft: &'a Draft<'f>,
    pub surroundings: &'a Surroundings,
    pub asker: Asker,
    /// Whether to credit any cure that works, rather than only those that LLVM would.
    pub equivalents: bool,
}

impl<'a, 'f> Search<'a, 'f> {
    pub fn new(
        draft: &'a Draft<'f>,
        surroundings: &'a Surroundings,
        asker: Asker,
        equivalents: bool,
    ) -> Self {
        Self { draft, surroundings, asker, equivalents }
    }

    /// Whether the function or a callee may touch this 32-bit vector register.
    pub fn is_used(&self, register: Register) -> bool {
        let code = &self.draft.function.instructions;
        let used = self.surroundings.vectors_used.get_or_init(|| {
            if code.iter().any(|each| each.is(Trait::Call)) {
                return None;
            }
            let mut used = vec![false; Register::VECTOR_COUNT];
            let registers = code.iter().flat_map(|each| &each.operands).map(|each| each.register);
            let vectors = registers.filter(|each| each.is_vector());
            vectors.flat_map(Register::dword_range).for_each(|place| used[place as usize] = true);
            Some(used)
        });
        let place = register.dword_range().start as usize;
        used.as_ref().is_none_or(|used| used.get(place) == Some(&true))
    }

    pub fn as_llvm(&self) -> bool {
        self.asker == Asker::Llvm
    }

    pub fn as_model(&self) -> bool {
        Asker::MODEL.contains(self.asker)
    }

    /// The target as this asker sees it.
    pub fn target(&self) -> &Target {
        if self.as_model() { &self.surroundings.strictest } else { self.draft.target() }
    }

    /// The worst breach of `rule` by an instruction that matches its consumer.
    pub fn check(&self, rule: &'static Rule, id: InstrId) -> Option<Hazard> {
        if !self.looks_for(rule) {
            return None;
        }
        let hazard = match rule.special {
            None => self.plain(rule, id),
            Some(Special::Always) => self.always(rule, id),
            Some(Special::Clause(kind)) => self.clause(rule, id, &self.run_before(id, kind)),
            Some(Special::AcoClause) => self.aco_clause(rule, id),
            Some(Special::ParameterLoad) => self.parameter_load(rule, id),
            Some(Special::PartialForwarding) => self.partial_forwarding(rule, id),
            Some(Special::MaskRead) => self.mask_read(rule, id),
            Some(Special::MaskWrite) => self.mask_write(rule, id),
            Some(Special::Shift64) => self.shift64(rule, id),
            Some(Special::ExportPriority) => self.export_priority(rule, id),
            Some(Special::WatchedSgpr) => None,
        };
        let is_own = |hazard: &Hazard| {
            !self.as_model() || self.is_proven(hazard) == (self.asker == Asker::Hardware)
        };
        hazard.filter(is_own).map(|hazard| Hazard { asker: self.asker, ..hazard })
    }

    fn looks_for(&self, rule: &Rule) -> bool {
        let listing = &self.draft.function.listing;
        let llvm_has_it = rule.llvm.only_on.include(self.draft.target());
        match self.asker {
            Asker::Llvm => {
                llvm_has_it
                    && (!rule.llvm.needs_both_unbundled
                        || self.surroundings.has_lds_and_vmem_unbundled)
            }
            // Without proof, LLVM's own output is not faulted on chips where LLVM does without.
            Asker::Unproven => {
                llvm_has_it || listing.compiler != Compiler::Llvm || !listing.is_compiled()
            }
            Asker::Hardware | Asker::Aco | Asker::Aco2019 => true,
        }
    }

    fn is_proven(&self, hazard: &Hazard) -> bool {
        hazard.rule.evidence.proves(hazard.breach(self.draft))
            && self.keeps_pace(hazard) != Some(true)
    }

    /// Whether the consumer goes no further into the result than shipped code does by then.
    fn keeps_pace(&self, hazard: &Hazard) -> Option<bool> {
        let (draft, pace) = (self.draft, hazard.rule.used_in_order.as_ref()?);
        let (producer, consumer) = (&draft[hazard.producer?], &draft[hazard.consumer]);
        let passed = hazard.between(draft).into_iter().filter(|id| draft[*id].is(Trait::Valu));
        let ready = (passed.count() + 1).checked_sub(pace.after as usize)?;
        let mut late = producer.register(Role::Dst)?.dwords().skip(ready);
        Some(
            pace.producer.matches(producer, self.target())
                && consumer.is(Trait::Valu)
                && !late.any(|register| consumer.reads(register) || consumer.writes(register)),
        )
    }

    /// The instructions of this kind directly before `id`, newest first. As in LLVM they are taken
    /// in layout order, and the pass's own hazard waits do not end the run.
    fn run_before(&self, id: InstrId, kind: Trait) -> SmallVec<[InstrId; 8]> {
        /// How many instructions LLVM remembers, in a function without AGPRs and with them.
        const SHORT: usize = 5;
        const LONG: usize = 19;
        let draft = self.draft;
        let earlier_blocks = (0..draft.block_of(id).0)
            .rev()
            .flat_map(|block| draft.preceding(Place::End(BlockId(block))));
        let is_remembered = |each: &InstrId| match draft.change(*each) {
            Some(Change::Inserted(Synthetic::Wait(WaitForm::Depctr, _))) => self.equivalents,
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
}
