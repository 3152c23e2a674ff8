//! `waitscope completions` and `waitscope man`, both made from the definition of the command line.

use clap::Command;
use clap_complete::Shell;
use clap_mangen::Man;

use super::output::{self, Status};

const CLOSING: &str = "\
.SH \"EXIT STATUS\"
0 when done, 1 when \\fBcheck\\fR found an error, and 2 when the input or the command line could not
be used.
.SH ENVIRONMENT
.TP
.B WAITSCOPE_OBJDUMP
The llvm\\-objdump to read machine code with. By default ROCm's is used, or the newest on the PATH.
.TP
.B NO_COLOR
Turns colour off.
";

pub(super) fn completions(mut root: Command, shell: Shell) -> anyhow::Result<Status> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut root, env!("CARGO_PKG_NAME"), &mut script);
    output::bytes(None, [script]).map(|()| Status::Done)
}

/// One page, with a section for each command.
pub(super) fn man(root: Command) -> anyhow::Result<Status> {
    let mut root = root.disable_help_subcommand(true);
    root.build();
    let (whole, mut page) = (Man::new(root.clone()), Vec::new());
    whole.render_title(&mut page)?;
    whole.render_name_section(&mut page)?;
    describe(&whole, &mut page)?;
    for command in root.get_subcommands() {
        let mut section = Vec::new();
        describe(&Man::new(command.clone()), &mut section)?;
        let section = String::from_utf8(section)?.replace("\n.SH ", "\n.SS ");
        page.extend(format!(".SH \"waitscope {}\"\n{section}", command.get_name()).bytes());
    }
    page.extend(CLOSING.bytes());
    output::bytes(None, [page]).map(|()| Status::Done)
}

fn describe(command: &Man, page: &mut Vec<u8>) -> std::io::Result<()> {
    command.render_synopsis_section(page)?;
    command.render_description_section(page)?;
    command.render_options_section(page)
}
