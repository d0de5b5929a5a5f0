//! Gives a syntax tree its meaning, as a [`Program`] of counters and costs.
//!
//! Every construct of the tree is matched by name. Each one gets a cost, or leaves a mark that
//! makes the answer unknown: a `Stop` where control is not followed, an `Opaque` value where only
//! that value is not. Calls to pasted code run in place. A collection is followed as its length.
//!
//! A *slot* is a variable or a field. It holds a number and points at an *object*, since code
//! without types does not say which of the two it means. This layer never sees a token.

mod assign;
mod builtin;
mod call;
mod class;
mod entry;
mod expression;
mod hidden;
mod inline;
mod instance;
mod lengths;
mod literal;
mod loops;
mod new_keys;
mod number;
mod object;
mod operator;
mod parameter;
mod pattern;
mod scope;
mod statement;
mod store;
mod stream;
mod types;
mod unshown;
mod value;
mod walk;

use std::collections::{BTreeMap, BTreeSet};

use complexity_syntax::tree::{self, Language, Tree};
use complexity_syntax::{Doubt, Span};

use self::inline::Frame;
use self::loops::Exits;
use self::new_keys::Insertion;
use self::object::{Lessons, Object, ObjectId};
use self::scope::{GLOBAL, Scope, ScopeId, Slot};
use crate::program::{Expr, Kind, Label, Program, Role, Site, SiteId, Stmt, Var, Variable};

pub(crate) use entry::lower;

/// The limit on the statements that are lowered, with each call's counted again.
const MAX_STATEMENTS: usize = 4000;
/// The limit on the expressions that are lowered, counted in the same way.
const MAX_EXPRESSIONS: usize = 40_000;
/// How deep statements, calls and expressions may nest together, which bounds the stack.
const MAX_DEPTH: usize = 128;
/// The label of the block that holds the whole program.
const END: Label = 0;
/// Stands for the counter in a stream that is not yet being walked.
const POSITION: Var = 0;
/// The length of a short piece of text, such as a printed number: 1, to within a constant factor.
const PIECE: Var = 1;

/// A stretch of code whose statements run in order, each once: not in a further branch or loop.
type Region = usize;

/// A site's start and end, the address of its node, and whether it is a loop or a library call.
type SiteKey = (usize, usize, usize, bool, bool);

struct Lowerer<'a> {
    text: &'a str,
    language: Language,
    /// The top level of the text.
    source: &'a [tree::Stmt],
    /// Every class of the text, at any depth.
    classes: Vec<&'a tree::Class>,
    program: Program,
    /// The statements of the block that is being built.
    out: Vec<Stmt>,
    lessons: Lessons,
    /// The first reason to turn the text away. Nothing is lowered after it.
    refusal: Option<Doubt>,

    objects: Vec<Object<'a>>,
    /// Pairs that may be one object, so that a change to either is a change to both.
    aliases: Vec<(ObjectId, ObjectId)>,
    insertions: Vec<Insertion>,
    slots: Vec<Slot>,
    scopes: Vec<Scope<'a>>,
    scope: ScopeId,
    region: Region,

    exits: Vec<Exits<'a>>,
    frames: Vec<Frame<'a>>,
    /// The pasted functions that have been called, by where their names start.
    reached: BTreeSet<usize>,
    /// The first call to code that is neither pasted nor in the library.
    first_unshown: Option<Span>,
    /// The names of all such code.
    unshown: BTreeSet<String>,
    /// A function that is called twice has one site for each statement, not two.
    known_sites: BTreeMap<SiteKey, SiteId>,
    /// Whether some value that is written out stands for a size already.
    has_sample: bool,
    loop_depth: usize,
    try_depth: usize,
    depth: usize,
    statements: usize,
    expressions: usize,
    /// Labels and regions are numbered together.
    last_number: usize,
}

