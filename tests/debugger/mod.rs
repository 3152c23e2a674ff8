//! The real binary on a pseudo-terminal, started from a shell as a user would.

mod pty;
mod signals;

use anyhow::Result;
use portable_pty::{CommandBuilder, PtySize};
use vt100::{Color, MouseProtocolMode};

use self::pty::Pty;

const DOT: &str = "$W tests/debugger/dot.s --function dot";

/// An interactive shell that has been given this command, in which `$W` is waitscope.
fn shell(line: &str) -> Result<Pty> {
    let mut command = CommandBuilder::new("sh");
    command.arg("-i");
    command.env("W", env!("CARGO_BIN_EXE_waitscope"));
    command.env("PS1", "ready> ");
    command.env_remove("ENV");
    let mut pty = Pty::start(command, (80, 24))?;
    pty.see("ready>")?;
    pty.send(&format!("modes=$(stty -g); {line}\n"))?;
    Ok(pty)
}

/// Checks that the shell has its terminal back as it was, and returns the last exit status.
fn restored(pty: &mut Pty) -> Result<String> {
    pty.until(|screen| {
        !screen.alternate_screen() && screen.contents().trim_end().ends_with("ready>")
    })?;
    let screen = pty.parser.screen();
    assert!(!screen.hide_cursor());
    assert_eq!(screen.mouse_protocol_mode(), MouseProtocolMode::None);
    pty.send(
        "s=$?; [ $modes = $(stty -g) ] && m=same || m=other; printf '\\033[H\\033[J%s %s.' $s $m\n",
    )?;
    pty.until(|screen| screen.contents().contains(".ready>"))?;
    let text = pty.parser.screen().contents();
    let (status, modes) = text.split_once(' ').unwrap_or_default();
    assert!(modes.starts_with("same."), "{text}");
    pty.send("printf '\\033[H\\033[J'\n")?;
    pty.until(|screen| screen.contents().trim() == "ready>")?;
    Ok(status.into())
}

#[test]
fn steps_explains_and_quits() -> Result<()> {
    let mut pty = shell(DOT)?;
    pty.see("step 1/")?;
    assert!(pty.parser.screen().alternate_screen());
    pty.send("ww")?;
    pty.see("line 24 · required")?;
    pty.send("W")?;
    pty.see("line 13 · required")?;
    pty.send("q")?;
    assert_eq!(restored(&mut pty)?, "0");
    Ok(())
}

#[test]
fn code_from_a_pipe_leaves_the_keys_to_the_terminal_and_a_missing_target_is_asked_for() -> Result<()>
{
    let mut pty = shell("printf 'ds_read_b32 v1, v0\\nv_mov_b32 v2, v1\\n' | $W -")?;
    pty.see("names no target")?;
    pty.send("gfx90a\r")?;
    pty.see("gfx90a · safe · 1 error")?;
    pty.send("q")?;
    assert_eq!(restored(&mut pty)?, "0");
    Ok(())
}

#[test]
fn a_bad_start_is_reported_before_the_screen_is_taken() -> Result<()> {
    let mut pty = shell(&format!("{DOT} --source dot.cl:99"))?;
    pty.see("no instruction was compiled from dot.cl:99")?;
    assert_eq!(restored(&mut pty)?, "2");
    Ok(())
}

#[test]
fn a_resize_brings_more_panes() -> Result<()> {
    let mut pty = shell(DOT)?;
    pty.see("q quit")?;
    assert!(!pty.parser.screen().contents().contains("Timeline"));
    pty.parser.set_size(50.try_into()?, 200.try_into()?);
    pty.master.resize(PtySize { rows: 50, cols: 200, ..PtySize::default() })?;
    pty.see("Timeline")
}

#[test]
fn without_colour_the_cursor_still_shows() -> Result<()> {
    let mut pty = shell(&format!("NO_COLOR=1 {DOT} --line 24"))?;
    pty.see("q quit")?;
    let screen = pty.parser.screen();
    let cells =
        || (0..24).flat_map(|row| (0..80).filter_map(move |column| screen.cell(row, column)));
    assert!(
        cells().all(|cell| (cell.fgcolor(), cell.bgcolor()) == (Color::Default, Color::Default))
    );
    let selected: String =
        cells().filter(|cell| cell.inverse()).map(|cell| cell.contents()).collect();
    assert!(selected.contains("vmcnt(1)"), "{selected}");
    Ok(())
}

#[test]
fn no_command_passes_a_files_control_characters_to_a_terminal() -> Result<()> {
    let code = r#"printf '"k\302\2331m":\ns_nop 0 ; \033[31m\ns_endpgm\n'"#;
    let through = |command| shell(&format!("{code} | $W {command} - --target gfx900"));
    through("insert")?.see("[31m\ns_endpgm")?;
    through("explain --format json")?.see(r"k\u009b1m")
}

#[test]
fn no_report_passes_on_a_character_that_reverses_or_hides_text() -> Result<()> {
    let (folder, hidden) = (tempfile::tempdir()?, ['\u{202e}', '\u{2066}', '\u{2028}', '\u{200b}']);
    let name = String::from_iter(['k'].iter().chain(&hidden));
    let code = format!(
        ".file 1 \"{name}.cl\"\n\"{name}\":\n.loc 1 1 1\nds_read_b32 v1, v0\n\".L{name}\":\n\
         v_mov_b32 v2, v1 ; {name}\ns_cbranch_scc1 \".L{name}\"\ns_endpgm\n"
    );
    let path = folder.path().join(format!("{name}.s"));
    std::fs::write(&path, code)?;
    for command in ["check", "explain", "explain --costs", "compare", "occupancy", "diff -"] {
        let output = std::process::Command::new(env!("CARGO_BIN_EXE_waitscope"))
            .args(command.split(' '))
            .args([path.as_os_str(), "--target=gfx900".as_ref()])
            .stdin(std::fs::File::open(&path)?)
            .output()?;
        let text = String::from_utf8([output.stdout, output.stderr].concat())?;
        assert!(text.contains("k\u{fffd}") && !text.contains(hidden), "{command}: {text:?}");
    }
    Ok(())
}
