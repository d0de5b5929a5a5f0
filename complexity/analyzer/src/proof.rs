//! Everything that is proved about one program, checked against a plain run of it.

use std::collections::BTreeSet;

use complexity_math::Growth;
use complexity_math::asymptotics::growth_of;
use complexity_syntax::{Diagnostic, Span};
use num_bigint::BigInt;

use crate::algebra::{Facts, Poly, RoundedSums, Term, budget};
use crate::compile::Compiled;
use crate::count::{Counter, Step, Tally, count, too_hard};
use crate::formula::Formula;
use crate::machine::Ending;
use crate::program::{Kind, Program, Role, Site, SiteId, Size, each_body, flatten};

/// The limit on algebra.
const ALGEBRA_STEPS: u64 = 6_000_000;
/// The limit on each run that checks a formula.
const CHECK_STEPS: u64 = 20_000;
/// The limit on running a fragment that has no size, or measuring one that has no formula.
pub(crate) const RUN_STEPS: u64 = 5_000_000;
/// The same, where a loop depends on data.
const STEPS_ON_DATA: u64 = 20_000;
/// The limit on working out a formula's value, for a check or a comparison.
const SMALL_WORK: u64 = 200_000;
/// Sizes at which counts of one class are compared. 5040 = 7! is a multiple of every small period,
/// 5041 is of none, and 60 is small enough for an exponential count to have a value.
const TIE_SIZES: [i128; 3] = [5040, 5041, 60];
/// How many sizes in a row are tried past a threshold: enough for every period up to 6.
const RESIDUES_TRIED: i128 = 61;
/// The limit on the sizes near thresholds that a formula is checked at.
const MAX_THRESHOLD_SAMPLES: usize = 60;

/// The count of one statement, or of one loop's passes.
pub(crate) struct Counted {
    pub site: SiteId,
    pub formula: Formula,
    pub class: Option<Growth>,
}

/// Sizes for which the fragment never ends, and the loop that it stays in.
pub(crate) struct Witness {
    pub sizes: Vec<i128>,
    pub site: SiteId,
}

pub(crate) struct Proof {
    /// In the order of the text.
    pub counts: Vec<Counted>,
    /// The statement that runs most often, as an index into `counts`.
    pub busiest: Option<usize>,
    /// The class of the running time.
    pub time: Option<Growth>,
    /// The same for the most expensive path through the tests on data, which no input may reach.
    pub time_at_most: Option<Growth>,
    /// Where the fragment never ends, if it ever does not.
    pub endless: Option<(Formula, Witness)>,
    pub steps: Vec<Step>,
}

pub(crate) fn first_loop(program: &Program) -> Span {
    program
        .sites
        .iter()
        .find(|site| site.role.is_loop())
        .or(program.sites.first())
        .map_or(0..0, |site| site.span.clone())
}

/// The sites that may be called the fragment's work: those in loops, if there are loops.
pub(crate) fn work_sites(program: &Program) -> impl Iterator<Item = SiteId> {
    let has_loops = program.sites.iter().any(|site| site.is_in_loop);
    let sites = program.sites.iter().enumerate();
    sites
        .filter(move |(_, site)| {
            site.is_in_loop == has_loops && matches!(site.role, Role::Work | Role::EmptyLoop)
        })
        .map(|(id, _)| id)
}

