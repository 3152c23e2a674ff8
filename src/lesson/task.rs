//! A page that is ready to be played, and the engine as the judge of an attempt at its task.

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::blank::{Blank, blanks, filled};
use super::format::{Choice, Page, Task};
use super::kernel::{Kernel, settings};
use super::meaning::meaning;
use super::repair::{fixes_in_loops, hoisted, repaired};
use crate::engine::{self, Analysis, Severity};
use crate::explain::words::counted;
use crate::explain::{Explainer, Kind};
use crate::flow::{Function, InstrId};
use crate::ir::Instruction;
use crate::isa::Trait;
use crate::model::{hazards, stalls};

/// By how much an attempt may be slower than a page's own solution.
const LEEWAY: f64 = 1.02;

#[derive(Clone, Debug)]
pub(crate) struct Exercise {
    /// As the learner first sees it, with a `?` for each number that is asked for.
    pub posed: Kernel,
    pub solved: Kernel,
    pub blanks: Vec<Blank>,
    /// The estimated cycles that the code has to come down to, if that is the task.
    pub goal: Option<u64>,
    task: Option<Task>,
    choices: Vec<Choice>,
    /// With the answers in its blanks.
    original: Function,
    /// How many the solution has.
    barriers: usize,
}

/// What a learner gives for a task. It is stored with their progress.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Answer {
    Numbers(Vec<u32>),
    /// From 1.
    Choice(usize),
    Code(String),
}

/// What the engine makes of an attempt.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Outcome {
    Right,
    /// The instruction on this line comes too early.
    Fails(u32, String),
    /// So it does by the compiler's rules, or depending on what assembly does not show.
    MayFail(u32, String),
    /// The code works, but costs time, perhaps for the sake of one line.
    Wastes(Option<u32>, String),
    /// The attempt is beside the task, or the wrong choice.
    Strays(String),
}

fn is_barrier(instruction: &Instruction) -> bool {
    instruction.is(Trait::Barrier | Trait::BarrierSignal | Trait::BarrierWait)
}

impl Exercise {
    pub(super) fn new(posed: Kernel, page: &Page) -> Result<Self> {
        let (task, choices) = (page.task, page.choices.clone());
        let blanks =
            (task == Some(Task::Predict)).then(|| blanks(&posed)).transpose()?.unwrap_or_default();
        let original = filled(&posed, &blanks.iter().map(|it| it.answer).collect_vec()).load()?;
        if let Some(unknown) = original.instructions.iter().find(|each| each.is(Trait::Unknown)) {
            bail!("line {} of the code is an unknown instruction", unknown.origin.line);
        }
        let solved = posed.with(match task {
            None | Some(Task::Predict | Task::Choose) => original.listing.text.clone(),
            Some(Task::Repair) => repaired(&original)?,
            Some(Task::Hoist) => hoisted(&posed.with(repaired(&original)?))?,
            Some(Task::Tune | Task::Synchronise) => {
                page.solution.clone().context("this task needs a `solution`")?
            }
        });
        let model = solved.load()?;
        let cycles = || stalls::cycles(&engine::analyse(&model, settings()).draft);
        let goal = (task == Some(Task::Tune)).then(|| (cycles() as f64 * LEEWAY) as u64);
        let barriers = model.instructions.iter().filter(|it| is_barrier(it)).count();
        let exercise = Self { posed, solved, blanks, goal, task, choices, original, barriers };
        exercise.prove()?;
        Ok(exercise)
    }

    /// That the task is open, and can be solved.
    fn prove(&self) -> Result<()> {
        let is_choice = self.task == Some(Task::Choose);
        ensure!(is_choice || self.choices.is_empty(), "`choices` belong to `task: Choose`");
        let is_fair = (2..=9).contains(&self.choices.len())
            && self.choices.iter().filter(|it| it.right).count() == 1;
        ensure!(!is_choice || is_fair, "a question needs 2 to 9 choices, of which one is `right`");
        let Some(answer) = self.answer() else { return Ok(()) };
        if let Answer::Code(_) = answer {
            let is_open =
                self.judge_answer(&Answer::Code(self.posed.code.clone())) != Outcome::Right;
            ensure!(is_open, "the code has nothing to repair");
        }
        self.judge_answer(&answer)
            .message()
            .map_or(Ok(()), |fault| bail!("its own solution does not pass: {fault}"))
    }

    /// `None` if there is no task.
    pub fn answer(&self) -> Option<Answer> {
        Some(match self.task? {
            Task::Predict => Answer::Numbers(self.blanks.iter().map(|it| it.answer).collect()),
            Task::Choose => Answer::Choice(1 + self.choices.iter().position(|it| it.right)?),
            _ => Answer::Code(self.solved.code.clone()),
        })
    }

    /// The code that an answer gives. Without one, the blanks have their safest numbers.
    pub fn kernel(&self, answer: Option<&Answer>) -> Kernel {
        match answer {
            Some(Answer::Numbers(numbers)) => filled(&self.posed, numbers),
            Some(Answer::Code(code)) => self.posed.with(code.clone()),
            _ => filled(&self.posed, &self.blanks.iter().map(|it| it.safest).collect_vec()),
        }
    }

