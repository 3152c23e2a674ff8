//! What the hardware needs, and how long it takes. Nothing here knows what any compiler does.

pub(crate) mod evidence;
pub(crate) mod hardware;
pub(crate) mod hazards;
pub(crate) mod lds;
pub(crate) mod occupancy;
pub(crate) mod pattern;
pub(crate) mod possible;
pub(crate) mod register_map;
pub(crate) mod stalls;
mod wait_rule;

pub(crate) use self::wait_rule::WaitRule;
