//! `caplint check --fix` and `--diff`.

use std::borrow::Cow;
use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;

use caplint_workspace::{Baseline, Repair, Run, Workspace, paths};
use similar::TextDiff;

use crate::report::{Report, count};
use crate::{Status, terminal};

#[derive(clap::Args)]
#[group(skip)]
pub struct Arguments {
    /// Make the safe repairs, and report the findings that are left
    #[arg(long, conflicts_with_all = ["write_baseline"], help_heading = "Repairs")]
    pub fix: bool,
    /// Print what --fix would change as a unified diff, and change nothing
    #[arg(long, conflicts_with_all = ["write_baseline", "format"], help_heading = "Repairs")]
    pub diff: bool,
    /// With --fix or --diff, also make the repairs that may change what the author meant
    #[arg(long, help_heading = "Repairs")]
    pub unsafe_fixes: bool,
}

/// Repairs the files, and gives what is left to report.
pub fn write(
    workspace: &mut Workspace,
    files: &[PathBuf],
    known: Option<&Baseline>,
    run: Run,
) -> Run {
    let (mut repairs, run) = workspace.repair(files, known, run);
    let run = workspace.write_repairs(&mut repairs, files, known, run);
    if !repairs.is_empty() {
        terminal::tell(&format!("Repaired {}.", tally(&repairs)));
    }
    run
}

pub fn diff(
    workspace: &mut Workspace,
    files: &[PathBuf],
    known: Option<&Baseline>,
    run: Run,
) -> anyhow::Result<Status> {
    let (repairs, run) = workspace.repair(files, known, run);
    terminal::print(|out| repairs.iter().try_for_each(|repair| write_diff(repair, out)))?;
    let report = Report::new(&run, false);
    report.tell_problems();
    let left = run.files.iter().map(|file| file.diagnostics.len()).sum();
    terminal::tell(&format!(
        "Would repair {}, and leave {}.",
        tally(&repairs),
        count(left, "finding")
    ));
    report.unsafe_fixes_hint().inspect(|hint| terminal::tell(hint));
    Ok(match super::check::status(&run) {
        Status::Clean if !repairs.is_empty() => Status::Findings,
        status => status,
    })
}

fn tally(repairs: &[Repair]) -> String {
    let findings = repairs.iter().map(|repair| repair.findings).sum();
    format!("{} in {}", count(findings, "finding"), count(repairs.len(), "file"))
}

/// The file's own bytes, so that `git apply` takes the result. A terminal gets text that cannot steer it.
fn write_diff(repair: &Repair, out: &mut dyn Write) -> io::Result<()> {
    let (before, after) = (lines_of(repair, &repair.before), lines_of(repair, &repair.after));
    // Only a line feed ends a line for the tools that apply a diff.
    let [before, after] = [&before, &after]
        .map(|bytes| bytes.split_inclusive(|&byte| byte == b'\n').collect::<Vec<_>>());
    let path = paths::relative(&repair.path, terminal::working_folder());
    let path = terminal::printable(&path);
    let end = if path.contains(' ') { "\t" } else { "" };
    let mut diff = format!("--- a/{path}{end}\n+++ b/{path}{end}\n").into_bytes();
    let changes = TextDiff::configure().newline_terminated(true).diff_slices(&before, &after);
    changes.unified_diff().iter_hunks().try_for_each(|hunk| hunk.to_writer(&mut diff))?;
    if !io::stdout().is_terminal() {
        return out.write_all(&diff);
    }
    String::from_utf8_lossy(&diff).lines().try_for_each(|line| {
        let parts: Vec<_> = line.split('\t').map(terminal::printable).collect();
        writeln!(out, "{}", parts.join("\t"))
    })
}

/// UTF-16 has no lines to compare until it is decoded.
fn lines_of<'a>(repair: &Repair, bytes: &'a [u8]) -> Cow<'a, [u8]> {
    let decoded = repair.is_utf16().then(|| repair.text_of(bytes).ok()).flatten();
    decoded.map_or(Cow::Borrowed(bytes), |text| Cow::Owned(text.into_bytes()))
}
