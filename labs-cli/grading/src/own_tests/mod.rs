//! Tries a student's own tests against the right solution, and against each faulty one.
//!
//! A test counts only if it passes on the right solution.

mod merge;
mod rig;
mod rounds;

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use labs_course::source::words;
use labs_course::{Course, Fault, Lab, Part, Result};
use labs_runner::harness::cargo::Build;
use labs_runner::harness::process::Ending;
use labs_runner::verdict::{CleanCopy, Work};

use self::rig::{FaultBuild, SECONDS};
use self::rounds::{Choice, FaultsByPart, PartsCalled, try_faults};
use super::part_result::OwnTests;

/// When tests must be tried one by one: how many are, and how many may run out of time.
const MOST_TESTS: usize = 200;
const MOST_TIMEOUTS: usize = 3;

/// How many of the tests that do not count are named.
const NAMED_TESTS: usize = 5;

#[derive(Clone)]
pub(crate) struct FaultTrials<'a> {
    /// Each fault of each graded part.
    faults: Vec<(&'a Part, Fault)>,
    /// By lab. One is set up when the first student has tests for it.
    rigs: BTreeMap<String, FaultBuild<'a>>,
}

/// Which faults some tests caught, by their places in the list, and why any test did not count.
struct Findings {
    caught: Vec<usize>,
    remark: String,
}

impl Findings {
    fn nothing(remark: String) -> Result<Findings> {
        Ok(Findings {
            caught: Vec::new(),
            remark,
        })
    }
}

impl<'a> FaultTrials<'a> {
    pub fn new(course: &'a Course, parts: &[&'a Part]) -> Result<FaultTrials<'a>> {
        let mut faults = Vec::new();
        for &part in parts {
            faults.extend(course.faults(part)?.into_iter().map(|fault| (part, fault)));
        }
        Ok(FaultTrials {
            faults,
            rigs: BTreeMap::new(),
        })
    }

    /// How the tests in `work` do, for each of `parts` that has faults. `copy` is the bench's.
    pub fn run(
        &mut self,
        copy: &CleanCopy<'a>,
        work: &Work,
        parts: &[&Part],
    ) -> Result<BTreeMap<String, OwnTests>> {
        let mut results = BTreeMap::new();
        for lab in copy.course.labs_of(parts) {
            let is_asked = |&index: &usize| {
                let owner = self.faults[index].0;
                owner.lab == lab.name && parts.iter().any(|part| part.name == owner.name)
            };
            let asked: Vec<usize> = (0..self.faults.len()).filter(is_asked).collect();
            if asked.is_empty() {
                continue;
            }
            let findings = self.try_lab(copy, lab, work, &asked)?;
            for index in asked {
                let (part, fault) = &self.faults[index];
                let result = results.entry(part.name.clone()).or_insert(OwnTests {
                    caught: 0,
                    faults: 0,
                    missed: Vec::new(),
                    remark: findings.remark.clone(),
                });
                result.faults += 1;
                if findings.caught.contains(&index) {
                    result.caught += 1;
                } else if !result.missed.contains(&fault.case) {
                    result.missed.push(fault.case.clone());
                }
            }
        }
        Ok(results)
    }

    fn try_lab(
        &mut self,
        copy: &CleanCopy<'a>,
        lab: &'a Lab,
        work: &Work,
        asked: &[usize],
    ) -> Result<Findings> {
        let file = lab.own_tests_file();
        let Some(source) = work.get(&file).filter(|source| !words(source).is_empty()) else {
            return Findings::nothing(format!("There are none in {file}."));
        };
        let rig = match self.rigs.entry(lab.name.clone()) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => entry.insert(FaultBuild::new(copy, lab, &self.faults)?),
        };
        let build = match rig.build(source)? {
            Ok(build) => build,
            Err(remark) => return Findings::nothing(remark),
        };
        let right = Choice::new();
        let (mut counted, mut remark) = (None, String::new());
        let mut first_run = rig.run(&build, &right, None)?;
        if !first_run.succeeded() {
            let passing;
            (passing, remark) = passing_one_by_one(rig, &build)?;
            first_run = rig.run(&build, &right, Some(&passing))?;
            counted = Some(passing);
        }
        let counted = counted.as_deref();

        let (mut merged, mut apart) = (FaultsByPart::new(), Vec::new());
        for &index in asked {
            match lab
                .parts
                .iter()
                .position(|part| part.name == self.faults[index].0.name)
            {
                Some(part) if rig.holds(index) => merged.entry(part).or_default().push(index),
                _ => apart.push(index),
            }
        }
        let caught = match first_run.ending {
            Ending::Succeeded => try_faults(&merged, PartsCalled::of(&first_run), |choice| {
                rig.run(&build, choice, counted)
            })?,
            ending => Err(ending),
        };
        let mut findings = match caught {
            Ok(caught) => Findings { caught, remark },
            Err(Ending::OutOfTime) => {
                return Findings::nothing(format!(
                    "Together they take over {SECONDS} s, so none counts."
                ));
            }
            Err(_) => {
                return Findings::nothing(
                    "They do not pass every time on a correct solution, so none counts.".into(),
                );
            }
        };
        for index in apart {
            let (part, fault) = &self.faults[index];
            if let Some(build) = rig.build_apart(part, fault)?
                && !rig.run(&build, &right, counted)?.succeeded()
            {
                findings.caught.push(index);
            }
        }
        Ok(findings)
    }
}

/// The tests that pass on the right solution, and a remark on the others.
fn passing_one_by_one(rig: &FaultBuild, build: &Build) -> Result<(Vec<String>, String)> {
    let (mut passing, mut failing, mut timeouts) = (Vec::new(), Vec::new(), 0);
    let names = rig.test_names(build)?;
    for name in names.iter().take(MOST_TESTS) {
        match rig
            .run(build, &Choice::new(), Some(std::slice::from_ref(name)))?
            .ending
        {
            Ending::Succeeded => passing.push(name.clone()),
            ending => {
                failing.push(rig::as_written(name));
                timeouts += usize::from(ending == Ending::OutOfTime);
            }
        }
        if timeouts == MOST_TIMEOUTS {
            break;
        }
    }
    let mut remarks = Vec::new();
    if !failing.is_empty() {
        let more = if failing.len() > NAMED_TESTS {
            ", and more"
        } else {
            ""
        };
        let named = failing[..failing.len().min(NAMED_TESTS)].join(", ");
        remarks.push(format!(
            "These do not pass on a correct solution, and do not count: {named}{more}."
        ));
    }
    let tried = passing.len() + failing.len();
    if tried < names.len() {
        remarks.push(format!("Only the first {tried} were tried."));
    }
    Ok((passing, remarks.join(" ")))
}
