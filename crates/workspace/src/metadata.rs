//! Puts a new file in the place of an old one, with the old one's owner, mode, ACL and extended attributes.

use std::io;
use std::path::Path;

use tempfile::NamedTempFile;

/// Gives `new` what `old` has. It comes before the content, which a wider mode would give away.
#[cfg(unix)]
pub(crate) fn copy(old: &Path, new: &NamedTempFile) -> io::Result<()> {
    use std::os::unix::fs::{MetadataExt, fchown};

    let metadata = old.metadata()?;
    // Any member of the group may keep it; only root may keep another user as the owner.
    fchown(new.as_file(), None, Some(metadata.gid())).ok();
    fchown(new.as_file(), Some(metadata.uid()), None).ok();
    copy_extended_attributes(old, new.path())?;
    #[cfg(target_os = "macos")]
    exacl::setfacl(&[new.path()], &exacl::getfacl(old, None)?, None)?;
    new.as_file().set_permissions(metadata.permissions())
}

/// Linux keeps the ACL among them.
#[cfg(unix)]
fn copy_extended_attributes(old: &Path, new: &Path) -> io::Result<()> {
    let names = |path| match xattr::list(path) {
        Err(error) if error.kind() == io::ErrorKind::Unsupported => Ok(Vec::new()),
        names => names.map(Vec::from_iter),
    };
    // The new file may have inherited an ACL from its folder.
    for name in [names(new)?, names(old)?].concat() {
        let outcome = match xattr::get(old, &name)? {
            value if value == xattr::get(new, &name)? => Ok(()),
            Some(value) => xattr::set(new, &name, &value),
            None => xattr::remove(new, &name),
        };
        // The system labels each file by itself, and may let nobody else do so.
        let is_label = |prefix| name.as_encoded_bytes().starts_with(str::as_bytes(prefix));
        if !["security.", "com.apple."].into_iter().any(is_label) {
            let describe = |error| format!("cannot keep `{}`: {error}", name.display());
            outcome.map_err(|error| io::Error::other(describe(error)))?;
        }
    }
    Ok(())
}

#[cfg(unix)]
pub(crate) fn swap(new: NamedTempFile, old: &Path) -> io::Result<()> {
    Ok(new.persist(old).map(drop)?)
}

/// On Windows, [`swap`] does this.
#[cfg(windows)]
pub(crate) fn copy(_old: &Path, _new: &NamedTempFile) -> io::Result<()> {
    Ok(())
}

/// `ReplaceFileW` carries over the ACL, the attributes and the alternate data streams.
#[cfg(windows)]
pub(crate) fn swap(new: NamedTempFile, old: &Path) -> io::Result<()> {
    // It wants the new file closed, and a long path in its verbatim form.
    let mut new = new.into_temp_path();
    if let Ok(existing) = old.canonicalize() {
        let replacement = new.canonicalize()?;
        let (Some(existing), Some(replacement)) = (existing.to_str(), replacement.to_str()) else {
            return Err(io::Error::other("the path is not valid Unicode"));
        };
        match winsafe::ReplaceFile(existing, replacement, None, Default::default()) {
            Ok(()) => return Ok(()),
            Err(code) if old.exists() => {
                return Err(io::Error::from_raw_os_error(code.raw() as i32));
            }
            // It can fail after it has removed the old file. The new one is then all that is left.
            Err(_) => new.disable_cleanup(true),
        }
    }
    Ok(new.persist(old)?)
}
