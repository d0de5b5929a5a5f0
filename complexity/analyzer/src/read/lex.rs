//! Splits code into tokens, reading typeset characters as the ones that they stand for.

use std::collections::BTreeSet;

use super::page::{Page, is_invisible};
use super::token::{Kind, Token};
use super::{MAX_DEPTH, macros, too_deep};
use crate::program::{Doubt, Span};

/// Longest first.
const MARKS: &str = ">>>= >>> <<= >>= ..= ... //= **= ++ -- += -= *= /= %= &= |= ^= := == != <= >= && || << >> -> => :: .. // ** \
    + - * / % = < > ! & | ^ ~ ? : ; , . @ # √";
const KEYWORDS: &str =
    "for while do if else elif break continue return loop def let in range int and or not";
const ENTITIES: [(&str, &str); 3] = [("&lt;", "<"), ("&gt;", ">"), ("&amp;", "&")];

/// What a typeset character stands for.
fn plain(letter: char) -> String {
    let shifted = |from: u32, to: char| {
        char::from_u32(letter as u32 - from + to as u32)
            .unwrap_or(letter)
            .to_string()
    };
    String::from(match letter {
        '≤' | '⩽' | '≦' => "<=",
        '≥' | '⩾' | '≧' => ">=",
        '≠' => "!=",
        '−' | '–' | '‐' | '‑' | '‒' => "-",
        '—' => "--",
        '×' | '·' | '⋅' | '∗' => "*",
        '÷' | '∕' | '⁄' => "/",
        '←' => "=",
        '²' => "**2",
        '³' => "**3",
        '…' => "...",
        '“' | '”' | '„' | '″' => "\"",
        '‘' | '’' | '′' => "'",
        'ﬁ' => "fi",
        'ﬂ' => "fl",
        '\u{37e}' => ";",
        '！'..='～' => return shifted('！' as u32, '!'),
        '𝐴'..='𝑍' => return shifted('𝐴' as u32, 'A'),
        '𝑎'..='𝑧' => return shifted('𝑎' as u32, 'a'),
        _ if is_invisible(letter) => "",
        _ if letter != '\n' && letter.is_whitespace() => " ",
        _ => return letter.to_string(),
    })
}

struct Lexer {
    text: String,
    /// For each byte of `text`, and for its end, the place in the page that it came from.
    origins: Vec<usize>,
    at: usize,
    is_python: bool,
    /// The part of `text` that follows each `#define`.
    definitions: Vec<Span>,
}

pub(super) fn lex(
    page: &Page,
    is_python: bool,
    remarks: &mut BTreeSet<String>,
) -> Result<Vec<Token>, Doubt> {
    let mut lexer = Lexer::new(&page.code, is_python);
    let tokens = lex_rest(&mut lexer, page, remarks)?;
    let mut definitions = Vec::new();
    while let Some(definition) = lexer.definitions.pop() {
        lexer.at = definition.start;
        lexer.text.truncate(definition.end);
        definitions.push(lex_rest(&mut lexer, page, remarks)?);
    }
    macros::expand(tokens, &definitions, remarks)
}

fn lex_rest(
    lexer: &mut Lexer,
    page: &Page,
    remarks: &mut BTreeSet<String>,
) -> Result<Vec<Token>, Doubt> {
    let mut open: Vec<(Token, Vec<Token>)> = Vec::new();
    let mut tokens = Vec::new();
    let mut is_first = true;
    loop {
        is_first |= lexer.skip_space()?;
        let (start, Some(letter)) = (lexer.at, lexer.rest().chars().next()) else {
            break;
        };
        let line = page
            .lines
            .partition_point(|&(from, _)| from <= lexer.origins[start])
            - 1;
        let indent = std::mem::take(&mut is_first).then_some(page.lines[line].1);
        if let Some(bracket) = ")]}".find(letter) {
            lexer.at += 1;
            let unopened = || {
                Doubt::new(
                    &lexer.span(start),
                    format!(
                        "this `{letter}` closes nothing; remove it, or paste the line that opens it"
                    ),
                )
            };
            let (mut group, before) = open.pop().ok_or_else(unopened)?;
            match &mut group.kind {
                Kind::Group(opener, inside) if "([{".find(*opener) == Some(bracket) => {
                    *inside = std::mem::replace(&mut tokens, before)
                }
                _ => return Err(never_closed(&group)),
            }
            group.span.end = lexer.span(start).end;
            tokens.push(group);
            continue;
        }
        let token = Token {
            kind: lexer.token(letter)?,
            span: lexer.span(start),
            indent,
        };
        if let Some(Token {
            kind: Kind::Whole(_),
            span,
            ..
        }) = tokens
            .last()
            .filter(|last| token.is_word() && last.span.end == token.span.start)
        {
            remarks.insert("A number written against a name, as in 2n, multiplies it.".into());
            tokens.push(Token {
                kind: Kind::Mark("*"),
                span: span.clone(),
                indent: None,
            });
        }
        match token.kind {
            Kind::Group(..) if open.len() == MAX_DEPTH => return Err(too_deep(&token.span)),
            Kind::Group(..) => open.push((token, std::mem::take(&mut tokens))),
            _ => tokens.push(token),
        }
    }
    open.last()
        .map_or(Ok(tokens), |(group, _)| Err(never_closed(group)))
}

