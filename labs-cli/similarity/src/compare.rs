//! Finds the answers that share many features which few others have.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::num::NonZero;
use std::thread;

use crate::class::{Kind, Submission, Task};
use crate::features::{Feature, Features, given_names, joined};
use crate::report::{Comparison, Match, Pair, Side};
use crate::wording::WordingKind;

/// A feature that more answers have than this is common, however large the class. This is what
/// keeps the time linear.
const MOST_HOLDERS: usize = 20;

/// The parser recurses on a long chain of operators. Only what is used of this is ever resident.
const STACK_BYTES: usize = 1 << 28;

/// What it takes for two answers to be listed.
struct Threshold {
    /// The features that each has, beyond the starter.
    size: usize,
    /// The uncommon features that they share.
    shared: usize,
    /// Those, as a share of the uncommon features of the answer that has fewer.
    share: f64,
}

const CODE: Threshold = Threshold {
    size: 72,
    shared: 40,
    share: 0.65,
};
const PROSE: Threshold = Threshold {
    size: 25,
    shared: 20,
    share: 0.45,
};

/// This many uncommon features in common are listed, whatever else the answers hold.
const LONG_PASSAGE: usize = 145;

/// A run of words in a comment is worth this many features of code, as few write one alike by
/// chance.
const COMMENT_WEIGHT: usize = 3;

/// The uncommon features that two answers share.
#[derive(Default)]
struct Overlap {
    /// Of the code, or of a written answer.
    content: usize,
    names: usize,
    comments: usize,
}

/// Compares each task's answers. Takes time in proportion to the texts.
pub fn compare(tasks: &[Task], class: &[Submission]) -> Comparison {
    let mut comparison = Comparison {
        submissions: class.len(),
        ..Comparison::default()
    };
    let mut pairs = BTreeMap::<_, Vec<Match>>::new();
    for task in tasks {
        let answers = describe(task, class);
        let answering = Answers::new(task, &answers);
        for (places, found) in answering.matches(class) {
            pairs.entry(places).or_default().push(found);
        }
        comparison.notes.extend(answering.notes(class));
    }
    for ((a, b), mut matches) in pairs {
        matches.sort_by(|x, y| y.share.total_cmp(&x.share));
        let (a, b, score) = (class[a].id.clone(), class[b].id.clone(), matches[0].share);
        comparison.pairs.push(Pair {
            a,
            b,
            score,
            matches,
        });
    }
    let evidence = |pair: &Pair| pair.matches.iter().map(|it| it.shared).sum::<usize>();
    comparison.pairs.sort_by(|x, y| {
        y.score
            .total_cmp(&x.score)
            .then(evidence(y).cmp(&evidence(x)))
    });
    comparison
}

struct Answer {
    /// Its place in the class.
    place: usize,
    features: Features,
    /// How many of those are not of its wording.
    size: usize,
    is_parsed: bool,
}

/// The features of each answer to `task`, without the starter's.
fn describe(task: &Task, class: &[Submission]) -> Vec<Answer> {
    let some = |places: std::ops::Range<usize>| {
        let names = given_names(&task.starter);
        let as_code = |files| {
            (task.kind == Kind::Code)
                .then(|| Features::of_code(files, &names))
                .flatten()
        };
        let starter = as_code(&task.starter)
            .into_iter()
            .chain([Features::of_prose(&task.starter)]);
        let given: HashSet<u64> = starter.flat_map(|it| it.all).map(|it| it.hash).collect();
        let answer = |place: usize| {
            let files = class[place].texts.get(&task.name)?;
            let code = as_code(files);
            let is_parsed = code.is_some();
            let mut features = code.unwrap_or_else(|| Features::of_prose(files));
            features.all.retain(|it| !given.contains(&it.hash));
            let size = features
                .all
                .iter()
                .filter(|it| it.wording.is_none())
                .count();
            (size > 0).then_some(Answer {
                size,
                place,
                features,
                is_parsed,
            })
        };
        Vec::from_iter(places.filter_map(answer))
    };
    let each = class
        .len()
        .div_ceil(thread::available_parallelism().map_or(1, NonZero::get));
    thread::scope(|scope| {
        let start = |first: usize| {
            let places = first..class.len().min(first + each);
            let worker = thread::Builder::new().stack_size(STACK_BYTES);
            worker
                .spawn_scoped(scope, {
                    let places = places.clone();
                    || some(places)
                })
                .map_err(|_| places)
        };
        let workers = Vec::from_iter((0..class.len()).step_by(each.max(1)).map(start));
        let finish = |worker: Result<thread::ScopedJoinHandle<_>, _>| match worker {
            Ok(worker) => worker.join().expect("describing does not panic"),
            Err(places) => some(places),
        };
        workers.into_iter().flat_map(finish).collect()
    })
}

/// The answers to one task, and who holds each feature.
struct Answers<'a> {
    task: &'a Task,
    all: &'a [Answer],
    holders: HashMap<u64, Vec<usize>>,
}

