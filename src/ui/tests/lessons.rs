//! Every lesson, played from the keyboard as a learner would, mistakes included.

use itertools::Itertools;
use similar::{ChangeTag, TextDiff};

use super::{Driver, LARGE, SMALL, snapshot};
use crate::lesson::{self, Answer, Exercise, Task};
use crate::ui::Opening;
use crate::workspace::samples;

/// Gives the third load a register of its own, and moves it up to the other two.
const LAST_TUNING: &str =
    ":11<Enter>e<Backspace>3<Enter>:9<Enter>d:6<Enter>iglobal_load_dword v3, v0, s[6:7]<Enter>";

fn learning(name: &str, size: (u16, u16)) -> Driver {
    Driver::new(Opening::Lesson(lesson::find(name, |_| None).unwrap()), size)
}

/// Types the edits from the posed code to the solved one, the last line first.
fn repair(driver: &mut Driver, exercise: &Exercise) {
    let (mut line, mut edits) = (1, Vec::new());
    for change in
        TextDiff::from_lines(&exercise.posed.code, &exercise.solved.code).iter_all_changes()
    {
        let text = change.value().trim();
        // A line that goes before a label goes after the line above it.
        let is_label =
            exercise.posed.code.lines().nth(line - 1).is_some_and(|it| it.ends_with(':'));
        match change.tag() {
            ChangeTag::Insert if is_label => {
                edits.push(format!(":{}<Enter>i{text}<Enter>:{}<Enter>J", line - 1, line - 1))
            }
            ChangeTag::Insert => edits.push(format!(":{line}<Enter>i{text}<Enter>")),
            ChangeTag::Delete => edits.push(format!(":{line}<Enter>d")),
            ChangeTag::Equal => {}
        }
        line += usize::from(change.tag() != ChangeTag::Insert);
    }
    driver.press(&edits.into_iter().rev().collect::<String>());
}

/// Gets the first blank wrong in each way, and then all right.
fn predict(driver: &mut Driver, exercise: &Exercise) {
    let (blank, others) = exercise.blanks.split_first().unwrap();
    let keys = |first: u32| {
        format!("{}<Enter>", [first].into_iter().chain(others.iter().map(|it| it.answer)).join(" "))
    };
    let too_weak = if blank.safest == 0 { blank.answer + 1 } else { blank.answer - 1 };
    driver.shows(&blank.text).press(&keys(too_weak)).shows("✗ It ");
    if blank.safest != blank.answer {
        driver.press(&keys(blank.safest)).shows("Safe, but slow.");
    }
    driver.press(&keys(blank.answer)).shows("Right.");
}

#[test]
fn the_whole_course_is_played_through() {
    let mut driver = learning("1", SMALL);
    for lesson in lesson::all() {
        for (at, exercise) in lesson.exercises().unwrap().iter().enumerate() {
            let page = &lesson.pages[at];
            driver.shows(&format!("{}  page {}/", lesson.title, at + 1));
            driver.shows(page.text.split_whitespace().next_back().unwrap());
            match exercise.answer() {
                Some(Answer::Numbers(_)) => predict(&mut driver, exercise),
                Some(Answer::Choice(right)) => {
                    let wrong = if right == 1 { "2" } else { "1" };
                    driver
                        .press(wrong)
                        .shows("Not that.")
                        .press(&right.to_string())
                        .shows("Right.");
                }
                Some(Answer::Code(_)) => {
                    driver.press("<Enter>").shows("not right yet");
                    match (page.task, at) {
                        (Some(Task::Tune), 2) => _ = driver.press("KK"),
                        (Some(Task::Tune), _) => _ = driver.press(LAST_TUNING),
                        _ => repair(&mut driver, exercise),
                    }
                    driver.shows("Right.");
                }
                None => {}
            }
            driver.press("<Enter>");
        }
    }
    assert!(!driver.shows("that was the last page").press("q").app.is_running());
}

#[test]
fn a_repair_cannot_dodge_its_task() {
    let mut driver = learning("waiting", SMALL);
    driver.press(">>>:4<Enter>d").shows("Only the waits and NOPs may change");
    driver.press("u:2<Enter>is_waitcnt vmcnt(0)<Enter>").shows("It fails");
    driver.press("h").shows("Hint 1 of 2").press("a").shows("is an answer");
    assert!(!driver.screen().contains("Right.") && !driver.screen().contains("solved"));
}

#[test]
fn the_why_pane_leads_to_a_lesson_and_q_leads_back() {
    let mut driver = Driver::open("tests/debugger/dot.s", LARGE);
    driver.press("wm").shows("H lesson: Scalar loads").press("H").shows("Scalar loads  page 1/");
    driver.press("Hmatrix<Enter>").shows("Matrix hazards  page 1/").press("q").is_at("13");
    assert!(driver.app.is_running() && driver.state().session.bookmarks.len() == 1);
}

#[test]
fn each_view_of_a_lesson_at_both_sizes() {
    let views = [
        ("lesson", ""),
        ("lesson_question", ">>"),
        ("lesson_wrong", ">>3<Enter>"),
        ("lesson_list", "H"),
    ];
    for size in [SMALL, LARGE] {
        for (name, keys) in views {
            snapshot(name, size, &learning("in-order", size).press(keys).screen());
        }
        snapshot("lesson_text", size, &learning("waves", size).screen());
        snapshot("lesson_choice", size, &learning("tuning", size).press(">1").screen());
        snapshot("lesson_tuning", size, &learning("tuning", size).press(">>h").screen());
        snapshot("start", size, &Driver::new(Opening::Start, size).screen());
    }
}

#[test]
fn the_start_screen_opens_every_sample() {
    let start = || Driver::new(Opening::Start, LARGE);
    start()
        .press("<Enter>")
        .shows(&format!("{}  page 1/", lesson::find("waves", |_| None).unwrap().title));
    for (at, sample) in samples::all().enumerate() {
        let keys = format!("<Tab>{}<Enter>", "j".repeat(at));
        start().press(&keys).shows(&format!("{} · ", sample.name));
    }
}

#[test]
fn quitting_from_a_lesson_asks_about_the_edits_behind_it() {
    Driver::dot().press("wd:learn 1<Enter>:learn 2<Enter>:q<Enter>").shows("without writing");
}

#[test]
fn turning_the_page_closes_the_rounds_of_the_page_before() {
    let mut driver = learning("joins", LARGE);
    assert_eq!(driver.press(">>Gx").debugger().modes.len(), 2);
    assert_eq!(driver.press("<").debugger().modes.len(), 1);
}

#[test]
fn a_line_is_moved_with_its_comment() {
    learning("tuning", LARGE).press(">>KK").shows("s[4:5] ; b").shows("Right.");
}
