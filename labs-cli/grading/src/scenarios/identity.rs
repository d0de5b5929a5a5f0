//! A mark stays with its students and with the work that it was given for.

use std::fs;

use rstest::rstest;

use super::{Class, RIGHT, WRONG, assert_says, work};

#[rstest]
#[case::signed([&["Mo"][..], &["Tia"], &["Al"]], ["Al 8", "Mo 3 for m", "Tia 5 for t"])]
#[case::unsigned([&[][..]; 3], ["lab 8", "lab 3 for m", "lab 5 for t"])]
fn another_file_of_the_same_name_moves_no_mark(
    #[case] names: [&[&str]; 3],
    #[case] expected: [&str; 3],
) {
    let class = Class::new();
    for (folder, names) in ["m", "t", "a"].into_iter().zip(names) {
        class.put(&format!("{folder}/lab.zip"), work(names, RIGHT));
    }
    class.grade("m/lab.zip t/lab.zip");
    for (folder, points) in [("m", "3"), ("t", "5")] {
        class.enter(&format!("{folder}/lab"), "min_loop", points);
        class.enter(
            &format!("{folder}/lab"),
            "Comment",
            &format!("for {folder}"),
        );
    }
    class.grade("a/lab.zip m/lab.zip t/lab.zip");
    assert_eq!(class.totals(), expected);
}

#[test]
fn a_mark_for_work_that_has_changed_is_held_until_it_is_settled() {
    let class = Class::new();
    let hand_in = |source| {
        for name in ["Ada", "Bo", "Cy"] {
            class.put(&format!("in/{name}.zip"), work(&[name], source));
        }
        class.grade("in")
    };
    hand_in(WRONG);
    for name in ["Ada", "Bo", "Cy"] {
        class.enter(name, "min_loop", "4,5");
    }
    for _ in 0..2 {
        assert_says(
            &hand_in(RIGHT),
            "the work has changed since you entered min_loop",
        );
        assert_says(&class.cell("Ada", "Needs a decision"), "Not counted");
        assert_eq!(class.totals(), ["Ada 8", "Bo 8", "Cy 8"]);
    }
    class.enter("Ada", "Needs a decision", "");
    class.enter("Bo", "min_loop", "7");
    hand_in(RIGHT);
    assert_eq!(class.totals(), ["Ada 4.5", "Bo 7", "Cy 8"]);
    hand_in(WRONG);
    assert_eq!(class.totals(), ["Ada 2", "Bo 2", "Cy 4.5"]);
}

#[test]
fn a_written_mark_outlasts_a_change_to_the_code() {
    let class = Class::new();
    class.put("in/ada/ANSWERS.md", "## Fragment 1\n=10n\n\n- 55");
    class.put("in/ada/min_loop.rs", WRONG);
    class.grade("in");
    assert_eq!(class.cell("ada", "Answer to fragment_1"), "=10n\n\n- 55");
    class.enter("ada", "fragment_1", "2");
    class.put("in/ada/min_loop.rs", RIGHT);
    assert_says(&class.grade("in"), "but not what you marked");
    assert_eq!(class.totals(), ["ada 10"]);
    for file in ["marks.csv", "answers.md", "report.html"] {
        assert_eq!(
            class.read(file).matches("Ten n, less 55.").count(),
            1,
            "{file}"
        );
    }
    assert!(!class.read("feedback/ada.md").contains("Ten n"));
}

#[test]
fn another_students_upload_inherits_nothing_until_the_instructor_says_so() {
    let class = Class::new();
    class.put("in/lab.zip", work(&["Ada"], WRONG));
    class.grade("in");
    class.enter("Ada", "min_loop", "7");
    class.put("in/lab.zip", work(&["Bo"], WRONG));
    let summary = class.grade_with(&class.grader().fresh(), "in");
    assert_says(&summary, "its row of marks.csv is unused");
    assert_eq!(class.totals(), ["Bo 2"]);

    class.enter("Ada", "Identity", "");
    class.enter("Ada", "Students", "");
    class.grade("in");
    assert_eq!(class.totals(), ["Bo 7"]);
    assert_eq!(class.read("marks.csv").lines().count(), 2);
}

