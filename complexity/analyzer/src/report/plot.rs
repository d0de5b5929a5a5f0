//! The counts against their class, on logarithmic axes, where a power of n is a straight line.

use std::f64::consts::LN_10;
use std::io::{self, Write};

use num_traits::ToPrimitive;
use svg::node::element::{Circle, Group, Line, Polyline, Rectangle, Text, Title};
use svg::{Document, Node};

use super::{typeset, write_checked};
use crate::algebra::superscript;
use crate::analysis::{Analysis, Count, Verdict};
use crate::place::quote;
use crate::point::Point;

const WIDTH: f64 = 720.0;
const HEIGHT: f64 = 480.0;
const LEFT: f64 = 72.0;
const RIGHT: f64 = WIDTH - 32.0;
const TOP: f64 = 104.0;
const BOTTOM: f64 = HEIGHT - 56.0;
const SAMPLES: u32 = 48;
const MAX_TICKS: usize = 8;
/// Counts with more digits than this are left off, or an exponential would flatten the rest.
const MAX_DIGITS: usize = 100;

const INK: &str = "#1f2933";
const GRID: &str = "#e1e5ea";
const COUNT: &str = "#0b62a4";
const CLASS: &str = "#c2570c";

/// How many powers of 10 each axis spans.
struct Axes {
    across: f64,
    up: f64,
}

impl Axes {
    /// Where a point goes, given the logarithms of its size and count.
    fn place(&self, size: f64, count: f64) -> (f64, f64) {
        let tidy = |pixels: f64| (pixels * 10.0).round() / 10.0;
        (
            tidy(LEFT + (RIGHT - LEFT) * size / self.across),
            tidy(BOTTOM - (BOTTOM - TOP) * count / self.up),
        )
    }

    fn draw(&self, across_name: &str) -> Group {
        let ticks = |span: f64| (0..=span as usize).step_by((span as usize).div_ceil(MAX_TICKS));
        let name = |power: usize| {
            if power < 4 {
                10u32.pow(power as u32).to_string()
            } else {
                format!("10{}", superscript(power as i128))
            }
        };
        let rule = |(x1, y1), (x2, y2)| {
            Line::new()
                .set("x1", x1)
                .set("y1", y1)
                .set("x2", x2)
                .set("y2", y2)
                .set("stroke", GRID)
        };
        let mut group = Group::new();
        for power in ticks(self.across) {
            let (x, _) = self.place(power as f64, 0.0);
            group = group.add(rule((x, TOP), (x, BOTTOM))).add(label(
                name(power),
                x,
                BOTTOM + 20.0,
                "middle",
            ));
        }
        for power in ticks(self.up) {
            let (_, y) = self.place(0.0, power as f64);
            group = group.add(rule((LEFT, y), (RIGHT, y))).add(label(
                name(power),
                LEFT - 10.0,
                y + 4.0,
                "end",
            ));
        }
        let up_name = label("runs", 0.0, 0.0, "middle").set(
            "transform",
            format!("translate(20 {}) rotate(-90)", (TOP + BOTTOM) / 2.0),
        );
        group
            .add(label(
                across_name,
                (LEFT + RIGHT) / 2.0,
                HEIGHT - 14.0,
                "middle",
            ))
            .add(up_name)
    }
}

fn label(text: impl Into<String>, x: f64, y: f64, anchor: &str) -> Text {
    Text::new(text)
        .set("x", x)
        .set("y", y)
        .set("text-anchor", anchor)
}

/// The logarithm of a count, if it is one that can be drawn.
fn height(count: &Count) -> Option<f64> {
    let count = match count {
        Count::Exactly(digits) if digits.len() <= MAX_DIGITS => digits.parse().ok()?,
        Count::Measured(count) => *count as f64,
        _ => return None,
    };
    (count >= 1.0).then(|| count.log10())
}

impl Analysis {
    /// Writes the recursion tree, or else a plot of the counts and their class, from n = 1 to the
    /// largest of the `points`.
    pub fn write_svg(&self, out: &mut dyn Write, points: &[Point]) -> io::Result<()> {
        match self
            .finding
            .as_ref()
            .and_then(|finding| finding.picture.as_ref())
        {
            Some(picture) => writeln!(out, "{picture}"),
            None => write_checked(out, |out| self.write_plot(out, points)),
        }
    }

