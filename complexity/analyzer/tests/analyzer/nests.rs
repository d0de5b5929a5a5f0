//! Random loop nests, with a printer and a plain interpreter that share nothing with the analyzer.

use fastrand::Rng;

const NAMES: [&str; 7] = ["n", "m", "kept", "i", "j", "k", "l"];
/// The index of the variable that is set once, before all the loops.
const KEPT: usize = 2;
const STEP_LIMIT: u64 = 10_000;

#[derive(Clone, Copy, PartialEq)]
pub enum Language {
    C,
    Python,
    Rust,
}

#[derive(Clone)]
enum Expr {
    Number(i128),
    Var(usize),
    Op(Box<Expr>, &'static str, Box<Expr>),
}

enum Stmt {
    Work,
    Break,
    If(Expr, Vec<Stmt>),
    /// A loop that has no `start` uses the variable that is never reset.
    Loop {
        var: usize,
        start: Option<Expr>,
        test: Expr,
        step: Expr,
        tests_first: bool,
        body: Vec<Stmt>,
    },
}

pub struct Nest {
    pub language: Language,
    pub has_two_sizes: bool,
    body: Vec<Stmt>,
}

fn op(left: Expr, mark: &'static str, right: Expr) -> Expr {
    Expr::Op(Box::new(left), mark, Box::new(right))
}

struct Generator {
    rng: Rng,
    visible: Vec<usize>,
}

impl Generator {
    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())].clone()
    }

    fn number(&mut self, low: i128, high: i128) -> Expr {
        Expr::Number(self.rng.i128(low..=high))
    }

    fn var(&mut self) -> Expr {
        Expr::Var(self.visible[self.rng.usize(..self.visible.len())])
    }

    fn bound(&mut self) -> Expr {
        match self.rng.u32(..20) {
            0..=8 => self.var(),
            9 => self.number(0, 12),
            10..=12 => op(self.var(), self.pick(&["+", "-"]), self.number(1, 4)),
            13 | 14 => op(self.var(), self.pick(&["*", "/"]), self.number(2, 3)),
            15 | 16 => op(self.var(), self.pick(&["+", "-", "*"]), self.var()),
            17 => op(self.var(), self.pick(&["min", "max"]), self.number(1, 25)),
            18 => op(
                self.var(),
                self.pick(&["min", "max"]),
                op(self.var(), "+", self.number(0, 3)),
            ),
            _ => op(self.var(), "/", op(self.var(), "+", Expr::Number(1))),
        }
    }

    fn guard(&mut self) -> Expr {
        match self.rng.u32(..8) {
            0..=3 => op(
                self.var(),
                self.pick(&["<", "<=", ">", "==", "!="]),
                self.bound(),
            ),
            4 | 5 => op(
                op(self.var(), "%", self.number(2, 4)),
                self.pick(&["==", "!="]),
                self.number(0, 1),
            ),
            6 => op(op(self.var(), "%", self.var()), "==", Expr::Number(0)),
            _ => op(
                op(self.var(), "<", self.bound()),
                self.pick(&["&&", "||"]),
                op(self.var(), ">", self.bound()),
            ),
        }
    }

    fn repetition(&mut self, depth: usize, levels: usize) -> Stmt {
        let is_kept = depth > 0 && !self.visible.contains(&KEPT) && self.rng.u32(..12) == 0;
        let var = if is_kept { KEPT } else { KEPT + 1 + depth };
        let (x, below, above) = (
            Expr::Var(var),
            self.pick(&["<", "<="]),
            self.pick(&[">", ">", ">="]),
        );
        let (start, test, step) = match self.rng.u32(..20) {
            0..=6 => (
                self.number(0, 2),
                op(x.clone(), below, self.bound()),
                op(x, "+", Expr::Number(1)),
            ),
            7..=9 => (
                self.bound(),
                op(x.clone(), below, self.bound()),
                op(x, "+", self.number(1, 3)),
            ),
            10 | 11 => (
                self.bound(),
                op(x.clone(), above, self.number(0, 2)),
                op(x, "-", self.number(1, 3)),
            ),
            12 | 13 => (
                self.number(1, 3),
                op(x.clone(), below, self.bound()),
                op(x, "*", self.number(2, 4)),
            ),
            14 | 15 => (
                self.bound(),
                op(x.clone(), above, self.number(0, 2)),
                op(x, "/", self.number(2, 3)),
            ),
            16 => (
                self.number(0, 1),
                op(x.clone(), below, self.bound()),
                op(x, "+", self.var()),
            ),
            17 => (
                self.number(0, 2),
                op(op(x.clone(), "*", x.clone()), below, self.bound()),
                op(x, "+", self.number(1, 2)),
            ),
            18 => (
                self.number(0, 2),
                op(x.clone(), "!=", self.bound()),
                op(x, "+", self.number(1, 2)),
            ),
            _ => (
                self.pick(&[Expr::Number(2), Expr::Var(0)]),
                op(x.clone(), below, self.bound()),
                op(x.clone(), "*", self.pick(&[x, Expr::Number(2)])),
            ),
        };
        self.visible.push(var);
        let mut body = vec![if levels > 1 {
            self.repetition(depth + 1, levels - 1)
        } else {
            Stmt::Work
        }];
        match self.rng.u32(..12) {
            0 | 1 => body = vec![Stmt::If(self.guard(), body)],
            2 => body.insert(
                self.rng.usize(..2),
                Stmt::If(self.guard(), vec![Stmt::Break]),
            ),
            _ => {}
        }
        self.visible.pop();
        Stmt::Loop {
            var,
            start: (!is_kept).then_some(start),
            test,
            step,
            tests_first: self.rng.u32(..12) > 0,
            body,
        }
    }
}

