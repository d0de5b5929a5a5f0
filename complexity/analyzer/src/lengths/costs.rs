//! Charges the cost, and makes the change in length, that the library's table gives for an operation.

use complexity_syntax::tree::Language;

use super::new_keys::Insertion;
use super::{ONE, SiteKey, Writer, ZERO, is_fixed};
use crate::library::{self, Cost, Effect, Kind, Operation};
use crate::machine::code::Operand;
use crate::program::{self, Expr, Op, Role, UsedCost, Variable};

const MAY_BE_THERE: &str = "whether the item is there already depends on the data";
const STOPS_EARLY: &str = "how far this goes depends on the data";

impl Writer<'_> {
    /// Marks a step that control goes on after, but whose cost is not known.
    pub(super) fn unknown_cost(&mut self, reason: impl Into<String>) {
        self.program.has_unread_step = true;
        self.spend(self.opaque(reason));
    }

    fn spend(&mut self, steps: Expr) {
        let site = self.site(SiteKey::Library, Role::Library);
        self.emit(program::Kind::Spend(site, steps));
    }

    /// Charges `steps`, and records the `rule` that they come from, unless they are a fixed few.
    pub(super) fn charge(&mut self, steps: Expr, rule: &str) {
        if !is_fixed(&steps) {
            self.spend(steps);
            self.cite(rule);
        }
    }

    pub(super) fn cite(&mut self, rule: &str) {
        let used = UsedCost {
            span: self.span.clone(),
            rule: rule.into(),
        };
        if !self.program.costs.contains(&used) {
            self.program.costs.push(used);
        }
    }

    /// The kind of something that is used as a collection.
    pub(super) fn kind(&self, subject: &Operand) -> Kind {
        self.sorts.kind(subject).unwrap_or(Kind::List)
    }

    /// ⌊log₂(`of` + 1)⌋
    pub(super) fn digits(&self, of: Expr) -> Expr {
        self.at()
            .op(Op::Log, self.at().op(Op::Add, of, ONE), Expr::Number(2))
    }

    /// `amount` is what the cost depends on besides the subject's length: an index, or another length.
    pub(super) fn pay(&mut self, operation: Operation, subject: &Operand, amount: Expr) {
        let (at, kind) = (self.at(), self.kind(subject));
        let cost = library::cost(self.language, operation, kind);
        let rival = subject.var().and_then(|var| self.sorts.get(var).rival);
        if let Some(rival) = rival.filter(|&rival| {
            library::cost(self.language, operation, rival) != cost
                || operation.effect(rival) != operation.effect(kind)
        }) {
            let (kind, rival) = (kind.described(), rival.described());
            self.stop(format!(
                "this may be {kind} or {rival}, and their costs differ; give each its own name"
            ));
        }
        let rule = format!("on {} {}", kind.described(), cost.described());
        match cost {
            Cost::Constant | Cost::Lazy => return,
            Cost::Amortised | Cost::Hashed => {
                self.admit_guess(subject, cost == Cost::Hashed);
                return self.cite(&rule);
            }
            Cost::Result | Cost::Argument => {
                return self.charge(at.natural(amount), cost.described());
            }
            Cost::Digits => return self.charge(self.digits(at.natural(amount)), cost.described()),
            _ => {}
        }
        let length = at.natural(self.length(subject));
        let rest = at.natural(at.op(Op::Sub, length.clone(), amount.clone()));
        let steps = match cost {
            Cost::Insertions => at.op(
                Op::Mul,
                at.natural(amount.clone()),
                self.digits(at.op(Op::Add, length, amount)),
            ),
            _ if is_fixed(&length) => return,
            Cost::Seek if is_fixed(&amount) => return,
            Cost::Logarithmic => self.digits(length),
            Cost::Linear if operation != Operation::Remove || !self.sorts.is_guess(subject) => {
                length
            }
            Cost::Linearithmic => at.op(Op::Mul, length.clone(), self.digits(length)),
            Cost::Linear | Cost::Search | Cost::AtMostLinear => at.up_to(length, STOPS_EARLY),
            Cost::Shift => at.op(Op::Min, rest, length),
            Cost::Seek => at.op(Op::Min, at.op(Op::Min, at.natural(amount), rest), length),
            _ => return self.unknown_cost("the cost of this is not known"),
        };
        // Sorted input is sorted faster, and a heap may not need to move its new item.
        self.program.has_cheaper_case |=
            cost == Cost::Linearithmic || cost == Cost::Logarithmic && !kind.is_tree();
        self.admit_guess(subject, matches!(cost, Cost::Search | Cost::Shift));
        self.charge(steps, &rule);
    }

    /// Says what kind `subject` was taken for, if it was a guess and `matters` to the cost.
    fn admit_guess(&mut self, subject: &Operand, matters: bool) {
        let name = subject.var().map_or("", |var| self.name_of(var));
        if matters && self.sorts.is_guess(subject) && !name.is_empty() {
            let remark = format!(
                "`{name}` is taken to be {}.",
                self.kind(subject).described()
            );
            self.program.remarks.insert(remark);
        }
    }

    /// Pays for an operation that is given an index or a key. A long key takes time to hash or compare.
    pub(super) fn pay_for_key(&mut self, operation: Operation, subject: &Operand, key: &Operand) {
        let (at, kind) = (self.at(), self.kind(subject));
        let index = match library::cost(self.language, operation, kind) {
            Cost::Shift | Cost::Seek => self.index(subject, key),
            _ => ZERO,
        };
        self.pay(operation, subject, index);
        let is_keyed = kind.is_hashed() || kind.is_tree();
        let is_search = matches!(
            operation,
            Operation::Contains | Operation::IndexOf | Operation::LastIndexOf | Operation::CountOf
        );
        if (is_keyed || is_search)
            && let Some(bulk) = self.bulk(key).filter(|bulk| !is_fixed(bulk))
        {
            let length = at.natural(self.length(subject));
            let (comparisons, rule) = match kind {
                _ if kind.is_hashed() => (ONE, "reads its key, an item at a time"),
                _ if kind.is_tree() => (
                    self.digits(at.op(Op::Add, length, ONE)),
                    "reads its key, an item at a time",
                ),
                _ => (length, "may compare what it searches for at every position"),
            };
            self.charge(
                at.up_to(at.op(Op::Mul, bulk, comparisons), STOPS_EARLY),
                rule,
            );
        }
    }

    /// An index as the language means it: in Python and JavaScript, a negative one is from the end.
    pub(super) fn index(&mut self, subject: &Operand, index: &Operand) -> Expr {
        let (at, index) = (self.at(), self.number(index));
        let (index, length) = (at.truncated(index), self.length(subject));
        if !matches!(self.language, Language::Python | Language::JavaScript)
            || index == ZERO
            || index == length
        {
            return index;
        }
        let from_end = at.natural(at.op(Op::Add, length.clone(), index.clone()));
        Expr::choose(
            at.op(Op::Less, index.clone(), ZERO),
            from_end,
            at.op(Op::Min, index, length),
        )
    }

    /// Changes the length of `subject` by an operation that adds or removes up to one item, or clears it.
    pub(super) fn apply_effect(&mut self, operation: Operation, subject: &Operand, key: &Operand) {
        let (at, kind) = (self.at(), self.kind(subject));
        let effect = operation.effect(kind);
        if effect == Effect::Keeps {
            return;
        }
        let length = self.length(subject);
        let [more, fewer] = [Op::Add, Op::Sub].map(|op| at.op(op, length.clone(), ONE));
        // Elsewhere, taking from an empty collection is an error.
        let may_be_empty = matches!(
            self.language,
            Language::Rust | Language::Java | Language::JavaScript
        ) && operation != Operation::RemoveAt;
        let is_literal = subject.var().is_some_and(|var| {
            let local = &self.flat.locals[var];
            local.name.is_empty()
                && !local.is_filled
                && self.live_ranges[var].private_until > self.position
        });
        let length = match effect {
            Effect::AddsOne => more,
            // The keys that a literal writes out are all different.
            Effect::MayAddOne if is_literal && key.var().is_none() && *key != Operand::Null => more,
            Effect::MayAddOne => Expr::choose(self.is_there(&length, key), length, more),
            Effect::RemovesOne if may_be_empty => at.natural(fewer),
            Effect::RemovesOne => fewer,
            Effect::MayRemoveOne if self.language == Language::Python && !kind.is_unique() => fewer,
            Effect::MayRemoveOne | Effect::MayRemoveAny => Expr::choose(
                self.opaque(MAY_BE_THERE),
                length.clone(),
                at.up_to(length, STOPS_EARLY),
            ),
            Effect::Empties => ZERO,
            Effect::Keeps | Effect::AddsAll | Effect::MayAddAll | Effect::Sets => {
                return self.forget_length(subject);
            }
        };
        self.resize(subject, length);
    }

    /// Whether `key` is in the set or map of this length, which may yet be shown never to be so.
    fn is_there(&mut self, length: &Expr, key: &Operand) -> Expr {
        let (key, unknown) = (self.whole(key), self.opaque(MAY_BE_THERE));
        let (&Expr::Var(length), false) = (length, key.is_opaque()) else {
            return unknown;
        };
        let is_there = self.add_slot(Variable::default());
        self.assign(is_there, unknown);
        self.insertions.push(Insertion {
            length,
            is_there,
            key,
        });
        Expr::Var(is_there)
    }

    /// Two collections are compared up to their first difference.
    pub(super) fn compare(&mut self, a: &Operand, b: &Operand) {
        if self.sorts.is_number(a) || self.sorts.is_number(b) {
            return;
        }
        let (at, bulks) = (self.at(), [self.bulk(a), self.bulk(b)]);
        if !bulks.iter().flatten().any(is_fixed)
            && let Some(shorter) = bulks
                .into_iter()
                .flatten()
                .reduce(|a, b| at.op(Op::Min, a, b))
        {
            self.charge(at.up_to(shorter, STOPS_EARLY), Cost::Search.described());
        }
    }
}
