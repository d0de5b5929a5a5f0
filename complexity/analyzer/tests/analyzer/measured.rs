//! The check that shares nothing with the analyser: seeded programs that call their language's
//! library are run by that language, under a meter (`data/measured`), and must grow as was claimed.
//!
//! `MEASURED_SEED` chooses other programs. A language that is not installed fails its test.

use std::fs;
use std::path::Path;
use std::process::Command;

use complexity_analyzer::{Analysis, Count};
use fastrand::Rng;

use crate::support::{analysis, data};

/// In the text of a program, the place where the meter counts a pass.
const TICK: &str = "TICK";
/// The work whose exact count is compared.
const COUNT: &str = "count += 1;";

struct Language {
    /// A file of statements that use the library, one to a line. Each may use the counter `i`.
    steps: &'static str,
    /// A function `f(a)`, in which `BODY` stands for the loops.
    frame: &'static str,
    /// Loops in which `i` stays below `n`, and `STEP` stands for a statement.
    loops: &'static [&'static str],
    /// What the analyser reads, and what takes its place when the program is run.
    metered: &'static [(&'static str, &'static str)],
    /// The first is for the steps that every size takes, and the others show the growth.
    sizes: [u32; 3],
    /// How far the measured power of n may be from the claimed one. A factor of log n is worth
    /// about 0.15 to 0.2 at these sizes, so only the meter of C++ is fine enough to see one.
    tolerance: f64,
    /// Runs the functions `f0`, `f1`, … in a folder, and gives what the meter printed.
    run: fn(&Path, &str, &str, &str) -> String,
}

const PYTHON: Language = Language {
    steps: "python.txt",
    frame: "def f(a):\n    n = len(a)\n    count = 0\n    out = []\n    heap = []\n    text = ''\n    seen = set()\n    table = {}\n    queue = deque()\nBODY    return count\n",
    loops: &[
        "    for i in range(n):\n        STEP\n        TICK\n",
        "    for i in range(n - 1, -1, -3):\n        STEP\n        TICK\n",
        "    for i, item in enumerate(a):\n        STEP\n        TICK\n",
        "    i = n // 2\n    while i > 0:\n        STEP\n        TICK\n        i //= 2\n",
        "    for k in range(3):\n        for i in range(n // 2):\n            STEP\n            TICK\n",
    ],
    metered: &[(TICK, "tick()")],
    sizes: [4, 64, 512],
    tolerance: 0.35,
    run: |folder, functions, names, sizes| {
        let meter = fs::read_to_string(data("measured/meter.py")).unwrap();
        fs::write(
            folder.join("run.py"),
            format!("{meter}\n{functions}\nreport([{names}], [{sizes}])\n"),
        )
        .unwrap();
        output(
            Command::new(if cfg!(windows) { "python" } else { "python3" })
                .arg(folder.join("run.py")),
        )
    },
};

const BRACED_LOOPS: &[&str] = &[
    "  for (int i = 0; i < n; i++) { STEP TICK }\n",
    "  for (int i = n - 1; i >= 0; i -= 3) { STEP TICK }\n",
    "  for (int i = 1; i < n; i *= 2) { STEP TICK }\n",
    "  for (int k = 0; k < 3; k++) for (int i = k; i < n; i += 2) { STEP TICK }\n",
];

const JAVASCRIPT: Language = Language {
    steps: "javascript.txt",
    frame: "function f(a) {\n  const n = a.length, out = [], seen = new Set();\n  let count = 0, x;\nBODY  return count;\n}\n",
    loops: BRACED_LOOPS,
    metered: &[(TICK, "tick();"), ("out = []", "out = watched([])")],
    sizes: [4, 64, 512],
    tolerance: 0.3,
    run: |folder, functions, names, sizes| {
        let meter = fs::read_to_string(data("measured/meter.js")).unwrap();
        fs::write(
            folder.join("run.js"),
            format!("{meter}\n{functions}\nreport([{names}], [{sizes}]);\n"),
        )
        .unwrap();
        output(Command::new("node").arg(folder.join("run.js")))
    },
};

