//! Makes glibc hand freed memory back. Left alone it keeps as much again as a million files need.

#![allow(unsafe_code, reason = "glibc has no other interface for this")]

/// Stops glibc from raising, with each large block that is freed, the size up to which it keeps such blocks.
pub fn configure() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: these take no pointers, and set only the allocator's own parameters.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, 2 << 20);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 4 << 20);
    }
}

/// For after work that freed many small blocks.
pub fn release_unused() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: it touches only memory that is free.
    unsafe {
        libc::malloc_trim(0);
    }
}
