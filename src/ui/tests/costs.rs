//! Heat, trips, recorded waves, and the panes about costs.

use super::{Driver, LARGE, SMALL, file, snapshot};
use crate::load::Options;

fn open(path: &str, target: &str) -> Driver {
    let options = Options { target: Some(target.into()), ..Options::default() };
    Driver::new(file(path, options), SMALL)
}

#[test]
fn the_worst_stall_comes_first_and_follows_the_trip_count() {
    let mut driver = open("tests/costs/estimate.s", "gfx900");
    driver.press(">").is_at("23").shows("stall 1 of 2").shows("█");
    driver.press(">").is_at("19").press(">").shows("this is the cheapest stall");
    driver.press("<").is_at("23");
    driver.press(":trips 100<Enter>9").shows("100 trips (as given)").shows("37250");
    driver.press(":trips nowhere=2<Enter>").shows("no loop starts at nowhere");
}

#[test]
fn a_recorded_wave_leads_the_walk_and_has_its_own_stalls() {
    let mut driver = open("tests/costs/trace/code.json", "gfx942");
    driver.press(">").shows("of all measured waiting").shows("stalls here for 700 cycles");
    driver.press(":wave<Enter>").shows("follows wave se0_sm0_sl0_wv0: 18 instructions");
    assert_eq!(
        driver.state().session.walk.route().map(|it| it.0).collect::<Vec<_>>(),
        [0, 1, 1, 1, 2]
    );
    driver.press("ww5z").shows("for 400 cycles").press("r").shows("for 500 cycles");
    driver.press("r").shows("for 600 cycles").press("r");
    assert!(!driver.screen().contains("Wave se0"), "the wave made no fourth trip");
    Driver::dot().press(":wave<Enter>").shows("no recorded waves");
}

#[test]
fn advice_and_the_comparison_lead_to_the_code() {
    let mut driver = open("tests/costs/tight-flush.s", "gfx900");
    driver.press("a").shows("first-trip").press("a<Enter>").is_at("13");
    driver.press("PPz").shows("against safe").shows("in place of nothing");
}

#[test]
fn a_recorded_wave_stands_beside_the_estimate() {
    for size in [SMALL, LARGE] {
        let mut driver = open("tests/costs/trace/code.json", "gfx942");
        driver.resize(size);
        snapshot(
            "timeline_recorded",
            size,
            &driver.press(":wave<Enter>ww6").shows("measured").screen(),
        );
    }
}

#[test]
fn advice_is_taken_as_an_edit_that_can_be_undone() {
    let mut driver = open("tests/costs/tight-flush.s", "gfx900");
    let text = |driver: &Driver| driver.state().session.snapshot.function().listing.text.clone();
    let before = text(&driver);
    driver
        .press("E")
        .shows("no such advice for line")
        .press("aaE")
        .shows("took first-trip at line 13");
    assert_ne!(text(&driver), before);
    assert_eq!(text(driver.press("u")), before);
}

#[test]
fn occupancy_has_a_bar_for_each_resource() {
    Driver::dot().press("O").shows("16 waves per SIMD").shows("6 VGPRs").shows("▪▪ 16");
}