/// Proves what it can with one `share`-th of the limit on work.
pub(crate) fn prove(program: &Program, share: u64) -> Result<Proof, Diagnostic> {
    budget::forget_symbols();
    let attempt = |work: &dyn Fn() -> Result<Proof, Diagnostic>| {
        budget::within(ALGEBRA_STEPS / share, work).unwrap_or_else(|| Err(too_hard(&(0..0))))
    };
    let by_algebra = |rounded_sums| {
        attempt(&|| {
            let (tally, steps) = count(program, rounded_sums)?;
            Proof::new(program, &tally, steps)
        })
    };
    let with_classes = |mut proof: Proof| {
        if proof.lacks_a_class()
            && let Ok(other) = by_algebra(RoundedSums::LeftOpen)
        {
            budget::checked(|| proof.take_classes(other, program)).ok_or(too_hard(&(0..0)))?;
        }
        Ok(proof)
    };
    let proof = by_algebra(RoundedSums::ByLevels)
        .and_then(with_classes)
        .or_else(|diagnostic| {
            // With no size there is only one run, so that run is a proof. It leaves aside the ways
            // out that depend on data, and then most often never ends.
            let is_on_data = |site: &Site| site.role.is_loop() && site.diagnostic.is_some();
            let steps = if program.sites.iter().any(is_on_data) {
                STEPS_ON_DATA
            } else {
                RUN_STEPS / share
            };
            let counts = program
                .sizes
                .is_empty()
                .then(|| Compiled::new(program).counts(&[], steps))
                .flatten()
                .ok_or(diagnostic)?;
            let constant = |(site, &count): (SiteId, &u64)| {
                (
                    Counter::Runs(site),
                    vec![Term {
                        facts: Facts::default(),
                        value: i128::from(count).into(),
                    }],
                )
            };
            attempt(&|| {
                Proof::new(
                    program,
                    &counts.iter().enumerate().map(constant).collect(),
                    Vec::new(),
                )
            })
        });
    proof.map_err(|diagnostic| {
        if diagnostic.span.is_empty() {
            Diagnostic::new(&first_loop(program), diagnostic.reason)
        } else {
            diagnostic
        }
    })
}

/// Counts the statements and loops alone, after `diagnostic` stopped the count of the library's steps.
pub(crate) fn prove_without_costs(
    program: &mut Program,
    diagnostic: Diagnostic,
) -> Result<Proof, Diagnostic> {
    let is_cost = |kind: &Kind| matches!(kind, Kind::Spend(..));
    if !flatten(&program.body).into_iter().any(is_cost) {
        return Err(diagnostic);
    }
    each_body(&mut program.body, &mut |body| {
        body.retain(|stmt| !is_cost(&stmt.kind))
    });
    for site in program
        .sites
        .iter_mut()
        .filter(|site| site.role == Role::Library)
    {
        site.role = Role::Control;
    }
    program.uncosted.get_or_insert(diagnostic);
    prove(program, 1)
}

fn big(sizes: &[i128]) -> Vec<BigInt> {
    sizes.iter().map(|&size| size.into()).collect()
}

/// Small sizes, and those on either side of each threshold.
fn samples<'a>(sizes: usize, formulas: impl Iterator<Item = &'a Formula>) -> Vec<Vec<i128>> {
    let near = formulas
        .flat_map(Formula::thresholds)
        .flat_map(|threshold| (threshold - 1).max(0)..=threshold + 1);
    let values: BTreeSet<i128> = match sizes {
        1 => (0..=9)
            .chain([16, 17])
            .chain(near.take(MAX_THRESHOLD_SAMPLES))
            .collect(),
        2 => [0, 1, 2, 3, 7].into(),
        _ => [0, 1, 4].into(),
    };
    (0..sizes).fold(vec![Vec::new()], |points, _| {
        points
            .iter()
            .flat_map(|point| {
                values
                    .iter()
                    .map(move |&value| [&point[..], &[value]].concat())
            })
            .collect()
    })
}

