//! Writes a function in each of the four languages.

use crate::function::{Function, Input, Parameter, Statement, range, set, when};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Language {
    C,
    Java,
    Python,
    Rust,
}

use Language::{C, Java, Python, Rust};

impl Language {
    /// What follows the opening fence of Markdown.
    pub(crate) fn tag(self) -> &'static str {
        match self {
            C => "c",
            Java => "java",
            Python => "python",
            Rust => "rust",
        }
    }

    /// C has no list that knows its own length, so its graphs are matrices.
    pub(crate) fn can_write(self, function: &Function) -> bool {
        self != C || function.input != Input::Lists
    }

    pub(crate) fn write(self, functions: &[Function]) -> String {
        let write = |function: &Function| {
            let mut listing = Listing {
                language: self,
                input: function.input,
                lines: Vec::new(),
                depth: 0,
            };
            listing.function(function);
            listing.lines.concat()
        };
        let node = functions.first().and_then(|first| self.node(first.input));
        Vec::from_iter(node.into_iter().chain(functions.iter().map(write))).join("\n")
    }

    /// The type that the input is made of, in a language that must declare it.
    fn node(self, input: Input) -> Option<String> {
        let links: &[&str] = match input {
            Input::List => &["next"],
            Input::Tree => &["left", "right"],
            _ => return None,
        };
        let each = |form: &str| String::from_iter(links.iter().map(|link| form.replace('@', link)));
        match self {
            C => Some(format!(
                "struct Node {{ int key;{} }};\n",
                each(" struct Node *@;")
            )),
            Java => Some(format!(
                "static class Node {{ int key;{} }}\n",
                each(" Node @;")
            )),
            Python => None,
            Rust => Some(format!(
                "struct Node {{ key: usize{} }}\n",
                each(", @: Option<Box<Node>>")
            )),
        }
    }

    fn signature(self, function: &Function) -> String {
        // In C, Java, Python and Rust.
        let forms = match function.input {
            Input::Number => ["int n", "int n", "n", "n: usize"],
            Input::Array => ["const int a[], int n", "int[] a", "a", "a: &[i32]"],
            Input::ArrayAndKey => [
                "const int a[], int n, int key",
                "int[] a, int key",
                "a, key",
                "a: &[i32], key: i32",
            ],
            Input::List => [
                "struct Node *head",
                "Node head",
                "head",
                "head: Option<&Node>",
            ],
            Input::Tree => ["struct Node *t", "Node t", "t", "t: Option<&Node>"],
            Input::Lists => ["", "int[][] adj", "adj", "adj: &[Vec<usize>]"],
            Input::Matrix => [
                "int n, int adj[n][n]",
                "int[][] adj",
                "adj",
                "adj: &[Vec<usize>]",
            ],
        };
        let mut parameters = String::from(forms[self as usize]);
        for parameter in function.more {
            let (name, forms) = match parameter {
                Parameter::Number(name) => (name, [", int @", ", int @", ", @", ", @: usize"]),
                Parameter::Array(name) => {
                    (name, [", int @[]", ", int[] @", ", @", ", @: &mut [usize]"])
                }
            };
            parameters += &forms[self as usize].replace('@', name);
        }
        let name = function.name;
        match self {
            C => format!("long {name}({parameters})"),
            Java => format!("static long {name}({parameters})"),
            Python => format!("def {name}({parameters})"),
            Rust => format!("fn {name}({parameters}) -> u64"),
        }
    }

    /// An expression or an assignment as this language spells it.
    fn spelled(self, text: &str) -> String {
        let changes: &[(&str, &str)] = match self {
            C => &[("GRAPH", "n, adj"), (", &", ", "), (".", "->")],
            Java => &[("GRAPH", "adj"), (", &", ", ")],
            Python => &[("GRAPH", "adj"), (", &", ", "), ("/", "//"), ("&&", "and")],
            Rust => &[
                ("GRAPH", "adj"),
                (", &", ", &mut "),
                (".next", ".next.as_deref()"),
                (".left", ".left.as_deref()"),
                (".right", ".right.as_deref()"),
            ],
        };
        changes
            .iter()
            .fold(text.into(), |text, (old, new)| text.replace(old, new))
    }
}

