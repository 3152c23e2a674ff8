//! The options that every command shares, and opening a file by them.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use anyhow::bail;
use clap::ValueEnum;
use clap::builder::PossibleValue;
use itertools::Itertools;
use serde::Serialize;

use super::output;
use crate::engine::{Pass, Policy, Settings};
use crate::flow::{Attributes, TripCount, TripCounts};
use crate::input::Input;
use crate::isa::{Target, WaveSize};
use crate::load::{self, Keep};
use crate::project::Project;
use crate::workspace::{Launch, Start};

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub(super) enum Format {
    Text,
    Json,
}

impl Format {
    pub fn print(self, report: &(impl Display + Serialize)) -> anyhow::Result<()> {
        match self {
            Self::Text => output::text(report),
            Self::Json => output::json(report),
        }
    }
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Wave {
    #[value(name = "32")]
    Narrow,
    #[value(name = "64")]
    Wide,
}

#[derive(Clone, Debug, clap::Args)]
pub(super) struct Shared {
    /// The processor or product, such as gfx90a, gfx90a:xnack+ or MI300X; by default the file's
    #[arg(long, value_name = "ID", help_heading = "Input")]
    target: Option<String>,
    /// Lanes per wave; by default the file's
    #[arg(long, help_heading = "Input")]
    wave: Option<Wave>,
    /// Subtarget features as llc's -mattr spells them, such as +precise-memory,-xnack
    #[arg(long, value_delimiter = ',', allow_hyphen_values = true, help_heading = "Input")]
    features: Vec<String>,
    /// Only the function of this name
    #[arg(long, value_name = "NAME", help_heading = "Input")]
    function: Option<String>,
    /// In a log of -print-after-all, the dumps of this pass; by default the last
    #[arg(long, value_name = "[before:|after:]PASS", help_heading = "Input")]
    dump: Option<String>,
    /// A folder for .include to look in
    #[arg(short = 'I', value_name = "FOLDER", help_heading = "Input")]
    include: Vec<PathBuf>,
    /// Define an assembler symbol
    #[arg(long, value_name = "NAME=VALUE", help_heading = "Input")]
    defsym: Vec<String>,
    /// Read the text that macros and includes expand to, in place of the file's own
    #[arg(long, help_heading = "Input")]
    pub expand: bool,
    // Scripts still pass it, from when machine code was read by that program.
    #[arg(long = "objdump", hide = true)]
    _objdump: Option<PathBuf>,
    /// A loop's trips for the estimate, by its label or line, or those of all loops [default: the known ones, or 16]
    #[arg(long, value_name = "[LOOP=]N", value_delimiter = ',', help_heading = "Input")]
    trips: Vec<TripCount>,
    /// The size of the workgroup, for races through LDS; by default the file's
    #[arg(long, value_name = "X[,Y[,Z]]", value_parser = workgroup, help_heading = "Input")]
    workgroup: Option<[u32; 3]>,
    /// All the LDS of a workgroup, static and dynamic, for occupancy and the estimate
    #[arg(long, value_name = "BYTES", help_heading = "Input")]
    lds: Option<u32>,

    /// What to insert
    #[arg(long, default_value = "safe", help_heading = "Passes")]
    policy: Policy,
    /// Let every branch go either way, whatever the registers hold
    #[arg(long, help_heading = "Passes")]
    all_paths: bool,
    /// Keep soft waits whole, as llc -O0 does
    #[arg(long, help_heading = "Passes")]
    unoptimised: bool,
    /// Wait for everything before every instruction, to bisect a race
    #[arg(long, help_heading = "Passes")]
    force_zero: bool,
    /// gfx12's expert scheduling mode, for every function
    #[arg(long, help_heading = "Passes")]
    expert_scheduling: bool,
}

fn workgroup(text: &str) -> Result<[u32; 3], &'static str> {
    let sides: Result<Vec<u32>, _> = text.split(',').map(|side| side.trim().parse()).collect();
    Attributes::workgroup_of(&sides.unwrap_or_default())
}

impl Shared {
    pub fn settings(&self) -> Settings {
        let Self { policy, all_paths, unoptimised, force_zero, expert_scheduling, .. } = *self;
        Settings {
            policy,
            all_paths,
            unoptimised,
            force_zero,
            expert_scheduling,
            ..Settings::default()
        }
    }

    /// The flags, over what the nearest waitscope.toml says of this file.
    pub fn load_options(&self, file: &Path) -> anyhow::Result<load::Options> {
        Ok(Project::of(file)?.under(load::Options {
            target: self.target.clone(),
            wave: self.wave.map(|wave| match wave {
                Wave::Narrow => WaveSize::Wave32,
                Wave::Wide => WaveSize::Wave64,
            }),
            features: self.features.clone(),
            function: self.function.clone(),
            dump: self.dump.clone(),
            include_folders: self.include.clone(),
            definitions: self.defsym.clone(),
            expand: self.expand,
            trips: TripCounts(self.trips.clone()),
            workgroup: self.workgroup,
            lds: self.lds,
        }))
    }

    /// How the workspace is to open a file.
    pub fn launch(&self, file: &Path, start: Start) -> anyhow::Result<Launch> {
        let (options, settings) = (self.load_options(file)?, self.settings());
        let mut launch = Launch { path: file.into(), content: None, options, settings, start };
        // Standard input can be read only once, and choosing a target takes a second try.
        if file == Path::new("-") {
            let content =
                load::read_all(std::io::stdin().lock()).map_err(|error| located(file, error))?;
            (launch.path, launch.content) = ("<stdin>".into(), Some(content));
        }
        Ok(launch)
    }

    /// Opens a file, and prints any notices about how it was read.
    pub fn open(&self, path: &Path) -> anyhow::Result<Input> {
        self.open_with(path, &std::convert::identity)
    }

    pub fn open_with<F: Send>(&self, path: &Path, keep: Keep<'_, F>) -> anyhow::Result<Input<F>> {
        let input = Input::open_with(path, &self.load_options(path)?, keep)
            .map_err(|error| located(path, error))?;
        for notice in &input.notices {
            output::notice(&format!("{}: {notice}", path.display()));
        }
        let mut targets = input
            .entries()
            .iter()
            .map(|entry| &entry.target)
            .dedup()
            .flat_map(|id| Target::parse(id));
        if let Some(refusal) = targets.find_map(|target| self.policy.refusal(&target)) {
            bail!("{}: {refusal}", path.display());
        }
        Ok(input)
    }
}

/// The error with the file's name before it. It can still be told by its type.
pub(super) fn located(path: &Path, error: load::Error) -> anyhow::Error {
    match error {
        load::Error::Syntax(_) => anyhow::anyhow!(error.in_file(path.display())),
        other => anyhow::Error::new(other).context(path.display().to_string()),
    }
}

impl ValueEnum for Policy {
    fn value_variants<'a>() -> &'a [Self] {
        Self::all()
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(self.name()).help(self.summary()))
    }
}

impl ValueEnum for Pass {
    fn value_variants<'a>() -> &'a [Self] {
        &Self::ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(self.name()).help(self.summary()))
    }
}
