//! The reasons behind a bound, in words, as they are found.

use complexity_math::recurrence::Solution;
use complexity_math::{Growth, Term, letter};
use complexity_syntax::Span;

use super::cycles::calls::Solved;
use super::cycles::cycle::Cycle;
use super::cycles::memo::Memoised;
use super::cycles::ranking::{Rank, Reason};
use super::cycles::sums::{Rule, Summer};
use super::symbolic::poly::Poly;
use super::symbolic::symbols::Symbols;
use crate::machine::code::Routine;

/// What is said of one place in the text.
pub(super) struct Paragraph {
    pub span: Span,
    pub lines: Vec<String>,
    /// A place that is reached in several ways is explained for the most expensive of them.
    weight: f64,
}

#[derive(Default)]
pub(super) struct Working {
    /// Loops and recursions, from the inside out.
    pub paragraphs: Vec<Paragraph>,
    /// The most expensive recursion's, with its weight.
    pub recurrence: Option<(Solution, f64)>,
    pub has_memo: bool,
    /// Whether every loop and recursion goes down a tree, at a constant cost for each level.
    pub is_by_height: Option<bool>,
    /// Whether a size is cut into strides, so that the time may depend on its digits.
    pub has_cut_strides: bool,
    /// Sentences that say what is required of the input.
    pub conditions: Vec<String>,
}

impl Symbols {
    /// In the text's own names, or `None` if some part of it has none.
    pub(super) fn typeset(&self, class: &Growth) -> Option<String> {
        let product = |term: &Term| {
            let factors = term.rates().map(|(quantity, rate)| {
                let name = self.spell(&self.quantity(quantity))?;
                let is_bare = !name.contains([' ', '·'])
                    || (class.terms().len(), term.rates().count()) == (1, 1)
                        && rate == complexity_math::Rate::power(1.0);
                Some(rate.typeset(&if is_bare { name } else { format!("({name})") }))
            });
            let factors: Vec<_> = factors.collect::<Option<_>>()?;
            Some(if factors.is_empty() {
                "1".into()
            } else {
                factors.join(" · ")
            })
        };
        Some(
            class
                .terms()
                .iter()
                .map(product)
                .collect::<Option<Vec<_>>>()?
                .join(" + "),
        )
    }

    /// The name of a quantity that rises, or of its negation, and whether it is the negation.
    fn oriented(&self, level: &Poly) -> (String, bool) {
        let falls = level.terms().iter().all(|term| term.1 < 0)
            || level.terms().len() > 1 && level.terms().iter().any(|term| term.1 < 0);
        let name = self.spell(&if falls { -level } else { level.clone() });
        (name.unwrap_or("the position".into()), falls)
    }

    /// The smaller and the greater side of `fact` ≥ 0.
    fn sides(&self, fact: &Poly) -> Option<(String, String)> {
        let side = |sign: i128| {
            let terms = fact.terms().iter().filter(|term| term.1 * sign > 0);
            let constant = Poly::constant((fact.offset() * sign).max(0));
            self.spell(&terms.fold(constant, |sum, term| {
                &sum + &Poly::term(term.0, term.1 * sign)
            }))
        };
        side(-1).zip(side(1))
    }

    /// The test that every pass makes and comes nearer to failing. One with a square says the most.
    fn limit(&self, cycle: &Cycle) -> Option<String> {
        let is_limit = |guard: &Poly| {
            cycle
                .passes
                .iter()
                .all(|pass| pass.state.facts.contains(guard) && cycle.raises(pass, &-guard))
        };
        let mut guards = cycle.guards(&cycle.passes.first()?.state.facts);
        let ghosts = cycle.carried.iter().filter(|each| each.ghost.is_some());
        guards.retain(|guard| !ghosts.clone().any(|ghost| guard.mentions(ghost.symbol)));
        // What limits such a loop is an item, which has no fact of its own.
        guards.retain(|guard| guard.terms().len() <= 2 || ghosts.clone().next().is_none());
        let is_tightest = |guard: &&Poly| {
            !guards
                .iter()
                .any(|other| other.terms() == guard.terms() && other.offset() < guard.offset())
        };
        let guard = guards
            .iter()
            .filter(is_tightest)
            .filter(|guard| is_limit(guard))
            .min_by_key(|guard| guard.is_linear())?;
        let is_strict = guard.offset() == -1;
        let (less, greater) = self.sides(&guard.plus(is_strict.into()))?;
        let [below, above] = if is_strict {
            ["<", ">"]
        } else {
            ["≤", "≥"]
        };
        Some(match guard.terms().iter().any(|term| term.1 < 0) {
            true => format!("{less} {below} {greater}"),
            false => format!("{greater} {above} {less}"),
        })
    }

