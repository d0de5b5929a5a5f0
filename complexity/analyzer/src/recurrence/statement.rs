//! Sorts a text into equations, conditions, definitions and prose, and refuses what is none of them.

use complexity_syntax::{Diagnostic, Span};

use super::MAX_TOKENS;
use super::formula::{Binary, Form, Formula, Unary};
use super::parser::{Chain, chain};
use super::phrase::Phrase;
use super::plain::is_among;
use super::token::{Kind, Relation, Token};

/// What may come straight after a formula. Any other word might be a part of it.
const CONNECTIVES: &str = "if for when whenever where with and or otherwise else elsewhere then given using by via is has \
    in to as on assuming such subject but so which that base initial what how find solve since while gives here";
/// Words that would change what a formula means.
const ARITHMETIC: &str = "plus minus squared cubed divided multiplied negative mod modulo";
/// Words that would change where the equation in their sentence holds.
const RESTRICTIONS: &str = "odd even prime unless except not divisible multiple";

pub(super) enum Statement {
    Equation(Equation),
    /// It holds for n from the first number to the second.
    Condition(f64, f64, Span),
    /// A letter, or a function of n, and what it stands for.
    Definition(String, Formula),
    /// A condition that is no range of sizes.
    Restriction(Span),
}

pub(super) struct Equation {
    /// The argument on the left: `n`, `n + 1` or `1`.
    pub argument: Formula,
    pub relation: Relation,
    pub value: Formula,
    pub span: Span,
}

#[derive(Default)]
pub(super) struct Statements {
    pub all: Vec<Statement>,
    pub prose: Vec<Span>,
    /// How many tokens of mathematics there are in the statements.
    length: usize,
}

impl Statements {
    pub fn read(sentences: &[Vec<Phrase>]) -> Result<Statements, Diagnostic> {
        let mut statements = Statements::default();
        for sentence in sentences {
            let (mut prose, mut has_equation) = (None::<Span>, false);
            for at in 0..sentence.len() {
                let before = statements.all.len();
                let skipped = match &sentence[at] {
                    Phrase::Comma => continue,
                    Phrase::Word(token) => statements.word(token, &sentence[..at], has_equation)?,
                    Phrase::Mathematics(tokens) => statements.mathematics(tokens, sentence, at)?,
                };
                has_equation |= matches!(statements.all[before..], [Statement::Equation(_), ..]);
                match skipped {
                    Some(span) => prose.get_or_insert(span.clone()).end = span.end,
                    None if statements.all.len() > before => statements.prose.extend(prose.take()),
                    None => {}
                }
            }
            statements.prose.extend(prose);
        }
        Ok(statements)
    }

    /// The place of the word, if it is prose.
    fn word(
        &mut self,
        token: &Token,
        before: &[Phrase],
        has_equation: bool,
    ) -> Result<Option<Span>, Diagnostic> {
        let word = token.word().unwrap_or_default().to_lowercase();
        let is_connective = is_among(CONNECTIVES, &word);
        let follows_equation = matches!(
            (before.last(), self.all.last()),
            (Some(Phrase::Mathematics(tokens)), Some(Statement::Equation(equation))) if tokens.last().is_some_and(|last| last.span.end == equation.span.end)
        );
        if is_among(ARITHMETIC, &word) || (follows_equation && !is_connective) {
            return Err(unknown_word(token));
        }
        if is_among(RESTRICTIONS, &word) && (has_equation || matches!(&word[..], "odd" | "prime")) {
            self.all.push(Statement::Restriction(token.span.clone()));
        }
        Ok((!is_connective).then(|| token.span.clone()))
    }

