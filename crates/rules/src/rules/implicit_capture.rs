//! CAP101: a closure that is kept holds alive a variable that it never uses.

use caplint_analysis::Analysis;
use caplint_flow::{Cause, Hold};
use caplint_lowering::{Captured, Conversion, Form, NestedId, Target};
use caplint_semantic::VariableId;
use caplint_syntax::ast::*;
use caplint_syntax::outline::TypeKind;

use crate::context::{Context, Report};
use crate::policy::Verdict;
use crate::{Fates, Label, Rule, wording};

pub(super) fn check(context: &mut Context, conversion: &Conversion) {
    let analysis = context.analysis;
    let mut fates = Fates::new(analysis);
    for id in conversion.function_ids() {
        let function = &conversion[id];
        let Some(source) = function.source.filter(|_| function.form != Form::ExpressionTree) else {
            continue;
        };
        let mut unused: Vec<_> = conversion
            .also_holds(id)
            .filter_map(|captured| captured.variable())
            .filter(|&v| is_reference(analysis, v))
            .collect();
        if unused.is_empty() {
            continue;
        }
        let fate = fates.of(source, &conversion.makers(id));
        // A task or a queued callback lets go of the closure as soon as it has run.
        let lasts = |cause: &Cause| {
            fate.is_returned || matches!(cause.why.hold, Hold::Stored | Hold::Subscribed)
        };
        let Some(cause) = fate.kept.as_ref().filter(|cause| lasts(cause)) else { continue };
        let verdict = Verdict::plain(cause.why.confidence);
        if !context.shows(&verdict) {
            continue;
        }
        unused.retain(|&variable| fate.is_returned || Some(variable) != holder(analysis, cause));
        let place = analysis
            .bindings
            .lambda(source)
            .or_else(|| first_mention(conversion, Target::LocalFunction(source)));
        if let (Some(&first), Some(place)) = (unused.first(), place) {
            let kept = match fate.is_returned && cause.why.hold == Hold::Passed {
                true => None,
                false => {
                    Some(wording::label(analysis, cause.site, wording::why_alive(analysis, cause)))
                }
            };
            let report = report(analysis, conversion, &unused, kept);
            context.report_at(
                Rule::ImplicitCapture,
                verdict,
                (source, place),
                Some(&analysis.bindings[first].name),
                report,
            );
        }
    }
}

fn report(
    analysis: &Analysis,
    conversion: &Conversion,
    unused: &[VariableId],
    kept: Option<Label>,
) -> Report {
    let names: Vec<_> =
        unused.iter().map(|&v| format!("`{}`", analysis.bindings[v].name)).collect();
    let uses = unused.iter().zip(&names).filter_map(|(&variable, name)| {
        let at = capturing_mention(conversion, variable)?;
        Some(Label {
            span: analysis.tree[at].span,
            text: format!("another closure captures {name}"),
        })
    });
    let related = uses.chain(kept).collect();
    let names = names.join(", ");
    Report {
        message: format!("a closure that is kept holds {names} alive, although it never uses {}", if unused.len() == 1 { "it" } else { "them" }),
        label: "this closure outlives the call".to_owned(),
        related,
        notes: vec!["the compiler puts all the captured variables of a scope into one object, and each closure holds the whole of it".to_owned()],
        help: "make one of the two closures in a method of its own, so that they share no object".to_owned(),
    }
}

fn first_mention(conversion: &Conversion, target: Target) -> Option<ExprId> {
    conversion
        .mentions
        .iter()
        .find(|mention| mention.target == target)
        .map(|mention| mention.expression)
}

fn capturing_mention(conversion: &Conversion, variable: VariableId) -> Option<ExprId> {
    let captures =
        |function: NestedId, captured: Captured| conversion[function].captures.contains(&captured);
    let mention =
        conversion.mentions.iter().find(|mention| match (mention.target, mention.function) {
            (Target::Captured(captured), Some(function)) => {
                captured.variable() == Some(variable) && captures(function, captured)
            }
            _ => false,
        });
    mention.map(|mention| mention.expression)
}

/// The `button` of `button.Click += …`, which cannot be kept alive by what it holds itself.
fn holder(analysis: &Analysis, cause: &Cause) -> Option<VariableId> {
    let inward = std::iter::successors(analysis.expression(cause.site), |&id| {
        match analysis.tree[id].kind {
            Expr::Call { callee: target, .. }
            | Expr::Member { target, .. }
            | Expr::Index { target, .. }
            | Expr::Assign { target, .. } => Some(target),
            _ => None,
        }
    });
    analysis.bindings.variable(inward.last()?)
}

/// A library's type counts only if it is known to be a class or an interface.
fn is_reference(analysis: &Analysis, variable: VariableId) -> bool {
    const CLASSES: [&str; 12] = [
        "Array",
        "Bitmap",
        "Client",
        "Collection",
        "Connection",
        "Context",
        "Document",
        "Exception",
        "Reader",
        "Stream",
        "Table",
        "Writer",
    ];
    let resolver = &analysis.resolver;
    let Some(ty) = resolver.type_of_variable(variable) else {
        let declaration = &analysis.tree[analysis.bindings[variable].declaration].kind;
        let written = match (
            declaration,
            analysis.bindings[variable].value.map(|id| &analysis.tree[id].kind),
        ) {
            (Expr::Declare(_, Some(ty)), _) | (_, Some(Expr::New { ty: Some(ty), .. })) => ty,
            _ => return false,
        };
        return matches!(written.name.as_str(), "object" | "Object" | "dynamic");
    };
    match resolver.kind(&ty) {
        Some(kind) => !matches!(kind, TypeKind::Struct | TypeKind::Enum),
        None if ty.is_plain() => ty.name.eq_ignore_ascii_case("string"),
        None if ty.is_library_struct()
            || ty.name.starts_with("Value")
            || ty.name.starts_with("Immutable") =>
        {
            false
        }
        None => {
            resolver.is_unsynchronised(&ty)
                || resolver.is_delegate(&ty)
                || resolver.library.has_type(&ty.name)
                || caplint_semantic::is_named_like_an_interface(&ty.name)
                || CLASSES.iter().any(|suffix| ty.name.ends_with(suffix))
        }
    }
}
