//! The comments and the names in code. A copier can change them freely, so they count only where
//! two answers share them.

use std::collections::HashSet;
use std::ops::Range;

use ra_ap_rustc_lexer::{FrontmatterAllowed, TokenKind, tokenize};
use syn::visit::{self, Visit};

use crate::features::WORDS_IN_A_RUN;
use crate::lower::declared;

/// A shorter name, such as `i` or `at`, says nothing of who chose it.
const SHORTEST_NAME: usize = 3;

/// A name, or a run of words from the comments.
pub(crate) struct Wording {
    pub kind: WordingKind,
    pub text: String,
    /// Where it first stands in the text.
    pub bytes: Range<usize>,
}

#[derive(Clone, Copy, PartialEq, Hash)]
pub(crate) enum WordingKind {
    Name,
    Comment,
}

/// The wording of `text`, which is `files` laid end to end.
pub(crate) fn wording(text: &str, files: &[(usize, syn::File)]) -> Vec<Wording> {
    let mut names = Variables(declared(files));
    files.iter().for_each(|(_, file)| names.visit_file(file));
    let (mut found, mut start) = (Vec::new(), 0);
    // The words of each comment. Lines of comment with no code between them are one.
    let mut comments = vec![Vec::new()];
    for token in tokenize(text, FrontmatterAllowed::No) {
        let bytes = start..start + token.len as usize;
        start = bytes.end;
        let (spelling, comment) = (&text[bytes.clone()], comments.len() - 1);
        match token.kind {
            TokenKind::Whitespace => {}
            TokenKind::LineComment { .. } | TokenKind::BlockComment { .. } => {
                comments[comment].extend(words(spelling, bytes.start));
            }
            _ => {
                comments.extend((!comments[comment].is_empty()).then(Vec::new));
                if spelling.len() >= SHORTEST_NAME && names.0.remove(spelling) {
                    let (kind, text) = (WordingKind::Name, spelling.into());
                    found.push(Wording { kind, text, bytes });
                }
            }
        }
    }
    let runs = comments.iter().flat_map(|it| it.windows(WORDS_IN_A_RUN));
    found.extend(runs.map(|run| Wording {
        kind: WordingKind::Comment,
        text: Vec::from_iter(run.iter().map(|word| text[word.clone()].to_lowercase())).join(" "),
        bytes: run[0].start..run[WORDS_IN_A_RUN - 1].end,
    }));
    found
}

/// Where each word of `comment` is, if that starts at `offset`.
fn words(comment: &str, offset: usize) -> Vec<Range<usize>> {
    let mut words: Vec<Range<usize>> = Vec::new();
    for (at, letter) in comment
        .char_indices()
        .filter(|(_, it)| it.is_alphanumeric())
    {
        let (start, end) = (offset + at, offset + at + letter.len_utf8());
        match words.last_mut() {
            // Chinese and Japanese have no spaces, and each character is about a word.
            Some(word) if word.end == start && !('\u{3040}'..='\u{9fff}').contains(&letter) => {
                word.end = end
            }
            _ => words.push(start..end),
        }
    }
    words
}

struct Variables(HashSet<String>);

impl Visit<'_> for Variables {
    fn visit_pat_ident(&mut self, pattern: &syn::PatIdent) {
        self.0
            .extend(Some(pattern.ident.to_string()).filter(|it| it != "None"));
        visit::visit_pat_ident(self, pattern);
    }

    fn visit_field(&mut self, field: &syn::Field) {
        self.0.extend(field.ident.iter().map(ToString::to_string));
    }
}
