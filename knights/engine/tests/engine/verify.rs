//! The tours here were worked by hand, or are judged by the lab's own checker.

use knights::{Board, Location, check_tour, knights_tour, numbered_grid};
use knights_engine::output::{Format, write_tour};
use knights_engine::verify::{FaultKind, Hints, Origin, Report, VerifyError, verify_all};
use knights_engine::{Ending, Tour};
use proptest::prelude::*;
use rstest::rstest;

use crate::seeded;

const GRID: &str = " 1  4  7 10\n12  9  2  5\n 3  6 11  8\n";

fn check_all(
    text: &str,
    board: Option<Board>,
    origin: Option<Origin>,
) -> Result<Vec<Report>, VerifyError> {
    verify_all(&mut text.as_bytes(), Hints::new(board, origin))
}

/// Checks a text that holds one tour.
fn check(text: &str, board: Option<Board>, origin: Option<Origin>) -> Result<Report, VerifyError> {
    let mut reports = check_all(text, board, origin)?;
    assert_eq!(reports.len(), 1, "{text}");
    Ok(reports.remove(0))
}

fn fault_of(report: &Report) -> Option<(FaultKind, u64)> {
    report.fault().map(|fault| (fault.kind, fault.step))
}

/// Writes a tour, given its board.
type Writer = fn(Board, &[Location]) -> String;

fn each(tour: &[Location], between: &str, write: impl Fn(usize, usize) -> String) -> String {
    let squares: Vec<String> = tour.iter().map(|at| write(at.row(), at.col())).collect();
    squares.join(between)
}

fn lines(_: Board, tour: &[Location]) -> String {
    each(tour, "\n", |row, col| format!("{row} {col}"))
}

fn lines_from_one(_: Board, tour: &[Location]) -> String {
    each(tour, "\n", |row, col| format!("({}, {})", row + 1, col + 1))
}

fn one_line(_: Board, tour: &[Location]) -> String {
    each(tour, " -> ", |row, col| format!("({row},{col})"))
}

fn sized(board: Board, tour: &[Location]) -> String {
    format!("{} {}\n{}", board.rows(), board.cols(), lines(board, tour))
}

fn stepped(board: Board, tour: &[Location]) -> String {
    let number = |(index, line)| format!("{index} {line}\n");
    lines(board, tour).lines().enumerate().map(number).collect()
}

fn chess(board: Board, tour: &[Location]) -> String {
    let name = |row, col| format!("{}{}", char::from(b'a' + col as u8), board.rows() - row);
    each(tour, " ", name)
}

