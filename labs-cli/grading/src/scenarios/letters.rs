//! A letter explains every lost point, and the report is true to the marks.

use super::{Class, RIGHT, WRONG, assert_says};

fn class_with_an_answer() -> Class {
    let class = Class::new();
    class.put("in/ada/min_loop.rs", WRONG);
    class.put("in/ada/ANSWERS.md", "## Fragment 1\nTen n.\nOr so.");
    class.put("in/bo/min_loop.rs", RIGHT);
    class.grade("in");
    class
}

#[test]
fn a_letter_has_each_mark_with_its_title_and_its_comment_as_typed() {
    let class = class_with_an_answer();
    class.enter("ada", "fragment_1", "1");
    class.enter(
        "ada",
        "fragment_1 comment",
        "Use Vec<Location> & *less* 55.\n```\n<img src=x>",
    );
    class.grade("");
    let letter = "# Feedback for ada\n\nTotal: 3 of 10.\n\n| Part | Points |\n|---|---|\n\
        | min_loop | 2 of 8 (failed) |\n| Fragment 1 | 1 of 2 |\n\n## min_loop\n\n\
        Points: 2 of 8 (failed).\n\n\
        Next: fix complexity/src/min_loop.rs, and run `labs check min_loop`.\n\n\
        ## Fragment 1\n\nMark: 1 of 2.\n\nComment:\n\n\
        ````text\nUse Vec<Location> & *less* 55.\n```\n<img src=x>\n````\n";
    assert_eq!(class.read("feedback/ada.md"), letter);

    class.put("in/ada/ANSWERS.md", "## Fragment 1\nTen n, less 55.");
    assert_says(
        &class.grade("in"),
        "since you entered fragment_1, fragment_1-comment",
    );
    assert!(!class.read("feedback/ada.md").contains("Vec<"));
}

#[test]
fn text_that_reaches_no_student_gets_a_word() {
    let class = Class::new();
    class.put("in/ada/min_loop.rs", RIGHT);
    class.put(
        "out/marks.csv",
        "Submission,Reason,Feedback,Notes\nada,copied,See me,mine\n",
    );
    let summary = class.grade("in");
    assert_says(
        &summary,
        "its Reason in marks.csv is not shown to the student",
    );
    assert_says(
        &summary,
        "the text in its column `Feedback` is not shown to the student",
    );
    assert_eq!(summary.matches("is not shown to the student").count(), 2);
}

#[test]
fn all_bad_marks_are_named_at_once_by_row_and_column() {
    let class = class_with_an_answer();
    let sheet = "Lab 3\n\nSubmission,fragment_1,Comment,min_loop,Adjustment\nbo,,\"a\nb\",9,x\nada,two,,,\n";
    class.put("out/marks.csv", sheet);
    let refusal = class.refusal(&class.grader(), "");
    let places = refusal
        .lines()
        .skip(1)
        .map(|line| line.split(" is not").next().unwrap());
    let expected = [
        "  row 4, column D (bo): `9`",
        "  row 4, column E (bo): `x`",
        "  row 5, column B (ada): `two`",
    ];
    assert_eq!(Vec::from_iter(places), expected);
}

#[test]
fn a_part_that_is_marked_down_counts_so_and_loses_its_bonus() {
    let class = Class::new();
    for name in ["ada", "bo"] {
        class.put(
            &format!("in/{name}/min_loop.rs"),
            format!("{RIGHT} // bonus"),
        );
    }
    class.grade("in");
    class.enter("ada", "min_loop", "0");
    assert_says(
        &class.grade(""),
        "min_loop  1 passed, 1 set by the instructor",
    );
    assert_eq!(class.totals(), ["ada 0", "bo 9"]);
    assert_says(
        &class.read("feedback/ada.md"),
        "would give 8. A part whose points were lowered earns no bonus.",
    );
    assert_says(
        &class.read("report.html"),
        r#"title="min_loop: 0 of 8, set by the instructor">✗"#,
    );
}

#[test]
fn an_unmarked_answer_is_no_zero_in_the_chart() {
    // Ada has 2 of the 8 points that are marked, and Bo 8 of 10.
    let page = class_with_an_answer().read("report.html");
    assert_says(&page, "from 25% to 80%.");
    assert_says(&page, "answers that are not yet marked: 1");
}
