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
        let commands = help.lines().skip_while(|&line| line != "Commands:").skip(1);
        for line in commands.take_while(|line| !line.is_empty()) {
            match line.split(' ').nth(2) {
                None | Some("" | "help") => {}
                Some(name) => pages.push(format!("{page} {name}")),
            }
        }
    }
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
