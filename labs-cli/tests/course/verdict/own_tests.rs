//! The students' own tests are tried against the faults of the queens checks.

use crate::class::Class;
use crate::solutions::solution;

/// Every pair of queens on a 4×4 board, asked about in both rows.
const THOROUGH: &str = "
    fn board(queens: &[(usize, usize)]) -> queens::Chessboard { queens::Chessboard::with_queens(4, queens) }
    mod pairs {
        #[test]
        fn all() {
            for (a, b) in (0..16).flat_map(|a| (0..16).map(move |b| ((a / 4, a % 4), (b / 4, b % 4)))) {
                if a.0 != b.0 {
                    assert_eq!(queens::vertical(a.0, &crate::board(&[a, b])), b.0 < a.0 && a.1 == b.1);
                }
            }
        }
    }";

/// Of the faults in `queens/faults/vertical.toml`, this meets the scan that misses row 0, and the
/// scan of one step. The second test is wrong.
const THIN: &str = "
    use queens::{Chessboard, vertical};
    #[test] fn last_column() { assert!(vertical(5, &Chessboard::with_queens(8, &[(0, 7), (5, 7)]))); }
    #[test] fn mistaken() { assert!(vertical(1, &Chessboard::with_queens(4, &[(0, 0), (1, 2)]))); }";

/// Fails if anything in the process tells one run from another.
const PRYING: &str = "
    #[test]
    #[allow(non_snake_case)]
    fn A() {
        assert_eq!(std::io::read_to_string(std::io::stdin()).unwrap(), \"\");
        queens::labs_choose();
        assert_eq!(std::env::args().count(), 2);
        assert!(std::env::vars().all(|(name, _)| !name.contains(\"FAULT\")));
    }";

#[test]
#[ignore = "slow: runs the compiler"]
fn a_fault_is_caught_only_by_a_test_that_passes_on_the_right_solution() {
    let class = Class::new();
    let reaching =
        "#[cfg_attr(all(), path = \"../../src/piece.rs\")] mod copy; #[test] fn fine() {}";
    let cases = [
        ("a thorough", THOROUGH, 7),
        ("b thin", THIN, 2),
        ("c none", "// Later.", 0),
        ("d broken", "#[test] fn a() { queens::missing() }", 0),
        ("e always fails", "#[test] fn a() { panic!() }", 0),
        ("f prying", PRYING, 0),
        ("g reaching", reaching, 0),
    ];
    for (student, tests, _) in cases {
        class.hand_in(student, "vertical", solution("vertical"));
        class.put(&format!("in/{student}/queens/tests/mine.rs"), tests);
    }
    let grades = class.grade("in --only vertical,printing --jobs 1");
    for (grade, (student, _, caught)) in grades.iter().zip(cases) {
        let [vertical, printing] = [&grade["parts"][0], &grade["parts"][1]];
        assert_eq!(
            vertical["own_tests"],
            serde_json::json!({"caught": caught, "faults": 7}),
            "{student}"
        );
        assert!(vertical["points"] == 10.0 && printing["own_tests"].is_null());
    }
    let remarks = cases.map(|(student, ..)| {
        let feedback = class.read(&format!("out/feedback/{}.md", student.replace(' ', "-")));
        feedback
            .lines()
            .find(|line| line.starts_with("Your own tests"))
            .unwrap()
            .to_string()
    });
    insta::assert_snapshot!(remarks.join("\n"));
}
