//! Nothing that a person wrote is destroyed.

use std::fs;

use rstest::rstest;

use super::{Class, RIGHT, assert_says};

#[rstest]
fn a_folder_that_grading_never_wrote_keeps_its_files(
    #[values("grades.csv", "summary.md", "grades.json")] name: &str,
) {
    let class = Class::new();
    class.put("in/ada/min_loop.rs", RIGHT);
    class.put(&format!("out/{name}"), "mine");
    for grader in [class.grader(), class.grader().fresh()] {
        assert_says(
            &class.refusal(&grader, "in"),
            "the results would replace it",
        );
    }
    assert_eq!(class.read(name), "mine");
}

#[test]
fn an_edited_letter_stays_and_its_successor_goes_beside_it() {
    let class = Class::new();
    class.put("in/ada/min_loop.rs", RIGHT);
    class.grade("in");
    class.put("out/feedback/ada.md", "Dear Ada");
    assert_says(&class.grade(""), "feedback/ada.md was edited by hand");
    assert!(!class.has("feedback/ada.new.md"));

    class.enter("ada", "min_loop", "7");
    for _ in 0..2 {
        assert_says(&class.grade(""), "but it is out of date");
        assert_says(&class.read("feedback/ada.new.md"), "Total: 7 of 10");
    }
    fs::remove_file(class.path("out/feedback/ada.new.md")).unwrap();
    assert!(!class.grade("").contains("out of date"));
    assert_eq!(class.read("feedback/ada.md"), "Dear Ada");

    class.put("other/bo/min_loop.rs", RIGHT);
    class.grade_with(&class.grader().fresh(), "other");
    assert_eq!(class.read("kept/feedback/ada.md"), "Dear Ada");
}

#[test]
fn any_other_edited_file_is_saved_before_it_is_replaced() {
    let class = Class::new();
    class.put("in/ada/min_loop.rs", RIGHT);
    class.put("out/alike.html", "mine");
    class.grade("in");
    for (text, place) in [
        ("first", "kept/grades.csv"),
        ("second", "kept/grades.2.csv"),
    ] {
        class.put("out/grades.csv", text);
        assert_says(&class.grade(""), &format!("grades.csv as {place}"));
        assert_eq!(class.read(place), text);
    }
    assert_says(&class.read("grades.csv"), "ada");
    assert!(!class.grade("").contains("kept") && class.read("alike.html") == "mine");
}

#[test]
fn text_in_a_cell_that_each_run_fills_in_is_moved_to_the_notes() {
    let class = Class::new();
    class.put("in/ada/ANSWERS.md", "## Fragment 1\nTen\tn.");
    class.grade("in");
    class.enter("ada", "fragment_1", "1");
    class.put("in/ada/ANSWERS.md", "## Fragment 1\nNine n.");
    assert!(!class.grade("in").contains("Notes"));

    class.with_cell("ada", "Needs a decision", |cell| *cell += ", ask Kim");
    class.with_cell("ada", "Answer to", |cell| *cell += " <- why nine?");
    class.enter("(model answer)", "Answer to", "Accept 10n too");
    class.enter("ada", "Students", "ada (repeating)");
    assert_says(&class.grade(""), "is now under `Notes`");
    assert!(!class.grade("").contains("Notes"));
    let notes =
        "Needs a decision: , ask Kim\nAnswer to fragment_1: <- why nine?\nStudents: (repeating)";
    assert_eq!(class.cell("ada", "Notes"), notes);
    assert_says(&class.cell("(model answer)", "Notes"), "Accept 10n too");
    assert_eq!(class.cell("ada", "Answer to"), "Nine n.");
    assert_eq!(class.totals(), ["ada 0"], "the mark is still held");
}
