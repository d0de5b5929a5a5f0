//! Splits code into tokens.

mod capitals;
mod macro_rules;
mod macros;
mod number;
mod space;
mod text;

use std::collections::BTreeSet;

use super::Parsed;
use super::paste::Page;
use super::paste::typeset::Plain;
use super::token::{Kind, Token, is_listed, pair_brackets};
use super::tree::{ExprKind, Language};
use crate::{Diagnostic, Span};

pub(super) use space::is_divisor;
pub(super) use text::{TEMPLATE_END, TEMPLATE_START};

/// Longest first.
const MARKS: &[&str] = &[
    "===", "!==", "<<=", "..=", "...", "//=", "**=", "&&=", "||=", "??=", "<->", "<--", "++", "--",
    "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", ":=", "==", "!=", "<=", "<>", "<-", "&&", "||",
    "??", "?.", "<<", "->", "=>", "::", "..", "//", "**", "+", "-", "*", "/", "%", "=", "<", ">",
    "!", "&", "|", "^", "~", "?", ":", ";", ",", ".", "@", "#", "(", ")", "[", "]", "{", "}", "↑",
    "←",
];
/// What mathematics adds to them, in any language.
const SIGNS: &str = "√⌊⌋⌈⌉∞";
/// In pseudocode these are read in any letter case.
const PSEUDOCODE_KEYWORDS: &str = "for foreach each all every to downto down upto by step in from while do od repeat \
    until times loop forever if then else elseif elsif elif otherwise fi begin end endfor endwhile endif endloop wend \
    endfunction endprocedure endalgorithm done return break continue and or not xor mod div true false nil null \
    algorithm procedure function let set var print output write writeln display read input swap exchange with call \
    increment decrement increase decrease is goto error";

struct Lexer<'a> {
    text: &'a str,
    origins: &'a [usize],
    page: &'a Page,
    language: Language,
    at: usize,
    tokens: Vec<Token>,
    /// Whether the next token is the first of its line.
    is_new_line: bool,
    /// Where the first token of this line is in `text`, and its column.
    line_start: (usize, usize),
    /// Where the last token ended in `text`.
    last_end: usize,
    is_in_directive: bool,
    template_depth: usize,
    open_brackets: isize,
    /// Whether there has been a step of pseudocode since the last heading.
    is_among_steps: bool,
    hyphenated: BTreeSet<&'a str>,
    remarks: &'a mut BTreeSet<String>,
}

/// The tokens, with macros expanded and brackets paired. The last is a [`Kind::End`].
pub(super) fn lex(
    page: &Page,
    plain: &Plain,
    language: Language,
    remarks: &mut BTreeSet<String>,
) -> Parsed<Vec<Token>> {
    let mut lexer = Lexer {
        text: &plain.text,
        origins: &plain.origins,
        page,
        language,
        at: 0,
        tokens: Vec::new(),
        is_new_line: true,
        line_start: (0, 0),
        last_end: 0,
        is_in_directive: false,
        template_depth: 0,
        open_brackets: 0,
        is_among_steps: false,
        hyphenated: hyphenated_names(&plain.text),
        remarks,
    };
    while let Some(letter) = lexer.skip_space()? {
        lexer.token(letter)?;
    }
    lexer.end_line();
    let mut tokens = lexer.tokens;
    let span = page.code.len()..page.code.len();
    tokens.push(Token {
        kind: Kind::End,
        text: String::new(),
        span,
        column: 0,
        starts_line: true,
        touches: false,
        partner: 0,
    });
    if has_preprocessor(language) {
        tokens = macros::expand(tokens, remarks)?;
    } else if language == Language::Rust {
        tokens = macro_rules::expand(tokens)?;
    }
    let mut tokens = pair_brackets(tokens, language)?;
    capitals::undo(&mut tokens, language, remarks);
    Ok(tokens)
}

fn has_preprocessor(language: Language) -> bool {
    matches!(language, Language::CFamily | Language::Cpp | Language::Java)
}

