//! Compiles, runs, checks and repairs a batch of programs, and holds the results against each other.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use crate::code::{Program, Reading};
use crate::{correct, generator};

const SUPPORT: [(&str, &str); 2] = [
    ("Probe.cs", include_str!("../support/Probe.cs")),
    ("Helpers.cs", include_str!("../support/Helpers.cs")),
];

const UNSAFE: &[&str] = &["--fix", "--unsafe-fixes"];

/// The advice for a closure that seems to wait for the write after it, and so gets no copy.
const AWAITS_WRITE: &str = "gets after it is made";

pub struct Batch<'a> {
    pub caplint: &'a Path,
    pub roslyn: &'a Path,
    pub folder: PathBuf,
    pub seeds: Range<u64>,
}

#[derive(Default)]
pub struct Tally {
    pub sites: usize,
    pub stale: usize,
    pub missed: usize,
    /// Reported, although no run made a stale read there.
    pub unconfirmed: usize,
    pub repaired: usize,
    /// Repaired by a plain `--fix`.
    pub safely: usize,
    /// Left stale, with [`AWAITS_WRITE`].
    pub declined: usize,
    /// The correct programs that `--unsafe-fixes` changes.
    pub endangered: usize,
    pub failures: Vec<String>,
}

#[derive(Deserialize)]
struct Report {
    findings: Vec<Finding>,
}

#[derive(Deserialize, PartialEq, Eq, PartialOrd, Ord)]
struct Finding {
    rule: String,
    path: String,
    line: usize,
    variable: Option<String>,
    help: String,
}

/// For each program and site, the values that it read in each run, sorted.
type Reads = BTreeMap<(String, usize), Vec<String>>;

