//! The walk by what the registers hold.

use super::{Driver, LARGE};

fn pipelined() -> Driver {
    Driver::open("samples/pipelined.s", LARGE)
}

fn trips(driver: &Driver) -> usize {
    let session = &driver.state().session;
    let name = |block| session.snapshot.function().block_name(block);
    session.walk.route().filter(|block| name(*block) == ".Lloop").count()
}

#[test]
fn the_pane_shows_numbers_lanes_and_formulas() {
    let mut driver = pipelined();
    driver.press("0:24<Enter>").shows("v0      4 * lane + 256").shows("scc     1 < arg[8]");
    driver.shows(&format!("exec    {}", "●".repeat(32)));
    driver.press(":set wave 2<Enter>").shows("v0      4 * lane + 768");
}

#[test]
fn the_walk_follows_a_value_that_is_set() {
    let mut driver = pipelined();
    assert_eq!(trips(&driver), 3);
    assert_eq!(trips(driver.press(":set arg[8] 5<Enter>")), 5);
    driver
        .press(":set off<Enter>:21<Enter>:set s6 4<Enter>")
        .shows("s6, which holds arg[8], is 4")
        .is_at("21");
    assert_eq!(trips(&driver), 4);
    assert_eq!(trips(driver.press(":set off<Enter>")), 3);
    driver.press(":set v[0:1] 1<Enter>").shows("is no register of 32 bits");
    driver.press(":set s4 x<Enter>").shows("`x` is no number");
}

#[test]
fn a_long_loop_is_cut_short_and_that_is_no_impossible_path() {
    let mut driver = pipelined();
    assert_eq!(trips(driver.press(":set arg[8] 1000<Enter>")), 64);
    assert!(driver.state().session.impossibility().is_none());
}

#[test]
fn forcing_an_impossible_way_is_said() {
    let mut driver = pipelined();
    driver.press(":27<Enter>t").shows("with this walk's values, line 27 does not lead to line 28");
    driver.shows("its values rule out").press("s").shows("· impossible path");
}

#[test]
fn steps_go_into_over_and_out_of_a_call() {
    let mut driver = pipelined();
    driver.press(":24<Enter>ss").is_at("31").press("(s").is_at("26");
    driver.press("(").shows("in no call");
    pipelined().press(":16<Enter>)s").is_at("18");
}
