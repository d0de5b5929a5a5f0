//! Makes [`Code`] of a sliced [`Program`], so that the one machine can check its formulas, and
//! measure it where it has none.

use complexity_syntax::tree::Language;

use crate::machine::code::{
    Action, Arithmetic, Code, Label, Operand, Primitive, Routine, Step, TOP, Test, Var, Variable,
};
use crate::machine::inputs::Outside;
use crate::machine::{Ending, Machine, Value};
use crate::program::{Expr, Kind, Op, Program, SiteId, Stmt};

/// A value that depends on data. Arithmetic passes it on, and it fails the run where it is needed.
const UNKNOWN: Operand = Operand::Real(f64::NAN);

/// A program that is ready to run.
pub(crate) struct Compiled {
    code: Code,
    sizes: Vec<Var>,
    /// The program's sites come first, then one for the passes of each as a loop, and one for all else.
    sites: usize,
}

/// How a run went.
pub(crate) struct Outcome {
    pub ending: Ending,
    /// How often each site ran.
    pub counts: Vec<u64>,
    /// How often each loop began a pass or a test.
    pub passes: Vec<u64>,
}

struct Compiler {
    steps: Vec<Step>,
    variables: usize,
    /// Labels count down from the top, clear of the program's own.
    label: Label,
    sites: usize,
}

impl Compiled {
    pub fn new(program: &Program) -> Compiled {
        let sites = program.sites.len();
        let mut compiler = Compiler {
            steps: Vec::new(),
            variables: program.variables.len(),
            label: Label::MAX,
            sites,
        };
        compiler.body(&program.body);
        let mut code = Code::new(Language::Rust);
        code.routines[TOP] = Routine {
            body: compiler.steps,
            ..Routine::default()
        };
        code.variables = vec![Variable::default(); compiler.variables];
        code.sites = 2 * sites + 1;
        let sizes = program.sizes.iter().map(|size| size.var).collect();
        Compiled { code, sizes, sites }
    }

    /// Runs it with these sizes, for about so many statements and operations.
    pub fn run(&self, sizes: &[i128], steps: u64) -> Outcome {
        let value =
            |&size: &i128| i64::try_from(size).map_or(Value::Real(size as f64), Value::Whole);
        let inputs = self
            .sizes
            .iter()
            .copied()
            .zip(sizes.iter().map(value))
            .collect();
        // A statement is about two instructions.
        let run = Machine::new(&self.code).run(TOP, inputs, Outside::none(), 2 * steps);
        Outcome {
            ending: run.ending,
            counts: run.counts[..self.sites].to_vec(),
            passes: run.counts[self.sites..2 * self.sites].to_vec(),
        }
    }

    /// How often each site ran, if the run reached the end.
    pub fn counts(&self, sizes: &[i128], steps: u64) -> Option<Vec<u64>> {
        let outcome = self.run(sizes, steps);
        (outcome.ending == Ending::Finished).then_some(outcome.counts)
    }
}

impl Compiler {
    fn emit_at(&mut self, site: SiteId, action: Action) {
        self.steps.push(Step {
            site,
            ..Step::new(action, &(0..0))
        });
    }

    fn emit(&mut self, action: Action) {
        self.emit_at(2 * self.sites, action);
    }

    fn temporary(&mut self) -> Var {
        self.variables += 1;
        self.variables - 1
    }

    fn gathered(&mut self, fill: impl FnOnce(&mut Self)) -> Vec<Step> {
        let outer = std::mem::take(&mut self.steps);
        fill(self);
        std::mem::replace(&mut self.steps, outer)
    }

    fn block(&mut self, fill: impl FnOnce(&mut Self, Label)) {
        self.label -= 1;
        let label = self.label;
        let body = self.gathered(|this| fill(this, label));
        self.emit(Action::Block(label, body));
    }

    fn either(
        &mut self,
        test: &Expr,
        then: impl FnOnce(&mut Self),
        otherwise: impl FnOnce(&mut Self),
    ) {
        self.block(|this, end| {
            this.block(|this, other| {
                this.jump_if(test, false, other);
                then(this);
                this.emit(Action::Jump(end));
            });
            otherwise(this);
        });
    }

    fn body(&mut self, body: &[Stmt]) {
        for stmt in body {
            match &stmt.kind {
                Kind::Count(site) => self.spend(*site, &Expr::Number(1)),
                Kind::Spend(site, steps) => self.spend(*site, steps),
                Kind::Assign(var, value) => self.assign(*var, value),
                Kind::If(test, then, otherwise) => match (&then[..], &otherwise[..]) {
                    (
                        [],
                        [
                            Stmt {
                                kind: Kind::Jump(label),
                                ..
                            },
                        ],
                    ) => self.jump_if(test, false, *label),
                    _ => self.either(test, |this| this.body(then), |this| this.body(otherwise)),
                },
                Kind::Loop(repeated) => {
                    let body = self.gathered(|this| this.body(&repeated.body));
                    self.emit_at(self.sites + repeated.site, Action::Loop(body));
                }
                Kind::Block(label, inner) => {
                    let body = self.gathered(|this| this.body(inner));
                    self.emit(Action::Block(*label, body));
                }
                Kind::Jump(label) => self.emit(Action::Jump(*label)),
                Kind::Stop(diagnostic) => self.emit(Action::Stop(diagnostic.reason.clone())),
            }
        }
    }

