//! `waitscope learn`.

use std::fs::File;
use std::sync::Arc;

use super::options::Format;
use super::output::{self, Status};
use super::screen::{Screen, show};
use crate::explain::words::counted;
use crate::lesson::{self, Contents, Handout};
use crate::load;
use crate::system::System;
use crate::ui::Opening;
use crate::workspace::{Host, progress};

#[derive(clap::Args)]
pub(super) struct Args {
    /// A lesson's name or number, or the file of a lesson of your own
    lesson: Option<String>,
    /// Have the engine work through the lesson and report its faults, without playing it
    #[arg(long, requires = "lesson", conflicts_with = "format")]
    check: bool,
    /// Print your results under this name, as a file for your teacher
    #[arg(long, value_name = "NAME", conflicts_with_all = ["lesson", "format"])]
    hand_in: Option<String>,
    /// Print the list or the lesson, as is done when the output is no terminal
    #[arg(long)]
    format: Option<Format>,
    #[command(flatten)]
    screen: Screen,
}

pub(super) fn run(args: &Args) -> anyhow::Result<Status> {
    if let Some(student) = &args.hand_in {
        let host: Arc<dyn Host> = Arc::new(System::headless());
        return output::bytes(None, [progress::results(&host, student)?]).map(|()| Status::Done);
    }
    let look = args.screen.look().filter(|_| args.format.is_none());
    let format = args.format.unwrap_or(Format::Text);
    let Some(wanted) = &args.lesson else {
        match look {
            Some(look) => return show(Opening::Start, look),
            None => format.print(&Contents::built_in())?,
        }
        return Ok(Status::Done);
    };
    let lesson =
        lesson::find(wanted, |path| path.exists().then(|| load::read_all(File::open(path)?)))?;
    let exercises = match lesson.exercises() {
        Ok(exercises) => exercises,
        Err(faults) => {
            faults
                .to_string()
                .lines()
                .for_each(|fault| output::error(&format!("{wanted}: {fault}")));
            return Ok(Status::Unusable);
        }
    };
    match look {
        _ if args.check => {
            let tasks = lesson.tasks().count();
            let (pages, tasks) = (counted(exercises.len(), "page"), counted(tasks, "task"));
            output::text(&format_args!("{pages} and {tasks}, with no fault\n"))?;
        }
        Some(look) => return show(Opening::Lesson(lesson), look),
        None => format.print(&Handout::of(&lesson, &exercises))?,
    }
    Ok(Status::Done)
}
