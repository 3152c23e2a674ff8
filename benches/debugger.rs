//! How long the real binary takes to its first frame, and from a key to the frame that answers
//! it, on a pseudo-terminal of 200x50: `cargo bench --bench debugger`.

#[path = "../tests/debugger/pty.rs"]
mod pty;

use std::time::{Duration, Instant};

use anyhow::Result;
use itertools::Itertools;
use portable_pty::CommandBuilder;

use self::pty::Pty;

const PRESSES: usize = 200;

/// One block of loads, LDS reads and arithmetic, into which the passes put the waits.
fn block(instructions: usize) -> String {
    let group = |at: usize| {
        let (loaded, read, used) = (8 + at % 32, 48 + at % 8, 8 + (at + 20) % 32);
        format!(
            "global_load_dword v{loaded}, v[0:1], off\nds_read_b32 v{read}, v2\n\
             v_add_f32 v3, v3, v{used}\nv_mul_f32 v4, v4, v{}\nv_add_f32 v5, v3, v4\n",
            48 + (at + 4) % 8
        )
    };
    format!("{}s_endpgm\n", (0..instructions / 5).map(group).join(""))
}

fn header(screen: &vt100::Screen) -> String {
    screen.rows(0, 200).next().unwrap_or_default()
}

/// The time until the header, which has the step's number, has changed.
fn press(pty: &mut Pty, key: &str) -> Result<Duration> {
    let (before, start) = (header(pty.parser.screen()), Instant::now());
    pty.send(key)?;
    pty.until(|screen| header(screen) != before)?;
    Ok(start.elapsed())
}

fn main() -> Result<()> {
    for (target, instructions) in [("gfx942", 10_000), ("gfx942", 100_000), ("gfx1200", 100_000)] {
        let file = tempfile::NamedTempFile::new()?;
        let code = block(instructions);
        let renamed = || code.replace("_dword", "_b32").replace("ds_read", "ds_load");
        std::fs::write(&file, if target == "gfx1200" { renamed() } else { code.clone() })?;
        let program = env!("CARGO_BIN_EXE_waitscope");
        let complete = tempfile::NamedTempFile::new()?;
        let mut insert = std::process::Command::new(program);
        insert.args(["insert", "--target", target]).arg(file.path()).arg("-o").arg(complete.path());
        anyhow::ensure!(insert.output()?.status.success(), "insert failed");

        let mut command = CommandBuilder::new(program);
        command.args(["--target", target]);
        command.arg(complete.path());
        let start = Instant::now();
        let mut pty = Pty::start(command, (200, 50))?;
        pty.see("q quit")?;
        println!(
            "{target}, {instructions} instructions and their waits: first frame {:.0?}",
            start.elapsed()
        );
        press(&mut pty, "c")?;
        for key in ["S", "W", "w", "s"] {
            let times: Vec<_> = (0..PRESSES).map(|_| press(&mut pty, key)).try_collect()?;
            let times = times.into_iter().sorted().collect_vec();
            let (median, slow) = (times[PRESSES / 2], times[PRESSES * 99 / 100]);
            println!("  {key} near the end: median {median:.2?}, 99th percentile {slow:.2?}");
        }
    }
    Ok(())
}
