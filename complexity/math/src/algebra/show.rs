//! Writes polynomials and constraints as a textbook would.

use std::cmp::Reverse;

use super::poly::{Monomial, degree, quotient};
use super::{Atom, Facts, Poly, Ratio, Symbol, budget};

const FACTORING_STEPS: u64 = 100_000;

/// What each symbol is called.
#[derive(Clone, Default)]
pub struct Names(pub Vec<(Symbol, String)>);

fn in_digits(number: i128, digits: &str) -> String {
    let digit = |plain: char| digits.chars().nth(plain.to_digit(10)? as usize);
    number.to_string().chars().filter_map(digit).collect()
}

pub fn superscript(number: i128) -> String {
    in_digits(number, "⁰¹²³⁴⁵⁶⁷⁸⁹")
}

fn is_word(text: &str) -> bool {
    text.chars()
        .all(|letter| letter.is_alphanumeric() || letter == '_')
}

/// Sets factors side by side, with a dot where two would run together.
fn juxtapose(factors: impl IntoIterator<Item = String>) -> String {
    let is_letter = |text: &str| {
        text.chars().filter(|letter| !letter.is_numeric()).count() == 1
            && text.starts_with(char::is_alphabetic)
    };
    let (mut all, mut last) = (String::new(), String::new());
    for factor in factors {
        let is_number = last.chars().all(|letter| letter.is_ascii_digit());
        let left_joins =
            is_number || is_letter(&last) || (last.ends_with([')', '⌋']) && !last.contains('^'));
        let right_joins = factor.starts_with(['(', '⌊']) || (is_letter(&factor) && is_number);
        if !(all.is_empty() || left_joins && right_joins) {
            all.push('·');
        }
        all += &factor;
        last = factor;
    }
    all
}

impl Names {
    pub fn name(&self, symbol: Symbol) -> String {
        if let Some((_, name)) = self.0.iter().find(|(other, _)| *other == symbol) {
            return name.clone();
        }
        let depth = if let Symbol::Index(depth) = symbol {
            depth as usize
        } else {
            0
        };
        let mut free = "kdrabcefgh"
            .chars()
            .map(String::from)
            .filter(|name| self.0.iter().all(|(_, taken)| taken != name));
        free.nth(depth).unwrap_or_else(|| format!("k{depth}"))
    }

    /// Factored if that is about as short.
    pub fn poly(&self, poly: &Poly) -> String {
        // Written out, nested atoms can be longer than anyone could wait for.
        if !budget::spend(10) {
            return String::new();
        }
        budget::within(FACTORING_STEPS, || self.shortest(poly))
            .unwrap_or_else(|| self.expanded(poly))
    }

    fn shortest(&self, poly: &Poly) -> String {
        let sums = poly.filter(|monomial| {
            monomial
                .iter()
                .any(|(atom, _)| matches!(atom, Atom::Sum(_)))
        });
        let join = |first: String, second: String| {
            second.strip_prefix('−').map_or_else(
                || format!("{first} + {second}"),
                |rest| format!("{first} − {rest}"),
            )
        };
        if !sums.is_zero() && sums != *poly && sums.terms().all(|(_, size)| size.sign() > 0) {
            return join(self.expanded(&sums), self.poly(&(poly - &sums)));
        }
        let expanded = self.expanded(poly);
        let length = |text: &String| text.chars().count();
        let with_offset = || {
            let offset = poly
                .offset()
                .whole()
                .filter(|&offset| offset != 0 && poly.denominator() != Ratio::ONE)?;
            Some(join(
                self.factored(&(poly - offset))?,
                self.expanded(&offset.into()),
            ))
            .filter(|text| length(text) <= length(&expanded))
        };
        self.factored(poly)
            .filter(|factored| length(factored) <= length(&expanded) + 4)
            .or_else(with_offset)
            .unwrap_or(expanded)
    }

