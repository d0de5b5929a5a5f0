//! From each course system's download and export, to its import and its feedback.

use labs_files::text::decode;

use super::{CANVAS, Class, RIGHT, WRONG, assert_says, unzipped, work, zip_of};

#[test]
fn canvas_gets_its_own_column_and_no_blank() {
    let class = Class::new();
    class.put("in/kingada_11_900_work.zip", work(&[], RIGHT));
    class.put("in/team_2_LATE_13_901_min_loop.rs", WRONG);
    class.put("in/wudi_14_text.html", "<p>Sorry</p>");
    class.grade_with(&class.with_roster(CANVAS), "in");
    let import = "Student,ID,SIS User ID,SIS Login ID,Section,Lab 3 (5551)\n\
                  Points Possible,,,,,100\n\"King, Ada\",11,,ak,A,80\n\"Ro, Cy\",13,,cr,B,20\n";
    assert_eq!(class.read("canvas.csv"), import);
    assert_eq!(
        class.list(&["id", "late"]),
        ["kingada_11 false", "team_2_13 true", "wudi_14 false"]
    );

    let [(zip, letter), (source, comment)] = &class.feedback_zip()[..] else {
        panic!("two of them sent a file");
    };
    assert_eq!(
        [zip, source],
        ["kingada_11_900_work.zip", "team_2_LATE_13_901_min_loop.rs"]
    );
    assert_says(&decode(&unzipped(letter)[0].1), "Total: 8 of 10.");
    assert!(decode(comment).lines().all(|line| line.starts_with("//")));
}

#[test]
fn canvas_with_several_columns_needs_the_assignment() {
    let class = Class::new();
    class.put("in/kingada_11_900_min_loop.rs", RIGHT);
    let export = "LastName,FirstName,ID,Section,Lab 3 (5551),Lab 30 (5552)\n\
                  Points Possible,,,,20,5\nKing,Ada,11,A,,4\n";
    let grader = class.with_roster(export);
    assert_says(
        &class.grade_with(&grader, "in"),
        "--assignment: `Lab 3`, `Lab 30`",
    );
    assert!(!class.has("canvas.csv"));
    let error = class
        .try_grade(&grader.clone().assignment("Lab"), "in")
        .unwrap_err();
    assert_says(
        &error.to_string(),
        "no single column for the assignment `Lab`",
    );
    class.grade_with(&grader.assignment("lab 3"), "in");
    let import =
        "LastName,FirstName,ID,Section,Lab 3 (5551)\nPoints Possible,,,,20\nKing,Ada,11,A,16\n";
    assert_eq!(class.read("canvas.csv"), import);
    assert_eq!(class.totals(), ["Ada King 8"]);
}

#[test]
fn an_anonymous_students_files_are_one_submission_and_the_newest_download_counts() {
    let class = Class::new();
    class.put("a/LATE_anon_7Qx2b_979_min_loop.rs", WRONG);
    class.put("a/LATE_anon_7Qx2b_980_ANSWERS.md", "## Fragment 1\nTen.");
    class.grade("a");
    assert_eq!(class.list(&["id", "late", "total"]), ["anon_7Qx2b true 2"]);
    assert_eq!(class.cell("anon_7Qx2b", "Answer to"), "Ten.");
    class.put("b/anon_7Qx2b_1001_min_loop.rs", RIGHT);
    class.put("b/anon_7Qx2b_1002_ANSWERS.md", "## Fragment 1\nTen.");
    class.grade("b a");
    assert_eq!(class.list(&["id", "late", "total"]), ["anon_7Qx2b false 8"]);
}

#[test]
fn a_student_with_two_different_grades_gets_neither_by_guess() {
    let class = Class::new();
    class.put("in/first.zip", work(&["Ada King", "Bo Li"], WRONG));
    class.put(
        "in/kingada_11_900_work.zip",
        work(&["Ada King", "Bo Li"], RIGHT),
    );
    let summary = class.grade_with(&class.with_roster(CANVAS.replace("55,55", ",")), "in");
    assert_says(
        &summary,
        "Li, Bo  is in first and kingada_11, which give different grades",
    );
    assert!(
        class
            .read("canvas.csv")
            .ends_with("100\n\"King, Ada\",11,,ak,A,80\n")
    );
}