impl<'a> Answers<'a> {
    fn new(task: &'a Task, all: &'a [Answer]) -> Answers<'a> {
        let mut holders = HashMap::<_, Vec<_>>::new();
        for (at, answer) in all.iter().enumerate() {
            answer
                .features
                .all
                .iter()
                .for_each(|it| holders.entry(it.hash).or_default().push(at));
        }
        Answers { task, all, holders }
    }

    fn threshold(&self) -> Threshold {
        if self.task.kind == Kind::Code {
            CODE
        } else {
            PROSE
        }
    }

    /// A feature is common if a third of the answers have it, or in a small class most do. Up to
    /// three holders are never much of a class.
    fn uncommon(&self, answer: &'a Answer) -> impl Iterator<Item = &'a Feature> {
        answer
            .features
            .all
            .iter()
            .filter(|it| match self.holders[&it.hash].len() {
                ..=3 => true,
                holders @ 4 => 2 * holders <= self.all.len(),
                holders => holders <= MOST_HOLDERS && 3 * holders < self.all.len(),
            })
    }

    /// How many uncommon features `answer` has, apart from its wording.
    fn uncommon_size(&self, answer: &'a Answer) -> usize {
        self.uncommon(answer)
            .filter(|it| it.wording.is_none())
            .count()
    }

    /// What the answer `at` shares with each later one.
    fn overlaps(&self, at: usize) -> BTreeMap<usize, Overlap> {
        let mut overlaps = BTreeMap::<_, Overlap>::new();
        for own in self.uncommon(&self.all[at]) {
            for &other in self.holders[&own.hash].iter().filter(|&&other| other > at) {
                let overlap = overlaps.entry(other).or_default();
                match own.wording {
                    None => overlap.content += 1,
                    Some((WordingKind::Name, _)) => overlap.names += 1,
                    Some((WordingKind::Comment, _)) => overlap.comments += COMMENT_WEIGHT,
                }
            }
        }
        overlaps
    }

    fn matches(&self, class: &[Submission]) -> Vec<((usize, usize), Match)> {
        let (threshold, mut matches) = (self.threshold(), Vec::new());
        let sizes = Vec::from_iter(self.all.iter().map(|it| self.uncommon_size(it)));
        for (at, a) in self.all.iter().enumerate() {
            for (
                other,
                Overlap {
                    content,
                    names,
                    comments,
                },
            ) in self.overlaps(at)
            {
                let (b, wording) = (&self.all[other], names + comments);
                // Wording that differs says nothing, so only what is shared is added to both.
                let share =
                    (content + wording) as f64 / (sizes[at].min(sizes[other]) + wording) as f64;
                let is_long = a.size.min(b.size) >= threshold.size;
                if is_long
                    && content + comments >= threshold.shared
                    && 2 * content >= threshold.shared
                    && (share >= threshold.share || content >= LONG_PASSAGE)
                    && !class[a.place].is_partner_of(&class[b.place])
                {
                    matches.push(((a.place, b.place), self.evidence([a, b], class, share)));
                }
            }
        }
        matches
    }

    fn evidence(&self, [a, b]: [&'a Answer; 2], class: &[Submission], share: f64) -> Match {
        let theirs: HashMap<u64, &Feature> = self.uncommon(b).map(|it| (it.hash, it)).collect();
        let shared = Vec::from_iter(
            self.uncommon(a)
                .filter_map(|it| Some([it, *theirs.get(&it.hash)?])),
        );
        let mut links = BTreeMap::<_, usize>::new();
        shared
            .iter()
            .for_each(|[x, y]| *links.entry([x.section, y.section]).or_default() += 1);
        let mut links = Vec::from_iter(links);
        links.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        // Each function is shown once, beside the one that it has the most in common with.
        let mut beside = Vec::<[usize; 2]>::new();
        for ([x, y], _) in links {
            if beside.iter().all(|it| it[0] != x && it[1] != y) {
                beside.push([x, y]);
            }
        }
        beside.sort_unstable();
        let side = |which: usize, answer: &Answer| {
            let own = || shared.iter().map(|both| both[which]);
            let (content, wording): (Vec<_>, Vec<_>) = own().partition(|it| it.wording.is_none());
            // A section takes in the shared comments that stand before it.
            let section = |pair: &[usize; 2]| {
                let inside = wording.iter().filter(|it| it.section == pair[which]);
                let lines = answer.features.sections[pair[which]].clone();
                inside.fold(lines, |all, it| {
                    all.start.min(it.lines.start)..all.end.max(it.lines.end)
                })
            };
            let bytes = wording.iter().filter_map(|it| it.wording.clone());
            Side {
                text: joined(&class[answer.place].texts[&self.task.name]),
                marked: content.iter().flat_map(|it| it.lines.clone()).collect(),
                worded: bytes.flat_map(|(_, bytes)| bytes).collect(),
                sections: beside.iter().map(section).collect(),
            }
        };
        let (task, kind) = (self.task.name.clone(), self.task.kind);
        let share = (share * 100.0).round() / 100.0;
        Match {
            task,
            kind,
            share,
            shared: shared.len(),
            sides: [side(0, a), side(1, b)],
        }
    }

    /// What was not compared in full, and any long answer that too many share to list as pairs.
    fn notes(&self, class: &[Submission]) -> Vec<String> {
        let (task, mut notes) = (&self.task.name, Vec::new());
        let names = |answers: &[&Answer]| {
            const MOST_NAMED: usize = 8;
            let named = answers
                .iter()
                .take(MOST_NAMED)
                .map(|it| &*class[it.place].id);
            Vec::from_iter(named.chain((answers.len() > MOST_NAMED).then_some("…"))).join(", ")
        };
        let unparsed = Vec::from_iter(
            self.all
                .iter()
                .filter(|it| self.task.kind == Kind::Code && !it.is_parsed),
        );
        if !unparsed.is_empty() {
            notes.push(format!("{task}: code that cannot be parsed was compared only word for word, with other such code: {}.", names(&unparsed)));
        }
        let is_all_common = |it: &&Answer| {
            it.size >= self.threshold().size && self.uncommon_size(it) < self.threshold().shared
        };
        let alike = Vec::from_iter(self.all.iter().filter(is_all_common));
        if alike.len() > 1 {
            notes.push(format!("{task}: {} answers contain little besides what many others wrote, so a copy among them cannot be detected: {}.", alike.len(), names(&alike)));
        }
        notes
    }
}