fn never_closed(group: &Token) -> Doubt {
    Doubt::new(
        &group.span,
        "this bracket is never closed; add its partner, or paste the rest of the code",
    )
}

impl Lexer {
    fn new(code: &str, is_python: bool) -> Lexer {
        let mut lexer = Lexer {
            text: String::new(),
            origins: Vec::new(),
            at: 0,
            is_python,
            definitions: Vec::new(),
        };
        let mut rest = code;
        while let Some(letter) = rest.chars().next() {
            let entity = ENTITIES.iter().find(|(entity, _)| rest.starts_with(entity));
            lexer.text += &entity.map_or_else(|| plain(letter), |(_, meaning)| meaning.to_string());
            lexer
                .origins
                .resize(lexer.text.len(), code.len() - rest.len());
            rest = &rest[entity.map_or(letter.len_utf8(), |(entity, _)| entity.len())..];
        }
        lexer.origins.push(code.len());
        lexer
    }

    fn rest(&self) -> &str {
        &self.text[self.at..]
    }

    fn span(&self, start: usize) -> Span {
        self.origins[start]..self.origins[self.at]
    }

    fn take_while(&mut self, keep: impl Fn(char) -> bool) -> &str {
        let start = self.at;
        self.at = self.text.len() - self.rest().trim_start_matches(keep).len();
        &self.text[start..self.at]
    }

    /// Passes over space and comments, and says whether a line ended.
    fn skip_space(&mut self) -> Result<bool, Doubt> {
        let mut has_ended = false;
        loop {
            has_ended |= self.take_while(char::is_whitespace).contains('\n');
            let rest = self.rest();
            // In Python `//` divides, but no line starts with a division.
            let is_line_start = has_ended || self.at == 0;
            if rest.starts_with('#') && is_line_start && !self.is_python {
                self.pass_directive()?;
            } else if rest.starts_with('#')
                || (rest.starts_with("//") && (!self.is_python || is_line_start))
            {
                self.take_while(|letter| letter != '\n');
            } else if rest.starts_with("/*") && !self.is_python {
                self.pass("/*", "*/", "this comment is never closed; end it with */")?;
            } else if rest.starts_with('\\') && rest[1..].trim_start_matches(' ').starts_with('\n')
            {
                self.take_while(|letter| letter != '\n');
                self.at += 1;
            } else {
                return Ok(has_ended);
            }
        }
    }

    /// Passes over a line for C's preprocessor, and those that continue it.
    fn pass_directive(&mut self) -> Result<(), Doubt> {
        let start = self.at;
        let name = self.take_while(|letter| letter == '#' || letter.is_alphabetic());
        let is_definition = name == "#define";
        if ["#if", "#ifdef", "#elif", "#else", "#undef"].contains(&name) {
            let advice = "this decides which lines are compiled; paste only those that run";
            return Err(Doubt::new(&self.span(start), advice));
        }
        let after_name = self.at;
        while self
            .take_while(|letter| letter != '\n')
            .trim_end()
            .ends_with('\\')
            && !self.rest().is_empty()
        {
            self.at += 1;
        }
        if is_definition {
            self.definitions.push(after_name..self.at);
        }
        Ok(())
    }

    /// Passes over something that runs from `opener` to `closer`.
    fn pass(&mut self, opener: &str, closer: &str, complaint: &str) -> Result<(), Doubt> {
        let start = self.at;
        self.at += opener.len();
        let unclosed = Doubt::new(&self.span(start), complaint);
        while !self.rest().starts_with(closer) {
            let mut letters = self.rest().chars();
            match letters.next() {
                Some('\\') if closer != "*/" => {
                    self.at += 1 + letters.next().map_or(0, char::len_utf8)
                }
                Some(letter) if letter != '\n' || closer.len() > 1 => self.at += letter.len_utf8(),
                _ => return Err(unclosed),
            }
        }
        self.at += closer.len();
        Ok(())
    }

