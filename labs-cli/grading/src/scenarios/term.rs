//! Late work, penalties and regrades.

use std::fs;

use labs_course::Course;

use super::{COURSE, Class, RIGHT, WRONG, assert_says, attempt, with_penalty, work};
use crate::store::ResultStore;

#[test]
fn late_work_is_added_under_the_same_terms_though_the_first_download_is_gone() {
    let class = Class::new();
    attempt(&class, "first", "ak", "03-16-00-00", RIGHT);
    attempt(&class, "first", "bl", "03-16-00-00", WRONG);
    let roster = "Name,Username\nAda,ak\nBo,bl\nCy,cr\nDi,dw\n";
    class.grade_with(&with_penalty(class.with_roster(roster)), "first");
    class.enter("ak", "fragment_1", "1");
    fs::remove_dir_all(class.path("first")).unwrap();

    attempt(&class, "late", "ak", "01-16-00-00", WRONG);
    attempt(&class, "late", "bl", "04-16-00-00", RIGHT);
    attempt(&class, "late", "cr", "05-17-00-01", RIGHT);
    let summary = class.grade_with(&class.grader().adding(), "late");
    assert_eq!(class.totals(), ["Ada 9", "Bo 7.2", "Cy 5.6"]);
    assert_says(&summary, "Bo   from 2 to 7.2");
    assert_says(&summary, "what was added is older");
    assert_says(&summary, "Missing\n-------\n\nDi  did not submit");

    assert!(
        !class
            .grade_with(&class.grader().adding(), "late")
            .contains("moved")
    );
    assert_eq!(class.totals(), ["Ada 9", "Bo 7.2", "Cy 5.6"]);
}

#[test]
fn an_added_file_replaces_only_its_own_students_work() {
    let class = Class::new();
    class.put("in/lab.zip", work(&["Ada"], WRONG));
    class.put("m/hw.zip", work(&[], WRONG));
    class.grade("in m/hw.zip");
    class.put("in/lab.zip", work(&["Bo"], WRONG));
    class.put("in/again.zip", work(&["Ada"], RIGHT));
    class.put("t/hw.zip", work(&[], WRONG));
    class.grade_with(&class.grader().adding(), "in t/hw.zip");
    assert_eq!(
        class.list(&["id", "name", "total"]),
        ["again Ada 8", "m/hw hw 2", "t/hw hw 2", "lab Bo 2"]
    );
    let summary = class.grade_with(&class.grader().fresh(), "in");
    assert_says(&summary, "not in this one: 2");
}

#[test]
fn nothing_is_added_to_a_class_whose_copy_is_damaged_or_was_never_kept() {
    let class = Class::new();
    class.put("in/ada/min_loop.rs", WRONG);
    class.put("late/bo/min_loop.rs", WRONG);
    class.grade("in");
    let refusal = || {
        class
            .try_grade(&class.grader().adding(), "late")
            .unwrap_err()
            .to_string()
    };
    let copy = fs::read_dir(class.path("out/.store/files"))
        .unwrap()
        .next()
        .unwrap();
    fs::write(copy.unwrap().path(), RIGHT).unwrap();
    assert_says(&refusal(), "is damaged; grade the whole class once more");
    class.grade("in");
    class.grade_with(&class.grader().adding(), "late");
    fs::remove_dir_all(class.path("out/.store")).unwrap();
    assert_says(&refusal(), "it has no copy of the earlier submissions");
    assert_eq!(class.totals(), ["ada 2", "bo 2"]);
}

#[test]
fn extensions_and_adjustments_show_in_the_feedback() {
    let class = Class::new();
    for user in ["ak", "bl", "cr", "dw"] {
        attempt(&class, "in", user, "05-12-00-00", RIGHT);
    }
    attempt(&class, "in", "ez", "30-12-00-00", RIGHT);
    let roster = "Name,Username,Extension,Grace\nAda,ak,,1\nBo,bl,1,\nCy,cr,2026-10-05,\nDi,dw,43 h,\nEd,ez,,\n";
    let grader = with_penalty(class.with_roster(roster));
    class.grade_with(&grader, "in");
    class.enter("ak", "Adjustment", "-1,5");
    class.enter("ak", "Reason", "no sources");
    let summary = class.grade_with(&grader, "in");
    let expected = ["Ada 2 4.9", "Bo 1 7.2", "Cy 0 8", "Di 0 8", "Ed 27 0"];
    assert_eq!(class.list(&["name", "days_late", "total"]), expected);
    assert_says(&summary, "the numbers in its column `Grace` are ignored");
    assert_says(&summary, "Bo has an extension to 2026-10-04 17:00:00");
    let opening = "Total: 4.9 of 10. It was handed in 2 days late.\n\nPoints before: 8. Late penalty: \
                   -1.6 (20%). Adjustment: -1.5. Points after: 4.9.\n\n\
                   Reason for the adjustment:\n\n```text\nno sources\n```";
    assert_says(&class.read("feedback/ak.md"), opening);
}

