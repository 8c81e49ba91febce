//! What names, closures and calls mean in a few lines of C#.
//!
//! A comment states a fact about the longest expression that starts right after it, or for `is`
//! the shortest. A comment such as `/*#outer*/` gives a label to the name that follows it.

use std::sync::Arc;

use caplint_semantic::*;
use caplint_syntax::ast::{Expr, ExprId};
use caplint_syntax::{Language, SourceFile, Span};

struct OnlyTask;

impl Library for OnlyTask {
    fn has_type(&self, name: &str) -> bool {
        name == "Task"
    }

    fn has_method(&self, _: &str, _: &str) -> bool {
        false
    }

    fn has_common_method(&self, _: &str) -> bool {
        false
    }

    fn is_collection(&self, _: &str) -> bool {
        false
    }

    fn is_unsynchronised(&self, _: &str) -> bool {
        false
    }
}

#[track_caller]
fn check(source: &str) {
    let project = Project::new(vec![Arc::new(SourceFile::new(source.into(), Language::CSharp))]);
    let facts = source.match_indices("/*").filter_map(|(open, _)| {
        let comment = &source[open + 2..open + source[open..].find("*/")?];
        Some((comment.split_once(": ")?, (open + comment.len() + 4) as u32))
    });
    let facts: Vec<_> = facts.collect();
    assert!(!facts.is_empty());
    for ((question, expected), at) in facts {
        let is_around = |&id: &MemberId| project.member(id).span.contains(Span::new(at, at));
        let id = project.members_in(FileId(0)).find(is_around).unwrap();
        let (member, cache) = (BoundMember::new(&project, id).unwrap(), TypeCache::default());
        let answer = answer(&Resolver::new(&project, &member, &OnlyTask, &cache), question, at);
        assert_eq!(answer, expected, "`{question}` at: {}", &source[at as usize..]);
    }
}

fn answer(resolver: &Resolver, question: &str, at: u32) -> String {
    let BoundMember { tree, bindings, .. } = resolver.member;
    let label = |start: u32| {
        let before = &resolver.project.file(FileId(0)).text()[..start as usize];
        let label = before.strip_suffix("*/").and_then(|before| before.rsplit_once("/*"));
        label.map_or("no label", |(_, label)| label).to_owned()
    };
    let all = (0..tree.expressions.len() as u32).map(ExprId);
    let mut here: Vec<_> = all.filter(|&id| tree[id].span.start == at).collect();
    here.sort_by_key(|&id| tree[id].span.end);
    let (shortest, longest) = (here[0], here[here.len() - 1]);
    match (question, &tree[longest].kind) {
        ("is", _) => match bindings.binding(shortest) {
            Some(Binding::Variable(id)) => label(tree[bindings[id].declaration].span.start),
            Some(Binding::Function(id)) => label(tree[id].span.start),
            None => "not local".to_owned(),
        },
        ("captures", &Expr::Lambda(function)) => {
            let captures = bindings.captures(function).iter();
            let mut names: Vec<_> = captures.map(|c| bindings[c.variable].name.as_str()).collect();
            names.sort_unstable();
            if names.is_empty() { "nothing".to_owned() } else { names.join(" ") }
        }
        ("type", _) => spell(&resolver.type_of(longest)),
        ("calls", _) => match &resolver.call(longest).callee {
            Callee::Method(method) => label(resolver.project.member(method.member).name.start),
            Callee::LocalFunction(id) => label(tree[*id].span.start),
            Callee::Namesakes(_) => "a namesake".to_owned(),
            Callee::Delegate => "a delegate".to_owned(),
            Callee::Library => "a library".to_owned(),
        },
        (_, other) => panic!("cannot ask `{question}` of {other:?}"),
    }
}

fn spell(ty: &Option<Ty>) -> String {
    let Some(ty) = ty else { return "?".to_owned() };
    match ty.arguments.iter().map(spell).collect::<Vec<_>>().join(", ").as_str() {
        "" => ty.name.to_string(),
        arguments => format!("{}<{arguments}>", ty.name),
    }
}

#[test]
fn a_name_binds_to_the_innermost_declaration() {
    check(
        "class C { int x; void M(int /*#outer*/y) {
            Use(/*#inner*/y => /*is: #inner*/y, /*is: #outer*/y, /*is: not local*/x);
            { int x = 0; }
            Use(/*is: not local*/x, /*is: #later*/Later);
            /*#later*/void Later() {}
        } }",
    );
}

#[test]
fn a_keyword_is_no_variable() {
    check("class C { void M(int /*#own*/@int) => /*is: not local*/int.Abs(/*is: #own*/@int); }");
}

#[test]
fn a_variable_of_a_condition_outlives_an_if_but_not_a_while() {
    check(
        "class C { void M() {
            if (!Try(out var /*#if*/a)) return;
            while (Next() is int b) {}
            Use(/*is: #if*/a, /*is: not local*/b);
        } }",
    );
}

