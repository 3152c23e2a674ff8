//! Every colour and every fallback glyph. Colour is never the only signal.

use ratatui::buffer::Buffer;
use ratatui::style::{Color, Style};

use crate::isa::Counter;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Theme {
    #[default]
    Terminal,
    Dark,
    Light,
    None,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Look {
    pub theme: Theme,
    /// For a terminal or a font without box-drawing characters.
    pub ascii: bool,
}

impl Look {
    /// With a theme that says what each colour is.
    pub fn without_terminal(self) -> Self {
        Self { theme: if self.theme == Theme::Light { Theme::Light } else { Theme::Dark }, ..self }
    }
}

/// What a piece of text is, which a theme turns into a style.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ink {
    Plain,
    Strong,
    Faint,
    /// Keys, the focused pane and the current step.
    Accent,
    /// The row under the cursor.
    Selected,
    Good,
    Warning,
    Error,
    /// What the last step changed.
    Changed,
    /// A register that the next instruction reads or writes.
    Operand,
    /// An instruction that a pass would remove.
    Removed,
    Label,
    Wait,
    Branch,
    Vector,
    Scalar,
    Number,
    /// A counter, and whatever is pending on it.
    Counter(Counter),
}

impl Theme {
    pub const ALL: [Self; 4] = [Self::Terminal, Self::Dark, Self::Light, Self::None];

    pub fn name(self) -> &'static str {
        match self {
            Self::Terminal => "terminal",
            Self::Dark => "dark",
            Self::Light => "light",
            Self::None => "none",
        }
    }

    pub fn summary(self) -> &'static str {
        match self {
            Self::Terminal => "The terminal's own sixteen colours",
            Self::Dark => "For a dark background, with 256 colours",
            Self::Light => "For a light background, with 256 colours",
            Self::None => "No colour",
        }
    }

    pub fn style(self, ink: Ink) -> Style {
        let hue = |own: Color, dark: u8, light: u8| match self {
            Self::Terminal => Style::new().fg(own),
            Self::Dark => Style::new().fg(Color::Indexed(dark)),
            Self::Light => Style::new().fg(Color::Indexed(light)),
            Self::None => Style::new(),
        };
        let red = hue(Color::Red, 203, 160);
        let green = hue(Color::Green, 114, 28);
        let yellow = hue(Color::Yellow, 221, 130);
        let blue = hue(Color::LightBlue, 75, 26);
        let magenta = hue(Color::Magenta, 176, 127);
        let cyan = hue(Color::Cyan, 80, 30);
        match (ink, self) {
            (Ink::Plain, _) => Style::new(),
            (Ink::Strong, _) => Style::new().bold(),
            (Ink::Faint, Self::Terminal | Self::None) => Style::new().dim(),
            (Ink::Faint, _) => hue(Color::Reset, 244, 243),
            (Ink::Selected, Self::Dark) => Style::new().bg(Color::Indexed(238)).bold(),
            (Ink::Selected, Self::Light) => Style::new().bg(Color::Indexed(253)).bold(),
            (Ink::Selected, _) => Style::new().fg(Color::Reset).not_dim().reversed(),
            (Ink::Accent, _) => cyan.bold(),
            (Ink::Good, _) => green,
            (Ink::Warning, _) => yellow,
            (Ink::Error, _) => red.bold(),
            (Ink::Changed, _) => Style::new().bold().underlined(),
            (Ink::Operand, _) => Style::new().reversed(),
            (Ink::Removed, _) => Style::new().dim().crossed_out(),
            (Ink::Label, _) => blue.bold(),
            (Ink::Wait, _) => yellow.bold(),
            (Ink::Vector, _) => cyan,
            (Ink::Scalar | Ink::Branch, _) => blue,
            (Ink::Number, _) => hue(Color::Reset, 180, 94),
            (Ink::Counter(Counter::Load | Counter::Sample | Counter::Bvh), _) => green,
            (Ink::Counter(Counter::Ds | Counter::Km), _) => magenta,
            (Ink::Counter(Counter::Store), _) => blue,
            (Ink::Counter(_), _) => yellow,
        }
    }
}

/// Each group of glyphs that the panes use, and its ASCII twin.
const TWINS: &[(&str, char)] = &[
    ("─━−–", '-'),
    ("│┃", '|'),
    ("╭╮╰╯┌┐└┘├┤┬┴┼┏┗┣┫┿", '+'),
    ("►▶→›", '>'),
    ("◄←", '<'),
    ("▲↑", '^'),
    ("▼↓", 'v'),
    ("●◆•✓", '*'),
    ("○", 'o'),
    ("·┊", '.'),
    ("…", '~'),
    ("▪█", '#'),
    ("▆", '='),
    ("▄", '-'),
    ("▂", '_'),
    ("✗×", 'x'),
    ("↻", '@'),
];

/// Redraws a finished frame for a terminal or a font that has only ASCII.
pub(crate) fn reduce_to_ascii(buffer: &mut Buffer) {
    for cell in buffer.content.iter_mut().filter(|cell| !cell.symbol().is_ascii()) {
        let twin = TWINS.iter().find(|(glyphs, _)| glyphs.contains(cell.symbol()));
        cell.set_char(twin.map_or('?', |(_, twin)| *twin));
    }
}
