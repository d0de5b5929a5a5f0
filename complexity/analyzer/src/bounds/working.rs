//! The reasons behind a bound, in words, as they are found.

use complexity_syntax::Span;

use super::calls::Solved;
use super::memo::Remembered;
use super::poly::Poly;
use super::ranking::{Rank, Reason};
use super::sums::{Rule, Summer};
use super::symbols::Symbols;
use crate::machine::code::Routine;
use crate::recurrence::{Class, Solution, Term, letter};

/// What is said of one place in the text.
pub(super) struct Paragraph {
    pub span: Span,
    pub lines: Vec<String>,
    /// A place that is reached in several ways is explained for the dearest of them.
    weight: f64,
}

#[derive(Default)]
pub(super) struct Working {
    /// Loops and recursions, from the inside out.
    pub paragraphs: Vec<Paragraph>,
    /// Library calls, each with the rest of a sentence about its cost.
    pub costs: Vec<(Span, String)>,
    /// The dearest recursion's, with its weight.
    pub recurrence: Option<(Solution, f64)>,
    pub has_memo: bool,
    /// Sentences that say what is required of the input.
    pub conditions: Vec<String>,
}

impl Symbols {
    /// In the text's own names, or `None` if some part of it has none.
    fn typeset(&self, class: &Class) -> Option<String> {
        let product = |term: &Term| {
            let factors = term.rates().map(|(quantity, rate)| {
                let name = self.spell(&self.quantity(quantity))?;
                let is_bare = !name.contains([' ', '·'])
                    || (class.terms().len(), term.rates().count()) == (1, 1)
                        && rate == crate::recurrence::Rate::power(1.0);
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

    fn reason(&self, rank: &Rank) -> String {
        let moves = |level: &Poly| {
            let (name, falls) = self.oriented(level);
            format!("{} {name}", if falls { "lowers" } else { "raises" })
        };
        let name = |level: &Poly| self.oriented(level).0;
        match &rank.reason {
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
        }
    }

    fn rule(&self, rule: &Rule) -> String {
        match rule {
            Rule::Budget(level) => {
                let (name, falls) = self.oriented(level);
                let verb = if falls { "lowers" } else { "raises" };
                format!(
                    "The inner work shares one budget: each step of it {verb} {name}, so all of it together is at most the whole change in {name}."
                )
            }
            Rule::Geometric(level) => format!(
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
    fn note(&mut self, span: &Span, lines: Vec<String>, weight: f64) {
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
        let side = |sign: i128| {
            let terms = fact.terms().iter().filter(|term| term.1 * sign > 0);
            let constant = Poly::constant((fact.offset() * sign).max(0));
            symbols.spell(&terms.fold(constant, |sum, term| {
                &sum + &Poly::term(term.0, term.1 * sign)
            }))
        };
        if let (Some(greater), Some(less)) = (side(1), side(-1)) {
            self.conditions.push(format!(
                "{greater} ≥ {less} at the first call. Otherwise it could miss its base case."
            ));
            self.conditions.dedup();
        }
    }

    pub fn library(&mut self, span: &Span, cost: &str) {
        if !self.costs.iter().any(|(known, _)| known == span) {
            self.costs.push((span.clone(), cost.into()));
        }
    }

    pub fn library_if_dear(&mut self, span: &Span, steps: &Class, cost: &str) {
        if *steps != Class::one() {
            self.library(span, cost);
        }
    }

    /// `unit` is "pass" or "call".
    pub fn cycle(&mut self, span: &Span, summer: &Summer, total: &Class, unit: &str) {
        let (cycle, symbols) = (summer.cycle, summer.cycle.symbols);
        let mut reasons: Vec<_> = summer
            .ranks
            .iter()
            .map(|rank| symbols.reason(rank))
            .collect();
        reasons.sort();
        reasons.dedup();
        let passes = summer.passes();
        let so = symbols
            .typeset(&passes)
            .map(|passes| format!(", so there are O({passes}) of them"));
        let mut lines = vec![match reasons.is_empty() {
            true => format!("There is at most one {unit}."),
            false => format!(
                "Each {unit} {}{}.",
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
            .any(|rule| matches!(rule, Rule::Budget(_)));
        let each = each
            .filter(|each| !is_shared && each.terms().len() <= 2)
            .and_then(|each| symbols.typeset(&each));
        let total = symbols
            .growth(&cycle.given, cycle.scope)
            .above(total)
            .unwrap_or(total.clone());
        lines.extend(each.map(|each| format!("One {unit} costs O({each}).")));
        lines.extend(summer.rules.iter().map(|rule| symbols.rule(rule)));
        lines.extend(
            symbols
                .typeset(&total)
                .map(|total| format!("In all: O({total}).")),
        );
        self.note(span, lines, symbols.weight(&total));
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

    pub fn memo(&mut self, symbols: &Symbols, routine: &Routine, remembered: &Remembered) {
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
