use std::path::Path;

use itertools::Itertools;
use proptest::prelude::*;

use super::report::Report;
use super::*;
use crate::diff::Rerun;
use crate::engine::Settings;
use crate::input::Input;
use crate::timeline::{RowId, Timeline};

/// Saved from the debugger by the first release. It is never recorded again.
const FIRST: &str = include_str!("../../tests/traces/version-1.ron");
/// Likewise, by the first release that knew `too-weak`.
const SECOND: &str = include_str!("../../tests/traces/version-2.ron");

fn timeline(path: &str) -> Timeline {
    let input = Input::open(Path::new(path), &<_>::default()).unwrap();
    Timeline::new(input.load(0).unwrap().program.functions.remove(0), Settings::default())
}

fn recorded(timeline: &Timeline) -> Trace {
    let options = Options::of(&<_>::default(), Settings::default());
    Trace::new(&timeline.function().listing, options, vec![Function::of(timeline)])
}

fn refusal(text: &str) -> String {
    Trace::read(text.into()).unwrap_err().to_string()
}

#[test]
fn a_trace_of_version_1_shows_what_it_always_has() {
    let trace = Trace::read(FIRST.into()).unwrap();
    let report = Report::of(&trace, true).to_string();
    insta::assert_snapshot!(anstream::adapter::strip_str(&report).to_string());
    assert_eq!(trace.functions[0].steps().len(), 27);
}

#[test]
fn a_trace_of_version_2_shows_the_files_text_and_the_cure() {
    let report = Report::of(&Trace::read(SECOND.into()).unwrap(), true).to_string();
    let report = anstream::adapter::strip_str(&report).to_string();
    assert!(report.contains("s_waitcnt vmcnt(1)  [too-weak]  → s_waitcnt vmcnt(0)"), "{report}");
    assert!(report.contains("s_nop 0  [too-weak]  → s_nop 1"), "{report}");
}

#[test]
fn that_version_1_knew_no_too_weak_is_no_disagreement() {
    let mut trace = recorded(&timeline("samples/lds_dma_race.s"));
    let function = &mut trace.functions[0];
    function.rows.iter_mut().for_each(|row| row.written = None);
    for decision in function.decisions.iter_mut().filter(|each| !each.cure.is_empty()) {
        (decision.verdict, decision.cure) = ("required".into(), Vec::new());
    }
    assert!(Rerun::of(&trace).disagreement().is_some());
    trace.version = 1;
    let trace = Trace::read(trace.to_text().unwrap().into()).unwrap();
    assert_eq!(Rerun::of(&trace).disagreement(), None);
    let report = anstream::adapter::strip_str(&Report::of(&trace, true).to_string()).to_string();
    assert!(report.contains("s_waitcnt lgkmcnt(6)  [required, changed]  → s_waitcnt lgkmcnt(4)"));
}

#[test]
fn a_fresh_trace_reads_back_and_this_version_agrees_with_it() {
    let mut trace = recorded(&timeline("tests/debugger/dot.s"));
    let note = "\"quoted\", \\ ),\n\u{1b}[31m 漢".into();
    trace.functions[0].walk.bookmarks.push(Bookmark { row: 3, note });
    let text = trace.to_text().unwrap();
    assert!(!text.contains('\u{1b}'));
    assert_eq!(Trace::read(text.clone().into()).unwrap(), trace);
    let as_windows_saves_it = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    assert_eq!(Trace::read(as_windows_saves_it.into()).unwrap(), trace);
    assert_eq!(Rerun::of(&trace).disagreement(), None);
}

#[test]
fn the_recorded_changes_add_up_to_the_engines_state_at_every_row() {
    for path in ["tests/debugger/dot.s", "tests/debugger/matrix.s", "tests/traces/prefetch.s"] {
        let timeline = timeline(path);
        let (function, target) = (Function::of(&timeline), &timeline.function().target);
        for RowId(row) in timeline.rows.ids() {
            let (state, counters) =
                (timeline.merged_before(RowId(row)), function.counters_before(row));
            for (name, bracket) in
                state.board.brackets.iter().filter(|(it, _)| it.exists_on(target))
            {
                let counter = counters.iter().find(|each| each.name == name.name(target));
                let counter = counter.cloned().unwrap_or_default();
                assert_eq!((counter.lower, counter.upper), (bracket.lower, bracket.upper));
                let live = state.queue(name).into_iter().map(|each| each.score).dedup();
                assert!(counter.pending.iter().map(|it| it.score).dedup().eq(live), "{path} {row}");
            }
        }
    }
}

#[test]
fn another_decision_is_told_but_other_words_are_not() {
    let mut trace = recorded(&timeline("tests/traces/prefetch.s"));
    trace.functions[0].decisions[1].why = "In other words.".into();
    assert_eq!(Rerun::of(&trace).disagreement(), None);
    trace.functions[0].decisions[1].effect = Some(Effect::Counts(vec![("vmcnt".into(), 0)]));
    assert!(Rerun::of(&trace).disagreement().unwrap().contains("would decide otherwise: 1 weaker"));
    trace.options.policy = "llvm9".into();
    assert!(
        Rerun::of(&trace).disagreement().unwrap().contains("there is no policy called `llvm9`")
    );
}

#[test]
fn a_cut_anywhere_is_called_a_cut() {
    let opening = FIRST.find("  version").unwrap();
    for end in
        (opening..FIRST.trim_end().len()).step_by(7).filter(|end| FIRST.is_char_boundary(*end))
    {
        assert!(refusal(&FIRST[..end]).contains("cut short"), "{end}");
    }
}

#[test]
fn newer_damaged_and_foreign_files_each_get_their_message() {
    let newer = FIRST.replace("version: 1,", "version: 3, layers: {},");
    assert!(refusal(&newer).contains("format version 3"));
    assert!(refusal(&FIRST.replace("recorder:", "recoder:")).contains("damaged: line 4: "));
    assert!(
        refusal(&FIRST.replace("route: [0", "route: [99"))
            .contains("in prefetch, there is no row 99")
    );
    assert!(refusal(&FIRST.replace("route: [0", "route: [1")).contains("begin with a label"));
    assert!(refusal("s_endpgm").contains("not a trace"));
}

proptest! {
    #![proptest_config(crate::fuzz::seeded(64))]

    #[test]
    fn a_trace_with_any_number_changed_is_refused_or_can_be_shown(
        which: prop::sample::Index,
        number in prop_oneof![0..20_u32, Just(u32::MAX)],
    ) {
        let digits = FIRST.match_indices(|it: char| it.is_ascii_digit()).map(|(at, _)| at).collect_vec();
        let at = *which.get(&digits);
        if let Ok(trace) = Trace::read(format!("{}{number}{}", &FIRST[..at], &FIRST[at + 1..]).into()) {
            let (function, rerun) = (&trace.functions[0], Rerun::of(&trace));
            function.steps().into_iter().for_each(|row| drop(function.counters_before(row)));
            prop_assert!(Report::of(&trace, true).to_string().contains("prefetch"));
            prop_assert!(rerun.diff().is_none_or(|diff| diff.to_string().contains("the same")));
        }
    }
}