    fn expanded(&self, poly: &Poly) -> String {
        let clear = poly.denominator();
        if clear != Ratio::ONE {
            let top = poly.scale(clear);
            let text = if top.terms().count() == 1 {
                self.expanded(&top)
            } else {
                self.grouped(&top)
            };
            return format!("{text}/{}", clear.top);
        }
        let mut terms: Vec<_> = poly.terms().collect();
        let weight = |monomial: &Monomial| {
            monomial
                .iter()
                .filter(|(atom, _)| matches!(atom, Atom::Sum(_) | Atom::Power(..)))
                .count()
        };
        terms.sort_by_key(|(monomial, size)| {
            (
                Reverse(degree(monomial)),
                size.sign() < 0,
                Reverse(weight(monomial)),
            )
        });
        if let Some(first) = terms.iter().position(|(_, size)| size.sign() > 0) {
            terms[..=first].rotate_right(1);
        }
        let mut text = String::new();
        for (monomial, size) in terms {
            text += match (text.is_empty(), size.sign() < 0) {
                (true, false) => "",
                (true, true) => "−",
                (false, false) => " + ",
                (false, true) => " − ",
            };
            if let [(Atom::Power(base, exponent), 1)] = &monomial[..]
                && size.top.abs() == *base
            {
                text += &self.atom(&Atom::Power(*base, (&**exponent + 1).into()));
                continue;
            }
            let number =
                (size.top.abs() != 1 || monomial.is_empty()).then(|| size.top.abs().to_string());
            text += &juxtapose(number.into_iter().chain(self.factors(monomial)));
        }
        if text.is_empty() { "0".into() } else { text }
    }

    fn factors(&self, monomial: &Monomial) -> Vec<String> {
        let show = |(atom, power): &(Atom, u32)| match (atom, *power) {
            (_, 1) => self.atom(atom),
            (Atom::Power(base, exponent), _) if base.checked_pow(*power).is_some() => {
                self.atom(&Atom::Power(base.pow(*power), exponent.clone()))
            }
            _ => self.atom(atom) + &superscript((*power).into()),
        };
        monomial.iter().map(show).collect()
    }

    /// Takes out the atoms common to every term, and the factors such as (n + 1) and (2n − 1).
    fn factored(&self, poly: &Poly) -> Option<String> {
        let clear = poly.denominator();
        let (mut rest, mut factors) = (poly.scale(clear), Vec::new());
        if poly.terms().count() < 2 || poly.terms().any(|(_, size)| size.top.abs() > 1 << 40) {
            return None;
        }
        let mut common = Monomial::new();
        for atom in poly.atoms() {
            let power = rest
                .coefficients(atom)
                .iter()
                .take_while(|part| part.is_zero())
                .count();
            common.extend((power > 0).then(|| (atom.clone(), power as u32)));
        }
        rest = rest.terms().fold(Poly::default(), |all, (monomial, size)| {
            all + Poly::term(quotient(monomial, &common).unwrap_or_default(), size)
        });
        factors.extend(self.factors(&common));
        let only_atom = rest
            .atoms()
            .first()
            .filter(|_| rest.atoms().len() == 1)
            .map(|atom| Atom::clone(atom));
        // A factor such as (⌊log n⌋ + 1) may also multiply something in other atoms.
        for atom in poly.atoms().into_iter().filter(|_| only_atom.is_none()) {
            while let Some(smaller) = divided(&rest, atom, 1, 1) {
                factors.push(self.grouped(&(Poly::from(atom.clone()) + 1)));
                rest = smaller;
            }
        }
        if let Some(atom) = only_atom.filter(|atom| rest.coefficients(atom).len() <= 9) {
            for (slope, offset) in (1..=3).flat_map(|slope| {
                (1..=6).flat_map(move |offset| [(slope, -offset), (slope, offset)])
            }) {
                let mut power = 0;
                while let Some(smaller) = divided(&rest, &atom, slope, offset) {
                    (rest, power) = (smaller, power + 1);
                }
                let factor = self.grouped(&(Poly::from(atom.clone()) * slope + offset));
                factors.extend((power > 0).then(|| {
                    if power == 1 {
                        factor
                    } else {
                        factor + &superscript(power)
                    }
                }));
            }
        }
        match rest.whole() {
            Some(1) => {}
            Some(number @ 2..) => factors.insert(0, number.to_string()),
            Some(_) => return None,
            None => factors.push(self.grouped(&rest)),
        }
        let is_product = factors.len() > 1 || !factors[0].ends_with(')');
        let over = if clear == Ratio::ONE {
            String::new()
        } else {
            format!("/{}", clear.top)
        };
        is_product.then(|| juxtapose(factors) + &over)
    }

