//! Objects: whatever is not a number. A collection is followed as its length and one typical item.

use std::collections::{BTreeMap, BTreeSet};

use complexity_syntax::tree::{Class, ExprKind, Pattern, StmtKind};
use complexity_syntax::walk::{each_expr, each_stmt};
use complexity_syntax::{Doubt, Span};

use super::expression::name_of;
use super::number::At;
use super::scope::SlotId;
use super::value::{ONE, Value, ZERO};
use super::{Lowerer, PIECE, Region};
use crate::library::{self, Effect, Kind};
use crate::program::{Expr, Op, Var};

pub(super) type ObjectId = usize;

/// How many levels of items inside items count toward an object's bulk.
const MAX_NESTING: usize = 4;
/// An array that is made with a larger constant length is room for data, and not a small table.
const SHORT: i128 = 256;
/// The name of the items of a collection that has none.
const ANY_ITEM: &str = "each item";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Origin {
    /// The code is handed it, so its length and its fields may be sizes.
    Given,
    /// The code read it, or it is a part of what was read.
    Read,
    Made,
    /// It is written out in the text, with this many items.
    Literal(usize),
}

pub(super) struct Object<'a> {
    /// Empty until a slot takes it, and so long as that is so nothing else can reach it.
    pub name: String,
    /// Where it first appears.
    pub span: Span,
    pub region: Region,
    pub origin: Origin,
    pub kind: Option<Kind>,
    /// Whether the kind comes only from how it is used.
    pub is_guess: bool,
    pub length: Var,
    /// Its length, while that is a constant and nothing else can change it.
    pub fixed_length: Option<Expr>,
    /// The length that it was made with, if that is a number.
    pub first_length: Option<i128>,
    /// Is assigned wherever the length changes in place, so that aliases can be told.
    pub change_mark: Option<Var>,
    /// Stands for all its items, or for all the values of a map.
    pub item: Option<ObjectId>,
    /// Whether it stands for all the items of another.
    pub is_item: bool,
    /// Whether it cannot grow in place: an array of Java, or a tuple of Python.
    pub is_rigid: bool,
    /// Whether it has been put inside another object, from where it may come back as any other.
    pub is_stored: bool,
    /// Whether it came out of data, so that it may be any object that is stored.
    pub is_stray: bool,
    pub fields: BTreeMap<String, SlotId>,
    pub class: Option<&'a Class>,
    /// The function or the stream that it is.
    pub held: Option<Value<'a>>,
    /// Where each further slot was pointed at it.
    pub sharers: Vec<usize>,
    /// Whether it stands for several objects in turn, so that its fields are not followed.
    pub is_several: bool,
}

/// What one lowering found out too late to use. The text is lowered again until there is no more.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Lessons {
    /// The kind of an object, and whether that is a guess, by the object's place and name.
    pub kinds: BTreeMap<(usize, String), (Kind, bool)>,
    /// The places where a slot must copy an object, since one of its names is later assigned to.
    pub unshared: BTreeSet<usize>,
    pub samples: Samples,
}

/// Which values that are written out are only samples, and so stand for any of their kind.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
pub(super) enum Samples {
    #[default]
    None,
    /// A list that is given a name, and the default value of a parameter.
    Lists,
    /// Those, and the number in `n = 100` or in `new int[100]`.
    ListsAndSizes,
}

impl<'a> Lowerer<'a> {
    pub(super) fn new_object(&mut self, name: &str, origin: Origin, span: &Span) -> ObjectId {
        let length = self.new_variable("");
        self.program.variables[length].is_length = true;
        self.program.variables[length].is_given = matches!(origin, Origin::Given | Origin::Read);
        self.objects.push(Object {
            name: String::new(),
            span: span.clone(),
            region: self.region,
            origin,
            kind: None,
            is_guess: false,
            length,
            fixed_length: None,
            first_length: None,
            change_mark: None,
            item: None,
            is_item: false,
            is_rigid: false,
            is_stored: false,
            is_stray: false,
            fields: BTreeMap::new(),
            class: None,
            held: None,
            sharers: Vec::new(),
            is_several: false,
        });
        let object = self.objects.len() - 1;
        if !name.is_empty() {
            self.christen(object, name);
        }
        object
    }