impl Nest {
    pub fn new(seed: u64) -> Nest {
        let has_two_sizes = seed % 10 == 9;
        let mut generator = Generator {
            rng: Rng::with_seed(seed),
            visible: if has_two_sizes { vec![0, 1] } else { vec![0] },
        };
        let levels = generator.pick(&[1, 2, 2, 2, 2, 3, 3]);
        let language =
            generator.pick(&[Language::C, Language::C, Language::Python, Language::Rust]);
        Nest {
            language,
            has_two_sizes,
            body: vec![generator.repetition(0, levels)],
        }
    }

    pub fn text(&self) -> String {
        let mut lines = vec![self.declaration(KEPT, &Expr::Number(0))];
        self.print(&self.body, 0, &mut lines);
        lines.join("\n")
    }

    fn declaration(&self, var: usize, value: &Expr) -> String {
        format!(
            "{}{} = {};",
            ["long ", "", "let mut "][self.language as usize],
            NAMES[var],
            self.show(value)
        )
    }

    fn show(&self, expr: &Expr) -> String {
        match expr {
            Expr::Number(number) => number.to_string(),
            Expr::Var(var) => NAMES[*var].into(),
            Expr::Op(a, name @ ("min" | "max"), b) => {
                format!("{name}({}, {})", self.show(a), self.show(b))
            }
            Expr::Op(a, mark, b) => {
                let mark = match (self.language, *mark) {
                    (Language::Python, "/") => "//",
                    (Language::Python, "&&") => "and",
                    (Language::Python, "||") => "or",
                    (_, mark) => mark,
                };
                format!("({} {mark} {})", self.show(a), self.show(b))
            }
        }
    }

