//! A hazard as a record. The records are in `assets/rules/hazards.ron`.

use std::sync::LazyLock;

use enumset::{EnumSet, EnumSetType};
use serde::{Deserialize, Serialize};

use crate::ir::Instruction;
use crate::isa::{DepctrField, Register, Role, Target, Trait, embedded};
use crate::model::evidence::Evidence;
use crate::model::pattern::{Operands, Pattern, Targets};

static RULES: LazyLock<Vec<Rule>> = LazyLock::new(|| {
    let mut rules: Vec<Rule> =
        embedded("rules/hazards.ron", include_str!("../../../assets/rules/hazards.ron"));
    for rule in &mut rules {
        rule.reach = rule.distance.as_ref().and_then(Distance::most);
        if rule.asked_by.remove(Authority::Hardware) {
            rule.asked_by |= rule.standing();
        }
    }
    rules
});

/// A consumer must not follow a producer too closely. The rule knows nothing of how the code
/// between them is searched.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Rule {
    /// Stable: scripts and `--allow` use it.
    pub name: String,
    pub targets: Targets,
    /// A record says `Hardware` of any rule about the chip. Its evidence decides how much of that
    /// is [`Authority::Hardware`] and how much [`Authority::Unproven`].
    #[serde(default = "hardware_and_llvm")]
    pub asked_by: EnumSet<Authority>,
    pub consumer: Pattern,
    pub producer: Option<Pattern>,
    /// Operands of the consumer and of the producer, one pair of which must overlap. Without any,
    /// registers do not matter.
    #[serde(default)]
    pub links: Vec<(Operands, Operands)>,
    /// Looks past a producer whose register is exactly the consumer's.
    #[serde(default)]
    pub ignores_identical: bool,
    pub between: Option<Between>,
    #[serde(default)]
    pub counting: Measure,
    /// How far apart they must be. Without one, no distance is enough.
    pub distance: Option<Distance>,
    #[serde(skip)]
    reach: Option<u32>,
    /// An instruction between them that removes the hazard.
    pub ended_by: Option<Pattern>,
    /// The same, but known from another compiler and so not found by LLVM.
    pub also_ended_by: Option<Pattern>,
    #[serde(default)]
    pub cure: Cure,
    /// Names the code for a rule that the matcher cannot run.
    pub special: Option<Special>,
    pub used_in_order: Option<UsedInOrder>,
    #[serde(default)]
    pub llvm: LlvmSearch,
    pub why: String,
    pub evidence: Evidence,
}

#[derive(Debug, EnumSetType, Serialize, Deserialize)]
#[enumset(serialize_repr = "list")]
pub(crate) enum Authority {
    /// The hardware model, where the evidence proves the rule. Breaking it is an error.
    Hardware,
    /// The hardware model, where it does not.
    Unproven,
    Llvm,
    /// What LLVM 23 asks for beyond LLVM 22.
    Llvm23,
    Aco,
    Aco2019,
}

impl Authority {
    pub const MODEL: EnumSet<Self> = enumset::enum_set!(Self::Hardware | Self::Unproven);
    pub const LLVM: EnumSet<Self> = enumset::enum_set!(Self::Llvm | Self::Llvm23);
}

fn hardware_and_llvm() -> EnumSet<Authority> {
    Authority::Hardware | Authority::Llvm
}

/// Where shipped code shows that a result arrives register by register, ahead of the figure that
/// the manual gives for the whole of it. A use that keeps to this pace is not proved wrong.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct UsedInOrder {
    pub producer: Pattern,
    /// The vector instructions before the first register; each later register takes one more.
    pub after: u32,
}

/// A condition on the instructions between producer and consumer.
#[derive(Debug, Deserialize)]
pub(crate) enum Between {
    AtLeastOne(Pattern),
    AtMostOne(Pattern),
}

#[derive(Debug, Default, Deserialize)]
pub(crate) enum Measure {
    #[default]
    WaitStates,
    /// Only such instructions count, one each; with what to call one.
    Only(String, Pattern),
}

#[derive(Debug, Deserialize)]
pub(crate) enum Distance {
    Fixed(u32),
    /// The first that applies; with none, there is no hazard.
    Cases(Vec<Case>),
}

impl Distance {
    fn most(&self) -> Option<u32> {
        match self {
            Self::Fixed(states) => Some(*states),
            Self::Cases(cases) => cases.iter().map(|case| case.states.most()).max(),
        }
    }
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Case {
    /// LLVM goes on to the next case.
    #[serde(default)]
    pub unknown_to_llvm: bool,
    /// About the producer.
    #[serde(default)]
    pub when: Pattern,
    /// About the consumer.
    #[serde(default)]
    into: Pattern,
    /// The consumer's operands through which the two are linked.
    through: Option<Operands>,
    same: Option<Same>,
    pub states: States,
}

/// What producer and consumer have in common.
#[derive(Clone, Copy, Debug, Deserialize)]
enum Same {
    Registers,
    Opcode,
    /// The opcode, whichever kind of register it works on.
    Operation,
}

#[derive(Clone, Copy, Debug, Deserialize)]
pub(crate) enum States {
    Fixed(u32),
    /// The producer's passes, plus this.
    Passes(i32),
}

impl States {
    const MOST_PASSES: u32 = 16;

    fn given(self, passes: u32) -> u32 {
        match self {
            Self::Fixed(states) => states,
            Self::Passes(more) => passes.saturating_add_signed(more),
        }
    }

