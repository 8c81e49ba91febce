//! Finding and reading assemblies, and `caplint il`.

use crate::sandbox::{BUG, CALLER, Output, Sandbox, fixture};

const PROJECT: &str = r#"<Project Sdk="Microsoft.NET.Sdk" />"#;

/// [`CALLER`] at `source`, with the library that makes it a bug at `library`.
fn with_library(source: &str, library: &str) -> Sandbox {
    let sandbox = Sandbox::with(&[(source, &format!("using Moved;\n{CALLER}"))]);
    sandbox.write(library, fixture("New.dll"));
    sandbox
}

#[track_caller]
fn assert_found(sandbox: &Sandbox, arguments: &str) {
    assert_eq!(sandbox.each("confidence", arguments), ["certain"]);
}

/// The fixture with its CLI header unlisted, which is what a native library looks like.
fn native() -> Vec<u8> {
    let mut bytes = fixture("New.dll");
    let headers = u32::from_le_bytes(bytes[0x3c..0x40].try_into().unwrap()) as usize;
    bytes[headers + 24 + 96 + 14 * 8..][..8].fill(0);
    bytes
}

#[test]
fn a_reference_is_a_file_or_a_folder_and_the_message_names_it() {
    let sandbox = with_library("Caller.cs", "libs/deep/Vendor.dll");
    sandbox.run("check").assert(0, "");
    assert_found(&sandbox, "--reference libs");
    let output = sandbox.run("check --reference libs/deep/Vendor.dll");
    assert!(
        output.stdout.contains("Vendor.dll: Hub.Consider stores it in field all"),
        "{}",
        output.stdout
    );
    sandbox.run("check --reference missing.dll").assert(2, "missing.dll");
}

#[test]
fn a_hint_path_counts_for_its_own_project_only() {
    let sandbox = with_library("App/Caller.cs", "third party/Vendor.dll");
    sandbox.write(
        "App/App.csproj",
        r#"<Project><PropertyGroup><Libs>..\third party</Libs></PropertyGroup><ItemGroup>
             <Reference Include="System" />
             <Reference Include="Vendor, Version=1.0"><HintPath>$(Libs)\Vendor.dll</HintPath></Reference>
           </ItemGroup></Project>"#,
    );
    sandbox.write("Other/Other.csproj", PROJECT);
    sandbox.write("Other/Caller.cs", sandbox.read("App/Caller.cs"));
    assert_eq!(sandbox.each("path", ""), ["App/Caller.cs"]);
}

#[test]
fn a_restored_package_is_read_from_its_implementation() {
    let sandbox = with_library("App/Caller.cs", "store/vendor/1.0.0/lib/net8.0/Vendor.dll");
    sandbox.write("store/vendor/1.0.0/ref/net8.0/Vendor.dll", fixture("Reference.dll"));
    sandbox.write("App/App.csproj", PROJECT);
    let assets = serde_json::json!({
        "targets": {"net8.0": {"Vendor/1.0.0": {
            "compile": {"ref/net8.0/Vendor.dll": {}},
            "runtime": {"lib/net8.0/Vendor.dll": {}, "lib/net8.0/_._": {}},
        }}},
        "libraries": {"Vendor/1.0.0": {"type": "package", "path": "vendor/1.0.0"}},
        "packageFolders": {sandbox.path("store").to_str().unwrap(): {}},
    });
    sandbox.write("App/obj/project.assets.json", format!("\u{feff}{assets}"));
    assert_found(&sandbox, "");
    sandbox.write("App/obj/project.assets.json", "{");
    sandbox.run("check").assert(0, "project.assets.json: not a valid assets file");
}

#[test]
fn packages_config_leads_to_the_packages_folder() {
    let sandbox = with_library("App/Caller.cs", "packages/Vendor.1.2.0/lib/net45/Vendor.dll");
    sandbox.write("App/App.csproj", "<Project />");
    sandbox.write(
        "App/packages.config",
        r#"<packages><package id="Vendor" version="1.2.0" targetFramework="net472" /></packages>"#,
    );
    assert_found(&sandbox, "");
}

#[test]
fn unity_references_its_plugins_and_packages_and_native_ones_get_no_note() {
    for place in
        ["Assets/Plugins", "Library/PackageCache/com.vendor@1/Runtime", "Library/ScriptAssemblies"]
    {
        let sandbox =
            with_library("Game/Assets/Scripts/Caller.cs", &format!("Game/{place}/Vendor.dll"));
        sandbox.write("Game/ProjectSettings/ProjectVersion.txt", "");
        sandbox.write("Game/Assets/Plugins/x86/Sound.dll", native());
        assert_found(&sandbox, "");
        assert!(!sandbox.run("check").stderr.contains("warning"));
    }
}

#[test]
fn an_installed_framework_changes_no_finding() {
    let sandbox =
        with_library("Caller.cs", "dotnet/shared/Microsoft.NETCore.App/10.0.1/Vendor.dll");
    let output = Output::of(sandbox.command("check").env("DOTNET_ROOT", sandbox.path("dotnet")));
    assert_eq!(output.stdout, sandbox.run("check").stdout);
    output.assert(0, "0 findings");
    sandbox.run("check --reference dotnet").assert(1, "1 finding");
}

