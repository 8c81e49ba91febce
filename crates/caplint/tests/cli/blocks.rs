//! One cause is one block in the terminal.

use crate::sandbox::Sandbox;

fn method(before: &str, line: &str, count: usize, after: &str) -> Sandbox {
    let lines: String = (0..count).map(|k| line.replace('#', &k.to_string()) + "\n").collect();
    let code =
        format!("class C {{ void M(List<Action> kept) {{\n{before}\n{lines}{after}\n}} }}\n");
    Sandbox::with(&[("A.cs", &code)])
}

fn looped(count: usize) -> Sandbox {
    method("for (var i = 0; i < 9; i++) {", "kept.Add(() => Use(i + #));", count, "}")
}

#[test]
fn closures_over_one_disposed_object_are_one_block() {
    let sandbox = method("using var file = Open();", "kept.Add(() => file.Read(#));", 17, "");
    let output = sandbox.run("check");
    output.assert(1, "Checked 1 file: 17 findings.");
    let times = |text| output.stdout.matches(text).count();
    assert_eq!((times("warning[CAP003]"), times("is disposed here"), times("help:")), (1, 1, 1));
    assert_eq!(
        (times("`file` is captured here"), times("17 closures have this one cause")),
        (17, 1)
    );
    assert_eq!(sandbox.run("check --format concise").stdout.lines().count(), 17);
    assert_eq!(sandbox.each("line", "").len(), 17);
}

#[test]
fn a_shared_repair_is_shown_once() {
    insta::assert_snapshot!(looped(4).run("check").stdout);
}

#[test]
fn a_block_does_not_grow_without_end() {
    let [some, many] = [60, 600].map(|count| looped(count).run("check").stdout);
    assert_eq!(some.lines().count(), many.lines().count());
    assert!(many.contains("600 closures") && many.contains("the last is on line 602"), "{many}");
}

#[test]
fn racing_closures_share_their_parallel_call() {
    let sandbox = method("var n = 0; Parallel.Invoke(", "() => n += #,", 3, "() => { }); Use(n);");
    let output = sandbox.run("check");
    output.assert(1, "3 findings");
    assert_eq!(output.stdout.matches("warning[CAP004]").count(), 1, "{}", output.stdout);
}

#[test]
fn other_causes_and_other_variables_get_other_blocks() {
    let line = "for (int i = 0, j = 0; i < 9; i++, j++) kept.Add(() => Use(i, j));";
    let printed = method("", line, 2, "").run("check").stdout;
    assert_eq!(printed.matches("warning[CAP001]").count(), 4);
    assert!(!printed.contains("one cause"));
}

#[test]
fn a_collection_that_holds_a_closure_is_named() {
    for (statement, words) in [
        ("Action[] all = {\n() => Use(id) }; id++; all[0]();", "`{ … }`"),
        ("Action[] all = [\n() => Use(id) ]; id++; all[0]();", "`[…]`"),
        ("var all = new List<Action> {\n() => Use(id) }; id++; all[0]();", "`new List`"),
        (
            "var all = new Dictionary<int, Action> {\n{ 1, () => Use(id) } }; id++; all[1]();",
            "`new Dictionary`",
        ),
    ] {
        let sandbox = method("var id = 0;", statement, 1, "");
        let explained = sandbox.run("explain A.cs").stdout;
        assert!(explained.contains(&format!("kept by {words}")), "{explained}");
    }
}
