//! Moves this process into a network namespace that has nothing but a loopback device.

use std::{fs, io};

use nix::sched::{CloneFlags, unshare};
use rustix::net::{AddressFamily, RecvFlags, SendFlags, SocketType, recv, send, socket};
use rustix::process::{getegid, geteuid};

/// The number of the loopback device in a new namespace.
const DEVICE: i32 = 1;

pub(super) fn enter() -> io::Result<()> {
    // Only root may make a network directly. Anyone else needs a user namespace to own it.
    if unshare(CloneFlags::CLONE_NEWNET).is_err() {
        let (user, group) = (geteuid().as_raw(), getegid().as_raw());
        unshare(CloneFlags::CLONE_NEWUSER | CloneFlags::CLONE_NEWNET)?;
        fs::write("/proc/self/setgroups", "deny")?;
        fs::write("/proc/self/uid_map", format!("{user} {user} 1"))?;
        fs::write("/proc/self/gid_map", format!("{group} {group} 1"))?;
    }
    switch_on()
}

/// Does what `ip link set lo up` does, by one netlink message: a `nlmsghdr`, then an `ifinfomsg`.
fn switch_on() -> io::Result<()> {
    const LENGTH: u32 = 32;
    const HEADER_LENGTH: usize = 16;

    let flags = (libc::NLM_F_REQUEST | libc::NLM_F_ACK) as u16;
    let up = (libc::IFF_UP as u32).to_ne_bytes();
    let header = [
        &LENGTH.to_ne_bytes()[..],
        &libc::RTM_NEWLINK.to_ne_bytes(),
        &flags.to_ne_bytes(),
        &[0; 8],
    ];
    let link = [&[0; 4][..], &DEVICE.to_ne_bytes(), &up, &up];
    let kernel = socket(AddressFamily::NETLINK, SocketType::RAW, None)?;
    send(
        &kernel,
        &[header.concat(), link.concat()].concat(),
        SendFlags::empty(),
    )?;

    let mut answer = [0; 128];
    recv(&kernel, &mut answer, RecvFlags::empty())?;
    let code = answer[HEADER_LENGTH..]
        .first_chunk()
        .expect("the buffer is longer");
    match i32::from_ne_bytes(*code) {
        0 => Ok(()),
        code => Err(io::Error::from_raw_os_error(-code)),
    }
}
