//! The grammar of mathematics as people type it, in which `2n log n` is a product.

use complexity_syntax::{Diagnostic, Span};

use super::formula::{Binary, Form, Formula, Unary};
use super::token::{Kind, Relation, Token};
use super::words::is_constant;

const MAX_DEPTH: usize = 24;

/// Formulas with a relation between each two: `T(0) = T(1) = 1`, `1 ≤ n ≤ 3`, or one alone.
#[derive(Clone, Debug)]
pub(super) struct Chain {
    pub sides: Vec<Formula>,
    pub relations: Vec<Relation>,
    pub span: Span,
}

type Parsed = Result<Formula, Diagnostic>;

/// Reads all of `tokens`, of which there is at least one.
pub(super) fn chain(tokens: &[Token]) -> Result<Chain, Diagnostic> {
    let mut parser = Parser {
        tokens,
        at: 0,
        depth: 0,
    };
    let (mut sides, mut relations) = (vec![parser.sum()?], Vec::new());
    while let Some(token) = parser.peek() {
        let Kind::Relation(relation) = token.kind else {
            return Err(parser.complaint(
                "this has no place in the formula; check the brackets and signs around it",
            ));
        };
        parser.at += 1;
        relations.push(relation);
        sides.push(parser.sum()?);
    }
    Ok(Chain {
        sides,
        relations,
        span: parser.since(0),
    })
}

struct Parser<'t> {
    tokens: &'t [Token],
    at: usize,
    depth: usize,
}