fn json(board: Board, tour: &[Location]) -> String {
    let (rows, cols) = (board.rows(), board.cols());
    let squares = each(tour, ",", |row, col| format!("[{row},{col}]"));
    format!(r#"{{"rows":{rows},"cols":{cols},"squares":[{squares}]}}"#)
}

fn pasted_json(board: Board, tour: &[Location]) -> String {
    let with_points = json(board, tour).replace(",\"", ".0,\"");
    format!("// Mine\n```json\n{with_points}\n```\n")
}

fn json_size_last(board: Board, tour: &[Location]) -> String {
    let (rows, cols, squares) = (board.rows(), board.cols(), pretty_array(board, tour));
    format!("{{\n  \"squares\": {squares}, \"by\": [1], \"cols\": {cols}, \"rows\": {rows}}}")
}

fn pretty_array(_: Board, tour: &[Location]) -> String {
    let pairs: Vec<_> = tour.iter().map(|at| (at.row(), at.col())).collect();
    serde_json::to_string_pretty(&pairs).unwrap()
}

fn pretty_grid(board: Board, tour: &[Location]) -> String {
    let row = |line: &str| Vec::from_iter(line.split_whitespace().flat_map(str::parse::<u32>));
    serde_json::to_string_pretty(&Vec::from_iter(numbered_grid(board, tour).lines().map(row)))
        .unwrap()
}

fn pretty_debug(_: Board, tour: &[Location]) -> String {
    format!("{tour:#?}")
}

fn moves(_: Board, tour: &[Location]) -> String {
    let hop = |pair: &[Location]| format!("{} -> {}\n", pair[0], pair[1]);
    match tour {
        [only] => only.to_string(),
        _ => tour.windows(2).map(hop).collect(),
    }
}

fn moves_named_twice(board: Board, tour: &[Location]) -> String {
    let squares = chess(board, tour);
    let squares = Vec::from_iter(squares.split(' '));
    let hop = |(step, two): (usize, &[&str])| format!("{step},{0},{1},N{0}-{1}\n", two[0], two[1]);
    format!("move,from,to,written\n0,,{},\n", squares[0])
        + &String::from_iter((1..).zip(squares.windows(2)).map(hop))
}

fn squares_named_twice(board: Board, tour: &[Location]) -> String {
    let line = |square| format!("{square};N{square}\n");
    match tour {
        [_] => "a1".into(),
        _ => chess(board, tour).split(' ').map(line).collect(),
    }
}

fn renumbered(board: Board, tour: &[Location], write: fn(usize) -> String) -> String {
    let row = |line: &str| {
        let steps = line.split_whitespace().map(|step| step.parse().unwrap());
        steps.map(write).collect::<String>() + "\n"
    };
    numbered_grid(board, tour).lines().map(row).collect()
}

fn grid_from_zero(board: Board, tour: &[Location]) -> String {
    renumbered(board, tour, |step| format!("{:02} ", step - 1))
}

fn grid_of_decimals(board: Board, tour: &[Location]) -> String {
    renumbered(board, tour, |step| format!("{step}.00;"))
}

#[rstest]
fn every_form_of_a_tour_is_valid(
    #[values(
        numbered_grid,
        grid_from_zero,
        grid_of_decimals,
        lines,
        lines_from_one,
        one_line,
        sized,
        stepped,
        chess,
        json,
        json_size_last,
        pasted_json,
        pretty_array,
        pretty_grid,
        pretty_debug,
        moves,
        moves_named_twice,
        squares_named_twice
    )]
    write: Writer,
) {
    for (rows, cols) in [(1, 1), (3, 4), (4, 3), (5, 5), (8, 8), (10, 3), (700, 26)] {
        let board = Board::new(rows, cols);
        let tour = Tour::by_blocks(board, Location::new(0, 0), Ending::Open).unwrap();
        let text = write(board, &tour.squares().collect::<Vec<_>>());
        for given in [None, Some(board)] {
            let report = check(&text, given, None).unwrap();
            assert_eq!((report.board(), report.fault()), (board, None), "{text}");
        }
    }
}

#[rstest]
#[case::swapped(" 1 4 7 10\n12 9 2 6\n3 5 11 8", FaultKind::NotAHop, 5)]
#[case::from_zero("0 3 6 9\n11 8 1 5\n2 4 10 7", FaultKind::NotAHop, 5)]
#[case::counted_off("1 2 3\n4 5 6\n7 8 9", FaultKind::NotAHop, 2)]
#[case::twice("1 4 7 10\n4 9 2 5\n3 6 11 8", FaultKind::SharedNumber, 4)]
#[case::skipped("1 4 8 11\n13 10 2 5\n3 6 12 9", FaultKind::MissingNumber, 7)]
#[case::gap("1 4 0 10\n12 9 2 5\n3 6 11 8", FaultKind::MissingNumber, 7)]
#[case::zeros("1 4 0 0\n0 0 2 5\n3 0 0 0", FaultKind::TooShort, 6)]
#[case::minus_ones("0 3 -1 -1\n-1 -1 1 4\n2 -1 -1 -1", FaultKind::TooShort, 6)]
#[case::blanks("1,4,,\n,,2,5\n3,,,", FaultKind::TooShort, 6)]
#[case::decimal_commas("1,0;4,0;7,0\n6,0;9,0;2,0\n3,0;8,0;5,0", FaultKind::NotAHop, 9)]
#[case::three_along("0 0\n0 3", FaultKind::NotAHop, 2)]
#[case::standing_still("0 0\n0 0", FaultKind::Repeat, 2)]
#[case::back_and_forth("a1 b3 a1 b3", FaultKind::Repeat, 3)]
#[case::negative("1 1\n-1 2", FaultKind::OffTheBoard, 2)]
#[case::least_number("0 0\n-9223372036854775808 0", FaultKind::OffTheBoard, 2)]
#[case::no_squares(r#"{"rows":4,"cols":4,"squares":[]}"#, FaultKind::TooShort, 1)]
fn the_first_fault_is_named(#[case] text: &str, #[case] kind: FaultKind, #[case] step: u64) {
    let report = check(text, None, None).unwrap();
    assert_eq!(fault_of(&report), Some((kind, step)));
    assert!(!report.is_closed());
}