#[test]
fn marks_follow_a_class_that_is_moved_or_given_a_roster() {
    let class = Class::new();
    class.put("in/ak/min_loop.rs", WRONG);
    class.put("in/bl/min_loop.rs", WRONG);
    class.grade("in");
    class.enter("ak", "min_loop", "7");
    fs::rename(class.path("in"), class.path("week3")).unwrap();
    class.grade("week3");
    class.grade_with(&class.with_roster("Name,Username\nAda King,ak\n"), "week3");
    assert_eq!(class.totals(), ["Ada King 7", "bl 2"]);
}

#[test]
fn a_spreadsheet_that_drops_zeros_mixes_nobody_up() {
    let class = Class::new();
    class.put("in/007/min_loop.rs", WRONG);
    class.put("in/7/min_loop.rs", WRONG);
    class.grade("in");
    class.enter("007", "min_loop", "3");
    class.enter("7", "min_loop", "5");
    class.enter("007", "Students", "7");
    class.enter("007", "Submission", "7");
    class.grade("in");
    assert_eq!(class.totals(), ["007 3", "7 5"]);
}

#[test]
fn a_spreadsheet_that_cannot_save_their_names_mixes_nobody_up() {
    let class = Class::new();
    for (name, points) in [("张三 5%", "3"), ("李四 5%", "5")] {
        class.put(&format!("in/{name}/min_loop.rs"), WRONG);
        class.grade("in");
        class.enter(name, "min_loop", points);
    }
    let saved = class
        .read("marks.csv")
        .replace(|c: char| !c.is_ascii(), "?");
    class.put("out/marks.csv", saved);
    class.grade("in");
    assert_eq!(class.totals(), ["张三 5% 3", "李四 5% 5"]);
}

#[test]
fn nothing_that_the_instructor_typed_is_lost() {
    let class = Class::new();
    class.put("in/ada/min_loop.rs", WRONG);
    class.put("in/bo/min_loop.rs", WRONG);
    let typed = "Lab 3;marked by Kim\nSubmission;min_loop;Comment;Style\n\
                 ada;7,5;\"One.\nTwo.\";3\nTotal;70;;3\n;35;;\n";
    class.put("out/marks.csv", typed);
    let summary = class.grade("in");
    assert_says(&summary, "the numbers in its column `Style` are ignored");
    assert!(!summary.contains("unused"), "{summary}");
    assert_eq!(class.totals(), ["ada 7.5 One.\nTwo.", "bo 2"]);
    let sheet = class.read("marks.csv");
    let starts: Vec<_> = sheet
        .lines()
        .map(|it| it.splitn(4, ';').take(3).collect::<Vec<_>>().join(";"))
        .collect();
    let expected = [
        "Lab 3;marked by Kim",
        "Submission;min_loop;Comment",
        "ada;7,5;\"One.",
        "Two.\";3;ada",
        "bo;;",
        "Total;70;",
        ";35;",
    ];
    assert_eq!(starts, expected);
    class.grade("in");
    assert_eq!(class.read("marks.csv"), sheet);
}

#[rstest]
#[case(
    "Submission,Comment\nada,\"good\nbo,fine\n",
    "line 2: a quotation mark is never closed"
)]
#[case(
    "Submission,min_loop\nada,1\nada,2\n",
    "row 3: ada is on row 2 already"
)]
#[case(
    "Submission,min_loop\nada,9\n",
    "row 2, column B (ada): `9` is not a mark for min_loop"
)]
#[case(
    "Submission,Adjustment\nada,-10%\n",
    "row 2, column B (ada): `-10%` is not an adjustment"
)]
#[case("Submission,Adjustment\nada,1e308\n", "`1e308` is not an adjustment")]
#[case("Submission,Format\nada,3\n", "it has format 3")]
fn a_sheet_that_cannot_be_trusted_is_left_as_it_is(#[case] sheet: &str, #[case] problem: &str) {
    let class = Class::new();
    class.put("in/ada/min_loop.rs", WRONG);
    class.put("out/marks.csv", sheet);
    let error = class.try_grade(&class.grader(), "in").unwrap_err();
    assert_says(&error.to_string(), problem);
    assert_eq!(class.read("marks.csv"), sheet);
}

