//! The one table of `:` commands. Completion, the help and docs/debugger.md are made from it.

use anyhow::{Context, Result, anyhow, bail, ensure};
use clap::ValueEnum;
use itertools::Itertools;

use super::app::App;
use super::terminal::Request;
use super::theme::Theme;
use super::{costs, lessons, marks, traces, what_if};
use crate::engine::Policy;
use crate::isa::{Counter, Target};

pub(crate) struct Command {
    /// Its name and what follows. An argument in brackets may be left out.
    pub usage: &'static str,
    pub help: &'static str,
    run: fn(&mut App, &str) -> Result<()>,
    arguments: fn(&App) -> Vec<String>,
}

const fn command(
    usage: &'static str,
    help: &'static str,
    run: fn(&mut App, &str) -> Result<()>,
) -> Command {
    Command { usage, help, run, arguments: |_| Vec::new() }
}

/// Any beginning of a name will do, and means the first command here that has it.
pub(crate) const COMMANDS: &[Command] = &[
    command("line N", "go to a line; the number alone does too", go_to_line),
    command("step N", "go to a step of the walk", go_to_step),
    command("source FILE:N", "go to the code for a source line", go_to_source),
    command("write [FILE]", "write the text with your edits", what_if::write),
    command("watch NAME", "watch a register or counter, or stop watching", marks::watch)
        .completing(counter_names),
    command("note [TEXT]", "bookmark this line with a note", marks::note),
    command("edit TEXT", "replace this instruction", what_if::edit),
    command("insert TEXT", "insert an instruction before this one", what_if::insert),
    command("strip", "delete all waits and NOPs, to see them put back", |app, _| {
        what_if::strip(app)
    }),
    command("apply", "take the inserted lines and the changes into the text", |app, _| {
        what_if::apply(app)
    }),
    command("expand", "expand macros and includes, to edit them", |app, _| what_if::expand(app)),
    command("reload", "read the file again", |app, _| what_if::reload(app)),
    command("record FILE", "save a trace", traces::save),
    command("diff [FILE]", "compare the waits with those of a file or trace", traces::compare_with),
    command("learn LESSON", "take a lesson, built in or from a file", lessons::open_named)
        .completing(|_| crate::lesson::all().iter().map(|each| each.name.clone()).collect()),
    command("policy NAME", "switch the policy", |app, name| what_if::set_policy(app, value(name)?))
        .completing(|_| names::<Policy>()),
    command("target NAME", "switch the target", what_if::set_target)
        .completing(|_| Target::all().map(|each| each.processor.name.into()).collect()),
    command("trips N", "set this loop's trips for the estimate", costs::set_trips),
    command("wave [NAME]", "follow a wave of the thread trace", costs::replay)
        .completing(costs::wave_names),
    command("theme NAME", "terminal, dark, light or none", set_theme)
        .completing(|_| names::<Theme>()),
    command("ascii", "draw with ASCII only, or stop doing so", toggle_ascii),
    command("mouse", "leave the mouse to the terminal, or take it back", toggle_mouse),
    command("quit", "quit; :q! does not ask", |app, _| app.quit()),
];

impl Command {
    const fn completing(self, arguments: fn(&App) -> Vec<String>) -> Self {
        Self { arguments, ..self }
    }

    pub fn name(&self) -> &'static str {
        self.usage.split(' ').next().unwrap_or(self.usage)
    }
}

/// The command that a line begins with, and the rest of the line.
pub(crate) fn parse(line: &str) -> Option<(&'static Command, &str)> {
    let (name, rest) = line.trim_start().split_once(' ').unwrap_or((line.trim_start(), ""));
    let command = COMMANDS.iter().find(|each| !name.is_empty() && each.name().starts_with(name));
    Some((command?, rest.trim()))
}

pub(crate) fn run(app: &mut App, line: &str) -> Result<()> {
    match line.trim() {
        "" => Ok(()),
        "q!" => app.finish(),
        line if line.starts_with(|first: char| first.is_ascii_digit()) => go_to_line(app, line),
        line => {
            let (command, rest) =
                parse(line).with_context(|| format!("`{line}` is no command; ? lists them"))?;
            let (takes, needs) = (command.usage.contains(' '), !command.usage.contains('['));
            let fits = if rest.is_empty() { !(takes && needs) } else { takes };
            ensure!(fits, "write it as :{}", command.usage);
            (command.run)(app, rest)
        }
    }
}

/// The whole lines that `line` is the beginning of.
pub(crate) fn completions(app: &App, line: &str) -> Vec<String> {
    match parse(line).filter(|_| line.contains(' ')) {
        Some((command, begun)) => {
            let arguments = (command.arguments)(app).into_iter().filter(|it| it.starts_with(begun));
            arguments.map(|argument| format!("{} {argument}", command.name())).collect()
        }
        None => {
            let begun = COMMANDS.iter().filter(|each| each.name().starts_with(line));
            let space = |each: &Command| if each.usage.contains(' ') { " " } else { "" };
            begun.map(|each| format!("{}{}", each.name(), space(each))).collect()
        }
    }
}

fn names<T: ValueEnum>() -> Vec<String> {
    let values = T::value_variants().iter().filter_map(T::to_possible_value);
    values.map(|value| value.get_name().into()).collect()
}

fn value<T: ValueEnum>(name: &str) -> Result<T> {
    T::from_str(name, true)
        .map_err(|_| anyhow!("`{name}` is none of {}", names::<T>().iter().join(", ")))
}

fn counter_names(app: &App) -> Vec<String> {
    let target = app.session.subject.target();
    Counter::all()
        .filter(|each| each.exists_on(target))
        .map(|each| each.name(target).into())
        .collect()
}

fn number(text: &str) -> Result<u32> {
    text.parse().ok().with_context(|| format!("`{text}` is not a number"))
}

fn go_to_line(app: &mut App, line: &str) -> Result<()> {
    let (line, subject) = (number(line)?, &app.session.subject);
    let included = subject.included_row(app.session.cursor, line);
    let Some(row) = included.or_else(|| subject.row_at_line(line)) else {
        let lines = subject.lines();
        bail!("this function has lines {} to {}; o opens another", lines.start(), lines.end());
    };
    app.session.jump(row, None);
    Ok(())
}

fn go_to_step(app: &mut App, step: &str) -> Result<()> {
    let (step, steps) = (number(step)? as usize, app.session.walk.len());
    ensure!((1..=steps).contains(&step), "the walk has steps 1 to {steps}");
    app.session.remember_place();
    app.session.go_to_step(step - 1);
    Ok(())
}

fn go_to_source(app: &mut App, place: &str) -> Result<()> {
    let (file, line) = place.rsplit_once(':').unwrap_or(("", place));
    let subject = &app.session.subject;
    let id = super::launch::compiled_from(subject.function(), file, number(line)?)
        .with_context(|| format!("nothing in this function was compiled from {place}"))?;
    app.session.jump(subject.timeline.rows.of(id), None);
    Ok(())
}

fn set_theme(app: &mut App, name: &str) -> Result<()> {
    app.look.theme = value(name)?;
    Ok(())
}

fn toggle_ascii(app: &mut App, _: &str) -> Result<()> {
    app.look.ascii ^= true;
    Ok(())
}

fn toggle_mouse(app: &mut App, _: &str) -> Result<()> {
    app.mouse ^= true;
    app.request(Request::Mouse(app.mouse))?;
    app.say(if app.mouse { "the mouse scrolls and clicks" } else { "the mouse selects text" })
}