/// A tour from the top left corner.
fn corner_tour(board: Board, ending: Ending) -> Vec<Location> {
    let tour = Tour::by_blocks(board, Location::new(0, 0), ending).unwrap();
    tour.squares().collect()
}

#[rstest]
fn a_missing_move_is_a_fault(
    #[values(moves, moves_named_twice)] write: Writer,
    #[values((3, 4), (8, 8), (700, 26))] size: (usize, usize),
) {
    let board = Board::new(size.0, size.1);
    let tour = corner_tour(board, Ending::Open);
    let text = write(board, &tour);
    let headings = text.lines().count() + 1 - tour.len();
    for missing in [2, 3, 5, tour.len() - 2] {
        let mut lines = Vec::from_iter(text.lines());
        lines.remove(headings + missing - 1);
        for given in [None, Some(board)] {
            // Move k makes step k + 1.
            let report = check(&lines.join("\n"), given, None).unwrap();
            let expected = (FaultKind::Disconnected, missing as u64 + 1);
            assert_eq!(fault_of(&report), Some(expected), "without move {missing}");
        }
    }
}

#[rstest]
#[case::on_one_line(
    "a3-c2 c2-a1 b3-d2 d2-b1",
    "step 4, on line 1, starts from b3, but the move before it ended on a1"
)]
#[case::the_first_move(
    "a3\nc2-a1\na1-b3\nb3-d2",
    "step 2, on line 2, starts from c2, but the move before it ended on a3"
)]
#[case::a_square_written_twice(
    "a3 c2 c2 a1 b3 d2 b1 c3 d1 b2 d3 c1 a2",
    "step 3, on line 1, returns to c2"
)]
fn moves_that_do_not_join_are_named(#[case] text: &str, #[case] fault: &str) {
    let verdict = check(text, None, None).unwrap().to_string();
    assert!(verdict.contains(fault), "{verdict}");
}

#[test]
fn each_tour_of_a_file_may_be_moves_or_squares() {
    let board = Board::new(6, 6);
    let mut tour = corner_tour(board, Ending::Closed);
    let (open, squares) = (moves(board, &tour), one_line(board, &tour) + "\n");
    tour.push(tour[0]);
    let closed = moves(board, &tour);
    let tours = [&squares, &open, &open, &closed, &closed, &open, &squares];
    let headed = |(number, tour)| format!("Solution {number}\n{tour}");
    let text = String::from_iter((1..).zip(tours).map(headed));
    let reports = check_all(&text, None, None).unwrap();
    assert_eq!(Vec::from_iter(reports.iter().map(fault_of)), [None; 7]);
}

/// Gives one text again and again, as `yes` does.
struct Endless<'a>(std::iter::Cycle<std::str::Bytes<'a>>);

impl std::io::Read for Endless<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        buffer.fill_with(|| self.0.next().unwrap());
        Ok(buffer.len())
    }
}

#[rstest]
#[case::one_square("0 0\n", 2)]
#[case::back_and_forth("(0, 0)\n(1, 2)\n", 3)]
fn an_endless_list_gets_its_first_fault(#[case] text: &str, #[case] step: u64) {
    let hints = Hints::new(Some(Board::new(8, 8)), None);
    let reports = verify_all(&mut Endless(text.bytes().cycle()), hints).unwrap();
    assert_eq!(reports.len(), 1);
    assert_eq!(fault_of(&reports[0]), Some((FaultKind::Repeat, step)));
    assert!(
        reports[0]
            .reading()
            .contains("the rest of the file was not read")
    );
}

#[test]
fn endless_tours_are_refused() {
    let board = Board::new(100, 100);
    let text = lines(board, &corner_tour(board, Ending::Open)) + "\n\n";
    let result = verify_all(
        &mut Endless(text.bytes().cycle()),
        Hints::new(Some(board), None),
    );
    assert!(matches!(result, Err(VerifyError::TooManyTours { .. })));
}

