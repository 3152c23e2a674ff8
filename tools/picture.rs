//! Runs the real program on a pseudo-terminal and prints its screen as the README's picture:
//!
//! ```text
//! cargo build && cargo run --example picture -- target/debug/waitscope > docs/debugger.svg
//! ```

#[path = "../tests/debugger/pty.rs"]
mod pty;

use anyhow::{Context, Result};
use itertools::Itertools;
use portable_pty::CommandBuilder;
use vt100::{Cell, Color, Screen};

const ARGUMENTS: [&str; 3] = ["samples/mfma_gemm.s", "--theme", "dark"];
const KEYS: &str = "wwwwwwww";
const SIZE: (u16, u16) = (150, 40);
/// Of a character, in pixels.
const CELL: (usize, usize) = (9, 19);
const BACKGROUND: &str = "#1c1e24";
const FOREGROUND: &str = "#d8dae0";

fn main() -> Result<()> {
    let program = std::env::args().nth(1).context("name the waitscope binary")?;
    let mut command = CommandBuilder::new(std::fs::canonicalize(program)?);
    command.args(ARGUMENTS);
    let mut pty = pty::Pty::start(command, SIZE)?;
    pty.see("q quit")?;
    // A command line that opens and closes shows that all keys before it have been drawn.
    pty.send(&format!("{KEYS}:line"))?;
    pty.see(":line")?;
    pty.send("\x1b")?;
    pty.see("q quit")?;
    print!("{}", svg(pty.parser.screen()));
    Ok(())
}

fn svg(screen: &Screen) -> String {
    let (width, height) = (usize::from(SIZE.0) * CELL.0, usize::from(SIZE.1) * CELL.1);
    let mut lines = vec![
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="-8 -8 {} {}" font-family="DejaVu Sans Mono,Menlo,Consolas,monospace" font-size="15">"#,
            width + 16,
            height + 16
        ),
        format!(r#"<rect x="-8" y="-8" width="100%" height="100%" rx="8" fill="{BACKGROUND}"/>"#),
    ];
    for row in 0..SIZE.1 {
        let cells =
            (0..SIZE.0).filter_map(|column| Some((usize::from(column), screen.cell(row, column)?)));
        let (cells, top) = (cells.collect_vec(), usize::from(row) * CELL.1);
        for run in cells.chunk_by(|a, b| a.1.bgcolor() == b.1.bgcolor()) {
            lines.extend(colour(run[0].1.bgcolor()).map(|fill| {
                let (left, width) = (run[0].0 * CELL.0, run.len() * CELL.0);
                format!(
                    r#"<rect x="{left}" y="{top}" width="{width}" height="{}" fill="{fill}"/>"#,
                    CELL.1
                )
            }));
        }
        let inked = cells.iter().filter(|(_, cell)| !cell.contents().trim().is_empty());
        for (style, run) in &inked.chunk_by(|(_, cell)| style(cell)) {
            // Each character is placed by itself, so that the columns hold in any font.
            let (lefts, text): (Vec<_>, String) =
                run.map(|(column, cell)| (column * CELL.0, cell.contents())).unzip();
            let text = text.replace('&', "&amp;").replace('<', "&lt;");
            lines.push(format!(
                r#"<text x="{}" y="{}" {style}>{text}</text>"#,
                lefts.iter().join(" "),
                top + 14
            ));
        }
    }
    lines.join("\n") + "\n</svg>\n"
}

fn style(cell: &Cell) -> String {
    let fill = colour(cell.fgcolor()).unwrap_or(FOREGROUND.into());
    let weight = if cell.bold() { r#" font-weight="bold""# } else { "" };
    format!(r#"fill="{fill}"{weight}"#)
}

/// The dark theme uses only xterm's colour cube and its greys.
fn colour(colour: Color) -> Option<String> {
    let level = |step: u8| if step == 0 { 0 } else { 55 + 40 * step };
    let [red, green, blue] = match colour {
        Color::Idx(grey @ 232..) => [8 + 10 * (grey - 232); 3],
        Color::Idx(cube @ 16..) => [36, 6, 1].map(|place| level((cube - 16) / place % 6)),
        _ => return None,
    };
    Some(format!("#{red:02x}{green:02x}{blue:02x}"))
}
