//! The workbench: one screen that follows the student from the first part to the hand-in.
//!
//! Keys, signals, checks and slow jobs each have a thread, and send a [`Message`] to this one. It
//! applies the message to the [`State`], does what that asks for, and draws the state again.

mod checks;
mod state;
mod terminal;
mod text;
mod view;

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use crossterm::event::KeyEvent;
use labs_course::{Error, Result};
use labs_document::Paper;
use labs_runner::harness::process::Interrupt;

use self::checks::Progress;
use self::state::{Action, State};
use self::terminal::Terminal;
use crate::{Cover, Workspace};

/// How often the screen is drawn while nothing happens, for the count of seconds.
const REDRAW_EVERY: Duration = Duration::from_secs(1);

/// How long quitting waits for a build or a test to be stopped.
const QUIT_PATIENCE: Duration = Duration::from_secs(2);

/// The same as `labs submit` allows each output.
const OUTPUT_TIME_LIMIT: Duration = Duration::from_secs(30);

/// What the `t` key asks for.
pub struct TraceRequest<'a> {
    pub workspace: &'a Workspace,
    pub part: &'a str,
    /// The failure that is on the screen, which may name the case to trace.
    pub failure: &'a str,
    /// Where to write the replay.
    pub page: &'a Path,
    pub interrupt: Interrupt<'a>,
}

/// Traces a part, opens its replay, and gives the text to show. This crate cannot read a trace.
pub type Tracing = fn(TraceRequest) -> Result<String, String>;

enum Message {
    Key(KeyEvent),
    Resized,
    /// The terminal has gone, or a signal says to end.
    Ended(Option<i32>),
    Progress(Progress),
    /// What the job with this number has to say.
    JobDone(u64, String),
    /// Saves cannot be watched.
    Failed(Error),
}

/// A thread that can be told to stop.
struct Worker {
    stop: Arc<AtomicBool>,
    thread: JoinHandle<()>,
}

impl Worker {
    fn start(work: impl FnOnce(Interrupt) + Send + 'static) -> Worker {
        let stop = Arc::new(AtomicBool::new(false));
        let flag = Arc::clone(&stop);
        // Parsing a student's code recurses, and is given the stack that a main thread has.
        let builder = thread::Builder::new().stack_size(8 << 20);
        let thread = builder.spawn(move || work(&|| flag.load(Ordering::Relaxed)));
        Worker {
            stop,
            thread: thread.expect("the system allows one more thread"),
        }
    }

    fn stop(&self) {
        self.stop.store(true, Ordering::Relaxed);
    }
}

struct Workbench {
    root: PathBuf,
    names: Vec<String>,
    tracing: Tracing,
    state: State,
    messages: Sender<Message>,
    /// The first checks each save. The rest are jobs, of which only the last is still wanted.
    workers: Vec<Worker>,
}

impl Workspace {
    /// Runs the workbench for the labs and parts in `names`, or for all, until the student quits.
    pub fn workbench(self, names: &[String], colour: bool, tracing: Tracing) -> Result<()> {
        let state = State::new(checks::outline(&self, names)?, self.remembered_part());
        let (messages, inbox) = mpsc::channel();
        let mut terminal = Terminal::take_over(colour, &messages)?;
        let mut bench = Workbench {
            root: self.root.clone(),
            names: names.into(),
            tracing,
            state,
            messages: messages.clone(),
            workers: Vec::new(),
        };
        let focus = Arc::new(Mutex::new(None));
        let (names, shared) = (names.to_vec(), Arc::clone(&focus));
        bench.workers.push(Worker::start(move |stop| {
            let send = |progress| _ = messages.send(Message::Progress(progress));
            if let Err(error) = checks::keep_checking(&self, &names, &shared, stop, &send) {
                let _ = messages.send(Message::Failed(error));
            }
        }));

        let ending = loop {
            if let Err(error) = terminal.draw(&mut bench.state) {
                break Err(error.into());
            }
            match inbox.recv_timeout(REDRAW_EVERY) {
                Ok(Message::Key(key)) => match bench.state.press(key) {
                    Some(Action::Quit) => break Ok(None),
                    Some(Action::Suspend) => terminal.suspend()?,
                    Some(action) => bench.act(action),
                    None => {}
                },
                Ok(Message::Resized) => terminal.forget_screen(),
                Ok(Message::Ended(signal)) => break Ok(signal),
                Ok(Message::Progress(progress)) => bench.state.take(progress),
                Ok(Message::JobDone(number, text)) => bench.state.finish_job(number, text),
                Ok(Message::Failed(error)) => break Err(error),
                Err(_) => {}
            }
            let part = bench.state.part().map(|part| part.name.clone());
            let mut focus = focus.lock().expect("nothing panics while it is held");
            if *focus != part {
                part.iter()
                    .for_each(|it| crate::current::remember(&bench.root, it));
                *focus = part;
            }
        };
        drop(terminal);
        bench.stop_workers();
        ending.map(terminal::pass_on)
    }
}

impl Workbench {
    fn act(&mut self, action: Action) {
        let workspace = match Workspace::around(&self.root) {
            Ok(workspace) => workspace,
            Err(error) => return self.state.show_note(error.to_string()),
        };
        match action {
            Action::Hint { part, is_stronger } => match workspace.hints(&part, is_stronger) {
                Ok(hints) => self.state.show_hints(hints),
                Err(error) => self.state.show_note(error.to_string()),
            },
            Action::Reset(part) => self.state.show_reset(said(workspace.reset(&part))),
            Action::Trace { part, failure } => {
                let (tracing, page) = (self.tracing, self.root.join("target").join("replay.html"));
                self.start_job(format!("Tracing {part}..."), move |interrupt| {
                    said(tracing(TraceRequest {
                        workspace: &workspace,
                        part: &part,
                        failure: &failure,
                        page: &page,
                        interrupt,
                    }))
                });
            }
            Action::Submit(partners) => {
                let names = self.names.clone();
                self.start_job("Printing and packing your work...".into(), move |_| {
                    said(hand_in(&workspace, &names, &partners))
                });
            }
            Action::Quit | Action::Suspend => {}
        }
    }

    fn start_job(&mut self, title: String, job: impl FnOnce(Interrupt) -> String + Send + 'static) {
        self.workers[1..].iter().for_each(Worker::stop);
        let (number, messages) = (self.state.start_job(title), self.messages.clone());
        self.workers.push(Worker::start(move |stop| {
            let _ = messages.send(Message::JobDone(number, job(stop)));
        }));
    }

    /// Gives each worker the time to end the program that it runs.
    fn stop_workers(&self) {
        self.workers.iter().for_each(Worker::stop);
        let began = Instant::now();
        while began.elapsed() < QUIT_PATIENCE
            && self.workers.iter().any(|it| !it.thread.is_finished())
        {
            thread::sleep(Duration::from_millis(10));
        }
    }
}

fn hand_in(workspace: &Workspace, names: &[String], partners: &[String]) -> Result<String> {
    let cover = Cover::new(partners, None)?;
    let receipt = workspace.submit(names, &cover, Paper::Letter, OUTPUT_TIME_LIMIT, None)?;
    let warnings = receipt
        .warnings()
        .iter()
        .map(|it| format!("\n\nWarning: {it}."));
    Ok(receipt.to_string() + &String::from_iter(warnings))
}

fn said(result: Result<String, impl std::fmt::Display>) -> String {
    result.unwrap_or_else(|error| format!("That did not work: {error}"))
}
