//! `caplint check`.

use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use caplint_rules::Rule;
use caplint_workspace::{
    Baseline, BuildValues, Overrides, Problem, Run, Severity, Workspace, parse_rule, paths, read,
};

use super::fix;
use crate::report::{Format, Report, count};
use crate::{Status, terminal};

#[derive(clap::Args)]
pub struct Arguments {
    /// Folders, C# or Razor files, .sln, .slnx, .slnf or .csproj files; `-` reads one file from stdin [default: .]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Read stdin as if it were this file, with that file's project and settings
    #[arg(long, value_name = "PATH")]
    stdin_filename: Option<PathBuf>,
    /// An assembly, or a folder of them, to read callees from, besides those that the projects name
    #[arg(long, value_name = "PATH")]
    reference: Vec<PathBuf>,
    /// The number of threads [default: one for each core]
    #[arg(long, short = 'j', value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,

    #[command(flatten)]
    repairs: fix::Arguments,

    /// Run only these rules (IDs or names, separated by commas)
    #[arg(long, value_name = "RULES", value_delimiter = ',', value_parser = parse_rule, help_heading = "Rules")]
    select: Vec<Rule>,
    /// Do not run these rules
    #[arg(long, value_name = "RULES", value_delimiter = ',', value_parser = parse_rule, help_heading = "Rules")]
    ignore: Vec<Rule>,
    /// Also report what is only possible: an unknown callee, a lost trail, a wait that may not cover the closure
    #[arg(long, help_heading = "Rules")]
    pedantic: bool,
    /// Treat a foreach variable as shared by all iterations, as compilers before C# 5 did
    #[arg(long, help_heading = "Rules")]
    legacy_foreach: bool,
    /// Also list, as suggestions, the hazards that an exemption makes silent
    #[arg(long, hide = true)]
    show_exempt: bool,
    /// Parse every member, not only those that can hold a finding
    #[arg(long, hide = true)]
    no_skim: bool,

    /// Report what pragmas, attributes, comments, NoWarn and the severities `none` and `silent` would hide
    #[arg(long, help_heading = "Suppressions")]
    ignore_suppressions: bool,
    /// Also list the suppressions in the source that silence nothing
    #[arg(long, conflicts_with = "ignore_suppressions", help_heading = "Suppressions")]
    unused_suppressions: bool,
    /// Report only the findings that this baseline does not hold
    #[arg(long, value_name = "FILE", help_heading = "Suppressions")]
    baseline: Option<PathBuf>,
    /// Record the findings in a baseline instead of reporting them
    #[arg(long, value_name = "FILE", conflicts_with_all = ["baseline", "format", "unused_suppressions"], help_heading = "Suppressions")]
    write_baseline: Option<PathBuf>,

    #[command(flatten)]
    build: BuildArguments,

    /// How to print the findings
    #[arg(long, value_enum, default_value_t, help_heading = "Output")]
    format: Format,
    /// Print absolute paths, not paths from the working folder
    #[arg(long, help_heading = "Output")]
    absolute_paths: bool,
    /// Report the warnings of all rules as errors
    #[arg(long, help_heading = "Output")]
    warnings_as_errors: bool,
    /// Rules to leave out of --warnings-as-errors
    #[arg(long, value_name = "RULES", value_delimiter = ',', value_parser = parse_rule, help_heading = "Output")]
    warnings_not_as_errors: Vec<Rule>,
}

/// What `caplint.Build.targets` passes.
#[derive(clap::Args)]
struct BuildArguments {
    /// Take the settings that project files give from the options below
    #[arg(long, hide = true)]
    in_build: bool,
    /// An entry of NoWarn
    #[arg(long, hide = true, requires = "in_build")]
    no_warn: Vec<String>,
    /// An item of GlobalAnalyzerConfigFiles
    #[arg(long, hide = true, requires = "in_build")]
    global_config: Vec<PathBuf>,
    /// The value of CodePage
    #[arg(long, hide = true, requires = "in_build")]
    code_page: Option<String>,
}

