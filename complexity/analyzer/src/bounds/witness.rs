//! Checks proved bounds against runs, and looks for the inputs that reach them.

use std::collections::BTreeSet;

use complexity_syntax::Doubt;

use super::entry::Entry;
use super::proof::Proof;
use super::series::Series;
use super::trials::{Direction, Input, Trials};
use crate::library::Operation;
use crate::machine::Ending;
use crate::machine::code::{Action, Arithmetic, Code, Operand, Primitive, Step, Test, Var};
use crate::machine::inputs::{Family, Items, Key, Number};
use crate::recurrence::{Class, Term};

/// How many families must bear out a bound, where there are that many.
const LEAST_CHECKED: usize = 3;
/// How many of the constants that the code compares with are tried as items.
const CONSTANTS_TRIED: usize = 4;

/// A family, with its three runs.
pub(super) struct Witness {
    /// Such as "the items are in reverse order". Empty if the sizes are all the input there is.
    pub input: String,
    pub series: Series,
}

#[derive(Default)]
pub(super) struct Witnesses {
    /// Between them they reach every term of the upper bound, or else there are none.
    pub worst: Vec<Witness>,
    pub best: Option<(Class, Witness)>,
}

/// The ways in which inputs of one size can differ.
struct Freedom {
    has_items: bool,
    collections: usize,
    /// Whether an input has rows whose length is no size.
    has_rows: bool,
    /// The given numbers that are no sizes, but that a test depends on.
    keys: Vec<String>,
    /// The sizes that are numbers, if the code looks at their digits or their divisors.
    numbers: Vec<String>,
    constants: Vec<i64>,
}

pub(super) fn search(code: &Code, entry: &Entry, proof: &Proof) -> Result<Witnesses, Doubt> {
    let (mut trials, freedom) = (
        Trials::new(code, entry, proof),
        Freedom::of(code, entry, proof),
    );
    let (mut found, mut checked) = (Witnesses::default(), 0);
    let mut open = proof.most.terms().to_vec();
    // With nothing free, the one input of each size is both the worst and the best.
    let is_fixed = !freedom.has_items && freedom.keys.is_empty() && freedom.numbers.is_empty();
    let is_tight = proof.least.covers(&proof.most);
    // A table of results that is given may already be full, which is no best case of the algorithm.
    let mut least = (!proof.working.has_memo).then_some(&proof.least);
    let families = freedom.families(trials.is_steep());
    let has_product = proof.sizes.len() == 2
        && open.iter().any(|term| term.rates().count() == 2)
        && !trials.is_steep();
    let shorts = [None, Some(1), Some(0)]
        .into_iter()
        .take(if has_product { 3 } else { 1 });
    for family in
        shorts.flat_map(|short| families.iter().map(move |&family| Input { family, short }))
    {
        if family.short.is_some() && open.is_empty() {
            break;
        }
        if checked >= LEAST_CHECKED && open.is_empty() && (found.best.is_some() || least.is_none())
        {
            break;
        }
        let series = match trials.series(family, trials.scale, Direction::All) {
            Ok(series) if !is_contradicted(&mut trials, family, &series, &proof.most) => series,
            // Code that stops at an error must not be taken for code that is quick.
            Err(Ending::Failed) if proof.most != Class::one() => continue,
            _ => {
                return Err(Doubt::new(
                    &entry.span,
                    "a bound was found for this, but trial runs did not bear it out",
                ));
            }
        };
        checked += 1;
        if !trials.is_past_constants {
            continue;
        }
        let is_short = series.falls_short_of(&proof.least);
        if is_short {
            (least, found.best) = (None, None);
        }
        let witness = || Witness {
            input: freedom.described(family.family),
            series: series.clone(),
        };
        let before = open.len();
        open.retain(|term| {
            !(is_tight && least.is_some() || is_reached(&mut trials, family, &series, term))
        });
        if open.len() < before {
            found.worst.push(witness());
        }
        if let Some(least) =
            least.filter(|least| found.best.is_none() && (is_tight || series.stays_within(least)))
        {
            found.best = Some((least.clone(), witness()));
        }
        if is_fixed && open.is_empty() {
            found.best = Some((proof.most.clone(), witness()));
        }
    }
    if checked == 0 {
        return Err(Doubt::new(
            &entry.span,
            "a bound was found for this, but no trial input fits the code, so it could not be checked",
        ));
    }
    if !open.is_empty() {
        found.worst.clear();
    }
    Ok(found)
}

