//! What a user can ask to have inserted. The records are in `assets/rules/profiles.ron`.

use std::fmt;
use std::sync::LazyLock;

use itertools::Itertools;
use serde::Deserialize;

use super::profile::{Flush, Profile, RegisterWaits};
use crate::flow::Function;
use crate::ir::{Compiler, Listing};
use crate::isa::{Generation, Target, embedded};
use crate::model::hazards::Authority;

static RECORDS: LazyLock<Records> = LazyLock::new(|| {
    embedded("rules/profiles.ron", include_str!("../../assets/rules/profiles.ron"))
});

static POLICIES: LazyLock<Vec<Policy>> =
    LazyLock::new(|| RECORDS.policies.iter().map(Policy).collect());

#[derive(Deserialize)]
struct Records {
    compilers: Vec<Version>,
    policies: Vec<Record>,
}

/// One version of a compiler.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Version {
    name: String,
    /// Code from this compiler is judged by the last of its versions that is no newer than the
    /// code, or else by the first.
    stands_for: Option<Compiler>,
    release: Option<u32>,
    /// The last generation that it knows, and what to call that.
    newest_target: Option<(Generation, String)>,
    profile: Profile,
}

#[derive(Debug, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
struct Record {
    /// Stable: scripts and traces use it.
    name: String,
    summary: String,
    derivation: Derivation,
}

/// How a policy's profile follows from the compilers'. All but the first begin with the
/// [corrected](Profile::corrected) profile of the compiler that made the code.
#[derive(Debug, PartialEq, Eq, Deserialize)]
enum Derivation {
    Exactly(String),
    Corrected,
    Flushing(Flush),
    WithHazardsOf(String),
    /// The compiler's rules place only what the model has no view of.
    ModelAlone,
}

/// What to insert. The hardware model, which says what is needed, is the same under all of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Policy(&'static Record);

fn version(is_it: impl Fn(&Version) -> bool) -> &'static Version {
    let found = RECORDS.compilers.iter().find(|each| is_it(each));
    found.expect("assets/rules/profiles.ron has a profile for every compiler")
}

/// The version whose habits a function is expected to follow.
fn maker(listing: &Listing) -> &'static Version {
    let is_own = |each: &Version| each.stands_for == Some(listing.compiler);
    let mut newest_first = RECORDS.compilers.iter().rev().filter(|each| is_own(each));
    let stated = newest_first.find(|each| each.release <= listing.llvm_release);
    stated.unwrap_or_else(|| version(is_own))
}

impl Policy {
    pub fn all() -> &'static [Self] {
        &POLICIES
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::all().iter().copied().find(|policy| policy.name() == name)
    }

    /// The default, and what `check` holds code against.
    pub fn safe() -> Self {
        Self::named("safe").expect("assets/rules/profiles.ron has the default")
    }

    /// The LLVM that an explanation tells a difference from, with its name.
    pub fn reference(listing: &Listing) -> (Self, &'static str) {
        let exactly = |policy: &Self| match &policy.0.derivation {
            Derivation::Exactly(name) => Some((*policy, name.as_str())),
            _ => None,
        };
        let is_maker = |(_, name): &(Self, &str)| *name == maker(listing).name;
        let found = Self::all().iter().filter_map(exactly).find_or_first(is_maker);
        found.expect("assets/rules/profiles.ron has LLVM 22")
    }

    pub fn name(self) -> &'static str {
        &self.0.name
    }

    pub fn summary(self) -> &'static str {
        &self.0.summary
    }

    pub fn profile(self, function: &Function) -> Profile {
        let named = |name: &str| version(|each| each.name == name).profile;
        let (listing, maker) = (&function.listing, maker(&function.listing));
        let is_outdated = maker.release.is_some() && listing.llvm_release > maker.release;
        let safe = Profile { is_outdated, ..maker.profile.corrected() };
        match &self.0.derivation {
            Derivation::Exactly(name) => named(name),
            Derivation::Corrected => safe,
            Derivation::Flushing(flush) => Profile { flush: *flush, ..safe },
            Derivation::WithHazardsOf(name) => Profile { hazards: named(name).hazards, ..safe },
            Derivation::ModelAlone => Profile {
                register_waits: RegisterWaits::Model,
                flush: Flush::Never,
                hazards: Authority::MODEL,
                ..safe
            },
        }
    }

    /// Why it cannot be used for this target, if it cannot.
    pub fn refusal(self, target: &Target) -> Option<String> {
        let (Derivation::Exactly(name) | Derivation::WithHazardsOf(name)) = &self.0.derivation
        else {
            return None;
        };
        let (newest, called) = version(|each| each.name == *name).newest_target.as_ref()?;
        (target.generation() > *newest).then(|| {
            format!("--policy {self} knows no target after {called}, and this is {target}")
        })
    }
}

impl Default for Policy {
    fn default() -> Self {
        Self::safe()
    }
}

impl fmt::Display for Policy {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.name())
    }
}