#[test]
fn tours_of_different_shapes_are_each_checked() {
    let boards =
        [(3, 4), (4, 3), (5, 4), (5, 5), (5, 5)].map(|(rows, cols)| Board::new(rows, cols));
    fn nested(board: Board, tour: &[Location]) -> String {
        pretty_grid(board, tour).replace(['\n', ' '], "")
    }
    let row_a_line = |board, tour: &[Location]| nested(board, tour).replace("],", "],\n");
    let forms: [Writer; 4] = [numbered_grid, pretty_grid, nested, row_a_line];
    for write in forms {
        let one = |board| {
            let tour = Tour::by_blocks(board, Location::new(0, 0), Ending::Open).unwrap();
            write(board, &Vec::from_iter(tour.squares()))
                .trim_end()
                .to_owned()
        };
        let text = boards.map(one).join("\n");
        let reports = check_all(&text, None, None).unwrap();
        let verdicts = Vec::from_iter(reports.iter().map(|one| (one.board(), one.fault())));
        assert_eq!(verdicts, boards.map(|board| (board, None)), "{text}");
    }
}

#[rstest]
#[case(
    "1,a3,c2,a3-c2\n2,c2,a1,c2-a1\n3,a1,b3,a1-c2",
    "line 3 names its move twice"
)]
#[case(
    "1 4 7 10\n12 9 2 5\n3 6 11 8\nx x x x",
    "line 4: `x` is not a valid mark for a square"
)]
#[case("step,col\n1,0\n2,2\n3,0", "`step,col` is a row")]
fn what_is_not_understood_is_named(#[case] text: &str, #[case] cause: &str) {
    let refusal = check(text, None, None).unwrap_err().to_string();
    assert!(refusal.contains(cause), "{refusal}");
}

#[test]
fn a_closed_tour_may_name_its_start_again_but_only_once() {
    let board = Board::new(3, 10);
    let tour = Tour::by_blocks(board, Location::new(0, 0), Ending::Closed).unwrap();
    let list = lines(board, &tour.squares().collect::<Vec<_>>());
    let report = |more: &str| check(&(list.clone() + more), None, None).unwrap();
    assert!(report("").is_closed() && report("\n0 0").is_closed());
    assert_eq!(
        fault_of(&report("\n0 0\n0 0")),
        Some((FaultKind::Repeat, 32))
    );
    assert!(!check(GRID, None, None).unwrap().is_closed());
}

#[rstest]
#[case::grid("1 4 7 10\n11 9 2 5\n3 6 0 8", None, [(FaultKind::NotAHop, 2), (FaultKind::NotAHop, 11)])]
#[case::list(
    "2 3\n4 4\n2 3\n", Some(Board::new(4, 4)), [(FaultKind::OffTheBoard, 2), (FaultKind::Repeat, 3)]
)]
fn the_origin_decides_which_fault_comes_first(
    #[case] text: &str,
    #[case] board: Option<Board>,
    #[case] faults: [(FaultKind, u64); 2],
) {
    let fault = |origin| fault_of(&check(text, board, Some(origin)).unwrap()).unwrap();
    assert_eq!([Origin::Zero, Origin::One].map(fault), faults);
}

