//! A page's kernel, and the engine as the judge of an attempt at its task.

use anyhow::{Context, Result, anyhow, bail, ensure};
use itertools::Itertools;

use super::format::Task;
use crate::engine::{Analysis, Settings, Severity};
use crate::explain::{Explainer, Kind};
use crate::flow::{Draft, Function, InstrId, Place};
use crate::isa::{Counter, Target, Trait};
use crate::load::{self, Options};
use crate::model::{hardware, hazards};
use crate::{engine, rewrite};

const BLANK: char = '?';

/// Assembly for one target.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Kernel {
    pub code: String,
    pub target: String,
    pub workgroup: Option<u32>,
}

impl Kernel {
    pub fn options(&self) -> Options {
        let workgroup = self.workgroup.map(|size| [size, 1, 1]);
        Options { target: Some(self.target.clone()), workgroup, ..Options::default() }
    }

    fn load(&self) -> Result<Function> {
        let loaded = load::from_bytes("code", self.code.as_bytes(), &self.options())?;
        if let Some(problem) = loaded.problems.first() {
            bail!("{problem}");
        }
        let function = loaded.program.functions.into_iter().exactly_one();
        function.map_err(|_| anyhow!("the code must be one function"))
    }
}

/// No pass runs, so that the learner sees their own code fail and not the engine's repair of it.
pub(crate) fn settings() -> Settings {
    Settings { passes: enumset::EnumSet::empty(), all_paths: true, ..Settings::default() }
}

/// A page that is ready to be played.
#[derive(Clone, Debug)]
pub(crate) struct Exercise {
    /// As the learner first sees it, with a `?` if a number is asked for.
    pub posed: Kernel,
    /// As the engine solves it.
    pub solved: Kernel,
    pub blank: Option<Blank>,
    task: Option<Task>,
    target: Target,
    /// The instructions that a repair has to leave alone.
    kept: Vec<String>,
}

#[derive(Clone, Debug)]
pub(crate) struct Blank {
    pub line: u32,
    /// The instruction, with its `?`.
    pub text: String,
    /// The number that waits the most, which is what the hidden line holds meanwhile.
    pub safest: u32,
    pub answer: u32,
    most: u32,
}

/// What the engine makes of an attempt.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Outcome {
    Right,
    /// The instruction on this line comes too early.
    Fails(u32, String),
    /// So it does by the compiler's rules, or depending on what assembly does not show.
    MayFail(u32, String),
    /// The code works, but the wait or NOP on this line costs time.
    Wastes(u32, String),
    /// The attempt is beside the task.
    Strays(String),
}

impl Exercise {
    pub(super) fn new(posed: Kernel, task: Option<Task>) -> Result<Self> {
        let blank = (task == Some(Task::Predict)).then(|| Blank::of(&posed)).transpose()?;
        let function = filled(&posed, blank.as_ref().map(|blank| blank.answer)).load()?;
        if let Some(unknown) = function.instructions.iter().find(|each| each.is(Trait::Unknown)) {
            bail!("line {} of the code is an unknown instruction", unknown.origin.line);
        }
        let code = match task {
            None | Some(Task::Predict) => function.listing.text.clone(),
            Some(Task::Repair) => repaired(&function)?,
            Some(Task::Hoist) => hoisted(&Kernel { code: repaired(&function)?, ..posed.clone() })?,
        };
        let solved = Kernel { code, ..posed.clone() };
        let exercise = Self {
            kept: kept_instructions(&function),
            target: function.target,
            posed,
            solved,
            blank,
            task,
        };
        if let Some(task) = task {
            let is_solved = exercise.judge_kernel(&exercise.posed_with(None))? == Outcome::Right;
            ensure!(task == Task::Predict || !is_solved, "the code has nothing to repair");
            if let Some(fault) = exercise.judge_kernel(&exercise.solved)?.message() {
                bail!("the engine's own solution does not pass: {fault}");
            }
        }
        Ok(exercise)
    }

    /// The posed code with this number in its blank, or else the safest.
    pub fn posed_with(&self, number: Option<u32>) -> Kernel {
        filled(&self.posed, self.blank.as_ref().map(|blank| number.unwrap_or(blank.safest)))
    }

    fn judge_kernel(&self, kernel: &Kernel) -> Result<Outcome> {
        Ok(self.judge(&engine::analyse(&kernel.load()?, settings())))
    }