    fn reason(&self, rank: &Rank) -> String {
        let moves = |level: &Poly| {
            let (name, falls) = self.oriented(level);
            format!("{} {name}", if falls { "lowers" } else { "raises" })
        };
        let name = |level: &Poly| self.oriented(level).0;
        match &rank.reason {
            Reason::Steps(level) if self.spell(level).is_none() => "takes the next item".into(),
            Reason::Steps(level) => format!("{} by at least 1", moves(level)),
            Reason::Strides(level, step) => format!(
                "{} by {}",
                moves(level),
                self.spell(step).unwrap_or("a fixed step".into())
            ),
            Reason::Accelerates(level, speed) => format!(
                "{} by about {}, which itself keeps growing",
                moves(level),
                name(speed)
            ),
            Reason::Multiplies(level) => format!("multiplies {} by a factor above 1", name(level)),
            Reason::Divides(level) => {
                format!("cuts {} to a fixed share of itself, or less", name(level))
            }
            Reason::Squares(level) => format!("squares {}", name(level)),
            Reason::TakesRoots(level) => format!("takes the root of {}", name(level)),
            Reason::Remainders(level) => format!(
                "replaces {} by a remainder, which at least halves it every two times",
                name(level)
            ),
            Reason::Bits(value) => format!("moves the lowest bit of {} further up", name(value)),
            Reason::IsSetBack(level) => {
                format!("{}, which the others set back only so far", moves(level))
            }
            Reason::NeverTwiceRunning => "cannot come twice running".into(),
            Reason::Swaps => "swaps two neighbours, which leaves one pair of items fewer out of order".into(),
            Reason::Sweeps => "tests all the neighbours and swaps those that are out of order (k such sweeps sort k items)".into(),
        }
    }

    /// What `level` is at most after every pass, if that is a plain value.
    fn ceiling_of(&self, cycle: &Cycle, level: &Poly) -> Option<Poly> {
        let ends: Vec<_> = cycle
            .passes
            .iter()
            .map(|pass| Some((&pass.state.facts, cycle.after(&pass.next, level)?)))
            .collect::<Option<_>>()?;
        let limits = ends
            .iter()
            .flat_map(|(facts, end)| self.limits(facts, end, cycle.scope));
        let mut limits = [Poly::default()]
            .into_iter()
            .chain(limits.filter(|each| each.scale == 1).map(|each| each.limit));
        limits.find(|limit| {
            ends.iter()
                .all(|(facts, end)| self.proves(facts, &(limit - end)))
        })
    }

    fn rule(&self, cycle: &Cycle, rule: &Rule) -> String {
        match rule {
            Rule::Budget { level, rise } => {
                let (name, falls) = self.oriented(level);
                let (verb, moves, side) = if falls {
                    ("lowers", "falls", "least")
                } else {
                    ("raises", "rises", "most")
                };
                let limit = self
                    .ceiling_of(cycle, level)
                    .and_then(|limit| self.spell(&if falls { -&limit } else { limit }));
                let limit = limit.map_or(String::new(), |limit| {
                    format!(" is still at {side} {limit} after each pass, and")
                });
                let rise = self
                    .typeset(rise)
                    .map_or("only so far".into(), |rise| format!("by O({rise})"));
                format!(
                    "The inner work shares one budget: each step of it {verb} {name}, which{limit} {moves} {rise} over all the passes together."
                )
            }
            Rule::Rows(total) => format!(
                "Each pass reads another row, and the lengths of the rows add up to {}, the number of items in all of them.",
                self.spell(total).unwrap_or_default()
            ),
            Rule::Heights(level) => format!(
                "{} is different each time, and the sum of log(k/i) for i from 1 to k is O(k): half of the terms are at most 1, a quarter at most 2, and so on.",
                self.oriented(level).0
            ),
            Rule::Counters(total) => format!(
                "Each pass reads another counter, and the counters add up to at most {}.",
                self.spell(total).unwrap_or("their sum".into())
            ),
            Rule::Geometric(level) | Rule::Strides(level) => format!(
                "{} changes by a factor each time, so the costs add up to a multiple of the largest.",
                self.oriented(level).0
            ),
            Rule::Series(level) => format!(
                "{} is different each time, so the costs add up as a series.",
                self.oriented(level).0
            ),
            Rule::Primes(level) => format!(
                "Only a prime {} gets past the test, and the reciprocals of the primes up to k add up to about log log k.",
                self.oriented(level).0
            ),
        }
    }
}

impl Working {
    pub fn note(&mut self, span: &Span, lines: Vec<String>, weight: f64) {
        let paragraph = Paragraph {
            span: span.clone(),
            lines,
            weight,
        };
        match self.paragraphs.iter_mut().find(|known| known.span == *span) {
            Some(known) if known.weight <= weight => *known = paragraph,
            Some(_) => {}
            None => self.paragraphs.push(paragraph),
        }
    }

    /// Notes that the input must make `fact` at least 0.
    pub fn require(&mut self, symbols: &Symbols, fact: &Poly) {
        if let Some((less, greater)) = symbols.sides(fact) {
            self.conditions.push(format!(
                "{greater} ≥ {less} at the first call. Otherwise it could miss its base case."
            ));
            self.conditions.dedup();
        }
    }

