//! Grades a copy. It is safe only if all of this is shown, and whatever cannot be shown is a risk:
//!
//! 1. The variable has one value for each iteration of a loop: see [`Iteration`].
//! 2. The loop makes a closure for each of those values, and does not run it in a later iteration.
//! 3. The closure uses the value, and does not ask how far the loop has got.
//! 4. Each name that is replaced is the variable, and the program cannot see its spelling.
//!
//! The planner adds that the closure's other copies must be safe too.

use caplint_semantic::{Callee, VariableId, VariableKind};
use caplint_syntax::ast::*;
use caplint_syntax::{Parameter, Span};
use rustc_hash::FxHashSet;

use super::code::{Code, Seat, within};
use super::iteration::{Iteration, Role};
use super::needs::{Needs, Shared};
use super::risk::Risk;
use super::{Subject, markup, reruns};
use crate::mentions;

/// What is known of one variable, for all its closures.
pub(super) struct Grader<'a> {
    shared: &'a Shared<'a>,
    iteration: Iteration<'a>,
    /// The closures that a later iteration runs.
    rerun: FxHashSet<FunctionId>,
}

impl<'a> Grader<'a> {
    pub fn new(shared: &'a Shared<'a>) -> Result<Self, Risk> {
        let iteration = Iteration::of(shared)?;
        let rerun = reruns::find(shared, &iteration);
        Ok(Self { shared, iteration, rerun })
    }

    pub fn check(&self, subject: &Subject, needs: &Needs) -> Result<(), Risk> {
        let (code, variable) = (self.shared.code, self.shared.variable);
        let any_use = |test: fn(&Code, ExprId) -> bool| needs.uses.iter().any(|&id| test(code, id));
        Err(match () {
            _ if !self.iteration.is_settled_for(needs) => Risk::WrittenAfter,
            _ if !self.is_made_for_each_value(subject.function) => Risk::OneClosure,
            _ if self.rerun.contains(&subject.function) => Risk::RunByLoop,
            _ if mentions::is_polled(code.analysis, variable, subject.function)
                || needs.uses.iter().any(|&id| self.iteration.is_compared_with_bound(id)) =>
            {
                Risk::Watched
            }
            _ if self.reads_fresh_variable(subject.function) => Risk::BesideFreshVariable,
            _ if any_use(markup::may_be_text) => Risk::MayBeText,
            _ if any_use(may_be_type) => Risk::MayBeType,
            _ if any_use(is_name_seen) => Risk::NameMatters,
            _ => return Ok(()),
        })
    }

    /// `if (i == 0) Watch(() => i);` and `status = () => i;` leave one closure for the whole loop.
    fn is_made_for_each_value(&self, closure: FunctionId) -> bool {
        let (code, bindings) = (self.shared.code, self.shared.code.analysis.bindings);
        let owner = bindings[self.shared.variable.id].function;
        let functions = bindings.outward(closure).take_while(|&function| function != owner);
        let mut sites = functions.flat_map(|function| {
            bindings.lambda(function).into_iter().chain(code.references(function).iter().copied())
        });
        sites.all(|site| {
            self.conditions_for(site).into_iter().all(|id| self.iteration.is_no_latch(id))
                && !self.has_one_holder(site)
        })
    }

    /// The tests that decide whether an iteration gets to `site`, but for those that end the loop.
    fn conditions_for(&self, site: ExprId) -> Vec<ExprId> {
        let (code, tree) = (self.shared.code, self.shared.code.tree);
        let span = tree[site].span;
        let operands =
            code.analysis.bindings.ancestors(site).filter_map(|id| match tree[id].kind {
                Expr::Conditional { condition: test, .. } | Expr::Switch { value: test, .. } => {
                    Some(test)
                }
                Expr::Assign { operator: Assignment::Coalesce, target, .. } => Some(target),
                Expr::Binary { ref operator, left, .. } => {
                    matches!(operator.as_str(), "&&" | "||" | "??").then_some(left)
                }
                _ => None,
            });
        let mut tests: Vec<_> = operands.collect();
        let function = match tree[site].kind {
            Expr::Lambda(function) => code.analysis.bindings.enclosing(function),
            _ => code.function_at(span),
        };
        for step in function.map(|function| code.path(function, span)).unwrap_or_default() {
            if let Stmt::If { condition: test, .. } | Stmt::Switch { value: test, .. } =
                tree[step.statement].kind
            {
                tests.push(test);
            }
            let Seat::Listed { list, index, .. } = step.seat else { continue };
            let start = tree[list[0]].span.start.max(self.iteration.span.start);
            let before = Span::new(start, tree[list[index]].span.start);
            let skips = within(&code.skips, before, |skip| tree[skip.0].span.start).iter();
            tests.extend(
                skips.filter(|skip| list.binary_search(&skip.0).is_ok()).map(|skip| skip.1),
            );
        }
        tests.retain(|&id| {
            self.iteration.span.contains(tree[id].span) && !tree[id].span.contains(span)
        });
        tests
    }

