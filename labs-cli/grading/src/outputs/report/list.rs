//! The list of students. Each row carries what the script searches, sorts and filters by.

use labs_files::text::{one_line, plain_words};
use labs_runner::harness::outcome::Status;
use maud::{Markup, html};

use crate::credit::Credit;
use crate::results::{Graded, PartScore, Results};

/// How a part's points are drawn. The sign says what the colour does.
#[derive(PartialEq)]
pub(super) struct Tone {
    pub class: &'static str,
    pub sign: &'static str,
    pub meaning: &'static str,
}

pub(super) const TONES: [Tone; 4] = [
    Tone {
        class: "full",
        sign: "✓",
        meaning: "all points",
    },
    Tone {
        class: "some",
        sign: "~",
        meaning: "some points",
    },
    Tone {
        class: "none",
        sign: "✗",
        meaning: "no points",
    },
    Tone {
        class: "blank",
        sign: "–",
        meaning: "nothing started",
    },
];

const DECISION: &str = "needs a decision";
const UNMARKED: &str = "not yet marked";
const LATE: &str = "late";
const UNREADABLE: &str = "could not be read";
const MISSING: &str = "did not submit";

/// What a row may be flagged as, and the key of each flag in the page's address.
const FLAGS: [(&str, &str); 5] = [
    (DECISION, "decision"),
    (UNMARKED, "unmarked"),
    (LATE, "late"),
    (UNREADABLE, "unreadable"),
    (MISSING, "missing"),
];

pub(super) fn tone(score: &PartScore) -> &'static Tone {
    let [full, some, none, blank] = &TONES;
    match score.status {
        Status::Passed if score.max == 0.0 => full,
        _ if score.points >= score.max && score.max > 0.0 => full,
        _ if score.points > 0.0 => some,
        Status::NotStarted if !score.overridden => blank,
        _ => none,
    }
}

pub(super) fn sign(score: &PartScore) -> Markup {
    let (name, result) = (&score.name, score.result());
    let label = format!("{name}: {} of {}, {result}", score.points, score.max);
    html! { i.sign.(tone(score).class) role="img" title=(label) { (tone(score).sign) } }
}

/// What stands in the page's address for one result of one part.
pub(super) fn filter_key(part: &str, result: &str) -> String {
    format!("{part}:{}", result.replace(' ', "-"))
}

pub(super) fn flags(results: &Results, graded: &Graded) -> Vec<&'static str> {
    let mut members = graded.entry.team.members.iter();
    let is_in_question =
        members.any(|member| results.decisions.iter().any(|it| it.student == member.name));
    let flags = [
        (DECISION, is_in_question || graded.needs_decision()),
        (UNMARKED, !graded.unmarked().is_empty()),
        (LATE, graded.lateness.is_late),
        (UNREADABLE, graded.unreadable().is_some()),
    ];
    flags
        .into_iter()
        .filter_map(|(flag, applies)| applies.then_some(flag))
        .collect()
}

/// Every id that the roster or the course system has for its students.
pub(super) fn ids<'a>(results: &'a Results, graded: &'a Graded) -> Vec<&'a str> {
    let mut ids = Vec::new();
    for member in &graded.entry.team.members {
        match results.roster.zip(member.student) {
            Some((roster, at)) => ids.extend(roster.students[at].ids.iter().map(String::as_str)),
            None => ids.push(&member.id),
        }
    }
    ids.retain(|id| !id.is_empty());
    ids.dedup();
    ids
}

#[derive(Default)]
struct Row<'a> {
    /// Its submission and that one's place in the class, unless the student has none.
    graded: Option<(usize, &'a Graded<'a>)>,
    name: &'a str,
    /// The name with the family name first, where the roster has one.
    order: &'a str,
    ids: Vec<&'a str>,
    flags: Vec<&'static str>,
}

