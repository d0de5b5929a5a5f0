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

use super::{Sandbox, Tenant};

type Failure = Box<dyn std::error::Error + Send + Sync>;

/// The newest rules that are used. Any Landlock will do, as seccomp covers what older ones lack.
const NEWEST: ABI = ABI::V6;

/// `fchmodat2`, `setxattrat` and `removexattrat`, which have these numbers on every architecture.
const NEWER_FILE_CALLS: [i64; 3] = [452, 463, 466];

/// The compiler moves a file from one folder to another, which the first version of Landlock, in
/// Linux 5.13 to 5.18, forbids to every process that it confines.
pub(in crate::harness) fn can_confine_the_compiler() -> bool {
    let required = Ruleset::default().set_compatibility(CompatLevel::HardRequirement);
    required.handle_access(AccessFs::Refer).is_ok()
}

/// Confines this process, and whatever it becomes or starts, for good.
pub(in crate::harness) fn enter(sandbox: &Sandbox) -> Result<(), Failure> {
    let writing = writing(sandbox.tenant);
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
        .add_rules(path_beneath_rules(&sandbox.writable, writing))?
        .add_rules(path_beneath_rules(
            &sandbox.fillable,
            writing & !AccessFs::RemoveFile,
        ))?
        .restrict_self()?;
    if sandbox.tenant != Tenant::Compiler {
        seccompiler::apply_filter(&filter_for(sandbox.tenant)?)?;
    }
    Ok(())
}

fn writing(tenant: Tenant) -> landlock::BitFlags<AccessFs> {
    let all = AccessFs::from_all(NEWEST) & !(AccessFs::MakeChar | AccessFs::MakeBlock);
    // Folders nested without end would overflow the stack of whoever cleared them away.
    if tenant == Tenant::Compiler {
        all
    } else {
        all & !AccessFs::MakeDir
    }
}

/// Refuses sockets, reaching into other processes, changes to the owner or the mode of any file,
/// and new processes unless `tenant` needs them.
fn filter_for(tenant: Tenant) -> Result<BpfProgram, Failure> {
    let mut refused = vec![
        libc::SYS_clone3,
        libc::SYS_socket,
        libc::SYS_io_uring_setup,
        libc::SYS_kill,
        libc::SYS_ptrace,
        libc::SYS_process_vm_readv,
        libc::SYS_process_vm_writev,
        libc::SYS_pidfd_getfd,
        libc::SYS_truncate,
        libc::SYS_openat2,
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

    // Before Linux 6.2, Landlock lets a file that is opened without writing be emptied.
    let emptying = |argument| {
        let modes = [libc::O_RDONLY, libc::O_ACCMODE];
        let rule = |mode| {
            when(
                argument,
                libc::O_TRUNC | libc::O_ACCMODE,
                libc::O_TRUNC | mode,
            )
        };
        modes.into_iter().map(rule).collect::<Result<Vec<_>, _>>()
    };
    rules.insert(libc::SYS_openat, emptying(2)?);
    #[cfg(target_arch = "x86_64")]
    rules.insert(libc::SYS_open, emptying(1)?);

    // Threads are allowed. Told that there is no `clone3`, the C library makes them with `clone`.
    if tenant == Tenant::Test {
        rules.insert(libc::SYS_clone, vec![when(0, libc::CLONE_THREAD, 0)?]);
    }

    let refusal = SeccompAction::Errno(libc::ENOSYS as u32);
    let architecture = std::env::consts::ARCH.try_into()?;
    Ok(SeccompFilter::new(rules, SeccompAction::Allow, refusal, architecture)?.try_into()?)
}

/// A rule for calls in which the flags of `argument` that are in `mask` are `flags`.
fn when(argument: u8, mask: i32, flags: i32) -> Result<SeccompRule, Failure> {
    let masked = SeccompCmpOp::MaskedEq(mask as u64);
    let condition = SeccompCondition::new(argument, SeccompCmpArgLen::Dword, masked, flags as u64)?;
    Ok(SeccompRule::new(vec![condition])?)
}
