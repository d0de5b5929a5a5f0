use knights::{Board, Location, numbered_grid};
use knights_engine::output::{Format, write_neighbors, write_tour};
use knights_engine::verify::{Hints, verify_all};
use knights_engine::{Ending, Tour};
use rstest::rstest;

fn tour(rows: usize, cols: usize) -> Tour {
    Tour::by_blocks(Board::new(rows, cols), Location::new(0, 0), Ending::Open).unwrap()
}

fn written(format: Format, tour: &Tour) -> String {
    let mut out = Vec::new();
    write_tour(&mut out, format, tour).unwrap();
    String::from_utf8(out).unwrap()
}

/// The lines of a picture that hold its marks and its caption, but not its board.
fn marks(svg: &str) -> &str {
    &svg[svg.find("<g stroke-linecap").unwrap()..]
}

#[rstest]
#[case(1, 1)]
#[case(10, 10)]
#[case(3, 12_345)]
fn every_format_holds_the_squares_of_the_walk(#[case] rows: usize, #[case] cols: usize) {
    let tour = tour(rows, cols);
    let squares: Vec<Location> = tour.squares().collect();
    let pairs: Vec<_> = squares.iter().map(|at| (at.row(), at.col())).collect();
    let lines: String = pairs.iter().map(|(r, c)| format!("{r} {c}\n")).collect();
    let json: serde_json::Value = written(Format::Json, &tour).parse().unwrap();
    assert!(written(Format::Text, &tour) == numbered_grid(tour.board(), &squares));
    assert!(written(Format::List, &tour) == lines);
    assert!(json == serde_json::json!({ "rows": rows, "cols": cols, "squares": pairs }));
}

#[test]
fn a_picture_has_a_line_for_each_hop_and_one_to_close_the_tour() {
    let tour = Tour::by_blocks(Board::new(6, 7), Location::new(2, 3), Ending::Closed).unwrap();
    let svg = written(Format::Svg, &tour);
    assert_eq!(svg.matches("<line").count(), 42);
    assert!(svg.contains("A closed tour of the 6x7 board, from (2, 3)"));
}

#[test]
fn a_picture_numbers_the_neighbors() {
    let mut out = Vec::new();
    write_neighbors(&mut out, Format::Svg, Board::new(3, 3), Location::new(0, 0)).unwrap();
    insta::assert_snapshot!(marks(std::str::from_utf8(&out).unwrap()));
}

#[test]
fn a_picture_shows_the_fault_in_red() {
    let report = verify_all(&mut "0 0\n1 2\n2 2".as_bytes(), Hints::default())
        .unwrap()
        .remove(0);
    insta::assert_snapshot!(marks(&report.to_svg().unwrap()));
}
