//! Lays the state out as a screen: three lines of heading, a page that scrolls, and the keys.

use labs_runner::harness::outcome::Status;

use super::state::{Page, State, Step};
use super::text::{Line, Tone, wrapped};
use crate::advice;
use crate::report::PartReport;

/// The heading, the keys, and a rule between each and the page.
const FIXED_LINES: usize = 6;

/// Exactly `height` lines, none wider than `width`.
pub(super) fn screen(state: &mut State, width: usize, height: usize) -> Vec<Line> {
    let page = page(state, width);
    state.room = height.saturating_sub(FIXED_LINES).max(1);
    if let Page::List(cursor) = state.page {
        state.scroll = state
            .scroll
            .clamp((cursor + 1).saturating_sub(state.room), cursor);
    }
    state.scroll = state.scroll.min(page.len().saturating_sub(state.room));
    let below = page.len().saturating_sub(state.scroll + state.room);

    let mut lines = vec![progress(state, width), title(state), status(state)];
    lines.push(rule('↑', state.scroll, width));
    let shown = page.into_iter().skip(state.scroll);
    lines.extend(
        shown
            .chain(std::iter::repeat(Line::default()))
            .take(state.room),
    );
    lines.extend([rule('↓', below, width), keys(state)]);
    lines.truncate(height);
    lines.into_iter().map(|line| line.cut_to(width)).collect()
}

fn progress(state: &State, width: usize) -> Line {
    let (mut earned, mut most, mut passed) = (0.0, 0.0, 0);
    for part in &state.outline.parts {
        let (points, max) = state
            .part_reports
            .get(&part.name)
            .map_or((0.0, part.points), points);
        (earned, most) = (earned + points, most + max);
        passed += usize::from(state.is_done(&Step::Part(part.name.clone())));
    }
    let parts = state.outline.parts.len();
    let counts = format!(
        "  {} of {} points, {passed} of {parts} parts",
        tidy(earned),
        tidy(most)
    );
    let length = width.saturating_sub(counts.len());
    let share = if most > 0.0 {
        earned / most
    } else {
        passed as f64 / parts as f64
    };
    let full = ((share * length as f64) as usize).min(length);
    Line::new(Tone::Good, "█".repeat(full))
        .and(Tone::Quiet, "░".repeat(length - full))
        .and(Tone::Plain, counts)
}

fn points(part_report: &PartReport) -> (f64, f64) {
    (part_report.points(), part_report.max())
}

fn tidy(points: f64) -> f64 {
    (points * 10.0).round() / 10.0
}

fn name_of(step: &Step) -> &str {
    match step {
        Step::Part(name) => name,
        Step::Answers => "Written answers",
        Step::HandIn => "Hand in",
    }
}

fn title(state: &State) -> Line {
    let name = Line::new(Tone::Strong, state.step.as_ref().map_or("labs", name_of));
    match state.part() {
        Some(part) => name.and(Tone::Plain, format!("  {}", part.file())),
        None => name,
    }
}

/// The status of `step`, in a few words.
fn verdict(state: &State, step: &Step) -> (Tone, String) {
    let questions = &state.outline.questions;
    match step {
        Step::Part(name) => {
            state
                .part_reports
                .get(name)
                .map_or((Tone::Quiet, "not checked yet".into()), |it| {
                    let tone = match it.status {
                        Status::Passed => Tone::Good,
                        Status::NotStarted => Tone::Plain,
                        Status::Blocked => Tone::Caution,
                        _ => Tone::Bad,
                    };
                    (tone, format!("{}{}", it.status.in_words(), it.detail()))
                })
        }
        Step::Answers => {
            let answered = questions.iter().filter(|it| it.is_answered).count();
            let tone = if state.is_done(step) {
                Tone::Good
            } else {
                Tone::Plain
            };
            (tone, format!("{answered} of {} answered", questions.len()))
        }
        Step::HandIn => match unfinished(state).len() {
            0 => (Tone::Good, "ready".into()),
            count => (Tone::Plain, format!("{count} unfinished")),
        },
    }
}

fn unfinished(state: &State) -> Vec<Step> {
    let mut steps = state.steps();
    steps.retain(|step| *step != Step::HandIn && !state.is_done(step));
    steps
}

fn status(state: &State) -> Line {
    let mut line = Line::default();
    if let Some((tone, words)) = state.step.as_ref().map(|step| verdict(state, step)) {
        line = line.and(tone, words + "  ");
    }
    let from_the_compiler = state
        .part_report()
        .map_or(0, |it| it.compiler_warnings.len());
    match state.warnings.len() + from_the_compiler {
        0 => {}
        1 => line = line.and(Tone::Caution, "1 warning  "),
        count => line = line.and(Tone::Caution, format!("{count} warnings  ")),
    }
    let Some(since) = state.busy_since else {
        return line;
    };
    let activity = match (state.part(), state.part_report()) {
        _ if state.part_reports.is_empty() => "building; the first time takes a minute",
        (Some(part), _) if state.pending.contains(&part.name) => "checking",
        (_, Some(part_report)) if part_report.has_bonus_to_try() => "trying the bonus",
        _ => return line.and(Tone::Quiet, "checking the rest"),
    };
    match since.elapsed().as_secs() {
        0 => line.and(Tone::Caution, format!("{activity}...")),
        seconds => line.and(Tone::Caution, format!("{activity}... {seconds} s")),
    }
}

