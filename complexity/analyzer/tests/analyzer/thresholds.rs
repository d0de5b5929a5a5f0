//! Seeded programs with tests on data, thresholds and early exits, whose passes are counted by Node
//! and by g++ at sizes past every constant. No claim may disagree with those counts.
//!
//! `MEASURED_SEED` chooses other programs. A language that is not installed fails its test.

use std::fs;
use std::path::Path;
use std::process::Command;

use complexity_analyzer::Analysis;
use fastrand::Rng;

use crate::measured::output;
use crate::support::analysis;

const PROGRAMS: usize = 120;
const THRESHOLDS: [i32; 4] = [3, 40, 100, 120];
const SIZES: [u32; 2] = [700, 1400];

/// `TEST` is on the items at `i` and `j`.
const FRAMES: [&str; 7] = [
    "for (int j = 0; j < n; j++) { int i = 0; steps++; if (TEST) break; }",
    "for (int i = 0; i < n; i++) for (int j = 0; j < n; j++) { steps++; if (TEST) break; }",
    "for (int i = 0; i < n; i++) { steps++; for (int j = 0; j < i; j++) { steps++; if (TEST) return; } }",
    "for (int i = 0; i < n; i++) { int j = i; steps++; if (TEST) for (int k = 0; k < n; k++) steps++; }",
    "for (int i = 1; i < n; i++) { steps++; for (int j = i - 1; j >= 0 && TEST; j--) steps++; }",
    "for (int i = 0, j = 0; i < n; i++) { steps++; while (j < n && TEST) { steps++; j++; } }",
    "for (int i = 0; i < n; i++) { int t = 0; for (int j = 0; j < n; j++) { steps++; t += 1 + a[j] * a[j]; if (t > LIMIT) break; } }",
];
const TESTS: [&str; 10] = [
    "a[j] > LIMIT",
    "a[j] < LIMIT",
    "a[j] == LIMIT",
    "a[j] != LIMIT",
    "a[j] == a[i]",
    "a[j] > a[i]",
    "a[j] + j > LIMIT",
    "a[j] % LIMIT == 2",
    "a[j] % LIMIT == a[i] % LIMIT",
    "j * j > LIMIT * 10 && a[j] == a[j]",
];
/// Half the programs make their own data, so that no input can steer them.
const FILLS: [&str; 6] = ["", "", "", "k", "n - k", "k % LIMIT"];
/// The item at `k`, for a number `c` that is near 0 or near a threshold.
const INPUTS: [&str; 7] = [
    "c",
    "(k < n / 2) * c",
    "c + k",
    "c + n - k",
    "c - k",
    "k % 2 * c",
    "k * 7919 % n",
];