    fn spend(&mut self, site: SiteId, steps: &Expr) {
        let (steps, result) = (self.value(steps), self.temporary());
        self.emit_at(site, Action::Apply(result, Primitive::Steps, vec![steps]));
    }

    fn jump_if(&mut self, test: &Expr, outcome: bool, label: Label) {
        let test = match test {
            Expr::Choose(parts) if parts[1..] == [Expr::Number(0), Expr::Number(1)] => {
                return self.jump_if(&parts[0], !outcome, label);
            }
            Expr::Binary(Op::Less, a, b, _) => {
                let [a, b] = self.wholes([a, b]);
                Test::Less(a, b)
            }
            Expr::Binary(Op::Equal, a, b, _) => {
                let [a, b] = self.wholes([a, b]);
                Test::Equal(a, b)
            }
            _ => {
                let [value] = self.wholes([test]);
                Test::IsTrue(value)
            }
        };
        self.emit(Action::JumpIf(test, outcome, label));
    }

    /// The values, which fail the run if one is unknown or has overflowed.
    fn wholes<const N: usize>(&mut self, exprs: [&Expr; N]) -> [Operand; N] {
        let (values, result) = (exprs.map(|expr| self.value(expr)), self.temporary());
        self.emit(Action::Apply(
            result,
            Primitive::RequireWhole,
            values.to_vec(),
        ));
        values
    }

    fn value(&mut self, expr: &Expr) -> Operand {
        match *expr {
            Expr::Number(number) => i64::try_from(number).map_or(UNKNOWN, Operand::Whole),
            Expr::Var(var) => Operand::Var(var),
            Expr::Opaque(_) => UNKNOWN,
            Expr::Binary(..) | Expr::Choose(_) => {
                let var = self.temporary();
                self.assign(var, expr);
                Operand::Var(var)
            }
        }
    }

    fn assign(&mut self, var: Var, value: &Expr) {
        let (op, a, b) = match value {
            Expr::Choose(parts) if parts[0].is_opaque() => {
                return self.emit(Action::Set(var, UNKNOWN));
            }
            Expr::Choose(parts) => {
                return self.either(
                    &parts[0],
                    |this| this.assign(var, &parts[1]),
                    |this| this.assign(var, &parts[2]),
                );
            }
            Expr::Binary(op, a, b, _) => (op, &**a, &**b),
            _ => {
                let value = self.value(value);
                return self.emit(Action::Set(var, value));
            }
        };
        let primitive = match op {
            Op::Less | Op::Equal => {
                let set = |truth| {
                    move |this: &mut Self| this.emit(Action::Set(var, Operand::Whole(truth)))
                };
                return self.either(value, set(1), set(0));
            }
            Op::Add => Primitive::Number(Arithmetic::Add),
            Op::Sub => Primitive::Number(Arithmetic::Subtract),
            Op::Mul => Primitive::Number(Arithmetic::Multiply),
            Op::Div => Primitive::Number(Arithmetic::Quotient),
            Op::Rem => Primitive::Number(Arithmetic::Remainder),
            Op::FloorDiv => Primitive::Number(Arithmetic::FloorDivide),
            Op::FloorRem => Primitive::Number(Arithmetic::FloorRemainder),
            Op::Pow => Primitive::Number(Arithmetic::Power),
            Op::Min => Primitive::Number(Arithmetic::Min),
            Op::Max => Primitive::Number(Arithmetic::Max),
            Op::Log => Primitive::WholeLog,
            Op::Root => Primitive::WholeRoot,
        };
        let operands = match op {
            // These would give the other operand.
            Op::Min | Op::Max => self.wholes([a, b]),
            _ => [self.value(a), self.value(b)],
        };
        self.emit(Action::Apply(var, primitive, operands.into()));
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;
    use crate::stages::sliced;

    #[rstest]
    #[case::truncates("for (i = -n / 4; i < 0; i++) c++;", 10, Some(2))]
    #[case::floors("for i in range(-n // 4, 0): c += 1", 10, Some(3))]
    #[case::exact_logarithm("for (i = 0; i < (int) log10(n); i++) c++;", 1000, Some(3))]
    #[case::exact_root("for (i = 0; i < (int) sqrt(n); i++) c++;", 99, Some(9))]
    #[case::overflow("for (i = n * n * n * n; i > n * n * n * n - 5; i--) c++;", 1 << 20, None)]
    #[case::no_end("for (i = 0; i < n; i *= 2) c++;", 1, None)]
    fn a_run_gives_the_true_count_or_none(
        #[case] text: &str,
        #[case] n: i128,
        #[case] passes: Option<u64>,
    ) {
        let program = sliced(text);
        let site = program
            .sites
            .iter()
            .position(|site| site.role.is_loop())
            .unwrap();
        let counts = Compiled::new(&program).counts(&[n], 1000);
        assert_eq!(counts.map(|counts| counts[site]), passes);
    }
}