    /// The place of the run at `at`, if it is only mentioned in prose.
    fn mathematics(
        &mut self,
        tokens: &[Token],
        sentence: &[Phrase],
        at: usize,
    ) -> Result<Option<Span>, Diagnostic> {
        let span = tokens[0].span.start..tokens[tokens.len() - 1].span.end;
        let (before, after) = (&sentence[..at], &sentence[at + 1..]);
        if let (Some(last), Some(Phrase::Word(word))) = (tokens.last(), after.first())
            && (last.is_operator() || last.opens())
            && (tokens.len() > 1 || !self.all.is_empty())
        {
            return Err(unknown_word(word));
        }
        let is_bare = !tokens.iter().any(Token::is_relation);
        if is_bare && !self.is_case(before, after) {
            return self.mention(tokens, before, after, span);
        }
        self.length += tokens.len();
        if self.length > MAX_TOKENS {
            return Err(Diagnostic::new(
                &span,
                format!(
                    "a recurrence may have at most {MAX_TOKENS} symbols; paste only its equations"
                ),
            ));
        }
        // A case leaves out the `T(n)`, or the whole `T(n) =`, of the one before.
        let implied = match (&tokens[0].kind, self.general()) {
            (Kind::Relation(relation), Some(general)) if tokens.len() > 1 => {
                Some((1, *relation, general))
            }
            (_, Some(general)) if is_bare => Some((0, general.relation, general)),
            _ => None,
        };
        let mut read = chain(&tokens[implied.map_or(0, |(skipped, ..)| skipped)..])?;
        if let Some((_, relation, general)) = implied {
            read.sides.insert(
                0,
                general
                    .argument
                    .with(Form::Call(general.argument.clone().into())),
            );
            read.relations.insert(0, relation);
        }
        self.state(read)
    }

    /// The last equation that is about any n.
    fn general(&self) -> Option<&Equation> {
        self.all.iter().rev().find_map(|statement| match statement {
            Statement::Equation(equation) if equation.argument.has_size() => Some(equation),
            _ => None,
        })
    }

    /// Whether a formula between these phrases is one of the cases of a piecewise definition.
    fn is_case(&self, before: &[Phrase], after: &[Phrase]) -> bool {
        let is_comma = |phrase: &&Phrase| matches!(phrase, Phrase::Comma);
        let previous = before.iter().rfind(|phrase| !is_comma(phrase));
        let is_listed = matches!(previous, Some(Phrase::Mathematics(run)) if is_condition(run) && matches!(run[1].kind, Kind::Relation(Relation::Equal)))
            && !after.iter().any(|phrase| {
                is_word(phrase, "if for when otherwise else")
                    || matches!(phrase, Phrase::Mathematics(run) if is_condition(run))
            });
        let is_guarded = match after.iter().find(|phrase| !is_comma(phrase)) {
            Some(Phrase::Mathematics(run)) => is_condition(run),
            Some(word) => is_word(word, "if for when otherwise else"),
            None => false,
        };
        let is_in_prose = previous.is_some_and(|phrase| {
            matches!(phrase, Phrase::Word(_)) && !is_word(phrase, "and otherwise else")
        });
        let is_last = previous.is_some_and(|phrase| is_word(phrase, "otherwise else"));
        self.general().is_some() && !is_in_prose && !is_listed && (is_guarded || is_last)
    }

    /// A formula in no equation is a label, a part of a sentence, or one more size in `n = 0, 1`.
    fn mention(
        &mut self,
        tokens: &[Token],
        before: &[Phrase],
        after: &[Phrase],
        span: Span,
    ) -> Result<Option<Span>, Diagnostic> {
        let is_listed = matches!(before, [.., Phrase::Mathematics(_), link] if matches!(link, Phrase::Comma) || is_word(link, "or and"));
        if let (true, Some(Statement::Condition(_, last, _)), [only]) =
            (is_listed, self.all.last_mut(), tokens)
        {
            *last = match only.kind {
                Kind::Number(size) => last.max(size),
                Kind::Dots => f64::INFINITY,
                _ => *last,
            };
            return Ok(None);
        }
        let is_prose = |phrase: Option<&Phrase>| matches!(phrase, Some(Phrase::Word(_)));
        let is_called = tokens[0].opens() && !tokens[0].is_spaced && is_prose(before.last());
        let is_label = tokens.iter().all(|token| {
            matches!(token.kind, Kind::Number(_) | Kind::Letter(_)) || token.is("-()!")
        });
        let has_calls = tokens.iter().any(|token| token.kind == Kind::Name)
            && tokens.iter().any(|token| token.is("+-/"));
        let is_beside_words = is_prose(before.last()) || is_prose(after.first());
        match (is_beside_words && !is_called && !has_calls) || (is_label && self.all.is_empty()) {
            true => Ok(Some(span)),
            false => Err(Diagnostic::new(
                &span,
                "this is in no equation; join it to one, or leave it out",
            )),
        }
    }

