//! Undoes a word processor's capitals: at the start of a line, and in `I` for `i`.

use std::collections::BTreeSet;

use crate::token::{Token, is_listed};
use crate::tree::Language;

const KEYWORDS: &str = "for while do if else elif break continue return def let int";

pub(super) fn undo(tokens: &mut [Token], language: Language, remarks: &mut BTreeSet<String>) {
    let mistakes = mistaken_names(tokens, language);
    for mistake in &mistakes {
        remarks.insert(format!(
            "`{mistake}` is read as `{}`.",
            lower_first(mistake)
        ));
    }
    for at in 0..tokens.len() {
        if !tokens[at]
            .text
            .starts_with(|letter: char| letter.is_ascii_uppercase())
        {
            continue;
        }
        let lower = tokens[at].text.to_lowercase();
        // `Token::If` and a variant `Break,` are names.
        let could_be_keyword = language != Language::Rust || tokens[at + 1].is_word();
        let is_member = at > 0 && tokens[at - 1].is_any(". :: -> case");
        if is_listed(KEYWORDS, &lower)
            && could_be_keyword
            && !is_member
            && !tokens[at + 1].is_any(", = .")
        {
            tokens[at].text = lower;
        } else if mistakes.contains(&tokens[at].text)
            || (tokens[at].is("Print") && language == Language::Python)
        {
            tokens[at].text = lower_first(&tokens[at].text);
        }
    }
}

fn mistaken_names(tokens: &[Token], language: Language) -> BTreeSet<String> {
    let words: BTreeSet<&str> = tokens.iter().map(|token| &token.text[..]).collect();
    // A capital is meant if it is in the middle of a line, or if it is a type's.
    let is_meant =
        |pair: &&[Token]| !pair[0].starts_line || !pair[1].is_any("= ← += -= *= /= //= %= ++ -- [");
    let meant: BTreeSet<&str> = tokens
        .windows(2)
        .filter(is_meant)
        .map(|pair| &pair[0].text[..])
        .collect();
    let is_mistake = |word: &&str| match *word {
        "I" => !(is_introduced(tokens, "I") && is_introduced(tokens, "i")),
        // Pseudocode tells the array `A` from the item `a`.
        _ => !meant.contains(word) && (language != Language::Pseudocode || word.len() > 1),
    };
    words
        .iter()
        .copied()
        .filter(|word| word.starts_with(|letter: char| letter.is_ascii_uppercase()))
        .filter(|word| words.contains(&lower_first(word)[..]))
        .filter(is_mistake)
        .map(String::from)
        .collect()
}

/// Whether `name` is set somewhere, or is a parameter.
fn is_introduced(tokens: &[Token], name: &str) -> bool {
    let is_parameter_list = |at: usize| {
        let is_heading = tokens[at].is("(")
            && tokens[at - 1].is_word()
            && !is_listed(
                "for while if elif range len",
                &tokens[at - 1].text.to_lowercase(),
            );
        is_heading && tokens[tokens[at].partner + 1].is_any("{ : ->")
    };
    tokens
        .windows(2)
        .any(|pair| pair[0].is(name) && pair[1].is_any("= ← in :"))
        || (1..tokens.len())
            .filter(|&at| is_parameter_list(at))
            .any(|at| {
                tokens[at..tokens[at].partner]
                    .iter()
                    .any(|token| token.is(name))
            })
}

fn lower_first(word: &str) -> String {
    word[..1].to_lowercase() + &word[1..]
}
