//! The workbench, in a real pseudo-terminal.

#![cfg(unix)]

use std::io::{Read, Write};
use std::num::NonZero;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};
use std::{fs, thread};

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};

use crate::desk::{Desk, files_under};
use crate::faults;
use crate::solutions::{check_with, edited, put, solution};
use crate::support::command;

/// A first build on a busy computer is slow. A passing test never waits this long.
const PATIENCE: Duration = Duration::from_secs(300);

struct Session {
    terminal: Box<dyn MasterPty + Send>,
    keyboard: Box<dyn Write + Send>,
    screen: Arc<Mutex<vt100::Parser>>,
    child: Box<dyn Child + Send + Sync>,
    /// The terminal's settings before `labs` began.
    settings: String,
}

fn some(count: u16) -> NonZero<u16> {
    NonZero::new(count).unwrap()
}

fn size(rows: u16, cols: u16) -> PtySize {
    PtySize {
        rows,
        cols,
        ..PtySize::default()
    }
}

impl Session {
    /// Runs `labs` with `arguments` and the `variables`, on a terminal of 80 by 24.
    fn open(desk: &Desk, arguments: &str, variables: &[(&str, &str)]) -> Session {
        let template = desk.here(command());
        let mut labs = CommandBuilder::new(template.get_program());
        labs.args(arguments.split_whitespace());
        labs.cwd(&desk.root);
        labs.env("TERM", "xterm-256color");
        labs.env_remove("NO_COLOR");
        for (name, value) in template.get_envs() {
            match value {
                Some(value) => labs.env(name, value),
                None => labs.env_remove(name),
            }
        }
        variables
            .iter()
            .for_each(|(name, value)| labs.env(name, value));

        let pair = native_pty_system().openpty(size(24, 80)).unwrap();
        let settings = format!("{:?}", pair.master.get_termios());
        let screen = Arc::new(Mutex::new(vt100::Parser::new(some(24), some(80), 0)));
        let (mut output, shared) = (pair.master.try_clone_reader().unwrap(), Arc::clone(&screen));
        let child = pair.slave.spawn_command(labs).unwrap();
        thread::spawn(move || {
            let mut bytes = [0; 1 << 16];
            while let Ok(count @ 1..) = output.read(&mut bytes) {
                shared.lock().unwrap().process(&bytes[..count]);
            }
        });
        Session {
            keyboard: pair.master.take_writer().unwrap(),
            terminal: pair.master,
            screen,
            child,
            settings,
        }
    }

    fn press(&mut self, keys: &str) {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
    }

    fn resize(&self, rows: u16, cols: u16) {
        self.screen
            .lock()
            .unwrap()
            .screen_mut()
            .set_size(some(rows), some(cols));
        self.terminal.resize(size(rows, cols)).unwrap();
    }

    #[track_caller]
    fn until(&self, is_ready: impl Fn(&vt100::Screen) -> bool) -> vt100::Screen {
        let began = Instant::now();
        loop {
            let screen = self.screen.lock().unwrap().screen().clone();
            if is_ready(&screen) {
                return screen;
            }
            assert!(
                began.elapsed() < PATIENCE,
                "the screen is:\n{}",
                screen.contents()
            );
            thread::sleep(Duration::from_millis(30));
        }
    }

    /// Waits until the screen shows all of `phrases`, and no check is under way.
    #[track_caller]
    fn shows(&self, phrases: &[&str]) -> vt100::Screen {
        self.until(|screen| {
            let text = screen.contents();
            !text.contains("checking") && phrases.iter().all(|phrase| text.contains(phrase))
        })
    }

    /// Waits for the end, and checks that the terminal is as it was.
    #[track_caller]
    fn ends(&mut self) -> portable_pty::ExitStatus {
        self.until(|screen| !screen.alternate_screen() && !screen.hide_cursor());
        let status = self.child.wait().unwrap();
        assert_eq!(format!("{:?}", self.terminal.get_termios()), self.settings);
        status
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        if matches!(self.child.try_wait(), Ok(None)) {
            let _ = self.child.kill();
        }
    }
}

fn has_colour(screen: &vt100::Screen) -> bool {
    let mut cells = (0..24).flat_map(|row| (0..80).filter_map(move |col| screen.cell(row, col)));
    cells.any(|cell| cell.fgcolor() != vt100::Color::Default)
}

