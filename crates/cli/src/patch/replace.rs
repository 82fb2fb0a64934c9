//! Replacing a file at once, so that all but its contents stays as it was.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

/// A link stays a link, and the file that it leads to is replaced.
pub fn replace_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let path = path.canonicalize()?;
    let old = path.metadata()?;
    if !old.is_file() {
        return Err(io::Error::other("this is not a regular file"));
    }
    // A rename needs no right to the file itself, and root may open any.
    if old.permissions().readonly() || File::options().append(true).open(&path).is_err() {
        return Err(io::Error::other("it is read-only"));
    }
    #[cfg(unix)]
    let _signals_wait = unix::HeldSignals::new()?;
    let mut new = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(&path))?;
    new.write_all(bytes)?;
    #[cfg(unix)]
    unix::copy_access(&path, &old, new.as_file())?;
    new.as_file().set_permissions(old.permissions())?;
    new.as_file().sync_all()?;
    new.persist(path)?;
    Ok(())
}

#[cfg(unix)]
mod unix {
    use std::fs::{File, Metadata};
    use std::io;
    use std::os::unix::fs::{MetadataExt, fchown};
    use std::path::Path;

    use nix::sys::signal::{SigSet, SigmaskHow, Signal};
    use xattr::FileExt;

    /// While it lives, a signal to end waits, so that no temporary copy is left behind.
    pub struct HeldSignals(SigSet);

    impl HeldSignals {
        pub fn new() -> io::Result<Self> {
            let ending = SigSet::from_iter([Signal::SIGINT, Signal::SIGTERM, Signal::SIGHUP, Signal::SIGQUIT]);
            Ok(Self(ending.thread_swap_mask(SigmaskHow::SIG_BLOCK)?))
        }
    }

    impl Drop for HeldSignals {
        fn drop(&mut self) {
            _ = self.0.thread_set_mask();
        }
    }

    /// The owner, the group and the extended attributes, among which is the ACL.
    pub fn copy_access(path: &Path, old: &Metadata, new: &File) -> io::Result<()> {
        let explain = |what: &str, error: io::Error| io::Error::other(format!("its {what} cannot be kept: {error}"));
        // Only root may give a file away. For others it becomes theirs, as with any editor that renames.
        fchown(new, Some(old.uid()), Some(old.gid()))
            .or_else(|_| fchown(new, None, Some(old.gid())))
            .map_err(|error| explain("group", error))?;
        match copy_attributes(path, new) {
            Err(error) if error.kind() != io::ErrorKind::Unsupported => Err(explain("extended attributes", error)),
            _ => Ok(()),
        }
    }

    fn copy_attributes(path: &Path, new: &File) -> io::Result<()> {
        // The new file may have inherited an ACL from its folder.
        for name in xattr::list(path)?.chain(new.list_xattr()?) {
            match xattr::get(path, &name)? {
                value if value == new.get_xattr(&name)? => {}
                Some(value) => new.set_xattr(&name, &value)?,
                None => new.remove_xattr(&name)?,
            }
        }
        Ok(())
    }
}