impl Arguments {
    fn overrides(&self) -> Overrides {
        let promoted =
            |rule: &Rule| self.warnings_as_errors && !self.warnings_not_as_errors.contains(rule);
        Overrides {
            select: self.select.clone(),
            ignore: self.ignore.clone(),
            warnings_as_errors: Rule::ALL.iter().copied().filter(promoted).collect(),
            pedantic: self.pedantic,
            legacy_foreach: self.legacy_foreach,
            exempt: self.show_exempt,
            no_skim: self.no_skim,
            references: self.reference.clone(),
            build: self.build.in_build.then(|| BuildValues {
                no_warn: self.build.no_warn.clone(),
                global_configs: self.build.global_config.clone(),
                code_page: self.build.code_page.clone(),
            }),
            ignore_suppressions: self.ignore_suppressions,
            unused_suppressions: self.unused_suppressions,
            include_silent: false,
            unsafe_fixes: self.repairs.unsafe_fixes,
            threads: self.threads.map_or(0, usize::from),
        }
    }
}

pub fn run(arguments: Arguments) -> anyhow::Result<Status> {
    let known =
        arguments.baseline.as_deref().map(Baseline::read).transpose().map_err(terminal::failure)?;
    let record = arguments
        .write_baseline
        .as_deref()
        .map(Baseline::read_or_new)
        .transpose()
        .map_err(terminal::failure)?;
    // The process ends soon after, and freeing thousands of files one by one only takes time.
    let mut workspace =
        ManuallyDrop::new(Workspace::new(arguments.overrides()).context("cannot start threads")?);
    let files = files(&arguments, &mut workspace)?;
    let mut run = workspace.check(&files, &terminal::Bar::new());
    if files.is_empty() && !run.failed() {
        let named =
            paths::resolve(arguments.paths.first().map_or(Path::new("."), PathBuf::as_path));
        run.problems.push(Problem::error(&named, "no C# files found"));
    }
    if let Some(known) = &known {
        known.apply(&mut run);
    }
    if arguments.repairs.diff {
        return fix::diff(&mut workspace, &files, known.as_ref(), run);
    }
    if arguments.repairs.fix {
        run = fix::write(&mut workspace, &files, known.as_ref(), run);
    }

    let report = Report::new(&run, arguments.absolute_paths);
    if let Some(record) = record {
        report.tell_problems();
        let entries = record.write(&run).map_err(terminal::failure)?;
        terminal::tell(&format!("The baseline holds {}.", count(entries, "finding")));
        return Ok(if run.failed() { Status::Failure } else { Status::Clean });
    }
    report.print(arguments.format)?;
    Ok(status(&run))
}

fn files(arguments: &Arguments, workspace: &mut Workspace) -> anyhow::Result<Vec<PathBuf>> {
    let is_dash = |path: &PathBuf| path.as_os_str() == "-";
    if arguments.stdin_filename.is_none() && !arguments.paths.iter().any(is_dash) {
        let here = [PathBuf::from(".")];
        return Ok(workspace.find(if arguments.paths.is_empty() {
            &here
        } else {
            &arguments.paths
        }));
    }
    ensure!(
        arguments.paths.iter().all(is_dash),
        "stdin cannot be checked together with other paths"
    );
    ensure!(
        arguments.repairs.diff || !arguments.repairs.fix,
        "stdin cannot be repaired in place: use --diff"
    );
    let path = paths::resolve(arguments.stdin_filename.as_deref().unwrap_or(Path::new("stdin.cs")));
    let bytes = read::bytes_from(&path, std::io::stdin(), 0).map_err(terminal::failure)?;
    let text = workspace.decode(&path, &bytes).map_err(terminal::failure)?;
    workspace.set_text(&path, text).map_err(terminal::failure)?;
    Ok(vec![path])
}

pub(super) fn status(run: &Run) -> Status {
    let mut diagnostics = run.files.iter().flat_map(|file| &file.diagnostics);
    if run.failed() {
        Status::Failure
    } else if diagnostics.any(|diagnostic| diagnostic.severity >= Severity::Warning)
        || run.files.iter().any(|file| !file.unused_suppressions.is_empty())
    {
        Status::Findings
    } else {
        Status::Clean
    }
}
