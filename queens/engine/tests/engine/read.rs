use std::ops::ControlFlow;

use queens::Piece;
use queens_engine::odometer::{Odometer, Rule};
use queens_engine::output::{Format, SolutionWriter, write_steps};
use queens_engine::read::{Hints, Numbering, read_boards};
use queens_engine::solve::{Method, Solver, Wanted};
use rstest::rstest;

use crate::support::{Square, solutions, written};

/// No turn or reflection of these is the same, so a misreading shows.
const QUEENS: [Square; 5] = [(0, 0), (1, 2), (2, 4), (3, 1), (4, 3)];

fn hints(size: Option<usize>, numbering: Option<Numbering>, queen: Option<&str>) -> Hints {
    Hints {
        size,
        numbering,
        queen: queen.map(String::from),
        piece: None,
    }
}

fn read(text: &str, hints: &Hints) -> (usize, Vec<Square>) {
    let boards = read_boards(text, hints).unwrap_or_else(|error| panic!("{error}, in:\n{text}"));
    let [board] = &boards[..] else {
        panic!("{} boards in:\n{text}", boards.len())
    };
    (board.size(), board.pieces().to_vec())
}

fn drawn_rows(queen: &str, empty: &str, gap: &str) -> [String; 5] {
    let row =
        |(_, col)| Vec::from_iter((0..5).map(|c| if c == col { queen } else { empty })).join(gap);
    QUEENS.map(row)
}

#[rstest]
fn any_marks_are_read_in_any_surroundings(#[values("", " ", ",", "\t", " | ")] gap: &str) {
    let known = "*_ Q. Q_ q- 10 ♛· QX Q* Q0 1. QO Q#";
    let unknown = "Q+ Q~ Q= QE qe ♛+ *+ Q🌑";
    for marks in known.split(' ').chain(unknown.split(' ')) {
        is_read_in_any_surroundings(marks, gap);
    }
}

fn is_read_in_any_surroundings(marks: &str, gap: &str) {
    let (queen, empty) = marks.split_at(marks.ceil_char_boundary(1));
    let rows = drawn_rows(queen, empty, gap);
    let each = |dress: &dyn Fn(usize, &str) -> String| {
        String::from_iter(
            rows.iter()
                .enumerate()
                .map(|(row, cells)| dress(row, cells) + "\n"),
        )
    };
    let bare = each(&|_, cells| cells.into());
    let framed = each(&|_, cells| format!("| {cells} |"));
    let mut texts = vec![
        format!("Test board 2 (for lower_left)\n\n{bare}\nIt has no conflicts."),
        format!("+-------+\n{framed}+-------+"),
        each(&|_, cells| format!("    {cells}  \r")),
        each(&|row, cells| format!("{row}: {cells}")),
        bare,
    ];
    if gap == " " {
        texts.push(each(&|row, cells| format!("{} {cells}", 5 - row)) + "  a b c d e");
        texts.push("  0 1 2 3 4\n".to_string() + &each(&|row, cells| format!("{row} {cells}")));
    }
    for text in texts {
        assert_eq!(read(&text, &Hints::default()), (5, QUEENS.into()), "{text}");
    }
}

