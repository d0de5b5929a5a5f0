//! The first levels of a recursion tree: how many calls each has, of what size, and their work.

use super::equation::{Argument, Call, Recurrence, Times};
use crate::algebra::superscript;
use crate::growth::Rate;
use crate::growth::real::{TIE, fraction, multiplier, number};
use crate::growth::{Growth, letter};

/// The size of a call, in terms of the n of the first one, which is `None`.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Size(pub Option<Argument>);

impl Size {
    /// The size of a call on `argument` that a call of this size makes.
    pub fn then(self, argument: Argument) -> Size {
        Size(Some(match (self.0, argument) {
            (Some(Argument::Share(a)), Argument::Share(b)) => Argument::Share(a * b),
            (Some(Argument::Minus(a)), Argument::Minus(b)) => Argument::Minus(a + b),
            (Some(Argument::Root(a)), Argument::Root(b)) => Argument::Root(a * b),
            _ => argument,
        }))
    }

    pub fn spell(self, n: &str) -> String {
        match self.0 {
            Some(Argument::Root(power)) if power != 0.5 && fraction(power, 1000).is_some() => {
                let (top, bottom) = fraction(power, 1000).unwrap_or_default();
                format!("{n}^({top}/{bottom})")
            }
            Some(argument) => argument.spell(n),
            None => n.into(),
        }
    }

    fn at(self, n: f64) -> f64 {
        match self.0 {
            None => n,
            Some(Argument::Share(share)) => share * n,
            Some(Argument::Minus(step)) => n - f64::from(step),
            Some(Argument::Root(power)) => n.powf(power),
            Some(Argument::EachSmaller) => n - 1.0,
        }
    }
}

/// The calls of one size on one level. There are `constant` · `factors` · n^`power` of them.
#[derive(Clone)]
struct Group {
    size: Size,
    constant: f64,
    factors: String,
    power: f64,
    /// How many that is at the sample size.
    sampled: f64,
}

pub(super) struct Level {
    /// The work of all its calls, as a formula.
    pub work: String,
    /// The logarithm of that work at the sample size.
    pub ln_work: f64,
}

impl Recurrence {
    /// A size at which the levels are worth comparing.
    pub(super) fn sample(&self) -> f64 {
        let least = |call: &Call| match call.argument {
            Argument::Share(share) => share.powi(-4).log2().ceil().exp2().clamp(64.0, 65536.0),
            Argument::Minus(step) => 4.0 + 4.0 * f64::from(step) + call.times.offset.abs().ceil(),
            Argument::Root(_) => 65536.0,
            Argument::EachSmaller => 8.0,
        };
        self.calls.iter().map(least).fold(1.0, f64::max)
    }

    /// At most `count` levels, from the root down.
    pub(super) fn levels(&self, count: usize) -> Vec<Level> {
        let mut groups = vec![Group {
            size: Size(None),
            constant: 1.0,
            factors: String::new(),
            power: 0.0,
            sampled: 1.0,
        }];
        let mut levels = vec![self.level(&groups)];
        if let [
            Call {
                times,
                argument: Argument::EachSmaller,
            },
        ] = self.calls[..]
        {
            levels.push(self.all_smaller(times));
            return levels;
        }
        while levels.len() < count {
            groups = self.below(&groups);
            levels.push(self.level(&groups));
        }
        levels
    }

    fn below(&self, above: &[Group]) -> Vec<Group> {
        let (n, sample) = (letter(self.size), self.sample());
        let mut groups: Vec<Group> = Vec::new();
        for (parent, call) in above
            .iter()
            .flat_map(|parent| self.calls.iter().map(move |call| (parent, call)))
        {
            let mut group = Group {
                size: parent.size.then(call.argument),
                constant: parent.constant * call.times.constant,
                sampled: parent.sampled * call.times.at(parent.size.at(sample)),
                ..parent.clone()
            };
            match call.argument {
                Argument::Root(_) => {
                    group.power += call.times.power * parent.size.at(sample).log(sample)
                }
                _ => {
                    group.factors += &Times {
                        offset: call.times.offset + parent.size.at(0.0),
                        ..call.times
                    }
                    .spell_varying(&n)
                }
            }
            match groups
                .iter_mut()
                .find(|other| (other.size.at(sample) - group.size.at(sample)).abs() < TIE)
            {
                Some(other) => {
                    (other.constant, other.sampled) = (
                        other.constant + group.constant,
                        other.sampled + group.sampled,
                    )
                }
                None => groups.push(group),
            }
        }
        groups.sort_by(|a, b| b.size.at(sample).total_cmp(&a.size.at(sample)));
        groups
    }

