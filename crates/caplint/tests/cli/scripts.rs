//! `.csx` scripts.

use crate::sandbox::{CALLER, KEEPS, RUNS, Sandbox};

/// One finding of CAP001, at line 10.
pub const SCRIPT: &str = "\
#!/usr/bin/env dotnet-script
#r \"nuget: Example, 1.0.0\"
#load \"common.csx\"
#:property LangVersion=preview
var steps = new List<Action>();
int attempt = 0;
class Step { }
while (attempt++ < 3)
{
    steps.Add(() => Console.WriteLine(attempt));
}
steps.ForEach(step => step());
steps.Count
";

#[test]
fn a_script_is_found_checked_and_repaired() {
    let sandbox = Sandbox::with(&[("tools/Build.CSX", SCRIPT)]);
    assert_eq!(sandbox.each("line", ""), ["10"]);
    sandbox.run("check --fix --unsafe-fixes").assert(0, "");
    assert!(sandbox.read("tools/Build.CSX").contains("{\n    var currentAttempt = attempt;\n"));
}

#[test]
fn a_project_does_not_compile_its_scripts() {
    let project = r#"<Project Sdk="Microsoft.NET.Sdk"><ItemGroup><Content Include="*" /></ItemGroup></Project>"#;
    let sandbox = Sandbox::with(&[("A.csproj", project), ("A.cs", ""), ("build.csx", SCRIPT)]);
    sandbox.run("check A.csproj").assert(0, "Checked 1 file");
}

#[test]
fn a_script_and_a_project_each_see_their_own_namesake() {
    for (in_script, in_project, found) in
        [(KEEPS, RUNS, "tools/run.csx"), (RUNS, KEEPS, "src/Caller.cs")]
    {
        let script =
            format!("{in_script}\nfor (int i = 0; i < 3; i++) Hub.Consider(() => Use(i));");
        let files =
            [("tools/run.csx", &*script), ("src/Caller.cs", CALLER), ("src/Hub.cs", in_project)];
        assert_eq!(Sandbox::with(&files).each("path", ""), [found]);
    }
}

#[test]
fn nothing_is_said_of_the_closure_classes_of_a_script() {
    let text = "var big = new byte[9]; var id = 1; new List<int>().ForEach(n => big[n]++); Hub.Consider(() => Use(id));";
    let sandbox = Sandbox::with(&[("a.csx", text), ("b.cs", text), ("Hub.cs", KEEPS)]);
    assert_eq!(sandbox.each("path", "--select CAP101"), ["b.cs"]);
    sandbox.run("explain a.csx").assert(2, "only a .cs file");
}