#[rstest]
#[case::attacked_squares("QXXXX\nXXQ.X\nX.XXQ\nXQXX.\nXXXQX")]
#[case::blank_cells("Q,,,,\n,,Q,,\n,,,,Q\n,Q,,,\n,,,Q,")]
#[case::nested_bits("[[1,0,0,0,0],[0,0,1,0,0],[0,0,0,0,1],[0,1,0,0,0],[0,0,0,1,0]]")]
#[case::booleans(&drawn_rows("true", "false", ", ").map(|row| format!("{{{row}}},\n")).concat())]
#[case::words_for_empty(&drawn_rows("'Q'", "None", ", ").map(|row| format!("[{row}]\n")).concat())]
#[case::dashes_for_empty(&drawn_rows("Q", "--", " ").join("\n"))]
#[case::colons(&drawn_rows("Q", ":", "").join("\n"))]
#[case::strings_of_pluses(&format!("{:?}", drawn_rows("Q", "+", "")))]
#[case::list_then_pluses(&format!("{QUEENS:?}\n{}", drawn_rows("Q", "+", "").join("\n")))]
#[case::queens_for_rows("queen,col\n0,0\n1,2\n2,4\n3,1\n4,3")]
#[case::other_language("fila,columna\n0,0\n1,2\n2,4\n3,1\n4,3")]
#[case::among_banners("~~~*~~~\nQueens by row\n~~~*~~~\n0 0\n1 2\n2 4\n3 1\n4 3\nDone!!!!")]
#[case::pairs("(0, 0)\n(1, 2)\n(2, 4)\n(3, 1)\n(4, 3)")]
#[case::pairs_in_any_order("(4,3), (0,0), (2,4), (1,2), (3,1)")]
#[case::pairs_from_one("1 1\n2 3\n3 5\n4 2\n5 4")]
#[case::double_spaced("0 0\n\n1 2\n\n2 4\n\n3 1\n\n4 3")]
#[case::table("My board.\n-----\nrow,col\n0,0\n1,2\n2,4\n3,1\n4,3")]
#[case::decimals("row,col\n0.0,0.0\n1.0,2.0\n2.0,4.0\n3.0,1.0\n4.0,3.0")]
#[case::fenced_json("```json\n{\"queens\": [[0,0],[1,2],[2,4],[3,1],[4,3]]}\n```")]
#[case::numbered_pairs("1. 0 0\n2. 1 2\n3. 2 4\n4. 3 1\n5. 4 3")]
#[case::steps("1 0 0\n2 1 2\n3 2 4\n4 3 1\n5 4 3")]
#[case::nested_pairs("[[0, 0], [1, 2], [2, 4], [3, 1], [4, 3]]")]
#[case::pretty_pairs(&serde_json::to_string_pretty(&QUEENS).unwrap())]
#[case::pretty_debug(&format!("{QUEENS:#?}"))]
#[case::pretty_columns(&format!("{:#?}", QUEENS.map(|(_, col)| col)))]
#[case::pretty_bits(&format!("{:#?}", QUEENS.map(|(_, col)| [0, 1, 2, 3, 4].map(|c| u8::from(c == col)))))]
#[case::strings(&format!("{:?}", drawn_rows("Q", ".", "")))]
#[case::pretty_strings(&format!("{:#?}", drawn_rows("Q", ".", "")))]
#[case::columns("0 2 4 1 3")]
#[case::columns_from_one("Solution 1: [1, 3, 5, 2, 4]")]
#[case::columns_with_commas("0,2,4,1,3")]
#[case::columns_after_the_size("5\n1 3 5 2 4")]
#[case::one_column_a_line("Columns\n0\n2\n4\n1\n3")]
#[case::digits("13524")]
#[case::odometer("(20,17,14,6,3)")]
#[case::chess("a5 c4 e3 b2 d1")]
#[case::chess_with_letters("Qa5, Qc4, Qe3, Qb2, Qd1")]
#[case::fen("Q4/2Q2/4Q/1Q3/3Q1 w - - 0 1")]
#[case::fen_under_a_date("Saved 12/25/2026\n[FEN \"q4/2q2/4q/1q3/3q1\"]")]
#[case::json(r#"{"size": 5, "queens": [[0,0],[1,2],[2,4],[3,1],[4,3]], "conflicts": []}"#)]
fn every_form_gives_the_same_board(#[case] text: &str) {
    assert_eq!(read(text, &Hints::default()), (5, QUEENS.into()));
}

#[rstest]
#[case::a_few_pairs("(0, 0) (3, 3)", 8, &[(0, 0), (3, 3)])]
#[case::two_in_a_corner("0 0\n1 1", 8, &[(0, 0), (1, 1)])]
#[case::a_few_squares("a1 e2 h3", 8, &[(5, 7), (6, 4), (7, 0)])]
#[case::beyond_the_usual("0 11", 12, &[(0, 11)])]
#[case::vacant_rows("-1 0 _ 3", 4, &[(1, 0), (3, 3)])]
#[case::empty_drawing("_ _ _\n_ _ _\n_ _ _", 3, &[])]
#[case::empty_rows_of_pluses("++++\n+Q++\n++++\nQQ++", 4, &[(1, 1), (3, 0), (3, 1)])]
#[case::empty_fen("4/4/4/4", 4, &[])]
#[case::one_square("Q", 1, &[(0, 0)])]
fn a_board_need_not_be_full(#[case] text: &str, #[case] size: usize, #[case] queens: &[Square]) {
    assert_eq!(read(text, &Hints::default()), (size, queens.into()));
}

