//! Gives each function its own answer, and chooses the one that stands for the whole text.
//!
//! Where the program reads its sizes, that is the program's. Otherwise it is the slowest
//! function's, so that the fixed data of a demo never decide it. A function that another calls is
//! counted as part of its caller, with the arguments that it is given there, unless those are fixed.

use complexity_math::{Growth, Rate};
use complexity_syntax::{Diagnostic, Span};

use super::{Analysis, Verdict};
use crate::answer::Answer;
use crate::entry::{Outline, Part, Samples, Source, Subject, prepare};
use crate::machine::code::{Action, Code, Operand, Var};
use crate::program::{Site, is_size_name};

const MAX_FUNCTIONS: usize = 40;
/// With more functions than this, each gets only a share of the limit on algebra.
const FULLY_COUNTED: usize = 10;
/// Classes are ranked by their values here, where no logarithm makes up for a power.
const HUGE_SIZE: f64 = 1e12;

/// One function's line of the answer.
pub(crate) struct FunctionAnswer {
    pub name: String,
    pub span: Span,
    pub answer: Answer,
    /// Each size's letter, and what it stands for.
    pub sizes: Vec<(String, String)>,
}

/// What the answer for a text is about.
#[derive(Default)]
pub(crate) enum Choice {
    #[default]
    Program,
    /// The one function that no other calls, by its place among the functions.
    Only(usize),
    Slowest(usize),
}

/// Fails if the text is past a limit.
pub(super) fn answer(source: &Source) -> Result<Analysis, Diagnostic> {
    let outline = Outline::of(source.tree);
    check_limits(&outline)?;
    let share = outline.functions.len().div_ceil(FULLY_COUNTED).max(1) as u64;
    let analyse = |function: Option<usize>, samples| {
        let function = function.map(|at| outline.functions[at].span.clone());
        Analysis::of_subject(source, &Subject { function, samples }, share)
    };
    let is_demo = |at: usize| {
        let function = &outline.functions[at];
        function.is_demo && !has_free_size(source, Some(function.span.clone()), &function.part)
    };
    let mut answers = Vec::new();
    for at in 0..outline.functions.len() {
        let is_timed = Some(at) != outline.main && !is_demo(at);
        answers.push(
            is_timed
                .then(|| analyse(Some(at), Samples::Lists))
                .transpose()?,
        );
    }
    let slow = Vec::from_iter(
        (0..answers.len()).filter(|&at| answers[at].as_ref().is_some_and(takes_time)),
    );
    let mut roots = roots(&outline, &answers);
    for (at, function) in outline.functions.iter().enumerate() {
        let may_compete = !function.is_test && !function.part.loops.is_empty();
        if answers[at].is_none() && Some(at) != outline.main && may_compete {
            let answer = analyse(Some(at), Samples::ListsAndSizes)?;
            if competes(&answer, &function.part, &slow) {
                roots.push(at);
                answers[at] = Some(answer);
            }
        }
    }
    let slowest = slowest(&answers, &roots);
    let rival = slowest.and_then(|at| answers[at].as_ref());
    let program = if slow.is_empty() {
        let has_code = rival.is_none()
            || outline.program.loop_depth > 0
            || !outline.program.calls.is_empty()
            || outline.main.is_some();
        let program = has_code
            .then(|| analyse(None, Samples::Lists))
            .transpose()?;
        program.map(|program| {
            let is_chosen = rival.is_none_or(|rival| {
                outranks(&program, rival) && competes(&program, &outline.program, &slow)
                    || outline.program.loop_depth > 0 && !takes_time(rival)
            });
            (is_chosen, program)
        })
    } else if outline.program.reads || has_free_size(source, None, &outline.program) {
        let program = analyse(None, Samples::None)?;
        Some((takes_time(&program), program))
    } else if !outline.program.loops.is_empty() {
        let program = analyse(None, Samples::ListsAndSizes)?;
        Some((
            competes(&program, &outline.program, &slow)
                && rival.is_none_or(|rival| outranks(&program, rival)),
            program,
        ))
    } else {
        None
    };
    let line = |at: usize| {
        let own = program
            .as_ref()
            .filter(|_| Some(at) == outline.main)
            // What is left is a demo, whose class would be that of its samples.
            .filter(|(is_chosen, program)| {
                *is_chosen || outline.program.reads || !takes_time(program)
            })
            .map(|(_, program)| program);
        FunctionAnswer::new(&outline, at, answers[at].as_ref().or(own))
    };
    let functions = Vec::from_iter((0..answers.len()).map(line));
    let chosen = slowest.and_then(|at| Some((at, answers.swap_remove(at)?)));
    let (choice, analysis) = match (program, chosen) {
        (Some((true, program)), _) => (Choice::Program, program),
        (_, Some((at, mut analysis))) if roots.len() > 1 => {
            for &other in roots.iter().filter(|&&other| other != at) {
                analysis.include_space_of(&functions[other]);
            }
            (Choice::Slowest(at), analysis)
        }
        (_, Some((at, analysis))) => (Choice::Only(at), analysis),
        (_, None) => (Choice::Program, analyse(None, Samples::Lists)?),
    };
    let is_tried_out =
        !outline.program.calls.is_empty() || outline.functions.iter().any(|each| each.is_demo);
    Ok(Analysis {
        functions,
        choice,
        is_tried_out,
        ..analysis
    })
}

