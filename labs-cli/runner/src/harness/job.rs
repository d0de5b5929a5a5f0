//! On Windows, a job object does what limits and a process group do on Unix.
//!
//! The limits are kept by looking, so a process can pass one for as long as lies between two looks.

use std::os::windows::io::AsRawHandle;
use std::process::Child;

use win32job::ExtendedLimitInfo;
use win32job::utils::get_process_memory_info;

use super::ending::{Ending, ProcessLimits};

/// A process and all that it starts. They end when this is dropped, or when `labs` itself ends.
pub(super) struct Job(win32job::Job);

impl Job {
    /// Gives `None` for a `child` that is ending already, as that can join no job.
    pub fn around(child: &Child) -> Option<Job> {
        let mut limits = ExtendedLimitInfo::new();
        let job = win32job::Job::create_with_limit_info(limits.limit_kill_on_job_close()).ok()?;
        job.assign_process(child.as_raw_handle() as isize).ok()?;
        Some(Job(job))
    }

    /// Which limit has been passed, if any: the time of the whole job, or the memory that `child`
    /// has had at its peak.
    pub fn limit_passed(&self, child: &Child, allowance: ProcessLimits) -> Option<Ending> {
        let memory = get_process_memory_info(child.as_raw_handle() as isize);
        if memory.is_ok_and(|used| used.peak_pagefile_usage as u64 > allowance.memory_bytes) {
            return Some(Ending::OutOfMemory);
        }
        let used = self.0.query_basic_and_io_accounting_info().ok()?;
        (used.total_user_time + used.total_kernel_time > allowance.time)
            .then_some(Ending::OutOfTime)
    }

    /// Lets whatever is still running go on. Microsoft's linker leaves a server behind, and ending
    /// that would break every other link that is under way.
    pub fn release(self) {
        let _ = self.0.set_extended_limit_info(&ExtendedLimitInfo::new());
    }
}
