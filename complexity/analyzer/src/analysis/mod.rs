//! The analyzer's answer, and what may be asked of it.

mod bounding;
mod functions;
mod searching;
mod space;
mod summary;

use std::fmt;

use complexity_math::Growth;
use complexity_syntax::Diagnostic;
use complexity_syntax::parse;
use complexity_syntax::tree::Language;
use num_traits::ToPrimitive;

pub(crate) use self::functions::{Choice, FunctionAnswer};

use crate::algebra::{Names, Symbol, TooBig, budget};
use crate::answer::{Answer, Finding};
use crate::compile::Compiled;
use crate::count::too_hard;
use crate::entry::{Inputs, Samples, Source, Subject};
use crate::inline::inline;
use crate::lengths;
use crate::place::{Level, point_at};
use crate::point::Point;
use crate::program::{Expr, Kind, Program, Stmt, Var, Variable};
use crate::proof::{Counted, Proof, RUN_STEPS, first_loop, prove, prove_without_costs, work_sites};
use crate::slice::slice;

/// The limit on working out one value. A harmonic sum reaches it just past n = 10¹⁴.
const VALUE_WORK: u64 = 60_000_000;
/// How many counters that start at 0 are tried from 1.
const MAX_REPAIRS: usize = 4;

/// What was found out about a fragment.
pub struct Analysis {
    pub(crate) text: String,
    /// `None` for a recurrence.
    pub(crate) language: Option<Language>,
    pub(crate) program: Program,
    pub(crate) proof: Result<Proof, Diagnostic>,
    /// What another method found, where counting did not settle the time.
    pub(crate) finding: Option<Finding>,
    answer: Answer,
    /// A counter, and the analysis of the program in which it starts from 1 and that ends.
    pub(crate) repair: Option<(Var, Box<Analysis>)>,
    /// Each function of the text, in its order.
    pub(crate) functions: Vec<FunctionAnswer>,
    pub(crate) choice: Choice,
    /// Whether the text also calls some of them, from its top level or from a demo.
    pub(crate) is_tried_out: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// It ends for every size, and the class of its running time is proved.
    Ends,
    /// It is proved never to end, for some size at least.
    Diverges,
    Unknown,
}

/// How often a statement runs at one [`Point`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Count {
    /// In decimal digits, from the formula, or from a run where that is less work.
    Exactly(String),
    /// The fragment never ends there.
    Endless,
    /// There is no formula, but a run gave this.
    Measured(u64),
    /// The value has more than about 100,000 digits.
    TooManyDigits,
    /// The value needs more work than the limit allows.
    TooMuchWork,
    /// There is no formula, and no run reached the end.
    Unknown,
}

/// The text is not code that can be read. Its message points at the place.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct ReadError(String);

/// Reads C, C++, Java, JavaScript, TypeScript, Python, Rust or pseudocode, and finds its running time.
///
/// Never runs the text natively, and gives up after a fixed amount of work.
///
/// # Errors
///
/// If the text cannot be read. Code that is read but not solved is [`Verdict::Unknown`] instead.
///
/// ```
/// # use complexity_analyzer::{Verdict, analyze};
/// assert_eq!(analyze("for (i = 0; i < n; i *= 2) x++;").unwrap().verdict(), Verdict::Diverges);
/// assert!(analyze("for (i = 0; i < n) x++;").is_err());
/// ```
pub fn analyze(text: &str) -> Result<Analysis, ReadError> {
    let text = text
        .replace("\r\n", "\n")
        .replace(['\r', '\u{b}', '\u{85}', '\u{2028}', '\u{2029}'], "\n");
    let refused = |diagnostic| ReadError(point_at(&text, &diagnostic, Level::Error));
    let tree = parse(&text);
    if let Some(answer) = crate::recurrence::read(&text, tree.as_ref().ok()) {
        let answer = answer.map_err(refused)?;
        return Ok(Analysis::of_recurrence(text, answer));
    }
    let tree = tree.map_err(refused)?;
    let source = Source::new(&tree, &text).map_err(refused)?;
    functions::answer(&source).map_err(refused)
}

