use board_diagram::{Form, Grid, ParseError, Reader};
use rstest::rstest;

fn grids<T>(text: &str, cell: fn(&str) -> Option<T>) -> Result<Vec<Grid<T>>, ParseError> {
    let mut grids = Vec::new();
    for found in Reader::new(text.as_bytes(), &cell) {
        if let Form::Grid(grid) = found?.form {
            grids.push(grid);
        }
    }
    Ok(grids)
}

fn mark(token: &str) -> Option<char> {
    match token {
        "Q" | "*" | "1" | "♛" => Some('Q'),
        "" | "." | "_" | "-" | "0" | "X" => Some('.'),
        _ => None,
    }
}

fn number(token: &str) -> Option<u32> {
    token.parse().ok()
}

/// Each board of `text`, with `/` between its rows.
fn queens(text: &str) -> Vec<String> {
    let draw = |grid: &Grid<char>| {
        let marks: Vec<char> = grid.cells().map(|(_, &mark)| mark).collect();
        let rows: Vec<String> = marks.chunks(grid.cols()).map(String::from_iter).collect();
        rows.join("/")
    };
    grids(text, mark).unwrap().iter().map(draw).collect()
}

#[rstest]
#[case::spaced("_ * _\n_ _ _\n* _ _\n")]
#[case::unspaced(".Q.\n...\nQ..")]
#[case::dashes("-Q-\n---\nQ--")]
#[case::ruled_dots("---\n.Q.\n...\nQ..\n---")]
#[case::bits("010\n000\n100")]
#[case::labelled_bits("  0 1 2\n0 0 1 0\n1 0 0 0\n2 1 0 0")]
#[case::attacked("X ♛\u{fe0e} X\nX X X\n♛ X .")]
#[case::coloured(". \u{1b}[1;31mQ\u{1b}[0m .\n. . .\nQ . .")]
#[case::chess_labels("3 . Q . 3\n2 . . . 2\n1 Q . . 1\n  a b c")]
#[case::unspaced_labels("  abc\n3 .Q.\n2 ...\n1 Q..")]
#[case::pointers("  +-------+\n7 >| . Q . |\n   | . . . |\n   | Q . . |\n+-------+\n ^\n 0")]
#[case::unspaced_frame("+---+\n|.Q.|\n|...|\n|Q..|\n+---+")]
#[case::boxes("┌─┬─┬─┐\n│ │♛│ │\n├─┼─┼─┤\n│ │ │ │\n├─┼─┼─┤\n│♛│ │ │\n└─┴─┴─┘")]
#[case::blank_cells(",Q,\n,,\nQ,,\n")]
#[case::blank_tabs("\tQ\t\n\t\t\nQ\t\t\n")]
#[case::strings("[\".Q.\",\n \"...\",\n \"Q..\"]")]
#[case::then_positions("Solution 1\n_ * _\n_ _ _\n* _ _\n\n(0, 1)\n(2, 0)\n")]
#[case::size_first("3\n.Q.\n...\nQ..")]
fn marks_read_the_same_however_they_are_drawn(#[case] text: &str) {
    assert_eq!(queens(text), [".Q./.../Q.."]);
}

#[rstest]
#[case::clean(" 1  4  7 10\n12  9  2  5\n 3  6 11  8\n")]
#[case::double_spaced("1 4 7 10\n\n12 9 2 5\n\n3 6 11 8\n\n")]
#[case::titled("Tour of 3 x 4\nStart: 0 0\n1 4 7 10\n12 9 2 5\n3 6 11 8\nFound in 3 ms")]
#[case::sized("3 4\n1 4 7 10\n12 9 2 5\n3 6 11 8")]
#[case::labelled("  0 1 2 3\n0 1 4 7 10\n1 12 9 2 5\n2 3 6 11 8")]
#[case::column_labels("1 2 3 4\n1 4 7 10\n12 9 2 5\n3 6 11 8")]
#[case::row_labels("3 1 4 7 10\n2 12 9 2 5\n1 3 6 11 8")]
#[case::row_headings("Row 0: 1 4 7 10\nRow 1: 12 9 2 5\nRow 2: 3 6 11 8")]
#[case::axes("  | 0 1 2 3\n--+-----\n0 | 1 4 7 10\n1 | 12 9 2 5\n2 | 3 6 11 8")]
#[case::markdown("| |a|b|c|d|\n|-|-|-|-|-|\n|3|1|4|7|10|\n|2|12|9|2|5|\n|1|3|6|11|8|")]
#[case::padded_sheet("Tour;;;;;\n;;;;;\n;1;4;7;10;\n;12;9;2;5;\n;3;6;11;8;\n;;;;;")]
#[case::quoted("\"1\",\"4\",\"7\",\"10\"\r\n12,9,2,5\r\n3,6,11,8\r\n")]
#[case::data_frame(",0,1,2,3\n0,1,4,7,10\n1,12,9,2,5\n2,3,6,11,8")]
#[case::nested_list("board = [[1, 4, 7, 10], [12, 9, 2, 5], [3, 6, 11, 8]]")]
#[case::array("[[ 1  4  7 10]\n [12  9  2  5]\n [ 3  6 11  8]]")]
#[case::braces("{{1, 4, 7, 10},\n {12, 9, 2, 5},\n {3, 6, 11, 8}};")]
#[case::fenced("```\n1\u{a0}4 7 10\n# middle\n12 9 2 5\n3 6 11 8\n```")]
fn numbers_read_the_same_however_they_are_drawn(#[case] text: &str) {
    let grids = grids(text, number).unwrap();
    let cells: Vec<u32> = grids[0].cells().map(|(_, &cell)| cell).collect();
    assert_eq!(cells, [1, 4, 7, 10, 12, 9, 2, 5, 3, 6, 11, 8]);
    assert_eq!((grids.len(), grids[0].rows(), grids[0].cols()), (1, 3, 4));
}

#[rstest]
#[case::nothing("no board here\n", &[])]
#[case::one_square("*", &["Q"])]
#[case::empty_board("_ _\n_ _", &["../.."])]
#[case::two_bits_a_line_are_squares("0 1\n1 0", &[])]
#[case::bits_in_brackets("[[0, 1, 0],\n [1, 0, 0],\n [0, 0, 1]]", &[".Q./Q../..Q"])]
#[case::two_boards("First:\nQ .\n. .\n\nSecond:\n. Q\n. .", &["Q./..", ".Q/.."])]
fn every_board_is_found(#[case] text: &str, #[case] boards: &[&str]) {
    assert_eq!(queens(text), boards);
}

#[test]
fn cells_that_happen_to_count_up_are_not_labels() {
    let grids = grids(&"1 2 3\n4 5 6\n7 8 9\n\n".repeat(2), number).unwrap();
    assert_eq!(grids.len(), 2);
    assert_eq!((grids[0].rows(), grids[0].cols()), (3, 3));
}

#[test]
fn each_refusal_names_its_line() {
    let texts = [
        "Title\nQ . .\n. Q\n. . Q",
        "Q . .\n. Q .\n. . Q .",
        "1 Q . .\n2 . Q .\n3 . .",
        "Q..\n.K.\n..Q",
        "maybe Q,.,.,.\n.,.,.,Q\n.,Q,.,.",
        "#REF!,.,.,Q\nQ,.,.,.\n.,Q,.,.",
        "Q . .\nand then\n. Q .\n. . Q",
    ];
    let messages = texts.map(|text| grids(text, mark).unwrap_err().to_string());
    insta::assert_snapshot!(messages.join("\n"));
}
