//! The paths in git's index, in versions 2 to 4 of its format (`gitformat-index` in git's manual).

use std::path::Path;

use crate::{paths, read};

/// The sources, links and submodules, sorted, as paths from the top of the work tree.
pub(super) struct Index(Vec<String>);

impl Index {
    /// An index that is missing tracks nothing, and a damaged one tracks what comes before the damage.
    pub fn read(own: &Path, common: &Path) -> Self {
        let config = read::text(&common.join("config")).unwrap_or_default().to_ascii_lowercase();
        let is_sha256 = |line: &str| line.contains("objectformat") && line.contains("sha256");
        let hash = if config.lines().any(is_sha256) { 32 } else { 20 };
        let mut names = Vec::new();
        let bytes = |name: &str| std::fs::read(own.join(name)).unwrap_or_default();
        // A split index keeps most entries in a second file, which its first extension names.
        if let Some(extensions) = entries(&bytes("index"), hash, &mut names)
            && let Some(shared) = extensions.strip_prefix(b"link").and_then(|e| e.get(4..4 + hash))
        {
            let shared: String = shared.iter().map(|byte| format!("{byte:02x}")).collect();
            entries(&bytes(&format!("sharedindex.{shared}")), hash, &mut names);
        }
        names.sort();
        Self(names)
    }

    /// Whether it has this path, or one under it.
    pub fn holds(&self, path: &str) -> bool {
        let first_from =
            |start: &str| self.0.get(self.0.partition_point(|name| name.as_str() < start));
        let folder = format!("{path}/");
        first_from(path).is_some_and(|name| name == path)
            || first_from(&folder).is_some_and(|name| name.starts_with(&folder))
    }
}

/// Adds the names of the entries, and gives the bytes after them.
fn entries<'a>(file: &'a [u8], hash: usize, names: &mut Vec<String>) -> Option<&'a [u8]> {
    const REGULAR_FILE: u32 = 0b1000;
    const HAS_MORE_FLAGS: u8 = 0x40;
    let number = |at: usize| Some(u32::from_be_bytes(*file.get(at..)?.first_chunk()?));
    let version =
        number(4).filter(|version| file.starts_with(b"DIRC") && matches!(version, 2..=4))?;
    let (mut at, mut name) = (12, Vec::new());
    for _ in 0..number(8)? {
        // Ten numbers, of which the seventh is the mode; the hash; two or four bytes of flags; the name.
        let (start, kind) = (at, number(at + 24)? >> 12);
        at += 40 + hash;
        at += if file.get(at)? & HAS_MORE_FLAGS == 0 { 2 } else { 4 };
        // Version 4 says how much of the name before it to drop, and has no padding.
        let dropped = if version == 4 { varint(file, &mut at)? } else { name.len() };
        name.truncate(name.len().checked_sub(dropped)?);
        let rest = std::ffi::CStr::from_bytes_until_nul(file.get(at..)?).ok()?.to_bytes();
        name.extend_from_slice(rest);
        at += rest.len() + 1;
        if version < 4 {
            at = start + (at - start).next_multiple_of(8);
        }
        let name = String::from_utf8_lossy(&name);
        if kind != REGULAR_FILE || paths::language(Path::new(&*name)).is_some() {
            names.push(name.into_owned());
        }
    }
    file.get(at..)
}

fn varint(file: &[u8], at: &mut usize) -> Option<usize> {
    let mut value = 0usize;
    loop {
        let byte = *file.get(*at)?;
        *at += 1;
        value |= usize::from(byte & 0x7f);
        if byte < 0x80 {
            return Some(value);
        }
        value = value.checked_add(1)?.checked_mul(0x80)?;
    }
}
