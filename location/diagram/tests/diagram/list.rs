use board_diagram::{Form, Found, ParseError, Reader};
use rstest::rstest;

/// Reads `text` as a game does whose grids hold steps.
fn found(text: &str) -> Result<Vec<Found<u32>>, ParseError> {
    Reader::new(text.as_bytes(), &|step| step.parse().ok()).collect()
}

/// The squares that `text` lists, on a board of three rows.
fn read(text: &str) -> Result<Vec<(i64, i64)>, ParseError> {
    let squares = found(text)?.into_iter().flat_map(|found| match found.form {
        Form::Squares(squares) => squares,
        Form::Mention(_) => Vec::new(),
        other => panic!("{other:?} is no list"),
    });
    Ok(squares.map(|one| one.square.row_and_col(3, 0)).collect())
}

#[rstest]
#[case::clean("0 0\n1 2\n2 0\n")]
#[case::no_last_newline("0\t0\r\n\r\n 1  2 \r\n2 0")]
#[case::grid_builder("My tour;;\nrow;col;\n\"0\";\"0\";\n1.0;2.0;\n;;\n2;0;\n")]
#[case::decimal_commas("0,00;0,00\n1,00;2,00\n2,00;0,00")]
#[case::columns_first("col,row\n0,0\n2,1\n0,2\n")]
#[case::steps_first("step,row,col\n1,0,0\n2,1,2\n3,2,0\n")]
#[case::steps_last("row,col,step\n0,0,0\n1,2,1\n2,0,2\n")]
#[case::other_columns("note,col,row\nstart here,0,0\nb2,2,1\nend,0,2")]
#[case::exponents("0.0e+00 0.0e+00\n1.0e+00 2E+00\n2.0e+00 0.0e+00")]
#[case::legend("(row, col)\n1. (0, 0)\n2. (1, 2)\n3. (2, 0)")]
#[case::not_a_heading("Not row col\na3 c2 a1")]
#[case::table("| row | col |\n|---|---|\n| 0 | 0 |\n| 1 | 2 |\n| 2 | 0 |")]
#[case::titled("3x4\nTour from (0, 0):\n(0, 0)\n(1, 2)\n(2, 0)\nTook 2 ms")]
#[case::narrated("Step 1: (0, 0)\nStep 2: (1, 2) # a hop\nMove 3 to (2, 0)")]
#[case::spelled_out("1. row 0, col 0\n2. row 1, col 2\n3. row 2, col 0")]
#[case::arrows("(0,0) -> (1,2) → (2,0)")]
#[case::tight("0,0 1,2 2,0")]
#[case::python("path = [(0, 0), (1, 2), (2, 0)]")]
#[case::debug("[Location { row: 0, col: 0 }, Location { row: 1, col: 2 },\n{2, 0}]")]
#[case::chess("a3 c2 a1")]
#[case::game("1. Na3 2. ♘c2\n3. A1")]
#[case::dashes("a3-c2-a1")]
fn a_list_reads_the_same_however_it_is_written(#[case] text: &str) {
    let squares = read(text).unwrap();
    assert_eq!(squares, [(0, 0), (1, 2), (2, 0)]);
}

#[test]
fn a_square_off_the_board_is_kept_for_the_caller_to_judge() {
    assert_eq!(read("-1 2\n(3, −4)").unwrap(), [(-1, 2), (3, -4)]);
}

#[rstest]
#[case::lines(|n| format!("{n} 7\n"))]
#[case::bracketed_lines(|n| format!("({n}, 7)\n"))]
#[case::one_line(|n| format!("({n}, 7), "))]
#[case::one_tight_line(|n| format!("{n},7 "))]
fn nothing_is_lost_between_buffers(#[case] write: fn(i64) -> String) {
    let text: String = (0..30_000).map(write).collect();
    assert!(
        read(&text)
            .unwrap()
            .into_iter()
            .eq((0..30_000).map(|n| (n, 7)))
    );
}

#[test]
fn a_malformed_line_is_refused_or_left_for_the_game_to_judge() {
    let texts = [
        "0 0\n1\n2 0",
        "0 0\n1 z",
        "step,row,col\n1,0\n2,1",
        "NaN,0\n1,2",
        "0,0\n#REF!,2",
        ",0\n1,2",
        "row,col\nunknown,0\n1,2",
        "0 0\n1.5 2",
        "(0, 0) (1, 2, 3)",
        "(0, 0) (1, 2",
        "1 0 0\n3 1 2",
        "1 0 0\n2 1\n",
        "0 0\n\noops 1\n1 2",
        "0 99999999999999999999",
    ];
    let describe = |found: &Found<u32>| match &found.form {
        Form::Grid(grid) => format!("a {}x{} grid", grid.rows(), grid.cols()),
        Form::Squares(squares) => format!("a list of {}", squares.len()),
        other => format!("{other:?}"),
    };
    let messages = texts.map(|text| match found(text) {
        Ok(all) => format!(
            "{text:?}\n  {}",
            Vec::from_iter(all.iter().map(describe)).join(", ")
        ),
        Err(error) => format!("{text:?}\n  {error}"),
    });
    insta::assert_snapshot!(messages.join("\n"));
}

#[test]
fn a_million_remarks_in_a_row_are_refused() {
    let text = "# y\n".repeat(1_000_000) + "0 0\n1 2\n";
    assert!(matches!(read(&text), Err(ParseError::Endless { line: 1 })));
    assert_eq!(read(&text[400_000..]).unwrap(), [(0, 0), (1, 2)]);
}

#[rstest]
#[case::zeros(0)]
#[case::spaces(b' ')]
fn a_stream_that_holds_nothing_is_refused(#[case] byte: u8) {
    let stream = std::io::Read::chain(&b"0 0\n1 2\n"[..], std::io::repeat(byte));
    let last = Reader::new(stream, &|step| step.parse::<u32>().ok()).last();
    assert!(
        matches!(last, Some(Err(ParseError::Endless { line: 3 }))),
        "{last:?}"
    );
}
