//! The one table of `:` commands. Completion, the help and docs/debugger.md are made from it.

use anyhow::{Context, Result, anyhow, ensure};
use itertools::Itertools;

use super::command::{Command, Mark, Move};
use crate::engine::Policy;
use crate::isa::{Counter, Target};
use crate::lesson;
use crate::ui::theme::Theme;
use crate::workspace::{Edit, Snapshot, wave_name};

pub(crate) struct Verb {
    /// Its name and what follows. An argument in brackets may be left out.
    pub usage: &'static str,
    pub help: &'static str,
    command: fn(&str) -> Result<Command>,
    arguments: fn(&Snapshot) -> Vec<String>,
}

const fn verb(
    usage: &'static str,
    help: &'static str,
    command: fn(&str) -> Result<Command>,
) -> Verb {
    Verb { usage, help, command, arguments: |_| Vec::new() }
}

/// Any beginning of a name will do, and means the first one here that has it.
pub(crate) const VERBS: &[Verb] = &[
    verb("line N", "go to a line; the number alone does too", jump_to_line),
    verb("step N", "go to a step of the walk", |step| {
        Ok(Command::Move(Move::JumpToStep(number(step)?)))
    }),
    verb("source FILE:N", "go to the code for a source line", |place| {
        let line = number(place.rsplit(':').next().unwrap_or(place))?;
        Ok(Command::Move(Move::JumpToSource(place.into(), line)))
    }),
    verb(
        "set NAME VALUE",
        "give a value to a register, to arg[BYTE] or to wave; off forgets all",
        |line| Ok(Command::Set(line.into())),
    ),
    verb(
        "race N",
        "step wave 1 or 2 of the race under the cursor to its access",
        |side| match side {
            "1" | "2" => Ok(Command::Race(usize::from(side == "2"))),
            _ => anyhow::bail!("write :race 1 for the left wave, or :race 2 for the right"),
        },
    ),
    verb("write [FILE]", "write the text with your edits", |name| {
        Ok(Command::Write { name: name.into(), force: false })
    }),
    verb("watch NAME", "watch a register or counter, or stop watching", |name| {
        Ok(Command::Mark(Mark::Watch(name.into())))
    })
    .completing(counter_names),
    verb("note [TEXT]", "bookmark this line with a note", |text| {
        Ok(Command::Mark(Mark::Note(text.into())))
    }),
    verb("edit TEXT", "replace this instruction", |text| edit(Edit::Replace(text.into()))),
    verb("insert TEXT", "insert an instruction before this one", |text| {
        edit(Edit::Insert(text.into()))
    }),
    verb("strip", "delete all waits and NOPs, to see them put back", |_| edit(Edit::Strip)),
    verb("apply", "take the inserted lines and the changes into the text", |_| edit(Edit::Apply)),
    verb("expand", "expand macros and includes, to edit them", |_| edit(Edit::Expand)),
    verb("reload", "read the file again", |_| Ok(Command::Reload)),
    verb("record FILE", "save a trace", |name| {
        Ok(Command::Record { name: name.into(), force: false })
    }),
    verb("export FILE", "save the screen as .svg, or this code in a page as .html", |name| {
        Ok(Command::Export { name: name.into(), force: false })
    }),
    verb("link", "in a browser, copy a link to this place", |_| Ok(Command::Link)),
    verb("diff [FILE]", "compare the waits with those of a file or trace", |name| {
        Ok(Command::Diff(name.into()))
    }),
    verb("learn LESSON", "take a lesson, built in or from a file", |name| {
        Ok(Command::Learn(name.into()))
    })
    .completing(|_| lesson::all().iter().map(|each| each.name.clone()).collect()),
    verb("hand-in NAME", "write your results for your teacher", |name| {
        Ok(Command::HandIn(name.into()))
    }),
    verb("policy NAME", "switch the policy", |name| {
        edit(Edit::Policy(named(name, Policy::all(), Policy::name)?))
    })
    .completing(|_| Policy::all().iter().map(|each| each.name().into()).collect()),
    verb("target NAME", "switch the target", |name| edit(Edit::Target(name.into())))
        .completing(|_| Target::all().map(|each| each.processor.name.into()).collect()),
    verb("trips N", "set this loop's trips for the estimate", |count| {
        edit(Edit::Trips(count.parse().map_err(|cause| anyhow!("{cause}"))?))
    }),
    verb("wave [NAME]", "follow a wave of the thread trace", |name| {
        Ok(Command::FollowWave(name.into()))
    })
    .completing(|snapshot| snapshot.costs.waves.iter().map(|path| wave_name(path)).collect()),
    verb("theme NAME", "terminal, dark, light or none", |name| {
        named(name, &Theme::ALL, Theme::name).map(Command::Theme)
    })
    .completing(|_| Theme::ALL.map(|each| each.name().into()).into()),
    verb("ascii", "draw with ASCII only, or stop doing so", |_| Ok(Command::ToggleAscii)),
    verb("mouse", "leave the mouse to the terminal, or take it back", |_| Ok(Command::ToggleMouse)),
    verb("quit", "quit; :q! does not ask", |_| Ok(Command::Quit { force: false })),
];

