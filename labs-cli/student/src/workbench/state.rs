//! What the workbench knows, and what each key does to that. Nothing here reads or draws anything.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Instant;

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use labs_course::Part;
use labs_runner::harness::outcome::Status;

use super::checks::{Outline, Progress};
use crate::current::next_part;
use crate::help::Hints;
use crate::own_tests::OwnTests;
use crate::report::PartReport;

/// Longer than anybody's name, and short enough for a line.
const LONGEST_NAME: usize = 60;

/// One stop on the way to the hand-in.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Step {
    Part(String),
    Answers,
    HandIn,
}

/// What fills the middle of the screen.
pub(super) enum Page {
    /// The current step: for a part, its failure.
    Step,
    /// Every step, with the place of the cursor.
    List(usize),
    Hints(Box<Hints>),
    ConfirmReset,
    /// The names that have been entered, and the one that is being typed.
    Names(Vec<String>, String),
    /// The job with this number is under way.
    Job(u64, String),
    Note(String),
}

/// What a key asks for, beyond a change of the screen.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Action {
    Hint { part: String, is_stronger: bool },
    Trace { part: String, failure: String },
    Reset(String),
    Submit(Vec<String>),
    Suspend,
    Quit,
}

pub(super) struct State {
    pub outline: Outline,
    pub part_reports: BTreeMap<String, PartReport>,
    pub warnings: Vec<String>,
    /// By their file.
    own_tests: BTreeMap<String, OwnTests>,
    /// The parts that are being checked.
    pub pending: BTreeSet<String>,
    /// When the round of checks that is under way began.
    pub busy_since: Option<Instant>,
    /// Why the last round was cut short.
    pub error: Option<String>,
    /// `None` until the first check shows where to begin.
    pub step: Option<Step>,
    pub page: Page,
    /// What a reset did. It stays above the part until the student moves on or saves again.
    pub notice: Option<String>,
    /// The first line of the page that is shown, and how many fit. Drawing keeps both in range.
    pub scroll: usize,
    pub room: usize,
    /// The part that the student last worked on.
    remembered: Option<String>,
    is_reset_pending: bool,
    jobs: u64,
}

impl State {
    pub fn new(outline: Outline, remembered: Option<String>) -> State {
        State {
            outline,
            part_reports: BTreeMap::new(),
            warnings: Vec::new(),
            own_tests: BTreeMap::new(),
            pending: BTreeSet::new(),
            busy_since: Some(Instant::now()),
            error: None,
            step: None,
            page: Page::Step,
            notice: None,
            scroll: 0,
            room: 1,
            remembered,
            is_reset_pending: false,
            jobs: 0,
        }
    }

    pub fn steps(&self) -> Vec<Step> {
        let Outline {
            parts,
            questions,
            gaps,
            is_everything,
            ..
        } = &self.outline;
        let mut steps = Vec::from_iter(parts.iter().map(|part| Step::Part(part.name.clone())));
        if *is_everything {
            steps.extend((!questions.is_empty() || !gaps.is_empty()).then_some(Step::Answers));
            steps.push(Step::HandIn);
        }
        steps
    }

    /// The current part, unless the student is at some other step.
    pub fn part(&self) -> Option<&Part> {
        let Some(Step::Part(name)) = &self.step else {
            return None;
        };
        self.outline.parts.iter().find(|part| part.name == *name)
    }

    pub fn part_report(&self) -> Option<&PartReport> {
        self.part_reports.get(&self.part()?.name)
    }

    /// How the student's own tests of the current part's lab went.
    pub fn own_tests(&self) -> Option<&OwnTests> {
        self.own_tests
            .get(self.outline.own_tests.get(&self.part()?.lab)?)
    }

    pub fn is_done(&self, step: &Step) -> bool {
        match step {
            Step::Part(name) => {
                (self.part_reports.get(name)).is_some_and(|it| it.status == Status::Passed)
            }
            Step::Answers => {
                self.outline.gaps.is_empty()
                    && self.outline.questions.iter().all(|it| it.is_answered)
            }
            Step::HandIn => false,
        }
    }

