//! A question's code, before it has a language.
//!
//! Expressions are text as C has it. No number in them is ever negative, so they mean the same in
//! Rust's `usize`, and with Python's `//`. A field follows a dot, `GRAPH` passes the graph on, and
//! `&` stands before an array that the function has made and passes on.

/// A function that adds up its work in `count`, and returns that.
pub(crate) struct Function {
    pub name: &'static str,
    pub input: Input,
    /// The parameters after those of the input.
    pub more: &'static [Parameter],
    /// It returns at once if n is at most this.
    pub base_case: Option<u32>,
    pub body: Vec<Statement>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Input {
    /// A number `n`.
    Number,
    /// An array `a` of n numbers.
    Array,
    /// Such an array, and a number `key`.
    ArrayAndKey,
    /// The `head` of a list, whose nodes have a `key` and a `next`.
    List,
    /// A tree `t`, whose nodes have a `key`, a `left` and a `right`. It returns at once if that is empty.
    Tree,
    /// A graph `adj` of n vertices, as adjacency lists.
    Lists,
    /// The same, as a matrix of zeros and ones.
    Matrix,
}

#[derive(Clone, Copy)]
pub(crate) enum Parameter {
    Number(&'static str),
    /// An array of numbers that the function may change.
    Array(&'static str),
}

impl Function {
    /// One that is called `f`.
    pub fn new(input: Input, body: impl Into<Vec<Statement>>) -> Function {
        Function {
            name: "f",
            input,
            more: &[],
            base_case: None,
            body: body.into(),
        }
    }

    pub fn named(self, name: &'static str) -> Function {
        Function { name, ..self }
    }

    pub fn with(self, more: &'static [Parameter]) -> Function {
        Function { more, ..self }
    }
}

#[derive(Clone)]
pub(crate) enum Statement {
    /// A variable and its first value.
    Let(&'static str, String),
    /// The same, for one that never changes.
    Fix(&'static str, String),
    /// An assignment, such as `i += 2`.
    Set(String),
    /// Goes up from `from` while the counter is below `to`.
    Range {
        counter: &'static str,
        from: String,
        to: String,
        stride: u32,
        body: Vec<Statement>,
    },
    /// C's `for`, which is a `while` in a language without one.
    For {
        counter: &'static str,
        from: String,
        test: String,
        step: String,
        body: Vec<Statement>,
    },
    While(String, Vec<Statement>),
    /// Takes this cursor through the list that starts at this node.
    Walk(&'static str, &'static str, Vec<Statement>),
    /// Runs with each neighbor `v` of the vertex `u`.
    Neighbors(Vec<Statement>),
    /// An array of so many zeros, which lasts to the end of its block.
    Array(&'static str, String),
    If(String, Vec<Statement>, Vec<Statement>),
    Break,
    /// Returns `count`.
    Return,
}

pub(crate) fn work() -> Statement {
    set("count += 1")
}

pub(crate) fn set(assignment: impl Into<String>) -> Statement {
    Statement::Set(assignment.into())
}

pub(crate) fn variable(name: &'static str, value: impl ToString) -> Statement {
    Statement::Let(name, value.to_string())
}

pub(crate) fn range(
    counter: &'static str,
    from: impl ToString,
    to: impl ToString,
    stride: u32,
    body: impl Into<Vec<Statement>>,
) -> Statement {
    Statement::Range {
        counter,
        from: from.to_string(),
        to: to.to_string(),
        stride,
        body: body.into(),
    }
}

/// In `test` and `step`, `@` stands for the counter.
pub(crate) fn repeat(
    counter: &'static str,
    from: impl ToString,
    test: &str,
    step: &str,
    body: impl Into<Vec<Statement>>,
) -> Statement {
    Statement::For {
        counter,
        from: from.to_string(),
        test: test.replace('@', counter),
        step: step.replace('@', counter),
        body: body.into(),
    }
}

pub(crate) fn as_long_as(test: impl Into<String>, body: impl Into<Vec<Statement>>) -> Statement {
    Statement::While(test.into(), body.into())
}

pub(crate) fn when(test: impl Into<String>, then: impl Into<Vec<Statement>>) -> Statement {
    Statement::If(test.into(), then.into(), Vec::new())
}

pub(crate) fn walk(
    cursor: &'static str,
    from: &'static str,
    body: impl Into<Vec<Statement>>,
) -> Statement {
    Statement::Walk(cursor, from, body.into())
}
