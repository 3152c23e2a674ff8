//! Moving about. The line numbers are those of tests/debugger/dot.s.

use itertools::Itertools;
use proptest::prelude::*;

use super::{Driver, LARGE, SMALL};
use crate::ui::debugger::keys;
use crate::ui::{Event, Mouse, MouseAction, Request};

#[test]
fn going_back_retraces_the_way_taken() {
    let mut driver = Driver::dot();
    driver.press("w").is_at("13").press("w").is_at("24").press("w").is_at("26");
    driver.press("w").is_at("24").shows("trip 2 of loop .Lloop");
    driver.press("W").is_at("26").shows("trip 1 of loop .Lloop");
    driver.press("WWW").is_at("13").shows("no wait or NOP from here to the start");
}

#[test]
fn a_branch_can_go_the_other_way_and_the_path_has_its_own_state() {
    let mut driver = Driver::dot();
    driver.press("ww").shows("vmcnt 3 pending").press("BBB").is_at("16");
    driver.press("t").is_at("19").press("s").is_at("21").shows("vmcnt 3 pending");
    driver.press("v").shows("this path").shows("vmcnt 2 pending");
}

#[test]
fn a_loop_can_be_gone_round_any_number_of_times() {
    let mut driver = Driver::dot();
    driver.press("wwrrrr").is_at("24").shows("trip 5");
    driver.press("RRRR").shows("trip 1").press("R").shows("first trip");
    driver.press("Cr").shows("in no loop");
}

#[test]
fn a_wait_leads_to_its_producer_and_its_consumer_and_back() {
    let mut driver = Driver::dot();
    driver.press("w<Enter>").is_at("8").press("]").is_at("13").press("]").is_at("14");
    driver.press("<Esc>").is_at("13").press("<Esc>").is_at("8").press("<Esc>").is_at("13");
}

#[test]
fn the_producer_is_the_one_on_the_way_taken() {
    let mut driver = Driver::dot();
    driver.press("ww<Enter>").is_at("14");
    driver.press("<Esc>").shows("2 v1            14").press("r").shows("2 v1            29");
    driver.press("<Enter>").is_at("29").shows("trip 1");
}

#[test]
fn runs_stop_at_breakpoints_and_watches_in_both_directions() {
    let mut driver = Driver::dot();
    driver.press(":27<Enter>*C").is_at("6").press("c").is_at("27").press("c").shows("trip 2");
    driver.press("*:watch v3<Enter>C").is_at("20").shows("stopped for v3");
    driver.press(":watch v3<Enter>:watch lgkmcnt<Enter>C").is_at("13").press("C").is_at("8");
    driver.press(":watch v9999<Enter>").shows("no register or counter called `v9999`");
}

#[test]
fn a_line_off_the_walk_is_reached_by_another_route() {
    let mut driver = Driver::dot();
    driver.press("btsbt");
    driver.press(":20<Enter>").is_at("20").press("S").press("S").is_at("19");
    driver.press(":source dot.cl:7<Enter>").is_at("36").press(":step 2<Enter>").is_at("8");
}

#[test]
fn a_search_counts_its_matches_and_says_when_it_wraps() {
    let mut driver = Driver::dot();
    driver.press("/s_wait<Enter>").shows("match 1/3").press("nn").shows("match 3/3");
    driver.press("n").shows("match 1/3, after wrapping").press("/S_WAIT").shows("no line has");
    driver.press("<Esc> ").is_at("13");
}

#[test]
fn the_list_filters_sorts_and_jumps() {
    let mut driver = Driver::dot();
    driver.press("L").shows("3 of 3, by line").press("vmcnt").shows("2 of 3");
    driver.press("<Tab>").shows("by gravity").press("<Down><Enter>").is_at("26");
}

#[test]
fn commands_are_completed_and_remembered() {
    let mut driver = Driver::dot();
    driver.press(":po<Tab>t<Tab>").shows(":policy tight").press("<Enter>").shows("· tight");
    driver
        .press(":<Up>")
        .shows(":policy tight")
        .press("<Ctrl-u>policy<Enter>")
        .shows("write it as :policy NAME");
}

#[test]
fn pasted_text_is_never_taken_for_keys() {
    let mut driver = Driver::dot();
    driver.send(Event::Paste("wq".into())).is_at("6");
    assert!(driver.app.is_running());
    driver.press("/").send(Event::Paste("s_end\n".into())).shows("/s_end");
}