#[test]
fn a_closure_captures_what_it_or_its_local_functions_need() {
    check(
        "class C { int field; void M(int a, int b) {
            const int Limit = 1;
            Use(/*captures: nothing*/c => c + field + Limit + nameof(a));
            Use(/*captures: a*/() => /*captures: a*/() => a);
            Use(/*captures: a b*/() => Sum() + b);
            int Sum() => a;
        } }",
    );
}

#[test]
fn types_come_from_declarations() {
    check(
        "class Box<T> { public T Value; }
        class C {
            Box<T> Wrap<T>(T value) => null;
            async void M(List<C> all, Task<Box<string>> task) {
                foreach (var one in all) Use(/*type: C*/one, /*type: Box<C>*/Wrap(one));
                var box = await task;
                Use(/*type: string*/box.Value, /*type: ?*/Unknown());
            }
        }",
    );
}

#[test]
fn a_call_picks_the_overload_that_fits() {
    check(
        "class Base { public void /*#inherited*/Stop() {} }
        static class Extensions { public static void /*#extension*/Pause(this Base b) {} }
        class C : Base {
            void /*#text*/Run(string text) {}
            void /*#action*/Run(Action action) {}
            void /*#indexed*/Run(Action<int> action) {}
            void M(Action given, List<int> list) {
                /*calls: #text*/Run(\"\");
                /*calls: #action*/Run(() => {});
                /*calls: #indexed*/Run(i => {});
                /*calls: #inherited*/Stop();
                /*calls: #extension*/this.Pause();
                /*calls: a delegate*/given();
                /*calls: a library*/list.Clear();
            }
        }",
    );
}

#[test]
fn a_lambda_that_gives_a_task_goes_to_the_overload_that_takes_one() {
    let overloads = [
        "void /*#action*/Run(Action a) {} void /*#action*/Each(Action<C> a) {}",
        "void /*#task*/Run(Func<Task> f) {} void /*#task*/Each(Func<C, Task> f) {}",
    ];
    for (first, second) in [(0, 1), (1, 0)] {
        check(&format!(
            "class C {{ {} {} Task Save() => null; void Log() {{}} int Size() => 0;
                void M(Task task) {{
                    /*calls: #task*/Run(async () => await task);
                    /*calls: #task*/Run(async () => {{ await task; }});
                    /*calls: #task*/Run(async delegate {{ await task; }});
                    /*calls: #task*/Run(() => task);
                    /*calls: #task*/Run(() => Save());
                    /*calls: #task*/Run(() => {{ return Save(); }});
                    /*calls: #task*/Run(() => Task.Delay(1));
                    /*calls: #task*/Run(() => unknown.SendAsync());
                    /*calls: #task*/Each(c => c.Save());
                    /*calls: #task*/Each(async c => await c.Save());
                    /*calls: #task*/Run(Later);
                    /*calls: #action*/Run(() => Log());
                    /*calls: #action*/Run(() => {{ Save(); }});
                    /*calls: #action*/Each(c => c.Log());
                    /*calls: #action*/Each(c => c.Size());
                    /*calls: #action*/Run(Forget);
                    async Task Later() => await task;
                    async void Forget() => await task;
                }}
            }}",
            overloads[first], overloads[second]
        ));
    }
}

#[test]
fn the_table_gives_the_types_of_library_calls() {
    check(
        "class C { void M(List<C> all, Dictionary<int, C> map, IQueryable<C> rows, Func<int, C> f) {
            Use(/*type: List<C>*/all.Where(c => true).ToList(), /*type: IQueryable<C>*/rows.Skip(1));
            Use(/*type: C*/map.Values.First(), /*type: C*/f(1), /*type: C*/GetComponent<C>());
            Use(/*type: TaskFactory*/Task.Factory, /*type: ?*/unknown.Where(c => true));
        } }",
    );
}

#[test]
fn the_right_one_of_many_extension_methods_is_found() {
    let others = |from| -> String {
        let one = |k| {
            format!(
                "class T{k} {{}} static class E{k} {{
                    static void Keep(this Hub hub, T{k} t) {{}}
                    static void Keep(this Hub hub, List<T{k}> t, Action<T{k}, int> a) {{}}
                }}"
            )
        };
        (from..from + 200).map(one).collect()
    };
    check(&format!(
        "class Hub {{}} class Base {{}} class Item : Base {{}} {}
        static class Wanted {{
            static void /*#typed*/Keep(this Hub hub, Base item) {{}}
            static void /*#untyped*/Keep(this Hub hub, object any, Action a) {{}}
        }} {}
        class C {{ void M(Hub hub, Item item) {{
            /*calls: #typed*/hub.Keep(item);
            /*calls: #untyped*/hub.Keep(null, () => {{}});
        }} }}",
        others(0),
        others(200)
    ));
}
