//! The paths of items and imports, with their wildcards.

use std::path::{Path, PathBuf};

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use percent_encoding::percent_decode_str;
use rustc_hash::FxHashMap;

use super::locator::{Locator, join};
use crate::{paths, walk};

/// `..\Shared\**\*.cs` is the base `..\Shared` and the wildcards `**/*.cs`.
pub(super) struct Pattern {
    base: PathBuf,
    /// Empty for the path of one file.
    wildcards: String,
}

/// A file that a pattern names.
pub(super) struct Match {
    pub path: PathBuf,
    /// The full path in the pattern's own spelling, which is what other patterns are held against.
    pub identity: String,
}

impl Pattern {
    pub fn new(folder: &Path, written: &str) -> Self {
        let text = percent_decode_str(written).decode_utf8_lossy().replace('\\', "/");
        let start = |first| text[..first].rfind('/').map_or(0, |slash| slash + 1);
        let (base, rest) = text.split_at(text.find(['*', '?']).map_or(text.len(), start));
        let names: Vec<_> = rest.split('/').filter(|name| !matches!(*name, "" | ".")).collect();
        // MSBuild takes `**.cs` for a plain name, so it names no file.
        if names.iter().any(|&name| name.contains("**") && name != "**") {
            return Self { base: join(folder, &text), wildcards: String::new() };
        }
        let names: Vec<_> =
            names.iter().map(|&name| if name == "*.*" { "*" } else { name }).collect();
        let last = if names.last() == Some(&"**") { "/*" } else { "" };
        Self { base: join(folder, base), wildcards: names.join("/") + last }
    }

    /// The files that it names among those that `list` gives for its base. `None` if the base does not exist.
    pub fn find<I: IntoIterator<Item = PathBuf>>(
        &self,
        locator: &mut Locator,
        list: impl FnOnce(&Path) -> I,
    ) -> Option<Vec<Match>> {
        let base = Some(locator.find(&self.base)).filter(|base| base.exists())?;
        if self.wildcards.is_empty() {
            return Some(vec![Match { path: base, identity: self.text("") }]);
        }
        let wildcards = self.wildcards.to_lowercase();
        let found = list(&base).into_iter().filter_map(|path| {
            let rest = paths::with_slashes(path.strip_prefix(&base).ok()?);
            let identity = self.text(&rest);
            matches(&wildcards, &rest.to_lowercase()).then_some(Match { path, identity })
        });
        Some(found.collect())
    }

    /// The files of any kind that it names, sorted.
    pub fn files(&self, locator: &mut Locator) -> Option<Vec<PathBuf>> {
        let depth = (!self.wildcards.contains("**")).then(|| self.wildcards.split('/').count());
        let found = self.find(locator, |base| walk::any_files(base, depth).collect::<Vec<_>>())?;
        let mut files: Vec<_> = found.into_iter().map(|m| m.path).filter(|p| p.is_file()).collect();
        paths::sort(&mut files);
        Some(files)
    }

    /// As a full path, for a [`PatternSet`].
    pub fn full(&self) -> String {
        self.text(&self.wildcards)
    }

    fn text(&self, rest: &str) -> String {
        let path = if rest.is_empty() { &self.base } else { &self.base.join(rest) };
        paths::with_slashes(path)
    }
}

/// Many patterns, of which a path meets only those whose rarest piece of plain text it holds.
pub(super) struct PatternSet {
    patterns: Vec<String>,
    pieces: AhoCorasick,
}

impl PatternSet {
    pub fn new(patterns: Vec<String>) -> Self {
        let pieces = |pattern| str::split(pattern, ['*', '?']).filter(|piece| !piece.is_empty());
        let mut uses: FxHashMap<&str, usize> = FxHashMap::default();
        for piece in patterns.iter().flat_map(|pattern| pieces(pattern)) {
            *uses.entry(piece).or_default() += 1;
        }
        let rarest =
            patterns.iter().map(|p| pieces(p).min_by_key(|piece| uses[piece]).unwrap_or("/"));
        let pieces = AhoCorasick::builder()
            .kind(Some(AhoCorasickKind::NoncontiguousNFA))
            .build(rarest)
            .expect("a project is smaller than the automaton's limits");
        Self { patterns, pieces }
    }

    /// The indexes of the patterns that match.
    pub fn matching<'a>(&'a self, path: &'a str) -> impl Iterator<Item = usize> + 'a {
        let candidates = self.pieces.find_overlapping_iter(path).map(|m| m.pattern().as_usize());
        candidates.filter(move |&index| matches(&self.patterns[index], path))
    }
}

fn matches(pattern: &str, path: &str) -> bool {
    let name_matches = |pattern: &str, name: &str| {
        !pattern.contains("**")
            && fits(pattern.chars(), name.chars(), '*', |wanted, found| {
                wanted == '?' || wanted == found
            })
    };
    fits(pattern.split('/'), path.split('/'), "**", name_matches)
}

/// Whether the items fit a pattern in which `any` stands for any number of them.
fn fits<T: PartialEq, I: Iterator<Item = T> + Clone>(
    mut pattern: I,
    mut items: I,
    any: T,
    same: impl Fn(T, T) -> bool,
) -> bool {
    // After the latest `any`, with the items that it has not taken yet.
    let mut retry = None;
    loop {
        let fitted = match pattern.next() {
            Some(wanted) if wanted == any => {
                retry = Some((pattern.clone(), items.clone()));
                true
            }
            Some(wanted) => items.next().is_some_and(|found| same(wanted, found)),
            None if items.next().is_none() => return true,
            None => false,
        };
        if !fitted {
            let Some((rest, left)) = &mut retry else { return false };
            if left.next().is_none() {
                return false;
            }
            (pattern, items) = (rest.clone(), left.clone());
        }
    }
}
