//! Text to bytes, and bytes to disk. A file is replaced whole or not at all.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use caplint_rules::Edit;
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use crate::{metadata, paths};

/// `bytes` after edits to `text`, which is how they [read](crate::read::decode). Only the bytes of an edit are
/// encoded anew, so the others survive whatever their encoding. Bytes that are not valid in a code page can put an
/// edit in the wrong place, so the caller reads the result back.
pub(crate) fn splice(
    bytes: &[u8],
    encoding: &'static Encoding,
    text: &str,
    edits: &[&Edit],
) -> Option<Vec<u8>> {
    let mark = Encoding::for_bom(bytes).map_or(0, |(_, length)| length);
    let encode = |text: &str| -> Vec<u8> {
        match encoding {
            _ if encoding == UTF_16BE => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            _ if encoding == UTF_16LE => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            _ => encoding.encode(text).0.into_owned(),
        }
    };
    // The size of each character on disk. One U+FFFD stands for a run of bytes that are no UTF-8.
    let mut widths = bytes[mark..].utf8_chunks().flat_map(|chunk| {
        let invalid = Some(chunk.invalid().len()).filter(|&length| length > 0);
        chunk.valid().chars().map(char::len_utf8).chain(invalid)
    });
    let mut width_of = |part: &str| match encoding == UTF_8 {
        true => widths.by_ref().take(part.chars().count()).sum(),
        false => encode(part).len(),
    };
    let (mut result, mut at, mut done) = (bytes[..mark].to_vec(), mark, 0);
    for edit in edits {
        let kept = width_of(&text[done..edit.span.start as usize]);
        result.extend(bytes.get(at..at + kept)?);
        result.extend(encode(&edit.text));
        at += kept + width_of(edit.span.of(text));
        done = edit.span.end as usize;
    }
    result.extend(bytes.get(at..)?);
    Some(result)
}

/// Makes `bytes` the content of a file, or of the file that a link leads to, with its [metadata] as it was.
/// `confirm` has the last word, when only the renaming is left to do.
pub(crate) fn replace(
    path: &Path,
    bytes: &[u8],
    confirm: impl FnOnce() -> io::Result<()>,
) -> io::Result<()> {
    let target = dunce::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let old = target.metadata().ok();
    if old.as_ref().is_some_and(|old| old.permissions().readonly()) {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only"));
    }
    // Made as any other new file would be, not private as temporary files are.
    let mut file = tempfile::Builder::new()
        .prefix(".caplint-")
        .suffix(".tmp")
        .make_in(paths::folder(&target), |path| File::create_new(path))?;
    if old.is_some() {
        metadata::copy(&target, &file)?;
    }
    file.as_file_mut().write_all(bytes)?;
    file.as_file().sync_all()?;
    confirm()?;
    metadata::swap(file, &target)
}
