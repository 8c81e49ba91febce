//! CAP102: a closure class is allocated where the author would not expect it.

use caplint_analysis::Analysis;
use caplint_flow::{Behaviour, Confidence, Fact, Table};
use caplint_lowering::{Captured, Conversion, Form, Host, Nested, Opening, ScopeId, Target};
use caplint_semantic::{Callee, VariableId};
use caplint_syntax::Span;
use caplint_syntax::ast::*;

use crate::context::{Context, Report};
use crate::policy::Verdict;
use crate::{Label, Rule};

pub(super) fn check(context: &mut Context, conversion: &Conversion) {
    let mut reported = Vec::new();
    for function in &conversion.functions {
        if let (Host::Environment(scope), Some(())) =
            (function.host, ignores_state(context, function))
        {
            reported.push(scope);
        }
    }
    // Top-level statements run once, and so does their allocation.
    let runs_once = context.analysis.tree[conversion.root].kind == FunctionKind::TopLevel;
    for (scope, environment) in conversion.environments() {
        let is_wanted = !(environment.is_struct
            || reported.contains(&scope)
            || runs_once && scope == ScopeId(0));
        if is_wanted {
            allocates_early(context, conversion, scope, &environment.variables);
        }
    }
}

/// Reports a capturing lambda that is passed to a method which could pass it its state.
fn ignores_state(context: &mut Context, function: &Nested) -> Option<()> {
    let analysis = context.analysis;
    let source = function.source.filter(|_| function.form == Form::Delegate)?;
    let variable = function.captures.iter().find_map(|captured| captured.variable())?;
    let site = analysis.bindings.parent(analysis.bindings.lambda(source)?)?;
    let Expr::Call { callee, .. } = analysis.tree[site].kind else { return None };
    let Expr::Member { name_span, .. } = analysis.tree[callee].kind else { return None };
    let call = analysis.resolver.call(site);
    let (table, types) = (Table::bundled(), &call.library_types);
    let is_cache = (table.lent(&call.name, |_| false).iter())
        .any(|entry| entry.usual == Some(Behaviour::Caches));
    let confidence = match call.callee {
        Callee::Library
            if types.iter().any(|ty| table.facts(ty, &call.name).has(Fact::PassesState)) =>
        {
            Confidence::Certain
        }
        Callee::Library
            if is_cache
                && call.receiver.ty().is_none()
                && table.facts_by_name(&call.name).has(Fact::PassesState) =>
        {
            Confidence::Likely
        }
        _ => return None,
    };
    let parameter = if is_cache { "factoryArgument" } else { "state" };
    let (name, method) = (&analysis.bindings[variable].name, &call.name);
    let report = Report {
        message: format!("capturing `{name}` allocates a closure, although `{method}` can pass it as an argument"),
        label: format!("`{name}` is captured here"),
        related: vec![Label { span: name_span, text: format!("this can take a `{parameter}`") }],
        notes: vec!["a lambda that captures nothing is made once; this one is allocated whether or not it runs".to_owned()],
        help: format!("pass `{name}` as `{parameter}`, and make the lambda `static`"),
    };
    context.report_at(
        Rule::ClosureAllocation,
        Verdict::plain(confidence),
        (source, analysis.first_use(source, variable)),
        Some(name),
        report,
    );
    Some(())
}

/// Reports an environment that is made on entry to its scope, when its closures need not be.
fn allocates_early(
    context: &mut Context,
    conversion: &Conversion,
    scope: ScopeId,
    variables: &[Captured],
) -> Option<()> {
    let analysis = context.analysis;
    let needs = |function: &&Nested| function.environments.contains(&scope);
    let mut sites = Vec::new();
    for function in conversion.functions.iter().filter(needs) {
        match (function.form, function.source) {
            (Form::LocalFunction { .. }, Some(source)) => {
                let mentions = conversion
                    .mentions
                    .iter()
                    .filter(|m| m.target == Target::LocalFunction(source));
                sites.extend(mentions.map(|mention| analysis.tree[mention.expression].span));
            }
            _ => sites.push(function.span),
        }
    }
    let walk = Walk { analysis, sites };
    let (path, when) = match conversion[scope].opening {
        Opening::Function(id)
            if analysis.tree[id].initializer.is_some_and(|call| walk.makes(call)) =>
        {
            return None;
        }
        Opening::Function(id) => (walk.body(analysis.tree[id].body), "on every call"),
        Opening::Iteration(id) => match analysis.tree[id].kind {
            Stmt::Foreach { body, .. } => (walk.statement(body), "in every iteration"),
            _ => return None,
        },
        Opening::Statement(id) if matches!(analysis.tree[id].kind, Stmt::Block(_)) => {
            (walk.statement(id), "on entry to its block")
        }
        _ => return None,
    };
    let variable = variables.iter().find_map(|captured| captured.variable())?;
    let captures =
        |function: &&Nested| function.captures.iter().any(|c| c.variable() == Some(variable));
    let source = conversion.functions.iter().find(captures)?.source?;
    let skip = match path {
        Path::Makes | Path::Throws => return None,
        Path::Leaves(span) => {
            Some(Label { span, text: "this path pays for it, and makes no closure".to_owned() })
        }
        Path::Passes => None,
    };
    let report = early_report(analysis, variable, when, skip);
    context.report_at(
        Rule::ClosureAllocation,
        Verdict::plain(Confidence::Certain),
        (source, analysis.first_use(source, variable)),
        Some(&analysis.bindings[variable].name),
        report,
    );
    Some(())
}