    /// Gives `object` its name, and the kind that an earlier lowering found for it.
    pub(super) fn christen(&mut self, object: ObjectId, name: &str) {
        let object = &mut self.objects[object];
        (object.name, object.fixed_length) = (name.into(), None);
        self.program.variables[object.length].name = format!("the length of {name}");
        let lesson = self.lessons.kinds.get(&(object.span.start, name.into()));
        if let (None, Some(&(kind, is_guess))) = (object.kind, lesson) {
            (object.kind, object.is_guess) = (Some(kind), is_guess);
        }
    }

    /// A new collection.
    pub(super) fn made(&mut self, kind: Kind, length: Expr, span: &Span) -> ObjectId {
        let object = self.new_object("", Origin::Made, span);
        if let Expr::Number(first) = length {
            self.objects[object].first_length = Some(first);
        }
        self.objects[object].kind = Some(kind);
        self.objects[object].fixed_length = is_fixed(&length).then(|| length.clone());
        self.set(self.objects[object].length, length);
        object
    }

    /// A new collection of the same kind as `whole`, with items like its own.
    pub(super) fn part_of(&mut self, whole: ObjectId, length: Expr, span: &Span) -> ObjectId {
        let kind = self.as_collection(whole);
        let part = self.made(kind, length, span);
        self.objects[part].is_guess = self.objects[whole].is_guess;
        self.objects[part].item = Some(self.item(whole));
        part
    }

    pub(super) fn unknown_object(&mut self, doubt: Doubt) -> ObjectId {
        let object = self.new_object("", Origin::Made, &doubt.span);
        (
            self.objects[object].is_several,
            self.objects[object].is_stray,
        ) = (true, true);
        self.set(self.objects[object].length, Expr::Opaque(doubt));
        object
    }

    /// Something from outside. In a loop it is a new one on each pass, and so cannot be a size.
    pub(super) fn read_object(&mut self, kind: Option<Kind>, span: &Span) -> ObjectId {
        let object = self.new_object("", Origin::Read, span);
        self.objects[object].kind = kind;
        if self.loop_depth > 0 || kind == Some(Kind::Number) {
            self.objects[object].is_several = true;
            let length = match kind {
                Some(Kind::List | Kind::Number) => {
                    Expr::opaque(span, "how many items this gives is not known")
                }
                _ => Expr::Var(PIECE),
            };
            self.set(self.objects[object].length, length);
        }
        object
    }

    /// The length of a small table, such as `new int[26]`, if the field or global `name` always holds it.
    pub(super) fn table_length(&self, object: ObjectId, name: &str) -> Option<Expr> {
        let length = match (
            self.objects[object].origin,
            self.objects[object].first_length?,
        ) {
            (Origin::Literal(_), length @ 2..) => length,
            (_, length @ 2..=SHORT) if self.lessons.samples == Samples::None => length,
            _ => return None,
        };
        self.keeps_length(name).then_some(Expr::Number(length))
    }

    /// Whether nothing in the text, even what the counted code never calls, changes the length of `name`.
    fn keeps_length(&self, name: &str) -> bool {
        let (mut values, mut is_resized) = (0, false);
        each_stmt(self.source, &mut |stmt| {
            values += usize::from(matches!(&stmt.kind, StmtKind::Declare(declared)
            if declared.value.is_some() && matches!(&declared.pattern, Pattern::Name(own) if own == name)));
        });
        each_expr(self.source, &mut |expr| match &expr.kind {
            ExprKind::Assign { target, .. } => values += usize::from(name_of(target) == Some(name)),
            ExprKind::Call(callee, arguments)
                if let ExprKind::Member(owner, method) = &callee.kind
                    && name_of(owner) == Some(name) =>
            {
                let listed = library::method(self.language, None, method, arguments.len());
                is_resized |=
                    listed.is_none_or(|(operation, kind)| operation.effect(kind) != Effect::Keeps);
            }
            _ => {}
        });
        values <= 1 && !is_resized
    }

    pub(super) fn length(&self, object: ObjectId) -> Expr {
        let object = &self.objects[object];
        (object.fixed_length.clone()).unwrap_or(Expr::Var(object.length))
    }

