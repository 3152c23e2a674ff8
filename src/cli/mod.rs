//! The command line. Results go to standard output and everything else to standard error.

mod check;
mod compare;
mod debug;
mod diff;
mod explain;
mod insert;
mod learn;
mod listings;
mod manual;
mod occupancy;
mod options;
mod output;
mod record;
mod replay;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::isa::Opcode;
use crate::model::hazards::Rule;

/// How a command ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Status {
    Done = 0,
    /// `check` found an error, or code that it could not judge.
    Faulty = 1,
    /// The input or the command line could not be used.
    Unusable = 2,
}

/// The terminal debugger for AMD GPU wait states.
///
/// Opens assembly, MIR or a binary, and shows why each wait and NOP is there.
#[derive(Parser)]
#[command(version, args_conflicts_with_subcommands = true, max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    debug: debug::Args,
}

#[derive(Subcommand)]
enum Command {
    /// Say why each wait and NOP is there
    Explain(explain::Args),
    /// Find missing and needless waits and NOPs
    Check(check::Args),
    /// Add the missing waits and NOPs
    Insert(insert::Args),
    /// Put the policies side by side; --policy is the one that the others are held against
    Compare(compare::Args),
    /// Say how many waves fit on a SIMD, and what limits them
    Occupancy(occupancy::Args),
    /// Save the code and every decision about it as a trace
    Record(record::Args),
    /// Play a trace back
    Replay(replay::Args),
    /// Show which waits and NOPs differ between two files or traces, and why
    Diff(diff::Args),
    /// Take a lesson on how waits work
    Learn(learn::Args),
    /// Print a script that completes commands and options in a shell
    Completions {
        /// The shell that it is for
        shell: clap_complete::Shell,
    },
    /// Print the manual page
    Man,
}

/// Runs the program on its command line.
pub fn main() -> ExitCode {
    let cli = Cli::parse();
    // The largest tables are parsed while the input is being read.
    std::thread::spawn(|| (Opcode::named(""), Rule::all()));
    let outcome = match cli.command {
        None => debug::run(cli.debug),
        Some(Command::Explain(args)) => explain::run(&args),
        Some(Command::Check(args)) => check::run(&args),
        Some(Command::Insert(args)) => insert::run(&args),
        Some(Command::Compare(args)) => compare::run(&args),
        Some(Command::Occupancy(args)) => occupancy::run(&args),
        Some(Command::Record(args)) => record::run(&args),
        Some(Command::Replay(args)) => replay::run(&args),
        Some(Command::Diff(args)) => diff::run(&args),
        Some(Command::Learn(args)) => learn::run(&args),
        Some(Command::Completions { shell }) => manual::completions(shell),
        Some(Command::Man) => manual::man(),
    };
    ExitCode::from(outcome.unwrap_or_else(|error| output::fail(&error)) as u8)
}
