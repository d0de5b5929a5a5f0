//! Makes the counter's input, a [`Program`], from inlined code: a collection becomes its length, and
//! each call of the library becomes its cost.
//!
//! Two analyses come first: the `sorts` say which variables may hold one collection and of what
//! kind, and the `live_ranges` say which are sure to. One walk then writes the program, with its tests
//! put back in shape (`structure`). Last, the lengths of `rows` and the `new_keys` of sets are
//! settled. What is not followed leaves a mark: a `Stop` for control, an `Opaque` for a value.

mod conditions;
mod costs;
mod external;
mod live_ranges;
mod loops;
mod making;
mod new_keys;
mod numbers;
mod objects;
mod operations;
mod real;
mod rows;
mod sorts;
mod steps;
mod structure;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use complexity_syntax::tree::Language;
use complexity_syntax::{Diagnostic, Span};

use self::live_ranges::{LiveRanges, Position};
use self::new_keys::Insertion;
use self::real::{At, Number};
use self::sorts::{SortId, Sorts};
use crate::inline::{Flat, Origin};
use crate::machine::code::Var;
use crate::program::{self, Expr, Kind, Op, Program, Role, Site, SiteId, Stmt, Variable};

/// A variable of the program that is being written. A [`Var`] is one of the code.
type Slot = program::Var;

const ZERO: Expr = Expr::Number(0);
const ONE: Expr = Expr::Number(1);
/// The length of a short piece of text, such as a printed number: 1, to within a constant factor.
const PIECE: Slot = 0;

/// What the program has for one variable of the code.
#[derive(Clone, Default)]
struct Translation {
    number_slot: Option<Slot>,
    length_slot: Option<Slot>,
    /// Its value or its length as an expression, if that stays true while it is needed.
    number: Option<Number>,
    length: Option<Expr>,
    /// A test that holds just when it is not null.
    presence: Option<Expr>,
    /// For a counter that the text does not name, the value that its loop starts it from.
    start: Option<Expr>,
}

/// What a slot stands for.
#[derive(Clone, Copy)]
enum Meaning {
    Number(Var),
    Length(Var),
}

struct Writer<'a> {
    flat: &'a Flat,
    text: &'a str,
    language: Language,
    sorts: &'a Sorts,
    live_ranges: &'a LiveRanges,
    program: Program,
    /// The statements of the block that is being written.
    out: Vec<Stmt>,
    /// The step that is being read, and its place in the text.
    position: Position,
    span: Span,
    translations: Vec<Translation>,
    meanings: BTreeMap<Slot, Meaning>,
    /// The one length of all the rows of each sort.
    rows: BTreeMap<SortId, Slot>,
    insertions: Vec<Insertion>,
    /// A function that is called twice has one site for each statement, not two.
    sites: BTreeMap<(usize, usize, SiteKey), SiteId>,
    /// The sites of the loops around the step, and where each begins.
    loops: Vec<(SiteId, Position)>,
    /// The first call to code that is not shown.
    first_unshown: Option<Span>,
    /// The steps so far that may end a loop in a way that is not followed.
    may_end: Vec<Diagnostic>,
    /// The calls so far of code that is not shown.
    external_calls: Vec<Diagnostic>,
    /// The numbers whose digits are counted.
    numerals: Vec<Expr>,
    /// The steps of ranges that are not written as numbers.
    strides: Vec<Expr>,
}

/// What tells apart the sites at one place in the text.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum SiteKey {
    /// The statements of one macro share a span, so each goes by its step.
    Statement(usize),
    Loop,
    Library,
}

/// `span` is the place to blame if there is no statement to count.
pub(crate) fn program(flat: &Flat, language: Language, text: &str, span: &Span) -> Program {
    let sorts = Sorts::of(flat, language);
    let live_ranges = LiveRanges::of(flat, &sorts, language);
    let mut writer = Writer {
        flat,
        text,
        language,
        sorts: &sorts,
        live_ranges: &live_ranges,
        program: Program {
            remarks: flat.remarks.clone(),
            variables: vec![Variable::default()],
            rough: Some(PIECE),
            ..Program::default()
        },
        out: Vec::new(),
        position: 0,
        span: 0..0,
        translations: vec![Translation::default(); flat.locals.len()],
        meanings: BTreeMap::new(),
        rows: BTreeMap::new(),
        insertions: Vec::new(),
        sites: BTreeMap::new(),
        loops: Vec::new(),
        first_unshown: None,
        may_end: Vec::new(),
        external_calls: Vec::new(),
        numerals: Vec::new(),
        strides: Vec::new(),
    };
    writer.assign(PIECE, ONE);
    // Sizes get their letters in the order of their slots, and these come before the parameters.
    for &var in &flat.state {
        match sorts.kind_of(var) {
            Some(_) => writer.length_slot(var),
            None => writer.number_slot(var),
        };
    }
    flat.body.iter().for_each(|step| writer.step(step));
    writer.finish(span)
}

/// Whether `expr` is the same small number whatever the sizes are.
fn is_fixed(expr: &Expr) -> bool {
    !expr.is_opaque() && expr.reads().iter().all(|&slot| slot == PIECE)
}

/// Whether one of the `numbers` comes from a variable that is multiplied again and again.
fn is_multiplied_up(numbers: &[Expr], body: &[Stmt]) -> bool {
    let sources = program::with_sources(body, numbers.iter().flat_map(Expr::reads));
    program::flatten(body).into_iter().any(|kind| match kind {
        Kind::Assign(slot, value @ Expr::Binary(Op::Mul | Op::Pow, ..)) => {
            sources.contains(slot) && value.reads().contains(slot)
        }
        _ => false,
    })
}

