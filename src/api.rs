//! The library's public face. Its types are its own, so that the engine's stay free to change.

use std::fmt;
use std::path::Path;

use anyhow::{anyhow, bail, ensure};

use crate::engine::{Policy, Settings, Severity, Verdict};
use crate::explain::{self, Explainer, Status, cost};
use crate::flow::Attributes;
use crate::input::Input;
use crate::isa::Counter;
use crate::model::lds::Sharing;
use crate::model::stalls;
use crate::rewrite::{Edited, Edits};
use crate::timeline::{Row, Timeline, Walk};
use crate::{engine, load};

/// Why code could not be loaded or analysed, in a message for a person.
#[derive(Debug)]
pub struct Error(anyhow::Error);

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(out)
    }
}

impl std::error::Error for Error {}

/// How to read and analyse code. By default the file names its target, and the policy is `safe`.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Options {
    target: Option<String>,
    policy: Option<String>,
    workgroup: Option<[u32; 3]>,
}

impl Options {
    /// As `--target`: a processor such as `gfx90a` or `gfx90a:xnack+`.
    pub fn target(self, id: &str) -> Self {
        Self { target: Some(id.into()), ..self }
    }

    /// As `--policy`: what to insert, such as `llvm22` or `tight`.
    pub fn policy(self, name: &str) -> Self {
        Self { policy: Some(name.into()), ..self }
    }

    /// As `--workgroup`: its size in each dimension, for [`Analysis::lds`].
    pub fn workgroup(self, size: [u32; 3]) -> Self {
        Self { workgroup: Some(size), ..self }
    }
}

/// The functions of one file: assembly, MIR, a listing, a binary or a trace.
pub struct Code {
    input: Input,
    settings: Settings,
}

impl Code {
    /// Reads a file. A binary's functions are decoded only when they are analysed.
    /// A text with any function that cannot be read is an error.
    pub fn open(path: impl AsRef<Path>, options: &Options) -> Result<Self, Error> {
        let name = path.as_ref().display().to_string();
        Self::read(&name, options, |options| Input::open(path.as_ref(), options))
    }

    /// As [`Code::open`], for a file's content. `name` is for messages, and for `.include`.
    pub fn from_bytes(name: &str, bytes: &[u8], options: &Options) -> Result<Self, Error> {
        Self::read(name, options, |options| Input::from_bytes(name, bytes.into(), options))
    }

    fn read(
        name: &str,
        options: &Options,
        open: impl FnOnce(&load::Options) -> Result<Input, load::Error>,
    ) -> Result<Self, Error> {
        let policy = options.policy.as_deref().map_or(Ok(Policy::default()), |name| {
            Policy::named(name).ok_or_else(|| Error(anyhow!("no policy is called `{name}`")))
        })?;
        let workgroup = options.workgroup.map(|size| Attributes::workgroup_of(&size)).transpose();
        let workgroup = workgroup.map_err(|error| Error(anyhow!(error)))?;
        let opened =
            open(&load::Options { target: options.target.clone(), workgroup, ..<_>::default() });
        let whole = opened.and_then(|input| match input.problems().first() {
            Some(problem) => Err(problem.clone().into()),
            None => Ok(input),
        });
        let input = whole.map_err(|error| Error(anyhow!(error.in_file(name))))?;
        Ok(Self { input, settings: Settings { policy, ..Settings::default() } })
    }

    /// The symbol of each function, in the order of the file. There is at least one.
    pub fn functions(&self) -> impl ExactSizeIterator<Item = &str> {
        self.input.entries().iter().map(|entry| entry.name.as_str())
    }

    /// Runs the wait and hazard passes on the function that has this place in [`Code::functions`].
    pub fn analyse(&self, index: usize) -> Result<Analysis, Error> {
        let run = || {
            ensure!(index < self.input.entries().len(), "there is no function {index}");
            let function = self.input.load(index)?.program.functions.swap_remove(0);
            if let Some(refusal) = self.settings.policy.refusal(&function.target) {
                bail!(refusal);
            }
            let timeline = Timeline::new(function, self.settings);
            Ok(Analysis { walk: Walk::new(&timeline, Vec::new()), timeline })
        };
        run().map_err(Error)
    }

