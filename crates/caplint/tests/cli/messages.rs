//! Snapshots of what each rule prints for its file in `tests/messages`.

use caplint_rules::Rule;

use crate::sandbox::Sandbox;

#[test]
fn every_rule_prints_its_snapshot() {
    for id in Rule::ALL.map(Rule::id) {
        let name = format!("{id}.cs");
        let path = format!("{}/../../tests/messages/{name}", env!("CARGO_MANIFEST_DIR"));
        let sandbox = Sandbox::with(&[(&name, &std::fs::read_to_string(path).unwrap())]);
        let output = sandbox.run(&format!("check --pedantic --select {id}"));
        assert!(output.stdout.matches(&format!("[{id}]")).count() > 1, "{id}: {}", output.stdout);
        insta::assert_snapshot!(id, output.stdout, &name);
    }
}