    fn level(&self, groups: &[Group]) -> Level {
        let total = groups
            .iter()
            .map(|group| group.sampled * self.ln_work(group.size.at(self.sample())).exp());
        let ln_work = total.sum::<f64>().ln();
        let all = Group {
            constant: groups.iter().map(|group| group.constant).sum(),
            ..groups[0].clone()
        };
        let is_even = self
            .work
            .terms()
            .iter()
            .all(|term| term.rate(self.size) == Rate::one());
        let work = match (groups, self.as_multiple(groups)) {
            _ if is_even => self.spell_group(&all),
            ([only], Some(multiple)) if self.spell_group(only) != multiple => {
                format!("{} = {multiple}", self.spell_group(only))
            }
            (_, Some(multiple)) => multiple,
            ([only], None) => self.spell_group(only),
            ([first, second], None) => {
                format!("{} + {}", self.spell_group(first), self.spell_group(second))
            }
            _ => format!("{} + …", self.spell_group(&groups[0])),
        };
        Level { work, ln_work }
    }

    /// The work of these calls as a multiple of the root's, where it is one.
    fn as_multiple(&self, groups: &[Group]) -> Option<String> {
        let [term] = self.work.terms() else {
            return None;
        };
        let rate = Some(term.rate(self.size)).filter(|rate| *rate == Rate::power(rate.power))?;
        let part = |group: &Group| match group.size.0? {
            Argument::Share(share) => Some(group.constant * share.powf(rate.power.value)),
            _ => None,
        };
        let multiple: f64 = groups.iter().map(part).sum::<Option<_>>()?;
        let factor = match fraction(multiple, 10_000) {
            Some((top, bottom @ 2..)) => format!("({top}/{bottom})"),
            _ => multiplier(multiple),
        };
        Some(
            format!("{factor} {}", self.work.typeset())
                .trim_start()
                .into(),
        )
    }

    fn spell_group(&self, group: &Group) -> String {
        let n = letter(self.size);
        let root = match fraction(group.power, 1000) {
            Some((0, _)) => String::new(),
            Some((power, 1)) => format!("{n}{}", superscript(power.into())),
            _ => Size(Some(Argument::Root(group.power))).spell(&n),
        };
        let count = format!("{}{}{root}", multiplier(group.constant), group.factors);
        match (&count[..], self.spell_work(group.size)) {
            (_, each) if self.work == Growth::zero() => each,
            ("", each) => each,
            (_, each) if each == "1" && count.starts_with('(') && group.factors.is_empty() => {
                number(group.constant)
            }
            (_, each) if each == "1" => count,
            (_, each) if self.work.terms().len() > 1 => format!("{count} · ({each})"),
            (_, each) => format!("{count} · {each}"),
        }
    }

    fn spell_work(&self, size: Size) -> String {
        let value = size.spell(&letter(self.size));
        match size.0 {
            Some(_) => self.work.typeset_at(self.size, &format!("({value})")),
            None => self.work.typeset(),
        }
    }

    fn ln_work(&self, n: f64) -> f64 {
        self.work
            .ln_at(|size| if size == self.size { n } else { 1.0 })
    }

    fn all_smaller(&self, times: Times) -> Level {
        let n = letter(self.size);
        let total: f64 = (0..self.sample() as u32)
            .map(|size| self.ln_work(size.into()).exp())
            .sum();
        let row = format!(
            "{} + … + {}",
            self.spell_work(Size(Some(Argument::Minus(1)))),
            self.work.typeset_at(self.size, "1")
        );
        let work = match multiplier(times.constant) + &times.spell_varying(&n) {
            count if count.is_empty() => row,
            count => format!("{count} · ({row})"),
        };
        Level {
            work,
            ln_work: (total * times.at(self.sample())).ln(),
        }
    }

    /// About how many levels there are.
    pub(super) fn height(&self) -> String {
        let n = letter(self.size);
        let slowest = self.calls.iter().map(|call| call.argument).max_by(|a, b| {
            let at = |argument: &Argument| Size(Some(*argument)).at(self.sample());
            at(a).total_cmp(&at(b))
        });
        match slowest {
            Some(Argument::Share(_)) => format!("Θ(log {n})"),
            Some(Argument::Root(_)) => format!("Θ(log log {n})"),
            Some(Argument::Minus(step @ 2..)) => format!("{n}/{step}"),
            _ => n,
        }
    }
}
