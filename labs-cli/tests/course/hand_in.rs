//! `labs print` and `labs submit`.

use std::fs::File;
use std::io::Read;

use crate::desk::Desk;
use crate::solutions::{PARTS, PLAIN_TOUR, put, solution};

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
fn a_submission_is_one_small_zip_that_says_what_it_lacks() {
    let desk = Desk::new("complexity");
    desk.solve(&["min_loop"]);
    insta::assert_snapshot!(
        desk.labs("submit --name Nguyễn --name 张 --date 2026-03-01 -o work.zip")
            .to_string()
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
    assert_eq!(zip.len(), 7);
}