fn rule(arrow: char, hidden: usize, width: usize) -> Line {
    let note = match hidden {
        0 => String::new(),
        1 => format!(" {arrow} 1 more line "),
        _ => format!(" {arrow} {hidden} more lines "),
    };
    Line::new(Tone::Quiet, "──")
        .and(Tone::Strong, note)
        .and(Tone::Quiet, "─".repeat(width))
}

fn keys(state: &State) -> Line {
    let mut keys = match &state.page {
        Page::ConfirmReset => {
            return key_line(&[("y", "reset it"), ("any other key", "keep my work")]);
        }
        Page::Names(..) => return key_line(&[("Enter", "go on"), ("Esc", "back")]),
        Page::List(_) => vec![("↑↓", "move"), ("Enter", "choose"), ("Esc", "back")],
        Page::Hints(hints) if hints.has_more() => vec![("h", "a stronger hint"), ("Esc", "back")],
        Page::Hints(_) | Page::Job(..) | Page::Note(_) => vec![("Esc", "back"), ("↑↓", "scroll")],
        Page::Step => {
            let part = state.part();
            let offers = [
                (("Enter", "make the zip"), state.step == Some(Step::HandIn)),
                (("h", "hint"), part.is_some()),
                (
                    ("t", "trace"),
                    state.part_report().is_some_and(|it| it.has_trace),
                ),
                (("l", "list"), true),
                (("n", "next"), state.next().is_some()),
                (("r", "reset"), part.is_some()),
                (("↑↓", "scroll"), true),
            ];
            Vec::from_iter(
                offers
                    .into_iter()
                    .filter_map(|(key, is_of_use)| is_of_use.then_some(key)),
            )
        }
    };
    keys.push(("q", "quit"));
    key_line(&keys)
}

fn key_line(keys: &[(&str, &str)]) -> Line {
    let add = |line: Line, (key, use_): &(&str, &str)| {
        line.and(Tone::Strong, key)
            .and(Tone::Plain, format!(" {use_}   "))
    };
    keys.iter().fold(Line::default(), add)
}

fn page(state: &State, width: usize) -> Vec<Line> {
    let paragraphs = match &state.page {
        Page::List(cursor) => return list(state, *cursor),
        Page::Step => step(state),
        Page::Hints(hints) => vec![(Tone::Plain, hints.to_string())],
        Page::Job(_, text) | Page::Note(text) => vec![(Tone::Plain, text.clone())],
        Page::ConfirmReset => {
            let file = state.part().map(|part| part.file()).unwrap_or_default();
            vec![
                (Tone::Caution, format!("Put the starter of {file} back?")),
                (
                    Tone::Plain,
                    "A copy of your version will be kept in .labs/backups.".into(),
                ),
            ]
        }
        Page::Names(names, typed) => {
            let question = if names.is_empty() {
                "Type your name, and press Enter."
            } else {
                "Type a partner's name. If there is nobody else, just press Enter."
            };
            let lines = names.iter().map(|name| format!("  {name}\n"));
            let form = format!("{}> {typed}_", String::from_iter(lines));
            vec![(Tone::Plain, question.into()), (Tone::Strong, form)]
        }
    };
    let blocks = paragraphs.iter().filter(|(_, text)| !text.is_empty());
    let blocks = blocks.map(|(tone, text)| wrapped(*tone, text.trim_end(), width));
    Vec::from_iter(blocks).join(&Line::default())
}

fn list(state: &State, cursor: usize) -> Vec<Line> {
    let (steps, parts) = (state.steps(), &state.outline.parts);
    let labs = parts.iter().map(|part| part.lab.len()).max().unwrap_or(0);
    let names = steps.iter().map(|it| name_of(it).len()).max().unwrap_or(0);
    let row = |(at, step): (usize, &Step)| {
        let (lab, name) = (parts.get(at).map_or("", |part| &part.lab), name_of(step));
        let (mark, weight) = if at == cursor {
            (">", Tone::Strong)
        } else {
            (" ", Tone::Plain)
        };
        let score = match state.part_reports.get(name).map(points) {
            Some((earned, max)) => format!("{}/{}", tidy(earned), tidy(max)),
            None => String::new(),
        };
        let (tone, words) = verdict(state, step);
        Line::new(
            weight,
            format!("{mark} {lab:labs$}  {name:names$}  {score:>7}  "),
        )
        .and(tone, words)
    };
    steps.iter().enumerate().map(row).collect()
}