    /// Where `n` leads: to what blocks this part, or on to the next step that is not done. From a
    /// part, it comes round to the earlier parts before it goes on to the answers.
    pub fn next(&self) -> Option<Step> {
        let steps = self.steps();
        let blocker = self.part_report().and_then(|it| it.blocked_by.clone());
        if let Some(blocker) = blocker.map(Step::Part).filter(|it| steps.contains(it)) {
            return Some(blocker);
        }
        let here = steps.iter().position(|it| Some(it) == self.step.as_ref())?;
        let mut onward = Vec::from_iter(steps[here + 1..].iter().chain(&steps[..here]));
        if self.part().is_some() {
            onward.sort_by_key(|step| !matches!(step, Step::Part(_)));
        }
        onward.into_iter().find(|step| !self.is_done(step)).cloned()
    }

    pub fn take(&mut self, progress: Progress) {
        match progress {
            Progress::Began(outline, saved) => {
                (self.outline, self.error) = (outline, None);
                self.busy_since.get_or_insert_with(Instant::now);
                let notice = self.notice.take().filter(|_| self.is_reset_pending);
                self.is_reset_pending = false;
                // A save must not turn a question about one part into one about another.
                let is_asking = matches!(self.page, Page::ConfirmReset | Page::Names(..));
                if let Some(part) = saved.filter(|_| !is_asking) {
                    self.go_to(Step::Part(part));
                }
                self.notice = notice;
            }
            Progress::Checking(parts) => self.pending = parts,
            Progress::Checked(report) => {
                for part_report in report.part_reports {
                    self.pending.remove(&part_report.part.name);
                    self.part_reports
                        .insert(part_report.part.name.clone(), part_report);
                }
                self.warnings = report.warnings;
                for own in report.own_tests {
                    self.own_tests.insert(own.file.clone(), own);
                }
                if self
                    .step
                    .as_ref()
                    .is_none_or(|it| !self.steps().contains(it))
                {
                    self.step = self.first_step();
                }
            }
            Progress::Ended(error) => {
                (self.busy_since, self.error) = (None, error);
                self.pending.clear();
            }
        }
    }

    fn first_step(&self) -> Option<Step> {
        let parts = self.outline.parts.iter();
        let part_reports = parts.filter_map(|it| self.part_reports.get(&it.name));
        let part = next_part(part_reports, self.remembered.as_deref());
        let part = part.map(|it| Step::Part(it.part.name.clone()));
        let steps = self.steps();
        let unfinished = steps.iter().find(|step| !self.is_done(step));
        part.or(unfinished.or(steps.first()).cloned())
    }