/// What `subject` does, with only what steers its loops and costs left in it.
fn to_count(source: &Source, subject: &Subject, inputs: &Inputs) -> Result<Program, Diagnostic> {
    let first = source.tree.body.first().map(|stmt| &stmt.span);
    let span = subject.function.as_ref().or(first).unwrap_or(&(0..0));
    let mut program = lengths::program(&inline(inputs)?, source.code.language, source.text, span);
    slice(&mut program);
    Ok(program)
}

/// Changes the start of one counter from 0 to 1, after passing over `skip` others.
fn start_from_one(body: &mut [Stmt], skip: &mut usize) -> Option<Var> {
    body.iter_mut().find_map(|stmt| match &mut stmt.kind {
        Kind::Assign(var, Expr::Number(start @ 0)) => {
            *start = (*skip == 0).into();
            *skip = skip.saturating_sub(1);
            (*start == 1).then_some(*var)
        }
        Kind::Loop(repeated) => start_from_one(&mut repeated.body, skip),
        Kind::Block(_, body) | Kind::If(_, body, _) => start_from_one(body, skip),
        _ => None,
    })
}

impl Analysis {
    /// Takes one `share`-th of the limit on algebra. Fails if the text is past a limit.
    ///
    /// The samples of `subject` stand for any data only if nothing else gives it a size.
    fn of_subject(source: &Source, subject: &Subject, share: u64) -> Result<Analysis, Diagnostic> {
        let fixed = Subject {
            samples: Samples::None,
            ..subject.clone()
        };
        let inputs = match Inputs::of(source, &fixed) {
            Ok(inputs) => inputs,
            Err(diagnostic) => {
                let (text, language) = (source.text.into(), Some(source.code.language));
                return Ok(Analysis::new(
                    text,
                    language,
                    Program::default(),
                    Err(diagnostic),
                ));
            }
        };
        let program = to_count(source, &fixed, &inputs)?;
        let opened = program
            .sizes
            .is_empty()
            .then(|| Inputs::of(source, subject));
        let Some(opened) = opened.transpose()?.filter(|opened| opened.has_samples) else {
            return Ok(Analysis::solved(source, &fixed, program, share));
        };
        let sampled = to_count(source, subject, &opened)?;
        if !inputs.takes_arguments() && !inputs.is_recursive && !sampled.sizes.is_empty() {
            return Ok(Analysis::solved(source, subject, sampled, share));
        }
        let plain = Analysis::solved(source, &fixed, program, share);
        if plain.dimensions() > 0 {
            return Ok(plain);
        }
        let general = Analysis::solved(source, subject, sampled, share);
        let is_unsolved = general.answer.time.is_none() && !inputs.takes_arguments();
        Ok(
            if general.dimensions() > 0 || is_unsolved && inputs.is_recursive {
                general
            } else {
                plain
            },
        )
    }

    fn solved(source: &Source, subject: &Subject, mut program: Program, share: u64) -> Analysis {
        let proof = prove(&program, share)
            .or_else(|diagnostic| prove_without_costs(&mut program, diagnostic));
        let mut analysis = Analysis::new(
            source.text.into(),
            Some(source.code.language),
            program,
            proof,
        );
        if analysis.verdict() == Verdict::Diverges {
            analysis.repair = (0..MAX_REPAIRS).find_map(|skip| analysis.repaired(skip));
        } else {
            if !analysis.add_search(source, subject) {
                analysis.add_bounds(source, subject);
            }
            analysis.add_space(source, subject);
        }
        analysis
    }

    /// Works out now all that could overflow later, so that an answer is never half there.
    fn new(
        text: String,
        language: Option<Language>,
        program: Program,
        proof: Result<Proof, Diagnostic>,
    ) -> Analysis {
        let mut analysis = Analysis {
            text,
            language,
            program,
            proof,
            finding: None,
            repair: None,
            functions: Vec::new(),
            choice: Choice::default(),
            is_tried_out: false,
            answer: Answer::default(),
        };
        analysis.answer = budget::checked(|| Answer::of(&analysis)).unwrap_or_else(|| {
            analysis.proof = Err(too_hard(&first_loop(&analysis.program)));
            Answer::of(&analysis)
        });
        analysis
    }

