//! The class as a whole: its spread of scores, its parts and its written answers.

use labs_course::Question;
use labs_files::text::one_line;
use maud::{Markup, html};

use super::list::{TONES, filter_key, tone};
use super::verbatim;
use crate::outputs::answers::heading;
use crate::points::rounded;
use crate::results::{Graded, Results};

/// The spread of scores has a bar for each tenth of the maximum.
const BARS: usize = 10;

pub(super) fn spread(class: &[Graded]) -> Markup {
    let graded = || class.iter().filter(|it| it.has_grade());
    let percent = |it: &Graded| {
        let marked = it.score.max - it.unmarked_points();
        (marked > 0.0).then(|| 100.0 * it.score.total / marked)
    };
    let mut percents: Vec<f64> = graded().filter_map(percent).collect();
    percents.sort_by(f64::total_cmp);
    let (count, width) = (percents.len(), 100 / BARS);
    if count == 0 {
        return html! { p { "No submission has a grade." } };
    }
    let mut bars = [0; BARS];
    for percent in &percents {
        bars[(rounded(*percent) as usize / width).min(BARS - 1)] += 1;
    }
    let tallest = bars.into_iter().max().unwrap_or(1);
    let mean = percents.iter().sum::<f64>() / count as f64;
    let median = (percents[(count - 1) / 2] + percents[count / 2]) / 2.0;
    let (lowest, highest) = (percents[0], percents[count - 1]);
    let unmarked = graded().filter(|it| !it.unmarked().is_empty()).count();
    html! {
        p { (format!("Mean {mean:.0}%, median {median:.0}%, from {lowest:.0}% to {highest:.0}%.")) }
        @if unmarked > 0 {
            p {
                a href="#show=unmarked" { "Submissions with answers that are not yet marked: " (unmarked) }
                ". Here, the score of each leaves out the unmarked answers."
            }
        }
        div.spread {
            @for (at, bar) in bars.into_iter().enumerate() {
                div {
                    b { (bar) }
                    i style={ "height:" (100 * bar / tallest) "px" } {}
                    span {
                        (at * width)
                        @if at + 1 == BARS { "%+" } @else { "–" ((at + 1) * width - 1) }
                    }
                }
            }
        }
    }
}

pub(super) fn parts(results: &Results) -> Markup {
    html! {
        table {
            tr { th { "Part" } th { "Mean" } th.wide { "Points" } th { "Results" } }
            @for part in results.parts {
                @let scores = results.scores_of(part);
                @if let Some(first) = scores.first() {
                    @let mean = scores.iter().map(|it| it.points).sum::<f64>() / scores.len() as f64;
                    tr {
                        td { (part.name) }
                        td.number { (rounded(mean)) " of " (first.max) }
                        td.wide {
                            div.shares {
                                @for kind in &TONES {
                                    @let count = scores.iter().filter(|it| tone(it) == kind).count();
                                    @if count > 0 {
                                        i class=(kind.class) style={ "flex:" (count) } title={ (count) " with " (kind.meaning) } { (kind.sign) }
                                    }
                                }
                            }
                        }
                        td {
                            @for (at, (result, count)) in results.tally(part).into_iter().enumerate() {
                                @if at > 0 { ", " }
                                a href={ "#result=" (filter_key(&part.name, result)) } { (count) " " (result) }
                            }
                        }
                    }
                }
            }
        }
    }
}

/// The students' answers are in their own views, and the script brings them here when asked.
pub(super) fn question(results: &Results, question: &Question) -> Markup {
    let course = results.course;
    let model = course.section(question, &course.text(&question.file()));
    html! {
        details data-question=(question.name) {
            summary { (one_line(&heading(question))) }
            div.inside {
                p { (super::with_code(&model.prompt)) }
                @if question.points > 0.0 { h3 { "Model answer" } (verbatim(&model.answer, "plain")) }
                div.answers {}
            }
        }
    }
}
