//! All that can be done with a file's bytes, for `fuzz/run` and for the seeded tests below.
//! Nothing may panic, and every refusal has a message.

use std::fmt::Display;

use crate::diff::Rerun;
use crate::engine::{Policy, Settings};
use crate::input::Input;
use crate::lesson::{Handout, Lesson};
use crate::load::{self, Loaded, Options};
use crate::model::occupancy::{Occupancy, Overrides};
use crate::report::{CheckReport, Criteria, ExplainReport};
use crate::timeline::Timeline;
use crate::trace::{self, Trace};
use crate::{ir, rewrite};

const TARGETS: [&str; 8] =
    ["gfx600", "gfx803", "gfx90a", "gfx950", "gfx1010", "gfx1100", "gfx1200", "gfx1250"];

fn accepted<T>(outcome: Result<T, impl Display>) -> Option<T> {
    outcome.inspect_err(|error| assert!(!error.to_string().is_empty())).ok()
}

/// Assembly, MIR, a listing or a binary. Its length chooses the options.
pub fn code(bytes: &[u8]) {
    let options = Options::default();
    let open = |options| Input::from_bytes("tests/inputs/k.s", bytes.into(), options);
    let told =
        Options { target: Some(TARGETS[bytes.len() % TARGETS.len()].into()), ..options.clone() };
    let opened = match open(&options) {
        Err(load::Error::NoTarget(_)) => open(&told),
        opened => opened,
    };
    assert!(opened.iter().all(|input| !input.entries().is_empty()));
    let policies = Policy::all();
    let (policy, relax) = (policies[bytes.len() % policies.len()], bytes.len().is_multiple_of(3));
    let settings = Settings { policy, relax, ..Settings::default() };
    accepted(opened.and_then(|input| input.map(|loaded| analyse(loaded, settings), |_, _| {})));
}

fn analyse(loaded: &Loaded, settings: Settings) {
    for function in &loaded.program.functions {
        let timeline = Timeline::new(function.clone(), settings);
        CheckReport::of(
            timeline.analysis(),
            &Criteria { shown_in_full: usize::MAX, ..Criteria::default() },
        );
        ExplainReport::of(timeline.analysis()).to_string();
        Occupancy::of(function, Overrides::default()).waves_per_eu();
        trace::Function::of(&timeline);
        accepted(rewrite::rewrite(timeline.draft()));
    }
}

/// A saved trace.
pub fn trace(bytes: &[u8]) {
    let Some(trace) = accepted(Trace::read(bytes.into())) else { return };
    for function in &trace.functions {
        function.steps().into_iter().for_each(|row| drop(function.counters_before(row)));
    }
    let rerun = Rerun::of(&trace);
    trace::report::Report::of(&trace, rerun.disagreement().is_none()).to_string();
    rerun.diff().map(|diff| diff.to_string());
}

/// A teacher's own lesson.
pub fn lesson(bytes: &[u8]) {
    let (text, _) = ir::TextEncoding::decode(bytes.into());
    let Some(lesson) = accepted(Lesson::parse("own", &text)) else { return };
    accepted(lesson.exercises()).map(|exercises| Handout::of(&lesson, &exercises).to_string());
}

/// For every property test, so that each run tries the same cases.
#[cfg(test)]
pub(crate) fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::test_runner::Config { cases, rng_seed, failure_persistence: None, ..<_>::default() }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::{Index, select};
    use walkdir::WalkDir;

    /// One of the files under these paths, with some bytes replaced by pieces from elsewhere in it.
    fn mangled(paths: &[&str]) -> impl Strategy<Value = Vec<u8>> + use<> {
        let files = paths.iter().flat_map(|path| WalkDir::new(path).sort_by_file_name());
        let files = files.filter_map(|entry| std::fs::read(entry.unwrap().path()).ok());
        let edit = (any::<[Index; 2]>(), 0..12_usize, 0..12_usize, any::<Option<u8>>());
        let edits = prop::collection::vec(edit, 1..4);
        (select(Vec::from_iter(files)), edits).prop_map(|(original, edits)| {
            let mut bytes = original.clone();
            for (places, removed, added, byte) in edits {
                let [to, from] = places.map(|place| place.index(original.len()));
                let piece = original[from..].iter().copied().take(added).chain(byte);
                bytes.splice(to.min(bytes.len())..(to + removed).min(bytes.len()), piece);
            }
            bytes
        })
    }

    proptest! {
        #![proptest_config(crate::fuzz::seeded(500))]

        #[test]
        fn damaged_code_is_analysed_or_refused(bytes in mangled(&["tests/filetests"])) {
            super::code(&bytes);
        }

        #[test]
        fn damaged_macros_listings_and_binaries_are_too(bytes in mangled(&["tests/inputs"])) {
            super::code(&bytes);
        }

        #[test]
        fn a_damaged_trace_is_replayed_or_refused(bytes in mangled(&["tests/traces/version-1.ron"])) {
            super::trace(&bytes);
        }

        #[test]
        fn a_damaged_lesson_is_played_or_refused(bytes in mangled(&["assets/lessons"])) {
            super::lesson(&bytes);
        }
    }
}
