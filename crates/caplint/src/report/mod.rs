//! A run in each output format. This module turns spans into places and writes the summary; each format has a file.

mod blocks;
mod clip;
mod concise;
mod excerpt;
mod fingerprint;
mod full;
mod github;
mod gitlab;
mod html;
mod json;
mod sarif;

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use caplint_syntax::{LineIndex, Span};
use caplint_workspace::{CheckedFile, Diagnostic, Run, paths};
use serde::Serialize;

pub use self::clip::clip;
use crate::terminal;

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// The source of each finding, with labels and the repair
    #[default]
    Full,
    /// One line for each finding, as MSBuild prints warnings
    Concise,
    /// One JSON document
    Json,
    /// SARIF 2.1.0, for code scanning
    Sarif,
    /// Workflow commands, which annotate a pull request in GitHub Actions
    Github,
    /// A GitLab Code Quality report
    Gitlab,
    /// One page with a filter, to hand to a team
    Html,
}

pub struct Report<'a> {
    run: &'a Run,
    /// What paths are relative to; empty when they are absolute.
    base: PathBuf,
    /// Only the files of which there is something to say.
    files: Vec<File<'a>>,
}

struct File<'a> {
    checked: &'a CheckedFile,
    path: String,
    lines: LineIndex<'a>,
}

/// The end is exclusive. Columns count UTF-16 units.
#[derive(Clone, Copy, Serialize)]
struct Region {
    line: u32,
    column: u32,
    end_line: u32,
    end_column: u32,
}

/// A remark on a place that is no finding.
#[derive(Serialize)]
struct Notice<'a> {
    path: &'a str,
    #[serde(flatten)]
    region: Region,
    message: String,
}

impl File<'_> {
    fn region(&self, span: Span) -> Region {
        let (start, end) = (self.lines.position(span.start), self.lines.position(span.end));
        Region {
            line: start.line,
            column: start.column,
            end_line: end.line,
            end_column: end.column,
        }
    }

    fn notice(&self, span: Span, message: String) -> Notice<'_> {
        Notice { path: &self.path, region: self.region(span), message }
    }
}

impl<'a> Report<'a> {
    pub fn new(run: &'a Run, absolute_paths: bool) -> Self {
        let base = if absolute_paths { Path::new("") } else { terminal::working_folder() };
        let quiet = |file: &CheckedFile| {
            file.diagnostics.is_empty()
                && file.skipped.is_empty()
                && file.unused_suppressions.is_empty()
        };
        let files = run.files.iter().filter(|file| !quiet(file)).map(|checked| File {
            checked,
            path: paths::relative(&checked.path, base),
            lines: LineIndex::new(checked.source.text()),
        });
        Self { run, base: base.to_owned(), files: files.collect() }
    }

    /// The findings on stdout, then the trouble and the summary on stderr.
    pub fn print(&self, format: Format) -> anyhow::Result<()> {
        let mut unused = self.unused_suppressions().map(|notice| concise::notice(&notice));
        terminal::print(|out| {
            match format {
                Format::Full => full::write(self, out)?,
                Format::Concise => concise::write(self, out)?,
                Format::Json => return json::write(self, out),
                Format::Sarif => return sarif::write(self, out),
                Format::Github => return github::write(self, out),
                Format::Gitlab => return gitlab::write(self, out),
                Format::Html => return html::write(self, out),
            }
            unused.try_for_each(|line| writeln!(out, "{line}"))
        })?;
        // A format that programs read has no room for plain lines.
        if !matches!(format, Format::Full | Format::Concise) {
            unused.for_each(|line| terminal::tell(&line));
        }
        self.tell_problems();
        self.summary().for_each(|line| terminal::tell(&line));
        Ok(())
    }

    pub fn tell_problems(&self) {
        for problem in &self.run.problems {
            terminal::complain(problem.level, &problem.describe(&self.base));
        }
    }

    fn diagnostics(&self) -> impl Iterator<Item = (&File<'a>, &'a Diagnostic)> {
        self.files.iter().flat_map(|file| {
            file.checked.diagnostics.iter().map(move |diagnostic| (file, diagnostic))
        })
    }

    fn unparsed(&self) -> impl Iterator<Item = Notice<'_>> {
        self.files.iter().flat_map(|file| {
            let members = file.checked.skipped.iter();
            members
                .map(|member| file.notice(member.span, format!("passed over: {}", member.reason)))
        })
    }

    fn unused_suppressions(&self) -> impl Iterator<Item = Notice<'_>> {
        self.files.iter().flat_map(|file| {
            let marks = file.checked.unused_suppressions.iter();
            marks.map(|mark| {
                file.notice(
                    mark.span,
                    format!("the suppression of {} silences no finding", mark.name),
                )
            })
        })
    }

    fn suppressed(&self) -> usize {
        self.run.files.iter().map(|file| file.suppressed).sum()
    }

    fn unsafe_fixes(&self) -> usize {
        let fixes = self.diagnostics().filter_map(|(_, found)| found.finding.fix.as_ref());
        fixes.filter(|fix| !fix.is_safe()).count()
    }

    /// How many of the findings have an unsafe repair, if any has.
    pub fn unsafe_fixes_hint(&self) -> Option<String> {
        let number = Some(self.unsafe_fixes()).filter(|&number| number > 0)?;
        Some(format!("`--fix --unsafe-fixes` would make {}.", count(number, "unsafe repair")))
    }

    fn summary(&self) -> impl Iterator<Item = String> {
        std::iter::once(self.totals()).chain(self.unsafe_fixes_hint())
    }

    fn totals(&self) -> String {
        let (run, unparsed, unused) =
            (self.run, self.unparsed().count(), self.unused_suppressions().count());
        let extras = [
            (self.suppressed(), format!("{} suppressed", self.suppressed())),
            (run.baselined, format!("{} in the baseline", run.baselined)),
            (unused, count(unused, "unused suppression")),
            (unparsed, format!("{} passed over", count(unparsed, "place"))),
            (run.generated, format!("{} skipped", count(run.generated, "generated file"))),
            (run.excluded, format!("{} excluded by settings", count(run.excluded, "file"))),
        ];
        let extras: Vec<_> =
            extras.into_iter().filter(|(number, _)| *number > 0).map(|(_, text)| text).collect();
        let extras =
            if extras.is_empty() { String::new() } else { format!(" ({})", extras.join(", ")) };
        format!(
            "Checked {}: {}{extras}.",
            count(run.files.len(), "file"),
            count(self.diagnostics().count(), "finding")
        )
    }
}

pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// JSON escapes the C0 controls only; the others would reach a terminal raw.
pub fn write_json(out: &mut dyn Write, document: &impl Serialize) -> io::Result<()> {
    let text = serde_json::to_string_pretty(document)?;
    let mut written = 0;
    for (at, control) in text.char_indices().filter(|&(_, c)| c >= '\x7f' && c.is_control()) {
        write!(out, "{}\\u{:04x}", &text[written..at], u32::from(control))?;
        written = at + control.len_utf8();
    }
    writeln!(out, "{}", &text[written..])
}
