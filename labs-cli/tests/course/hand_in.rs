//! `labs print` and `labs submit`.

use std::fs::{self, File};
use std::io::Read;
use std::process::Command;

use crate::class::Class;
use crate::desk::Desk;
use crate::solutions::{PARTS, PLAIN_TOUR, put, repository, solution};
use crate::support::run;

const OWN_TESTS: &str = "use queens::*;
#[test]
fn stacked() {
    println!(\"two in column 0\");
    assert!(vertical(1, &Chessboard::with_queens(2, &[(0, 0), (1, 0)])));
}
#[test]
fn mistaken() {
    assert!(vertical(0, &Chessboard::with_queens(1, &[(0, 0)])), \"she is alone\");
}
";

#[test]
#[ignore = "slow: runs the compiler"]
fn the_printout_has_source_answers_output_own_tests_and_status() {
    let desk = Desk::new("queens");
    desk.solve(&PARTS[4..10]);
    put(desk.root.join("queens/tests/mine.rs"), OWN_TESTS);
    put(
        desk.root.join("queens/ANSWERS.md"),
        desk.read("queens/ANSWERS.md") + "<b>None</b>\n",
    );
    let print = |format| {
        desk.labs(&format!(
            "print vertical --name Ada --name *Bob* --date 2026-03-01 --format {format}"
        ))
    };
    let clean = print("text");
    insta::assert_snapshot!("text", clean.to_string());
    insta::assert_snapshot!("markdown", print("markdown").stdout);

    let as_windows_saves_it = format!(
        "\u{feff}{}",
        solution("vertical")
            .replace("    ", "\t")
            .replace('\n', "\r\n")
    );
    desk.write("vertical", as_windows_saves_it);
    assert_eq!(print("text").stdout, clean.stdout);
}

#[test]
#[ignore = "slow: runs the compiler"]
fn code_that_never_ends_or_does_not_compile_still_prints() {
    let desk = Desk::new("knights --solved location,number_of_neighbors,get_neighbor");
    desk.write("knights_tour", PLAIN_TOUR);
    let slow = desk.labs("print --time-limit 1s");
    assert!(
        slow.code == 0 && slow.stdout.contains("no 10×10 tour within 1 s"),
        "{slow}"
    );

    desk.write("knights_tour", b"// M\xFCller\nfn broken(");
    let broken = desk.labs("print");
    assert!(
        broken.stdout.contains("1  // Müller")
            && broken.stdout.contains("tour: the code does not compile"),
        "{broken}"
    );
}

#[test]
fn printing_never_replaces_a_students_work() {
    let desk = Desk::new("complexity");
    let answers = desk.read("complexity/ANSWERS.md");
    assert_eq!(desk.labs("print -o complexity/ANSWERS.md").code, 2);
    assert_eq!(
        desk.labs("submit --name Ada -o complexity/src/min_loop.rs")
            .code,
        2
    );
    assert_eq!(desk.read("complexity/ANSWERS.md"), answers);
}

#[test]
#[ignore = "slow: runs the compiler"]
fn a_submission_is_one_small_zip_that_says_what_it_lacks() {
    let desk = Desk::new("complexity");
    desk.solve(&["min_loop"]);
    insta::assert_snapshot!(
        desk.labs("submit --name Nguyễn --name 张 --date 2026-03-01 -o work.zip")
            .stdout
    );

    let mut zip = zip::ZipArchive::new(File::open(desk.root.join("work.zip")).unwrap()).unwrap();
    let mut read = |name| {
        let mut bytes = Vec::new();
        zip.by_name(name).unwrap().read_to_end(&mut bytes).unwrap();
        String::from_utf8_lossy(&bytes).into_owned()
    };
    assert_eq!(read("complexity/src/min_loop.rs"), solution("min_loop"));
    assert!(read("printout.pdf").starts_with("%PDF-"));
    let manifest = "format = 1\npartners = [\"Nguyễn\", \"张\"]\ndate = \"2026-03-01\"\nlabs = [\"complexity\"]\n";
    assert_eq!(read("submission.toml"), manifest);
}

#[test]
#[ignore = "slow: runs the compiler"]
fn the_zip_is_a_workspace_and_only_the_students_parts_are_graded() {
    let desk = Desk::new("queens complexity --only lower_left,min_loop --solved vertical");
    desk.solve(&["lower_left", "min_loop"]);
    put(desk.root.join("queens/debug.log"), "Not for handing in.");
    put(desk.root.join(".gitignore"), "target/");
    let mut submit = desk.here(crate::support::command());
    submit.current_dir(desk.root.join("queens/src"));
    let submit = run(submit.args(["submit", "queens", "--name", "Ada"]), b"");
    assert_eq!(submit.code, 0, "{submit}");
    assert_eq!(desk.read(".gitignore"), "target/\n/*.zip\n");

    let (class, zip) = (Class::new(), desk.root.join("queens-ada.zip"));
    let mut archive = zip::ZipArchive::new(File::open(&zip).unwrap()).unwrap();
    archive.extract(class.path("unpacked")).unwrap();
    assert!(!class.path("unpacked/complexity").exists());
    assert!(!class.path("unpacked/queens/debug.log").exists());
    let mut cargo = desk.here(Command::new("cargo"));
    cargo.current_dir(class.path("unpacked"));
    let tests = run(cargo.args(["test", "-p", "queens"]), b"");
    assert!(
        tests.code == 0 && tests.stdout.contains("lower_left::"),
        "{tests}"
    );

    class.put("in/ada.zip", fs::read(zip).unwrap());
    let graded = &class.grade("in --only vertical,lower_left,upper_left")[0];
    let parts = graded["parts"].as_array().unwrap().iter();
    assert_eq!(
        Vec::from_iter(parts.map(|part| part["status"].as_str().unwrap())),
        ["not_started", "passed", "not_started"]
    );
    assert_eq!(graded["notes"], serde_json::json!([]));
}

#[test]
#[ignore = "slow: runs the compiler"]
fn a_picture_reaches_the_zip_the_pdf_and_the_report() {
    let desk = Desk::new("complexity");
    let picture = fs::read(repository().join("docs/images/replay.png")).unwrap();
    put(desk.root.join("complexity/my photos/proof.png"), &picture);
    put(desk.root.join("outside.png"), &picture);
    put(
        desk.root.join("complexity/huge.jpg"),
        vec![0; (10 << 20) + 1],
    );
    let answers = desk.read("complexity/ANSWERS.md").replace(
        "## Fragment 2",
        "![](my photos/proof.png) ![](../outside.png) ![](lost.png) ![](huge.jpg)\n\n## Fragment 2",
    );
    put(desk.root.join("complexity/ANSWERS.md"), answers);
    let submit = desk.labs("submit --name Ada -o work.zip");
    for gap in ["lost.png is missing", "huge.jpg is over the limit of 10 MB"] {
        assert!(submit.stdout.contains(gap), "{submit}");
    }

    let (class, zip) = (Class::new(), desk.root.join("work.zip"));
    let mut archive = zip::ZipArchive::new(File::open(&zip).unwrap()).unwrap();
    archive.extract(class.path("unpacked")).unwrap();
    for path in ["my photos/proof.png", "outside.png"] {
        assert!(fs::read(class.path("unpacked/complexity").join(path)).unwrap() == picture);
    }
    let pdf = fs::read(class.path("unpacked/printout.pdf")).unwrap();
    assert!(String::from_utf8_lossy(&pdf).contains("/Image"));

    class.put("in/ada.zip", fs::read(zip).unwrap());
    assert_eq!(
        class.grade("in --only min_loop")[0]["notes"],
        serde_json::json!([])
    );
    let report = class.read("out/report.html");
    assert_eq!(
        report
            .matches("src=\"data:image/png;base64,iVBORw0KGgo")
            .count(),
        2
    );
    assert!(report.contains("The picture lost.png was not handed in"));
}

#[test]
fn the_name_in_the_example_is_refused() {
    let desk = Desk::new("complexity");
    for (command, name) in [("submit", "Your Name"), ("print", "your  partner")] {
        let mut labs = desk.here(crate::support::command());
        let refusal = run(labs.args([command, "--name", "Ada", "--name", name]), b"");
        assert!(
            refusal.code == 2 && refusal.stderr.contains("give a real name"),
            "{refusal}"
        );
    }
}

#[test]
#[ignore = "slow: runs the compiler"]
fn a_tour_that_was_pasted_into_its_answer_is_printed_once() {
    let desk = Desk::new("knights --solved location,number_of_neighbors,get_neighbor");
    desk.solve(&["knights_tour"]);
    let tour = desk.cargo("run -q -p knights --example tour 10 10").stdout;
    let first_row = tour.lines().next().unwrap().trim();
    assert_eq!(desk.labs("print").stdout.matches(first_row).count(), 1);

    let answers = desk.read("knights/ANSWERS.md");
    let answers = answers.replace("## The largest", &format!("Yes:\n{tour}\n## The largest"));
    put(desk.root.join("knights/ANSWERS.md"), answers);
    assert_eq!(desk.labs("print").stdout.matches(first_row).count(), 1);
}