/// What is subtracted can make a count seem to pull away at first, so larger sizes decide.
fn is_contradicted(trials: &mut Trials, family: Input, series: &Series, most: &Class) -> bool {
    series.outgrows(most) && larger(trials, family).is_none_or(|series| series.outgrows(most))
}

fn larger(trials: &mut Trials, family: Input) -> Option<Series> {
    let scales = match trials.is_steep() {
        true => [2, 1].map(|more| trials.scale.map(|size| size + more)),
        false => [4, 2].map(|times| trials.scale.map(|size| size * times)),
    };
    let scale = scales.into_iter().find(|&scale| trials.can_afford(scale))?;
    trials.series(family, scale, Direction::All).ok()
}

/// One site must keep pace with the term as all the sizes grow, and as each does alone.
fn is_reached(trials: &mut Trials, family: Input, series: &Series, term: &Term) -> bool {
    if *term == Term::default() {
        return true;
    }
    let mut sites: Vec<_> = series
        .sites()
        .filter(|&site| series.reaches(site, term))
        .collect();
    let mut confirm = |other: &mut dyn FnMut() -> Option<Series>| {
        let other = if sites.is_empty() { None } else { other() };
        sites.retain(|&site| {
            other
                .as_ref()
                .is_some_and(|other| other.reaches(site, term))
        });
    };
    // Beside a power, a logarithm is small enough to be mistaken for noise.
    if term
        .rates()
        .any(|(_, rate)| rate.power != 0.0 && (rate.log != 0.0 || rate.log_log != 0.0))
    {
        confirm(&mut || larger(trials, family));
    }
    if series.0[0].sizes.len() > 1 {
        for (size, _) in term.rates() {
            confirm(&mut || {
                trials
                    .series(family, trials.scale, Direction::Only(size))
                    .ok()
            });
        }
    }
    !sites.is_empty()
}

/// The variables that a test or a cost may depend on.
fn steering(code: &Code, steps: &[&Step]) -> BTreeSet<Var> {
    let mut found = BTreeSet::new();
    loop {
        let before = found.len();
        for step in steps.iter().rev() {
            let steers = match &step.action {
                Action::Apply(_, Primitive::Library(Operation::Print | Operation::Format), _) => {
                    false
                }
                Action::JumpIf(..)
                | Action::Apply(_, Primitive::Library(_) | Primitive::Make, _) => true,
                Action::Call(call) => {
                    let Operand::Routine(id) = call.callee else {
                        found.extend(call.arguments.iter().filter_map(Operand::var));
                        found.extend(step.action.targets());
                        continue;
                    };
                    let routine = &code.routines[id];
                    let pairs = call
                        .arguments
                        .iter()
                        .zip(&routine.parameters)
                        .filter(|(_, parameter)| found.contains(*parameter));
                    let passed: Vec<_> = pairs.filter_map(|(argument, _)| argument.var()).collect();
                    found.extend(
                        passed
                            .into_iter()
                            .chain(found.contains(&call.result).then_some(routine.result)),
                    );
                    false
                }
                other => other.targets().iter().any(|var| found.contains(var)),
            };
            found.extend(
                step.action
                    .operands()
                    .into_iter()
                    .filter_map(Operand::var)
                    .filter(|_| steers),
            );
        }
        if found.len() == before {
            return found;
        }
    }
}

