//! The sandbox on Linux: Landlock for files and TCP, and seccomp for what Landlock leaves open.

use std::collections::BTreeMap;

use landlock::{
    ABI, Access, AccessFs, AccessNet, CompatLevel, Compatible, Ruleset, RulesetAttr,
    RulesetCreatedAttr, Scope, path_beneath_rules,
};
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter,
    SeccompRule,
};

use super::confine::Sandbox;

type Failure = Box<dyn std::error::Error + Send + Sync>;

/// The newest rules that are used. Any Landlock will do, as seccomp covers what older ones lack.
const NEWEST: ABI = ABI::V6;

/// `fchmodat2`, `setxattrat` and `removexattrat`, which have these numbers on every architecture.
const NEWER_FILE_CALLS: [i64; 3] = [452, 463, 466];

/// Confines this process, and whatever it becomes or starts, for good.
pub(super) fn enter(sandbox: &Sandbox) -> Result<(), Failure> {
    Ruleset::default()
        .set_compatibility(CompatLevel::HardRequirement)
        .handle_access(AccessFs::from_all(ABI::V1))?
        .set_compatibility(CompatLevel::BestEffort)
        .handle_access(AccessFs::from_all(NEWEST))?
        .handle_access(AccessNet::from_all(NEWEST))?
        .scope(Scope::from_all(NEWEST))?
        .create()?
        .add_rules(path_beneath_rules(
            &sandbox.readable,
            AccessFs::from_read(NEWEST),
        ))?
        .add_rules(path_beneath_rules(&sandbox.writable, writing(sandbox)))?
        .restrict_self()?;
    if !sandbox.is_for_building {
        seccompiler::apply_filter(&lone_process_filter()?)?;
    }
    Ok(())
}

fn writing(sandbox: &Sandbox) -> landlock::BitFlags<AccessFs> {
    let all = AccessFs::from_all(NEWEST) & !(AccessFs::MakeChar | AccessFs::MakeBlock);
    // Folders nested without end would overflow the stack of whoever cleared them away.
    if sandbox.is_for_building {
        all
    } else {
        all & !AccessFs::MakeDir
    }
}

/// Refuses new processes, sockets, and changes to the owner or the mode of any file.
fn lone_process_filter() -> Result<BpfProgram, Failure> {
    let mut refused = vec![
        libc::SYS_clone3,
        libc::SYS_socket,
        libc::SYS_kill,
        libc::SYS_truncate,
        libc::SYS_fchmod,
        libc::SYS_fchmodat,
        libc::SYS_fchown,
        libc::SYS_fchownat,
        libc::SYS_utimensat,
        libc::SYS_setsid,
        libc::SYS_setpgid,
    ];
    refused.extend(NEWER_FILE_CALLS.map(|call| call as libc::c_long));
    #[cfg(target_arch = "x86_64")]
    refused.extend([
        libc::SYS_fork,
        libc::SYS_vfork,
        libc::SYS_chmod,
        libc::SYS_chown,
        libc::SYS_lchown,
    ]);
    let mut rules: BTreeMap<_, _> = refused.into_iter().map(|call| (call, Vec::new())).collect();

    // Threads are allowed. Told that there is no `clone3`, the C library makes them with `clone`.
    let thread_flag = SeccompCmpOp::MaskedEq(libc::CLONE_THREAD as u64);
    let not_a_thread = SeccompCondition::new(0, SeccompCmpArgLen::Qword, thread_flag, 0)?;
    rules.insert(libc::SYS_clone, vec![SeccompRule::new(vec![not_a_thread])?]);

    let refusal = SeccompAction::Errno(libc::ENOSYS as u32);
    let architecture = std::env::consts::ARCH.try_into()?;
    Ok(SeccompFilter::new(rules, SeccompAction::Allow, refusal, architecture)?.try_into()?)
}