impl<'a> Lowerer<'a> {
    fn new(tree: &'a Tree, text: &'a str, lessons: Lessons) -> Lowerer<'a> {
        let mut lowerer = Lowerer {
            text,
            language: tree.language,
            source: &tree.body,
            classes: class::all_in(&tree.body),
            program: Program {
                remarks: tree.remarks.clone(),
                variables: vec![Variable::default(); 2],
                rough: Some(PIECE),
                ..Program::default()
            },
            out: Vec::new(),
            lessons,
            refusal: None,
            objects: Vec::new(),
            aliases: Vec::new(),
            insertions: Vec::new(),
            slots: Vec::new(),
            scopes: vec![Scope::global()],
            scope: GLOBAL,
            region: 0,
            exits: Vec::new(),
            frames: Vec::new(),
            reached: BTreeSet::new(),
            first_unshown: None,
            unshown: BTreeSet::new(),
            known_sites: BTreeMap::new(),
            has_sample: false,
            loop_depth: 0,
            try_depth: 0,
            depth: 0,
            statements: 0,
            expressions: 0,
            last_number: END,
        };
        lowerer.set(PIECE, Expr::Number(1));
        lowerer
    }

    fn emit(&mut self, kind: Kind) {
        self.out.push(kind.into());
    }

    fn set(&mut self, var: Var, value: Expr) {
        self.emit(Kind::Assign(var, value));
    }

    /// Marks something that control cannot be followed through.
    fn stop(&mut self, span: &Span, reason: impl Into<String>) {
        self.program.has_unread_step = true;
        self.emit(Kind::Stop(Doubt::new(span, reason)));
    }

    fn refuse(&mut self, span: &Span, reason: impl Into<String>) {
        self.refusal.get_or_insert(Doubt::new(span, reason));
    }

    fn remark(&mut self, sentence: impl Into<String>) {
        self.program.remarks.insert(sentence.into());
    }

    /// The statements that `fill` emits, which are a region of their own, and its result.
    fn collect<T>(&mut self, fill: impl FnOnce(&mut Self) -> T) -> (Vec<Stmt>, T) {
        let (outer, region) = (std::mem::take(&mut self.out), self.region);
        self.region = self.next_number();
        let result = fill(self);
        self.region = region;
        (std::mem::replace(&mut self.out, outer), result)
    }

    /// Emits what `fill` does, to run only if `test` holds.
    fn when(&mut self, test: Expr, fill: impl FnOnce(&mut Self)) {
        let (then, ()) = self.collect(fill);
        self.emit(Kind::If(test, then, Vec::new()));
    }

    /// Emits a block, which a jump to the label that `fill` is given leaves.
    fn block<T>(&mut self, fill: impl FnOnce(&mut Self, Label) -> T) -> T {
        let label = self.next_number();
        let (body, result) = self.collect(|this| fill(this, label));
        self.emit(Kind::Block(label, body));
        result
    }

    /// Lowers something only to learn from it, and gives its statements instead of emitting them.
    fn rehearse<T>(&mut self, fill: impl FnOnce(&mut Self) -> T) -> (Vec<Stmt>, T) {
        let (sites, costs) = (self.program.sites.len(), self.program.costs.len());
        let outer = std::mem::take(&mut self.out);
        let result = fill(self);
        self.program.sites.truncate(sites);
        self.program.costs.truncate(costs);
        self.known_sites.retain(|_, site| *site < sites);
        (std::mem::replace(&mut self.out, outer), result)
    }

    fn next_number(&mut self) -> usize {
        self.last_number += 1;
        self.last_number
    }

    fn new_variable(&mut self, name: &str) -> Var {
        self.program.variables.push(Variable {
            name: name.into(),
            ..Variable::default()
        });
        self.program.variables.len() - 1
    }

    /// Says that no value of `var` can be trusted, wherever it is read.
    fn distrust(&mut self, var: Var, doubt: Doubt) {
        self.program.variables[var].untrusted.get_or_insert(doubt);
    }

    /// The value as it is now, whatever is assigned later.
    fn keep(&mut self, value: Expr) -> Expr {
        if matches!(value, Expr::Number(_) | Expr::Opaque(_)) {
            return value;
        }
        let var = self.new_variable("");
        self.set(var, value);
        Expr::Var(var)
    }

    /// The statements of one macro share a span, so a site is also known by the `node` that it is for.
    fn site<Node>(&mut self, span: &Span, node: Option<&Node>, role: Role) -> SiteId {
        let address = node.map_or(0, |node| std::ptr::from_ref(node).addr());
        let key = (
            span.start,
            span.end,
            address,
            role.is_loop(),
            role == Role::Library,
        );
        let sites = &mut self.program.sites;
        let site = *self.known_sites.entry(key).or_insert_with(|| {
            sites.push(Site {
                span: span.clone(),
                role,
                is_in_loop: false,
                doubt: None,
            });
            sites.len() - 1
        });
        sites[site].is_in_loop |= self.loop_depth > 0 || role == Role::Loop;
        site
    }

    /// Counts one run of the work at `span`.
    fn count_work(&mut self, span: &Span) {
        let site = self.site(span, None::<&()>, Role::Work);
        self.emit(Kind::Count(site));
    }

    /// Whether a variable belongs to its whole function, and comes to be by being assigned.
    fn has_function_scope(&self) -> bool {
        matches!(self.language, Language::Python | Language::Pseudocode)
    }

    fn may_be_cpp(&self) -> bool {
        matches!(self.language, Language::Cpp | Language::CFamily)
    }
}
