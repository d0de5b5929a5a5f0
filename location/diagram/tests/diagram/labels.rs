//! A board reads as itself with every kind of label, in every ruled or delimited layout.

use board_diagram::{Form, Reader};
use rstest::rstest;

/// Labels that count from the first character, and whether they are reversed.
const LABELS: [(u8, bool); 6] = [
    (b'a', false),
    (b'A', true),
    (b'0', false),
    (b'0', true),
    (b'1', false),
    (b'1', true),
];

const CORNERS: [Option<&str>; 7] = [
    None,
    Some(""),
    Some("row"),
    Some("r\\c"),
    Some("x"),
    Some("-"),
    Some("#"),
];

#[derive(Clone, Copy, Debug)]
enum Layout {
    Delimited(&'static str),
    /// What opens a line, parts its fields and ends it, and what each piece of the rule is.
    Markdown([&'static str; 3], &'static str),
    Boxes,
    BoxesWithLabelsOutside,
}

const LAYOUTS: [Layout; 13] = [
    Layout::Delimited(","),
    Layout::Delimited(", "),
    Layout::Delimited(";"),
    Layout::Delimited("\t"),
    Layout::Markdown(["|", "|", "|"], "-"),
    Layout::Markdown(["|", "|", "|"], "--"),
    Layout::Markdown(["| ", " | ", " |"], "---"),
    Layout::Markdown(["| ", " | ", " |"], ":-:"),
    Layout::Markdown(["", "|", ""], "--"),
    Layout::Markdown(["", " | ", ""], "-"),
    Layout::Markdown(["", " | ", ""], "--:"),
    Layout::Boxes,
    Layout::BoxesWithLabelsOutside,
];

fn labels((first, is_reversed): (u8, bool), count: usize) -> Vec<String> {
    let mut labels = Vec::from_iter((first..).take(count).map(|c| char::from(c).to_string()));
    if is_reversed {
        labels.reverse();
    }
    labels
}

/// The first line is the labels of the columns.
fn print(lines: &[Vec<&str>], layout: Layout, has_row_labels: bool) -> String {
    let width = lines[1].len();
    let each = |write: &dyn Fn(&[&str]) -> String| Vec::from_iter(lines.iter().map(|l| write(l)));
    let boxed = |fields: &[&str]| {
        fields
            .iter()
            .fold("|".to_owned(), |all, f| format!("{all} {f:>3} |"))
    };
    let rule = |width: usize| format!("\n+{}\n", "-----+".repeat(width));
    match layout {
        Layout::Delimited(between) => each(&|line| line.join(between)).join("\n"),
        Layout::Markdown([open, between, end], piece) => {
            let write = |line: &[&str]| format!("{open}{}{end}", line.join(between));
            let mut lines = each(&write);
            lines.insert(1, write(&vec![piece; width]));
            lines.join("\n")
        }
        Layout::Boxes => format!("{0}{1}{0}", rule(width), each(&boxed).join(&rule(width))),
        Layout::BoxesWithLabelsOutside => {
            let outside = usize::from(has_row_labels);
            let mut rows =
                each(&|line| format!("{} {}", line[..outside].concat(), boxed(&line[outside..])));
            rows[0] = lines[0].join("     ");
            rows.join(&rule(width - outside)) + &rule(width - outside)
        }
    }
}

fn step(token: &str) -> Option<String> {
    (token.parse::<u32>().is_ok() || ["", ".", "-", "--"].contains(&token)).then(|| token.into())
}

fn mark(token: &str) -> Option<String> {
    ["Q", "1", "0", "", ".", "-", "x", "#", "f", "F"]
        .contains(&token)
        .then(|| token.into())
}

/// The rows of the board, if the text holds one grid and nothing else.
fn read(text: &str, cell: fn(&str) -> Option<String>) -> Option<Vec<Vec<String>>> {
    let found = Result::<Vec<_>, _>::from_iter(Reader::new(text.as_bytes(), &cell)).ok()?;
    let [Form::Grid(grid)] = Vec::from_iter(found.iter().map(|found| &found.form))[..] else {
        return None;
    };
    let cells = Vec::from_iter(grid.cells().map(|(_, cell)| cell.clone()));
    Some(cells.chunks(grid.cols()).map(Vec::from).collect())
}

#[rstest]
#[case::wide_tour(step, "1,4,7,10/12,9,2,5/3,6,11,8")]
#[case::tall_tour_from_0(step, "0,11,2/3,8,5/6,1,10/9,4,7")]
#[case::chessboard(
    step,
    "1,30,15,38,63,28,13,46/16,39,64,29,14,45,62,27/31,2,37,44,57,60,47,12/\
    36,17,40,59,48,55,26,61/3,32,43,56,41,58,11,52/18,35,20,49,54,51,8,25/\
    21,4,33,42,23,6,53,10/34,19,22,5,50,9,24,7"
)]
#[case::unfinished_tour(step, "1,4,--,--/--,--,2,--/3,--,--,--/--,--,--,--")]
#[case::unfinished_tour_with_blanks(step, "1,4,,/,,2,/3,,,/,,,")]
#[case::dots(mark, ".,Q,.,./.,.,.,Q/Q,.,.,./.,.,Q,.")]
#[case::dashes(mark, "-,Q,-,-/-,-,-,Q/Q,-,-,-/-,-,Q,-")]
#[case::empty_first_row(mark, "-,-,-,-/-,-,-,Q/Q,-,-,-/-,-,Q,-")]
#[case::bits(mark, "0,1,0,0/0,0,0,1/1,0,0,0/0,0,1,0")]
#[case::blanks(mark, ",Q,,/,,,Q/Q,,,/,,Q,")]
fn labels_change_nothing(#[case] cell: fn(&str) -> Option<String>, #[case] board: &str) {
    let rows = Vec::from_iter(board.split('/').map(|row| Vec::from_iter(row.split(','))));
    let sides = LABELS
        .iter()
        .flat_map(|&side| CORNERS.map(|corner| (Some(side), corner)));
    let mut wrong = Vec::new();
    for (side, corner) in sides.chain([(None, None)]) {
        for (top, layout) in LABELS
            .iter()
            .flat_map(|&top| LAYOUTS.map(|layout| (top, layout)))
        {
            let top = labels(top, rows[0].len());
            let side = side.map_or(Vec::new(), |side| labels(side, rows.len()));
            let mut lines = vec![Vec::from_iter(
                corner.into_iter().chain(top.iter().map(String::as_str)),
            )];
            for (at, row) in rows.iter().enumerate() {
                let label = side.get(at).map(String::as_str);
                lines.push(label.into_iter().chain(row.iter().copied()).collect());
            }
            let text = print(&lines, layout, !side.is_empty());
            if read(&text, cell).is_none_or(|read| read != rows) {
                wrong.push(text);
            }
        }
    }
    let shown = Vec::from_iter(wrong.iter().step_by(wrong.len() / 6 + 1).cloned());
    assert!(
        wrong.is_empty(),
        "{} are misread, such as:\n{}",
        wrong.len(),
        shown.join("\n\n")
    );
}