#[test]
fn moodle_teams_are_known_by_name_and_get_feedback_by_participant() {
    let class = Class::new();
    class.put("in/Group 1_2_assignsubmission_file/min_loop.rs", RIGHT);
    let headings = "Identifier,Full name,Group,Grade,Maximum Grade,Last modified (grade)";
    let worksheet = format!(
        "{headings}\nParticipant 2,Ada King,Group 12,,5.00,-\n\
         Participant 3,Bo Li,Group 1,,5.00,-\nParticipant 4,Cy Ro,Group 1,1.00,5.00,-\n"
    );
    class.grade_with(&class.with_roster(worksheet), "in");
    let import = format!(
        "{headings}\nParticipant 3,Bo Li,Group 1,4,5.00,-\nParticipant 4,Cy Ro,Group 1,4,5.00,-\n"
    );
    assert_eq!(class.read("moodle.csv"), import);
    let letters = [
        "Bo Li_3_assignsubmission_file/feedback.txt: Feedback for Bo Li & Cy Ro",
        "Cy Ro_4_assignsubmission_file/feedback.txt: Feedback for Bo Li & Cy Ro",
    ];
    assert_eq!(class.letters(), letters);
}

#[test]
fn moodle_gets_no_feedback_under_an_id_that_may_be_a_groups() {
    let class = Class::new();
    class.put("in/Group 1_2_assignsubmission_file/min_loop.rs", RIGHT);
    class.put("in/Ada King_7_assignsubmission_file/min_loop.rs", WRONG);
    assert_says(&class.grade("in"), "left out of feedback.zip: 2");
    assert!(!class.has("feedback.zip"));

    let roster = class.with_roster("Name,Group\nAda King,\nBo Li,Group 1\n");
    assert_says(
        &class.grade_with(&roster, "in"),
        "left out of feedback.zip: 1",
    );
    let letter = "Ada King_7_assignsubmission_file/feedback.txt: Feedback for Ada King";
    assert_eq!(class.letters(), [letter]);
}

#[test]
fn moodle_participants_are_known_by_id_and_timed_by_the_worksheet() {
    let class = Class::new();
    let download = [
        ("Participant_60_assignsubmission_file_/min_loop.rs", RIGHT),
        (
            "Participant_60_assignsubmission_onlinetext_/onlinetext.html",
            "",
        ),
        ("Group 1_61_assignsubmission_file_/min_loop.rs", WRONG),
    ];
    class.put("in.zip", zip_of(&download));
    let worksheet = "Identifier,Status,Grade,Maximum grade,Last modified (submission),\
        Last modified (grade),Feedback comments\nParticipant 60,Submitted for grading - 5 mins late,,\
        10.00,\"Saturday, 3 October 2026, 2:05 PM\",-,\nParticipant 61,No submission,,10.00,-,-,\n";
    let grader = class.with_roster(worksheet);
    class.grade_with(&grader, "in.zip");
    class.enter("Participant_60", "Adjustment", "3");
    class.enter("Participant_60", "Comment", "<b>");
    assert_says(
        &class.grade_with(&grader, "in.zip"),
        "matches no single student",
    );
    let expected = [
        "Group 1 2 false null",
        "Participant 60 11 true 2026-10-03 14:05:00",
    ];
    assert_eq!(
        class.list(&["name", "total", "late", "submitted"]),
        expected
    );
    let import = class.read("moodle.csv");
    assert_eq!(import.lines().count(), 2);
    assert_says(&import, "5 mins late,10,10.00,");
    assert_says(&import, "Comment:<br>&lt;b&gt;<br>");
    let letter = "Participant_60_assignsubmission_file/feedback.txt: Feedback for Participant 60";
    assert_eq!(class.letters(), [letter]);
}

