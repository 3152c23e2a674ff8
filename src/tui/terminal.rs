//! Taking the terminal over, and giving it back however the program ends.

use std::io::{self, BufWriter, Stdout, stdout};
use std::sync::Once;
use std::sync::atomic::{AtomicBool, Ordering};

use crossterm::clipboard::CopyToClipboard;
use crossterm::event::{
    DisableBracketedPaste, DisableMouseCapture, EnableBracketedPaste, EnableMouseCapture,
};
use crossterm::terminal::{self, Clear, ClearType, EnterAlternateScreen, LeaveAlternateScreen};
use crossterm::{cursor, execute};
use ratatui::Frame;
use ratatui::backend::CrosstermBackend;

static TAKEN: AtomicBool = AtomicBool::new(false);

/// Something that only the terminal itself can do.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Request {
    Redraw,
    Suspend,
    Copy(String),
    Mouse(bool),
}

/// The terminal in raw mode on its alternate screen, until this is dropped.
pub(crate) struct Terminal {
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
        crossterm::event::poll(std::time::Duration::ZERO)?;
        Ok(terminal)
    }

    pub fn draw(&mut self, draw: impl FnOnce(&mut Frame<'_>)) -> io::Result<()> {
        self.screen.draw(draw).map(drop)
    }

    pub fn serve(&mut self, request: Request) -> io::Result<()> {
        match request {
            Request::Redraw => self.enter(),
            Request::Suspend => {
                restore();
                #[cfg(unix)]
                signal_hook::low_level::raise(signal_hook::consts::SIGTSTP)?;
                self.enter()
            }
            Request::Copy(text) => execute!(stdout(), CopyToClipboard::to_clipboard_from(text)),
            Request::Mouse(on) => {
                self.mouse = on;
                self.enter()
            }
        }
    }

    /// Also forgets what is on the screen, so that the next frame is drawn whole.
    fn enter(&mut self) -> io::Result<()> {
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
    }
}

fn blank_screen() -> io::Result<ratatui::Terminal<CrosstermBackend<BufWriter<Stdout>>>> {
    ratatui::Terminal::new(CrosstermBackend::new(BufWriter::with_capacity(1 << 16, stdout())))
}

/// The one way back. A failure means that the terminal is gone, and then nobody can be told.
fn restore() {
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
    // SIGHUP stays fatal: there is no terminal left to restore.
    #[cfg(unix)]
    {
        use signal_hook::consts::{SIGINT, SIGQUIT, SIGTERM};
        let mut signals = signal_hook::iterator::Signals::new([SIGINT, SIGQUIT, SIGTERM])?;
        std::thread::spawn(move || {
            for signal in &mut signals {
                // Held to the end, so that no frame is drawn over the shell's screen.
                let _output = stdout().lock();
                restore();
                let _ = signal_hook::low_level::emulate_default_handler(signal);
            }
        });
    }
    Ok(())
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