fn check_limits(outline: &Outline) -> Result<(), Diagnostic> {
    if let Some(extra) = outline.functions.get(MAX_FUNCTIONS) {
        let reason = format!("there are more than {MAX_FUNCTIONS} functions; paste a smaller part");
        return Err(Diagnostic::new(&extra.span, reason));
    }
    let mut mains = outline
        .functions
        .iter()
        .filter(|each| each.name == "main" && !each.is_in_class);
    match mains.nth(1) {
        Some(second) => Err(Diagnostic::new(
            &second.span,
            "this is a second `main`; paste one program at a time",
        )),
        None => Ok(()),
    }
}

/// Whether the code uses a size or a collection that it does not set, as a fragment does n.
fn has_free_size(source: &Source, function: Option<Span>, part: &Part) -> bool {
    let is_program = function.is_none();
    let Ok((code, entry)) = prepare(
        source,
        &Subject {
            function,
            samples: Samples::None,
        },
    ) else {
        return false;
    };
    let steps = entry.steps(&code);
    let is_used = |code: &Code, var: Var| {
        let is_operand = |action: &Action| action.operands().contains(&&Operand::Var(var));
        let is_tested = steps
            .iter()
            .any(|step| matches!(step.action, Action::JumpIf(..)) && is_operand(&step.action));
        let variable = &code.variables[var];
        is_size_name(&variable.name)
            || variable.shape.kind().is_some()
            || part.loop_depth > 0 && is_tested
    };
    entry.inputs.iter().any(|&var| {
        let variable = &code.variables[var];
        // A program's own fields and globals are set by code that may not be followed.
        let is_outside =
            !is_program || !variable.is_shared || variable.is_read_in || part.calls.is_empty();
        is_outside && variable.name != "args" && !variable.is_unset && is_used(&code, var)
    })
}

fn takes_time(analysis: &Analysis) -> bool {
    analysis.answer.time != Some(Growth::one())
}

/// Whether code on fixed data does work of its own, and does not just try out the `slow` functions.
fn competes(analysis: &Analysis, part: &Part, slow: &[usize]) -> bool {
    let is_on_data = |site: &Site| site.diagnostic.is_some() && part.loops.contains(&site.span);
    let answer = &analysis.answer;
    if slow.iter().any(|at| part.calls_in_loops.contains(at)) {
        // A loop over test cases is no part of an algorithm. One that hands on its own size is.
        let linear = Growth::of(0, Rate::power(1.0));
        let hands_on_size = analysis.dimensions() == 1
            && analysis.exact().is_some()
            && answer
                .time
                .as_ref()
                .is_some_and(|time| !linear.covers(time));
        return hands_on_size
            || answer.time.is_none()
                && analysis.dimensions() == 0
                && analysis.program.sites.iter().any(is_on_data);
    }
    // One loop that is not understood only prints results.
    analysis.verdict() != Verdict::Unknown || part.loop_depth > 1
}

/// The functions with answers that no other such function calls. Of those that call each other, the first.
fn roots(outline: &Outline, answers: &[Option<Analysis>]) -> Vec<usize> {
    let timed = || (0..answers.len()).filter(|&at| answers[at].is_some());
    let calls =
        |caller: usize, callee: usize| outline.functions[caller].part.uses.contains(&callee);
    let is_above =
        |caller, callee| calls(caller, callee) && (!calls(callee, caller) || caller < callee);
    timed()
        .filter(|&callee| !timed().any(|caller| is_above(caller, callee)))
        .collect()
}

/// The first of those that none outranks.
fn slowest(answers: &[Option<Analysis>], among: &[usize]) -> Option<usize> {
    let known = among
        .iter()
        .filter_map(|&at| Some((at, answers[at].as_ref()?)));
    known
        .reduce(|slowest, next| {
            if outranks(next.1, slowest.1) {
                next
            } else {
                slowest
            }
        })
        .map(|(at, _)| at)
}

/// A function that never ends comes first, and then one with no bound, which may be the slowest.
fn outranks(a: &Analysis, b: &Analysis) -> bool {
    let value = |class: Option<&Growth>| {
        // Either of two sizes may be the larger.
        let at = |larger| {
            class.map(|class| {
                class.ln_at(|size| {
                    if size == larger {
                        HUGE_SIZE
                    } else {
                        HUGE_SIZE / 2.0
                    }
                })
            })
        };
        at(0).zip(at(1)).map(|(first, second)| first.max(second))
    };
    let rank = |analysis: &Analysis| {
        let answer = &analysis.answer;
        let bound = answer.time.as_ref().or(answer.at_most.as_ref());
        (
            analysis.verdict() == Verdict::Diverges,
            value(bound).unwrap_or(f64::INFINITY),
            answer.time.is_some(),
            bound.map(|class| class.terms().len()),
            value(answer.best.as_ref()),
        )
    };
    rank(a) > rank(b)
}

impl FunctionAnswer {
    /// A demo has no analysis.
    fn new(outline: &Outline, at: usize, analysis: Option<&Analysis>) -> FunctionAnswer {
        let function = &outline.functions[at];
        let because = |reason: String| Some(Diagnostic::new(&function.span, reason));
        let mut answer = analysis
            .map(|analysis| analysis.answer.clone())
            .unwrap_or_default();
        answer.at_most.take_if(|_| answer.time.is_some());
        match analysis {
            None => {
                answer.diagnostic =
                    because("it runs other functions on fixed data, so it has no size".into())
            }
            Some(analysis) if let Some(sizes) = analysis.never_ends_for() => {
                answer.diagnostic = because(format!("it never ends for {sizes}"))
            }
            Some(_) => {}
        }
        let sizes = analysis.map(Analysis::sizes).unwrap_or_default();
        FunctionAnswer {
            name: function.name.clone(),
            span: function.span.clone(),
            answer,
            sizes: sizes
                .into_iter()
                .map(|(letter, name)| (letter.into(), name.into()))
                .collect(),
        }
    }
}