/// The paragraphs about the current step.
fn step(state: &State) -> Vec<(Tone, String)> {
    let mut paragraphs = Vec::new();
    paragraphs.extend(state.notice.clone().map(|it| (Tone::Caution, it)));
    paragraphs.extend(
        state
            .error
            .iter()
            .map(|it| (Tone::Bad, format!("Cannot check: {it}"))),
    );
    match (&state.step, state.part_report()) {
        (Some(Step::Answers), _) => paragraphs.extend(answers(state)),
        (Some(Step::HandIn), _) => paragraphs.extend(hand_in(state)),
        (_, Some(part_report)) => paragraphs.extend(part(state, part_report)),
        (_, None) => paragraphs.push((
            Tone::Plain,
            "Open this folder in your editor. Each time that you save, the tests run here.".into(),
        )),
    }
    paragraphs.extend(
        state
            .warnings
            .iter()
            .map(|it| (Tone::Caution, format!("Warning: {it}."))),
    );
    paragraphs
}

fn way_on(state: &State) -> (Tone, String) {
    let words = match state.next() {
        Some(Step::Part(name)) => format!("Press n to go on to {name}."),
        Some(Step::Answers) => "Press n to go on to the written answers.".into(),
        Some(Step::HandIn) => "Press n to hand in your work.".into(),
        None => "Press q, and run `labs` to see all of your parts.".into(),
    };
    (Tone::Strong, words)
}

fn part(state: &State, part_report: &PartReport) -> Vec<(Tone, String)> {
    let part = &part_report.part;
    // The heading names the part already, and without that a test's name fits on one line.
    let failure = part_report
        .explanation()
        .replacen(&format!("Test {}::", part.name), "Test ", 1);
    let failure = (Tone::Plain, failure);
    let mut paragraphs = match (part_report.status, &part_report.blocked_by) {
        (Status::Passed, _) => vec![(Tone::Good, "Every test passes.".into()), way_on(state)],
        (_, Some(blocker)) => {
            let words = format!("This part cannot be tested until {blocker} works.");
            vec![(Tone::Plain, words), way_on(state), failure]
        }
        (Status::NotStarted, _) => {
            let (lab, file) = (&part.lab_folder, part.file());
            let task = match part_report.problem.is_empty() {
                true => "replace each `todo!`",
                false => "fix the error below",
            };
            let words = format!(
                "Open {file}, and {task}. The sheet, {lab}README.md, says what to \
                 write.\n\nEach time that you save, the tests run here."
            );
            vec![(Tone::Plain, words), failure]
        }
        _ => vec![failure],
    };
    let pointer = advice::primer_pointer(part_report).filter(|_| state.outline.has_primer);
    let asides = [
        (Tone::Caution, advice::compiler_warnings(part_report)),
        (Tone::Strong, pointer),
        (Tone::Plain, part_report.missed_bonus()),
        (Tone::Plain, Some(part_report.missed_style().join("\n\n"))),
        (Tone::Plain, state.own_tests().map(advice::own_tests)),
        (Tone::Plain, advice::printed(part_report)),
    ];
    paragraphs.extend(
        asides
            .into_iter()
            .filter_map(|(tone, text)| Some((tone, text?))),
    );
    paragraphs
}

fn answers(state: &State) -> Vec<(Tone, String)> {
    let (questions, gaps) = (&state.outline.questions, &state.outline.gaps);
    let mut paragraphs = Vec::new();
    if let Some(it) = questions.iter().find(|it| !it.is_answered) {
        let task = format!("Open {}, and write below \"{}\":", it.file, it.heading);
        paragraphs.extend([
            (Tone::Strong, task),
            (Tone::Plain, it.prompt.replace('\n', " ")),
        ]);
    } else {
        paragraphs.push(way_on(state));
    }
    paragraphs.push((Tone::Caution, gaps.join("\n")));
    let rows = questions.iter().map(|it| {
        let mark = if it.is_answered { "done " } else { "to do" };
        format!("{mark}  {}: {}\n", it.file, it.heading)
    });
    paragraphs.push((Tone::Plain, rows.collect()));
    paragraphs
}

fn hand_in(state: &State) -> Vec<(Tone, String)> {
    let steps = unfinished(state);
    let names = Vec::from_iter(steps.iter().map(name_of)).join(", ");
    let part_report = if steps.is_empty() {
        (Tone::Good, "Everything is done.".into())
    } else {
        (
            Tone::Caution,
            format!("You can hand in now, but these are not finished: {names}."),
        )
    };
    let task = "Press Enter to pack your work and its printout into one zip.";
    vec![part_report, (Tone::Strong, task.into())]
}
