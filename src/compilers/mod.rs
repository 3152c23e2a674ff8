//! What compilers insert: LLVM's two passes, steered by a [`Profile`].

pub(crate) mod hazards;
mod policy;
mod profile;
pub(crate) mod waits;

pub(crate) use self::policy::Policy;
pub(crate) use self::profile::{Habit, Profile, RegisterWaits};