impl Proof {
    fn new(program: &Program, tally: &Tally, steps: Vec<Step>) -> Result<Proof, Diagnostic> {
        let sizes = program.sizes.len();
        let gather = |wanted: &dyn Fn(Counter) -> bool| -> Vec<Term> {
            tally
                .iter()
                .filter(|(counter, _)| wanted(**counter))
                .flat_map(|(_, terms)| terms.clone())
                .collect()
        };
        let never = Formula::new(
            &gather(&|counter| matches!(counter, Counter::Stuck(_))),
            sizes,
        )
        .as_endless();
        let mut counts: Vec<Counted> = Vec::new();
        let mut sources: Vec<Vec<Term>> = Vec::new();
        for site in
            (0..program.sites.len()).filter(|&site| program.sites[site].role != Role::Control)
        {
            let terms = [
                never.clone(),
                gather(&|counter| counter == Counter::Runs(site)),
            ]
            .concat();
            counts.push(match sources.iter().position(|other| *other == terms) {
                Some(same) => Counted {
                    site,
                    formula: counts[same].formula.clone(),
                    class: counts[same].class.clone(),
                },
                None => {
                    let formula = Formula::new(&terms, sizes);
                    Counted {
                        site,
                        class: growth_of(&formula, sizes),
                        formula,
                    }
                }
            });
            sources.push(terms);
        }
        counts.sort_by_key(|counted| program.sites[counted.site].span.start);
        let mut proof = Proof {
            counts,
            busiest: None,
            time: None,
            time_at_most: None,
            endless: None,
            steps,
        };
        proof.check(program)?;
        proof.busiest = proof.find_busiest(program);
        if !never.is_empty() {
            // With a way out on data left aside, a loop that does not end proves nothing.
            let mut loops = program.sites.iter().filter(|site| site.role.is_loop());
            if let Some(diagnostic) = loops.find_map(|site| site.diagnostic.clone()) {
                return Err(diagnostic);
            }
            // One size stands for the length of every row, but one short row may end the loop.
            let is_width = |size: &Size| program.variables[size.var].name.ends_with("[0]");
            if program.sizes.iter().any(is_width) {
                let reason = "whether this ends may depend on the length of each row";
                return Err(Diagnostic::new(&first_loop(program), reason));
            }
            let formula = Formula::new(&never, sizes);
            let witness = witness(program, tally, &formula)?;
            if let Some(diagnostic) = &program.sites[witness.site].may_end {
                return Err(diagnostic.clone());
            }
            proof.endless = Some((formula, witness));
            return Ok(proof);
        }
        if program.uncosted.is_none() {
            proof.find_time(program, |site| {
                gather(&|counter| counter == Counter::Runs(site))
            });
        }
        Ok(proof)
    }

    /// Every step belongs to a pass of a loop or to a library call, or happens only once.
    fn find_time(&mut self, program: &Program, terms_of: impl Fn(SiteId) -> Vec<Term>) {
        let sizes = program.sizes.len();
        let class_of_sum = |is_wanted: &dyn Fn(&Site) -> bool| {
            let parts = self.counts.iter().filter(|counted| {
                let site = &program.sites[counted.site];
                site.role.takes_time() && is_wanted(site)
            });
            let add = |sum: Growth, counted: &Counted| Some(sum.plus(counted.class.as_ref()?));
            let sum = parts.clone().try_fold(Growth::one(), add);
            sum.map(Growth::in_order_of_sizes).or_else(|| {
                let once = Term {
                    facts: Facts::default(),
                    value: Poly::from(1),
                };
                let terms: Vec<Term> = parts
                    .flat_map(|counted| terms_of(counted.site))
                    .chain([once])
                    .collect();
                growth_of(&Formula::new(&terms, sizes), sizes)
            })
        };
        let most = class_of_sum(&|_| true);
        let is_exact = program
            .sites
            .iter()
            .all(|site| !site.role.takes_time() || site.diagnostic.is_none());
        let least = if is_exact {
            most.clone()
        } else {
            class_of_sum(&|site| site.diagnostic.is_none())
        };
        let is_tight = least
            .zip(most.as_ref())
            .is_some_and(|(least, most)| least.covers(most));
        self.time = most.clone().filter(|_| is_tight);
        self.time_at_most = most;
    }

    fn lacks_a_class(&self) -> bool {
        self.endless.is_none() && self.counts.iter().any(|counted| counted.class.is_none())
    }

    /// Fills in missing classes from another proof of the same counts.
    fn take_classes(&mut self, other: Proof, program: &Program) {
        for (mine, theirs) in self.counts.iter_mut().zip(other.counts) {
            mine.class = mine.class.take().or(theirs.class);
        }
        self.time = self.time.take().or(other.time);
        self.time_at_most = self.time_at_most.take().or(other.time_at_most);
        self.busiest = self.find_busiest(program);
    }