#[test]
fn verdicts_and_refusals_read_well() {
    let small = Some(Board::new(3, 4));
    let cases = [
        (GRID, None),
        ("a3 c2 a1 b3 d2 b1 c3 d1 b2 d3 c1 a2", None),
        ("0 3 6 9\n11 8 1 5\n2 4 10 7", None),
        ("1 4 7 10\n4 9 2 5\n3 6 11 8", None),
        ("1 4 . 10\n12 9 2 5\n3 6 11 8", None),
        ("(1, 1)\n(2, 3)\n(1, 1)", None),
        ("0 0\n1 2\n3 3", small),
        ("0 0\n1 2", small),
        ("", None),
        ("Dear grader,\nno tour exists.", None),
        ("1 4 7 10\n11 9 2 5\n3 6 0 8", None),
        ("2 2\n3 4\n1 3\n0 1", small),
        ("1 4 7 10\n12 9 2\n3 6 11 8", None),
        ("1 4 7 10\n12 9 z 5\n3 6 11 8", None),
        ("0 0\n1 z\n2 0\n0 1", None),
        ("0 0\n1 2 0\n2 0\n0 1", None),
        ("step,row,col\n1,0,0\n2,1,\n3,2,0", None),
        ("0 0\nb3", None),
        (GRID, Some(Board::new(4, 3))),
        ("1 2 3\n4 5 6\n7 8 9\n\n1 2 3\n4 5 6\n7 8 9", None),
        ("0 0\n99999 99999", None),
        (r#"{"path": []}"#, None),
        (r#"{"rows": 3, "cols": 4, "squares": [[0, 0], [1"#, None),
    ];
    let verdict = |report: &Report| format!("{report}\n{}\n", report.to_json());
    let entry = |(text, board)| match check_all(text, board, None) {
        Ok(reports) => format!(
            "{text:?}\n{}",
            String::from_iter(reports.iter().map(verdict))
        ),
        Err(error) => format!("{text:?}\nerror: {error}\n"),
    };
    insta::assert_snapshot!(cases.map(entry).join("\n"));
}

#[test]
fn a_list_too_long_to_keep_needs_its_board() {
    let board = Board::new(2001, 2000);
    let tour = Tour::by_blocks(board, Location::new(9, 9), Ending::Closed).unwrap();
    let (mut list, format) = (Vec::new(), Format::List);
    write_tour(&mut list, format, &tour).unwrap();
    let list = String::from_utf8(list).unwrap();
    assert!(matches!(
        check(&list, None, None),
        Err(VerifyError::NeedsBoard)
    ));
    assert!(check(&list, Some(board), None).unwrap().is_closed());
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_damaged_tour_is_judged_as_the_lab_judges_it(
        (rows, cols) in (5..9usize, 5..9usize),
        (index, row, col) in (1..25usize, 0..10usize, 0..10usize),
        dropped in 0..3usize,
        write in proptest::sample::select(vec![lines as Writer, one_line, json]),
    ) {
        let (board, mut tour) = (Board::new(rows, cols), knights_tour(rows, cols));
        match dropped {
            0 => tour[index] = Location::new(row, col),
            _ => tour.truncate(tour.len() - dropped),
        }
        let expected = check_tour(board, &tour).err().map(|fault| match fault {
            knights::Fault::OffTheBoard { step } => (FaultKind::OffTheBoard, step as u64),
            knights::Fault::NotAHop { step } => (FaultKind::NotAHop, step as u64),
            knights::Fault::Repeat { step, .. } => (FaultKind::Repeat, step as u64),
            _ => (FaultKind::TooShort, tour.len() as u64 + 1),
        });
        let report = check(&write(board, &tour), Some(board), Some(Origin::Zero)).unwrap();
        prop_assert_eq!(fault_of(&report), expected);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1000, ..seeded() })]

    #[test]
    fn any_text_gets_a_verdict_or_a_reason(
        text in r"([0-3a-cN]|1[0-2]|-1|[ ,;|\t\n] ?|\n|[-+.:()\[\]é]|row|9223372036854775807){0,40}",
        board in proptest::option::of(Just(Board::new(3, 4))),
    ) {
        match check_all(&text, board, None) {
            Ok(reports) => for report in reports {
                let says_valid = report.to_string().starts_with("A valid");
                prop_assert_eq!(says_valid, report.to_json().contains(r#""valid":true"#));
                prop_assert!(report.to_svg().map_or(true, |svg| svg.ends_with("</svg>\n")));
            },
            Err(error) => prop_assert!(error.to_string().contains("; "), "{error}"),
        }
    }
}

#[test]
fn a_markdown_table_with_chess_labels_is_a_tour() {
    let text = "\
| |a|b|c|d|e|f|g|h|
|--|--|--|--|--|--|--|--|--|
|8|1|30|15|38|63|28|13|46|
|7|16|39|64|29|14|45|62|27|
|6|31|2|37|44|57|60|47|12|
|5|36|17|40|59|48|55|26|61|
|4|3|32|43|56|41|58|11|52|
|3|18|35|20|49|54|51|8|25|
|2|21|4|33|42|23|6|53|10|
|1|34|19|22|5|50|9|24|7|";
    let reports = verify_all(&mut text.as_bytes(), Hints::default()).unwrap();
    assert_eq!(reports.len(), 1);
    assert_eq!(reports[0].board(), Board::new(8, 8));
    assert!(reports[0].fault().is_none());
}
