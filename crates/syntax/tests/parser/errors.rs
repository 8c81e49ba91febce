//! An error names what was expected, and points at what came instead.

use crate::parse;

const MEMBERS: [&str; 4] =
    ["int P { got; }", "void M(int a b) {}", "void M<1>() {}", "C() : base {}"];

const STATEMENTS: [&str; 28] = [
    "a = b + ;",
    "a = b c();",
    "F(a b);",
    "F(a, , b);",
    "a = b[1 2];",
    "a = ();",
    "a = b ? c;",
    "a.();",
    "a = new;",
    "a = new T;",
    "a = b as;",
    "a = b is;",
    "a = (int x) => ;",
    "a = delegate (int x) x;",
    "a = b switch { 1 2 };",
    "a = from x in xs where x;",
    "a = from x in xs group x;",
    "a = from x in xs join y in ys on x == y select x;",
    "a = $\"{b c}\";",
    "int a = 1, ;",
    "if a { }",
    "else { }",
    "do { } until (a);",
    "for (int i = 0; i < 3) { }",
    "foreach (var x of xs) { }",
    "switch (a) { F(); }",
    "try F(); catch { }",
    "void Local() F();",
];

#[test]
fn messages() {
    let statements = STATEMENTS.map(|statement| format!("void M() {{ {statement} }}"));
    let describe = |member: String| {
        let (file, tree) = parse(&member);
        let error = tree.expect_err(&member);
        let indent = " ".repeat(error.span().start as usize);
        format!("{}\n{indent}{} {error}\n", file.text(), "^".repeat(error.span().range().len()))
    };
    let all = MEMBERS.map(String::from).into_iter().chain(statements);
    insta::assert_snapshot!("errors", all.map(describe).collect::<String>(), "");
}
