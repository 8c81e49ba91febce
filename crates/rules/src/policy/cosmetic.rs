//! Hazards that are real, but cannot reach the program's work.

use caplint_analysis::{Analysis, Change};
use caplint_flow::{Evidence, Fact, Instruction, NodeId, Reach};
use caplint_semantic::VariableId;
use caplint_syntax::ast::*;

use crate::context::Mention;
use crate::hazard::{Hazard, Subject};

/// Whether the `using` ends with `Main`, which has nothing left to do after it.
pub(super) fn ends_with_program(subject: Subject, hazard: &Hazard) -> bool {
    let (analysis, host, graph) = (subject.analysis, subject.closure.host, subject.graph());
    let is_main = match &analysis.tree[host] {
        host if host.kind == FunctionKind::Method => host.name == "Main",
        host => host.kind == FunctionKind::TopLevel,
    };
    let is_work = |id: NodeId| match graph[id].instruction {
        Instruction::Call { .. } => analysis.expression(graph[id].site).is_some(),
        Instruction::Enumerate { .. } => true,
        _ => analysis.pauses(host, id, Reach::Table),
    };
    is_main
        && analysis.expression(graph[hazard.event].site).is_none()
        && !graph.reaches(hazard.event, is_work, |_| false)
}

/// A count that only feeds a progress report, and that nothing reads once the closures are done.
///
/// ```csharp
/// done++;
/// var percent = 100 * done / total;
/// if (percent > shown) { shown = percent; progress.Report(percent); }
/// ```
pub(super) fn is_only_reported(Subject { analysis, variable, closure, .. }: Subject) -> bool {
    let end = analysis.tree[closure.function].span.end;
    let own = analysis.bindings[variable.id].function;
    let mut mentions = variable.mentions.iter();
    let next = mentions.find(|m| m.function == own && analysis.tree[m.name].span.start >= end);
    let is_count = analysis.resolver.type_of_variable(variable.id).is_none_or(|ty| ty.is_number());
    // Two threads that change a collection can break it, whoever reads it.
    let is_update =
        |m: &Mention| m.change != Change::Contents && (is_count || m.change != Change::Overwrite);
    variable.mentions.iter().all(is_update)
        && next.is_none_or(|next| next.change == Change::Overwrite)
        && Readers { analysis, assumed: Vec::new() }.only_report(variable.id)
}

struct Readers<'a> {
    analysis: &'a Analysis<'a>,
    /// The variables that are taken to feed only reports while their own readers are looked at.
    assumed: Vec<VariableId>,
}

impl Readers<'_> {
    fn only_report(&mut self, variable: VariableId) -> bool {
        if self.assumed.contains(&variable) {
            return true;
        }
        self.assumed.push(variable);
        self.analysis.bindings[variable]
            .uses
            .iter()
            .all(|mention| self.feeds_report(mention.expression))
    }

    fn feeds_report(&mut self, value: ExprId) -> bool {
        let Analysis { tree, bindings, .. } = self.analysis;
        for id in bindings.ancestors(value).skip(1) {
            if let Some(is_cosmetic) = self.effect(id) {
                return is_cosmetic;
            }
        }
        match bindings.statement(value).map(|id| &tree[id].kind) {
            Some(Stmt::Local { .. } | Stmt::If { .. }) => {
                bindings.statement(value).is_some_and(|id| self.statement(id))
            }
            _ => false,
        }
    }

    /// Whether what the expression does is cosmetic. `None` if it may only compute a value.
    fn effect(&mut self, id: ExprId) -> Option<bool> {
        let analysis = self.analysis;
        let is_report = |id| {
            analysis.name_of(id).is_some_and(|name| Evidence::of_name(name).suggests_reporting())
        };
        match analysis.tree[id].kind {
            // `done++` in `results[done++] = …` has a value too.
            Expr::Step { .. } if analysis.bindings.parent(id).is_some() => None,
            Expr::Assign { target, .. } | Expr::Step { target, .. } => {
                Some(match analysis.bindings.variable(target) {
                    Some(variable) => self.only_report(variable),
                    None => {
                        is_report(target)
                            || matches!(analysis.tree[target].kind, Expr::Member { target, .. } if is_report(target))
                    }
                })
            }
            Expr::Call { callee, .. } => {
                let is_step =
                    analysis.bindings.parent(id).is_none() && analysis.does(id, Fact::Atomic);
                // `progress?.Invoke(…)`
                let is_on_report = matches!(analysis.tree[callee].kind, Expr::Member { target, .. } if is_report(target));
                (analysis.does(id, Fact::Reports) || is_on_report || is_step).then_some(true)
            }
            _ => None,
        }
    }

    fn statement(&mut self, id: StatementId) -> bool {
        let Analysis { tree, bindings, .. } = self.analysis;
        match &tree[id].kind {
            Stmt::Block(statements) => statements.iter().all(|&inner| self.statement(inner)),
            Stmt::Expression(value) => self.effect(*value) == Some(true),
            Stmt::Local { variables, .. } => variables
                .iter()
                .filter_map(|local| bindings.variable(local.0))
                .all(|local| self.only_report(local)),
            kind @ (Stmt::If { .. } | Stmt::Lock { .. }) => {
                kind.embedded().all(|inner| self.statement(inner))
            }
            _ => false,
        }
    }
}
