//! The marks sheet, as LibreOffice opens and saves it.

use std::fs;
use std::path::Path;
use std::process::Command;

use super::{Class, WRONG};

/// Has LibreOffice save `file` into `folder` with `filter`. It reads CSV as UTF-8, with commas.
fn convert(file: &Path, filter: &str, folder: &Path, profile: &Path) {
    let mut office = Command::new("soffice");
    office.arg(format!(
        "-env:UserInstallation=file://{}",
        profile.display()
    ));
    if file.extension().is_some_and(|it| it == "csv") {
        office.arg("--infilter=CSV:44,34,76");
    }
    office.args(["--headless", "--convert-to", filter, "--outdir"]);
    let output = office.args([folder, file]).output();
    assert!(output.expect("LibreOffice is installed").status.success());
}

#[test]
#[ignore = "needs LibreOffice"]
fn the_sheet_survives_a_real_spreadsheet() {
    let class = Class::new();
    let students = [
        ("007", "0055"),
        ("7", "=1+1"),
        ("1e3", "- \"ten\", n;\n\n\tless 55"),
        ("张三", "Θ(n²), 三"),
        ("=Zoë", "1.50"),
    ];
    for (name, answer) in students {
        class.put(&format!("in/{name}/min_loop.rs"), WRONG);
        class.put(
            &format!("in/{name}/ANSWERS.md"),
            format!("## Fragment 1\n{answer}"),
        );
    }
    class.grade("in");
    for ((name, _), mark) in students.into_iter().zip(["0", "0.5", "1", "1.5", "2"]) {
        class.enter(name, "fragment_1", mark);
    }
    class.enter("7", "Comment", "-1 for \"style\";\nsee Zoë's");
    class.enter("7", "Adjustment", "-1");
    class.enter("7", "Reason", "style");
    class.grade("");
    let sheet = class.read("marks.csv");
    let totals = [
        "007 2",
        "1e3 3",
        "7 1.5 -1 for \"style\";\nsee Zoë's",
        "=Zoë 4",
        "张三 3.5",
    ];

    let profile = class.path("profile");
    convert(
        &class.path("out/marks.csv"),
        "xlsx",
        &class.path("book"),
        &profile,
    );
    // UTF-8 with commas, Windows-1252 with semicolons, and UTF-16 with tabs.
    for options in ["44,34,76", "59,34,1", "9,34,65535"] {
        let filter = format!("csv:Text - txt - csv (StarCalc):{options}");
        fs::remove_file(class.path("out/marks.csv")).unwrap();
        convert(
            &class.path("book/marks.xlsx"),
            &filter,
            &class.path("out"),
            &profile,
        );
        assert_ne!(class.read("marks.csv"), sheet);
        let summary = class.grade("");
        assert_eq!(class.totals(), totals, "{options}");
        assert!(!summary.contains("Worth a look"), "{options}: {summary}");
    }
}
