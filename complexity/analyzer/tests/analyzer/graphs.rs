//! Searches of graphs, right and wrong, whose steps are counted by Node on graphs that the analyzer
//! never builds. No claim may disagree with those counts.

use std::fs;
use std::path::Path;
use std::process::Command;

use complexity_analyzer::Analysis;
use rstest::rstest;

use crate::measured::output;
use crate::support::{analysis, entries, written};

/// Each defines `search(s)`. `@` is a step, and `LATER` is what follows the work on a vertex.
const FRAMES: [&str; 5] = [
    "function search(u) { @ MARK(u) for (const v of adj[u]) { @ INNER if (FREE(v)) search(v); } LATER }",
    "function search(u) { @ if (!(FREE(u))) return; MARK(u) for (const v of adj[u]) { @ INNER search(v); } LATER }",
    "function search(s) { const todo = [s]; MARK(s) while (todo.length > 0) { @ const u = todo.pop();
       for (const v of adj[u]) { @ INNER if (FREE(v)) { MARK(v) todo.push(v); } } LATER } }",
    "function search(s) { const todo = [s]; while (todo.length > 0) { @ const u = todo.pop();
       if (FREE(u)) { MARK(u) for (const v of adj[u]) { @ INNER todo.push(v); } LATER } } }",
    "function search(s) { const todo = [s]; MARK(s) for (let i = 0; i < todo.length; i++) { @ const u = todo[i];
       for (const v of adj[u]) { @ INNER if (FREE(v)) { todo.push(v); MARK(v) } } LATER } }",
];
/// How marks are made, tested, set and taken back. `#` is a step for each vertex.
const MARKS: [[&str; 4]; 3] = [
    [
        "new Array(n).fill(false); #",
        "!seen[x]",
        "seen[x] = true;",
        "seen[u] = false;",
    ],
    [
        "new Set();",
        "!seen.has(x)",
        "seen.add(x);",
        "seen.delete(u);",
    ],
    [
        "new Array(n).fill(-1); #",
        "seen[x] < 0",
        "seen[x] = x;",
        "seen[u] = -1;",
    ],
];
const DRIVERS: [&str; 3] = [
    "search(0);",
    "for (let r = 0; r < n; r++) { @ if (FREE(r)) search(r); }",
    "for (let r = 0; r < n; r++) { @ seen = MAKE search(r); }",
];
/// The first changes nothing.
const CHANGES: [(&str, &str); 7] = [
    ("LATER", ""),
    ("LATER", "UNMARK"),
    ("LATER", "for (let k = 0; k < n; k++) { @ }"),
    ("LATER", "seen = MAKE"),
    ("INNER", "for (const w of adj[v]) { @ }"),
    ("MARK(v)", "MARK(u)"),
    ("MARK(u)", ""),
];
/// Vertices and edges.
const SIZES: [(f64, f64); 3] = [(100.0, 400.0), (400.0, 1600.0), (100.0, 3200.0)];
/// How far a count may be from the value of its class, either way.
const SLACK: f64 = 8.0;
/// A run is stopped here, so such a count is only a lower bound.
const MOST_STEPS: f64 = 1e7;

/// Prints the most steps of each function at each size. Each graph has a ring through all its vertices.
const COUNTER: &str = "
let steps, seed = 29;
const random = (n) => (seed = (seed * 48271) % 2147483647) % n;
const ends = [(n) => [random(n), random(n)], (n) => [0, random(n)], (n) => [random(2), random(2)]];
for (const f of FUNCTIONS) for (const [n, m] of SIZES) console.log(Math.max(...ends.map((edge) => {
  const adj = Array.from({ length: n }, (_, u) => [(u + 1) % n]);
  for (let k = n; k < m; k++) { const [u, v] = edge(n); adj[u].push(v); }
  steps = 1;
  try { f(adj); } catch (error) { if (error instanceof RangeError) return 1e18; if (error !== 0) throw error; }
  return steps;
})));";