    fn state(&mut self, read: Chain) -> Result<Option<Span>, Diagnostic> {
        let Chain {
            sides,
            relations,
            span,
        } = read;
        let unclear = || {
            Diagnostic::new(
                &span,
                "this is no equation for the function alone; write it as `T(n) = 2T(n/2) + n`",
            )
        };
        if let Some(size) = sides
            .iter()
            .position(|side| matches!(side.form, Form::Size))
        {
            self.all.push(condition(&sides, &relations, size, &span));
            return Ok(None);
        }
        let is_call = |side: &&Formula| matches!(side.form, Form::Call(_));
        let named = sides[..sides.len() - 1].iter().take_while(is_call).count();
        // What follows the value may only be the answer that someone expects.
        let (value, claims) = (
            &sides[named.max(1).min(sides.len() - 1)],
            &sides[(named.max(1) + 1).min(sides.len())..],
        );
        let is_order = |claim: &Formula| matches!(claim.form, Form::Unary(Unary::Order, _));
        match (&sides[0].form, &relations[..]) {
            (Form::Call(_), _) if named > 0 && claims.iter().all(is_order) => {
                self.prose
                    .extend(claims.iter().map(|claim| claim.span.clone()));
                for side in &sides[..named] {
                    let Form::Call(argument) = &side.form else {
                        continue;
                    };
                    let (argument, value, span) =
                        ((**argument).clone(), value.clone(), span.clone());
                    self.all.push(Statement::Equation(Equation {
                        argument,
                        relation: relations[named - 1],
                        value,
                        span,
                    }));
                }
            }
            (Form::Letter(name), [Relation::Equal]) => self
                .all
                .push(Statement::Definition(name.clone(), value.clone())),
            (Form::Other(name, _), _) if name.is_empty() => {
                self.all.push(Statement::Equation(Equation {
                    argument: value.with(Form::Size),
                    relation: relations[0],
                    value: sides[0].clone(),
                    span,
                }))
            }
            (Form::Other(name, arguments), [Relation::Equal])
                if matches!(
                    arguments[..],
                    [Formula {
                        form: Form::Size,
                        ..
                    }]
                ) =>
            {
                self.all
                    .push(Statement::Definition(name.clone(), value.clone()));
            }
            // Every constant is taken to be positive in any case.
            (Form::Letter(_), [Relation::Greater | Relation::AtLeast])
            | (Form::Number(_), [Relation::Less, ..])
                if !value.has_size() =>
            {
                return Ok(Some(span));
            }
            _ => return Err(unclear()),
        }
        Ok(None)
    }
}

/// What a chain with n as its side number `size` says of n.
fn condition(sides: &[Formula], relations: &[Relation], size: usize, span: &Span) -> Statement {
    if let ([_, power], [Relation::Equal]) = (sides, relations)
        && let Form::Binary(Binary::Power, base, exponent) = &power.form
        && let Form::Letter(letter) = &exponent.form
    {
        let log = |of: &Formula| of.clone().under(Unary::Log);
        return Statement::Definition(letter.clone(), log(&sides[0]).join(Binary::Over, log(base)));
    }
    let (mut first, mut last) = (0.0, f64::INFINITY);
    let left = size
        .checked_sub(1)
        .map(|at| (&sides[at], relations[at], true));
    let right = relations
        .get(size)
        .map(|&relation| (&sides[size + 1], relation, false));
    for (bound, relation, is_left) in left.into_iter().chain(right) {
        let value = bound.value(f64::NAN);
        match (relation, is_left) {
            _ if value.is_nan() => return Statement::Restriction(span.clone()),
            (Relation::Equal, _) => (first, last) = (value, value),
            (Relation::Less, false) | (Relation::Greater, true) => last = value.ceil() - 1.0,
            (Relation::AtMost, false) | (Relation::AtLeast, true) => last = value,
            (Relation::Greater, false) | (Relation::Less, true) => first = value.floor() + 1.0,
            (Relation::AtLeast, false) | (Relation::AtMost, true) => first = value,
        }
    }
    Statement::Condition(first, last, span.clone())
}

fn is_condition(run: &[Token]) -> bool {
    matches!(run, [first, second, ..] if second.is_relation() && matches!(first.kind, Kind::Size | Kind::Number(_)))
}

fn is_word(phrase: &Phrase, list: &str) -> bool {
    matches!(phrase, Phrase::Word(token) if token.word().is_some_and(|word| is_among(list, &word.to_lowercase())))
}

fn unknown_word(token: &Token) -> Diagnostic {
    Diagnostic::new(
        &token.span,
        "this word is not understood in a recurrence; use symbols, as in `T(n) = 2T(n/2) + n^2 log n`",
    )
}
