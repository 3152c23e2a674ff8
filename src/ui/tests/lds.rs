//! The map of LDS, and the two waves of a race.

use super::{Driver, LARGE, file};

fn sample(name: &str) -> Driver {
    Driver::new(file(format!("samples/{name}.s"), Default::default()), LARGE)
}

#[test]
fn the_map_marks_a_clash_and_the_banks_of_the_selected_access() {
    let mut driver = sample("lds_reuse");
    driver.press(":65<Enter>A").shows("LDS · race").shows("✗ race").shows("Bank conflict");
}

#[test]
fn the_map_follows_the_walk_from_buffer_to_buffer() {
    let mut driver = sample("lds_prefetch");
    driver.press(":28<Enter>AA").press("z").shows("reads within 0 to 1023");
    driver.press("r").shows("reads within 1024 to 2047").shows("in flight from before");
}

#[test]
fn either_wave_of_a_race_can_be_stepped_to_its_moment() {
    let mut driver = sample("lds_prefetch");
    driver.press("fX").shows("✗ still copies into byte 512").shows("✗ reads byte 512");
    driver.press(":race 1<Enter>").shows("this is wave 2").is_at("19");
    driver.press(":race 2<Enter>").shows("this is wave 1").is_at("28");
}

#[test]
fn a_barrier_says_what_it_keeps_apart() {
    let mut driver = sample("lds_prefetch");
    driver.press(":24<Enter>").shows("It keeps waves apart in LDS");
}
