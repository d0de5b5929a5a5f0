//! A quiz as one page that works offline. It holds the answers, so it is for practice.

use std::io::{self, Write};

use labs_page::Page;
use maud::{Markup, html};

use crate::quiz::{Question, Quiz};
use crate::sheet::TITLE;

impl Quiz {
    /// Writes a page on which to pick each class, be told at once, and open the explanation.
    pub fn write_html(&self, out: &mut dyn Write) -> io::Result<()> {
        let page = Page {
            title: TITLE,
            style: include_str!("quiz.css"),
            script: Some(include_str!("quiz.js")),
        };
        let body = html! {
            h1 { (TITLE) }
            p { (self.instructions()) }
            noscript { "Allow JavaScript to have your answers checked." }
            main {
                @for (number, question) in (1..).zip(&self.questions) {
                    (self.section(number, question))
                }
            }
            footer {
                span #score role="status" {}
                button #again hidden { "Start again" }
            }
        };
        writeln!(out, "{}", page.around(body))
    }

    fn section(&self, number: usize, question: &Question) -> Markup {
        html! {
            section data-key=(question.class as usize) {
                h2 { "Question " (number) " " small { (question.level.name()) } }
                @if let Some(request) = question.request() { p { strong { (request) } } }
                pre .code tabindex="0" {
                    @for line in question.code.lines() { span { (line) } "\n" }
                }
                div .choices role="group" aria-label={ "Classes for question " (number) } {
                    @for class in self.choices() {
                        button value=(class as usize) data-ordered[class.is_ordered() && question.class.is_ordered()] { (class) }
                    }
                }
                p .reply role="status" {}
                details hidden {
                    summary { "Show the explanation" }
                    pre .working {
                        @for line in question.working.lines() {
                            @let text = line.trim_start();
                            span style={ "margin-left: " (line.len() - text.len()) "ch" } { (text) "\n" }
                        }
                    }
                }
            }
        }
    }
}
