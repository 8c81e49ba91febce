//! Writes the creation of each environment at the start of its scope.

use std::collections::BTreeMap;

use caplint_semantic::{VariableId, VariableKind};
use caplint_syntax::ast::*;
use caplint_syntax::outline::MemberKind;
use rustc_hash::FxHashSet;

use super::{INDENT, Rewriter};
use crate::*;

/// Statements to put before a statement, or at the start of a block.
type Prologues = BTreeMap<StatementId, Vec<String>>;

impl Rewriter<'_> {
    pub(super) fn allocate(&mut self) {
        let mut prologues = Prologues::new();
        for (scope, _) in self.conversion.environments() {
            let (name, creation) = (self.lowered.local_name(scope), self.creation(scope));
            let remark = (self.remark)(scope);
            let statement = format!("var {name} = {creation}; // {remark}");
            match self.place(scope) {
                Place::Statement(id) => prologues.entry(id).or_default().push(statement),
                Place::Prelude(id) => self.preludes.entry(id).or_default().push(statement),
                Place::Test(condition) => {
                    let span = self.tree[condition].span;
                    self.insert(
                        span.start,
                        format!("{creation} is var {name} /* {remark} */ && ("),
                    );
                    self.insert(span.end, ")".to_owned());
                }
            }
        }
        let all = self.conversion.environments();
        for (captured, scope) in
            all.flat_map(|(scope, own)| own.variables.iter().map(move |&v| (v, scope)))
        {
            // The environment is made before the variable has a value.
            if let Some(variable) = captured
                .variable()
                .filter(|&v| self.is_copied_in(v) && !self.is_set_at_once(v, scope))
                && let Some(body) = self.body_of(variable)
            {
                let name = &self.lowered.resolver.member.bindings[variable].name;
                let field = self.own_field(variable).unwrap_or_default();
                prologues.entry(body).or_default().push(format!("{field} = {name};"));
            }
        }
        let statements = self.tree.statements.iter();
        let embedded: FxHashSet<_> = statements.flat_map(|outer| outer.kind.embedded()).collect();
        // Inner statements have the lower numbers, so their closing braces come first.
        prologues.into_iter().for_each(|(id, lines)| self.prologue(id, &lines, &embedded));
    }

    fn creation(&self, scope: ScopeId) -> String {
        let own = &self.conversion[scope];
        let Some(environment) = &own.environment else { return String::new() };
        let link = environment.link.map(|link| match link {
            Link::Environment(parent) => {
                (self.lowered.link_name(scope), self.environment(own.function, parent))
            }
            Link::This => (self.lowered.link_name(scope), self.this(own.function)),
        });
        let copies = environment.variables.iter().filter_map(|&captured| {
            let field = self.lowered.field_name(captured);
            match captured {
                Captured::This => Some((field, "this".to_owned())),
                Captured::Variable(variable) if !self.is_set_at_once(variable, scope) => None,
                Captured::Pattern(_) => None,
                _ => Some((field.clone(), field)),
            }
        });
        let values: Vec<_> = link
            .into_iter()
            .chain(copies)
            .map(|(field, value)| format!("{field} = {value}"))
            .collect();
        let ty = self.lowered.written_name(Generated::Environment(scope));
        if values.is_empty() {
            format!("new {ty}()")
        } else {
            format!("new {ty} {{ {} }}", values.join(", "))
        }
    }

    /// Whether a variable has its value when the environment of `scope` is made.
    fn is_set_at_once(&self, variable: VariableId, scope: ScopeId) -> bool {
        let declared = &self.lowered.resolver.member.bindings[variable];
        match (declared.kind, self.conversion[scope].opening) {
            (VariableKind::Parameter(_), _) => true,
            (VariableKind::Foreach, Opening::Iteration(id)) => declared.statement == Some(id),
            (VariableKind::Local, Opening::Catch(_) | Opening::Condition(_)) => {
                self.is_copied_in(variable)
            }
            _ => false,
        }
    }

    /// The body of the `foreach` or the `catch` that declares a variable.
    fn body_of(&self, variable: VariableId) -> Option<StatementId> {
        let declared = &self.lowered.resolver.member.bindings[variable];
        match &self.tree[declared.statement?].kind {
            Stmt::Foreach { body, .. } => Some(*body),
            Stmt::Try { catches, .. } => {
                catches.iter().find(|c| c.variable == Some(declared.declaration)).map(|c| c.body)
            }
            _ => None,
        }
    }

    fn place(&self, scope: ScopeId) -> Place {
        let (own, resolver) = (&self.conversion[scope], self.lowered.resolver);
        let function = self.conversion.source(own.function);
        let is_primary =
            resolver.project.member(resolver.member.id).kind == MemberKind::PrimaryConstructor;
        let start = match self.tree[function].body {
            Body::Block(block) if !(is_primary && own.function.is_none()) => {
                Place::Statement(block)
            }
            _ => Place::Prelude(function),
        };
        match own.opening {
            _ if matches!(start, Place::Prelude(_)) => start,
            Opening::Statement(id) | Opening::Catch(id) => Place::Statement(id),
            Opening::Iteration(id) => match self.tree[id].kind {
                Stmt::Foreach { body, .. } => Place::Statement(body),
                _ => Place::Statement(id),
            },
            Opening::Condition(condition) => Place::Test(condition),
            Opening::Expression(id) => {
                resolver.member.bindings.statement(id).map_or(start, Place::Statement)
            }
            Opening::Function(_) => start,
        }
    }

    /// An `embedded` statement is the body of another, so a second one beside it needs braces.
    fn prologue(&mut self, id: StatementId, lines: &[String], embedded: &FxHashSet<StatementId>) {
        let Statement { kind, span } = &self.tree[id];
        let margin = self.indentation(span.start);
        let starts_line = |at| self.line_before(at).trim().is_empty();
        let after =
            |margin: &str| lines.iter().map(|line| format!("{line}\n{margin}")).collect::<String>();
        match kind {
            Stmt::Block(statements) if span.of(self.text).starts_with('{') => {
                let first = statements
                    .first()
                    .map(|&first| self.tree[first].span.start)
                    .filter(|&at| starts_line(at));
                let inner =
                    first.map_or(format!("{margin}{INDENT}"), |at| self.indentation(at).to_owned());
                let mut text: String =
                    lines.iter().map(|line| format!("\n{inner}{line}")).collect();
                if first.is_none() {
                    text += &format!("\n{}", &inner[..inner.len() - 1]);
                }
                self.insert(span.start + 1, text);
            }
            _ if !embedded.contains(&id) => self.insert(span.start, after(margin)),
            _ => {
                let inner = format!("{margin}{INDENT}");
                self.insert(span.start, format!("{{\n{inner}{}", after(&inner)));
                self.insert(span.end, format!("\n{margin}}}"));
            }
        }
    }
}

#[derive(Clone, Copy)]
enum Place {
    Statement(StatementId),
    /// Before the expression that is the body of this function.
    Prelude(FunctionId),
    /// In this condition.
    Test(ExprId),
}
