//! The answer for a script.

use std::io::{self, Write};

use complexity_syntax::Diagnostic;
use serde_json::{Map, Value, json};

use super::working::Working;
use super::write_checked;
use crate::analysis::{Analysis, Count, Verdict};
use crate::place::{position, quote};
use crate::point::Point;
use crate::program::Role;
use crate::proof::Counted;

/// Counts are strings, because they outgrow every JSON reader's numbers.
fn by_point(points: &[Point], count: impl Fn(&Point) -> Count) -> Map<String, Value> {
    let entry = |point: &Point| {
        let value = match count(point) {
            Count::Exactly(digits) => digits.into(),
            Count::Measured(count) => count.to_string().into(),
            Count::Endless => "inf".into(),
            Count::TooManyDigits | Count::TooMuchWork => Value::Null,
            Count::Unknown => return None,
        };
        Some((point.to_string(), value))
    };
    points.iter().filter_map(entry).collect()
}

impl Analysis {
    /// Writes one JSON object, with the counts at each of the `points`.
    pub fn write_json(&self, out: &mut dyn Write, points: &[Point]) -> io::Result<()> {
        write_checked(out, |out| writeln!(out, "{}", self.to_json(points)))
    }

    fn to_json(&self, points: &[Point]) -> Value {
        let (proof, found) = (
            self.proof.as_ref().ok(),
            by_point(points, |point| self.count_at(point)),
        );
        let (counts, measured) = if self.exact().is_some() {
            (found, Map::new())
        } else {
            (Map::new(), found)
        };
        let entries = |wanted: fn(Role) -> bool| -> Vec<Value> {
            let all = proof
                .iter()
                .flat_map(|proof| &proof.counts)
                .filter(|counted| wanted(self.program.sites[counted.site].role));
            all.map(|counted| self.entry(counted, points, &counts))
                .collect()
        };
        let endless = proof.and_then(|proof| {
            let (never, witness) = proof.endless.as_ref()?;
            let mut entry = self.place(&Working::new(self, proof).endless(witness));
            entry["for"] = self.endless_sizes(never).into();
            entry["witness"] = self
                .program
                .sizes
                .iter()
                .zip(&witness.sizes)
                .map(|(size, value)| (size.letter, value.to_string()))
                .collect();
            Some(entry)
        });
        let repair = self.repair.as_ref().map(|(var, repaired)| {
            let mut entry = repaired.to_json(points);
            entry["change"] = format!("{} starts from 1", self.program.variables[*var].name).into();
            entry
        });
        let derivation = match &self.finding {
            Some(finding) => Some(finding.working.clone()),
            None => proof
                .filter(|proof| proof.endless.is_none())
                .map(|proof| Working::new(self, proof).paragraphs()),
        };
        json!({
            "verdict": match self.verdict() {
                Verdict::Ends => "ends",
                Verdict::Diverges => "diverges",
                Verdict::Unknown => "unknown",
            },
            "theta": self.theta(),
            "time": self.time(),
            "best": self.best(),
            "time_at_most": self.time_at_most(),
            "recurrence": self.recurrence(),
            "space": self.space(),
            "space_at_most": self.space_at_most(),
            "space_derivation": self.space_found().map_or(&[][..], |space| &space.working),
        "functions": self.functions_as_json(),
        "formula": self.formula(),
            "counts": counts,
            "measured": measured,
            "statements": entries(|role| matches!(role, Role::Work | Role::EmptyLoop)),
            "loops": entries(Role::is_loop),
            "library": entries(|role| role == Role::Library),
            "derivation": derivation.unwrap_or_default(),
            "unknown": self.diagnostic().map(|diagnostic| self.place(&diagnostic)),
            "diverges": endless,
            "repair": repair,
            "language": self.reading(),
            "sizes": self.sizes().into_iter().collect::<Value>(),
            "assumptions": self.assumptions(),
        })
    }

    pub(super) fn place(&self, diagnostic: &Diagnostic) -> Value {
        let (line, column) = position(&self.text, &diagnostic.span);
        json!({ "reason": diagnostic.reason, "line": line, "column": column })
    }

    fn entry(
        &self,
        counted: &Counted,
        points: &[Point],
        busiest_counts: &Map<String, Value>,
    ) -> Value {
        let (site, names) = (&self.program.sites[counted.site], self.names());
        let (formula, is_exact) = (
            counted.formula.lines(&names).join("; "),
            site.diagnostic.is_none(),
        );
        let counts = match self.exact() {
            _ if !is_exact => Map::new(),
            Some(busiest) if busiest.formula == counted.formula => busiest_counts.clone(),
            _ => by_point(points, |point| self.count_of(counted, point)),
        };
        json!({
            "line": position(&self.text, &site.span).0,
            "text": quote(&self.text, &site.span),
            "formula": is_exact.then_some(&formula),
            "at_most": (!is_exact).then_some(&formula),
            "theta": counted.class.as_ref().filter(|_| is_exact).map(|class| class.spell()),
            "counts": counts,
        })
    }
}
