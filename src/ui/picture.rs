//! A frame for where there is no terminal: as runs of coloured text, and as a picture in SVG.

use std::fmt::Write;
use std::path::Path;

use itertools::Itertools;
use ratatui::buffer::{Buffer, Cell};
use ratatui::style::{Color, Modifier};
use serde::Serialize;
use unicode_width::UnicodeWidthStr;

use super::theme::Theme;

/// Of a character, in pixels.
const CELL: (usize, usize) = (9, 19);

/// What a file is exported as, by its ending.
pub(crate) enum Export {
    Picture,
    Page,
}

impl Export {
    pub fn to(path: &Path) -> anyhow::Result<Self> {
        match path.extension().map(|it| it.to_ascii_lowercase()).as_ref().and_then(|it| it.to_str())
        {
            Some("svg") => Ok(Self::Picture),
            Some("html" | "htm") => Ok(Self::Page),
            _ => anyhow::bail!(
                "{} must end in .svg for a picture, or .html for a page",
                path.display()
            ),
        }
    }
}

/// Cells in a row that look alike.
#[derive(Debug, PartialEq, Eq, Serialize)]
pub(crate) struct Run {
    text: String,
    columns: usize,
    #[serde(flatten)]
    paint: Paint,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
struct Paint {
    colour: String,
    /// `None` for that of the page.
    background: Option<String>,
    bold: bool,
    faint: bool,
    /// As CSS's `text-decoration`.
    line: Option<&'static str>,
}

/// The ink and the paper.
pub(crate) fn page_colours(theme: Theme) -> [&'static str; 2] {
    if theme == Theme::Light { ["#1f2328", "#ffffff"] } else { ["#d8dae0", "#1c1e24"] }
}

/// For a frame that was drawn in [`Theme::Dark`] or [`Theme::Light`].
pub(crate) fn rows(buffer: &Buffer, theme: Theme) -> Vec<Vec<Run>> {
    let row = |cells: &[Cell]| {
        let (mut runs, mut covered) = (Vec::<Run>::new(), 0);
        for cell in cells {
            // A wide character takes the next cell too.
            if covered > 0 {
                covered -= 1;
                continue;
            }
            let (text, paint, columns) =
                (cell.symbol(), Paint::of(cell, theme), cell.symbol().width().max(1));
            covered = columns - 1;
            // What is not ASCII may come from a font of another width, and so stands by itself.
            let is_alike = |last: &&mut Run| {
                last.paint == paint
                    && ((last.text.is_ascii() && text.is_ascii())
                        || (last.text.ends_with(text) && "─━█".contains(text)))
            };
            match runs.last_mut().filter(is_alike) {
                Some(last) => {
                    (last.text, last.columns) =
                        (std::mem::take(&mut last.text) + text, last.columns + columns)
                }
                None => runs.push(Run { text: text.into(), columns, paint }),
            }
        }
        runs
    };
    buffer.content.chunks(usize::from(buffer.area.width).max(1)).map(row).collect()
}

impl Paint {
    fn of(cell: &Cell, theme: Theme) -> Self {
        let ([ink, paper], has) =
            (page_colours(theme), |modifier| cell.modifier.contains(modifier));
        let (mut colour, mut background) = (rgb(cell.fg).unwrap_or(ink.into()), rgb(cell.bg));
        if has(Modifier::REVERSED) {
            colour = background.replace(colour).unwrap_or(paper.into());
        }
        let line = has(Modifier::CROSSED_OUT)
            .then_some("line-through")
            .or(has(Modifier::UNDERLINED).then_some("underline"));
        Self { colour, background, bold: has(Modifier::BOLD), faint: has(Modifier::DIM), line }
    }
}

/// Those two themes use only xterm's colour cube and its greys.
fn rgb(colour: Color) -> Option<String> {
    let level = |step: u8| if step == 0 { 0 } else { 55 + 40 * step };
    let [red, green, blue] = match colour {
        Color::Indexed(grey @ 232..) => [8 + 10 * (grey - 232); 3],
        Color::Indexed(cube @ 16..) => [36, 6, 1].map(|place| level((cube - 16) / place % 6)),
        _ => return None,
    };
    Some(format!("#{red:02x}{green:02x}{blue:02x}"))
}

pub(crate) fn svg(buffer: &Buffer, theme: Theme) -> String {
    let (width, height) = (
        usize::from(buffer.area.width) * CELL.0 + 16,
        usize::from(buffer.area.height) * CELL.1 + 16,
    );
    let mut out = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"-8 -8 {width} {height}\" xml:space=\"preserve\" \
         font-family=\"DejaVu Sans Mono,Menlo,Consolas,monospace\" font-size=\"15\">\n\
         <rect x=\"-8\" y=\"-8\" width=\"{width}\" height=\"{height}\" rx=\"8\" fill=\"{}\"/>\n",
        page_colours(theme)[1]
    );
    for (row, runs) in rows(buffer, theme).iter().enumerate() {
        let (top, mut left) = (row * CELL.1, 0);
        for run in runs {
            run.write(&mut out, left, top);
            left += run.columns * CELL.0;
        }
    }
    out + "</svg>\n"
}

impl Run {
    fn write(&self, out: &mut String, left: usize, top: usize) {
        let Paint { colour, background, bold, faint, line } = &self.paint;
        if let Some(fill) = background {
            let (width, height) = (self.columns * CELL.0, CELL.1);
            _ = writeln!(
                out,
                r#"<rect x="{left}" y="{top}" width="{width}" height="{height}" fill="{fill}"/>"#
            );
        }
        // Each character is placed by itself, so that the columns hold in any font.
        let text = self.text.trim_end();
        let first = text.len() - text.trim_start().len();
        let lefts = (first..text.chars().count().min(self.columns))
            .map(|column| left + column * CELL.0)
            .join(" ");
        // XML has no way to write the last two code points of the basic plane.
        let text = text[first..]
            .replace('&', "&amp;")
            .replace('<', "&lt;")
            .replace('>', "&gt;")
            .replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
        let style = [
            bold.then(|| r#" font-weight="bold""#.into()),
            faint.then(|| r#" opacity=".6""#.into()),
            line.map(|it| format!(r#" text-decoration="{it}""#)),
        ];
        if !text.is_empty() {
            _ = writeln!(
                out,
                r#"<text x="{lefts}" y="{}" fill="{colour}"{}>{text}</text>"#,
                top + 14,
                style.iter().flatten().join("")
            );
        }
    }
}
