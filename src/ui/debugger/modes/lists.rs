//! The lists that one can choose from.

use std::sync::Arc;

use anyhow::{Result, ensure};
use itertools::Itertools;
use ratatui::layout::Rect;

use super::{Mode, Reply};
use crate::engine::Policy;
use crate::flow::{BlockId, demangled};
use crate::isa::Target;
use crate::lesson;
use crate::timeline::RowId;
use crate::ui::debugger::badge::Badge;
use crate::ui::debugger::command::{Command, List, Move};
use crate::ui::debugger::listing::coloured;
use crate::ui::debugger::session::Session;
use crate::ui::debugger::state::State;
use crate::ui::event::{Key, Mouse};
use crate::ui::theme::Ink;
use crate::ui::widgets::{Answer, Canvas, Entry, Picker};
use crate::workspace::{Edit, Host, Snapshot, progress};

/// A picker with a command for each of its entries.
pub(crate) struct Menu {
    picker: Picker,
    commands: Vec<Command>,
}

impl Menu {
    fn new(picker: Picker, commands: impl Iterator<Item = Command>) -> Self {
        Self { picker, commands: commands.collect() }
    }

    fn reply(&self, answer: Answer) -> Reply {
        match answer {
            Answer::Undecided => Reply::STAY,
            Answer::Cancelled => Reply::CLOSE,
            Answer::Chosen(index) => Reply::Close(vec![self.commands[index].clone()]),
        }
    }
}

impl Mode for Menu {
    fn draw(&mut self, canvas: &mut Canvas<'_>, _: &State, _: Rect) {
        self.picker.draw(canvas);
    }

    fn key(&mut self, key: Key, _: &State) -> Reply {
        let answer = self.picker.key(key);
        self.reply(answer)
    }

    fn point(&mut self, mouse: Mouse) -> Reply {
        let answer = self.picker.point(mouse);
        self.reply(answer)
    }

    fn hints(&self) -> &[(&'static str, &'static str)] {
        self.picker.hints()
    }

    fn takes_text(&self) -> bool {
        true
    }

    fn outlives_analysis(&self) -> bool {
        false
    }
}

pub(crate) fn menu(list: List, State { session, host, .. }: &State) -> Result<Menu> {
    match list {
        List::Decisions => decisions(session),
        List::Marks => marks(session),
        List::Functions => functions(&session.snapshot),
        List::Policies => Ok(policies(&session.snapshot)),
        List::Targets => Ok(targets(&session.snapshot)),
        List::Lessons => {
            let commands = lesson::all().iter().map(|each| Command::Learn(each.name.clone()));
            Ok(Menu::new(Picker::new("Lessons", lesson_entries(host).collect(), 0), commands))
        }
        List::Successors(leg, block) => Ok(successors(session, leg, block)),
    }
}

pub(crate) fn lesson_entries(host: &Arc<dyn Host>) -> impl Iterator<Item = Entry> + use<> {
    let progress = progress::read(host).unwrap_or_default();
    lesson::all().iter().zip(1..).map(move |(lesson, number)| {
        let mark = match progress.count(lesson) {
            (0, _) => String::new(),
            (solved, all) if solved == all => "✓".into(),
            (solved, all) => format!("{solved}/{all}"),
        };
        Entry::new(format!("{mark:>3}"), Ink::Good)
            .with(format!("{number:>3} "), Ink::Faint)
            .with(format!("{:<31}", lesson.title), Ink::Strong)
            .with(lesson.summary.clone(), Ink::Faint)
    })
}

fn line_and_code(snapshot: &Snapshot, row: RowId, width: usize) -> Entry {
    Entry::new(format!("{:>6} ", snapshot.line_label(row)), Ink::Faint)
        .then(coloured(snapshot, row).fitted(width))
}

