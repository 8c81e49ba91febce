//! Applies fixes: first in memory, until none is left, and only then on disk.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use caplint_rules::{Edit, Fix, apply_edits, merge_fixes};
use caplint_syntax::{SourceFile, Span};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use rayon::prelude::*;

use crate::problem::confine;
use crate::{Baseline, CheckedFile, Problem, Run, Workspace, read, write};

/// A fix can uncover another, or have to wait for one. This many rounds without an end are a bug.
const MAX_ROUNDS: usize = 20;

/// The new content of one file.
pub struct Repair {
    pub path: PathBuf,
    pub before: Vec<u8>,
    pub after: Vec<u8>,
    /// How many findings it cures.
    pub findings: usize,
    encoding: &'static Encoding,
}

impl Repair {
    pub fn is_utf16(&self) -> bool {
        [UTF_16LE, UTF_16BE].contains(&self.encoding)
    }

    /// The text of `before` or `after`.
    pub fn text_of(&self, bytes: &[u8]) -> Result<String, Problem> {
        read::decode(&self.path, bytes, self.encoding)
    }

    /// Replaces the file, unless it has changed since it was read.
    fn write(&self) -> Result<(), Problem> {
        let is_unchanged = || match std::fs::read(&self.path)? {
            // The second holds for a file that has just been repaired through another link.
            now if now == self.before || now == self.after => Ok(()),
            _ => Err(io::Error::other(CHANGED)),
        };
        write::replace(&self.path, &self.after, is_unchanged).map_err(|e| refusal(&self.path, e))
    }
}

const CHANGED: &str = "the file changed while it was being checked";

fn refusal(path: &Path, reason: impl std::fmt::Display) -> Problem {
    Problem::error(path, format!("not repaired: {reason}"))
}

impl Workspace {
    /// Applies the fixes of `run`, a check of `files`, in memory. Gives the repairs, and the check of the result.
    pub fn repair(
        &mut self,
        files: &[PathBuf],
        known: Option<&Baseline>,
        mut run: Run,
    ) -> (Vec<Repair>, Run) {
        let mut repairs = BTreeMap::new();
        let mut refused = BTreeMap::new();
        for round in 0..=MAX_ROUNDS {
            let has_fix = |file: &&CheckedFile| {
                self.fixes(file).next().is_some() && !refused.contains_key(&file.path)
            };
            let work: Vec<_> = run
                .files
                .iter()
                .filter(has_fix)
                .map(|file| (file, repairs.remove(&file.path)))
                .collect();
            if work.is_empty() {
                break;
            }
            let advance = |(file, earlier): (&CheckedFile, Option<Repair>)| match round {
                MAX_ROUNDS => {
                    Err(refusal(&file.path, "a bug in caplint: its fixes do not come to an end"))
                }
                _ => confine(&file.path, || self.advance(file, earlier))?,
            };
            let results: Vec<_> = self.pool.install(|| work.into_par_iter().map(advance).collect());
            for result in results {
                match result {
                    Ok((repair, source)) => {
                        self.set_source(&repair.path, source);
                        repairs.insert(repair.path.clone(), repair);
                    }
                    Err(problem) => _ = refused.insert(problem.path.clone(), problem),
                }
            }
            run = self.check_again(files, known, run);
        }
        let run = self.undo(refused.into_values().collect(), files, known, run);
        (repairs.into_values().collect(), run)
    }

    /// Writes repairs to disk, and keeps those that were written. `run` is brought in line.
    pub fn write_repairs(
        &mut self,
        repairs: &mut Vec<Repair>,
        files: &[PathBuf],
        known: Option<&Baseline>,
        run: Run,
    ) -> Run {
        let failed: Vec<_> = self
            .pool
            .install(|| repairs.par_iter().filter_map(|repair| repair.write().err()).collect());
        repairs.retain(|repair| {
            failed.binary_search_by(|problem| problem.path.cmp(&repair.path)).is_err()
        });
        self.undo(failed, files, known, run)
    }

    /// The fixes of the grades that were asked for.
    fn fixes<'a>(&self, file: &'a CheckedFile) -> impl Iterator<Item = &'a Fix> {
        let fixes = file.diagnostics.iter().filter_map(|found| found.finding.fix.as_ref());
        fixes.filter(|fix| fix.is_safe() || self.overrides.unsafe_fixes)
    }

    /// One round of fixes on top of the earlier ones.
    fn advance(
        &self,
        file: &CheckedFile,
        earlier: Option<Repair>,
    ) -> Result<(Repair, SourceFile), Problem> {
        let (path, text) = (&file.path, file.source.text());
        let mut repair = match earlier {
            Some(repair) => repair,
            None => {
                let (before, declared) = match self.is_unsaved(path) {
                    true => (text.into(), None),
                    false => (read::bytes(path)?, self.on_disk[path.as_os_str()].declared),
                };
                let marked = Encoding::for_bom(&before).map(|(encoding, _)| encoding);
                let encoding = marked.or(declared).unwrap_or(UTF_8);
                Repair { path: path.clone(), after: before.clone(), before, findings: 0, encoding }
            }
        };
        if repair.text_of(&repair.after)? != text {
            return Err(refusal(path, CHANGED));
        }
        let (edits, findings) = merge_fixes(self.fixes(file));
        if edits.iter().any(|edit| edit.text.contains(char::REPLACEMENT_CHARACTER)) {
            return Err(refusal(path, "a variable's name is in an unknown encoding"));
        }
        let source = SourceFile::new(apply_edits(text, &edits), file.source.language());
        if !still_parses(&file.source, &source, &edits) {
            return Err(refusal(path, "a bug in caplint: the result would not parse"));
        }
        repair.after = write::splice(&repair.after, repair.encoding, text, &edits)
            .filter(|after| repair.text_of(after).is_ok_and(|text| text == source.text()))
            .ok_or_else(|| refusal(path, format!("it is not valid {}", repair.encoding.name())))?;
        repair.findings += findings;
        Ok((repair, source))
    }

    /// Goes back to the disk for the files that have these problems.
    fn undo(
        &mut self,
        problems: Vec<Problem>,
        files: &[PathBuf],
        known: Option<&Baseline>,
        run: Run,
    ) -> Run {
        if problems.is_empty() {
            return run;
        }
        problems.iter().filter(|p| p.path.exists()).for_each(|problem| self.revert(&problem.path));
        self.problems.extend(problems);
        self.check_again(files, known, run)
    }

    fn check_again(&mut self, files: &[PathBuf], known: Option<&Baseline>, last: Run) -> Run {
        self.problems.extend(last.problems);
        let mut run = self.check(files, &());
        known.inspect(|known| known.apply(&mut run));
        run
    }
}

/// Whether the file has the same members as before, and each that differs parses if it used to.
fn still_parses(old: &SourceFile, new: &SourceFile, edits: &[&Edit]) -> bool {
    let (before, after) = (&old.outline().members, &new.outline().members);
    let is_edited = |span: Span| {
        let first = edits.partition_point(|edit| edit.span.end < span.start);
        edits.get(first).is_some_and(|edit| edit.span.start <= span.end)
    };
    let is_broken = |file: &SourceFile| file.razor().is_some_and(|razor| razor.error.is_some());
    before.len() == after.len()
        && is_broken(old) == is_broken(new)
        && (before.iter().zip(after)).all(|(was, is)| {
            !is_edited(old.to_text(was.span)) || new.parse(is).is_ok() || old.parse(was).is_err()
        })
}
