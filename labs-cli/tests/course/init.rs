//! `labs init`.

use rstest::rstest;

use crate::desk::{Desk, files_under};
use crate::solutions::{PARTS, file_of, put, solution};
use crate::support::{command, run};

#[test]
fn every_part_fails_as_handed_out_and_passes_as_solved() {
    let desk = Desk::new("");
    insta::assert_snapshot!(
        desk.read("README.md")
            + "\n"
            + &desk.read("Cargo.toml")
            + "\n"
            + &desk.read("knights/Cargo.toml")
    );
    let build = desk.cargo("build --locked --all-targets");
    assert!(
        build.code == 0 && !build.stderr.contains("warning"),
        "{build}"
    );

    let listing = desk.cargo("test --test parts -- --list").stdout;
    for test in listing.lines().filter(|line| line.ends_with(": test")) {
        assert!(
            PARTS.iter().filter(|part| test.contains(*part)).count() <= 1,
            "{test}"
        );
    }
    // The other labs are built on `location`, which would be blamed for all their failures.
    for parts in [&PARTS[..1], &PARTS[1..]] {
        for part in parts {
            let blank = desk.cargo(&format!(
                "test --test parts -p {} {part}",
                crate::solutions::lab_of(part)
            ));
            let names_its_file =
                |line: &str| line.contains("not started") && line.ends_with(&file_of(part));
            assert!(
                blank.stdout.contains("FAILED. 0 passed")
                    && blank.stdout.lines().any(names_its_file),
                "{blank}"
            );
        }
        desk.solve(parts);
    }
    let solved = desk.cargo("test -- --include-ignored");
    assert_eq!(solved.code, 0, "{solved}");
}

#[test]
fn a_handout_gives_nothing_away() {
    let files = files_under(&Desk::new("").root);
    let telltales = [
        "checked_add_signed",
        "const HOPS",
        "Warnsdorff",
        "[row - step]",
        "fn first_misplaced",
        "10n − 55",
        "sum_of_quotients",
        "Ganzfried",
        "knights-engine",
    ];
    for (path, text) in &files {
        assert!(
            !["engine", "analyzer", "diagram"]
                .iter()
                .any(|nested| path.contains(nested)),
            "{path}"
        );
        assert_eq!(
            telltales.iter().find(|telltale| text.contains(*telltale)),
            None,
            "{path}"
        );
    }
    assert!(
        files
            .iter()
            .any(|(path, _)| path == "knights/examples/tour.rs")
    );
}

#[test]
#[ignore = "slow: runs the compiler"]
fn a_group_with_one_part_can_pass_the_whole_crate() {
    let desk = Desk::new("queens --only lower_left");
    assert_eq!(desk.statuses(""), ["lower_left not_started"]);
    desk.solve(&["lower_left"]);
    let run = desk.cargo("test -p queens");
    assert!(run.code == 0 && !run.stderr.contains("warning"), "{run}");
    assert!(
        run.stdout.contains("lower_left::")
            && desk.read("queens/src/vertical.rs").contains("todo!")
    );
    assert_eq!(desk.labs("check vertical").code, 2);
}

#[test]
fn only_the_solutions_that_are_named_are_handed_out() {
    let desk = Desk::new("--only get_neighbor --solved location");
    assert_eq!(desk.read("location/src/location.rs"), solution("location"));
    assert!(desk.read("knights/src/knights_tour.rs").contains("todo!"));
    assert!(!desk.root.join("queens").exists());
}

#[rstest]
#[case(
    "--only get_neighbor",
    "get_neighbor needs location, which is neither assigned nor solved"
)]
#[case("--only lowerleft", "did you mean `lower_left`?")]
#[case("kinghts", "did you mean `knights`?")]
#[case("--course .", "no crate in it has a lab.toml")]
fn a_bad_request_writes_nothing(#[case] arguments: &str, #[case] message: &str) {
    let folder = tempfile::tempdir().unwrap();
    let init = run(
        command()
            .current_dir(&folder)
            .args(["init", "new"])
            .args(arguments.split(' ')),
        b"",
    );
    assert!(init.code == 2 && init.stderr.contains(message), "{init}");
    assert_eq!(files_under(folder.path()), []);
}

#[test]
fn a_folder_that_holds_anything_is_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    put(folder.path().join(".notes"), "mine");
    assert_eq!(run(command().arg("init").arg(folder.path()), b"").code, 2);
    assert_eq!(
        files_under(folder.path()),
        [(".notes".into(), "mine".into())]
    );
}
