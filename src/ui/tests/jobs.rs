//! What the user can do while a job has not finished.

use super::{Driver, FakeHost, SMALL, file};
use crate::diff::{Diff, Side};
use crate::trace::Trace;
use crate::ui::Opening;
use crate::ui::debugger::layout::Pane;
use crate::workspace::{Host, Launch};

const MATRIX: &str = "tests/debugger/matrix.s";

fn with_slow_jobs() -> Driver {
    let driver = Driver::dot();
    driver.host.hold_jobs();
    driver
}

#[test]
fn a_slow_analysis_leaves_the_keys_working_and_can_be_abandoned() {
    let mut driver = with_slow_jobs();
    driver.press("ptight<Enter>w").wait(3500).shows("analysing… 3 s").is_at("13");
    driver.press("d").shows("still analysing").press("<Esc>").shows("cancelled");
    driver.finish_jobs().shows("· safe").press("d").shows("1 error");
}

#[test]
fn a_pane_that_is_being_worked_out_gives_way_to_escape() {
    let mut driver = with_slow_jobs();
    assert!(driver.press("aw").shows("Working this out").shows("trying edits").app.is_busy());
    driver.press("<Esc>");
    assert!(!driver.app.is_busy() && !driver.state().layout.is_visible(Pane::Advice));
    let tips = driver.finish_jobs().state().session.snapshot.costs.tips();
    assert!(tips.is_none(), "a job that was dropped before its turn does nothing");
    driver.is_at("13").press("a").shows("estimated gains");
}

#[test]
fn the_comparison_appears_when_its_job_is_done() {
    with_slow_jobs().press("P").shows("comparing policies").finish_jobs().shows("against safe");
}

#[test]
fn keys_work_and_the_merged_state_shows_while_a_new_walk_is_being_followed() {
    let mut driver = with_slow_jobs();
    driver
        .press("wwv6rrw")
        .is_at("26")
        .shows("trip 3")
        .shows("all paths…")
        .shows("Working this out");
    driver.finish_jobs().shows("this path").shows("in flight █ stall");
}

#[test]
fn quitting_asks_while_a_trace_is_being_recorded() {
    let mut driver = with_slow_jobs();
    driver.press(":record walk.ron<Enter>q").shows("Quit before the trace is saved?").press("y");
    assert!(driver.finish_jobs().host.metadata("walk.ron".as_ref()).is_none());
}

#[test]
fn keys_typed_while_a_file_loads_are_for_its_debugger() {
    let host = FakeHost::default();
    host.hold_jobs();
    let mut driver = Driver::on(host, file(MATRIX, <_>::default()), SMALL);
    driver.press(":9<Enter>").wait(1000).shows("reading… 1 s").finish_jobs().is_at("9");
}

#[test]
fn a_side_of_a_diff_that_is_cancelled_or_fails_leads_back_to_the_diff() {
    let trace = Trace::read(include_bytes!("../../../tests/traces/version-1.ron").into()).unwrap();
    let diff = Diff::between(Side::recorded("a", &trace), Side::recorded("b", &trace));
    let sides = ["tests/traces/prefetch.s", "Cargo.toml"]
        .map(|path| Launch { path: path.into(), ..Launch::default() });
    let mut driver = Driver::new(Opening::Diff(diff, sides.into()), SMALL);
    driver.host.hold_jobs();
    driver.press("aq").shows("reading…").press("<Esc>").finish_jobs().shows("debug that side");
    driver.press("b").shows("not AMD GPU code").press("a").shows("Counters");
    assert!(driver.press("q").shows("debug that side").app.is_running());
}
