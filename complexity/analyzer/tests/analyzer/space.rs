//! The space: against labels, and against the bytes that CPython and g++ really hold.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::process::Command;
use std::sync::LazyLock;

use complexity_analyzer::Analysis;
use rstest::rstest;

use crate::measured::output;
use crate::support::{analysis, data, demanded, entries, table, written};

#[test]
#[ignore = "slow unless the analyser is optimised"]
fn texts_that_mislead_get_their_space() {
    let fault = |(heading, text): (Vec<String>, String)| {
        let found = analysis(&text).space();
        (found != demanded(&heading[1])).then(|| format!("{heading:?}: {found:?}"))
    };
    let faults = Vec::from_iter(entries("space.txt").into_iter().filter_map(fault));
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

/// Each label of `space-labels.txt`, by the file and the name of its text.
static LABELS: LazyLock<BTreeMap<[String; 2], String>> = LazyLock::new(|| {
    let mut labels = BTreeMap::new();
    for (heading, names) in table("space-labels.txt") {
        let (file, label) = heading.split_once(": ").unwrap();
        labels.extend(
            names
                .split(' ')
                .map(|name| ([file.into(), name.into()], label.into())),
        );
    }
    labels
});

/// For the tests of the time, so that no text is analysed twice.
pub fn fault(file: &str, name: &str, analysis: &Analysis) -> Option<String> {
    let (label, found) = (LABELS.get(&[file.into(), name.into()])?, analysis.space());
    (found != demanded(label)).then(|| format!("{name}: the space is {found:?}, and not {label}"))
}

#[test]
fn every_label_names_a_text() {
    for [file, name] in LABELS.keys() {
        let folder = if file == "costs" { "" } else { "algorithms/" };
        let texts = entries(&format!("{folder}{file}.txt"));
        assert!(
            texts.iter().any(|(heading, _)| heading[0] == *name),
            "{file}: {name}"
        );
    }
}

const SLICES: &str = "def f(a):\n  return a[0] + f(a[1:]) if a else 0";
const FEW_KEYS: &str = "seen = set()\nfor x in a:\n  seen.add(x % 1000)";
const LEAK: &str = "void f(int n) {\n  for (int i = 0; i < n; i++) { int *p = calloc(n, 4); }\n}";

#[rstest]
#[case(SLICES, "Extra space: Θ(n²).")]
#[case(SLICES, "Line 1: the calls of `f` go O(n) deep")]
#[case(
    SLICES,
    "Line 2: the calls that are waiting keep what `a[1:]` made, which is O(n²) items"
)]
#[case(SLICES, "Every call keeps a frame, even a tail call.")]
#[case(FEW_KEYS, "Extra space: at most O(n).")]
#[case(FEW_KEYS, "No run was shown to hold that much")]
#[case(
    LEAK,
    "Line 2: `calloc(n, 4)` takes room for O(n²) items over all its runs."
)]
fn the_working_says_what_holds_the_memory(#[case] text: &str, #[case] line: &str) {
    let report = written(Analysis::write_text, &analysis(text), &[]);
    assert!(report.contains(line), "{report}");
}

#[test]
fn a_bound_that_is_not_reached_is_no_space() {
    let json: serde_json::Value =
        serde_json::from_str(&written(Analysis::write_json, &analysis(FEW_KEYS), &[])).unwrap();
    assert!(json["space"].is_null());
    assert_eq!(json["space_at_most"], "n");
}

/// Every step is tried in every frame.
struct Language {
    /// Each defines `f(a)`, and perhaps `go`. The step has `a`, `kept`, `rows`, and `k` from 1 to n.
    frames: &'static [&'static str],
    steps: &'static [&'static str],
    /// The first shows what every size takes, and the others the growth.
    sizes: [f64; 3],
    /// How far the measured power of n may be from the claimed one. A logarithm is worth about 0.15.
    tolerance: f64,
    /// How many of the programs get only an O, or nothing.
    unsettled: usize,
    run: fn(&Path, &str, &str, &str) -> String,
}

const PYTHON: Language = Language {
    frames: &[
        "def f(a):\n  kept, rows = [], []\n  for k in range(1, len(a) + 1):\n    STEP\n",
        "def f(a):\n  kept, rows, k = [], [], len(a)\n  while k > 0:\n    STEP\n    k //= 2\n",
        "def go(a, k, kept, rows):\n  if k <= 0: return\n  STEP\n  go(a, k - 1, kept, rows)\ndef f(a):\n  go(a, len(a), [], [])\n",
        "def go(a, k, kept, rows):\n  if k <= 0: return\n  go(a, k - 1, kept, rows)\n  STEP\ndef f(a):\n  go(a, len(a), [], [])\n",
        "def go(a, k, kept, rows):\n  if k <= 0: return\n  STEP\n  go(a, k // 2, kept, rows)\n  go(a, k // 2, kept, rows)\ndef f(a):\n  go(a, len(a), [], [])\n",
    ],
    steps: &[
        "x = a[0] + k",
        "x = [0] * k",
        "x = list(a)",
        "x = sum(a[:k])",
        "x = '-' * (32 * k)",
        "x = [0] * k; x = None",
        "kept.append(1)",
        "kept.append(1); kept.pop()",
        "kept.extend(a)",
        "rows.append(a)",
        "rows.append([0] * k)",
    ],
    sizes: [1.0, 256.0, 1024.0],
    tolerance: 0.35,
    // In the recursion, `x = None` is not seen to let go of the list.
    unsettled: 1,
    run: |folder, functions, names, sizes| {
        let meter = fs::read_to_string(data("measured/memory.py")).unwrap();
        let program = format!("{meter}\n{functions}\nreport([{names}], [{sizes}])\n");
        fs::write(folder.join("run.py"), program).unwrap();
        let python = if cfg!(windows) { "python" } else { "python3" };
        output(Command::new(python).arg(folder.join("run.py")))
    },
};

