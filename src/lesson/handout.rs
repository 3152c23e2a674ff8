//! Lessons for reading where there is no terminal, as text and as JSON.

use std::fmt;

use serde::Serialize;

use super::{Answer, Exercise, Lesson, View};
use crate::explain::text::printable;
use crate::explain::words::listed;

const WIDTH: usize = 80;

#[derive(Serialize)]
pub(crate) struct Contents {
    lessons: Vec<Heading<'static>>,
}

#[derive(Serialize)]
struct Heading<'l> {
    name: &'l str,
    title: &'l str,
    summary: &'l str,
}

impl<'l> Heading<'l> {
    fn of(lesson: &'l Lesson) -> Self {
        Self { name: &lesson.name, title: &lesson.title, summary: &lesson.summary }
    }
}

impl Contents {
    pub fn built_in() -> Self {
        Self { lessons: super::all().iter().map(|lesson| Heading::of(lesson)).collect() }
    }
}

impl fmt::Display for Contents {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (Heading { name, title, summary }, number) in self.lessons.iter().zip(1..) {
            writeln!(out, "{number:>2}  {name:<13} {title}: {summary}")?;
        }
        Ok(())
    }
}

/// A whole lesson, with the engine's answers.
#[derive(Serialize)]
pub(crate) struct Handout<'l> {
    #[serde(flatten)]
    heading: Heading<'l>,
    pages: Vec<Sheet<'l>>,
}

#[derive(Serialize)]
struct Sheet<'l> {
    text: &'l str,
    target: &'l str,
    code: &'l str,
    answer: Option<u32>,
    answers: Vec<u32>,
    choices: Vec<&'l str>,
    hints: &'l [String],
    goal: Option<u64>,
    solution: Option<&'l str>,
    after: &'l str,
}

impl<'l> Handout<'l> {
    pub fn of(lesson: &'l Lesson, exercises: &'l [Exercise]) -> Self {
        let pages = lesson.pages.iter().zip(exercises).map(|(page, exercise)| Sheet {
            text: &page.text,
            target: &exercise.posed.target,
            code: if page.show == Some(View::Text) { "" } else { &exercise.posed.code },
            answer: exercise.blanks.first().map(|blank| blank.answer),
            answers: match exercise.answer() {
                Some(Answer::Numbers(numbers)) => numbers,
                Some(Answer::Choice(number)) => vec![number as u32],
                _ => Vec::new(),
            },
            choices: page.choices.iter().map(|it| &*it.text).collect(),
            hints: &page.hints,
            goal: exercise.goal,
            solution: page.task.map(|_| exercise.solved.code.as_str()),
            after: &page.after,
        });
        Self { heading: Heading::of(lesson), pages: pages.collect() }
    }
}

impl fmt::Display for Handout<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let listing = |out: &mut fmt::Formatter<'_>, code: &str| {
            let mut lines = code.lines().zip(1..);
            lines.try_for_each(|(text, line)| writeln!(out, "{line:>5}  {}", printable(text)))
        };
        let prose = |text: &str| textwrap::fill(&printable(text), WIDTH);
        writeln!(out, "{}", printable(self.heading.title))?;
        let mut shown = None;
        for (page, number) in self.pages.iter().zip(1..) {
            writeln!(out, "\nPage {number} ({})", printable(page.target))?;
            if shown.replace(page.code) != Some(page.code) {
                listing(out, page.code)?;
            }
            writeln!(out, "{}", prose(page.text))?;
            for (choice, number) in page.choices.iter().zip(1..) {
                writeln!(out, "{}", prose(&format!("{number}. {choice}")))?;
            }
            page.goal.map_or(Ok(()), |goal| {
                writeln!(out, "The goal is {goal} estimated cycles or fewer.")
            })?;
        }
        for (page, number) in self.pages.iter().zip(1..) {
            let Some(solution) = page.solution else { continue };
            write!(out, "\nAnswer to page {number}:")?;
            match page.answers.is_empty() {
                false => writeln!(out, " {}", listed(&page.answers))?,
                true => writeln!(out).and_then(|()| listing(out, solution))?,
            }
            writeln!(out, "{}", prose(page.after))?;
        }
        Ok(())
    }
}
