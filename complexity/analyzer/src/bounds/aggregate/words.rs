//! The working and the assumptions of an aggregate analysis.

use complexity_math::{Growth, Term, letter};

use super::counts::{Bound, Counts, sum};
use super::flow::{Expr, Id, Reading, Region};
use super::inputs::Form;
use super::marks::{Once, Reason, Way};
use super::sources::Place;
use crate::bounds::working::Working;
use crate::library::{Cost, cost};
use crate::machine::code::Var;
use crate::machine::graphs::{Graph, Role};

use complexity_syntax::Span;

pub(super) struct Writer<'w, 'a> {
    pub counts: &'w mut Counts<'a>,
    /// The size that each letter stands for.
    pub letters: &'w [usize],
}

impl Writer<'_, '_> {
    /// A term with a size that has no letter is left out.
    pub fn in_letters(&self, class: &Growth) -> Growth {
        let product = |term: &Term| {
            term.rates().try_fold(Growth::one(), |all, (size, rate)| {
                let letter = self.letters.iter().position(|&other| other == size)?;
                Some(all.times(&Growth::of(letter, rate)))
            })
        };
        let terms = class.terms().iter().filter_map(product);
        terms
            .fold(Growth::one(), |all, next| all.plus(&next))
            .in_order_of_sizes()
    }

    fn order(&self, bound: &Bound) -> String {
        let class = bound.as_ref().map(|class| self.in_letters(class).typeset());
        format!("O({})", class.unwrap_or_default())
    }

    fn quoted(&self, var: Var) -> String {
        format!("`{}`", self.counts.sources.code.variables[var].name)
    }

    /// A row goes by the name of its table.
    fn name(&self, id: Id) -> String {
        let value = &self.counts.flow.values[id];
        match (&value.expr, value.name) {
            (&Expr::Read(Reading::Cell | Reading::Item, table, _), _) => self.name(table),
            (_, Some(var)) => self.quoted(var),
            (Expr::Phi(_), _) if let Some(first) = value.inputs.iter().find(|it| it.1 < id) => {
                self.name(first.1)
            }
            _ => "the collection".into(),
        }
    }

    pub fn working(&mut self) -> Working {
        let (flow, mut working) = (self.counts.flow, Working::default());
        for once in self.counts.onces {
            let lines = self.once(once);
            working.note(&once.span, lines, 0.0);
        }
        // From the inside out, as elsewhere.
        let mut regions = Vec::from_iter(flow.regions.iter().filter(|it| it.head > flow.first));
        regions.sort_by_key(|region| (region.last, std::cmp::Reverse(region.head)));
        for region in regions {
            let (lines, runs) = if region.is_recursion {
                self.recursion(region)
            } else {
                self.passes(region)
            };
            let weight = runs.map_or(0.0, |class| class.ln_at(|_| 1e6));
            if !region.is_library || weight > 0.0 {
                working.note(&region.span, lines, weight);
            }
        }
        working
    }

    fn once(&mut self, once: &Once) -> Vec<String> {
        let table = self.name(once.cell.tables[0]);
        let key = if once.cell.keys.len() > 1 {
            "cell"
        } else {
            "key"
        };
        let mut lines = vec![match once.reason {
            Reason::Marks => format!(
                "This marks a {key} in {table} that has just been found unmarked, and the search never makes it look unmarked again. So it happens at most once for each {key}."
            ),
            Reason::Chooses => format!(
                "This marks a key in {table} that was chosen among those that are unmarked, and no mark is taken back. So it happens at most once for each key."
            ),
            Reason::Relaxes(_) => format!(
                "No distance that is pushed is less than the one just taken, so items leave the heap in order, and only the first item for a vertex can improve {table}. So each edge leads to at most one push. But nothing skips the later items, and each goes through its row again."
            ),
            Reason::CountsDown => format!(
                "The search only lowers the numbers in {table}, so each gets to the value that is tested for at most once."
            ),
            Reason::Settles => format!(
                "No distance that is pushed is less than the one just taken, so items leave the heap in order. Once a vertex has left it with its distance in {table}, nothing can improve on that, and its other items are skipped. So each vertex gets past the test at most once."
            ),
        }];
        let afresh = once.ways.iter().filter_map(|way| match *way {
            Way::Once(block) => Some(block),
            Way::Untested(..) => None,
        });
        let afresh = sum(Vec::from_iter(afresh)
            .into_iter()
            .map(|block| self.counts.runs(block)));
        if afresh != Some(Growth::one()) {
            lines.push(format!(
                "The search starts afresh {} times.",
                self.order(&afresh)
            ));
        }
        if once.reason == Reason::Marks
            && once.ways.iter().any(|way| matches!(way, Way::Untested(..)))
        {
            lines.push("The calls that make no such test are counted as well.".into());
        }
        let runs = self.counts.runs(once.block);
        lines.push(format!("In all: {} times.", self.order(&runs)));
        lines
    }

