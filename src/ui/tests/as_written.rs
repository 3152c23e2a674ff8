//! The screen shows the user's text, and says what the passes make of it.

use super::{Driver, LARGE, SMALL, file, snapshot};
use crate::lesson;
use crate::report::is_invisible;
use crate::ui::Opening;

const GFX900: &str = ".amdgcn_target \"amdgcn-amd-amdhsa--gfx900\"\n";
const RACE: &str = "samples/lds_dma_race.s";

fn race(size: (u16, u16)) -> Driver {
    Driver::new(file(RACE, <_>::default()), size)
}

fn opened(name: &str, code: &str) -> Driver {
    Driver::with_file(name, &format!("{GFX900}{code}"), None)
}

#[test]
fn a_wait_that_is_too_weak_at_both_sizes() {
    for size in [SMALL, LARGE] {
        snapshot("too_weak", size, &race(size).press(":112<Enter>").screen());
    }
}

#[test]
fn the_overview_and_the_list_name_what_is_too_weak() {
    race(LARGE).shows("6 of them are too weak").press("L").shows("lgkmcnt(6) → lgkmcnt(4)");
}

#[test]
fn an_edit_starts_from_the_files_text_and_the_cure_mends_it() {
    let mut driver = race(LARGE);
    driver.press(":112<Enter>e").shows(":edit s_waitcnt lgkmcnt(6)");
    driver.press("<Backspace><Backspace>4)<Enter>").shows("5 too weak (was 6)");
    driver
        .press("D")
        .shows("A's `s_waitcnt lgkmcnt(6)` is too-weak; the cure is `s_waitcnt lgkmcnt(4)`");
    driver.shows("lgkmcnt(6) → lgkmcnt(4)").press("<Esc>:apply<Enter>").shows("0 too weak (was 5)");
}

#[test]
fn the_counters_say_what_only_the_cure_retires() {
    let code = "global_load_dword v1, v0, s[0:1]\n\
                global_load_dword v2, v0, s[0:1]\ns_nop 0\ns_waitcnt vmcnt(1)\nv_mov_b32 v3, v2\ns_endpgm\n";
    let mut driver = opened("k.s", code);
    driver.press(":4<Enter>").shows("all paths cured").shows("2      5◄").shows("3     ✗5◄");
    driver.shows(" wait 5").shows(" cure 5");
    driver.press("s").shows("2    now◄").shows("3   cure◄");
    driver.press("s").shows("2   done").shows("3 by cure").shows("is not held back enough by");
}

#[test]
fn an_instruction_that_the_passes_change_is_marked() {
    let code = "s_load_dword s4, s[0:1], 0\n\
                ds_read_b32 v1, v0\nds_read_b32 v2, v0\ns_waitcnt lgkmcnt(1)\nv_mov_b32 v3, v1\ns_endpgm\n";
    opened("k.s", code).shows("s_waitcnt lgkmcnt(1) → lgkmcnt(0)").shows("changed ~");
}

#[test]
fn included_code_has_the_lines_of_its_own_file() {
    let folder = tempfile::tempdir().unwrap();
    let body = "\n".repeat(40) + "ds_read_b32 v1, v0\nv_mov_b32 v2, v1\ns_endpgm\n";
    std::fs::write(folder.path().join("body.inc"), body).unwrap();
    std::fs::write(folder.path().join("k.s"), format!("{GFX900}k:\n.include \"body.inc\"\n"))
        .unwrap();
    let mut driver = Driver::open(folder.path().join("k.s"), LARGE);
    driver.press("f").is_at("42").shows("Why · line 42 of body.inc");
    driver.shows("Line 42 of body.inc reads v1").press(":41<Enter>").is_at("41");
}

#[test]
fn what_is_not_followed_is_said_at_once_and_what_is_allowed_is_no_error() {
    let code = "ds_read_b32 v1, v0\nv_mov_b32 v2, v1 ; waitscope: allow\ns_branch elsewhere\n";
    let mut driver = opened("k.s", code);
    driver.shows("Not all of it could be judged").shows("not followed !").shows("safe · 1 warning");
    driver.press("f").shows("? note:").shows("A comment on");
    driver.press("f").shows("Branches out of this function.");
}

#[test]
fn no_wrong_answer_in_a_lesson_is_called_anything_but_too_weak() {
    for lesson in lesson::all() {
        for (page, exercise) in lesson.exercises().unwrap().iter().enumerate() {
            let [blank] = &exercise.blanks[..] else { continue };
            let wrong = if blank.safest == 0 { blank.answer + 1 } else { blank.answer - 1 };
            let mut driver = Driver::new(Opening::Lesson(lesson.clone()), LARGE);
            let keys = format!("{}{wrong}<Enter>", ">".repeat(page));
            driver.press(&keys).shows("too-weak").shows(" → ");
        }
    }
}

#[test]
fn no_invisible_character_reaches_a_pane_a_title_or_the_footer() {
    let hidden = "a\u{202e}b\u{2066}c\u{2028}d\u{200d}e\u{ad}f\u{fe0f}g\u{e0041}h\u{3164}i";
    let code = format!(
        ".file 1 \"{hidden}.cl\"\n\"{hidden}\":\n\
         .loc 1 1 1\ns_branch \"x{hidden}\"\n\"x{hidden}\":\ns_endpgm\n"
    );
    let mut driver = opened(&format!("{hidden}.s"), &code);
    driver.shows("a\u{fffd}b\u{fffd}c");
    for keys in
        ["s", "s", "8", "7", &format!("M{hidden}"), "<Enter>'", &format!("<Esc>:{hidden}<Enter>")]
    {
        let screen = driver.press(keys).screen();
        assert!(!screen.contains(is_invisible), "{keys:?}: {screen:?}");
    }
}