    /// The answer to a recurrence that is typed as such.
    pub(crate) fn of_recurrence(text: String, finding: Result<Finding, Diagnostic>) -> Analysis {
        let unsolved = Diagnostic::new(&(0..0), "only a bound on this recurrence was proved");
        let diagnostic = finding.as_ref().err().cloned().unwrap_or(unsolved);
        let mut analysis = Analysis::new(text, None, Program::default(), Err(diagnostic));
        finding
            .into_iter()
            .for_each(|finding| analysis.accept(finding));
        analysis
    }

    /// Takes `finding` as the answer, where counting did not settle the time.
    pub(crate) fn accept(&mut self, finding: Finding) {
        if finding.answer.time.is_none() && finding.answer.at_most.is_none() {
            return;
        }
        // The counts are kept only if their sizes go by the same letters.
        let letters = finding
            .sizes
            .iter()
            .map(|(letter, name)| (&letter[..], &name[..]));
        if !letters.eq(self.sizes()) {
            let diagnostic = self.diagnostic().unwrap_or_else(|| too_hard(&(0..0)));
            (self.program, self.proof) = (Program::default(), Err(diagnostic));
            self.answer.formula = None;
        }
        if finding.answer.time.is_some() {
            self.answer.diagnostic = None;
            self.answer.theta = self
                .answer
                .theta
                .take()
                .filter(|_| self.proof.is_ok())
                .or(finding.answer.time.clone());
        }
        (self.answer.time, self.answer.best) =
            (finding.answer.time.clone(), finding.answer.best.clone());
        self.answer.at_most = finding.answer.at_most.clone();
        self.finding = Some(finding);
    }

    fn repaired(&self, mut skip: usize) -> Option<(Var, Box<Analysis>)> {
        let mut program = self.program.clone();
        let is_counter = |variable: &Variable| !variable.name.is_empty() && !variable.is_length;
        let var = start_from_one(&mut program.body, &mut skip)
            .filter(|&var| is_counter(&self.program.variables[var]))?;
        let proof = prove(&program, MAX_REPAIRS as u64);
        let repaired = Analysis::new(self.text.clone(), self.language, program, proof);
        // A start that only keeps the loop from being entered repairs nothing.
        (repaired.verdict() == Verdict::Ends && *repaired.headline_growth()? != Growth::zero())
            .then(|| (var, Box::new(repaired)))
    }

    pub fn verdict(&self) -> Verdict {
        match &self.proof {
            Ok(proof) if proof.endless.is_some() => Verdict::Diverges,
            _ if self.answer.diagnostic.is_some() => Verdict::Unknown,
            _ => Verdict::Ends,
        }
    }

    /// Why the verdict is [`Verdict::Unknown`], if it is.
    pub fn reason(&self) -> Option<String> {
        self.diagnostic().map(|diagnostic| diagnostic.reason)
    }

    pub(crate) fn diagnostic(&self) -> Option<Diagnostic> {
        self.answer.diagnostic.clone()
    }

    pub(crate) fn busiest(&self) -> Option<&Counted> {
        let proof = self.proof.as_ref().ok()?;
        proof.counts.get(proof.busiest?)
    }

    /// The busiest statement, unless a test on data makes its count only a bound.
    pub(crate) fn exact(&self) -> Option<&Counted> {
        self.busiest()
            .filter(|counted| self.program.sites[counted.site].diagnostic.is_none())
    }

    pub(crate) fn names(&self) -> Names {
        Names(
            self.program
                .sizes
                .iter()
                .enumerate()
                .map(|(k, size)| (Symbol::Size(k), size.letter.into()))
                .collect(),
        )
    }

    /// Each size's letter, and what it stands for.
    pub(crate) fn sizes(&self) -> Vec<(&str, &str)> {
        let program = &self.program;
        match &self.finding {
            Some(finding) => finding
                .sizes
                .iter()
                .map(|(letter, name)| (&letter[..], &name[..]))
                .collect(),
            None => program
                .sizes
                .iter()
                .map(|size| (size.letter, &program.variables[size.var].name[..]))
                .collect(),
        }
    }