struct Listing {
    language: Language,
    input: Input,
    lines: Vec<String>,
    depth: usize,
}

impl Listing {
    fn function(&mut self, function: &Function) {
        let language = self.language;
        self.block(&language.signature(function), |this| {
            this.opening(function);
            if let Some(largest) = function.base_case {
                let heading = this.heading("if", &format!("n <= {largest}"));
                this.block(&heading, |this| this.simple("return 1"));
            }
            this.simple(match language {
                C | Java => "long count = 0",
                Python => "count = 0",
                Rust => "let mut count = 0",
            });
            this.statements(&function.body);
            match language {
                Rust => this.line("count"),
                C | Java | Python => this.statement(&Statement::Return),
            }
        });
    }

    /// Gives n its value, or leaves an empty tree.
    fn opening(&mut self, function: &Function) {
        let sized = match function.input {
            Input::Array | Input::ArrayAndKey => "a",
            // A search along the lists has no use for n.
            Input::Lists if function.more.is_empty() => "adj",
            Input::Matrix => "adj",
            Input::Tree => {
                return match self.language {
                    C => self.block("if (t == NULL)", |this| this.simple("return 0")),
                    Java => self.block("if (t == null)", |this| this.simple("return 0")),
                    Python => self.block("if t is None", |this| this.simple("return 0")),
                    Rust => self.simple("let Some(t) = t else { return 0 }"),
                };
            }
            Input::Number | Input::List | Input::Lists => return,
        };
        match self.language {
            C => {}
            Java => self.simple(&format!("int n = {sized}.length")),
            Python => self.simple(&format!("n = len({sized})")),
            Rust => self.simple(&format!("let n = {sized}.len()")),
        }
    }

    fn statements(&mut self, body: &[Statement]) {
        body.iter().for_each(|statement| self.statement(statement));
        for statement in body {
            if let (Statement::Array(name, _), C) = (statement, self.language) {
                self.simple(&format!("free({name})"));
            }
        }
    }

    fn walk(&mut self, cursor: &str, from: &str, body: &[Statement]) {
        let (start, heading, step) = match self.language {
            C => ("", "for (struct Node *@ = #; @ != NULL; @ = @.next)", ""),
            Java => ("", "for (Node @ = #; @ != null; @ = @.next)", ""),
            Python => ("@ = #", "while @ is not None", "@ = @.next"),
            Rust => (
                "let mut from_@ = #",
                "while let Some(@) = from_@",
                "from_@ = @.next",
            ),
        };
        let [start, heading, step] =
            [start, heading, step].map(|form| form.replace('@', cursor).replace('#', from));
        if !start.is_empty() {
            self.simple(&start);
        }
        self.block(&heading, |this| {
            this.statements(body);
            if !step.is_empty() {
                this.simple(&step);
            }
        });
    }

    fn neighbors(&mut self, body: &[Statement]) {
        if self.input == Input::Matrix {
            return self.statement(&range("v", 0, "n", 1, [when("adj[u][v] == 1", body)]));
        }
        let heading = match self.language {
            C | Java => "for (int v : adj[u])",
            Python => "for v in adj[u]",
            Rust => "for &v in &adj[u]",
        };
        self.block(heading, |this| this.statements(body));
    }

    fn array(&mut self, name: &str, length: &str) {
        self.simple(&match self.language {
            C => format!("int *{name} = calloc({length}, sizeof(int))"),
            Java => format!("int[] {name} = new int[{length}]"),
            Python if length.contains(' ') => format!("{name} = [0] * ({length})"),
            Python => format!("{name} = [0] * {length}"),
            Rust => format!("let mut {name} = vec![0; {length}]"),
        });
    }