    /// The length, times that of a row if it has rows, and so on.
    pub(super) fn total_length(&self, object: ObjectId, span: &Span) -> Expr {
        let at = At::new(span);
        let is_row = |&item: &ObjectId| {
            self.objects[item].kind.is_some_and(Kind::is_collection) && !self.is_word(item)
        };
        std::iter::successors(Some(object), |&outer| {
            self.objects[outer].item.filter(is_row)
        })
        .take(MAX_NESTING)
        .map(|level| match at.natural(self.length(level)) {
            // An empty row is still an item.
            length if level != object && self.objects[level].origin == Origin::Made => {
                at.op(Op::Max, length, ONE)
            }
            length => length,
        })
        .reduce(|a, b| at.op(Op::Mul, a, b))
        .unwrap_or(ZERO)
    }

    /// Changes the length in place, which every other name for the object sees.
    pub(super) fn resize(&mut self, object: ObjectId, length: Expr) {
        self.set(self.objects[object].length, length);
        let mark = (self.objects[object].change_mark).unwrap_or_else(|| self.new_variable(""));
        self.objects[object].change_mark = Some(mark);
        self.objects[object].fixed_length = None;
        self.set(mark, ZERO);
    }

    pub(super) fn forget_length(&mut self, object: ObjectId, span: &Span) {
        let reason = match &self.objects[object].name[..] {
            "" => "the length of this is not known".into(),
            name => format!("the length of `{name}` may change here"),
        };
        self.resize(object, Expr::opaque(span, reason));
    }

    /// The object that stands for every item of `owner`.
    pub(super) fn item(&mut self, owner: ObjectId) -> ObjectId {
        if let Some(item) = self.objects[owner].item {
            return item;
        }
        let Object {
            name,
            origin,
            span,
            is_several,
            ..
        } = &self.objects[owner];
        let name = match &name[..] {
            "" | ANY_ITEM => ANY_ITEM.into(),
            name => format!("{name}[0]"),
        };
        let origin = match origin {
            Origin::Given | Origin::Read if !is_several => *origin,
            _ => Origin::Made,
        };
        let item = self.new_object(&name, origin, &span.clone());
        self.objects[item].is_item = true;
        self.objects[item].is_stray = self.objects[owner].is_stray;
        self.objects[item].is_several = origin == Origin::Made;
        self.objects[owner].item = Some(item);
        item
    }

