//! Plans the runs of one student's tests, and reads from them which faults were caught.
//!
//! Each part gets its faults and several turns of the right solution, in an order that is drawn
//! anew each time. Tests that fail on such a turn catch nothing, so failing at random does not pay.
//! Parts that no test has in common take their turns in the same runs.

use std::collections::{BTreeMap, BTreeSet};

use labs_course::{Error, Result};
use labs_runner::harness::process::{Ending, Finished};

use super::merge::TOUCHED;

/// How many turns the right solution gets. Tests that fail by chance then catch, on average, under
/// a tenth of the faults.
const RIGHT_TURNS: usize = 4;

/// Parts are known by their places in their lab, and faults by theirs in the list of all.
pub(super) type FaultsByPart = BTreeMap<usize, Vec<usize>>;

/// The fault that each part has in one run. The other parts are right.
pub(super) type Choice = BTreeMap<usize, usize>;

/// The faults that were caught, or else how a run ended that should have passed.
pub(super) type CaughtFaults = Result<Vec<usize>, Ending>;

/// The parts that each test calls.
pub(super) struct PartsCalled(BTreeMap<String, BTreeSet<usize>>);

impl PartsCalled {
    /// Reads it from a run on the right solution, unless some of that run's output was left out.
    pub fn of(run: &Finished) -> Option<PartsCalled> {
        let tests = run.stdout.split("\ntest ").filter_map(|test| {
            let (name, rest) = test.split_once(' ')?;
            let parts = rest.split(TOUCHED).skip(1);
            Some((
                name.into(),
                parts
                    .filter_map(|rest| rest.split(']').next()?.parse().ok())
                    .collect(),
            ))
        });
        let is_whole = run.printed_bytes == (run.stdout.len() + run.stderr.len()) as u64;
        is_whole.then(|| PartsCalled(tests.collect()))
    }

    /// Sorts the parts that are called at all into groups, in which no two have a test in common.
    fn groups(&self, faults: &FaultsByPart) -> Vec<Vec<usize>> {
        let together = |a: &usize, b: &usize| {
            self.0
                .values()
                .any(|parts| parts.contains(a) && parts.contains(b))
        };
        let mut groups: Vec<Vec<usize>> = Vec::new();
        for part in faults.keys().filter(|part| together(part, part)) {
            match groups
                .iter_mut()
                .find(|group| !group.iter().any(|other| together(part, other)))
            {
                Some(group) => group.push(*part),
                None => groups.push(vec![*part]),
            }
        }
        groups
    }

    /// The faults of `choice` that made `run` fail, if each failed test calls a faulty part.
    fn blame(&self, run: &Finished, choice: &Choice) -> Option<Vec<usize>> {
        let (_, list) = run
            .stdout
            .rsplit_once("\nfailures:\n")
            .filter(|_| run.ending == Ending::Panicked)?;
        let failed = list.lines().map_while(|line| line.strip_prefix("    "));
        failed
            .map(|test| {
                self.0
                    .get(test)?
                    .iter()
                    .find_map(|part| choice.get(part).copied())
            })
            .collect()
    }
}

/// Tries `faults` by means of `run`, in as few runs as `reach` allows.
pub(super) fn try_faults(
    faults: &FaultsByPart,
    reach: Option<PartsCalled>,
    run: impl Fn(&Choice) -> Result<Finished>,
) -> Result<CaughtFaults> {
    if let Some(reach) = reach
        && let Some(caught) = try_side_by_side(faults, &reach, &run)?
    {
        return Ok(Ok(caught));
    }
    let each = faults
        .iter()
        .flat_map(|(&part, faults)| faults.iter().map(move |&fault| (part, fault)));
    let mut caught = Vec::new();
    for turn in turns(each.collect(), RIGHT_TURNS)? {
        match (turn, run(&Choice::from_iter(turn))?.ending) {
            (_, Ending::Succeeded) => {}
            (Some((_, fault)), _) => caught.push(fault),
            (None, ending) => return Ok(Err(ending)),
        }
    }
    Ok(Ok(caught))
}