/// If `text` starts with words that hyphens join: those, and what follows them.
fn split_hyphenated(text: &str) -> Option<(&str, &str)> {
    const LONGEST: usize = 60;
    let letters = text
        .chars()
        .take(LONGEST)
        .take_while(|&letter| is_name_letter(letter) || letter == '-');
    let (name, after) = text.split_at(letters.map(char::len_utf8).sum());
    let is_joined = name.contains('-')
        && name
            .split('-')
            .all(|part| part.starts_with(char::is_alphabetic));
    is_joined.then(|| (name, after.trim_start_matches(['\'', ' '])))
}

/// The hyphenated names that are set or called at the start of a line, where no subtraction can be.
fn hyphenated_names(text: &str) -> BTreeSet<&str> {
    let name = |line| {
        let line = str::trim_start(line);
        let has_keyword = |(first, _): &(&str, &str)| {
            is_listed("algorithm procedure function call", &first.to_lowercase())
        };
        let (name, after) = split_hyphenated(
            line.split_once(' ')
                .filter(has_keyword)
                .map_or(line, |(_, rest)| rest),
        )?;
        (after.starts_with(['(', '=', '←']) || after.starts_with(":=")).then_some(name)
    };
    text.lines().filter_map(name).collect()
}

fn is_name_letter(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_' || letter == '$'
}

