//! Taking the terminal over, and giving it back however the program ends.

use std::io::{self, BufWriter, IsTerminal, Stdout, stdout};
use std::sync::Once;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use crossterm::clipboard::CopyToClipboard;
use crossterm::event::{
    self, DisableBracketedPaste, DisableMouseCapture, EnableBracketedPaste, EnableMouseCapture,
    Event, MouseEvent, MouseEventKind,
};
use crossterm::terminal::{self, Clear, ClearType, EnterAlternateScreen, LeaveAlternateScreen};
use crossterm::{cursor, execute};
use ratatui::Frame;
use ratatui::backend::CrosstermBackend;

use super::signals;
use crate::ui::Request;

static TAKEN: AtomicBool = AtomicBool::new(false);
/// Whether the program was stopped, and has not taken the terminal again since it went on.
static CONTINUED: AtomicBool = AtomicBool::new(false);

/// The terminal in raw mode on its alternate screen, until this is dropped.
pub(super) struct Terminal {
    screen: ratatui::Terminal<CrosstermBackend<BufWriter<Stdout>>>,
    mouse: bool,
}

impl Terminal {
    pub fn take() -> io::Result<Self> {
        static HOOKS: Once = Once::new();
        let mut hooked = Ok(());
        HOOKS.call_once(|| hooked = install_hooks());
        hooked?;
        // The theme has dealt with NO_COLOR; crossterm's own way would also drop reverse video.
        crossterm::style::force_color_output(true);
        let mut terminal = Self { screen: blank_screen()?, mouse: true };
        terminal.enter()?;
        // crossterm hears of resizes only from its first poll on.
        event::poll(Duration::ZERO)?;
        Ok(terminal)
    }

    /// Draws nothing while the shell has the terminal.
    pub fn draw(&mut self, draw: impl FnOnce(&mut Frame<'_>)) -> io::Result<()> {
        let _output = stdout().lock();
        if is_ours() { self.screen.draw(draw).map(drop) } else { Ok(()) }
    }

    /// The next event that may change the screen, if one comes within `patience`.
    pub fn event(&mut self, patience: Duration) -> io::Result<Option<Event>> {
        // On a terminal that is gone, crossterm reports nothing and spins until its time is up.
        if !stdout().is_terminal() {
            return Err(io::Error::other("the terminal is gone"));
        }
        if signals::is_in_foreground() && CONTINUED.swap(false, Ordering::SeqCst) {
            // After a stop that gave no notice, the modes are whatever the shell has made them.
            restore();
            self.enter()?;
            let (columns, rows) = terminal::size()?;
            return Ok(Some(Event::Resize(columns, rows)));
        }
        if !is_ours() {
            std::thread::sleep(patience);
            return Ok(None);
        }
        let is_telling = |event: &Event| {
            !matches!(event, Event::Mouse(MouseEvent { kind: MouseEventKind::Moved, .. }))
        };
        Ok(event::poll(patience)?.then(event::read).transpose()?.filter(is_telling))
    }

    pub fn serve(&mut self, request: Request) -> io::Result<()> {
        match request {
            Request::Redraw => self.enter(),
            Request::Suspend => signals::suspend(restore),
            Request::Mouse(on) => {
                self.mouse = on;
                self.enter()
            }
        }
    }

    /// Also forgets what is on the screen, so that the next frame is drawn whole.
    fn enter(&mut self) -> io::Result<()> {
        let _output = stdout().lock();
        terminal::enable_raw_mode()?;
        if !TAKEN.swap(true, Ordering::SeqCst) {
            execute!(stdout(), EnterAlternateScreen, EnableBracketedPaste)?;
        }
        if self.mouse {
            execute!(stdout(), EnableMouseCapture)?;
        } else {
            execute!(stdout(), DisableMouseCapture)?;
        }
        self.screen = blank_screen()?;
        execute!(stdout(), Clear(ClearType::All))
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        restore();
        if !stdout().is_terminal() {
            signals::hang_up();
        }
    }
}

pub(super) fn copy(text: &str) -> io::Result<()> {
    execute!(stdout(), CopyToClipboard::to_clipboard_from(text))
}

fn is_ours() -> bool {
    TAKEN.load(Ordering::SeqCst) && !CONTINUED.load(Ordering::SeqCst)
}

fn blank_screen() -> io::Result<ratatui::Terminal<CrosstermBackend<BufWriter<Stdout>>>> {
    ratatui::Terminal::new(CrosstermBackend::new(BufWriter::with_capacity(1 << 16, stdout())))
}

/// The one way back. A failure means that the terminal is gone, and then nobody can be told.
fn restore() {
    let _output = stdout().lock();
    if TAKEN.swap(false, Ordering::SeqCst) {
        let _ = execute!(
            stdout(),
            DisableMouseCapture,
            DisableBracketedPaste,
            LeaveAlternateScreen,
            cursor::Show
        );
        let _ = terminal::disable_raw_mode();
    }
}

fn install_hooks() -> io::Result<()> {
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        restore();
        report(panic);
    }));
    signals::listen(restore, || CONTINUED.store(true, Ordering::SeqCst))
}

#[cfg(all(test, unix))]
mod tests {
    use std::io::Read;

    use portable_pty::{CommandBuilder, PtySize, native_pty_system};

    /// Nothing that a user can do is known to panic, so the test runs itself as the victim.
    #[test]
    fn a_panic_is_reported_on_the_shells_screen() {
        const VICTIM: &str = "WAITSCOPE_TEST_VICTIM";
        if std::env::var_os(VICTIM).is_some() {
            // Without its guard, only the hook can give the terminal back.
            std::mem::forget(super::Terminal::take().unwrap());
            panic!("on purpose");
        }
        let mut command = CommandBuilder::new(std::env::current_exe().unwrap());
        command.args(["a_panic_is_reported_on_the_shells_screen", "--nocapture"]);
        command.env(VICTIM, "1");
        let pair = native_pty_system().openpty(PtySize::default()).unwrap();
        let modes = pair.master.get_termios();
        let mut child = pair.slave.spawn_command(command).unwrap();
        drop(pair.slave);
        let mut output = Vec::new();
        pair.master.try_clone_reader().unwrap().read_to_end(&mut output).unwrap();
        assert!(!child.wait().unwrap().success());

        let side = 200.try_into().unwrap();
        let mut parser = vt100::Parser::new(side, side, 0);
        parser.process(&output);
        assert!(!parser.screen().alternate_screen());
        assert!(parser.screen().contents().contains("on purpose"));
        assert_eq!(pair.master.get_termios(), modes);
    }
}