    /// What `waitscope insert` writes: the file with its missing waits and NOPs, and for a binary
    /// its disassembly. It is an error if the result cannot be proved to be the same program.
    pub fn insert(&self) -> Result<Vec<u8>, Error> {
        let edited = |loaded: &load::Loaded| {
            ensure!(loaded.problems.is_empty(), loaded.failures().join("\n"));
            let mut edits = Vec::new();
            for function in &loaded.program.functions {
                if let Some(refusal) = self.settings.policy.refusal(&function.target) {
                    bail!(refusal);
                }
                edits.push(Edits::of(&engine::insert(function, self.settings))?);
            }
            Ok(Edited::by_listing(edits)?
                .iter()
                .flat_map(Edited::pieces)
                .collect::<Vec<_>>()
                .concat())
        };
        let run = || {
            Ok(self
                .input
                .map(edited, |_, _| ())?
                .into_iter()
                .collect::<anyhow::Result<Vec<_>>>()?
                .concat())
        };
        run().map_err(Error)
    }
}

/// One function with its missing waits and NOPs inserted, and the reasons for all of them.
///
/// Lines count from 1 in the file, and in a binary from the start of the function's disassembly.
pub struct Analysis {
    timeline: Timeline,
    walk: Walk,
}

/// A dependency or a hazard.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reason {
    /// A stable name, such as `vmem.read-after-load`.
    pub rule: &'static str,
    /// The operation that is under way.
    pub producer_line: Option<u32>,
    /// The instruction that depends on it.
    pub consumer_line: Option<u32>,
    /// The same in words.
    pub message: String,
}

/// What `waitscope check` reports of one instruction.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding {
    /// The instruction that comes too early, does too much or is unknown.
    pub line: u32,
    /// Who asks for a change.
    pub severity: Severity,
    /// What is wrong.
    pub reason: Reason,
    /// The instructions to add before it or, where it does too much, to write in its place.
    pub fix: Vec<String>,
}

/// What `waitscope explain` says of one wait, NOP or other fix.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Explanation {
    /// If it is inserted, the line that it goes before.
    pub line: u32,
    /// The instruction, as the passes leave it.
    pub text: String,
    /// The instruction as the file has it, unless it is inserted.
    pub written: Option<String>,
    /// If it is [`Verdict::TooWeak`], the instructions to write in its place.
    pub cure: Vec<String>,
    /// Whether the file lacks it.
    pub inserted: bool,
    /// Whether it is needed.
    pub verdict: Verdict,
    /// Why, in words.
    pub message: String,
    /// The dependencies that it is the first to satisfy, the binding one first.
    pub reasons: Vec<Reason>,
}

/// A label or an instruction that is about to run.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Step {
    /// If it is inserted, the line that it goes before.
    pub line: u32,
    /// The instruction as the passes leave it, or the block's name and a colon.
    pub text: String,
    /// The instruction as the file has it; `None` for a label, and if it is inserted.
    pub written: Option<String>,
    /// Whether the passes take it out, so that it does nothing.
    pub removed: bool,
    /// What may be in flight just before it, on any path through the code as the passes leave it:
    /// by counter, and there the oldest first.
    pub pending: Vec<Pending>,
}

/// An operation that a counter still counts.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Pending {
    /// As the target's manual calls it, such as `vmcnt`.
    pub counter: &'static str,
    /// `None` for one or more operations that hold no register, where paths have joined since.
    pub line: Option<u32>,
    /// The registers that it has yet to write or read, such as `v[4:7]`.
    pub registers: Vec<String>,
}

/// The estimated time of one wave, in cycles. It comes from a model, and is no measurement.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cost {
    /// From its start to its end.
    pub cycles: u64,
    /// The part of that in which it stands still.
    pub waiting: u64,
    /// Where it does so, the worst first.
    pub stalls: Vec<Stall>,
}

/// An instruction at which a wave stands still.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stall {
    /// If it is inserted, the line that it goes before.
    pub line: u32,
    /// Over all its runs.
    pub cycles: u64,
    /// The operation that ends it.
    pub cause_line: Option<u32>,
}

/// How the waves of a workgroup share LDS.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Lds {
    /// Two of them can race, and a finding says where.
    Race,
    /// Neither a race nor its absence could be shown.
    Undecided,
    /// No two of them can race.
    RaceFree,
    /// The function does not touch LDS.
    Unused,
}

