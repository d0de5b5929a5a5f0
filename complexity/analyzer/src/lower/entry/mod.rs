//! Chooses the code whose time is wanted: the whole program, or one function of it.

mod candidate;
mod start;
mod uncalled;

use std::collections::BTreeSet;

use complexity_syntax::Doubt;
use complexity_syntax::tree::{ExprKind, FunctionRole, StmtKind, Tree};
use complexity_syntax::walk::each_stmt;

use self::candidate::{Candidate, candidates, defined_by};
use super::Lowerer;
use super::inline::takes_time;
use super::object::{Lessons, Samples};
use crate::program::{Kind, Loop, Program, Site, flatten, is_size_name};
use crate::slice::slice;

const MAX_FUNCTIONS: usize = 40;
/// How often a text is lowered again, with what the last time taught.
const MAX_ROUNDS: usize = 8;

struct Lowered {
    program: Program,
    /// The places of the functions that it calls, at any depth.
    reached: BTreeSet<usize>,
    /// The names that it calls but that were not found.
    unshown: BTreeSet<String>,
}

impl Lowered {
    fn is_costly(&self) -> bool {
        takes_time(&self.program.body) || self.program.uncosted.is_some()
    }

    /// Whether it is a constructor that does no more than make its collections.
    fn only_sets_up(&self, candidate: &Candidate) -> bool {
        let is_work = |kind: &&Kind| matches!(kind, Kind::Loop(_) | Kind::Stop(_));
        candidate.function.role == FunctionRole::Constructor
            && !flatten(&self.program.body).iter().any(is_work)
            && !self.program.has_cheaper_case
            && self.program.uncosted.is_none()
    }

    fn depends_on_data(&self) -> bool {
        let program = &self.program;
        program.uncosted.is_some()
            || program
                .sites
                .iter()
                .any(|site| site.role.takes_time() && site.doubt.is_some())
    }

    fn has_size(&self) -> bool {
        !self.program.sizes.is_empty()
    }
}

struct Chooser<'a> {
    tree: &'a Tree,
    text: &'a str,
    main: Option<Candidate<'a>>,
    others: Vec<Candidate<'a>>,
}

/// The program that `tree` stands for, with only what steers its loops and costs left in it.
///
/// That is the top level and `main`, if they depend on a size. If they only try out a function on
/// fixed data, or are not there, it is the one function that takes time and that no other calls.
pub(crate) fn lower(tree: &Tree, text: &str) -> Result<Program, Doubt> {
    let (mains, others): (Vec<_>, Vec<_>) = candidates(tree)
        .into_iter()
        .partition(|one| one.function.name.eq_ignore_ascii_case("main"));
    if let Some(extra) = others.get(MAX_FUNCTIONS) {
        let reason =
            format!("there are more than {MAX_FUNCTIONS} functions; paste only the one to count");
        return Err(Doubt::new(&extra.function.span, reason));
    }
    if let Some(second) = mains.get(1) {
        let reason = "this is a second `main`; paste one program at a time";
        return Err(Doubt::new(&second.function.span, reason));
    }
    let main = mains.first().copied();
    Chooser {
        tree,
        text,
        main,
        others,
    }
    .choose()
}

impl<'a> Chooser<'a> {
    fn choose(&self) -> Result<Program, Doubt> {
        let mut script = self.lowered(None, Samples::None)?;
        let mut roots = self.roots()?;
        let mut unreached = roots
            .iter()
            .filter(|(root, _)| script.has_size() && !script.reached.contains(&root.place()));
        if let Some(doubt) = unreached.find_map(|(root, _)| self.may_be_called(&script, root)) {
            script.program.body.insert(0, Kind::Stop(doubt).into());
            script.program.has_unread_step = true;
            return Ok(script.program);
        }
        let unused: Vec<_> = roots
            .iter()
            .filter(|(root, _)| !script.reached.contains(&root.place()))
            .map(|(root, _)| root.title())
            .collect();
        let has_own_loop = self.has_own_loop(&script);
        let is_stopped = flatten(&script.program.body)
            .iter()
            .any(|kind| matches!(kind, Kind::Stop(_)));
        let is_script = self.loops_on_data(&script)
            || match has_own_loop {
                true => script.has_size() || is_stopped,
                false => script.has_size() && (unused.is_empty() || is_stopped),
            };
        if is_script || roots.is_empty() && (script.is_costly() || self.others.is_empty()) {
            let mut script = self.with_samples(None, script)?;
            let remarks = unused
                .iter()
                .map(|root| format!("{root} counts only where it is called."));
            script.program.remarks.extend(remarks);
            return Ok(script.program);
        }
        if unused.is_empty() && (roots.len() > 1 || has_own_loop && self.fixes_size()) {
            let script = self.lowered(None, Samples::ListsAndSizes)?;
            if script.has_size() {
                return Ok(script.program);
            }
        }
        // A trial goes through cases, whose items would be a second size, or data.
        if unused.is_empty() && self.calls_in_own_loop(&script) {
            let script = self.lowered(None, Samples::ListsAndSizes)?;
            if script.program.sizes.len() == 1 && !script.depends_on_data() {
                return Ok(script.program);
            }
        }
        if roots
            .iter()
            .any(|(root, lowered)| !lowered.only_sets_up(root))
        {
            roots.retain(|(root, lowered)| !lowered.only_sets_up(root));
        }
        let rival = roots.get(1).map(|(rival, _)| *rival);
        let (entry, lowered) = match roots.into_iter().next() {
            Some(root) => root,
            None => (
                self.others[0],
                self.lowered(Some(self.others[0]), Samples::None)?,
            ),
        };
        let mut program = self.with_samples(Some(entry), lowered)?.program;
        if let Some(rival) = rival {
            let reason = format!(
                "{} and this function both take time, and neither calls the other; paste one at a time",
                entry.title()
            );
            program.body.insert(
                0,
                Kind::Stop(Doubt::new(&rival.function.span, reason)).into(),
            );
        } else if !script.reached.is_empty()
            || self
                .others
                .iter()
                .any(|other| other.place() != entry.place() && other.may_be_test())
        {
            program.remarks.insert(format!(
                "The time is that of one call of {}, and not of the code that tries it out.",
                entry.title()
            ));
        }
        if entry.class.is_some() && self.others.len() > 1 && script.reached.is_empty() {
            program.remarks.insert(format!(
                "The time is that of one call of {}.",
                entry.title()
            ));
        }
        Ok(program)
    }