#[rstest]
#[case("X .\n. .", hints(None, None, Some("x")), &[(0, 0)])]
#[case("X .\n. .", hints(None, None, Some("Q")), &[])]
#[case("Q *\n. .", hints(None, None, Some("Q")), &[(0, 0)])]
#[case("(1, 2) (3, 3)", hints(None, Some(Numbering::FromZero), None), &[(1, 2), (3, 3)])]
#[case("(1, 2) (3, 3)", hints(Some(4), Some(Numbering::FromOne), None), &[(0, 1), (2, 2)])]
#[case("2 2 _ 1", hints(None, Some(Numbering::FromOne), None), &[(0, 1), (1, 1), (3, 0)])]
fn a_hint_settles_what_is_ambiguous(
    #[case] text: &str,
    #[case] hints: Hints,
    #[case] queens: &[Square],
) {
    let ambiguity = read_boards(text, &Hints::default())
        .unwrap_err()
        .to_string();
    assert!(
        ambiguity.contains(if hints.queen.is_some() {
            "name the queens' mark"
        } else {
            "count from 0 or from 1"
        }),
        "{ambiguity}"
    );
    assert_eq!(read(text, &hints).1, queens);
}

#[rstest]
fn every_output_of_solve_is_read_back(
    #[values(Method::Position, Method::Odometer(Piece::Queen), Method::Marking { seed: 3 })]
    method: Method,
    #[values(Format::Text, Format::List, Format::Json)] format: Format,
) {
    let large = (method == Method::Position).then_some((120, Method::Construct, Wanted::One));
    let small = [
        (1, Wanted::One),
        (4, Wanted::All),
        (7, Wanted::All),
        (8, Wanted::One),
        (11, Wanted::One),
    ];
    for (n, method, wanted) in small
        .map(|(n, wanted)| (n, method, wanted))
        .into_iter()
        .chain(large)
    {
        // A bare `0 0` is taken for the corner of the usual board.
        let hints = hints((n == 1 && format == Format::List).then_some(1), None, None);
        let solver = Solver::new(n, method, wanted).unwrap();
        let text = written(|out| {
            let mut writer = SolutionWriter::new(out, format, n)?;
            solver.each(&mut |solution| {
                writer
                    .write(&solution)
                    .map_or(ControlFlow::Break(()), ControlFlow::Continue)
            });
            writer.finish()
        });
        let boards = read_boards(&text, &hints).unwrap_or_else(|e| panic!("{e}:\n{text}"));
        assert!(boards.iter().all(|board| board.size() == n), "{text}");
        let pieces: Vec<_> = boards.iter().map(|board| board.pieces().to_vec()).collect();
        assert_eq!(pieces, solutions(solver), "{text}");
    }
}

#[rstest]
fn the_steps_of_the_odometer_are_read_back(
    #[values(Format::Text, Format::List, Format::Json)] format: Format,
) {
    let odometer = Odometer::new(8, Piece::Queen, Rule::Plain).unwrap();
    let odometer = odometer
        .starting_from(&[0, 10, 25, 63, 3, 4, 5, 5])
        .unwrap();
    let text = written(|out| write_steps(out, format, odometer, 1));
    let last = read_boards(&text, &Hints::default())
        .unwrap()
        .pop()
        .unwrap();
    assert_eq!(
        last.pieces(),
        [
            (0, 7),
            (4, 1),
            (6, 2),
            (7, 0),
            (7, 3),
            (7, 4),
            (7, 5),
            (7, 6)
        ]
    );
}

