//! Each rule's page is true: its example has a finding of that rule, and its repair has none.

use std::sync::Arc;

use caplint_rules::{Checker, Options, Rule};
use caplint_semantic::{FileId, Project};
use caplint_syntax::{Language, SourceFile};

/// The rules that the first C# block under a heading breaks.
fn broken(rule: Rule, heading: &str) -> Vec<Rule> {
    let section =
        rule.page().split_once(heading).unwrap_or_else(|| panic!("{rule:?} lacks {heading}")).1;
    let code = section.split_once("```csharp").unwrap().1.split_once("```").unwrap().0;
    let project = Project::new(vec![Arc::new(SourceFile::new(code.to_owned(), Language::CSharp))]);
    let mut options = Options::default();
    options.rules.insert(rule);
    let report = Checker::new(&project, &options).check_file(FileId(0));
    assert!(report.skipped.is_empty() || rule == Rule::UncheckedCode, "{rule:?}");
    report.findings.iter().map(|finding| finding.rule).collect()
}

#[test]
fn examples_break_their_rule_and_repairs_do_not() {
    for rule in Rule::ALL {
        assert!(rule.page().starts_with(&format!("# {} {}", rule.id(), rule.name())));
        assert!(rule.page().contains("## Blind spots"), "{rule:?}");
        assert!(broken(rule, "## Example").contains(&rule), "{rule:?}");
        assert_eq!(broken(rule, "## Repair"), [], "{rule:?}");
    }
}