    /// The functions that take time and that only tests call. Of those that call each other, the first.
    fn roots(&self) -> Result<Vec<(Candidate<'a>, Lowered)>, Doubt> {
        let mut all = Vec::new();
        for &candidate in &self.others {
            all.push((candidate, self.lowered(Some(candidate), Samples::None)?));
        }
        let costly: BTreeSet<usize> = all
            .iter()
            .filter(|(_, own)| own.is_costly())
            .map(|(one, _)| one.place())
            .collect();
        all.retain(|(one, own)| {
            own.has_size() || !one.may_be_test() || own.reached.intersection(&costly).count() < 2
        });
        let is_root = |(callee, own): &(Candidate, Lowered)| {
            let is_above = |(caller, theirs): &(Candidate, Lowered)| {
                theirs.reached.contains(&callee.place())
                    && (!own.reached.contains(&caller.place()) || caller.place() < callee.place())
            };
            own.is_costly() && !all.iter().any(is_above)
        };
        let mut verdicts = all.iter().map(is_root).collect::<Vec<_>>().into_iter();
        all.retain(|_| verdicts.next() == Some(true));
        Ok(all)
    }

    /// Whether the script has a loop that is not in a function that it calls.
    fn has_own_loop(&self, script: &Lowered) -> bool {
        let mut headers = BTreeSet::new();
        for other in &self.others {
            each_stmt(&other.function.body, &mut |stmt| {
                headers.extend([stmt.span.start])
            });
        }
        let mut has_loop = false;
        each_stmt(&self.tree.body, &mut |stmt| {
            has_loop |=
                matches!(stmt.kind, StmtKind::Loop(_)) && !headers.contains(&stmt.span.start)
        });
        has_loop && script.is_costly()
    }

    /// Whether the script's own code loops up to something unknown, and so is no mere trial.
    fn loops_on_data(&self, script: &Lowered) -> bool {
        let mut sites = script.program.sites.iter();
        sites.any(|site| site.role.is_loop() && site.doubt.is_some() && self.is_own(site))
    }

    /// Whether a loop of the script's own calls a function that takes time.
    fn calls_in_own_loop(&self, script: &Lowered) -> bool {
        let sites = &script.program.sites;
        let is_called = |kind: &Kind| matches!(kind, Kind::Loop(Loop { site, .. }) | Kind::Spend(site, _) if !self.is_own(&sites[*site]));

        flatten(&script.program.body)
            .into_iter()
            .any(|kind| match kind {
                Kind::Loop(repeated) if self.is_own(&sites[repeated.site]) => {
                    flatten(&repeated.body).into_iter().any(is_called)
                }
                _ => false,
            })
    }

    /// Whether `site` is in the script, and not in a function that the script calls.
    fn is_own(&self, site: &Site) -> bool {
        self.others.iter().all(|other| !other.holds(&site.span))
    }

    /// Whether the script says `n = 100`.
    fn fixes_size(&self) -> bool {
        let mut body = self
            .tree
            .body
            .iter()
            .chain(self.main.iter().flat_map(|main| &main.function.body));
        body.any(|stmt| matches!(defined_by(stmt), Some((name, Some(value))) if is_size_name(name) && matches!(value.kind, ExprKind::Whole(_))))
    }

    /// With no other size, a list that is written out stands for one of any length.
    fn with_samples(
        &self,
        entry: Option<Candidate<'a>>,
        lowered: Lowered,
    ) -> Result<Lowered, Doubt> {
        if lowered.has_size() {
            return Ok(lowered);
        }
        let sampled = self.lowered(entry, Samples::Lists)?;
        Ok(if sampled.has_size() { sampled } else { lowered })
    }

    fn lowered(&self, entry: Option<Candidate<'a>>, samples: Samples) -> Result<Lowered, Doubt> {
        let mut lessons = Lessons {
            samples,
            ..Lessons::default()
        };
        let mut rounds = 0;
        loop {
            let mut lowerer = Lowerer::new(self.tree, self.text, lessons.clone());
            match entry {
                Some(entry) => self.run_function(&mut lowerer, entry),
                None => self.run_script(&mut lowerer),
            }
            if let Some(refusal) = lowerer.refusal {
                return Err(refusal);
            }
            rounds += 1;
            if lowerer.lessons != lessons {
                if rounds < MAX_ROUNDS {
                    lessons = lowerer.lessons;
                    continue;
                }
                lowerer.stop(
                    &(0..0),
                    "which names share a collection here could not be worked out",
                );
            }
            let reached = std::mem::take(&mut lowerer.reached);
            let unshown = std::mem::take(&mut lowerer.unshown);
            let mut program = lowerer.finish();
            slice(&mut program);
            return Ok(Lowered {
                program,
                reached,
                unshown,
            });
        }
    }
}
