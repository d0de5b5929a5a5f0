//! The flags that choose a course, and a share of it.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use labs_course::Course;

pub const BUILT_IN_COURSE: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/course.rs"));

#[derive(Args)]
pub struct CourseChoice {
    /// Use the solved course in this folder, instead of the one built in
    #[arg(long, value_name = "DIR")]
    pub course: Option<PathBuf>,
}

impl CourseChoice {
    pub fn load(&self) -> Result<Course> {
        Ok(self
            .course
            .as_deref()
            .map_or_else(|| Course::from_files(BUILT_IN_COURSE), Course::open)?)
    }
}

#[derive(Args)]
pub struct Scope {
    /// Count only these labs and parts [default: all]
    #[arg(long, value_delimiter = ',', value_name = "CRATE|PART,...")]
    pub only: Vec<String>,
    #[command(flatten)]
    pub course: CourseChoice,
}
