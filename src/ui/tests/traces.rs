//! Saving, replaying and comparing, from the keyboard.

use super::{Driver, LARGE, SMALL, snapshot, view_screen};
use crate::trace::Trace;
use crate::ui::player::Player;
use crate::ui::traces;
use crate::ui::views::View;
use crate::ui::views::recorded::Recorded;

fn saved(driver: &mut Driver) -> Trace {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("walk.ron");
    driver.press(&format!(":record {}<Enter>", path.display())).shows("saved");
    driver.press(&format!(":record {}<Enter>", path.display())).shows("Replace").press("n");
    Trace::read(std::fs::read(path).unwrap()).unwrap()
}

fn replaying(trace: &Trace, size: (u16, u16)) -> Driver {
    Driver::new(traces::replaying(trace, Player::new(None), <_>::default()).unwrap(), size)
}

#[test]
fn a_replay_has_the_edits_the_walk_and_the_marks_that_were_saved() {
    let mut driver = Driver::dot();
    driver.press(":26<Enter>d:policy tight<Enter>:18<Enter>twrrMwhy 0?<Enter>s*:watch v3<Enter>");
    let trace = saved(&mut driver);
    assert_eq!(crate::diff::Rerun::of(&trace).disagreement(), None);
    let replay = replaying(&trace, SMALL);
    let (then, now) = (&driver.app.session, &replay.app.session);
    assert!(now.walk.route().eq(then.walk.route()));
    assert_eq!(
        (&now.bookmarks, &now.breakpoints, &now.watches),
        (&then.bookmarks, &then.breakpoints, &then.watches)
    );
    assert_eq!(now.subject.recipe.settings, then.subject.recipe.settings);
    assert_eq!((now.subject.tally, trace.functions[0].walk.step), (then.subject.tally, then.step));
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
        let mut view = Recorded::new(&trace, 0, verdict, Player::new(None));
        assert_eq!([view.key("w"), view.key("w")], [None; 2]);
        snapshot("recorded", size, &view_screen(&mut view, size));
        for (width, height) in [(0, 0), (40, 10), (71, 11), (72, 16)] {
            view_screen(&mut view, (width, height));
        }
        let mut driver = Driver::open("tests/debugger/dot.s", size);
        snapshot(
            "diff",
            size,
            &driver.press(":24<Enter>:edit s_waitcnt vmcnt(0)<Enter>D").screen(),
        );
        driver.resize((40, 10));
    }
}