impl Batch<'_> {
    pub fn run(&self, tally: &mut Tally) -> Result<()> {
        self.run_faulty(tally)?;
        self.run_correct(tally)
    }

    /// A plain `--fix` must not change what a correct program reads.
    fn run_correct(&self, tally: &mut Tally) -> Result<()> {
        let programs = self.programs(correct::program);
        let versions = ["correct", "correct-fixed", "correct-unsafe"];
        versions.iter().try_for_each(|folder| self.write(folder, &programs, Reading::Written))?;
        self.compare_skim("correct", tally)?;
        self.check("correct-fixed", &["--fix"])?;
        self.check("correct-unsafe", UNSAFE)?;
        let [correct, fixed, forced] = versions.map(|folder| self.execute(folder));
        let (correct, fixed, forced) = (correct?, fixed?, forced?);
        for (name, _) in &programs {
            let own = || (name.clone(), 0)..=(name.clone(), usize::MAX);
            let differs = |reads: &Reads| reads.range(own()).ne(correct.range(own()));
            tally.endangered += usize::from(differs(&forced));
            if differs(&fixed) {
                let path = self.folder.join("correct").join(format!("{name}.cs"));
                tally.failures.push(format!("{}:1: --fix harms a correct program", path.display()));
            }
        }
        Ok(())
    }

    fn run_faulty(&self, tally: &mut Tally) -> Result<()> {
        let programs = self.programs(generator::program);
        self.write("intended", &programs, Reading::Intended)?;
        for folder in ["written", "fixed", "safe"] {
            self.write(folder, &programs, Reading::Written)?;
        }
        let findings = self.check("written", &[])?;
        self.compare_skim("written", tally)?;
        self.check("safe", &["--fix"])?;
        self.check("fixed", UNSAFE)?;
        let fixed_once: Vec<_> =
            programs.iter().map(|p| self.text("fixed", &p.0)).collect::<Result<_>>()?;
        self.check("fixed", UNSAFE)?;
        let [written, intended, fixed, safe] =
            ["written", "intended", "fixed", "safe"].map(|name| self.execute(name));
        let (written, intended, fixed, safe) = (written?, intended?, fixed?, safe?);

        for ((name, program), fixed_once) in programs.iter().zip(fixed_once) {
            let (file, rendered) = (format!("{name}.cs"), program.render(Reading::Written));
            let path = self.folder.join("written").join(&file);
            let mut fail = |line: usize, what: &str| {
                tally.failures.push(format!("{}:{line}: {what}", path.display()))
            };
            let own: Vec<_> = findings.iter().filter(|finding| finding.path == file).collect();
            // A write after which the loop is left for good belongs to CAP002.
            let is_stale_read = |finding: &&&Finding| matches!(&*finding.rule, "CAP001" | "CAP002");
            let reported: BTreeMap<_, _> = (own.iter().filter(is_stale_read))
                .map(|found| ((found.line, found.variable.as_deref().unwrap_or_default()), found))
                .collect();
            for (&index, &line) in &rendered.lines {
                let (site, key) = (&program.sites[index], (name.clone(), index));
                let is_stale = |reads: &Reads| reads.get(&key) != intended.get(&key);
                let finding = reported.get(&(line, &site.variable));
                let is_reported = finding.is_some();
                let awaits_write = finding.is_some_and(|found| found.help.contains(AWAITS_WRITE));
                tally.sites += 1;
                tally.stale += usize::from(is_stale(&written));
                tally.unconfirmed += usize::from(is_reported && !is_stale(&written));
                tally.repaired += usize::from(is_stale(&written) && !is_stale(&fixed));
                tally.safely += usize::from(is_stale(&written) && !is_stale(&safe));
                tally.declined += usize::from(is_stale(&fixed) && awaits_write);
                if is_stale(&safe) && safe.get(&key) != written.get(&key) {
                    fail(line, &format!("--fix gives `{}` a third value", site.variable));
                }
                if is_stale(&written) && !is_reported {
                    tally.missed += 1;
                    fail(line, &format!("a stale read of `{}` is not reported", site.variable));
                } else if is_stale(&fixed) && !site.is_beyond_repair && !awaits_write {
                    fail(
                        line,
                        &format!("the read of `{}` is stale after --unsafe-fixes", site.variable),
                    );
                }
            }
            if own.is_empty() && fixed_once != rendered.text {
                fail(1, "--fix changed a program that has no finding");
            }
            if self.text("fixed", name)? != fixed_once {
                fail(1, "a second --fix changed the program again");
            }
        }
        Ok(())
    }

    fn compare_skim(&self, folder: &str, tally: &mut Tally) -> Result<()> {
        let with = BTreeSet::from_iter(self.check(folder, &["--pedantic"])?);
        let without = BTreeSet::from_iter(self.check(folder, &["--pedantic", "--no-skim"])?);
        tally.failures.extend(with.symmetric_difference(&without).map(|finding| {
            let path = self.folder.join(folder).join(&finding.path);
            format!("{}:{}: the skim changes a finding", path.display(), finding.line)
        }));
        Ok(())
    }

    fn programs(&self, make: fn(u64) -> Program) -> Vec<(String, Program)> {
        self.seeds.clone().map(|seed| (format!("Seed{seed}"), make(seed))).collect()
    }

    fn write(&self, folder: &str, programs: &[(String, Program)], reading: Reading) -> Result<()> {
        let folder = self.folder.join(folder);
        // Marks the root within which callees are looked up.
        fs::create_dir_all(folder.join(".git"))?;
        SUPPORT.iter().try_for_each(|(file, text)| fs::write(folder.join(file), text))?;
        for (name, program) in programs {
            fs::write(folder.join(format!("{name}.cs")), program.render(reading).text)?;
        }
        Ok(())
    }

    fn text(&self, folder: &str, name: &str) -> Result<String> {
        Ok(fs::read_to_string(self.folder.join(folder).join(format!("{name}.cs")))?)
    }

    fn check(&self, folder: &str, flags: &[&str]) -> Result<Vec<Finding>> {
        let mut command = Command::new(self.caplint);
        command
            .args(["check", "--format", "json"])
            .args(flags)
            .current_dir(self.folder.join(folder));
        let output =
            command.output().with_context(|| format!("cannot run {}", self.caplint.display()))?;
        let stderr = String::from_utf8_lossy(&output.stderr);
        ensure!(
            matches!(output.status.code(), Some(0 | 1)),
            "caplint failed in `{folder}`:\n{stderr}"
        );
        Ok(serde_json::from_slice::<Report>(&output.stdout)?.findings)
    }

    fn execute(&self, folder: &str) -> Result<Reads> {
        let output = Command::new(self.roslyn).arg("exec").arg(self.folder.join(folder)).output();
        let output = output.with_context(|| format!("cannot run {}", self.roslyn.display()))?;
        let stderr = String::from_utf8_lossy(&output.stderr);
        ensure!(output.status.success(), "the {folder} programs do not compile or run:\n{stderr}");
        let mut reads = Reads::new();
        for line in String::from_utf8(output.stdout)?.lines() {
            let mut words = line.split_whitespace();
            let (program, run) =
                words.next().zip(words.next()).context("an empty line of output")?;
            for (site, value) in words.filter_map(|word| word.split_once('=')) {
                reads
                    .entry((program.to_owned(), site.parse()?))
                    .or_default()
                    .push(format!("{run} {value}"));
            }
        }
        reads.values_mut().for_each(|values| values.sort());
        ensure!(!reads.is_empty(), "the {folder} programs read nothing");
        Ok(reads)
    }
}