/// Whether a negative number or a minus sign goes into one of the `numbers`.
fn is_negated(numbers: &[Expr], body: &[Stmt]) -> bool {
    let sources = program::with_sources(body, numbers.iter().flat_map(Expr::reads));
    let values = program::flatten(body)
        .into_iter()
        .filter_map(|kind| match kind {
            Kind::Assign(slot, value) if sources.contains(slot) => Some(value),
            _ => None,
        });
    let mut is_negated = false;
    for value in values.chain(numbers) {
        value.visit(&mut |part| {
            is_negated |= matches!(part, Expr::Number(..0))
                || matches!(part, Expr::Binary(Op::Sub, from, ..) if **from == ZERO);
        });
    }
    is_negated
}

impl Writer<'_> {
    fn finish(mut self, span: &Span) -> Program {
        let sites = &self.program.sites;
        if !sites.iter().any(|site| site.role.takes_time()) {
            let reason = "all the work is in this call, whose code is not shown; paste it too";
            self.program.uncosted = self
                .first_unshown
                .as_ref()
                .map(|span| Diagnostic::new(span, reason));
        }
        // Code that is all one expression has no statement to count, so it stands as one.
        if sites.iter().all(|site| site.role == Role::Library) {
            self.span = sites.first().map_or(span, |site| &site.span).clone();
            let site = self.site(SiteKey::Statement(0), Role::Work);
            self.out.insert(0, Kind::Count(site).into());
        }
        let mut body = std::mem::take(&mut self.out);
        // Bounding takes a number to be short when it is written out, and a stride to be above 0.
        self.program.has_unread_step |=
            is_multiplied_up(&self.numerals, &body) || is_negated(&self.strides, &body);
        self.settle_rows(&mut body);
        new_keys::settle(&self.insertions, &self.program.variables, &mut body);
        Program {
            body,
            ..self.program
        }
    }

    fn at(&self) -> At {
        At::new(&self.span)
    }

    fn opaque(&self, reason: impl Into<String>) -> Expr {
        Expr::opaque(&self.span, reason)
    }

    fn emit(&mut self, kind: Kind) {
        self.emit_all([kind.into()]);
    }

    fn emit_all(&mut self, all: impl IntoIterator<Item = Stmt>) {
        let variables = &self.program.variables;
        let is_temporary =
            |slot: Slot| variables[slot].name.is_empty() && !variables[slot].is_length;
        all.into_iter()
            .for_each(|stmt| structure::push(&mut self.out, stmt, &is_temporary));
    }

    fn assign(&mut self, slot: Slot, value: Expr) {
        self.emit(Kind::Assign(slot, value));
    }

    /// Marks something that control cannot be followed through.
    fn stop(&mut self, reason: impl Into<String>) {
        self.program.has_unread_step |= !self.flat.left_to_bounds.contains(&self.span);
        self.emit(Kind::Stop(Diagnostic::new(&self.span, reason)));
    }

    fn add_slot(&mut self, variable: Variable) -> Slot {
        self.program.variables.push(variable);
        self.program.variables.len() - 1
    }

    /// A slot for the number or the length in `var`.
    fn slot_for(&mut self, meaning: Meaning, name: String) -> Slot {
        let (Meaning::Number(var) | Meaning::Length(var)) = meaning;
        let (local, is_length) = (
            &self.flat.locals[var],
            matches!(meaning, Meaning::Length(_)),
        );
        let slot = self.add_slot(Variable {
            name,
            is_given: local.origin == Origin::Given,
            is_undeclared: local.origin == Origin::Undeclared,
            is_length,
            is_flag: local.is_flag,
            untrusted: local.untrusted.clone(),
        });
        self.meanings.insert(slot, meaning);
        slot
    }

    /// The value as it is now, whatever is assigned later.
    fn keep(&mut self, value: Expr) -> Expr {
        if is_fixed(&value) || matches!(value, Expr::Opaque(_)) {
            return value;
        }
        let slot = self.add_slot(Variable::default());
        self.assign(slot, value);
        Expr::Var(slot)
    }

    /// Whether nothing that `expr` reads changes for as long as `var` is needed.
    fn lasts(&self, expr: &Expr, var: Var) -> bool {
        let (from, to) = (self.position, self.live_ranges[var].until);
        expr.reads()
            .iter()
            .all(|slot| match self.meanings.get(slot) {
                None => true,
                Some(&Meaning::Number(read)) => !self.live_ranges.is_set_within(read, from, to),
                Some(&Meaning::Length(read)) => {
                    !self.live_ranges.is_set_within(read, from, to)
                        && !self
                            .live_ranges
                            .resizes(read, self.sorts)
                            .any(|at| from <= at && at < to)
                }
            })
    }

    fn site(&mut self, key: SiteKey, role: Role) -> SiteId {
        let (sites, span) = (&mut self.program.sites, &self.span);
        let site = *self
            .sites
            .entry((span.start, span.end, key))
            .or_insert_with(|| {
                sites.push(Site {
                    span: span.clone(),
                    role,
                    is_in_loop: false,
                    diagnostic: None,
                    may_end: None,
                });
                sites.len() - 1
            });
        sites[site].is_in_loop |= !self.loops.is_empty() || role == Role::Loop;
        site
    }
}