impl Freedom {
    fn of(code: &Code, entry: &Entry, proof: &Proof) -> Freedom {
        let steps = entry.steps(code);
        let steering = steering(code, &steps);
        let steers = |wanted: fn(Primitive) -> bool| {
            steps.iter().any(|step| matches!(&step.action, Action::Apply(var, primitive, _) if wanted(*primitive) && steering.contains(var)))
        };
        let is_number = |var: &Var| code.variables[*var].shape.kind().is_none();
        let is_key = |var: &&Var| {
            let is_size = proof.sizes.iter().any(|size| size.input == **var)
                || proof.ends.iter().any(|ends| ends.low == **var);
            is_number(var) && !is_size && steering.contains(var) && !code.variables[**var].is_unset
        };
        let looks_at_digits = steers(|primitive| {
            use Arithmetic::*;
            matches!(
                primitive,
                Primitive::Number(Remainder | FloorRemainder | And | Or | Xor)
            )
        });
        let compared = steps.iter().filter_map(|step| match &step.action {
            Action::JumpIf(test @ (Test::Equal(..) | Test::Less(..)), ..) => Some(test.operands()),
            _ => None,
        });
        let constants = compared.flatten().filter_map(|operand| match operand {
            Operand::Whole(constant @ (2.. | ..-1)) => Some(*constant),
            Operand::Text(text) => text.chars().next().map(|first| u32::from(first).into()),
            _ => None,
        });
        Freedom {
            has_items: !entry.inputs.iter().all(is_number)
                || steers(|primitive| {
                    matches!(
                        primitive,
                        Primitive::Unshown | Primitive::Random | Primitive::Data
                    )
                }),
            collections: entry.inputs.iter().filter(|var| !is_number(var)).count(),
            has_rows: entry
                .inputs
                .iter()
                .any(|&var| code.variables[var].shape.item().kind().is_some())
                && proof.sizes.iter().all(|size| size.depth == 0),
            keys: entry
                .inputs
                .iter()
                .filter(is_key)
                .map(|&var| code.variables[var].name.clone())
                .collect(),
            numbers: proof
                .sizes
                .iter()
                .filter(|size| looks_at_digits && is_number(&size.input))
                .map(|size| size.name.clone())
                .collect(),
            constants: BTreeSet::from_iter(constants)
                .into_iter()
                .take(CONSTANTS_TRIED)
                .collect(),
        }
    }

    /// The plainest come first, as the first that fits is the one that is named.
    fn families(&self, is_steep: bool) -> Vec<Family> {
        use Items::*;
        let mut items = vec![
            Sorted,
            Reversed,
            Equal(1),
            Equal(0),
            Equal(-1),
            Shuffled,
            LastDiffers,
            MedianLast,
            MedianFirst,
        ];
        items.extend(
            [Apart(true), Apart(false)]
                .into_iter()
                .filter(|_| self.collections > 1),
        );
        items.extend(self.constants.iter().map(|&constant| Equal(constant)));
        items.extend(
            self.constants
                .last()
                .map(|&constant| Equal(constant.saturating_add(1))),
        );
        items.extend(self.has_rows.then_some(ShortRows));
        items.extend([
            Halves(0),
            Alternating(0),
            Halves(-1),
            Alternating(-1),
            Alternating(2),
        ]);
        items.truncate(if self.has_items { usize::MAX } else { 1 });
        let mut keys = vec![
            Key::Above,
            Key::First,
            Key::Middle(0),
            Key::Middle(1),
            Key::Zero,
            Key::Two,
            Key::Golden,
        ];
        keys.retain(|key| self.has_items || !matches!(key, Key::First | Key::Middle(_)));
        keys.truncate(if self.keys.is_empty() { 1 } else { usize::MAX });
        let mut numbers = vec![
            Number::AsGiven,
            Number::Prime,
            Number::OneLess,
            Number::Fibonacci,
        ];
        numbers.retain(|&number| {
            number == Number::AsGiven
                || !is_steep
                    && (!self.numbers.is_empty() || number == Number::OneLess && self.has_items)
        });
        let mut all = Vec::new();
        for (rank, &number) in numbers.iter().enumerate() {
            for (i, &items) in items.iter().enumerate() {
                let place = |k: usize| (rank > 0 && self.numbers.is_empty(), i / 3 + rank, k, i);
                all.extend(
                    keys.iter()
                        .enumerate()
                        .map(|(k, &key)| (place(k), Family { items, key, number })),
                );
            }
        }
        all.sort_by_key(|(place, _)| *place);
        all.into_iter().map(|(_, family)| family).collect()
    }

    fn described(&self, family: Family) -> String {
        let listed = |names: &[String]| {
            (!names.is_empty()).then(|| format!("`{}`", names.join("`, like `")))
        };
        family.described(
            self.has_items,
            listed(&self.keys).as_deref(),
            listed(&self.numbers).as_deref(),
        )
    }
}
