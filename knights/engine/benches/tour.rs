//! Times the block method beside the programs that it is held to, and prints the ratios.
//!
//! Set `TOURNEY` to the binary of Ian Parberry's Tourney to include it. Each figure is the best of
//! several rounds, and the two sides of a ratio take turns.

use std::fs::{self, File};
use std::hint::black_box;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use knights::{Board, Location};
use knights_engine::output::{Format, write_tour};
use knights_engine::{Ending, Tour};

const SIDE: usize = 10_000;
const SQUARES: usize = SIDE * SIDE;
const BILLION: usize = 1_000_000_000;

fn main() {
    // `cargo test --all-targets` runs this too, but without the flag.
    if !std::env::args().any(|argument| argument == "--bench") {
        return;
    }
    let square = || walk(SIDE, SIDE);
    let [ours, bare] = race(9, [&square, &bare_loop]);
    compare("walk 10000x10000", ours, "bare loop", bare, 2.0);
    for (rows, cols) in [(3, SQUARES / 3), (SQUARES / 4, 4)] {
        let [ours, bare] = race(5, [&|| walk(rows, cols), &bare_loop]);
        compare(&format!("walk {rows}x{cols}"), ours, "bare loop", bare, 2.0);
    }

    match std::env::var_os("TOURNEY").map(fs::canonicalize) {
        Some(Ok(binary)) => {
            let [ours, theirs] = race(3, [&square, &|| tourney(&binary)]);
            compare("walk 10000x10000", ours, "Tourney", theirs, 1.0 / 25.0);
        }
        _ => println!("Skipped Tourney: TOURNEY does not name a file."),
    }

    if seq(1) {
        let [ours, theirs] = race(3, [&list, &|| assert!(seq(SQUARES))]);
        compare("list 10000x10000", ours, "seq", theirs, 2.0);
    } else {
        println!("Skipped seq: it is not installed.");
    }

    let (huge, lookups) = (plan(BILLION, BILLION), 1_000_000);
    let [planning, steps] = race(
        5,
        [&|| drop(plan(BILLION, BILLION)), &|| {
            look_up(&huge, lookups)
        }],
    );
    println!("plan 10^9x10^9: {:.2} ms", planning * 1e3);
    let each = steps / lookups as f64 * 1e9;
    println!("one step of it: {each:.0} ns (target: under 1000)");
}

/// The best time of each contender, in seconds.
fn race(rounds: usize, contenders: [&dyn Fn(); 2]) -> [f64; 2] {
    let mut best = [f64::INFINITY; 2];
    for _ in 0..rounds {
        for (best, contender) in best.iter_mut().zip(contenders) {
            let began = Instant::now();
            contender();
            *best = best.min(began.elapsed().as_secs_f64());
        }
    }
    best
}

fn compare(job: &str, ours: f64, peer: &str, theirs: f64, most: f64) {
    let verdict = if ours <= most * theirs {
        "met"
    } else {
        "MISSED"
    };
    let ratio = match most < 1.0 {
        true => format!(
            "{:.0} times as fast (target: {:.0}",
            theirs / ours,
            1.0 / most
        ),
        false => format!("{:.2} times as long (target: {most}", ours / theirs),
    };
    println!("{job}: {ours:.3} s; {peer}: {theirs:.3} s; {ratio}, {verdict})");
}

fn plan(rows: usize, cols: usize) -> Tour {
    let (board, start) = black_box((Board::new(rows, cols), Location::new(0, 0)));
    Tour::by_blocks(board, start, Ending::Open).expect("these boards have tours")
}

/// Plans a tour and hands over each of its squares.
fn walk(rows: usize, cols: usize) {
    for square in plan(rows, cols).squares() {
        black_box(square);
    }
}

/// The least that any walk must do: add a move from a table, and hand over the square.
fn bare_loop() {
    let hops = [(1, 2), (2, -1), (-1, -2), (-2, 1)];
    let table: Vec<(isize, isize)> = black_box(hops.repeat(16));
    let (mut row, mut col) = (2, 2);
    for _ in 0..SQUARES / table.len() {
        for &(down, right) in &table {
            (row, col) = (row + down, col + right);
            black_box(Location::new(row as usize, col as usize));
        }
    }
}

fn list() {
    let mut nowhere = File::create(if cfg!(windows) { "NUL" } else { "/dev/null" }).unwrap();
    write_tour(&mut nowhere, Format::List, &plan(SIDE, SIDE)).unwrap();
}

fn seq(count: usize) -> bool {
    let mut command = Command::new("seq");
    let status = command
        .arg(count.to_string())
        .stdout(Stdio::null())
        .status();
    status.is_ok_and(|status| status.success())
}

/// Has Tourney generate one tour by divide and conquer. Folders stand in the way of the files that
/// it would save, so that only the generating is timed.
fn tourney(binary: &Path) {
    let folder = tempfile::tempdir().unwrap();
    for extension in ["txt", "svg"] {
        fs::create_dir(folder.path().join(format!("DivideTour{SIDE}.{extension}"))).unwrap();
    }
    let mut command = Command::new(binary);
    command.current_dir(&folder).stdin(Stdio::piped());
    let mut child = command.stdout(Stdio::null()).spawn().unwrap();
    // Generate, divide and conquer, a tour, not obfuscated, the side, quit.
    write!(child.stdin.as_ref().unwrap(), "g\nd\nt\nn\n{SIDE}\nq\n").unwrap();
    assert!(child.wait().unwrap().success());
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 2, "it saved a file");
}

fn look_up(tour: &Tour, lookups: u64) {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..lookups {
        black_box(tour.square_at(random.u64(1..=tour.steps())));
    }
}
