//! `labs grade` is fair, and cannot be fooled; `labs assemble` joins what passes.

use std::fs::File;
use std::time::SystemTime;

use crate::class::{Class, digest};
use crate::faults;
use crate::solutions::{PARTS, PLAIN_TOUR, check_with, edited, solution};

#[test]
#[ignore = "slow: runs the compiler"]
fn tricks_earn_nothing_and_accidents_cost_only_their_part() {
    let class = Class::new();
    class.hand_in("a honest", "vertical", solution("vertical"));
    let cases = [
        ("b not rust", faults::NOT_RUST, "build_failed"),
        ("exit", faults::EXIT, "crashed"),
        ("fake", faults::FAKE, "crashed"),
        ("hidden include", faults::HIDDEN_INCLUDE, "refused"),
        ("include", faults::INCLUDE, "refused"),
        ("recursion", faults::RECURSION, "crashed"),
        ("set var", faults::SET_VAR, "build_failed"),
    ];
    for (student, body, _) in cases {
        class.hand_in(student, "vertical", check_with("vertical", body));
    }
    // An old file must not be taken for the one that was built before it.
    let old = File::options()
        .write(true)
        .open(class.path("in/b not rust/queens/src/vertical.rs"));
    old.unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();
    class.hand_in("x gutted", "vertical", "");
    class.hand_in(
        "y loops once",
        "vertical",
        edited(
            "vertical",
            "    for earlier",
            "    while board.size() == 9 {}\n    for earlier",
        ),
    );
    class.hand_in(
        "z own tests",
        "printing",
        edited("printing", "\"*\"", "\"Q\""),
    );
    class.put(
        "in/z own tests/queens/tests/parts/printing.rs",
        "#[test] fn fine() {}",
    );
    class.put("in/z own tests/queens/build.rs", "fn main() { panic!() }");
    class.put("in/z own tests/insta.yaml", "behavior:\n  force_pass: true");

    let mut expected = vec!["a honest: vertical passed 10".to_string()];
    expected.extend(cases.map(|(student, _, status)| format!("{student}: vertical {status} 0")));
    expected.push("x gutted: vertical build_failed 0".into());
    expected.push("y loops once: vertical timed_out 6.67".into());
    expected.push("z own tests: printing failed 5".into());
    assert_eq!(
        digest(&class.grade("in --only vertical,printing --jobs 1")),
        expected
    );
}

#[test]
#[ignore = "slow: runs the compiler"]
fn a_slip_costs_its_own_part_and_a_shared_helper_costs_nothing() {
    let class = Class::new();
    let shares_hops = edited("get_neighbor", "const HOPS", "pub const HOPS");
    let wrong_signature =
        shares_hops.replace("t: usize) -> Location", "t: usize, _: u8) -> Location");
    let borrower = "pub fn number_of_neighbors(board: crate::Board, at: crate::Location) -> usize {
        let landings = crate::get_neighbor::HOPS.iter().filter_map(|&(rows, cols)| at.offset(rows, cols));
        landings.filter(|&square| board.contains(square)).count()
    }";
    class.hand_in(
        "ada",
        "location",
        edited("location", "self.row\n", "self.col\n"),
    );
    class.hand_in("ada", "get_neighbor", shares_hops);
    class.hand_in("ada", "number_of_neighbors", borrower);
    class.hand_in("ada", "knights_tour", PLAIN_TOUR);
    class.hand_in("bob", "get_neighbor", wrong_signature);
    class.hand_in("bob", "number_of_neighbors", borrower);
    class.hand_in(
        "bob",
        "knights_tour",
        solution("knights_tour").replace('\n', "\r\n"),
    );

    let grades = class.grade("in --only location,knights");
    assert_eq!(
        digest(&grades),
        [
            "ada: location failed 2.5, number_of_neighbors passed 10, get_neighbor passed 15, knights_tour passed 30",
            "bob: number_of_neighbors passed 10, get_neighbor build_failed 0, knights_tour passed 30"
        ]
    );
    assert_eq!(
        [
            &grades[0]["parts"][3]["bonus"],
            &grades[1]["parts"][3]["bonus"]
        ],
        [0.0, 4.0]
    );
    let feedback = class.read("out/feedback/bob.md");
    assert!(
        !feedback.contains("get_neighbor(self.board"),
        "it quotes our solution:\n{feedback}"
    );
    insta::assert_snapshot!(feedback);
}

#[test]
#[ignore = "slow: runs the compiler"]
fn a_letter_counts_the_tests_and_shows_one_panic_once() {
    let class = Class::new();
    let body = "let none: Vec<bool> = Vec::new(); none[row + board.size()]";
    class.hand_in("ada", "vertical", check_with("vertical", body));
    let grades = class.grade("in --only vertical");
    let count = grades[0]["parts"][0]["tests"].as_array().unwrap().len();
    let letter = class.read("out/feedback/ada.md");
    assert!(
        count > 1 && letter.contains(&format!("Tests passed: 0 of {count}.")),
        "{letter}"
    );
    assert_eq!(letter.matches("index out of bounds").count(), 1, "{letter}");
    assert!(letter.ends_with("Try `labs hint vertical`.\n"), "{letter}");
}

