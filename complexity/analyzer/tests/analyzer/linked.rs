//! Seeded programs that walk and relink lists and trees, whose steps and depth of calls are counted
//! by Node. Many make a ring or share a node, and those that then never end must get no bound.
//!
//! `MEASURED_SEED` chooses other programs.

use std::fs;
use std::path::Path;
use std::process::Command;

use complexity_analyzer::{Analysis, analyze};
use fastrand::Rng;
use rstest::rstest;

use crate::measured::output;
use crate::support::{analysis, data, entries, written};

const PROGRAMS: usize = 100;

/// Each `STEP` becomes one of the steps for its kind, and `TICK` counts in a run.
const LIST_FRAMES: [&str; 6] = [
    "while (p) { TICK STEP STEP p = p.next; }",
    "while (p && p.next) { TICK if (p.key > 0) { STEP p = p.next; } else { STEP } }",
    "while (p) { TICK r = p.next; STEP STEP p = r; } while (q) { TICK q = q.next; }",
    "while (p) { TICK q = p; while (q && q.next) { TICK STEP q = q.next; } p = p.next; }",
    "while (p.next) { TICK p = p.next; } STEP STEP for (p = t; p; p = p.next) { TICK }",
    "if (!p || !p.next) return p; r = f(p.next); STEP STEP return r;",
];
const LIST_STEPS: [&str; 14] = [
    "",
    "q = p;",
    "q = t;",
    "if (q) q = q.next;",
    "if (p && p.next) p.next = p.next.next;",
    "if (p) p.next = q;",
    "if (p) p.next = t;",
    "if (p) p.next = null;",
    "if (q) q.next = p;",
    "if (p && p.next) p.next.next = p;",
    "if (p) p.next = { key: 0, next: p.next };",
    "q = { key: 1, next: q };",
    "if (p && p.next) p = p.next;",
    "for (let s = q; s; s = s.next) { TICK }",
];
const TREE_FRAMES: [&str; 5] = [
    "if (!t) return null; STEP f(t.left); STEP f(t.right); STEP return t;",
    "if (!t) return null; STEP t.left = f(t.left); t.right = f(t.right); STEP return t;",
    "if (!t) return null; STEP r = t.key > 0 ? f(t.left) : f(t.right); STEP return t;",
    "while (t) { TICK STEP t = t.key > 0 ? t.right : t.left; }",
    "const s = [t]; while (s.length > 0) { TICK t = s.pop(); STEP if (t.left) s.push(t.left); \
     if (t.right) s.push(t.right); }",
];
const TREE_STEPS: [&str; 12] = [
    "",
    "",
    "size(t.left);",
    "size(t);",
    "q = t.left; t.left = t.right; t.right = q;",
    "t.right = t.left;",
    "t.left = null;",
    "if (t.left) t.left.right = t;",
    "if (t.left) t.left = t.left.left;",
    "if (!t.left) t.left = { key: 0, left: null, right: null };",
    "if (t.left) { q = t.left; t.left = q.right; q.right = t; t = q; }",
    "for (q = t; q; q = q.left) { TICK }",
];
const SIZE: &str = "function size(t) { TICK return t ? 1 + size(t.left) + size(t.right) : 0; }";

fn programs(frames: &[&str], steps: &[&str]) -> Vec<String> {
    let seed = std::env::var("MEASURED_SEED").map_or(29, |seed| seed.parse().unwrap());
    let mut random = Rng::with_seed(seed);
    let program = |_| {
        let mut pick = |count: usize| random.u32(..count as u32) as usize;
        let mut body = frames[pick(frames.len())].to_string();
        while body.contains("STEP") {
            body = body.replacen("STEP", steps[pick(steps.len())], 1);
        }
        let helper = if body.contains("size(") { SIZE } else { "" };
        format!("function f(t) {{\nTICK let p = t, q = null, r = null;\n{body}\n}}\n{helper}")
    };
    (0..PROGRAMS).map(program).collect()
}

/// The power of n in a class, leaving out its logarithms. An exponential counts as infinite.
fn power(class: Option<String>) -> Option<f64> {
    let class = class?;
    Some(match class.split(' ').next()? {
        "1" | "log" => 0.0,
        "n" => 1.0,
        other => (other.strip_prefix("n^")).map_or(f64::INFINITY, |power| power.parse().unwrap()),
    })
}

