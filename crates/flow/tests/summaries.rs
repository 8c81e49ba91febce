//! What a method does with a closure that it is given.

use std::sync::Arc;

use caplint_analysis::{Analysis, Bodies, Session};
use caplint_flow::*;
use caplint_semantic::{FileId, Project};
use caplint_syntax::{Language, SourceFile};

/// Compares the summary of the first of `members` for its first parameter, which is a delegate.
#[track_caller]
fn check(members: &str, expected: &str) {
    let file = SourceFile::new(format!("class C {{ {members} }}"), Language::CSharp);
    let project = Project::new(vec![Arc::new(file)]);
    let (bodies, table) = (Bodies::new(&project, false), Table::default());
    let body = bodies.parse(project.members_in(FileId(0)).next().unwrap()).unwrap();
    let session = Session::new(&bodies, &table, Confidence::Possible);
    let analysis = Analysis::new(&session, &body);
    let graph = analysis.graph(analysis.tree.roots[0]);
    let summary = Life::given(graph, &analysis, Slot::Argument(0), Core::Delegate.into()).summary();
    let mut effects: Vec<_> = summary.iter().map(describe).collect();
    effects.sort();
    effects.dedup();
    assert_eq!(effects.join("; "), expected, "\n{graph}");
}

fn describe(effect: &Effect) -> String {
    let place = |place| match place {
        Place::Role(Role::Receiver) => "this".to_owned(),
        Place::Role(Role::Argument(index)) => format!("argument {index}"),
        Place::World | Place::Captured(_) => "a static".to_owned(),
    };
    let what = match effect.kind {
        EffectKind::Runs(Manner::Plain) => "runs".to_owned(),
        EffectKind::Runs(Manner::Guarded) => "runs under a lock".to_owned(),
        EffectKind::Result(shape) => format!("returns a {:?}", shape.core),
        EffectKind::Stored(to, _) => format!("keeps in {}", place(to)),
        EffectKind::Assigned(to, _) => format!("assigns to {}", place(to)),
        other => format!("{other:?}"),
    };
    match effect.why.confidence {
        Confidence::Certain => what.to_lowercase(),
        doubt => format!("{} ({})", what.to_lowercase(), doubt.name()),
    }
}

#[test]
fn calling_a_delegate_runs_it() {
    check("void M(Action a) { a?.Invoke(); }", "runs");
    check("void M(Action a) { lock (this) a(); }", "runs under a lock");
    check("void M(Action a) { if (a == null) throw new Exception(); }", "");
}

#[test]
fn a_store_keeps_it() {
    check("void M(Action a) { kept = a; } Action kept;", "keeps in this");
    check("static void M(Action a) { all += a; } static Action all;", "keeps in a static");
    check("void M(Action a, List<Action> into) { into.Add(a); }", "keeps in argument 1");
    check("void M(Action a, out Action b) { b = a; }", "assigns to argument 1");
    check("void M(Action a) { var own = new List<Action> { a }; }", "");
}

#[test]
fn a_result_can_hold_it() {
    check("Action M(Action a) => () => a();", "returns a delegate");
    check("IEnumerable<int> M(Func<int> f) { yield return f(); }", "returns a query");
}

#[test]
fn a_task_runs_it_until_it_is_waited_for() {
    check("void M(Action a) { Task.Run(a); }", "starts");
    check("void M(Action a) { Task.Run(a).Wait(); }", "runs");
}

#[test]
fn helpers_are_followed() {
    check(
        "void M(Action a) { Keep(a); } void Keep(Action b) { kept = b; } Action kept;",
        "keeps in this",
    );
    check("void M(Action a, int n) { if (n > 0) M(a, n - 1); else a(); }", "runs");
}
