use knights::{Board, Location, check_tour, knights_tour, numbered_grid};
use rstest::rstest;
use serde_json::json;

use crate::support::{labs, labs_reading, transcript};

#[test]
fn the_numbered_grid_is_a_tour_from_1_1() {
    let mut tour = vec![Location::new(0, 0); 100];
    for (row, line) in labs("knights tour 10x10").stdout.lines().enumerate() {
        for (col, step) in line.split_whitespace().enumerate() {
            tour[step.parse::<usize>().unwrap() - 1] = Location::new(row, col);
        }
    }
    assert_eq!(check_tour(Board::new(10, 10), &tour), Ok(()));
    assert_eq!(tour[0], Location::new(1, 1));
}

#[test]
fn auto_backtracks_only_for_the_homework_question() {
    let output = |flags: &str| labs(&format!("knights tour {flags}")).stdout;
    let by_the_lab = numbered_grid(Board::new(60, 7), &knights_tour(60, 7));
    assert_eq!(output("60x7"), by_the_lab);
    assert_eq!(output("60x7 --start 1,1"), output("60x7 --method blocks"));
    assert_eq!(output("61x7"), output("61x7 --method blocks"));
}

#[rstest]
#[case("10")]
#[case("70x3 --closed --start 9,1")]
fn a_step_is_that_line_of_the_list(#[case] flags: &str) {
    let list = labs(&format!("knights tour {flags} --format list")).stdout;
    let step = labs(&format!("knights tour {flags} --step 77")).stdout;
    assert_eq!(step.strip_suffix('\n'), list.lines().nth(76));
}

#[rstest]
fn a_tour_verifies_in_every_format(#[values("text", "list", "json")] format: &str) {
    let tour = labs(&format!("knights tour 30x41 --closed --format {format}")).stdout;
    let run = labs_reading("knights verify - --format json", tour.as_bytes());
    let expected = json!({"valid": true, "closed": true, "fault": null, "rows": 30, "cols": 41});
    assert_eq!((run.code, run.json()), (0, expected));
}

#[test]
fn a_spreadsheet_saved_on_windows_is_judged_like_the_clean_file() {
    let sheet = "\u{feff}Mein Rösselsprung\t\t\t\r\n1\t4\t7\t10\r\n12\t9\t2\t6\r\n3\t5\t11\t8\r\n";
    let utf16: Vec<u8> = sheet.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let run = labs_reading("knights verify - --format json", &utf16);
    let fault = &run.json()["fault"];
    assert_eq!((run.code, &fault["kind"]), (1, &json!("not_a_hop")));
    assert_eq!((&fault["step"], &fault["line"]), (&json!(5), &json!(4)));
}

#[rstest]
#[case("tour 8", 0)]
#[case("neighbors 8 3,3", 0)]
#[case("verify -", 1)]
fn pictures_are_svg(#[case] arguments: &str, #[case] code: i32) {
    let run = labs_reading(&format!("knights {arguments} --format svg"), b"a1 b2");
    assert_eq!(run.code, code);
    assert!(run.stdout.starts_with("<svg "), "{run}");
}

#[test]
fn answers_read_well() {
    insta::assert_snapshot!(transcript(&[
        "knights neighbors 4x5 1,1",
        "knights neighbors 8 0,0 --format list",
        "knights neighbors 1000000000 3,3 --format json",
        "knights tour 3x4",
        "knights tour 1 --format json",
        "knights tour 4",
        "knights tour 2x1000000000 --format json",
        "knights tour 1000000000 --start 123456789,5 --step 1",
        "knights tour 9 --start 2,4 --step 1 --format json",
        "knights tour 999999999 --start 0,1",
        "knights tour 4x9 --closed",
    ]));
}

#[test]
fn bad_input_gets_one_clear_message() {
    insta::assert_snapshot!(transcript(&[
        "knights tour 0x5",
        "knights tour 8y8",
        "knights tour -3",
        "knights tour 5000 --method backtrack",
        "knights tour 8 --method backtrack --closed",
        "knights tour 8 --start 0,8",
        "knights tour 8 --step 0",
        "knights tour 8 --step 65",
        "knights tour 8 --step 1 --format svg",
        "knights tour 1000000000",
        "knights tour 3x101 --format svg",
        "knights verify -",
        "knights verify - --origin 2",
        "knights neighbors 8 8,0",
        "knights neighbors 8 -1,0",
        "knights largest --budget soon",
    ]));
}

#[test]
fn several_tours_are_checked_one_by_one() {
    let tours = "1 4 7 10\n12 9 2 5\n3 6 11 8\n\n1 4 7 10\n12 9 2 6\n3 5 11 8\n";
    let run = labs_reading("knights verify -", tours.as_bytes());
    insta::assert_snapshot!(run, @r"
    1. A valid open tour of the 3x4 board, from (0, 0) to (1, 0).
    Read as a grid numbered from 1.
    2. Not a tour of the 3x4 board: step 5, on line 7, goes from (0, 1) to (2, 1), which is not a knight's hop.
    Read as a grid numbered from 1.
    Faulty tours: 1 of 2
    exit 1
    ");
}

#[test]
fn a_search_that_stalls_is_given_up() {
    let run = labs("knights tour 3x5000 --method backtrack --time-limit 100ms");
    assert_eq!((run.code, &*run.stdout), (3, ""), "{run}");
}

#[test]
fn the_experiment_measures_every_method() {
    let report = labs("knights largest --budget 3s --format json").json();
    for name in ["plain", "blocks", "backtrack"] {
        let mut methods = report["methods"].as_array().unwrap().iter();
        let method = methods.find(|method| method["method"] == name).unwrap();
        assert_eq!(method["measured"][0]["n"], 5);
    }
}

#[cfg(target_os = "linux")]
#[rstest]
#[case::refused("", 2, "limited to 2048 MB; raise the limit")]
#[case::as_advised("--method blocks", 0, "")]
fn the_experiment_keeps_to_a_limit_on_memory(
    #[case] flags: &str,
    #[case] code: i32,
    #[case] said: &str,
) {
    let script = format!("ulimit -v 2000000 && exec \"$0\" knights largest --budget 200ms {flags}");
    let mut shell = std::process::Command::new("sh");
    let run = shell
        .args(["-c", &script, env!("CARGO_BIN_EXE_labs")])
        .output()
        .unwrap();
    let stderr = String::from_utf8_lossy(&run.stderr);
    assert!(
        run.status.code() == Some(code) && stderr.contains(said),
        "{stderr}"
    );
}