/// The two files in `format_1` are as the first release wrote them. It gave `007` and `7` one row.
#[rstest]
#[case::the_same_class("", 2, &["m/lab 1", "t/lab 2"])]
#[case::one_more_of_that_name("in/a/lab.zip ", 4, &["a/lab 8", "m/lab 8", "t/lab 8"])]
fn a_sheet_of_format_1_opens_whole(
    #[case] more: &str,
    #[case] warnings: usize,
    #[case] labs: &[&str],
) {
    let class = Class::new();
    class.put("out/marks.csv", include_bytes!("format_1/marks.csv"));
    class.put("out/grades.json", include_bytes!("format_1/grades.json"));
    for (points, id) in (1..).zip(["lab #1", "lab #2", "bo", "cy", "7", "doejane_41"]) {
        class.enter(id, "min_loop", &points.to_string());
    }
    for name in ["a/lab", "m/lab", "t/lab", "007", "7", "doejane_41_977_work"] {
        class.put(&format!("in/{name}.zip"), work(&[], RIGHT));
    }
    class.put("in/bo.zip", work(&["Bo Li"], RIGHT));
    class.put("in/cy.zip", work(&["Somebody Else"], RIGHT));

    let paths = "in/m/lab.zip in/t/lab.zip in/007.zip in/7.zip in/bo.zip in/cy.zip in/doejane_41_977_work.zip";
    for _ in 0..2 {
        let summary = class.grade(&format!("{more}{paths}"));
        assert_eq!(summary.matches("is unused").count(), warnings);
        let others = ["007 8", "7 8", "bo 3", "cy 8", "doejane_41 6"];
        assert_eq!(class.list(&["id", "total"]), [&others, labs].concat());
    }
    let cells = [
        class.cell("m/lab", "Format"),
        class.cell("Cy Ro", "min_loop"),
    ];
    assert_eq!(cells, ["2", "4"]);
}

#[test]
fn numbered_rows_of_format_1_go_to_their_students() {
    let class = Class::new();
    class.put(
        "out/marks.csv",
        "Submission,Students,min_loop,Format\nlab #1,Mo,3,1\nlab #2,Tia,5,1\n",
    );
    for name in ["Al", "Mo", "Tia"] {
        class.put(&format!("in/{name}/lab.zip"), work(&[name], RIGHT));
    }
    class.grade("in/Al/lab.zip in/Mo/lab.zip in/Tia/lab.zip");
    assert_eq!(class.totals(), ["Al 8", "Mo 3", "Tia 5"]);
}

#[rstest]
#[case("Name,Group\nAda,n/a\nBo,n/a\n")]
#[case("Name,Team\nAda,-\nBo,-\n")]
#[case("First name,Last name,Groups\nAda,,Section 1\nBo,,Section 1\n")]
fn a_student_who_sent_nothing_is_in_nobodys_team(#[case] roster: &str) {
    let class = Class::new();
    class.put("in/ada/min_loop.rs", RIGHT);
    let summary = class.grade_with(&class.with_roster(roster), "in");
    assert_eq!(class.totals(), ["Ada 8"]);
    assert_says(&summary, "Bo  did not submit");
}

#[test]
fn the_roster_settles_whose_a_doubtful_submission_is() {
    let class = Class::new();
    class.put("in/Ada King/min_loop.rs", RIGHT);
    let roster = "Student,ID,Section,Submission\nAda King,1,A,\nAda King,2,A,";
    let summary = class.grade_with(&class.with_roster(roster), "in");
    assert_says(&summary, "put `Ada King` in a `Submission` column");
    assert_says(&summary, "canvas.csv has grades for 0 of 2");
    class.grade_with(&class.with_roster(format!("{roster}Ada King")), "in");
    assert!(class.read("canvas.csv").ends_with(",10\nAda King,2,A,8\n"));
}

#[rstest]
#[case::the_same_folder("d")]
#[case::inside_it("d/grades")]
fn results_are_never_taken_for_students(#[case] output: &'static str) {
    let mut class = Class::new();
    class.put("d/ada/min_loop.rs", RIGHT);
    class.put("d/libo_12_900_min_loop.rs", WRONG);
    for output in ["d/first", output, output] {
        class.output = output;
        class.grade("d");
        assert_eq!(class.totals(), ["ada 8", "libo 2"]);
    }
}

#[test]
fn results_never_replace_the_roster() {
    let class = Class::new();
    class.put("in/ada/min_loop.rs", RIGHT);
    class.put("out/grades.csv", "Name\nAda\n");
    let grader = class
        .grader()
        .roster(&class.path("out/grades.csv"))
        .unwrap();
    let error = class.try_grade(&grader, "in").unwrap_err();
    assert_says(&error.to_string(), "the results would replace it");
}