#[test]
fn only_a_course_systems_time_costs_points() {
    let class = Class::new();
    class.put("in/libo_LATE_12_900_min_loop.rs", RIGHT);
    class.put("in/ada/min_loop.rs", RIGHT);
    class.put("in/ada/submission.toml", "format = 1\ndate = '2030-01-01'");
    class.put("in/export/submission_7/min_loop.rs", RIGHT);
    let listing = "submission_7:\n  :submitters:\n  - :name: Cy\n  :created_at: 2026-10-03 14:30:00.5 -07:00\n";
    class.put("in/export/submission_metadata.yml", listing);
    let grader = class.grader().due("2026-10-03T17:00-04:00").unwrap();
    let summary = class.grade_with(&grader.late_penalty(25.0).unwrap(), "in");
    assert_eq!(
        class.list(&["name", "late", "total"]),
        ["ada false 8", "libo true 8", "Cy true 6"]
    );
    assert_says(&summary, "no time recorded by a course system: 2.");
    assert_says(&summary, "only a late flag");
}

#[test]
fn a_result_is_used_again_only_while_all_that_it_depends_on_is_the_same() {
    let class = Class::new();
    class.put("in/ada/min_loop.rs", RIGHT);
    assert_says(&class.grade("in"), "not tested again: 1");
    let scratch = tempfile::tempdir().unwrap();
    let found =
        class
            .grader()
            .collect(&[], &[class.path("in")], &class.path("out"), scratch.path());
    let work = found.unwrap()[0].contents.work().unwrap();
    let is_known = |changes: &[(&str, &[u8])], work, sandboxed| {
        let course = Course::from_files(&[&COURSE, changes].concat()).unwrap();
        let store = ResultStore::open(&class.path("out/.store"), &course, sandboxed).unwrap();
        !store
            .get(work, &[course.part("min_loop").unwrap()])
            .is_empty()
    };
    let other_lab = b"format = 1\ntitle = 'Other'\npart = []";
    assert!(is_known(
        &[
            ("other/lab.toml", other_lab),
            ("complexity/ANSWERS.md", b"")
        ],
        &work,
        true
    ));
    for file in [
        "complexity/tests/parts/main.rs",
        "complexity/src/min_loop.rs",
        "Cargo.lock",
    ] {
        assert!(!is_known(&[(file, b"# changed")], &work, true), "{file}");
    }
    assert!(!is_known(&[], &work, false));
    let mut changed = work.clone();
    changed.values_mut().for_each(|source| source.push(' '));
    assert!(!is_known(&[], &changed, true));
}

#[test]
fn names_and_answers_stay_text_in_every_file() {
    let class = Class::new();
    let hostile = "=</pre><script>x\u{202e}";
    let manifest = format!("format = 1\npartners = ['{hostile}']");
    class.put("in/a\u{202e}b/submission.toml", manifest);
    class.put("in/a\u{202e}b/min_loop.rs", format!("// {hostile}"));
    class.put(
        "in/a\u{202e}b/ANSWERS.md",
        format!("## Fragment 1\n{hostile}"),
    );
    class.grade("in");
    for file in [
        "report.html",
        "summary.md",
        "answers.md",
        "grades.csv",
        "grades.json",
        "marks.csv",
    ] {
        let text = class.read(file);
        assert!(!text.contains('\u{202e}'), "{file}");
        assert!(
            !file.ends_with(".csv") || !text.contains(",=") && !text.contains("\n="),
            "{text}"
        );
    }
    let page = class.read("report.html");
    assert_says(&page, "// =&lt;/pre&gt;&lt;script&gt;x");
    assert_eq!(page.matches("<script").count(), 1, "only the page's own");
}

#[test]
fn similar_work_is_mentioned_and_costs_nothing() {
    let class = Class::new();
    let answer = "## Fragment 1\nThe inner loop stops at whichever is less of i and ten, so the first \
                  ten rows make a triangle of passes, and each of the other rows adds just ten more.";
    for student in ["ann", "bob", "cy"] {
        class.put(&format!("in/{student}/min_loop.rs"), RIGHT);
    }
    class.put("in/ann/ANSWERS.md", answer);
    class.put("in/cy/ANSWERS.md", answer);
    assert_says(&class.grade("in"), "Pairs of similar submissions: 1.");
    assert_says(&class.read("summary.md"), "| ann and cy | fragment");
    assert_says(&class.read("alike.html"), "a triangle of passes");
    assert_eq!(class.totals(), ["ann 8", "bob 8", "cy 8"]);

    class.put("in/cy/ANSWERS.md", "## Fragment 1\nLinear.");
    assert!(!class.grade("in").contains("similar") && !class.has("alike.html"));
}