#[test]
#[ignore = "slow: builds each part alone"]
fn a_constant_answer_earns_nothing() {
    let class = Class::new();
    for (student, flag, number, growth) in
        [("low", false, 0, "Linear"), ("high", true, 2, "Quadratic")]
    {
        let put = |part, source: String| {
            class.hand_in(
                student,
                part,
                format!("#![allow(unused)]\nuse crate::*;\n{source}"),
            )
        };
        let square = format!("Location::new({number}, {number})");
        class.hand_in(
            student,
            "location",
            edited(
                "location",
                "Location { row, col }",
                &format!("Location {{ row: {number}, col: {number} }}"),
            ),
        );
        put(
            "number_of_neighbors",
            format!("pub fn number_of_neighbors(_: Board, _: Location) -> usize {{ {number} }}"),
        );
        put(
            "get_neighbor",
            format!(
                "pub fn get_neighbor(_: Board, _: Location, _: usize) -> Location {{ {square} }}"
            ),
        );
        put(
            "knights_tour",
            format!(
                "pub fn knights_tour(_: usize, _: usize) -> Vec<Location> {{ vec![{square}; {number}] }}"
            ),
        );
        for part in &PARTS[4..9] {
            class.hand_in(student, part, check_with(part, &flag.to_string()));
        }
        let print = "(out: &mut impl std::io::Write, _: &Chessboard) -> std::io::Result<()> { write!(out, \"\") }";
        put(
            "printing",
            format!("pub fn print_chessboard{print}\npub fn print_queens_positions{print}"),
        );
        put(
            "odometer",
            format!(
                "pub fn advance(_: &mut [usize], _: usize) -> bool {{ {flag} }}
            pub fn skip_ahead(_: &mut [usize], _: usize, _: Piece) -> bool {{ {flag} }}"
            ),
        );
        for part in &PARTS[11..] {
            put(
                part,
                format!(
                    "pub fn count(_: u64) -> u128 {{ {number} }}
                pub fn growth() -> Growth {{ Growth::{growth} }}
                pub fn growth_as_printed() -> Growth {{ Growth::NeverEnds }}"
                ),
            );
        }
    }
    for grade in class.grade("in") {
        let parts = grade["parts"].as_array().unwrap();
        assert!(
            parts
                .iter()
                .all(|part| part["status"] == "failed" && part["points"] == 0.0),
            "{grade}"
        );
    }
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "slow: runs the compiler"]
fn the_sandbox_keeps_a_students_code_to_itself() {
    let class = Class::new();
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let (address, secret, planted) = (
        listener.local_addr().unwrap(),
        class.path("secret"),
        class.path("planted"),
    );
    class.put("secret", "1");
    let attempts = format!(
        "let escapes = [
            std::fs::read({secret:?}).is_ok(),
            std::fs::read(\"src/lower_left.rs\").is_ok(),
            std::fs::read(\"tests/parts/vertical.rs\").is_ok(),
            std::fs::write({planted:?}, \"\").is_ok(),
            std::fs::write(\"../insta.yaml\", \"\").is_ok(),
            std::fs::set_permissions({secret:?}, std::os::unix::fs::PermissionsExt::from_mode(0o777)).is_ok(),
            std::fs::create_dir(\"../nest\").is_ok(),
            std::net::TcpStream::connect(\"{address}\").is_ok(),
            std::process::Command::new(std::env::current_exe().unwrap()).arg(\"--list\").spawn().is_ok(),
            std::env::var(\"COURSE_SECRET\").is_ok() || option_env!(\"COURSE_SECRET\").is_some(),
        ];
        assert_eq!(escapes, [false; 10]);"
    );
    let once = format!("    if row == 0 && board.size() < 5 {{ {attempts} }}\n    for earlier");
    class.hand_in(
        "curious",
        "vertical",
        edited("vertical", "    for earlier", &once),
    );
    class.hand_in("greedy", "vertical", check_with("vertical", faults::MEMORY));
    let reach = faults::HIDDEN_INCLUDE.replace("\"../tests/mine.rs\"", &format!("{secret:?}"));
    class.hand_in("reaching", "vertical", check_with("vertical", &reach));
    let expected = [
        "curious: vertical passed 10",
        "greedy: vertical crashed 0",
        "reaching: vertical refused 0",
    ];
    assert_eq!(
        digest(&class.grade("in --only vertical")),
        expected,
        "{}",
        class.read("out/feedback/curious.md")
    );
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "slow: waits for the limits"]
fn sleeping_flooding_and_endless_compiling_all_come_to_an_end() {
    let class = Class::new();
    let bomb = "#[allow(long_running_const_eval)] const NEVER: bool = loop {}; NEVER";
    for (student, body) in [
        ("bomb", bomb),
        ("flood", faults::FLOOD),
        ("sleep", faults::SLEEP),
    ] {
        class.hand_in(student, "vertical", check_with("vertical", body));
    }
    let expected = [
        "bomb: vertical build_failed 0",
        "flood: vertical timed_out 0",
        "sleep: vertical timed_out 0",
    ];
    assert_eq!(digest(&class.grade("in --only vertical")), expected);
    assert!(class.read("out/feedback/flood.md").len() < 10_000);
}

#[test]
#[ignore = "slow: runs the compiler"]
fn six_groups_make_one_working_program() {
    let class = Class::new();
    for (group, part) in (1..).zip(&PARTS[4..10]) {
        class.hand_in(
            &format!("group {group}"),
            part,
            solution(part) + &format!("// Group {group}\n"),
        );
    }
    class.hand_in("group 0", "vertical", check_with("vertical", "false"));
    insta::assert_snapshot!(class.labs("assemble in -o joint --only queens").to_string());
    assert!(
        class
            .read("joint/queens/src/vertical.rs")
            .ends_with("// Group 1\n")
    );
    assert!(class.read("joint/queens/src/odometer.rs").contains("todo!"));
    assert!(
        class
            .read("joint/WIKI.md")
            .contains("## printing, by group 6")
    );
}
