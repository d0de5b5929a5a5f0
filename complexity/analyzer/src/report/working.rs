//! The derivation: each loop's sum from the inside out.

use super::reasons::{class_paragraph, explain};
use crate::algebra::{Facts, Names, Poly, Ratio, Rule, Symbol, budget};
use crate::analysis::Analysis;
use crate::count::{Counter, Step, Summation};
use crate::formula::disjoint;
use crate::place::{position, quote};
use crate::program::SiteId;
use crate::proof::{Counted, Proof};

/// The limit on the algebra that only tidies an explanation.
pub(super) const EXPLAINING_STEPS: u64 = 2_000_000;

/// Writes the steps in the fragment's own terms: a counter that moves by 1 stands for the pass number.
pub(super) struct Working<'a> {
    pub analysis: &'a Analysis,
    pub proof: &'a Proof,
    pub names: Names,
    /// For each such loop, inner ones first: its pass number, and the counter in terms of it.
    counters: Vec<(Symbol, Ratio, Poly)>,
}

impl<'a> Working<'a> {
    pub fn new(analysis: &'a Analysis, proof: &'a Proof) -> Working<'a> {
        let mut working = Working {
            analysis,
            proof,
            names: analysis.names(),
            counters: Vec::new(),
        };
        let variables = &analysis.program.variables;
        let mut spare = "tuvwsxyz"
            .chars()
            .map(String::from)
            .chain((1..).map(|k| format!("t{k}")))
            .filter(|name| variables.iter().all(|variable| variable.name != *name));
        let mut pass_names: Vec<(SiteId, String)> = Vec::new();
        for step in proof.steps.iter().rev() {
            let mut counters = step
                .values
                .iter()
                .filter(|(var, _)| !variables[*var].is_length);
            let counter = counters.find_map(|(var, value)| {
                let (slope, start) = value
                    .linear_in(step.pass)
                    .filter(|&(slope, _)| slope * slope == Ratio::ONE)?;
                Some((&variables[*var].name, slope, start)).filter(|(name, ..)| !name.is_empty())
            });
            let name = match counter {
                Some((name, slope, start)) => {
                    working.counters.insert(0, (step.pass, slope, start));
                    working.variable_name(name)
                }
                None => pass_names
                    .iter()
                    .find(|(site, _)| *site == step.site)
                    .map(|(_, name)| name.clone())
                    .or_else(|| spare.next())
                    .unwrap_or_default(),
            };
            pass_names.push((step.site, name.clone()));
            working.names.0.push((step.pass, name));
        }
        working
    }

    /// A variable that shares its name with a size gets a prime.
    fn variable_name(&self, name: &str) -> String {
        let is_taken = self
            .analysis
            .program
            .sizes
            .iter()
            .any(|size| size.letter == name);
        if is_taken {
            format!("{name}′")
        } else {
            name.into()
        }
    }

    pub fn renamed(&self, poly: &Poly) -> Poly {
        self.counters
            .iter()
            .fold(poly.clone(), |poly, (pass, slope, start)| {
                poly.substitute(*pass, &(Poly::from(*pass) - start).scale(*slope))
            })
    }

    pub fn poly(&self, poly: &Poly) -> String {
        self.names.poly(&self.renamed(poly))
    }

    /// `joint` and then the `facts` that are not `given`, or nothing if there are none.
    fn condition(&self, joint: &str, facts: &Facts, given: &Facts) -> String {
        let mut shown = Facts::default();
        for constraint in facts.pruned(given).constraints() {
            shown = shown.with(self.renamed(constraint).tightened());
            if facts.prove(&-constraint) {
                shown = shown.with(self.renamed(&-constraint).tightened());
            }
        }
        if shown.constraints().is_empty() {
            String::new()
        } else {
            format!("{joint}{}", self.names.facts(&shown))
        }
    }

    fn heading(&self, site: SiteId) -> String {
        let (text, span) = (&self.analysis.text, &self.analysis.program.sites[site].span);
        format!("Line {}: {}", position(text, span).0, quote(text, span))
    }

    /// What the sums count: the steps of the call that decides the time, or else the busiest statement.
    fn subject(&self) -> Option<&'a Counted> {
        self.analysis
            .most_expensive_call()
            .or(self.analysis.busiest())
    }

    /// One paragraph for each loop around the subject, and one for the class.
    pub fn paragraphs(&self) -> Vec<Vec<String>> {
        let too_long = || vec![vec!["The sums have too many cases to set out.".into()]];
        budget::within(EXPLAINING_STEPS, || self.all_paragraphs()).unwrap_or_else(too_long)
    }

    fn all_paragraphs(&self) -> Vec<Vec<String>> {
        let mut paragraphs = Vec::from_iter(self.analysis.library_paragraph());
        let Some(busiest) = self.subject() else {
            return paragraphs;
        };
        for step in &self.proof.steps {
            let Some(summation) = step
                .sums
                .get(&Counter::Runs(busiest.site))
                .filter(|summation| !summation.total.is_empty())
            else {
                continue;
            };
            let twins = || {
                self.proof
                    .steps
                    .iter()
                    .filter(|other| other.site == step.site)
            };
            let shared = step.entry.constraints().iter().filter(|constraint| {
                twins().all(|twin| twin.entry.constraints().contains(constraint))
            });
            let shared = shared.fold(Facts::default(), |facts, constraint| {
                facts.with(constraint.clone())
            });
            let mut lines =
                vec![self.heading(step.site) + &self.condition(", when ", &step.entry, &shared)];
            lines.extend(self.context(step, summation));
            lines.extend(self.progress(step));
            lines.extend(self.sums(step, summation));
            paragraphs.push(lines);
        }
        paragraphs.extend(class_paragraph(self.analysis, busiest));
        paragraphs.extend(self.analysis.time_paragraph());
        paragraphs
    }

    fn is_counter(&self, step: &Step) -> bool {
        self.counters.iter().any(|(pass, ..)| *pass == step.pass)
    }

    /// The loop's variables in terms of its pass number or its counter.
    fn equations(&self, step: &Step) -> Vec<String> {
        let (t, variables) = (self.names.name(step.pass), &self.analysis.program.variables);
        let equation = |(var, value): &(usize, Poly)| {
            let name = self.variable_name(&variables[*var].name);
            (!name.is_empty() && name != t && value.mentions(step.pass))
                .then(|| format!("{name} = {}", self.poly(value)))
        };
        step.values.iter().filter_map(equation).collect()
    }

    /// Introduces the pass numbers of outer loops, whose own paragraphs come later.
    fn context(&self, step: &Step, summation: &Summation) -> Vec<String> {
        let is_used = |outer: &&Step| {
            summation
                .parts
                .iter()
                .any(|(term, last)| last.mentions(outer.pass) || term.value.mentions(outer.pass))
        };
        let outer = self
            .proof
            .steps
            .iter()
            .filter(|outer| outer.pass != step.pass && !self.is_counter(outer))
            .filter(is_used);
        let line = |outer: &Step| {
            format!(
                "After {} passes of the loop outside, {}.",
                self.names.name(outer.pass),
                self.equations(outer).join(" and ")
            )
        };
        outer
            .filter(|outer| !self.equations(outer).is_empty())
            .map(line)
            .collect()
    }

    /// How the loop's variables move.
    fn progress(&self, step: &Step) -> Vec<String> {
        let (t, variables) = (self.names.name(step.pass), &self.analysis.program.variables);
        let equations = self.equations(step);
        let is_counter = self.is_counter(step);
        let mut lines = Vec::from_iter(match (is_counter, equations.is_empty()) {
            (true, true) => None,
            (true, false) => Some(format!(
                "At the start of each pass, {}.",
                equations.join(" and ")
            )),
            (false, true) if step.values.is_empty() => None,
            (false, true) => Some(format!("Number the passes {t} = 0, 1, 2, …")),
            (false, false) => Some(format!("After {t} passes, {}.", equations.join(" and "))),
        });
        let is_linear = |constraint: &Poly| {
            is_counter
                && constraint
                    .linear_in(step.pass)
                    .is_some_and(|(slope, _)| slope * slope == Ratio::ONE)
        };
        if !step.test.constraints().iter().all(is_linear) {
            let test = step
                .test
                .constraints()
                .iter()
                .map(|constraint| self.renamed(constraint))
                .collect();
            lines.push(format!(
                "The loop goes on while {}; solving for {t} gives the last term.",
                self.names.facts(&test)
            ));
        }
        let needed = step.running_maxima.iter().map(|&var| {
            format!(
                "{} is never reset, so each pass moves it on only from where the last one left it.",
                variables[var].name
            )
        });
        lines.extend(needed);
        lines
    }

    fn sums(&self, step: &Step, summation: &Summation) -> Vec<String> {
        let (t, mut lines) = (step.pass, Vec::new());
        let counter = self.counters.iter().find(|(pass, ..)| *pass == t);
        let mut sums = Vec::new();
        for (term, last) in &summation.parts {
            let (low, high) = match counter {
                Some((_, slope, start)) if slope.sign() > 0 => (start.clone(), start + last),
                Some((_, _, start)) => (start - last, start.clone()),
                None => (Poly::default(), last.clone()),
            };
            let part = |is_inner: bool| {
                term.facts
                    .since(&step.entry)
                    .filter(|next| next.mentions(t) == is_inner)
                    .fold(step.entry.clone(), |facts, next| facts.with(next.clone()))
            };
            let within = part(false).with(last - t);
            let only = self.condition(", where ", &part(true), &within);
            let sum = format!(
                "Σ({} = {}..{}{only}: {})",
                self.names.name(t),
                self.poly(&low),
                self.poly(&high),
                self.poly(&term.value)
            );
            sums.push((sum, self.condition(" if ", &part(false), &step.entry)));
        }
        let mut totals = disjoint(&step.entry, &summation.total);
        totals.retain(|total| !total.value.is_zero());
        let is_whole_count = step.entry == Facts::default()
            && self
                .proof
                .steps
                .iter()
                .filter(|other| other.site == step.site)
                .count()
                == 1
            && self.is_outermost(step);
        let mut totals: Vec<_> = totals
            .iter()
            .map(|total| {
                (
                    self.poly(&total.value),
                    self.condition(" if ", &total.facts, &step.entry),
                )
            })
            .collect();
        if let Some(busiest) = self.subject().filter(|_| is_whole_count) {
            let pieces = busiest
                .formula
                .pieces(&self.names)
                .into_iter()
                .filter_map(|(value, when)| Some((value.filter(|value| value != "0")?, when)));
            totals = pieces
                .map(|(value, when)| {
                    (
                        value,
                        if when.is_empty() {
                            when
                        } else {
                            format!(" if {when}")
                        },
                    )
                })
                .collect();
        }
        match (&sums[..], &totals[..]) {
            ([(sum, _)], [(total, when)]) if sum.chars().count() + total.chars().count() < 64 => {
                lines.push(format!("{sum} = {total}{when}"))
            }
            _ => {
                lines.extend(sums.iter().enumerate().map(|(k, (sum, when))| {
                    format!("{}{sum}{when}", if k == 0 { "" } else { "+ " })
                }));
                lines.extend(
                    totals
                        .iter()
                        .map(|(total, when)| format!("  = {total}{when}")),
                );
            }
        }
        let is_obvious = |rule: &&Rule| **rule == Rule::Powers(0) && summation.rules.len() > 1;
        lines.extend(
            summation
                .rules
                .iter()
                .filter(|rule| !is_obvious(rule))
                .map(|&rule| format!("Rule: {}.", explain(rule))),
        );
        lines
    }

    /// Whether this is the last sum for the subject.
    fn is_outermost(&self, step: &Step) -> bool {
        let counter = self.subject().map(|busiest| Counter::Runs(busiest.site));
        let last = self
            .proof
            .steps
            .iter()
            .rfind(|other| counter.is_some_and(|counter| other.sums.contains_key(&counter)));
        last.is_some_and(|last| last.pass == step.pass)
    }
}