    fn has_one_holder(&self, site: ExprId) -> bool {
        let code = self.shared.code;
        match code.analysis.bindings.parent(site).map(|parent| &code.tree[parent].kind) {
            Some(&Expr::Assign { operator: Assignment::Plain, target, .. }) => {
                matches!(code.tree[target].kind, Expr::Name(..) | Expr::Member { .. })
                    && !self.iteration.varies(target)
            }
            _ => false,
        }
    }

    /// In `var page = i + 1; Add(() => $"{page} of {i}");` the author has chosen what is shared.
    fn reads_fresh_variable(&self, closure: FunctionId) -> bool {
        let bindings = self.shared.code.analysis.bindings;
        let own = self.shared.variable.id;
        let others = bindings.captures(closure).iter().map(|capture| capture.variable);
        others.filter(|&id| id != own && self.iteration.declares(id)).any(|id| {
            match (self.iteration.role, bindings[id].kind) {
                (Role::Temporary, _) => true,
                (Role::Counter, VariableKind::Local) => self.is_copy(id),
                (Role::Counter, _) => false,
            }
        })
    }

    /// Whether a local is given the variable's value, plus or minus a constant.
    fn is_copy(&self, local: VariableId) -> bool {
        let (tree, analysis) = (self.shared.code.tree, self.shared.code.analysis);
        let inner = |&id: &ExprId| match tree[id].kind {
            Expr::Cast(_, inner) => Some(inner),
            Expr::Binary { ref operator, left, right } if operator == "+" || operator == "-" => {
                Some(if mentions::literal(analysis, left).is_some() { right } else { left })
            }
            _ => None,
        };
        std::iter::successors(analysis.bindings[local].value, inner)
            .any(|id| analysis.bindings.variable(id) == Some(self.shared.variable.id))
    }
}

/// In `var Color = Pick(); … Color.Red`, the name is the type's if the variable has that type.
fn may_be_type(code: &Code, name: ExprId) -> bool {
    code.member_of(name).is_some()
        && code.name(name).starts_with(char::is_uppercase)
        && code.analysis.resolver.type_of(name).is_none()
}

/// `Require(() => name)` with an expression tree, and an argument whose text the callee is given.
fn is_name_seen(code: &Code, name: ExprId) -> bool {
    let (tree, bindings) = (code.tree, code.analysis.bindings);
    let resolver = &code.analysis.resolver;
    let Some(function) = code.function_at(tree[name].span) else { return false };
    let is_tree = |lambda| caplint_lowering::is_expression_tree(resolver, lambda) == Some(true);
    let is_given_text = |parameter: &Parameter| {
        parameter.attributes.iter().any(|attribute| attribute.name == "CallerArgumentExpression")
    };
    let takes_text = |id: ExprId| {
        matches!(tree[id].kind, Expr::Call { .. } | Expr::New { .. })
            && matches!(&resolver.call(id).callee, Callee::Method(method)
                if resolver.project.signature(method.member).parameters.iter().any(is_given_text))
    };
    let lambdas = bindings.outward(function).filter_map(|function| bindings.lambda(function));
    (bindings.returned(function) == [name] && bindings.lambda(function).is_some_and(is_tree))
        || lambdas.chain([name]).flat_map(|id| bindings.ancestors(id)).any(takes_text)
}
