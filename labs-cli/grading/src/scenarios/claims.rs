//! A student's word can credit a partner, but can never take anything away.

use rstest::rstest;

use super::{Class, RIGHT, WRONG, assert_says, with_penalty, work, zip_of};

/// Canvas's export, with these grades for Bo and Cy, and this `Submission` cell for Bo.
fn export(bo: &str, cy: &str, submission: &str) -> String {
    format!(
        "Student,ID,Section,Lab (5),Submission\nPoints Possible,,,10,\nAda King,11,A,,\n\
         Bo Li,12,A,{bo},{submission}\nCy Ro,13,A,{cy},\nEve Ash,14,A,,\n"
    )
}

#[test]
fn a_name_in_a_zip_replaces_nothing_in_the_gradebook_until_the_instructor_says_so() {
    let class = Class::new();
    class.put(
        "in/asheve_14_900_a.zip",
        work(&["Eve Ash", "Bo Li", "Cy Ro"], WRONG),
    );
    let summary = class.grade_with(&class.with_roster(export("9", "EX", "")), "in");
    assert_eq!(class.import(), ["14 2"]);
    assert_says(
        &summary,
        "Bo Li  is named in asheve_14, but the gradebook already has 9",
    );
    assert_says(
        &summary,
        "Cy Ro  is named in asheve_14, but the gradebook already has EX",
    );
    assert_says(
        &class.read("grades.csv"),
        "\nBo Li,,,,,,,,,needs a decision",
    );
    assert_eq!(class.list(&["students"]), [r#"["Eve Ash"]"#]);

    class.grade_with(&class.with_roster(export("9", "EX", "asheve_14")), "");
    assert_eq!(class.import(), ["12 2", "14 2"]);
    let summary = class.grade_with(&class.with_roster(export("9", "EX", "None")), "");
    assert_says(&summary, "Bo Li     did not submit");
    let summary = class.grade_with(&class.with_roster(export("9", "EX", "eve")), "");
    assert_says(&summary, "no submission has that name; correct that cell");
}

#[rstest]
#[case::written_by_this_folder("", &["11 5", "12 5"])]
#[case::there_before_it("8", &["11 5"])]
fn a_partner_follows_a_regrade_only_from_this_folders_own_grade(
    #[case] first: &str,
    #[case] expected: &[&str],
) {
    let class = Class::new();
    class.put(
        "in/kingada_11_900_a.zip",
        work(&["Ada King", "Bo Li"], RIGHT),
    );
    class.grade_with(&class.with_roster(export(first, "", "")), "in");
    assert_eq!(class.import(), ["11 8", "12 8"]);
    for points in ["6", "5"] {
        class.enter("kingada_11", "min_loop", points);
        class.grade_with(&class.with_roster(export("8.00", "", "")), "");
    }
    assert_eq!(class.import(), expected);
}

fn download(class: &Class) {
    class.put(
        "in/kingada_11_900_a.zip",
        work(&["Ada King", "Bo Li"], RIGHT),
    );
    class.put("in/Cy-Ro.zip", work(&[], RIGHT));
    class.put("in/asheve_14_901_a.zip", work(&[], WRONG));
}

#[rstest]
#[case::names_the_uploader("x.zip", work(&["Ada King"], WRONG))]
#[case::names_the_partner("x.zip", work(&["Bo Li"], WRONG))]
#[case::names_who_sent_a_zip("x.zip", work(&["Cy Ro"], WRONG))]
#[case::is_called_as_the_partner("Bo-Li.zip", work(&[], WRONG))]
#[case::is_called_as_her_zip("Cy-Ro.zip", work(&[], WRONG))]
#[case::is_called_as_her_upload("kingada_11_999_min_loop.rs", WRONG.into())]
#[case::holds_such_a_file("x.zip", zip_of(&[("kingada_11_999_min_loop.rs", WRONG)]))]
fn an_added_file_lowers_nobodys_grade(
    #[case] name: &str,
    #[case] contents: Vec<u8>,
    #[values(false, true)] is_named_alone: bool,
) {
    let class = Class::new();
    download(&class);
    class.grade_with(&class.with_roster(export("", "", "")), "in");
    class.put(&format!("late/{name}"), contents);
    let path = if is_named_alone {
        format!("late/{name}")
    } else {
        "late".into()
    };
    for summary in [
        class.grade_with(&class.grader().adding(), &path),
        class.grade(""),
    ] {
        assert_eq!(class.import(), ["11 8", "12 8", "13 8", "14 2"]);
        assert_eq!(class.submissions().len(), 4);
        assert_says(&summary, "Needs a decision");
    }
}

#[test]
fn without_a_roster_an_added_zip_replaces_no_better_work() {
    let class = Class::new();
    class.put("in/a.zip", work(&["Ada"], RIGHT));
    class.put("late/e.zip", work(&["Ada"], WRONG));
    class.grade("in");
    let summary = class.grade_with(&class.grader().adding(), "late");
    assert_says(&summary, "it does not replace in/a.zip");
    assert_eq!(class.list(&["students", "total"]), [r#"["Ada"] 8"#, "[] 2"]);
}

#[test]
fn a_loose_file_beside_the_download_replaces_nothing() {
    let class = Class::new();
    let uploads = [
        ("kingada_11_900_min_loop.rs", WRONG),
        ("rocy_13_901_min_loop.rs", RIGHT),
    ];
    class.put("all.zip", zip_of(&uploads));
    class.put("mail/kingada_11_999_min_loop.rs", RIGHT);
    let grader = class.with_roster(export("", "", ""));
    let summary = class.grade_with(&grader, "all.zip mail/kingada_11_999_min_loop.rs");
    assert_eq!(class.import(), ["11 2", "13 8"]);
    assert_says(
        &summary,
        "gets the grade of all.zip/kingada_11, and none from mail/kingada_11",
    );
}

/// What Eve has filled with poor work under two classmates' names, and her own.
fn forged_zip() -> Vec<u8> {
    let names = ["kingada_11", "libo_12", "asheve_14"].map(|it| format!("{it}_999_min_loop.rs"));
    zip_of(&names.each_ref().map(|name| (&**name, WRONG)))
}

#[rstest]
fn a_zip_of_some_classmates_names_does_not_pass_for_a_download(
    #[values("all.zip mail/x.zip", "mail/x.zip", "mail")] paths: &str,
) {
    let class = Class::new();
    let names = ["kingada_11", "libo_12", "rocy_13"].map(|it| format!("{it}_900_min_loop.rs"));
    class.put(
        "all.zip",
        zip_of(&names.each_ref().map(|it| (&**it, RIGHT))),
    );
    class.put("mail/x.zip", forged_zip());
    let mut grader = class.with_roster(export("", "", ""));
    let mut expected = vec!["13 8", "14 2"];
    if !paths.contains("all.zip") {
        class.grade_with(&grader, "all.zip");
        grader = grader.adding();
        expected.splice(..0, ["11 8", "12 8"]);
    }
    let summary = class.grade_with(&grader, paths);
    assert_eq!(class.import(), expected);
    assert_says(&summary, "`Submission` column");
}

#[test]
fn invented_accounts_do_not_make_it_the_download() {
    let class = Class::new();
    let names = ["kingada_11", "libo_12", "rocy_13"].map(|it| format!("{it}_900_min_loop.rs"));
    class.put(
        "all.zip",
        zip_of(&names.each_ref().map(|it| (&**it, RIGHT))),
    );
    let names = [11]
        .into_iter()
        .chain(100..130)
        .map(|id| format!("kingada_{id}_999_min_loop.rs"));
    let names: Vec<String> = names.collect();
    class.put(
        "x.zip",
        zip_of(&Vec::from_iter(names.iter().map(|it| (&**it, WRONG)))),
    );
    class.grade_with(&class.with_roster(export("", "", "")), "all.zip x.zip");
    assert_eq!(class.import(), ["12 8", "13 8"]);
}

#[rstest]
fn nor_does_it_lower_the_grade_of_work_that_came_by_mail(#[values(false, true)] is_later: bool) {
    let class = Class::new();
    class.put("in/Ada-King.zip", work(&[], RIGHT));
    class.put("late/x.zip", forged_zip());
    let grader = class.with_roster(export("", "", ""));
    let summary = if is_later {
        class.grade_with(&grader, "in");
        class.grade_with(&grader.adding(), "late")
    } else {
        class.grade_with(&grader, "in late")
    };
    assert_eq!(class.import(), ["12 2", "14 2"]);
    assert_says(&summary, "which give different grades");
}

#[test]
fn a_real_resubmission_still_takes_the_place_of_the_first() {
    let class = Class::new();
    download(&class);
    class.grade_with(&class.with_roster(export("", "", "")), "in");
    class.put("one.zip", zip_of(&[("asheve_14_950_min_loop.rs", RIGHT)]));
    class.grade_with(&class.grader().adding(), "one.zip");
    assert_eq!(class.import(), ["11 8", "12 8", "13 8", "14 8"]);

    // In the class's download, the newest attempt counts even if it is worse.
    class.put(
        "all/kingada_11_900_a.zip",
        work(&["Ada King", "Bo Li"], RIGHT),
    );
    class.put("all/asheve_14_990_min_loop.rs", WRONG);
    let summary = class.grade_with(&class.grader().adding(), "all");
    assert_eq!(class.import(), ["11 8", "12 8", "13 8", "14 2"]);
    assert!(!summary.contains("Needs a decision"), "{summary}");
}

#[rstest]
#[case::she_handed_in_nothing(None, "8")]
#[case::she_handed_in_the_same(Some(&["Ada", "Bo"][..]), "8")]
#[case::she_handed_in_alone(Some(&["Ada"][..]), "6.4")]
fn an_extension_is_shared_only_with_a_real_partner(
    #[case] her_partners: Option<&[&str]>,
    #[case] total: &str,
) {
    let class = Class::new();
    let upload = |user| format!("in/Lab_{user}_attempt_2026-10-05-12-00-00_a.zip");
    class.put(&upload("bl"), work(&["Bo", "Ada"], RIGHT));
    if let Some(partners) = her_partners {
        class.put(&upload("ak"), work(partners, RIGHT));
    }
    let roster = "Name,Username,Extension\nAda,ak,3\nBo,bl,\n";
    let summary = class.grade_with(&with_penalty(class.with_roster(roster)), "in");
    assert_eq!(
        class.list(&["id", "total"]).pop(),
        Some(format!("bl {total}"))
    );
    assert_eq!(
        summary.contains("Needs a decision"),
        total != "8",
        "{summary}"
    );
}

#[test]
fn a_grade_that_rests_on_an_unsettled_partners_extension_is_not_final() {
    let class = Class::new();
    class.put(
        "in/Lab_bl_attempt_2026-10-05-12-00-00_a.zip",
        work(&["bl", "ak"], RIGHT),
    );
    class.put("in/x.zip", work(&["ak"], WRONG));
    let roster = "Username,Lab [Total Pts: 10 Score] |7,Extension\nak,,3\nbl,,\n";
    let summary = class.grade_with(&with_penalty(class.with_roster(roster)), "in");
    assert_says(&summary, "bl  the penalty depends on the extension of ak");
    assert_says(&summary, "has grades for 0 of 2");
}

#[test]
fn a_name_in_a_zip_does_not_stand_in_for_an_upload_that_cannot_be_read() {
    let class = Class::new();
    class.put("in/libo_12_900_work.rar", "");
    class.put("in/asheve_14_901_a.zip", work(&["Eve Ash", "Bo Li"], WRONG));
    let summary = class.grade_with(&class.with_roster(export("", "", "")), "in");
    assert_eq!(class.import(), ["14 2"]);
    assert_says(&summary, "but they handed in libo_12 themselves");
}

#[test]
fn a_folder_of_clones_is_matched_to_the_usernames() {
    let class = Class::new();
    for username in ["Ada-King", "king", "li", "mary-li"] {
        class.put(
            &format!("in/cs-101-lab-2-{username}/complexity/src/min_loop.rs"),
            RIGHT,
        );
    }
    class.put("in/scores.csv", "username,score\n");
    let roster = "username,first_name,last_name,email,section,github_id,role\n\
                  ada-king,Ada,King,,A,1,student\nking,Cy,Ro,,A,2,student\nli,Bo,Li,,A,3,student\neve,Eve,Ash,,A,4,student\n";
    let summary = class.grade_with(&class.with_roster(roster), "in");
    let mut students = class.list(&["students"]);
    students.sort();
    assert_eq!(
        students,
        ["Ada King", "Bo Li", "Cy Ro", "cs-101-lab-2-mary-li"].map(|it| format!("[{it:?}]"))
    );
    assert_eq!(summary.matches("did not submit").count(), 1, "{summary}");
}
