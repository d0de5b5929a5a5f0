//! Takes over the terminal, and gives it back however the program ends.

use std::io::{self, Write};
use std::sync::mpsc::Sender;
use std::{panic, process, thread};

use crossterm::event::{self, Event, KeyEventKind};
use crossterm::style::{Attribute, Color, Print, SetAttribute, SetForegroundColor};
use crossterm::terminal::{self, Clear, ClearType, EnterAlternateScreen, LeaveAlternateScreen};
use crossterm::{cursor, execute, queue};

use super::Message;
use super::state::State;
use super::text::{Line, Tone};
use super::view::screen;

/// The size to draw for on a terminal that does not tell its own.
const USUAL_SIZE: (u16, u16) = (80, 24);

pub(super) struct Terminal {
    colour: bool,
    /// What is on the screen. Only the lines that differ from it are drawn.
    shown: Vec<Line>,
}

impl Terminal {
    /// From now on, keys, changes of size and signals go to `messages`.
    pub fn take_over(colour: bool, messages: &Sender<Message>) -> io::Result<Terminal> {
        // A release build aborts at a panic, and drops nothing.
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            leave();
            report(panic);
            process::exit(101);
        }));
        #[cfg(unix)]
        forward_signals(messages.clone())?;
        let terminal = Terminal {
            colour,
            shown: Vec::new(),
        };
        enter()?;
        let messages = messages.clone();
        thread::spawn(move || forward_input(&messages));
        Ok(terminal)
    }

    pub fn draw(&mut self, state: &mut State) -> io::Result<()> {
        let size = terminal::size()
            .ok()
            .filter(|&(width, height)| width > 0 && height > 0);
        let (width, height) = size.unwrap_or(USUAL_SIZE);
        let lines = screen(state, width.into(), height.into());
        let mut out = io::BufWriter::with_capacity(1 << 16, io::stdout().lock());
        for (row, line) in (0..).zip(&lines) {
            if self.shown.get(usize::from(row)) != Some(line) {
                queue!(out, cursor::MoveTo(0, row), Clear(ClearType::CurrentLine))?;
                for (tone, text) in &line.0 {
                    let tone = if self.colour { *tone } else { Tone::Plain };
                    paint(&mut out, tone, text)?;
                }
            }
        }
        self.shown = lines;
        out.flush()
    }

    pub fn forget_screen(&mut self) {
        self.shown.clear();
    }

    /// Does what Ctrl+Z does in any other program.
    pub fn suspend(&mut self) -> io::Result<()> {
        #[cfg(unix)]
        {
            leave();
            signal_hook::low_level::raise(signal_hook::consts::SIGTSTP)?;
            enter()?;
        }
        self.forget_screen();
        Ok(())
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        leave();
    }
}

fn enter() -> io::Result<()> {
    terminal::enable_raw_mode()?;
    let wrap = terminal::DisableLineWrap;
    execute!(io::stdout(), EnterAlternateScreen, cursor::Hide, wrap)
}

/// If this fails, the terminal has gone, and there is nobody to tell.
fn leave() {
    let wrap = terminal::EnableLineWrap;
    let _ = execute!(io::stdout(), wrap, cursor::Show, LeaveAlternateScreen);
    let _ = terminal::disable_raw_mode();
}

fn paint(out: &mut impl Write, tone: Tone, text: &str) -> io::Result<()> {
    match tone {
        Tone::Plain => return queue!(out, Print(text)),
        Tone::Strong => queue!(out, SetAttribute(Attribute::Bold)),
        Tone::Quiet => queue!(out, SetAttribute(Attribute::Dim)),
        Tone::Good => queue!(out, SetForegroundColor(Color::DarkGreen)),
        Tone::Caution => queue!(out, SetForegroundColor(Color::DarkYellow)),
        Tone::Bad => queue!(out, SetForegroundColor(Color::DarkRed)),
    }?;
    queue!(out, Print(text), crossterm::style::ResetColor)
}

fn forward_input(messages: &Sender<Message>) {
    while let Ok(event) = event::read() {
        let _ = match event {
            // Windows also reports each key as it comes up.
            Event::Key(key) if key.kind != KeyEventKind::Release => {
                messages.send(Message::Key(key))
            }
            Event::Resize(..) => messages.send(Message::Resized),
            _ => Ok(()),
        };
    }
    let _ = messages.send(Message::Ended(None));
}

#[cfg(unix)]
fn forward_signals(messages: Sender<Message>) -> io::Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
    let mut signals = signal_hook::iterator::Signals::new([SIGHUP, SIGINT, SIGQUIT, SIGTERM])?;
    thread::spawn(move || {
        for signal in &mut signals {
            let _ = messages.send(Message::Ended(Some(signal)));
        }
    });
    Ok(())
}

/// Ends the program as `signal` would have, now that the terminal is as it was.
pub(super) fn pass_on(signal: Option<i32>) {
    #[cfg(unix)]
    if let Some(signal) = signal {
        let _ = signal_hook::low_level::emulate_default_handler(signal);
    }
    #[cfg(not(unix))]
    let _ = signal;
}
