//! The one tree that every language is parsed into.
//!
//! Everything that can run is in it. Only what has no effect on a run is left out: comments,
//! modifiers, annotations, prototypes, generic parameters and declarations of types without code.
//! Names are not resolved and nothing is known of the library: `range(n)` and `len(a)` are calls.

use std::collections::BTreeSet;
use std::fmt;

use crate::Span;

#[derive(Clone, Debug)]
pub struct Tree {
    pub language: Language,
    /// The top level, in the order of the text. Namespaces and modules are flattened into it.
    pub body: Vec<Stmt>,
    /// How the text was read, where there was a choice. Each is a sentence for the reader.
    pub remarks: BTreeSet<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    /// A fragment with nothing in it that tells C, C++ and Java apart.
    CFamily,
    /// C or C++.
    Cpp,
    Java,
    /// JavaScript or TypeScript.
    JavaScript,
    Python,
    Rust,
    Pseudocode,
}

impl fmt::Display for Language {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Language::CFamily => "C, C++ or Java",
            Language::Cpp => "C or C++",
            Language::Java => "Java",
            Language::JavaScript => "JavaScript or TypeScript",
            Language::Python => "Python",
            Language::Rust => "Rust",
            Language::Pseudocode => "pseudocode",
        })
    }
}

#[derive(Clone, Debug)]
pub struct Stmt {
    pub kind: StmtKind,
    /// Without the closing semicolon.
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum StmtKind {
    /// Also Python's `x = 1`. An empty statement, `pass` and a docstring give no statement at all.
    Expr(Expr),
    /// `int i = 0, j` is two of these.
    Declare(Box<Declaration>),
    /// A scope. `break label` leaves one that has a label. Python's `with a as b:` is a block
    /// that starts with `b = a`.
    Block {
        label: Option<String>,
        body: Vec<Stmt>,
    },
    /// `else if` is an `If` alone in `otherwise`.
    If {
        test: Expr,
        then: Vec<Stmt>,
        otherwise: Vec<Stmt>,
    },
    Loop(Box<Loop>),
    /// `switch` or `match`. The first arm that matches runs; `default` only if no other does.
    Switch {
        subject: Expr,
        arms: Vec<Arm>,
        /// Whether a `break` without a label leaves it, as in C, and not the loop around it.
        takes_break: bool,
    },
    Break(Option<String>),
    Continue(Option<String>),
    /// The last expression of a Rust function is one too, moved into the branches that give it.
    Return(Option<Expr>),
    /// `throw` or `raise`.
    Throw(Option<Expr>),
    /// Python's `else` part is at the end of `body`.
    Try {
        body: Vec<Stmt>,
        handlers: Vec<Handler>,
        finally: Vec<Stmt>,
    },
    Goto(String),
    /// A place for a `goto`. It also stands before a labelled loop if some `goto` names it.
    Label(String),
    Function(Box<Function>),
    Class(Box<Class>),
    /// Python's `global` and `nonlocal`: these names belong to an outer scope.
    Outer(Vec<String>),
    /// `name` now stands for `path`: `from heapq import heappush as push` gives `push` and
    /// `["heapq", "heappush"]`. Only Python's imports and Rust's renaming `use` are kept.
    /// `from numpy import *` gives `*` and `["numpy"]`.
    Import {
        name: String,
        path: Vec<String>,
    },
    /// A step of pseudocode in plain words, such as `sort the edges by weight`. Its cost and its
    /// effects are not known. What can be said in code is not left as words: `exchange a with b`
    /// is `(a, b) = (b, a)`, `print x` is a call, `append x to L` is `L.append(x)`, and
    /// `let B[1..n] be a new array` is a declaration with an [`ExprKind::NewArray`].
    Words,
    /// `…` or `...` where a statement should be: work that was left out.
    Elided,
}

#[derive(Clone, Debug)]
pub struct Declaration {
    pub pattern: Pattern,
    /// `None` for `auto`, `var` and a bare `let`.
    pub ty: Option<Type>,
    /// `vector<int> v(n, 0)` has an [`ExprKind::New`] here, `int a[n]` an [`ExprKind::NewArray`],
    /// and `int j{0}` a plain `0`. C++'s `vector<int> v;` has nothing.
    pub value: Option<Expr>,
    pub storage: Storage,
    /// `const`, `final` or `constexpr`.
    pub is_constant: bool,
    /// C++'s `auto& row` or `int& k`: another name for the value, and not a copy.
    pub is_reference: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    /// Lives until the end of its block. For a field: one for each object.
    Block,
    /// JavaScript's `var`: one variable for the whole function.
    Function,
    /// `static`: set once for the whole program.
    Static,
}

#[derive(Clone, Debug)]
pub struct Loop {
    pub label: Option<String>,
    /// From the keyword to the end of the header: `for (i = 0; i < n; i++)`, `while i < n`.
    pub header: Span,
    pub form: LoopForm,
    pub body: Vec<Stmt>,
    /// Python's `else`, which runs unless a `break` left the loop.
    pub otherwise: Vec<Stmt>,
}

#[derive(Clone, Debug)]
#[expect(clippy::large_enum_variant, reason = "a loop is boxed as a whole")]
pub enum LoopForm {
    /// C's `for`, any `while`, and Rust's `loop`, which has no test.
    While {
        start: Vec<Stmt>,
        test: Option<Expr>,
        step: Vec<Stmt>,
    },
    /// Goes round again while this holds. `repeat … until c` has `!c`.
    DoWhile(Expr),
    /// Pseudocode's `for i ← 1 to n` and `repeat n times` go over an [`ExprKind::Range`].
    /// JavaScript's `for (k in o)` goes over `Object.keys(o)`.
    Each {
        /// Its `value` is `None`.
        item: Declaration,
        sequence: Expr,
    },
}

#[derive(Clone, Debug)]
pub struct Arm {
    /// Any of these. Empty for `default`.
    pub patterns: Vec<Pattern>,
    pub guard: Option<Expr>,
    pub body: Vec<Stmt>,
    /// Whether the next arm's body runs after this one, as in C.
    pub falls_through: bool,
}

#[derive(Clone, Debug)]
pub struct Handler {
    /// The name given to what was thrown.
    pub name: Option<String>,
    pub body: Vec<Stmt>,
}

#[derive(Clone, Debug)]
pub enum Pattern {
    Name(String),
    /// `_` in a Rust pattern or a Python `case`, or a parameter without a name.
    Ignore,
    /// `(a, b)` or `[a, b]`.
    Items(Vec<Pattern>),
    /// `*rest`, `...rest` or `..` among items.
    Rest(Option<String>),
    /// `Some(x)`, `None`, `Point { x, y }`, or JavaScript's `{ x, y }`, whose `name` is empty.
    /// Fields without names are called `0`, `1`, ….
    Record {
        name: String,
        fields: Vec<(String, Pattern)>,
    },
    /// A constant to be equal to, or an [`ExprKind::Range`] to be in.
    Value(Expr),
    /// `a | b` inside another pattern.
    Either(Vec<Pattern>),
}

#[derive(Clone, Debug)]
pub struct Function {
    /// Empty for a closure. A constructor keeps its own: `Row`, `__init__` or `constructor`.
    pub name: String,
    /// The name, or the whole of a closure.
    pub span: Span,
    /// Without the receiver: Python's and Rust's `self` is not here, and is [`ExprKind::This`].
    pub parameters: Vec<Parameter>,
    pub returns: Option<Type>,
    /// A closure that is one expression has one `Return`. C++'s `: size(n)` is `this.size = n`.
    pub body: Vec<Stmt>,
    pub role: FunctionRole,
    /// Python's decorators, such as `lru_cache(None)` or `functools.cache`, outermost first.
    /// `staticmethod`, `classmethod` and `property` are in `role` instead.
    pub decorators: Vec<Expr>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FunctionRole {
    /// It has no receiver: a free function, a closure or a static method.
    Plain,
    Method,
    Constructor,
    /// It runs without a call by its name: a getter or setter, a destructor, `operator<`,
    /// `__eq__`, or Java's `static { … }`.
    Implicit,
}

#[derive(Clone, Debug)]
pub struct Parameter {
    pub pattern: Pattern,
    pub span: Span,
    pub ty: Option<Type>,
    pub default: Option<Expr>,
    /// C++'s `&`, Rust's `&` and `&mut`, or Pascal's `var`.
    pub is_reference: bool,
    /// `*args`, `**named`, `...rest` or `int... xs`.
    pub is_variadic: bool,
}

/// Also a struct, an interface, an enum, a record or a trait. A Rust `impl` and C++'s
/// `void Stack::push(…) {…}` are merged into the class of that name.
#[derive(Clone, Debug)]
pub struct Class {
    pub name: String,
    pub bases: Vec<String>,
    /// Fields are `Declare`, methods `Function`, and inner classes `Class`. Python allows any
    /// statement. The constants of an enum are static fields.
    pub members: Vec<Stmt>,
}

/// A declared type. `typedef`, `using` and `type` aliases are already replaced.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Type {
    /// The last part of its path, as written: `vector`, `HashMap`, `str`, `list`, `usize`. C's
    /// several words are joined by spaces: `unsigned long long`. A tuple is called `tuple`, a
    /// function type `fn`, and one that is neither of these nor named (`A | B`) `any`.
    Named { name: String, arguments: Vec<Type> },
    /// `int[]`, `int a[]`, `[i32]` or `[i32; 4]`.
    Array(Box<Type>),
    /// C's `T*` and Rust's raw pointers. References are not types here: see `is_reference`.
    Pointer(Box<Type>),
}

#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum ExprKind {
    /// At most 2⁶⁴.
    Whole(i128),
    /// A floating-point literal, as a numerator and a denominator: `1e9`, `0.5`.
    Decimal(i128, i128),
    /// A number too large or too fine for those, or pseudocode's `∞`.
    Extreme(f64),
    Bool(bool),
    /// `null`, `nullptr`, `NULL`, `None`, `nil`, `undefined` or Rust's `()`.
    Null,
    /// Only in the languages that have characters; elsewhere `'a'` is `Text`.
    Char(char),
    /// With its escapes resolved.
    Text(String),
    /// An f-string or a template string: its `Text` and the expressions between, in order.
    Template(Vec<Expr>),
    /// `std::` is dropped. Any other path is a `Member`: `Vec::new`, `Math.max`.
    Name(String),
    /// `this` or `self`. `super` is a `Name`.
    This,
    /// `a.b`, `a->b`, `a::b`, `a?.b`, or Rust's `a.0`.
    Member(Box<Expr>, String),
    /// Pseudocode's `A[i, j]` is `A[i][j]`.
    Index(Box<Expr>, Box<Expr>),
    /// Python's `a[i:j:k]`, Rust's `a[i..j]` and pseudocode's `A[i..j]`.
    Slice(Box<Expr>, Box<Range>),
    /// Rust's `a..b`, and pseudocode's `a to b`.
    Range(Box<Range>),
    /// A method call's callee is a `Member`. A Rust macro's is a `Name` that ends in `!`.
    /// `⌊x⌋`, `⌈x⌉`, `|x|` and `√x` call `floor`, `ceil`, `len` and `sqrt`. `sizeof`, `typeof`,
    /// `assert`, `del` and `delete` are calls to those names, and a type as their argument is a
    /// `Name`. `collect::<HashSet<_>>()` is the call inside a `Cast`.
    Call(Box<Expr>, Vec<Argument>),
    /// `new T(…)`, C++'s `vector<int>(n)`, or Rust's `T { x: 1 }`, whose arguments have names.
    /// Python's `Row(n)` and Rust's `Vec::new()` are calls.
    New(Type, Vec<Argument>),
    /// `new int[n][m]`, C's `int a[n][m]`, or Rust's `vec![x; n]` and `[x; n]`.
    NewArray {
        /// What is left of the type when the dimensions in `lengths` are taken off.
        item: Option<Type>,
        lengths: Vec<Expr>,
        /// The value of every item; C's `= {0}` gives 0.
        fill: Option<Box<Expr>>,
    },
    /// `[a, b]`, `vec![a, b]`, `new int[] {a, b}`, or C's `{a, b}`, which may also be a struct.
    List(Vec<Expr>),
    Tuple(Vec<Expr>),
    Set(Vec<Expr>),
    /// A dictionary, or a JavaScript object, whose plain keys are `Text`. An entry that is
    /// spread in has a `Spread` for its key and `Null` for its value.
    Map(Vec<(Expr, Expr)>),
    /// `*a`, `**a` or `...a`, among arguments or items.
    Spread(Box<Expr>),
    Comprehension(Box<Comprehension>),
    Closure(Box<Function>),
    Unary(Unary, Box<Expr>),
    /// `a < b < c` in Python and pseudocode is `a < b && b < c`.
    Binary(Binary, Box<Expr>, Box<Expr>),
    /// `target = value`, or `target += value` with an operator. The target may be a `Tuple` or a
    /// `List`. `i = j = 0` nests to the right.
    Assign {
        target: Box<Expr>,
        operator: Option<Binary>,
        value: Box<Expr>,
    },
    /// `++` (`by` is 1) or `--` (−1). A prefix gives the new value.
    Step {
        target: Box<Expr>,
        by: i8,
        is_prefix: bool,
    },
    /// The test, then the two values.
    Conditional(Box<Expr>, Box<Expr>, Box<Expr>),
    Cast(Type, Box<Expr>),
    /// C's comma. Where it is a whole statement or the step of a `for`, it is several statements.
    Sequence(Vec<Expr>),
    /// Rust's `let Some(x) = e` as a test, or `instanceof`. It binds its names in the enclosing
    /// scope. `let … else { … }` is an `If` on its negation.
    Matches(Box<Expr>, Box<Pattern>),
    /// Statements where a value is needed: Rust's blocks, `match`, `loop` and `return`, or Java's
    /// `switch`. Its value is that of the last statement run, if that is a [`StmtKind::Expr`];
    /// `break value` is that statement and then a `Break`.
    Block(Vec<Stmt>),
    /// `yield`, which makes its function a generator. `yield from a` yields a `Spread`.
    Yield(Option<Box<Expr>>),
    /// A test or a value of pseudocode in plain words: `there is an unvisited vertex`.
    Words,
}