    fn recursion(&mut self, region: &Region) -> (Vec<String>, Bound) {
        let first = self.counts.runs(region.entry);
        let inner = sum(region.again.iter().map(|&block| self.counts.runs(block)));
        let calls = self.counts.runs(region.head);
        let inner = self.counts.best([inner, calls.clone()]);
        let lines = vec![
            format!(
                "It is called {} times from outside, and the calls inside it are reached {} times.",
                self.order(&first),
                self.order(&inner)
            ),
            format!("In all: {} calls.", self.order(&calls)),
        ];
        (lines, calls)
    }

    fn passes(&mut self, region: &Region) -> (Vec<String>, Bound) {
        let flow = self.counts.flow;
        let (starts, all) = (
            self.counts.runs(region.entry),
            self.counts.runs(region.head),
        );
        let mut takes = (region.head..=region.last).flat_map(|block| self.counts.takes(block));
        let (take, guard) = (takes.next(), self.counts.head_guard(region));
        let mut lines = Vec::new();
        if let Some((pass, guard)) = guard {
            let (passes, each) = (
                self.counts.runs(pass),
                self.counts.ceiling(guard.high, region.entry),
            );
            let list = flow.measured(guard.high);
            if super::counts::product(starts.clone(), each.clone()) == passes {
                lines.push(match starts == Some(Growth::one()) {
                    true => format!("It makes {} passes.", self.order(&each)),
                    false => format!(
                        "It starts {} times, and makes {} passes each time.",
                        self.order(&starts),
                        self.order(&each)
                    ),
                });
            } else if let Some(list) = list.filter(|&list| {
                self.counts
                    .items_passed(region.entry, list)
                    .is_some_and(|it| {
                        it.plus(&Growth::one()) == passes.clone().unwrap_or(Growth::one())
                    })
            }) {
                let (times, items) = (
                    self.counts.runs_with(region.entry, list, &[]),
                    self.counts.total(list),
                );
                let times = self.order(&times);
                let (name, items) = (self.name(list), self.order(&items));
                let what = if matches!(flow.expr(list), Expr::Phi(_))
                    && flow.values[list].name.is_some()
                {
                    "list that is"
                } else {
                    "row of"
                };
                lines.push(format!("It goes through each {what} {name} {times} times, and those have {items} items in all."));
            }
        }
        if let Some(chain) = self
            .counts
            .chains
            .iter()
            .find(|chain| chain.head == region.head)
        {
            lines.push(format!("Each pass goes to a vertex that was marked earlier, as {} says, so none comes twice.", self.name(chain.parents)));
        }
        if let Some(take) = take.filter(|_| lines.is_empty()) {
            let items = self.counts.total(take.table);
            lines.push(format!(
                "Each pass takes an item out of {}, and {} items are ever put in.",
                self.name(take.table),
                self.order(&items)
            ));
        }
        lines.push(format!("In all: {} passes.", self.order(&all)));
        (lines, all)
    }

    /// Library calls, each with the rest of a sentence about its cost.
    pub fn costs(&mut self) -> Vec<(Span, String)> {
        use super::flow::Work;
        let (sources, mut costs) = (self.counts.sources, Vec::<(Span, String)>::new());
        for charge in sources
            .flow
            .charges
            .iter()
            .filter(|it| it.block >= sources.flow.first)
        {
            let is_long = self.counts.longest(charge.subject) != Some(Growth::one());
            let kind = sources
                .places(charge.subject)
                .first()
                .map(|&place| sources.kind(place));
            let words = match (charge.work, kind) {
                (Work::Make, _) if is_long => "sets every item of the new array".into(),
                (Work::Whole, _) if is_long => "takes one step for each item".into(),
                (Work::Library(operation), Some(kind)) => {
                    match cost(sources.code.language, operation, kind) {
                        Cost::Constant | Cost::Amortised | Cost::Lazy => continue,
                        cost => format!("on {} {}", kind.described(), cost.described()),
                    }
                }
                _ => continue,
            };
            if !costs.iter().any(|known| known.0 == charge.span) {
                costs.push((charge.span.clone(), words));
            }
        }
        costs
    }

