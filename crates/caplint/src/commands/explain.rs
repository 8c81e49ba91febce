//! `caplint explain`.

use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use caplint_explain::{Build, Explanation, Selection, explain};
use caplint_rules::{apply_edits, merge_fixes};
use caplint_syntax::{Language, LineIndex};
use caplint_workspace::{Analysis, Level, Overrides, Workspace, paths, read};

use crate::explain::{Document, Format, Version};
use crate::{Status, terminal};

#[derive(clap::Args)]
pub struct Arguments {
    /// A C# file, and perhaps a line of the method to explain
    #[arg(value_name = "FILE[:LINE]")]
    place: PathBuf,
    /// Show a debug build, which merges no classes [default: an optimised build]
    #[arg(long)]
    debug: bool,
    /// Treat a foreach variable as shared by all iterations, as compilers before C# 5 did
    #[arg(long)]
    legacy_foreach: bool,
    /// How to print the explanation
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

/// The file, in its project.
struct Subject<'a> {
    workspace: &'a mut Workspace,
    path: &'a Path,
    build: Build,
}

pub fn run(arguments: Arguments) -> anyhow::Result<Status> {
    let (path, line) = split(&arguments.place);
    let shown = paths::relative(&path, terminal::working_folder());
    let overrides = Overrides { legacy_foreach: arguments.legacy_foreach, ..Overrides::default() };
    // The process ends soon after, and freeing the files one by one only takes time.
    let mut workspace =
        ManuallyDrop::new(Workspace::new(overrides).context("cannot start threads")?);
    let bytes = read::bytes(&path).map_err(terminal::failure)?;
    let text = workspace.decode(&path, &bytes).map_err(terminal::failure)?;
    ensure!(
        paths::language(&path) == Some(Language::CSharp),
        "{shown}: only a .cs file can be explained"
    );
    let selection = match line {
        Some(line) => Selection::Touching(
            LineIndex::new(&text)
                .line(line)
                .with_context(|| format!("{shown} has no line {line}"))?,
        ),
        None => Selection::File,
    };

    workspace.set_text(&path, text.clone()).map_err(terminal::failure)?;
    let build = if arguments.debug { Build::Debug } else { Build::Optimised };
    let mut subject = Subject { workspace: &mut workspace, path: &path, build };
    let Explanation { methods, skipped } = subject.explain(selection)?;

    let lines = LineIndex::new(&text);
    for member in &skipped {
        let line = lines.position(member.span.start).line;
        terminal::complain(
            Level::Error,
            &format!("{shown}:{line}: cannot explain this member, because of {}", member.reason),
        );
    }
    match (methods.is_empty() && skipped.is_empty(), line) {
        (true, Some(line)) => {
            bail!("{shown}:{line}: no closure on this line, or in a method around it")
        }
        (true, None) => terminal::tell(&format!("{shown} has no closures.")),
        (false, _) => {}
    }
    let before = Version { text, methods };
    let after = subject.fixed(&before)?;
    let document = Document { path: shown, build, before, after };
    terminal::print(|out| document.write(arguments.format, out))?;
    Ok(if skipped.is_empty() { Status::Clean } else { Status::Failure })
}

/// A file whose name ends in a colon and digits goes before a line number.
fn split(place: &Path) -> (PathBuf, Option<u32>) {
    let parts = place.to_str().filter(|_| !place.exists()).and_then(|text| text.rsplit_once(':'));
    match parts.and_then(|(file, line)| Some((file, line.parse().ok()?))) {
        Some((file, line)) => (paths::resolve(Path::new(file)), Some(line)),
        None => (paths::resolve(place), None),
    }
}

impl Subject<'_> {
    fn explain(&mut self, selection: Selection) -> anyhow::Result<Explanation> {
        let build = self.build;
        let work = |Analysis { project, file, options, hiding, .. }: Analysis| {
            explain(project, file, options, &|found| hiding.reasons(found), selection, build)
        };
        self.workspace.analyse(self.path, work).map_err(terminal::failure)
    }

    /// The methods that have a fix, with all their fixes applied. The file on disk is left alone.
    fn fixed(&mut self, before: &Version) -> anyhow::Result<Version> {
        let findings = before.methods.iter().flat_map(|method| &method.findings);
        let (edits, _) = merge_fixes(findings.filter_map(|finding| finding.fix.as_ref()));
        if edits.is_empty() {
            return Ok(Version::default());
        }
        let text = apply_edits(&before.text, &edits);
        self.workspace.set_text(self.path, text.clone()).map_err(terminal::failure)?;
        let repaired =
            before.methods.iter().filter(|method| method.findings.iter().any(|f| f.fix.is_some()));
        let members = repaired.map(|method| method.key.0).collect();
        let mut methods = self.explain(Selection::Members(&members))?.methods;
        methods.sort_by_key(|method| method.key);
        Ok(Version { methods, text })
    }
}
