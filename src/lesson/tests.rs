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
        let numbers = exercises.iter().flat_map(|each| &each.blanks).map(|it| it.answer);
        format!("{}[{}]", lesson.name, numbers.format(","))
    });
    assert_eq!(
        answers.format(" ").to_string(),
        "waves[0] waiting[] in-order[2,1,2,1] scores[3] lds[2] scalar-loads[0] flat[0] overwriting[1] \
         exports[2] stores[2,0] gfx12[1] joins[2] loops[1] barriers[0] lds-dma[2] wait-states[3] \
         matrix[3] too-much[] races[] double-buffers[1,2] tuning[]"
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
        (r#"code: "s_endpgm", task: Predict"#.into(), "`?`"),
        (r#"code: "v_mov_b32 v0, ?", task: Predict"#.into(), "must be the count"),
        (r#"code: "s_endpgm", target: "gfx1""#.into(), "gfx1"),
        (r#"code: "s_nop 0\nv_frob v1""#.into(), "line 2 of the code is an unknown instruction"),
        (r#"code: "s_endpgm", task: Tune"#.into(), "needs a `solution`"),
        (
            r#"show: Text, task: Choose, choices: [(text: "a"), (text: "b")]"#.into(),
            "one is `right`",
        ),
        (r#"cod: "s_endpgm""#.into(), "line 1: "),
        (format!(r#"code: "{load}\ns_waitcnt vmcnt(?)", task: Predict"#), "works whatever"),
        (format!(r#"code: "{load}\ns_nop ?\nv_mov_b32 v2, v1", task: Predict"#), "fails whatever"),
    ];
    for (page, expected) in cases {
        assert!(faults(&page).contains(expected), "{page}: {}", faults(&page));
    }
    let newer = Lesson::parse("own", "Lesson(version: 3, chapters: [])").unwrap_err();
    assert!(newer.to_string().contains("format version 3"));
}

#[test]
fn the_manuals_example_is_a_sound_lesson() {
    let example = include_str!("../../docs/lessons.md").split("```ron").nth(1).unwrap();
    let lesson = Lesson::parse("own", example.split("```").next().unwrap()).unwrap();
    assert_eq!(lesson.exercises().unwrap()[0].blanks[0].answer, 1);
}

#[test]
fn a_lesson_of_the_first_format_still_plays() {
    let lesson = Lesson::parse("loops", include_str!("../../tests/lessons/version-1.ron")).unwrap();
    let exercises = lesson.exercises().unwrap();
    assert_eq!((exercises.len(), exercises[1].answer()), (3, Some(Answer::Numbers(vec![1]))));
}

/// If this fails after a lesson was changed, students have lost that task's progress.
#[test]
fn stored_results_are_judged_again() {
    let marks = |text: &str| {
        let (results, lesson) =
            (Progress::parse(text).unwrap(), find("in-order", |_| None).unwrap());
        results.marks(&lesson, &lesson.exercises().unwrap())
    };
    let text = include_str!("../../tests/lessons/progress-1.ron");
    assert_eq!(marks(text), Marks { tasks: 3, solved: 2, shown: 1, rejected: 0, hints: 1 });
    assert_eq!(marks(&text.replace("[2, 1]", "[2, 2]")).rejected, 1);
}

#[test]
fn faster_code_counts_only_if_it_computes_the_same() {
    let exercise = find("tuning", |_| None).unwrap().exercises().unwrap().swap_remove(3);
    let outcome =
        |from, to| exercise.judge_answer(&Answer::Code(exercise.solved.code.replace(from, to)));
    assert_eq!(outcome("v3", "v9"), Outcome::Right);
    for (from, to) in [
        ("v3", "v2"),
        ("1.0", "2.0"),
        ("s[6:7] ;", "s[6:7] offset:4 ;"),
        ("v1, v1, v3", "v1, -v1, v3"),
    ] {
        assert!(matches!(outcome(from, to), Outcome::Strays(_)), "{to}");
    }
    assert!(matches!(outcome("vmcnt(0)", "vmcnt(1)"), Outcome::Fails(..)));
}
