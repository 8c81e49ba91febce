//! Bytes to text. Sources, projects, settings and baselines are all read here.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use encoding_rs::{Encoding, UTF_8};

use crate::Problem;

/// The largest file that is read, in bytes.
pub const SIZE_LIMIT: u64 = 32 << 20;

/// How much of a text is searched for NUL, which marks a binary file.
const BINARY_PROBE: usize = 1024;

pub fn text(path: &Path) -> Result<String, Problem> {
    text_in(path, UTF_8)
}

pub(crate) fn text_in(path: &Path, encoding: &'static Encoding) -> Result<String, Problem> {
    decode(path, &bytes(path)?, encoding)
}

pub fn bytes(path: &Path) -> Result<Vec<u8>, Problem> {
    let failed = |error| Problem::error(path, error);
    let metadata = path.metadata().map_err(failed)?;
    // Opening a pipe or a device could block for ever.
    if !metadata.is_file() {
        return Err(Problem::error(path, "not a regular file"));
    }
    within_limit(path, metadata.len())?;
    bytes_from(path, File::open(path).map_err(failed)?, metadata.len() as usize)
}

/// `path` only names the input in errors.
pub fn bytes_from(path: &Path, input: impl Read, expected_size: usize) -> Result<Vec<u8>, Problem> {
    let mut bytes = Vec::with_capacity(expected_size + 1);
    input
        .take(SIZE_LIMIT + 1)
        .read_to_end(&mut bytes)
        .map_err(|error| Problem::error(path, error))?;
    within_limit(path, bytes.len() as u64)?;
    Ok(bytes)
}

/// Whether a source file reads the same whatever encoding is declared, so that its settings need no look.
pub(crate) fn is_unambiguous(bytes: &[u8]) -> bool {
    Encoding::for_bom(bytes).is_some() || bytes.is_ascii() && !has_nul(bytes)
}

fn has_nul(bytes: &[u8]) -> bool {
    bytes[..bytes.len().min(BINARY_PROBE)].contains(&0)
}

/// A byte order mark goes before `encoding`, as it does for the compiler. Bytes that are not valid become U+FFFD.
pub(crate) fn decode(
    path: &Path,
    bytes: &[u8],
    encoding: &'static Encoding,
) -> Result<String, Problem> {
    let (text, _, _) = encoding.decode(bytes);
    if has_nul(text.as_bytes()) {
        return Err(Problem::error(
            path,
            "not text: it holds NUL bytes (binary, or UTF-16 with no byte order mark)",
        ));
    }
    Ok(text.into_owned())
}

fn within_limit(path: &Path, size: u64) -> Result<(), Problem> {
    if size > SIZE_LIMIT {
        return Err(Problem::error(
            path,
            format!("not read: over the file size limit of {} MiB", SIZE_LIMIT >> 20),
        ));
    }
    Ok(())
}

/// The lines of a text with their numbers, however they end.
pub(crate) fn lines(text: &str) -> impl Iterator<Item = (u32, &str)> {
    let index = caplint_syntax::LineIndex::new(text);
    (1..).map_while(move |number| Some((number, index.line(number)?.of(text))))
}
