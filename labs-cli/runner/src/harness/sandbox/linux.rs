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

use super::{Method, Role, Sandbox, loopback};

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

/// Tells whether Landlock can keep a process from signalling any outside its sandbox.
fn can_confine_signals() -> bool {
    let required = Ruleset::default().set_compatibility(CompatLevel::HardRequirement);
    required.scope(Scope::Signal).is_ok()
}

/// Confines this process, and whatever it becomes or starts, for good.
pub(in crate::harness) fn enter(sandbox: &Sandbox) -> Result<(), Failure> {
    if sandbox.has_loopback {
        loopback::enter()?;
    }
    if sandbox.method == Method::Landlock {
        close_files(sandbox)?;
    }
    if sandbox.role != Role::Compiler {
        seccompiler::apply_filter(&filter(refused_calls(sandbox)?, libc::ENOSYS)?)?;
        // `fs::copy` sets the mode of the copy, and fails if it cannot. So this call only pretends.
        seccompiler::apply_filter(&filter([(libc::SYS_fchmod, Vec::new())].into(), 0)?)?;
    }
    Ok(())
}

fn close_files(sandbox: &Sandbox) -> Result<(), Failure> {
    let writing = AccessFs::from_all(NEWEST) & !(AccessFs::MakeChar | AccessFs::MakeBlock);
    let mut rules = Ruleset::default()
        .set_compatibility(CompatLevel::HardRequirement)
        .handle_access(AccessFs::from_all(ABI::V1))?
        .set_compatibility(CompatLevel::BestEffort)
        .handle_access(AccessFs::from_all(NEWEST))?
        .scope(Scope::from_all(NEWEST))?;
    if !sandbox.has_loopback {
        rules = rules.handle_access(AccessNet::from_all(NEWEST))?;
    }
    rules
        .create()?
        .add_rules(path_beneath_rules(
            &sandbox.readable,
            AccessFs::from_read(NEWEST),
        ))?
        .add_rules(path_beneath_rules(&sandbox.listable, AccessFs::ReadDir))?
        .add_rules(path_beneath_rules(&sandbox.writable, writing))?
        .add_rules(path_beneath_rules(
            &sandbox.fillable,
            writing & !AccessFs::RemoveFile,
        ))?
        .restrict_self()?;
    Ok(())
}

/// For each system call, the cases that a filter catches. None at all stands for every case.
type Calls = BTreeMap<i64, Vec<SeccompRule>>;

/// Sockets, reaching into other processes, changes to the owner or the mode of any file, and new
/// processes, less what `sandbox` needs.
fn refused_calls(sandbox: &Sandbox) -> Result<Calls, Failure> {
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
        libc::SYS_fallocate,
        libc::SYS_umask,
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
    if sandbox.role == Role::Test {
        rules.insert(libc::SYS_clone, vec![when(0, libc::CLONE_THREAD, 0)?]);
    } else if sandbox.method == Method::OtherUser || can_confine_signals() {
        // A test that starts a server must be able to stop it.
        rules.remove(&libc::SYS_kill);
    }
    if sandbox.has_loopback {
        let is_not = |family: i32| {
            SeccompCondition::new(0, SeccompCmpArgLen::Dword, SeccompCmpOp::Ne, family as u64)
        };
        let not_ip = SeccompRule::new(vec![is_not(libc::AF_INET)?, is_not(libc::AF_INET6)?])?;
        rules.insert(libc::SYS_socket, vec![not_ip]);
    }
    Ok(rules)
}

/// A filter under which `calls` do nothing, and give the error number `errno`.
fn filter(calls: Calls, errno: i32) -> Result<BpfProgram, Failure> {
    let (caught, architecture) = (
        SeccompAction::Errno(errno as u32),
        std::env::consts::ARCH.try_into()?,
    );
    Ok(SeccompFilter::new(calls, SeccompAction::Allow, caught, architecture)?.try_into()?)
}

/// A rule for calls in which the flags of `argument` that are in `mask` are `flags`.
fn when(argument: u8, mask: i32, flags: i32) -> Result<SeccompRule, Failure> {
    let masked = SeccompCmpOp::MaskedEq(mask as u64);
    let condition = SeccompCondition::new(argument, SeccompCmpArgLen::Dword, masked, flags as u64)?;
    Ok(SeccompRule::new(vec![condition])?)
}
