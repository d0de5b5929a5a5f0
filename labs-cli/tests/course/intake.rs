//! `labs grade` finds everybody, however the work arrives.

use crate::class::{Class, digest, zip_of};
use crate::solutions::{edited, solution};

const MANIFEST: &[u8] = b"format = 1\npartners = [\"Ada King\", \"Bo Li\"]\ndate = \"2026-03-01\"\nlabs = [\"complexity\"]\n";

fn right() -> Vec<u8> {
    solution("min_loop").into()
}

fn wrong() -> Vec<u8> {
    edited("min_loop", "Growth::Linear", "Growth::Cubic").into()
}

#[test]
#[ignore = "slow: runs the compiler"]
fn every_kind_of_submission_is_graded_or_listed() {
    let class = Class::new();
    let right = &*right();
    class.put(
        "in/submitted.zip",
        zip_of(&[
            ("submission.toml", MANIFEST),
            ("complexity/src/min_loop.rs", right),
        ]),
    );
    let by_hand = [
        ("hw\\complexity\\src\\min_loop.rs", right),
        ("hw\\complexity\\tests\\parts\\min_loop.rs", b"a test"),
        ("hw\\target\\huge.rs", &vec![0; 2 << 20]),
        ("__MACOSX/hw/._min_loop.rs", b"\0"),
    ];
    class.put("in/by hand.zip", zip_of(&by_hand));
    class.put(
        "in/nested.ZIP",
        zip_of(&[("inner.zip", &zip_of(&[("Min_Loop (1).rs", right)]))]),
    );
    class.put("in/climber.zip", zip_of(&[("../../../min_loop.rs", right)]));
    class.put("in/loose/min_loop.rs", right);
    class.put("in/zoe_min_loop.rs", wrong());
    class.put("in/section 2/loose/min_loop.rs", wrong());
    class.put("in/section 2/yan/min_loop.rs", right);
    class.put("in/Cargo.toml", "[workspace]");
    class.put("in/complexity/src/min_loop.rs", right);
    class.put("in/eve.rs", right);
    class.put("in/xia.rs", "fn main() {}");
    class.put("in/corrupt.zip", "not a zip");
    class.put("in/essay.pdf", "%PDF");
    class.put(
        "in/huge.zip",
        zip_of(&[("min_loop.rs", &vec![b' '; 2 << 20])]),
    );
    let deep = (0..5).fold(zip_of(&[("min_loop.rs", right)]), |inner, _| {
        zip_of(&[("again.zip", &inner)])
    });
    class.put("in/deep.zip", deep);
    let filler = vec![b' '; 1 << 20];
    let names: Vec<String> = (0..20).map(|number| format!("{number}.rs")).collect();
    class.put(
        "in/bomb.zip",
        zip_of(
            &names
                .iter()
                .map(|name| (&**name, &*filler))
                .collect::<Vec<_>>(),
        ),
    );

    let grades = class.grade("in --only min_loop");
    insta::assert_snapshot!(digest(&grades).join("\n") + "\n\n" + &class.read("out/summary.md"));
}

#[test]
#[ignore = "slow: runs the compiler"]
fn the_tests_of_a_renamed_crate_are_not_taken_for_parts() {
    let class = Class::new();
    class.put("in/ada/src/min_loop.rs", right());
    class.put("in/ada/tests/parts/min_loop.rs", "a test");
    let grades = class.grade("in --only min_loop");
    assert_eq!(digest(&grades), ["ada: min_loop passed 8"]);
    assert_eq!(grades[0]["notes"], serde_json::json!([]));
}

#[test]
#[ignore = "slow: runs the compiler"]
fn downloads_are_read_as_they_come_and_matched_to_the_roster() {
    let class = Class::new();
    let (right, wrong) = (&*right(), &*wrong());
    let canvas = [
        (
            "kingada_11_900_work.zip",
            &*zip_of(&[
                ("submission.toml", MANIFEST),
                ("complexity/src/min_loop.rs", right),
            ]),
        ),
        ("mullercarl_LATE_13_901_min_loop.rs", wrong),
        ("mullercarl_LATE_13_1002_min_loop-1.rs", right),
        ("strangersam_99_903_essay.docx", b""),
    ];
    class.put("canvas.zip", zip_of(&canvas));
    class.put(
        "moodle.zip",
        zip_of(&[("Dee Ng_501_assignsubmission_file/min_loop.rs", wrong)]),
    );
    let names =
        b"submission_7:\n  :submitters:\n  - :name: Eve O\n    :sid: '15'\n  - :name: Flo P\n";
    let export = [
        ("assignment_3_export/submission_metadata.yml", &names[..]),
        ("assignment_3_export/submission_7/min_loop.rs", right),
    ];
    class.put("gradescope.zip", zip_of(&export));
    let roster = "Student,ID,SIS User ID,SIS Login ID,Section,Lab 3 (5)\n    Points Possible,,,,,120\n\
        \"King, Ada\",11,,ak,A,5\n\"Li, Bo\",12,,bl,A,4\n\"Müller, Carl\",13,,cm,A,3\n\"Ng, Dee\",14,,dn,B,\n\
        \"Other, Eve\",15,,eo,B,\n\"P, Flo\",16,,fp,B,\n\"Quiet, Gus\",17,,gq,B,\n";
    class.put("roster.csv", roster);

    class.grade("canvas.zip moodle.zip gradescope.zip --only min_loop --roster roster.csv");
    let sheets = class.read("out/grades.csv") + "\n" + &class.read("out/canvas.csv");
    insta::assert_snapshot!(sheets.replace(['\r', '\u{feff}'], ""));
}

#[test]
#[ignore = "slow: runs the compiler"]
fn the_roster_and_not_the_submission_says_what_counts_for_whom() {
    let class = Class::new();
    class.put(
        "roster.csv",
        "Name,Group,Parts\nAda King,1,max_loop\nCy Ro,1,\nBo Li,2,min_loop\n",
    );
    class.hand_in("Group 1", "min_loop", solution("min_loop"));
    class.put("in/Group 1/submission.toml", MANIFEST);
    let grades = class.grade("in --only complexity --roster roster.csv");
    assert_eq!(digest(&grades), ["Ada King & Cy Ro: "]);
    assert_eq!(grades[0]["parts"][0]["name"], "max_loop");
    assert!(
        class
            .read("out/grades.csv")
            .contains("Bo Li,,,,,,,,,,,,,did not submit")
    );
}
