//! Asking "what if", and what becomes of files.

use super::{Driver, SMALL};
use crate::workspace::Host;

const DOT: &str = include_str!("../../../tests/debugger/dot.s");

fn on_copy(content: &str) -> Driver {
    Driver::with_file("dot.s", content, Some("dot"))
}

fn replace(driver: &mut Driver, content: &str) {
    driver.host.save("dot.s".as_ref(), content.as_bytes()).unwrap();
    assert!(driver.app.tick());
    driver.draw();
}

#[test]
fn deleting_a_wait_breaks_the_code_and_undo_mends_it() {
    let mut driver = Driver::dot();
    driver.press("wwd").shows("deleted line 24: 1 error (was 0)").is_at("+24");
    driver.press("u").shows("undone: 0 errors (was 1)").is_at("24");
    driver.press("U").shows("1 error (was 0)").press("U").shows("nothing to redo");
}

#[test]
fn a_wait_can_be_made_too_weak_or_too_strict() {
    let mut driver = Driver::dot();
    driver.press("wwe<Backspace><Backspace>2)<Enter>").shows("changed line 24: 1 error");
    driver
        .press("ue<Backspace><Backspace>0)<Enter>")
        .shows("1 note (was 0)")
        .press("w")
        .shows("line 26 · idle");
}

#[test]
fn text_that_does_not_load_changes_nothing() {
    let mut driver = Driver::dot();
    driver.press("wwe<Backspace><Enter>").shows("nothing was changed").shows("s_waitcnt vmcnt(1)");
    assert!(!driver.state().document.has_unwritten_edits());
}

#[test]
fn the_cursor_moves_with_its_instruction_and_a_crossed_dependency_is_named() {
    let mut driver = Driver::dot();
    driver.press(":25<Enter>K").shows("moved to line 24: 1 error");
    assert_eq!(
        driver.state().session.snapshot.text(driver.state().session.cursor),
        "v_mov_b32_e32 v5, v1"
    );
    driver.press("u:27<Enter>J").shows("across a dependency on v4");
}

#[test]
fn stripping_and_applying_gives_the_file_back() {
    let mut driver = Driver::dot();
    driver
        .press(":strip<Enter>")
        .shows("2 errors")
        .press(":apply<Enter>")
        .shows("0 errors (was 2)");
    assert_eq!(driver.state().session.snapshot.function().listing.text, DOT);
}

#[test]
fn another_target_has_other_hazards() {
    let mut driver = Driver::open("tests/debugger/matrix.s", SMALL);
    driver.press("ww").shows("s_nop 1").shows("s_nop 3");
    driver.press("Tgfx950<Enter>").shows("gfx950 · safe").shows("s_nop 4");
}

#[test]
fn writing_asks_first_and_keeps_every_other_byte() {
    let windows = format!("\u{feff}{}", DOT.replace('\n', "\r\n"));
    let mut driver = on_copy(&windows);
    driver.press("wis_nop 0<Enter>:w<Enter>").shows("Replace").press("n");
    assert_eq!(driver.host.text("dot.s"), windows);
    driver.press("q").shows("without writing").press("n:w<Enter>y").shows("wrote");
    let expected = windows.replace("s_waitcnt lgkm", "s_nop 0\r\n\ts_waitcnt lgkm");
    assert_eq!(driver.host.text("dot.s"), expected);
    assert!(!driver.app.tick(), "its own write is no reason to reload");
    assert!(!driver.press("q").app.is_running());
}

#[test]
fn a_changed_file_is_reloaded_with_the_place_and_the_marks_kept() {
    let mut driver = on_copy(DOT);
    driver.press("wwrMhere<Enter>");
    replace(&mut driver, &DOT.replace("dot:\n", "dot:\n\ts_mov_b32 s0, 0\n\n"));
    driver.shows("reloaded").is_at("26").shows("trip 2").shows("◆ here");
    replace(&mut driver, "");
    driver.shows("nothing was changed").is_at("26");
}

#[test]
fn a_changed_file_does_not_replace_edits() {
    let mut driver = on_copy(DOT);
    driver.press("wd");
    replace(&mut driver, DOT);
    driver.shows("has changed on disk").shows("1 error");
}

#[test]
fn edits_stay_when_another_function_is_opened() {
    let mut driver = Driver::dot();
    driver.press("wdocopy<Enter>").shows("*dot.s · copy").press("odot<Enter>").shows("1 error");
}

#[test]
fn a_macro_must_be_expanded_to_be_edited() {
    let with_macro =
        DOT.replace("\ts_waitcnt lgkmcnt(0)", ".macro drain\ns_waitcnt lgkmcnt(0)\n.endm\ndrain");
    let mut driver = on_copy(&with_macro);
    driver.press("wd").shows(":expand makes it editable");
    driver.press(":expand<Enter>d").shows("1 error");
}

#[test]
fn control_characters_in_a_file_stay_off_the_screen() {
    let mut driver = on_copy(&DOT.replace("dot.cl", "\x1b]0;a\x07\u{9b}.cl"));
    let screen = driver.press("w8").shows("\u{fffd}]0;a\u{fffd}\u{fffd}.cl").screen();
    assert!(!screen.replace('\n', "").contains(char::is_control));
}

#[test]
fn a_window_that_only_a_cure_closes_stays_open_through_a_long_block() {
    let filler = "v_mov_b32 v9, v8\n".repeat(300);
    let code =
        ".amdgcn_target \"amdgcn-amd-amdhsa--gfx1200\"\ndot:\nv_mov_b32 v1, s4\ns_mov_b32 s4, 0\n";
    let mut driver = on_copy(&format!("{code}{filler}s_endpgm\n"));
    let window = |driver: &mut Driver, line: &str| {
        let screen = driver.press(&format!(":{line}<Enter>")).screen();
        screen.lines().any(|row| row.contains("│ s4 ") && row.contains("no end"))
    };
    assert_eq!(["4", "5", "300"].map(|line| window(&mut driver, line)), [false, true, true]);
}

#[test]
fn the_keyboard_is_no_file_to_compare_with() {
    Driver::dot().press(":diff -<Enter>").shows("- is not a file");
}
