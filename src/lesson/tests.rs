use itertools::Itertools;

use super::*;

/// A lesson with one page, of these fields.
fn faults(page: &str) -> String {
    let text = format!(
        r#"Lesson(version: 1, title: "", summary: "", target: "gfx900", pages: [(text: "", {page})])"#
    );
    let exercises = Lesson::parse("own", &text).and_then(|lesson| lesson.exercises());
    exercises.err().map(|error| error.to_string()).unwrap_or_default()
}

/// The lessons' texts give reasons for these numbers, so a change in the engine has to be noticed.
#[test]
fn the_engine_gives_the_answers_that_the_texts_explain() {
    let answers = all().iter().map(|lesson| {
        let exercises = lesson.exercises().unwrap();
        let numbers = exercises.iter().filter_map(|each| Some(each.blank.as_ref()?.answer));
        format!("{}[{}]", lesson.name, numbers.format(","))
    });
    assert_eq!(
        answers.format(" ").to_string(),
        "waves[0] waiting[] in-order[2,1] scores[3] lds[2] scalar-loads[0] flat[0] overwriting[1] \
         exports[2] stores[2,0] gfx12[1] joins[2] loops[1] barriers[0] lds-dma[2] wait-states[3] \
         matrix[3] too-much[] races[] double-buffers[1,2]"
    );
}

#[test]
fn every_file_is_a_lesson_with_a_task() {
    assert_eq!(std::fs::read_dir("assets/lessons").unwrap().count(), all().len());
    assert!(all().iter().all(|lesson| lesson.pages.iter().any(|page| page.task.is_some())));
}

#[test]
fn a_rule_leads_to_the_lesson_that_names_it_most_exactly() {
    let name = |rule| for_rule(rule).map(|lesson| lesson.name.as_str());
    assert_eq!(name("vmem.read-after-load"), Some("waiting"));
    assert_eq!(name("barrier.drain"), Some("barriers"));
    assert_eq!(name("barrier.scc-result"), Some("gfx12"));
    assert_eq!(name(""), None);
}

#[test]
fn a_teacher_is_told_what_is_wrong_with_a_page() {
    let load = "global_load_dword v1, v0, s[0:1]";
    let cases = [
        (String::new(), "the first page needs code"),
        (r#"code: "s_endpgm", at: 2"#.into(), "lines 1 to 1"),
        (r#"code: "s_endpgm", task: Repair"#.into(), "nothing to repair"),
        (r#"code: "s_endpgm", task: Predict"#.into(), "exactly one `?`"),
        (r#"code: "v_mov_b32 v0, ?", task: Predict"#.into(), "must be the count"),
        (r#"code: "s_endpgm", target: "gfx1""#.into(), "gfx1"),
        (r#"code: "s_nop 0\nv_frob v1""#.into(), "line 2 of the code is an unknown instruction"),
        (r#"cod: "s_endpgm""#.into(), "line 1: "),
        (format!(r#"code: "{load}\ns_waitcnt vmcnt(?)", task: Predict"#), "works whatever"),
        (format!(r#"code: "{load}\ns_nop ?\nv_mov_b32 v2, v1", task: Predict"#), "fails whatever"),
    ];
    for (page, expected) in cases {
        assert!(faults(&page).contains(expected), "{page}: {}", faults(&page));
    }
    let newer = Lesson::parse("own", "Lesson(version: 2, chapters: [])").unwrap_err();
    assert!(newer.to_string().contains("format version 2"));
}

#[test]
fn the_manuals_example_is_a_sound_lesson() {
    let example = include_str!("../../docs/lessons.md").split("```ron").nth(1).unwrap();
    let lesson = Lesson::parse("own", example.split("```").next().unwrap()).unwrap();
    assert_eq!(lesson.exercises().unwrap()[0].blank.as_ref().unwrap().answer, 1);
}
