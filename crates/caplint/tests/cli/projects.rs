//! What is taken from MSBuild's files, and what happens where they cannot be followed.

use crate::sandbox::{BUG, Sandbox};

fn project(content: &str) -> String {
    format!(r#"<Project Sdk="Microsoft.NET.Sdk">{content}</Project>"#)
}

fn items(items: &str) -> String {
    format!("<ItemGroup>{items}</ItemGroup>")
}

fn properties(properties: &str) -> String {
    format!("<PropertyGroup>{properties}</PropertyGroup>")
}

/// The files with findings under `App/App.csproj`, which must give no warning.
#[track_caller]
fn compiled(sandbox: &Sandbox, content: &str) -> Vec<String> {
    sandbox.write("App/App.csproj", project(content));
    let problems = &sandbox.check("App/App.csproj")["summary"]["problems"];
    assert_eq!(problems.to_string(), "[]", "{content}");
    sandbox.each("path", "App/App.csproj")
}

#[test]
fn what_a_project_compiles_is_checked_whatever_its_name() {
    let wanted = ["App/.A.cs", "App/Logs/B.cs", "App/Tools/bin/C.cs", "Release/D.cs"];
    let others = ["App/.vs/E.cs", "App/bin/F.cs", "App/Logs/Old.cs", "Release/G.cs"];
    let sandbox = Sandbox::with_bugs(&[wanted, others].concat());
    sandbox.write(".gitignore", "[Ll]ogs/\n[Rr]elease/\n");
    let content = items(r#"<Compile Include="..\Release\D.cs" /><Compile Remove="Logs\Old.cs" />"#);
    assert_eq!(compiled(&sandbox, &content), wanted);
    assert_eq!(sandbox.each("path", ""), wanted);
    assert_eq!(sandbox.each("path", "App/Tools"), ["App/Tools/bin/C.cs"]);
}

#[test]
fn razor_files_are_content_and_no_compile_items() {
    let page = r#"@for (var i = 0; i < 3; i++) { <a @onclick="() => Open(i)">x</a> }"#;
    let sandbox =
        Sandbox::with(&[("App/A.razor", page), ("App/Old/B.razor", page), ("C.razor", page)]);
    let both = ["App/A.razor", "App/Old/B.razor"];
    let off = |name| properties(&format!("<{name}>false</{name}>"));
    assert_eq!(compiled(&sandbox, &off("EnableDefaultCompileItems")), both);
    assert_eq!(compiled(&sandbox, &items(r#"<Compile Remove="**" />"#)), both);
    assert_eq!(compiled(&sandbox, &items(r#"<Content Remove="Old\**" />"#)), ["App/A.razor"]);
    let named =
        items(r#"<Content Include="Old\**;logo.png" /><RazorComponent Include="..\C.razor" />"#);
    assert_eq!(
        compiled(&sandbox, &(off("EnableDefaultItems") + &named)),
        ["App/Old/B.razor", "C.razor"]
    );
}

fn with_shared_project() -> Sandbox {
    let shared = items(r#"<Compile Include="$(MSBuildThisFileDirectory)S.cs" />"#);
    let shared = format!("<Project>{shared}</Project>");
    Sandbox::with(&[
        ("All.sln", ""),
        ("App/A.cs", ""),
        ("Shared/S.cs", BUG),
        ("Shared/S.projitems", &shared),
    ])
}

#[test]
fn an_import_is_followed_however_its_path_is_written() {
    let sandbox = with_shared_project();
    for path in [
        r"..\shared\s.PROJITEMS",
        r"..\Shared\*.projitems",
        r"..\**\S.proj?tems",
        r"$(SolutionDir)Shared\S.projitems",
        "$([MSBuild]::GetDirectoryNameOfFileAbove($(MSBuildThisFileDirectory), 'All.sln'))/Shared/S.projitems",
        "$([MSBuild]::NormalizePath('$(MSBuildProjectDirectory)', '..', 'Shared', 'S.projitems'))",
        "$([System.IO.Path]::GetFullPath('$([System.IO.Path]::Combine(`..`, `Shared`))/'))S.projitems",
    ] {
        assert_eq!(compiled(&sandbox, &format!(r#"<Import Project="{path}" />"#)), ["Shared/S.cs"]);
    }
}

#[test]
fn what_any_build_compiles_is_checked() {
    let sandbox = with_shared_project();
    let include = items(r#"<Compile Include="$(Root)/*.cs" />"#);
    for content in [
        r#"<Import Project="../Shared/S.projitems" Condition="'$(Configuration)' == 'Release'" />"#
            .into(),
        include.clone() + &properties("<Root>../Shared</Root>"),
        properties(r#"<Root Condition="'$(Root)' == ''">../Shared</Root>"#) + &include,
        properties(r#"<Root>../App</Root><Root Condition="$(CI)">../Shared</Root>"#) + &include,
        properties("<Root>$([MSBuild]::NormalizeDirectory('../shared'))</Root>") + &include,
        format!(
            r#"<Target Name="T">{}</Target>"#,
            items(r#"<Compile Include="../Shared/S.cs;@(Made)" />"#)
        ),
        items(r#"<compile Include="../Shared/S.cs" />"#)
            + &properties(r#"<Old Condition="$(CI)">../Shared/S.cs</Old>"#)
            + &items(r#"<Compile Remove="$(Old)" />"#),
    ] {
        assert_eq!(compiled(&sandbox, &content), ["Shared/S.cs"], "{content}");
    }
}

#[test]
fn an_import_that_may_hide_sources_gets_a_warning() {
    let sandbox = with_shared_project();
    for path in [r"$(Engine)\Engine.projitems", "Gone.props", "$(Name.Trim('x'))"] {
        sandbox.write("App/App.csproj", project(&format!("\n<Import Project=\"{path}\" />")));
        let warning = format!("warning: App/App.csproj:2: cannot follow the import of `{path}`");
        sandbox.run("check App/App.csproj").assert(0, &warning);
    }
    for harmless in [
        r#"Project="$(MSBuildToolsPath)\Microsoft.CSharp.targets""#,
        r#"Project="Sdk.props" Sdk="Microsoft.NET.Sdk""#,
        r#"Project="Local.props" Condition="Exists('Local.props')""#,
        r#"Project="*.props""#,
    ] {
        assert!(compiled(&sandbox, &format!("<Import {harmless} />")).is_empty());
    }
}

#[test]
fn items_are_taken_away_as_msbuild_does() {
    let all = ["App/A.cs", "App/Old/B.cs", "App/Old/Deep/C.cs"];
    let sandbox = Sandbox::with_bugs(&all);
    for (pattern, left) in [
        (r"old\**", &all[..1]),
        (r".\Old\\**\*.*", &all[..1]),
        ("**/c.cs;Old/?.cs", &all[..1]),
        ("*/*/*.cs", &all[..2]),
        ("Old/**.cs;Old;$(Unknown)/**", &all[..]),
    ] {
        assert_eq!(compiled(&sandbox, &items(&format!(r#"<Compile Remove="{pattern}" />"#))), left);
    }
    let back = items(r#"<Compile Remove="**" /><Compile Include="old\b.cs" />"#);
    assert_eq!(compiled(&sandbox, &back), ["App/Old/B.cs"]);
    let excludes = |condition| {
        format!(
            "<DefaultItemExcludes {condition}>$(DefaultItemExcludes);Old/**</DefaultItemExcludes>"
        )
    };
    assert_eq!(compiled(&sandbox, &properties(&excludes(""))), all[..1]);
    assert_eq!(compiled(&sandbox, &properties(&excludes(r#"Condition="$(CI)""#))), all);
}

#[test]
fn thousands_of_removals_each_take_their_own_file() {
    let sandbox =
        Sandbox::with_bugs(&["App/Kept.cs", "App/F3.cs", "App/D1/F4.cs", "App/F4997x.cs"]);
    let removal = |n: usize| match n % 3 {
        0 => format!(r#"<Compile Remove="F{n}.cs" />"#),
        1 => format!(r#"<Compile Remove="**/F{n}.cs" />"#),
        _ => format!(r#"<Compile Remove="F{n}x*.cs" />"#),
    };
    let removals: String = (0..5000).map(removal).collect();
    assert_eq!(compiled(&sandbox, &items(&removals)), ["App/Kept.cs"]);
}

#[test]
fn solutions_and_filters_find_projects_in_any_letter_case() {
    let sandbox = Sandbox::with_bugs(&["src/App/A.cs", "src/Lib/B.cs"]);
    sandbox.write("src/App/App.csproj", project(""));
    sandbox.write("src/Lib/Lib.csproj", project(""));
    sandbox.write("src/All.sln", r#"Project("{1}") = "Lib", "lib\LIB.csproj", "{2}""#);
    sandbox.write(
        "App.slnf",
        r#"{"solution": {"path": "src\\All.sln", "projects": ["app\\App.csproj"]}}"#,
    );
    assert_eq!(sandbox.each("path", "src/All.sln"), ["src/Lib/B.cs"]);
    assert_eq!(sandbox.each("path", "App.slnf"), ["src/App/A.cs"]);
    sandbox.write("App.slnf", "{}");
    sandbox.run("check App.slnf").assert(2, "App.slnf: not a valid solution filter");
}

#[test]
fn unitys_library_and_temp_are_never_checked() {
    let sandbox =
        Sandbox::with_bugs(&["App/Assets/Library/A.cs", "App/Library/B.cs", "App/Temp/C.cs"]);
    assert_eq!(sandbox.each("path", "").len(), 3);
    sandbox.write("App/Library/PackageCache/tool/D.cs", BUG);
    assert_eq!(sandbox.each("path", ""), ["App/Assets/Library/A.cs"]);
    let package = items(r#"<Compile Include="Library\PackageCache\tool\D.cs" />"#);
    assert_eq!(compiled(&sandbox, &package), ["App/Assets/Library/A.cs"]);
}

#[test]
fn no_warn_counts_only_where_every_build_has_it() {
    let sandbox = Sandbox::with_bugs(&["App/A.cs"]);
    let under = |condition: &str| {
        properties(&format!(r#"<Own>yes</Own><NoWarn Condition="{condition}">CAP001</NoWarn>"#))
    };
    let choose = |condition: &str, when: &str, otherwise: &str| {
        let [when, otherwise] =
            [when, otherwise].map(|id| properties(&format!("<NoWarn>{id}</NoWarn>")));
        format!(
            r#"<Choose><When Condition="{condition}">{when}</When><Otherwise>{otherwise}</Otherwise></Choose>"#
        )
    };
    let off = properties("<NoWarn>CAP001</NoWarn>");
    sandbox.write("App/Off.props", format!("<Project>{off}</Project>"));
    let more = |n| format!(r#"<NoWarn Condition="$(A{n})">$(NoWarn);CS{n}</NoWarn>"#);
    for (content, is_off) in [
        (under("'$(CI)' != 'true'"), false),
        (under("'$(TargetFrameworkIdentifier)' != '.NETCoreApp'"), false),
        (under("'$(Own)' == 'YES' and '$(CI)' == ''"), false),
        (under("'$(Own)' == 'YES' OR '$(CI)' == ''"), true),
        (under("!('$(Own)'!='true')and Exists('A.cs')"), true),
        (under("'$(Configuration)|$(Platform)' == 'Debug|AnyCPU'"), true),
        (under("'$(Own.Trim('s'))' != 'ye'"), false),
        (under(&"(".repeat(10_000)), false),
        (choose("$(CI)", "CAP001", "CS1"), false),
        (choose("false", "CS1", "CS1,CAP001"), true),
        (choose("true", "CS1", "CAP001"), false),
        (r#"<Import Project="Off.props" Condition="'$(CI)' == ''" />"#.into(), false),
        (off.clone() + &properties(r#"<NoWarn Condition="$(CI)"></NoWarn>"#), false),
        (off.clone() + &properties("<NoWarn>$(NoWarn.Replace(';CAP001;', ''))</NoWarn>"), false),
        (off.clone() + &properties(&(0..40).map(more).collect::<String>()), true),
    ] {
        assert_eq!(compiled(&sandbox, &content).is_empty(), is_off, "{content}");
    }
}

#[test]
fn no_warn_counts_only_if_each_project_of_a_folder_has_it() {
    let sandbox = Sandbox::with_bugs(&["App/A.cs"]);
    let off = properties("<NoWarn>CAP001</NoWarn>");
    sandbox.write("Outer.csproj", project(""));
    sandbox.write("App/Legacy.csproj", project(&off));
    assert_eq!(compiled(&sandbox, ""), ["App/A.cs"]);
    assert!(compiled(&sandbox, &off).is_empty());
}

#[test]
fn props_files_chain_in_the_usual_ways() {
    let sandbox = Sandbox::with_bugs(&["App/A.cs"]);
    let off = properties("<NoWarn>$(NoWarn);CAP001</NoWarn>");
    sandbox.write("Directory.Build.props", format!("<Project>{off}</Project>"));
    for path in [
        "$([MSBuild]::GetPathOfFileAbove($(MSBuildThisFile), $(MSBuildThisFileDirectory)..))",
        "$([System.IO.Path]::Combine('..', '$(_DirectoryBuildPropsFile)'))",
    ] {
        sandbox.write(
            "App/Directory.Build.props",
            format!(r#"<Project><Import Project="{path}" /></Project>"#),
        );
        assert!(compiled(&sandbox, "").is_empty(), "{path}");
    }
}

#[test]
fn a_running_build_goes_before_the_project_file() {
    let sandbox = Sandbox::with_bugs(&["App/A.cs"]);
    assert!(compiled(&sandbox, &properties("<NoWarn>CAP001</NoWarn>")).is_empty());
    sandbox.write("team.config", "is_global = true\ndotnet_diagnostic.CAP001.severity = error");
    assert_eq!(sandbox.each("severity", "--in-build --no-warn=CS1"), ["warning"]);
    assert_eq!(sandbox.each("severity", "--in-build --global-config=team.config"), ["error"]);
    assert!(
        sandbox
            .each("severity", "--in-build --global-config=team.config --no-warn=CAP001")
            .is_empty()
    );
}

#[test]
fn the_right_one_of_hundreds_of_extension_methods_is_found() {
    let types: String = (0..400).map(|k| format!("class T{k} {{ }} ")).collect();
    let methods = (0..400).map(|k| {
        let body = if k == 333 { "all += a" } else { "a()" };
        format!(
            "public static void Take(this T{k} t, Action a) => {body};
            public static void Take(this Hub hub, T{k} t, Action a) => {body};"
        )
    });
    let extensions = format!(
        "class Hub {{ }} static class E {{ static Action all; {} }}",
        methods.collect::<String>()
    );
    let caller = "class C { void M(Hub hub, T333 keeps, T334 runs) { for (var i = 0; i < 9; i++) {
        keeps.Take(() => Use(i));
        runs.Take(() => Use(i));
        hub.Take(keeps, () => Use(i));
        hub.Take(runs, () => Use(i)); } } }";
    let sandbox = Sandbox::with(&[
        (".git/HEAD", ""),
        ("T.cs", &types),
        ("E.cs", &extensions),
        ("C.cs", caller),
    ]);
    let findings = sandbox.check("")["findings"].take();
    let lines: Vec<_> = findings.as_array().unwrap().iter().map(|found| &found["line"]).collect();
    assert_eq!(lines, [2, 4]);
}