    /// How many sizes the fragment has. They are called n, m and p, in that order.
    pub fn dimensions(&self) -> usize {
        self.sizes().len()
    }

    /// The class of the work statement that runs most often, such as `n log n`, if the fragment ends.
    ///
    /// Where that statement has no exact count, this is the same as [`Analysis::time`].
    pub fn theta(&self) -> Option<String> {
        self.headline_growth().map(Growth::spell)
    }

    /// The class of the whole running time in the worst case, with loop tests and library calls.
    pub fn time(&self) -> Option<String> {
        self.answer.time.as_ref().map(Growth::spell)
    }

    /// The same as [`Analysis::time`], to compare and not to print.
    pub fn growth(&self) -> Option<&Growth> {
        self.answer.time.as_ref()
    }

    /// The same for [`Analysis::theta`].
    pub fn headline_growth(&self) -> Option<&Growth> {
        self.answer
            .theta
            .as_ref()
            .filter(|_| self.verdict() == Verdict::Ends)
    }

    /// The class of the whole running time in the best case.
    pub fn best(&self) -> Option<String> {
        self.answer.best.as_ref().map(Growth::spell)
    }

    /// An upper bound on the worst case, where [`Analysis::time`] is not known.
    pub fn time_at_most(&self) -> Option<String> {
        self.upper_bound().map(Growth::spell)
    }

    pub(crate) fn upper_bound(&self) -> Option<&Growth> {
        self.answer
            .at_most
            .as_ref()
            .filter(|_| self.answer.time.is_none())
    }

    /// The recurrence that gives the running time, such as `T(n) = 2T(n/2) + n`.
    pub fn recurrence(&self) -> Option<String> {
        self.finding.as_ref()?.recurrence.clone()
    }

    /// The exact count of the work statement that runs most often, with `; ` between its pieces.
    pub fn formula(&self) -> Option<String> {
        self.answer.formula.clone()
    }

    /// How often that statement runs at `point`.
    pub fn count_at(&self, point: &Point) -> Count {
        match self.exact() {
            Some(counted) => self.count_of(counted, point),
            None => self.measure(point).map_or(Count::Unknown, Count::Measured),
        }
    }

    pub(crate) fn count_of(&self, counted: &Counted, point: &Point) -> Count {
        let value = budget::checked(|| {
            counted
                .formula
                .at(&point.sizes(self.dimensions()), VALUE_WORK)
        });
        match value.unwrap_or(Err(TooBig::Work)) {
            Ok(Some(count)) => Count::Exactly(count.to_string()),
            Ok(None) => Count::Endless,
            Err(TooBig::Digits) => Count::TooManyDigits,
            // Sums inside sums can take longer than the loops that they count.
            Err(TooBig::Work) => self.run_at(point).map_or(Count::TooMuchWork, |counts| {
                Count::Exactly(counts[counted.site].to_string())
            }),
        }
    }

    /// The count of each site, if a run at `point` ends within its limit.
    fn run_at(&self, point: &Point) -> Option<Vec<u64>> {
        let sizes: Vec<i128> = point
            .sizes(self.dimensions())
            .iter()
            .map(ToPrimitive::to_i128)
            .collect::<Option<_>>()?;
        Compiled::new(&self.program).counts(&sizes, RUN_STEPS)
    }

    fn measure(&self, point: &Point) -> Option<u64> {
        self.proof.as_ref().err()?;
        let is_exact = |site: usize| self.program.sites[site].diagnostic.is_none();
        work_sites(&self.program).find(|&site| is_exact(site))?;
        let counts = self.run_at(point)?;
        let busiest =
            work_sites(&self.program).max_by_key(|&site| (counts[site], is_exact(site)))?;
        is_exact(busiest).then_some(counts[busiest])
    }
}

impl fmt::Debug for Analysis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Analysis")
            .field("verdict", &self.verdict())
            .field("formula", &self.formula())
            .field("reason", &self.reason())
            .finish_non_exhaustive()
    }
}