    pub fn conditions(&self, graph: &Graph) -> Vec<String> {
        let (inputs, mut all) = (self.counts.inputs, Vec::new());
        let letter_of = |size: usize| self.letters.iter().position(|&it| it == size).map(letter);
        let count =
            |size: usize| letter_of(size).map_or(String::new(), |letter| format!("{letter} "));
        all.extend(
            graph
                .read
                .iter()
                .map(|it| format!("The program reads the {}edges of a graph.", count(it.edges))),
        );
        for &(var, ref role) in &graph.roles {
            let name = self.quoted(var);
            all.extend(match *role {
                Role::Lists { vertices, edges, .. } => Some(format!(
                    "{name} is a graph with {}vertices and {}edges. Each vertex has a row of its own, which lists the vertices that its edges lead to.",
                    count(vertices),
                    count(edges)
                )),
                Role::Edges { edges, vertices, .. } => {
 let among = vertices.and_then(letter_of).map(|letter| format!(" with {letter} vertices"));
 Some(format!("{name} lists the {}edges of a graph{}.", count(edges), among.unwrap_or_default()))
}
                Role::Lengths(rows, _) => Some(format!("{name} holds the length of each row of {}.", self.quoted(rows))),
Role::Matrix(size) => Some(format!("{name} is the square matrix of a graph with {}vertices.", count(size))),
                Role::Vertices(..) if inputs.vertex_lists.contains(&var) => Some(format!("{name} lists each vertex once.")),
                Role::Table { .. } | Role::Empty(_) if self.counts.holds_marks(var) => {
                    let is_set_up = self.counts.sources.code.variables[var].is_field;
                    (!is_set_up).then(|| format!("Nothing is marked in {name} at first."))
                }
                _ => None,
            });
        }
        for (size, letter) in self
            .letters
            .iter()
            .zip(0..)
            .map(|(&size, at)| (size, letter(at)))
        {
            let numbers = inputs
                .numbers
                .iter()
                .filter(|it| *it.1 == size)
                .map(|it| (*it.0, 0, self.quoted(*it.0)));
            let lengths = inputs.lengths.iter().filter(|it| *it.1 == size).filter_map(
                |(&(var, depth), _)| {
                    let what = if depth == 0 { "" } else { "each row of " };
                    let is_table = inputs.forms.get(&var) == Some(&Form::Table)
                        && self.counts.sources.kind(Place::Given(var, 0))
                            == crate::library::Kind::List;
                    is_table.then(|| {
                        (
                            var,
                            depth,
                            format!("the length of {what}{}", self.quoted(var)),
                        )
                    })
                },
            );
            let own = (inputs.sizes[size].input, inputs.sizes[size].depth);
            let others = numbers.chain(lengths).filter(|it| (it.0, it.1) != own);
            let others = Vec::from_iter(others.map(|it| it.2));
            if !others.is_empty() {
                all.push(format!(
                    "These are taken to be {letter} too: {}.",
                    others.join("; ")
                ));
            }
        }
        if self
            .counts
            .onces
            .iter()
            .any(|once| matches!(once.reason, Reason::Settles | Reason::Relaxes(_)))
        {
            all.push("No edge has a negative weight.".into());
        }
        let is_huge = |&(test, _): &(super::flow::Test, bool)| match test {
            super::flow::Test::Less(a, b) | super::flow::Test::Equal(a, b) => [a, b]
                .iter()
                .any(|&it| self.counts.flow.constant(it) >= Some(super::flow::HUGE)),
            super::flow::Test::Truth(_) => false,
        };
        if self
            .counts
            .onces
            .iter()
            .flat_map(|once| &once.blanks)
            .any(|it| it.tests.iter().any(is_huge))
        {
            all.push("No distance is as large as the number that stands for infinity.".into());
        }
        all
    }
}