fn decisions(session: &Session) -> Result<Menu> {
    let snapshot = &session.snapshot;
    let (rows, loops) = (&snapshot.timeline.rows, snapshot.function().cfg.loops());
    let listed = rows.ids().filter_map(|row| Some((row, Badge::of(snapshot, row)?))).collect_vec();
    ensure!(!listed.is_empty(), "this function has no wait, NOP or finding");
    let depth = |row| loops.innermost(rows.block_of(row)).map_or(0, |each| each.depth);
    // A cure needs room beside its wait.
    let width = if snapshot.tally.too_weak > 0 { 44 } else { 30 };
    let word_width = listed.iter().map(|(_, badge)| badge.word.len() + 1).fold(9, usize::max);
    let entries = listed.iter().map(|(row, badge)| {
        let nesting = match depth(*row) {
            0 => String::new(),
            1 => "loop".into(),
            depth => format!("loop{depth}"),
        };
        line_and_code(snapshot, *row, width)
            .with(format!(" {} {:<word_width$}", badge.glyph, badge.word), badge.ink)
            .with(format!("{nesting:<6}"), Ink::Warning)
            .with(snapshot.rule(*row).to_owned(), Ink::Faint)
    });
    let nearest = listed.partition_point(|(row, _)| *row < session.cursor);
    let picker =
        Picker::new("Waits, NOPs and findings", entries.collect(), nearest.min(listed.len() - 1))
            .sorting("line", |index| index)
            .sorting("gravity", |index| listed[index].1.rank)
            .sorting("loop depth", |index| std::cmp::Reverse(depth(listed[index].0)))
            .sorting("rule", |index| snapshot.rule(listed[index].0));
    Ok(Menu::new(picker, listed.iter().map(|(row, _)| Command::Move(Move::Jump(*row)))))
}

fn marks(session: &Session) -> Result<Menu> {
    let rows = session.bookmarks.keys().merge(&session.breakpoints).dedup().copied().collect_vec();
    ensure!(!rows.is_empty(), "nothing is marked; m sets a bookmark, * a breakpoint");
    let entries = rows.iter().map(|row| {
        let note = session.bookmarks.get(row);
        Entry::new(if session.breakpoints.contains(row) { "●" } else { " " }, Ink::Error)
            .with(if note.is_some() { "◆" } else { " " }, Ink::Accent)
            .then(line_and_code(&session.snapshot, *row, 36))
            .with(format!(" {}", note.map_or("", String::as_str)), Ink::Accent)
    });
    let picker = Picker::new("Bookmarks and breakpoints", entries.collect(), 0);
    Ok(Menu::new(picker, rows.into_iter().map(Move::Jump).map(Command::Move)))
}

fn functions(snapshot: &Snapshot) -> Result<Menu> {
    let version = &snapshot.version;
    let all = version.input.entries();
    ensure!(all.len() > 1, "the file has only this function");
    let unit = if version.input.is_binary() { "B" } else { "instr" };
    let target_width = all.iter().map(|each| each.target.len()).max().unwrap_or(0);
    let entries = all.iter().map(|each| {
        Entry::new(format!("{:>7} {unit} {:<target_width$} ", each.size, each.target), Ink::Faint)
            .with(demangled(&each.name).into_owned(), Ink::Plain)
    });
    let picker = Picker::new("Functions", entries.collect(), version.entry);
    Ok(Menu::new(picker, (0..all.len()).map(Edit::Function).map(Command::Edit)))
}

fn policies(snapshot: &Snapshot) -> Menu {
    let all = Policy::all();
    let entries = all.iter().map(|policy| {
        Entry::new(format!(" {:<13}", policy.to_string()), Ink::Strong)
            .with(policy.summary(), Ink::Faint)
    });
    let current = all.iter().position(|each| *each == snapshot.version.settings.policy);
    let picker = Picker::new("Policy", entries.collect(), current.unwrap_or(0));
    Menu::new(picker, all.iter().map(|policy| Command::Edit(Edit::Policy(*policy))))
}

fn targets(snapshot: &Snapshot) -> Menu {
    let all = Target::all().map(|each| each.processor.name).collect_vec();
    let current = all.iter().position(|name| *name == snapshot.target().processor.name);
    let entries = all.iter().map(|name| Entry::new(format!(" {name}"), Ink::Plain)).collect();
    let picker = Picker::new("Read this code as", entries, current.unwrap_or(0));
    Menu::new(picker, all.into_iter().map(|name| Command::Edit(Edit::Target(name.into()))))
}

fn successors(session: &Session, leg: usize, block: BlockId) -> Menu {
    let snapshot = &session.snapshot;
    let all = snapshot.function().cfg.successors(block).collect_vec();
    let entries =
        all.iter().map(|next| line_and_code(snapshot, snapshot.timeline.rows.label(*next), 36));
    let current = all.iter().position(|next| Some(*next) == session.walk.block(leg + 1));
    let picker = Picker::new("Go on to", entries.collect(), current.unwrap_or(0));
    Menu::new(picker, all.iter().map(|next| Command::Move(Move::Branch(leg, *next))))
}