    /// The work of the highest class. Ties go to the larger count, and then to an exact one.
    fn find_busiest(&self, program: &Program) -> Option<usize> {
        let work: BTreeSet<SiteId> = work_sites(program).collect();
        let candidates: Vec<_> = self
            .counts
            .iter()
            .enumerate()
            .filter(|(_, counted)| work.contains(&counted.site))
            .collect();
        if let [(only, _)] = candidates[..] {
            return Some(only);
        }
        let rank = |&(_, counted): &(usize, &Counted)| {
            let outgrows = |other: &&(usize, &Counted)| {
                other
                    .1
                    .class
                    .as_ref()
                    .zip(counted.class.as_ref())
                    .is_some_and(|(theirs, mine)| !mine.covers(theirs))
            };
            let at = |n: i128| {
                counted
                    .formula
                    .at(&big(&vec![n; program.sizes.len()]), SMALL_WORK)
                    .ok()
                    .flatten()
            };
            (
                std::cmp::Reverse(candidates.iter().filter(outgrows).count()),
                TIE_SIZES.map(at),
                program.sites[counted.site].diagnostic.is_none(),
            )
        };
        candidates
            .iter()
            .rev()
            .max_by_key(|candidate| rank(candidate))
            .map(|&(at, _)| at)
    }

    /// Compares each formula with a plain run, so that a slip in the algebra is never an answer.
    fn check(&self, program: &Program) -> Result<(), Diagnostic> {
        let compiled = Compiled::new(program);
        for sizes in samples(
            program.sizes.len(),
            self.counts.iter().map(|counted| &counted.formula),
        ) {
            let Some(actual) = compiled.counts(&sizes, CHECK_STEPS) else {
                continue;
            };
            for Counted { site, formula, .. } in &self.counts {
                if formula
                    .at(&big(&sizes), SMALL_WORK)
                    .is_ok_and(|count| count != Some(actual[*site].into()))
                {
                    let reason = format!(
                        "the formula for this disagrees with a run at {sizes:?}; that is a fault in the analyzer, so please report it"
                    );
                    return Err(Diagnostic::new(&program.sites[*site].span, reason));
                }
            }
        }
        Ok(())
    }
}

/// Finds sizes at which `never` says that there is no end, and the first loop to get stuck there.
fn witness(program: &Program, tally: &Tally, never: &Formula) -> Result<Witness, Diagnostic> {
    let count = program.sizes.len();
    let further = never
        .thresholds()
        .flat_map(|from| from..from + RESIDUES_TRIED)
        .map(|n| vec![n; count]);
    let found = samples(count, [never].into_iter())
        .into_iter()
        .chain(further)
        .find(|sizes| never.at(&big(sizes), SMALL_WORK) == Ok(None));
    let stuck = tally.iter().filter_map(|(counter, terms)| {
        if let Counter::Stuck(site) = counter {
            Some((*site, terms))
        } else {
            None
        }
    });
    let suspect = stuck
        .clone()
        .next()
        .map_or(0..0, |(site, _)| program.sites[site].span.clone());
    let unsure = || {
        Diagnostic::new(
            &suspect,
            "this loop could not be shown to end, nor to run for ever",
        )
    };
    let sizes = found.ok_or_else(unsure)?;
    let is_stuck = |(_, terms): &(SiteId, &Vec<Term>)| {
        Formula::new(terms, count)
            .at(&big(&sizes), SMALL_WORK)
            .is_ok_and(|times| times != Some(0.into()))
    };
    let sites: Vec<SiteId> = stuck.filter(is_stuck).map(|(site, _)| site).collect();
    let run = Compiled::new(program).run(&sizes, CHECK_STEPS);
    let site = match run.ending {
        Ending::Finished => None,
        Ending::OutOfFuel => sites.iter().max_by_key(|&&site| run.passes[site]),
        Ending::Failed => sites.first(),
    };
    Ok(Witness {
        site: *site.ok_or_else(unsure)?,
        sizes,
    })
}
