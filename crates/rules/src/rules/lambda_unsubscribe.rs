//! CAP005: unsubscribing a new anonymous function removes nothing.

use caplint_analysis::Analysis;
use caplint_flow::{Confidence, Fact, Table};
use caplint_semantic::Callee;
use caplint_syntax::TypeRef;
use caplint_syntax::ast::*;

use crate::context::{Context, Report};
use crate::policy::Verdict;
use crate::{Label, Rule};

pub(super) fn check(context: &mut Context) {
    let analysis = context.analysis;
    for (expression, id) in analysis.tree.expressions.iter().zip((0..).map(ExprId)) {
        let (event, handler) = match &expression.kind {
            &Expr::Assign { operator: Assignment::Subtract, target, value } => (target, value),
            Expr::Call { callee, arguments }
                if analysis.name_of(*callee).is_some_and(unsubscribes) =>
            {
                let Some(last) = arguments.last() else { continue };
                (*callee, last.value)
            }
            _ => continue,
        };
        let Some((lambda, function)) = anonymous_function(analysis, handler) else { continue };
        if takes_predicate(analysis, id, event) {
            continue;
        }
        let report = Report {
            message: "unsubscribing a new anonymous function removes nothing".to_owned(),
            label: "this makes a new delegate".to_owned(),
            related: vec![Label { span: analysis.tree[event].span, text: "no handler here is equal to it".to_owned() }],
            notes: vec!["two anonymous functions are different methods, even when their text is the same".to_owned()],
            help: "keep the handler in a variable or make it a method, and use that both to subscribe and to unsubscribe".to_owned(),
        };
        context.report_at(
            Rule::LambdaUnsubscribe,
            Verdict::plain(Confidence::Certain),
            (function, lambda),
            None,
            report,
        );
    }
}

/// Whether a method of this name is a counterpart of `-=`, as Unity's `RemoveListener` is.
fn unsubscribes(name: &str) -> bool {
    Table::bundled().facts_by_name(name).has(Fact::Unsubscribes)
}

/// Whether the project's own `RemoveListener` or operator `-` asks the function what to remove.
fn takes_predicate(analysis: &Analysis, removal: ExprId, target: ExprId) -> bool {
    let resolver = &analysis.resolver;
    let methods = match &resolver.call(removal).callee {
        Callee::Method(method) => vec![method.member],
        _ => (resolver.type_of(target).into_iter())
            .flat_map(|ty| resolver.members_named(&ty, "operator").to_vec())
            .map(|(member, _)| member)
            .collect(),
    };
    let is_predicate = |ty: &TypeRef| {
        ty.name == "Predicate"
            || ty.name == "Func" && ty.arguments.last().is_some_and(|result| result.name == "bool")
    };
    let mut parameters = methods.iter().flat_map(|&id| &resolver.project.signature(id).parameters);
    parameters.any(|parameter| is_predicate(&parameter.ty))
}

/// The lambda, bare or in a cast or a `new EventHandler(…)`.
fn anonymous_function(analysis: &Analysis, id: ExprId) -> Option<(ExprId, FunctionId)> {
    match &analysis.tree[id].kind {
        &Expr::Lambda(function) => Some((id, function)),
        Expr::Cast(_, inner) => anonymous_function(analysis, *inner),
        Expr::New { arguments, .. } if arguments.len() == 1 => {
            anonymous_function(analysis, arguments[0].value)
        }
        _ => None,
    }
}