impl<'t> Parser<'t> {
    fn peek(&self) -> Option<&'t Token> {
        self.tokens.get(self.at)
    }

    fn sees(&self, is_sought: impl Fn(&Token) -> bool) -> bool {
        self.peek().is_some_and(is_sought)
    }

    /// Whether a factor such as `2^n` is next.
    fn sees_exponential(&self) -> bool {
        matches!(&self.tokens[self.at..], [base, sign, exponent, ..]
            if matches!(base.kind, Kind::Number(_)) && sign.is("^") && starts_factor(exponent))
    }

    fn eat(&mut self, signs: &str) -> bool {
        let is_there = self.sees(|token| token.is(signs));
        self.at += usize::from(is_there);
        is_there
    }

    fn since(&self, start: usize) -> Span {
        self.tokens[start].span.start..self.tokens[self.at - 1].span.end
    }

    fn complaint(&self, reason: &str) -> Diagnostic {
        Diagnostic::new(
            &self.tokens[self.at.min(self.tokens.len() - 1)].span,
            reason,
        )
    }

    fn ambiguous(&self, start: usize, either: &str, or: &str) -> Diagnostic {
        Diagnostic::new(
            &self.since(start),
            format!("this can be read in two ways; add brackets, as in `{either}` or `{or}`"),
        )
    }

    fn sum(&mut self) -> Parsed {
        let mut sum = self.signed(Self::product)?;
        while self.sees(|token| token.is("+-")) {
            self.eat("+");
            sum = sum.join(Binary::Plus, self.signed(Self::product)?);
        }
        Ok(sum)
    }

    fn signed(&mut self, operand: fn(&mut Self) -> Parsed) -> Parsed {
        let start = self.at;
        match self.eat("-") {
            true => Ok(Formula {
                form: operand(self)?.under(Unary::Negative).form,
                span: self.since(start),
            }),
            false => operand(self),
        }
    }

    fn product(&mut self) -> Parsed {
        let start = self.at;
        let mut product = self.power()?;
        let mut is_under_size = false;
        loop {
            if self.eat("/") {
                let divisor = self.power()?;
                is_under_size = divisor.has_size();
                product = product.join(Binary::Over, divisor);
            } else if self.eat("*") {
                is_under_size = false;
                product = product.join(Binary::Times, self.signed(Self::power)?);
            } else if self.sees(starts_factor) || self.sees_exponential() {
                let factor = self.power()?;
                if is_under_size && !factor.has_call() {
                    return Err(self.ambiguous(start, "1/(n log n)", "(1/n) log n"));
                }
                product = product.join(Binary::Times, factor);
            } else if self.sees(|token| matches!(token.kind, Kind::Number(_))) {
                return Err(self.complaint("a sign is missing before this number; write a power as `n^2`, and a product as `2n`"));
            } else {
                return Ok(product);
            }
        }
    }

    fn power(&mut self) -> Parsed {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            return Err(self.complaint("this formula is nested too deeply; simplify it"));
        }
        let start = self.at;
        let mut base = self.atom()?;
        if self.eat("!") {
            base = base.under(Unary::Factorial);
        }
        if self.eat("^") {
            let is_bare = !self.sees(Token::opens);
            let exponent = self.signed(Self::power)?;
            if is_bare && exponent.constant() == Some(1.0) && self.sees(|token| token.is("/")) {
                return Err(self.ambiguous(start, "n^(1/2)", "n/2"));
            }
            if is_bare
                && !base.has_size()
                && self.sees(|token| token.kind == Kind::Size && !token.is_spaced)
            {
                return Err(self.ambiguous(start, "2^(2n)", "(2^2)n"));
            }
            base = base.join(Binary::Power, exponent);
        }
        self.depth -= 1;
        Ok(Formula {
            form: base.form,
            span: self.since(start),
        })
    }

    fn atom(&mut self) -> Parsed {
        let start = self.at;
        let missing = "a number, a letter or a bracket is missing here";
        let token = self
            .peek()
            .ok_or_else(|| self.complaint(&missing.replace("here", "after this")))?;
        if token.opens() {
            let mut inside = self.arguments()?;
            return match inside.len() {
                1 => Ok(inside.remove(0)),
                _ => Err(Diagnostic::new(
                    &self.since(start),
                    "there is a comma in these brackets; write a decimal as `1.5`",
                )),
            };
        }
        if !starts_factor(token) && !matches!(token.kind, Kind::Number(_) | Kind::Dots) {
            return Err(self.complaint(missing));
        }
        self.at += 1;
        let form = match &token.kind {
            Kind::Number(value) => Form::Number(*value),
            Kind::Size => Form::Size,
            Kind::Name if self.eat("_") => Form::Call(self.script()?.into()),
            Kind::Name => self.applied("", |argument| Form::Call(argument.into()))?,
            Kind::Letter(letter) if self.is_function(letter) => {
                Form::Other(letter.clone(), self.arguments()?)
            }
            Kind::Letter(letter) => Form::Letter(letter.clone()),
            Kind::Function(name) => self.function(name, start)?,
            _ => Form::Dots,
        };
        Ok(Formula {
            form,
            span: self.since(start),
        })
    }

    /// `f(n − 1)` and `d(n)` are functions, but `c(n − 1)` is a product.
    fn is_function(&self, letter: &str) -> bool {
        match &self.tokens[self.at..] {
            [open, inside, close, ..] if open.is("(") => {
                !is_constant(letter)
                    || letter == "C"
                    || (inside.kind == Kind::Size && close.is(")"))
            }
            _ => false,
        }
    }

    /// What is inside the brackets that start here.
    fn arguments(&mut self) -> Result<Vec<Formula>, Diagnostic> {
        let open = self.at;
        if !self.eat("([{") {
            return Err(self.complaint("a bracket is missing here"));
        }
        let mut arguments = vec![self.sum()?];
        while self.sees(|token| token.kind == Kind::Comma) {
            self.at += 1;
            arguments.push(self.sum()?);
        }
        match (self.eat(")]}"), self.peek()) {
            (true, _) => Ok(arguments),
            (false, Some(_)) => Err(self.complaint("a sign or a closing bracket is missing here")),
            (false, None) => Err(Diagnostic::new(
                &self.tokens[open].span,
                "this bracket is never closed",
            )),
        }
    }

    /// A function of one argument. With more, it is one that has no meaning here.
    fn applied(&mut self, name: &str, form: impl Fn(Formula) -> Form) -> Result<Form, Diagnostic> {
        let mut arguments = self.arguments()?;
        Ok(match arguments.len() {
            1 => form(arguments.remove(0)),
            _ => Form::Other(name.into(), arguments),
        })
    }

    /// A subscript or an exponent that is one token, or is in brackets.
    fn script(&mut self) -> Parsed {
        let Some(token) = self.peek().filter(|token| !token.opens()) else {
            return self.atom();
        };
        self.at += 1;
        Parser {
            tokens: std::slice::from_ref(token),
            at: 0,
            depth: self.depth,
        }
        .atom()
    }

    fn function(&mut self, name: &str, start: usize) -> Result<Form, Diagnostic> {
        let rounded = |rounding| move |inner: Formula| inner.under(rounding).form;
        match name {
            "log" | "lg" | "ln" => self.logarithm(name),
            "sqrt" | "cbrt" => {
                let mut degree = if name == "sqrt" { 2.0 } else { 3.0 };
                if let [
                    open,
                    Token {
                        kind: Kind::Number(typed),
                        ..
                    },
                    close,
                    _,
                    ..,
                ] = &self.tokens[self.at..]
                    && open.is("[")
                    && close.is("]")
                {
                    (degree, self.at) = (*typed, self.at + 3);
                }
                let is_bare = !self.sees(Token::opens);
                let inner = if is_bare { self.power()? } else { self.atom()? };
                if is_bare && self.sees(|token| token.kind == Kind::Size && !token.is_spaced) {
                    return Err(self.ambiguous(start, "sqrt(2n)", "sqrt(2) n"));
                }
                let exponent = inner.number(degree.recip());
                Ok(inner.join(Binary::Power, exponent).form)
            }
            "floor" => self.applied(name, rounded(Unary::Floor)),
            "ceil" | "ceiling" => self.applied(name, rounded(Unary::Ceiling)),
            "theta" => self.applied(name, rounded(Unary::Order)),
            "frac" => Ok(self.script()?.join(Binary::Over, self.script()?).form),
            "sum" => self.series(),
            "pow" => Ok(match <[Formula; 2]>::try_from(self.arguments()?) {
                Ok([base, exponent]) => base.join(Binary::Power, exponent).form,
                Err(arguments) => Form::Other(name.into(), arguments),
            }),
            _ if self.sees(Token::opens) => Ok(Form::Other(name.into(), self.arguments()?)),
            _ => Ok(Form::Other(name.into(), vec![self.power()?])),
        }
    }

    /// What follows `log`: `n`, `2n`, `(n + 1)`, `_2 n`, `2(n)`, `^2 n`, `log n`.
    fn logarithm(&mut self, name: &str) -> Result<Form, Diagnostic> {
        let is_number = |token: &Token| matches!(token.kind, Kind::Number(_));
        let has_glued_base = matches!(&self.tokens[self.at..], [base, next, ..] if is_number(base) && !base.is_spaced && starts_factor(next));
        let base = if has_glued_base || self.eat("_") {
            Some(self.script()?)
        } else {
            None
        };
        let is_raised = self.eat("^");
        if self.eat("*") {
            return Ok(Form::Other("log*".into(), vec![self.power()?]));
        }
        let exponent = if is_raised {
            Some(self.signed(Self::script)?)
        } else {
            None
        };
        let mut inner = if self.sees(Token::opens) {
            self.atom()?
        } else {
            self.power()?
        };
        if matches!(inner.form, Form::Number(_))
            && self.sees(|token| token.kind == Kind::Size && !token.is_spaced)
        {
            inner = inner.join(Binary::Times, self.power()?);
        }
        let base = base.or_else(|| (name == "ln").then(|| inner.number(std::f64::consts::E)));
        let mut log = inner.under(Unary::Log);
        if let Some(base) = base {
            log = log.join(Binary::Over, base.under(Unary::Log));
        }
        Ok(match exponent {
            Some(exponent) => log.join(Binary::Power, exponent).form,
            None => log.form,
        })
    }

    /// What follows `sum`: `_{i=0}^{n-1} T(i)`.
    fn series(&mut self) -> Result<Form, Diagnostic> {
        let advice = "write a sum as `sum_{i=0}^{n-1} T(i)`";
        let [
            mark,
            open,
            Token {
                kind: Kind::Letter(index),
                ..
            },
            equals,
            ..,
        ] = &self.tokens[self.at..]
        else {
            return Err(self.complaint(advice));
        };
        if !(mark.is("_") && open.opens() && equals.kind == Kind::Relation(Relation::Equal)) {
            return Err(self.complaint(advice));
        }
        self.at += 4;
        let first = self.sum()?;
        if !(self.eat(")}") && self.eat("^")) {
            return Err(self.complaint(advice));
        }
        Ok(Form::Sum(
            index.clone(),
            [first, self.script()?, self.product()?].into(),
        ))
    }
}

fn starts_factor(token: &Token) -> bool {
    token.opens()
        || matches!(
            token.kind,
            Kind::Name | Kind::Size | Kind::Letter(_) | Kind::Function(_)
        )
}
