//! Whether three runs may stand for runs of any size.
//!
//! They may not if a value is still on its way to a constant that would change what the code does,
//! such as the 100 of `if x > 100: break`, or if an item is used as an index that is out of range.
//! Constants are found in the runs themselves, so it does not matter how the text spells them.

use super::series::Series;
use crate::bounds::control_dependence::ControlDependence;
use crate::library::Operation;
use crate::machine::Extent;
use crate::machine::code::{Action, Code, Operand, Primitive, Step};

/// A value that is this near to a constant in the first run is as good as past it.
const NEAR: f64 = 2.0;

#[derive(Clone, Copy, PartialEq)]
enum Meeting {
    Comparison,
    Arithmetic,
    /// An item, as an index, and the length of the list.
    Index,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Flaw {
    /// Some value has yet to pass this constant.
    ShortOf(f64),
    OutOfRange,
    /// A run writes a character out as a number, and so cannot find it in a string.
    Misspelt,
}

/// The steps at which a constant may steer the code.
pub(crate) struct Watch {
    sites: Vec<(usize, Meeting)>,
    seeks_written_item: bool,
}

impl Watch {
    pub fn new(code: &Code, steps: &[&Step], control_dependence: &ControlDependence) -> Watch {
        use Operation::{Contains, CountOf, Get, IndexOf, Set, Slice};
        let meeting = |step: &Step| {
            let Action::Apply(result, primitive, operands) = &step.action else {
                return matches!(step.action, Action::JumpIf(..)).then_some(Meeting::Comparison);
            };
            let subject = operands.first()?.var();
            let kind = subject.and_then(|var| code.variables[var].shape.kind());
            let is_keyed = kind.is_some_and(|kind| kind.is_unique());
            match primitive {
                Primitive::Library(Get | Set) if !is_keyed => (control_dependence.steers(subject?)
                    && control_dependence.is_from_items(operands.get(1)?))
                .then_some(Meeting::Index),
                Primitive::Library(Contains | IndexOf | Slice) => Some(Meeting::Comparison),
                _ if !control_dependence.steers(*result) => None,
                Primitive::Library(Get | CountOf) => Some(Meeting::Comparison),
                Primitive::Number(_) | Primitive::Append => Some(Meeting::Arithmetic),
                _ => None,
            }
        };
        let is_written_item = |sought: &Operand| {
            steps.iter().any(|step| {
                matches!(&step.action, Action::Apply(text, Primitive::Library(Operation::ToText), item)
                    if sought.var() == Some(*text) && item.iter().any(|it| control_dependence.is_from_items(it)))
            })
        };
        let is_string = |operand: &Operand| {
            let kind = operand
                .var()
                .and_then(|var| code.variables[var].shape.kind());
            kind.is_some_and(|kind| kind.is_string())
        };
        Watch {
            seeks_written_item: steps.iter().any(|step| {
                matches!(&step.action, Action::Apply(_, Primitive::Library(Contains | IndexOf), all)
                    if matches!(&all[..], [text, sought] if is_string(text) && is_written_item(sought)))
            }),
            sites: steps
                .iter()
                .filter_map(|step| Some((step.site, meeting(step)?)))
                .collect(),
        }
    }

    pub fn forget(&mut self, steps: &[&Step]) {
        self.sites
            .retain(|(site, _)| steps.iter().all(|step| step.site != *site));
    }

    pub fn sites(&self) -> impl Iterator<Item = usize> {
        self.sites.iter().map(|(site, _)| *site)
    }

    /// Why the runs are no evidence, if they are not. All their sizes must grow together.
    pub fn flaw(&self, series: &Series) -> Option<Flaw> {
        if series.0.iter().any(|sample| sample.has_bad_index) {
            return Some(Flaw::OutOfRange);
        }
        if self.seeks_written_item {
            return Some(Flaw::Misspelt);
        }
        let mut constants = Vec::new();
        for &(site, meeting) in &self.sites {
            let side = |side: usize| series.0.each_ref().map(|sample| sample.extents[site][side]);
            let (mut a, mut b) = (side(0), side(1));
            match meeting {
                Meeting::Arithmetic => {
                    (a, b) = (a.map(Extent::magnitude), b.map(Extent::magnitude))
                }
                Meeting::Comparison => {
                    let [a, b] = [a, b].map(|side| side.map(negated));
                    constants.extend([rises_toward(a, b), rises_toward(b, a)]);
                }
                Meeting::Index => {}
            }
            constants.push(rises_toward(a, b));
            // A list that outgrows its index changes nothing.
            constants.push(rises_toward(b, a).filter(|_| meeting != Meeting::Index));
        }
        constants
            .into_iter()
            .flatten()
            .reduce(f64::max)
            .map(Flaw::ShortOf)
    }
}

fn negated(extent: Extent) -> Extent {
    Extent {
        least: -extent.greatest,
        greatest: -extent.least,
    }
}

/// How far off `fixed` is, if it stays put while `moving` grows and is not yet past it.
fn rises_toward(moving: [Extent; 3], fixed: [Extent; 3]) -> Option<f64> {
    let [first, second, third] = moving.map(|extent| extent.greatest);
    // A limit may give way once it is passed, as the best value so far does.
    let constant = fixed[1].greatest;
    let is_fixed = !fixed[1].is_empty() && (fixed[1] == fixed[2] || fixed[1] == fixed[0]);
    let first = if moving[0].is_empty() { second } else { first };
    let is_short = first + NEAR < constant || third < constant;
    (is_fixed && first.is_finite() && third > first && is_short)
        .then(|| constant.abs().max(first.abs()))
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case::below([15.0, 31.0, 63.0], Some(100.0))]
    #[case::passed_on_the_way([63.0, 127.0, 255.0], Some(100.0))]
    #[case::past([127.0, 255.0, 511.0], None)]
    #[case::not_moving([7.0, 7.0, 7.0], None)]
    fn a_constant_must_be_passed_by_the_first_run(
        #[case] greatest: [f64; 3],
        #[case] expected: Option<f64>,
    ) {
        let moving = greatest.map(|greatest| Extent {
            least: 0.0,
            greatest,
        });
        let fixed = Extent {
            least: 100.0,
            greatest: 100.0,
        };
        assert_eq!(rises_toward(moving, [fixed; 3]), expected);
    }
}