    /// In brackets, unless it is a single name, number or bracketed thing.
    pub fn grouped(&self, poly: &Poly) -> String {
        let text = self.expanded(poly);
        if is_word(&text) || poly.as_atom().is_some() {
            text
        } else {
            format!("({text})")
        }
    }

    fn atom(&self, atom: &Atom) -> String {
        let tight = |poly: &Poly| match self.expanded(poly) {
            text if poly.whole().is_none() && poly.as_atom().is_none() && is_word(&text) => {
                format!("({text})")
            }
            _ => self.grouped(poly),
        };
        match atom {
            Atom::Symbol(symbol) => self.name(*symbol),
            Atom::Floor(top, bottom) => {
                let bottom = Some(self.expanded(bottom))
                    .filter(|text| {
                        text.contains('^') && bottom.terms().count() == 1 && !text.contains('·')
                    })
                    .unwrap_or_else(|| tight(bottom));
                format!("⌊{}/{bottom}⌋", self.grouped(top))
            }
            Atom::Root(degree, of) => match degree.whole() {
                Some(2) => format!("⌊√{}⌋", tight(of)),
                Some(3) => format!("⌊∛{}⌋", tight(of)),
                _ => format!("⌊{}^(1/{})⌋", tight(of), tight(degree)),
            },
            Atom::Log(base, of) => {
                let of = tight(of);
                format!(
                    "⌊log{}{}{of}⌋",
                    in_digits(*base, "₀₁₂₃₄₅₆₇₈₉"),
                    if of.starts_with('(') { "" } else { " " }
                )
            }
            Atom::Power(base, exponent) if matches!(exponent.as_atom(), Some(Atom::Power(..))) => {
                format!("{base}^({})", self.expanded(exponent))
            }
            Atom::Power(base, exponent) => format!("{base}^{}", tight(exponent)),
            Atom::Holds(constraint) => format!("[{}]", self.constraint(constraint)),
            Atom::Sum(sum) => {
                let (index, low, high) = (
                    self.name(sum.index),
                    self.expanded(&sum.low),
                    self.expanded(&sum.high),
                );
                format!("Σ({index} = {low}..{high}: {})", self.poly(&sum.body))
            }
        }
    }

    pub fn constraint(&self, constraint: &Poly) -> String {
        self.relation(constraint, ["≥", "≤"])
    }

    fn relation(&self, constraint: &Poly, [above, below]: [&str; 2]) -> String {
        let varying = constraint - constraint.offset();
        let positive = varying.terms().filter(|(_, size)| size.sign() > 0);
        let left = positive.fold(Poly::default(), |all, (monomial, size)| {
            all + Poly::term(monomial.clone(), size)
        });
        if left.is_zero() {
            return format!(
                "{} {below} {}",
                self.expanded(&-&varying),
                self.expanded(&constraint.offset().into())
            );
        }
        let right = &left - constraint;
        match right.offset() == Ratio::ONE && right.as_constant().is_none() && above != below {
            true => format!("{} > {}", self.expanded(&left), self.expanded(&(right - 1))),
            false => format!("{} {above} {}", self.expanded(&left), self.expanded(&right)),
        }
    }

    /// All the constraints, joined by "and". Two that pin a value become an equation.
    pub fn facts(&self, facts: &Facts) -> String {
        let all = facts.constraints();
        let show = |(at, constraint): (usize, &Poly)| match all
            .iter()
            .position(|other| *other == -constraint)
        {
            Some(other) => (at < other).then(|| self.relation(constraint, ["=", "="])),
            None => Some(self.constraint(constraint)),
        };
        all.iter()
            .enumerate()
            .filter_map(show)
            .collect::<Vec<_>>()
            .join(" and ")
    }
}

/// `poly / (slope·atom + offset)`, if that leaves whole coefficients and no remainder.
fn divided(poly: &Poly, atom: &Atom, slope: i128, offset: i128) -> Option<Poly> {
    let coefficients = poly.coefficients(atom);
    let (mut result, mut carried) = (Poly::default(), Poly::default());
    for coefficient in coefficients[1..].iter().rev() {
        let next = Some((coefficient - carried).scale(Ratio::new(1, slope)))
            .filter(|next| next.denominator() == Ratio::ONE)?;
        carried = &next * offset;
        result = result * atom.clone() + next;
    }
    (coefficients.len() > 1 && coefficients[0] == carried).then_some(result)
}
