//! How to hear of changes to files.

use notify::RecursiveMode;

/// Linux watches one folder at a time. macOS watches whole trees, and restarts its event stream for each new watch.
pub const WATCH_MODE: RecursiveMode = if cfg!(target_os = "macos") {
    RecursiveMode::Recursive
} else {
    RecursiveMode::NonRecursive
};

/// Whether other machines can change this folder without the kernel's knowledge.
#[cfg(target_os = "linux")]
pub fn is_remote(path: &str) -> bool {
    const NFS: u32 = 0x6969;
    const SMB2: u32 = 0xfe53_4d42;
    const CIFS: u32 = 0xff53_4d42;
    const NINE_P: u32 = 0x0102_1997;
    const FUSE: u32 = 0x6573_5546;
    const CEPH: u32 = 0x00c3_6400;
    const LUSTRE: u32 = 0x0bd0_0bd0;
    rustix::fs::statfs(path).is_ok_and(|found| {
        [NFS, SMB2, CIFS, NINE_P, FUSE, CEPH, LUSTRE].contains(&(found.f_type as u32))
    })
}

/// It is not known here, so polling starts with the first change that comes without an event.
#[cfg(not(target_os = "linux"))]
pub fn is_remote(_path: &str) -> bool {
    false
}