impl Verb {
    const fn completing(self, arguments: fn(&Snapshot) -> Vec<String>) -> Self {
        Self { arguments, ..self }
    }

    fn name(&self) -> &'static str {
        self.usage.split(' ').next().unwrap_or(self.usage)
    }
}

/// The verb that a line begins with, and the rest of the line.
pub(crate) fn split(line: &str) -> Option<(&'static Verb, &str)> {
    let (name, rest) = line.trim_start().split_once(' ').unwrap_or((line.trim_start(), ""));
    let verb = VERBS.iter().find(|each| !name.is_empty() && each.name().starts_with(name));
    Some((verb?, rest.trim()))
}

/// `None` for an empty line.
pub(super) fn parse(line: &str) -> Result<Option<Command>> {
    Ok(Some(match line.trim() {
        "" => return Ok(None),
        "q!" => Command::Quit { force: true },
        line if line.starts_with(|first: char| first.is_ascii_digit()) => jump_to_line(line)?,
        line => {
            let (verb, rest) =
                split(line).with_context(|| format!("`{line}` is no command; ? lists them"))?;
            let (takes, needs) = (verb.usage.contains(' '), !verb.usage.contains('['));
            let fits = if rest.is_empty() { !(takes && needs) } else { takes };
            ensure!(fits, "write it as :{}", verb.usage);
            (verb.command)(rest)?
        }
    }))
}

/// The whole lines that `line` is the beginning of.
pub(crate) fn completions(snapshot: &Snapshot, line: &str) -> Vec<String> {
    match split(line).filter(|_| line.contains(' ')) {
        Some((verb, begun)) => {
            let arguments =
                (verb.arguments)(snapshot).into_iter().filter(|it| it.starts_with(begun));
            arguments.map(|argument| format!("{} {argument}", verb.name())).collect()
        }
        None => {
            let begun = VERBS.iter().filter(|each| each.name().starts_with(line));
            let space = |each: &Verb| if each.usage.contains(' ') { " " } else { "" };
            begun.map(|each| format!("{}{}", each.name(), space(each))).collect()
        }
    }
}

fn named<T: Copy>(wanted: &str, all: &[T], name: fn(T) -> &'static str) -> Result<T> {
    let found = all.iter().copied().find(|each| name(*each).eq_ignore_ascii_case(wanted));
    found.with_context(|| {
        format!("`{wanted}` is none of {}", all.iter().copied().map(name).join(", "))
    })
}

fn counter_names(snapshot: &Snapshot) -> Vec<String> {
    let target = snapshot.target();
    Counter::all()
        .filter(|each| each.exists_on(target))
        .map(|each| each.name(target).into())
        .collect()
}

fn number(text: &str) -> Result<u32> {
    text.parse().ok().with_context(|| format!("`{text}` is not a number"))
}

fn jump_to_line(line: &str) -> Result<Command> {
    Ok(Command::Move(Move::JumpToLine(number(line)?)))
}

fn edit(edit: Edit) -> Result<Command> {
    Ok(Command::Edit(edit))
}