    /// `unit` is "pass" or "call".
    pub fn cycle(&mut self, span: &Span, summer: &Summer, total: &Growth, unit: &str) {
        let (cycle, symbols) = (summer.cycle, summer.cycle.symbols);
        let mut reasons: Vec<_> = summer
            .ranks
            .iter()
            .map(|rank| symbols.reason(rank))
            .collect();
        reasons.sort();
        reasons.dedup();
        self.has_cut_strides |= summer
            .rules
            .iter()
            .any(|rule| matches!(rule, Rule::Strides(_)));
        let passes = summer.passes();
        let so = symbols
            .typeset(&passes)
            .map(|passes| format!(", so there are O({passes}) of them"));
        let mut lines = vec![match reasons.is_empty() {
            true => format!("There is at most one {unit}."),
            false => format!(
                "Each {unit} {}{}{}.",
                symbols
                    .limit(cycle)
                    .map_or(String::new(), |limit| format!("starts with {limit} and ")),
                reasons.join(", or "),
                so.unwrap_or_default()
            ),
        }];
        let each = cycle.passes.iter().map(|pass| {
            symbols
                .growth(&pass.state.facts, cycle.pass_scope)
                .above(&pass.state.most)
        });
        let each = each
            .collect::<Option<Vec<_>>>()
            .map(|all| symbols.fastest(all));
        let is_shared = summer
            .rules
            .iter()
            .any(|rule| matches!(rule, Rule::Budget { .. }));
        let each = each
            .filter(|each| !is_shared && each.terms().len() <= 2)
            .and_then(|each| symbols.typeset(&each));
        let total = symbols
            .growth(&cycle.given, cycle.scope)
            .above(total)
            .unwrap_or(total.clone());
        lines.extend(each.map(|each| format!("One {unit} costs O({each}).")));
        lines.extend(summer.rules.iter().map(|rule| symbols.rule(cycle, rule)));
        lines.extend(
            symbols
                .typeset(&total)
                .map(|total| format!("In all: O({total}).")),
        );
        // Of totals that weigh the same, the one with more terms says more.
        self.note(
            span,
            lines,
            symbols.weight(&total) + total.terms().len() as f64 / 1000.0,
        );
    }

    /// `unit` is "pass" or "call" if each of them goes down a tree.
    pub fn descent(&mut self, span: &Span, unit: Option<&str>, is_flat: bool) {
        *self.is_by_height.get_or_insert(true) &= unit.is_some() && is_flat;
        let paragraph = self.paragraphs.iter_mut().find(|known| known.span == *span);
        if let (Some(unit), Some(Paragraph { lines, .. })) = (unit, paragraph) {
            lines.push(format!(
                "Each {unit} goes down at least one level, so their number is also at most the height of the tree."
            ));
            lines.dedup();
        }
    }

    pub fn recurrence(&mut self, symbols: &Symbols, routine: &Routine, solved: &Solved) {
        let named = |(place, poly): (usize, &Poly)| {
            let name = symbols.spell(poly).filter(|name| *name != letter(place))?;
            Some(if place == 0 {
                format!("the size is {name}")
            } else {
                format!("{} stands for {name}", letter(place))
            })
        };
        let letters: Vec<_> = solved
            .letters
            .iter()
            .enumerate()
            .filter_map(named)
            .collect();
        let meaning = if letters.is_empty() {
            String::new()
        } else {
            format!(", where {}", letters.join(" and "))
        };
        let mut lines = vec![format!(
            "Let T(n) be the most that a call of size n costs{meaning}."
        )];
        if solved.is_split {
            lines.push("The two calls share n between them as the data decide. At worst, one gets nearly all.".into());
        }
        lines.push(solved.solution.recurrence.to_string());
        lines.extend(solved.solution.working.iter().cloned());
        if let Some(cheapest) = &solved.cheapest {
            lines.push(format!(
                "No call costs less than {}, which is Θ({}).",
                cheapest.recurrence,
                cheapest.class.typeset()
            ));
        }
        let weight = symbols.weight(&solved.most);
        if self
            .recurrence
            .as_ref()
            .is_none_or(|(_, known)| *known <= weight)
        {
            self.recurrence = Some((solved.solution.clone(), weight));
        }
        self.note(&routine.span, lines, weight);
    }

    pub fn memo(&mut self, symbols: &Symbols, routine: &Routine, remembered: &Memoised) {
        let key = remembered
            .key
            .iter()
            .map(|part| symbols.spell(part))
            .collect::<Option<Vec<_>>>();
        let key = key.map_or("key".into(), |parts| {
            format!("value of {}", parts.join(" and "))
        });
        let mut lines = vec![format!(
            "Results are remembered, so the work is done once for each {key}."
        )];
        if let [Some(distinct), Some(work), Some(total)] =
            [&remembered.distinct, &remembered.work, &remembered.total]
                .map(|class| symbols.typeset(class))
        {
            lines.push(format!(
                "There are O({distinct}) of those, and each costs O({work}) apart from its calls."
            ));
            lines.push(format!("In all: O({total})."));
        }
        self.has_memo = true;
        self.note(&routine.span, lines, symbols.weight(&remembered.total));
    }
}
