//! crossterm's events as the interface's own.

use crossterm::event::{self as term, KeyCode, KeyModifiers, MouseButton, MouseEventKind};

use crate::ui::{Code, Event, Key, Modifier, Mouse, MouseAction};

/// `None` for what means nothing to the interface.
pub(super) fn translate(event: term::Event) -> Option<Event> {
    match event {
        // Windows also reports releases.
        term::Event::Key(pressed) if !pressed.is_release() => key(pressed).map(Event::Key),
        term::Event::Paste(text) => Some(Event::Paste(text)),
        term::Event::Mouse(mouse) => {
            let action = match mouse.kind {
                MouseEventKind::Down(MouseButton::Left) => MouseAction::Click,
                MouseEventKind::ScrollDown => MouseAction::WheelDown,
                MouseEventKind::ScrollUp => MouseAction::WheelUp,
                _ => return None,
            };
            Some(Event::Mouse(Mouse { action, position: (mouse.column, mouse.row).into() }))
        }
        _ => None,
    }
}

fn key(key: term::KeyEvent) -> Option<Key> {
    let code = match key.code {
        KeyCode::Char(typed) => Code::Char(typed),
        KeyCode::F(number) => Code::F(number),
        KeyCode::Enter => Code::Enter,
        KeyCode::Esc => Code::Esc,
        KeyCode::Tab => Code::Tab,
        KeyCode::BackTab => Code::BackTab,
        KeyCode::Backspace => Code::Backspace,
        KeyCode::Delete => Code::Delete,
        KeyCode::Insert => Code::Insert,
        KeyCode::Up => Code::Up,
        KeyCode::Down => Code::Down,
        KeyCode::Left => Code::Left,
        KeyCode::Right => Code::Right,
        KeyCode::Home => Code::Home,
        KeyCode::End => Code::End,
        KeyCode::PageUp => Code::PageUp,
        KeyCode::PageDown => Code::PageDown,
        _ => return None,
    };
    // Windows reports AltGr, which types `[` on many keyboards, as both together.
    let modifier = match key.modifiers & (KeyModifiers::CONTROL | KeyModifiers::ALT) {
        KeyModifiers::CONTROL => Some(Modifier::Ctrl),
        KeyModifiers::ALT => Some(Modifier::Alt),
        _ => None,
    };
    Some(Key { code, modifier })
}
