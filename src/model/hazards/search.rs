//! One authority's search for the breach of a rule, and what it needs to know of the whole function.

use std::cell::OnceCell;

use super::rule::Authority;
use super::walk::DeadEnds;
use crate::flow::{Draft, Function};
use crate::isa::{Feature, Generation, Register, Target, Trait, Traits};
use crate::values::Runs;

/// What rules ask about the function as a whole.
pub(crate) struct Surroundings {
    strictest: Target,
    pub(super) has_lds_and_vmem_unbundled: bool,
    /// The two SGPRs that VCC lives in, if the file says how many are allocated.
    pub vcc_home: Option<Register>,
    /// Whether it names each vector register; `None` if it has a callee, which may use any.
    vectors_used: OnceCell<Option<Vec<bool>>>,
    pub(super) dead_ends: DeadEnds,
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
            strictest: function.target.at_its_strictest(),
            vectors_used: OnceCell::new(),
            dead_ends: DeadEnds::default(),
            has_lds_and_vmem_unbundled: function.target.has(Feature::LdsBranchVmemWarHazard)
                && has_unbundled(Trait::Ds | Trait::LdsDma)
                && has_unbundled(Trait::Vmem.into()),
            vcc_home: allocated.and_then(|count| Register::numbered("s", count - 2, 2)),
        }
    }

    /// For after an edit that may bring a producer into reach. Most cures cannot.
    pub fn forget_searches(&mut self) {
        self.dead_ends = DeadEnds::default();
    }
}

/// One authority's way of looking for hazards in a draft.
pub(crate) struct Search<'a, 'f> {
    pub draft: &'a Draft<'f>,
    pub surroundings: &'a Surroundings,
    pub authority: Authority,
    /// Whether to accept any cure that works, rather than only those that LLVM would.
    pub accepts_any_cure: bool,
    /// With these, it passes over a producer from which none of them comes in time.
    pub runs: Option<&'a Runs<'f>>,
}

impl<'a, 'f> Search<'a, 'f> {
    pub fn new(
        draft: &'a Draft<'f>,
        surroundings: &'a Surroundings,
        authority: Authority,
        accepts_any_cure: bool,
    ) -> Self {
        Self { draft, surroundings, authority, accepts_any_cure, runs: None }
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
        Authority::LLVM.contains(self.authority)
    }

    pub fn as_model(&self) -> bool {
        Authority::MODEL.contains(self.authority)
    }

    /// The target as this authority sees it.
    pub fn target(&self) -> &Target {
        if self.as_model() { &self.surroundings.strictest } else { self.draft.target() }
    }
}