const CPP: Language = Language {
    steps: "cpp.txt",
    frame: "long f(vector<Item>& a) {\n  int n = a.size();\n  long count = 0;\n  vector<Item> out;\n  set<Item> ordered;\n  map<Item, int> table;\n  unordered_set<Item> hashed;\n  priority_queue<Item> heap;\n  deque<Item> line;\nBODY  return count;\n}\n",
    loops: BRACED_LOOPS,
    metered: &[(TICK, "tick();")],
    sizes: [4, 128, 2048],
    tolerance: 0.13,
    run: |folder, functions, names, sizes| {
        let main = format!(
            "#include \"meter.hpp\"\n{functions}\nint main() {{ report({{{names}}}, {{{sizes}}}); }}\n"
        );
        fs::write(folder.join("run.cpp"), main).unwrap();
        output(
            Command::new("g++")
                .args(["-w", "run.cpp", "-o", "run", "-I"])
                .arg(data("measured"))
                .current_dir(folder),
        );
        output(&mut Command::new(folder.join("run")))
    },
};

const JAVA: Language = Language {
    steps: "java.txt",
    frame: "static long f(Item[] a) {\n  int n = a.length;\n  long count = 0;\n  Object x;\n  List<Item> out = new ArrayList<>();\n  Set<Item> hashed = new HashSet<>();\n  Map<Item, Item> ordered = new TreeMap<>();\n  Queue<Item> heap = new PriorityQueue<>();\n  String text = \"\";\n  StringBuilder builder = new StringBuilder();\nBODY  return count;\n}\n",
    loops: BRACED_LOOPS,
    metered: &[(TICK, "tick();")],
    sizes: [4, 64, 512],
    tolerance: 0.35,
    run: |folder, functions, names, sizes| {
        let names = names.replace('f', "Run::f");
        let main = format!(
            "public static void main(String[] words) {{ report(List.of({names}), {sizes}); }}"
        );
        fs::write(
            folder.join("Run.java"),
            format!("import java.util.*;\nclass Run extends Meter {{\n{functions}\n{main}\n}}\n"),
        )
        .unwrap();
        output(
            Command::new("javac")
                .args(["-d", ".", "Run.java"])
                .arg(data("measured/Meter.java"))
                .current_dir(folder),
        );
        // The compiler would remove what a program makes and never uses.
        output(
            Command::new("java")
                .args(["-Xint", "-cp", ".", "Run"])
                .current_dir(folder),
        )
    },
};

pub fn output(command: &mut Command) -> String {
    let output = command
        .output()
        .unwrap_or_else(|error| panic!("{command:?} is needed for this test: {error}"));
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    String::from_utf8(output.stdout).unwrap()
}

impl Language {
    /// Each step in a loop, plain work in each loop, and then some that have two loops.
    fn programs(&self, random: &mut Rng, pairs: usize) -> Vec<String> {
        let file = fs::read_to_string(data("measured").join(self.steps)).unwrap();
        let steps: Vec<&str> = file.lines().collect();
        let counter = if self.frame.starts_with("function") {
            "let"
        } else {
            "int"
        };
        let filled = |each: &str, step: &str| each.replace("int", counter).replace("STEP", step);
        let mut any_loop = |step: Option<&str>| {
            let step = step.unwrap_or_else(|| random.choice(&steps).unwrap());
            filled(random.choice(self.loops).unwrap(), step)
        };
        let mut bodies: Vec<String> = steps.iter().map(|step| any_loop(Some(step))).collect();
        bodies.extend(self.loops.iter().map(|each| filled(each, COUNT)));
        // Loops that share a collection could make it quadratic in size, and the run cubic.
        let is_cheap = |body: &String| !body.contains("extend") && !body.contains("fill");
        bodies.extend(
            std::iter::repeat_with(|| any_loop(None) + &any_loop(None))
                .filter(is_cheap)
                .take(pairs),
        );
        bodies
            .iter()
            .map(|body| self.frame.replace("BODY", body))
            .collect()
    }