/// Gives `None` at a failure that cannot be laid at one fault's door, such as a crash.
fn try_side_by_side(
    faults: &FaultsByPart,
    reach: &PartsCalled,
    run: &impl Fn(&Choice) -> Result<Finished>,
) -> Result<Option<Vec<usize>>> {
    let mut caught = Vec::new();
    for group in reach.groups(faults) {
        let rounds = RIGHT_TURNS
            + group
                .iter()
                .map(|part| faults[part].len())
                .max()
                .unwrap_or(0);
        let mut choices = vec![Choice::new(); rounds];
        for part in group {
            let turns = turns(faults[&part].clone(), rounds - faults[&part].len())?;
            for (choice, turn) in choices.iter_mut().zip(turns) {
                choice.extend(turn.map(|fault| (part, fault)));
            }
        }
        for choice in &choices {
            let finished = run(choice)?;
            if finished.succeeded() {
                continue;
            }
            let Some(blamed) = reach.blame(&finished, choice) else {
                return Ok(None);
            };
            caught.extend(blamed);
        }
    }
    Ok(Some(caught))
}

/// Each of `faults`, and `None` for each turn of the right solution, in a random order.
fn turns<T>(faults: Vec<T>, right_turns: usize) -> Result<Vec<Option<T>>> {
    let all = faults
        .into_iter()
        .map(Some)
        .chain((0..right_turns).map(|_| None));
    let keyed: Result<Vec<_>, getrandom::Error> =
        all.map(|turn| Ok((getrandom::u64()?, turn))).collect();
    let mut keyed = keyed.map_err(|error| Error::System(error.to_string()))?;
    keyed.sort_by_key(|(key, _)| *key);
    Ok(keyed.into_iter().map(|(_, turn)| turn).collect())
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;

    /// A run in which test `a` calls part 0, test `b` calls part 1, and those in `failed` fail.
    fn run_of(failed: &[&str]) -> Finished {
        let list: String = failed.iter().map(|test| format!("    {test}\n")).collect();
        let stdout =
            format!("\ntest a ... {TOUCHED}0]ok\ntest b ... {TOUCHED}1]ok\n\nfailures:\n{list}");
        Finished {
            ending: if failed.is_empty() {
                Ending::Succeeded
            } else {
                Ending::Panicked
            },
            printed_bytes: stdout.len() as u64,
            was_overdue: false,
            was_asleep: false,
            stdout,
            stderr: String::new(),
        }
    }

    /// What tests that fail as `failing` says catch, of 20 faults in each of three parts, and in
    /// how many runs.
    fn caught_by(failing: impl Fn(&Choice) -> Vec<&'static str>) -> (CaughtFaults, usize) {
        let faults = (0..3)
            .map(|part| (part, (20 * part..20 * part + 20).collect()))
            .collect();
        let runs = Cell::new(0);
        let run = |choice: &Choice| {
            runs.set(runs.get() + 1);
            Ok(run_of(&failing(choice)))
        };
        let mut catch = try_faults(&faults, PartsCalled::of(&run_of(&[])), run).unwrap();
        catch.iter_mut().for_each(|caught| caught.sort());
        (catch, runs.get())
    }

    #[test]
    fn parts_with_tests_of_their_own_share_their_runs() {
        let failing = |choice: &Choice| {
            let catches = [("a", 0, 3), ("b", 1, 25)].into_iter();
            catches
                .filter(|(_, part, fault)| choice.get(part) == Some(fault))
                .map(|(test, ..)| test)
                .collect()
        };
        assert_eq!(caught_by(failing), (Ok(vec![3, 25]), 24));
    }

    #[test]
    fn a_test_that_copies_the_result_of_another_catches_nothing() {
        let failing = |choice: &Choice| {
            if choice.contains_key(&0) {
                vec!["a", "b"]
            } else {
                vec![]
            }
        };
        // Both parts draw the same right turns once in 10,626 times, so one of two tries is sure.
        assert!((0..2).any(|_| caught_by(failing).0 == Ok((0..20).collect())));
    }

    #[test]
    fn tests_that_pass_only_the_first_time_catch_nothing() {
        assert_eq!(caught_by(|_| vec!["a"]).0, Err(Ending::Panicked));
    }
}