#[test]
fn blackboard_attempts_are_told_apart_by_their_receipts_and_times() {
    let class = Class::new();
    let attempt = |user: &str, name: &str, day: u8, source: Option<&str>| {
        let start = format!("in/Lab_3_2026_{user}_attempt_2026-10-0{day}-14-05-09");
        class.put(
            &format!("{start}.txt"),
            format!("Name: {name} ({user})\r\nAssignment: Lab_3_2026\r\n"),
        );
        source.inspect(|source| class.put(&format!("{start}_min_loop.rs"), source));
    };
    attempt("a_king", "Ada King", 1, Some(RIGHT));
    attempt("a_king", "Ada King", 2, Some(WRONG));
    attempt("a_king", "Ada King", 3, None);
    attempt("king", "Bo King", 1, None);
    let export = "\"Last Name\"\t\"First Name\"\t\"Username\"\t\"Last Access\"\t\
        \"Total [Total Pts: up to 50 Score] |1\"\t\"Lab 3 [Total Pts: 50 Score] |77\"\r\n\
        \"King\"\t\"Ada\"\t\"a_king\"\t\"\"\t\"\"\t\"Needs Grading\"\r\n\"King\"\t\"Bo\"\t\"king\"\t\"\"\t\"\"\t\"\"\r\n";
    let utf16 = "\u{feff}".encode_utf16().chain(export.encode_utf16());
    class.grade_with(
        &class.with_roster(utf16.flat_map(u16::to_le_bytes).collect::<Vec<_>>()),
        "in",
    );

    let expected = [
        "Ada King 2 2026-10-02 14:05:09",
        "Bo King 0 2026-10-01 14:05:09",
    ];
    assert_eq!(class.list(&["name", "total", "submitted"]), expected);
    let import = class.read("blackboard.csv");
    let start = "Last Name,First Name,Username,Lab 3 [Total Pts: 50 Score] |77,Feedback to Learner,\
                 Feedback Format\nKing,Ada,a_king,10,Total: 2 of 10.<br>";
    assert!(
        import.starts_with(start) && import.lines().count() == 2,
        "{import}"
    );
    assert!(!class.has("feedback.zip"));
}

#[test]
fn brightspace_takes_the_newest_folder_by_its_time_and_not_its_name() {
    let class = Class::new();
    let download = [
        ("7-90 - Ada King - Sep 30, 2026 905 PM/min_loop.rs", WRONG),
        ("7-90 - Ada King - Oct 3, 2026 1005 AM/min_loop.rs", RIGHT),
        ("8-90 - Bo Li - 3 October 2026 205 PM - min_loop.rs", WRONG),
        ("index.html", "<html>"),
    ];
    class.put("in.zip", zip_of(&download));
    let column = "Lab 3 Points Grade <Numeric MaxPoints:25 Weight:10>";
    let export = format!(
        "OrgDefinedId,Username,Last Name,First Name,Email,{column},End-of-Line Indicator\n\
         #001,#ak,King,Ada,a@x,,#\n#002,#bl,Li,Bo,b@x,,#\n#003,#cr,Ro,Cy,c@x,7,#\n"
    );
    class.grade_with(&class.with_roster(export), "in.zip");
    let import = format!(
        "OrgDefinedId,Username,{column},End-of-Line Indicator\n#001,#ak,20,#\n#002,#bl,5,#\n"
    );
    assert_eq!(class.read("brightspace.csv"), import);
    let letters = [
        "7-90 - Ada King - Oct 3, 2026 1005 AM/feedback.txt: Feedback for Ada King",
        "8-90 - Bo Li - 3 October 2026 205 PM - feedback.txt: Feedback for Bo Li",
    ];
    assert_eq!(class.letters(), letters);
    assert_eq!(class.totals(), ["Ada King 8", "Bo Li 2"]);
}

#[test]
fn a_roster_may_be_a_workbook() {
    let text = |text: &str| format!("<c t='inlineStr'><is><t>{text}</t></is></c>");
    let headings = ["Student", "ID", "Section"].map(text).concat();
    let (ada, section) = (text("King, Ada"), text("A"));
    let page = format!(
        "<worksheet><sheetData><row>{headings}</row><row>{ada}<c><v>11</v></c>{section}</row>\
         </sheetData></worksheet>"
    );
    let link = |kind: &str, target: &str| {
        format!(
            "<Relationships><Relationship Id='r1' Target='{target}' Type='http://schemas.\
             openxmlformats.org/officeDocument/2006/relationships/{kind}'/></Relationships>"
        )
    };
    let workbook = zip_of(&[
        ("_rels/.rels", &link("officeDocument", "xl/workbook.xml")),
        (
            "xl/workbook.xml",
            "<workbook><sheets><sheet name='A' r:id='r1'/></sheets></workbook>",
        ),
        (
            "xl/_rels/workbook.xml.rels",
            &link("worksheet", "worksheets/a.xml"),
        ),
        ("xl/worksheets/a.xml", &page),
    ]);
    let class = Class::new();
    class.put("in/somebody_11_900_min_loop.rs", RIGHT);
    class.grade_with(&class.with_roster(workbook), "in");
    let import = "Student,ID,Section,Counting loops\nPoints Possible,,,10\n\"King, Ada\",11,A,8\n";
    assert_eq!(class.read("canvas.csv"), import);
}