    /// For each program and each size: its steps, and the value of its `count`.
    fn measure(&self, programs: &[String]) -> Vec<Vec<(f64, u64)>> {
        let function = |(at, program): (usize, &String)| {
            let named = program.replacen(" f(", &format!(" f{at}("), 1);
            self.metered
                .iter()
                .fold(named, |text, (plain, metered)| text.replace(plain, metered))
        };
        let functions: String = programs.iter().enumerate().map(function).collect();
        let names: Vec<_> = (0..programs.len()).map(|at| format!("f{at}")).collect();
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR"))
            .join("measured")
            .join(self.steps);
        fs::create_dir_all(&folder).unwrap();
        let printed = (self.run)(
            &folder,
            &functions,
            &names.join(", "),
            &self.sizes.map(|n| n.to_string()).join(", "),
        );
        let run = |line: &str| {
            line.split_once(' ')
                .map(|(steps, count)| (steps.parse().unwrap(), count.parse().unwrap()))
        };
        let runs: Vec<_> = printed.lines().filter_map(run).collect();
        assert_eq!(runs.len(), programs.len() * self.sizes.len());
        runs.chunks(self.sizes.len()).map(<[_]>::to_vec).collect()
    }

    /// Why the runs contradict what is claimed, if they do.
    fn contradiction(
        &self,
        program: &str,
        claim: &Analysis,
        runs: &[(f64, u64)],
    ) -> Option<String> {
        let [_, small, large] = self.sizes.map(f64::from);
        if program.contains(COUNT) {
            let claimed = claim.count_at(&u64::from(self.sizes[2]).into());
            let is_right = claimed == Count::Exactly(runs[2].1.to_string());
            return (!is_right)
                .then(|| format!("it claims {claimed:?}, but counted {}", runs[2].1));
        }
        let time = claim.time()?;
        let power = |ratio: f64| ratio.ln() / (large / small).ln();
        let claimed = power(value(&time, large) / value(&time, small));
        // What a program takes at any size would hide a slow growth, and exaggerate it if taken off.
        let (whole, beyond) = (
            power(runs[2].0 / runs[1].0),
            power((runs[2].0 - runs[0].0) / (runs[1].0 - runs[0].0)),
        );
        // At these sizes, the cheaper of two loops may still take most of the steps.
        let room = self.tolerance * program.matches(TICK).count() as f64;
        let is_near = (whole - self.tolerance..=whole.max(beyond) + room).contains(&claimed);
        (!is_near).then(|| format!("it claims {time}, or n^{claimed:.2} here, but the steps grew as n^{whole:.2}: {runs:?}"))
    }

    fn check(&self, pairs: usize) {
        let seed = std::env::var("MEASURED_SEED").map_or(0, |seed| seed.parse().unwrap());
        let programs = self.programs(&mut Rng::with_seed(seed), pairs);
        let (mut answered, mut faults) = (0, Vec::new());
        for (program, runs) in programs.iter().zip(self.measure(&programs)) {
            let claim = analysis(&program.replace(TICK, ""));
            answered += usize::from(claim.time().is_some());
            faults.extend(
                self.contradiction(program, &claim, &runs)
                    .map(|fault| format!("{fault}\n{program}")),
            );
        }
        println!("{answered} of {} programs have a class", programs.len());
        assert!(faults.is_empty(), "{}", faults.join("\n"));
        assert!(
            4 * answered >= 3 * programs.len(),
            "too few are answered for this to check much"
        );
    }
}

/// A class such as `n^2 log n`, at one size.
fn value(class: &str, n: f64) -> f64 {
    let factor = |factor: &str| match factor.split_once('^') {
        Some(("log", power)) => n.log2().powf(power.parse().unwrap()),
        Some(("n", power)) => n.powf(power.parse().unwrap()),
        _ if factor == "log" => n.log2(),
        _ if factor == "n" => n,
        _ if factor == "1" => 1.0,
        _ => panic!("none of these programs takes {class}"),
    };
    let words: Vec<_> = class.split(' ').collect();
    let is_factor = |&at: &usize| at == 0 || !words[at - 1].starts_with("log");
    (0..words.len())
        .filter(is_factor)
        .map(|at| factor(words[at]))
        .product()
}

#[test]
#[ignore = "slow, and needs Python"]
fn python_takes_the_steps_that_are_claimed() {
    PYTHON.check(10);
}

#[test]
#[ignore = "needs Node"]
fn javascript_takes_the_steps_that_are_claimed() {
    JAVASCRIPT.check(20);
}

#[test]
#[ignore = "slow, and needs g++"]
fn cpp_takes_the_steps_that_are_claimed() {
    CPP.check(10);
}

#[test]
#[ignore = "slow, and needs a JDK"]
fn java_takes_the_steps_that_are_claimed() {
    JAVA.check(10);
}
