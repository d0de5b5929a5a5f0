//! Describes an answer by its *features*: small facts about it, each as a hash, that a copy keeps.

use std::collections::{HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;

use proc_macro2::{TokenStream, TokenTree};

use crate::lower::{declared, functions};
use crate::simplify::simplify;
use crate::tree::{Function, Label, Node};
use crate::wording::{Wording, WordingKind, wording};

/// Longer or deeper code is compared as words, which keeps the parser within its stack and time.
const LONGEST_CODE: usize = 100_000;
const DEEPEST_BRACKETS: usize = 40;
const LONGEST_EXPRESSION: usize = 500;

/// A written answer's features are its runs of this many words.
pub(crate) const WORDS_IN_A_RUN: usize = 3;

/// The skeleton of a function is described in runs of this many statements.
const STATEMENTS_IN_A_RUN: usize = 6;

pub(crate) struct Feature {
    pub hash: u64,
    /// Where it shows, from 0, in the files laid end to end.
    pub lines: Range<usize>,
    /// Its place in `sections`.
    pub section: usize,
    /// For a name or some words of a comment, which it is and where it stands.
    pub wording: Option<(WordingKind, Range<usize>)>,
}

#[derive(Default)]
pub(crate) struct Features {
    /// No two have the same hash.
    pub all: Vec<Feature>,
    /// The lines of each function, or of a whole written answer.
    pub sections: Vec<Range<usize>>,
    /// How many times each fact has come up.
    repeats: HashMap<u64, usize>,
}

/// The files of an answer laid end to end.
pub(crate) fn joined(files: &[String]) -> String {
    files
        .iter()
        .flat_map(|file| file.lines())
        .flat_map(|line| [line, "\n"])
        .collect()
}

/// The names that a starter declares, which every student has.
pub(crate) fn given_names(starter: &[String]) -> HashSet<String> {
    parse(starter)
        .map(|files| declared(&files))
        .unwrap_or_default()
}

fn parse(files: &[String]) -> Option<Vec<(usize, syn::File)>> {
    let mut first_line = 0;
    let parse = |text: &String| {
        let tokens = (text.len() <= LONGEST_CODE).then(|| text.parse().ok())??;
        let file = (
            first_line,
            is_plain(tokens, 0).then(|| syn::parse_file(text))?.ok()?,
        );
        first_line += text.lines().count();
        Some(file)
    };
    files.iter().map(parse).collect()
}

fn is_plain(tokens: TokenStream, depth: usize) -> bool {
    let mut length = 0;
    let is_short = |token| {
        length += 1;
        match token {
            TokenTree::Group(group) => return is_plain(group.stream(), depth + 1),
            TokenTree::Punct(mark) if ";,#".contains(mark.as_char()) => length = 0,
            TokenTree::Ident(word) if word == "fn" => length = 0,
            _ => {}
        }
        length <= LONGEST_EXPRESSION
    };
    depth <= DEEPEST_BRACKETS && tokens.into_iter().all(is_short)
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

impl Features {
    /// Gives `None` if the files are not Rust.
    pub fn of_code(files: &[String], given: &HashSet<String>) -> Option<Features> {
        let (text, files) = (joined(files), parse(files)?);
        let mut functions = functions(&files, &(&declared(&files) - given));
        simplify(&mut functions, given);
        let mut features = Features::default();
        for Function {
            parameters,
            body,
            lines,
            ..
        } in &functions
        {
            features.sections.push(lines.clone());
            let origins = parameters
                .iter()
                .map(|&it| (it, hash("parameter")))
                .collect();
            Walk {
                features: &mut features,
                origins,
                skeleton: Vec::new(),
            }
            .block(body, 0, 0);
        }
        features.add_wording(&text, wording(&text, &files));
        Some(features)
    }

    fn add_wording(&mut self, source: &str, wording: Vec<Wording>) {
        let ends = Vec::from_iter(source.match_indices('\n').map(|(at, _)| at));
        let line_of = |byte| ends.partition_point(|&end| end < byte);
        for Wording { kind, text, bytes } in wording {
            let lines = line_of(bytes.start)..line_of(bytes.end) + 1;
            // What stands outside the functions is shown with the next one, or else the last.
            let sections = 0..self.sections.len();
            let later = sections
                .clone()
                .filter(|&at| self.sections[at].end > lines.start);
            let nearest = later.min_by_key(|&at| self.sections[at].end);
            let Some(section) = nearest.or(sections.max_by_key(|&at| self.sections[at].end)) else {
                return;
            };
            let hash = self.counted((kind, text));
            let wording = Some((kind, bytes));
            self.all.push(Feature {
                hash,
                lines,
                section,
                wording,
            });
        }
    }

    /// Numbers are left out, since honest runs of one program give the same tables.
    pub fn of_prose(files: &[String]) -> Features {
        let (text, mut words) = (joined(files), Vec::new());
        for (line, text) in text.lines().enumerate() {
            let all = text
                .split(|c: char| !c.is_alphanumeric())
                .filter(|word| !word.is_empty());
            let plain = Vec::from_iter(all.clone().filter(|word| !word.contains(char::is_numeric)));
            if 3 * plain.len() > 2 * all.count() || plain.len() > 2 * WORDS_IN_A_RUN {
                words.extend(plain.into_iter().map(|word| (line, word.to_lowercase())));
            }
        }
        let mut features = Features::default();
        features.sections.push(0..text.lines().count());
        for run in words.windows(WORDS_IN_A_RUN) {
            let fact = Vec::from_iter(run.iter().map(|(_, word)| word));
            features.add(fact, &(run[0].0..run[WORDS_IN_A_RUN - 1].0 + 1));
        }
        features
    }

    fn add(&mut self, fact: impl Hash, lines: &Range<usize>) {
        let (hash, section) = (self.counted(fact), self.sections.len() - 1);
        self.all.push(Feature {
            hash,
            lines: lines.clone(),
            section,
            wording: None,
        });
    }

    /// The hash of `fact`, and of how often it has come up.
    fn counted(&mut self, fact: impl Hash) -> u64 {
        let fact = hash(fact);
        let repeats = self.repeats.entry(fact).or_default();
        *repeats += 1;
        hash((fact, *repeats))
    }
}

/// The kind of a statement: its form, and what it calls or names first. Other statements refer to
/// it only by this, so that a small edit to it costs its own features and not theirs.
fn outline(node: &Node) -> u64 {
    match node.parts() {
        ("let", [_, value, ..]) => hash(("let", outline(value))),
        (
            "call",
            [
                Node {
                    label: Label::Word(name),
                    ..
                },
                ..,
            ],
        ) => hash(("call", name)),
        (form, _) => hash(form),
    }
}

struct Walk<'a> {
    features: &'a mut Features,
    /// The outline of the statement that binds each variable.
    origins: HashMap<usize, u64>,
    /// For each statement so far, its form and how deep it is. A small edit leaves these alone.
    skeleton: Vec<(u64, usize)>,
}

impl Walk<'_> {
    /// Notes each statement: its expressions, what it is inside, what it follows, and where its
    /// variables come from. Honest answers share expressions, but seldom all of the rest.
    fn block(&mut self, block: &Node, within: u64, depth: usize) {
        let mut previous = within;
        for statement in &block.children {
            let (mut lines, mut blocks) = (statement.lines.clone(), Vec::new());
            if statement.count(|it| it.is("block")) > 0 {
                lines.end = lines.end.min(lines.start + 1);
            }
            let (shape, _) = self.expression(statement, &lines, &mut blocks);
            self.features.add(("within", within, shape), &lines);
            self.features.add(("after", previous, shape), &lines);
            self.skeleton.push((hash(statement.parts().0), depth));
            let start = self.skeleton.len().saturating_sub(STATEMENTS_IN_A_RUN);
            self.features
                .add(("skeleton", &self.skeleton[start..]), &lines);
            previous = outline(statement);
            for variable in statement.variables() {
                self.origins.entry(variable).or_insert(previous);
            }
            for block in blocks {
                self.block(block, previous, depth + 1);
            }
        }
    }

    /// The shape of `node` without its blocks, and the same with the origins of its variables.
    fn expression<'n>(
        &mut self,
        node: &'n Node,
        lines: &Range<usize>,
        blocks: &mut Vec<&'n Node>,
    ) -> (u64, u64) {
        // A value that was given a name stands on lines of its own.
        let is_named = !node.lines.is_empty() && node.lines.start != lines.start;
        let lines = if is_named { &node.lines } else { lines };
        let is_table = || node.count(|it| it.variable().is_some()) == 0;
        let label = match &node.label {
            Label::Variable(it) => return (0, self.origins.get(it).copied().unwrap_or(0)),
            Label::Own(_) => return (1, 1),
            Label::Form("block") => {
                blocks.push(node);
                return (2, 2);
            }
            // A table of constants is given by the task, however long it is.
            Label::Form("array") if is_table() => return (3, 3),
            label => hash(label),
        };
        let parts = node
            .children
            .iter()
            .map(|child| self.expression(child, lines, blocks));
        let (mut shapes, mut flows): (Vec<u64>, Vec<u64>) = parts.unzip();
        let is_unordered = matches!(
            node.parts().0,
            "+" | "*" | "&&" | "||" | "==" | "!=" | "&" | "|" | "^" | "struct" | "match"
        );
        // The student's own functions can take their arguments in any order.
        if is_unordered || node.is("call") && matches!(node.children[0].label, Label::Own(_)) {
            shapes.sort_unstable();
            flows.sort_unstable();
        }
        let both = (hash((label, shapes)), hash((label, flows)));
        if !node.children.is_empty() {
            self.features.add(("flow", both.1), lines);
        }
        both
    }
}