    pub fn press(&mut self, key: KeyEvent) -> Option<Action> {
        // On Windows, a letter that is typed with AltGr comes with both Control and Alt.
        if key.modifiers == KeyModifiers::CONTROL {
            return match key.code {
                KeyCode::Char('c' | 'd') => Some(Action::Quit),
                KeyCode::Char('z') => Some(Action::Suspend),
                _ => None,
            };
        }
        if matches!(self.page, Page::Names(..)) {
            return self.type_name(key.code);
        }
        let code = match key.code {
            KeyCode::Char(letter) => KeyCode::Char(letter.to_ascii_lowercase()),
            other => other,
        };
        let part = self.part().map(|part| part.name.clone());
        match (&self.page, code) {
            (Page::ConfirmReset, answer) => {
                self.open(Page::Step);
                return part
                    .filter(|_| answer == KeyCode::Char('y'))
                    .map(Action::Reset);
            }
            (_, KeyCode::Char('q')) => return Some(Action::Quit),
            (_, KeyCode::Esc) | (Page::List(_), KeyCode::Char('l')) => self.open(Page::Step),
            (&Page::List(at), KeyCode::Enter) => self.go_to(self.steps().get(at)?.clone()),
            (&Page::List(at), _) => {
                let last = self.steps().len() - 1;
                self.page = Page::List(self.moved(at, code)?.min(last));
            }
            (_, KeyCode::Char('l')) => {
                let here = self
                    .steps()
                    .iter()
                    .position(|it| Some(it) == self.step.as_ref());
                self.open(Page::List(here.unwrap_or(0)));
            }
            (_, KeyCode::Char('n')) => self.go_to(self.next()?),
            (page, KeyCode::Char('h')) => {
                let is_stronger = matches!(page, Page::Hints(_));
                return Some(Action::Hint {
                    part: part?,
                    is_stronger,
                });
            }
            (_, KeyCode::Char('t')) => {
                let failure = self
                    .part_report()
                    .map(PartReport::explanation)
                    .unwrap_or_default();
                return Some(Action::Trace {
                    part: part?,
                    failure,
                });
            }
            (_, KeyCode::Char('r')) if part.is_some() => self.open(Page::ConfirmReset),
            (Page::Step, KeyCode::Enter) if self.step == Some(Step::HandIn) => {
                self.open(Page::Names(Vec::new(), String::new()));
            }
            _ => self.scroll = self.moved(self.scroll, code)?,
        }
        None
    }

    /// Where a key moves a cursor, or the top of a page, that is at the line `at`.
    fn moved(&self, at: usize, code: KeyCode) -> Option<usize> {
        Some(match code {
            KeyCode::Up | KeyCode::Char('k') => at.saturating_sub(1),
            KeyCode::Down | KeyCode::Char('j') => at.saturating_add(1),
            KeyCode::PageUp => at.saturating_sub(self.room),
            KeyCode::PageDown | KeyCode::Char(' ') => at.saturating_add(self.room),
            KeyCode::Home => 0,
            KeyCode::End => usize::MAX,
            _ => return None,
        })
    }

    fn type_name(&mut self, code: KeyCode) -> Option<Action> {
        let Page::Names(names, typed) = &mut self.page else {
            return None;
        };
        match code {
            KeyCode::Char(letter) if typed.chars().count() < LONGEST_NAME => typed.push(letter),
            KeyCode::Backspace if typed.is_empty() => *typed = names.pop()?,
            KeyCode::Backspace => _ = typed.pop(),
            KeyCode::Enter if !typed.trim().is_empty() => names.push(std::mem::take(typed)),
            KeyCode::Enter if !names.is_empty() => return Some(Action::Submit(names.clone())),
            KeyCode::Esc => self.open(Page::Step),
            _ => {}
        }
        None
    }

    fn go_to(&mut self, step: Step) {
        (self.step, self.notice) = (Some(step), None);
        self.open(Page::Step);
    }

    fn open(&mut self, page: Page) {
        (self.page, self.scroll) = (page, 0);
    }

    pub fn show_note(&mut self, text: String) {
        self.open(Page::Note(text));
    }

    /// Shows the hints, with the newest in sight.
    pub fn show_hints(&mut self, hints: Hints) {
        (self.page, self.scroll) = (Page::Hints(hints.into()), usize::MAX);
    }

    /// A reset saves the part's file, and what it says must stay on the screen during the check
    /// that follows.
    pub fn show_reset(&mut self, text: String) {
        (self.notice, self.is_reset_pending) = (Some(text), true);
    }

    /// Gives the number of a new job.
    pub fn start_job(&mut self, title: String) -> u64 {
        self.jobs += 1;
        self.open(Page::Job(self.jobs, title));
        self.jobs
    }

    /// Shows what a job said, unless the student has gone on to something else.
    pub fn finish_job(&mut self, number: u64, text: String) {
        if matches!(self.page, Page::Job(awaited, _) if awaited == number) {
            self.show_note(text);
        }
    }
}