const CPP: Language = Language {
    frames: &[
        "void f(vector<int>& a) {\n  list<int> kept; vector<vector<int>> rows;\n  for (int k = 1; k <= a.size(); k++) { STEP }\n}\n",
        "void f(vector<int>& a) {\n  list<int> kept; vector<vector<int>> rows;\n  for (int k = a.size(); k > 0; k /= 2) { STEP }\n}\n",
        "void go(vector<int>& a, int k, list<int>& kept, vector<vector<int>>& rows) {\n  if (k <= 0) return;\n  STEP\n  go(a, k - 1, kept, rows);\n}\nvoid f(vector<int>& a) { list<int> kept; vector<vector<int>> rows; go(a, a.size(), kept, rows); }\n",
        "void go(vector<int>& a, int k, list<int>& kept, vector<vector<int>>& rows) {\n  if (k <= 0) return;\n  { STEP }\n  go(a, k - 1, kept, rows);\n}\nvoid f(vector<int>& a) { list<int> kept; vector<vector<int>> rows; go(a, a.size(), kept, rows); }\n",
        "void go(vector<int>& a, int k, list<int>& kept, vector<vector<int>>& rows) {\n  if (k <= 0) return;\n  STEP\n  go(a, k / 2, kept, rows);\n  go(a, k / 2, kept, rows);\n}\nvoid f(vector<int>& a) { list<int> kept; vector<vector<int>> rows; go(a, a.size(), kept, rows); }\n",
    ],
    steps: &[
        "int x = a[0] + k;",
        "vector<int> x(k);",
        "vector<int> x = a;",
        "vector<int>& x = a;",
        "string x(32 * k, '-');",
        "int x[k]; x[0] = max(k, 1);",
        "int *x = new int[k]; x[0] = 1;",
        "int *x = new int[k]; x[0] = 1; delete[] x;",
        "kept.push_back(1);",
        "kept.push_back(1); kept.pop_back();",
        "rows.push_back(a);",
    ],
    sizes: [1.0, 1024.0, 4096.0],
    tolerance: 0.08,
    unsettled: 0,
    run: |folder, functions, names, sizes| {
        let main = format!("int main() {{ report({{{names}}}, {{{sizes}}}); }}");
        let program = format!("#include \"memory.hpp\"\n{functions}\n{main}\n");
        fs::write(folder.join("run.cpp"), program).unwrap();
        output(
            Command::new("g++")
                .args(["-w", "-finstrument-functions", "run.cpp", "-o", "run", "-I"])
                .arg(data("measured"))
                .current_dir(folder),
        );
        // An array on the stack at each level of a recursion needs more than the usual 8 MB.
        let run = ["-c", "ulimit -s 262144 && ./run"];
        output(Command::new("sh").args(run).current_dir(folder))
    },
};

fn value(class: &str, n: f64) -> f64 {
    match class {
        "1" => 1.0,
        "log n" => n.log2(),
        "n" => n,
        "n log n" => n * n.log2(),
        "n^2" => n * n,
        "n^2 log n" => n * n * n.log2(),
        _ => panic!("no program here needs {class}"),
    }
}

fn check(language: &Language) {
    let fill = |frame: &'static &str| {
        language
            .steps
            .iter()
            .map(|step| frame.replace("STEP", step))
    };
    let programs = Vec::from_iter(language.frames.iter().flat_map(fill));
    let renamed = |(at, text): (usize, &String)| {
        text.replace(" f(", &format!(" f{at}("))
            .replace("go(", &format!("go{at}("))
    };
    let functions = String::from_iter(programs.iter().enumerate().map(renamed));
    let names = Vec::from_iter((0..programs.len()).map(|at| format!("f{at}"))).join(", ");
    let sizes = language.sizes.map(|size| size.to_string()).join(", ");
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("space");
    fs::create_dir_all(&folder).unwrap();
    let printed = (language.run)(&folder, &functions, &names, &sizes);
    assert_eq!(printed.lines().count(), programs.len());

    let [_, small, large] = language.sizes;
    let power = |from: f64, to: f64| (to / from).ln() / (large / small).ln();
    let (mut faults, mut unsettled) = (Vec::new(), Vec::new());
    for (text, line) in programs.iter().zip(printed.lines()) {
        let bytes = Vec::from_iter(
            line.split_whitespace()
                .map(|word| word.parse::<f64>().unwrap()),
        );
        // A little is left of the constant, so that memory which does not grow has a ratio.
        let extra = |at: usize| (bytes[at] - bytes[0]).max(0.0) + 128.0;
        let (measured, found) = (power(extra(1), extra(2)), analysis(text));
        let excess = |class: String| measured - power(value(&class, small), value(&class, large));
        let error = match found.space() {
            Some(class) => excess(class).abs(),
            None => {
                unsettled.push(&text[..]);
                found.space_at_most().map_or(0.0, excess)
            }
        };
        if error > language.tolerance {
            faults.push(format!("{:?}, but {line} bytes:\n{text}", found.space()));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    assert_eq!(
        unsettled.len(),
        language.unsettled,
        "{}",
        unsettled.join("\n")
    );
}

#[test]
#[ignore = "slow, and needs Python"]
fn the_space_is_what_cpython_holds() {
    check(&PYTHON);
}

#[test]
#[ignore = "slow, and needs g++"]
fn the_space_is_what_compiled_cpp_holds() {
    check(&CPP);
}