fn rows<'a>(results: &'a Results) -> Vec<Row<'a>> {
    let students = results.roster.map_or(&[][..], |it| &it.students);
    let mut rows = Vec::new();
    for (at, (graded, name)) in results.class.iter().zip(&results.names).enumerate() {
        let first = graded
            .entry
            .team
            .credited()
            .next()
            .and_then(|it| it.student);
        rows.push(Row {
            graded: Some((at, graded)),
            name,
            order: first.map_or(name, |it| &students[it].family_first),
            ids: ids(results, graded),
            flags: flags(results, graded),
        });
    }
    for (student, credit) in students.iter().zip(&results.credits) {
        let flag = match credit {
            Credit::From(_) => continue,
            Credit::Missing => MISSING,
            Credit::Undecided(_) => DECISION,
        };
        rows.push(Row {
            graded: None,
            name: &student.name,
            order: &student.family_first,
            ids: student.ids.iter().map(String::as_str).collect(),
            flags: vec![flag],
        });
    }
    rows.sort_by_cached_key(|row| plain_words(row.order));
    rows
}

pub(super) fn students(results: &Results) -> Markup {
    let rows = rows(results);
    html! {
        form #filters role="search" {
            label { "Name or id" input #search type="search" autocomplete="off"; }
            label {
                "Show"
                select #show {
                    option value="" { "everyone" }
                    @for (flag, key) in FLAGS {
                        @let count = rows.iter().filter(|it| it.flags.contains(&flag)).count();
                        option value=(key) { (flag) " (" (count) ")" }
                    }
                }
            }
            label {
                "Result"
                select #result {
                    option value="" { "any" }
                    @for part in results.parts {
                        @for (result, count) in results.tally(part) {
                            option value=(filter_key(&part.name, result)) { (part.name) ": " (result) " (" (count) ")" }
                        }
                    }
                }
            }
        }
        p.quiet {
            span #count role="status" {} " "
            @for tone in &TONES { span.key { i.sign.(tone.class) { (tone.sign) } " " (tone.meaning) } " " }
            span.wide { kbd { "/" } " searches." }
        }
        table #list {
            thead {
                tr {
                    th aria-sort="ascending" { button data-sort="name" { "Name" } }
                    th { "Parts" }
                    th { button data-sort="total" { "Total" } }
                }
            }
            tbody { @for it in &rows { (row(it)) } }
        }
    }
}

fn row(row: &Row) -> Markup {
    let graded = row.graded.map(|(_, graded)| graded);
    let is_read = |it: &&Graded| it.unreadable().is_none();
    let parts = graded.filter(is_read).map_or(&[][..], |it| &it.score.parts);
    let flags = FLAGS.iter().filter(|(flag, _)| row.flags.contains(flag));
    let tags = flags.map(|(_, key)| key.to_string());
    let tags = tags.chain(parts.iter().map(|it| filter_key(&it.name, it.result())));
    let words = [row.name].into_iter().chain(row.ids.iter().copied());
    let words = words.chain(graded.map(|it| it.entry.id()));
    let score = graded.filter(|it| it.has_grade()).map(|it| &it.score);
    let share = score
        .filter(|it| it.max > 0.0)
        .map_or(-1.0, |it| it.total / it.max);
    html! {
        tr data-view=[row.graded.map(|(at, _)| at)] data-name=(one_line(row.order)) data-total=(share)
            data-words=(one_line(&Vec::from_iter(words).join(" "))) data-tags=(Vec::from_iter(tags).join(" ")) {
            td {
                @match row.graded {
                    Some((at, _)) => a href={ "#s" (at) } { bdi { (one_line(row.name)) } },
                    None => bdi { (one_line(row.name)) },
                }
                @if let Some(id) = row.ids.first() { " " bdi.quiet { (one_line(id)) } }
                @for flag in &row.flags { " " span.flag { (flag) } }
            }
            td { @for part in parts { (sign(part)) } }
            td.number { @if let Some(score) = score { (score.total) " of " (score.max) } }
        }
    }
}