#[test]
fn each_refusal_gives_the_cause_and_a_way_forward() {
    let texts = [
        "",
        "Dear instructor,",
        "Q . . .\n. . Q\n. . . .\n. . . .",
        "1 0 0 0\n0 0 1\n0 0 0 0\n0 0 0 0",
        "1 0 0 0\n0 0 2 0\n0 0 0 0\n0 0 0 0",
        "Q . . .\n. . K .\n. . . .\n. . . .",
        "Q . .\n. . Q",
        "X . .\n. . X\n. . .",
        "(1, 2) (3, 3)",
        "(0, 2)\n(-1, 3)",
        "(0, 2)\n(0, 2)",
        "0 0\n99999999999 1",
        "row,col\nNaN,0\n1,2\n2,1",
        "row,col\n0,\n1,\n2,",
        "0 1 2 4",
        "Q3/3Q/Q4/4",
        "Q3/3K/4/4",
        r#"{"size": 4, "queens": [[4, 0]]}"#,
        r#"{"size": 3, "solutions": []}"#,
        r#"{"size": 4, "queens": [[1"#,
    ];
    let refusal = |text| {
        format!(
            "{text:?}\n  {}\n",
            read_boards(text, &Hints::default()).unwrap_err()
        )
    };
    insta::assert_snapshot!(texts.map(refusal).concat());
}

/// Each drawing has two queens in a column, and the list beside it is a solution.
#[rstest]
fn a_drawing_is_never_taken_for_remarks(#[values(1, 300)] lists: usize) {
    let list = "(3,1) (1,2) (4,3) (2,4)\n".repeat(lists);
    for marks in ["Q.", "Q+", "Q~", "QE", "*+", "K.", "K+"] {
        let (queen, empty) = marks.split_at(1);
        for (gap, after) in [("", ""), (" ", ""), (",", ""), ("", " ok"), (" ", " ok")] {
            let row = |col| {
                Vec::from_iter((0..4).map(|at| if at == col { queen } else { empty })).join(gap)
            };
            let drawing = [1, 1, 0, 2].map(|col| row(col) + after + "\n").concat();
            for text in [list.clone() + &drawing, drawing.clone() + &list] {
                assert!(read_boards(&text, &Hints::default()).is_err(), "{drawing}");
            }
        }
    }
}

#[rstest]
#[case("step,row\n1,2\n2,4\n3,1\n4,3", "is a column")]
#[case("Move Col\n1 2\n2 4\n3 1\n4 3", "is a row")]
#[case("| row | score |\n|---|---|\n| 1 | 2 |\n| 2 | 4 |", "is a column")]
#[case("step;row;time\n1;1;2\n2;2;4\n3;3;1\n4;4;3", "is a column")]
#[case("turn,x\n1,2\n2,4\n3,1\n4,3", "is a column")]
#[case("K Q K K\n. . . Q\nQ . . .\n. . Q .", "`K` could be a queen")]
#[case("+X++\n+++X\nX+++\n++X+", "`X` could be a queen")]
#[case("+K++\n+++K\nK+++\n++K+", "`K` is not a valid mark for a square")]
fn what_is_not_understood_is_named(#[case] text: &str, #[case] cause: &str) {
    let refusal = read_boards(text, &Hints::default())
        .unwrap_err()
        .to_string();
    assert!(refusal.contains(cause), "{refusal}");
}

#[test]
fn no_jumble_of_marks_panics_or_leaves_the_board() {
    let words = [
        "Q",
        ".",
        " ",
        "\n",
        "\n",
        "0",
        "1",
        "3",
        "-1",
        ",",
        "(",
        ")",
        "/",
        "|",
        "a",
        "X",
        "♛",
        "[",
        "]",
        "9223372036854775807",
    ];
    let (mut random, mut boards_read) = (fastrand::Rng::with_seed(8), 0);
    for _ in 0..30_000 {
        let text = String::from_iter((0..random.u8(..14)).map(|_| random.choice(words).unwrap()));
        let numbering = random
            .choice([
                None,
                None,
                Some(Numbering::FromOne),
                Some(Numbering::Odometer),
            ])
            .unwrap();
        let hints = hints(random.bool().then_some(4), numbering, None);
        for board in read_boards(&text, &hints).unwrap_or_default() {
            assert!(
                board
                    .pieces()
                    .iter()
                    .all(|&(row, col)| row.max(col) < board.size()),
                "{text:?}"
            );
            boards_read += 1;
        }
    }
    assert!(boards_read > 300, "{boards_read}");
}