#[test]
#[ignore = "slow: runs the compiler"]
fn it_leads_from_the_first_part_to_the_zip() {
    let desk = Desk::new("--only vertical,lower_left");
    let browser = desk.root.join("browser");
    put(
        browser.clone(),
        "#!/bin/sh\ncp \"$1\" opened.tmp && mv opened.tmp opened.html\n",
    );
    fs::set_permissions(&browser, fs::Permissions::from_mode(0o755)).unwrap();
    let mut bench = Session::open(&desk, "", &[("BROWSER", browser.to_str().unwrap())]);
    bench.shows(&[
        "0 of 20 points",
        "vertical  queens/src/vertical.rs",
        "not started",
    ]);

    // The first `h` never gives away more than was seen before.
    bench.press("h");
    bench.shows(&["Hint 1 of 3"]);
    bench.press("h");
    bench.shows(&["Hint 2 of 3"]);
    bench.press("\x1b");
    bench.shows(&["replace each `todo!`"]);
    bench.press("h");
    assert!(!bench.shows(&["Hint 2 of 3"]).contents().contains("Hint 3"));

    // A save brings its own part to the screen.
    desk.write("lower_left", edited("lower_left", "1..=col", "1..col"));
    let failure = bench.shows(&["lower_left.rs", "failed", "expected:", "found:", "q quit"]);
    assert!(has_colour(&failure));
    insta::assert_snapshot!("failure", failure.contents());
    bench.press("t");
    bench.shows(&["`lower_left` missed an attack"]);
    bench.until(|_| desk.root.join("opened.html").exists());
    assert!(desk.read("opened.html").contains("missed an attack"));

    desk.solve(&["lower_left"]);
    bench.shows(&[
        "10 of 20 points, 1 of 2 parts",
        "Press n to go on to vertical.",
    ]);
    bench.press("n");
    bench.shows(&["queens/src/vertical.rs", "not started"]);
    desk.solve(&["vertical"]);
    bench.shows(&[
        "20 of 20 points",
        "Press n to go on to the written answers.",
    ]);
    bench.press("n");
    bench.shows(&[
        "0 of 1 answered",
        "write below \"Sources\"",
        "no tests of your own",
    ]);
    let answers = desk.read("queens/ANSWERS.md") + "None.\n";
    put(desk.root.join("queens/ANSWERS.md"), answers);
    bench.shows(&["1 of 1 answered"]);

    bench.press("n\rQuinn 王x\x7f\r\r");
    bench.shows(&["Wrote", "Subject: Lab: eight queens"]);
    assert!(desk.root.join("queens-quinn-王.zip").is_file());
    bench.press("q");
    assert!(bench.ends().success());
}

#[test]
#[ignore = "slow: runs the compiler"]
fn parts_are_chosen_from_a_list_and_reset_only_after_asking() {
    let desk = Desk::new("--only vertical,lower_left");
    desk.solve(&["lower_left"]);
    let mut bench = Session::open(&desk, "check --watch", &[("NO_COLOR", "1")]);
    bench.shows(&["not started"]);
    bench.press("l");
    let list = bench.shows(&["> queens  vertical", "10/10  passed", "Hand in"]);
    assert!(!has_colour(&list));
    bench.press("\x1b[B\rr");
    bench.shows(&["Put the starter of queens/src/lower_left.rs back?"]);
    bench.press("n");
    bench.shows(&["Every test passes."]);
    assert_eq!(
        desk.read("queens/src/lower_left.rs"),
        solution("lower_left")
    );

    bench.press("ry");
    bench.shows(&[
        "not started",
        "Your version is saved as",
        "0 of 20 points, 0 of",
    ]);
    assert_eq!(
        files_under(&desk.root.join(".labs/backups"))[0].1,
        solution("lower_left")
    );
    bench.press("\x03");
    assert!(bench.ends().success());
    assert!(desk.labs("hint").stdout.contains("for lower_left"));
}

#[test]
#[ignore = "slow: runs the compiler"]
fn it_survives_a_stuck_test_a_resize_and_a_signal() {
    let desk = Desk::new("--only vertical");
    let limit = desk.read("queens/lab.toml");
    let limit = limit.replacen("points = 10", "points = 10\nseconds = 3600", 1);
    put(desk.root.join("queens/lab.toml"), limit);
    let mut bench = Session::open(&desk, "", &[]);
    bench.shows(&["not started"]);
    desk.write("vertical", check_with("vertical", faults::LOOP));
    bench.until(|screen| screen.contents().contains("checking... 3 s"));
    desk.write("vertical", check_with("vertical", "return false"));
    bench.shows(&["failed", "expected:"]);

    bench.resize(1, 1);
    bench.press("ll");
    bench.resize(10, 50);
    let small = bench.shows(&[
        "points",
        "vertical.rs",
        "failed",
        "↓ ",
        " more lines",
        "h hint",
    ]);
    assert!(!small.contents().contains("expected:"));
    for _ in 0..30 {
        bench.press("j");
    }
    bench.shows(&["vertical.rs", "failed", "↑ "]);
    bench.resize(40, 100);
    bench.shows(&["Test ", "expected:", &"─".repeat(100)]);

    let id = bench.child.process_id().unwrap().to_string();
    assert!(Command::new("kill").arg(id).status().unwrap().success());
    assert!(!bench.ends().success());
}

#[test]
fn off_a_terminal_labs_alone_gives_the_help() {
    let help = Desk::new("--only vertical").labs("");
    assert!(
        help.code == 2 && help.stderr.contains("Usage: labs"),
        "{help}"
    );
}
