//! Saving, replaying and comparing, from the keyboard.

use super::{Driver, LARGE, SMALL, snapshot};
use crate::trace::Trace;
use crate::ui::Opening;
use crate::ui::screens::recorded::Recorded;
use crate::ui::widgets::Player;

fn saved(driver: &mut Driver) -> Trace {
    driver.press(":record walk.ron<Enter>").shows("saved");
    driver.press(":record walk.ron<Enter>").shows("Replace").press("n");
    Trace::read(driver.host.text("walk.ron").into()).unwrap()
}

fn replaying(trace: &Trace, size: (u16, u16)) -> Driver {
    Driver::new(Opening::Trace(trace.clone().into(), None), size)
}

#[test]
fn a_replay_has_the_edits_the_walk_and_the_marks_that_were_saved() {
    let mut driver = Driver::dot();
    driver.press(":26<Enter>d:policy tight<Enter>:18<Enter>twrrMwhy 0?<Enter>s*:watch v3<Enter>");
    let trace = saved(&mut driver);
    assert_eq!(crate::diff::Rerun::of(&trace).disagreement(), None);
    let replay = replaying(&trace, SMALL);
    let (then, now) = (&driver.state().session, &replay.state().session);
    assert!(now.walk.route().eq(then.walk.route()));
    assert_eq!(
        (&now.bookmarks, &now.breakpoints, &now.watches),
        (&then.bookmarks, &then.breakpoints, &then.watches)
    );
    assert_eq!(now.snapshot.version.settings, then.snapshot.version.settings);
    assert_eq!(
        (now.snapshot.tally, trace.functions[0].walk.step),
        (then.snapshot.tally, then.step)
    );
}

#[test]
fn a_trace_needs_none_of_the_files_that_its_code_included() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("load.inc"), "global_load_dword v1, v0, s[0:1]\n").unwrap();
    let code = ".amdgcn_target \"amdgcn-amd-amdhsa--gfx900\"\nown:\n.include \"load.inc\"\nv_mov_b32 v2, v1\ns_endpgm\n";
    std::fs::write(folder.path().join("own.s"), code).unwrap();
    let trace = saved(&mut Driver::open(folder.path().join("own.s"), SMALL));
    drop(folder);
    assert_eq!(crate::diff::Rerun::of(&trace).disagreement(), None);
    replaying(&trace, SMALL).shows("global_load_dword v1");
}

#[test]
fn a_replay_plays_by_the_clock_up_to_where_it_was_saved() {
    let trace = saved(Driver::dot().press(":step 6<Enter>"));
    let mut driver = Driver::new(Opening::Trace(trace.into(), Some(2)), SMALL);
    driver.wait(499).shows("step 1/").wait(1).shows("step 2/").wait(1000).shows("step 4/");
    driver.press(" ").wait(5000).shows("step 4/").shows("paused 2/s");
    driver.press("+ ").wait(1000).shows("step 6/").shows("the trace was saved here");
}

#[test]
fn a_trace_that_this_version_disagrees_with_leads_to_the_differences_and_the_debugger() {
    let mut trace = saved(&mut Driver::dot());
    trace.functions[0].decisions.pop();
    let mut driver = replaying(&trace, SMALL);
    driver.shows("Code as recorded").press("D").shows("Enter back").press("q<Enter>w").is_at("13");
    assert!(!driver.press("q").shows("Code as recorded").press("q").app.is_running());
}

#[test]
fn the_diff_goes_from_change_to_change_and_into_the_code() {
    let mut driver = Driver::dot();
    driver.press("D").shows("nothing has been changed");
    driver.press(":26<Enter>d:13<Enter>dD").shows("1/2 removed: lgkmcnt(0)");
    driver.press("w").shows("2/2 removed: vmcnt(0)").press("w").shows("no further");
    driver.press("<Enter>").is_at("+25");
    driver.press("uu:diff tests/debugger/dot.s<Enter>").shows("no wait or NOP differs");
}

#[test]
fn each_view_of_a_trace_at_both_sizes() {
    let trace = Trace::read(include_bytes!("../../../tests/traces/version-1.ron").into()).unwrap();
    for size in [SMALL, LARGE] {
        let fresh = saved(Driver::open("tests/traces/prefetch.s", size).press("wwMa note<Enter>"));
        snapshot("replay", size, &replaying(&fresh, size).press("ww").screen());
        let verdict = "This version would decide otherwise.".into();
        let (mut driver, player) =
            (Driver::new(Opening::Start, size), Player::new(None, <_>::default()));
        driver.app.top = Box::new(Recorded::new(trace.clone().into(), verdict, None, player));
        snapshot("recorded", size, &driver.press("ww").screen());
        [(0, 0), (40, 10), (71, 11), (72, 16)].into_iter().for_each(|size| driver.resize(size));
        let mut driver = Driver::open("tests/debugger/dot.s", size);
        snapshot(
            "diff",
            size,
            &driver.press(":24<Enter>:edit s_waitcnt vmcnt(0)<Enter>D").screen(),
        );
        driver.resize((40, 10));
    }
}

#[test]
fn a_trace_shows_its_source_lines_where_the_source_is_gone() {
    let mut driver = Driver::open("samples/saxpy.s", super::LARGE);
    let text =
        driver.press(":record t.ron<Enter>").host.text("t.ron").replace("saxpy.cl", "gone.cl");
    let trace = crate::trace::Trace::read(text.into()).unwrap();
    let line = trace.sources.last().unwrap().text.trim().to_owned();
    Driver::new(crate::ui::Opening::Trace(trace.into(), None), super::LARGE)
        .press("w8")
        .shows(&line);
}