    fn print(&self, body: &[Stmt], depth: usize, lines: &mut Vec<String>) {
        let (margin, is_python) = ("    ".repeat(depth), self.language == Language::Python);
        let (open, close) = if is_python { (":", "") } else { (" {", "}") };
        for stmt in body {
            match stmt {
                Stmt::Work => lines.push(format!("{margin}count += 1;")),
                Stmt::Break => lines.push(format!("{margin}break;")),
                Stmt::If(test, body) => {
                    lines.push(format!("{margin}if {}{open}", self.show(test)));
                    self.print(body, depth + 1, lines);
                    lines.push(format!("{margin}{close}"));
                }
                Stmt::Loop {
                    var,
                    start,
                    test,
                    step,
                    tests_first,
                    body,
                } => {
                    lines.extend(
                        start
                            .iter()
                            .map(|start| format!("{margin}{}", self.declaration(*var, start))),
                    );
                    let test = self.show(test);
                    lines.push(format!(
                        "{margin}while {}{open}",
                        if *tests_first { &test } else { "(1 < 2)" }
                    ));
                    self.print(body, depth + 1, lines);
                    lines.push(format!(
                        "{margin}    {} = {};",
                        NAMES[*var],
                        self.show(step)
                    ));
                    lines.extend(
                        (!tests_first)
                            .then(|| format!("{margin}    if ({test} == 0){open} break; {close}")),
                    );
                    lines.push(format!("{margin}{close}"));
                }
            }
        }
    }

    /// How often the work ran, and whether the run reached the end. `None` if it divided by 0.
    pub fn run(&self, n: u64, m: u64) -> Option<(u64, bool)> {
        let mut machine = Machine {
            values: [n.into(), m.into(), 0, 0, 0, 0, 0],
            floors: self.language == Language::Python,
            count: 0,
            steps: 0,
        };
        match machine.run(&self.body) {
            Ok(_) => Some((machine.count, true)),
            Err(Halt::TooLong) => Some((machine.count, false)),
            Err(Halt::DividedByZero) => None,
        }
    }
}

enum Halt {
    TooLong,
    DividedByZero,
}

struct Machine {
    values: [i128; NAMES.len()],
    floors: bool,
    count: u64,
    steps: u64,
}

impl Machine {
    fn value(&self, expr: &Expr) -> Result<i128, Halt> {
        let (a, mark, b) = match expr {
            Expr::Number(number) => return Ok(*number),
            Expr::Var(var) => return Ok(self.values[*var]),
            Expr::Op(a, "&&", b) => return Ok((self.value(a)? != 0 && self.value(b)? != 0).into()),
            Expr::Op(a, "||", b) => return Ok((self.value(a)? != 0 || self.value(b)? != 0).into()),
            Expr::Op(a, mark, b) => (self.value(a)?, *mark, self.value(b)?),
        };
        let quotient = || {
            let truncated = a.checked_div(b).ok_or(Halt::DividedByZero)?;
            Ok(truncated - i128::from(self.floors && a % b != 0 && (a < 0) != (b < 0)))
        };
        Ok(match mark {
            "+" => a.checked_add(b).ok_or(Halt::TooLong)?,
            "-" => a.checked_sub(b).ok_or(Halt::TooLong)?,
            "*" => a.checked_mul(b).ok_or(Halt::TooLong)?,
            "/" => quotient()?,
            "%" => a - b * quotient()?,
            "min" => a.min(b),
            "max" => a.max(b),
            _ => (mark.contains('<') && a < b
                || mark.contains('>') && a > b
                || if mark == "!=" {
                    a != b
                } else {
                    mark.contains('=') && a == b
                })
            .into(),
        })
    }

    /// Says whether a `break` was met.
    fn run(&mut self, body: &[Stmt]) -> Result<bool, Halt> {
        for stmt in body {
            match stmt {
                Stmt::Work => self.count += 1,
                Stmt::Break => return Ok(true),
                Stmt::If(test, body) if self.value(test)? != 0 && self.run(body)? => {
                    return Ok(true);
                }
                Stmt::If(..) => {}
                Stmt::Loop {
                    var,
                    start,
                    test,
                    step,
                    tests_first,
                    body,
                } => {
                    self.values[*var] = self.value(start.as_ref().unwrap_or(&Expr::Var(*var)))?;
                    let mut skips_test = !tests_first;
                    while (std::mem::take(&mut skips_test) || self.value(test)? != 0)
                        && !self.run(body)?
                    {
                        self.values[*var] = self.value(step)?;
                        self.steps += 1;
                        if self.steps > STEP_LIMIT {
                            return Err(Halt::TooLong);
                        }
                    }
                }
            }
        }
        Ok(false)
    }
}
