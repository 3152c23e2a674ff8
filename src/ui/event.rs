//! What the user does, as any front end can report it.

use ratatui::layout::Position;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Event {
    Key(Key),
    Mouse(Mouse),
    Paste(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Key {
    pub code: Code,
    pub modifier: Option<Modifier>,
}

/// Shift is part of it: a capital, or `BackTab`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Code {
    Char(char),
    F(u8),
    Enter,
    Esc,
    Tab,
    BackTab,
    Backspace,
    Delete,
    Insert,
    Up,
    Down,
    Left,
    Right,
    Home,
    End,
    PageUp,
    PageDown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Modifier {
    Ctrl,
    Alt,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Mouse {
    pub action: MouseAction,
    pub position: Position,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum MouseAction {
    Click,
    WheelUp,
    WheelDown,
}

impl Key {
    /// What the help and the tables of keys call it.
    pub fn name(self) -> String {
        let base = match self.code {
            Code::Char(' ') => "Space".into(),
            Code::Char(typed) => typed.into(),
            Code::BackTab => "Shift-Tab".into(),
            Code::PageDown => "PgDn".into(),
            Code::PageUp => "PgUp".into(),
            Code::F(number) => format!("F{number}"),
            other => format!("{other:?}"),
        };
        match self.modifier {
            Some(modifier) => format!("{modifier:?}-{base}"),
            None => base,
        }
    }
}

#[cfg(any(test, target_family = "wasm"))]
impl Key {
    /// The reverse of [`Self::name`].
    pub fn named(name: &str) -> Option<Self> {
        use Code::*;
        let special = [
            Enter,
            Esc,
            Tab,
            BackTab,
            Backspace,
            Delete,
            Insert,
            Home,
            End,
            PageUp,
            PageDown,
            F(1),
            Up,
            Down,
            Left,
            Right,
        ];
        let codes =
            special.into_iter().chain([Char(' ')]).chain(name.chars().next_back().map(Char));
        let with_modifiers = |code| {
            [None, Some(Modifier::Ctrl), Some(Modifier::Alt)]
                .map(|modifier| Self { code, modifier })
        };
        codes.flat_map(with_modifiers).find(|key| key.name() == name)
    }
}

impl From<Code> for Key {
    fn from(code: Code) -> Self {
        Self { code, modifier: None }
    }
}

impl Mouse {
    /// By how many lines it scrolls, if it does.
    pub fn scroll(self) -> Option<isize> {
        match self.action {
            MouseAction::Click => None,
            MouseAction::WheelUp => Some(-3),
            MouseAction::WheelDown => Some(3),
        }
    }
}