fn functions() -> Vec<String> {
    let mut all = Vec::new();
    for (at, frame) in FRAMES.iter().enumerate() {
        for (change, (old, new)) in CHANGES.into_iter().enumerate() {
            for (turn, driver) in DRIVERS.iter().enumerate() {
                let [make, free, mark, unmark] = MARKS[(at + change + turn) % MARKS.len()];
                let body = format!("{frame}\n{driver}").replace(old, new);
                let mut text = format!(
                    "function f(adj) {{\nconst n = adj.length;\nlet seen = MAKE\n{body}\n}}"
                );
                for (name, code) in [
                    ("MAKE", make),
                    ("UNMARK", unmark),
                    ("LATER", ""),
                    ("INNER", ""),
                ] {
                    text = text.replace(name, code);
                }
                for vertex in ["u", "v", "s", "r"] {
                    for (name, code) in [("FREE", free), ("MARK", mark)] {
                        text =
                            text.replace(&format!("{name}({vertex})"), &code.replace('x', vertex));
                    }
                }
                all.push(text);
            }
        }
    }
    all
}

/// Of a class such as `n^2 + n m`.
fn value(class: &str, (n, m): (f64, f64)) -> f64 {
    let factor = |factor: &str| {
        let (size, power) = factor.split_once('^').unwrap_or((factor, "1"));
        let size = match size {
            "n" => n,
            "m" => m,
            other => other.parse().unwrap(),
        };
        size.powi(power.parse().unwrap())
    };
    let term = |term: &str| term.split(' ').map(factor).product::<f64>();
    class.split(" + ").map(term).sum()
}

#[test]
#[ignore = "slow, and needs Node"]
fn searches_take_the_steps_that_are_claimed() {
    let functions = functions();
    let counted = functions.iter().map(|text| {
        let step = format!("if (++steps > {MOST_STEPS}) throw 0;");
        text.replace('@', &step).replace('#', "steps += n;")
    });
    let script = COUNTER
        .replace("SIZES", &format!("{:?}", SIZES.map(|(n, m)| [n, m])))
        .replace(
            "FUNCTIONS",
            &format!("[{}]", Vec::from_iter(counted).join(",\n")),
        );
    let file = Path::new(env!("CARGO_TARGET_TMPDIR")).join("graphs.js");
    fs::write(&file, script).unwrap();
    let counts = output(Command::new("node").arg(file));
    let counts = Vec::from_iter(counts.lines().map(|count| count.parse::<f64>().unwrap()));
    assert_eq!(counts.len(), SIZES.len() * functions.len());

    let (mut faults, mut solved) = (Vec::new(), 0);
    for (text, counts) in functions.iter().zip(counts.chunks(SIZES.len())) {
        let found = analysis(&text.replace('@', "work();").replace('#', ""));
        let Some(class) = found.time().or(found.time_at_most()) else {
            continue;
        };
        let fits = |(&size, &count): (&(f64, f64), &f64)| {
            let (share, may_be_less) = (count / value(&class, size), found.time().is_none());
            share <= SLACK && (share >= 1.0 / SLACK || may_be_less || count > MOST_STEPS)
        };
        if !SIZES.iter().zip(counts).all(fits) {
            faults.push(format!("{text}\ntakes {counts:?}, not {class}"));
        }
        solved += usize::from(found.time().is_some());
    }
    assert!(faults.is_empty(), "{}", faults.join("\n\n"));
    println!("{solved} of {} get a Θ.", functions.len());
    assert!(solved >= 40, "only {solved} get a Θ");
}

/// Their labels say that these get no Θ. They must not get the textbook's bound as an O either.
#[test]
#[ignore = "slow unless the analyser is optimised"]
fn a_faulty_search_gets_no_linear_bound() {
    let faulty = entries("algorithms/near-searches.txt").into_iter();
    for (heading, text) in faulty.filter(|entry| entry.0[1] == "none" || entry.0[1].ends_with('?'))
    {
        let bound = analysis(&text).time_at_most().unwrap_or_default();
        assert!(
            !["n", "n + m", "n m", "n + m log m"].contains(&&bound[..]),
            "{heading:?}: O({bound})"
        );
    }
}

const BY_A_SET: &str = "def visit(adj, seen, u):
    seen.add(u)
    for v in adj[u]:
        if v not in seen:
            visit(adj, seen, v)";

#[rstest]
#[case("So it happens at most once for each key.")]
#[case("It goes through each row of `adj` O(1) times, and those have O(m) items in all.")]
#[case("`adj` is a graph with n vertices and m edges.")]
#[case("Nothing is marked in `seen` at first.")]
#[case("at least as many edges as vertices")]
#[case("The best case is reached when no edge touches the first vertex.")]
fn a_search_gives_its_reasons_and_assumptions(#[case] sentence: &str) {
    let report = written(Analysis::write_text, &analysis(BY_A_SET), &[]);
    assert!(report.contains(sentence), "{report}");
}
