//! Findings about the checks and the odometer, from records that were worked by hand.

use rstest::rstest;
use search_replay::{Conclusion, Ending};

use crate::{json, replay};

const FIVE: &str = "format 1\ncheck vertical written\ncheck lower_left written\n\
    check lower_right written\ncheck upper_left written\ncheck upper_right written\n";

#[rstest]
#[case(
    "try 0 0 nnnnn\ntry 1 0 ynnnn\ntry 1 1 nnnnn\n",
    "At step 3, `lower_left` missed an attack: the queens on (0, 0) and (1, 1)"
)]
#[case("try 0 0 ynnnn\n", "At step 1, `vertical` refused a safe square")]
#[case(
    "try 0 0 nnnnn\ntry 1 0 ynnnn\ntry 1 1 nynny\n",
    "At step 3, `upper_right` refused (1, 1) with no queen on its own line"
)]
#[case(
    "try 0 0 nnnnn\ntry 1 0 yynnn\ntry 1 1 nynnn\ntry 1 2 nnnyn\n",
    "At step 4, `upper_left` refused a safe square"
)]
#[case(
    "try 0 0 nnnnn\ntry 1 0 yn",
    "At step 2, `lower_right` was called for the queen on (1, 0), and panicked."
)]
#[case(
    "try 0 0 nnnnn\nanswer true\npose 2 3 3 2 nnnnn\n",
    "In a case that did not occur in this search, `lower_right` missed an attack"
)]
fn the_check_that_went_wrong_is_named(#[case] lines: &str, #[case] expected: &str) {
    let ending = Ending::Crashed("panicked".into());
    let replay = replay("position", "4", &format!("{FIVE}{lines}"), ending);
    assert!(
        replay.verdict().starts_with(expected),
        "{}",
        replay.verdict()
    );
}

#[test]
fn a_check_is_not_blamed_for_the_lines_of_one_that_is_blank() {
    let record = "format 1\ncheck vertical written\ncheck lower_left blank\n\
                  try 0 0 n\ntry 1 0 y\ntry 1 1 n\nanswer true\n";
    let replay = replay("position", "2", record, Ending::Finished);
    assert_eq!(replay.conclusion(), Conclusion::Right);
    assert!(
        json(&replay)["notes"][0]
            .as_str()
            .unwrap()
            .ends_with("lower_left.")
    );
}

/// The tree of the eight queens has 114 nodes up to its first solution, with the empty board.
#[test]
fn right_checks_place_113_queens() {
    let report = json(&replay("position", "8", FIVE, Ending::OutOfTime));
    assert_eq!(report["others"][0]["hops"], 113);
    assert_eq!(report["others"][0]["backtracks"], 105);
}

#[rstest]
#[case("queen 0 6 3 0 -> true 0 6 4 0", None)]
#[case("queen 1 7 8 14 -> true 1 7 8 15", None)]
#[case("knight 15 15 0 0 -> false 0 0 0 0", None)]
#[case("plain 3 15 15 15 -> true 4 0 0 0", None)]
#[case(
    "queen 0 5 0 0 -> true 0 5 1 0",
    Some("missed an attack: the piece on 5 conflicts with the earlier one on 0")
)]
#[case("knight 5 5 1 2 -> true 5 5 1 3", Some("missed an attack"))]
#[case(
    "queen 0 6 0 0 -> true 0 7 0 0",
    Some("refused a safe square: no earlier piece attacks the one on 6")
)]
#[case(
    "queen 0 1 7 7 -> true 0 2 7 7",
    Some("did not set the later ones to 0")
)]
#[case("plain 0 0 0 15 -> true 0 0 0 16", Some("went past the last square"))]
#[case("plain 0 0 0 15 -> true 0 0 0 0", Some("went backwards"))]
#[case("plain 0 0 0 1 -> true 0 0 0 1", Some("did not move on"))]
#[case(
    "plain 0 0 0 1 -> true 0 0 0 3",
    Some("the configuration that comes next")
)]
#[case("plain 0 0 0 15 -> false 0 0 0 0", Some("ended the search"))]
#[case("plain 15 15 15 15 -> true 0 0 0 0", Some("does not end"))]
fn each_step_of_the_odometer_is_judged(#[case] call: &str, #[case] expected: Option<&str>) {
    let replay = replay(
        "odometer",
        "4",
        &format!("format 1\nstep {call}\n"),
        Ending::Finished,
    );
    let expected = expected.unwrap_or(" wrong ");
    assert!(replay.verdict().contains(expected), "{}", replay.verdict());
    assert_eq!(
        replay.conclusion() == Conclusion::Wrong,
        expected != " wrong "
    );
}

/// On a 4x4 board, queens on 0 and 6 are safe from each other, and the last square is 15.
#[rstest]
#[case::one_square_early(
    "step queen 0 6 13 13 -> true 0 6 13 14\nstep queen 0 6 13 14 -> true 0 6 14 0",
    "carried too early, so the piece on 14 never got to the last square"
)]
#[case::one_square_early_at_the_end(
    "step plain 14 14 14 14 -> false 0 0 0 0",
    "carried too early, so the piece on 14"
)]
#[case::into_the_wrong_digit(
    "step queen 0 6 14 0 -> true 0 6 15 0\nstep queen 0 6 15 0 -> true 1 0 0 0",
    "made a wrong carry from the piece on the last square"
)]
#[case::a_false_attack_that_then_carries(
    "step queen 1 8 15 0 -> true 1 9 0 0",
    "refused a safe square: no earlier piece attacks the one on 15"
)]
fn a_carry_is_told_from_an_attack(#[case] calls: &str, #[case] expected: &str) {
    let record = format!("format 1\n{calls}\n");
    let replay = replay("odometer", "4", &record, Ending::Finished);
    assert!(replay.verdict().contains(expected), "{}", replay.verdict());
}

#[rstest]
#[case::refused(
    "0 6 0 0 -> true 0 7 0 0",
    " 4 .      5 .      6 [Q]    7 .\n   0 Q×3    1 ."
)]
#[case::sharing(
    "5 5 1 2 -> true 5 5 1 3",
    " 4 .      5 <[Q×2]> 6 .      7 .\n   0 .      1 Q "
)]
fn the_board_marks_the_pieces_that_the_sentence_names(#[case] call: &str, #[case] rows: &str) {
    let record = format!("format 1\nstep queen {call}\n");
    let mut text = Vec::new();
    let replay = replay("odometer", "4", &record, Ending::Finished);
    replay.write_text(&mut text).unwrap();
    let text = String::from_utf8(text).unwrap();
    assert!(text.contains(rows), "{text}");
}

#[rstest]
#[case(Ending::Stuck, Conclusion::Wrong)]
#[case(Ending::OutOfTime, Conclusion::Unfinished)]
fn a_call_is_blamed_for_the_time_only_if_it_took_it(
    #[case] ending: Ending,
    #[case] expected: Conclusion,
) {
    let odometer = replay(
        "odometer",
        "2",
        "format 1\nstep queen 0 0 ->",
        ending.clone(),
    );
    assert_eq!(odometer.conclusion(), expected);
    let position = replay("position", "2", &format!("{FIVE}try 0 0 nn"), ending);
    assert_eq!(position.conclusion(), expected);
}