    fn token(&mut self, letter: char) -> Result<Kind, Doubt> {
        let is_name = |letter: char| letter.is_alphanumeric() || letter == '_' || letter == '$';
        let (start, after) = (self.at, &self.rest()[letter.len_utf8()..]);
        let is_lifetime = letter == '\''
            && !self.is_python
            && after.starts_with(char::is_alphabetic)
            && !after.trim_start_matches(is_name).starts_with('\'');
        if "([{".contains(letter) {
            self.at += 1;
            Ok(Kind::Group(letter, Vec::new()))
        } else if letter.is_ascii_digit() {
            Ok(self.number())
        } else if is_name(letter) || is_lifetime {
            let owner = ["self.", "this.", "this->"]
                .into_iter()
                .find(|owner| self.rest().starts_with(owner));
            self.at += owner.map_or(letter.len_utf8(), str::len);
            self.take_while(is_name);
            let word = &self.text[start..self.at];
            let keyword = KEYWORDS
                .split(' ')
                .find(|keyword| word.eq_ignore_ascii_case(keyword));
            Ok(Kind::Word(keyword.unwrap_or(word).into()))
        } else if let Some(quote) = ["\"\"\"", "'''", "\"", "'"]
            .into_iter()
            .find(|quote| self.rest().starts_with(quote))
        {
            self.pass(
                quote,
                quote,
                "this quotation mark is never closed; add its partner",
            )?;
            Ok(Kind::Literal)
        } else {
            self.mark().map(Kind::Mark).ok_or_else(|| {
                self.at += letter.len_utf8();
                Doubt::new(
                    &self.span(start),
                    format!(
                        "`{}` is not part of C, C++, Java, Rust or Python; retype it",
                        letter.escape_debug()
                    ),
                )
            })
        }
    }

    fn mark(&mut self) -> Option<&'static str> {
        let mark = MARKS
            .split_whitespace()
            .find(|mark| self.rest().starts_with(mark))?;
        self.at += mark.len();
        // A PDF spaces out `<=` and `++`, and Word turns `--` into one dash.
        let after = self.rest().trim_start_matches(' ');
        let ends_here = |rest: &str| rest.trim_start_matches(' ').starts_with([')', ';']);
        let (whole, left) = match mark {
            "-" if ends_here(after) => ("--".into(), after),
            "+" | "-" if after.strip_prefix(mark).is_some_and(ends_here) => {
                (mark.repeat(2), &after[1..])
            }
            "<" | ">" | "=" | "!" | "+" | "-" | "*" | "/"
                if after.starts_with('=') && !after.starts_with("==") =>
            {
                (format!("{mark}="), &after[1..])
            }
            _ => return Some(mark),
        };
        self.at = self.text.len() - left.len();
        MARKS.split_whitespace().find(|mark| *mark == whole)
    }

    fn number(&mut self) -> Kind {
        let prefix = [("0x", 16), ("0b", 2), ("0o", 8)]
            .into_iter()
            .find(|(prefix, _)| self.rest().starts_with(prefix));
        let mut radix = prefix.map_or(10, |(_, radix)| radix);
        self.at += prefix.map_or(0, |(prefix, _)| prefix.len());
        let mut digits = self
            .take_while(|letter| letter.is_digit(radix) || letter == '_')
            .replace('_', "");
        let mut exponent = None;
        let has_point = self.rest().strip_prefix('.').is_some_and(|rest| {
            !rest.starts_with(|letter: char| letter == '.' || letter.is_alphabetic())
        });
        if has_point {
            self.at += 1;
            let decimals = self.take_while(|letter| letter.is_ascii_digit());
            exponent = Some(-(decimals.len() as i32));
            digits += decimals;
        }
        if self.rest().strip_prefix(['e', 'E']).is_some_and(|rest| {
            rest.strip_prefix('-')
                .unwrap_or(rest)
                .starts_with(|letter: char| letter.is_ascii_digit())
        }) {
            let sign = if self.rest()[1..].starts_with('-') {
                -1
            } else {
                1
            };
            self.at += if sign < 0 { 2 } else { 1 };
            let power: i16 = self
                .take_while(|letter| letter.is_ascii_digit())
                .parse()
                .unwrap_or(i16::MAX);
            exponent = Some(exponent.unwrap_or(0) + sign * i32::from(power));
        }
        let suffix = self
            .rest()
            .split(|letter: char| !letter.is_ascii_alphanumeric())
            .next()
            .unwrap_or("")
            .to_lowercase();
        let is_float = ["f", "f32", "f64"].contains(&&suffix[..]);
        if is_float
            || "l ll u ul ull usize isize u8 u16 u32 u64 u128 i8 i16 i32 i64 i128"
                .split(' ')
                .any(|known| known == suffix)
        {
            self.at += suffix.len();
        }
        if radix == 10 && exponent.is_none() && digits.starts_with('0') {
            radix = 8;
        }
        let fits = |number: &i128| *number <= 1 << 64;
        let number = i128::from_str_radix(&digits, radix).ok().filter(fits);
        let kind = number.and_then(|number| match exponent.or(is_float.then_some(0)) {
            None => Some(Kind::Whole(number)),
            Some(up @ 0..) => Some(Kind::Decimal(
                number
                    .checked_mul(10i128.checked_pow(up as u32)?)
                    .filter(fits)?,
                1,
            )),
            Some(down) => Some(Kind::Decimal(
                number,
                10i128.checked_pow(down.unsigned_abs()).filter(fits)?,
            )),
        });
        kind.unwrap_or(Kind::Literal)
    }
}
