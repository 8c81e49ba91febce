//! What git tracks is checked, whatever `.gitignore` says. The indexes are written by git itself.

use crate::sandbox::{Output, Sandbox};

fn git(sandbox: &Sandbox, folder: &str, arguments: &str) {
    let mut command = std::process::Command::new("git");
    // A hook that runs the tests names its own repository in these.
    for (name, _) in std::env::vars().filter(|(name, _)| name.starts_with("GIT_")) {
        command.env_remove(name);
    }
    command.env("GIT_CONFIG_NOSYSTEM", "1").env("GIT_CONFIG_GLOBAL", sandbox.path("no-config"));
    command.args(["-c", "user.name=A", "-c", "user.email=a@example.com"]);
    let output =
        command.args(arguments.split(' ')).current_dir(sandbox.path(folder)).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

const TRACKED: [&str; 5] =
    [".build/A.cs", "Logs/Deep/Größe.cs", "Logs/Page.cs", "Secret.cs", "tools/bin/B.cs"];

fn repository(options: &str) -> Sandbox {
    let others = ["Logs/New.cs", "Logs2/New.cs", ".build/New.cs", "App/obj/Old.cs"];
    let sandbox = Sandbox::with_bugs(&[&TRACKED[..], &others].concat());
    sandbox.write(".gitignore", "[Ll]ogs*/\nSecret.cs\n");
    sandbox.write("App/App.csproj", "<Project />");
    git(&sandbox, "", &format!("init{options}"));
    git(&sandbox, "", &format!("add --force .gitignore App {}", TRACKED.join(" ")));
    sandbox
}

#[test]
fn a_tracked_file_is_checked_in_every_format_of_the_index() {
    for options in ["", " --object-format=sha256"] {
        let sandbox = repository(options);
        for change in [
            "status",
            "update-index --skip-worktree .gitignore",
            "update-index --index-version 4",
            "update-index --split-index",
        ] {
            git(&sandbox, "", change);
            let output = Output::of(sandbox.command("check").env("PATH", ""));
            output.assert(1, "Checked 5 files: 5 findings.");
        }
        assert_eq!(sandbox.each("path", ""), TRACKED);
        assert_eq!(sandbox.each("path", "tools"), ["tools/bin/B.cs"]);
        std::fs::remove_file(sandbox.path("Secret.cs")).unwrap();
        sandbox.run("check").assert(1, "Checked 4 files");
    }
}

#[test]
fn a_work_tree_and_a_submodule_have_an_index_of_their_own() {
    let sandbox = repository("");
    git(&sandbox, "", "commit --message=First");
    git(&sandbox, "", "worktree add tree");
    assert_eq!(sandbox.each("path", "tree"), TRACKED.map(|name| format!("tree/{name}")));

    git(&sandbox, "", "clone . tree/Logs/Module");
    git(&sandbox, "tree", "submodule add --force ./module Logs/Module");
    git(&sandbox, "tree", "submodule absorbgitdirs");
    assert!(sandbox.each("path", "tree").contains(&"tree/Logs/Module/Secret.cs".to_owned()));
}

#[test]
fn a_damaged_index_leaves_the_other_files_checked() {
    let sandbox = repository("");
    sandbox.write("A.cs", crate::sandbox::BUG);
    let index = std::fs::read(sandbox.path(".git/index")).unwrap();
    for length in (0..index.len()).step_by(47) {
        sandbox.write(".git/index", &index[..length]);
        assert!(sandbox.each("path", "").contains(&"A.cs".to_owned()));
    }
}

#[test]
fn the_nearest_list_decides_and_the_repositorys_own_comes_last() {
    let sandbox = Sandbox::with_bugs(&["A.cs", "B.cs", "C.cs", "src/B.cs", "src/C.cs"]);
    sandbox.write(".git/info/exclude", "A.cs\nC.cs\n");
    sandbox.write(".gitignore", "\u{feff}B.cs\r\n!/C.cs\r\n");
    sandbox.write("src/.gitignore", "!B.cs\n");
    assert_eq!(sandbox.each("path", ""), ["C.cs", "src/B.cs"]);
    assert_eq!(sandbox.each("path", "src"), ["src/B.cs"]);
}