#[test]
fn a_click_selects_and_a_second_one_runs_there() {
    let mut driver = Driver::open("tests/debugger/dot.s", LARGE);
    let row = driver.screen().lines().position(|line| line.contains("s_endpgm")).unwrap() as u16;
    let click = Event::Mouse(Mouse { action: MouseAction::Click, position: (60, row).into() });
    driver.send(click.clone()).is_at("6").shows("Ends the wave");
    driver.send(click.clone()).is_at("37");
}

#[test]
fn a_hazard_window_counts_down() {
    let mut driver = Driver::open("tests/debugger/matrix.s", SMALL);
    let left = |driver: &mut Driver| {
        let screen = driver.press("s").screen();
        let window = screen.lines().find(|line| line.contains("│ a[0:3]"))?;
        window.trim_end_matches(['│', '┃']).split_whitespace().last()?.parse::<u32>().ok()
    };
    driver.press(":9<Enter>");
    // llc-22 keeps 7 wait states between this product and a read of its result.
    assert_eq!([(); 4].map(|()| left(&mut driver)), [Some(7), Some(6), Some(4), None]);
}

#[test]
fn the_explanation_goes_to_the_clipboard() {
    let mut driver = Driver::dot();
    driver.press("wy");
    assert!(driver.host.world().clipboard.contains("s_waitcnt lgkmcnt(0)"));
}

#[test]
fn what_only_the_front_end_can_do_is_asked_of_it_whatever_is_open() {
    let mut driver = Driver::dot();
    driver.press(":mouse<Enter>/<Ctrl-l><Ctrl-z>");
    let requests = driver.app.requests().collect_vec();
    assert_eq!(requests, [Request::Mouse(false), Request::Redraw, Request::Suspend]);
    assert!(!driver.press("<Ctrl-c>").app.is_running());
}

#[test]
fn no_key_is_bound_twice() {
    let all = keys::all().flat_map(|each| [each.keys, each.back]).flat_map(str::split_whitespace);
    assert_eq!(all.duplicates().collect_vec(), [""; 0]);
}

proptest! {
    #![proptest_config(crate::fuzz::seeded(24))]

    #[test]
    fn any_keys_leave_a_walk_that_is_a_path(picks in prop::collection::vec(any::<prop::sample::Index>(), 80)) {
        let all = keys::all().flat_map(|each| [each.keys, each.back]).flat_map(str::split_whitespace);
        // The command line could write a file.
        let all = all.filter(|key| ![":", "Ctrl-s"].contains(key)).collect_vec();
        let mut driver = Driver::dot();
        for pick in picks {
            driver.send(Event::Key(crate::ui::event::Key::named(all[pick.index(all.len())]).unwrap()));
            let (session, cfg) = (&driver.state().session, &driver.state().session.snapshot.function().cfg);
            prop_assert!(session.step < session.walk.len());
            prop_assert!(session.walk.route().tuple_windows().all(|(from, to)| cfg.successors(from).contains(&to)));
        }
    }
}

#[test]
fn what_is_typed_in_the_help_stays_there() {
    let mut driver = Driver::dot();
    driver.press("w?/undo").shows("undo, redo").press("<Enter>dddx<Esc><Esc>");
    assert!(!driver.state().document.has_unwritten_edits() && driver.debugger().modes.is_empty());
}

#[test]
fn an_early_round_shows_its_own_waits_and_tight_has_none() {
    let code = "global_load_dword v1, v0, s[0:1]\nglobal_load_dword v2, v0, s[0:1]\n.Lloop:\n\
                v_add_f32 v3, v3, v1\nglobal_load_dword v1, v0, s[0:1]\ns_cbranch_scc1 .Lloop\ns_endpgm\n";
    let mut driver = Driver::with_file(
        "k.s",
        &format!(".amdgcn_target \"amdgcn-amd-amdhsa--gfx900\"\n{code}"),
        None,
    );
    driver.press("x").shows("(no wait here yet)").press("s").shows("vmcnt(1)  so far").press("b");
    assert!(!driver.shows("s_waitcnt vmcnt(0)").screen().contains("so far"));
    driver.press("x:policy tight<Enter>x").shows("tight has no rounds");
}

#[test]
fn several_files_are_offered_and_a_bad_one_leaves_the_others() {
    let launch = |path: &str| crate::workspace::Launch { path: path.into(), ..<_>::default() };
    let files = crate::ui::Opening::Files(["nowhere.s", "samples/saxpy.s"].map(launch).into());
    let mut driver = Driver::new(files, super::SMALL);
    driver
        .press("<Enter>")
        .shows("No such file")
        .press("<Down><Enter>")
        .shows("saxpy.s · ")
        .press("q")
        .shows("Which file?");
}