    /// A number for each blank, with spaces or commas between them.
    pub fn parse(&self, typed: &str) -> Result<Answer> {
        let words = typed.split([' ', ',']).filter(|word| !word.is_empty()).collect_vec();
        ensure!(words.len() == self.blanks.len(), "type {}", counted(self.blanks.len(), "number"));
        let number = |(word, blank): (&str, &Blank)| {
            let number = word.parse().ok().filter(|number| *number <= blank.most);
            number.with_context(|| {
                format!("line {} takes a number from 0 to {}", blank.line, blank.most)
            })
        };
        Ok(Answer::Numbers(words.into_iter().zip(&self.blanks).map(number).try_collect()?))
    }

    pub fn judge_answer(&self, answer: &Answer) -> Outcome {
        match (answer, self.task) {
            (Answer::Choice(number), Some(Task::Choose)) => match self
                .choices
                .get(number.wrapping_sub(1))
            {
                Some(choice) if choice.right => Outcome::Right,
                choice => Outcome::Strays(choice.map(|it| it.reply.clone()).unwrap_or_default()),
            },
            (Answer::Choice(_), _) | (_, None | Some(Task::Choose)) => {
                Outcome::Strays("That is for another task.".into())
            }
            _ => match self.kernel(Some(answer)).load() {
                Ok(function) => self.judge(&engine::analyse(&function, settings())),
                Err(error) => Outcome::Strays(error.to_string()),
            },
        }
    }

    pub fn judge(&self, analysis: &Analysis<'_>) -> Outcome {
        if let Some(rule) = self.broken_rule(analysis.draft.function) {
            return Outcome::Strays(rule.into());
        }
        let line = |id: InstrId| analysis.draft[id].origin.line;
        let findings = Explainer::new(analysis).findings();
        let (excess, faults): (Vec<_>, Vec<_>) = findings
            .iter()
            .partition(|each| matches!(each.kind, Kind::StrictWait | Kind::NeedlessNop));
        if let Some(fault) = faults.first() {
            let outcome =
                if fault.severity == Severity::Error { Outcome::Fails } else { Outcome::MayFail };
            return outcome(line(fault.at), fault.reason.message.clone());
        }
        let waste = match self.task {
            // A finding would give the number away, and need not exist if the wait may order memory.
            Some(Task::Predict) => {
                let [ours, theirs] = [&self.original.listing, &analysis.draft.function.listing];
                let differs = |blank: &&Blank| ours.line(blank.line) != theirs.line(blank.line);
                self.blanks.iter().find(differs).map(|it| {
                    (Some(it.line), format!("Line {} waits longer than it has to.", it.line))
                })
            }
            Some(Task::Tune) => {
                let cycles = stalls::cycles(&analysis.draft);
                (Some(cycles) > self.goal)
                    .then(|| (None, format!("It takes an estimated {cycles} cycles.")))
            }
            _ => {
                let in_loop = fixes_in_loops(&analysis.draft).into_iter().map(line).next();
                let in_loop = in_loop.filter(|_| self.task == Some(Task::Hoist));
                let barriers =
                    analysis.draft.function.instructions.iter().filter(|it| is_barrier(it)).count();
                (excess.first().map(|it| (Some(line(it.at)), it.reason.message.clone())))
                    .or(in_loop
                        .map(|line| (Some(line), format!("Line {line} waits on every trip."))))
                    .or((barriers > self.barriers)
                        .then(|| (None, "It has more barriers than it needs.".into())))
            }
        };
        waste.map_or(Outcome::Right, |(line, why)| Outcome::Wastes(line, why))
    }

    /// What an attempt should have left alone.
    fn broken_rule(&self, attempt: &Function) -> Option<&'static str> {
        let is_free = |it: &Instruction| {
            hazards::is_wait_or_fix(it) || (self.task == Some(Task::Synchronise) && is_barrier(it))
        };
        let kept = |function: &Function| {
            let others = function.instructions.iter().filter(|it| !is_free(it));
            others
                .map(|it| function.listing.text_of(it.origin).split_whitespace().join(""))
                .collect_vec()
        };
        let has_excuse = |function: &Function| function.listing.text.matches("waitscope:").count();
        match self.task {
            _ if attempt.target != self.original.target => Some("The target may not change."),
            _ if has_excuse(attempt) > has_excuse(&self.original) => {
                Some("A comment that allows a finding solves nothing.")
            }
            Some(Task::Tune) => (meaning(attempt) != meaning(&self.original))
                .then_some("It does not compute the same as before."),
            _ if kept(attempt) == kept(&self.original) => None,
            Some(Task::Synchronise) => Some("Only the barriers, waits and NOPs may change."),
            _ => Some("Only the waits and NOPs may change."),
        }
    }
}

impl Outcome {
    pub fn line(&self) -> Option<u32> {
        match self {
            Self::Fails(line, _) | Self::MayFail(line, _) => Some(*line),
            Self::Wastes(line, _) => *line,
            Self::Right | Self::Strays(_) => None,
        }
    }

    pub fn message(&self) -> Option<&str> {
        match self {
            Self::Right => None,
            Self::Fails(_, why) | Self::MayFail(_, why) | Self::Wastes(_, why) => Some(why),
            Self::Strays(why) => Some(why),
        }
    }
}