fn early_report(
    analysis: &Analysis,
    variable: VariableId,
    when: &str,
    skip: Option<Label>,
) -> Report {
    let declared = &analysis.bindings[variable];
    let name = &declared.name;
    let text = format!("the object that holds `{name}` is allocated where its scope starts");
    Report {
        message: format!("a closure class for `{name}` is allocated {when}, although the closure is made only on some paths"),
        label: format!("`{name}` is captured here"),
        related: [Label { span: analysis.tree[declared.declaration].span, text }].into_iter().chain(skip).collect(),
        notes: Vec::new(),
        help: "move the code that makes the closure into a method of its own, and pass it what it needs".to_owned(),
    }
}

/// What can happen in a piece of code before any of the closures is made.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Path {
    /// One is always made.
    Makes,
    /// It always throws, which is no path that anyone counts allocations on.
    Throws,
    /// It can reach its end with none made.
    Passes,
    /// It can jump away here with none made.
    Leaves(Span),
}

impl Path {
    fn or(self, other: Path) -> Path {
        match (self, other) {
            (Path::Leaves(span), _) | (_, Path::Leaves(span)) => Path::Leaves(span),
            (Path::Passes, _) | (_, Path::Passes) => Path::Passes,
            (Path::Throws, other) => other,
            (Path::Makes, _) => Path::Makes,
        }
    }
}

struct Walk<'a> {
    analysis: &'a Analysis<'a>,
    /// Where the closures are made.
    sites: Vec<Span>,
}

impl Walk<'_> {
    fn has_site(&self, span: Span) -> bool {
        self.sites.iter().any(|&site| span.contains(site))
    }

    fn body(&self, body: Body) -> Path {
        match body {
            Body::Block(block) => self.statement(block),
            Body::Expression(value) if !self.makes(value) => Path::Passes,
            _ => Path::Makes,
        }
    }

    fn statements(&self, statements: &[StatementId]) -> Path {
        let mut paths = statements.iter().map(|&statement| self.statement(statement));
        paths.find(|&path| path != Path::Passes).unwrap_or(Path::Passes)
    }

    fn statement(&self, id: StatementId) -> Path {
        let Statement { kind, span } = &self.analysis.tree[id];
        let after = |value: ExprId, rest: &dyn Fn() -> Path| {
            if self.makes(value) { Path::Makes } else { rest() }
        };
        match kind {
            Stmt::Block(statements) => self.statements(statements),
            Stmt::Expression(value) | Stmt::Yield(value) => after(*value, &|| Path::Passes),
            Stmt::Local { variables, .. }
                if variables.iter().filter_map(|v| v.1).any(|v| self.makes(v)) =>
            {
                Path::Makes
            }
            Stmt::Local { .. } | Stmt::Function(_) | Stmt::Break(None) => Path::Passes,
            Stmt::If { condition, then, otherwise } => after(*condition, &|| {
                self.statement(*then)
                    .or(otherwise.map_or(Path::Passes, |branch| self.statement(branch)))
            }),
            Stmt::Switch { value, sections } => after(*value, &|| {
                let paths = sections
                    .iter()
                    .filter(|s| !s.body.is_empty())
                    .map(|s| self.statements(&s.body));
                paths.reduce(Path::or).unwrap_or(Path::Passes)
            }),
            Stmt::Try { finally: Some(block), .. } if self.statement(*block) == Path::Makes => {
                Path::Makes
            }
            Stmt::Using { resource, .. } if self.statement(*resource) == Path::Makes => Path::Makes,
            Stmt::Try { body, .. }
            | Stmt::Using { body, .. }
            | Stmt::Lock { body, .. }
            | Stmt::Labeled(_, body) => self.statement(*body),
            Stmt::Return(Some(value)) => after(*value, &|| Path::Leaves(*span)),
            Stmt::Return(None) | Stmt::Break(Some(_)) | Stmt::Continue(_) | Stmt::YieldBreak => {
                Path::Leaves(*span)
            }
            Stmt::Throw(_) => Path::Throws,
            // The body of a loop is expected to run.
            _ if self.has_site(*span) => Path::Makes,
            _ => Path::Passes,
        }
    }

    /// Whether evaluating an expression always makes one of the closures.
    fn makes(&self, id: ExprId) -> bool {
        let Expression { kind, span } = &self.analysis.tree[id];
        let makes_or_throws =
            |id: ExprId| self.makes(id) || matches!(self.analysis.tree[id].kind, Expr::Throw(_));
        match kind {
            _ if !self.has_site(*span) => false,
            Expr::Lambda(_) | Expr::Name(..) => true,
            Expr::Conditional { condition, then, otherwise } => {
                self.makes(*condition) || makes_or_throws(*then) && makes_or_throws(*otherwise)
            }
            Expr::Switch { value, arms } => {
                self.makes(*value) || arms.iter().all(|arm| makes_or_throws(arm.value))
            }
            Expr::Binary { operator, left, .. } if operator == "??" => self.makes(*left),
            Expr::Assign { operator: Assignment::Coalesce, .. } => false,
            _ => {
                let mut found = false;
                kind.operands(|operand| found = found || self.makes(operand));
                found
            }
        }
    }
}