impl Analysis {
    fn explainer(&self) -> Explainer<'_, '_> {
        Explainer::new(self.timeline.analysis())
    }

    /// What is wrong with the function as the file has it, the gravest first.
    pub fn findings(&self) -> Vec<Finding> {
        let explainer = self.explainer();
        let finding = |diagnosis: explain::Diagnosis| Finding {
            line: explainer.line_number(diagnosis.at),
            severity: diagnosis.severity,
            reason: reason(&explainer, diagnosis.reason),
            fix: diagnosis.fix,
        };
        explainer.findings().into_iter().map(finding).collect()
    }

    /// Every wait and fix that the passes leave or add, from the top of the function.
    pub fn explanations(&self) -> Vec<Explanation> {
        let explainer = self.explainer();
        let explanation = |own: explain::Explanation| Explanation {
            line: own.line,
            text: own.text,
            written: own.written,
            cure: own.cure,
            inserted: own.status == Status::Inserted,
            verdict: own.verdict,
            message: own.sentences.join(" "),
            reasons: own.reasons.into_iter().map(|each| reason(&explainer, each)).collect(),
        };
        let all = explainer.explanations().into_iter();
        all.filter(|each| each.status != Status::Removed).map(explanation).collect()
    }

    /// What `waitscope explain --costs` estimates for the function as the passes leave it.
    pub fn cost(&self) -> Cost {
        let (estimate, explainer) = (self.timeline.estimate(), self.explainer());
        let stalls =
            stalls::worst_first(self.timeline.draft(), estimate).into_iter().map(|(id, _)| Stall {
                line: explainer.line_number(id),
                cycles: cost::whole(estimate[id].cycles),
                cause_line: estimate[id].cause.map(|it| explainer.line_number(it)),
            });
        let total = estimate.total();
        Cost {
            cycles: cost::whole(total.cycles),
            waiting: cost::whole(total.waiting),
            stalls: stalls.collect(),
        }
    }

    /// The verdict on races, for the function as the file has it.
    pub fn lds(&self) -> Lds {
        match self.timeline.analysis().lds.sharing {
            Sharing::Race => Lds::Race,
            Sharing::Undecided => Lds::Undecided,
            Sharing::RaceFree => Lds::RaceFree,
            Sharing::Unused => Lds::Unused,
        }
    }

    /// The length of the debugger's walk, which runs from the entry to an exit. No register has a
    /// value here, so it takes the side of each branch with the most to show, and each loop twice.
    pub fn step_count(&self) -> usize {
        self.walk.len()
    }

    /// One step of that walk, counted from 0. The first call replays the walk; from then on, steps
    /// can be asked for in any order at the same cost.
    pub fn step(&self, number: usize) -> Option<Step> {
        let row = (number < self.walk.len()).then(|| self.walk.row(number))?;
        let (draft, explainer) = (self.timeline.draft(), self.explainer());
        let path = self.walk.state_before(&self.timeline, number);
        let state = self.timeline.merged_before(row).with_producers_of(&path);
        let queue = |counter: Counter| {
            let explainer = &explainer;
            state.queue(counter).into_iter().map(move |each| Pending {
                counter: counter.name(draft.target()),
                line: each.producer.map(|id| explainer.line_number(id)),
                registers: each.registers.iter().map(ToString::to_string).collect(),
            })
        };
        let (line, text) = match self.timeline.rows[row] {
            Row::Label(block) => {
                (draft.function[block].origin.line, draft.function.block_name(block) + ":")
            }
            Row::Instruction(id) => (explainer.line_number(id), draft.text(id)),
        };
        let id = self.timeline.rows[row].instruction();
        let written = id.and_then(|id| explain::written_text(draft, id)).map(Into::into);
        let removed = id.is_some_and(|id| draft.is_removed(id));
        let pending = Counter::all().flat_map(queue).collect();
        Some(Step { line, text, written, removed, pending })
    }
}

fn reason(explainer: &Explainer<'_, '_>, own: explain::Reason) -> Reason {
    let [producer_line, consumer_line] =
        [own.producer, own.consumer].map(|id| Some(explainer.line_number(id?)));
    Reason { rule: own.rule, producer_line, consumer_line, message: own.message }
}
