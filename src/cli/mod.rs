//! The command line. Results go to standard output and everything else to standard error.

mod check;
mod debug;
mod diff;
mod disassemble;
mod export;
mod grade;
mod improve;
mod insert;
mod learn;
mod listings;
mod manual;
mod options;
mod output;
mod record;
mod replay;
mod reports;
mod screen;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::isa::Opcode;
use crate::lsp;
use crate::model::hazards::Rule;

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
    Explain(reports::ExplainArgs),
    /// Find missing and needless waits and NOPs
    Check(check::Args),
    /// Add the missing waits and NOPs
    Insert(insert::Args),
    /// Take a piece of the advice that `explain --costs` gives
    Improve(improve::Args),
    /// Put the policies side by side; --policy is the one that the others are held against
    Compare(reports::CompareArgs),
    /// Say how many waves fit on a SIMD, and what limits them
    Occupancy(reports::OccupancyArgs),
    /// Print the machine code of a binary as instructions
    Disassemble(disassemble::Args),
    /// Save the code and every decision about it as a trace
    Record(record::Args),
    /// Play a trace back
    Replay(replay::Args),
    /// Show which waits and NOPs differ between two files or traces, and why
    Diff(diff::Args),
    /// Take a lesson on how waits work
    Learn(learn::Args),
    /// Check the results that students have handed in, and sum them up as CSV
    Grade(grade::Args),
    /// Write a picture of the debugger, or a page for browsers with a file inside
    Export(export::Args),
    /// Serve an editor, as a language server on standard input and output
    Lsp {
        // Some editors pass it to every server.
        #[arg(long = "stdio", hide = true)]
        _stdio: bool,
    },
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
        None => debug::run(cli.debug, Cli::command),
        Some(Command::Explain(args)) => reports::explain(&args),
        Some(Command::Check(args)) => check::run(&args),
        Some(Command::Insert(args)) => insert::run(&args),
        Some(Command::Improve(args)) => improve::run(&args),
        Some(Command::Compare(args)) => reports::compare(&args),
        Some(Command::Occupancy(args)) => reports::occupancy(&args),
        Some(Command::Disassemble(args)) => disassemble::run(&args),
        Some(Command::Record(args)) => record::run(&args),
        Some(Command::Replay(args)) => replay::run(&args),
        Some(Command::Diff(args)) => diff::run(&args),
        Some(Command::Learn(args)) => learn::run(&args),
        Some(Command::Grade(args)) => grade::run(&args),
        Some(Command::Export(args)) => export::run(&args),
        Some(Command::Lsp { .. }) => lsp::serve().map(|()| output::Status::Done),
        Some(Command::Completions { shell }) => manual::completions(Cli::command(), shell),
        Some(Command::Man) => manual::man(Cli::command()),
    };
    ExitCode::from(outcome.unwrap_or_else(|error| output::fail(&error)) as u8)
}