fn bodies() -> Vec<String> {
    let seed = std::env::var("MEASURED_SEED").map_or(25, |seed| seed.parse().unwrap());
    let mut random = Rng::with_seed(seed);
    let body = |_| {
        let mut pick =
            |choices: &[&'static str]| choices[random.u32(..choices.len() as u32) as usize];
        let (frame, test, fill) = (pick(&FRAMES), pick(&TESTS), pick(&FILLS));
        let fill = match fill {
            "" => String::new(),
            item => format!("for (int k = 0; k < n; k++) {{ steps++; a[k] = {item}; }}\n"),
        };
        let limit = THRESHOLDS[random.u32(..THRESHOLDS.len() as u32) as usize];
        (fill + &frame.replace("TEST", test)).replace("LIMIT", &limit.to_string())
    };
    (0..PROGRAMS).map(body).collect()
}

/// Statements that print the most and the fewest steps of `f`, at each size.
fn measuring(make: &str, print: &str) -> String {
    let near = THRESHOLDS.iter().flat_map(|limit| [*limit, limit + 1]);
    let numbers = Vec::from_iter([-1, 0, 1, 2].into_iter().chain(near).map(|c| c.to_string()));
    let run = |item: &&str| {
        let values = if item.contains('c') {
            &numbers[..]
        } else {
            &numbers[..1]
        };
        let each = values.iter().map(|c| {
            format!("for (int k = 0; k < n; k++) a[k] = {}; steps = 1; f(a, n); most = steps > most ? steps : most; fewest = steps < fewest ? steps : fewest;\n", item.replace('c', &format!("({c})")))
        });
        each.collect::<String>()
    };
    let [small, large] = SIZES;
    let runs: String = INPUTS.iter().map(run).collect();
    format!(
        "for (int n = {small}; n <= {large}; n *= 2) {{ {make} int most = 0, fewest = 1e9;\n{runs}{print} }}"
    )
}

fn power(class: Option<String>) -> Option<f64> {
    class.map(|class| match &class[..] {
        "1" => 0.0,
        "n" => 1.0,
        "n^2" => 2.0,
        other => panic!("no program here is in {other}"),
    })
}

/// `run` gives four counts for each function. At least `solved` of them must get a Θ.
fn check(functions: &[String], solved: usize, run: impl Fn(&Path) -> String) {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("thresholds");
    fs::create_dir_all(&folder).unwrap();
    let counts: Vec<f64> = run(&folder)
        .split_whitespace()
        .map(|count| count.parse().unwrap())
        .collect();
    assert_eq!(counts.len(), 4 * functions.len());
    let analyses: Vec<Analysis> = functions.iter().map(|text| analysis(text)).collect();
    let mut faults = Vec::new();
    for ((text, found), counts) in functions.iter().zip(&analyses).zip(counts.chunks(4)) {
        let [worst, best] = [0, 1].map(|case| (counts[2 + case] / counts[case]).log2().round());
        let is_right = power(found.time()).is_none_or(|claimed| claimed == worst)
            && power(found.time_at_most()).is_none_or(|claimed| claimed >= worst)
            && power(found.best()).is_none_or(|claimed| claimed == best);
        if !is_right {
            faults.push(format!(
                "{text}\ntakes {counts:?}, not {:?} and {:?}",
                found.time(),
                found.best()
            ));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n\n"));
    let count = analyses
        .iter()
        .filter(|found| found.time().is_some())
        .count();
    println!("{count} of {PROGRAMS} get a Θ.");
    assert!(count >= solved, "only {count} get a Θ");
}

#[test]
#[ignore = "slow, and needs Node"]
fn javascript_takes_the_steps_that_are_claimed() {
    let function =
        |body: &String| format!("function f(a, n) {{\n{}\n}}", body.replace("int ", "let "));
    let functions: Vec<_> = bodies().iter().map(function).collect();
    check(&functions, 71, |folder| {
        let each = measuring(
            "let a = new Array(n).fill(0);",
            "console.log(most, fewest);",
        )
        .replace("int ", "let ");
        let script = format!(
            "let steps;\nfor (const f of [{}]) {each}",
            functions.join(",\n")
        );
        fs::write(folder.join("run.js"), script).unwrap();
        output(Command::new("node").arg(folder.join("run.js")))
    });
}

/// Every third function takes truth values or bytes, of which there are too few to be all different.
#[test]
#[ignore = "slow, and needs g++"]
fn cpp_takes_the_steps_that_are_claimed() {
    let bodies = bodies();
    // What a program stores in a small type may overflow it, which is assumed not to happen.
    let item = |at: usize| match at % 6 {
        0 if !bodies[at].contains("a[k] =") => "bool",
        3 if !bodies[at].contains("a[k] =") => "char",
        _ => "int",
    };
    let function = |at: usize| format!("void f({} a[], int n) {{\n{}\n}}", item(at), bodies[at]);
    let functions: Vec<_> = (0..PROGRAMS).map(function).collect();
    check(&functions, 69, |folder| {
        let each = measuring("static T a[2000];", r#"printf("%d %d\n", most, fewest);"#);
        let mut source = format!(
            "#include <cstdio>\nint steps;\ntemplate <class T> void measure(void f(T*, int)) {{ {each} }}\n"
        );
        for (at, function) in functions.iter().enumerate() {
            source += &function.replacen("f(", &format!("f{at}("), 1);
        }
        let calls: String = (0..PROGRAMS)
            .map(|at| format!("measure(f{at});\n"))
            .collect();
        fs::write(
            folder.join("run.cpp"),
            format!("{source}\nint main() {{ {calls} }}"),
        )
        .unwrap();
        output(
            Command::new("g++")
                .args(["-w", "-O1", "run.cpp", "-o", "run"])
                .current_dir(folder),
        );
        output(&mut Command::new(folder.join("run")))
    });
}