    /// Any one item of `owner`.
    pub(super) fn item_value(&mut self, owner: ObjectId, span: &Span) -> Value<'a> {
        let number = Expr::opaque(
            span,
            "this reads an array, so the count depends on the data and not only on its size",
        );
        if self.objects[owner].kind.is_some_and(Kind::is_string) {
            let letter = self.made(Kind::Text, Expr::Number(1), span);
            return match self.has_function_scope() {
                true => Value::Object(number, letter),
                false => Value::whole(number),
            };
        }
        Value::Object(number, self.item(owner))
    }

    /// Records that `value` is now among the items of `owner`.
    pub(super) fn put_item(&mut self, owner: ObjectId, value: Value<'a>, span: &Span) {
        match value {
            Value::Number(_) | Value::Null => {}
            Value::Function(_) | Value::Stream(_) => self.stop(
                span,
                "this keeps code in a collection, from where its runs are not followed",
            ),
            value => {
                // Short strings of different lengths are all alike for what they cost.
                let is_short = match &value {
                    Value::Object(_, object) => {
                        let object = &self.objects[*object];
                        object.kind == Some(Kind::Text)
                            && object
                                .fixed_length
                                .as_ref()
                                .is_some_and(|length| *length != ONE)
                    }
                    value => matches!(value, Value::Digits(..)),
                };
                let source = match is_short {
                    true => self.made(Kind::Text, Expr::Var(PIECE), span),
                    false => self.object_of(value, span),
                };
                self.objects[source].is_stored = true;
                let item = self.item(owner);
                self.absorb(item, source, span);
            }
        }
    }

    /// Makes `target` stand for `source` too: from now on if it is a slot's, or as well if an item.
    pub(super) fn absorb(&mut self, target: ObjectId, source: ObjectId, span: &Span) {
        if target == source {
            return;
        }
        match (self.objects[target].kind, self.objects[source].kind) {
            (Some(old), Some(new)) if old != new && !self.objects[source].is_guess => {
                if self.objects[target].is_guess || !old.is_collection() {
                    self.learn_kind(target, new, false);
                } else if new.is_collection() && !(old.is_string() && new.is_string()) {
                    let (old, new) = (old.described(), new.described());
                    self.stop(span, format!("this puts {new} where there was {old}, and their costs differ; use another name"));
                }
            }
            (None, Some(new)) => self.learn_kind(target, new, self.objects[source].is_guess),
            _ => {}
        }
        if let Some(held) = self.objects[source].held.clone()
            && self.objects[target].held.replace(held).is_some()
        {
            self.stop(
                span,
                "this name is given a second function or iterator, so its uses are not followed",
            );
        }
        self.set(self.objects[target].length, self.length(source));
        if !self.objects[source].name.is_empty() {
            self.aliases.push((target, source));
        }
        let theirs = self.item(source);
        match self.objects[target].item {
            Some(mine) if mine != theirs => self.merge_items(mine, theirs, span),
            Some(_) => {}
            None if self.objects[target].origin == Origin::Made => {
                self.objects[target].item = Some(theirs)
            }
            None => {
                let mine = self.item(target);
                self.merge_items(mine, theirs, span);
            }
        }
        self.objects[target].class = self.objects[target].class.or(self.objects[source].class);
        self.objects[target].is_several = true;
        self.objects[target].is_stray |= self.objects[source].is_stray;
        self.objects[target].is_rigid |= self.objects[source].is_rigid;
        self.objects[source].is_several |=
            self.objects[source].class.is_some() || !self.objects[source].fields.is_empty();
    }

    /// Makes `mine` stand for the items that `theirs` does, too.
    pub(super) fn merge_items(&mut self, mine: ObjectId, theirs: ObjectId, span: &Span) {
        if let (None, Some(kind)) = (self.objects[mine].kind, self.objects[theirs].kind) {
            self.learn_kind(mine, kind, self.objects[theirs].is_guess);
        }
        self.set(self.objects[mine].length, self.length(theirs));
        self.aliases.push((mine, theirs));
        // Only one level of rows is followed through this.
        let deeper = self.item(mine);
        let unknown = Expr::opaque(span, "the lengths of these rows are not followed");
        self.set(self.objects[deeper].length, unknown);
        self.objects[deeper].is_several = true;
    }

    pub(super) fn learn_kind(&mut self, object: ObjectId, kind: Kind, is_guess: bool) {
        let object = &mut self.objects[object];
        (object.kind, object.is_guess) = (Some(kind), is_guess);
        if !object.name.is_empty() && object.name != ANY_ITEM {
            let key = (object.span.start, object.name.clone());
            let lesson = self.lessons.kinds.entry(key).or_insert((kind, is_guess));
            // A list is only the first guess, and gives way to any other kind.
            if *lesson == (Kind::List, true) {
                *lesson = (kind, is_guess);
            }
        }
    }

    /// The kind of something that is used as a collection: a list, if nothing says otherwise.
    pub(super) fn as_collection(&mut self, object: ObjectId) -> Kind {
        self.objects[object].kind.unwrap_or_else(|| {
            self.learn_kind(object, Kind::List, true);
            Kind::List
        })
    }

    /// Whether it is a collection from outside, which is taken not to be null.
    pub(super) fn is_given_collection(&self, object: ObjectId) -> bool {
        let object = &self.objects[object];
        object.origin == Origin::Given
            && !object.is_several
            && !object.is_item
            && object.kind.is_some_and(Kind::is_collection)
    }

    /// Whether it is a string among the items of a collection, which count as one step each.
    pub(super) fn is_word(&self, object: ObjectId) -> bool {
        let object = &self.objects[object];
        object.is_item && object.origin != Origin::Made && object.kind.is_some_and(Kind::is_string)
    }
}

/// Whether `expr` is the same small number whatever the sizes are.
pub(super) fn is_fixed(expr: &Expr) -> bool {
    !expr.is_opaque() && expr.reads().iter().all(|&var| var == PIECE)
}
