//! A second opinion, for the tests: follows each concrete path forwards.
//!
//! It shares no logic with the scoreboard, the hardware model or the hazard search, only the records
//! of the rules and what their fields mean. It has no joins and no summaries, so it is exponential.

mod counters;
mod hazards;
mod paths;
mod records;
mod wave;