#[test]
fn a_type_forwarder_is_followed() {
    let sandbox = Sandbox::with(&[("Caller.cs", CALLER)]);
    for name in ["Client.dll", "Old.dll", "New.dll"] {
        sandbox.write(&format!("libs/{name}"), fixture(name));
    }
    assert!(sandbox.run("check --reference libs").stdout.contains("stores it in field all"));
}

#[test]
fn a_reference_assembly_leaves_its_methods_unknown() {
    let source = format!("using Alder;\n{}", CALLER.replace("Hub.Consider", "Unit.Shared.M01"));
    let sandbox = Sandbox::with(&[("Caller.cs", &source)]);
    sandbox.write("Reference.dll", fixture("Reference.dll"));
    sandbox.write("Real.dll", fixture("compiled-library.dll"));
    assert_eq!(sandbox.each("confidence", "--pedantic --reference Reference.dll"), ["possible"]);
    assert!(sandbox.each("confidence", "--pedantic --reference Real.dll").is_empty());
}

#[test]
fn an_odd_file_is_an_error_for_il_and_one_note_for_check() {
    let odd = [
        (fixture("New.dll")[..900].to_vec(), "cut short"),
        (native(), "only native code"),
        (b"text".to_vec(), "not a .NET assembly"),
        (Vec::new(), "not a .NET assembly"),
    ];
    for (bytes, message) in odd {
        let sandbox = Sandbox::with(&[("A.cs", CALLER), ("B.cs", CALLER)]);
        sandbox.write("Odd.dll", bytes);
        sandbox.run("il Odd.dll").assert(2, message);
        let output = sandbox.run("check --reference Odd.dll");
        output.assert(0, message);
        assert_eq!(output.stderr.matches("Odd.dll").count(), 1);
        assert_eq!(sandbox.each("confidence", "--pedantic --reference Odd.dll"), ["possible"; 2]);
    }
}

#[test]
fn the_base_library_is_not_opened_for_what_the_table_knows() {
    let sandbox = Sandbox::with(&[("Menu.cs", BUG), ("libs/System.Collections.dll", "damaged")]);
    let output = sandbox.run("check --reference libs");
    assert!(
        output.status == 1 && !output.stderr.contains("System.Collections"),
        "{}",
        output.stderr
    );
}

#[test]
fn the_runtime_is_known_without_being_installed() {
    let source = CALLER
        .replace("Hub.Consider", "services.AddCors")
        .replace("Wire()", "Wire(IServiceCollection services)");
    let sandbox = Sandbox::with(&[("Caller.cs", &source)]);
    let output =
        Output::of(sandbox.command("check --format json").env("DOTNET_ROOT", sandbox.root()));
    assert_eq!(output.json()["findings"][0]["confidence"], "certain");
}

fn listing(arguments: &str) -> Output {
    let sandbox =
        Sandbox::with(&[("examples/Menu.cs", include_str!("../../../../examples/Menu.cs"))]);
    for name in ["Menu.dll", "Menu.pdb", "Fixed.dll", "compiled-library.dll"] {
        sandbox.write(&format!("bin/{name}"), fixture(name));
    }
    sandbox.run(arguments)
}

/// Each part is in a line of its own, after the line of the part before it.
#[track_caller]
fn assert_in_order(output: &Output, parts: &[&str]) {
    let mut lines =
        output.stdout.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" "));
    for part in parts {
        assert!(
            lines.any(|line| line.contains(part)),
            "{part}\n{}{}",
            output.stdout,
            output.stderr
        );
    }
}

#[test]
fn the_tree_traces_generated_code_to_its_method() {
    assert_in_order(
        &listing("il bin/Menu.dll"),
        &[
            "class Menu",
            "class '<>c__DisplayClass0_0' // closure class of Menu.Main()",
            "field int32 i // captured variable i",
            "method '<Main>b__1'() // lambda of Menu.Main()",
        ],
    );
    let library = listing("il bin/compiled-library.dll");
    for part in [
        "async state machine of Unit.Later(Action)",
        "iterator of Unit.Many(Func<int32>)",
        "local function Keep of Unit.M38(Action)",
    ] {
        assert_in_order(&library, &[part]);
    }
}

#[test]
fn the_closure_object_is_made_before_the_loop_and_after_the_fix_inside_it() {
    assert_in_order(
        &listing("il bin/Menu.dll Menu.Main"),
        &[
            "newobj instance void Menu/'<>c__DisplayClass0_0'::.ctor() // allocate the closure object before the loop",
            "// loop",
            "// Menu.cs:13: actions.Add(() => Console.WriteLine(i));",
            "// end of loop",
            "'<Main>b__1'() cil managed // lambda of Main",
            "ldfld int32 Menu/'<>c__DisplayClass0_0'::i // load field i of the closure object",
        ],
    );
    // Its PDB is embedded, and its source is not there.
    assert_in_order(
        &listing("il bin/Fixed.dll Main"),
        &[
            "[1] int32 i,",
            "// loop",
            "closure object inside the loop",
            "// Fixed.cs:12",
            "// end of loop",
            ".try",
            "finally",
            "endfinally",
        ],
    );
}

#[test]
fn an_unknown_method_and_a_foreign_pdb_are_explained() {
    listing("il bin/Menu.dll Other.Main").assert(2, "has no method `Other.Main`");
    let sandbox = Sandbox::with(&[]);
    sandbox.write("New.dll", fixture("New.dll"));
    sandbox.write("New.pdb", fixture("Menu.pdb"));
    sandbox.run("il New.dll Moved.Hub::Consider").assert(0, "the PDB is from another build");
}
