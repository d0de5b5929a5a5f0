//! A known tour, printed in many layouts among titles and remarks, is read as itself or refused.

use fastrand::Rng;
use knights::{Board, Location, numbered_grid};
use knights_engine::verify::{Hints, verify_all};
use knights_engine::{Ending, Tour};

/// Remarks that name no square, which must change nothing.
const TITLES: [&str; 8] = [
    "Knight's tour v2",
    "Solution 1:",
    "# 3 4 is a comment",
    "Found after 876 steps in 0.25 s",
    "December 25, 2026",
    "==========",
    "",
    "Answer: yes",
];

const LAYOUTS: usize = 14;

fn print(board: Board, tour: &[Location], layout: usize, from: usize) -> String {
    let grid = numbered_grid(board, tour);
    let rows = |gap: &str, between: &str, write: &dyn Fn(usize, String) -> String| {
        let row =
            |(r, line): (usize, &str)| write(r, Vec::from_iter(line.split_whitespace()).join(gap));
        Vec::from_iter(grid.lines().enumerate().map(row)).join(between)
    };
    let squares = |between: &str, write: &dyn Fn(usize, usize, usize) -> String| {
        let square =
            |(step, at): (usize, &Location)| write(step + from, at.row() + from, at.col() + from);
        Vec::from_iter(tour.iter().enumerate().map(square)).join(between)
    };
    let chess = |r: usize, c: usize| {
        format!(
            "{}{}",
            char::from(b'a' + (c - from) as u8),
            board.rows() + from - r
        )
    };
    match layout {
        0 => rows(" ", "\n", &|_, row| row),
        1 => rows(",", "\n", &|_, row| row),
        2 => rows(" | ", "\n", &|_, row| format!("| {row} |")),
        3 => rows(" ", "\n", &|r, row| format!("Row {}: {row}", r + from)),
        4 => format!("grid = [{}]", rows(",", ",", &|_, row| format!("[{row}]"))),
        5 => rows("][", "\n", &|_, row| format!("[{row}]")),
        6 => squares("\n", &|_, r, c| format!("{r} {c}")),
        7 => squares("\n", &|step, r, c| format!("{step},{r},{c}")),
        8 => squares(" -> ", &|_, r, c| format!("({r},{c})")),
        9 => squares("\n", &|step, r, c| format!("Move {step}: ({r}, {c})")),
        10 => squares("\n", &|step, r, c| {
            format!("On hop {step} the horse is on {}", chess(r, c))
        }),
        11 => squares(" ", &|_, r, c| chess(r, c)),
        12 => format!(
            "{{{}}}",
            squares(", ", &|step, r, c| format!("({r}, {c}): {step}"))
        ),
        _ => format!(
            "[{}]",
            squares(", ", &|_, r, c| format!("{{'col': {c}, 'row': {r}}}"))
        ),
    }
}

/// Prints a tour some number of times, spoils it if asked, and tells whether it got a verdict.
fn is_read_as_itself(random: &mut Rng, spoil: bool) -> Result<(), String> {
    let (rows, cols) = [(3, 4), (4, 3), (5, 5), (5, 6), (8, 8), (10, 3)][random.usize(..6)];
    let board = Board::new(rows, cols);
    let start = Location::new(
        random.usize(..2) * (rows - 1),
        random.usize(..2) * (cols - 1),
    );
    let tour = Vec::from_iter(
        Tour::by_blocks(board, start, Ending::Open)
            .unwrap()
            .squares(),
    );
    let one = print(board, &tour, random.usize(..LAYOUTS), random.usize(..2));
    let copies = random.usize(1..3);
    let mut lines = Vec::from_iter(vec![one; copies].join("\n\n").lines().map(String::from));
    let at = [0, lines.len() - 1, random.usize(..lines.len())][random.usize(..3)];
    if spoil {
        let (before, after) = [
            ("", " is my last"),
            ("We begin with ", ""),
            ("Output: ", ""),
            ("", " (checked)"),
        ][random.usize(..4)];
        lines[at] = format!("{before}{}{after}", lines[at]);
    }
    let mut titles = || {
        String::from_iter(
            (0..random.u8(..3)).map(|_| format!("{}\n", TITLES[random.usize(..TITLES.len())])),
        )
    };
    let text = format!("{}{}\n{}", titles(), lines.join("\n"), titles());
    let reports = verify_all(&mut text.as_bytes(), Hints::default())
        .map_err(|error| format!("{error}\n{text}"))?;
    let read = Vec::from_iter(
        reports
            .iter()
            .map(|report| (report.board(), report.fault())),
    );
    assert_eq!(read, vec![(board, None); copies], "{text}");
    Ok(())
}

#[test]
fn titles_and_remarks_change_nothing() {
    let mut random = Rng::with_seed(16);
    for _ in 0..1000 {
        is_read_as_itself(&mut random, false).unwrap_or_else(|refusal| panic!("{refusal}"));
    }
}

#[test]
fn a_line_with_words_added_is_read_or_refused_but_never_dropped() {
    let mut random = Rng::with_seed(17);
    let refused = (0..1500)
        .filter(|_| is_read_as_itself(&mut random, true).is_err())
        .count();
    assert!((150..1350).contains(&refused), "{refused}");
}