#[derive(Clone, Debug)]
pub struct Argument {
    /// Python's `key=…`.
    pub name: Option<String>,
    pub value: Expr,
}

#[derive(Clone, Debug)]
pub struct Range {
    pub start: Option<Expr>,
    pub end: Option<Expr>,
    /// `downto` has −1, or the negation of its `by`.
    pub step: Option<Expr>,
    pub includes_end: bool,
}

#[derive(Clone, Debug)]
pub struct Comprehension {
    pub makes: Collection,
    /// For a map, a `Tuple` of the key and the value.
    pub item: Expr,
    /// Outermost first.
    pub clauses: Vec<Clause>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Collection {
    List,
    Set,
    Map,
    /// Runs only as far as its items are asked for.
    Generator,
}

#[derive(Clone, Debug)]
pub enum Clause {
    For {
        header: Span,
        pattern: Pattern,
        sequence: Expr,
    },
    If(Expr),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unary {
    Negate,
    /// Rust's `!` is always this.
    Not,
    Complement,
    /// `&x`, and Rust's `&mut x`.
    AddressOf,
    /// Rust's `&x`, through which nothing can be changed.
    Borrow,
    Dereference,
    /// Rust's `x?`, which may return from the function.
    Propagate,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binary {
    Add,
    Subtract,
    Multiply,
    /// `/`, whatever the language makes of it: Python, JavaScript and pseudocode do not round.
    Divide,
    /// Python's `//` and pseudocode's `div`.
    FloorDivide,
    /// `%` or `mod`, with the language's own rule for signs.
    Remainder,
    /// `**`, a superscript, or pseudocode's `^`.
    Power,
    /// Python's `@`.
    MatrixMultiply,
    ShiftLeft,
    /// Also `>>>`. C++'s `cin >> n` is this too.
    ShiftRight,
    /// Also pseudocode's `∩`.
    BitAnd,
    /// Also pseudocode's `∪`.
    BitOr,
    BitXor,
    And,
    Or,
    /// JavaScript's `??`.
    OrIfNull,
    /// Also `===`, and pseudocode's `=` in a test.
    Equal,
    NotEqual,
    /// Python's `is`. `is not` and `not in` are inside a [`Unary::Not`].
    Is,
    /// The item is on the left.
    In,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}
