//! A folder of files to run the binary in.

use std::path::{Path, PathBuf};

use assert_cmd::{Command, cargo_bin_cmd};
use serde_json::Value;
use tempfile::TempDir;

/// One finding of CAP001, at line 10, column 49.
pub const BUG: &str = "\
using System;
using System.Collections.Generic;

class Menu
{
    void Build(List<Action> actions)
    {
        for (int i = 0; i < 10; i++)
        {
            actions.Add(() => Console.WriteLine(i));
        }
    }
}
";

/// A bug only if `Hub.Consider` keeps its argument, as [`KEEPS`] does and [`RUNS`] does not.
pub const CALLER: &str = "\
using System;
class Caller
{
    void Wire()
    {
        for (int i = 0; i < 3; i++)
            Hub.Consider(() => Console.WriteLine(i));
    }
}
";
pub const KEEPS: &str = "static class Hub { static System.Action all; public static void Consider(System.Action a) { all += a; } }";
pub const RUNS: &str = "static class Hub { public static void Consider(System.Action a) { a(); } }";

pub struct Sandbox(TempDir);

pub struct Output {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Sandbox {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let sandbox = Self(TempDir::with_prefix("caplint").unwrap());
        for (name, text) in files {
            sandbox.write(name, text);
        }
        sandbox
    }

    /// Each file holds [`BUG`].
    pub fn with_bugs(names: &[&str]) -> Self {
        Self::with(&names.iter().map(|&name| (name, BUG)).collect::<Vec<_>>())
    }

    pub fn root(&self) -> &Path {
        self.0.path()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// The arguments are separated by spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = cargo_bin_cmd!("caplint");
        command.current_dir(self.root()).args(arguments.split_whitespace());
        command.env_remove("CLICOLOR_FORCE").env_remove("NO_COLOR");
        command
    }

    pub fn run(&self, arguments: &str) -> Output {
        Output::of(&mut self.command(arguments))
    }

    pub fn check(&self, arguments: &str) -> Value {
        self.run(&format!("check --format json {arguments}")).json()
    }

    /// One field of each finding, as text.
    pub fn each(&self, field: &str, arguments: &str) -> Vec<String> {
        let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        self.check(arguments)["findings"]
            .as_array()
            .unwrap()
            .iter()
            .map(|finding| text(&finding[field]))
            .collect()
    }
}

impl Output {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            status: output.status.code().unwrap(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout)
            .unwrap_or_else(|error| panic!("{error}: {}", self.stderr))
    }

    #[track_caller]
    pub fn assert(&self, status: i32, stderr: &str) {
        assert!(
            self.status == status && self.stderr.contains(stderr),
            "status {}: {}",
            self.status,
            self.stderr
        );
    }
}

/// The content of a compiled assembly.
pub fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/assemblies").join(name))
        .unwrap()
}

pub fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(bytes).collect()
}

/// The ways in which editors save a text.
pub fn savings(text: &str) -> Vec<Vec<u8>> {
    vec![
        format!("\u{feff}{text}").into(),
        text.replace('\n', "\r\n").into(),
        text.trim_end().into(),
        utf16(&text.replace('\n', "\r\n"), u16::to_le_bytes),
        utf16(text, u16::to_be_bytes),
    ]
}
