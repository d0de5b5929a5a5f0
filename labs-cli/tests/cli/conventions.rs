//! What holds for every command.

use std::io::Read;
use std::process::Stdio;

use crate::support::{command, labs, run};

#[test]
fn every_help_page_has_an_example() {
    let mut pages = vec![String::new()];
    while let Some(page) = pages.pop() {
        let help = labs(&format!("{page} --help")).stdout;
        assert!(
            help.contains(&format!("\n  labs{page} "))
                || help.contains(&format!("\n  labs{page}\n")),
            "{help}"
        );
        let lists = command_lists(&help).into_iter();
        let names = lists
            .flat_map(|(_, names)| names)
            .filter(|&name| name != "help");
        pages.extend(names.map(|name| format!("{page} {name}")));
    }
}

/// The heading of each list of commands on a help page, with the names in it.
fn command_lists(help: &str) -> Vec<(&str, Vec<&str>)> {
    let sections = help.split("\n\n").filter_map(|it| it.split_once(":\n"));
    let lists =
        sections.filter(|(heading, _)| heading.starts_with("For ") || heading.ends_with("ommands"));
    let lists = lists.map(|(heading, list)| {
        let names = list.lines().filter_map(|line| line.split(' ').nth(2));
        (heading, names.filter(|name| !name.is_empty()).collect())
    });
    lists.collect()
}

#[test]
fn the_commands_are_grouped_by_who_uses_them() {
    let help = labs("--help").stdout;
    let lists = command_lists(&help).into_iter();
    assert_eq!(
        Vec::from_iter(lists.map(|(heading, names)| format!("{heading}: {}", names.join(" ")))),
        [
            "For students: check hint trace reset update print submit",
            "For instructors: audit init grade similar unpack assemble gradescope",
            "For the curious: knights queens complexity",
            "Other commands: completions manual",
        ]
    );
}

#[test]
fn the_manual_page_and_the_completions_reach_every_level() {
    let page = labs("manual").stdout;
    assert!(page.contains(".SH \"LABS QUEENS COUNT\"") && page.contains(r"\-\-shard"));
    assert!(!page.contains("(1)"), "it names a page that does not exist");
    for shell in ["bash", "elvish", "fish", "powershell", "zsh"] {
        let script = labs(&format!("completions {shell}")).stdout;
        assert!(script.contains("shard"), "{shell}");
    }
}

#[test]
fn the_extension_of_the_output_file_picks_the_format() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str| {
        let path = folder.path().join(name);
        let code = run(
            command().args(["queens", "solve", "1", "-o"]).arg(&path),
            b"",
        )
        .code;
        (code, std::fs::read_to_string(path).unwrap_or_default())
    };
    assert_eq!(
        write("one.JSON"),
        (0, "{\"size\":1,\"solutions\":[[[0,0]]]}\n".into())
    );
    assert_eq!(write("one.list"), (0, "0 0\n".into()));
    assert_eq!(write("one.pdf"), (2, String::new()));
    assert_eq!(write("missing/one.txt"), (2, String::new()));
}

#[test]
fn no_output_replaces_an_input_or_anybodys_work() {
    let folder = tempfile::tempdir().unwrap();
    let labs = |line: &str| run(command().current_dir(&folder).args(line.split(' ')), b"");
    assert_eq!(labs("init hw queens").code, 0);
    for file in [
        "subs.zip",
        "in/ada.zip",
        "in/bo/vertical.rs",
        "board.txt",
        "loop.py",
        "class.csv",
    ] {
        labs_files::write(&folder.path().join(file), "mine").unwrap();
    }
    for file in ["grades/marks.csv", "grades/.store/class"] {
        labs_files::write(&folder.path().join(file), "mine").unwrap();
    }
    for (line, file) in [
        ("similar subs.zip -o", "subs.zip"),
        ("similar in -o", "in/../in/ada.zip"),
        ("similar in --roster class.csv -o", "class.csv"),
        ("similar in -o", "grades/marks.csv"),
        ("grade subs.zip -o", "subs.zip"),
        ("queens check board.txt -o", "./board.txt"),
        ("knights verify board.txt -o", "board.txt"),
        ("complexity analyze loop.py -o", "loop.py"),
        ("queens solve 4 -o", "in/bo/vertical.rs"),
        ("queens solve 4 -o", "hw/queens/src/vertical.rs"),
        ("knights tour 5x5 -o", "hw/Cargo.toml"),
        ("gradescope -o", "hw/.labs/handout.json"),
        (
            "complexity quiz --format markdown --key",
            "hw/queens/ANSWERS.md",
        ),
    ] {
        let read = || std::fs::read(folder.path().join(file)).unwrap();
        let before = read();
        let refusal = labs(&format!("{line} {file}"));
        let is_refused = refusal.code == 2 && refusal.stderr.contains("; write to another file");
        assert!(is_refused && read() == before, "{line} {file}: {refusal}");
    }
    for line in [
        "queens solve 4 -o hw/queens/four.svg",
        "similar in -o in/pairs.html",
    ] {
        assert_eq!([labs(line).code, labs(line).code], [0, 0], "{line}");
    }
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    let mut child = command()
        .args(["queens", "solve", "12", "--all"])
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}
