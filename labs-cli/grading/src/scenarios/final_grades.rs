//! An import holds only final grades, and whoever it leaves out is listed.

use std::fs;

use rstest::rstest;

use super::{CANVAS, Class, RIGHT, WRONG, assert_says, with_penalty, zip_of};

#[test]
fn an_answer_must_be_marked_and_for_the_work_as_it_is() {
    let class = Class::new();
    class.put("in/libo_12_900_min_loop.rs", RIGHT);
    class.put("in/libo_12_901_ANSWERS.md", "## Fragment 1\nTen.");
    let summary = class.grade_with(&class.with_roster(CANVAS), "in");
    assert!(class.import().is_empty());
    assert_says(
        &summary,
        "Li, Bo  not marked yet: fragment_1; fill in marks.csv",
    );
    assert_says(
        &summary,
        "Ro, Cy     did not submit, so is left out of canvas.csv",
    );
    assert_says(&class.read("grades.json"), "\"student\": \"Li, Bo\"");

    class.enter("libo_12", "fragment_1", "2");
    let changes = "Grades that canvas.csv would change\n-----------------------------------\n\n\
                   Li, Bo  from 55 to 100\n";
    assert_says(&class.grade(""), changes);
    assert_eq!(class.import(), ["12 100"]);

    class.put("in/libo_12_901_ANSWERS.md", "## Fragment 1\nNine.");
    assert_says(
        &class.grade("in"),
        "Li, Bo  the work changed after you entered fragment_1",
    );
    assert!(class.import().is_empty());
}

#[rstest]
#[case("-2", "11 60")]
#[case("0", "11 80")]
fn a_late_flag_waits_for_its_penalty(#[case] adjustment: &str, #[case] grade: &str) {
    let class = Class::new();
    class.put("in/kingada_LATE_11_900_min_loop.rs", RIGHT);
    let summary = class.grade_with(&with_penalty(class.with_roster(CANVAS)), "in");
    assert!(class.import().is_empty());
    assert_says(&summary, "King, Ada  flagged as late, but with no time");
    class.enter("kingada_11", "Adjustment", adjustment);
    class.grade("");
    assert_eq!(class.import(), [grade]);
}

#[rstest]
fn an_entry_that_is_no_number_stays(#[values("EX", "incomplete", "B+", "N/A")] entry: &str) {
    let class = Class::new();
    class.put("in/libo_12_900_min_loop.rs", RIGHT);
    let export = CANVAS.replace("55,55", &format!("{entry},55"));
    let summary = class.grade_with(&class.with_roster(export), "in");
    assert!(class.import().is_empty());
    assert_says(&summary, &format!("Li, Bo  has `{entry}` in Canvas"));
}

#[test]
fn moodles_own_due_date_counts() {
    let class = Class::new();
    let mut worksheet = "Identifier,Grade,Maximum grade,Due date,Last modified (submission),\
                         Last modified (grade),Extension\n"
        .to_string();
    for (id, due, days) in [(1, 3, ""), (2, 7, ""), (3, 4, ""), (4, 4, "1")] {
        class.put(
            &format!("in/Participant_{id}_assignsubmission_file/min_loop.rs"),
            RIGHT,
        );
        worksheet += &format!(
            "Participant {id},,10,\"{due} October 2026, 5:00 PM\",\"5 October 2026, 1:00 PM\",-,{days}\n"
        );
    }
    class.grade_with(&with_penalty(class.with_roster(worksheet)), "in");
    assert_eq!(class.list(&["total"]), ["6.4", "8", "7.2", "8"]);
}

#[test]
fn a_moodle_scale_gets_no_numbers() {
    let class = Class::new();
    class.put("in/Participant_1_assignsubmission_file/min_loop.rs", RIGHT);
    let worksheet =
        "Identifier,Grade,Scale,Last modified (grade)\nParticipant 1,,\"Fail\nPass\",-\n";
    let summary = class.grade_with(&class.with_roster(worksheet), "in");
    assert_says(&summary, "it was not written, as the roster is for a scale");
    assert!(!class.has("moodle.csv") && class.has("feedback.zip"));
}

#[rstest]
fn blackboard_is_read_in_any_language(#[values("poging", "Versuch", "尝试")] word: &str) {
    let class = Class::new();
    let start = format!("Lab 3_a_king_{word}_2026-10-04-14-05-09");
    let (receipt, file) = (format!("{start}.txt"), format!("{start}_min_loop.rs"));
    class.put(
        "in.zip",
        zip_of(&[(&receipt, "Naam: Ada King (a_king)\n"), (&file, RIGHT)]),
    );
    class.grade_with(&with_penalty(class.grader()), "in.zip");
    assert_eq!(class.totals(), ["Ada King 7.2"]);

    let headings = "Achternaam,Voornaam,Gebruikersnaam,Lab 3 [Totaal aantal punten: 10 Score] |77";
    class.grade_with(
        &class.with_roster(format!("{headings}\nKing,Ada,a_king,\n")),
        "",
    );
    assert_eq!(
        class.read("blackboard.csv"),
        format!("{headings}\nKing,Ada,a_king,7.2\n")
    );
}

#[test]
fn canvas_with_split_names_starts_with_its_first_heading() {
    let class = Class::new();
    class.put("in/kingada_11_900_min_loop.rs", RIGHT);
    let export = "\u{feff}LastName,FirstName,ID,Section,Lab (5)\nKing,Ada,11,A,\n";
    class.grade_with(&class.with_roster(export), "in");
    assert!(
        fs::read(class.path("out/canvas.csv"))
            .unwrap()
            .starts_with(b"LastName,")
    );
}

#[test]
fn canvas_keeps_its_maximum_when_its_columns_are_moved() {
    let class = Class::new();
    class.put("in/kingada_11_900_min_loop.rs", RIGHT);
    let export = "ID,Lab (5),Student,Section\n,50,Points Possible,\n11,,Ada King,A\n";
    class.grade_with(&class.with_roster(export), "in");
    assert_eq!(class.import(), ["11 40"]);
}

#[test]
fn a_zip_of_one_students_folder_is_that_students() {
    let class = Class::new();
    class.put("in/Ada King.zip", zip_of(&[("Bo Li/min_loop.rs", RIGHT)]));
    class.grade_with(&class.with_roster(CANVAS), "in");
    for folder in ["Cy Ro", "late/dw/complexity/src"] {
        class.put(
            "late.zip",
            zip_of(&[(&format!("{folder}/min_loop.rs"), WRONG)]),
        );
        class.grade_with(&class.grader().adding(), "late.zip");
    }
    assert_eq!(class.import(), ["11 80", "13 20", "14 20"]);
}