    fn write_plot(&self, out: &mut dyn Write, points: &[Point]) -> io::Result<()> {
        let shown = self.repair.as_ref().map_or(self, |(_, repaired)| repaired);
        let largest = points
            .iter()
            .filter_map(|point| point.sizes(1)[0].to_f64())
            .fold(10.0, f64::max)
            .min(1e18);
        let mut sizes: Vec<u64> = (0..=SAMPLES)
            .map(|k| largest.powf(f64::from(k) / f64::from(SAMPLES)).round() as u64)
            .collect();
        sizes.dedup();
        let counts = sizes
            .into_iter()
            .map(|n| (n as f64, shown.count_at(&n.into())));
        let counts: Vec<_> = counts
            .take_while(|(_, count)| {
                matches!(
                    count,
                    Count::Exactly(_) | Count::Measured(_) | Count::Endless
                )
            })
            .collect();
        let dots: Vec<(f64, f64)> = counts
            .iter()
            .filter_map(|(n, count)| Some((*n, height(count)?)))
            .collect();
        let endless: Vec<f64> = counts
            .iter()
            .filter(|(_, count)| *count == Count::Endless)
            .map(|&(n, _)| n)
            .collect();
        let last_size = dots
            .iter()
            .map(|&(n, _)| n)
            .chain(endless.iter().copied())
            .fold(10.0, f64::max);
        let axes = Axes {
            across: (last_size.log10() - 1e-9).ceil(),
            up: dots
                .iter()
                .fold(0.0, |most, &(_, count)| count.max(most))
                .floor()
                + 1.0,
        };

        let (title, subtitle) = self.captions(shown);
        let mut page = Document::new()
            .set("viewBox", (0, 0, WIDTH, HEIGHT))
            .set("width", WIDTH)
            .set("height", HEIGHT)
            .set("role", "img")
            .set("font-family", "DejaVu Sans, Verdana, sans-serif")
            .set("font-size", 13)
            .set("fill", INK)
            .add(Title::new(&title))
            .add(
                Rectangle::new()
                    .set("width", WIDTH)
                    .set("height", HEIGHT)
                    .set("fill", "white"),
            )
            .add(
                label(title, LEFT, 30.0, "start")
                    .set("font-size", 16)
                    .set("font-weight", "bold"),
            )
            .add(label(subtitle, LEFT, 54.0, "start"))
            .add(axes.draw(&["n", "m", "p"][..self.dimensions().max(1)].join(" = ")));
        let mut legend = Vec::new();
        if !dots.is_empty() {
            legend.push((
                COUNT,
                if shown.exact().is_some() {
                    "● exact count"
                } else {
                    "● measured count, not a proof"
                }
                .to_string(),
            ));
        }
        if let Some((curve, name)) = shown.class_curve(&axes, &dots) {
            page.append(curve);
            legend.push((CLASS, name));
        }
        for (x, y) in dots.iter().map(|&(n, count)| axes.place(n.log10(), count)) {
            page.append(
                Circle::new()
                    .set("cx", x)
                    .set("cy", y)
                    .set("r", 3)
                    .set("fill", COUNT),
            );
        }
        for n in &endless {
            page.append(
                label("×", axes.place(n.log10(), 0.0).0, TOP + 4.0, "middle").set("fill", CLASS),
            );
        }
        legend.extend((!endless.is_empty()).then(|| (CLASS, "× never ends".into())));
        if legend.is_empty() {
            page.append(label(
                "There is no count above 0 to plot.",
                (LEFT + RIGHT) / 2.0,
                (TOP + BOTTOM) / 2.0,
                "middle",
            ));
        }
        for ((colour, name), x) in legend.into_iter().zip([LEFT, LEFT + 140.0]) {
            page.append(label(name, x, TOP - 18.0, "start").set("fill", colour));
        }
        writeln!(out, "{page}")
    }

    /// The class, times the constant that makes it meet the last dot, and its name in the legend.
    fn class_curve(&self, axes: &Axes, dots: &[(f64, f64)]) -> Option<(Polyline, String)> {
        let (theta, class, &(last_size, last_count)) = (
            self.headline_growth()?,
            self.exact()?
                .class
                .as_ref()
                .filter(|class| !class.has_gap() && !class.terms().is_empty())?,
            dots.last()?,
        );
        let shift = last_count - class.ln_at(|_| last_size) / LN_10;
        let corner = |k: u32| {
            let n = last_size.powf(f64::from(k) / f64::from(4 * SAMPLES));
            let count = Some(class.ln_at(|_| n) / LN_10 + shift)
                .filter(|count| (0.0..=axes.up).contains(count))?;
            let (x, y) = axes.place(n.log10(), count);
            Some(format!("{x},{y}"))
        };
        let corners: Vec<_> = (0..=4 * SAMPLES).filter_map(corner).collect();
        let curve = Polyline::new()
            .set("points", corners.join(" "))
            .set("fill", "none")
            .set("stroke", CLASS)
            .set("stroke-width", 2);
        Some((
            curve,
            format!("— {}, scaled to meet the last count", typeset(theta)),
        ))
    }

    fn captions(&self, shown: &Analysis) -> (String, String) {
        let short = |text: String, most: usize| {
            if text.chars().count() > most {
                text.chars().take(most - 1).chain(['…']).collect()
            } else {
                text
            }
        };
        let statement = shown.busiest().map_or(String::new(), |busiest| {
            quote(&self.text, &shown.program.sites[busiest.site].span)
        });
        let title = match (&self.repair, self.verdict()) {
            (Some((var, _)), _) => format!(
                "Never ends. Shown: a different program, with {} from 1",
                self.program.variables[*var].name
            ),
            (_, Verdict::Ends)
                if self.growth() != self.headline_growth() || self.exact().is_none() =>
            {
                let time = self.growth().map(typeset).unwrap_or_default();
                let shown = if statement.is_empty() {
                    statement
                } else {
                    format!(". Shown: the runs of {statement}")
                };
                format!("Time {time}{shown}")
            }
            (_, Verdict::Ends) => format!(
                "{}: {statement}",
                self.headline_growth().map(typeset).unwrap_or_default()
            ),
            (_, Verdict::Diverges) => format!("Does not always end: {statement}"),
            (_, Verdict::Unknown) => "Unknown".into(),
        };
        (
            short(title, 62),
            short(shown.reason().or(shown.formula()).unwrap_or_default(), 88),
        )
    }
}