/// For each program, the power by which its most steps grow, and the same for its deepest call.
fn measured(kind: &str, programs: &[String]) -> Vec<[f64; 2]> {
    let wrapped = |program: &String| {
        let counting = program.replace("TICK", "tick();");
        format!(
            "measure({kind}, (() => {{ {counting}\nf = deep(f); if (typeof size != 'undefined') size = deep(size); return f; }})());\n"
        )
    };
    let meter = fs::read_to_string(data("measured/nodes.js")).unwrap();
    let script = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{kind}.js"));
    fs::write(
        &script,
        meter + &String::from_iter(programs.iter().map(wrapped)),
    )
    .unwrap();
    let powers = output(Command::new("node").arg(script));
    let pair = |line: &str| {
        let (steps, depth) = line.split_once(' ').unwrap();
        [steps, depth].map(|power| power.parse().unwrap())
    };
    powers.lines().map(pair).collect()
}

#[rstest]
#[case::lists("lists", &LIST_FRAMES, &LIST_STEPS, 50)]
#[case::trees("trees", &TREE_FRAMES, &TREE_STEPS, 40)]
#[ignore = "slow, and needs Node"]
fn node_takes_the_steps_that_are_claimed(
    #[case] kind: &str,
    #[case] frames: &[&str],
    #[case] steps: &[&str],
    #[case] solved: usize,
) {
    let programs = programs(frames, steps);
    let powers = measured(kind, &programs);
    assert_eq!(powers.len(), PROGRAMS);
    let (mut faults, mut count) = (Vec::new(), 0);
    for (program, [steps, depth]) in programs.iter().zip(powers) {
        let text = program.replace("TICK", "");
        let found = analyze(&text).unwrap();
        let space = found.space().or(found.space_at_most());
        let is_right = power(found.time()).is_none_or(|claimed| claimed == steps)
            && power(found.time_at_most()).is_none_or(|claimed| claimed >= steps)
            && power(space.clone()).is_none_or(|claimed| claimed >= depth);
        if !is_right {
            let time = found.time().or(found.time_at_most());
            faults.push(format!(
                "{text}\ngrows by {steps} and {depth}, not {time:?} and {space:?}"
            ));
        }
        count += usize::from(found.time().is_some());
    }
    assert!(faults.is_empty(), "{}", faults.join("\n\n"));
    println!("{count} of {PROGRAMS} get a Θ.");
    assert!(count >= solved, "only {count} get a Θ");
}

fn report(name: &str) -> String {
    let mut texts = entries("algorithms/trees.txt").into_iter();
    let (_, text) = texts.find(|(heading, _)| heading[0] == name).unwrap();
    written(Analysis::write_text, &analysis(&text), &[])
}

#[rstest]
#[case::by_recursion("cpp-search", true)]
#[case::by_a_loop("c-minimum", true)]
#[case::with_a_new_node("java-insert", true)]
#[case::both_children("java-height", false)]
#[case::again_and_again("js-insert-in-a-loop", false)]
fn only_a_descent_is_said_to_cost_the_height(#[case] name: &str, #[case] is_descent: bool) {
    let report = report(name);
    let says = ["O(h)", "O(log n) for a balanced tree", "O(n) for a path"];
    assert_eq!(
        says.map(|words| report.contains(words)),
        [is_descent; 3],
        "{report}"
    );
}

#[test]
fn the_shape_that_is_assumed_is_stated() {
    let report = report("pseudo-walk");
    assert!(report.contains("has no cycle"), "{report}");
}

#[test]
fn a_node_with_an_array_at_its_end_is_not_taken_for_one_item() {
    let text = "struct N { struct N *next; int a[]; };
struct N *f(int n) {
    struct N *h = NULL;
    for (int i = 0; i < n; i++) {
        struct N *x = malloc(sizeof(struct N) + n * sizeof(int));
        x->next = h;
        h = x;
    }
    return h;
}";
    let found = analysis(text);
    assert_eq!(found.time().as_deref(), Some("n"));
    assert_eq!((found.space(), found.space_at_most()), (None, None));
}