    pub fn judge(&self, analysis: &Analysis<'_>) -> Outcome {
        let function = analysis.draft.function;
        if kept_instructions(function) != self.kept || function.target != self.target {
            return Outcome::Strays("Only the waits and NOPs may change.".into());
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
        // Its own finding would give the number away, and need not exist if the wait may order memory.
        if let Some(blank) = &self.blank {
            return match function.listing.text == self.solved.code {
                true => Outcome::Right,
                false => Outcome::Wastes(blank.line, "It waits longer than it has to.".into()),
            };
        }
        if let Some(excess) = excess.first() {
            return Outcome::Wastes(line(excess.at), excess.reason.message.clone());
        }
        let in_loop = fixes_in_loops(&analysis.draft).into_iter().map(line).next();
        match in_loop.filter(|_| self.task == Some(Task::Hoist)) {
            Some(line) => Outcome::Wastes(line, format!("Line {line} waits on every trip.")),
            None => Outcome::Right,
        }
    }
}

impl Outcome {
    pub fn line(&self) -> Option<u32> {
        match self {
            Self::Fails(line, _) | Self::MayFail(line, _) | Self::Wastes(line, _) => Some(*line),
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

impl Blank {
    /// The answer is the number that waits the least and still gives no finding.
    fn of(posed: &Kernel) -> Result<Self> {
        let blanks = posed.code.lines().zip(1..).flat_map(|(text, line)| {
            let text = text.split(';').next().unwrap_or(text).trim();
            text.matches(BLANK).map(move |_| (text, line))
        });
        let (text, line) = blanks.exactly_one().ok().context("the code needs exactly one `?`")?;
        let [zero, one] = [0, 1].map(|number| filled(posed, Some(number)).load());
        let (zero, one, target) = (zero?, one?, Target::parse(&posed.target)?);
        let on_line = |function: &Function| {
            function.instructions.iter().find(|each| each.origin.line == line).cloned()
        };
        let (zero, one) =
            on_line(&zero).zip(on_line(&one)).context("the `?` is in no instruction")?;
        let [low, high] = [&zero, &one].map(|each| each.built_in_wait(&target));
        let mut numbers = match Counter::all().find(|each| low.get(*each) != high.get(*each)) {
            Some(counter) => (0..=counter.limit(&target)).collect_vec(),
            None if zero.is(Trait::Nop) => (0..target.longest_nop()).rev().collect(),
            None => bail!("the `?` must be the count of a wait or of an `s_nop`"),
        };
        let (safest, most) = (numbers[0], numbers.iter().copied().max().unwrap_or(0));
        let is_sound = |function: Function| {
            let findings = engine::analyse(&function, settings()).findings;
            findings.iter().all(|each| matches!(each.cause, engine::Cause::Excess))
        };
        let works = |number: &u32| filled(posed, Some(*number)).load().is_ok_and(is_sound);
        let failing = numbers.split_off(numbers.partition_point(works));
        let answer = *numbers.last().context("the code fails whatever number the `?` is")?;
        ensure!(!failing.is_empty(), "the code works whatever number the `?` is");
        Ok(Self { line, text: text.into(), safest, answer, most })
    }

    pub fn parse(&self, typed: &str) -> Result<u32> {
        let number = typed.parse().ok().filter(|number| *number <= self.most);
        number.with_context(|| format!("type a number from 0 to {}", self.most))
    }
}

fn filled(posed: &Kernel, number: Option<u32>) -> Kernel {
    let fill = |line: &str| {
        let (code, comment) = line.split_at(line.find(';').unwrap_or(line.len()));
        number.map_or(code.into(), |number| code.replace(BLANK, &number.to_string())) + comment
    };
    Kernel { code: posed.code.split_inclusive('\n').map(fill).collect(), ..posed.clone() }
}

fn kept_instructions(function: &Function) -> Vec<String> {
    let others = function.instructions.iter().filter(|each| !hazards::is_wait_or_fix(each));
    others.map(|each| function.listing.text_of(each.origin).split_whitespace().collect()).collect()
}

fn fixes_in_loops(draft: &Draft<'_>) -> Vec<InstrId> {
    let in_loop = |id: InstrId| draft.function.cfg.loops().innermost(draft.block_of(id)).is_some();
    draft.ids().filter(|id| hazards::is_wait_or_fix(&draft[*id]) && in_loop(*id)).collect()
}

fn text_of(draft: &Draft<'_>) -> Result<String> {
    Ok(String::from_utf8(rewrite::rewrite(draft)?)?)
}

/// As `insert --relax` would, and with the waits that `check` only has a note for.
fn repaired(function: &Function) -> Result<String> {
    let analysis = engine::analyse(function, Settings { relax: true, ..Settings::default() });
    let mut draft = analysis.draft.clone();
    for finding in analysis.findings.iter().filter(|it| it.severity == Severity::Note) {
        match &finding.cause {
            engine::Cause::InFlight(unmet, _) => {
                draft.require_wait(finding.at, hardware::wait_for(unmet))
            }
            engine::Cause::Lds(shared) => {
                shared.cure().into_iter().for_each(|it| it.apply(&mut draft))
            }
            _ => {}
        }
    }
    text_of(&draft)
}

/// Each wait inside a loop becomes a wait for zero just before that loop.
fn hoisted(kernel: &Kernel) -> Result<String> {
    let function = kernel.load()?;
    let (mut draft, loops) = (Draft::new(&function), function.cfg.loops());
    for id in fixes_in_loops(&draft) {
        let outermost = loops.around(draft.block_of(id)).last().context("the code has no loop")?;
        let mut entries = function.cfg.predecessors(outermost.header);
        let before = entries.find(|block| !loops.contains(outermost, *block));
        let before = before.context("the loop needs code before it")?;
        let branch = draft.last(before).filter(|last| draft[*last].is(Trait::Branch));
        let wait = draft[id].built_in_wait(&function.target).effective(&function.target);
        draft.remove(id);
        let drain = wait.iter().map(|(counter, _)| (counter, 0)).collect();
        draft.add_wait(branch.map_or(Place::End(before), Place::Before), drain);
    }
    text_of(&draft)
}