    pub fn most(self) -> u32 {
        self.given(Self::MOST_PASSES)
    }
}

#[derive(Debug, Default, Deserialize)]
pub(crate) enum Cure {
    #[default]
    Nop,
    VNop,
    /// A wait for these ALU counters.
    Depctr(Vec<DepctrField>),
    /// A wait for all of them.
    Idle,
    /// A wait until memory instructions have read their sources, in the consumer's own field if
    /// it has one.
    SourceWait,
    /// That wait, as an instruction before the consumer and another after it.
    SourceWaitAround,
    StoreWait,
    ScalarNop,
    /// A move of the consumer's first source onto itself.
    MoveFirstSource,
    /// The distance, written into this field of the consumer.
    Field(Role),
    /// The rule's own code makes the edits.
    Rewrite,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub(crate) enum Special {
    /// The consumer always needs the cure.
    Always,
    Clause(Trait),
    AcoClause,
    ParameterLoad,
    PartialForwarding,
    MaskRead,
    MaskWrite,
    Shift64,
    ExportPriority,
    WatchedSgpr,
}

/// Where LLVM's search for this rule departs from a plain one.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct LlvmSearch {
    /// The targets on which it looks at all.
    pub only_on: Targets,
    /// How far it goes, if not exactly as far as the distance.
    pub look_back: Option<u32>,
    pub blames: Blame,
    /// One search for all of the consumer's operands, rather than one for each.
    pub together: bool,
    /// One search for each case; the first to find anything decides.
    pub case_by_case: bool,
    /// It visits a block again when another path gets there in another state.
    pub all_paths: bool,
    /// A profile may put the cure before a loop.
    pub hoists: bool,
    /// It is off unless the function has both LDS and vector memory accesses outside bundles.
    pub needs_both_unbundled: bool,
}

/// The instruction whose passes set the distance. The distance present is always the nearest's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
pub(crate) enum Blame {
    /// The last producer that the search found.
    #[default]
    LastFound,
    /// The last instruction of the producer's kind that it came by, linked or not.
    LastSeen,
    /// The slowest of those.
    SlowestSeen,
}

impl Rule {
    pub fn all() -> &'static [Self] {
        &RULES
    }

    /// Whether its evidence proves every breach, none, or some.
    fn standing(&self) -> EnumSet<Authority> {
        let proofs = || self.evidence.0.iter().filter(|source| source.by.is_proof());
        if proofs().any(|source| source.is_general()) && self.used_in_order.is_none() {
            Authority::Hardware.into()
        } else if proofs().next().is_none() {
            Authority::Unproven.into()
        } else {
            Authority::MODEL
        }
    }

    /// The greatest distance that any pair can need; `None` if no distance is enough.
    pub fn reach(&self) -> Option<u32> {
        self.reach
    }

    /// The distance that this pair needs, which is 1 for a rule that no distance satisfies. Without
    /// a consumer, the most that any could need.
    pub fn needed(
        &self,
        producer: &Instruction,
        consumer: Option<(&Instruction, Option<Register>)>,
        target: &Target,
        authority: Authority,
    ) -> u32 {
        let cases = match &self.distance {
            None => return 1,
            Some(Distance::Fixed(states)) => return *states,
            Some(Distance::Cases(cases)) => {
                let known = cases
                    .iter()
                    .filter(|case| !Authority::LLVM.contains(authority) || !case.unknown_to_llvm);
                known.filter(|case| case.when.matches(producer, target))
            }
        };
        let states = |case: &Case| case.states.given(producer.passes(target));
        let mut most = 0;
        for case in cases {
            let applies = match consumer {
                Some((consumer, register)) => {
                    let is_same = |same| match same {
                        Same::Registers => producer.register(Role::Dst) == register,
                        Same::Opcode => producer.opcode == consumer.opcode,
                        Same::Operation => {
                            producer.opcode.operation() == consumer.opcode.operation()
                        }
                    };
                    let is_link = |operands: &Operands| {
                        operands.of(consumer, None).any(|each| Some(each) == register)
                    };
                    case.into.matches(consumer, target)
                        && case.same.is_none_or(is_same)
                        && case.through.as_ref().is_none_or(is_link)
                }
                None => {
                    most = most.max(states(case));
                    matches!(case.into, Pattern::Always)
                        && case.same.is_none()
                        && case.through.is_none()
                }
            };
            if applies {
                return most.max(states(case));
            }
        }
        most
    }

    /// Whether it is about what the producer writes, and not only about what that reads.
    pub fn awaits_result(&self) -> bool {
        self.links.is_empty() || self.links.iter().any(|(_, theirs)| theirs.are_written())
    }

    /// Whether enough wait states satisfy it.
    pub fn is_timed(&self) -> bool {
        self.distance.is_some() && matches!(self.counting, Measure::WaitStates)
    }

    /// What this instruction adds to the distance.
    pub fn measure(&self, instruction: &Instruction, target: &Target) -> u32 {
        match &self.counting {
            _ if self.distance.is_none() => 0,
            Measure::WaitStates => instruction.wait_states(),
            Measure::Only(_, counted) => counted.matches(instruction, target).into(),
        }
    }

    /// `accepts_any_cure` also accepts what only other compilers do.
    pub fn is_ended_by(
        &self,
        instruction: &Instruction,
        target: &Target,
        accepts_any_cure: bool,
    ) -> bool {
        let also = self.also_ended_by.as_ref().filter(|_| accepts_any_cure);
        self.ended_by.iter().chain(also).any(|pattern| pattern.matches(instruction, target))
    }
}

impl PartialEq for Rule {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}