impl<'a> Lexer<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn span(&self, start: usize) -> Span {
        self.origins[start]..self.origins[self.at]
    }

    fn take_while(&mut self, keep: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        let taken = &rest[..rest.len() - rest.trim_start_matches(keep).len()];
        self.at += taken.len();
        taken
    }

    /// Adds the token that runs from `start` to here.
    fn push(&mut self, kind: Kind, text: &str, start: usize) {
        let starts_line = std::mem::take(&mut self.is_new_line);
        if starts_line {
            let lines = &self.page.lines;
            let line = lines.partition_point(|&(from, _)| from <= self.origins[start]);
            self.line_start = (start, lines[..line].last().map_or(0, |&(_, indent)| indent));
        }
        match text {
            "(" | "[" | "{" => self.open_brackets += 1,
            ")" | "]" | "}" => self.open_brackets -= 1,
            "algorithm" | "procedure" | "function" => self.is_among_steps = false,
            "for" | "while" | "repeat" | "if" | "←" | "=" => self.is_among_steps = true,
            _ => {}
        }
        self.tokens.push(Token {
            kind,
            text: text.into(),
            span: self.span(start),
            column: self.line_start.1 + start.saturating_sub(self.line_start.0),
            starts_line,
            touches: start == self.last_end && !starts_line,
            partner: 0,
        });
        self.last_end = self.at;
    }

    fn push_literal(&mut self, literal: ExprKind, start: usize) {
        self.push(Kind::Literal(Box::new(literal)), "", start);
    }

    fn token(&mut self, letter: char) -> Parsed<()> {
        let after = &self.rest()[letter.len_utf8()..];
        let follows_operand =
            self.language == Language::Rust || (self.at == self.last_end && self.follows_operand());
        if letter.is_ascii_digit()
            || (letter == '.'
                && after.starts_with(|next: char| next.is_ascii_digit())
                && !follows_operand)
        {
            self.number();
        } else if self.quoted()? {
        } else if is_name_letter(letter)
            || (letter == '\'' && self.language == Language::Rust)
            || (letter == '#' && self.language == Language::JavaScript)
        {
            self.word(letter);
        } else {
            self.mark(letter)?;
        }
        Ok(())
    }

    /// Whether an expression could stop at the last token.
    fn follows_operand(&self) -> bool {
        self.tokens.last().is_some_and(|last| match last.kind {
            Kind::Word => !last.is_any("return typeof case in of else yield await"),
            Kind::Mark => last.closes() || last.is_any("++ --") || last.is(TEMPLATE_END),
            Kind::Literal(_) => true,
            Kind::LineEnd | Kind::End => false,
        })
    }

    fn word(&mut self, first: char) {
        let start = self.at;
        self.at += first.len_utf8();
        self.take_while(is_name_letter);
        if self.language == Language::Rust
            && &self.text[start..self.at] == "r"
            && self.rest().starts_with('#')
        {
            self.at += 1;
            self.take_while(is_name_letter);
        }
        if self.language != Language::Pseudocode {
            return self.push(Kind::Word, &self.text[start..self.at], start);
        }
        self.at = self.hyphenated_end(start).unwrap_or(self.at);
        let word = &self.text[start..self.at];
        let lower = word.to_lowercase();
        if is_listed(PSEUDOCODE_KEYWORDS, &lower) {
            return self.push(Kind::Word, &lower, start);
        }
        self.take_while(|letter| letter == '\'');
        self.push(Kind::Word, &self.text[start..self.at], start);
    }

    /// Where a name such as `MERGE-SORT` or `heap-size` ends. `high-low` is a subtraction.
    fn hyphenated_end(&self, start: usize) -> Option<usize> {
        let (name, after) = split_hyphenated(&self.text[start..])?;
        let is_word = |part: &str| part.len() > 1 && part.starts_with(char::is_uppercase);
        let is_name = self.hyphenated.contains(name)
            || is_listed("heap-size end-for end-while end-if", &name.to_lowercase())
            || (after.starts_with('(') && name.split('-').all(is_word));
        is_name.then_some(start + name.len())
    }

    /// Whether this language has the mark, so that `a<-1` and `int **p` keep their meaning in C.
    fn has_mark(&self, mark: &str) -> bool {
        let after = self.rest()[mark.len()..].trim_start_matches(' ');
        let is_before_digit = after.starts_with(|next: char| next.is_ascii_digit());
        match mark {
            "<-" | "<--" | "<->" | "<>" => self.language == Language::Pseudocode,
            "??" | "??=" | "&&=" | "||=" => self.language == Language::JavaScript,
            "?." => self.language == Language::JavaScript && !is_before_digit,
            "::" => self.language != Language::Python,
            "++" | "--" if self.language == Language::Python => {
                after.is_empty() || after.starts_with(['\n', ';', '#'])
            }
            "**" if has_preprocessor(self.language) || self.language == Language::Rust => {
                is_before_digit
                    || self
                        .tokens
                        .last()
                        .is_some_and(|last| last.whole().is_some())
            }
            _ => true,
        }
    }

    fn mark(&mut self, letter: char) -> Parsed<()> {
        let (start, rest) = (self.at, self.rest());
        let is_here = |mark: &&str| rest.starts_with(mark) && self.has_mark(mark);
        let Some(mark) = MARKS.iter().copied().find(is_here) else {
            self.at += letter.len_utf8();
            // Pseudocode may say anything in its steps of plain words.
            if !SIGNS.contains(letter) && self.language != Language::Pseudocode {
                let complaint = format!(
                    "`{}` is not part of {}; retype it",
                    letter.escape_debug(),
                    self.language
                );
                return Err(Diagnostic::new(&self.span(start), complaint));
            }
            self.push(Kind::Mark, &self.text[start..self.at], start);
            return Ok(());
        };
        self.at += mark.len();
        let mark = match mark {
            // Books space out their two dots.
            "." if self.language == Language::Pseudocode && self.rest().starts_with(" .") => {
                self.take_while(|letter| letter == ' ' || letter == '.');
                "..".into()
            }
            "←" | "<-" | "<--" | ":=" if self.language == Language::Pseudocode => "←".into(),
            "←" => "=".into(),
            _ => self.normalised(mark),
        };
        self.push(Kind::Mark, &mark, start);
        Ok(())
    }

    /// A PDF spaces out `<=` and `++`, and Word turns `--` into one dash.
    fn normalised(&mut self, mark: &str) -> String {
        let after = self.rest().trim_start_matches(' ');
        let ends_here = |rest: &str| rest.trim_start_matches(' ').starts_with([')', ';']);
        let is_operator_name = self.tokens.last().is_some_and(|last| last.is("operator"));
        let (whole, left) = match mark {
            _ if is_operator_name => return mark.into(),
            "-" if ends_here(after) => ("--".into(), after),
            "+" | "-" if after.strip_prefix(mark).is_some_and(ends_here) => {
                (mark.repeat(2), &after[1..])
            }
            "<" | "=" | "!" | "+" | "-" | "*" | "/"
                if after.starts_with('=') && !after.starts_with("==") =>
            {
                (format!("{mark}="), &after[1..])
            }
            _ => return mark.into(),
        };
        self.at = self.text.len() - left.len();
        whole
    }
}