    fn statement(&mut self, statement: &Statement) {
        match statement {
            Statement::Let(name, value) => self.declare("let mut", name, value),
            Statement::Fix(name, value) => self.declare("let", name, value),
            Statement::Set(assignment) => self.simple(&self.assignment(assignment)),
            Statement::Range {
                counter,
                from,
                to,
                stride,
                body,
            } => {
                let heading = self.range_heading(counter, from, to, *stride);
                self.block(&heading, |this| this.statements(body));
            }
            Statement::For {
                counter,
                from,
                test,
                step,
                body,
            } => match self.language {
                C | Java => {
                    let heading = self.for_heading(counter, from, test, step);
                    self.block(&heading, |this| this.statements(body));
                }
                Python | Rust => self.statements(&[
                    Statement::Let(counter, from.clone()),
                    Statement::While(test.clone(), [&body[..], &[set(step)]].concat()),
                ]),
            },
            Statement::While(test, body) => {
                self.block(&self.heading("while", test), |this| this.statements(body));
            }
            Statement::Walk(cursor, from, body) => self.walk(cursor, from, body),
            Statement::Neighbors(body) => self.neighbors(body),
            Statement::Array(name, length) => self.array(name, length),
            Statement::If(test, then, otherwise) => {
                self.block(&self.heading("if", test), |this| this.statements(then));
                if !otherwise.is_empty() {
                    let brace = self.lines.pop_if(|last| last.trim() == "}");
                    let heading = brace.map_or("else", |_| "} else");
                    self.block(heading, |this| this.statements(otherwise));
                }
            }
            Statement::Break => self.simple("break"),
            Statement::Return => self.simple("return count"),
        }
    }

    fn declare(&mut self, in_rust: &str, name: &str, value: &str) {
        self.simple(&match self.language {
            C | Java => format!("int {name} = {value}"),
            Python => format!("{name} = {value}"),
            Rust => format!("{in_rust} {name} = {value}"),
        });
    }

    /// C and Java write `i++`.
    fn assignment(&self, assignment: &str) -> String {
        match (self.language, assignment.split_once(' ')) {
            (C | Java, Some((name, "+= 1"))) => format!("{name}++"),
            (C | Java, Some((name, "-= 1"))) => format!("{name}--"),
            _ => assignment.into(),
        }
    }

    fn heading(&self, keyword: &str, test: &str) -> String {
        match self.language {
            C | Java => format!("{keyword} ({test})"),
            Python | Rust => format!("{keyword} {test}"),
        }
    }

    fn for_heading(&self, counter: &str, from: &str, test: &str, step: &str) -> String {
        let step = self.assignment(step);
        format!("for (int {counter} = {from}; {test}; {step})")
    }

    fn range_heading(&self, counter: &str, from: &str, to: &str, stride: u32) -> String {
        match (self.language, stride) {
            (C | Java, _) => {
                let (test, step) = (
                    format!("{counter} < {to}"),
                    format!("{counter} += {stride}"),
                );
                self.for_heading(counter, from, &test, &step)
            }
            (Python, 1) if from == "0" => format!("for {counter} in range({to})"),
            (Python, 1) => format!("for {counter} in range({from}, {to})"),
            (Python, _) => format!("for {counter} in range({from}, {to}, {stride})"),
            (Rust, 1) => format!("for {counter} in {from}..{to}"),
            (Rust, _) => format!("for {counter} in ({from}..{to}).step_by({stride})"),
        }
    }

    fn block(&mut self, heading: &str, fill: impl FnOnce(&mut Listing)) {
        let has_braces = self.language != Python;
        self.line(&format!("{heading}{}", if has_braces { " {" } else { ":" }));
        self.depth += 1;
        fill(self);
        self.depth -= 1;
        if has_braces {
            self.line("}");
        }
    }

    fn simple(&mut self, text: &str) {
        let end = if self.language == Python { "" } else { ";" };
        self.line(&format!("{text}{end}"));
    }

    fn line(&mut self, text: &str) {
        let text = self.language.spelled(text);
        self.lines
            .push(format!("{}{text}\n", "    ".repeat(self.depth)));
    }
}
